package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/hypothesis"
)

const notes = `from flask import Flask
from flask_login import login_required

app = Flask(__name__, static_folder=None)

@app.get("/notes")
@login_required
def notes():
    return "notes"

@app.delete("/tags/<tag>")
def remove_tag(tag):
    return "gone"
`

func newNotes(t *testing.T) *rig {
	r := newRig(t)
	r.Scan = hypothesis.Scan
	r.file("app.py", notes)
	return r
}

func TestGatesDecideTheStatusInEveryFormat(t *testing.T) {
	r := newNotes(t)
	for _, format := range []string{"text", "json", "sarif", "html"} {
		r.run(ExitDone, "scan", "--format", format)
		r.run(ExitFailed, "scan", "--format", format, "--fail-on", "high")
		r.wants(&r.stdout, "/tags/{tag}")
		r.wants(&r.stderr, "1 finding of severity high or worse")
	}
	r.run(ExitDone, "scan", "--min-coverage", "50%")
	r.run(ExitFailed, "scan", "--min-coverage", "50.1")
	r.wants(&r.stderr, "1 of 2 endpoints are protected")
	r.file(".whocan.yaml", "fail-on: low\nmin_coverage: 90\n")
	r.run(ExitFailed, "scan", "--fail-on", "none")
	r.run(ExitFailed, "scan", "--min-coverage", "0")
	r.run(ExitDone, "scan", "--fail-on", "none", "--min-coverage", "0")
}

func TestABaselineHidesOnlyWhatItLists(t *testing.T) {
	r := newNotes(t)
	gated := []string{"scan", "--fail-on", "low", "--baseline", "baseline.json"}
	r.run(ExitUsage, gated...)
	r.wants(&r.stderr, "--update-baseline")
	r.run(ExitDone, append(gated, "--update-baseline")...)
	written, _ := os.ReadFile("baseline.json")
	const entry = `{"endpoint": "DELETE /tags/{tag}", "rule": "anonymous-write", "access": "public", "reason": ""}`
	if !strings.Contains(string(written), entry) {
		t.Fatalf("the baseline is:\n%s", written)
	}
	r.file("baseline.json", strings.Replace(string(written), `""`, `"Ticket 12"`, 1))

	// The new endpoint has the cause of the old, and so the same finding.
	r.file("app.py", "\n\n"+notes+"\n@app.delete(\"/pins/<pin>\")\ndef remove_pin(pin):\n    return \"gone\"\n")
	r.run(ExitFailed, append(gated, "--prune-baseline")...)
	r.wants(&r.stdout, "hidden: 1 by the baseline", "DELETE /pins/{pin} is open to anyone")
	r.run(ExitDone, append(gated, "--update-baseline")...)
	if written, _ = os.ReadFile("baseline.json"); !strings.Contains(string(written), "Ticket 12") {
		t.Errorf("the reason was lost:\n%s", written)
	}

	r.file("app.py", notes)
	r.run(ExitDone, gated...)
	r.wants(&r.stdout, "Ignores that hide nothing (1)")
	r.run(ExitDone, append(gated, "--prune-baseline")...)
	r.wants(&r.stderr, "0 added, 1 removed, 1 kept")
}

func TestIgnoresInTheConfiguration(t *testing.T) {
	r := newNotes(t)
	r.file(".whocan.yaml", "ignore:\n  - {rule: anonymous-write, endpoint: /tags/*}\n")
	r.run(ExitUsage, "scan")
	r.wants(&r.stderr, "needs a reason")
	r.file(".whocan.yaml", "ignore:\n  - {rule: anonymous-write, endpoint: /tags/*, reason: A kiosk.}\n  - {rule: anonymous-write, endpoint: /tag/*, reason: Gone.}\n")
	r.run(ExitDone, "scan", "--fail-on", "low")
	r.wants(&r.stdout, "hidden: 1 by the configuration", "Ignores that hide nothing (1)", ".whocan.yaml:3")
	r.file(".whocan.yaml", "baseline: ../elsewhere.json\n")
	r.run(ExitUsage, "scan")
	r.wants(&r.stderr, "leads outside the scanned folder")
}

func TestAnEmptyValueLiftsNoGateInSilence(t *testing.T) {
	r := newNotes(t)
	for _, command := range []string{
		"policy check policy.yaml --code", "diff main --fail-on", "audit --checklist", "audit --log", "audit --verify",
		"verify --policy p --identities i --target t --rules",
	} {
		args := strings.Fields(command)
		r.stderr.Reset()
		r.Run(t.Context(), append(args, ""))
		r.wants(&r.stderr, "warning: "+args[len(args)-1]+" is empty")
	}
	for _, command := range []string{"scan --fail-on", "scan --min-coverage", "audit --min-score", "verify --min-coverage"} {
		args := strings.Fields(command)
		r.run(ExitUsage, append(args, "")...)
		r.wants(&r.stderr, args[1])
	}
}

func TestABaselineTellsTheFoldersServiceFromTheOthers(t *testing.T) {
	r := newNotes(t)
	gated := []string{"scan", "--fail-on", "low", "--baseline", "baseline.json"}
	guarded := strings.Replace(notes, "def remove_tag", "@login_required\ndef remove_tag", 1)
	r.file("requirements.txt", "flask\n")
	r.file("billing/requirements.txt", "flask\n")
	r.file("billing/app.py", guarded)
	r.run(ExitDone, append(gated, "--update-baseline")...)
	r.run(ExitDone, gated...)
	r.file("billing/app.py", notes)
	r.run(ExitFailed, gated...)
	r.wants(&r.stdout, "hidden: 1 by the baseline")

	// An entry without a service covers each, until an update names those that it hides.
	r.file("baseline.json", `{"version": 1, "findings": [{"endpoint": "DELETE /tags/{tag}", "rule": "anonymous-write", "reason": "Ticket 12"}]}`)
	r.run(ExitDone, gated...)
	r.run(ExitDone, append(gated, "--update-baseline")...)
	written, _ := os.ReadFile("baseline.json")
	for _, service := range []string{".", "billing"} {
		entry := `{"service": "` + service + `", "endpoint": "DELETE /tags/{tag}", "rule": "anonymous-write", "reason": "Ticket 12"}`
		if !strings.Contains(string(written), entry) || strings.Count(string(written), "endpoint") != 2 {
			t.Errorf("the baseline is:\n%s", written)
		}
	}
}
