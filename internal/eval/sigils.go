package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file finds members in a language that tells fields from methods by a sigil, and where a text or a pair can name a function.

const (
	// recordMark is on the base of stored records, whose undeclared methods make queries.
	recordMark = "whocan_record"
	// forwardHook is the method that gives the object to which a class passes the calls of methods that it lacks.
	forwardHook = "whocan_forward"
)

// classBehind is the class whose methods a value has, or nil.
func (m *Machine) classBehind(v Value) *Class {
	switch v := v.(type) {
	case *Class:
		return v
	case *Opaque:
		if v.class == nil {
			return v.subject
		}
	}
	return classOf(v)
}

// methodIn finds a method along a resolution order, whatever the case of its name, or returns nil.
func (m *Machine) methodIn(order []*Class, name string) *Func {
	if fn, ok := m.classAttr(order, name).(*Func); ok {
		return fn
	}
	for _, c := range order {
		for i, key := range c.scope.vars.keys {
			if fn, ok := c.scope.vars.values[i].(*Func); ok && strings.EqualFold(key, name) {
				return fn
			}
		}
	}
	return nil
}

// methodOn binds a method to its object or, if it is static, to its class.
func (m *Machine) methodOn(receiver Value, class *Class, fn *Func) Value {
	if fn.Decl.Flags&ir.Static != 0 {
		receiver = class
	} else if this := m.frame.scope.this; receiver == Value(class) && classOf(this) != nil && slices.Contains(m.Order(classOf(this)), class) {
		receiver = this
	}
	return &Bound{Receiver: receiver, Func: fn}
}

// callMethod calls a method of a value that is no Choice.
func (m *Machine) callMethod(receiver Value, name string, args Args) Value {
	var after *Class
	switch r := receiver.(type) {
	case *superValue:
		receiver, after = r.receiver, r.after
	case string:
		receiver = m.classNamed(r)
	case *Func, *Bound:
		if name == m.protocol.Call {
			return m.Call(r, args)
		}
	}
	if class := m.classBehind(receiver); class != nil && m.spend() {
		order, hook := m.orderAfter(class, after), m.protocol.MissingMethod
		if receiver == Value(class) {
			hook = m.protocol.MissingStatic
		}
		if fn := m.methodIn(order, name); fn != nil {
			return m.Call(m.methodOn(receiver, class, fn), args)
		} else if fn, ok := m.classAttr(order, forwardHook).(*Func); ok && m.frame.depth < maxDepth {
			var result Value
			target := m.Call(fn, With(receiver))
			m.inScope(m.frame.scope, m.frame.line, func() { result = m.invoke(target, name, args) })
			return result
		} else if fn, ok := m.classAttr(order, hook).(*Func); ok && name != m.protocol.Init {
			return m.Call(m.methodOn(receiver, class, fn), With(name, m.NewList(args.all()...)))
		}
	}
	return m.callUndeclared(receiver, name, args)
}

// callUndeclared calls a method that no code declares.
func (m *Machine) callUndeclared(receiver Value, name string, args Args) Value {
	switch r := receiver.(type) {
	case *External:
		return m.callLibrary(m.hidePrimitive(r, m.unseenSymbol(r.Name+"."+name)), args)
	case *Opaque:
		var result Value = missing{}
		if shared, ok := m.classNamed(m.protocol.Reflection).(*Class); ok {
			if fn, ok := shared.scope.vars.raw(name).(*Func); ok {
				result = m.Call(fn, args.prepend(r))
			}
		}
		return m.orElse(result, func() Value { return m.callOpaque(r, name, args) })
	}
	class := m.classBehind(receiver)
	if class == nil {
		return m.callUnseen(m.Unknown(name), false, args)
	} else if name == m.protocol.Init {
		return Nil{}
	}
	if m.classMarked(class, recordMark) {
		callee := m.Collaborator(class.Decl.Name+"."+name, nil)
		if callee.subject = class; m.taintOf(receiver, 0) != 0 {
			callee.Taint = m.taintOf(receiver, 0)
		}
		return m.callUnseen(callee, false, args)
	}
	// The method is taken to be that of the nearest library class.
	order := m.Order(class)
	if i := slices.IndexFunc(order, (*Class).Library); i >= 0 {
		class = order[i]
	}
	if taint := m.taintOf(receiver, 0); taint != 0 {
		return m.callUnseen(m.Unknown(class.Name+"."+name, receiver), false, args)
	}
	return m.callLibrary(m.unseenSymbol(class.Name+"."+name), args)
}

// callLibrary calls a library's function, which can reach the request without being given it. If its name
// says that it may know the caller, its answer is no stored data.
func (m *Machine) callLibrary(callee Value, args Args) Value {
	result := m.Call(callee, args)
	symbol, unseen := callee.(*External)
	if o, ok := result.(*Opaque); ok && unseen && m.InRequest() && o.Taint == 0 && m.words.Is(framework.Identifying, symbol.Name) &&
		!m.words.Is(framework.Utility, symbol.Name) && !m.words.Is(framework.Passive, symbol.Name) {
		o.Taint = FromLibrary
	}
	return result
}

