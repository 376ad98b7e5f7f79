// Package routes maps the fleet's paths to handlers. Fiber keeps routes and middleware in one
// list, so a guard covers whatever is added later under its prefix, through any router.
package routes

import (
	"github.com/gofiber/fiber/v2"

	"example.com/fleet/auth"
	"example.com/fleet/handlers"
	"example.com/fleet/store"
)

func Register(app *fiber.App, users *store.Users) {
	app.Get("/", handlers.Text("home"))
	app.All("/ping", handlers.Text("pong"))
	app.Get("/assets/*", handlers.Text("asset"))
	app.Use([]string{"/metrics", "/debug"}, auth.RequirePassword(users))
	app.Get("/metrics", handlers.Text("metrics"))
	app.Get("/debug/vars", handlers.Text("vars"))
	addAPI(app, users)

	app.Use(auth.LoadUser(users))
	app.Get("/settings", auth.LoginRedirect, handlers.Text("settings"))
	app.Get("/offers", auth.MembersOnly, handlers.Text("offers"))
	// The guard stands after the handler, and never runs.
	app.Get("/backup", handlers.Text("backup"), auth.RequireUser)
	app.Get("/drivers/:username/shifts", handlers.Shifts)
	addAdmin(app)
	app.Mount("/billing", billing())
	// The mounted application's Use covers its whole prefix.
	app.Get("/billing/rates", handlers.Text("rates"))

	// A group with no prefix guards every later route, whichever router adds it.
	private := app.Group("", auth.RequireUser)
	private.Get("/me", handlers.Text("me"))
	app.Get("/about", handlers.Text("about"))
}

func addAPI(app *fiber.App, users *store.Users) {
	api := app.Group("/api")
	api.Get("/status", handlers.Text("status"))
	// Use reaches later routes of a group that was made before it.
	v1 := api.Group("v1")
	api.Use(auth.RequireKey(users))
	v1.Get("/schema", handlers.Text("schema"))
	v1.Route("/vehicles", new(handlers.Vehicles).Register)

	dispatcher := auth.RequireRole(store.RoleDispatcher)
	for _, route := range []struct {
		method, path string
		chain        []fiber.Handler
	}{
		{fiber.MethodGet, "trips", []fiber.Handler{handlers.Text("trips")}},
		{fiber.MethodPost, "trips", []fiber.Handler{dispatcher, handlers.Text("planned")}},
	} {
		v1.Add(route.method, route.path, route.chain...)
	}

	v1.Use("/depots/:id/keys", dispatcher)
	v1.Get("/depots/:id", handlers.Text("depot"))
	v1.Get("/depots/:id/keys", handlers.Text("keys"))
}

func addAdmin(app *fiber.App) {
	app.Get("/admin/status", handlers.Text("status"))
	admin := app.Group("/admin", auth.RequireAdmin)
	admin.Get("/users", handlers.Text("users")).Delete("/users/:id", handlers.Text("deleted"))
	app.Post("/admin/import", handlers.Text("imported"))
	// A prefix is compared as text, without regard to segments or case.
	app.Get("/administrators", handlers.Text("contacts"))
	app.Get("/Admin/audit", handlers.Text("audit"))
}

func billing() *fiber.App {
	app := fiber.New()
	app.Get("/prices", handlers.Text("prices"))
	app.Use(auth.RequireRole(store.RoleDispatcher))
	app.Get("/invoices", handlers.Text("invoices"))
	return app
}
