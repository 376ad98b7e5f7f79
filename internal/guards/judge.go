// Package guards works out who can call each route, by running requests through
// its whole chain and seeing which callers reach the handler's work.
package guards

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// commonMethods are tried on a route that does not say which it takes.
var commonMethods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// maxPaths bounds the concrete paths that are tried for one route and method.
const maxPaths = 200

// A Judge judges the routes of one service.
type Judge struct {
	// Inert gathers the guards that were found declared but never run.
	Inert []matrix.InertGuard
	// Audit has each endpoint tried again, to see how its callers are turned away.
	Audit bool

	m         *eval.Machine
	routing   *framework.Routing
	annotated *annotatedGuards
	hints     []*regexp.Regexp
	table     *routes.Table
	trial     *trial
	patterns  map[string]urlpath.Pattern
	// surveyed is nil except during the survey of URL rules.
	surveyed *[]matrix.URLRule
	// through, if set, is called in place of the next handler, which it wraps.
	through eval.Value
}

// New adds the primitives of a request to a Machine. It must come before set-up code runs.
// Routing is nil where each route is registered with the function that serves it.
func New(m *eval.Machine, routing *framework.Routing) *Judge {
	j := &Judge{m: m, routing: routing, patterns: map[string]urlpath.Pattern{}}
	for _, definition := range m.Profile.Definitions {
		for _, hint := range definition.Hints {
			j.hints = append(j.hints, regexp.MustCompile(hint.Pattern)) // The loader has compiled each once.
		}
	}
	m.Define(policyLoader, eval.Primitive{Run: loadPolicy})
	for name, run := range allPrimitives() {
		m.Define(name, eval.Primitive{Whole: run.whole, Run: func(_ *eval.Machine, a eval.Args) eval.Value {
			if !m.InRequest() {
				return nil
			}
			return run.run(j.trial, a)
		}})
	}
	return j
}

// Endpoints judges every route. Progress is told how many are done.
func (j *Judge) Endpoints(table *routes.Table, progress func(done int) error) ([]matrix.Endpoint, error) {
	j.table = table
	var endpoints []matrix.Endpoint
	listed := map[string]int{}
	for i, route := range table.Routes {
		if err := progress(i); err != nil {
			return nil, err
		}
		for _, v := range j.verdicts(route) {
			if route.Tentative && !v.answers {
				continue
			}
			v = j.inertAbove(route, v)
			endpoint := j.endpoint(route, v)
			if j.Audit {
				endpoint.Enforcement = j.enforcement(route, v)
			}
			for _, inert := range v.inert {
				inert.Method, inert.Route = endpoint.Method, endpoint.Route
				j.Inert = append(j.Inert, inert)
			}
			// Code may register a route in several ways, of which the settings or the request choose one.
			key := endpoint.Method + " " + endpoint.Route
			if at, again := listed[key]; !again || j.routing != nil && (route.Routing == nil || endpoints[at].Location != endpoint.Location) || route.Unresolved && endpoints[at].Location != endpoint.Location {
				listed[key], endpoints = len(endpoints), append(endpoints, endpoint)
			} else if earlier := endpoints[at].Requirement; !endpoint.Requirement.Implies(earlier) {
				endpoint.Requirement = access.Any(earlier, endpoint.Requirement)
				endpoints[at] = endpoint
			}
		}
	}
	dropAccountStates(endpoints, j.m)
	return endpoints, nil
}

// verdicts gives one verdict for each method that a route serves, or one for all if they are alike.
func (j *Judge) verdicts(route *routes.Route) []verdict {
	var verdicts []verdict
	if route.Methods != nil {
		for _, method := range route.Methods {
			verdicts = append(verdicts, j.overPaths(route, method))
		}
		return verdicts
	}
	for _, method := range commonMethods {
		v := j.overPaths(route, method)
		if verdicts = append(verdicts, v); !v.readMethod {
			verdicts[0].method = matrix.AnyMethod
			return verdicts[:1]
		}
	}
	all := slices.Clone(verdicts)
	// A handler that does its work for one method and for no caller of another does not take the other.
	verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool {
		return v.notAllowed || v.idle && slices.ContainsFunc(all, func(other verdict) bool { return other.handler == v.handler && !other.idle && !other.notAllowed })
	})
	if len(verdicts) == len(all) && !slices.ContainsFunc(all, func(v verdict) bool { return !v.requirement.Equal(all[0].requirement) }) {
		verdicts[0].method = matrix.AnyMethod
		return verdicts[:1]
	}
	if len(verdicts) == 0 && !route.Supplied {
		j.m.Program.Log.Add(matrix.Skipped, route.Site, "The route %s is not listed, since it takes none of %s.", route.Forms[0], strings.Join(commonMethods, ", "))
	}
	return verdicts
}

// overPaths judges a route by a typical path, and then by each part of it that a
// rule treats apart. A caller needs only the easiest way in.
func (j *Judge) overPaths(route *routes.Route, method string) verdict {
	pending := slices.Clone(route.Forms)
	for _, form := range route.Forms {
		pending = append(pending, form.Shortenings()...)
	}
	var result verdict
	tried, shortened := map[string]bool{}, len(pending)
	for i := 0; i < len(pending); i++ {
		path := pending[i].Example()
		if tried[path] {
			continue
		}
		// Which route takes a path depends on the method.
		if result.readMethod = result.readMethod || i > 0 && route.View == nil; i > 0 && j.table.Rival(route, method, path) != nil {
			continue
		}
		if tried[path] = true; len(tried) > maxPaths {
			result.requirement = access.Any(result.requirement, access.Unknown("too many rules cover only a part of this route"))
			break
		}
		v := j.trySwitchedOn(route, method, path)
		// What code compares the start of a path with has been tried on the typical one, and a shorter one that fares alike adds nothing.
		if i >= len(route.Forms) && i < shortened && !v.underRules && v.requirement.Equal(result.requirement) {
			v.starts = slices.DeleteFunc(v.starts, func(start string) bool { return slices.Contains(result.starts, start) })
		}
		if i == 0 {
			result = v
		} else {
			result = result.widen(v, pending[i])
		}
		// Guards that are too long to follow for one path are so for the next.
		if !v.readPath || result.requirement.Kind() == access.KindPublic || v.exhausted && result.requirement.Level() == access.LevelUnknown {
			break
		}
		for _, start := range v.starts {
			v.missed = append(v.missed, urlpath.Literal(start, true))
		}
		for _, rule := range v.missed {
			pending = append(pending, pending[i].Narrow(rule)...)
		}
	}
	return result
}

