//go:build conformance

package conformance

import (
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
	"github.com/whocan-dev/whocan/internal/scan"
)

var springIdentities = []oracle.Identity{
	{Name: "anonymous"},
	user("member", "", ""),
	user("admin", "ADMIN", ""),
	user("manager", "MANAGER", ""),
	user("reader", "", "orders:read"),
	user("writer", "", "orders:write"),
	user("unprefixed", "", "ADMIN"),
	user("admin-manager", "ADMIN MANAGER", ""),
	user("admin-reader", "ADMIN", "orders:read"),
	user("manager-reader", "MANAGER", "orders:read"),
	user("manager-writer", "MANAGER", "orders:write"),
	user("everything", "ADMIN MANAGER", "orders:read orders:write"),
}

// springValues tries both sides of each rule that covers a part of a route.
var springValues = oracle.ByName(map[string][]string{
	"document": {"secret", "other"},
	"page":     {"welcome", "other"},
	"user":     {"count", "other"},
	"file":     {"/private/a", "/other/a"},
	"username": {oracle.Owner},
})

func TestSpring(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name, app string
		settings  map[string]string
		csrf      bool
	}{
		{name: "mvc", app: "spring-mvc"},
		{name: "mvc-dev", app: "spring-mvc", settings: map[string]string{
			"spring.profiles.active": "dev",
			"shop.signup.open":       "true",
			"shop.metrics.open":      "true",
			"shop.search-path":       "find",
		}},
		{name: "openapi", app: "spring-openapi"},
		{name: "security5", app: "spring-security5"},
		{name: "security7", app: "spring-security7"},
		{name: "webflux", app: "spring-webflux"},
		{name: "default", app: "spring-default", csrf: true},
		{name: "unsecured", app: "spring-unsecured"},
		{name: "interception", app: "spring-interception"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			check(t, scan.Options{Dir: local(t, "apps", tc.app), Set: tc.settings}, func(work string) oracle.Observation {
				jvm, err := probe.NewJVM(t.Context(), probe.SpringBuild{
					Project: cached(t, "maven", tc.app), Probes: local(t, "probes", "spring"), Work: work,
				})
				must(t, err)
				defer jvm.Stop()
				app, err := jvm.Start("example.Application", tc.settings, springIdentities)
				must(t, err)
				if tc.csrf {
					must(t, probe.AddCSRFTokens(t.Context(), app, springIdentities))
				}
				observed, err := oracle.Observe(t.Context(), app, springIdentities, springValues)
				must(t, err)
				return observed
			})
		})
	}
}

// TestJava covers the applications that guard their routes without Spring Security. One JVM compiles and runs each with its mutants.
func TestJava(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		app string
		// store is true of an application that declares a store of users, which a probe implements.
		store bool
	}{{"spring-custom", true}, {"spring-jersey", true}, {"spring-shiro", false}} {
		t.Run(tc.app, func(t *testing.T) {
			run, sources := inOneJVM(t, tc.app), probe.Sources{Main: "example.Application"}
			if tc.store {
				sources.Main, sources.More = sources.Main+",store.Store", []string{local(t, "probes", "spring", "store", "Store.java")}
			}
			checkWithMutants(t, tc.app, func(t *testing.T, dir, work string) oracle.Observation {
				sources.Dir = dir
				return run(t, work, sources)
			})
		})
	}
}

// inOneJVM gives a function that compiles and observes copies of an application, one after another.
func inOneJVM(t *testing.T, app string) func(sub *testing.T, work string, sources probe.Sources) oracle.Observation {
	var jvm *probe.JVM
	return func(sub *testing.T, work string, sources probe.Sources) oracle.Observation {
		if jvm == nil {
			started, err := probe.NewJVM(t.Context(), probe.SpringBuild{
				Project: cached(t, "maven", app), LibrariesOnly: true, Probes: local(t, "probes", "spring"), Work: work,
			})
			must(sub, err)
			jvm = started
			t.Cleanup(jvm.Stop)
		}
		running, err := jvm.StartFrom(sources, springIdentities)
		must(sub, err)
		observed, err := oracle.Observe(sub.Context(), running, springIdentities, springValues)
		must(sub, err)
		return observed
	}
}
