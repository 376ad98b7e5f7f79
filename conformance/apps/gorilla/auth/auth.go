// Package auth keeps sessions, and turns callers away.
package auth

import (
	"context"
	"net/http"

	"github.com/gorilla/mux"
	"github.com/gorilla/sessions"

	"example.com/forum/store"
)

const sessionName = "forum"

type contextKey string

var cookies *sessions.CookieStore

func Init(secret []byte) { cookies = sessions.NewCookieStore(secret) }

func StartSession(w http.ResponseWriter, r *http.Request, name string) error {
	session, _ := cookies.Get(r, sessionName)
	session.Values["user"] = name
	return session.Save(r, w)
}

// Current finds the user of an API key that was accepted, or else of the session.
func Current(r *http.Request) *store.User {
	if user, ok := r.Context().Value(contextKey("user")).(*store.User); ok {
		return user
	}
	session, err := cookies.Get(r, sessionName)
	if err != nil {
		return nil
	}
	name, ok := session.Values["user"].(string)
	if !ok {
		return nil
	}
	return store.ByName(name)
}

func RequireLogin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user := Current(r); user == nil || user.Banned {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// RequireRoles asks for all of the roles.
func RequireRoles(roles ...store.Role) mux.MiddlewareFunc {
	return func(next http.Handler) http.Handler {
		return &roleGate{roles: roles, next: next}
	}
}

type roleGate struct {
	roles []store.Role
	next  http.Handler
}

func (g *roleGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user := Current(r)
	for _, role := range g.roles {
		if user == nil || !user.Has(role) {
			http.Error(w, "forbidden", http.StatusForbidden)
			return
		}
	}
	g.next.ServeHTTP(w, r)
}

// A KeyGuard asks for an API key, except on the route with the name Open.
type KeyGuard struct{ Open string }

func (k *KeyGuard) CheckKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mux.CurrentRoute(r).GetName() == k.Open {
			next.ServeHTTP(w, r)
		} else if user := store.ByKey(r.Header.Get("X-API-Key")); user != nil {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), contextKey("user"), user)))
		} else {
			http.Error(w, "bad key", http.StatusUnauthorized)
		}
	})
}

// MembersOnly lacks a return, so the handler runs after the redirect is written.
func MembersOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if Current(r) == nil {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
		next(w, r)
	}
}

// RequireSession refuses only a forged cookie: with no cookie, Get makes a new session.
func RequireSession(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := cookies.Get(r, sessionName); err != nil {
			http.Error(w, "bad session", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
