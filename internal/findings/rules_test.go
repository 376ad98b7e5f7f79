package findings

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// findingOf returns the first finding of a rule.
func findingOf(t *testing.T, rule Rule, result *matrix.Result) Finding {
	t.Helper()
	for _, f := range Find(result) {
		if f.Rule.ID == rule.ID {
			return f
		}
	}
	t.Fatalf("%s found nothing", rule.ID)
	return Finding{}
}

func TestAnOmissionWithNoModelIsStillToldToGuard(t *testing.T) {
	f := findingOf(t, openByOmission, &matrix.Result{Endpoints: []matrix.Endpoint{
		{Method: "GET", Route: "/catalogue", Requirement: access.Public(), Explicit: true, OptOuts: []matrix.Step{{Note: "open to all"}}},
		{Method: "GET", Route: "/me", Requirement: access.Authenticated()},
		{Method: "GET", Route: "/takings", Requirement: access.Public()},
	}})
	if want := "Require a signed-in user. If it is meant for everyone, say so as GET /catalogue does."; f.Fix != want {
		t.Errorf("the fix is %q, want %q", f.Fix, want)
	}
}

func TestAContextPathIsTakenOffOnlyAsWholeSegments(t *testing.T) {
	f := findingOf(t, unmatchedRule, &matrix.Result{
		Endpoints: []matrix.Endpoint{{Method: "POST", Route: "/shop/shoppers/{id}", Requirement: access.Authenticated()}},
		URLRules:  []matrix.URLRule{{Method: matrix.AnyMethod, Context: "/shop", Pattern: "/shopers/**", Requirement: access.Role("CLERK")}},
	})
	if !strings.Contains(f.Fix, "/shoppers/**") {
		t.Errorf("%s: %s", f.Message, f.Fix)
	}
}

func TestAShadowedRuleThatIsNotReportedSilencesNoOther(t *testing.T) {
	admin, staff := access.Role("ADMIN"), access.Any(access.Role("ADMIN"), access.Role("CLERK"))
	at := matrix.Location{File: "Orders.java", Line: 3}
	findingOf(t, handlerMismatch, &matrix.Result{
		Endpoints: []matrix.Endpoint{
			{Method: "POST", Route: "/new/orders", Action: "place", Location: at, Requirement: admin},
			{Method: "POST", Route: "/old/orders", Action: "place", Location: at, Requirement: staff},
		},
		URLRules: []matrix.URLRule{
			{Method: "POST", Pattern: "/old/**", Ordered: true, Requirement: staff},
			{Method: matrix.AnyMethod, Pattern: "/old/orders", Ordered: true, Requirement: admin},
		},
	})
}
