package audit

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/matrix"
)

func TestOneRouteCountsInEachService(t *testing.T) {
	var sum tally
	for service, status := range map[string]Status{"orders": Pass, "billing": Pass, "stock": Fail} {
		sum.addEndpoint(&matrix.Endpoint{Service: service, Method: "GET", Route: "/me"}, status, matrix.Location{File: "shared.py"}, string(status))
	}
	if f := sum.finding(); f.status != Partial || f.evidence[1].Note != "pass (GET /me and 1 more)" {
		t.Errorf("two of three services pass, and the finding is %v", f)
	}
}
