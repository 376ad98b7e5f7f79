package auth

import (
	"net/http"

	"example.com/tracker/store"
)

// AllowIf makes a guard of a test.
func AllowIf(allowed func(*store.User) bool) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		fn := func(w http.ResponseWriter, r *http.Request) {
			switch user := Current(r); {
			case user == nil:
				w.WriteHeader(http.StatusUnauthorized)
			case !allowed(user):
				w.WriteHeader(http.StatusForbidden)
			default:
				next.ServeHTTP(w, r)
			}
		}
		return http.HandlerFunc(fn)
	}
}

var (
	RequireUser  = AllowIf(func(*store.User) bool { return true })
	RequireAdmin = AllowIf(func(user *store.User) bool { return user.IsAdmin })
)

func RequireRole(role store.Role) func(http.Handler) http.Handler {
	return AllowIf(func(user *store.User) bool { return user.Role == role })
}

// MembersOnly lacks a return, so the handler runs after the refusal is written.
func MembersOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if Current(r) == nil {
			w.WriteHeader(http.StatusUnauthorized)
		}
		next.ServeHTTP(w, r)
	})
}

// RejectBadTokens lets a request with no token pass.
func (a *Authenticator) RejectBadTokens(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			if _, err := a.identify(r); err != nil {
				http.Error(w, err.Error(), http.StatusUnauthorized)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
