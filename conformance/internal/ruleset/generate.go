package ruleset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	resources = []string{"users", "orders", "reports", "files"}
	methods   = []string{"GET", "GET", "POST", "PUT", "PATCH", "DELETE"}

	// handlerPaths overlap, but no two are so alike that Spring finds them ambiguous.
	handlerPaths = []string{
		"", "/me", "/{id}", "/{id}/items", "/{id}/items/{item}", "/{id:[0-9]+}/history", "/export/{name}", "/raw/{*rest}",
	}

	// variableCovers are what a rule may say where a route has a variable.
	variableCovers = []string{"*", "*", "*", "{key}", "{key}", "me", "me", "42", digits, csv}

	requirements = []string{
		"permitAll()", "permitAll()", "permitAll()", "authenticated()", "authenticated()", "denyAll()",
		`hasRole("ADMIN")`, `hasRole("STAFF")`, `hasAnyRole("ADMIN", "STAFF")`, `hasAuthority("ROLE_STAFF")`,
		`hasAuthority("data:read")`, `hasAnyAuthority("ROLE_ADMIN", "data:read")`,
	}
	terms = []string{
		"hasRole('ADMIN')", "hasRole('STAFF')", "hasAuthority('data:read')", "hasAuthority('ROLE_ADMIN')",
		"hasAnyRole('ADMIN', 'STAFF')", "isAuthenticated()", "!isAnonymous()",
	}
	otherGuards = []string{
		`@PreAuthorize("permitAll()")`, `@Secured("ROLE_ADMIN")`, `@Secured({"ROLE_STAFF", "data:read"})`,
		`@RolesAllowed("STAFF")`, `@RolesAllowed({"ADMIN", "STAFF"})`, "@PermitAll", "@DenyAll",
	}
	methodSecurity = []string{
		"", "@EnableMethodSecurity", "@EnableMethodSecurity",
		"@EnableMethodSecurity(securedEnabled = true)",
		"@EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true)",
		"@EnableMethodSecurity(prePostEnabled = false, jsr250Enabled = true)",
	}
)

// These segments of a rule match some values of a variable, but not all.
const (
	digits = "{key:[0-9]+}"
	csv    = "*.csv"
)

