// Package adapter hands gorilla/mux routers to the launcher.
package adapter

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"example.com/launcher/launch"
)

// routers holds those of the application being built. Walk cannot find one that a handler wraps.
var routers []*mux.Router

// NewRouter takes the place of mux.NewRouter.
func NewRouter() *mux.Router {
	router := mux.NewRouter()
	router.Use(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set(launch.RouteHeader, template(mux.CurrentRoute(r)))
			next.ServeHTTP(w, r)
		})
	})
	routers = append(routers, router)
	return router
}

// Serve takes the place of Server.ListenAndServe.
func Serve(handler http.Handler) error {
	var routes []launch.Route
	for _, router := range routers {
		err := router.Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
			if route.GetHandler() != nil {
				for _, method := range methods(route) {
					routes = append(routes, launch.Route{Method: method, Template: template(route)})
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	routers = nil
	// A prefix with routes under it leads to another router.
	isMount := func(route launch.Route) bool {
		prefix, isPrefix := strings.CutSuffix(route.Template, launch.UnnamedRest)
		return isPrefix && slices.ContainsFunc(routes, func(other launch.Route) bool {
			return other.Template != route.Template && strings.HasPrefix(other.Template, prefix)
		})
	}
	return launch.Serve(launch.App{Handler: handler, Routes: launch.Listed(slices.DeleteFunc(slices.Clone(routes), isMount))})
}

func methods(route *mux.Route) []string {
	if listed, err := route.GetMethods(); err == nil {
		return listed
	}
	return []string{launch.Any}
}

func template(route *mux.Route) string {
	// Both fail only for a route with no path, which matches as a prefix does.
	path, _ := route.GetPathTemplate()
	expression, _ := route.GetPathRegexp()
	if strings.HasSuffix(expression, "$") {
		return path
	}
	return strings.TrimSuffix(path, "/") + "/" + launch.UnnamedRest
}
