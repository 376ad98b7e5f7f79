package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// This file tells of the routes that code registers and that no application was seen to serve.

// reportUnmounted tells of the routers that no application leads to. Those that may be mounted in a way that was not followed are listed too.
func (r *registeredScan) reportUnmounted(app *application) {
	m := app.machine
	r.loadRouting(app.run)
	_, unmounted := app.registry.Tables()
	loose, listed := app.registry.Loose(unmounted), map[matrix.Location]bool{}
	for _, other := range r.found {
		for _, route := range other.table.Routes {
			listed[route.Site] = true
		}
	}
	for _, router := range unmounted {
		table := loose[router]
		if table == nil || !slices.ContainsFunc(table.Routes, func(route *routes.Route) bool { return !listed[route.Site] }) {
			continue
		}
		first := strings.TrimPrefix(table.Routes[0].Forms[0].String(), "/"+urlpath.Unresolved)
		how := cmp.Or(m.EscapedTo(router.Object), m.LostModule)
		if how == "" {
			app.log.Add(matrix.Unresolved, router.Site, "This router is never seen mounted, so its routes (%d, such as %s) are not listed.", len(table.Routes), cmp.Or(first, "/"))
			continue
		}
		app.log.Add(matrix.Unresolved, router.Site, "This router is never seen mounted, though %s may mount it. Its routes are listed with an unresolved prefix.", how)
		for _, route := range table.Routes {
			route.Loose = true
			app.table.Routes = append(app.table.Routes, route)
		}
	}
}

var spellsPath = lazyregexp.New(`[(\[]\s*["'\x60]/`)

// reportUnreached tells of the files in an application's project that look as if they held routes, but whose code never came near a router.
func (r *registeredScan) reportUnreached(files []string) {
	reached := map[string]bool{}
	for _, app := range r.found {
		for _, route := range app.table.Routes {
			reached[route.Site.File] = true
		}
	}
	files = slices.DeleteFunc(r.files.Containing(files, program.Matching(spellsPath())), func(file string) bool {
		return reached[file] || examples().MatchString(file) || slices.ContainsFunc(r.found, func(app *application) bool { return app.machine.Touched(file) })
	})
	for _, d := range r.profile.Definitions {
		routing := d.Architecture.Routing
		if routing == nil || routing.Registered == nil || len(routing.Registered.Routers) == 0 {
			continue
		}
		var roots []string
		for _, app := range r.found {
			if slices.ContainsFunc(d.Detection.Imports, app.machine.Loaded) {
				roots = append(roots, app.root)
			}
		}
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !slices.Contains(roots, r.rootOf(file)) })
		own = r.files.Containing(r.files.Containing(own, program.Mentioning(d.Detection.Imports...)), program.Matching(anyOf(routing.Registered.Routers)))
		if len(own) > 0 {
			r.log.Add(matrix.Unresolved, matrix.Location{File: own[0]},
				"This file seems to register routes with %s, but no call that leads there was followed, so they are not listed. Files like it, in all: %d.", d.Name, len(own))
		}
	}
}
