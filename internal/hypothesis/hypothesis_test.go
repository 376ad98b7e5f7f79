package hypothesis

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func benchOf(t *testing.T, archive *txtar.Archive, overlay []byte) *Bench {
	t.Helper()
	definitions := must(framework.Load(nil))
	if overlay != nil {
		f := framework.Parse(FileName, overlay, scan.CheckDefinition)
		if f.Err() != nil {
			t.Fatal(f.Err())
		}
		definitions = append(definitions, f.Definition)
	}
	return must(New(t.Context(), must(source.New("app", must(txtar.FS(archive)))), definitions, scan.Options{}))
}

// changes lists the rows that differ from the Base, each of which must be marked.
func changes(t *testing.T, b *Bench, result *matrix.Result) (rows []string) {
	t.Helper()
	for i := range result.Endpoints {
		e, before := &result.Endpoints[i], &b.Base.Endpoints[i]
		if changed := !e.Requirement.Equal(before.Requirement); changed != (e.Supposition != nil) {
			t.Errorf("%s went from %s to %s, with the mark %v", assess.Key(e), before.Requirement, e.Requirement, e.Supposition)
		} else if changed {
			rows = append(rows, assess.Key(e)+" "+e.Requirement.Brief())
		}
	}
	return rows
}

// A fixture's file "want" has hypotheses on a line, and under them every row that they change, or why they are rejected.
func TestFixtures(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive := must(txtar.ParseFile(file))
			b := benchOf(t, archive, nil)
			for c := range strings.SplitSeq("\n"+strings.TrimSpace(string(archive.Files[len(archive.Files)-1].Data)), "\n{") {
				if lines := strings.Split("{"+c, "\n\t"); c != "" {
					check(t, archive, b, lines[0], lines[1:])
				}
			}
		})
	}
}

func check(t *testing.T, archive *txtar.Archive, b *Bench, line string, want []string) {
	var proposed, accepted []framework.Hypothesis
	if err := json.Unmarshal([]byte("["+strings.ReplaceAll(line, "} {", "},{")+"]"), &proposed); err != nil {
		t.Fatal(err)
	}
	verdicts := must(b.Test(t.Context(), proposed))
	for _, v := range verdicts {
		if len(v.Endpoints) > 0 {
			accepted = Merge(accepted, []framework.Hypothesis{v.Hypothesis})
		}
	}
	if reason, rejected := strings.CutPrefix(want[0], "rejected: "); rejected {
		if accepted != nil || !strings.Contains(verdicts[0].Reason, reason) {
			t.Errorf("%s: %+v", line, verdicts[0])
		}
		return
	}
	result := must(b.Apply(t.Context(), accepted))
	if diff := cmp.Diff(want, changes(t, b, result)); diff != "" {
		t.Errorf("%s: %s\n%s", line, verdicts[0].Reason, diff)
	}
	later := benchOf(t, archive, must(b.Overlay(accepted)))
	if diff := cmp.Diff(result.Endpoints, must(later.Apply(t.Context(), later.Saved)).Endpoints, cmp.Comparer(access.Requirement.Equal)); diff != "" {
		t.Errorf("%s: the overlay gives another matrix:\n%s", line, diff)
	}
}

func TestAnOverlayIsTestedAgainAndDoesNotSpread(t *testing.T) {
	archive := must(txtar.ParseFile("testdata/flask.txtar"))
	b := benchOf(t, archive, nil)
	saved := must(b.Test(t.Context(), []framework.Hypothesis{{Name: "require_login", Effect: framework.Rejects}}))[0].Hypothesis
	saved.Endpoints = append(saved.Endpoints, framework.HypothesisEndpoint{Method: "GET", Route: "/own"})
	archive.Files[0].Data = []byte(strings.NewReplacer("@require_login\ndef plain", "def plain", "@bouncer", "@require_login").Replace(string(archive.Files[0].Data)))

	later := benchOf(t, archive, must(b.Overlay([]framework.Hypothesis{saved})))
	result := must(later.Apply(t.Context(), later.Saved))
	if diff := cmp.Diff([]string{"GET /both authenticated and unknown"}, changes(t, later, result)); diff != "" {
		t.Error(diff)
	}
	if !slices.ContainsFunc(result.Diagnostics, func(d matrix.Diagnostic) bool {
		return strings.Contains(d.Message, "does not hold for GET /plain, GET /own")
	}) {
		t.Errorf("the lapse is not reported: %v", result.Diagnostics)
	}
}

func TestAnAuditFollowsEndpointsThatRestOnAHypothesis(t *testing.T) {
	tree := must(source.New("app", must(txtar.FS(must(txtar.ParseFile("testdata/flask.txtar"))))))
	b := must(New(t.Context(), tree, must(framework.Load(nil)), scan.Options{Audit: true}))
	saved := must(b.Test(t.Context(), []framework.Hypothesis{{Name: "require_login", Effect: framework.Rejects}}))[0].Hypothesis
	result := must(b.Apply(t.Context(), []framework.Hypothesis{saved}))
	if len(changes(t, b, result)) == 0 {
		t.Fatal("the hypothesis changed nothing")
	}
	for i := range result.Endpoints {
		if e := &result.Endpoints[i]; e.Enforcement == nil {
			t.Errorf("%s has nothing for the audit to score", assess.Key(e))
		}
	}
}

func TestSettledVerdictsLeaveNoRoom(t *testing.T) {
	for _, effect := range []framework.Effect{framework.Rejects, framework.IsCredential} {
		for _, e := range []matrix.Endpoint{{Requirement: access.Public(), Explicit: true}, {Requirement: access.Authenticated()}, {Requirement: access.Role("A")}, {Requirement: access.Deny()}} {
			if leavesRoom(&e, framework.Hypothesis{Name: "gate.require_login", Effect: effect}) {
				t.Errorf("%s leaves room for %s", e.Requirement, effect)
			}
		}
	}
}
