package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file makes up the arguments of a function that no code is seen to call, as a container of dependencies would.

func (m *Machine) callMadeUp(callee Value) Value {
	fn := funcOf(callee)
	if fn == nil {
		return Nil{}
	}
	params := fn.Decl.Params
	if _, bound := callee.(*Bound); bound && !m.prototypes {
		params = params[min(1, len(params)):]
	}
	return m.Call(callee, m.madeUpArgs(fn, params))
}

func (m *Machine) madeUpArgs(fn *Func, params []*ir.Var) (args Args) {
	for i, param := range params {
		if param.Value != nil || param.Gather != ir.One {
			break
		}
		var v Value = m.Collaborator(param.Name, nil)
		if m.structs {
			v = m.madeUp(param.Name, m.shapeOf(fn.scope, param.Type))
		} else if i == 0 && m.words.Is(framework.Failure, param.Name) {
			v = Nil{}
		}
		args.Positional = append(args.Positional, v)
	}
	return args
}

func (m *Machine) madeUpInstance(c *Class) Value {
	if m.structs {
		return m.madeUp(c.Decl.Name, m.shapeOfClass(c))
	}
	var args Args
	if constructor, ok := m.classAttr(m.Order(c), m.protocol.Init).(*Func); ok {
		params := constructor.Decl.Params
		if !m.prototypes {
			params = params[min(1, len(params)):]
		}
		args = m.madeUpArgs(constructor, params)
	}
	return m.Instantiate(c, args)
}

// madeUp is the one value of a type: what its constructor makes, a router that exists, or else an unknown value.
func (m *Machine) madeUp(name string, s shape) Value {
	c := s.named
	if c == nil {
		return m.Unknown(name)
	}
	if m.made[c] == nil {
		unknown := m.Collaborator(c.Decl.Name, nil)
		m.classify(unknown, s)
		m.made[c] = unknown // Ends a cycle.
		if constructor := m.constructorFor(c); constructor != nil {
			made := m.callMadeUp(constructor)
			if results, ok := made.(*List); ok && results.tuple {
				made = results.Items[0].Value
			}
			if made != (Nil{}) {
				m.made[c] = made
			}
		} else if router := m.onlyRouter(c); router != nil {
			m.made[c] = router
		} else if c.Library() && c.scope.vars.find(adoptHook) >= 0 {
			m.made[c] = m.NewObject(c)
		} else if s.fields != nil && !c.Library() {
			m.made[c] = m.madeUpStruct(s)
		}
	}
	return m.made[c]
}

// madeUpStruct leaves the plain fields of a struct unknown, and makes up the rest when they are used.
func (m *Machine) madeUpStruct(s shape) Value {
	o := m.NewObject(s.named)
	for _, field := range s.fields.Decl.Fields {
		o.fields.put(m, field.Name, Lazy(func() Value {
			return m.madeUp(s.named.Decl.Name+"."+field.Name, m.shapeOf(s.fields.scope.parent, field.Type))
		}))
	}
	return o
}

// adoptHook is the function by which a summary makes a router to stand for one that another library has made.
// As a method, it says that a blank instance can stand for any.
const adoptHook = "whocan_adopt"

// adopt returns the router that stands for a library's value, once set-up code has been seen to add routes to it, or else nil.
// Its kind is that of the framework which the running file imports.
func (m *Machine) adopt(o *Opaque, method string, args Args) Value {
	if o.standIn != nil || !m.structs || !o.library || m.InRequest() || !m.words.Is(framework.Registers, method) || !strings.HasPrefix(args.Text(0), "/") {
		return o.standIn
	}
	file := m.frame.scope.file
	for _, n := range file.Body {
		if n.Op != ir.Import || file.Library || !slices.ContainsFunc(args.Positional, isFunction) && len(args.Positional) > 1 {
			continue
		}
		if module, ok := m.importFrom(file, n.A.Text).(*Module); ok && module.Library && m.run(module).vars.find(adoptHook) >= 0 {
			m.Program.Log.Add(matrix.Assumed, m.Site(), "The router comes from %s, which has no definition and is taken to put no guard or prefix in front of it.", o.Name)
			o.standIn = m.Invoke(module, adoptHook)
			break
		}
	}
	return o.standIn
}

func (m *Machine) onlyRouter(c *Class) (only *Object) {
	for router := range m.routers {
		if router.Class == c {
			if only != nil {
				return nil
			}
			only = router
		}
	}
	return only
}

// constructorFor finds the function that makes a type: one that a library was given, or the only one so named in the type's package.
func (m *Machine) constructorFor(c *Class) *Func {
	makes := func(v Value) bool {
		fn, ok := v.(*Func)
		return ok && fn.Decl.Name != "" && fn.Decl.Result != nil && m.shapeOf(fn.scope, fn.Decl.Result).named == c
	}
	if i := slices.IndexFunc(m.callbacks, func(callback Alt) bool { return makes(callback.Value) }); i >= 0 {
		return m.callbacks[i].Value.(*Func)
	}
	var found []*Func
	for _, v := range c.scope.module.scope.vars.values {
		if makes(v) && !c.Library() && strings.HasPrefix(strings.ToLower(v.(*Func).Decl.Name), "new") {
			found = append(found, v.(*Func))
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// provided reports whether a callback is a constructor whose result has been made already.
func (m *Machine) provided(fn *Func) bool {
	if !m.structs || fn.Decl.Result == nil || fn.Decl.Name == "" {
		return false
	}
	c := m.shapeOf(fn.scope, fn.Decl.Result).named
	return c != nil && m.made[c] != nil
}
