package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file runs the code of a dialect, in which lambdas have receivers and statements have values.

// unit is the value of code that has none to give. It is not absent, so what waits for an absent value does not run.
var unit Value = True

// givesUnit reports whether a function that ends with no value gives unit.
func (m *Machine) givesUnit(fn *Func) bool {
	if fn.scope.file.Dialect {
		return fn.Decl.Name == "" || fn.Decl.Result != nil && fn.Decl.Result.Text == "void"
	}
	return m.frame.scope.file.Dialect && fn.Decl.Result != nil && fn.Decl.Result.Text == "void"
}

// evalInDialect evaluates the nodes that mean more there, and returns nil for the rest.
func (m *Machine) evalInDialect(n *ir.Node) (v Value) {
	scope := m.frame.scope
	switch n.Op {
	case ir.This:
		for _, r := range m.receivers(scope) {
			if o, ok := r.(*Object); n.Text == "" || ok && slices.ContainsFunc(m.Order(o.Class), func(c *Class) bool { return c.Decl.Name == n.Text }) {
				return m.current(r)
			}
		}
	case ir.Name:
		if holder := scope.holder(n.Text); holder == nil || holder.classBody {
			return m.current(m.theInstance(m.bareName(scope, n.Text)))
		}
	case ir.Attr:
		owner := m.Eval(n.A)
		m.frame.line = n.Line
		return m.current(m.evenAbsent(owner, n.Text, Args{}, ir.Getter, func(owner Value) Value {
			return m.eachPresent(owner, func(owner Value) Value {
				if v := m.property(owner, n.Text); v != nil {
					return v
				}
				return m.theInstance(m.Attr(owner, n.Text))
			})
		}))
	case ir.Assign:
		return m.storeInDialect(n)
	case ir.If:
		v = m.branch(m.test(n.A), func() Value { return m.evalOr(n.B) }, func() Value { return m.evalOr(n.C) })
		if n.C == nil {
			return unit
		}
	case ir.Block:
		v = unit
		if last := len(n.List) - 1; last >= 0 {
			m.within(n.Text == ir.Scoped, func() {
				m.execAll(n.List[:last])
				m.frame.line = n.List[last].Line
				v = m.Eval(n.List[last])
			})
		}
	default:
		if n.Op > ir.Block {
			m.exec(n)
			return unit
		}
	}
	return v
}

// receivers lists what a bare name may be a member of, the innermost first. A class stands for its static members.
func (m *Machine) receivers(scope *Scope) (found []Value) {
	var this Value
	for s := scope; s != nil; s = s.parent {
		if s.classBody {
			found, this = append(found, cmp.Or(this, Value(s.class))), nil
		} else if this = s.this; s.vars.find(ir.Receiver) >= 0 {
			found = append(found, s.vars.get(m, ir.Receiver))
		}
	}
	return found
}

// givenReceiver is the innermost receiver of a lambda or an extension, or nil.
func (m *Machine) givenReceiver(scope *Scope) Value {
	if holder := scope.holder(ir.Receiver); holder != nil {
		return holder.vars.get(m, ir.Receiver)
	}
	return nil
}

// instanceFor finds the receiver around a call whose class declares an extension, or gives nil.
func (m *Machine) instanceFor(fn *Func) Value {
	for _, r := range m.receivers(m.frame.scope) {
		if o, ok := r.(*Object); ok && fn.Decl.Flags&ir.Static == 0 && slices.Contains(m.Order(o.Class), fn.Class()) {
			return o
		}
	}
	return nil
}

// withReceiver has a lambda take its first argument as its receiver, as the type that it is passed for says.
func (m *Machine) withReceiver(v Value, typ *ir.Node) Value {
	return m.Each(v, func(v Value) Value {
		fn, ok := v.(*Func)
		if !ok || fn.Decl.Name != "" || fn.receives > 0 || !fn.scope.file.Dialect || slices.ContainsFunc(fn.Decl.Params, gathers) {
			return v
		}
		given := *fn
		given.receives = 1 + len(typ.List)
		return &given
	})
}

func gathers(p *ir.Var) bool { return p.Gather == ir.RestPositional }

// receive binds the receiver of a closure, which is that of the calling code if it is not given, and returns the other arguments.
func (m *Machine) receive(fn *Func, scope *Scope, args Args) Args {
	if fn.receives == 0 {
		return namingLast(fn, args)
	}
	if scope.parent = m.newScope(fn.scope); len(args.Positional) >= fn.receives {
		scope.parent.vars.put(m, ir.Receiver, args.Positional[0])
		args = args.rest()
	} else if around := m.receivers(m.frame.scope); len(around) > 0 {
		scope.parent.vars.put(m, ir.Receiver, around[0])
	}
	return namingLast(fn, args)
}

// namingLast gives a lambda at the end of a call to the last parameter, past those that have defaults or gather.
func namingLast(fn *Func, args Args) Args {
	params, last := fn.Decl.Params, len(args.Positional)-1
	if !fn.scope.file.Dialect || last < 0 || !isFunction(one(args.Positional[last])) {
		return args
	}
	for len(params) > 0 && params[len(params)-1].Gather == ir.OnlyNamed {
		params = params[:len(params)-1]
	}
	if len(params) == 0 || last >= len(params)-1 && !slices.ContainsFunc(params, gathers) {
		return args
	}
	p := params[len(params)-1]
	if p.Type == nil || p.Type.Text != "func" || slices.ContainsFunc(args.Named, func(n Named) bool { return n.Name == p.Name }) {
		return args
	}
	return Args{Positional: args.Positional[:last], Named: append(slices.Clone(args.Named), Named{p.Name, args.Positional[last]}), Rest: args.Rest}
}

// returningFrom is the frame that a Return leaves. If that is no longer running, only the lambda is left.
func (m *Machine) returningFrom(n *ir.Node) *frame {
	count, outward := strings.CutPrefix(n.Text, ir.Outward)
	if !outward {
		return m.frame
	}
	home := m.frame.scope.fn
	for levels, _ := strconv.Atoi(count); levels > 0 && home != nil; levels-- {
		home = home.scope.fn
	}
	for f := m.frame; f != nil && home != nil; f = f.parent {
		if f.call && f.scope.fn == home {
			return f
		}
	}
	return m.frame
}

// positional finds the argument that an annotation gives to an element by its place, or returns nil.
func positional(class *ir.Class, element string, given []*ir.Node) *ir.Node {
	for i, method := range class.Methods[:min(len(class.Methods), len(given))] {
		switch takesRest := method.Flags&ir.ListsArguments != 0; {
		case method.Name == element && takesRest:
			return &ir.Node{Op: ir.Sequence, Line: given[i].Line, List: given[i:]}
		case method.Name == element:
			return given[i]
		case takesRest:
			return nil
		}
	}
	return nil
}
