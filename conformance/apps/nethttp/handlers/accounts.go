package handlers

import (
	"encoding/json"
	"errors"
	"net/http"

	"example.com/wiki/auth"
	"example.com/wiki/store"
)

type Accounts struct{ DB *store.Store }

func (a Accounts) Login(w http.ResponseWriter, r *http.Request) {
	var form struct{ Username, Password string }
	if err := json.NewDecoder(r.Body).Decode(&form); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	user, err := a.DB.UserByPassword(form.Username, form.Password)
	if err != nil {
		http.Error(w, "wrong password", http.StatusUnauthorized)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: auth.CookieName, Value: a.DB.StartSession(user), HttpOnly: true})
	reply(w, "welcome")
}

func (a Accounts) Inbox(w http.ResponseWriter, r *http.Request, user *store.User) {
	if user.Name != r.PathValue("username") && user.Role != store.RoleAdmin {
		http.Error(w, "not your inbox", http.StatusForbidden)
		return
	}
	reply(w, "inbox")
}

var errForbidden = errors.New("forbidden")

// A Fallible is a handler that returns its refusals.
type Fallible func(http.ResponseWriter, *http.Request) error

func (f Fallible) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch err := f(w, r); {
	case errors.Is(err, errForbidden):
		http.Error(w, err.Error(), http.StatusForbidden)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (a Accounts) Ban(w http.ResponseWriter, r *http.Request) error {
	if err := checkAdmin(r); err != nil {
		return err
	}
	reply(w, "banned")
	return nil
}

func checkAdmin(r *http.Request) error {
	if user, ok := auth.UserFrom(r.Context()); ok && user.Role == store.RoleAdmin {
		return nil
	}
	return errForbidden
}
