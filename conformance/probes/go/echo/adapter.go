// Package adapter hands an Echo instance to the launcher.
package adapter

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/launcher/launch"
)

// Serve takes the place of Echo.Start.
func Serve(e *echo.Echo, _ string) error {
	var routes []launch.Route
	for _, route := range e.Routes() {
		routes = append(routes, launch.Route{Method: route.Method, Template: launch.Template(route.Path)})
	}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := e.NewContext(r, w)
		e.Router().Find(r.Method, echo.GetPath(r), c)
		w.Header().Set(launch.RouteHeader, launch.Template(c.Path()))
		e.ServeHTTP(w, r)
	})
	return launch.Serve(launch.App{Handler: handler, Routes: launch.Listed(routes)})
}
