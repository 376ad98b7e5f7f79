package eval

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file finds the fields and methods of structs, and gives values the types that they are declared with.

func (m *Machine) structField(c *Class, name string) (*Class, *ir.Var) {
	if owner := m.fieldsOf(c); owner != nil {
		if i := slices.IndexFunc(owner.Decl.Fields, func(v *ir.Var) bool { return v.Name == name }); i >= 0 {
			return owner, owner.Decl.Fields[i]
		}
	}
	return nil, nil
}

// embedded lists the fields of a type whose members count as its own.
func (m *Machine) embedded(c *Class) []*ir.Var {
	owner := m.fieldsOf(c)
	if owner == nil {
		return nil
	}
	if owner.embedded == nil {
		owner.embedded = slices.DeleteFunc(slices.Clone(owner.Decl.Fields), func(v *ir.Var) bool { return v.Flags&ir.Embedded == 0 })
	}
	return owner.embedded
}

// contextMethod is the method by which one of the application's types is known to be a context.
const contextMethod = "Deadline"

// implementsContext reports whether a type, or one that it embeds, is a context of the application's own.
func (m *Machine) implementsContext(c *Class) bool {
	declares := func(c *Class) bool { return c != nil && c.scope.vars.find(contextMethod) >= 0 }
	return !c.Library() && (declares(c) || slices.ContainsFunc(m.embedded(c), func(field *ir.Var) bool {
		return declares(m.shapeOf(m.fieldsOf(c).scope.parent, field.Type).named)
	}))
}

// sameRecord reports whether two structs are the caller's record as a library has filled it, and nothing more.
func sameRecord(a, b Value) bool {
	filled := func(v Value) *Class {
		if o, ok := v.(*Object); ok && len(o.fields.keys) == 1 && o.taint == FromCaller && o.fields.keys[0] == sourceField && kindOf(o.fields.values[0]) == "opaque" {
			return o.Class
		}
		return nil
	}
	return filled(a) != nil && filled(a) == filled(b)
}

// structMember finds a field or method, which may be that of an embedded value. The result may be missing.
func (m *Machine) structMember(o *Object, name string) Value {
	return m.orElse(o.fields.get(m, name), func() Value {
		if owner, field := m.structField(o.Class, name); field != nil {
			return m.unsetField(o, owner, field)
		}
		if method := o.Class.scope.vars.raw(name); method != (missing{}) {
			return m.bind(method, o, o.Class)
		}
		var unseen Value = missing{}
		for _, field := range m.embedded(o.Class) {
			inner := m.structMember(o, field.Name)
			if found := m.embeddedMember(inner, name); found != (missing{}) {
				return found
			} else if IsUnknown(inner) {
				unseen = m.Attr(inner, name)
			}
		}
		if supplier := o.Class.scope.vars.raw(m.protocol.Missing); supplier != (missing{}) && o.Class.Library() && startsUpper(name) {
			return m.Call(supplier, With(o, name))
		}
		return m.Each(o.fields.get(m, sourceField), func(source Value) Value {
			if source, ok := source.(*Opaque); ok {
				return source.attr(name)
			}
			return unseen
		})
	})
}

func (m *Machine) embeddedMember(inner Value, name string) (found Value) {
	if found = (missing{}); m.frame.depth < maxDepth { // A value may embed itself.
		m.inScope(m.frame.scope, m.frame.line, func() {
			found = m.Each(inner, func(inner Value) Value {
				if _, unseen := inner.(*External); unseen || inner == (Nil{}) {
					return missing{}
				}
				return m.lookup(inner, name)
			})
		})
	}
	return found
}

// unsetField is a field that no code has set: what a library has filled it with, or its zero.
func (m *Machine) unsetField(o *Object, owner *Class, field *ir.Var) Value {
	s := m.shapeOf(owner.scope.parent, field.Type)
	return m.Each(o.fields.get(m, sourceField), func(source Value) Value {
		filler, filled := source.(*Opaque)
		if filled && filler.Taint != FromSetup {
			if field.Flags&ir.Embedded != 0 {
				return m.asPart(filler, s)
			}
			v := filler.attr(field.Name)
			m.classify(v, s)
			return v
		}
		if !filled && (s.pointer || s.fields == nil && s.unseen == nil) {
			return Nil{}
		}
		var v Value
		keep := func() {
			pc := m.pc
			if m.pc = o.fields.born; filled {
				v = m.configuredField(filler, field, s)
			} else {
				v = m.zero(s)
			}
			if m.pc = pc; o.fields.find(field.Name) < 0 {
				o.fields.put(m, field.Name, v)
			}
		}
		if o.fields.epoch == 0 && m.InRequest() {
			m.Setup(keep)
		} else {
			keep()
		}
		return v
	})
}

