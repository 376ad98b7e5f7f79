package findings

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func inertApp(shift int) *matrix.Result {
	result := &matrix.Result{}
	add := func(service, method, route string, r access.Requirement, pattern, reason string) {
		result.Endpoints = append(result.Endpoints, matrix.Endpoint{Service: service, Method: method, Route: route, Requirement: r})
		result.Inert = append(result.Inert, matrix.InertGuard{
			Service: service, Method: method, Route: route, Pattern: pattern, Reason: reason,
			Location: matrix.Location{File: "A.java", Line: len(result.Endpoints) + shift},
		})
	}
	off := fmt.Sprintf("not enabled in Config.java:%d", 9+shift)
	add("api", "GET", "/admin", access.Role("ADMIN"), "@Secured", "private method")
	add("api", "DELETE", "/a", access.Authenticated(), "@Secured", off)
	add("api", "GET", "/b", access.Public(), "@PreAuthorize", off)
	add("api", "PUT", "/b", access.Unknown("?"), "@PreAuthorize", off)
	add("web", "GET", "/a", access.Authenticated(), "@Secured", off)
	return result
}

func TestInertGuardsAreGroupedByCauseAndRanked(t *testing.T) {
	var got []string
	for _, f := range Find(inertApp(0)) {
		got = append(got, fmt.Sprintf("%s %s %s %v at %d+%d: %s", f.Rule.ID, f.Severity, f.Service, f.Endpoints, f.Location.Line, len(f.Related), f.Message))
	}
	want := []string{
		"inert-guard high api [PUT /b GET /b DELETE /a] at 4+2: @PreAuthorize, @Secured never run on 3 endpoints: not enabled in Config.java:9",
		"inert-guard medium web [GET /a] at 5+0: @Secured never runs on 1 endpoint: not enabled in Config.java:9",
		"inert-guard low api [GET /admin] at 1+0: @Secured never runs on 1 endpoint: private method",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFingerprintsAreDistinctAndSurviveMovedLines(t *testing.T) {
	moved, seen := Find(inertApp(40)), map[string]bool{}
	for i, f := range Find(inertApp(0)) {
		if f.Fingerprint != moved[i].Fingerprint || seen[f.Fingerprint] {
			t.Errorf("%s: fingerprint %s, after moving %s, seen before %t", f.Message, f.Fingerprint, moved[i].Fingerprint, seen[f.Fingerprint])
		}
		seen[f.Fingerprint] = true
	}
	if len(seen) != 3 {
		t.Errorf("got %d fingerprints, want 3", len(seen))
	}
}
