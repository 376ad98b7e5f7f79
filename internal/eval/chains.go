package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file reads from a handler's code, without running it, what it hands the request on to.

const (
	// RoutesHook is the method by which a router lists its routes.
	RoutesHook = "whocan_routes"
	// maxHops bounds the wrappers that are looked through.
	maxHops = 40
)

func chainPrimitives() map[string]Primitive {
	return map[string]Primitive{
		// unwrap is the handler inside the functions and objects that wrap it.
		"unwrap": each(func(m *Machine, a Args) Value { return m.unwrap(a.arg(0), a.Text(1)) }),
		// routersBehind lists the routers that a handler may hand the request on to.
		"routersBehind": each(func(m *Machine, a Args) Value {
			routers := m.NewList()
			m.findRouters(a.arg(0), a.Text(1), map[Value]bool{}, routers)
			return routers
		}),
		// passesOn tells whether a function goes on with a chain, through the parameter at a position.
		"passesOn": each(func(m *Machine, a Args) Value {
			position, _ := a.At(1).(float64)
			fn := funcOf(a.arg(0))
			return BoolOf(fn != nil && int(position) < len(fn.Decl.Params) && m.passesOn(fn.Decl.Body, fn.Decl.Params[int(position)].Name, a.Text(2)))
		}),
		// givenTo lists the functions and routers that a library made a value from.
		"givenTo": each(func(m *Machine, a Args) Value {
			if o, ok := a.At(0).(*Opaque); ok && m.structs && len(o.given) == 0 && o.owner != nil {
				return m.NewList(o.owner.given...)
			} else if ok {
				return m.NewList(o.given...)
			}
			return m.NewList()
		}),
	}
}

// passesOn reports whether code calls a variable, or its method, with no argument or a Skip, or hands the variable to something that is given more.
func (m *Machine) passesOn(body *ir.Node, variable, method string) (passes bool) {
	is := func(n *ir.Node) bool { return n.Op == ir.Name && n.Text == variable }
	body.Walk(func(n *ir.Node) {
		switch {
		case n.Op != ir.Call:
		case method != "":
			passes = passes || n.A.Op == ir.Attr && n.A.Text == method && is(n.A.A)
		case is(n.A):
			passes = passes || len(n.List) == 0 || n.List[0].Op == ir.Str && m.words.Is(framework.Skip, n.List[0].Text)
		default:
			passes = passes || len(n.List) > 2 && is(n.List[len(n.List)-1])
		}
	})
	return passes
}

// peek reads a name, or a member of one, without running any of the scanned code's functions. The result may be missing.
func (m *Machine) peek(scope *Scope, n *ir.Node) Value {
	switch n.Op {
	case ir.Name:
		return m.current(m.name(scope, n.Text))
	case ir.This:
		if scope.this != nil {
			return scope.this
		}
	case ir.Attr:
		switch owner := m.peek(scope, n.A).(type) {
		case *Module, *External:
			return m.current(m.Attr(owner, n.Text))
		case *Object, *Map, *Class:
			return m.lookup(owner, n.Text)
		}
	}
	return missing{}
}

// inside makes the scope that a handler's code sees, with its receiver but none of its own variables. It returns nil if there is no such code.
func (m *Machine) inside(handler Value, method string) (*Func, *Scope) {
	if o, ok := handler.(*Object); ok && method != "" {
		handler = m.lookup(o, method)
	}
	fn := funcOf(handler)
	if fn == nil || fn.Decl.Body == nil {
		return nil, nil
	}
	scope := m.newScope(fn.scope)
	for scope.parent.classBody {
		scope.parent = scope.parent.parent
	}
	for _, param := range fn.Decl.Params {
		scope.vars.put(m, param.Name, Nil{})
	}
	fn.Decl.Body.Walk(func(n *ir.Node) {
		if n.Op == ir.Declare {
			scope.vars.put(m, n.Text, Nil{})
		}
	})
	if bound, ok := handler.(*Bound); ok && m.prototypes {
		scope.this = bound.Receiver
	} else if ok && len(fn.Decl.Params) > 0 {
		scope.vars.put(m, fn.Decl.Params[0].Name, bound.Receiver)
	}
	return fn, scope
}

