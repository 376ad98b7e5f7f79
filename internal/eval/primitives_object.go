package eval

import (
	"path"
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

func objectPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"first":   whole(func(_ *Machine, a Args) Value { return a.arg(0) }),
		"second":  whole(func(_ *Machine, a Args) Value { return a.arg(1) }),
		"nothing": whole(func(*Machine, Args) Value { return Nil{} }),
		"absent":  whole(func(*Machine, Args) Value { return missing{} }),
		"unknown": whole(func(m *Machine, a Args) Value { return m.Unknown(m.TextOf(a.arg(0)), a.rest().Positional...) }),
		// harmless is a decorator that changes nothing, written with arguments.
		"harmless":   {Run: func(m *Machine, _ Args) Value { return m.Builtin("first") }, Whole: true, ignoresArguments: true},
		"equals":     whole(func(m *Machine, a Args) Value { return Bool(m.Equal(a.arg(0), a.arg(1))) }),
		"sameFields": each(sameFields),
		"isNil":      whole(func(m *Machine, a Args) Value { return Bool(m.Equal(a.arg(0), Nil{})) }),
		"notNil":     whole(func(m *Machine, a Args) Value { return Bool(m.Logic.Not(m.Equal(a.arg(0), Nil{}))) }),
		"known":      each(func(_ *Machine, a Args) Value { return BoolOf(!IsUnknown(a.arg(0))) }),
		"require": whole(func(m *Machine, a Args) Value {
			m.raiseUnless(m.Truth(a.arg(0)), &External{}, "this assertion must hold")
			return Nil{}
		}),
		"requirePresent": whole(func(m *Machine, a Args) Value { return m.eachPresent(a.arg(0), func(v Value) Value { return v }) }),

		"stopRaising": whole(stopRaising),

		"getAttr": each(getAttr),
		"hasAttr": each(hasAttr),
		"setAttr": whole(setAttr),
		// defines is hasAttr without the members that an unseen base may have.
		"defines": each(func(m *Machine, a Args) Value {
			if IsUnknown(a.arg(0)) {
				return False
			}
			return Bool(m.where(m.lookup(a.arg(0), a.Text(1)), func(v Value) logic.Formula { return formula(v != missing{}) }))
		}),
		// hasParts is true of a map or an object, which unlike nothing or a plain or unknown value may have named parts.
		"hasParts": each(func(_ *Machine, a Args) Value {
			kind := kindOf(a.arg(0))
			return BoolOf(kind == "map" || kind == "object" && a.arg(0) != Nil{})
		}),
		"members":    each(members),
		"isInstance": each(func(m *Machine, a Args) Value { return m.instanceOf(a.arg(0), a.arg(1)) }),
		"isSubclass": each(func(m *Machine, a Args) Value {
			if class, ok := a.At(0).(*Class); ok {
				return m.instanceOf(&Object{Class: class}, a.arg(1))
			}
			return nil
		}),
		"answers": each(answers),
		"copyAttributes": each(func(m *Machine, a Args) Value {
			if fn, ok := a.At(0).(*Func); ok {
				m.copyAttributes(fn, a.arg(1))
			}
			return Nil{}
		}),
		"isCallable": each(isCallable),
		"typeOf":     each(typeOf),
		"nameOf":     each(func(_ *Machine, a Args) Value { return NameOf(a.arg(0)) }),
		"simpleName": each(func(_ *Machine, a Args) Value { return program.SimpleName(NameOf(a.arg(0))) }),
		"isOwn":      each(isOwn),
		"constants":  each(func(m *Machine, a Args) Value { return m.copyOf(a.arg(0)) }),
		"constantNamed": each(func(m *Machine, a Args) Value {
			if name, ok := a.At(1).(string); ok {
				return m.Attr(a.At(0), name)
			}
			return a.arg(1)
		}),
		"subjectOf": each(subjectOf),
		"isDamaged": each(func(m *Machine, a Args) Value {
			class, ok := a.At(0).(*Class)
			return BoolOf(ok && m.HasDamage(class))
		}),
		"unseenParts": each(unseenParts),
		"symbol": each(func(m *Machine, a Args) Value {
			if name, ok := a.At(0).(string); !ok && m.bounded {
				return m.lostModule()
			} else if ok {
				if f := m.ownFrame(); m.bounded && f != nil {
					from := f.scope.module
					if named, ok := a.Or(1, "package").(string); ok && m.Module(named) != nil {
						from = m.Module(named)
					}
					name = absolute(from, name)
					m.importEagerly(name, nil)
				}
				if module := m.external(name); !IsUnknown(module) {
					return module
				}
				return m.Symbol(name)
			}
			return nil
		}),
		"runFile": each(runFile),
		"site":    each(site),

		"property":      binder(bindProperty),
		"classProperty": binder(bindClassProperty),
		"classMethod":   binder(bindClass),
		"staticMethod":  binder(bindNothing),
		"wraps":         each(wraps),
		"innermost": each(func(_ *Machine, a Args) Value {
			layers := Layers(a.arg(0))
			return layers[len(layers)-1]
		}),
	}
}

