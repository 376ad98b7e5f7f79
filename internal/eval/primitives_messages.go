package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// These primitives let a summary send messages by name, and change classes that stay open. In other languages their results are unknown.
func messagePrimitives() map[string]Primitive {
	table := map[string]Primitive{
		// send is send(receiver, name, arguments, block), and sendUnseen the same for a receiver whose own methods are passed over.
		"send": sending((*Machine).send),
		"sendUnseen": sending(func(m *Machine, v Value, name string, args Args) Value {
			return m.Each(v, func(v Value) Value { return m.sendUnseen(v, name, args) })
		}),
		// runAs is runAs(receiver, block, arguments).
		"runAs": whole(func(m *Machine, a Args) Value {
			return m.Each(a.arg(1), func(block Value) Value {
				if fn, ok := block.(*Func); ok {
					return m.callFunc(fn, a.arg(0), m.spread(a.arg(2), Nil{}))
				}
				return m.send(block, m.protocol.Call, m.spread(a.arg(2), Nil{}))
			})
		}),
		// methodFor is the method that a value has, and methodIn the one that a class gives its instances. Either may be Nil.
		"methodFor": each(func(m *Machine, a Args) Value { return m.orNil(m.methodOf(a.arg(0), a.Text(1))) }),
		"methodIn":  onClass(func(m *Machine, c *Class, a Args) Value { return m.orNil(m.classAttr(m.Order(c), a.Text(1))) }),
		"addMethod": onClass(func(m *Machine, c *Class, a Args) Value {
			if fn, ok := a.At(2).(*Func); ok && a.Text(1) != "" {
				c.scope.vars.set(m, a.Text(1), m.asMethod(c, a.Text(1), fn))
			}
			return a.arg(1)
		}),
		// mixIn is mixIn(class, module, before).
		"mixIn": onClass(func(m *Machine, c *Class, a Args) Value {
			m.mixIn(c, a.arg(1), a.At(2) == True)
			return c
		}),
		"singleton": each(func(m *Machine, a Args) Value { return m.singleton(a.arg(0)) }),
		"classFor":  each(classFor),
		"isA":       each(isA),
		// subclass makes a class with no name, or without a base a module.
		"subclass": each(func(m *Machine, a Args) Value {
			c := newOpenClass("", ir.Class{Line: m.frame.line, Flags: ir.Interface}, m.frame.scope.file)
			if f := m.ownFrame(); f != nil {
				c.scope.file, c.Decl.Line = f.scope.file, f.line
			}
			if a.At(0) != nil {
				c.Decl.Flags = 0
				m.derive(c, a.At(0))
			}
			return c
		}),
		// allocate makes an instance that derives from a list of values, and runs nothing.
		"allocate": onClass(func(m *Machine, c *Class, a Args) Value {
			o := m.NewObject(c)
			o.taint = m.taintOf(a.arg(1), 0) &^ FromSetup
			return o
		}),
		// variable is variable(owner, name) or, to set it, variable(owner, name, value).
		"variable": whole(func(m *Machine, a Args) Value {
			return m.Each(a.arg(0), func(owner Value) Value {
				return m.Each(a.arg(1), func(name Value) Value { return variable(m, owner, name, a.At(2)) })
			})
		}),
		// constantAt finds a constant by its whole name, whatever its capitals and underscores.
		"constantAt": each(func(m *Machine, a Args) Value {
			if name := a.Text(0); name != "" {
				return m.constantAt(m.spelling(name))
			}
			return nil
		}),
		"loadFile": each(func(m *Machine, a Args) Value { return BoolOf(m.loadFile(a.Text(0), a.At(1))) }),
		"rootPath": each(func(m *Machine, _ Args) Value { return m.runPrimitive("joinPaths", With("/", m.Program.Root())) }),
		// fileOf is the path of the file that declares a class or, with no argument, of the one that is running.
		"fileOf": each(func(m *Machine, a Args) Value {
			if c, ok := a.At(0).(*Class); ok {
				return "/" + c.scope.file.Path
			}
			return "/" + m.Site().File
		}),
		"filled": whole(func(m *Machine, a Args) Value { return Bool(m.filled(a.arg(0))) }),
		"record": each(record),
		// quoted reports whether the running call has a text among its arguments that is written in quotes, and not as a name.
		"quoted": each(func(m *Machine, a Args) Value {
			f := m.ownFrame()
			return BoolOf(f != nil && f.effect != nil && slices.ContainsFunc(f.effect.List, func(n *ir.Node) bool { return n.Op == ir.Str && n.Text == a.Text(0) }))
		}),
	}
	for name, p := range table {
		table[name] = Primitive{Whole: p.Whole, Run: func(m *Machine, a Args) Value {
			if !m.messages {
				return nil
			}
			m.rootClass()
			return p.Run(m, a)
		}}
	}
	return table
}

