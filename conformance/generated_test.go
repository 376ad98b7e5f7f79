//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
	"github.com/whocan-dev/whocan/conformance/internal/ruleset"
	"github.com/whocan-dev/whocan/internal/scan"
)

// generatedIdentities hold every combination of what a generated rule can ask for.
var generatedIdentities = []oracle.Identity{
	{Name: "anonymous"},
	user("member", "", ""),
	user("admin", ruleset.Admin, ""),
	user("staff", ruleset.Staff, ""),
	user("reader", "", ruleset.Permission),
	user("admin-staff", ruleset.Admin+" "+ruleset.Staff, ""),
	user("admin-reader", ruleset.Admin, ruleset.Permission),
	user("staff-reader", ruleset.Staff, ruleset.Permission),
	user("everything", ruleset.Admin+" "+ruleset.Staff, ruleset.Permission),
}

// generatedLike is the application whose pom, and so whose libraries, the generated ones share.
const generatedLike = "spring-default"

// TestGenerated runs each rule set as a Boot application of its own. They are
// compiled together and take turns in one JVM, which makes each start cheap.
func TestGenerated(t *testing.T) {
	t.Parallel()
	var sets []ruleset.Set
	for _, seed := range seeds(t) {
		sets = append(sets, ruleset.Generate(seed))
	}
	build := probe.SpringBuild{
		Project: cached(t, "maven", generatedLike),
		Probes:  local(t, "probes", "spring"),
		Work:    cached(t, "generated"),
	}
	for _, set := range sets {
		build.Sources = append(build.Sources, writeSet(t, set)...)
	}
	// The JVM starts when it is first needed, since a comparison alone needs none.
	sharedJVM := sync.OnceValues(func() (*probe.JVM, error) {
		jvm, err := probe.NewJVM(t.Context(), build)
		if err == nil {
			t.Cleanup(jvm.Stop)
		}
		return jvm, err
	})

	for _, set := range sets {
		started := true
		t.Run(fmt.Sprint("seed-", set.Seed), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the rule set of seed %d (CONFORMANCE_SEEDS=%[1]d runs it alone):\n%s", set.Seed, set)
				}
			})
			dir := setDir(t, set)
			check(t, scan.Options{Dir: dir}, func(string) oracle.Observation {
				started = false
				jvm, err := sharedJVM()
				must(t, err)
				settings := map[string]string{"spring.config.location": "file:" + filepath.Join(dir, ruleset.SettingsFile)}
				app, err := jvm.Start(set.MainClass(), settings, generatedIdentities)
				must(t, err)
				started = true
				observed, err := oracle.Observe(t.Context(), app, generatedIdentities, set.Values)
				must(t, err)
				return observed
			})
		})
		if !started {
			t.Fatalf("the JVM ended at seed %d, so the later seeds were not tried", set.Seed)
		}
	}
}

func setDir(t *testing.T, set ruleset.Set) string {
	t.Helper()
	return cached(t, "generated", fmt.Sprint("seed-", set.Seed))
}

// writeSet writes a whole Maven project, and returns the paths of its Java files.
func writeSet(t *testing.T, set ruleset.Set) []string {
	t.Helper()
	pom, err := os.ReadFile(local(t, "apps", generatedLike, "pom.xml"))
	must(t, err)
	files := set.Files()
	files["pom.xml"] = strings.Replace(string(pom), generatedLike, "generated", 1)

	dir := setDir(t, set)
	must(t, os.RemoveAll(dir))
	var sources []string
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
		if filepath.Ext(name) == ".java" {
			sources = append(sources, path)
		}
	}
	return sources
}
