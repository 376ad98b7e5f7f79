package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/whocan-dev/whocan/internal/scan"
)

func TestAudit(t *testing.T) {
	example, err := filepath.Abs("../../examples/reports")
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	r.Scan = scan.Run
	r.run(ExitDone, "audit", example, "--min-score", "100")
	r.wants(&r.stdout, "enforcement scores 100 of 100", "security_notes.md:")

	for name, text := range map[string]string{
		"list.yaml": "checklist:\n- {name: Denial log includes rationale code, max_score: 8}\n- {name: Generic eror response, max_score: 2}\n",
		"app.log":   "denied \x1b[31m=x resource=7\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	r.run(ExitFailed, "audit", example, "--checklist", "list.yaml", "--log", "app.log", "--min-score", "1", "--format", "json")
	r.wants(&r.stderr, `cannot judge the item "Generic eror response"`, `Did you mean "Generic error response"?`, "the score of 0 is under --min-score 1")
	var report struct {
		Max   float64 `json:"max_score"`
		Items []struct {
			Status, Advice string
			Evidence       []struct {
				File string
				Line int
			}
		}
	}
	r.decode(r.stdout.Bytes(), &report)
	if first := report.Items[0]; report.Max != 10 || first.Status != "fail" || first.Evidence[0].File != "app.log" || first.Evidence[0].Line != 1 || report.Items[1].Status != "unknown" {
		t.Errorf("the report is %+v", report)
	}

	r.run(ExitUsage, "audit", example, "--verify", "absent.json")
	r.wants(&r.stderr, "cannot read absent.json")
}
