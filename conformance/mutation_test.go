//go:build conformance

package conformance

import (
	"reflect"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/internal/scan"
)

// A runner observes the application in dir, which may be a mutated copy. It keeps its own files in work.
type runner func(t *testing.T, dir, work string) oracle.Observation

// checkWithMutants checks conformance/apps/APP and the copies that conformance/mutations/APP.json
// describes, in the subtests "original", "without-NAME" and "renamed".
func checkWithMutants(t *testing.T, app string, run runner) {
	t.Helper()
	dir := local(t, "apps", app)
	plan, err := mutate.Load(local(t, "mutations", app+".json"))
	must(t, err)
	files, err := mutate.Read(dir)
	must(t, err)

	// The original is run once, by whichever subtest needs it first.
	var original oracle.Observation
	observeOriginal := func(t *testing.T, work string) oracle.Observation {
		if original.Rows == nil {
			original = run(t, dir, work)
		}
		return original
	}
	checkMutant := func(t *testing.T, mutant mutate.Files, wantSame bool) {
		copied := cached(t, "mutants", t.Name())
		must(t, mutant.Write(copied))
		check(t, scan.Options{Dir: copied}, func(work string) oracle.Observation {
			observed := run(t, copied, work)
			switch same := reflect.DeepEqual(observed, observeOriginal(t, t.TempDir())); {
			case same && !wantSame:
				t.Error("the removal changes nothing in the running application, so it tests nothing")
			case !same && wantSame:
				t.Error("renaming changed the running application; is a guard's name also a word in a path or a role?")
			}
			return observed
		})
	}

	t.Run("original", func(t *testing.T) {
		check(t, scan.Options{Dir: dir}, func(work string) oracle.Observation { return observeOriginal(t, work) })
	})
	for _, removal := range plan.Removals {
		t.Run("without-"+removal.Name, func(t *testing.T) {
			mutant, err := files.Without(removal)
			must(t, err)
			checkMutant(t, mutant, false)
		})
	}
	t.Run("renamed", func(t *testing.T) {
		mutant, err := files.Renamed(plan.Guards)
		must(t, err)
		checkMutant(t, mutant, true)
	})
}
