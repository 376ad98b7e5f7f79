package scan

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/guards"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/source"
)

// registeredScan finds the services of the frameworks whose applications are objects that a program makes as it starts.
// One program may use several of them together.
type registeredScan struct {
	*scanner
	framework.RegisteredRouting
	makesApplication, makesRoutes *regexp.Regexp
	// creators are the files that may make an application, and routing those that may hold routes or make one.
	creators []string
	routing  map[string]bool
	leading  map[string]*leading
	found    []*application
}

// A run is one way in which a program was started.
type run struct {
	root, entry string
	log         *program.Log
	machine     *eval.Machine
	judge       *guards.Judge
	registry    *routes.Registry
	environment *environment
	unmounted   []*routes.Router
}

// An application is the routes that one run serves together.
type application struct {
	*run
	table *routes.Table
	keys  map[string]bool
}

// Paths that hold these are no part of a service. Examples count only if there is nothing else.
var (
	notServed = lazyregexp.New(`(^|/)(test|__tests__|__mocks__|e2e|spec|cypress|fixtures|mocks?|benchmarks?|testutils?|testing)/|(^|/)(test_[^/]*|[^/]*_test|conftest|tests)\.\w+$`)
	examples  = lazyregexp.New(`(^|/)(_?examples?|samples?|demos?|docs?|docs_src|scripts|tools|hack|contrib|templates)/`)
)

func (s *scanner) registered() error {
	r := &registeredScan{scanner: s, routing: map[string]bool{}}
	for _, d := range s.profile.Definitions {
		if routing := d.Architecture.Routing; routing != nil && routing.Registered != nil {
			r.Applications = append(r.Applications, routing.Registered.Applications...)
			r.Routers = append(r.Routers, routing.Registered.Routers...)
			r.Launchers = append(r.Launchers, routing.Registered.Launchers...)
			r.SettingsFiles = append(r.SettingsFiles, routing.Registered.SettingsFiles...)
		}
	}
	if len(r.Applications) == 0 {
		return nil
	}
	r.makesApplication, r.makesRoutes = anyOf(r.Applications), anyOf(slices.Concat(r.Applications, r.Routers))
	makesRoutes := program.Matching(r.makesRoutes)
	routing := s.files.Containing(slices.DeleteFunc(s.files.Under("."), notServed().MatchString), func(text []byte) bool { return makesRoutes(text) && !source.Minified(text) })
	for _, file := range routing {
		r.routing[file] = true
	}
	creators := s.files.Containing(routing, program.Matching(r.makesApplication))
	s.files.Prefetch(routing...)
	for _, withExamples := range []bool{false, true} {
		r.creators = slices.DeleteFunc(slices.Clone(creators), func(file string) bool { return examples().MatchString(file) != withExamples })
		r.leading = map[string]*leading{}
		if err := r.startAll(); err != nil {
			return err
		}
		if len(r.found) > 0 || len(s.result.Services) > 0 {
			break
		}
	}
	s.files.Tree.Release() // The searches are over, and requests need the room.
	for _, app := range r.found {
		if err := r.service(app); err != nil {
			return err
		}
	}
	r.reportUnreached(routing)
	return nil
}

func anyOf(patterns []string) *regexp.Regexp {
	return regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")") // The loader has compiled each once.
}

