package eval

import (
	"cmp"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file reads by position or key, and stores into the targets of assignments.

func (m *Machine) index(container, key Value) Value {
	each := m.eachPresent
	if m.structs {
		each = m.Each // A map that is nil can be read.
	}
	return each(container, func(container Value) Value {
		return m.Each(key, func(key Value) Value {
			if v := m.indexLinked(container, key); v != nil {
				return v
			} else if v := m.looseIndex(container, key); v != nil {
				return v
			}
			switch c := container.(type) {
			case *Map:
				return m.orElse(m.entry(c, key), func() Value {
					if c.zero != nil {
						return c.zero()
					}
					if m.linked {
						return Nil{}
					}
					if m.try != nil {
						m.raiseUnless(logic.False, m.fault(m.protocol.MissingKey), "")
					}
					return m.Unknown("an entry", key)
				})
			case *List:
				return m.element(c, key)
			case string:
				if i, ok := key.(float64); ok {
					return m.slice(c, i, upperBound(i))
				}
			case *Class, *External, *Builtin:
				if class, ok := c.(*Class); !ok || !m.classMarked(class, enumMark) {
					return c // The arguments of a generic type.
				}
			case *Object:
				if getter := m.lookup(c, m.protocol.GetItem); getter != (missing{}) && !m.declared {
					return m.Call(getter, With(key))
				} else if m.extensible {
					return m.Invoke(c, cmp.Or(m.protocol.GetItem, "get"), key)
				}
			case *Opaque:
				m.mayRaise()
				if label, ok := m.Label(key); ok && c.session {
					return m.runPrimitive("sessionValue", With(label))
				} else if ok {
					entry := m.inputNamed(c, label)
					entry.keyed = kindOf(key) != "number"
					return entry
				}
			}
			return m.Unknown("an element", container, key)
		})
	})
}

// indexLinked reads what only the languages with records or structs can index, and otherwise returns nil.
func (m *Machine) indexLinked(container, key Value) Value {
	name, named := key.(string)
	if o, ok := key.(*Opaque); ok && m.structs && Value(o.among) == container {
		return o // A loop over an unknown list gives its element in place of a position.
	}
	switch container.(type) {
	case *Object, *Class, *Module, *External, *Func, *Bound, *List:
		if m.prototypes && named {
			return m.current(m.Attr(container, name))
		}
	}
	switch container.(type) {
	case Nil, *Func:
		if m.structs {
			return container // A map that is nil, or the type arguments of a function.
		}
	}
	return nil
}

func upperBound(i float64) Value {
	if i == -1 {
		return Nil{}
	}
	return i + 1
}

func (m *Machine) assign(target *ir.Node, v Value) {
	switch target.Op {
	case ir.Name:
		m.setName(target.Text, v)
	case ir.Declare:
		m.typed(v, target.B)
		m.frame.scope.vars.set(m, target.Text, v)
	case ir.Default:
		m.assign(target.A, m.Each(v, func(v Value) Value {
			if v == (Nil{}) {
				return m.Eval(target.B)
			}
			return v
		}))
	case ir.Mapping:
		m.destructure(target.List, v)
	case ir.Deref:
		m.storeThrough(m.Eval(target.A), v)
	case ir.Attr:
		m.SetAttr(m.Eval(target.A), target.Text, v)
	case ir.Index:
		if m.protocol.Loose {
			m.storeEntry(target, v)
			return
		}
		container, key := m.Eval(target.A), m.Eval(target.B)
		m.Each(container, func(container Value) Value { return m.setItem(container, key, v) })
	case ir.Slice:
		if list, ok := m.Eval(target.A).(*List); ok {
			m.splice(list, m.evalOr(target.B), m.evalOr(target.C), v)
		}
	case ir.Sequence:
		for i, part := range target.List {
			if part.Op == ir.Spread {
				m.assign(part.A, m.Each(v, func(v Value) Value { return m.slice(v, float64(i), upperBound(float64(i-len(target.List)))) }))
				target = &ir.Node{List: target.List[i+1:]}
				for j, after := range target.List {
					m.assign(after, m.index(v, float64(j-len(target.List))))
				}
				return
			}
			m.assign(part, m.index(v, float64(i)))
		}
	}
}
