// Package adapter hands an application built on net/http to the launcher. A ServeMux lists
// no routes, and wrappers hide one mux from another, so each pattern is noted when it is
// registered, and trial requests then show under which prefixes it is served.
package adapter

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"

	"example.com/launcher/launch"
)

// An entry is a registered pattern.
type entry struct {
	method, template string
	// mount is set once a request has gone on from here to another mux.
	mount bool
}

// entries holds those of the application being built.
var entries []*entry

// A step is an entry that a request reached, and what had been stripped from its path by then.
type step struct {
	*entry
	prefix string
}

// A visit is the way of one request through the muxes.
type visit struct {
	path  string
	steps []step
}

type visitKey struct{}

// ServeMux takes the place of http.ServeMux, and leaves all matching to it.
type ServeMux struct{ mux http.ServeMux }

// NewServeMux takes the place of http.NewServeMux.
func NewServeMux() *ServeMux { return &ServeMux{} }

// Handle notes and registers a pattern.
func (m *ServeMux) Handle(pattern string, handler http.Handler) {
	e := parse(pattern)
	entries = append(entries, e)
	m.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := r.Context().Value(visitKey{}).(*visit)
		prefix := strings.TrimSuffix(v.path, r.URL.Path)
		v.steps = append(v.steps, step{e, prefix})
		w.Header().Set(launch.RouteHeader, prefix+e.template)
		handler.ServeHTTP(w, r)
	})
}

// HandleFunc notes and registers a pattern.
func (m *ServeMux) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	m.Handle(pattern, http.HandlerFunc(handler))
}

func (m *ServeMux) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, s := range r.Context().Value(visitKey{}).(*visit).steps {
		s.mount = true
	}
	m.mux.ServeHTTP(w, r)
}

var (
	namedRest = regexp.MustCompile(`\{(\w+)\.\.\.\}`)
	variable  = regexp.MustCompile(`\{[^}]*\}`)
)

func parse(pattern string) *entry {
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		method, path = launch.Any, pattern
	}
	if strings.HasSuffix(path, "/") {
		path += launch.UnnamedRest
	}
	return &entry{method: method, template: namedRest.ReplaceAllString(strings.TrimSuffix(path, "{$}"), "{*$1}")}
}

// Serve takes the place of Server.ListenAndServe.
func Serve(handler http.Handler) error {
	app := application{handler: handler, entries: entries}
	entries = nil
	return launch.Serve(launch.App{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { app.follow(w, r) }),
		Routes:  app.routes,
	})
}

type application struct {
	handler http.Handler
	entries []*entry
}

func (a application) follow(w http.ResponseWriter, r *http.Request) []step {
	v := &visit{path: r.URL.Path}
	a.handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitKey{}, v)))
	return v.steps
}

// routes tries each pattern at the root and under each mount. A pattern that is never reached is an error.
func (a application) routes(users []http.Header) ([]launch.Route, error) {
	var routes []launch.Route
	reached := map[*entry]bool{}
	prefixes := []string{""}
	for i := 0; i < len(prefixes); i++ {
		for _, e := range a.entries {
			if !a.reaches(step{e, prefixes[i]}, users) {
				continue
			}
			reached[e] = true
			template := prefixes[i] + e.template
			if !e.mount {
				routes = append(routes, launch.Route{Method: e.method, Template: template})
			} else if prefix := strings.TrimSuffix(template, "/"+launch.UnnamedRest); !slices.Contains(prefixes, prefix) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	for _, e := range a.entries {
		if !reached[e] {
			return nil, fmt.Errorf("no user's request reaches the pattern %s %s", e.method, e.template)
		}
	}
	return routes, nil
}

// reaches asks as every user, since it may take a role to see that an entry is a mount.
func (a application) reaches(target step, users []http.Header) bool {
	method := strings.Replace(target.method, launch.Any, http.MethodGet, 1)
	reached := false
	for _, header := range users {
		request := httptest.NewRequest(method, target.prefix+variable.ReplaceAllString(target.template, "1"), nil)
		request.Header = header.Clone()
		reached = slices.Contains(a.follow(httptest.NewRecorder(), request), target) || reached
	}
	return reached
}
