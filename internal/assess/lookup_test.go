package assess

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func endpoint(key string, r access.Requirement, aliases ...string) matrix.Endpoint {
	method, route, _ := strings.Cut(key, " ")
	return matrix.Endpoint{Service: "api", Method: method, Route: route, Requirement: r, Aliases: aliases}
}

func target(t *testing.T, text string) Target {
	t.Helper()
	parsed, err := ParseTarget(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func keys(endpoints []*matrix.Endpoint) string {
	var names []string
	for _, e := range endpoints {
		names = append(names, Key(e))
	}
	return strings.Join(names, ", ")
}

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"GET /users/{id}":                     "GET /users/{id}",
		"  get\t\u00a0/users/:id ":            "GET /users/{id}",
		"GET:/users/<int:id>/":                "GET /users/{id}/",
		"Get: users/<path:rest>":              "GET /users/{*rest}",
		"* /users":                            "/users",
		"any /users":                          "/users",
		"users":                               "/users",
		"/a:b":                                "/a:b",
		"POST https://x.test:8443/a?b=/c#d":   "POST /a",
		"http://x.test":                       "/",
		"localhost:8080/a":                    "/a",
		"GET /caf%C3%A9/a%2Fb/100% HTTP/1.1":  "GET /café/a%2Fb/100%",
		`DELETE /users/{id:\d+(?:x)?}?force=`: `DELETE /users/{id:\d+(?:x)?}`,
	} {
		equal(t, text, target(t, text).String(), want)
	}
	for text, want := range map[string]string{"": "no path", "GET": "no path", "FETCH /a": `unknown method "FETCH"`} {
		if _, err := ParseTarget(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLookup(t *testing.T) {
	endpoints := []matrix.Endpoint{
		endpoint("ANY /api/files/{*path}", admin),
		endpoint("GET /api/files/{name}", admin),
		endpoint("ANY /api/hook", admin),
		endpoint("POST /api/hook", admin),
		endpoint("GET /api/pages/{n}/", admin, "/api/pages/"),
		endpoint("GET /api/users/me", admin),
		endpoint("DELETE /api/users/{id}", admin),
		endpoint("GET /api/users/{id}", admin),
	}
	for _, tt := range []struct{ target, matches, others, suggestions string }{
		{"GET /api/users/7", "GET /api/users/{id}", "", ""},
		{"HEAD /api/users/7", "GET /api/users/{id}", "", ""},
		{"GET /api/users/me", "GET /api/users/me", "GET /api/users/{id}", ""},
		{"/api/users/me", "GET /api/users/me, DELETE /api/users/{id}", "GET /api/users/{id}", ""},
		{"GET /api/users/:pk", "GET /api/users/{id}", "", ""},
		{"GET /api/files/a", "GET /api/files/{name}", "ANY /api/files/{*path}", ""},
		{"GET /api/files/{*rest}", "ANY /api/files/{*path}", "GET /api/files/{name}", ""},
		{"PUT /api/files/a/b", "ANY /api/files/{*path}", "", ""},
		{"POST /api/hook", "POST /api/hook", "ANY /api/hook", ""},
		{"/api/hook", "ANY /api/hook, POST /api/hook", "", ""},
		{"GET /api/pages/", "GET /api/pages/{n}/", "", ""},
		{"PUT /api/users/7", "", "", "DELETE /api/users/{id}, GET /api/users/{id}, GET /api/users/me"},
		{"GET /api/user/777", "", "", "GET /api/users/{id}, DELETE /api/users/{id}"},
		{"POST /hook", "", "", "ANY /api/hook, POST /api/hook"},
		{"GET /nothing/like/it", "", "", ""},
	} {
		found := Lookup(endpoints, target(t, tt.target))
		equal(t, tt.target, []string{keys(found.Matches), keys(found.Others), keys(found.Suggestions)}, []string{tt.matches, tt.others, tt.suggestions})
	}
	if found := Lookup(endpoints, target(t, "GET /api/pages/2")); !found.OtherSlash || len(found.Matches) != 1 {
		t.Errorf("a missing final slash should match, and be noted: %+v", found)
	}
}

func TestLookupAnswersForEachService(t *testing.T) {
	endpoints := []matrix.Endpoint{endpoint("GET /a", admin), endpoint("GET /{page}", admin)}
	endpoints[1].Service = "web"
	equal(t, "matches", keys(Lookup(endpoints, target(t, "GET /a")).Matches), "GET /a, GET /{page}")
}

func TestFilter(t *testing.T) {
	endpoints := []matrix.Endpoint{
		endpoint("GET open", access.Public()),
		endpoint("GET doubt", access.Unknown("?")),
		endpoint("GET me", access.Authenticated()),
		endpoint("GET admin", admin),
		endpoint("GET partial", access.All(admin, access.Unknown("?"))),
		endpoint("GET both", access.All(admin, access.Permission("read"))),
		endpoint("GET lower", access.Role("ops")),
		endpoint("GET upper", access.Role("OPS")),
		endpoint("GET closed", access.Deny()),
	}
	for _, tt := range []struct{ role, level, want, unnamed string }{
		{"Anonymous", "", "open doubt?", ""},
		{"authenticated", "", "open doubt? me", ""},
		{"role_admin", "", "open doubt? me admin partial?", ""},
		{"ADMIN, read", "restricted", "admin partial? both", ""},
		{"ops", "protected", "me lower", ""},
		{"nobody", "", "open doubt? me", "nobody"},
		{"", "Unprotected", "open doubt", ""},
	} {
		var roles, got []string
		if tt.role != "" {
			roles = []string{tt.role}
		}
		f := NewFilter(endpoints, roles, LevelsNamed(tt.level))
		for i, e := range endpoints {
			switch f.Keeps(&endpoints[i]) {
			case access.Yes:
				got = append(got, e.Route)
			case access.Maybe:
				got = append(got, e.Route+"?")
			}
		}
		equal(t, tt.role+" "+tt.level, []string{strings.Join(got, " "), strings.Join(f.Unnamed, " ")}, []string{tt.want, tt.unnamed})
	}
}
