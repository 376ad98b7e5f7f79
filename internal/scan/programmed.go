package scan

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/guards"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
)

// programmedScan finds the services of a framework whose routes are registered by code.
type programmedScan struct {
	*scanner
	definition *framework.Definition
	*framework.ProgrammedRouting
}

// A project is where a service's imports start, and the module that holds its settings or, failing that, its routes.
type project struct {
	root, settings, routes string
	// from is the file that names the settings.
	from string
}

func (s *scanner) programmed(d *framework.Definition) error {
	p := &programmedScan{s, d, d.Architecture.Routing.Programmed}
	projects := p.launched()
	if len(projects) == 0 {
		projects = p.unlaunched()
	}
	for _, found := range projects {
		if err := p.service(found, slices.ContainsFunc(projects, func(other project) bool { return other != found && other.root == found.root })); err != nil {
			return err
		}
	}
	return nil
}

func (p *programmedScan) named(name string) []string {
	return slices.DeleteFunc(p.files.Under("."), func(file string) bool { return path.Base(file) != name })
}

// launched finds the projects whose launchers name a settings module. A server's launcher is believed before a developer's.
func (p *programmedScan) launched() (projects []project) {
	naming := regexp.MustCompile(`(?m)^[^#\n]*(?:\(\s*)?["']` + regexp.QuoteMeta(p.SettingsVariable) + `["'][^"']{1,80}(?:["'][A-Z_]+["'][^"']{1,40})?["']([\w.]+)["']`)
	for _, launcher := range p.Launchers {
		for _, file := range p.named(launcher) {
			text, _ := p.files.Tree.Read(file) // An unreadable launcher names nothing.
			match := naming.FindSubmatch(text)
			if match == nil {
				continue
			}
			found := project{settings: string(match[1]), from: file}
			if found.root = p.rootOf(found.settings, path.Dir(file)); found.root == "" {
				continue
			}
			top, _, _ := strings.Cut(found.settings, ".")
			if !slices.ContainsFunc(projects, func(other project) bool {
				return other.root == found.root && (strings.HasPrefix(other.settings+".", top+".") || launcher != p.Launchers[0])
			}) {
				projects = append(projects, found)
			}
		}
	}
	return projects
}

// rootOf finds the folder from which a module can be imported: one above a launcher, or one just below it.
func (p *programmedScan) rootOf(module, near string) string {
	holds := func(root string) bool {
		return p.files.ModuleUnder(root, module) != "" || len(p.files.Under(path.Join(root, strings.ReplaceAll(module, ".", "/")))) > 0
	}
	for dir := near; ; dir = path.Dir(dir) {
		if holds(dir) {
			return dir
		}
		if dir == "." {
			break
		}
	}
	for _, file := range p.files.Under(near) {
		if below, _, nested := strings.Cut(strings.TrimPrefix(file, near+"/"), "/"); nested && holds(path.Join(near, below)) {
			return path.Join(near, below)
		}
	}
	return ""
}

// unlaunched finds projects by their settings files or, with none, by the route files that no other includes.
func (p *programmedScan) unlaunched() (projects []project) {
	assignment := regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(p.SettingsMarker) + `\s*=\s*["']([\w.]+)["']`)
	for _, file := range p.files.Containing(p.files.Under("."), program.Matching(assignment)) {
		text, _ := p.files.Tree.Read(file) // It was read a moment ago.
		root := p.rootOf(string(assignment.FindSubmatch(text)[1]), path.Dir(file))
		if root != "" && !slices.ContainsFunc(projects, func(other project) bool { return other.root == root }) {
			projects = append(projects, project{root: root, settings: p.moduleOf(root, file), from: file})
		}
	}
	if len(projects) > 0 {
		return projects
	}
	files := p.files.Containing(p.named(p.RoutesFile), func(text []byte) bool { return bytes.Contains(text, []byte(p.RoutesMarker)) })
	for _, file := range files {
		tail := []byte(strings.TrimSuffix(path.Base(path.Dir(file))+"."+p.RoutesFile, p.files.Language.Extension))
		others := slices.DeleteFunc(slices.Clone(files), func(other string) bool { return other == file })
		if path.Dir(file) == "." || len(p.files.Containing(others, func(text []byte) bool { return bytes.Contains(text, tail) })) == 0 {
			root := path.Dir(path.Dir(file))
			projects = append(projects, project{root: root, routes: p.moduleOf(root, file), from: file})
		}
	}
	return projects
}

