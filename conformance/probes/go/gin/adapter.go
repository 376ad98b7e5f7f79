// Package adapter hands a Gin engine to the launcher.
package adapter

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"example.com/launcher/launch"
)

// Serve takes the place of Engine.Run.
func Serve(engine *gin.Engine, _ string) error {
	// Middleware cannot be added to routes that exist, so a twin with the same routes names the one chosen.
	twin := gin.New()
	var routes []launch.Route
	for _, route := range engine.Routes() {
		template := launch.Template(route.Path)
		routes = append(routes, launch.Route{Method: route.Method, Template: template})
		twin.Handle(route.Method, route.Path, func(c *gin.Context) {
			c.Header(launch.RouteHeader, template)
			engine.ServeHTTP(c.Writer, c.Request)
		})
	}
	twin.NoRoute(func(c *gin.Context) { c.String(http.StatusNotFound, "no route") })
	return launch.Serve(launch.App{Handler: twin, Routes: launch.Listed(routes)})
}
