//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
)

func TestRails(t *testing.T) {
	t.Parallel()
	identities := []oracle.Identity{{Name: "anonymous"}, user("member", "", ""), user("admin", "admin", ""), user("editor", "editor", "")}
	checkWithMutants(t, "rails", func(t *testing.T, dir, work string) oracle.Observation {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "ruby", local(t, "probes", "ruby", "serve_rails.rb"))
		cmd.Dir = workingCopy(t, dir, work)
		cmd.Env = append(os.Environ(), "RAILS_ENV=production", "DATABASE_URL=sqlite3:"+filepath.Join(work, "users.sqlite3"))
		return observeNumbered(t, cmd, work, identities)
	})
}

func TestLaravel(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "laravel", func(t *testing.T, dir, work string) oracle.Observation {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "php", "-d", "display_errors=stderr", local(t, "probes", "php", "serve_laravel.php"))
		cmd.Dir = workingCopy(t, dir, work)
		must(t, os.Mkdir(filepath.Join(cmd.Dir, "bootstrap", "cache"), 0o755))
		cmd.Env = append(os.Environ(), "DATABASE="+filepath.Join(work, "users.sqlite3"))
		return observeNumbered(t, cmd, work, oneRoleEach("is_admin"))
	})
}

// TestASPNETCore calls the compiler itself, which needs no packages and is quicker than a build.
func TestASPNETCore(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "aspnetcore", func(t *testing.T, dir, work string) oracle.Observation {
		t.Helper()
		sdk, program := cached(t, "dotnet", "lib", "dotnet"), filepath.Join(work, "Shop.dll")
		dotnet := func(args ...string) *exec.Cmd {
			cmd := exec.CommandContext(t.Context(), filepath.Join(sdk, "dotnet"), args...)
			cmd.Dir = work
			cmd.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_TieredPGO=0", "ASPNETCORE_URLS=http://127.0.0.1:0")
			return cmd
		}
		args := append(glob(t, sdk, "sdk/*/Roslyn/bincore/csc.dll"), "-nologo", "-warnaserror", "-warn:9999", "-out:"+program, local(t, "probes", "dotnet", "Probe.cs"))
		for _, library := range glob(t, sdk, "packs/Microsoft.*.App.Ref/*/ref/*/*.dll") {
			args = append(args, "-reference:"+library)
		}
		if output, err := dotnet(append(args, glob(t, dir, "*.cs")...)...).CombinedOutput(); err != nil {
			t.Fatalf("compiling %s: %v\n%s", dir, err, output)
		}
		const runtime = `{"runtimeOptions": {"framework": {"name": "Microsoft.AspNetCore.App", "version": "10.0.0"}}}`
		must(t, os.WriteFile(filepath.Join(work, "Shop.runtimeconfig.json"), []byte(runtime), 0o644))
		return observeNumbered(t, dotnet(program), work, manyRolesEach())
	})
}

func glob(t *testing.T, dir, pattern string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(dir, pattern))
	if must(t, err); len(found) == 0 {
		t.Fatalf("%s has no %s; conformance/run installs what the tests need", dir, pattern)
	}
	return found
}

// workingCopy serves an application that writes beside its source, or that needs files there.
func workingCopy(t *testing.T, dir, work string) string {
	t.Helper()
	files, err := mutate.Read(dir)
	must(t, err)
	copied := filepath.Join(work, "app")
	must(t, files.Write(copied))
	return copied
}

// observeNumbered suits an application in which every record has the ID 1.
func observeNumbered(t *testing.T, cmd *exec.Cmd, work string, identities []oracle.Identity) oracle.Observation {
	t.Helper()
	app, stop, err := probe.Serve(cmd, filepath.Join(work, "server.log"), identities)
	must(t, err)
	defer stop()
	observed, err := oracle.Observe(t.Context(), app, identities, oracle.ByName(nil))
	must(t, err)
	return observed
}