func (p *programmedScan) moduleOf(root, file string) string {
	if !strings.HasPrefix(file, root+"/") && root != "." {
		file = path.Base(file)
	}
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(file, root+"/"), p.files.Language.Extension), "/", ".")
}

// production swaps a settings module that is meant for development, or that is only a part, for the production one.
func (p *programmedScan) production(m *eval.Machine, found project) string {
	if given := p.opts.Set[p.SettingsVariable]; given != "" && m.Module(given) != nil {
		return given
	} else if given != "" {
		p.log.Add(matrix.Unresolved, matrix.Location{File: found.from}, "The settings module %s is not in this project, so %s is used.", given, found.settings)
	}
	last := program.SimpleName(found.settings)
	parent := strings.TrimSuffix(found.settings, last)
	var candidates []string
	for _, name := range p.Production {
		if slices.ContainsFunc(p.Development, func(word string) bool { return strings.Contains(last, word) }) || !slices.Contains(p.Launchers, path.Base(found.from)) {
			candidates = append(candidates, parent+name)
		}
	}
	candidates = append(candidates, found.settings)
	for _, name := range slices.Concat(p.Production, p.Shared) {
		candidates = append(candidates, found.settings+"."+name, parent+name)
	}
	for _, name := range candidates {
		if module := m.Module(name); module != nil && m.Call(m.Builtin("defines"), eval.With(module, p.SettingsMarker)) != eval.False {
			if name != found.settings || last != "settings" {
				p.log.Add(matrix.Assumed, matrix.Location{File: module.Path}, "The settings are taken from %s; use --set %s=MODULE to choose others.", name, p.SettingsVariable)
			}
			return name
		}
	}
	return found.settings
}

func (p *programmedScan) service(found project, sharing bool) error {
	routing := p.definition.Architecture.Routing
	m := eval.New(program.NewDynamic(p.files, found.root, p.summaries()), p.profile)
	svc := &service{name: path.Base(path.Join(p.result.Name, found.root)), dir: found.root, machine: m, judge: guards.New(m, routing)}
	if sharing {
		svc.name, _, _ = strings.Cut(found.settings+found.routes, ".")
	}
	svc.uses = func(d *framework.Definition) bool {
		return d == p.definition || slices.ContainsFunc(d.Detection.Imports, m.Loaded)
	}
	// The route files, and most of what they import, will be needed.
	p.files.Prefetch(p.files.Containing(p.files.Under(found.root), program.Mentioning(p.Prefetch...))...)
	environment := newEnvironment(m, p.opts.Set)
	var settings, urlconf eval.Value = eval.Nil{}, eval.Nil{}
	if found.settings == "" {
		urlconf = found.routes
		p.log.Add(matrix.Assumed, matrix.Location{File: found.from}, "No settings were found for these routes, so no middleware or default permission is taken to apply.")
	} else if module := m.Module(p.production(m, found)); module != nil {
		settings = module
		for _, file := range m.Damaged(module) {
			svc.uncertain = append(svc.uncertain, "the settings in "+file+" have a syntax error")
		}
	}
	svc.table = routes.Programmed(m, func() { m.CallSymbol(routing.Setup, settings, urlconf) })
	err := p.add(svc)
	environment.report(p.log, found.from)
	return err
}

// Primitives lists every primitive that a definition may name.
func Primitives() []string {
	return slices.Sorted(slices.Values(slices.Concat(eval.Primitives(), beans.Primitives(), routes.Primitives(), guards.Primitives(), environmentPrimitives)))
}
