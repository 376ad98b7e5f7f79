package launch

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
)

const (
	usersFile = "users.json"
	loginPath = "/login"
	// adminFlag is the role that stands for a flag of the user.
	adminFlag = "IsAdmin"
)

type identity struct {
	Name     string
	SignedIn bool
	Roles    []string
}

// A user is a record of usersFile. Each application reads the fields that it needs.
type user struct {
	Name string `json:"name"`
	// Key is the password too.
	Key          string   `json:"api_key"`
	PasswordHash string   `json:"password_hash"`
	Roles        []string `json:"roles"`
	// Role is the first of Roles, for applications that allow only one.
	Role    string `json:"role"`
	IsAdmin bool   `json:"is_admin"`
	Active  bool   `json:"active"`
}

func writeUsers(identities []identity) ([]user, error) {
	var users []user
	for _, id := range identities {
		if !id.SignedIn {
			continue
		}
		u := user{Name: id.Name, Key: rand.Text(), IsAdmin: slices.Contains(id.Roles, adminFlag), Active: true}
		u.PasswordHash = fmt.Sprintf("%x", sha256.Sum256([]byte(u.Key)))
		u.Roles = slices.DeleteFunc(id.Roles, func(role string) bool { return role == adminFlag })
		if len(u.Roles) > 0 {
			u.Role = u.Roles[0]
		}
		users = append(users, u)
	}
	if len(users) == 0 {
		return nil, errors.New("no identity is signed in")
	}
	data, err := json.Marshal(users)
	if err != nil {
		return nil, err
	}
	return users, os.WriteFile(usersFile, data, 0o600)
}

// credentials fills in $key and $basic from the record, and $token and $cookie by signing in.
func (u user) credentials(app http.Handler, templates map[string]string) (http.Header, error) {
	var failure error
	value := func(variable string) string {
		switch variable {
		case "key":
			return u.Key
		case "basic":
			return base64.StdEncoding.EncodeToString([]byte(u.Name + ":" + u.Key))
		}
		issued, err := u.signIn(app, variable)
		failure = errors.Join(failure, err)
		return issued
	}
	header := http.Header{}
	for name, template := range templates {
		header.Set(name, os.Expand(template, value))
	}
	return header, failure
}

func (u user) signIn(app http.Handler, variable string) (string, error) {
	request, answer := httptest.NewRequest(http.MethodPost, loginPath, nil), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	u.fillingLogin(app).ServeHTTP(answer, request)

	var body struct{ Token string }
	if variable == "token" && json.Unmarshal(answer.Body.Bytes(), &body) == nil && body.Token != "" {
		return body.Token, nil
	}
	if cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie")); variable == "cookie" && err == nil {
		return cookie.Name + "=" + cookie.Value, nil
	}
	return "", fmt.Errorf("signing in as %s gave no %s: %d %s", u.Name, variable, answer.Code, answer.Body)
}

// fillingLogin puts the user's name and password in each request to sign in. The caller
// chooses that data, so the route is observed with data that it accepts.
func (u user) fillingLogin(app http.Handler) http.Handler {
	form := fmt.Appendf(nil, `{"username": %q, "password": %q}`, u.Name, u.Key)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == loginPath {
			r = r.Clone(r.Context())
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(form)), int64(len(form))
		}
		app.ServeHTTP(w, r)
	})
}
