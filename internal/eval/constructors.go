package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file makes objects in languages that declare constructors.

// create evaluates a New node.
func (m *Machine) create(n *ir.Node) Value {
	scope := m.frame.scope
	typ, args := m.TypeIn(scope, n.A), m.arguments(n.List)
	m.frame.line = n.Line
	if n.Class == nil && scope.file.Dialect {
		if v := m.likeConstructor(n.A.Text, typ, args); v != nil {
			return v
		}
	}
	if n.Class == nil {
		made := m.Call(m.constructorOf(typ), args)
		if o, unknown := made.(*Opaque); unknown && m.extensible {
			o.present = true
		}
		return m.traceNew(made, args)
	}
	if builtin, ok := m.constructorOf(typ).(*Builtin); ok && len(n.Class.Init) > 0 {
		// An anonymous subclass of a collection, filled by its initialiser.
		inner := m.newScope(scope)
		inner.this = m.Call(builtin, args)
		m.inScope(inner, n.Line, func() { m.execAll(n.Class.Init) })
		return inner.this
	}
	class := m.newDeclared(n.Class, scope, newTable[string](m))
	o := m.NewObject(class)
	if base, ok := typ.(*Class); ok && len(args.Positional) > 0 {
		m.Construct(o, base, m.constructor(base, args), args)
	} else {
		m.Construct(o, class, nil, Args{})
	}
	return o
}

// constructorOf lets a definition bind a library type's constructor, as the member "new".
func (m *Machine) constructorOf(typ Value) Value {
	if e, ok := typ.(*External); ok && m.Profile.Functions[e.Name+".new"] != "" {
		return m.external(e.Name + ".new")
	}
	return typ
}

// Constructors lists the constructors that a class declares.
func (c *Class) Constructors() []*Func {
	return slices.DeleteFunc(slices.Clone(c.Overloads(c.Decl.Name)), func(fn *Func) bool { return fn.Decl.Flags&ir.Constructor == 0 })
}

func (m *Machine) constructor(c *Class, args Args) *Func {
	candidates := c.Constructors()
	for _, part := range m.otherParts(c) {
		candidates = append(candidates, part.Constructors()...)
	}
	return m.bestFit(candidates, args)
}

// Construct initialises the part of an object that a class declares. With no
// constructor, the arguments fill the fields in order, as generated ones do.
func (m *Machine) Construct(o *Object, c *Class, constructor *Func, args Args) {
	if !m.spend() || m.frame.depth > maxDepth {
		return
	}
	if constructor == nil || !delegates(constructor.Decl.Body) {
		if order := m.Order(c); len(order) > 1 && order[1].Decl.Flags&ir.Interface == 0 && !slices.Contains(m.Order(order[1]), c) {
			m.Construct(o, order[1], m.constructor(order[1], Args{}), Args{})
		}
	}
	if len(c.Decl.Init) > 0 {
		scope := m.newScope(c.scope)
		scope.this = o
		m.inScope(scope, c.Decl.Line, func() { m.execAll(c.Decl.Init) })
	}
	if constructor != nil {
		m.callFunc(constructor, o, args)
		return
	}
	fields := slices.DeleteFunc(slices.Clone(c.Decl.Fields), func(v *ir.Var) bool { return v.Flags&ir.Static != 0 || v.Flags&ir.Final != 0 && v.Value != nil })
	if len(fields) != len(args.Positional) {
		fields = slices.DeleteFunc(fields, func(v *ir.Var) bool { return v.Flags&ir.Final == 0 })
	}
	if len(fields) == len(args.Positional) {
		for i, field := range fields {
			o.fields.set(m, field.Name, args.At(i))
		}
	}
}

// delegates reports whether a constructor starts by calling another.
func delegates(body *ir.Node) bool {
	if body == nil || len(body.List) == 0 || body.List[0].Op != ir.Call {
		return false
	}
	return body.List[0].A.Op == ir.This || body.List[0].A.Op == ir.Super
}

// delegate runs this(...) or super(...) inside a constructor.
func (m *Machine) delegate(toBase bool, args Args) {
	scope := m.frame.scope
	o, ok := scope.this.(*Object)
	if !ok {
		return
	}
	class := scope.class
	if order := m.Order(class); toBase && len(order) > 1 {
		class = order[1]
	} else if toBase {
		return
	}
	next := m.constructor(class, args)
	if next == scope.fn {
		next = nil // It means one that the language generates.
	}
	m.Construct(o, class, next, args)
}
