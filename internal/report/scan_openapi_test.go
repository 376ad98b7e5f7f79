package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// operationsOf validates a scan's OpenAPI, and lists each operation with its access and security.
func operationsOf(t *testing.T, s *Scan) []string {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData([]byte(render(t, "openapi", s, Display{})))
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			security, _ := json.Marshal(operation.Security)
			list = append(list, fmt.Sprint(path, " ", method, " ", operation.Extensions["x-whocan-access"], " ", strings.ReplaceAll(string(security), `"`, "")))
		}
	}
	slices.Sort(list)
	return list
}

func TestOpenAPIHasSecurityForEachOperation(t *testing.T) {
	admin, unknown := access.Role("ADMIN"), access.Unknown("a library decides")
	row := func(service, key string, r access.Requirement) matrix.Endpoint {
		method, route, _ := strings.Cut(key, " ")
		return matrix.Endpoint{Service: service, Method: method, Route: route, Requirement: r}
	}
	s := scanOf(
		row("a", "ANY /any", access.Authenticated()), row("a", "DELETE /any", admin), row("a", "PROPFIND /any", admin),
		row("a", "GET /both", access.All(admin, access.Any(access.Role("A"), access.Permission("b")))),
		row("a", "GET /denied", access.Deny()),
		row("a", "GET /files/{unresolved}/{unresolved}/{*rest}", access.Public()),
		row("a", "GET /maybe", access.Any(admin, unknown)),
		row("a", "GET /odd/{/a b?c#d/{}", access.Public()),
		row("a", "GET /partial", access.All(admin, unknown)),
		row("a", "GET /users/{id}", admin), row("a", "PUT /users/{name}", access.Authenticated()),
		row("a", "GET /twice", admin), row("b", "GET /twice", unknown),
	)
	if diff := cmp.Diff([]string{
		"/any DELETE restricted [{signedIn:[ADMIN]}]",
		"/any GET authenticated [{signedIn:[]}]",
		"/any PATCH authenticated [{signedIn:[]}]",
		"/any POST authenticated [{signedIn:[]}]",
		"/any PUT authenticated [{signedIn:[]}]",
		"/both GET restricted [{signedIn:[A,ADMIN]},{signedIn:[ADMIN,b]}]",
		"/denied GET denied [{nobody:[]}]",
		"/files/{unresolved}/{unresolved_2}/{rest} GET public []",
		"/maybe GET unknown []",
		"/odd/%7B/a%20b%3Fc%23d/{parameter} GET public []",
		"/partial GET restricted [{signedIn:[ADMIN]}]",
		"/twice GET unknown []",
		"/users/{id} GET restricted [{signedIn:[ADMIN]}]",
		"/users/{id} PUT authenticated [{signedIn:[]}]",
	}, operationsOf(t, s)); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(render(t, "openapi", s, Display{}), `"PROPFIND": {`) {
		t.Error("a method that OpenAPI lacks is lost")
	}

	s.Filter.Levels = []access.Level{access.LevelRestricted}
	if got := operationsOf(t, s); len(got) != 5 || !slices.Contains(got, "/twice GET unknown []") {
		t.Errorf("a filter should drop whole operations, and make none look stricter: %q", got)
	}
	for _, other := range []*Scan{reviewedClinic(), scanSaying(markup), scanOf()} {
		if got := operationsOf(t, other); (len(got) == 0) != (len(other.Endpoints) == 0) {
			t.Errorf("%d endpoints give %q", len(other.Endpoints), got)
		}
	}
}

// satisfies reads security as a consumer of OpenAPI does.
func satisfies(c access.Caller, security []object) bool {
	return len(security) == 0 || slices.ContainsFunc(security, func(alternative object) bool {
		names, ok := alternative[signedInScheme].([]string)
		return ok && c.SignedIn && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(c.Roles, name) })
	})
}

func TestOpenAPISecurityRefusesOnlyThoseWhoAreKnownToBeRefused(t *testing.T) {
	roles := []string{"A", "B", "C"}
	leaves := append(each(roles, access.Role), access.Public(), access.Authenticated(), access.Deny(), access.Unknown("why"))
	var draw func(t *rapid.T, depth int) access.Requirement
	draw = func(t *rapid.T, depth int) access.Requirement {
		if depth == 0 {
			return rapid.SampledFrom(leaves).Draw(t, "leaf")
		}
		join := rapid.SampledFrom([]func(...access.Requirement) access.Requirement{access.All, access.Any}).Draw(t, "join")
		return join(draw(t, depth-1), draw(t, rapid.IntRange(0, depth-1).Draw(t, "depth")))
	}
	requirements := rapid.Custom(func(t *rapid.T) access.Requirement { return draw(t, 3) })
	for seed := range 500 {
		r := requirements.Example(seed)
		for _, c := range []access.Caller{{}, {SignedIn: true}, {SignedIn: true, Roles: roles[:1]}, {SignedIn: true, Roles: roles[1:]}, {SignedIn: true, Roles: roles}} {
			if security := openAPISecurity(r); satisfies(c, security) != (r.Admits(c) != access.No) {
				t.Fatalf("%s becomes %v, which is wrong for %+v", r, security, c)
			}
		}
	}

	var pairs []access.Requirement
	for i := range 8 {
		pairs = append(pairs, access.Any(access.Role(fmt.Sprint("A", i)), access.Role(fmt.Sprint("B", i))))
	}
	wide := access.All(pairs...)
	if security := openAPISecurity(wide); len(security) != maxAlternatives || !satisfies(access.Caller{SignedIn: true, Roles: wide.Roles()[:8]}, security) {
		t.Errorf("256 alternatives became %d, or refuse a caller who gets in", len(security))
	}
}
