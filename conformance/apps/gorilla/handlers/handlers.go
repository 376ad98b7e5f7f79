// Package handlers answers the forum's requests.
package handlers

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/gorilla/mux"

	"example.com/forum/auth"
	"example.com/forum/store"
)

func reply(w http.ResponseWriter, what string) { _, _ = io.WriteString(w, "handler-ran "+what) }

// Text answers with fixed content.
func Text(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, content) }
}

func Login(w http.ResponseWriter, r *http.Request) {
	var form struct{ Username, Password string }
	if err := json.NewDecoder(r.Body).Decode(&form); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !store.PasswordMatches(form.Username, form.Password) {
		http.Error(w, "wrong password", http.StatusUnauthorized)
		return
	}
	if err := auth.StartSession(w, r, form.Username); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	reply(w, "welcome")
}

func Messages(w http.ResponseWriter, r *http.Request) {
	if user := auth.Current(r); user == nil || user.Name != mux.Vars(r)["username"] {
		http.Error(w, "not yours", http.StatusForbidden)
		return
	}
	reply(w, "messages")
}

type Threads struct{}

func (t *Threads) Register(r *mux.Router) {
	read := r.Methods(http.MethodGet).Subrouter()
	read.HandleFunc("", t.list)
	read.HandleFunc("/{id:[0-9]+}", t.show)

	write := r.Methods(http.MethodPost, http.MethodPut).Subrouter()
	write.Use(auth.RequireLogin)
	write.HandleFunc("/{id:[0-9]+}", t.change)

	r.Handle("/{id:[0-9]+}", auth.RequireRoles(store.Moderator)(http.HandlerFunc(t.change))).Methods(http.MethodDelete)
	r.Path("/{id:[0-9]+}/pin").Methods(http.MethodPatch).HandlerFunc(t.pin)
}

func (t *Threads) list(w http.ResponseWriter, _ *http.Request)   { reply(w, "threads") }
func (t *Threads) show(w http.ResponseWriter, r *http.Request)   { reply(w, mux.Vars(r)["id"]) }
func (t *Threads) change(w http.ResponseWriter, r *http.Request) { reply(w, mux.Vars(r)["id"]) }

func (t *Threads) pin(w http.ResponseWriter, r *http.Request) {
	if user := auth.Current(r); user != nil && (user.Has(store.Moderator) || user.Has(store.Admin)) {
		reply(w, "pinned")
		return
	}
	http.Error(w, "forbidden", http.StatusForbidden)
}
