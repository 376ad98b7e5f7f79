package policy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/policy"
)

const office = `version: 1
public: [GET /health, "GET /site/*", "GET /site/staff/join"]
authenticated: [GET /me, "GET /site/members/*", "GET /pages/page-{n}.html"]
roles:
  employee:
    allowed_endpoints:
      - GET /employee/attachments/{item_id}/*
      - GET /users/{id}
      - GET /users/me
      - GET /orgs/{org}/files/{file}
      - GET /site/staff/*
      - POST /exports
      - GET /debug/vars
  hr:
    inherits: [employee]
    permissions: [rbac_admin, reports.read]
    allowed_endpoints: ["* /admin/*"]
    critical_deny: [DELETE /admin/audit-log]
  chief: {inherits: hr}
  root: {permissions: ["*"]}
  auditor: {permissions: rbac_admin}
  temp:
    self_only_endpoints: ["PUT /sheets/{id}"]
  clerk:
    allowed_endpoints: ["PUT /sheets/{id}"]
permissions:
  reports.read: ["GET /reports/{report_id}"]
  metrics: [GET /metrics]
require:
  - {endpoint: POST /exports, all: [reports.read, {any: [{role: hr}, exports.run]}]}
deny:
  - GET /debug/*
  - {endpoint: "GET /site/old/{page}", except: GET /site/old/index}
self_only:
  - GET /employee/attachments/{item_id}/*
  - {endpoint: "GET /users/{id}", claim: sub, except: [GET /users/me]}
  - {endpoint: "GET /orgs/{org}/files/{file}", claim: member.orgs, param: org}
`

