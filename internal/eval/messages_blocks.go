package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file binds the arguments of messages and blocks, and leaves blocks early.

func blockOf(args Args) Value { return args.Or(len(args.Positional), ir.BlockArgument) }

// bindMessage binds parameters. A block takes a single list apart, and a last map fills the named parameters.
func (m *Machine) bindMessage(fn *Func, args Args) {
	vars, params, positional := &m.frame.scope.vars, fn.Decl.Params, args.Positional
	var required, optional, gathering, named int
	for _, p := range params {
		switch {
		case p.Gather == ir.One && p.Value == nil:
			required++
		case p.Gather == ir.One:
			optional++
		case p.Gather == ir.RestPositional:
			gathering++
		case p.Gather != ir.Callback:
			named++
		}
	}
	if fn.Decl.Flags&ir.Lexical != 0 && len(positional) == 1 && required+optional+gathering > 1 {
		positional = m.parts(positional[0], required+optional)
	}
	var options *Map
	if named > 0 {
		options = m.NewMap()
		if last := len(positional) - 1; last >= required && (mayBe(positional[last], isMap) || last >= required+optional && gathering == 0) {
			m.update(options, positional[last])
			positional = positional[:last]
		}
	}
	if fn.Decl.Name != "" {
		vars.put(m, ir.BlockArgument, blockOf(args))
	}
	for _, p := range params {
		fallback := func() Value {
			if args.Rest != nil && p.Gather == ir.One {
				return one(many{args.Rest})
			}
			return m.evalOr(p.Value)
		}
		var v Value
		switch {
		case p.Gather == ir.Callback:
			v = blockOf(args)
		case p.Gather == ir.RestNamed:
			v = options
		case p.Gather == ir.OnlyNamed:
			v = m.orElse(m.entry(options, p.Name), fallback)
			options.entries.put(m, p.Name, missing{})
		case p.Gather == ir.RestPositional:
			count := max(0, len(positional)-required)
			v, positional = m.gather(positional[:count], args.Rest), positional[count:]
		case len(positional) == 0, p.Value != nil && len(positional) <= required:
			v = fallback()
		default:
			v, positional = positional[0], positional[1:]
		}
		if vars.put(m, p.Name, v); p.Gather == ir.One && p.Value == nil {
			required--
		}
	}
}

func isMap(v Value) bool { return kindOf(v) == "map" }

// parts takes a value apart, for a number of targets or more.
func (m *Machine) parts(v Value, count int) []Value {
	if elements, known := m.Elements(v); known && kindOf(v) == "list" {
		return elements
	}
	parts := make([]Value, count)
	for i := range parts {
		parts[i] = m.part(v, float64(i))
	}
	return parts
}

// part is the element of a list at a position, or Nil past its end. A value that is no list is its own first part.
func (m *Machine) part(v, position Value) Value {
	i, _ := position.(float64)
	return m.Each(v, func(v Value) Value {
		switch v := v.(type) {
		case *List:
			items := m.items(v)
			if count := float64(len(items)); (i >= count || i < -count) && !slices.ContainsFunc(items, isMany) {
				return Nil{}
			}
			if i == 0 || i == -1 {
				return m.branch(m.filled(v), func() Value { return m.element(v, i) }, func() Value { return Nil{} })
			}
			return m.element(v, i)
		case *Opaque:
			return m.index(v, i)
		}
		if i == 0 {
			return v
		}
		return Nil{}
	})
}

// splat gives the elements that a value stands for in a list of arguments.
func (m *Machine) splat(v Value) Value {
	switch {
	case v == Nil{}:
		return m.NewList()
	case kindOf(v) == "list", IsUnknown(v) && !isText(v) && m.isUnseenList(v):
		return v
	}
	return m.NewList(v)
}

// isUnseenList is false of a library's class, which stands for itself.
func (m *Machine) isUnseenList(v Value) bool {
	_, shouted := m.Label(v)
	_, external := v.(*External)
	return shouted || !external
}

// filled is the condition under which a text, collection or query is not empty.
func (m *Machine) filled(v Value) logic.Formula {
	return m.where(v, func(v Value) logic.Formula {
		switch v := v.(type) {
		case string:
			return formula(v != "")
		case *List, *Map:
			some := logic.False
			for _, item := range m.items(v) {
				some = m.Logic.Or(some, m.presence(item))
			}
			return some
		case *Opaque:
			if v.list {
				return m.opaqueTruth(v)
			}
		}
		return m.Truth(v)
	})
}

// leaveBlock runs a Return that leaves more than its block. If that is no longer running, only the block is left.
func (m *Machine) leaveBlock(reach string, v Value) {
	from, exit := m.frame, Alt{m.pc, m.narrow(v)}
	if m.pc == logic.False {
		return
	}
	home := from.scope
	for reach == ir.FromMethod && home.fn != nil && home.fn.Decl.Flags&ir.Lexical != 0 {
		home = home.fn.scope
	}
	if reach == ir.FromCall && home.fn != nil {
		home = home.fn.scope
	}
	target := from
	for target != nil && target.scope != home {
		target = target.parent
	}
	switch m.pc = logic.False; {
	case target == nil, reach == ir.FromMethod && !target.call:
		from.returns = append(from.returns, exit)
	case reach == ir.FromCall:
		m.exits[from.scope.fn] = append(m.exits[from.scope.fn], exit)
	default:
		target.returns = append(target.returns, exit)
	}
}
