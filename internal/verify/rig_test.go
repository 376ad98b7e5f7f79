package verify_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/identity"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/internal/verify"
	"github.com/whocan-dev/whocan/policy"
)

// staff is two employees, who own things, and an administrator. Each signs in by its name in X-User.
const staff = `identities:
  - {name: alice, role: employee, headers: {X-User: alice}, owns: {item: [11, 12]}}
  - {name: bob, role: employee, headers: {X-User: bob}, owns: {item: [21, 22]}}
  - {name: root, role: admin, headers: {X-User: root}}
`

// A rig is one run against a service of the test's own.
type rig struct {
	policy, identities, endpoints string
	readOnly                      bool
	rules                         verify.Rules
	ctx                           context.Context
	serve                         http.HandlerFunc

	mu sync.Mutex
	// seen has "user METHOD path" for each request. The handler runs under mu.
	seen []string
}

func user(r *http.Request) string { return r.Header.Get("X-User") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) plan(t *testing.T) *verify.Plan {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.seen = append(r.seen, strings.TrimSpace(user(request)+" "+request.Method+" "+request.URL.RequestURI()))
		r.serve(w, request)
	}))
	t.Cleanup(server.Close)
	options := verify.Options{
		Policy:     must(policy.Parse("policy.yaml", []byte(r.policy))),
		Identities: must(identity.Parse("identities.yaml", []byte(r.identities), func(name string) string { return "value-of-" + name })),
		Client:     must(remote.New(server.URL, remote.Options{Concurrency: 4, Timeout: time.Minute, MaxBody: 1 << 20})),
		Rules:      r.rules, AllowWrites: !r.readOnly,
	}
	t.Cleanup(options.Client.Close)
	if r.rules == nil {
		options.Rules = verify.DefaultRules()
	}
	if r.endpoints != "" {
		file := filepath.Join(t.TempDir(), "endpoints")
		if err := os.WriteFile(file, []byte(r.endpoints), 0o600); err != nil {
			t.Fatal(err)
		}
		options.Sources = append(options.Sources, must(catalog.Load(file, catalog.Options{})))
	}
	return must(verify.NewPlan(options))
}

func (r *rig) run(t *testing.T) *verify.Result {
	t.Helper()
	if r.ctx == nil {
		r.ctx = t.Context()
	}
	return r.plan(t).Run(r.ctx, func(string, int, int) {})
}

// brief is a verdict with a sign for each of its marks: + control, ? unproven, ~ concealed, ! review.
func brief(c *verify.Case) string {
	text := string(c.Verdict)
	for i, set := range []bool{c.Control, c.Unproven, c.Concealed, c.Review} {
		if set {
			text += string("+?~!"[i])
		}
	}
	return text
}

// wantGrid compares a line for each endpoint and ownership, which has the verdicts in the order of the identities.
func wantGrid(t *testing.T, result *verify.Result, want ...string) {
	t.Helper()
	var got []string
	for _, c := range result.Cases {
		head := strings.TrimSpace(fmt.Sprint(c.Endpoint.Method, " ", c.Endpoint.Route, " ", c.Ownership)) + ":"
		i := slices.IndexFunc(got, func(line string) bool { return strings.HasPrefix(line, head) })
		if i < 0 {
			i, got = len(got), append(got, head)
		}
		got[i] += " " + brief(c)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("verdicts (-want +got):\n%s", diff)
	}
}

func wantOutcome(t *testing.T, result *verify.Result, want verify.Outcome, problem string) {
	t.Helper()
	got, reason := result.Outcome()
	if all := fmt.Sprint(reason, result.Callers); got != want || !strings.Contains(all, problem) {
		t.Errorf("the run is %s: %s; want %s with %q", got, all, want, problem)
	}
}

// guard answers 401 to the anonymous caller and 403 to one that is not allowed, and reports whether to go on.
func guard(w http.ResponseWriter, name string, allowed bool) bool {
	switch {
	case name == "":
		w.WriteHeader(http.StatusUnauthorized)
	case !allowed:
		w.WriteHeader(http.StatusForbidden)
	}
	return name != "" && allowed
}

func html(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func redirect(w http.ResponseWriter, to, body string) {
	w.Header().Set("Location", to)
	html(w, http.StatusFound, body)
}
