// Package routes finds a service's endpoints, whether annotations declare them or code registers them.
package routes

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// A Route is a path that leads to a handler.
type Route struct {
	// Forms are the paths as the application's rules see them, the longest first.
	Forms []urlpath.Pattern
	// Context is the path in front of them, which the server takes off.
	Context string
	// Methods is nil if the route takes every method, or if only its handler can tell.
	Methods []string
	// Given is the condition of set-up code under which the route exists.
	Given logic.Formula
	Site  matrix.Location
	// Supplied is true of a route that a library adds.
	Supplied bool
	// Inexact is true if the route may take fewer paths than its forms say, and
	// Unresolved if a part of them could not be worked out at all.
	Inexact, Unresolved bool
	// Prefix is true if the route also takes every path that starts with one of its forms.
	Prefix bool
	// Tentative is true of a route that counts only if it answers, and Loose of one whose router was not seen mounted.
	Tentative, Loose bool
	// Unserved is true if the program is not seen to serve the route, so that it may wrap the router first.
	Unserved bool
	// Written is the path as it was registered, with the name of each value that is not known.
	Written string
	// Respond, if set, says what status a result or an exception is answered with.
	Respond eval.Value

	// View is what set-up code registered. An annotated route has none, but a Method of a Controller.
	View eval.Value
	// Facts is what set-up code wants to be told of the route during a request.
	Facts      eval.Value
	Controller *eval.Class
	Method     *eval.Func
	// Instance returns the controller's one instance or, if there are Locators, that of the class which has the first.
	Instance func() eval.Value
	// Locators are the methods that lead to the controller, each called on what the last has given.
	Locators []*eval.Func
	// Routing, if set, serves the route in place of the service's own.
	Routing *framework.Routing
}

// A Table is the routes of one service.
type Table struct {
	Routes []*Route
	// Ordered is true if the first route that matches wins, and false if the most specific does.
	Ordered bool

	index  *urlpath.Index
	owners []*Route // The route of each form in the index.
	forms  []urlpath.Pattern
}

// Rival returns another route that surely takes a request from this one, or nil.
func (t *Table) Rival(route *Route, method, path string) *Route {
	if t.index == nil {
		t.index = &urlpath.Index{}
		for _, r := range t.Routes {
			for _, form := range r.Forms {
				t.index.Add(len(t.owners), form)
				t.owners, t.forms = append(t.owners, r), append(t.forms, form)
			}
		}
	}
	for _, id := range t.index.Matching(path) {
		other := t.owners[id]
		switch {
		case other == route && t.Ordered:
			return nil
		case other.Inexact, other.Unresolved, other.Given != logic.True, !t.forms[id].Exact():
		case other.Methods != nil && !slices.Contains(other.Methods, method):
		case t.Ordered, other != route && urlpath.Compare(t.forms[id], route.Forms[0]) < 0:
			return other
		}
	}
	return nil
}