// callNamed calls a function that is named by a text or by a pair of an owner and a method. It returns nil for any other callee.
func (m *Machine) callNamed(callee Value, args Args) Value {
	switch c := callee.(type) {
	case string:
		if class, method, static := strings.Cut(c, "::"); static {
			return m.invoke(class, method, args)
		} else if c != "" && !strings.HasPrefix(c, m.protocol.Sigil) {
			return m.Call(m.autoloadedName(m.frame.scope, c), args)
		}
	case *List:
		if len(c.Items) == 2 {
			return m.Each(c.Items[1].Value, func(method Value) Value {
				if name, known := method.(string); known {
					return m.invoke(c.Items[0].Value, name, args)
				}
				return m.callUnseen(m.Unknown("a computed method", c), false, args)
			})
		}
	case *Bound:
		if c.Func == nil {
			return m.invoke(c.Receiver, c.Name, args)
		}
	}
	return nil
}

// sigilMember reads a field, constant or method of a value that is no Choice.
func (m *Machine) sigilMember(v Value, name string) Value {
	var after *Class
	switch owner := v.(type) {
	case *superValue:
		v, after = owner.receiver, owner.after
	case string:
		v = m.classNamed(owner)
	case *External:
		return m.hidePrimitive(owner, m.unseenSymbol(owner.Name+"."+name))
	}
	class := m.classBehind(v)
	bare, isField := strings.CutPrefix(name, m.protocol.Sigil)
	switch entries, isMap := v.(*Map); {
	case isMap:
		return m.looseIndex(entries, bare)
	case class == nil:
		return m.column(v, bare)
	case name == m.protocol.Class:
		return class
	}
	order := m.orderAfter(class, after)
	if !isField {
		found := m.orElse(m.classAttr(order, name), func() Value { return m.unseenSymbol(class.Name + "." + name) })
		if fn, ok := found.(*Func); ok && v != Value(class) {
			return m.methodOn(v, class, fn)
		}
		return found
	}
	var own Value = missing{}
	if o, ok := v.(*Object); ok {
		own = o.fields.get(m, name)
	} else if o, ok := v.(*Opaque); ok && !m.classMarked(class, recordMark) {
		return m.column(o, bare)
	} else if fields := m.unknownFields[o]; fields != nil {
		own = fields.get(m, name)
	}
	return m.orElse(own, func() Value {
		return m.orElse(m.classAttr(order, name), func() Value {
			if getter, ok := m.classAttr(order, m.protocol.MissingField).(*Func); ok && v != Value(class) {
				return m.Call(getter, With(v, bare))
			}
			return m.column(v, bare)
		})
	})
}

// column is a field that no code has declared or set.
func (m *Machine) column(v Value, name string) Value {
	switch v := v.(type) {
	case *Opaque:
		child := v.attr(name)
		if child.class == nil {
			child.subject = nil
		}
		return child
	case *Object:
		return m.orElse(v.fields.get(m, name), func() Value { return m.unfound(v, name) })
	case Nil:
		return v
	}
	return m.Unknown(name, v)
}

// storeDeclared sets a field that the class of an unknown record declares, and reports whether there is one.
func (m *Machine) storeDeclared(o *Opaque, name string, v Value) bool {
	class := m.classBehind(o)
	if m.protocol.Sigil == "" || class == nil || m.classAttr(m.Order(class), name) == (missing{}) {
		return false
	}
	if m.unknownFields == nil {
		m.unknownFields = map[*Opaque]*table[string]{}
	}
	if m.unknownFields[o] == nil {
		m.unknownFields[o] = &table[string]{born: logic.True}
	}
	m.unknownFields[o].set(m, name, v)
	return true
}

// declareClassOf gives the unknown alternatives of a value the methods of one of the application's classes, unless they have a subclass's.
func (m *Machine) declareClassOf(v Value, name string) {
	if name == "" || !m.InRequest() {
		return
	}
	mayBe(v, func(alt Value) bool {
		if o, unknown := alt.(*Opaque); unknown && o.Taint != FromSetup {
			class, ok := m.classNamed(name).(*Class)
			if known := m.classBehind(o); ok && !class.Library() && class.Decl.Flags&ir.Interface == 0 && (known == nil || !m.Extends(known, class.Name)) {
				o.class = class
			}
		}
		return false
	})
}

// evalWithSigils evaluates the nodes that have another meaning here, and returns nil for the rest.
func (m *Machine) evalWithSigils(n *ir.Node) Value {
	switch n.Op {
	case ir.Type:
		return m.classNamed(n.Text)
	case ir.ClassDecl:
		return m.defineClass(n.Class)
	case ir.Cast:
		return m.asDeclared(m.Eval(n.A), n.B)
	case ir.New:
		class, args := m.autoloadedType(n.A), m.arguments(n.List)
		m.frame.line = n.Line
		made := m.Call(class, args)
		if o, unknown := made.(*Opaque); unknown {
			o.present = true
		}
		return m.traceNew(made, args)
	}
	return nil
}

// asDeclared passes a value through the type of a parameter or a result. A class that does not allow Nil raises for an absent user.
func (m *Machine) asDeclared(v Value, typ *ir.Node) Value {
	if typ == nil || typ.Text == "" {
		return v
	}
	if _, mixed := v.(*Choice); mixed && len(typ.List) == 0 && !m.frame.scope.file.Library {
		m.eachPresent(v, func(v Value) Value { return v })
		v = m.narrow(v)
	}
	m.declareClassOf(v, typ.Text)
	return v
}
