package routes

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// respondHook is the method by which an application says what status a result or an exception is answered with.
const respondHook = "whocan_respond"

// A Registry gathers the routers that a program makes as it starts, and has them list their routes.
type Registry struct {
	m       *eval.Machine
	routers []*Router
	served  []*Router
	// listing is the table that is being filled, reached the routers that it has led to, and respond its application's hook.
	listing *Table
	listed  map[string]*Route
	reached map[*eval.Object]bool
	respond eval.Value
}

// A Router is an object that lists routes.
type Router struct {
	Object *eval.Object
	Site   matrix.Location
	// Application is true of a router that can be served by itself.
	Application bool
	given       logic.Formula
}

func (r *Registry) primitives() map[string]eval.Primitive {
	return map[string]eval.Primitive{
		// router is router(object, kind). An "application" can be served, a "router" has to be mounted, and a "group" adds to another.
		"router": {Run: func(m *eval.Machine, a eval.Args) eval.Value {
			if o, ok := a.At(0).(*eval.Object); ok && !m.InRequest() {
				if m.AddRouter(o); a.Text(1) != "group" {
					r.routers = append(r.routers, &Router{o, m.Site(), a.Text(1) == "application", m.Path()})
				}
			}
			return a.At(0)
		}},
		"listen": {Run: func(m *eval.Machine, a eval.Args) eval.Value {
			if o, ok := a.At(0).(*eval.Object); ok && !m.InRequest() {
				r.served = append(r.served, &Router{o, m.Site(), true, m.Path()})
			}
			return eval.Nil{}
		}},
		"mounted": {Run: func(_ *eval.Machine, a eval.Args) eval.Value {
			if o, ok := a.At(0).(*eval.Object); ok && r.reached != nil {
				r.reached[o] = true
			}
			return eval.Nil{}
		}},
		"endpoint": {Run: r.endpoint},
		"layers":   {Run: func(*eval.Machine, eval.Args) eval.Value { return &Layers{} }},
		"addLayer": {Run: addLayer},
		// pathCovers is pathCovers(pattern, dialect, path).
		"pathCovers": {Run: func(m *eval.Machine, a eval.Args) eval.Value {
			paths, _ := urlpath.FromDialect(m.TextOf(a.At(0)), urlpath.Dialect(a.Text(1)))
			return eval.BoolOf(slices.ContainsFunc(slices.Concat(paths...), func(form string) bool { return urlpath.Parse(fold(form)).Match(fold(m.TextOf(a.At(2)))) }))
		}},
		// pathKey is equal for paths that differ only in case, a final slash and the names of their variables.
		"pathKey": {Run: func(m *eval.Machine, a eval.Args) eval.Value {
			if text := written(m, a.At(0)); strings.Contains(text, unknownPart) {
				return fold(text)
			}
			paths, _ := urlpath.FromDialect(a.Text(0), urlpath.Dialect(a.Text(1)))
			return fold(urlpath.Parse(paths[0][0]).Key())
		}},
	}
}

func registryPrimitives() []string { return slices.Collect(maps.Keys((&Registry{}).primitives())) }

// NewRegistry adds the primitives of routers to a Machine. It must come before set-up code runs.
func NewRegistry(m *eval.Machine) *Registry {
	r := &Registry{m: m}
	m.RegisterByCode()
	for name, primitive := range r.primitives() {
		m.Define(name, primitive)
	}
	return r
}

// endpoint is endpoint(methods, path, dialect, serve, site, facts, mark). Serve is called for each
// request. The mark "supplied" is for a library's route, "tentative" for one that counts only if it
// answers, and "narrowed" for one that takes only some of the requests for its path.
func (r *Registry) endpoint(m *eval.Machine, a eval.Args) eval.Value {
	if r.listing == nil || m.Path() == logic.False {
		return eval.Nil{}
	}
	site, _ := a.At(4).(matrix.Location)
	paths, exact := urlpath.FromDialect(m.TextOf(a.At(1)), urlpath.Dialect(a.Text(2)))
	add := func(method string) {
		for _, forms := range paths {
			route := &Route{
				Given: m.Path(), Site: site, View: a.At(3), Facts: a.Or(5, "facts"), Respond: r.respond, Written: written(m, a.At(1)),
				Supplied: a.Text(6) == "supplied", Tentative: a.Text(6) == "tentative", Inexact: !exact || a.Text(6) == "tentative" || a.Text(6) == "narrowed",
				Unresolved: strings.Contains(forms[0], urlpath.Unresolved),
			}
			for _, form := range forms {
				route.Forms = append(route.Forms, urlpath.Parse(form))
			}
			if method != "" {
				route.Methods = []string{method}
			}
			r.add(route, method)
		}
	}
	if _, every := a.At(0).(eval.Nil); every {
		add("")
	}
	m.Iterate(a.At(0), func(v eval.Value) {
		m.Each(v, func(v eval.Value) eval.Value {
			method, _ := m.Label(v)
			add(strings.ToUpper(method))
			return v
		})
	})
	return eval.Nil{}
}

