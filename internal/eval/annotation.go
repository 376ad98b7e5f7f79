package eval

import (
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// An Annotation is an annotation whose type has been resolved.
type Annotation struct {
	// Type is the qualified name of the annotation's type, as far as imports tell it.
	Type string
	// Class is the annotation's declaration, if the scanned code holds it.
	Class *Class
	// On is the class in or on which the annotation is written.
	On   *Class
	Decl *ir.Annotation
	// Via is the annotation whose declaration carries this one, if it was reached as a meta-annotation.
	Via *Annotation
	// Override, if set, supplies elements before the written ones; it returns nil for the rest.
	Override func(element string) Value

	machine *Machine
	values  map[string]Value
}

// Annotations resolves the annotations that are written on a class or one of its members.
func (m *Machine) Annotations(on *Class, written []*ir.Annotation) []*Annotation {
	resolved := make([]*Annotation, len(written))
	for i, decl := range written {
		if m.annotated[decl] == nil {
			typ := m.TypeNamed(on.scope, decl.Name)
			class, _ := typ.(*Class)
			m.annotated[decl] = &Annotation{Type: typeName(typ), Class: class, On: on, Decl: decl, machine: m, values: map[string]Value{}}
		}
		resolved[i] = m.annotated[decl]
	}
	return resolved
}

// Written is the annotation that the code itself carries: the outermost of a chain of meta-annotations.
func (a *Annotation) Written() *Annotation {
	for a.Via != nil {
		a = a.Via
	}
	return a
}

// Site is where the annotation stands.
func (a *Annotation) Site() matrix.Location { return a.On.At(a.Decl.Line) }

// Given returns the value that is written for an element, or nil.
func (a *Annotation) Given(element string) Value {
	if a.Override != nil {
		if v := a.Override(element); v != nil {
			return v
		}
	}
	for _, arg := range a.Decl.Args {
		if len(arg.List) > 0 && a.Class != nil && a.Class.scope.file.Dialect {
			if n := positional(a.Class.Decl, element, arg.List); n != nil {
				return a.constant(element, a.On, n)
			}
		} else if arg.Text == element {
			return a.constant(element, a.On, arg.A)
		}
	}
	return nil
}

// Element returns the written or default value of an element. It is Nil for a
// library's annotation, whose defaults are not known.
func (a *Annotation) Element(name string) Value {
	if v := a.Given(name); v != nil {
		return v
	}
	if a.Class != nil {
		for _, element := range a.Class.Overloads(name) {
			if element.Decl.Default != nil {
				return a.constant(name, a.Class, element.Decl.Default)
			}
		}
		if !a.Class.Library() {
			return missing{}
		}
	}
	return Nil{}
}

func (a *Annotation) constant(name string, in *Class, n *ir.Node) Value {
	if n.Op == ir.Str {
		return n.Text
	}
	if a.values[name] == nil {
		a.machine.Setup(func() { a.values[name] = a.machine.EvalIn(in, nil, nil, n) })
	}
	return a.values[name]
}

// Values lists the values of the first of several elements that has any. A single
// value counts as a list of one, as it does in source.
func (a *Annotation) Values(elements ...string) []Value {
	for _, element := range elements {
		switch v := a.Element(element).(type) {
		case Nil, missing:
		case *List:
			if len(v.Items) > 0 {
				values := make([]Value, len(v.Items))
				for i, item := range v.Items {
					values[i] = one(item.Value)
				}
				return values
			}
		default:
			if v != "" {
				return []Value{v}
			}
		}
	}
	return nil
}
