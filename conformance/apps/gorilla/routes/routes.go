// Package routes maps the forum's paths to handlers.
package routes

import (
	"net/http"

	"github.com/gorilla/mux"

	"example.com/forum/auth"
	"example.com/forum/handlers"
	"example.com/forum/store"
)

func New() *mux.Router {
	r := mux.NewRouter().StrictSlash(true)
	r.HandleFunc("/", handlers.Text("home")).Methods("GET")
	r.HandleFunc("/ping", handlers.Text("pong"))
	r.PathPrefix("/static/").Handler(handlers.Text("asset")).Methods("GET")
	r.HandleFunc("/login", handlers.Login).Methods("POST")
	r.HandleFunc("/users/{username}/messages", handlers.Messages).Methods("GET")
	r.HandleFunc("/lounge", auth.MembersOnly(handlers.Text("lounge"))).Methods("GET")
	r.Handle("/drafts", auth.RequireSession(handlers.Text("drafts"))).Methods("GET")
	new(handlers.Threads).Register(r.PathPrefix("/threads").Subrouter())

	private := r.NewRoute().Subrouter()
	private.Use(auth.RequireLogin)
	private.HandleFunc("/settings", handlers.Text("settings")).Methods("GET", "PUT")
	r.HandleFunc("/about", handlers.Text("about")).Methods("GET")

	addAdmin(r)
	addAPI(r.PathPrefix("/api/v1/").Subrouter())

	// A router of its own is handed the whole path.
	moderation := mux.NewRouter()
	moderation.HandleFunc("/moderation/queue", handlers.Text("queue")).Methods("GET")
	moderation.HandleFunc("/moderation/bans/{id}", handlers.Text("banned")).Methods("POST")
	r.PathPrefix("/moderation/").Handler(auth.RequireRoles(store.Moderator)(moderation))
	return r
}

func addAdmin(r *mux.Router) {
	admin := r.PathPrefix("/admin").Subrouter()
	admin.HandleFunc("/users", handlers.Text("users")).Methods("GET")
	danger := admin.PathPrefix("/danger").Subrouter()
	danger.Use(auth.RequireRoles(store.Moderator))
	danger.HandleFunc("/purge", handlers.Text("purged")).Methods("POST")
	// Use also reaches the route and the subrouter that came before it.
	admin.Use(auth.RequireLogin, auth.RequireRoles(store.Admin))
	admin.HandleFunc("/users/{id}", handlers.Text("deleted")).Methods("DELETE")

	// These share the prefix, but not the subrouter.
	r.HandleFunc("/admin/status", handlers.Text("status")).Methods("GET")
	r.PathPrefix("/admin").Subrouter().HandleFunc("/import", handlers.Text("imported")).Methods("POST")
}

type route struct {
	Name, Method, Pattern string
	Roles                 []store.Role
	Handler               http.HandlerFunc
}

var apiRoutes = []route{
	{"Version", "GET", "/version", nil, handlers.Text("1.0")},
	{"ListPosts", "GET", "/posts", nil, handlers.Text("posts")},
	{"HidePost", "PATCH", "/posts/{id}", []store.Role{store.Moderator}, handlers.Text("hidden")},
	{"ErasePost", "DELETE", "/posts/{id}", []store.Role{store.Moderator, store.Admin}, handlers.Text("erased")},
}

func addAPI(api *mux.Router) {
	keys := auth.KeyGuard{Open: "Version"}
	api.Use(keys.CheckKey)
	for _, route := range apiRoutes {
		// With no roles to ask for, the gate passes everyone.
		handler := auth.RequireRoles(route.Roles...)(route.Handler)
		api.Methods(route.Method).Path(route.Pattern).Name(route.Name).Handler(handler)
	}
}
