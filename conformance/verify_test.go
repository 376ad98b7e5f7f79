//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
)

func plant(name, file, old, replacement string, want ...string) hole {
	return hole{mutate.Removal{Name: name, File: file, Old: old, New: replacement}, want}
}

// only keeps the named identities, so that the runs stay short.
func only(identities []oracle.Identity, names ...string) []oracle.Identity {
	return slices.DeleteFunc(slices.Clone(identities), func(id oracle.Identity) bool { return id.SignedIn && !slices.Contains(names, id.Name) })
}

func TestVerifySpring(t *testing.T) {
	t.Parallel()
	const expressions, security = "src/main/java/example/web/ExpressionController.java", "src/main/java/example/security/SecurityConfig.java"
	flow{
		app: "spring-mvc", identities: only(springIdentities, "member", "admin", "manager", "unprefixed", "manager-reader", "manager-writer"),
		check: "GET /shop/account", admin: "ADMIN", serve: serveSpring, values: map[string]string{"page": "welcome", "file": "other/a"},
		holes: []hole{
			plant("guard-removed", expressions, "    @PreAuthorize(MANAGERS)\n", "",
				"FN GET /shop/expressions/java-constant: anonymous member admin unprefixed"),
			plant("role-lowered", security, `"/api/orders/**").hasRole(Roles.ADMIN)`, `"/api/orders/**").hasAnyRole(Roles.ADMIN, Roles.MANAGER)`,
				"FN DELETE /shop/api/orders/{id}: manager manager-reader manager-writer"),
			plant("owner-check-dropped", expressions, " and (#username == authentication.name or hasRole('ADMIN'))", "",
				"FN GET /shop/expressions/own/{username} other: member manager unprefixed manager-reader manager-writer"),
			plant("allowed-role-refused", security, `"/api/users/*").hasAnyRole(Roles.ADMIN, Roles.MANAGER)`, `"/api/users/*").hasRole(Roles.MANAGER)`,
				"FP GET /shop/api/users/{user}: admin"),
		},
	}.run(t)
}

func serveSpring(t *testing.T, files mutate.Files, work string, identities []oracle.Identity) oracle.App {
	t.Helper()
	dir := filepath.Join(work, "app")
	must(t, files.Write(dir))
	var sources []string
	for name := range files {
		if strings.HasSuffix(name, ".java") {
			sources = append(sources, filepath.Join(dir, name))
		}
	}
	jvm, err := probe.NewJVM(t.Context(), probe.SpringBuild{
		Project: cached(t, "maven", "spring-mvc"), Sources: sources, Probes: local(t, "probes", "spring"), Work: work,
	})
	must(t, err)
	t.Cleanup(jvm.Stop)
	settings := map[string]string{"spring.config.location": "file:" + filepath.Join(dir, "src", "main", "resources") + "/"}
	app, err := jvm.Start("example.Application", settings, identities)
	must(t, err)
	return app
}

func TestVerifyDjango(t *testing.T) {
	t.Parallel()
	flow{
		app: "django", identities: only(djangoIdentities, "member", "editor", "staff-editor", "superuser"),
		check: "GET /api/v1/default/", serve: serveDjango, values: map[string]string{"year": "2024", "path": "/"},
		settings: `
requests: {"* /api/v1/*": {json: {title: Changed}}}
denied_when: {json: {error: request-refused}}
# One view writes and only then checks, so its 403 protects nothing.
allowed_when: {headers: {X-Probe-Wrote: "true"}}
`,
		holes: []hole{
			plant("guard-removed", "notes/api/views.py", "@permission_classes([IsAdminUser])\ndef", "def",
				"FN GET /api/v1/functions/staff/: member editor superuser", "FN POST /api/v1/functions/staff/: member editor superuser"),
			plant("role-lowered", "notes/api/viewsets.py", "classes = [IsAdminUser]", "classes = [IsEditor]",
				"FN DELETE /api/v1/by-action/{pk}/: editor"),
			plant("owner-check-dropped", "notes/api/viewsets.py", "[IsAuthenticated, IsOwner]", "[IsAuthenticated]",
				"FN GET /api/v1/profiles/{username}/ other: member editor staff-editor superuser",
				"FN PUT /api/v1/profiles/{username}/ other: member editor staff-editor superuser",
				"FN PATCH /api/v1/profiles/{username}/ other: member editor staff-editor superuser"),
			plant("allowed-role-refused", "notes/api/views.py", "[IsAdminUser | IsEditor]", "[IsAdminUser]",
				"FP GET /api/v1/either/: editor", "FP POST /api/v1/either/: editor"),
		},
	}.run(t)
}

func serveDjango(t *testing.T, files mutate.Files, work string, identities []oracle.Identity) oracle.App {
	t.Helper()
	dir := filepath.Join(work, "app")
	must(t, files.Write(dir))
	django, err := probe.NewDjango(t.Context(), probe.DjangoBuild{
		Python: cached(t, "venv", "bin", "python"), Launcher: local(t, "probes", "django", "serve.py"),
		Project: dir, Env: map[string]string{"DJANGO_SETTINGS_MODULE": "config.settings.production"}, Work: work,
	})
	must(t, err)
	t.Cleanup(django.Stop)
	app, err := django.Start(identities)
	must(t, err)
	return app
}

func TestVerifyExpress(t *testing.T) {
	t.Parallel()
	const users = "src/routes/api/users.js"
	flow{
		app: "express", identities: only(manyRolesEach(), "member", "admin", "editor", "flagged", "everything"),
		check: "GET /dashboard", serve: serveExpress,
		holes: []hole{
			plant("guard-removed", "src/routes/pages.js", "'/billing/refunds', staffOnly, ", "'/billing/refunds', ",
				"FN POST /billing/refunds: member admin editor"),
			plant("role-lowered", users, "requireRole(ADMIN), controller.list", "requireRole(ADMIN, 'editor'), controller.list",
				"FN GET /api/v1/users: editor"),
			plant("owner-check-dropped", users, "'/:id/orders', requireOwner, ", "'/:id/orders', ",
				"FN GET /api/v1/users/{id}/orders other: member admin editor flagged everything"),
			plant("allowed-role-refused", "src/routes/api/orders.js", "requireRole(ADMIN, EDITOR)", "requireRole(ADMIN)",
				"FP GET /api/v1/orders: editor", "FP PATCH /api/v1/orders/{orderId}: editor"),
		},
	}.run(t)
}

func serveExpress(t *testing.T, files mutate.Files, work string, identities []oracle.Identity) oracle.App {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", local(t, "probes", "node", "express.js"))
	cmd.Dir = filepath.Join(work, "app")
	must(t, files.Write(cmd.Dir))
	must(t, os.Symlink(cached(t, "node", "express", "node_modules"), filepath.Join(cmd.Dir, "node_modules")))
	app, stop, err := probe.Serve(cmd, filepath.Join(work, "server.log"), identities)
	must(t, err)
	t.Cleanup(stop)
	return app
}
