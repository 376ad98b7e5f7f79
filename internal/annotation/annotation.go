// Package annotation finds annotations as a framework does at run time: through
// meta-annotations to any depth, base classes, interfaces and overridden methods.
package annotation

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// A Finder finds annotations in one service.
type Finder struct {
	m *eval.Machine
	// alias is the annotation by which an element stands for one of a meta-annotation.
	alias    string
	expanded map[*eval.Annotation][]*eval.Annotation
}

// New returns a Finder.
func New(m *eval.Machine, alias string) *Finder {
	return &Finder{m: m, alias: alias, expanded: map[*eval.Annotation][]*eval.Annotation{}}
}

// Split parts an entry of a definition, Annotation#element, into its type and element.
func Split(entry string) (typ, element string) {
	typ, element, _ = strings.Cut(entry, "#")
	return typ, element
}

// All lists the annotations of the given types among those written and their
// meta-annotations, the directly written first. A type may be an entry with an element.
func (f *Finder) All(on *eval.Class, written []*ir.Annotation, types ...string) []*eval.Annotation {
	var direct, meta []*eval.Annotation
	for _, root := range f.m.Annotations(on, written) {
		for _, a := range f.expand(root) {
			if !slices.ContainsFunc(types, func(entry string) bool { typ, _ := Split(entry); return typ == a.Type }) {
				continue
			}
			if a == root {
				direct = append(direct, a)
			} else {
				meta = append(meta, a)
			}
		}
	}
	return append(direct, meta...)
}

// First is the first of All, or nil.
func (f *Finder) First(on *eval.Class, written []*ir.Annotation, types ...string) *eval.Annotation {
	if all := f.All(on, written, types...); len(all) > 0 {
		return all[0]
	}
	return nil
}

// Values gathers the values of the elements that entries name.
func (f *Finder) Values(on *eval.Class, written []*ir.Annotation, entries []string) (values []eval.Value) {
	for _, entry := range entries {
		_, element := Split(entry)
		for _, a := range f.All(on, written, entry) {
			values = append(values, a.Values(element)...)
		}
	}
	return values
}

// OnClass finds the annotation on a class, or else on the nearest type that it derives from.
func (f *Finder) OnClass(class *eval.Class, types ...string) *eval.Annotation {
	for _, c := range f.m.Order(class) {
		if a := f.First(c, c.Decl.Annotations, types...); a != nil {
			return a
		}
	}
	return nil
}

// OnMethod finds the annotation on a class's method, or else on the nearest one that it overrides.
func (f *Finder) OnMethod(class *eval.Class, method *eval.Func, types ...string) *eval.Annotation {
	for _, fn := range f.Declarations(class, method) {
		if a := f.First(fn.Class(), fn.Decl.Annotations, types...); a != nil {
			return a
		}
	}
	return nil
}

// Declarations lists a method and those that it overrides in a class, the nearest first.
func (f *Finder) Declarations(class *eval.Class, method *eval.Func) []*eval.Func {
	declarations := []*eval.Func{method}
	overrides := func(own, inherited *ir.Var) bool { return f.fills(class, own.Type, inherited.Type) }
	for _, c := range f.m.Order(class) {
		for _, fn := range c.Overloads(method.Decl.Name) {
			if c != method.Class() && (method.Decl.Flags|fn.Decl.Flags)&ir.Private == 0 && slices.EqualFunc(method.Decl.Params, fn.Decl.Params, overrides) {
				declarations = append(declarations, fn)
			}
		}
	}
	return declarations
}

// fills reports whether, in a class, a parameter's type stands for that of an inherited method's. A type that is written
// in capitals may be a type variable, which is filled by another or by a type argument that the class gives to its bases.
func (f *Finder) fills(class *eval.Class, own, inherited *ir.Node) bool {
	a, b := program.SimpleName(own.Text), program.SimpleName(inherited.Text)
	switch {
	case a == b:
		return true
	case b != strings.ToUpper(b) && len(b) > 2, b == "[]":
		return false
	case len(a) <= 2 && a != "[]", a == "Object":
		return true
	}
	return slices.ContainsFunc(f.m.Order(class), func(c *eval.Class) bool {
		return slices.ContainsFunc(c.Decl.Bases, func(base *ir.Node) bool {
			return slices.ContainsFunc(base.List, func(argument *ir.Node) bool { return program.SimpleName(argument.Text) == a })
		})
	})
}

// expand lists an annotation and its meta-annotations, breadth first.
func (f *Finder) expand(root *eval.Annotation) []*eval.Annotation {
	if root.Class == nil {
		return []*eval.Annotation{root}
	}
	all, ok := f.expanded[root]
	if ok {
		return all
	}
	all = []*eval.Annotation{root}
	for i := 0; i < len(all); i++ {
		if via := all[i]; via.Class != nil {
			for _, shared := range f.m.Annotations(via.Class, via.Class.Decl.Annotations) {
				if slices.ContainsFunc(all, func(seen *eval.Annotation) bool { return seen.Decl == shared.Decl }) {
					continue
				}
				meta := *shared
				meta.Via = via
				meta.Override = func(element string) eval.Value { return f.override(&meta, element) }
				all = append(all, &meta)
			}
		}
	}
	f.expanded[root] = all
	return all
}

// override is the value that a composed annotation gives to an element of its meta-annotation, or nil.
func (f *Finder) override(meta *eval.Annotation, element string) eval.Value {
	for via := meta.Via; via != nil; via = via.Via {
		for _, own := range via.Class.Methods() {
			name := own.Decl.Name
			target, mirrors := name, []string{name}
			alias := f.First(via.Class, own.Decl.Annotations, f.alias)
			if alias != nil {
				if named := alias.Values("attribute", "value"); len(named) > 0 {
					target, _ = named[0].(string)
				}
			}
			switch {
			case alias != nil && alias.Given("annotation") != nil:
				if !f.aims(alias.Given("annotation"), meta) {
					continue
				}
			case alias != nil:
				// Two elements of one annotation stand for each other.
				target, mirrors = name, append(mirrors, target)
				fallthrough
			default:
				if name == "value" {
					continue
				}
			}
			if values := via.Values(mirrors...); target == element && len(values) == 1 {
				return values[0]
			} else if target == element && len(values) > 1 {
				return f.m.NewList(values...)
			}
		}
	}
	return nil
}

// aims reports whether an alias's target is the meta-annotation, or a library
// annotation that only the meta-annotation can lead to.
func (f *Finder) aims(target eval.Value, meta *eval.Annotation) bool {
	name := eval.NameOf(target)
	_, declared := target.(*eval.Class)
	siblings := f.m.Annotations(meta.Via.Class, meta.Via.Class.Decl.Annotations)
	return name == meta.Type || !declared && meta.Class == nil && !slices.ContainsFunc(siblings, func(a *eval.Annotation) bool { return a.Type == name })
}

// Files lists the files that may carry one of the annotations, directly or through a composed one.
func Files(p *program.Program, entries ...string) []string {
	var names []string
	for _, entry := range entries {
		typ, _ := Split(entry)
		names = append(names, program.SimpleName(typ))
	}
	for i := 0; i < len(names); i++ {
		for _, path := range p.Annotated(names[i]) {
			for _, name := range p.Outline(path).AnnotationTypes {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return p.Annotated(names...)
}