// widen adds the verdict on a part of a route to that on the rest.
func (v verdict) widen(part verdict, where urlpath.Pattern) verdict {
	v.readMethod = v.readMethod || part.readMethod
	if part.notAllowed || part.requirement.Implies(v.requirement) {
		return v
	}
	note := matrix.OpenPartNote(where.String())
	part.evidence = slices.Concat(v.evidence, []matrix.Step{{Note: note}}, part.evidence)
	part.requirement = access.Any(v.requirement, part.requirement)
	part.inert = v.inert // A guard that runs for the rest of the route is not inert.
	part.readMethod, part.explicit = v.readMethod, part.explicit && part.requirement.Level().Protected()
	return part
}

func (j *Judge) endpoint(route *routes.Route, v verdict) matrix.Endpoint {
	e := matrix.Endpoint{
		Method: v.method, Route: route.Context + route.Forms[0].String(), Supplied: route.Supplied, Location: route.Site,
		Requirement: v.requirement, Explicit: v.explicit, Ownership: v.ownership, Evidence: v.evidence,
		OptOuts: v.optOuts, Registered: route.Site,
	}
	if route.Loose {
		const reason = "its router is not seen mounted, so guards in front of it are not known"
		e.Requirement, e.Evidence = access.All(e.Requirement, access.Unknown(reason)), append(e.Evidence, matrix.Step{Note: reason})
	}
	for _, form := range route.Forms[1:] {
		if alias := route.Context + form.String(); alias != e.Route && !slices.Contains(e.Aliases, alias) {
			e.Aliases = append(e.Aliases, alias)
		}
	}
	if v.requirement.Level().Protected() {
		e.Guards = v.guards
	}
	var site matrix.Location
	e.Controller, e.Action, e.Handler, site = describe(route, v)
	// The package at the top of a folder is called ".".
	e.Handler, e.Location = strings.TrimPrefix(e.Handler, ".."), cmp.Or(site, route.Site)
	if route.View != nil && route.Site.File != "" {
		e.Evidence = append([]matrix.Step{{Location: route.Site, Note: "the route is registered here"}}, e.Evidence...)
	}
	return e
}

// describe names a route's handler, and says where the scanned code declares it.
func describe(route *routes.Route, v verdict) (controller, action, qualified string, site matrix.Location) {
	class := cmp.Or(route.Controller, v.class)
	fn, _ := v.handler.(*eval.Func)
	if fn = cmp.Or(route.Method, fn); fn != nil {
		action, site = fn.Decl.Name, fn.Declared()
		if action == "" && !fn.Library() {
			action = fn.Outermost().Decl.Name
		}
		if fn.Decl.Name != "" && !fn.Library() {
			class = cmp.Or(class, fn.Class())
		}
	}
	switch {
	case class != nil && (fn == nil || fn.Class() != nil):
		return class.Decl.Name, action, strings.TrimSuffix(class.Name+"."+action, "."), cmp.Or(site, class.At(class.Decl.Line))
	case fn != nil:
		action = cmp.Or(action, "lambda")
		parts := strings.FieldsFunc(fn.Module(), func(r rune) bool { return r == '/' || r == '.' && !strings.Contains(fn.Module(), "/") })
		return cmp.Or(strings.Join(parts[max(0, len(parts)-2):], "."), "main"), action, fn.Module() + "." + action, site
	}
	layers := eval.Layers(cmp.Or(v.handler, route.View))
	name := cmp.Or(eval.NameOf(layers[len(layers)-1]), "unknown")
	return name, "", name, site
}

// dropAccountStates removes a flag that every signed-in route demands, since it
// then describes any usable account and is no role.
func dropAccountStates(endpoints []matrix.Endpoint, m *eval.Machine) {
	const fewest = 5
	counts, protected := map[string]int{}, 0
	for _, e := range endpoints {
		if level := e.Requirement.Level(); !e.Supplied && level.Protected() && level != access.LevelDenied {
			protected++
			for _, role := range e.Requirement.Roles() {
				if m.IsFlag(role) && e.Requirement.Implies(access.Role(role)) {
					counts[role]++
				}
			}
		}
	}
	for role, count := range counts {
		if count < max(protected, fewest) || m.Profile.Vocabulary.Is(framework.Administrative, role) {
			continue
		}
		m.Program.Log.Add(matrix.Assumed, matrix.Location{}, "Every signed-in route tests %s, so it is taken to be a state of the account and no role.", role)
		drop := func(leaf access.Requirement) access.Requirement {
			if leaf.Equal(access.Role(role)) {
				return access.Authenticated()
			}
			return leaf
		}
		for i, e := range endpoints {
			endpoints[i].Requirement = e.Requirement.Replace(drop)
			for k, guard := range e.Guards {
				e.Guards[k].Requirement = guard.Requirement.Replace(drop)
			}
		}
	}
}
