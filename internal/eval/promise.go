package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// A promise is the outcome of an asynchronous call. The call runs at once, but a caller that does
// not await it sees neither its result nor what it raised: a guard that is not awaited guards nothing.
type promise struct {
	value  Value
	raised []Alt
}

func (m *Machine) promising(call func() Value) Value {
	p := &promise{}
	p.raised = m.Catching(func() { p.value = m.Await(call()) })
	if m.cut != nil {
		m.thrown = append(m.thrown, p.raised...)
		return p
	}
	for _, exception := range p.raised {
		m.pc = m.Logic.Or(m.pc, exception.When)
	}
	return p
}

// neverStarts reports whether a call only makes a coroutine that is then dropped, or tested as if it were its result.
func (m *Machine) neverStarts(call *ir.Node, target Value) bool {
	if f := m.frame; m.linked || m.declared || call.Text == ir.Awaited || f.scope.file.Library || f.effect != call && f.testing == 0 {
		return false
	}
	if _, isModule := target.(*Module); call.A.Op == ir.Attr && isModule {
		target = m.lookup(target, call.A.Text)
	} else if class := classOf(target); call.A.Op == ir.Attr && class != nil {
		target = m.classAttr(m.Order(class), call.A.Text)
	} else if call.A.Op == ir.Attr {
		return false
	}
	fn := funcOf(target)
	return fn != nil && fn.Unseen == "" && fn.Decl.Flags&ir.Async != 0
}

// Await gives the result of a promise and raises what it raised. Any other value is its own result.
func (m *Machine) Await(v Value) Value {
	if !m.prototypes || v == nil {
		return v
	}
	return m.Each(v, func(v Value) Value {
		if o, ok := v.(*Opaque); ok {
			o.pending = false
		}
		p, ok := v.(*promise)
		if !ok {
			return v
		}
		for _, exception := range p.raised {
			m.Under(exception.When, func() { m.Raise(exception.Value) })
		}
		return m.narrow(p.value)
	})
}

// afterUnseen does what a library call does beside returning its result: it fills its arguments, or calls back.
func (m *Machine) afterUnseen(callee, result *Opaque, args Args) {
	name := program.SimpleName(callee.Name)
	switch result.quiet = m.words.Is(framework.Quiet, name); {
	case m.structs && m.words.Is(framework.Filler, name):
		for _, v := range args.Positional {
			m.fill(v, result)
		}
	case m.prototypes && m.InRequest() && !m.words.Is(framework.Aftermath, args.Text(0)):
		result.list = m.words.Is(framework.Many, callee.Name)
		result.pending = m.words.Is(framework.Asynchronous, callee.Name) && !slices.ContainsFunc(args.Positional, isFunction)
		m.callBack(callee, result, args)
	}
}

// callBack runs the last function that a request gives to a library.
func (m *Machine) callBack(callee, result *Opaque, args Args) {
	var fn *Func
	for _, v := range args.Positional {
		if f, ok := v.(*Func); ok {
			fn = f
		}
	}
	switch {
	case fn == nil:
	case fn.Library():
		// The library is handed the rest of the chain, and so is a link of it.
		if slices.ContainsFunc(args.Positional, m.isExchange) {
			m.observer.Unseen(callee.Name, m.Site())
		}
		m.Call(fn, Args{})
	case len(fn.Decl.Params) > 0 && m.words.Is(framework.Failure, fn.Decl.Params[0].Name):
		// What a library finds nothing for is no error to it.
		fails := m.Fresh(Data, "a library call fails")
		if result.Taint&FromLibrary != 0 {
			fails = m.Logic.Not(m.opaqueTruth(result))
		}
		m.Call(fn, With(m.failureWhere(fails, libraryFailure), result))
	case len(fn.Decl.Params) == 0:
		m.Await(m.Call(fn, Args{}))
	default:
		given := result.blank()
		m.Under(m.Fresh(Data, "a library calls back"), func() { m.Await(m.Call(fn, Args{Positional: []Value{given}, Rest: given})) })
	}
}

// failureWhere is an error where a condition holds, and Nil elsewhere.
func (m *Machine) failureWhere(condition logic.Formula, sort failure) Value {
	return m.branch(condition, func() Value { return m.newFailure(sort) }, func() Value { return Nil{} })
}
