// Package expressgen makes Express applications from a seed, varying how routers nest and
// where middleware stands. It predicts nothing: the real Express says who gets in.
package expressgen

import (
	"fmt"
	"strings"
)

// The roles that a generated guard can ask for.
const (
	Admin  = "admin"
	Editor = "editor"
)

// An App is one generated application.
type App struct {
	root *router
}

// A router is the application itself or an express.Router.
type router struct {
	// name is its variable, and the name of its file if it has one.
	name  string
	style style
	steps []step
}

// A style says where a router is filled, and whether before or after it is mounted.
type style int

const (
	exported      style = iota // Its file exports it.
	fromFactory                // Its file exports a function that makes it.
	filledLater                // Its parent mounts it empty, and passes it to a function in its file.
	inline                     // Its parent's file fills it and then mounts it.
	inlineMounted              // Its parent's file mounts it and then fills it.
	styles
)

// A step is one call on a router.
type step struct {
	// method is "use", "all" or an HTTP method in lower case.
	method string
	// path is empty for a "use" that names none.
	path string
	// middleware holds JavaScript expressions.
	middleware []string
	// child is set if the step mounts a router.
	child *router
	// answers is true if the step ends in a handler, and so is a route.
	answers bool
}

// A route is a handler's method and its path below some router.
type route struct {
	method, path string
}

func (r *router) routes() []route {
	var routes []route
	for _, s := range r.steps {
		if s.answers {
			routes = append(routes, route{s.method, strings.TrimSuffix(s.path, "/")})
		}
		if s.child != nil {
			for _, below := range s.child.routes() {
				routes = append(routes, route{below.method, strings.TrimSuffix(s.path, "/") + below.path})
			}
		}
	}
	return routes
}

// String outlines the application, with each router under its mount.
func (a App) String() string {
	var text strings.Builder
	var outline func(r *router, indent string)
	outline = func(r *router, indent string) {
		for _, s := range r.steps {
			fmt.Fprintln(&text, indent+s.call(r.name))
			if s.child != nil {
				outline(s.child, indent+"    ")
			}
		}
	}
	outline(a.root, "")
	return text.String()
}