// handsTo lists what a handler calls with its own parameters and holds as a value: a variable that it closes over, or a field.
func (m *Machine) handsTo(handler Value, method string) (callees []Value) {
	if o, ok := handler.(*Opaque); ok {
		if o.owner != nil && len(o.given) == 0 && m.structs {
			o = o.owner // It is the method of a wrapper, as a value.
		}
		return slices.DeleteFunc(slices.Clone(o.given), func(v Value) bool { return !m.mayHandle(v, method) })
	}
	if fn, ok := handler.(*Func); ok && fn.Wrapped != nil {
		return []Value{fn.Wrapped}
	}
	fn, scope := m.inside(handler, method)
	if fn == nil {
		return nil
	}
	fn.Decl.Body.Walk(func(n *ir.Node) {
		if n.Op != ir.Call || !slices.ContainsFunc(n.List, func(arg *ir.Node) bool { return isLocal(scope, arg) }) {
			return
		}
		callee := n.A
		if callee.Op == ir.Attr && (callee.Text == method || m.prototypes && (callee.Text == "call" || callee.Text == "apply")) {
			callee = callee.A
		}
		if callee.Op == ir.Attr && m.isHeld(scope, callee.A) {
			if holder, ok := m.peek(scope, callee.A).(*Object); ok && holder.Class.Library() && isFunction(holder.fields.raw(calledField)) {
				callees = append(callees, holder.fields.raw(calledField))
			}
		}
		if v := m.peek(scope, callee); m.isHeld(scope, callee) && m.mayHandle(v, method) && !m.takesOnlyData(v) && len(n.List) >= m.leastArguments(fn, n) {
			callees = append(callees, v)
		}
	})
	return callees
}

// takesOnlyData reports whether a function's types show that it cannot be given a request.
func (m *Machine) takesOnlyData(v Value) bool {
	fn := funcOf(v)
	if !m.structs || fn == nil || fn.Library() {
		return false
	}
	params := fn.Decl.Params
	if fn.Decl.Receiver != "" {
		params = params[1:]
	}
	return !slices.ContainsFunc(params, func(p *ir.Var) bool { return m.kind(m.shapeOf(fn.scope, p.Type)) == "" })
}

// leastArguments is how many arguments a call must have to hand a function's request on.
func (m *Machine) leastArguments(fn *Func, call *ir.Node) int {
	count := len(fn.Decl.Params)
	if fn.Decl.Receiver != "" {
		count--
	}
	if slices.ContainsFunc(call.List, func(arg *ir.Node) bool { return arg.Op == ir.Spread }) || m.structs && len(call.List) == 1 && call.A.Op == ir.Name {
		return 1
	}
	return min(count, 2)
}

func isLocal(scope *Scope, n *ir.Node) (local bool) {
	n.Walk(func(n *ir.Node) {
		local = local || n.Op == ir.Name && (scope.vars.find(n.Text) >= 0 || n.Text == "arguments")
	})
	return local
}

// isHeld reports whether an expression reads a variable of an enclosing function, or a field of the receiver.
func (m *Machine) isHeld(scope *Scope, n *ir.Node) bool {
	switch n.Op {
	case ir.Name:
		holder := scope.holder(n.Text)
		if holder == nil || holder == scope {
			return holder != nil && m.structs
		}
		if holder.fn == nil {
			return false
		}
		// A function that is declared beside the handler is a helper.
		fn, isFunc := holder.vars.raw(n.Text).(*Func)
		return !isFunc || fn.scope.fn != holder.fn
	case ir.Attr:
		owner, isObject := m.peek(scope, n.A).(*Object)
		return isObject && m.structs && owner.fields.find(n.Text) >= 0
	}
	return false
}

func (m *Machine) mayHandle(v Value, method string) bool {
	switch v := v.(type) {
	case *Func, *Bound:
		return true
	case *Object:
		return m.Routes(v) || method != "" && m.lookup(v, method) != missing{}
	case *Opaque:
		return len(v.given) > 0 || method != "" && v.Taint == FromSetup && (v.owner == nil || len(v.owner.given) > 0)
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return m.mayHandle(alt.Value, method) })
	}
	return false
}

