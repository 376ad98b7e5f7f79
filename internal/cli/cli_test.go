package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
)

// A rig is the command in a folder of its own, with a scan that returns what it is told to.
type rig struct {
	*App
	t              *testing.T
	stdout, stderr bytes.Buffer
	env            map[string]string
	result         *matrix.Result
	err            error
	// options are those of the last scan, and nil if there was none.
	options *scan.Options
}

func newRig(t *testing.T) *rig {
	t.Chdir(t.TempDir())
	at := matrix.Location{File: "Users.java", Line: 2}
	r := &rig{t: t, env: map[string]string{}, result: &matrix.Result{Name: "app", Endpoints: []matrix.Endpoint{
		{Method: "GET", Route: "/health", Requirement: access.Public()},
		{Method: "GET", Route: "/hook", Requirement: access.Unknown("a library decides")},
		{Method: "DELETE", Route: "/users/{id}", Requirement: access.Role("ADMIN"), Evidence: []matrix.Step{
			{Location: at, Note: "needs ADMIN"},
			{Location: matrix.Location{File: "Gone.java", Line: 9}, Note: "no longer there"},
		}},
		{Method: "GET", Route: "/users/{id}", Requirement: access.Authenticated()},
	}}}
	r.App = New(&r.stdout, &r.stderr)
	r.Getenv = func(name string) string { return r.env[name] }
	r.Scan = func(_ context.Context, options scan.Options) (*matrix.Result, error) {
		r.options = &options
		return r.result, r.err
	}
	r.file("Users.java", "class Users {\r\n\t@Secured(\"ADMIN\")\r\n}\r\n")
	return r
}

func (r *rig) file(name, text string) {
	r.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) run(status int, args ...string) {
	r.t.Helper()
	r.stdout.Reset()
	r.stderr.Reset()
	if got := r.Run(r.t.Context(), args); got != status {
		r.t.Fatalf("whocan %q exited %d, want %d; stderr: %s", args, got, status, &r.stderr)
	}
}

func (r *rig) wants(stream *bytes.Buffer, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(stream.String(), text) {
			r.t.Errorf("%q is not in:\n%s", text, stream)
		}
	}
}

// rows lists the matrix of the JSON report on stdout.
func (r *rig) rows() string {
	r.t.Helper()
	var report struct {
		Evidence struct {
			Matrix struct {
				Endpoints []struct{ Method, Route, Access string }
			} `json:"access_control_matrix"`
		}
	}
	if err := json.Unmarshal(r.stdout.Bytes(), &report); err != nil {
		r.t.Fatal(err)
	}
	return fmt.Sprint(report.Evidence.Matrix.Endpoints)
}

func TestBadUsageIsCaughtBeforeScanning(t *testing.T) {
	for args, want := range map[string]string{
		"scna":                    "Did you mean this?",
		"scan --fromat json":      "did you mean --format?",
		"scan --format yaml":      `unknown format "yaml"; use one of text, json`,
		"scan a b":                "scan takes one folder",
		"scan missing":            `the folder "missing" does not exist`,
		"scan Users.java":         `"Users.java" is a file`,
		"scan --set debug":        `"debug" is not of the form KEY=VALUE`,
		"scan --access pubic":     `did you mean "public"?`,
		"scan -o missing/out.txt": `there is no folder "missing"`,
		"scan -o .":               "it is a folder",
		"scan broken":             `.whocan.yaml:1:1: unknown key "fromat"`,
		"explain":                 "explain takes an endpoint",
		"explain GET":             "has no path",
	} {
		t.Run(args, func(t *testing.T) {
			r := newRig(t)
			r.file("broken/.whocan.yaml", "fromat: json")
			r.run(ExitUsage, strings.Fields(args)...)
			r.wants(&r.stderr, want)
			if r.options != nil || r.stdout.Len() > 0 {
				t.Errorf("scanned with %+v and printed %q", r.options, &r.stdout)
			}
		})
	}
}

