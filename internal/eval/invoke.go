package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file calls methods by name.

// Invoke calls a method of a value by name.
func (m *Machine) Invoke(receiver Value, name string, args ...Value) Value {
	return m.invoke(receiver, name, With(args...))
}

func (m *Machine) invoke(receiver Value, name string, args Args) Value {
	if m.structs {
		if result := m.invokeOnAbsent(receiver, name, args); result != nil {
			return result
		}
	}
	return m.eachPresent(receiver, func(receiver Value) Value {
		o, unknown := receiver.(*Opaque)
		switch {
		case m.sigils:
			return m.callMethod(receiver, name, args)
		case m.declared:
			return m.invokeDeclared(receiver, name, args)
		case unknown:
			if method := m.opaqueLookup(o, name); method != (missing{}) {
				return m.Call(method, args)
			}
			return m.callOpaque(o, name, args)
		case m.prototypes:
			return m.callOn(receiver, m.current(m.Attr(receiver, name)), args)
		}
		return m.Call(m.Attr(receiver, name), args)
	})
}

func (m *Machine) invokeDeclared(receiver Value, name string, args Args) Value {
	var after *Class
	if super, ok := receiver.(*superValue); ok {
		receiver, after = super.receiver, super.after
	}
	switch r := receiver.(type) {
	case *Object:
		if fn := m.overload(r.Class, after, name, args); fn != nil && !m.yieldsToExtension(fn, name, args) {
			if r.Managed && m.observer != nil && m.frame.scope.this != receiver {
				m.observer.Enter(fn, r, args)
			}
			return m.callFunc(fn, r, args)
		}
		if v := m.callExtension(r, name, args); v != nil {
			return v
		}
		if _, field := m.FieldOf(r.Class, name); m.extensible && field != nil && mayBe(m.field(r, name), isFunction) {
			return m.Call(m.field(r, name), args)
		}
		if !m.marked(r, missingHook) {
			if v := m.accessor(r, name, args); v != nil {
				return v
			}
		}
	case *Class:
		if fn := m.overload(r, nil, name, args); fn != nil {
			return m.callFunc(fn, nil, args)
		}
		if r.Decl.Flags&ir.Enum != 0 && m.Profile.Methods["enum"][name] != "" {
			return m.Call(&Builtin{Symbol: name, Primitive: m.Profile.Methods["enum"][name], Receiver: r}, args)
		}
		if result := m.reflectOn(r, name, args); result != nil {
			return result
		}
		// A class may inherit static methods from a library's.
		for _, base := range m.Order(r) {
			if m.Profile.Functions[base.Name+"."+name] != "" {
				return m.Call(m.external(base.Name+"."+name), args)
			}
		}
	case *Opaque:
		return m.callOpaque(r, name, args)
	case *External:
		if v := m.callMethodPrimitive(r, name, args); v != nil {
			return v
		}
		if result := m.reflectOn(r, name, args); result != nil {
			return result
		}
		return m.Call(m.Attr(r, name), args)
	case *Annotation:
		if v := r.Element(name); v != (missing{}) && (v != Nil{} || m.Profile.Methods["object"][name] == "") {
			return v
		}
	case *Func, *Bound, *Builtin:
		// Whatever a functional interface calls its one method.
		return m.Call(r, args)
	default:
		if v := m.callExtension(r, name, args); v != nil {
			return v
		}
	}
	if v := m.callMethodPrimitive(receiver, name, args); v != nil {
		return v
	}
	if m.marked(receiver, missingHook) {
		return m.Invoke(receiver, missingHook, name, m.NewList(args.Positional...))
	}
	if m.marked(receiver, anonymousMark) {
		return m.unfound(receiver, name)
	}
	callee := m.Unknown(NameOf(receiver), receiver).derive(name)
	return m.callUnseen(callee, false, args)
}

func (m *Machine) callMethodPrimitive(receiver Value, name string, args Args) Value {
	kind := kindOf(receiver)
	if e, ok := receiver.(*External); ok {
		if _, constant := m.Label(e); !constant {
			return nil
		}
		kind = "object"
	}
	for _, kind := range []string{kind, "object"} {
		if primitive := m.Profile.Methods[kind][name]; primitive != "" {
			return m.runPrimitive(primitive, args.prepend(receiver))
		}
	}
	return nil
}

