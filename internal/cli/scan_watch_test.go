package cli

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
)

const (
	watchedApp   = "from flask import Flask\nfrom views import pages\napp = Flask(__name__)\napp.register_blueprint(pages)\n"
	watchedViews = "from flask import Blueprint\nfrom flask_login import login_required\npages = Blueprint('pages', __name__)\n" +
		"@pages.get('/notes')\n@login_required\ndef notes():\n    return 'notes'\n"
)

// messages is a stderr that a test can wait on.
type messages chan string

func (m messages) Write(text []byte) (int, error) {
	m <- string(text)
	return len(text), nil
}

func (m messages) await(t *testing.T, want string) {
	t.Helper()
	var got []string
	for {
		select {
		case text := <-m:
			if got = append(got, text); strings.Contains(text, want) {
				return
			}
		case <-time.After(time.Minute):
			t.Fatalf("%q was never said, only %q", want, got)
		}
	}
}

func TestWatchScansAgainAndParsesOnlyWhatChanged(t *testing.T) {
	r := newRig(t)
	r.file("app/app.py", watchedApp)
	r.file("app/views.py", watchedViews)
	said, parses := make(messages, 100), make(chan int, 100)
	r.Stderr, r.Scan = said, func(ctx context.Context, options scan.Options) (*matrix.Result, error) {
		defer func() { parses <- options.Shared.Parses() }()
		return scan.Run(ctx, options)
	}
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int)
	go func() {
		status <- r.Run(ctx, []string{"scan", "app", "--watch", "--min-coverage", "100", "--format", "csv", "-o", "access.csv"})
	}()
	report := func(want string) {
		t.Helper()
		if text, _ := os.ReadFile("access.csv"); !strings.Contains(string(text), want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}

	said.await(t, "watching app")
	report("authenticated")
	r.file("app/views.py", strings.Replace(watchedViews, "@login_required\n", "", 1))
	said.await(t, "weakened GET /notes: public")
	said.await(t, "failed: 0 of 2 endpoints are protected")
	report("public")
	if first, second := <-parses, <-parses; first != 2 || second != 3 {
		t.Errorf("%d files were parsed, and then %d more", first, second-first)
	}

	r.file("app/.whocan.yaml", "formt: json\n")
	said.await(t, "formt")
	r.file("app/views.py", watchedViews)
	r.file("app/.whocan.yaml", "")
	said.await(t, "strengthened GET /notes: authenticated")
	if stop(); <-status != ExitDone {
		t.Error("an interruption is the way to end, and no failure")
	}
}

func TestWatchFollowsTheBaselineThatTheConfigurationNames(t *testing.T) {
	r := newNotes(t)
	r.file(".whocan.yaml", "baseline: accepted.json\n")
	r.file("accepted.json", "")
	said := make(messages, 100)
	r.Stderr = said
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int)
	go func() { status <- r.Run(ctx, []string{"scan", "--watch"}) }()
	defer func() { stop(); <-status }()

	said.await(t, "watching")
	r.file("accepted.json", "findngs: []")
	said.await(t, "findngs")
	r.file("accepted.json", `findings: [{endpoint: "DELETE /tags/{tag}", rule: anonymous-write}]`)
	said.await(t, "scanned again")
}

func TestWatchRefusesWhatItCannotStartWith(t *testing.T) {
	r := newRig(t)
	r.run(ExitUsage, "scan", "missing", "--watch")
	r.run(ExitUsage, "scan", "--watch", "--baseline", "b.json", "--update-baseline")
}
