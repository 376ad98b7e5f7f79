package report

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is right, run with -update (-want +got):\n%s", path, diff)
	}
}

const longRoute = "/api/organisations/{organisationId}/purchase-orders/{orderId}/line-items/{itemId}/attachments"

// clinic has one of everything that a report can show.
func clinic() assess.Corrected {
	result := &matrix.Result{
		Name: "clinic", Checked: []string{"django", "spring-security"},
		Services: []matrix.Service{{Name: "clinic", Dir: ".", Language: "java", Frameworks: []matrix.Framework{{
			ID: "spring-security", Name: "Spring Security",
			Advice: matrix.Advice{Design: "End each chain with a rule for any request.", Implementation: "Enable method security.", Rationale: "The filter chain runs first."},
		}}}},
		Diagnostics: []matrix.Diagnostic{
			{Kind: matrix.Assumed, Message: "clinic.security.enabled is true; change it with --set", Location: matrix.Location{File: "src/application.properties", Line: 3}},
			{Kind: matrix.Skipped, Message: "the file is larger than 2 MB", Location: matrix.Location{File: "src/Generated.java"}},
		},
	}
	config := matrix.Location{File: "src/main/java/clinic/SecurityConfig.java", Line: 22}
	urlRule := matrix.Guard{Type: matrix.TypeFilter, Pattern: "authorizeHttpRequests", Framework: "spring-security", Requirement: access.Authenticated()}
	annotation := func(r access.Requirement) matrix.Guard {
		return matrix.Guard{Type: matrix.TypeAnnotation, Pattern: "@PreAuthorize", Framework: "spring-security", Requirement: r}
	}
	add := func(key, handler string, guards ...matrix.Guard) *matrix.Endpoint {
		e := matrix.Endpoint{Service: "clinic", Handler: "clinic." + handler, Requirement: access.Public(), Guards: guards, Explicit: len(guards) > 0}
		e.Method, e.Route, _ = strings.Cut(key, " ")
		e.Controller, e.Action, _ = strings.Cut(handler, ".")
		e.Location = matrix.Location{File: "src/main/java/clinic/" + e.Controller + ".java", Line: 10 + len(result.Endpoints)}
		for _, g := range guards {
			e.Requirement = access.All(e.Requirement, g.Requirement)
			step := matrix.Step{Location: e.Location, Note: g.Pattern + " needs " + g.Requirement.Brief()}
			if g.Type == matrix.TypeFilter {
				step = matrix.Step{Location: config, Note: "/api/** needs a signed-in user"}
			}
			e.Evidence = append(e.Evidence, step)
		}
		result.Endpoints = append(result.Endpoints, e)
		return &result.Endpoints[len(result.Endpoints)-1]
	}
	admin, bean := access.Role("ADMIN"), access.Unknown("the bean @tenants is not in the source")
	health := add("GET /actuator/health", "HealthEndpoint")
	health.Supplied, health.Explicit, health.Location = true, true, matrix.Location{}
	add("GET "+longRoute, "OrderController.attachments", urlRule, annotation(access.Any(admin, access.Role("ACCOUNTANT"), access.Permission("orders.read"))))
	add("GET /api/users", "UserController.list", urlRule, annotation(access.All(admin, bean))).Aliases = []string{"/api/users/"}
	add("GET /api/users/me", "UserController.me", urlRule)
	add("DELETE /api/users/{id}", "UserController.delete", urlRule, matrix.Guard{
		Type: matrix.TypeMetaAnnotation, Pattern: "@AdminOnly", Framework: matrix.CustomFramework, Underlying: `@PreAuthorize("hasRole('ADMIN')")`, Requirement: admin,
	})
	add("GET /api/users/{id}", "UserController.get", urlRule).Ownership = true
	add("POST /hooks/billing", "HookController.billing").Requirement = access.Unknown("SignatureFilter calls a library")
	add("ANY /hooks/tenant", "HookController.tenant").Requirement = bean
	add("GET /pets", "PetController.list")
	remove := add("DELETE /pets/{id}", "PetController.delete")
	result.Inert = []matrix.InertGuard{{Service: "clinic", Method: "DELETE", Route: "/pets/{id}", Pattern: "@Secured", Reason: "securedEnabled is not set", Location: remove.Location}}

	line := func(n int) matrix.Location { return matrix.Location{File: ".whocan.yaml", Line: n} }
	return assess.Correct(result, []assess.Override{
		{Target: assess.Target{Method: "POST", Path: "/hooks/billing"}, Requirement: access.Authenticated(), Reason: "The filter checks a signature.", Location: line(2)},
		{Target: assess.Target{Method: "GET", Path: "/old"}, Requirement: access.Public(), Reason: "A redirect.", Location: line(5)},
	})
}

func render(t testing.TB, format string, s *Scan, d Display) string {
	t.Helper()
	var out bytes.Buffer
	for _, f := range Formats() {
		if f.Name == format {
			if err := f.Scan(&out, s, d); err != nil {
				t.Fatal(err)
			}
		}
	}
	return out.String()
}

func explain(t *testing.T, f Format, result assess.Corrected, target assess.Target, source string, width int) string {
	t.Helper()
	var out bytes.Buffer
	x := &Explanation{result, assess.Lookup(result.Endpoints, target), func(matrix.Location) string { return source }}
	if err := f.Explain(&out, x, Display{Width: width}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