// asPart sees an unknown value as one of the types that its own embeds.
func (m *Machine) asPart(whole *Opaque, s shape) Value {
	if s.fields == nil {
		part := *whole
		part.class = nil
		return &part
	}
	part := m.NewObject(s.named)
	part.taint = whole.Taint
	part.fields.put(m, sourceField, whole)
	return part
}

// storeInStruct stores into a field that an embedded value declares, and otherwise only notes what the struct now derives from.
func (m *Machine) storeInStruct(o *Object, name string, v Value) (stored bool) {
	if o.fields.epoch != 0 && !o.Class.Library() && !m.isExchange(v) {
		o.taint |= m.taintOf(v, 0) &^ FromSetup
	}
	if _, field := m.structField(o.Class, name); field != nil {
		return false
	}
	for _, field := range m.embedded(o.Class) {
		if inner, ok := m.structMember(o, field.Name).(*Object); ok && inner != o {
			if _, declared := m.structField(inner.Class, name); declared != nil {
				m.SetAttr(inner, name, v)
				return true
			}
		}
	}
	return false
}

// classify gives unknown values the methods of the type that they are declared with.
func (m *Machine) classify(v Value, s shape) {
	if s.named == nil || s.named.Decl.Flags&ir.Interface != 0 {
		return
	}
	alts := []Alt{{logic.True, v}}
	if choice, ok := v.(*Choice); ok {
		alts = choice.Alts
	}
	for _, alt := range alts {
		if o, ok := alt.Value.(*Opaque); ok && o.class == nil && o.failure == noFailure && (!s.named.Library() || o.Taint == FromSetup && !m.InRequest()) {
			o.class = s.named
		}
	}
}

// typedMember finds a method or a typed field of an unknown value whose type is known.
func (m *Machine) typedMember(o *Opaque, name string) Value {
	if o.class.Library() {
		return missing{}
	}
	if method := o.class.scope.vars.raw(name); method != (missing{}) {
		return m.bind(method, o, o.class)
	}
	if owner, field := m.structField(o.class, name); field != nil {
		v := o.attr(name)
		m.classify(v, m.shapeOf(owner.scope.parent, field.Type))
		return v
	}
	for _, field := range m.embedded(o.class) {
		if s := m.shapeOf(m.fieldsOf(o.class).scope.parent, field.Type); s.fields != nil && s.named.scope.vars.find(name) >= 0 {
			return m.bind(s.named.scope.vars.raw(name), m.asPart(o, s), s.named)
		}
	}
	return missing{}
}

// namedMethod finds the method of a value that does not carry its type, if the types of its kind have just one of that name.
func (m *Machine) namedMethod(v Value, name string) Value {
	if fn, ok := v.(*Func); ok && fn.kind != nil {
		return m.bind(fn.kind.scope.vars.raw(name), fn, fn.kind)
	}
	kind := kindOf(v)
	switch v := v.(type) {
	case *Func, *Bound:
		kind = "func"
	case *Opaque:
		if v.class != nil || m.grantKind(v.Name) == Trait || v.Taint&FromCaller == 0 {
			return missing{}
		}
	}
	var found []*Func
	for _, method := range m.methods[name] {
		s := m.shapeOfClass(method.Class())
		switch {
		case v == (Nil{}) && !method.Library(), s.node != nil && (kind == "opaque" && !method.Library() || kind == cmp.Or(m.kind(s), s.node.Text)):
			found = append(found, method)
		}
	}
	if len(found) == 1 || len(found) > 1 && kind == "func" {
		return &Bound{Receiver: v, Func: found[max(0, slices.IndexFunc(found, (*Func).Library))]}
	}
	return missing{}
}

// invokeOnAbsent calls a method on a pointer that may be nil, which the method itself may allow for. It returns nil for any other receiver.
func (m *Machine) invokeOnAbsent(receiver Value, name string, args Args) Value {
	choice, ok := receiver.(*Choice)
	if !ok || !slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return alt.Value == Nil{} }) {
		return nil
	}
	for _, alt := range choice.Alts {
		method, _ := m.namedMethod(Nil{}, name).(*Bound)
		if c := classOf(alt.Value); c != nil {
			method, _ = m.bind(c.scope.vars.raw(name), Nil{}, c).(*Bound)
		}
		if method != nil {
			return m.Call(method.Func, args.prepend(receiver))
		}
	}
	return nil
}

// convert gives a value a named type.
func (m *Machine) convert(v Value, c *Class) Value {
	return m.Each(v, func(v Value) Value {
		m.classify(v, m.shapeOfClass(c))
		if len(c.scope.vars.keys) == 0 || c.Library() {
			return v
		}
		if fn, ok := v.(*Func); ok {
			converted := *fn
			converted.kind = c
			return &converted
		}
		return v
	})
}
