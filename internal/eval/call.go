package eval

import (
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// Call calls a value.
func (m *Machine) Call(callee Value, args Args) Value {
	if !m.spend() {
		return Nil{}
	}
	if choice, ok := callee.(*Choice); ok {
		return m.Each(choice, func(callee Value) Value { return m.Call(callee, args) })
	}
	if callee == m.handler && !m.InHandler() {
		return m.Handle(func() Value { return m.Call(callee, args) })
	}
	return m.link(m.dispatch(callee, args), args)
}

func (m *Machine) dispatch(callee Value, args Args) Value {
	if m.sigils {
		if result := m.callNamed(callee, args); result != nil {
			return result
		}
	}
	switch c := callee.(type) {
	case *Func:
		if c.Unseen == "" {
			return m.callFunc(c, nil, args)
		}
		if m.observer != nil {
			m.observer.Unseen(c.Unseen, c.Site)
		}
		return m.Call(c.Wrapped, args)
	case *Bound:
		switch {
		case c.Func == nil:
			return m.callReference(c, args)
		case m.declared, m.messages:
			return m.callFunc(c.Func.(*Func), c.Receiver, args)
		case m.prototypes:
			return m.callOn(c.Receiver, c.Func, args)
		}
		return m.Call(c.Func, args.prepend(c.Receiver))
	case *Builtin:
		return m.callBuiltin(c, args)
	case Bool:
		return c // What is a flag in a summary was a method in older versions of its library.
	case *Module:
		if exported := m.defaultExport(c); m.prototypes && exported != callee {
			return m.Call(exported, args)
		}
	case *typeValue:
		return args.arg(0)
	case *Class:
		if m.structs {
			return m.convert(args.arg(0), c)
		}
		if !m.classMarked(c, enumMark) {
			return m.Instantiate(c, args)
		}
		return args.Or(0, "value")
	case *Object:
		if method := m.lookup(c, m.protocol.Call); method != (missing{}) && !m.declared {
			return m.Call(method, args)
		}
	case *External:
		o, _ := asOpaque(c)
		return m.callUnseen(o, true, args)
	case *Opaque:
		if inner := m.passThrough(c, "", args); inner != nil {
			return inner
		}
		// What a library's factory returned is as much a library function as the factory.
		return m.callUnseen(c, c.Taint == FromSetup && c.subject == nil, args)
	}
	return m.callUnseen(m.Unknown(NameOf(callee), callee), false, args)
}

func (m *Machine) callBuiltin(b *Builtin, args Args) Value {
	if b.Receiver != nil {
		args = args.prepend(b.Receiver)
	}
	if result := m.runPrimitive(b.Primitive, args); result != nil {
		return result
	}
	m.mayRaise()
	return m.Unknown(b.Symbol, args.all()...)
}

func mayBeUnknown(v Value) bool { return mayBe(v, IsUnknown) }

// arguments evaluates a list of arguments, expanding spreads.
func (m *Machine) arguments(nodes []*ir.Node) Args {
	args := Args{Positional: make([]Value, 0, len(nodes))}
	for _, n := range nodes {
		switch n.Op {
		case ir.Keyword:
			args.Named = append(args.Named, Named{n.Text, m.Eval(n.A)})
		case ir.Spread:
			for _, item := range m.items(m.Eval(n.A)) {
				if rest, unknown := item.Value.(many); unknown {
					args.Rest = rest.element
				} else if item.When != logic.True && m.linked {
					// An element that is only sometimes there stays so in a list of the rest.
					args.Positional = append(args.Positional, m.merge([]Alt{item, {m.Logic.Not(item.When), missing{}}}))
				} else {
					args.Positional = append(args.Positional, item.Value)
				}
			}
		case ir.SpreadMap:
			spread := m.NewMap()
			m.update(spread, m.Eval(n.A))
			for _, key := range spread.entries.keys {
				name, _ := key.(string)
				if v := m.valueAt(spread, key); v != (missing{}) {
					args.Named = append(args.Named, Named{name, m.orElse(v, func() Value { return Nil{} })})
				}
			}
			if spread.Rest != nil {
				args.Rest = spread.Rest
			}
		default:
			args.Positional = append(args.Positional, m.Eval(n))
		}
	}
	return args
}

// evalCall evaluates a Call node.
func (m *Machine) evalCall(n *ir.Node) Value {
	var target Value
	switch callee := n.A; {
	case callee.Op == ir.Attr:
		target = m.Eval(callee.A)
	case callee.Op == ir.Index && m.prototypes:
		owner := m.Eval(callee.A)
		target = &Bound{Receiver: owner, Func: m.index(owner, m.Eval(callee.B))}
	case !m.declared, callee.Op == ir.Lambda, m.extensible && callee.Op == ir.Name && m.holdsFunction(m.frame.scope, callee.Text),
		callee.Op == ir.Name && m.frame.scope.holder(callee.Text) != nil && !startsLetter(callee.Text):
		target = m.Eval(callee)
		if b, ok := target.(*Builtin); ok && m.primitives[b.Primitive].ignoresArguments && m.Trace == nil {
			return m.Call(b, Args{})
		}
	}
	return m.callWith(n, target, m.arguments(n.List))
}

// callWith is callTarget, under the trace if there is one.
func (m *Machine) callWith(n *ir.Node, target Value, args Args) Value {
	if m.frame.line, args.written = n.Line, n; m.tracing() {
		return m.traceCall(n, target, args, func() Value { return m.callTarget(n, target, args) })
	}
	return m.callTarget(n, target, args)
}

// callTarget makes a call whose callee, or the owner of that, has been evaluated.
func (m *Machine) callTarget(n *ir.Node, target Value, args Args) Value {
	switch {
	case m.pc == logic.False:
	case m.neverStarts(n, target):
		return True
	case m.frame.scope.file.Dialect && (n.A.Op == ir.Attr || n.A.Op == ir.Name && target == nil):
		return m.callInDialect(n.A, target, args)
	case n.A.Op == ir.Attr:
		if fn := m.extensionOnAbsent(target, n.A.Text, args); fn != nil {
			return m.callFunc(fn, nil, args.prepend(target))
		}
		return m.invoke(target, n.A.Text, args)
	case n.A.Op == ir.Super && m.prototypes:
		m.initialiseBase(args)
	case target != nil:
		return m.Call(target, args)
	case n.A.Op == ir.Name:
		return m.callBare(n.A.Text, args)
	default:
		m.delegate(n.A.Op == ir.Super, args)
	}
	return Nil{}
}

// startsLetter is false of the names that lowering invents, which no method can have.
func startsLetter(name string) bool { return name[0] >= 'A' }