// mayUse reports whether unseen code that set-up code calls may use its arguments at once.
// Constructors and setters are taken only to keep theirs.
func (m *Machine) mayUse(callee *Opaque) bool {
	name := program.SimpleName(callee.Name)
	_, setter := propertyOf(name, "set")
	return m.declared && !m.InRequest() && !setter && !startsUpper(name)
}

// mayFill reports whether such code may add to a collection. A utility does so only if its name says so.
func (m *Machine) mayFill(callee *Opaque) bool {
	name := program.SimpleName(callee.Name)
	return m.mayUse(callee) && (!m.words.Is(framework.Utility, callee.Name) || strings.HasPrefix(name, "add") || m.words.Is(framework.Write, name))
}

// mayCall runs a callback that set-up code gives to unseen code, which may call it with anything or never.
// Callbacks inside it are not run, since nothing would end their recursion, nor any once the rules are built.
func (m *Machine) mayCall(callee *Opaque, callback Value) {
	if !m.mayUse(callee) || m.callingBack || m.requests > 0 {
		return
	}
	m.callingBack = true
	defer func() { m.callingBack = false }()
	args := With(m.Unknown(callee.Name))
	if fn, ok := callback.(*Func); ok {
		args.Positional = nil
		for _, param := range fn.Decl.Params {
			args.Positional = append(args.Positional, m.Unknown(param.Name))
		}
	}
	path := m.pc
	m.Catching(func() {
		m.Under(m.Undecided("it is not known how "+callee.Name+" calls the function that it is given", m.Site()), func() { m.Call(callback, args) })
	})
	m.Resume(path, func() {})
}

// accessor stands in for the getters and setters that records and code generators supply.
func (m *Machine) accessor(o *Object, name string, args Args) Value {
	for _, prefix := range []string{"", "get", "is", "set"} {
		property, ok := propertyOf(name, prefix)
		if prefix == "" {
			property, ok = name, true
		}
		if _, field := m.FieldOf(o.Class, property); !ok || field == nil {
			continue
		}
		if prefix == "set" && len(args.Positional) == 1 {
			m.SetAttr(o, property, args.At(0))
			return o
		}
		if len(args.Positional) == 0 {
			return m.Attr(o, property)
		}
	}
	return nil
}

// callBare calls a method by its bare name: one of an enclosing class, or one that is imported.
func (m *Machine) callBare(name string, args Args) Value {
	scope := m.frame.scope
	var this Value
	for s := scope; s != nil; s = s.parent {
		if !s.classBody {
			this = s.this
			continue
		}
		if fn := m.overload(s.class, nil, name, args); fn != nil {
			if o, ok := this.(*Object); ok && fn.Decl.Flags&(ir.Static|ir.Private) == 0 {
				fn = m.overload(o.Class, nil, name, args)
			}
			if fn != nil {
				return m.callFunc(fn, this, args)
			}
		}
		this = nil
	}
	owners := m.staticImports(scope.file, name)
	for _, owner := range owners {
		class, declared := owner.(*Class)
		if declared && m.overload(class, nil, name, args) != nil || m.Profile.Functions[typeName(owner)+"."+name] != "" {
			return m.invoke(owner, name, args)
		}
	}
	if scope.this != nil && (len(owners) == 0 || m.open(scope.class)) {
		return m.invoke(scope.this, name, args)
	}
	if len(owners) == 1 {
		return m.invoke(owners[0], name, args)
	}
	return m.invoke(scope.class, name, args)
}

// callReference calls a method reference. If it names a type and an instance
// method, its first argument is the receiver.
func (m *Machine) callReference(ref *Bound, args Args) Value {
	onFirst := false
	switch owner := ref.Receiver.(type) {
	case *Class:
		fn := m.overload(owner, nil, ref.Name, args)
		onFirst = (fn == nil || fn.Decl.Flags&ir.Static == 0) && !slices.ContainsFunc(m.Order(owner), func(c *Class) bool {
			return m.Profile.Functions[c.Name+"."+ref.Name] != ""
		})
	case *External:
		_, constant := m.Label(owner)
		onFirst = m.Profile.Functions[owner.Name+"."+ref.Name] == "" && !constant
	}
	switch {
	case ref.Name == "new":
		return m.Call(m.constructorOf(ref.Receiver), args)
	case onFirst && len(args.Positional) > 0:
		return m.invoke(args.At(0), ref.Name, args.rest())
	}
	return m.invoke(ref.Receiver, ref.Name, args)
}
