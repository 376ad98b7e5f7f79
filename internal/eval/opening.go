package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file bounds how far a request is followed. In a handler, whatever lies past
// its opening counts as its work, and in a guard as unknown, so a bound makes a verdict
// weaker. The exception is a write in the rest of a helper that is cut short, which is not seen.

const (
	// openingFuel and openingDepth bound the steps taken and the calls followed.
	openingFuel  = 20_000
	openingDepth = 8
	// Each test of data can double a formula, so each call may make only so many:
	// the handler itself, a function that is given the caller, and any other.
	handlerTests, relatedTests, unrelatedTests = 64, 24, 5
	// guardTests is how many the guards may make in all before their helpers get no more.
	guardTests = 80
	// linkTests is the same in a declared language, and for the functions that are given the request itself where code registers routes.
	linkTests = 200
	// checkDiscount is how many steps of a declared guard count as one of its handler's.
	checkDiscount = 8
	// nearHandler is how many calls from its handler a write is always part of its work.
	nearHandler = 2
)

// Handle runs call as the request's handler.
func (m *Machine) Handle(call func() Value) Value {
	return m.observer.Handle(func() Value {
		rest, try, tests, unwinding := max(0, m.fuel-openingFuel), m.try, m.tests, m.unwinding
		m.fuel, m.opening, m.try, m.tests, m.unwinding = m.fuel-rest, m.frame.depth+1, nil, 0, nil
		clear(m.asked)
		result := m.Await(call())
		m.fuel, m.opening, m.try, m.tests, m.unwinding = max(m.fuel, 0)+rest, 0, try, tests, unwinding
		return result
	})
}

// Checking runs a declared guard. One that a handler calls has bounds of its own, so that the handler can still act on its answer.
func (m *Machine) Checking(do func()) {
	if !m.InHandler() || m.fuel < 0 {
		do()
		return
	}
	fuel, tests := m.fuel, m.tests
	m.fuel, m.tests = openingFuel, 0
	do()
	m.fuel, m.tests = fuel-(openingFuel-max(m.fuel, 0))/checkDiscount, tests+1
}

// HandlerMayCatch is true while the handler, or code that it has called, is in a block that catches exceptions.
func (m *Machine) HandlerMayCatch() bool { return m.InHandler() && m.try != nil }

// handlerDepth counts the scanned functions in progress, from the handler on.
func (m *Machine) handlerDepth() (depth int) {
	for f := m.frame; m.InHandler() && f != nil && f.depth >= m.opening; f = f.parent {
		if fn := f.scope.fn; !f.scope.file.Library && (!m.linked || fn == nil || fn.Decl.Name != "" || depth == 0 && f.depth == m.opening) {
			depth++
		}
	}
	return depth
}

// allowTests sets how many tests of data a new frame may make. A guard that a library
// calls, or that may lead on to the handler, has no limit of its own.
func (m *Machine) allowTests(f *frame, this Value, args Args) {
	fn := f.scope.fn
	switch {
	case !m.InRequest() || fn.Library() || fn.Decl.Name == "":
		return
	case m.InHandler():
		if m.handlerDepth() < 2 {
			return
		}
	case m.bounded && m.tests < linkTests && (f.parent.scope.file.Library || slices.ContainsFunc(args.all(), m.isExchange)):
		return
	case fn.Wrapped != nil, m.Profile.Hooks[fn.Decl.Name] != "", f.parent.scope.file.Library && fn.binding == bindInstance, f.parent.scope.fn == nil:
		return
	}
	f.related = slices.ContainsFunc(append(args.all(), this), m.bearsOnCaller)
	switch f.lastTest = m.tests + unrelatedTests; {
	case m.tests > guardTests && (!m.bounded && (!m.declared || m.InHandler()) || m.tests > linkTests):
		f.lastTest = m.tests
	case f.related:
		f.lastTest = m.tests + m.testsIfRelated()
	}
}

// testsIfRelated is more for a guard in a declared language, whose way from a credential to its user is often a long one.
func (m *Machine) testsIfRelated() int {
	if m.declared && !m.InHandler() {
		return guardTests
	}
	return relatedTests
}

