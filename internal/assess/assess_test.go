package assess

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var (
	admin        = access.Role("ADMIN")
	preAuthorize = guard(matrix.TypeAnnotation, "@PreAuthorize", "spring", admin)
	urlRule      = guard(matrix.TypeFilter, "authorizeHttpRequests", "spring", access.Authenticated())
	inlineCheck  = guard(matrix.TypeCustomMethod, "Auth.check", "custom", admin)
	interceptor  = guard(matrix.TypeInterceptor, "AuthInterceptor", "custom", admin)
)

func guard(kind matrix.GuardType, pattern, framework string, r access.Requirement) matrix.Guard {
	return matrix.Guard{Type: kind, Pattern: pattern, Framework: framework, Requirement: r}
}

// many makes n endpoints that have the guards, and are public if there are none.
func many(n int, guards ...matrix.Guard) []matrix.Endpoint {
	endpoints := make([]matrix.Endpoint, n)
	for i := range endpoints {
		r := access.Public()
		for _, g := range guards {
			r = access.All(r, g.Requirement)
		}
		endpoints[i] = matrix.Endpoint{Method: "GET", Controller: "Things", Requirement: r, Guards: guards}
	}
	return endpoints
}

func app(groups ...[]matrix.Endpoint) *matrix.Result {
	result := &matrix.Result{Endpoints: slices.Concat(groups...), Services: []matrix.Service{{
		Frameworks: []matrix.Framework{{ID: "web"}, {ID: "spring", Name: "Spring Security", Advice: matrix.Advice{
			Design: "Spring design.", Implementation: "Spring steps.", Rationale: "Spring reasons.",
		}}},
	}}}
	for i := range result.Endpoints {
		e := &result.Endpoints[i]
		e.Route, e.Action = e.Route+fmt.Sprintf("/r%d", i), fmt.Sprintf("m%d", i)
	}
	return result
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, w := range wanted {
		if !strings.Contains(text, w) {
			t.Errorf("%q lacks %q", text, w)
		}
	}
}

func TestSpecificationLowCoverageWithGenericRoles(t *testing.T) {
	user := guard(matrix.TypeAnnotation, "@PreAuthorize", "spring", access.Role("user"))
	a := Assess(app(many(3, preAuthorize), many(2, user), many(12)))
	equal(t, "coverage", a.Counts.Coverage, 29.4)
	equal(t, "generic roles", a.Roles.Generic, []string{"ADMIN", "user"})
	equal(t, "uses of ADMIN", a.Roles.Endpoints["ADMIN"], []string{"GET /r0", "GET /r1", "GET /r2"})
	equal(t, "defense", []string{a.Defense.Name, a.Defense.Type, a.Defense.Mechanism}, []string{"Spring Security @PreAuthorize", "standard", "annotation"})
	r := a.Recommendation
	equal(t, "title", r.Title, "Consider Expanding Authorization Coverage")
	contains(t, r.Summary, "12 of 17 endpoints (70.6%) lack authorization checks")
	contains(t, r.Design, "domain-specific roles", "Spring design.")
	contains(t, r.Implementation, "12 endpoints that no rule covers", "Spring steps.")
}

func TestSpecificationMetaAnnotations(t *testing.T) {
	meta := guard(matrix.TypeMetaAnnotation, "@Superadmin", "custom", access.Role("SUPERADMIN"))
	meta.Underlying = "@PreAuthorize('isSuperadmin()')"
	a := Assess(app(many(1214, meta), many(1)))
	equal(t, "coverage", a.Counts.Coverage, 99.9)
	equal(t, "examples", a.Mechanisms[0].Examples, []string{"Things.m0", "Things.m1", "Things.m2", "Things.m3", "Things.m4"})
	equal(t, "defense", []string{a.Defense.Name, a.Defense.Type, a.Defense.Mechanism}, []string{"@PreAuthorize (+ @Superadmin meta-annotation)", "standard + custom", "annotation"})
	equal(t, "signals", []bool{a.Custom.ShouldRun, a.Admin.ShouldRun}, []bool{true, true})
	equal(t, "title", a.Recommendation.Title, "Authorization Coverage is Strong")
	contains(t, a.Recommendation.Design, "documenting the custom meta-annotations (@Superadmin)")
	if strings.Contains(a.Recommendation.Design, "generic") {
		t.Errorf("SUPERADMIN is not generic: %s", a.Recommendation.Design)
	}
}

