package auth

import (
	"log"
	"net/http"
	"strings"

	"example.com/wiki/store"
)

func RequireUser(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := UserFrom(r.Context()); !ok {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func RequireRole(roles ...store.Role) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if user, ok := UserFrom(r.Context()); ok {
				for _, role := range roles {
					if user.Role == role {
						next.ServeHTTP(w, r)
						return
					}
				}
			}
			w.WriteHeader(http.StatusForbidden)
		})
	}
}

func LoginRedirect(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(userKey) == nil {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		next(w, r)
	}
}

// WithUser hands the caller to a handler that takes one.
func WithUser(next func(http.ResponseWriter, *http.Request, *store.User)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		user, ok := UserFrom(r.Context())
		if !ok {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		next(w, r, user)
	}
}

func RequirePassword(db *store.Store, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, password, ok := r.BasicAuth()
		if ok {
			if _, err := db.UserByPassword(name, password); err == nil {
				next.ServeHTTP(w, r)
				return
			}
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="wiki"`)
		http.Error(w, "wrong password", http.StatusUnauthorized)
	})
}

func GuardWrites(next http.Handler) http.Handler {
	guarded := RequireUser(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodGet, http.MethodHead:
			next.ServeHTTP(w, r)
		default:
			guarded.ServeHTTP(w, r)
		}
	})
}

var openPaths = map[string]bool{"/internal/ping": true}

func GuardInternal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/internal/") || openPaths[r.URL.Path] {
			next.ServeHTTP(w, r)
			return
		}
		RequireRole(store.RoleAdmin)(next).ServeHTTP(w, r)
	})
}

// MembersOnly lacks a return, so the handler runs after the refusal is written.
func MembersOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := UserFrom(r.Context()); !ok {
			http.Error(w, "members only", http.StatusUnauthorized)
		}
		next.ServeHTTP(w, r)
	})
}

// AuditAdmin checks when the handler has already run.
func AuditAdmin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if user, ok := UserFrom(r.Context()); !ok || user.Role != store.RoleAdmin {
			log.Println("not an administrator:", r.URL.Path)
			w.WriteHeader(http.StatusForbidden)
		}
	})
}