func parse(t testing.TB, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// subject reads "role +scope"; "anonymous" is not signed in.
func subject(who string) policy.Subject {
	if who == "anonymous" {
		return policy.Subject{Roles: []string{"hr"}, Permissions: []string{"metrics"}} // Neither may count.
	}
	s := policy.Subject{ID: "alice", Claims: map[string]any{"member": map[string]any{"orgs": []any{"acme", 7.0, json.Number("8"), 1e16}}}}
	for word := range strings.FieldsSeq(who) {
		if scope, ok := strings.CutPrefix(word, "+"); ok {
			s.Permissions = append(s.Permissions, scope)
		} else {
			s.Roles = append(s.Roles, word)
		}
	}
	return s
}

func owner(r policy.Resource) (bool, error) {
	if params := r.Params(); params["item_id"] != "broken" {
		return params["item_id"] == "11" || params["id"] == "11", nil
	}
	return true, errors.New("no database")
}

func TestDecide(t *testing.T) {
	p := parse(t, office)
	for _, tc := range []struct {
		who, request string
		want         policy.Reason
	}{
		{"anonymous", "GET /health", ""},
		{"anonymous", "HEAD /health/", ""},
		{"anonymous", "GET /h%65alth", ""},
		{"anonymous", "POST /health", policy.NoRule},
		{"anonymous", "GET /HEALTH", policy.NoRule},
		{"anonymous", "GET /me", policy.Unauthenticated},
		{"anonymous", "GET /admin", policy.Unauthenticated},
		{"anonymous", "GET /metrics", policy.Unauthenticated},
		{"", "GET /me", ""},
		{"", "GET /pages/page-2.html", ""},
		{"", "GET /pages/page-.html", policy.NoRule},
		{"", "GET /pages/secret.pdf", policy.NoRule},

		// A broad pattern does not open what a narrower one grants to fewer.
		{"anonymous", "GET /site", ""},
		{"anonymous", "GET /site/members/a", policy.Unauthenticated},
		{"", "GET /site/staff/a", policy.InsufficientRole},
		{"", "GET /site/STAFF/a", policy.InsufficientRole},
		{"", "GET /site/%C5%BFtaff/a", policy.InsufficientRole},
		{"employee", "GET /site/staff/a", ""},
		{"anonymous", "GET /site/staff/join", ""},
		{"anonymous", "GET /site/staff/JOIN", policy.Unauthenticated},

		// Denials win, however the request is spelt.
		{"employee", "GET /debug/vars", policy.ExplicitDeny},
		{"employee", "HEAD /debug/vars", policy.ExplicitDeny},
		{"chief", "DELETE /admin/users", ""},
		{"chief", "DELETE /admin/audit-log", policy.ExplicitDeny},
		{"hr", "delete /admin/Audit-%4cog/", policy.ExplicitDeny},
		{"anonymous", "GET /site/old/a", policy.ExplicitDeny},
		{"anonymous", "GET /site/old/index", ""},
		{"anonymous", "GET /site/old/INDEX", policy.ExplicitDeny},

		{"hr", "GET /reports/1", ""},
		{"+reports.read", "GET /reports/1", ""},
		{"root", "GET /reports/1", ""},
		{"+*", "GET /reports/1", policy.InsufficientRole},
		{"employee", "GET /reports/1", policy.InsufficientRole},
		{"employee", "POST /exports", policy.MissingScope},
		{"employee +reports.read", "POST /exports", policy.InsufficientRole},
		{"+reports.read +exports.run", "POST /exports", ""},
		{"chief", "POST /exports", ""},

		{"employee", "GET /employee/attachments/11", ""},
		{"employee", "GET /employee/attachments/11/a/b", ""},
		{"employee", "GET /employee/attachments/12/a", policy.NotOwner},
		{"employee", "GET /employee/attachments/broken", policy.OwnerUnknown},
		{"", "GET /employee/attachments/11", policy.InsufficientRole},
		{"employee", "GET /users/%61lice", ""},
		{"employee", "GET /users/Alice", policy.NotOwner},
		{"employee", "GET /users/me", ""},
		{"employee", "GET /orgs/acme/files/a", ""},
		{"employee", "GET /orgs/7/files/a", ""},
		{"employee", "GET /orgs/8/files/a", ""},
		{"employee", "GET /orgs/10000000000000000/files/a", policy.NotOwner},
		{"employee", "GET /orgs/other/files/acme", policy.NotOwner},
		{"temp", "PUT /sheets/11", ""},
		{"temp", "PUT /sheets/12", policy.NotOwner},
		{"clerk", "PUT /sheets/12", ""},

		// Only a role confers rbac_admin, and it grants only what is self_only.
		{"auditor", "GET /users/bob", ""},
		{"auditor", "GET /employee/attachments/broken", ""},
		{"auditor", "GET /admin", policy.InsufficientRole},
		{"auditor", "GET /users/me", policy.InsufficientRole},
		{"auditor", "GET /users/ME", policy.InsufficientRole},
		{"employee +rbac_admin", "GET /users/bob", policy.NotOwner},
		{"employee root", "GET /users/bob", policy.NotOwner},
	} {
		method, path, _ := strings.Cut(tc.request, " ")
		d := p.Decide(policy.Request{Method: method, Path: path, Subject: subject(tc.who), Owner: owner})
		if d.Reason != tc.want || d.Allow != (tc.want == "") {
			t.Errorf("%s as %q: got %v %q, want %q", tc.request, tc.who, d.Allow, d.Reason, tc.want)
		}
	}
}

// A server that ignores letter case serves /reports/PAYROLL from /reports/payroll.
func TestAnExceptionIsNotReachedInAnotherCase(t *testing.T) {
	p := parse(t, `
require: [{endpoint: "GET /reports/{name}", all: [read], except: [GET /reports/payroll, GET /reports/Closed]}]
roles: {hr: {allowed_endpoints: [GET /reports/payroll]}}`)
	for _, tc := range []struct {
		who, path string
		want      policy.Reason
	}{
		{"+read", "/reports/SALES", ""},
		{"+read", "/reports/payroll", policy.InsufficientRole},
		{"+read", "/reports/PAYROLL", policy.InsufficientRole},
		{"+read", "/reports/closed", policy.NoRule},
		{"hr", "/reports/payroll", ""},
		{"hr", "/reports/PAYROLL", policy.MissingScope},
		{"hr +read", "/reports/PAYROLL", ""},
	} {
		if d := p.Decide(policy.Request{Method: "GET", Path: tc.path, Subject: subject(tc.who)}); d.Reason != tc.want {
			t.Errorf("%s as %q: got %q, want %q", tc.path, tc.who, d.Reason, tc.want)
		}
	}
}

func TestAmbiguousPathsAreRefused(t *testing.T) {
	p := parse(t, `public: ["* /*"]`)
	for _, path := range []string{
		"", "a", "//", "//a", "/a//b", "/a//", "/.", "/a/..", "/a/%2e%2E/b", "/a/..%20/b", "/%20", "/a%2fb", "/a%5Cb", `/a\b`,
		"/a;b", "/a%3bb", "/a%00", "/a\n", "/a b", "/a?b", "/a#b", "/%", "/%4", "/%zz", "/%2561", "/%c0%af", "/\xff",
	} {
		if d := p.Decide(policy.Request{Method: "GET", Path: path}); d.Allow || d.Reason != policy.BadPath {
			t.Errorf("%q: got %+v", path, d)
		}
	}
	for _, path := range []string{"/", "/a/", "/.well-known/a", "/a..b", "/...", "/100%25", "/a%20b", "/caf%C3%A9", "/café", "/a%3Fb"} {
		if d := p.Decide(policy.Request{Method: "GET", Path: path}); !d.Allow {
			t.Errorf("%q: got %+v", path, d)
		}
	}
}

func TestDecisionNamesItsRule(t *testing.T) {
	d := parse(t, office).Decide(policy.Request{Method: "GET", Path: "/employee/attachments/a%20b/c/d", Subject: subject("employee")})
	if d.Reason != policy.OwnerUnknown || d.Action() != "GET /employee/attachments/{item_id}/*" || d.Rule.Line != 35 {
		t.Errorf("got %s by %q on line %d", d.Reason, d.Action(), d.Rule.Line)
	}
	if diff := cmp.Diff(map[string]string{"item_id": "a b", "*": "c/d"}, d.Params()); diff != "" {
		t.Error(diff)
	}
}

func TestAllowingDoesNotAllocate(t *testing.T) {
	p := parse(t, office)
	for request, who := range map[string]string{
		"GET /health": "anonymous", "GET /site/staff/caf%C3%A9": "chief", "GET /reports/1": "+reports.read", "POST /exports": "hr",
		"GET /users/%61lice": "employee", "GET /orgs/7/files/a": "employee", "GET /employee/attachments/1/a": "employee", "GET /pages/page-1.html": "",
	} {
		method, path, _ := strings.Cut(request, " ")
		r := policy.Request{Method: method, Path: path, Subject: subject(who), Owner: func(policy.Resource) (bool, error) { return true, nil }}
		allowed := true
		if n := testing.AllocsPerRun(10, func() { allowed = allowed && p.Decide(r).Allow }); n != 0 || !allowed {
			t.Errorf("%s: allowed %v with %v allocations", request, allowed, n)
		}
	}
}

func ExamplePolicy_Decide() {
	p, err := policy.Parse("policy.yaml", []byte(`roles: {hr: {allowed_endpoints: ["GET /reports/{id}"]}}`))
	if err != nil {
		panic(err)
	}
	d := p.Decide(policy.Request{Method: "GET", Path: "/reports/17", Subject: policy.Subject{ID: "u_81", Roles: []string{"employee"}}})
	fmt.Println(d.Allow, d.Reason, d.Action(), d.Params())
	// Output: false INSUFFICIENT_ROLE GET /reports/{id} map[id:17]
}
