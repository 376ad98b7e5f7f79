package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func TestGoldens(t *testing.T) {
	result := clinic()
	s := NewScan(result, assess.Filter{})
	for _, width := range []int{60, 80, 120} {
		golden(t, fmt.Sprintf("scan-%d.txt", width), render(t, "text", s, Display{Width: width}))
	}
	golden(t, "scan.json", render(t, "json", s, Display{}))

	empty := NewScan(assess.Correct(&matrix.Result{Name: "empty", Diagnostics: result.Diagnostics}, nil), assess.Filter{})
	golden(t, "empty.txt", render(t, "text", empty, Display{Width: 80}))

	var explained []string
	for _, target := range []assess.Target{{Path: "/api/users/me"}, {Path: "/hooks/billing/"}, {Path: "/api/users"}, {Path: "/pets/1"}, {Method: "GET", Path: "/api/user/7"}} {
		explained = append(explained, explain(t, Formats()[0], result, target, "the(source).line()", 80))
	}
	golden(t, "explain.txt", strings.Join(explained, "--------\n"))
	golden(t, "explain.json", explain(t, Formats()[1], result, assess.Target{Method: "GET", Path: "/api/users/me"}, "the(source).line()", 0))
}

func TestJSONHasEveryKeyOfTheSpecification(t *testing.T) {
	var report any
	if err := json.Unmarshal([]byte(render(t, "json", NewScan(clinic(), assess.Filter{}), Display{})), &report); err != nil {
		t.Fatal(err)
	}
	for path, keys := range map[string]string{
		"":                                  "agent_id agent_name ran schema_version diagnostics",
		"defense_metadata":                  "defense_name defense_type defense_mechanism",
		"defense_metadata defense_patterns": "type pattern description",
		"metrics":                           "exposures protected unprotected coverage",
		"recommendation":                    "title summary design_recommendation implementation_recommendation rationale",
		"findings":                          "rule severity confidence method route message location related fingerprint endpoints",

		"evidence":                                 "pattern_consistency",
		"evidence mechanisms":                      "type pattern framework usage_count underlying_mechanism examples category patterns count coverage_estimate",
		"evidence mechanisms behaviors":            "controller method route httpMethod authorization mechanism roles",
		"evidence consolidation":                   "mechanisms total_mechanisms protected_endpoints total_endpoints coverage",
		"evidence coverage_metrics":                "total_endpoints protected unprotected coverage",
		"evidence access_control_matrix":           "protected_count unprotected_count coverage_percentage",
		"evidence access_control_matrix endpoints": "route method controller authorization roles mechanism access permissions requirement explicit service origin location evidence aliases",
		"evidence roles":                           "used generic domain_specific generic_count domain_specific_count",
		"evidence roles usage_details":             "role usage_count endpoints",

		"evidence discovery custom":                   "should_run reason confidence",
		"evidence discovery custom signals":           "standard_coverage total_endpoints frameworks_checked frameworks_matched standard_mechanisms_found",
		"evidence discovery custom framework_context": "frameworks_checked frameworks_matched standard_patterns",
		"evidence discovery admin":                    "should_run reason confidence",
		"evidence discovery admin signals":            "admin_route_count admin_controller_count has_superadmin_role total_endpoints",

		"evidence evaluation consistency":                   "coverage_percentage protected_count unprotected_count multiple_patterns_count unprotected_endpoints assessment",
		"evidence evaluation centralization":                "approach_count mechanism_types mechanisms_per_type is_centralized assessment",
		"evidence evaluation boundaries":                    "boundary_score assessment",
		"evidence evaluation boundaries boundary_locations": "controller_level method_level gateway_level embedded",
		"evidence evaluation maintainability":               "declarative_count imperative_count declarative_ratio average_complexity assessment",
	} {
		object := report.(map[string]any)
		for key := range strings.FieldsSeq(path) {
			value := object[key]
			if list, ok := value.([]any); ok {
				value = list[0]
			}
			object, _ = value.(map[string]any)
		}
		for key := range strings.FieldsSeq(keys) {
			if _, ok := object[key]; !ok {
				t.Errorf("%q lacks %s", path, key)
			}
		}
	}
}

func TestEmptyListsAreNotNull(t *testing.T) {
	out := render(t, "json", NewScan(assess.Correct(&matrix.Result{}, nil), assess.Filter{}), Display{})
	if n := strings.Count(out, ": null"); n != 1 || !strings.Contains(out, `"filter": null`) {
		t.Errorf("only the filter may be null:\n%s", out)
	}
}

func TestTextFitsEveryWidthAndLosesNoRoute(t *testing.T) {
	result := clinic()
	result.Endpoints[3].Route = "/api/利用者/" + strings.Repeat("長", 40)
	s := NewScan(result, assess.Filter{})
	for width := minWidth; width <= 200; width++ {
		out := render(t, "text", s, Display{Width: width})
		explained := explain(t, Formats()[0], result, assess.Target{Path: longRoute}, strings.Repeat("call().", 30), width)
		for line := range strings.SplitSeq(out+explained, "\n") {
			if ansi.StringWidth(line) > width {
				t.Fatalf("wider than %d: %q", width, line)
			}
		}
		_, table, _ := strings.Cut(strings.Join(strings.Fields(out), ""), "Whocancalleachendpoint")
		for _, e := range result.Endpoints {
			if !strings.Contains(table, e.Method+e.Route) {
				t.Fatalf("width %d loses %s:\n%s", width, e.Route, out)
			}
		}
	}
}