type generator struct {
	*rand.Rand
	set Set
	// routes are the templates of the handlers, without the context path.
	routes []string
	// claimed are the patterns that choose a chain. Spring refuses to start if two are alike.
	claimed []string
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// some picks from least to most different elements, in a random order.
func some(g *generator, from []string, least, most int) []string {
	var picked []string
	for _, i := range g.Perm(len(from))[:least+g.IntN(most-least+1)] {
		picked = append(picked, from[i])
	}
	return picked
}

func (g *generator) addControllers() {
	g.set.methodSecurity = pick(g, methodSecurity)
	for _, resource := range some(g, resources, 2, 2) {
		c := controller{resource: resource, guard: g.guard(15)}
		for _, path := range some(g, handlerPaths, 3, 4) {
			g.routes = append(g.routes, "/"+resource+path)
			served := slices.Compact(some(g, methods, 1, 2))
			if g.chance(10) {
				served = []string{""}
			}
			for _, method := range served {
				c.handlers = append(c.handlers, handler{method: method, path: path, guard: g.guard(20)})
			}
		}
		g.set.controllers = append(g.set.controllers, c)
	}
}

// guard gives a method security annotation with this chance, and else nothing.
func (g *generator) guard(percent int) string {
	switch {
	case !g.chance(percent):
		return ""
	case g.chance(50):
		return fmt.Sprintf("@PreAuthorize(%q)", g.expression(2))
	}
	return pick(g, otherGuards)
}

func (g *generator) expression(depth int) string {
	if depth == 0 || g.chance(45) {
		return pick(g, terms)
	}
	right := g.expression(depth - 1)
	if g.chance(30) {
		right = "(" + right + ")"
	}
	return g.expression(depth-1) + pick(g, []string{" and ", " or "}) + right
}

func (g *generator) addChains() {
	if g.chance(25) {
		g.set.ignored = g.claim(g.pattern(g.routes))
	}
	for order := range pick(g, []int{0, 0, 1, 1, 2}) {
		if patterns := g.claim(g.chainPatterns()...); len(patterns) > 0 {
			g.set.chains = append(g.set.chains, g.chain(order+1, patterns))
		}
	}
	var last []string
	if g.chance(15) {
		last = g.claim(g.chainPatterns()...)
	}
	g.set.chains = append(g.set.chains, g.chain(pick(g, []int{0, 100}), last))
	g.Shuffle(len(g.set.chains), func(i, j int) { g.set.chains[i], g.set.chains[j] = g.set.chains[j], g.set.chains[i] })
}

// claim keeps the patterns that choose no other chain.
func (g *generator) claim(patterns ...string) []string {
	var free []string
	for _, pattern := range patterns {
		if !slices.Contains(g.claimed, pattern) {
			g.claimed, free = append(g.claimed, pattern), append(free, pattern)
		}
	}
	return free
}

func (g *generator) chainPatterns() []string {
	if g.chance(50) {
		return []string{"/" + pick(g, g.set.controllers).resource + "/**"}
	}
	return g.patterns(g.routes)
}

func (g *generator) chain(order int, patterns []string) chain {
	c := chain{
		order: order, patterns: patterns, legacy: g.chance(25),
		style: pick(g, []style{lambdaStyle, lambdaStyle, statementStyle, chainedStyle}),
	}
	routes := g.routesNear(patterns)
	for range 1 + g.IntN(6) {
		r := rule{
			spelling:    pick(g, []spelling{asLiterals, asLiterals, asLiterals, asConstant, asAntMatchers}),
			requirement: g.requirement(c.legacy),
		}
		if g.chance(30) {
			r.method = pick(g, methods)
		}
		if r.method == "" || g.chance(90) {
			r.patterns = g.patterns(routes)
		}
		c.rules = append(c.rules, r)
	}
	if g.chance(75) {
		c.rules = append(c.rules, rule{requirement: g.requirement(c.legacy)})
	}
	return c
}

// routesNear narrows the routes to the resources that a chain names, so that
// most of its rules can match.
func (g *generator) routesNear(patterns []string) []string {
	near := slices.DeleteFunc(slices.Clone(g.routes), func(route string) bool {
		return !slices.ContainsFunc(patterns, func(p string) bool { return segments(p)[0] == segments(route)[0] })
	})
	if len(near) == 0 {
		return g.routes
	}
	return near
}

func (g *generator) requirement(legacy bool) string {
	switch {
	case g.chance(88):
		return pick(g, requirements)
	case legacy:
		return fmt.Sprintf("access(%q)", g.expression(2))
	}
	return fmt.Sprintf("access(new WebExpressionAuthorizationManager(%q))", g.expression(2))
}

func (g *generator) patterns(routes []string) []string {
	patterns := []string{g.pattern(routes)}
	if g.chance(25) {
		patterns = append(patterns, g.pattern(routes))
	}
	return slices.Compact(patterns)
}

// pattern blurs a route into a pattern that covers it, covers a part of it, or just misses it.
func (g *generator) pattern(routes []string) string {
	parts := segments(pick(g, routes))
	for i, part := range parts {
		switch {
		case strings.HasPrefix(part, "{"):
			// A pattern may not name a variable twice.
			parts[i] = strings.Replace(pick(g, variableCovers), "key", fmt.Sprint("key", i), 1)
		case g.chance(12):
			parts[i] = "*"
		case i == 0 && g.chance(8):
			parts[i] = part[:3] + "*"
		}
	}
	switch {
	case g.chance(35):
		parts = append(parts[:1+g.IntN(len(parts))], "**")
	case g.chance(5):
		parts = append(parts, "")
	}
	return "/" + strings.Join(parts, "/")
}

func segments(path string) []string { return strings.Split(path[1:], "/") }
