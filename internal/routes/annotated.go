package routes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/openapi"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// Annotated finds the routes that annotations declare on a container's controllers.
type Annotated struct {
	Machine    *eval.Machine
	Definition *framework.AnnotatedRouting
	Container  *beans.Container
	// Operations lists those of the service's OpenAPI files. It is called only if a controller needs them.
	Operations func() []openapi.Operation
	// Claimed is told of each controller class, and whether this service scans it.
	Claimed func(class *eval.Class, scanned bool)

	table    Table
	context  string
	mappings []string
}

// Table reads every controller. It also adds the primitive that lists the handlers to set-up code.
func (a *Annotated) Table() *Table {
	a.Machine.Define("handlers", eval.Primitive{Run: a.handlers})
	a.Machine.Define("patternMatches", eval.Primitive{Run: patternMatches})
	a.readMappings()
	for _, key := range a.Definition.ContextPaths {
		value, _ := a.Container.Settings.Get(key)
		a.context = strings.TrimSuffix(urlpath.Join(a.context, strings.ReplaceAll(value, eval.Hole, urlpath.Unresolved)), "/")
	}
	for _, class := range a.candidates(a.isDelegate) {
		isController := a.Container.Finder.OnClass(class, a.Definition.Controllers...) != nil
		if class.Decl.Flags&ir.Abstract != 0 || !isController && a.delegated(class) == nil {
			continue
		}
		bean := a.Container.BeanOf(class)
		if a.Claimed(class, bean != nil); bean != nil && a.Container.When(bean) != logic.False {
			a.controller(class, bean)
		}
	}
	return &a.table
}

func (a *Annotated) readMappings() { a.mappings = slices.Sorted(maps.Keys(a.Definition.Mappings)) }

// candidates lists the classes that may be controllers: those that have the annotation or inherit it
// through any number of bases, and those with a supertype whose name says that it may be generated.
func (a *Annotated) candidates(generated func(supertype string) bool) []*eval.Class {
	p := a.Machine.Program
	found := map[string]bool{}
	for queue := annotation.Files(p, a.Definition.Controllers...); len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !found[file] {
			found[file], queue = true, append(queue, p.Extending(p.Outline(file).Types...)...)
		}
	}
	for _, file := range p.Paths {
		if slices.ContainsFunc(p.Outline(file).Supertypes, generated) {
			found[file] = true
		}
	}
	return a.Container.ClassesIn(slices.Sorted(maps.Keys(found)))
}

func (a *Annotated) controller(class *eval.Class, bean *beans.Bean) {
	// Handlers call their collaborators, which can be parsed while other routes are judged.
	for _, field := range class.Decl.Fields {
		if field.Type != nil {
			a.Machine.Program.PrefetchType(class.File(), field.Type.Text)
		}
	}
	finder := a.Container.Finder
	prefix := ""
	if a.Definition.Prefix != "" {
		a.Machine.Setup(func() { prefix = a.Machine.TextOf(a.Machine.CallSymbol(a.Definition.Prefix, class)) })
	}
	onClass := finder.OnClass(class, a.mappings...)
	before := len(a.table.Routes)
	for _, method := range a.Container.Methods(class) {
		paths, verbs := a.generated(class, method)
		if mapping := finder.OnMethod(class, method, a.mappings...); mapping != nil {
			paths, verbs = a.paths(mapping), a.verbs(mapping)
		} else if paths == nil && method.Decl.Flags&ir.Damaged != 0 {
			paths = []string{eval.Hole} // What did not parse may have been its mapping.
		}
		verbs = append(verbs, a.verbs(onClass)...)
		slices.Sort(verbs)
		for _, base := range a.paths(onClass) {
			for _, path := range paths {
				full := urlpath.Join(prefix, base, path)
				a.table.add(a.Machine, &Route{
					Forms:   []urlpath.Pattern{a.constrain(urlpath.Parse(strings.ReplaceAll(full, eval.Hole, urlpath.Unresolved)), class, method)},
					Context: a.context, Methods: slices.Compact(slices.Clone(verbs)), Given: a.Container.When(bean), Site: method.Declared(),
					Unresolved: strings.Contains(full, eval.Hole), Controller: class, Method: method,
					Instance: func() eval.Value { return a.Container.Instance(bean) },
				})
			}
		}
	}
	if unseen := a.unseenBases(class); len(unseen) > 0 && len(a.table.Routes) == before {
		a.reportUnseen(class, unseen[0])
	}
}