func TestSpecificationNoAuthorization(t *testing.T) {
	result := app(many(4))
	result.Services = nil
	a := Assess(result)
	equal(t, "mechanisms", len(a.Mechanisms), 0)
	equal(t, "defense type", a.Defense.Type, "none")
	equal(t, "title", a.Recommendation.Title, "Consider Implementing Route-Level Authorization")
	contains(t, a.Recommendation.Summary, "No authorization mechanisms detected across 4 endpoints")
	contains(t, a.Recommendation.Implementation, generalAdvice.Implementation)
}

func TestEachServiceGetsItsFrameworksAdvice(t *testing.T) {
	result := app(many(1))
	django := matrix.Service{Frameworks: []matrix.Framework{{Name: "Django", Advice: matrix.Advice{Rationale: "Django reasons."}}}}
	result.Services = append(result.Services, django, django)
	equal(t, "rationale", Assess(result).Recommendation.Rationale, "Spring Security: Spring reasons. Django: Django reasons.")
}

func TestNoEndpointsIsNotACleanResult(t *testing.T) {
	a := Assess(&matrix.Result{})
	equal(t, "title", a.Recommendation.Title, "No Endpoints Were Found")
	equal(t, "coverage", a.Counts.Coverage, 0)
}

func TestUnknownNeverCountsAsProtected(t *testing.T) {
	// The guard would be a fault of the analyser's, and must not help.
	doubtful := guard(matrix.TypeAnnotation, "@PreAuthorize", "spring", access.Any(admin, access.Unknown("a bean")))
	a := Assess(app(many(3, doubtful)))
	equal(t, "protected, mechanisms, roles", []int{a.Counts.Protected, len(a.Mechanisms), len(a.Roles.Used)}, []int{0, 0, 0})
	contains(t, a.Recommendation.Implementation, "Resolve the 3 unknown endpoints")
}

func TestCoverageThresholds(t *testing.T) {
	for _, tt := range []struct {
		guarded, total     int
		title, consistency string
	}{
		{1, 100, "Expanding", "inconsistent"},
		{49, 100, "Expanding", "inconsistent"},
		{50, 100, "Remaining", "inconsistent"},
		{69, 100, "Remaining", "inconsistent"},
		{70, 100, "Remaining", "mostly_consistent"},
		{89, 100, "Remaining", "mostly_consistent"},
		{90, 100, "Strong", "consistent"},
		// The title goes by the rounded figure, and the assessment by the exact one.
		{2249, 2500, "Strong", "mostly_consistent"},
	} {
		t.Run(fmt.Sprint(tt.guarded, " of ", tt.total), func(t *testing.T) {
			a := Assess(app(many(tt.guarded, preAuthorize), many(tt.total-tt.guarded)))
			contains(t, a.Recommendation.Title, tt.title)
			equal(t, "consistency", a.Evaluation.Consistency.Assessment, tt.consistency)
			equal(t, "listed", len(a.Evaluation.Consistency.Unprotected), min(20, tt.total-tt.guarded))
		})
	}
}

func TestRoundsHalvesAsPythonDoes(t *testing.T) {
	equal(t, "1 of 16", Assess(app(many(1, urlRule), many(15))).Counts.Coverage, 6.2)
}

func TestSeveralMechanismsOnOneEndpoint(t *testing.T) {
	auditor := guard(matrix.TypeAnnotation, "@PreAuthorize", "spring", access.Role("AUDITOR"))
	result := app(many(1, preAuthorize, auditor), many(1, preAuthorize, urlRule))
	a := Assess(result)
	equal(t, "coverage", []float64{a.Counts.Coverage, a.Custom.StandardCoverage}, []float64{100, 100})
	equal(t, "consistency", a.Evaluation.Consistency, Consistency{MultiplePatterns: 1, Assessment: "mostly_consistent"})
	equal(t, "uses", len(a.Mechanisms[0].Behaviors), 2)
	equal(t, "merged roles", a.Mechanisms[0].Behaviors[0].Requirement.Roles(), []string{"ADMIN", "AUDITOR"})
	equal(t, "main pattern", MainPattern(&result.Endpoints[1]), "@PreAuthorize")
}

func TestCentralization(t *testing.T) {
	var guards []matrix.Guard
	kinds := []matrix.GuardType{matrix.TypeAnnotation, matrix.TypeFilter, matrix.TypeDecorator, matrix.TypeMiddleware, matrix.TypeInterceptor}
	for i, want := range []string{"centralized", "centralized", "somewhat_fragmented", "somewhat_fragmented", "highly_fragmented"} {
		guards = append(guards, guard(kinds[i], "g", "f", admin))
		equal(t, fmt.Sprint(i+1, " approaches"), Assess(app(many(1, guards...))).Evaluation.Centralization.Assessment, want)
	}
}

