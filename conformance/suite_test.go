//go:build conformance

// Package conformance checks the scan against the real frameworks. Run it with
// conformance/run, and see docs/conformance.md.
package conformance

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/scan"
)

// check observes an application and then compares a scan with the saved
// observation. CONFORMANCE_STEP, if it is "observe" or "compare", picks one of the two.
// The observe function is given a folder for its files.
func check(t *testing.T, opts scan.Options, observe func(work string) oracle.Observation) {
	t.Helper()
	work := cached(t, "runs", t.Name())
	saved := filepath.Join(work, "observed.json")
	step := os.Getenv("CONFORMANCE_STEP")
	if step != "" && step != "observe" && step != "compare" {
		t.Fatalf(`CONFORMANCE_STEP is %q; want "observe", "compare" or nothing`, step)
	}
	if step != "compare" {
		must(t, os.RemoveAll(work))
		must(t, os.MkdirAll(work, 0o755))
		data, err := json.MarshalIndent(observe(work), "", "  ")
		must(t, err)
		must(t, os.WriteFile(saved, data, 0o644))
	}
	if step != "observe" {
		compare(t, saved, opts)
	}
}

func compare(t *testing.T, saved string, opts scan.Options) {
	t.Helper()
	data, err := os.ReadFile(saved)
	must(t, err)
	var observed oracle.Observation
	must(t, json.Unmarshal(data, &observed))
	result, err := scan.Run(t.Context(), opts)
	if err != nil {
		t.Fatalf("scanning %s: %v", opts.Dir, err)
	}
	if differences := oracle.Compare(observed, result.Endpoints); len(differences) > 0 {
		t.Errorf("the scan of %s differs from %s:\n%s", opts.Dir, saved, strings.Join(differences, "\n"))
	}
}

// seeds lists what CONFORMANCE_SEEDS names, as "7" or "1-200".
func seeds(t *testing.T) []uint64 {
	t.Helper()
	text := cmp.Or(os.Getenv("CONFORMANCE_SEEDS"), "1-200")
	from, to, _ := strings.Cut(text, "-")
	first, firstErr := strconv.ParseUint(from, 10, 32)
	last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 32)
	if firstErr != nil || lastErr != nil || first > last {
		t.Fatalf(`CONFORMANCE_SEEDS is %q; want a seed such as "7" or a range such as "1-200"`, text)
	}
	var list []uint64
	for seed := first; seed <= last; seed++ {
		list = append(list, seed)
	}
	return list
}

// cached gives a path in the folder that conformance/run fills.
func cached(t *testing.T, elements ...string) string {
	t.Helper()
	return local(t, "..", ".cache", "conformance", filepath.Join(elements...))
}

// local gives the absolute form of a path in this folder.
func local(t *testing.T, elements ...string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(elements...))
	must(t, err)
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// user makes a signed-in identity from its roles and permissions, each list separated by spaces.
func user(name, roles, permissions string) oracle.Identity {
	return oracle.Identity{Name: name, Caller: access.Caller{
		SignedIn: true, Roles: strings.Fields(roles), Permissions: strings.Fields(permissions),
	}}
}
