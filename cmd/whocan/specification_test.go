package main

import (
	"bytes"
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/cli"
)

// These are the specification's four test cases, run through the real command.

type mechanism struct {
	Type       string `json:"type"`
	Pattern    string `json:"pattern"`
	Framework  string `json:"framework"`
	Usage      int    `json:"usage_count"`
	Underlying string `json:"underlying_mechanism"`
}

type metrics struct {
	Exposures int     `json:"exposures"`
	Protected int     `json:"protected"`
	Coverage  float64 `json:"coverage"`
}

type report struct {
	Metrics  metrics `json:"metrics"`
	Evidence struct {
		Mechanisms []mechanism `json:"mechanisms"`
		Roles      struct {
			Generic []string `json:"generic"`
			Domain  []string `json:"domain_specific"`
		} `json:"roles"`
	} `json:"evidence"`
	Recommendation map[string]string `json:"recommendation"`
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	app := cli.New(&stdout, &stderr)
	app.Getenv = func(string) string { return "" }
	if status := app.Run(t.Context(), args); status != cli.ExitDone {
		t.Fatalf("whocan %v exited with %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func scanJSON(t *testing.T, a app) (r report) {
	t.Helper()
	if err := json.Unmarshal([]byte(run(t, "scan", a.write(t), "--format", "json")), &r); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(r.Evidence.Mechanisms, func(a, b mechanism) int { return strings.Compare(a.Pattern, b.Pattern) })
	for part, text := range r.Recommendation {
		if lower := strings.ToLower(text); strings.Contains(lower, "owner") || strings.Contains(lower, "idor") {
			t.Errorf("the %s gives data-level advice: %s", part, text)
		}
	}
	return r
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (r report) advises(t *testing.T, part string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Recommendation[part], text) {
			t.Errorf("the %s does not say %q: %s", part, text, r.Recommendation[part])
		}
	}
}

func TestStandardPatternsWithLowCoverage(t *testing.T) {
	r := scanJSON(t, springApp(17, func(i int) string {
		if i >= 5 {
			return ""
		}
		return []string{`@PreAuthorize("hasRole('USER')")`, `@PreAuthorize("hasRole('ADMIN')")`}[i%2]
	}))
	expect(t, "metrics", r.Metrics, metrics{17, 5, 29.4})
	expect(t, "mechanisms", r.Evidence.Mechanisms, []mechanism{{"annotation", "@PreAuthorize", "spring-security", 5, ""}})
	expect(t, "generic roles", r.Evidence.Roles.Generic, []string{"ADMIN", "USER"})
	r.advises(t, "title", "Consider Expanding Authorization Coverage")
	r.advises(t, "design_recommendation", "domain-specific roles")
}

func TestCustomMetaAnnotations(t *testing.T) {
	r := scanJSON(t, metaAnnotatedApp(1215))
	expect(t, "metrics", r.Metrics, metrics{1215, 1214, 99.9})
	expect(t, "mechanisms", r.Evidence.Mechanisms, []mechanism{
		{"meta_annotation", "@Member", "custom", 405, `@PreAuthorize("hasRole('USER')")`},
		{"meta_annotation", "@Superadmin", "custom", 404, `@PreAuthorize("isSuperadmin()")`},
		{"meta_annotation", "@SystemAdmin", "custom", 405, `@PreAuthorize("hasRole('SYSTEM_ADMIN')")`},
	})
	expect(t, "domain roles", r.Evidence.Roles.Domain, []string{"SUPERADMIN", "SYSTEM_ADMIN"})
	r.advises(t, "title", "Authorization Coverage is Strong")
	r.advises(t, "design_recommendation", "documenting", "@Superadmin")
}

func TestDjangoDecorators(t *testing.T) {
	r := scanJSON(t, djangoApp(4))
	expect(t, "metrics", r.Metrics, metrics{4, 3, 75})
	expect(t, "mechanisms", r.Evidence.Mechanisms, []mechanism{{"decorator", "@permission_required", "django", 3, ""}})
	r.advises(t, "implementation_recommendation", "@permission_required")
	if text := r.Recommendation["implementation_recommendation"]; strings.Contains(text, "@PreAuthorize") {
		t.Errorf("a Django project is advised on Spring: %s", text)
	}
}

func TestNoAuthorization(t *testing.T) {
	a := springApp(8, func(int) string { return "" })
	delete(a, "src/main/java/example/Security.java")
	r := scanJSON(t, a)
	expect(t, "metrics", r.Metrics, metrics{8, 0, 0})
	expect(t, "mechanisms", r.Evidence.Mechanisms, []mechanism{})
	r.advises(t, "title", "Consider Implementing Route-Level Authorization")
	r.advises(t, "implementation_recommendation", "spring-boot-starter-security")
}

func TestReportIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports []string
	for _, workers := range []int{1, 8} {
		runtime.GOMAXPROCS(workers)
		reports = append(reports, run(t, "scan", "../../conformance/apps", "--format", "json"))
	}
	if reports[0] != reports[1] {
		t.Errorf("the reports differ:\n%s", cmp.Diff(strings.Split(reports[0], "\n"), strings.Split(reports[1], "\n")))
	}
}
