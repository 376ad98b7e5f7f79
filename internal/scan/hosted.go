package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/build"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/guards"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
)

// This file finds the services of a declared language's framework whose summary starts them itself.

// A module is the code of one build file, with that of the modules which it depends on.
type module struct {
	name, dir  string
	own, whole []string
	imports    []*ir.Node
}

func (s *scanner) hostedBy(d *framework.Definition) error {
	hosted := d.Architecture.Routing.Hosted
	marked := s.files.Containing(slices.DeleteFunc(s.files.Under("."), notServed().MatchString), program.Mentioning(hosted.Mentions...))
	if len(marked) == 0 {
		return nil
	}
	starting := s.files.Containing(marked, program.Matching(anyOf(hosted.Applications)))
	if len(starting) == 0 {
		starting = marked // The code that starts them is elsewhere.
	}
	modules := slices.DeleteFunc(s.modules(), func(m *module) bool {
		return !slices.ContainsFunc(m.own, func(file string) bool { return slices.Contains(starting, file) })
	})
	for _, m := range modules {
		included := slices.ContainsFunc(modules, func(other *module) bool {
			return len(other.whole) > len(m.whole) && slices.Contains(other.whole, m.own[0])
		})
		if included {
			continue
		}
		if err := s.host(d, m); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) host(d *framework.Definition, code *module) error {
	p := program.NewDeclared(s.files, code.whole, s.summaries(), s.profile.Types())
	p.Everywhere.Body = append(p.Everywhere.Body, code.imports...)
	m := eval.New(p, s.profile)
	svc := &service{name: code.name, dir: code.dir, machine: m, judge: guards.New(m, nil), table: &routes.Table{}}
	registry, environment := routes.NewRegistry(m), newEnvironment(m, s.opts.Set)
	for _, name := range d.Architecture.Routing.Hosted.SettingsFiles {
		environment.files = append(environment.files, path.Join(code.dir, name))
	}
	svc.uses = func(other *framework.Definition) bool { return other == d }
	m.Setup(func() { m.CallSymbol(d.Architecture.Routing.Setup) })
	tables, _ := registry.Tables()
	for _, table := range tables {
		svc.table.Routes = append(svc.table.Routes, table.Routes...)
	}
	if len(svc.table.Routes) == 0 {
		return nil
	}
	for _, route := range svc.table.Routes {
		if route.Unserved = false; route.Unresolved {
			s.log.Add(matrix.Unresolved, route.Site, "A part of the route %s could not be worked out.", route.Forms[0])
		}
	}
	if len(m.PassedBroken) > 0 {
		svc.uncertain = append(svc.uncertain, "set-up code"+eval.Place(m.PassedBroken[0])+" has a syntax error")
	}
	defer environment.report(s.log, "")
	return s.add(svc)
}

// modules reads the language's own project files or, if it has none, those of Maven and Gradle.
func (s *scanner) modules() (modules []*module) {
	if s.files.Language.Projects != nil {
		return s.projects()
	}
	s.readProject()
	byBuild := map[*build.Module]*module{}
	for _, file := range s.files.Under(".") {
		holder := s.project.Holding(file)
		if byBuild[holder] == nil {
			byBuild[holder] = &module{name: holder.Name, dir: holder.Dir}
			modules = append(modules, byBuild[holder])
		}
		byBuild[holder].own = append(byBuild[holder].own, file)
	}
	for holder, m := range byBuild {
		for _, used := range s.project.ClassPathOf(holder).Modules {
			if byBuild[used] != nil {
				m.whole = append(m.whole, byBuild[used].own...)
			}
		}
	}
	s.addImported(modules)
	return modules
}

var importedPackage = lazyregexp.New(`(?m)^import\s+(?:static\s+)?([\w.]+)\.[\w*]`)

// addImported gives each module those whose packages it imports, since a build script may name them in ways that are not followed.
func (s *scanner) addImported(modules []*module) {
	holders, imported := map[string][]*module{}, map[*module][]*module{}
	for _, m := range modules {
		for _, file := range m.own {
			if name := s.files.Outline(file).Package; !slices.Contains(holders[name], m) {
				holders[name] = append(holders[name], m)
			}
		}
	}
	for _, m := range modules {
		for _, file := range m.own {
			text, _ := s.files.Tree.Read(file) // A file that cannot be read is reported when it is loaded.
			for _, match := range importedPackage().FindAllSubmatch(text, -1) {
				if used := holders[string(match[1])]; !slices.Contains(used, m) {
					imported[m] = append(imported[m], used...)
				}
			}
		}
	}
	for _, m := range modules {
		for reached, i := []*module{m}, 0; i < len(reached); i++ {
			if !slices.Contains(m.whole, reached[i].own[0]) {
				m.whole = append(m.whole, reached[i].own...)
			}
			for _, used := range imported[reached[i]] {
				if !slices.Contains(reached, used) {
					reached = append(reached, used)
				}
			}
		}
	}
}

func (s *scanner) projects() (modules []*module) {
	projects := s.files.Language.Projects(s.files.Tree)
	byDir, byName := map[string]*lang.Project{}, map[string]*lang.Project{}
	for _, p := range projects {
		if byDir[path.Dir(p.File)], byName[path.Base(p.File)] = p, p; p.Fault != nil {
			s.log.Add(matrix.Skipped, matrix.Location{File: p.File}, "The project file could not be read (%v), so the projects that it depends on are left out.", p.Fault)
		}
	}
	if byDir["."] == nil {
		byDir["."] = &lang.Project{Name: s.result.Name, File: "."}
		projects = append(projects, byDir["."])
	}
	files := map[*lang.Project][]string{}
	for _, file := range s.files.Under(".") {
		dir := path.Dir(file)
		for byDir[dir] == nil {
			dir = path.Dir(dir)
		}
		if p := byDir[dir]; !slices.ContainsFunc(p.Removed, func(pattern string) bool { return removes(pattern, file) }) {
			files[p] = append(files[p], file)
		}
	}
	for _, p := range slices.DeleteFunc(projects, func(p *lang.Project) bool { return p.Test }) {
		m, reached := &module{name: p.Name, dir: path.Dir(p.File), own: files[p]}, []*lang.Project{p}
		for i := 0; i < len(reached); i++ {
			m.whole, m.imports = append(m.whole, files[reached[i]]...), append(m.imports, reached[i].Imports...)
			for _, reference := range reached[i].References {
				if used := cmp.Or(byDir[path.Dir(reference)], byName[path.Base(reference)]); used != nil && !slices.Contains(reached, used) {
					reached = append(reached, used)
				}
			}
		}
		modules = append(modules, m)
	}
	return modules
}

func removes(pattern, file string) bool {
	folder, rest, deep := strings.Cut(pattern, "**")
	if !deep {
		matched, _ := path.Match(pattern, file)
		return matched
	}
	matched, _ := path.Match(cmp.Or(strings.TrimPrefix(rest, "/"), "*"), path.Base(file))
	return matched && strings.HasPrefix(file, folder)
}