func (a *Annotated) reportUnseen(class, base *eval.Class) {
	a.Machine.Program.Log.Add(matrix.Unresolved, class.At(class.Decl.Line),
		"The controller %s takes its routes from %s, which is neither in the scanned folder nor described by an OpenAPI file there.", class.Decl.Name, base.Name)
}

func (a *Annotated) paths(mapping *eval.Annotation) []string {
	var paths []string
	if mapping != nil {
		for _, v := range mapping.Values(a.Definition.PathElements...) {
			paths = append(paths, a.Container.Resolve(a.Machine.TextOf(v), mapping.Site()))
		}
	}
	if paths == nil {
		return []string{""}
	}
	return slices.Compact(paths)
}

func (a *Annotated) verbs(mapping *eval.Annotation) (verbs []string) {
	if mapping == nil {
		return nil
	}
	if fixed := a.Definition.Mappings[mapping.Type]; fixed != "" {
		return []string{fixed}
	}
	for _, v := range mapping.Values(a.Definition.MethodElement) {
		if verb, ok := a.Machine.Label(v); ok {
			verbs = append(verbs, verb)
		}
	}
	return verbs
}

// constrain limits each variable of a path to what its parameter's type can be made from.
func (a *Annotated) constrain(pattern urlpath.Pattern, class *eval.Class, method *eval.Func) urlpath.Pattern {
	for _, fn := range a.Container.Finder.Declarations(class, method) {
		for _, param := range fn.Decl.Params {
			constraint := a.constraintOf(param.Type)
			if constraint == "" {
				continue
			}
			name := param.Name
			if bound := a.Container.Finder.First(fn.Class(), param.Annotations, a.Definition.PathVariables...); bound != nil {
				for _, v := range bound.Values("value", "name") {
					name = cmp.Or(a.Machine.TextOf(v), name)
				}
			} else if len(param.Annotations) > 0 || len(a.unseenBases(class)) == 0 {
				continue
			}
			pattern = pattern.Constrain(name, constraint)
		}
	}
	return pattern
}

// constraintOf gives the regular expression for a value of a type, or "". A list's elements are parted by commas.
func (a *Annotated) constraintOf(typ *ir.Node) string {
	if len(typ.List) == 1 && a.Machine.Program.Language.Protocol.Kinds[typ.Text] == "list" {
		if element := a.constraintOf(typ.List[0]); element != "" {
			return element + "(?:," + element + ")*"
		}
	}
	return a.Definition.VariableTypes[program.SimpleName(typ.Text)]
}

// handlers lists every route as a map of its patterns, methods, function and type.
func (a *Annotated) handlers(m *eval.Machine, _ eval.Args) eval.Value {
	list := m.NewList()
	for _, route := range a.table.Routes {
		verbs := m.NewList()
		for _, verb := range route.Methods {
			m.Add(verbs, logic.True, verb)
		}
		path := m.Text(strings.ReplaceAll(route.Forms[0].String(), urlpath.Unresolved, eval.Hole))
		fields := eval.With("patterns", m.NewList(path), "methods", verbs, "function", route.Method, "type", route.Controller)
		m.Add(list, route.Given, m.Call(m.Builtin("mapOf"), fields))
	}
	return list
}

// patternMatches is patternMatches(pattern, path), for a path other than the request's.
func patternMatches(_ *eval.Machine, a eval.Args) eval.Value {
	if eval.IsUnknown(a.At(0)) || eval.IsUnknown(a.At(1)) {
		return nil
	}
	return eval.BoolOf(urlpath.Parse(a.Text(0)).Match(a.Text(1)))
}
