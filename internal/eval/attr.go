package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// Attr reads a member of a value. One that cannot be found is unknown, except that
// the absent user has none: reading it raises.
func (m *Machine) Attr(v Value, name string) Value {
	return m.eachPresent(v, func(v Value) Value {
		if m.sigils {
			return m.sigilMember(v, name)
		}
		return m.orElse(m.lookup(v, name), func() Value { return m.unfound(v, name) })
	})
}

// eachPresent is Each, except that it raises where a value is Nil because the caller is anonymous.
// Any other Nil may be the analysis's own mistake, which must not pass for a rejection.
func (m *Machine) eachPresent(v Value, f func(Value) Value) Value {
	if choice, ok := v.(*Choice); ok && m.InRequest() {
		for _, alt := range choice.Alts {
			if alt.Value == (Nil{}) && m.dependsOnSignIn(alt.When) {
				absent := m.Logic.Without(alt.When, m.SignedIn())
				m.raiseUnless(m.Logic.Not(absent), m.fault(m.protocol.MissingAttribute), "this fails for an anonymous caller, who has no user")
			} else if alt.Value == (Nil{}) && m.bounded && m.avoidable(alt.When) {
				m.raiseUnless(m.Logic.Not(alt.When), m.fault(m.protocol.MissingAttribute), "")
			}
		}
		v = m.narrow(v)
	}
	if !m.structs {
		return m.Each(v, f)
	}
	return m.Each(v, func(v Value) Value {
		if p, ok := v.(*pointer); ok {
			return m.Each(p.load(), f)
		}
		return f(v)
	})
}

// avoidable reports whether every caller on this path can keep a condition from holding, by their data or their roles.
func (m *Machine) avoidable(condition logic.Formula) bool {
	return m.Logic.Implies(m.pc, m.Logic.Eliminate(m.Logic.Without(m.pc, condition), func(id logic.Atom) logic.Fate {
		if kind := m.Atom(id).Kind; kind == Data || kind == Ownership || kind == Role || kind == Permission {
			return logic.Exists
		}
		return logic.Keep
	}))
}

// dependsOnSignIn reports whether a condition holds for every anonymous caller on this path, and not for all others.
func (m *Machine) dependsOnSignIn(condition logic.Formula) bool {
	anonymous := m.Logic.Without(m.pc, m.Logic.Var(0))
	return anonymous != logic.False && m.Logic.Implies(anonymous, condition) && !m.Logic.Implies(m.pc, condition)
}

func (m *Machine) unfound(v Value, name string) Value {
	if m.prototypes && m.knowsAllMembers(v) {
		return Nil{}
	}
	switch v := v.(type) {
	case *Object:
		if m.marked(v, anonymousMark) {
			m.raiseUnless(logic.False, m.fault(m.protocol.MissingAttribute), "an anonymous caller has no "+name)
			return Nil{}
		}
		o := m.Unknown(v.Class.Decl.Name+"."+name, v)
		o.subject = v.subject
		if v.fields.epoch == m.epoch && v.fields.find(name) < 0 {
			v.fields.put(m, name, o)
		}
		return o
	case *Class:
		o := m.Collaborator(v.Decl.Name+"."+name, nil)
		o.subject = v
		return o
	case *superValue:
		return m.Unknown(name, v.receiver)
	case *Opaque:
		if !m.linked {
			m.mayRaise()
		}
		return v.attr(name)
	case *Module:
		if v.Library {
			return m.external(v.Name + "." + name)
		}
		return m.Collaborator(v.Name+"."+name, nil)
	case *Func:
		if m.prototypes {
			return m.external(v.Module() + "." + name)
		}
	}
	return m.Unknown(name, v)
}

// lookup finds a member that is declared or was stored. The result may be, or hold, missing.
func (m *Machine) lookup(v Value, name string) Value {
	switch v := v.(type) {
	case *Object:
		if m.declared {
			return m.field(v, name)
		}
		if m.structs {
			return m.structMember(v, name)
		}
		return m.orElse(v.fields.get(m, name), func() Value {
			if m.prototypes && m.InRequest() && v.fields.epoch != 0 && v.fields.find(name) >= 0 && m.classAttr(m.Order(v.Class), name) == (missing{}) {
				return Nil{} // It was set on other paths alone.
			}
			return m.instanceAttr(v, v.Class, nil, name)
		})
	case *Opaque:
		return m.opaqueLookup(v, name)
	case *Class:
		return m.classMember(v, nil, name)
	case *superValue:
		if class, ok := v.receiver.(*Class); ok {
			return m.classMember(class, v.after, name)
		}
		if class := classOf(v.receiver); class != nil && !m.declared {
			return m.instanceAttr(v.receiver, class, v.after, name)
		}
		return m.lookup(v.receiver, name)
	case *Module:
		return m.moduleMember(v, name)
	case *External:
		return m.externalMember(v, name)
	case *Annotation:
		return v.Element(name)
	case *Func:
		return m.orElse(m.funcAttr(v, name), func() Value { return m.sharedMethod(v, name) })
	case *Bound:
		if method := m.sharedMethod(v, name); method != (missing{}) {
			return method
		}
		return m.lookup(v.Func, name)
	case *Map:
		if v.record {
			return m.recordMember(v, name)
		}
	case *Builtin:
		return m.external(v.Symbol + "." + name)
	}
	if primitive := m.Profile.Methods[kindOf(v)][name]; primitive != "" {
		builtin := &Builtin{Symbol: name, Primitive: primitive, Receiver: v}
		if m.declared {
			return m.Call(builtin, Args{}) // Such as the length of an array.
		}
		return builtin
	}
	return m.sharedMethod(v, name)
}