func getAttr(m *Machine, a Args) Value {
	name, known := a.At(1).(string)
	if !known {
		return nil
	}
	if len(a.Positional) < 3 {
		return m.Attr(a.At(0), name)
	}
	found, has := m.has(a.At(0), name)
	if o, ok := found.(*Opaque); ok && m.Truth(a.At(2)) == logic.False {
		return o // It may be as false as the default already.
	}
	return m.branch(has, func() Value { return m.narrow(found) }, func() Value { return a.At(2) })
}

func hasAttr(m *Machine, a Args) Value {
	if name, known := a.At(1).(string); known {
		_, has := m.has(a.At(0), name)
		return Bool(has)
	}
	return nil
}

func setAttr(m *Machine, a Args) Value {
	return m.Each(a.arg(1), func(name Value) Value {
		if name, known := name.(string); known {
			m.SetAttr(a.At(0), name, a.arg(2))
		}
		return Nil{}
	})
}

// members lists the names of the functions that a class and its bases define, in the order in which the language does.
func members(m *Machine, a Args) Value {
	class, ok := a.At(0).(*Class)
	if !ok {
		return m.NewList()
	}
	var names []string
	for _, c := range m.Order(class) {
		for i, name := range c.scope.vars.keys {
			if _, isFunc := c.scope.vars.values[i].(*Func); isFunc && !c.Library() {
				names = append(names, name)
			}
		}
	}
	if !m.prototypes {
		slices.Sort(names)
	}
	list := m.NewList()
	for i, name := range names {
		if slices.Index(names, name) == i {
			m.push(list, name)
		}
	}
	return list
}

func isCallable(m *Machine, a Args) Value {
	switch v := a.arg(0).(type) {
	case *Func, *Bound, *Builtin, *Class, *External:
		return True
	case *Object:
		return BoolOf(m.classAttr(m.Order(v.Class), m.protocol.Call) != missing{})
	case *Opaque:
		return nil
	}
	return False
}

// typeOf gives a value's class or, with a name, bases and attributes, makes a class.
func typeOf(m *Machine, a Args) Value {
	attrs, making := a.At(2).(*Map)
	if !making {
		if class := classOf(a.At(0)); class != nil {
			return class
		} else if annotation, ok := a.At(0).(*Annotation); ok {
			return m.Symbol(annotation.Type)
		}
		return nil
	}
	class := m.defineClass(&ir.Class{Name: Spell(m.TextOf(a.At(0))), Line: m.frame.line})
	m.Iterate(a.At(1), func(base Value) { class.bases = append(class.bases, m.AsClass(base)) })
	for _, key := range attrs.entries.keys {
		class.scope.vars.put(m, m.TextOf(key), attrs.entries.raw(key))
	}
	return class
}

func isOwn(_ *Machine, a Args) Value {
	switch v := a.At(0).(type) {
	case *Class:
		return BoolOf(!v.Library())
	case *Object:
		return BoolOf(!v.Class.Library())
	case *Func:
		return BoolOf(!v.Library())
	case *Module:
		return BoolOf(!v.Library)
	case matrix.Location:
		return BoolOf(v.File != "")
	}
	return False
}

// subjectOf gives the class that a query was made from, or Nil.
func subjectOf(_ *Machine, a Args) Value {
	var subject *Class
	switch v := a.At(0).(type) {
	case *Opaque:
		subject = v.subject
	case *Object:
		subject = v.subject
	}
	if subject == nil {
		return Nil{}
	}
	return subject
}