// add leaves out the forms of a route whose requests an earlier one surely takes, and the route if that is all of them.
func (r *Registry) add(route *Route, method string) {
	key := route.Forms[0].Key()
	for _, earlier := range []*Route{r.listed[method+key], r.listed[key]} {
		if earlier != nil && !route.Unresolved && r.m.Logic.Implies(route.Given, earlier.Given) {
			route.Forms = slices.DeleteFunc(route.Forms, func(form urlpath.Pattern) bool {
				return slices.ContainsFunc(earlier.Forms, func(taken urlpath.Pattern) bool { return taken.Key() == form.Key() })
			})
		}
	}
	if len(route.Forms) == 0 {
		return
	}
	if !route.Inexact && !route.Unresolved {
		r.listed[method+route.Forms[0].Key()] = route
	}
	r.listing.Routes = append(r.listing.Routes, route)
}

// Served reports whether the program has been seen to serve anything.
func (r *Registry) Served() bool { return len(r.served) > 0 }

// Made reports whether the program has made an application.
func (r *Registry) Made() bool {
	return slices.ContainsFunc(r.routers, func(router *Router) bool { return router.Application })
}

// list has a router list its routes below a prefix, and returns the routers that it led to.
func (r *Registry) list(router *Router, prefix eval.Value) (*Table, map[*eval.Object]bool) {
	m := r.m
	r.listing, r.listed, r.reached, r.respond = &Table{}, map[string]*Route{}, map[*eval.Object]bool{}, nil
	defer func() { r.listing, r.reached = nil, nil }()
	m.Setup(func() {
		m.Keep(router.given)
		if m.Call(m.Builtin("defines"), eval.With(router.Object, respondHook)) == eval.True {
			r.respond = m.Attr(router.Object, respondHook)
		}
		m.Invoke(router.Object, eval.RoutesHook, prefix)
	})
	return r.listing, r.reached
}

// Tables lists the routes of each application: those that are served, and those that no other mounts.
// It also returns the routers that none of them leads to.
func (r *Registry) Tables() (tables []*Table, unmounted []*Router) {
	reached := map[*eval.Object]bool{}
	for _, served := range r.served {
		if !reached[served.Object] {
			table, behind := r.list(served, "")
			tables, reached[served.Object] = append(tables, table), true
			maps.Copy(reached, behind)
		}
	}
	if tables = slices.DeleteFunc(tables, isEmpty); len(tables) == 0 {
		clear(reached)
	}
	roots, anyServed := map[*Router]*Table{}, len(tables) > 0
	for _, router := range r.routers {
		if router.Application && !reached[router.Object] && (!anyServed || r.m.EscapedTo(router.Object) != "") {
			table, behind := r.list(router, "")
			for _, route := range table.Routes {
				route.Unserved = r.m.Program.Language.Protocol.Start != ""
			}
			delete(behind, router.Object)
			roots[router] = table
			maps.Copy(reached, behind)
		}
	}
	for _, router := range r.routers {
		if table := roots[router]; table != nil && !reached[router.Object] {
			tables = append(tables, table)
		} else if !reached[router.Object] {
			unmounted = append(unmounted, router)
		}
	}
	return slices.DeleteFunc(tables, isEmpty), unmounted
}

func isEmpty(t *Table) bool { return len(t.Routes) == 0 }

// Loose lists the routes of the routers that no other of them leads to, below a prefix that is not known.
func (r *Registry) Loose(routers []*Router) map[*Router]*Table {
	tables, reached := map[*Router]*Table{}, map[*eval.Object]bool{}
	for _, router := range routers {
		table, behind := r.list(router, r.m.Text("/"+eval.Hole, r.m.Unknown("the prefix of a router")))
		delete(behind, router.Object)
		tables[router] = table
		maps.Copy(reached, behind)
	}
	maps.DeleteFunc(tables, func(router *Router, table *Table) bool { return reached[router.Object] || isEmpty(table) })
	return tables
}
