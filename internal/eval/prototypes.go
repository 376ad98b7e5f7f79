package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file holds the object model of languages with records, an implicit receiver and prototypes.
// A class is its own prototype here, so its static and instance members share one table.

const (
	prototypeMember = "prototype"
	// sharedPrefix starts the name of the prelude's record of the methods that one kind of plain value has.
	sharedPrefix = "whocan_"
	// unseenDecorators is the attribute that names the decorators of a method which have no summary.
	unseenDecorators = "#decorators"
)

// callOn calls a function with a receiver, unless it is bound to another.
func (m *Machine) callOn(this, callee Value, args Args) Value {
	return m.Each(callee, func(callee Value) Value {
		fn, ok := callee.(*Func)
		switch {
		case !ok || !m.spend():
			return m.Call(callee, args)
		case callee == m.handler && !m.InHandler():
			return m.Handle(func() Value { return m.callFunc(fn, this, args) })
		}
		return m.callFunc(fn, this, args)
	})
}

func (m *Machine) newRecord() *Map {
	record := m.NewMap()
	record.record = true
	return record
}

func (m *Machine) recordMember(record *Map, name string) Value {
	return m.Each(m.entry(record, name), func(v Value) Value {
		if fn, ok := v.(*Func); ok && fn.binding == bindProperty {
			return m.callOn(record, fn, Args{})
		}
		return m.orElse(v, func() Value { return m.sharedMethod(record, name) })
	})
}

// callSetter runs the scanned code's setter for a member, and reports whether there is one.
func (m *Machine) callSetter(target Value, name string, v Value) bool {
	var setter Value
	class, static := target.(*Class)
	switch target := target.(type) {
	case *Object:
		class = target.Class
	case *Map:
		if i := slices.IndexFunc(target.setters, func(fn *Func) bool { return fn.Decl.Name == ir.Stores+name }); i >= 0 {
			setter = target.setters[i]
		}
	}
	if class != nil && !class.Library() {
		if fn, ok := m.classAttr(m.Order(class), ir.Stores+name).(*Func); ok && static == (fn.Decl.Flags&ir.Static != 0) {
			setter = fn
		}
	}
	if setter != nil {
		m.callOn(target, setter, With(v))
	}
	return setter != nil
}

// sharedMethod finds a method that a plain value has for its kind or its named type. The result may be missing.
func (m *Machine) sharedMethod(v Value, name string) Value {
	if m.structs {
		return m.namedMethod(v, name)
	}
	prelude := m.Module(m.protocol.Prelude)
	if !m.prototypes || prelude == nil {
		return missing{}
	}
	kind := kindOf(v)
	switch v := v.(type) {
	case *Func, *Bound:
		kind = "function"
	case *Map:
		if v.record {
			kind = "record"
		}
	}
	if methods, ok := m.run(prelude).vars.raw(sharedPrefix + kind).(*Map); ok {
		return m.bind(methods.entries.raw(name), v, nil)
	}
	return missing{}
}

// knowsAllMembers reports whether a member that a value is not seen to have is surely absent.
func (m *Machine) knowsAllMembers(v Value) bool {
	switch v := v.(type) {
	case string, float64, Bool:
		return true
	case *Map:
		return v.record
	case *Object:
		return !m.open(v.Class) && !m.HasDamage(v.Class) && !slices.ContainsFunc(m.Order(v.Class), (*Class).decorated)
	case *Class:
		return !m.open(v) && !v.Library() && !v.decorated()
	case *Func:
		return !v.Library()
	case *Bound:
		return m.knowsAllMembers(v.Func)
	case *Module:
		return !v.Library && len(m.Damaged(v)) == 0 && !m.running(v)
	}
	return false
}

// decorated reports whether a library that is not seen may give a class or its instances members.
func (c *Class) decorated() bool { return len(c.Decorators) > 0 }

func (m *Machine) staticOf(c, after *Class, name string) Value {
	switch name {
	case prototypeMember, m.protocol.Class:
		return c
	case m.protocol.Name:
		return c.Decl.Name
	}
	found := m.classAttr(m.orderAfter(c, after), name)
	if fn, ok := found.(*Func); ok && fn.Decl.Flags&ir.Static != 0 {
		return m.bind(fn, c, c)
	}
	return found
}

func (m *Machine) prototypeOf(fn *Func) Value {
	prototype := m.newRecord()
	m.attrsOf(fn).put(m, prototypeMember, prototype)
	return prototype
}

