// Package routes maps the tracker's paths to handlers.
package routes

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"example.com/tracker/auth"
	"example.com/tracker/handlers"
	"example.com/tracker/store"
)

type Server struct {
	Router *chi.Mux
	auth   *auth.Authenticator
}

func NewServer(users store.Users, secret []byte) *Server {
	s := &Server{Router: chi.NewRouter(), auth: &auth.Authenticator{Users: users, Secret: secret}}
	s.Router.Use(middleware.RequestID, middleware.Logger, middleware.Recoverer)
	s.addSite(s.Router)
	s.Router.Route("/api/v1", s.addAPI)
	s.Router.With(s.auth.Authenticate).Mount("/admin", admin())
	// The literal path wins over the mount, so this route meets none of its guards.
	s.Router.Get("/admin/status", handlers.Text("status"))
	return s
}

func (s *Server) addSite(r chi.Router) {
	r.Get("/", handlers.Text("home"))
	r.HandleFunc("/ping", handlers.Text("pong"))
	r.Get("/assets/*", handlers.Text("asset"))
	r.Post("/login", handlers.Login(s.auth))

	r.Group(func(r chi.Router) {
		r.Use(s.auth.Authenticate)
		r.Get("/settings", handlers.Text("settings"))
		r.Get("/users/{username}/notifications", handlers.Notifications)
		r.Group(func(r chi.Router) {
			r.Use(auth.RequireRole(store.RoleTriager))
			r.Get("/queue", handlers.Text("queue"))
		})
		r.Put("/settings", handlers.Text("saved"))
	})
	r.Get("/about", handlers.Text("about"))

	// With returns a new router and leaves r as it was.
	r.With(s.auth.Authenticate)
	r.Get("/backup", handlers.Text("backup"))
	// The route is added to the outer router, not to the group.
	r.Group(func(private chi.Router) {
		private.Use(s.auth.Authenticate)
		r.Get("/export", handlers.Text("export"))
	})
	r.With(s.auth.RejectBadTokens).Get("/search", handlers.Text("results"))
	r.Handle("GET /metrics", s.auth.Authenticate(handlers.Text("metrics")))
}

func (s *Server) addAPI(r chi.Router) {
	r.Use(s.auth.LoadUser)
	r.Mount("/issues", handlers.Issues{}.Routes())
	r.With(auth.MembersOnly).Get("/roadmap", handlers.Text("roadmap"))

	releasers := chi.Chain(auth.RequireUser, auth.RequireRole(store.RoleMaintainer))
	for _, route := range []struct {
		method, path string
		guards       chi.Middlewares
	}{
		{http.MethodGet, "/releases", nil},
		{http.MethodPost, "/releases", releasers},
		{http.MethodDelete, "/releases/{tag}", releasers},
	} {
		r.With(route.guards...).Method(route.method, route.path, handlers.Text("releases"))
	}

	r.Route("/projects/{project}", func(r chi.Router) {
		r.Use(auth.RequireUser)
		r.Get("/", handlers.Text("project"))
		r.Route("/hooks", func(r chi.Router) {
			r.Use(auth.RequireAdmin)
			r.MethodFunc(http.MethodPost, "/", handlers.Text("hooked"))
		})
	})
}

func admin() http.Handler {
	r := chi.NewRouter()
	r.Use(auth.RequireAdmin)
	r.Get("/users", handlers.Text("users"))
	r.Delete("/users/{id}", handlers.Text("deleted"))
	return r
}
