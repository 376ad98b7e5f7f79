package routes

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// maxLocators bounds the methods that lead from a resource to a route.
const maxLocators = 6

// Resources finds annotated routes on classes that set-up code mounts. A path and a
// method are separate annotations, and a path alone leads on to another resource.
type Resources struct {
	Annotated
	Routing *framework.Routing
}

// Table runs the definition's set-up code, which lists the resources and mounts those that are served.
func (r *Resources) Table() *Table {
	r.Definition = r.Routing.Annotated
	r.readMappings()
	r.Machine.Define("resources", eval.Primitive{Run: r.roots})
	r.Machine.Define("mountResource", eval.Primitive{Run: r.mount})
	r.Machine.Setup(func() { r.Machine.CallSymbol(r.Routing.Setup) })
	return &r.table
}

// roots lists the concrete classes that have a path, or implement an interface that is generated with one.
func (r *Resources) roots(m *eval.Machine, _ eval.Args) eval.Value {
	roots := m.NewList()
	for _, class := range r.candidates(r.mayBeGenerated) {
		finder := r.Container.Finder
		if class.Decl.Flags&ir.Abstract == 0 && finder.OnClass(class, r.Definition.Resources.Clients...) == nil &&
			(finder.OnClass(class, r.Definition.Controllers...) != nil || r.implementsOperations(class)) {
			m.Add(roots, logic.True, class)
		}
	}
	return roots
}

