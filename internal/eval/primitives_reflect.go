package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// These primitives let a summary look at declarations, as a container of dependencies does.
func reflectionPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"parameters": each(parameters),
		"fields":     each(fields),
		"arity": each(func(_ *Machine, a Args) Value {
			fn := funcOf(a.arg(0))
			if fn == nil {
				return -1.0
			}
			return float64(len(slices.DeleteFunc(slices.Clone(fn.Decl.Params), func(p *ir.Var) bool { return p.Value != nil || p.Gather != ir.One })))
		}),
		"isGenerator": each(func(_ *Machine, a Args) Value {
			layers := Layers(a.arg(0))
			fn := funcOf(layers[len(layers)-1])
			return BoolOf(fn != nil && fn.Decl.Flags&ir.Generator != 0)
		}),
		"kindOf": each(func(_ *Machine, a Args) Value {
			if isFunction(a.arg(0)) {
				return "function"
			}
			return kindOf(a.arg(0))
		}),
		// ownerOf is the class whose method a function is, unless it is bound to an instance or needs none.
		"ownerOf": each(func(_ *Machine, a Args) Value {
			layers := Layers(a.arg(0))
			fn, _ := layers[len(layers)-1].(*Func)
			if fn == nil || !fn.scope.classBody || fn.binding != bindInstance || slices.ContainsFunc(layers, func(v Value) bool { _, bound := v.(*Bound); return bound }) {
				return Nil{}
			}
			return fn.Class()
		}),
		"bases": each(func(m *Machine, a Args) Value {
			bases := m.NewList()
			if class, ok := a.At(0).(*Class); ok {
				for _, base := range m.Order(class) {
					m.push(bases, base)
				}
			}
			return bases
		}),
		// callOn calls a function with a receiver and a list of arguments.
		"callOn": whole(func(m *Machine, a Args) Value { return m.callOn(a.arg(1), a.arg(0), m.listed(a.arg(2))) }),
		"bindTo": each(func(_ *Machine, a Args) Value { return &Bound{Receiver: a.arg(1), Func: a.arg(0)} }),
		// live is a value that a function gives afresh each time that it is read.
		"live": each(func(m *Machine, a Args) Value { return &live{func() Value { return m.Call(a.arg(0), Args{}) }} }),
		// lazy is an argument that a function gives when it is first used, as set-up code.
		"lazy": each(func(m *Machine, a Args) Value { return Lazy(func() Value { return m.Call(a.arg(0), Args{}) }) }),
		"isAsync": each(func(_ *Machine, a Args) Value {
			fn := funcOf(a.arg(0))
			return BoolOf(fn != nil && fn.Decl.Flags&ir.Async != 0)
		}),
		// decoratorName is the name, as it is written, of the decorator that is being applied.
		"decoratorName": each(func(m *Machine, _ Args) Value { return m.decorating }),
		// once calls a function as set-up code, so that what it makes outlives the request.
		"once": whole(func(m *Machine, a Args) (v Value) {
			m.Setup(func() { v = m.Call(a.arg(0), Args{}) })
			return v
		}),
		// later has a function run once the code that is starting the application has finished.
		"later": whole(func(m *Machine, a Args) Value {
			path := m.pc
			m.postponed = append(m.postponed, func() {
				m.Keep(path)
				m.Call(a.arg(0), Args{})
			})
			return Nil{}
		}),
	}
}

// parameters lists, for each parameter of a function or of a class's constructor, its name, its type and its default.
func parameters(m *Machine, a Args) Value {
	v := a.arg(0)
	if class, ok := v.(*Class); ok {
		v = m.ownConstructor(class)
	} else if o, ok := v.(*Object); ok {
		v = m.lookup(o, m.protocol.Call)
	}
	layers := Layers(v)
	list, fn := m.NewList(), funcOf(layers[len(layers)-1])
	if fn == nil {
		return list
	}
	params := fn.Decl.Params
	if _, bound := v.(*Bound); (bound || v != a.arg(0)) && !m.prototypes {
		params = params[min(1, len(params)):]
	}
	for _, param := range params {
		if param.Gather == ir.One || param.Gather == ir.OnlyNamed {
			m.push(list, m.describe(fn.scope, param, param.Value))
		}
	}
	return list
}

// ownConstructor finds the nearest constructor that the source spells out.
func (m *Machine) ownConstructor(class *Class) Value {
	for _, c := range m.Order(class) {
		if fn, ok := c.scope.vars.raw(m.protocol.Init).(*Func); ok && fn.Decl.Flags&ir.Generated == 0 {
			return fn
		}
	}
	return Nil{}
}

// fields does the same for the fields that a class and its bases declare with a type.
func fields(m *Machine, a Args) Value {
	list := m.NewList()
	class, ok := a.At(0).(*Class)
	for i := 0; ok && i < len(m.Order(class)); i++ {
		c := m.Order(class)[i]
		for _, field := range c.Decl.Fields {
			described := m.describe(c.scope, field, nil)
			described.Items[2].Value = m.orElse(c.scope.vars.get(m, field.Name), func() Value { return Nil{} })
			m.push(list, described)
		}
	}
	return list
}

func (m *Machine) describe(scope *Scope, v *ir.Var, value *ir.Node) (described *List) {
	m.inScope(scope, v.Line, func() { described = m.NewList(v.Name, m.evalOr(v.Type), m.evalOr(value)) })
	return described
}

// exportNames lists the names that a module exports or declares.
func (m *Machine) exportNames(module *Module) (names []string) {
	if record, ok := m.assignedExports(module).(*Map); ok {
		for _, key := range record.entries.keys {
			names = append(names, m.TextOf(key))
		}
		return names
	}
	scope := m.run(module)
	for i, name := range scope.vars.keys {
		_, imported := scope.vars.values[i].(*live)
		if exported, ok := strings.CutPrefix(name, ir.Exported); ok && exported != "" || !ok && !imported && kindOf(scope.vars.values[i]) != "opaque" && name[0] != '#' {
			names = append(names, exported)
		}
	}
	stars := module.stars
	module.stars = nil // Ends a cycle.
	for _, star := range stars {
		if other, ok := star.(*Module); ok {
			names = append(names, m.exportNames(other)...)
		}
	}
	module.stars = stars
	return names
}
