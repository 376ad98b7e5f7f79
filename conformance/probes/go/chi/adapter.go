// Package adapter hands a chi router to the launcher.
package adapter

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"example.com/launcher/launch"
)

// Serve takes the place of http.ListenAndServe.
func Serve(_ string, router chi.Router) error {
	var routes []launch.Route
	err := chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, launch.Route{Method: method, Template: launch.Template(pattern)})
		return nil
	})
	if err != nil {
		return err
	}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(launch.RouteHeader, launch.Template(router.Find(chi.NewRouteContext(), r.Method, r.URL.Path)))
		router.ServeHTTP(w, r)
	})
	return launch.Serve(launch.App{Handler: handler, Routes: launch.Listed(routes)})
}
