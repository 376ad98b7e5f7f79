// Package adapter hands a Fiber application to the launcher.
package adapter

import (
	"net"
	"net/http/httputil"
	"net/url"

	"github.com/gofiber/fiber/v2"

	"example.com/launcher/launch"
)

// Serve takes the place of App.Listen. Fiber is not built on net/http, so the launcher gets a proxy.
func Serve(app *fiber.App, _ string) error {
	// This call makes Fiber take in the routes of mounted applications.
	app.Handler()
	var routes []launch.Route
	for _, route := range app.GetRoutes(true) {
		routes = append(routes, launch.Route{Method: route.Method, Template: launch.Template(route.Path)})
		// The route is a copy, but shares its list of handlers.
		first := route.Handlers[0]
		route.Handlers[0] = func(c *fiber.Ctx) error {
			c.Set(launch.RouteHeader, launch.Template(c.Route().Path))
			return first(c)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: listener.Addr().String()})
	go func() { _ = launch.Serve(launch.App{Handler: proxy, Routes: launch.Listed(routes)}) }()
	return app.Listener(listener)
}