func TestColorChangesNothingElse(t *testing.T) {
	s := NewScan(clinic(), assess.Filter{})
	plain, colored := render(t, "text", s, Display{Width: 80}), render(t, "text", s, Display{Width: 80, Color: true})
	if colored == plain || ansi.Strip(colored) != plain {
		t.Errorf("the coloured report should be the plain one with styles added:\n%s", colored)
	}
}

func TestScannedTextStaysText(t *testing.T) {
	const odd = "\x1b[2J\u009b\u202e\u2028\x7f\U000e0041\r\nforged"
	role := access.Role(odd)
	place := matrix.Location{File: odd, Line: 1}
	result := assess.Correct(&matrix.Result{
		Name: odd,
		Endpoints: []matrix.Endpoint{
			{Method: "GET", Route: "/" + odd, Controller: odd, Location: place, Requirement: access.Unknown(odd), Evidence: []matrix.Step{{Location: place, Note: odd}}},
			{Method: "PUT", Route: "/" + odd, Requirement: role, Guards: []matrix.Guard{{Pattern: odd, Requirement: role}}},
		},
		Inert:       []matrix.InertGuard{{Method: "GET", Route: "/" + odd, Pattern: odd, Reason: odd}},
		Diagnostics: []matrix.Diagnostic{{Kind: matrix.Skipped, Message: odd + "\xff"}},
	}, nil)
	s := NewScan(result, assess.Filter{})
	for _, f := range Formats() {
		out := render(t, f.Name, s, Display{Width: 900})
		if f.Explain != nil {
			out += explain(t, f, result, assess.Target{Path: "/" + odd}, odd, 900)
		}
		if !utf8.ValidString(out) || strings.ContainsAny(out, "\x1b\u009b\u202e\u2028\x7f\U000e0041\r") || strings.Contains(out, "\nforged") {
			t.Errorf("%s lets a hidden character through: %q", f.Name, out)
		}
	}
	var decoded wireScan
	if err := json.Unmarshal([]byte(render(t, "json", s, Display{})), &decoded); err != nil || decoded.Application.Name != odd {
		t.Errorf("JSON changed the value: %q, %v", decoded.Application.Name, err)
	}
}

func TestFilterNarrowsRowsButNotMetrics(t *testing.T) {
	result := clinic()
	s := NewScan(result, assess.NewFilter(result.Endpoints, []string{"admin"}, []access.Level{access.LevelRestricted}))
	golden(t, "filtered.txt", render(t, "text", s, Display{Width: 100}))
	var decoded wireScan
	if err := json.Unmarshal([]byte(render(t, "json", s, Display{})), &decoded); err != nil {
		t.Fatal(err)
	}
	var answers []string
	for _, e := range decoded.Evidence.Matrix.Endpoints {
		answers = append(answers, e.CanCall)
	}
	if got, want := fmt.Sprint(answers, *decoded.Filter, decoded.Metrics.Exposures), "[yes maybe yes] {[ADMIN] [restricted] 3 10} 10"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func openServices(n int) assess.Corrected {
	result := &matrix.Result{Services: []matrix.Service{{Name: "api"}, {Name: "web"}}}
	for i := range n {
		result.Endpoints = append(result.Endpoints, matrix.Endpoint{
			Service: result.Services[2*i/n].Name, Method: "GET", Route: fmt.Sprint("/r", i), Controller: fmt.Sprint("C", i/8), Requirement: access.Public(),
		})
	}
	result.Endpoints[n-1].Method = "POST"
	return assess.Correct(result, nil)
}

func TestAttentionIsCappedWithWritesFirst(t *testing.T) {
	out := render(t, "text", NewScan(openServices(30), assess.Filter{}), Display{Width: 80})
	for _, want := range []string{"them (29)\n    GET /r0 (api)\n", "GET /r9 (api)\n    and 19 more", "\nService api\n", "\nService web\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("the report lacks %q:\n%s", want, out)
		}
	}
}

func BenchmarkReport(b *testing.B) {
	for _, f := range Formats() {
		for _, n := range []int{1215, 12150} {
			b.Run(fmt.Sprint(f.Name, "/", n), func(b *testing.B) {
				result := openServices(n)
				for b.Loop() {
					render(b, f.Name, NewScan(result, assess.Filter{}), Display{Width: 100})
				}
			})
		}
	}
}

func TestOneMechanismIsNoShare(t *testing.T) {
	for kind, want := range map[matrix.GuardType]string{matrix.TypeInterceptor: "is not declarative", matrix.TypeAnnotation: "is declarative"} {
		s := scanOf(matrix.Endpoint{Method: "GET", Route: "/a", Requirement: access.Authenticated(), Guards: []matrix.Guard{
			{Type: kind, Pattern: "guard", Requirement: access.Authenticated()},
		}})
		if text := render(t, "text", s, Display{Width: 100}); !strings.Contains(text, "the only mechanism "+want) {
			t.Errorf("%s:\n%s", kind, text)
		}
	}
}