// bearsOnCaller reports whether a value is the caller, the request, or an object that holds the request.
func (m *Machine) bearsOnCaller(v Value) bool {
	return m.taintOf(v, 0)&(FromCaller|FromCredential) != 0 || m.isExchange(v)
}

// isExchange reports whether a value is the request, or an object that holds it.
func (m *Machine) isExchange(v Value) bool {
	isRequest := func(v Value) bool { return m.marked(v, requestMark) }
	if made, ok := v.(*Opaque); ok {
		return m.mayBeMarked(made.from, requestMark)
	} else if _, ok := v.(*Choice); ok {
		return m.linked && m.mayBeMarked(v, requestMark)
	}
	o, _ := v.(*Object)
	if o == nil || isRequest(o) || !m.structs {
		return o != nil && (isRequest(o) || slices.ContainsFunc(o.fields.values, isRequest))
	}
	// An application's own context may hold the request in a part that it embeds.
	return slices.ContainsFunc(o.fields.values, m.isRequest) || slices.ContainsFunc(m.embedded(o.Class), func(field *ir.Var) bool {
		part, ok := o.fields.raw(field.Name).(*Object)
		return ok && slices.ContainsFunc(part.fields.values, m.isRequest)
	})
}

// isContext reports whether a value carries values for the request, or was made from one that does.
func (m *Machine) isContext(v Value) bool {
	return m.structs && mayBe(v, func(alt Value) bool {
		made, _ := alt.(*Opaque)
		return m.marked(alt, contextMark) || made != nil && made.from != nil && m.isContext(made.from)
	})
}

// countTest notes a new test of data, and cuts short the innermost call that has made too many.
func (m *Machine) countTest() {
	if m.structs && !m.InHandler() && m.Logic.Implies(m.pc, m.Logic.Var(0)) {
		m.signed++
	}
	if m.tests++; m.tests > handlerTests && m.InHandler() || m.tests > linkTests && m.structs {
		m.fuel = 0
	}
	for f := m.frame; m.cut == nil && f != nil && f.depth >= m.opening; f = f.parent {
		if f.lastTest != 0 && m.tests > f.lastTest {
			m.cut = f
		}
	}
}

// widenTests gives the calls in progress more room, since one of them has asked about the caller.
func (m *Machine) widenTests() {
	for f := m.frame; f != nil && f.depth >= m.opening; f = f.parent {
		if f.lastTest != 0 && !f.related {
			f.related, f.lastTest = true, f.lastTest+m.testsIfRelated()-unrelatedTests
		}
	}
}

// finishCut ends a call that was cut short: the paths that had not left it return an unknown value.
func (m *Machine) finishCut(f *frame, entered logic.Formula, raised []Alt, from []Value) Value {
	m.cut, m.pc = nil, entered
	for _, exit := range slices.Concat(f.returns, raised) {
		m.pc = m.Logic.Without(m.pc, exit.When)
	}
	if !m.InRequest() {
		return m.unfinishedSetup(f)
	}
	if !f.related && !slices.ContainsFunc(from, m.isConstant) {
		m.intricate[f.scope.fn.Decl] = true
	}
	return m.unfinished(f, from)
}

// skips reports whether a call would only be cut short, as one like it was.
func (m *Machine) skips(f *frame, args Args) bool {
	return f.lastTest != 0 && !f.related && m.intricate[f.scope.fn.Decl] && !slices.ContainsFunc(args.all(), m.isConstant)
}

// unfinished is the result of a call that is not followed to its end. If it was
// given nothing but the caller, what it returns is taken to describe the caller.
func (m *Machine) unfinished(f *frame, from []Value) Value {
	name := f.scope.fn.Decl.Name
	m.observer.Cut(name, f.related)
	result := m.Unknown(name, from...)
	if i := slices.IndexFunc(from, m.isContext); i >= 0 {
		result.from = from[i] // A context that the call makes still holds what the one that it was given does.
	}
	switch result.cut = !m.InHandler(); {
	case f.related && result.Taint&^FromCaller == 0:
		result.Taint, result.cut = FromCaller, true
	case m.InHandler():
		result.Taint = result.Taint&FromCaller | FromRequest
	case f.related:
		result.Taint = result.Taint&FromCredential | FromLibrary
	case result.Taint == FromSetup:
		result.Taint = 0
	}
	return result
}
