package scan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/build"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/guards"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/openapi"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/settings"
)

// annotatedScan finds the services of a framework whose routes are annotations on components.
type annotatedScan struct {
	*scanner
	definition *framework.Definition
	byModule   map[*build.Module][]string
	// controllers says of each controller whether some service serves it.
	controllers map[matrix.Location]bool
	// depending says of a module whether it has one of the definition's dependencies.
	depending map[*build.Module]bool
}

// A start is a class that starts a service, or a module whose controllers no such class reaches.
type start struct {
	module *build.Module
	class  string
	// orphan is true if other modules have starting classes, so that this one may run inside any of them.
	orphan bool
}

func (s *scanner) annotated(d *framework.Definition) error {
	s.readProject()
	a := &annotatedScan{scanner: s, definition: d, byModule: map[*build.Module][]string{}, controllers: map[matrix.Location]bool{}, depending: map[*build.Module]bool{}}
	for _, file := range s.files.Tree.Files {
		module := a.project.Holding(file)
		a.byModule[module] = append(a.byModule[module], file)
	}
	starts := a.starts()
	for _, st := range starts {
		sharing := slices.ContainsFunc(starts, func(other start) bool { return other != st && other.module == st.module })
		if err := a.service(st, sharing, len(starts) == 1); err != nil {
			return err
		}
	}
	if len(starts) > 0 {
		a.reportUnlisted()
	}
	for at, served := range a.controllers {
		if !served {
			s.log.Add(matrix.Skipped, at, "This controller's routes are not listed, since no application scans its package.")
		}
	}
	return nil
}

// reportUnlisted names the files that declare routes in a way, or a language, that is not read.
func (a *annotatedScan) reportUnlisted() {
	routing := a.definition.Architecture.Routing.Annotated
	registering := a.files.Containing(a.files.Under("."), program.Mentioning(routing.Unlisted...))
	for _, name := range routing.Unlisted {
		for _, file := range a.files.Containing(registering, program.Mentioning(name)) {
			a.log.Add(matrix.Skipped, matrix.Location{File: file}, "Routes that are registered through %s are not listed.", name)
		}
	}
	extensions := a.unreadableExtensions()
	foreign := slices.DeleteFunc(slices.Clone(a.files.Tree.Files), func(file string) bool { return !slices.Contains(extensions, path.Ext(file)) })
	for _, controller := range routing.Controllers {
		for _, file := range a.files.Containing(foreign, program.Mentioning("@"+program.SimpleName(controller))) {
			a.log.Add(matrix.Skipped, matrix.Location{File: file}, "This controller's routes are not listed, since whocan cannot read its language.")
		}
	}
}

func (a *annotatedScan) program(paths []string) *program.Program {
	own := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !a.files.Language.Owns(file) })
	return program.NewDeclared(a.files, own, a.summaries(), a.profile.Types())
}

func (a *annotatedScan) starts() (starts []start) {
	components := a.definition.Architecture.Components
	whole := a.program(a.files.Tree.Files)
	if mountsResources(a.definition) {
		return a.resourceStarts(whole)
	}
	m := eval.New(whole, a.profile)
	finder := annotation.New(m, components.Alias)
	reached := map[*build.Module]bool{}
	var seen []string
	files := a.files.LoadAll(annotation.Files(whole, components.Applications...))
	runnable := func(class *eval.Class) bool { return len(class.Overloads(a.files.Language.Protocol.Main)) > 0 }
	anyRunnable := slices.ContainsFunc(files, func(file *ir.File) bool { return slices.ContainsFunc(m.ClassesOf(file), runnable) })
	for _, file := range files {
		for _, class := range m.ClassesOf(file) {
			module := a.project.Holding(file.Path)
			// Two classes in one package start the same components.
			place := module.Dir + ":" + file.Package
			starter := class.Decl.Flags&ir.AnnotationType == 0 && finder.First(class, class.Decl.Annotations, components.Applications...) != nil
			if starter && !slices.Contains(seen, place) && (runnable(class) || file.Dialect && slices.ContainsFunc(m.ClassesOf(file), runnable) || !anyRunnable || len(class.Decl.Bases) > 0) {
				starts, seen = append(starts, start{module: module, class: class.Name}), append(seen, place)
				for _, used := range a.project.ClassPathOf(module).Modules {
					reached[used] = true
				}
			}
		}
	}
	var rest []*build.Module
	for _, file := range annotation.Files(whole, a.definition.Architecture.Routing.Annotated.Controllers...) {
		if module := a.project.Holding(file); !reached[module] && !slices.Contains(rest, module) {
			rest = append(rest, module)
		}
	}
	orphan := len(starts) > 0
	for _, module := range a.outermost(rest) {
		starts = append(starts, start{module: module, orphan: orphan})
	}
	return starts
}

// outermost drops the modules that another of them depends on.
func (a *annotatedScan) outermost(modules []*build.Module) []*build.Module {
	included := map[*build.Module][]*build.Module{}
	for _, module := range modules {
		included[module] = a.project.ClassPathOf(module).Modules
	}
	return slices.DeleteFunc(slices.Clone(modules), func(module *build.Module) bool {
		return slices.ContainsFunc(modules, func(other *build.Module) bool {
			return slices.Contains(included[other], module) && !slices.Contains(included[module], other)
		})
	})
}

