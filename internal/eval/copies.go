package eval

import (
	"github.com/whocan-dev/whocan/internal/ir"
)

// This file copies structs where the language does. One *Object stands for a struct and for a pointer
// to it, so it is copied only where a declared type, or the lack of any pointer, tells which is meant.

// passAs readies an argument for a parameter: a struct that is passed by value is copied.
func (m *Machine) passAs(v Value, scope *Scope, param *ir.Var) Value {
	if param.Type == nil || param.Gather != ir.One || scope.file.Library {
		return v
	}
	switch v := v.(type) {
	case *Object:
		if param.Type.Op == ir.Deref {
			m.share(v)
		} else if m.isStructType(scope, param.Type) {
			return m.copyStruct(v)
		}
	case *Choice:
		m.classify(v, m.shapeOf(scope, param.Type))
		if param.Type.Op == ir.Deref {
			m.share(v)
		} else if m.isStructType(scope, param.Type) {
			return m.copyIf(v, func(*Object) bool { return true })
		}
		return m.conform(v, param.Type)
	case *Opaque:
		m.classify(v, m.shapeOf(scope, param.Type))
		return m.conform(v, param.Type)
	}
	return v
}

func (m *Machine) isStructType(scope *Scope, typ *ir.Node) bool {
	s := m.shapeOf(scope, typ)
	return s.fields != nil && !s.pointer
}

// share notes that a pointer now leads to a struct.
func (m *Machine) share(v Value) {
	mayBe(v, func(alt Value) bool {
		if o, ok := alt.(*Object); ok && o.unshared {
			if o.unshared = false; o.fields.epoch != m.epoch {
				m.undo = append(m.undo, func() { o.unshared = true })
			}
		}
		return false
	})
}

// assigned is what an assignment stores, given the expression that it reads and the value of that.
func (m *Machine) assigned(from *ir.Node, v Value) Value {
	if !m.structs || from == nil || from.Op != ir.Name && from.Op != ir.Attr && from.Op != ir.Index || m.frame.scope.file.Library {
		return v
	}
	return m.copyIf(v, func(o *Object) bool {
		if o.unshared || from.Op != ir.Attr {
			return o.unshared
		}
		holder, _ := m.peek(m.frame.scope, from.A).(*Object)
		return holder != nil && m.holdsStruct(holder, from.Text)
	})
}

// holdsStruct reports whether a field is declared as a struct, and not as a pointer to one.
func (m *Machine) holdsStruct(o *Object, name string) bool {
	owner, field := m.structField(o.Class, name)
	return field != nil && m.isStructType(owner.scope.parent, field.Type)
}

// copyIf copies the alternatives of a value that are structs and pass a test.
func (m *Machine) copyIf(v Value, test func(*Object) bool) Value {
	if !mayBe(v, func(alt Value) bool { o, ok := alt.(*Object); return ok && test(o) }) {
		return v
	}
	return m.Each(v, func(alt Value) Value {
		if o, ok := alt.(*Object); ok && test(o) {
			return m.copyStruct(o)
		}
		return alt
	})
}

func (m *Machine) copyStruct(o *Object) Value {
	if o.Constant != "" || o.Class.Library() || m.Routes(o) {
		return o
	}
	copied := m.NewObject(o.Class)
	copied.Site, copied.taint, copied.unshared = o.Site, o.taint, true
	for i, name := range o.fields.keys {
		copied.fields.put(m, name, o.fields.values[i])
	}
	if m.frame.depth < maxDepth { // In code that does not compile, a struct may hold itself.
		m.inScope(m.frame.scope, m.frame.line, func() {
			for i, name := range copied.fields.keys {
				copied.fields.values[i] = m.copyIf(copied.fields.values[i], func(*Object) bool { return m.holdsStruct(o, name) && m.spend() })
			}
		})
	}
	return copied
}