func TestBoundaries(t *testing.T) {
	onClass := preAuthorize
	onClass.OnClass = true
	for _, tt := range []struct {
		result *matrix.Result
		want   Boundaries
	}{
		{app(many(5, onClass), many(4, preAuthorize), many(1, inlineCheck)), Boundaries{5, 4, 0, 1, 0.9, "appropriate"}},
		{app(many(7, preAuthorize), many(3, inlineCheck)), Boundaries{0, 7, 0, 3, 0.7, "mostly_appropriate"}},
		{app(many(50, urlRule, interceptor), many(1, inlineCheck)), Boundaries{0, 0, 2, 1, 0.67, "scattered"}},
		{app(many(1)), Boundaries{Assessment: "scattered"}},
	} {
		equal(t, "boundaries", Assess(tt.result).Evaluation.Boundaries, tt.want)
	}
}

func TestMaintainability(t *testing.T) {
	mix := func(declarative, imperative int) *matrix.Result {
		var guards []matrix.Guard
		for i := range declarative + imperative {
			g := preAuthorize
			if i >= declarative {
				g = inlineCheck
			}
			g.Pattern = fmt.Sprint(i)
			guards = append(guards, g)
		}
		return app(many(2, guards...))
	}
	ownFilter := guard(matrix.TypeFilter, "TokenFilter", "custom", admin)
	for _, tt := range []struct {
		result *matrix.Result
		want   Maintainability
	}{
		{mix(7, 3), Maintainability{7, 3, 0.7, 2, "maintainable"}},
		{mix(2, 1), Maintainability{2, 1, 0.67, 2, "moderate"}},
		{mix(2, 3), Maintainability{2, 3, 0.4, 2, "moderate"}},
		{app(many(2, urlRule), many(1, ownFilter, interceptor)), Maintainability{1, 1, 0.33, 1.3, "complex"}},
	} {
		equal(t, "maintainability", Assess(tt.result).Evaluation.Maintainability, tt.want)
	}
}

func TestSignals(t *testing.T) {
	adminRoutes := func(n int) []matrix.Endpoint {
		endpoints := many(n)
		for i := range endpoints {
			endpoints[i].Route = "/Dashboard"
		}
		return endpoints
	}
	adminControllers := func(n int) []matrix.Endpoint {
		endpoints := many(n)
		for i := range endpoints {
			endpoints[i].Controller = fmt.Sprint("Admin", i)
		}
		return endpoints
	}
	for name, tt := range map[string]struct {
		result        *matrix.Result
		custom, admin float64
	}{
		"20 endpoints":        {app(many(20)), 0, 0},
		"21 endpoints":        {app(many(21)), 0.9, 0},
		"10% standard":        {app(many(3, urlRule), many(27)), 0, 0},
		"under 10% standard":  {app(many(3, urlRule), many(28, interceptor)), 0.9, 0},
		"10 admin routes":     {app(adminRoutes(10)), 0, 0},
		"11 admin routes":     {app(adminRoutes(11)), 0, 0.8},
		"3 admin controllers": {app(adminControllers(3)), 0, 0},
		"4 admin controllers": {app(adminControllers(4)), 0, 0.8},
	} {
		a := Assess(tt.result)
		equal(t, name, []float64{a.Custom.Confidence, a.Admin.Confidence}, []float64{tt.custom, tt.admin})
		equal(t, name, []bool{a.Custom.ShouldRun, a.Admin.ShouldRun}, []bool{tt.custom > 0, tt.admin > 0})
	}
}

func TestDeparturesFromAControllersUsualGuards(t *testing.T) {
	c := Assess(app(many(3, urlRule, preAuthorize), many(1, urlRule), many(1), many(1, urlRule, preAuthorize, inlineCheck))).Controllers[0]
	got := map[string][]string{}
	for _, d := range c.Departures {
		got[d.Endpoint.Route] = d.Missing
	}
	equal(t, "departures", got, map[string][]string{"/r3": {"@PreAuthorize"}, "/r4": {"@PreAuthorize", "authorizeHttpRequests"}})
}

func BenchmarkAssess(b *testing.B) {
	for _, n := range []int{1215, 12150} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			result := app(many(n-n/10, urlRule, preAuthorize), many(n/10))
			for i := range result.Endpoints {
				result.Endpoints[i].Controller = fmt.Sprint("C", i%(n/8))
			}
			for b.Loop() {
				Assess(result)
			}
		})
	}
}