func (m *Machine) evalNew(n *ir.Node) Value {
	callee, args := m.Eval(n.A), m.arguments(n.List)
	m.frame.line = n.Line
	return m.Each(callee, func(callee Value) Value {
		if module, ok := callee.(*Module); ok {
			callee = m.defaultExport(module)
		}
		fn, ok := callee.(*Func)
		if !ok {
			made := m.Call(callee, args)
			if o, ok := made.(*Opaque); ok {
				o.present = true
			}
			return m.traceNew(made, args)
		}
		this := m.newRecord()
		m.update(this, m.funcAttr(fn, prototypeMember))
		return m.Each(m.callOn(this, fn, args), func(result Value) Value {
			if result == (Nil{}) {
				return this
			}
			return result
		})
	})
}

// initialiseBase runs super(...) inside a constructor.
func (m *Machine) initialiseBase(args Args) {
	if scope := m.frame.scope; scope.class != nil && scope.this != nil {
		if constructor := m.classAttr(m.orderAfter(scope.class, scope.class), m.protocol.Init); constructor != (missing{}) {
			m.callOn(scope.this, constructor, args)
		}
	}
}

func (m *Machine) evalOptional(n *ir.Node) Value {
	return m.Each(m.Eval(n.A), func(v Value) Value {
		if v == (Nil{}) {
			return v
		}
		m.frame.scope.vars.put(m, n.Text, v)
		return m.Eval(n.B)
	})
}

// destructure assigns members of a value to the targets in Pair nodes, and the rest to that of a Spread.
func (m *Machine) destructure(parts []*ir.Node, v Value) {
	var taken []Value
	for _, part := range parts {
		if part.Op == ir.Pair {
			taken = append(taken, m.Eval(part.A))
			m.assign(part.B, m.index(v, taken[len(taken)-1]))
			continue
		}
		rest := m.newRecord()
		m.update(rest, v)
		for _, key := range taken {
			m.setItem(rest, key, missing{})
		}
		m.assign(part.A, rest)
	}
}

// spreadInto copies the members of anything but a map or a list into a record, and reports whether it was such a value.
func (m *Machine) spreadInto(into *Map, from Value) bool {
	switch from := from.(type) {
	case *List:
		return false
	case *Map:
		if from.Rest != nil {
			m.spreadInto(into, from.Rest)
		}
		for _, key := range slices.Clone(from.entries.keys) {
			m.Each(from.entries.get(m, key), func(v Value) Value {
				if v != (missing{}) {
					m.copyEntry(into, from, key, v)
				}
				return Nil{}
			})
		}
	case *Opaque:
		if m.mayOverwrite(into, from, from); into.entries.epoch == m.epoch {
			into.Rest = from
		}
	case *Object:
		for _, name := range slices.Clone(from.fields.keys) {
			m.putEntry(into, name, from.fields.get(m, name))
		}
	case *Module:
		for _, name := range m.exportNames(from) {
			m.putEntry(into, name, m.Attr(from, name))
		}
	}
	return true
}

// kindName is the result of typeof.
func (m *Machine) kindName(v Value) Value {
	switch v := v.(type) {
	case Nil:
		return "undefined"
	case Bool:
		return "boolean"
	case string, float64:
		return kindOf(v)
	case *Func, *Bound, *Builtin, *Class, *External:
		return "function"
	case *Opaque:
		switch {
		case v.Text != "", v.Taint&FromCredential != 0 && v.owner != nil && v.owner.Taint&FromCredential == 0:
			return m.branch(m.present(v), func() Value { return "string" }, func() Value { return "undefined" })
		case v.identity || v.needs != logic.False:
			return m.branch(m.present(v), func() Value { return "object" }, func() Value { return "undefined" })
		case m.InRequest():
			return m.Input("the type of " + v.Name)
		}
		return m.Unknown("the type of " + v.Name)
	}
	return "object"
}

