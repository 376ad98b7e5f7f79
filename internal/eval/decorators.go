package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file applies decorators, and keeps track of which callable wraps which.

// decorate applies decorators to a function or class, the innermost first.
func (m *Machine) decorate(v Value, decorators []*ir.Node) Value {
	declared, seen := funcOf(v), false
	for _, n := range slices.Backward(decorators) {
		decorator := m.Eval(n)
		m.frame.line = n.Line
		target := v
		v = m.Each(decorator, func(decorator Value) Value {
			class, isClass := target.(*Class)
			if o, unseen := asOpaque(decorator); unseen && isClass {
				class.Decorators = append(class.Decorators, o.Name)
				return class
			} else if fn, isFunc := target.(*Func); unseen && isFunc {
				return m.wrapUnseen(o.Name, fn)
			}
			return m.Call(decorator, With(target))
		})
		if fn := funcOf(decorator); v == target && fn != nil && fn.Library() && declared != nil {
			seen, declared.Above = true, nil
		} else if v != target && seen {
			name := n
			for name.Op == ir.Call {
				name = name.A
			}
			declared.Above = &Decoration{v, "@" + name.Text, m.frame.scope.at(n.Line)}
		}
	}
	return v
}

// link notes that a call made a new callable around its first argument, as decorators do.
func (m *Machine) link(result Value, args Args) Value {
	if m.declared || m.linked || m.messages || m.sigils || m.InHandler() || len(args.Positional) == 0 {
		return result
	}
	if kindOf(result) != "object" || result == (Nil{}) {
		return result
	}
	inner := args.At(0)
	switch inner.(type) {
	case *Func, *Bound, *External, *Opaque, *Object, *Choice:
	default:
		return result
	}
	if o, ok := inner.(*Object); ok && o.Wrapped == nil || slices.Contains(Layers(inner), result) {
		return result
	}
	switch outer := result.(type) {
	case *Func:
		if outer.Wrapped == nil && outer.scope.fn != nil && outer.scope.holds(inner) {
			outer.Wrapped, outer.Site = inner, m.Site()
		}
	case *Object:
		if _, isFunc := inner.(*Func); isFunc && outer.Wrapped == nil && slices.Contains(outer.fields.values, inner) {
			outer.Wrapped = inner
		}
	}
	return result
}

// holds reports whether a closure over this scope can see a value.
func (s *Scope) holds(v Value) bool {
	for ; s != nil && s.fn != nil; s = s.parent {
		if slices.Contains(s.vars.values, v) {
			return true
		}
	}
	return false
}

// Layers lists a callable and those that it wraps, the innermost last.
func Layers(v Value) []Value {
	var layers []Value
	for v != nil && len(layers) < maxDepth {
		layers = append(layers, v)
		switch outer := v.(type) {
		case *Func:
			v = outer.Wrapped
		case *Bound:
			v = outer.Func
		case *Object:
			v = outer.Wrapped
		default:
			v = nil
		}
	}
	return layers
}
