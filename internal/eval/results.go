package eval

import (
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file follows calls that have several results, and errors that are values.

// errorMethod is the method that makes a value an error.
const errorMethod = "Error"

// A failure is the sort of an error that is not known in detail.
type failure uint8

const (
	noFailure failure = iota
	// libraryFailure may be any of a library's errors, and nothingFound is the one for a lookup that finds nothing.
	libraryFailure
	nothingFound
	// unfinishedFailure may be one of the application's own too.
	unfinishedFailure
)

func (m *Machine) newFailure(sort failure) *Opaque {
	return &Opaque{Name: "an error", Taint: FromRequest, present: true, failure: sort}
}

func (m *Machine) isFailure(v Value) bool {
	if o, ok := v.(*Object); ok {
		return isFunction(m.lookup(o, errorMethod)) && !m.marked(o, requestMark)
	}
	o, ok := v.(*Opaque)
	return ok && o.failure != noFailure
}

// sameFailure compares an error with a value, if that can be done.
func (m *Machine) sameFailure(o *Opaque, other Value) (same, sure bool) {
	switch other := other.(type) {
	case *Object:
		return false, o.failure != unfinishedFailure
	case *External:
		return m.words.Is(framework.NotFound, other.Name), o.failure == nothingFound
	}
	return false, false
}

// failureOf is the error that goes with the result of a library call. Set-up code is taken to succeed.
func (m *Machine) failureOf(o *Opaque) Value {
	switch {
	case o.failure != noFailure:
		return o
	case !m.InRequest():
		return Nil{}
	case o.needs != logic.False && !o.quiet:
		found := o
		if o.owner != nil && o.owner.needs == o.needs {
			found = o.owner
		}
		return m.failureWhere(m.Logic.Not(m.opaqueTruth(found)), nothingFound)
	}
	sort := libraryFailure
	if o.quiet && o.Taint&FromLibrary == 0 && !o.cut {
		return Nil{} // Its only errors are faults of the store, which no caller brings about.
	}
	if o.cut {
		sort = unfinishedFailure
	}
	return m.failureWhere(m.ask(o, sort, func() logic.Formula {
		if o.Taint&FromLibrary != 0 {
			return m.Logic.Not(m.opaqueTruth(o))
		}
		return m.Fresh(Data, "a library call fails")
	}), sort)
}

// conform makes the result of a library call fit a type that is an error.
func (m *Machine) conform(v Value, typ *ir.Node) Value {
	if typ.Op != ir.Name || typ.Text != "error" {
		return v
	}
	return m.Each(v, func(v Value) Value {
		if o, ok := v.(*Opaque); ok {
			return m.failureOf(o)
		}
		return v
	})
}

func (m *Machine) tuple(parts ...Value) *List {
	list := m.NewList(parts...)
	list.tuple = true
	return list
}

// results evaluates a Results node.
func (m *Machine) results(n *ir.Node) Value {
	v := m.Eval(n.A)
	if len(n.List) == 1 {
		if m.frame.scope.fn != nil && n.List[0].Text != "error" {
			m.classify(v, m.resultShape(n.List[0]))
		}
		return m.conform(v, n.List[0])
	}
	return m.Each(v, func(v Value) Value {
		list, _ := v.(*List)
		o, unknown := v.(*Opaque)
		if unknown && n.List[0].Text == "bool" && o.needs == logic.False {
			o.quiet = true // It says by its first result that it found nothing.
		}
		parts := make([]Value, len(n.List))
		for i, typ := range n.List {
			switch {
			case list != nil && (list.tuple || n.A.Op == ir.Sequence) && i < len(list.Items):
				parts[i] = m.conform(m.narrow(list.Items[i].Value), typ)
			case unknown && typ.Text == "bool" && i > 0:
				parts[i] = Bool(m.opaqueTruth(o))
			case unknown, i == 0:
				parts[i] = m.conform(v, typ)
			case typ.Text == "bool":
				parts[i] = Bool(m.where(v, m.present))
			default:
				parts[i] = Nil{}
			}
		}
		m.classify(parts[0], m.resultShape(n.List[0]))
		return m.tuple(parts...)
	})
}

// resultShape resolves the type of a result, whose name a parameter may hide inside the function.
func (m *Machine) resultShape(typ *ir.Node) shape {
	scope := m.frame.scope
	if scope.fn != nil {
		scope = scope.fn.scope
	}
	return m.shapeOf(scope, typ)
}

func sameTuples(a, b Value) bool {
	x, ok := a.(*List)
	y, alike := b.(*List)
	return ok && alike && x.tuple && y.tuple && len(x.Items) == len(y.Items)
}

func (m *Machine) mergeTuples(a, b Alt) Value {
	x, y := a.Value.(*List), b.Value.(*List)
	parts := make([]Value, len(x.Items))
	for i := range parts {
		parts[i] = m.merge([]Alt{{a.When, x.Items[i].Value}, {b.When, y.Items[i].Value}})
	}
	return m.tuple(parts...)
}

// mayReturn is where a Return is taken. Set-up code does not give up with an error, since the application is taken to start.
func (m *Machine) mayReturn(n *ir.Node, v Value) logic.Formula {
	if n.Text != "failure" || m.InRequest() || m.frame.scope.file.Library {
		return logic.True
	}
	if list, ok := v.(*List); ok && list.tuple {
		v = list.Items[len(list.Items)-1].Value
	}
	return m.Equal(v, Nil{})
}

// assertType raises where a value is absent for an anonymous caller, and gives an unknown one its type.
func (m *Machine) assertType(v Value, typ *ir.Node) Value {
	m.eachPresent(v, func(v Value) Value { return v })
	v = m.narrow(v)
	m.typed(v, typ)
	return v
}

// found evaluates an entry of a map, or an assertion of a type, with whether it succeeded.
func (m *Machine) found(n *ir.Node) Value {
	v := m.Eval(n.A)
	if n.Op == ir.Cast {
		s := m.shapeOf(m.frame.scope, n.B)
		fits := m.where(v, func(v Value) logic.Formula { return m.hasType(v, s) })
		return m.branch(fits, func() Value {
			m.classify(m.narrow(v), s)
			return m.tuple(m.narrow(v), True)
		}, func() Value { return m.tuple(m.zero(s), False) })
	}
	key := m.Eval(n.B)
	return m.Each(v, func(container Value) Value {
		entries, isMap := container.(*Map)
		if !isMap {
			entry := m.index(container, key)
			return m.tuple(entry, Bool(m.where(entry, m.present)))
		}
		return m.Each(m.entry(entries, key), func(entry Value) Value {
			if o, unknown := entry.(*Opaque); unknown && !m.holdsValue(entries, o) {
				return m.tuple(o, Bool(m.present(o)))
			} else if entry != (missing{}) {
				return m.tuple(entry, True)
			}
			if entries.zero != nil {
				return m.tuple(entries.zero(), False)
			}
			return m.tuple(Nil{}, False)
		})
	})
}

// holdsValue reports whether an unknown value was stored in a map, rather than guessed to be there.
func (m *Machine) holdsValue(entries *Map, o *Opaque) bool {
	for _, stored := range entries.entries.values {
		if mayBe(stored, func(alt Value) bool { return alt == Value(o) }) {
			return true
		}
	}
	return false
}

// hasType is the condition under which a value is of a type. An unknown value is taken to be of the type that is asked for.
func (m *Machine) hasType(v Value, s shape) logic.Formula {
	isInterface := s.named != nil && s.named.Decl.Flags&ir.Interface != 0
	switch v := v.(type) {
	case Nil:
		return logic.False
	case *Opaque:
		if v.failure != noFailure {
			return m.Fresh(Data, "the type of an error")
		}
		if s.named != nil && !isInterface && s.named.scope.vars.find(errorMethod) >= 0 && v.Taint&FromCaller != 0 {
			return logic.False
		}
		if v.Taint == FromCaller && v.needs == logic.False {
			return logic.True
		}
		return m.present(v)
	case *pointer:
		return logic.True
	case *Object:
		switch {
		case isInterface:
			for _, method := range s.named.Decl.Methods {
				if m.lookup(v, method.Name) == (missing{}) && !v.Class.Library() {
					return logic.False
				}
			}
			return logic.True
		case v.Constant != "":
			return formula(m.kind(s) == "number")
		}
		return formula(v.Class == s.named || s.named == nil && m.kind(s) == "" && (s.node == nil || s.node.Text != "func"))
	case *Func, *Bound:
		return formula(isInterface || s.fields == nil && m.kind(s) == "" && m.hasSignature(v, s))
	}
	return formula(m.kind(s) == kindOf(v) || m.kind(s) == "" && s.fields == nil && (s.node == nil || s.node.Text != "func") && (!isInterface || len(s.named.Decl.Methods) == 0))
}
