//go:build conformance

package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/internal/cli"
)

// A flow takes an application the way that its developer would: scan, policy init, verify.
type flow struct {
	app        string
	identities []oracle.Identity
	// check is a request that needs signing in.
	check string
	// values fills in the skeleton's params, by name; the rest are 1. Each identity owns its own name.
	values map[string]string
	// owns and params are the keys that the skeleton asks for.
	owns, params []string
	// settings is the rest of the identities file.
	settings string
	// admin, if not empty, is the role that passes owner checks.
	admin string
	// serve starts a copy of the application, until the test ends.
	serve func(t *testing.T, files mutate.Files, work string, identities []oracle.Identity) oracle.App
	holes []hole
}

// A hole is a change to the code, with every failure that it must cause.
type hole struct {
	mutate.Removal
	want []string
}

// A verification is what the tests read of verify's JSON.
type verification struct {
	Metrics map[string]float64
	Cases   []struct {
		Identity, Method, Route, Ownership, Verdict, Note string
		Status                                            int
		Unproven                                          bool
	}
}

// failures has a line for each endpoint and verdict, with the callers whom it is about.
func (v verification) failures() []string {
	var lines []string
	for _, c := range v.Cases {
		if c.Verdict != "FN" && c.Verdict != "FP" {
			continue
		}
		head := strings.TrimSpace(fmt.Sprintf("%s %s %s %s", c.Verdict, c.Method, c.Route, c.Ownership)) + ":"
		i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, head) })
		if i < 0 {
			i, lines = len(lines), append(lines, head)
		}
		lines[i] += " " + c.Identity
	}
	return lines
}

func whocan(t *testing.T, status int, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := cli.New(&stdout, &stderr).Run(t.Context(), args); got != status {
		t.Errorf("whocan %s exited %d, want %d:\n%s", strings.Join(args, " "), got, status, &stderr)
	}
	return stdout.Bytes()
}

func (f flow) run(t *testing.T) {
	t.Helper()
	dir, work := local(t, "apps", f.app), cached(t, "runs", t.Name())
	must(t, os.RemoveAll(work))
	must(t, os.MkdirAll(work, 0o755))
	scan, drafted, reviewed := filepath.Join(work, "scan.json"), filepath.Join(work, "drafted.yaml"), filepath.Join(work, "reviewed.yaml")
	whocan(t, cli.ExitDone, "scan", dir, "--format", "json", "-o", scan)
	skeleton := whocan(t, cli.ExitDone, "policy", "init", dir, "-o", drafted, "--identities", "-")
	f.owns, f.params = keys(skeleton, `(?m)^      (\S+): \[\]$`), keys(skeleton, `(?m)^  (\S+):$`)
	draft, err := os.ReadFile(drafted)
	must(t, err)
	must(t, os.WriteFile(reviewed, f.review(draft), 0o644))
	for _, policy := range []string{drafted, reviewed} {
		whocan(t, cli.ExitDone, "policy", "check", policy, "--code", dir, "--strict")
	}
	files, err := mutate.Read(dir)
	must(t, err)

	t.Run("intact", func(t *testing.T) {
		verify := f.start(t, files, scan)
		for _, policy := range []string{drafted, reviewed} {
			v := verify(policy, cli.ExitDone)
			t.Logf("%s: %v", filepath.Base(policy), v.Metrics)
			for _, c := range v.Cases {
				if c.Unproven || c.Verdict != "TP" && c.Verdict != "TN" {
					t.Errorf("%s: %+v", filepath.Base(policy), c)
				}
			}
		}
	})
	for _, hole := range f.holes {
		t.Run(hole.Name, func(t *testing.T) {
			mutant, err := files.Without(hole.Removal)
			must(t, err)
			if diff := cmp.Diff(hole.want, f.start(t, mutant, scan)(reviewed, cli.ExitFailed).failures()); diff != "" {
				t.Errorf("failures (-want +got):\n%s", diff)
			}
		})
	}
}

func keys(skeleton []byte, pattern string) []string {
	var found []string
	for _, m := range regexp.MustCompile(pattern).FindAllSubmatch(skeleton, -1) {
		found = append(found, strings.Trim(string(m[1]), `"`))
	}
	return found
}

var suggestion = regexp.MustCompile(`(?m)^# (self_only:$|  - .*REVIEW: the code checks the owner)`)

// review does what the draft asks of its reader: it takes up the owner checks that the scan saw.
func (f flow) review(draft []byte) []byte {
	reviewed := suggestion.ReplaceAll(draft, []byte("$1"))
	if f.admin != "" {
		role := "roles:\n  " + f.admin + ":\n"
		reviewed = bytes.Replace(reviewed, []byte(role), []byte(role+"    permissions: [rbac_admin]\n"), 1)
	}
	return reviewed
}

// start serves the files, and returns a function that verifies them against a policy.
func (f flow) start(t *testing.T, files mutate.Files, scan string) func(policy string, status int) verification {
	t.Helper()
	work := cached(t, "runs", t.Name())
	must(t, os.MkdirAll(work, 0o755))
	app := f.serve(t, files, work, f.identities)
	identities := filepath.Join(work, "identities.yaml")
	must(t, os.WriteFile(identities, f.identitiesFile(t, app), 0o600))
	return func(policy string, status int) (v verification) {
		t.Helper()
		report := whocan(t, status, "verify", "--policy", policy, "--identities", identities, "--endpoints", scan,
			"--target", app.URL, "--allow-writes", "--rate", "0", "--concurrency", "4", "--timeout", "1m", "--format", "json")
		must(t, os.WriteFile(filepath.Join(work, filepath.Base(policy)+".json"), report, 0o644))
		must(t, json.Unmarshal(report, &v))
		return v
	}
}

func (f flow) identitiesFile(t *testing.T, app oracle.App) []byte {
	t.Helper()
	var identities []any
	for _, id := range f.identities {
		if !id.SignedIn {
			continue
		}
		permissions, owns := id.Permissions, map[string]string{}
		if id.Superuser {
			permissions = []string{"*"}
		}
		for _, key := range f.owns {
			owns[key] = id.Name
		}
		identities = append(identities, map[string]any{
			"name": id.Name, "roles": id.Roles, "permissions": permissions, "headers": single(app, id.Name), "owns": owns, "check": f.check,
		})
	}
	params := map[string]string{}
	for _, key := range f.params {
		if params[key] = f.values[key]; params[key] == "" {
			params[key] = "1"
		}
	}
	file, err := yaml.Marshal(map[string]any{"identities": identities, "headers": single(app, "anonymous"), "params": params})
	must(t, err)
	return append(file, f.settings...)
}

func single(app oracle.App, user string) map[string]string {
	headers := map[string]string{}
	for name := range app.Headers[user] {
		headers[name] = app.Headers[user].Get(name)
	}
	return headers
}
