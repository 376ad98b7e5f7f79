// Package routes maps the wiki's paths to handlers.
package routes

import (
	"net/http"

	"example.com/wiki/auth"
	"example.com/wiki/handlers"
	"example.com/wiki/store"
)

func New(db *store.Store) http.Handler {
	pages, accounts := &handlers.Pages{}, handlers.Accounts{DB: db}
	staff := auth.RequireRole(store.RoleEditor, store.RoleAdmin)

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", handlers.Text("home"))
	mux.HandleFunc("/version", handlers.Text("1.0"))
	mux.HandleFunc("GET /static/", handlers.Text("asset"))
	mux.HandleFunc("POST /login", accounts.Login)
	mux.HandleFunc("GET /settings", auth.LoginRedirect(handlers.Text("settings")))
	mux.HandleFunc("GET /users/{username}/inbox", auth.WithUser(accounts.Inbox))
	mux.Handle("POST /users/{id}/ban", handlers.Fallible(accounts.Ban))

	mux.HandleFunc("GET /pages/{slug}", pages.Show)
	mux.Handle("PUT /pages/{slug}", auth.RequireUser(http.HandlerFunc(pages.Update)))
	mux.Handle("DELETE /pages/{slug}", auth.Chain(http.HandlerFunc(pages.Delete), auth.RequireUser, staff))
	mux.HandleFunc("POST /pages/{slug}/lock", pages.Lock)
	mux.HandleFunc("/pages/{slug}/comments", pages.Comments)

	files := handlers.Files{Folder: "uploads"}
	mux.Handle("GET /files/{name...}", files)
	mux.Handle("PUT /files/{name...}", staff(files))
	mux.Handle("GET /export", auth.RequirePassword(db, handlers.Text("export")))

	mux.Handle("GET /drafts", auth.MembersOnly(handlers.Text("drafts")))
	mux.Handle("POST /reindex", auth.AuditAdmin(handlers.Text("reindexed")))
	// The wrapped handler is dropped, and the bare one registered.
	backup := handlers.Text("backup")
	auth.RequireUser(backup)
	mux.Handle("GET /backup", backup)

	mux.HandleFunc("GET /internal/ping", handlers.Text("pong"))
	mux.HandleFunc("GET /internal/stats", handlers.Text("stats"))
	mux.HandleFunc("GET /internals", handlers.Text("how the wiki works"))

	mux.Handle("/admin/", auth.RequireRole(store.RoleAdmin)(admin()))
	// The more specific pattern wins, so this route never meets the guard of /admin/.
	mux.HandleFunc("GET /admin/status", handlers.Text("status"))

	mux.Handle(apiPrefix+"/", http.StripPrefix(apiPrefix, auth.GuardWrites(api(pages))))
	return auth.GuardInternal(mux)
}

func admin() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /admin/{$}", handlers.Text("dashboard"))
	mux.HandleFunc("GET /admin/users", handlers.Text("users"))
	mux.HandleFunc("DELETE /admin/users/{id}", handlers.Text("deleted"))
	return mux
}
