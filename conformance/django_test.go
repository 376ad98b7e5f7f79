//go:build conformance

package conformance

import (
	"maps"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
	"github.com/whocan-dev/whocan/internal/scan"
)

var djangoIdentities = []oracle.Identity{
	{Name: "anonymous"},
	user("member", "", ""),
	user("staff", "is_staff", ""),
	user("editor", "editors", ""),
	user("staff-editor", "is_staff editors", ""),
	user("viewer", "", "notes.view_note"),
	user("adder", "", "notes.add_note"),
	user("changer", "", "notes.change_note"),
	user("deleter", "", "notes.delete_note"),
	user("publisher", "", "notes.publish_note"),
	user("viewer-changer", "", "notes.view_note notes.change_note"),
	user("viewer-publisher", "", "notes.view_note notes.publish_note"),
	{Name: "superuser", Caller: user("", "is_superuser", "").Caller, Superuser: true},
}

var djangoValues = oracle.ByName(map[string][]string{
	"year":     {"2024"},
	"username": {oracle.Owner},
})

func TestDjango(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name string
		env  map[string]string
	}{
		// The scan is told nothing here, so it must find the settings that the project defaults to.
		{name: "production"},
		{name: "private", env: map[string]string{
			"DJANGO_SETTINGS_MODULE": "config.settings.private",
			"ENABLE_PREVIEWS":        "yes",
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			project := local(t, "apps", "django")
			check(t, scan.Options{Dir: project, Set: tc.env}, func(work string) oracle.Observation {
				env := map[string]string{"DJANGO_SETTINGS_MODULE": "config.settings.production"}
				maps.Copy(env, tc.env)
				django, err := probe.NewDjango(t.Context(), probe.DjangoBuild{
					Python:   cached(t, "venv", "bin", "python"),
					Launcher: local(t, "probes", "django", "serve.py"),
					Project:  project, Env: env, Work: work,
				})
				must(t, err)
				defer django.Stop()
				app, err := django.Start(djangoIdentities)
				must(t, err)
				observed, err := oracle.Observe(t.Context(), app, djangoIdentities, djangoValues)
				must(t, err)
				return observed
			})
		})
	}
}
