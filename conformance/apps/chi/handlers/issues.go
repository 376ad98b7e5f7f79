package handlers

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"example.com/tracker/auth"
	"example.com/tracker/store"
)

type Issues struct{}

// Routes expects that the user, if there is one, has been loaded.
func (h Issues) Routes() chi.Router {
	r := chi.NewRouter()
	r.Get("/", h.list)
	r.With(auth.RequireUser).Post("/", h.create)
	r.Route("/{id:[0-9]+}", func(r chi.Router) {
		r.Get("/", h.show)
		r.With(auth.AllowIf((*store.User).CanTriage)).Patch("/", h.change)
		r.With(auth.RequireRole(store.RoleMaintainer)).With(auth.RequireAdmin).Delete("/", h.change)
		r.Post("/lock", h.lock)
	})
	return r
}

func (h Issues) list(w http.ResponseWriter, _ *http.Request)   { reply(w, "data", "issues") }
func (h Issues) create(w http.ResponseWriter, _ *http.Request) { reply(w, "data", "created") }
func (h Issues) show(w http.ResponseWriter, r *http.Request)   { reply(w, "id", chi.URLParam(r, "id")) }
func (h Issues) change(w http.ResponseWriter, r *http.Request) { reply(w, "id", chi.URLParam(r, "id")) }

func (h Issues) lock(w http.ResponseWriter, r *http.Request) {
	if _, ok := h.maintainer(w, r); !ok {
		return
	}
	reply(w, "data", "locked")
}

func (h Issues) maintainer(w http.ResponseWriter, r *http.Request) (user *store.User, ok bool) {
	user = auth.Current(r)
	if ok = user != nil && user.Role == store.RoleMaintainer; !ok {
		http.Error(w, "maintainers only", http.StatusForbidden)
	}
	return
}