// unseenParts names the bases and decorators of a class or function that have no summary.
func unseenParts(m *Machine, a Args) Value {
	names := m.NewList()
	for _, layer := range Layers(a.At(0)) {
		if fn, ok := layer.(*Func); ok && fn.Unseen != "" {
			m.push(names, fn.Unseen)
		} else if ok {
			m.extend(names, m.attrsOf(fn).get(m, unseenDecorators))
		}
	}
	if class, ok := a.At(0).(*Class); ok {
		for _, c := range m.Order(class) {
			if c.Unseen && len(c.bases) == 0 {
				m.push(names, c.Name)
			}
			for _, name := range c.Decorators {
				m.push(names, name)
			}
		}
	}
	return names
}

// runFile runs a file in the scope of the scanned module that calls it. The path
// is relative to that module's folder, and may hold wildcards.
func runFile(m *Machine, a Args) Value {
	caller := m.ownFrame()
	pattern, known := a.At(0).(string)
	if caller == nil || !known {
		m.Program.Log.Add(matrix.Unresolved, m.Site(), "A file that is included here could not be worked out, so its settings are missing.")
		return Nil{}
	}
	module := caller.scope.module.scope
	dir := path.Dir(module.file.Path)
	for _, file := range m.Program.Under(dir) {
		if matched, _ := path.Match(path.Join(dir, pattern), file); matched && file != module.file.Path && !slices.Contains(m.including, file) {
			own, outer := module.file, m.including
			m.including = append(m.including, own.Path)
			module.file = m.Program.Load(file)
			m.inScope(module, 1, func() { m.execAll(module.file.Body) })
			module.file, m.including = own, outer
		}
	}
	return Nil{}
}

// site gives the place where the first of its arguments that has one was made, or
// with none the scanned line that is running. A class and a name give that attribute's place.
func site(m *Machine, a Args) Value {
	if len(a.Positional) == 0 {
		return m.callSite()
	}
	for i, v := range a.Positional {
		var at matrix.Location
		switch v := v.(type) {
		case matrix.Location:
			at = v
		case *List:
			at = v.Site
		case *Object:
			at = v.Site
		case *Func:
			at = v.Site
		case *Bound:
			at, _ = site(m, With(v.Func)).(matrix.Location)
		case *Opaque:
			at = v.Site
		case *Annotation:
			at = v.Site()
		case *Class:
			at = m.attributeSite(v, a.Text(i+1))
		}
		if at.File != "" {
			return at
		}
	}
	return matrix.Location{}
}

func (m *Machine) attributeSite(class *Class, name string) matrix.Location {
	for _, c := range m.Order(class) {
		for _, n := range c.Decl.Body {
			if n.A != nil && n.A.Text == name && name != "" {
				return c.At(n.Line)
			}
		}
	}
	return class.At(class.Decl.Line)
}

func binder(kind binding) Primitive {
	return each(func(m *Machine, a Args) Value {
		fn, ok := a.At(0).(*Func)
		if !ok {
			return a.arg(0)
		}
		m.attrsOf(fn)
		bound := *fn
		bound.binding = kind
		return &bound
	})
}

// wraps makes its first argument stand for its second, whose attributes it takes.
func wraps(m *Machine, a Args) Value {
	wrapper, ok := a.At(0).(*Func)
	if !ok || slices.Contains(Layers(a.arg(1)), Value(wrapper)) {
		return a.arg(0)
	}
	wrapper.Wrapped, wrapper.Site = a.arg(1), m.Site()
	m.copyAttributes(wrapper, a.arg(1))
	return wrapper
}

func (m *Machine) copyAttributes(into *Func, from Value) {
	if bound, ok := from.(*Bound); ok {
		from = bound.Func
	}
	if fn, ok := from.(*Func); ok {
		attrs := m.attrsOf(fn)
		for i, name := range attrs.keys {
			m.attrsOf(into).set(m, name, attrs.values[i])
		}
		m.attrsOf(into).set(m, m.protocol.Name, m.funcAttr(fn, m.protocol.Name))
	}
}

// answers reports whether a value has a method with one of the names, as a lambda does for any.
func answers(m *Machine, a Args) Value {
	switch v := a.At(0).(type) {
	case *Func, *Bound:
		return True
	case *Object:
		return BoolOf(slices.ContainsFunc(m.Order(v.Class), func(c *Class) bool {
			return slices.ContainsFunc(c.Methods(), func(fn *Func) bool { return fn.Decl.Body != nil && slices.Contains(a.Positional, Value(fn.Decl.Name)) })
		}))
	}
	return False
}
