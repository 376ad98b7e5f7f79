package assess

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func TestCorrect(t *testing.T) {
	const old = "0000000000000000"
	public, signedIn, unknown := access.Public(), access.Authenticated(), access.Unknown("?")
	rows := func(endpoints ...matrix.Endpoint) []matrix.Endpoint { return endpoints }
	on := func(text string, r access.Requirement) Override {
		return Override{Target: target(t, text), Requirement: r}
	}
	elsewhere := endpoint("GET /a", public)
	elsewhere.Service = "web"
	tests := []struct {
		name      string
		scanned   []matrix.Endpoint
		overrides []Override
		// want has each row's verdict, with a star if an override gave it.
		want, stale string
	}{
		{"spelling aside", rows(endpoint("GET /a/{id}", unknown), endpoint("PUT /a/{id}", unknown)), []Override{on("get /a/:pk/", admin)}, "GET role(ADMIN)*, PUT unknown", ""},
		{"alias", rows(endpoint("GET /a/{n}", unknown, "/a")), []Override{on("GET /a", admin)}, "GET role(ADMIN)*", ""},
		{"a route wins over an alias", rows(endpoint("GET /a", unknown), endpoint("GET /a/{n}", public, "/a")), []Override{on("GET /a", admin)}, "GET role(ADMIN)*, GET public", ""},
		{"exact slash wins", rows(endpoint("GET /a", public), endpoint("GET /a/", public)), []Override{on("GET /a/", admin)}, "GET public, GET role(ADMIN)*", ""},
		{"named method wins", rows(endpoint("GET /a", unknown), endpoint("PUT /a", unknown)), []Override{on("/a", signedIn), on("PUT /a", admin)}, "GET authenticated*, PUT role(ADMIN)*", ","},
		{"one method of any", rows(endpoint("ANY /a", public)), []Override{on("PUT /a", admin), on("POST /a", signedIn)}, "ANY public, POST authenticated*, PUT role(ADMIN)*", ","},
		{"named method wins where the scan agrees", rows(endpoint("ANY /a", unknown)), []Override{on("/a", admin), on("GET /a", unknown)}, "ANY role(ADMIN)*, GET unknown", ","},
		{"named method is needed beside a broader one", rows(endpoint("GET /a", signedIn), endpoint("PUT /a", unknown)), []Override{on("/a", admin), on("GET /a", signedIn)}, "GET authenticated, PUT role(ADMIN)*", ","},
		{"named method wins with old evidence", rows(endpoint("ANY /a", unknown)), []Override{on("/a", admin), {Target: Target{"GET", "/a"}, Requirement: signedIn, Evidence: old}}, "ANY role(ADMIN)*, GET unknown", ",evidence_changed"},
		{"own row hides any", rows(endpoint("ANY /a", public), endpoint("PUT /a", unknown)), []Override{on("PUT /a", admin)}, "ANY public, PUT role(ADMIN)*", ""},
		{"public on purpose", rows(endpoint("GET /a", public)), []Override{on("GET /a", public)}, "GET public*", ""},
		{"a value is not a template", rows(endpoint("GET /a/{id}", public)), []Override{on("GET /a/7", admin)}, "GET public", "no_endpoint"},
		{"shadowed", rows(endpoint("GET /a", unknown)), []Override{on("/a", signedIn), on("GET /a", admin)}, "GET role(ADMIN)*", "no_endpoint,"},
		{"scan agrees", rows(endpoint("GET /a", admin)), []Override{on("GET /a", access.Role("ROLE_ADMIN"))}, "GET role(ADMIN)", "scan_agrees"},
		{"two services", rows(endpoint("GET /a", public), elsewhere), []Override{on("GET /a", admin)}, "GET public, GET public", "ambiguous"},
		{"named service", rows(endpoint("GET /a", public), elsewhere), []Override{{Target: Target{"GET", "/a"}, Service: "web", Requirement: admin}}, "GET public, GET role(ADMIN)*", ""},
		{"old evidence cannot protect", rows(endpoint("GET /a", unknown)), []Override{{Target: Target{"GET", "/a"}, Requirement: admin, Evidence: old}}, "GET unknown", "evidence_changed"},
		{"old evidence still weakens", rows(endpoint("GET /a", admin)), []Override{{Target: Target{"GET", "/a"}, Requirement: public, Evidence: old}}, "GET public*", "evidence_changed"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			c := Correct(&matrix.Result{Endpoints: tt.scanned}, tt.overrides)
			var got, stale []string
			for i, e := range c.Endpoints {
				if got = append(got, e.Method+" "+e.Requirement.Brief()); c.Marks[&c.Endpoints[i]].Applied {
					got[i] += "*"
				}
			}
			for _, o := range c.Outcomes {
				stale = append(stale, string(o.Stale))
			}
			equal(t, "rows", strings.Join(got, ", "), tt.want)
			equal(t, "stale", strings.Join(stale, ","), tt.stale)
		})
	}
}

func TestCorrectKeepsTheScannedVerdict(t *testing.T) {
	scanned := app(many(1, preAuthorize))
	c := Correct(scanned, []Override{{Target: Target{"GET", "/r0"}, Requirement: access.Public(), Reason: "off in production"}})
	equal(t, "mark", c.Marks[&c.Endpoints[0]].Scanned, admin)
	equal(t, "original", scanned.Endpoints[0].Requirement, admin)
	equal(t, "evidence", c.Endpoints[0].Evidence, []matrix.Step{{Note: "overridden to public: off in production"}})
	a := Assess(c.Result)
	equal(t, "protected, omitted, mechanisms", []int{a.Counts.Protected, a.Counts.Omitted, len(a.Mechanisms)}, []int{0, 0, 0})
}

func TestEvidenceFingerprint(t *testing.T) {
	run := func(line int, note, recorded string) Outcome {
		e := endpoint("GET /a", access.Unknown("?"))
		e.Location = matrix.Location{File: "A.java", Line: line}
		e.Evidence = []matrix.Step{{Location: e.Location, Note: note}}
		o := Override{Target: Target{"GET", "/a"}, Requirement: admin, Evidence: recorded}
		return Correct(&matrix.Result{Endpoints: []matrix.Endpoint{e}}, []Override{o}).Outcomes[0]
	}
	recorded := run(10, "calls check at Auth.java:5, line 6", "").Fingerprint
	if o := run(90, "calls check at Auth.java:71, line 72", recorded); o.Stale != "" || !o.Applied {
		t.Errorf("moved lines made the override stale: %+v", o)
	}
	changed := run(10, "calls log at Auth.java:5, line 6", recorded)
	equal(t, "stale", changed.Stale, EvidenceChanged)
	contains(t, changed.Message, changed.Fingerprint)
}
