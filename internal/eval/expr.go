package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// Eval evaluates an expression in the current frame.
func (m *Machine) Eval(n *ir.Node) Value {
	if !m.spend() {
		return Nil{}
	}
	if m.messages {
		if v := m.evalMessage(n); v != nil {
			return v
		}
	} else if m.sigils {
		if v := m.evalWithSigils(n); v != nil {
			return v
		}
	}
	scope := m.frame.scope
	if scope.file.Dialect {
		if v := m.evalInDialect(n); v != nil {
			return v
		}
	}
	switch n.Op {
	case ir.Nil:
		if n.Text == ir.Null {
			m.noteNull()
		}
		return Nil{}
	case ir.Bool:
		return BoolOf(n.Text == "true")
	case ir.Str:
		return n.Text
	case ir.Num:
		if number, err := strconv.ParseFloat(strings.ReplaceAll(n.Text, "_", ""), 64); err == nil {
			return number
		}
	case ir.Template:
		text := Value("")
		for _, part := range n.List {
			text = m.concat(text, m.Eval(part))
		}
		return text
	case ir.Name:
		return m.current(m.name(scope, n.Text))
	case ir.This:
		if n.Text != "" && !scope.file.Dialect {
			return m.enclosingInstance(scope, n.Text)
		} else if scope.this != nil {
			return scope.this
		}
	case ir.Super:
		return m.super(n)
	case ir.Attr:
		owner := m.Eval(n.A)
		m.frame.line = n.Line
		return m.readAttr(owner, n.Text)
	case ir.Index:
		container := m.Eval(n.A)
		if fn, ok := container.(*Func); ok && len(fn.Decl.TypeParams) > 0 {
			return m.withTypes(fn, n.B)
		}
		return m.index(container, m.Eval(n.B))
	case ir.Slice:
		whole, from, to := m.Eval(n.A), m.evalOr(n.B), m.evalOr(n.C)
		return m.Each(whole, func(whole Value) Value { return m.slice(whole, from, to) })
	case ir.Call:
		return m.evalCall(n)
	case ir.New:
		if m.prototypes {
			return m.evalNew(n)
		}
		return m.create(n)
	case ir.ClassDecl:
		return m.decorateClass(m.defineClass(n.Class))
	case ir.Optional:
		return m.evalOptional(n)
	case ir.Coalesce:
		left := m.Eval(n.A)
		return m.branch(m.where(left, m.present), func() Value { return m.narrow(left) }, func() Value { return m.Eval(n.B) })
	case ir.Await:
		return m.Await(m.Eval(n.A))
	case ir.Constant:
		return m.constant(n.Text, m.Eval(n.A))
	case ir.Address:
		return m.address(n.A)
	case ir.Deref:
		return m.deref(m.Eval(n.A))
	case ir.Found:
		return m.found(n.A)
	case ir.Literal:
		return m.literal(n, m.shapeOf(scope, n.A))
	case ir.Results:
		return m.results(n)
	case ir.Sequence, ir.Mapping:
		return m.collection(n)
	case ir.Collect, ir.Yield:
		return m.collect(n)
	case ir.Binary:
		if m.prototypes && n.Text == "is" {
			return m.isAbsentAs(n)
		}
		a, b := m.Eval(n.A), m.Eval(n.B)
		m.frame.line = n.Line
		return m.binary(n.Text, a, b)
	case ir.Unary:
		return m.unary(n.Text, m.Eval(n.A))
	case ir.Not:
		return Bool(m.Logic.Not(m.Truth(m.Eval(n.A))))
	case ir.And, ir.Or:
		return m.shortCircuit(n)
	case ir.Choose:
		return m.branch(m.test(n.A), func() Value { return m.Eval(n.B) }, func() Value { return m.Eval(n.C) })
	case ir.Lambda:
		return newFunc(n.Func, scope, n.Line)
	case ir.Assign:
		return m.evalAssign(n)
	case ir.Cast:
		if m.structs {
			return m.assertType(m.Eval(n.A), n.B)
		}
		return m.cast(m.Eval(n.A), n.B)
	case ir.Is:
		return m.is(n)
	case ir.Type:
		if m.structs {
			return &typeValue{n, scope}
		}
		return m.TypeIn(scope, n)
	case ir.MethodRef:
		return &Bound{Receiver: m.Eval(n.A), Name: n.Text}
	case ir.Broken:
		m.frame.line = n.Line
		m.broken(n.Text)
	}
	return m.Unknown("an expression")
}

// EvalIn evaluates an expression as if it stood in a class, with a receiver and variables of its own.
func (m *Machine) EvalIn(class *Class, this Value, vars []Named, n *ir.Node) (v Value) {
	scope := m.newScope(class.scope)
	scope.this = this
	for _, variable := range vars {
		scope.vars.put(m, variable.Name, variable.Value)
	}
	m.inScope(scope, n.Line, func() { v = m.Eval(n) })
	return v
}

func (m *Machine) evalOr(n *ir.Node) Value {
	if n == nil {
		return Nil{}
	}
	return m.Eval(n)
}

// test evaluates the condition of a branch.
func (m *Machine) test(n *ir.Node) logic.Formula {
	f := m.frame
	f.testing++
	condition := m.Truth(m.Eval(n))
	f.testing--
	if condition > logic.True && m.observer != nil && !f.scope.file.Library && !f.handedOn {
		f.line = n.Line
		m.observer.Tested(condition, "")
	}
	return condition
}

