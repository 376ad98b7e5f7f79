package expressgen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

const (
	maxDepth             = 3
	minRoutes, maxRoutes = 6, 20
)

// words come in pairs that share letters but no segment.
var words = []string{"admin", "administrator", "api", "api-docs", "shop", "shopping"}

var methods = []string{"get", "get", "get", "post", "put", "delete"}

// Generate gives the same application for the same seed.
func Generate(seed uint64) App {
	random := rand.New(rand.NewPCG(seed, 0))
	for {
		g := generator{random: random}
		root := g.router(0)
		root.name = "app"
		if usable(root.routes()) {
			g.protect(root, false)
			return App{root: root}
		}
	}
}

var parameter = regexp.MustCompile(`:\w+`)

// usable refuses a table in which one route hides another. A parameter never stands where another
// path has a literal, so only equal paths can collide, and one value is enough to try a parameter.
func usable(routes []route) bool {
	seen := map[route]bool{}
	for _, r := range routes {
		seen[route{r.method, parameter.ReplaceAllString(r.path, ":")}] = true
	}
	return len(seen) == len(routes) && len(routes) >= minRoutes && len(routes) <= maxRoutes
}

type generator struct {
	random *rand.Rand
	// names counts the names given out, so that each is new.
	names int
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *generator) name(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

// insert adds a step anywhere from the index first on, and returns its index.
func (g *generator) insert(r *router, first int, s step) int {
	at := first + g.random.IntN(len(r.steps)-first+1)
	r.steps = slices.Insert(r.steps, at, s)
	return at
}

// router makes a tree of routes and mounts, with no middleware yet.
func (g *generator) router(depth int) *router {
	r := &router{name: g.name("router"), style: style(g.random.IntN(int(styles)))}
	for range 1 + g.random.IntN(2) {
		g.insert(r, 0, step{method: g.pick(methods...), path: g.routePath(), answers: true})
	}
	for range g.random.IntN(maxDepth - depth + 1) {
		child := g.router(depth + 1)
		g.insert(r, 0, step{method: "use", path: g.prefix(), child: child})
		if g.chance(12) {
			g.insert(r, 0, step{method: "use", path: g.prefix(), child: child})
		}
	}
	return r
}

func (g *generator) routePath() string {
	item := g.name("/item")
	return g.pick("/", item, item, item+"/:id", "/"+g.pick(words...), "/"+g.pick(words...)+item)
}

func (g *generator) prefix() string {
	word := "/" + g.pick(words...)
	return g.pick("", "/", word, word, word, word+"/", word+"/v1", g.name("/orgs/:org"))
}

// protect adds middleware to a tree. loaded says that a loader stands somewhere in an outer
// router, though perhaps too late or on another path.
func (g *generator) protect(r *router, loaded bool) {
	if g.chance(25) {
		loaded = true
		loader, at := step{method: "use", middleware: []string{"loadUser"}}, 0
		if g.chance(70) {
			r.steps = slices.Insert(r.steps, 0, loader)
		} else {
			loader.path = g.pick("", g.scope(r))
			at = g.insert(r, 0, loader)
		}
		if g.chance(50) {
			g.insert(r, at+1, step{method: "use", path: g.pick("", g.scope(r)), middleware: []string{g.rejection()}})
		}
	}
	for range g.random.IntN(3) {
		g.insert(r, 0, g.guardStep(r, loaded))
	}
	done := map[*router]bool{}
	for i := range r.steps {
		s := &r.steps[i]
		if (s.answers || s.child != nil) && g.chance(20) {
			s.middleware = g.middleware(loaded)
		}
		if s.child != nil && !done[s.child] {
			done[s.child] = true
			g.protect(s.child, loaded)
		}
	}
}

// guardStep makes a registration that has no handler.
func (g *generator) guardStep(r *router, loaded bool) step {
	s := step{method: "use", middleware: g.middleware(loaded)}
	switch g.random.IntN(8) {
	case 0:
		s.path = g.pick("", "/")
	case 1:
		// Unlike "use", these match the whole path and not a prefix.
		s.method, s.path = g.pick("all", "get"), g.scope(r)
	case 2:
		s.method, s.path = g.pick("all", "get"), strings.TrimSuffix(g.scope(r), "/")+"/*rest"
	case 3:
		s.path = "/" + g.pick(words...)
	default:
		s.path = g.scope(r)
	}
	return s
}

// scope gives the first segments of some route below a router, at times with the last cut short.
func (g *generator) scope(r *router) string {
	routes := r.routes()
	path := routes[g.random.IntN(len(routes))].path
	if path == "" {
		return "/"
	}
	segments := strings.Split(path[1:], "/")
	scope := "/" + strings.Join(segments[:1+g.random.IntN(len(segments))], "/")
	for i := 0; i < len(words); i += 2 {
		if head, found := strings.CutSuffix(scope, words[i+1]); found && g.chance(50) {
			return head + words[i]
		}
	}
	return scope
}

func (g *generator) middleware(loaded bool) []string {
	var list []string
	switch kind := g.random.IntN(20); {
	case kind < 5 && loaded:
		list = []string{g.rejection()}
	case kind < 8:
		list = []string{"requireUser"}
	case kind < 13:
		list = []string{fmt.Sprintf("requireRole('%s')", g.pick(Admin, Editor))}
	case kind < 16:
		list = []string{"loadUser", g.rejection()}
	case kind < 17:
		list = []string{"signedIn"}
	case kind < 18:
		list = []string{"loadUser"}
	default:
		list = []string{"checkAccess"}
	}
	if g.chance(20) {
		return []string{"[checkAccess, " + strings.Join(list, ", ") + "]"}
	}
	return list
}

// rejection names a guard that refuses everyone unless another has loaded the user.
func (g *generator) rejection() string {
	return g.pick("rejectAnonymous", fmt.Sprintf("allowRole('%s')", g.pick(Admin, Editor)))
}
