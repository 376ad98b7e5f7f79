// Package auth finds out who is calling, and turns callers away.
package auth

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"example.com/tracker/store"
)

type userKey struct{}

type Authenticator struct {
	Users  store.Users
	Secret []byte
}

func (a *Authenticator) Issue(user *store.User) (string, error) {
	return jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": user.Name}).SignedString(a.Secret)
}

func (a *Authenticator) identify(r *http.Request) (*store.User, error) {
	parts := strings.SplitN(r.Header.Get("Authorization"), " ", 2)
	if len(parts) != 2 || !strings.EqualFold(parts[0], "bearer") {
		return nil, errors.New("no token")
	}
	token, err := jwt.Parse(parts[1], func(token *jwt.Token) (any, error) {
		if _, ok := token.Method.(*jwt.SigningMethodHMAC); !ok {
			return nil, errors.New("wrong algorithm")
		}
		return a.Secret, nil
	})
	if err != nil || !token.Valid {
		return nil, errors.New("bad token")
	}
	name, _ := token.Claims.(jwt.MapClaims)["sub"].(string)
	return a.Users.Find(r.Context(), name)
}

func (a *Authenticator) Authenticate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, err := a.identify(r)
		if err != nil || user.Disabled {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		ctx := context.WithValue(r.Context(), userKey{}, user)
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// LoadUser refuses nobody.
func (a *Authenticator) LoadUser(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		if user, err := a.identify(r); err == nil {
			ctx = context.WithValue(ctx, userKey{}, user)
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func Current(r *http.Request) *store.User {
	user, _ := r.Context().Value(userKey{}).(*store.User)
	return user
}