// start runs a program on a machine of its own, and keeps the applications that are new. It returns nil if the scan was cancelled.
func (r *registeredScan) start(root, entry string, begin func(*run)) *run {
	if r.ctx.Err() != nil {
		return nil
	}
	p := program.NewDynamic(r.files, root, r.summaries())
	p.Log = program.NewLog() // What a run says counts only if its applications do.
	m := eval.New(p, r.profile)
	m.Entry = entry
	m.Matters = func(file, function string) bool {
		return r.routing[file] || file == entry || r.leadingTo(root).functions[[2]string{file, function}]
	}
	started := &run{root: root, entry: entry, log: p.Log, machine: m, judge: guards.New(m, nil), registry: routes.NewRegistry(m), environment: newEnvironment(m, r.opts.Set)}
	for _, name := range r.SettingsFiles {
		started.environment.files = append(started.environment.files, path.Join(root, name))
	}
	begin(started)
	m.CallBack(m.Refers, func() bool { return false })
	if !started.registry.Served() {
		m.CallBack(func(fn *eval.Func) bool { return r.files.Linker() != nil && r.leadingTo(root).reaches(fn.Decl) }, started.registry.Served)
		m.CallBack(m.Refers, func() bool { return false })
	}
	tables, unmounted := started.registry.Tables()
	if len(tables) == 0 && started.registry.Made() {
		// What loads the routes was not seen, though they may add themselves to the application.
		r.loadRouting(started)
		tables, unmounted = started.registry.Tables()
	}
	if started.unmounted = unmounted; len(tables) == 0 && m.Starved {
		r.log.Merge(started.log) // It says why there are none.
	}
	slices.SortStableFunc(tables, func(a, b *routes.Table) int { return len(b.Routes) - len(a.Routes) })
	for _, table := range tables {
		r.keep(&application{run: started, table: table, keys: keysOf(table)})
	}
	return started
}

func keysOf(table *routes.Table) map[string]bool {
	keys := map[string]bool{}
	for _, route := range table.Routes {
		keys[fmt.Sprint(route.Site, route.Methods, path.Base(route.Forms[0].String()))] = true
	}
	return keys
}

// keep adds an application unless one that was found holds all its routes, and drops those whose routes it holds.
func (r *registeredScan) keep(app *application) {
	within := func(part, whole *application) bool {
		return (part.run != whole.run || maps.Equal(part.keys, whole.keys)) && !slices.ContainsFunc(slices.Collect(maps.Keys(part.keys)), func(key string) bool { return !whole.keys[key] })
	}
	if !slices.ContainsFunc(r.found, func(other *application) bool { return within(app, other) }) {
		r.found = append(slices.DeleteFunc(r.found, func(other *application) bool { return within(other, app) }), app)
	}
}

// loadRouting runs the files of a run's project that may hold routes and that nothing has loaded.
func (r *registeredScan) loadRouting(started *run) {
	for _, file := range r.files.Under(started.root) {
		if r.routing[file] && !slices.Contains(r.creators, file) && !examples().MatchString(file) && r.rootOf(file) == started.root {
			if module := r.moduleAt(started, file); module != nil {
				started.machine.Start(module, false)
			}
		}
	}
}

func (r *registeredScan) service(app *application) error {
	m, main := app.machine, r.found[slices.IndexFunc(r.found, func(other *application) bool { return other.run == app.run })] == app
	svc := &service{name: path.Base(path.Join(r.result.Name, app.root)), dir: app.root, machine: m, judge: app.judge, table: app.table}
	if dir := path.Dir(app.entry); dir != app.root && slices.ContainsFunc(r.found, func(other *application) bool { return other.root == app.root && other.run != app.run }) {
		svc.name = path.Base(dir)
	}
	svc.uses = func(d *framework.Definition) bool {
		// A guess at an unseen base class may load the summary of a framework of another kind.
		routing := d.Architecture.Routing
		return (routing == nil || routing.Programmed == nil) && slices.ContainsFunc(d.Detection.Imports, m.Loaded)
	}
	for _, at := range m.PassedBroken {
		if reason := "set-up code" + eval.Place(at) + " has a syntax error"; r.routing[at.File] && len(svc.mayClose) == 0 {
			svc.mayClose = append(svc.mayClose, reason)
		}
	}
	for _, route := range app.table.Routes {
		if route.Unresolved && !route.Tentative {
			app.log.Add(matrix.Unresolved, route.Site, "A part of the route %s could not be worked out.", route.Forms[0])
		}
	}
	if main && !slices.ContainsFunc(r.found, func(other *application) bool { return other.root == app.root && other.run != app.run }) {
		r.reportUnmounted(app)
	}
	err := r.add(svc)
	app.environment.report(app.log, app.entry)
	r.log.Merge(app.log)
	return err
}
