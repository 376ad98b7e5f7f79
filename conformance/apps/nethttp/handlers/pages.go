// Package handlers answers the wiki's requests.
package handlers

import (
	"fmt"
	"net/http"

	"example.com/wiki/auth"
	"example.com/wiki/store"
)

func reply(w http.ResponseWriter, what string) { fmt.Fprintln(w, "handler-ran", what) }

// Text answers with fixed content.
func Text(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, content) }
}

type Pages struct{}

func (p *Pages) List(w http.ResponseWriter, _ *http.Request)   { reply(w, "pages") }
func (p *Pages) Create(w http.ResponseWriter, _ *http.Request) { reply(w, "created") }
func (p *Pages) Update(w http.ResponseWriter, r *http.Request) { reply(w, r.PathValue("slug")) }
func (p *Pages) Delete(w http.ResponseWriter, r *http.Request) { reply(w, r.PathValue("slug")) }

func (p *Pages) Show(w http.ResponseWriter, r *http.Request) {
	reader := "guest"
	if user, ok := auth.UserFrom(r.Context()); ok {
		reader = user.Name
	}
	reply(w, r.PathValue("slug")+" for "+reader)
}

func (p *Pages) Lock(w http.ResponseWriter, r *http.Request) {
	user, ok := auth.UserFrom(r.Context())
	if !ok || user.Role != store.RoleEditor {
		http.Error(w, "editors only", http.StatusForbidden)
		return
	}
	reply(w, "locked")
}

// Comments takes every method, and picks among them itself.
func (p *Pages) Comments(w http.ResponseWriter, r *http.Request) {
	switch r.Method {
	case http.MethodGet:
		reply(w, "comments")
	case http.MethodPost:
		if _, ok := auth.UserFrom(r.Context()); !ok {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		reply(w, "commented")
	default:
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	}
}

type Files struct{ Folder string }

func (f Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply(w, f.Folder+"/"+r.PathValue("name"))
}