func classOf(v Value) *Class {
	switch v := v.(type) {
	case *Object:
		return v.Class
	case *Opaque:
		return v.class
	}
	return nil
}

// opaqueLookup finds the methods of an unknown value's class. Its fields stay unknown.
func (m *Machine) opaqueLookup(o *Opaque, name string) Value {
	if m.declared {
		return missing{}
	}
	if o.from != nil && m.words.Is(framework.Forwarded, name) {
		return m.Attr(o.from, name)
	}
	if o.class == nil && o.subject != nil && m.bounded && !m.structs && o.Taint&FromCaller != 0 && (o.called || o.owner == nil) {
		// A record that was looked up for the caller has its model's own methods.
		if fn, ok := m.classAttr(m.Order(o.subject), name).(*Func); ok && !fn.Library() {
			return m.bind(fn, o, o.subject)
		}
	}
	if o.class == nil {
		return m.storedDefault(o.subject, o.Taint, name)
	}
	if m.structs {
		return m.typedMember(o, name)
	}
	found := m.classAttr(m.Order(o.class), name)
	if _, field := found.(*Opaque); field || found == (missing{}) || m.bounded && !isFunction(found) && m.declaresField(o.class, name) {
		return missing{}
	}
	if object, ok := found.(*Object); ok && m.open(object.Class) {
		return missing{}
	}
	return m.bind(found, o, o.class)
}

// declaresField reports whether a class gives a name a type, so that its value there is only a default.
func (m *Machine) declaresField(class *Class, name string) bool {
	return slices.ContainsFunc(m.Order(class), func(c *Class) bool {
		return slices.ContainsFunc(c.Decl.Fields, func(field *ir.Var) bool { return field.Name == name })
	})
}

// storedDefault takes a field of a record of settings, which no request selects, to
// have the default that its model declares. Any other field is missing.
func (m *Machine) storedDefault(model *Class, taint Taint, name string) Value {
	if model != nil && taint&^FromSetup == 0 && m.words.Is(framework.SettingsRecord, model.Decl.Name) {
		if column := m.classAttr(m.Order(model), name); m.marked(column, columnHook) {
			return m.Invoke(column, columnHook, name)
		}
	}
	return missing{}
}

// classAttr finds an attribute along a resolution order, in a dynamic language.
func (m *Machine) classAttr(order []*Class, name string) Value {
	for i, c := range order {
		if v := c.scope.vars.get(m, name); v != (missing{}) {
			return m.orElse(v, func() Value { return m.classAttr(order[i+1:], name) })
		}
	}
	return missing{}
}

func (m *Machine) instanceAttr(receiver Value, class, after *Class, name string) Value {
	if name == m.protocol.Class {
		return class
	}
	order := m.orderAfter(class, after)
	found := m.classAttr(order, name)
	// What a library's class keeps in a class attribute, such as a model's field, differs for each instance.
	if o, ok := found.(*Opaque); ok && !m.linked && o.Taint == FromSetup && o.subject == nil && o.present && m.InRequest() || m.marked(found, columnHook) {
		return m.storedDefault(class, m.taintOf(receiver, 0), name)
	}
	return m.orElse(m.bind(found, receiver, class), func() Value {
		if supplier := m.classAttr(order, m.protocol.Missing); supplier != (missing{}) && name != m.protocol.Call {
			return m.Call(m.bind(supplier, receiver, class), With(name))
		}
		return missing{}
	})
}

// bind applies a function's binding when it is read from a receiver, which is nil for the class itself.
func (m *Machine) bind(v, receiver Value, class *Class) Value {
	return m.Each(v, func(v Value) Value {
		fn, ok := v.(*Func)
		switch {
		case !ok:
		case fn.binding == bindClass:
			return &Bound{Receiver: class, Func: fn}
		case fn.binding == bindClassProperty:
			return m.Call(fn, With(class))
		case receiver == nil:
		case fn.binding == bindProperty:
			return m.Call(&Bound{Receiver: receiver, Func: fn}, Args{})
		case fn.binding == bindInstance:
			return &Bound{Receiver: receiver, Func: fn}
		}
		return v
	})
}