// unwrap follows the last callee of each wrapper. An object that handles requests stands for its method.
func (m *Machine) unwrap(handler Value, method string) Value {
	for range maxHops {
		callees := m.handsTo(handler, method)
		if m.Routes(handler) || len(callees) == 0 || callees[len(callees)-1] == handler {
			break
		}
		if fn, ok := handler.(*Func); ok && !fn.Library() {
			fn.Wraps = true
		}
		handler = callees[len(callees)-1]
		if choice, ok := handler.(*Choice); ok {
			handler = choice.Alts[0].Value
		}
	}
	if o, ok := handler.(*Object); ok && method != "" && !m.Routes(o) {
		return m.orElse(m.lookup(o, method), func() Value { return o })
	}
	return handler
}

func (m *Machine) findRouters(handler Value, method string, seen map[Value]bool, routers *List) {
	m.Each(handler, func(handler Value) Value {
		if seen[handler] || len(seen) > maxHops*maxHops {
			return Nil{}
		}
		if seen[handler] = true; m.Routes(handler) {
			m.push(routers, handler)
			return Nil{}
		}
		callees := m.handsTo(handler, method)
		if bound, ok := handler.(*Bound); ok && m.Routes(bound.Receiver) && funcOf(bound).Library() {
			callees = []Value{bound.Receiver}
		} else if o, ok := handler.(*Object); ok && method != "" {
			callees = []Value{m.lookup(o, method)}
		} else if fn, scope := m.inside(handler, method); fn != nil {
			// A router may also be a variable of the package, or be wrapped anew for each request.
			fn.Decl.Body.Walk(func(n *ir.Node) {
				if n.Op == ir.Call && (n.A.Text == method || method == "") && slices.ContainsFunc(n.List, func(arg *ir.Node) bool { return isLocal(scope, arg) }) {
					n.A.Walk(func(part *ir.Node) {
						if v := m.peek(scope, part); m.Routes(v) && (method != "" || part == n.A) {
							callees = append(callees, v)
						}
					})
				}
			})
		}
		for _, callee := range callees {
			m.findRouters(callee, method, seen, routers)
		}
		return Nil{}
	})
}

// passThrough hands a request to the handler that a library with no summary has wrapped. It returns nil if there is none.
func (m *Machine) passThrough(wrapper *Opaque, method string, args Args) Value {
	if !m.linked || !m.InRequest() || wrapper.Taint != FromSetup || !slices.ContainsFunc(args.Positional, m.isExchange) {
		return nil
	}
	if Value(wrapper) == m.handler && !m.InHandler() {
		return m.Handle(func() Value { return Nil{} })
	}
	if m.structs && method == "" && wrapper.owner != nil && len(wrapper.owner.given) > 0 {
		wrapper, method = wrapper.owner, program.SimpleName(wrapper.Name)
	}
	inner := m.handsTo(wrapper, method)
	if len(inner) == 0 || m.InHandler() || m.prototypes && m.words.Is(framework.Passive, wrapper.Name) {
		return nil
	}
	last := inner[len(inner)-1]
	if m.prototypes && funcOf(m.unwrap(last, "")) != m.handler && !m.Routes(last) && !m.passesOnAny(funcOf(last)) || m.structs && method == "" && funcOf(last) == nil {
		return nil
	}
	m.observer.Unseen(wrapper.Name, wrapper.Site)
	if method != "" {
		return m.invoke(last, method, args)
	}
	return m.Call(last, args)
}

// noteHandingOn marks the scanned code on whose behalf a summary is about to give the request to a function of a chain.
func (m *Machine) noteHandingOn(fn *Func, args Args) {
	if m.structs && m.InRequest() && !fn.Library() && m.frame.scope.file.Library && fn.Decl.Result == nil && slices.ContainsFunc(args.Positional, m.isExchange) {
		if wrapper := m.ownFrame(); wrapper != nil {
			wrapper.handedOn = true
		}
	}
}

// passesOnAny reports whether a function is a link of a chain, which goes on through its last parameter.
func (m *Machine) passesOnAny(fn *Func) bool {
	return fn != nil && len(fn.Decl.Params) > 1 && m.passesOn(fn.Decl.Body, fn.Decl.Params[len(fn.Decl.Params)-1].Name, "")
}
