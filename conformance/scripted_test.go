//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
)

func TestFlask(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "flask", pythonRunner("flask", oneRoleEach("is_admin")))
}

func TestFastAPI(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "fastapi", pythonRunner("fastapi", oneRoleEach("is_admin")))
}

func TestExpress(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "express", nodeRunner("express", manyRolesEach()))
}

func TestKoa(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "koa", nodeRunner("koa", oneRoleEach("isAdmin")))
}

func TestFastify(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "fastify", nodeRunner("fastify", manyRolesEach()))
}

func TestNestJS(t *testing.T) {
	t.Parallel()
	checkWithMutants(t, "nestjs", nodeRunner("nestjs", manyRolesEach()))
}

// oneRoleEach suits an application whose users have one role, and may have a flag as well.
// A token may carry the role as its scope.
func oneRoleEach(flag string) []oracle.Identity {
	return []oracle.Identity{
		{Name: "anonymous"},
		user("member", "", ""),
		user("admin", "admin", ""),
		user("editor", "editor", "editor"),
		user("flagged", flag, ""),
		user("flagged-admin", "admin "+flag, ""),
		user("flagged-editor", "editor "+flag, "editor"),
	}
}

// manyRolesEach suits an application whose users have a list of roles.
func manyRolesEach() []oracle.Identity {
	const flag = "isAdmin"
	return slices.Concat(oneRoleEach(flag), []oracle.Identity{
		user("admin-editor", "admin editor", ""),
		user("everything", "admin editor "+flag, ""),
	})
}

func pythonRunner(app string, identities []oracle.Identity) runner {
	return func(t *testing.T, dir, work string) oracle.Observation {
		t.Helper()
		python := cached(t, "python", app, "bin", "python")
		cmd := exec.CommandContext(t.Context(), python, "-B", local(t, "probes", "python", "serve_"+app+".py"))
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PYTHONPATH="+dir, "DATABASE="+filepath.Join(work, "users.sqlite3"))
		return observeScripted(t, cmd, work, identities)
	}
}

// nodeRunner runs a copy of the application, because an ES module finds its
// packages only in a node_modules folder above it.
func nodeRunner(app string, identities []oracle.Identity) runner {
	return func(t *testing.T, dir, work string) oracle.Observation {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "node", local(t, "probes", "node", app+".js"))
		cmd.Dir = workingCopy(t, dir, work)
		must(t, os.Symlink(cached(t, "node", app, "node_modules"), filepath.Join(cmd.Dir, "node_modules")))
		return observeScripted(t, cmd, work, identities)
	}
}

func observeScripted(t *testing.T, cmd *exec.Cmd, work string, identities []oracle.Identity) oracle.Observation {
	t.Helper()
	app, stop, err := probe.Serve(cmd, filepath.Join(work, "server.log"), identities)
	must(t, err)
	defer stop()
	// A user's ID is their name.
	values := oracle.ByName(map[string][]string{"id": {oracle.Owner}, "user_id": {oracle.Owner}})
	observed, err := oracle.Observe(t.Context(), app, identities, values)
	must(t, err)
	return observed
}