func (r *Resources) mayBeGenerated(name string) bool {
	return slices.ContainsFunc(r.Definition.Resources.GeneratedSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func (r *Resources) implementsOperations(class *eval.Class) bool {
	bases := slices.DeleteFunc(r.unseenBases(class), func(base *eval.Class) bool { return !r.mayBeGenerated(base.Name) })
	if len(bases) == 0 {
		return false
	}
	found := slices.ContainsFunc(r.Container.Methods(class), func(method *eval.Func) bool {
		paths, _ := r.generated(class, method)
		return paths != nil
	})
	// A build generates its code into the project's own packages.
	if project := strings.SplitAfterN(class.Name, ".", 3); !found && len(project) == 3 && strings.HasPrefix(bases[0].Name, project[0]+project[1]) {
		r.reportUnseen(class, bases[0])
	}
	return found
}

// mount is mountResource(resource, context, prefix, facts), for a class or an instance.
func (r *Resources) mount(m *eval.Machine, a eval.Args) eval.Value {
	class, isClass := a.At(0).(*eval.Class)
	instance := func() eval.Value { return r.Container.Injected(class) }
	if o, ok := a.At(0).(*eval.Object); ok {
		class, instance = o.Class, func() eval.Value { return o }
	} else if !isClass {
		return nil
	}
	context := strings.TrimSuffix(urlpath.Join(strings.ReplaceAll(m.TextOf(a.At(1)), eval.Hole, urlpath.Unresolved)), "/")
	base := urlpath.Join(m.TextOf(a.At(2)), r.paths(r.Container.Finder.OnClass(class, r.Definition.Controllers...))[0])
	r.list(class, base, Route{Context: context, Given: m.Path(), Facts: a.At(3), Routing: r.Routing, Instance: instance})
	return eval.Nil{}
}

// list adds the routes of a class below a path. They share what a pattern route has set.
func (r *Resources) list(class *eval.Class, base string, shared Route) {
	finder := r.Container.Finder
	for _, method := range r.Container.Methods(class) {
		paths, verbs := r.generated(class, method)
		// Only the nearest declaration that has any of the annotations counts.
		for _, fn := range finder.Declarations(class, method) {
			path, verb := finder.First(fn.Class(), fn.Decl.Annotations, r.Definition.Controllers...), finder.First(fn.Class(), fn.Decl.Annotations, r.mappings...)
			if path != nil || verb != nil {
				paths, verbs = r.paths(path), r.verbs(verb)
				break
			}
		}
		switch {
		case paths == nil && method.Decl.Flags&ir.Damaged != 0:
			paths = []string{eval.Hole} // What did not parse may have been its path.
		case paths == nil || method.Decl.Flags&ir.Private != 0:
			continue
		case verbs == nil:
			r.locate(method, urlpath.Join(base, paths[0]), shared)
			continue
		}
		route, full := shared, template(urlpath.Join(base, paths[0]))
		route.Forms = []urlpath.Pattern{r.constrain(urlpath.Parse(strings.ReplaceAll(full, eval.Hole, urlpath.Unresolved)), class, method)}
		route.Methods, route.Site, route.Unresolved, route.Controller, route.Method = verbs, method.Declared(), strings.Contains(full, eval.Hole), class, method
		r.table.add(r.Machine, &route)
	}
}

// locate lists the routes of the resources that a method gives.
func (r *Resources) locate(locator *eval.Func, base string, shared Route) {
	log := r.Machine.Program.Log
	if slices.Contains(shared.Locators, locator) || len(shared.Locators) == maxLocators {
		log.Once(matrix.Skipped, locator.Declared(), "The routes below %s are nested in themselves or too deeply, so only the first levels are listed.", locator.Decl.Name)
		return
	}
	shared.Locators = append(slices.Clip(shared.Locators), locator)
	classes := r.located(locator)
	if len(classes) == 0 {
		log.Once(matrix.Unresolved, locator.Declared(), "The routes below %s are not listed, since the resource that %s gives could not be worked out.", eval.Spell(base), locator.Decl.Name)
	}
	for _, class := range classes {
		r.list(class, base, shared)
	}
}

// located lists the classes that a locator's code names as its result or, failing that, those that its type allows.
func (r *Resources) located(locator *eval.Func) (classes []*eval.Class) {
	m := r.Machine
	concrete := func(typ *ir.Node) *eval.Class {
		class, _ := m.TypeIn(locator.Class().Scope(), typ).(*eval.Class)
		if class == nil || class.Library() || class.Decl.Flags&ir.Abstract != 0 {
			return nil
		}
		return class
	}
	result := locator.Decl.Result
	if result == nil {
		return nil
	} else if len(result.List) == 1 && m.AsClass(m.TypeIn(locator.Class().Scope(), result)).Library() {
		result = result.List[0] // A class, or a promise, of the resource.
	}
	declared := m.AsClass(m.TypeIn(locator.Class().Scope(), result))
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		if n.Op == ir.Type {
			if class := concrete(n); class != nil && !slices.Contains(classes, class) && (m.Extends(class, declared.Name) || declared.Library() && r.hasRoutes(class)) {
				classes = append(classes, class)
			}
		}
		for _, child := range n.Children() {
			if n.Op != ir.Declare || child != n.B {
				visit(child)
			}
		}
	}
	if locator.Decl.Body != nil {
		visit(locator.Decl.Body)
	}
	if class := concrete(result); len(classes) == 0 && class != nil {
		return []*eval.Class{class}
	} else if len(classes) == 0 && !declared.Library() {
		return slices.DeleteFunc(r.Container.Subtypes(declared), func(c *eval.Class) bool { return c.Decl.Flags&ir.Abstract != 0 })
	}
	return classes
}

func (r *Resources) hasRoutes(class *eval.Class) bool {
	return slices.ContainsFunc(r.Container.Methods(class), func(method *eval.Func) bool {
		return r.Container.Finder.OnMethod(class, method, slices.Concat(r.mappings, r.Definition.Controllers)...) != nil
	})
}

var (
	spacedVariable = lazyregexp.New(`\{\s*([\w.-]+)\s*:\s*`)
	// A variable's regular expression may match slashes.
	restVariable = lazyregexp.New(`/\{([\w.-]+):\(?\.[*+]\)?\??\s*\}$`)
)

// template writes a resource's path in the syntax of urlpath. A final slash makes no difference to it.
func template(path string) string {
	return restVariable().ReplaceAllString(spacedVariable().ReplaceAllString(urlpath.Join(strings.TrimSuffix(path, "/")), "{$1:"), "/{*$1}")
}
