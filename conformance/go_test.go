//go:build conformance

package conformance

import (
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
)

var goValues = oracle.ByName(map[string][]string{"username": {oracle.Owner}})

// fiberValues also tries the ending for which that application asks no key.
var fiberValues = oracle.ByName(map[string][]string{"username": {oracle.Owner}, "id": {"1", "schema"}})

func TestGo(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		framework string
		// roles has an entry for each user who holds any. IsAdmin is a flag.
		roles       []string
		credentials map[string]string
	}{
		{"nethttp", []string{"admin", "editor"},
			map[string]string{"Cookie": "$cookie", "Authorization": "Basic $basic"}},
		{"gin", []string{"admin", "editor", "admin editor"},
			map[string]string{"X-Token": "$token", "Authorization": "Basic $basic"}},
		{"echo", []string{"vet", "nurse", "IsAdmin", "vet IsAdmin", "nurse IsAdmin"},
			map[string]string{"Authorization": "Bearer $token", "X-API-Key": "$key"}},
		{"chi", []string{"maintainer", "triager", "IsAdmin", "maintainer IsAdmin", "triager IsAdmin"},
			map[string]string{"Authorization": "Bearer $token"}},
		{"gorilla", []string{"admin", "moderator", "admin moderator"},
			map[string]string{"Cookie": "$cookie", "X-API-Key": "$key"}},
		{"fiber", []string{"dispatcher", "driver", "IsAdmin", "dispatcher IsAdmin", "driver IsAdmin"},
			map[string]string{"X-API-Key": "$key", "Authorization": "Basic $basic"}},
	} {
		t.Run(tc.framework, func(t *testing.T) {
			apps, identities := withMutants(t, tc.framework), holdersOf(tc.roles...)
			binary, values := sharedGoBinary(t, tc.framework, apps), goValues
			if tc.framework == "fiber" {
				values = fiberValues
			}
			checkWithMutants(t, tc.framework, func(t *testing.T, dir, _ string) oracle.Observation {
				running, err := binary()
				must(t, err)
				app, err := running.Start(nameOfCopy(t, dir, apps), identities, tc.credentials)
				must(t, err)
				observed, err := oracle.Observe(t.Context(), app, identities, values)
				must(t, err)
				return observed
			})
		})
	}
}

// holdersOf gives the anonymous caller, a user with no role, and a user for each list of roles.
func holdersOf(roleLists ...string) []oracle.Identity {
	identities := []oracle.Identity{{Name: "anonymous"}, user("member", "", "")}
	for _, roles := range roleLists {
		identities = append(identities, user(strings.ReplaceAll(roles, " ", "-"), roles, ""))
	}
	return identities
}

// sharedGoBinary builds the binary when it is first needed, since a comparison alone needs none.
func sharedGoBinary(t *testing.T, framework string, apps map[string]mutate.Files) func() (*probe.GoBinary, error) {
	t.Helper()
	build := probe.GoBuild{Framework: framework, Apps: apps, Probes: local(t, "probes", "go"), Work: cached(t, "go", t.Name())}
	return sync.OnceValues(func() (*probe.GoBinary, error) {
		binary, err := probe.NewGoBinary(t.Context(), build)
		if err == nil {
			t.Cleanup(binary.Stop)
		}
		return binary, err
	})
}

// withMutants gives an application and each copy that checkWithMutants will ask to run.
func withMutants(t *testing.T, app string) map[string]mutate.Files {
	t.Helper()
	plan, err := mutate.Load(local(t, "mutations", app+".json"))
	must(t, err)
	files, err := mutate.Read(local(t, "apps", app))
	must(t, err)
	apps := map[string]mutate.Files{"original": files}
	apps["renamed"], err = files.Renamed(plan.Guards)
	must(t, err)
	for _, removal := range plan.Removals {
		apps["without-"+removal.Name], err = files.Without(removal)
		must(t, err)
	}
	return apps
}

// nameOfCopy finds the application that has the same files as a folder.
func nameOfCopy(t *testing.T, dir string, apps map[string]mutate.Files) string {
	t.Helper()
	files, err := mutate.Read(dir)
	must(t, err)
	for name, app := range apps {
		if maps.Equal(app, files) {
			return name
		}
	}
	t.Fatalf("%s was not compiled", dir)
	return ""
}