// declareClass defines a class when it is first used, unless a static block, or a decorator of the scanned code's own, may register it.
func (m *Machine) declareClass(decl *ir.Class) {
	scope := m.frame.scope
	if m.structs {
		scope.vars.set(m, decl.Name, m.namedType(decl, scope))
		return
	}
	scope.vars.put(m, decl.Name, missing{})
	var class *Class
	define := func() (v Value) {
		m.inScope(scope, decl.Line, func() {
			// A decorator may name the class that it is on.
			class = m.defineClass(decl)
			scope.vars.put(m, decl.Name, class)
			v = m.decorateClass(class)
			scope.vars.put(m, decl.Name, v)
		})
		return v
	}
	if scope.fn != nil || slices.ContainsFunc(decl.Decorators, m.isOwnDecorator) || slices.ContainsFunc(decl.Body, isStaticBlock) {
		define()
	} else {
		scope.vars.put(m, decl.Name, Lazy(define))
	}
}

func isStaticBlock(n *ir.Node) bool {
	return n.Op == ir.FuncDecl && strings.HasPrefix(n.Func.Name, ir.StaticBlock)
}

func (m *Machine) isOwnDecorator(n *ir.Node) bool {
	if n.Op == ir.Call {
		n = n.A
	}
	fn, ok := m.peek(m.frame.scope, n).(*Func)
	return ok && !fn.Library()
}

// decorateClass runs a class's static blocks, and applies the decorators of its fields, its methods and their parameters, and then its own.
func (m *Machine) decorateClass(c *Class) Value {
	for _, n := range c.Decl.Body {
		if isStaticBlock(n) {
			m.callOn(c, c.scope.vars.raw(n.Func.Name), Args{})
		}
	}
	for _, field := range c.Decl.Fields {
		c.Decorators = append(c.Decorators, m.applyDecorators(field.Decorators, func(decorator Value) { m.Call(decorator, With(c, field.Name)) })...)
	}
	fieldsOnly := len(c.Decorators)
	for _, n := range c.Decl.Body {
		if n.Op == ir.FuncDecl {
			m.decorateMethod(c, n.Func)
		}
	}
	var result Value = c
	unseen := m.applyDecorators(c.Decl.Decorators, func(decorator Value) {
		if replacement, ok := m.Call(decorator, With(result)).(*Class); ok {
			result = replacement
		}
	})
	c.Decorators = append(c.Decorators[:min(1, fieldsOnly)], unseen...)
	return result
}

func (m *Machine) decorateMethod(c *Class, decl *ir.Func) {
	var name Value = decl.Name
	if name == m.protocol.Init {
		name = Nil{}
	}
	for i, param := range decl.Params {
		m.applyDecorators(param.Decorators, func(decorator Value) { m.Call(decorator, With(c, name, float64(i))) })
	}
	if len(decl.Decorators) == 0 {
		return
	}
	descriptor, original := m.newRecord(), c.scope.vars.raw(decl.Name)
	descriptor.entries.put(m, "value", original)
	names := m.NewList()
	for _, name := range m.applyDecorators(decl.Decorators, func(decorator Value) {
		if replacement, ok := m.Call(decorator, With(c, name, descriptor)).(*Map); ok && replacement.entries.find("value") >= 0 {
			descriptor = replacement
		}
	}) {
		m.push(names, name)
	}
	method := descriptor.entries.get(m, "value")
	if fn, ok := method.(*Func); ok && method != original {
		fn.Wrapped = original
	}
	m.SetAttr(method, unseenDecorators, names)
	c.scope.vars.put(m, decl.Name, method)
}

// applyDecorators applies those that can be followed, the innermost first, and names the rest without evaluating their arguments.
func (m *Machine) applyDecorators(decorators []*ir.Node, apply func(decorator Value)) (unseen []string) {
	for _, n := range slices.Backward(decorators) {
		callee := n
		if n.Op == ir.Call {
			callee = n.A
		}
		decorator := m.peek(m.frame.scope, callee)
		if !IsUnknown(decorator) {
			decorator = m.Eval(n)
		}
		if m.frame.line = n.Line; IsUnknown(decorator) {
			unseen = append(unseen, typeName(decorator))
		} else {
			m.decorating = callee.Text
			apply(decorator)
		}
	}
	return unseen
}

// constant makes a member of an enumeration. One that is a number keeps its name, by which a role is reported.
func (m *Machine) constant(name string, v Value) Value {
	if number, ok := m.enumValue(v).(float64); ok {
		v = number
	}
	if _, isNumber := v.(float64); !isNumber || m.frame.scope.file.Library || m.structs && !m.namesGrant(name) {
		return v
	}
	o := m.NewObject(m.AsClass(m.external("an enumeration")))
	o.Constant = name
	o.fields.put(m, "value", v)
	return o
}
