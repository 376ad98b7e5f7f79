//go:build conformance

package conformance

import (
	"regexp"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/ginapp"
	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/internal/scan"
)

// ginIdentities hold every combination of what a generated guard can ask for.
var ginIdentities = holdersOf(
	ginapp.Editor, ginapp.Auditor, ginapp.AdminFlag,
	ginapp.Editor+" "+ginapp.Auditor, ginapp.Editor+" "+ginapp.AdminFlag, ginapp.Auditor+" "+ginapp.AdminFlag,
	ginapp.Editor+" "+ginapp.Auditor+" "+ginapp.AdminFlag,
)

// TestGeneratedGin scans each application as a module of its own. They are compiled into one binary to be run.
func TestGeneratedGin(t *testing.T) {
	t.Parallel()
	// The generated modules have the requirements of this one.
	like, err := mutate.Read(local(t, "apps", "gin"))
	must(t, err)
	goMod := regexp.MustCompile(`^module .*`).ReplaceAllString(like["go.mod"], "module "+ginapp.Module)

	var generated []ginapp.App
	modules := map[string]mutate.Files{}
	for _, seed := range seeds(t) {
		app := ginapp.Generate(seed)
		files := app.Files()
		files["go.mod"], files["go.sum"] = goMod, like["go.sum"]
		generated, modules[app.Name()] = append(generated, app), files
	}
	binary := sharedGoBinary(t, "gin", modules)

	for _, app := range generated {
		started := true
		t.Run(app.Name(), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the application of seed %d (CONFORMANCE_SEEDS=%[1]d runs it alone):\n%s", app.Seed, app)
				}
			})
			dir := cached(t, "generated-gin", app.Name())
			must(t, modules[app.Name()].Write(dir))
			check(t, scan.Options{Dir: dir}, func(string) oracle.Observation {
				started = false
				running, err := binary()
				must(t, err)
				served, err := running.Start(app.Name(), ginIdentities, map[string]string{"Authorization": "Bearer $key"})
				must(t, err)
				started = true
				observed, err := oracle.Observe(t.Context(), served, ginIdentities, goValues)
				must(t, err)
				return observed
			})
		})
		if !started {
			t.Fatalf("the binary ended at seed %d, so the later seeds were not tried", app.Seed)
		}
	}
}
