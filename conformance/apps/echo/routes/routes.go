// Package routes maps the clinic's paths to handlers.
package routes

import (
	"net/http"

	echojwt "github.com/labstack/echo-jwt/v4"
	"github.com/labstack/echo/v4"

	"example.com/clinic/auth"
	"example.com/clinic/handlers"
	"example.com/clinic/store"
)

func Register(e *echo.Echo, service *auth.Service) {
	e.GET("/", handlers.Text("home"))
	e.Any("/ping", handlers.Text("pong"))
	e.GET("hours", handlers.Text("hours"))
	e.GET("/assets/*", handlers.Text("asset"))
	e.POST("/login", handlers.Login(service))
	e.GET("/news", handlers.Text("news"), echojwt.JWT(service.Secret))
	e.GET("/internal/ping", handlers.Text("pong"))
	e.GET("/internal/queue", handlers.Text("queue"))
	e.POST("/internal/restart", auth.RequireAdmin(handlers.Text("restarted")))

	addSite(e.Group("", service.OptionalToken()))
	addAPI(e.Group("/api"), service)

	lab := e.Group("/lab", service.RequireKey())
	lab.GET("/samples", handlers.Text("samples"))
	lab.POST("/results", handlers.Text("recorded"), auth.RequireVetKey)
	// A prefix and a path are joined as they are, so this is /lab-orders.
	lab.GET("-orders", handlers.Text("orders"))
	// This shares the prefix, but not the group.
	e.GET("/lab/prices", handlers.Text("prices"))
}

func addSite(site *echo.Group) {
	site.GET("/welcome", handlers.Text("welcome"))
	site.GET("/settings", handlers.Text("settings"), auth.LoginRedirect)
	site.GET("/offers", handlers.Text("offers"), auth.MembersOnly)
	site.GET("/owners/:username/bills", handlers.Bills)
	site.GET("/export", handlers.Export)
	site.POST("/purge", handlers.Purge)
}

type route struct {
	Method     string
	Path       string
	Handler    echo.HandlerFunc
	Middleware []echo.MiddlewareFunc
}

var visitRoutes = []route{
	{Method: http.MethodGet, Path: "/visits", Handler: handlers.Text("visits")},
	{
		Method: http.MethodPost, Path: "/visits", Handler: handlers.Text("booked"),
		Middleware: []echo.MiddlewareFunc{auth.RequireRole(store.RoleNurse)},
	},
}

func addAPI(api *echo.Group, service *auth.Service) {
	// A group's Use reaches neither the route nor the group that come before it.
	api.GET("/status", handlers.Text("status"))
	legacy := api.Group("/v0")
	api.Use(service.RequireToken())
	legacy.GET("/pets", handlers.Text("pets"))

	v1 := api.Group("/v1")
	new(handlers.Pets).Register(v1.Group("/pets"))
	for _, r := range visitRoutes {
		v1.Add(r.Method, r.Path, r.Handler, r.Middleware...)
	}

	admin := v1.Group("/admin", auth.RequireAdmin)
	admin.GET("/staff", handlers.Text("staff"))
	admin.DELETE("/staff/:id", handlers.Text("dismissed"))
	v1.Group("/admin").GET("/rota", handlers.Text("rota"))
}
