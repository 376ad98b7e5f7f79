package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func requirement(t *testing.T, text string) access.Requirement {
	t.Helper()
	r, err := access.Parse(text, []string{"A", "B", "ADMIN", "USER"}, "the reason of "+text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// side reads rows of the form "service METHOD /route,/alias handler requirement".
func side(t *testing.T, rows ...string) *matrix.Result {
	t.Helper()
	result := &matrix.Result{}
	for _, row := range rows {
		f := strings.SplitN(row, " ", 5)
		forms := strings.Split(f[2], ",")
		result.Endpoints = append(result.Endpoints, matrix.Endpoint{
			Service: f[0], Method: f[1], Route: forms[0], Aliases: forms[1:], Handler: f[3], Action: f[3], Requirement: requirement(t, f[4]),
		})
	}
	return result
}

func summary(d *Diff) string {
	var lines []string
	for _, c := range d.Changes {
		line := fmt.Sprintf("%s %s", c.Kind, c)
		if OnWeakening.Stops(c) {
			line += "!"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestRequirementsAreComparedByWhomTheyAdmit(t *testing.T) {
	// An exclamation mark fails the gate on weakening.
	for _, c := range [][4]string{
		{"role(ADMIN)", "authenticated", "weakened!", "strengthened"},
		{"authenticated", "public", "weakened!", "strengthened"},
		{"denied", "role(A)", "weakened!", "strengthened"},
		{"role(A)", "role(A) or role(B)", "weakened!", "strengthened"},
		{"role(A) and permission(B)", "role(A)", "weakened!", "strengthened"},
		{"role(A)", "unknown", "weakened!", "strengthened"},
		{"authenticated", "role(A) or unknown", "weakened!", "strengthened"},
		{"unknown", "public", "weakened!", "changed"},
		{"role(A) and unknown", "role(A)", "weakened!", "changed"},
		{"role(A)", "authenticated and unknown", "weakened!", "strengthened"},
		{"role(A)", "role(B)", "changed", "changed"},
		{"role(A)", "permission(A)", "changed", "changed"},
		{"role(ADMIN)", "role(USER)", "changed!", "changed"},
		{"role(A) or role(B)", "authenticated and (role(B) or role(A))", "", ""},
		{"unknown", "(unknown)", "", ""},
	} {
		for _, way := range [][3]string{{c[0], c[1], c[2]}, {c[1], c[0], c[3]}} {
			d := Compare(assess.Correct(side(t, "s GET /x h "+way[0]), nil), assess.Correct(side(t, "s GET /x h "+way[1]), nil))
			if got := strings.Replace(summary(d), " GET /x", "", 1); got != way[2] {
				t.Errorf("from %s to %s is %q, want %q", way[0], way[1], got, way[2])
			}
		}
	}
}

func TestRowsArePaired(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []string
		want          string
	}{
		"a renamed parameter": {[]string{"s GET /u/{id} h role(A)"}, []string{"s GET /u/{key} h role(A)"}, ""},
		"new and gone": {
			[]string{"s GET /old a public"}, []string{"s GET /a b role(A)", "s GET /b c unknown", "s GET /c d public"},
			"added GET /c!; added GET /b!; added GET /a; removed GET /old",
		},
		"a row for any method splits": {
			[]string{"s ANY /x h role(A)"}, []string{"s GET /x h authenticated", "s POST /x h role(A)"}, "weakened GET /x!; removed ANY /x",
		},
		"a route takes more methods": {[]string{"s GET /x h public"}, []string{"s ANY /x h public"}, "added ANY /x!"},
		"a second, weaker handler":   {[]string{"s GET /x a role(A)"}, []string{"s GET /x a role(A)", "s GET /x b authenticated"}, "weakened GET /x!"},
		"a route becomes an alias":   {[]string{"s GET /x a role(A)"}, []string{"s GET /x/{page},/x b authenticated"}, "weakened GET /x/{page}!; added GET /x/{page}"},
		"a move":                     {[]string{"s GET /x h role(A)"}, []string{"s GET /y h role(A)"}, "added GET /y; removed GET /x"},
		"a move out of a guard":      {[]string{"s GET /admin/x h role(A)"}, []string{"s GET /x h authenticated"}, "weakened GET /x!"},
		"a renamed service": {
			[]string{"old GET /x a role(A)", "web GET /x b public"}, []string{"new GET /x c authenticated", "web GET /x b public"}, "weakened GET /x!",
		},
		"another service has the route": {[]string{"a GET /x h public"}, []string{"a GET /x h public", "b GET /x h public"}, "added GET /x!"},
	} {
		if got := summary(Compare(assess.Correct(side(t, c.before...), nil), assess.Correct(side(t, c.after...), nil))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnOverrideCannotHideAWeakening(t *testing.T) {
	for _, c := range [][4]string{
		{"role(ADMIN)", "unknown", "unknown", ""},
		{"role(ADMIN)", "unknown", "public", "weakened GET /x!"},
		{"role(ADMIN)", "authenticated", "unknown", "weakened GET /x!"},
		{"public", "role(A)", "authenticated", ""},
	} {
		overrides := []assess.Override{{Target: assess.Target{Path: "/x"}, Requirement: requirement(t, c[0])}}
		if got := summary(Compare(assess.Correct(side(t, "s GET /x h "+c[1]), overrides), assess.Correct(side(t, "s GET /x h "+c[2]), overrides))); got != c[3] {
			t.Errorf("overridden to %s, from %s to %s is %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestAnOverrideCannotHideANewMethodThatIsWeakerThanThoseReviewed(t *testing.T) {
	overrides := []assess.Override{{Target: assess.Target{Path: "/x"}, Requirement: access.Role("ADMIN")}}
	for _, c := range [][3]string{
		{"s GET /x h unknown", "public", "added POST /x!"},
		{"s GET /x h unknown", "unknown", "added POST /x"},
		{"s GET /x h public", "public", "added POST /x"},
		{"s GET /y h unknown", "public", "added POST /x"}, // The override was written ahead of its route.
	} {
		if got := summary(Compare(assess.Correct(side(t, c[0]), overrides), assess.Correct(side(t, c[0], "s POST /x g "+c[1]), overrides))); got != c[2] {
			t.Errorf("%s beside %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestAcceptances(t *testing.T) {
	entries, err := ParseAcceptances("accept.yaml", `
- {endpoint: "get /a/:key/", reason: For visitors.}
- {endpoint: /b, reason: Every method.}
- {endpoint: GET /c, access: authenticated, reason: For all who sign in.}
- {endpoint: POST /d, reason: Another method.}
- {endpoint: GET /d, service: other, reason: Another service.}
`)
	if err != nil {
		t.Fatal(err)
	}
	d := Compare(assess.Correct(side(t), nil), assess.Correct(side(t, "s GET /a/{id} a public", "s PUT /b b public", "s GET /c c public", "s GET /d d public"), nil))
	d.Accept(entries)
	if got, want := summary(d), "added GET /a/{id}; added PUT /b; added GET /c!; added GET /d!"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	var stale []int
	for _, a := range d.Stale {
		stale = append(stale, a.Location.Line)
	}
	if diff := cmp.Diff([]int{4, 5, 6}, stale); diff != "" || d.Stopped(OnAnyChange) != 2 || d.Stopped(NoGate) != 0 {
		t.Errorf("%d fail any gate; stale lines (-want +got):\n%s", d.Stopped(OnAnyChange), diff)
	}
}

func TestFaultsInAcceptances(t *testing.T) {
	for text, want := range map[string]string{
		"accept:\n  - endpoint: GET /a\n":                  "a.yaml:2:5: an entry needs a reason",
		"accept:\n  - endpoint: GET /a\n    reason: ' '\n": "needs a reason",
		"accept:\n  - reason: x\n":                         "has no path",
		"acept: []":                                        `did you mean "accept"?`,
		"version: 2\naccept: []":                           `unsupported version "2"`,
		"GET /a":                                           "expected a list",
		"- GET /a":                                         "must be a mapping",
		"- {endpoint: /a, reason: x, access: pubic}":       `did you mean "public"?`,
	} {
		if _, err := ParseAcceptances("a.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{"", "# nothing yet\n", "version: 1\naccept:\n"} {
		if entries, err := ParseAcceptances("a.yaml", text); err != nil || len(entries) > 0 {
			t.Errorf("%q gives %v, %v", text, entries, err)
		}
	}
}