func (m *Machine) classMember(c, after *Class, name string) Value {
	if m.declared {
		return m.staticMember(c, name)
	}
	if m.prototypes {
		return m.staticOf(c, after, name)
	}
	switch name {
	case m.protocol.Name:
		return c.Decl.Name
	case m.protocol.Module:
		return c.Name[:max(0, len(c.Name)-len(c.Decl.Name)-1)]
	}
	switch found := m.classAttr(m.orderAfter(c, after), name).(type) {
	case *Func, *Class, missing:
		return m.bind(found, nil, c)
	case *Object:
		if found.subject == nil && m.open(found.Class) && m.open(c) {
			found.subject = c
		}
		return found
	case *Opaque:
		if found.subject == nil && found.Taint == FromSetup && (found.present || m.bounded && found.library) && m.open(c) {
			return missing{}
		}
		return m.enumMember(c, name, found)
	default:
		return m.enumMember(c, name, found)
	}
}

// enumMember turns an attribute of an enumeration into its constant, once.
func (m *Machine) enumMember(c *Class, name string, value Value) Value {
	if !m.classMarked(c, enumMark) || c.Library() {
		return m.bind(value, nil, c)
	}
	if pair, ok := value.(*List); ok && len(pair.Items) > 0 {
		value = pair.Items[0].Value
	}
	var constant *Object
	m.Setup(func() {
		constant = m.NewObject(c)
		constant.Constant = name
		constant.fields.put(m, "name", name)
		constant.fields.put(m, "value", value)
		c.scope.vars.put(m, name, constant)
	})
	return constant
}

func (m *Machine) attrsOf(fn *Func) *table[string] {
	if fn.attrs == nil {
		fn.attrs = &table[string]{epoch: fn.scope.vars.epoch, born: fn.scope.vars.born}
	}
	return fn.attrs
}

func (m *Machine) funcAttr(fn *Func, name string) Value {
	return m.orElse(m.attrsOf(fn).get(m, name), func() Value {
		switch {
		case name == m.protocol.Name:
			return fn.Decl.Name
		case m.prototypes && name == prototypeMember:
			return m.prototypeOf(fn)
		case name == m.protocol.Module && fn.scope.module != nil:
			return fn.scope.module.Name
		case fn.binding == bindProperty && slices.Contains(m.protocol.Accessors, name):
			// A property's setter and deleter leave its getter in place.
			return &Builtin{Symbol: name, Primitive: "first", Receiver: fn}
		}
		return missing{}
	})
}

// has is the condition under which a value has a member.
func (m *Machine) has(v Value, name string) (found Value, condition logic.Formula) {
	found = m.lookup(v, name)
	absent := m.where(found, func(alt Value) logic.Formula { return formula(alt == missing{}) })
	if absent == logic.False {
		return found, logic.True
	}
	class, isClass := v.(*Class)
	if !isClass {
		class = classOf(v)
	}
	if _, unknown := v.(*Opaque); !unknown && (class == nil || !m.open(class)) {
		return found, m.Logic.Not(absent)
	}
	member := m.unfound(v, name)
	found = m.orElse(found, func() Value { return member })
	return found, m.Logic.Or(m.Logic.Not(absent), m.where(member, m.present))
}

// SetAttr stores a member of a value.
func (m *Machine) SetAttr(target Value, name string, v Value) {
	m.Each(target, func(target Value) Value {
		if m.prototypes && m.callSetter(target, name, v) {
			return Nil{}
		}
		switch target := target.(type) {
		case *pointer:
			m.SetAttr(target.load(), name, v)
		case *Bound:
			m.SetAttr(target.Func, name, v)
		case *Map:
			m.setItem(target, name, v)
		case *Object:
			if m.structs && m.storeInStruct(target, name, v) || m.storeProperty(target, name, v) {
				break
			}
			if m.declared && m.pc != target.fields.born {
				m.field(target, name) // The initial value stays on the other paths.
			}
			stored := v
			if !m.frame.scope.file.Library && m.marked(target, storeHook) {
				stored = m.Each(v, func(v Value) Value { return m.Invoke(target, storeHook, name, v) })
			}
			target.fields.set(m, name, stored)
		case *Class:
			m.start(target)
			target.scope.vars.set(m, name, v)
		case *Module:
			m.run(target).vars.set(m, name, v)
		case *Func:
			m.attrsOf(target).set(m, name, v)
		case *Opaque:
			if !m.storeDeclared(target, name, v) && m.InHandler() && m.unwinding == nil {
				m.observer.Acted(false)
			}
		}
		return Nil{}
	})
}
