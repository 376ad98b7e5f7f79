package oracle

import (
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var identities = []Identity{
	{Name: "anonymous"},
	{Name: "user", Caller: access.Caller{SignedIn: true}},
	{Name: "editor", Caller: access.Caller{SignedIn: true, Permissions: []string{"edit"}}},
	{Name: "root", Caller: access.Caller{SignedIn: true}, Superuser: true},
}

func TestCompareFailsOnEveryKindOfWrongPrediction(t *testing.T) {
	observed := Observation{Identities: identities, Rows: []Row{
		{Method: "GET", Route: "/a", Admitted: map[string]string{"editor": "/a", "root": "/a"}},
	}}
	row := func(method, route string, r access.Requirement) matrix.Endpoint {
		return matrix.Endpoint{Method: method, Route: route, Requirement: r}
	}
	edit := access.Permission("edit")
	right := row("GET", "/a", edit)
	for name, tc := range map[string]struct {
		scan []matrix.Endpoint
		want []string
	}{
		"right":           {[]matrix.Endpoint{right}, nil},
		"library route":   {[]matrix.Endpoint{right, {Method: "GET", Route: "/admin", Supplied: true}}, nil},
		"too strict":      {[]matrix.Endpoint{row("GET", "/a", access.Deny())}, []string{"false-safe"}},
		"too weak":        {[]matrix.Endpoint{row("GET", "/a", access.Authenticated())}, []string{"false-open"}},
		"role for a perm": {[]matrix.Endpoint{row("GET", "/a", access.Role("edit"))}, []string{"false-safe"}},
		"partly unknown":  {[]matrix.Endpoint{row("GET", "/a", access.All(edit, access.Unknown("why")))}, []string{"undecided"}},
		"empty scan":      {nil, []string{"missing"}},
		"wrong route":     {[]matrix.Endpoint{row("GET", "/a/", edit)}, []string{"missing", "surplus"}},
		"twice":           {[]matrix.Endpoint{right, right}, []string{"duplicate"}},
		"too many methods": {
			[]matrix.Endpoint{right, row("ANY", "/a", access.Public())},
			[]string{"surplus", "surplus", "surplus", "surplus"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			differences := Compare(observed, tc.scan)
			var kinds []string
			for _, difference := range differences {
				kind, _, _ := strings.Cut(difference, ":")
				kinds = append(kinds, kind)
			}
			if !slices.Equal(kinds, tc.want) {
				t.Errorf("got %q, want the kinds %q", differences, tc.want)
			}
		})
	}
}
