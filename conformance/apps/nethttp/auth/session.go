// Package auth finds out who is calling, and turns callers away.
package auth

import (
	"context"
	"net/http"

	"example.com/wiki/store"
)

const CookieName = "session"

type contextKey int

const userKey contextKey = iota

type Middleware func(http.Handler) http.Handler

// Chain wraps a handler, so that the first middleware runs first.
func Chain(handler http.Handler, middleware ...Middleware) http.Handler {
	for i := len(middleware) - 1; i >= 0; i-- {
		handler = middleware[i](handler)
	}
	return handler
}

// LoadUser refuses nobody.
func LoadUser(db *store.Store) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if cookie, err := r.Cookie(CookieName); err == nil {
				if user, err := db.UserBySession(cookie.Value); err == nil && user.Active {
					r = r.WithContext(context.WithValue(r.Context(), userKey, user))
				}
			}
			next.ServeHTTP(w, r)
		})
	}
}

func UserFrom(ctx context.Context) (*store.User, bool) {
	user, ok := ctx.Value(userKey).(*store.User)
	return user, ok
}