func (a *annotatedScan) service(st start, sharing, only bool) error {
	architecture := &a.definition.Architecture
	classPath := a.project.ClassPathOf(st.module)
	var paths []string
	for _, module := range slices.Backward(classPath.Modules) {
		paths = append(paths, a.byModule[module]...)
	}
	m := eval.New(a.program(paths), a.profile)
	guests := a.guests(m, classPath)
	svc := &service{name: st.module.Name, dir: st.module.Dir, machine: m, table: &routes.Table{}}
	if sharing {
		svc.name = program.SimpleName(st.class)
	}
	svc.uses = func(d *framework.Definition) bool {
		return d == a.definition || !mountsResources(d) && slices.ContainsFunc(d.Detection.Dependencies, classPath.Has) ||
			slices.ContainsFunc(svc.table.Routes, func(r *routes.Route) bool { return r.Routing != nil && r.Routing == d.Architecture.Routing })
	}
	application, _ := m.Symbol(st.class).(*eval.Class)
	values := settings.Load(a.files.Tree, classPath.Dirs(), settings.Layout(architecture.Components.Settings), a.opts.Set, a.log)
	container := beans.New(m, architecture.Components, application, classPath, values)
	container.Files, svc.judge = paths, guards.New(m, architecture.Routing)
	container.Start()
	if !mountsResources(a.definition) {
		reader := a.reader(m, container)
		if svc.table = reader.Table(); len(svc.table.Routes) > 0 || only || len(guests) > 0 {
			container.MakeFillers(a.holdingRules(container.ConfigurationFiles()))
			m.Setup(func() { m.CallSymbol(architecture.Routing.Setup) })
		}
	}
	for _, d := range guests {
		svc.table.Routes = append(svc.table.Routes, a.mount(d, m, container)...)
	}
	if len(svc.table.Routes) == 0 && mountsResources(a.definition) {
		return nil // It only calls other services, or is a library.
	}
	for _, module := range classPath.Modules {
		a.hosted[module.Dir] = true
	}
	if len(svc.table.Routes) == 0 && !only {
		a.log.Add(matrix.Skipped, matrix.Location{File: st.module.File}, "The service %s has no annotated routes.", svc.name)
		return nil
	}
	for _, d := range a.profile.Definitions {
		if setup := d.Architecture.Security.Authorization.Setup; setup != "" && (len(d.Detection.Dependencies) == 0 || svc.uses(d)) {
			m.Setup(func() { m.CallSymbol(setup) })
		}
	}
	m.Profile = a.profile.Preferring(svc.uses)
	svc.judge.UseContainer(container)
	container.Finish()
	svc.uncertain = a.unreadableRules(paths)
	if st.orphan {
		svc.mayClose = append(svc.mayClose, "no application in the scanned folder depends on this module, so the URL rules that it runs under are not known")
	}
	return a.add(svc)
}

// operations prefers the service's own OpenAPI files to those elsewhere in the repository.
func (a *annotatedScan) operations(paths []string) []openapi.Operation {
	if own := openapi.Read(a.files, paths); len(own) > 0 {
		return own
	}
	return openapi.Read(a.files, a.files.Tree.Files)
}

// holdingRules lists the files among paths that mention a type of URL rule.
func (a *annotatedScan) holdingRules(paths []string) []string {
	var types []string
	for _, d := range a.profile.Definitions {
		types = append(types, d.Architecture.Security.Authorization.RuleTypes...)
	}
	return a.files.Containing(paths, program.Mentioning(types...))
}

func (a *annotatedScan) unreadableExtensions() (extensions []string) {
	for _, d := range a.profile.Definitions {
		extensions = append(extensions, d.Architecture.Security.Authorization.RuleFiles...)
	}
	return extensions
}

// unreadableRules says which of a service's files may hold URL rules that were not understood.
func (a *annotatedScan) unreadableRules(paths []string) []string {
	const unread = "which could not be read"
	extensions := a.unreadableExtensions()
	reasons := map[string]string{}
	var candidates []string
	for _, file := range paths {
		switch extension := path.Ext(file); {
		case slices.Contains(extensions, extension) && strings.Contains("/"+file, "/src/"):
			candidates, reasons[file] = append(candidates, file), "which whocan cannot read"
		case !a.files.Language.Owns(file):
		case a.files.Tree.Fault(file) != nil:
			reasons[file] = unread
		case a.files.Unread(file):
			candidates, reasons[file] = append(candidates, file), "which could not be parsed"
		case a.files.Broken(file):
			candidates, reasons[file] = append(candidates, file), "which has a syntax error"
		}
	}
	for _, lost := range a.files.Unlisted() {
		// What lies in a folder of the service's packages is taken for its code.
		if top, _, inPackages := strings.Cut(lost, "/"+a.files.Language.Name+"/"); inPackages && slices.ContainsFunc(paths, func(file string) bool { return strings.HasPrefix(file, top+"/") }) {
			reasons[lost] = unread
		}
	}
	holding := a.holdingRules(candidates)
	var doubts []string
	for _, file := range slices.Sorted(maps.Keys(reasons)) {
		if slices.Contains(holding, file) || !slices.Contains(candidates, file) {
			stand := "stand"
			if reasons[file] == unread {
				stand = "may stand"
			}
			doubts = append(doubts, "URL rules "+stand+" in "+file+", "+reasons[file])
			a.log.Add(matrix.Unresolved, matrix.Location{File: file}, "URL rules %s in this file, %s, so no verdict of its service is certain.", stand, reasons[file])
		}
	}
	return doubts
}
