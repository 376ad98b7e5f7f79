// Package handlers answers the tracker's requests.
package handlers

import (
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"

	"example.com/tracker/auth"
)

func reply(w http.ResponseWriter, key, value string) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"result": "handler-ran", key: value})
}

// Text answers with fixed content.
func Text(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, "data", content) }
}

func Login(a *auth.Authenticator) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var form struct{ Username, Password string }
		if err := json.NewDecoder(r.Body).Decode(&form); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		user, err := a.Users.Find(r.Context(), form.Username)
		if err != nil || !user.HasPassword(form.Password) {
			http.Error(w, "wrong password", http.StatusUnauthorized)
			return
		}
		token, err := a.Issue(user)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		reply(w, "token", token)
	}
}

func Notifications(w http.ResponseWriter, r *http.Request) {
	if user := auth.Current(r); user == nil || user.Name != chi.URLParam(r, "username") {
		http.Error(w, "not yours", http.StatusForbidden)
		return
	}
	reply(w, "data", "notifications")
}
