package eval

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// These primitives serve the containers, records and reflection of a language with sigils.
func sigilPrimitives() map[string]Primitive {
	return map[string]Primitive{
		// enumCase is enumCase(class, name, value).
		"enumCase": each(func(m *Machine, a Args) Value {
			class, ok := a.At(0).(*Class)
			if !ok {
				return nil
			}
			o := m.NewObject(class)
			o.Constant = a.Text(1)
			for i, field := range []string{"name", "value"} {
				o.fields.put(m, field, a.arg(i+1))
			}
			return o
		}),
		"cloneObject": each(func(m *Machine, a Args) Value {
			o, ok := a.At(0).(*Object)
			if !ok || o.Constant != "" {
				return a.arg(0)
			}
			copied := m.NewObject(o.Class)
			for i, name := range o.fields.keys {
				copied.fields.put(m, name, o.fields.values[i])
			}
			copied.taint = o.taint
			return copied
		}),
		// methodOf gives the method of a class or value, or Nil.
		"methodOf": each(func(m *Machine, a Args) Value {
			if class := m.classBehind(m.classNamed(a.arg(0))); class != nil {
				if fn := m.methodIn(m.Order(class), a.Text(1)); fn != nil {
					return fn
				}
			}
			return Nil{}
		}),
		"isStatic": each(func(_ *Machine, a Args) Value {
			fn := funcOf(a.arg(0))
			return BoolOf(fn != nil && fn.Decl.Flags&ir.Static != 0)
		}),
		"isAbstract": each(func(_ *Machine, a Args) Value {
			class, ok := a.At(0).(*Class)
			return BoolOf(ok && class.Decl.Flags&(ir.Abstract|ir.Interface) != 0)
		}),
		"typedParameters": each(typedParameters),
		"resultType": each(func(m *Machine, a Args) Value {
			if fn := funcOf(a.arg(0)); fn != nil && fn.Decl.Result != nil {
				return m.spelt(fn.Decl.Result.Text)
			}
			return ""
		}),
		"attributesOf": each(func(m *Machine, a Args) Value {
			if class, ok := a.At(0).(*Class); ok {
				return m.attributeList(class.scope, class.Decl.Annotations)
			} else if fn := funcOf(a.arg(0)); fn != nil {
				return m.attributeList(fn.scope, fn.Decl.Annotations)
			}
			return m.NewList()
		}),
		// withReceiver is withReceiver(function, variable, value): a copy of a closure in which a variable has another value.
		"withReceiver": each(func(m *Machine, a Args) Value {
			fn, ok := a.At(0).(*Func)
			if !ok {
				return a.arg(0)
			}
			bound := *fn
			bound.scope = m.newScope(fn.scope)
			bound.scope.vars.put(m, a.Text(1), a.arg(2))
			return &bound
		}),
		"deferred": each(deferred),
		"column":   each(func(m *Machine, a Args) Value { return m.column(a.arg(0), a.Text(1)) }),
		// asRecord gives an unknown value a class, as a record of it or a query for such records.
		"asRecord": each(func(m *Machine, a Args) Value {
			o, unknown := a.At(0).(*Opaque)
			if class, ok := m.classNamed(a.arg(1)).(*Class); ok && unknown {
				o.class, o.subject, o.present = class, class, o.present || a.At(2) == True
			}
			return a.arg(0)
		}),
		// tested has a condition count as a branch of the scanned code that gave it.
		"tested": whole(func(m *Machine, a Args) Value {
			condition := m.Truth(a.arg(0))
			if condition > logic.True && m.observer != nil {
				m.observer.Tested(condition, "")
			}
			return Bool(condition)
		}),
	}
}

func (m *Machine) spelt(qualified string) string {
	return strings.ReplaceAll(qualified, ".", m.protocol.Separator)
}

// typedParameters lists, for each parameter but the receiver, its name, the name of its class or "",
// whether it has a default, whether it allows Nil, its attributes, and a function that gives the default.
func typedParameters(m *Machine, a Args) Value {
	list, fn := m.NewList(), funcOf(a.arg(0))
	if fn == nil {
		return list
	}
	for i, p := range fn.Decl.Params {
		if i == 0 && fn.scope.classBody || p.Gather != ir.One {
			continue
		}
		class, nullable := "", p.Value != nil && p.Value.Op == ir.Nil
		if p.Type != nil {
			class, nullable = m.spelt(p.Type.Text), nullable || len(p.Type.List) > 0
		}
		fallback := newFunc(&ir.Func{Line: p.Line, Body: &ir.Node{Op: ir.Return, Line: p.Line, A: p.Value}}, fn.scope, p.Line)
		m.push(list, m.NewList(strings.TrimPrefix(p.Name, m.protocol.Sigil), class, BoolOf(p.Value != nil), BoolOf(nullable), m.attributeList(fn.scope, p.Annotations), fallback))
	}
	return list
}

// attributeList gives, for each annotation, its name, its arguments, a function that makes an instance of it, and its site.
func (m *Machine) attributeList(scope *Scope, annotations []*ir.Annotation) *List {
	list := m.NewList()
	for _, a := range annotations {
		made := &ir.Node{Op: ir.New, Line: a.Line, A: &ir.Node{Op: ir.Type, Line: a.Line, Text: a.Name}, List: a.Args}
		maker := newFunc(&ir.Func{Line: a.Line, Body: &ir.Node{Op: ir.Return, Line: a.Line, A: made}}, scope, a.Line)
		values := m.NewMap()
		m.inScope(scope, a.Line, func() {
			args := m.arguments(a.Args)
			for i, v := range args.Positional {
				values.entries.put(m, float64(i), v)
			}
			for _, n := range args.Named {
				values.entries.put(m, strings.TrimPrefix(n.Name, m.protocol.Sigil), n.Value)
			}
		})
		m.push(list, m.NewList(m.spelt(a.Name), values, maker, scope.at(a.Line)))
	}
	return list
}

// deferred is an argument that a function gives when it is first used. Unlike with lazy, a request that uses it first makes its own.
func deferred(m *Machine, a Args) Value {
	var value Value
	born, epoch := m.pc, 0
	return &lazy{value: &live{func() Value {
		if value == nil || epoch != 0 && epoch != m.epoch {
			path, try := m.pc, m.try
			value, epoch = m.Unknown("a value that needs itself"), m.epoch
			m.pc, m.try = born, nil
			if m.Catching(func() { value = m.Call(a.arg(0), Args{}) }); m.pc == logic.False {
				value = m.Unknown("a value that could not be made")
			}
			m.pc, m.try = path, try
		}
		return m.narrow(value)
	}}}
}
