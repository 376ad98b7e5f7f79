package scan

import (
	"slices"
	"sync"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/build"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/openapi"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
)

// This file finds the routes of frameworks whose resources are mounted by set-up code. They
// run inside another framework's service if there is one, and are a service of their own otherwise.

func mountsResources(d *framework.Definition) bool {
	routing := d.Architecture.Routing
	return routing != nil && routing.Annotated != nil && routing.Annotated.Resources != nil
}

// marked lists the files of a program that have one of a definition's telling annotations, and import its packages.
func marked(p *program.Program, d *framework.Definition) []string {
	return p.Containing(annotation.Files(p, d.Architecture.Routing.Annotated.Resources.Marks...), program.Mentioning(d.Detection.Imports...))
}

// resourceStarts lists the modules that have or serve resources, less those that a service, or another of them, includes.
func (a *annotatedScan) resourceStarts(whole *program.Program) (starts []start) {
	files := marked(whole, a.definition)
	if len(files) > 0 || slices.ContainsFunc(whole.Paths, func(file string) bool { return a.dependsOn(a.project.Holding(file)) }) {
		files = append(files, whole.Containing(whole.Paths, program.Mentioning(a.definition.Architecture.Routing.Annotated.Resources.Starters...))...)
	}
	var modules []*build.Module
	for _, file := range files {
		if module := a.project.Holding(file); !a.hosted[module.Dir] && !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	for _, module := range a.outermost(modules) {
		starts = append(starts, start{module: module})
	}
	return starts
}

func (a *annotatedScan) dependsOn(module *build.Module) bool {
	depends, ok := a.depending[module]
	if !ok {
		depends = slices.ContainsFunc(a.definition.Detection.Dependencies, a.project.ClassPathOf(module).Has)
		a.depending[module] = depends
	}
	return depends
}

// guests lists the definitions whose resources a service may hold.
func (a *annotatedScan) guests(m *eval.Machine, classPath *build.ClassPath) []*framework.Definition {
	return slices.DeleteFunc(slices.Clone(a.profile.Definitions), func(d *framework.Definition) bool {
		return !mountsResources(d) || d != a.definition && !slices.ContainsFunc(d.Detection.Dependencies, classPath.Has) && len(marked(m.Program, d)) == 0
	})
}

func (a *annotatedScan) mount(d *framework.Definition, m *eval.Machine, container *beans.Container) []*routes.Route {
	return (&routes.Resources{Annotated: a.reader(m, container), Routing: d.Architecture.Routing}).Table().Routes
}

func (a *annotatedScan) reader(m *eval.Machine, container *beans.Container) routes.Annotated {
	return routes.Annotated{
		Machine: m, Definition: a.definition.Architecture.Routing.Annotated, Container: container,
		Operations: sync.OnceValue(func() []openapi.Operation { return a.operations(container.Files) }),
		Claimed: func(class *eval.Class, scanned bool) {
			at := class.At(class.Decl.Line)
			a.controllers[at] = a.controllers[at] || scanned
		},
	}
}
