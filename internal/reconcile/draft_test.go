package reconcile_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/reconcile"
	"github.com/whocan-dev/whocan/policy"
)

// routes overlap in many ways, and each comes before those that are less specific.
var routes = []struct{ method, template, path string }{
	{"GET", "/a/b", "/a/b"}, {"ANY", "/a/b", "/a/b"}, {"GET", "/a/{id}", "/a/1"}, {"GET", "/a/{id}/c", "/a/1/c"},
	{"POST", "/a/{*rest}", "/a/1/2"}, {"ANY", "/a/{*rest}", "/a/1/2"}, {"GET", "/{name}/b", "/z/b"}, {"ANY", "/{*rest}", "/z"},
}

func TestADraftAdmitsJustWhomTheCodeSurelyDoes(t *testing.T) {
	x, y, unknown := access.Role("x"), access.Permission("y"), access.Unknown("it is not known")
	needs := []access.Requirement{
		access.Public(), access.Authenticated(), access.Deny(), unknown, x, y, access.Role("z"),
		access.Any(x, y), access.All(x, y), access.Any(x, unknown), access.All(x, unknown),
		access.Any(x, access.Role("z")), access.Any(x, y, access.Role("z")),
	}
	callers := []access.Caller{
		{}, {SignedIn: true}, {SignedIn: true, Roles: []string{"x"}}, {SignedIn: true, Roles: []string{"z"}},
		{SignedIn: true, Permissions: []string{"y"}}, {SignedIn: true, Roles: []string{"x"}, Permissions: []string{"y"}},
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var endpoints []matrix.Endpoint
		for _, route := range routes {
			if random.IntN(3) > 0 {
				endpoints = append(endpoints, matrix.Endpoint{Method: route.method, Route: route.template, Requirement: needs[random.IntN(len(needs))]})
			}
		}
		// The endpoints may or may not obey these links, which also go round in a circle.
		hierarchy := []matrix.Inheritance{{Role: "z", Includes: "x"}, {Role: "x", Includes: "y"}, {Role: "x", Includes: "z"}}
		draft, err := reconcile.NewDraft(&matrix.Result{Endpoints: slices.Clone(endpoints), Services: []matrix.Service{{Hierarchy: hierarchy}}})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		p, err := policy.Parse("policy.yaml", []byte(draft.Text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, draft.Text)
		}
		for _, route := range routes {
			method := strings.Replace(route.method, "ANY", "PUT", 1)
			taker := slices.IndexFunc(endpoints, func(e matrix.Endpoint) bool {
				pattern, err := policy.ParseRoute(e.Method, e.Route)
				return err == nil && pattern.Matches(method, route.path)
			})
			for _, caller := range callers {
				subject := policy.Subject{Roles: caller.Roles, Permissions: caller.Permissions}
				if caller.SignedIn {
					subject.ID = "someone"
				}
				want := taker >= 0 && endpoints[taker].Requirement.Admits(caller) == access.Yes
				if got := p.Decide(policy.Request{Method: method, Path: route.path, Subject: subject}).Allow; got != want {
					t.Fatalf("seed %d: %s %s for %+v is allowed: %v\n%s", seed, method, route.path, caller, got, draft.Text)
				}
			}
		}
	}
}

func TestADraftWritesAHierarchyAsInheritance(t *testing.T) {
	admin, staff := access.Role("ADMIN"), access.Role("STAFF")
	draft, err := reconcile.NewDraft(&matrix.Result{
		Services: []matrix.Service{{Hierarchy: []matrix.Inheritance{{Role: "ADMIN", Includes: "STAFF"}, {Role: "STAFF", Includes: "read"}}}},
		Endpoints: []matrix.Endpoint{
			{Method: "GET", Route: "/admin", Requirement: admin},
			{Method: "GET", Route: "/read", Requirement: access.Any(admin, staff, access.Permission("read"))},
			{Method: "GET", Route: "/staff", Requirement: access.Any(admin, staff)},
		},
	})
	want := `
  ADMIN:
    inherits: [STAFF]
    allowed_endpoints:
      - GET /admin
  STAFF:
    permissions: [read]
    allowed_endpoints:
      - GET /staff
`
	if err != nil || !strings.Contains(draft.Text, want) {
		t.Errorf("the draft (%v) lacks%s\nin\n%s", err, want, draft.Text)
	}
}