func (m *Machine) super(n *ir.Node) Value {
	scope := m.frame.scope
	after := scope.class
	if class, ok := m.evalOr(n.A).(*Class); ok {
		after = class
	}
	if scope.this == nil || after == nil {
		return m.Unknown("super")
	}
	return m.Each(scope.this, func(this Value) Value {
		if n.Text != ir.Own {
			return &superValue{this, after}
		}
		if class := m.classBehind(this); class != nil {
			if i := slices.Index(m.Order(class), after); i > 0 {
				return &superValue{this, m.Order(class)[i-1]}
			}
		}
		return this
	})
}

func (m *Machine) shortCircuit(n *ir.Node) Value {
	left := m.Eval(n.A)
	truth := m.Truth(left)
	keep, right := func() Value { return m.narrow(left) }, func() Value { return m.Eval(n.B) }
	if n.Op == ir.And {
		return m.branch(truth, right, keep)
	}
	return m.branch(truth, keep, right)
}

func (m *Machine) evalAssign(n *ir.Node) Value {
	var v Value
	switch holder := m.frame.scope.holder(n.B.Text); {
	case n.Text != "":
		old, operand := m.Eval(n.A), m.Eval(n.B)
		v = m.Each(old, func(old Value) Value {
			if list, ok := old.(*List); ok && n.Text == "+" && m.addsInPlace(list) {
				m.extend(list, operand)
				return list
			}
			return m.binary(n.Text, old, operand)
		})
	case n.B.Op == ir.Name && holder != nil && (n.A.Op == ir.Attr || m.extensible && n.A.Op == ir.Name) && isLazy(holder.vars.raw(n.B.Text)):
		// A constructor that only stores what it was given does not force it.
		m.assign(n.A, holder.vars.raw(n.B.Text))
		return Nil{}
	default:
		v = m.assigned(n.B, m.Eval(n.B))
	}
	m.assign(n.A, v)
	return v
}

// readAttr is a member as code that reads it now sees it.
func (m *Machine) readAttr(owner Value, name string) Value {
	return m.switched(owner, name, m.current(m.Attr(owner, name)))
}

// addsInPlace reports whether adding to a variable changes the list that it holds, rather than giving it a longer one.
func (m *Machine) addsInPlace(list *List) bool {
	return !m.linked && !m.protocol.Loose && (!m.declared || list.growable)
}

func isLazy(v Value) bool {
	_, ok := v.(*lazy)
	return ok
}

// cast raises where text that stands for the anonymous user is taken for an object.
func (m *Machine) cast(v Value, typ *ir.Node) Value {
	if _, mixed := v.(*Choice); mixed && m.InRequest() && m.protocol.Kinds[typ.Text] == "" && typ.Text != "Object" {
		wrong := m.where(v, func(alt Value) logic.Formula {
			return formula(kindOf(alt) == "string" || m.marked(alt, anonymousMark) && m.instanceOf(alt, m.Eval(typ)) == False)
		})
		if m.dependsOnSignIn(wrong) {
			m.raiseUnless(m.Logic.Or(m.SignedIn(), m.Logic.Not(wrong)), m.fault(m.protocol.BadCast), "this cast fails for an anonymous caller")
			v = m.narrow(v)
		}
	}
	m.typed(v, typ)
	return v
}

func (m *Machine) is(n *ir.Node) Value {
	v, typ := m.Eval(n.A), m.Eval(n.B)
	if n.Text != "" {
		m.frame.scope.vars.set(m, n.Text, v)
		m.typed(v, n.B)
	}
	return m.Each(v, func(v Value) Value { return m.isPattern(v, typ) })
}

func (m *Machine) collection(n *ir.Node) Value {
	if n.Op == ir.Mapping {
		entries := m.NewMap()
		entries.record = m.prototypes
		for _, part := range n.List {
			switch part.Op {
			case ir.Pair:
				if v := part.B; m.prototypes && v.Op == ir.Lambda && strings.HasPrefix(v.Func.Name, ir.Stores) {
					entries.setters = append(entries.setters, newFunc(v.Func, m.frame.scope, v.Line))
				} else {
					m.setItem(entries, m.Eval(part.A), m.Eval(v))
				}
			case ir.SpreadMap:
				m.update(entries, m.Eval(part.A))
			}
		}
		return entries
	}
	m.frame.line = n.Line
	list := m.NewList()
	for _, part := range n.List {
		if part.Op == ir.Spread {
			m.extend(list, m.Eval(part.A))
		} else {
			m.push(list, m.Eval(part))
		}
	}
	return list
}

func (m *Machine) collect(n *ir.Node) Value {
	if n.Op == ir.Yield {
		switch yield := m.frame.yield; {
		case yield == nil:
		case n.B != nil:
			yield(m.Eval(n.A), m.Eval(n.B))
		case n.A.Op == ir.Spread:
			m.Iterate(m.Eval(n.A.A), func(v Value) { yield(nil, v) })
		default:
			yield(nil, m.Eval(n.A))
		}
		return Nil{}
	}
	list, entries, stopped := m.NewList(), m.NewMap(), logic.False
	m.inScope(m.newScope(m.frame.scope), n.Line, func() {
		m.frame.yield = func(key, v Value) {
			switch {
			case key != nil:
				m.setItem(entries, key, v)
			case n.Text == "any", n.Text == "all":
				goesOn := m.Truth(v)
				if m.push(list, Bool(goesOn)); n.Text == "any" {
					goesOn = m.Logic.Not(goesOn)
				}
				stopped = m.Logic.Or(stopped, m.Logic.Without(m.pc, goesOn))
				m.Keep(goesOn)
			default:
				m.push(list, v)
			}
		}
		m.exec(n.A)
	})
	if m.cut == nil {
		m.pc = m.Logic.Or(m.pc, stopped)
	}
	if n.Text == "map" {
		return entries
	}
	return list
}