func TestAReportNeverReplacesAnInput(t *testing.T) {
	for _, args := range []string{"audit --log", "audit --verify", "audit --checklist", "frameworks check"} {
		t.Run(args, func(t *testing.T) {
			r := newRig(t)
			r.file("in.json", "{}")
			r.run(ExitUsage, append(strings.Fields(args), "in.json", "-o", "in.json")...)
			r.wants(&r.stderr, "it is an input")
		})
	}
}

func TestANameInTheCodeCannotStartALineOfAWarning(t *testing.T) {
	r := newRig(t)
	r.result.Endpoints[0].Requirement = access.Role("A\nwhocan: done")
	r.run(ExitDone, "scan", "--role", "CLERK")
	r.wants(&r.stderr, "A whocan: done")
}

func TestHelpAndVersion(t *testing.T) {
	r := newRig(t)
	for _, args := range [][]string{nil, {"scan", "--help"}, {"help", "explain"}} {
		r.run(ExitDone, args...)
		if before, _, _ := strings.Cut(r.stdout.String(), "Usage:"); !strings.Contains(before, "Examples:\n  whocan ") {
			t.Errorf("help does not lead with examples:\n%s", &r.stdout)
		}
	}
	r.run(ExitDone, "--version")
	r.wants(&r.stdout, "whocan "+buildVersion())
}

func TestFailedScans(t *testing.T) {
	r := newRig(t)
	r.err = fmt.Errorf("loading: %w", &scan.InputError{Err: errors.New("no known framework in \x1b[2J")})
	r.run(ExitUsage, "scan")
	r.wants(&r.stderr, `whocan: loading: no known framework in \x1b[2J`)
	r.err = errors.New("disk failed")
	r.run(ExitUnfinished, "scan")
	r.wants(&r.stderr, "disk failed")
	r.Scan = func(context.Context, scan.Options) (*matrix.Result, error) { panic("bug") }
	r.run(ExitUnfinished, "scan")
	r.wants(&r.stderr, "internal error: bug")
}

func TestInterruptedScanWritesNoReport(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if status := r.Run(ctx, []string{"scan"}); status != ExitUnfinished || r.stdout.Len() > 0 {
		t.Errorf("exited %d and printed %q", status, &r.stdout)
	}
}

