// Package reconcile brings code and policy together: it drafts a policy from a scan, finds
// the rules of a policy that do nothing, and finds where a policy and a scan disagree.
package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/policy"
)

// A route is one form of a scanned endpoint, as a policy spells it.
type route struct {
	endpoint *matrix.Endpoint
	pattern  policy.Pattern
	// needs is what the code demands of every request that matches the pattern.
	needs access.Requirement
}

func routesOf(endpoints []matrix.Endpoint) []route {
	var routes []route
	for i := range endpoints {
		e := &endpoints[i]
		for _, form := range append([]string{e.Route}, e.Aliases...) {
			pattern, err := policy.ParseRoute(e.Method, form)
			if err != nil {
				routes = append(routes, route{e, enclosing(e.Method, form), access.Unknown("a policy cannot spell " + e.Method + " " + form)})
				continue
			}
			routes = append(routes, split(e, pattern)...)
		}
	}
	return routes
}

// enclosing gives a pattern that covers a route which no pattern can spell.
func enclosing(method, form string) policy.Pattern {
	if _, err := policy.ParseRoute(method, "/"); err != nil {
		method = policy.AnyMethod
	}
	for {
		form = form[:max(strings.LastIndexByte(form, '/'), 0)]
		if pattern, err := policy.ParseRoute(method, form+"/*"); err == nil {
			return pattern
		}
	}
}

// split keeps a verdict to the part of the route that it is about. A scan gives the weakest
// part's verdict to the whole route, and a policy that did so would open the other parts.
func split(e *matrix.Endpoint, whole policy.Pattern) []route {
	for _, step := range slices.Backward(e.Evidence) {
		opened, ok := step.OpenPart()
		if !ok {
			continue
		}
		rest := route{e, whole, access.Unknown("the code opens " + opened + " more widely than the rest of the route, and the scan does not say who can call the rest")}
		if e.Requirement.Level() == access.LevelRestricted {
			return []route{rest} // The roles may be those of several parts.
		}
		// The part is written without the prefix that the whole application is served under.
		segments := strings.Split(whole.Route, "/")
		for i := range segments {
			if part, err := policy.ParseRoute(e.Method, strings.Join(segments[:i+1], "/")+opened); err == nil && whole.Covers(part) && !part.Covers(whole) {
				return []route{rest, {e, part, e.Requirement}}
			}
		}
		return []route{rest}
	}
	return []route{{e, whole, e.Requirement}}
}

// certain admits only the callers whom r admits whatever its unknown parts turn out to be.
func certain(r access.Requirement) access.Requirement {
	return r.Replace(func(leaf access.Requirement) access.Requirement {
		if leaf.Kind() == access.KindUnknown {
			return access.Deny()
		}
		return leaf
	})
}

func where(l matrix.Location) string {
	if l.Line == 0 {
		return l.File
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}