func sending(send func(m *Machine, receiver Value, name string, args Args) Value) Primitive {
	return whole(func(m *Machine, a Args) Value {
		args := m.spread(a.arg(2), a.arg(3))
		return m.Each(a.arg(1), func(name Value) Value {
			if text, known := name.(string); known && text != "" {
				return send(m, a.arg(0), text, args)
			}
			return m.Unknown("a method with a computed name", append(args.all(), name)...)
		})
	})
}

// spread makes arguments of a list and a block.
func (m *Machine) spread(list, block Value) Args {
	args := Args{Named: []Named{{ir.BlockArgument, block}}}
	for _, item := range m.items(list) {
		if rest, unknown := item.Value.(many); unknown {
			args.Rest = rest.element
		} else {
			args.Positional = append(args.Positional, item.Value)
		}
	}
	return args
}

func onClass(run func(m *Machine, c *Class, a Args) Value) Primitive {
	return each(func(m *Machine, a Args) Value {
		if c, ok := a.At(0).(*Class); ok {
			return run(m, c, a)
		}
		return nil
	})
}

func variable(m *Machine, owner, key, v Value) Value {
	name, _ := key.(string)
	c, isClass := owner.(*Class)
	switch {
	case name == "":
		return m.Unknown("a variable with a computed name", key)
	case v == nil:
		return m.held(owner, name)
	case startsUpper(name) && isClass:
		return m.keep(c, separator+name, v)
	}
	return m.keep(owner, name, v)
}

// classFor is a value's class, or the model of an unknown record or query.
func classFor(m *Machine, a Args) Value {
	switch v := a.arg(0).(type) {
	case *Opaque:
		if model := modelOf(v); model != nil {
			return model
		}
		return nil
	case *External:
		return nil
	case *Class:
		return m.kindClass("class")
	}
	c := m.answering(a.arg(0))
	if m.mixinsOf(c).of != nil {
		return c.bases[0]
	}
	return c
}

// isA tests whether a value is of a class. That the caller is of a class below their model is a role.
func isA(m *Machine, a Args) Value {
	class, known := a.At(1).(*Class)
	o, unknown := a.At(0).(*Opaque)
	switch {
	case unknown && known && modelOf(o) != nil && !o.list:
		model := modelOf(o)
		if slices.Contains(m.Order(model), class) {
			return Bool(m.present(o))
		}
		if !slices.Contains(m.Order(class), model) {
			return False
		}
		if o.identity {
			return Bool(m.Holds(Role, class.Name))
		}
	case !IsUnknown(a.arg(0)):
		return BoolOf(slices.ContainsFunc(m.Order(m.answering(a.arg(0))), func(c *Class) bool { return c == class || c.Unseen && c.Name == NameOf(a.arg(1)) }))
	}
	return m.instanceOf(a.arg(0), a.arg(1))
}

// record is record(value, model, kind). It says that an unknown value is "one" record, "many" of them, or one that is "present".
func record(m *Machine, a Args) Value {
	o, ok := a.At(0).(*Opaque)
	if !ok {
		return a.arg(0)
	}
	o.list, o.present, o.called = a.Text(2) == "many", o.present || a.Text(2) != "one", true
	if model, known := a.At(1).(*Class); known {
		o.class = model
		// The account that the caller's session or key belongs to is the caller too.
		o.identity = o.identity || !o.list && o.owner != nil && o.owner.identity && o.needs == logic.False && m.namesCaller(o)
	}
	return o
}