func TestNoEndpoints(t *testing.T) {
	r := newRig(t)
	r.result = &matrix.Result{Name: "app", Diagnostics: []matrix.Diagnostic{{Kind: matrix.Skipped, Message: "does not parse"}}}
	for _, args := range [][]string{{"scan"}, {"explain", "/a"}, {"scan", "--format", "json"}} {
		r.run(ExitUnfinished, args...)
		r.wants(&r.stdout, "does not parse")
		r.wants(&r.stderr, "no endpoints were found")
	}
	if rows := r.rows(); rows != "[]" {
		t.Errorf("got rows %s", rows)
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	r := newRig(t)
	r.file("app/defs/x.json", "{}")
	r.file("app/.whocan.yaml", `
format: json
set: {a: 1, b: 2}
frameworks: defs
access: denied
overrides:
  - {endpoint: get /hook/, access: denied, reason: switched off}
`)
	r.run(ExitDone, "scan", "app", "--set", "b=x,y=z", "--frameworks", "mine")
	want := &scan.Options{Dir: "app", Set: map[string]string{"a": "1", "b": "x,y=z"}, Frameworks: []string{filepath.Join("app", "defs"), "mine"}}
	if diff := cmp.Diff(want, r.options); diff != "" {
		t.Error(diff)
	}
	if got, want := r.rows(), "[{GET /hook denied}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	r.run(ExitDone, "scan", "app", "--format", "TEXT", "--access", "")
	r.wants(&r.stdout, "/health", "denied (override; scan said unknown)")
	r.run(ExitDone, "explain", "/hook", "app", "--format", "text")
	r.wants(&r.stdout, "switched off", "a library decides")
}

func TestRole(t *testing.T) {
	r := newRig(t)
	r.run(ExitDone, "scan", "--format=json", "--role", "role_admin", "--access", "restricted,unknown")
	if got, want := r.rows(), "[{GET /hook unknown} {DELETE /users/{id} restricted}]"; got != want || r.stderr.Len() > 0 {
		t.Errorf("got %s and %q, want %s", got, &r.stderr, want)
	}
	r.run(ExitDone, "scan", "--role", "anonymous")
	r.wants(&r.stdout, "Filtered to 2 of 4", "2 of 4 endpoints protected", "maybe: unknown")
	r.run(ExitDone, "scan", "--role", "ADMNI")
	r.wants(&r.stderr, `no endpoint names "ADMNI"`, `Did you mean "ADMIN"?`, "Known roles and permissions: ADMIN.")
}

func TestExplain(t *testing.T) {
	r := newRig(t)
	for _, args := range [][]string{{"DELETE /users/7"}, {"delete", "https://app.test/users/7?x=1", "."}, {"/users/:pk"}} {
		r.run(ExitDone, append([]string{"explain"}, args...)...)
		r.wants(&r.stdout, "DELETE /users/{id}\n", "Users.java:2\n", `@Secured("ADMIN")`+"\n", "no longer there")
	}
	r.run(ExitDone, "explain", "DELETE /users/7", "--format", "json")
	r.wants(&r.stdout, `"source": "@Secured(\"ADMIN\")"`)
	r.run(ExitUsage, "explain", "GET /helth")
	r.wants(&r.stdout, "Did you mean", "GET /health")
}

func TestOutputFile(t *testing.T) {
	r := newRig(t)
	r.run(ExitDone, "scan")
	want := r.stdout.String()
	r.file("out/report.txt", "old")
	if err := os.Symlink("out/report.txt", "link"); err != nil {
		t.Fatal(err)
	}
	r.run(ExitDone, "scan", "-o", "link")
	check := func() {
		t.Helper()
		got, _ := os.ReadFile("out/report.txt")
		entries, _ := os.ReadDir("out")
		if info, _ := entries[0].Info(); string(got) != want || len(entries) != 1 || info.Mode().Perm() != 0o600 || r.stdout.Len() > 0 {
			t.Errorf("the folder has %v, and the file has mode %v and holds:\n%s", entries, info.Mode(), got)
		}
	}
	check()
	if err := writeFile("link", func(w io.Writer) error { fmt.Fprint(w, "half"); return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a failed write gave %v", err)
	}
	check()
}

func TestDisplay(t *testing.T) {
	for _, tt := range []struct {
		terminal, width int
		env             map[string]string
		color           bool
	}{
		{0, 100, nil, false},
		{0, 100, map[string]string{"COLUMNS": "wide"}, false},
		{0, 60, map[string]string{"COLUMNS": "60"}, false},
		{72, 72, map[string]string{"COLUMNS": "60"}, true},
		{72, 72, map[string]string{"NO_COLOR": "1"}, false},
		{72, 72, map[string]string{"TERM": "dumb"}, false},
	} {
		r := newRig(t)
		r.env = tt.env
		r.Terminal = func(io.Writer) (int, bool) { return tt.terminal, tt.terminal > 0 }
		if d := r.display(r.Stdout); d.Width != tt.width || d.Color != tt.color {
			t.Errorf("%+v: got %+v", tt, d)
		}
	}
}

func TestProgressOnlyOnATerminalAndForLongScans(t *testing.T) {
	for _, tt := range []struct {
		terminal bool
		takes    time.Duration
		want     string
	}{
		{true, 2 * time.Second, eraseLine + "[=====               ] parsing 1/4" + eraseLine},
		{true, time.Second / 2, ""},
		{false, time.Minute, ""},
	} {
		r := newRig(t)
		var clock time.Time
		r.Now = func() time.Time { return clock }
		r.Terminal = func(w io.Writer) (int, bool) { return 80, tt.terminal && w == r.Stderr }
		r.Scan = func(_ context.Context, options scan.Options) (*matrix.Result, error) {
			if clock = clock.Add(tt.takes); options.Progress != nil {
				options.Progress("parsing", 1, 4)
				options.Progress("parsing", 2, 4)
			}
			return r.result, nil
		}
		r.run(ExitDone, "scan")
		if got := r.stderr.String(); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}
