package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file runs the calls that a function puts off until it ends, which may stop what it has raised.

// A deferral is a call that is due on some paths.
type deferral struct {
	when logic.Formula
	node *ir.Node
	call func()
}

// An unwinding is a function whose deferred calls are running, with what it has raised and they have not stopped.
type unwinding struct {
	frame  *frame
	raised []Alt
}

// deferCall does nothing in set-up code, whose deferred calls mostly wait for the server to stop.
func (m *Machine) deferCall(n *ir.Node) {
	if !m.InRequest() {
		return
	}
	call := func() { m.Eval(n.A) }
	if n.A.Op == ir.Call {
		callee := n.A.A
		if callee.Op == ir.Attr {
			callee = callee.A
		}
		target, args := m.Eval(callee), m.arguments(n.A.List)
		call = func() { m.callWith(n.A, m.narrow(target), args) }
	}
	m.frame.deferred = append(m.frame.deferred, deferral{m.pc, n, call})
}

// runDeferred ends the running function. What it has raised starts at mark.
func (m *Machine) runDeferred(f *frame, mark int) {
	if m.cut != nil || m.fuel <= 0 {
		return
	}
	due, ending := logic.False, f.deferred[0].node
	for _, d := range f.deferred {
		due = m.Logic.Or(due, d.when)
	}
	// The paths that left before anything was deferred stay as they are.
	outer, u := m.unwinding, &unwinding{frame: f, raised: m.takeExits(m.thrown[mark:], due)}
	returned := m.takeExits(f.returns, due)
	if ending.C != nil {
		for _, exit := range returned {
			m.Resume(exit.When, func() { m.assign(ending.C, exit.Value) })
		}
	}
	for _, exit := range slices.Concat(u.raised, returned) {
		m.pc = m.Logic.Or(m.pc, exit.When)
	}
	m.unwinding = u
	for _, d := range slices.Backward(f.deferred) {
		for _, exit := range m.Catching(func() { m.Under(d.when, d.call) }) {
			m.takeExits(u.raised, exit.When)
			m.takeExits(returned, exit.When)
			u.raised, m.pc = append(u.raised, exit), m.Logic.Or(m.pc, exit.When)
		}
	}
	m.unwinding = outer
	for _, exit := range u.raised {
		m.Under(exit.When, func() { m.Raise(exit.Value) })
	}
	for i := 0; i < len(returned) && ending.C == nil; i++ {
		m.Under(returned[i].When, func() { f.returns, m.pc = append(f.returns, Alt{m.pc, returned[i].Value}), logic.False })
	}
	m.exec(ending.B)
	f.returns = slices.DeleteFunc(f.returns, isGone)
	m.thrown = m.thrown[:mark+len(slices.DeleteFunc(m.thrown[mark:], isGone))]
}

// takeExits removes some paths from a function's exits, and returns the exits that they had.
func (m *Machine) takeExits(exits []Alt, paths logic.Formula) (taken []Alt) {
	for i, exit := range exits {
		if when := m.Logic.And(exit.When, paths); when != logic.False {
			taken, exits[i].When = append(taken, Alt{when, exit.Value}), m.Logic.Without(exit.When, paths)
		}
	}
	return taken
}

// stopRaising gives what a function has raised, and stops that, if one of its deferred calls asks directly. Otherwise it gives Nil.
func stopRaising(m *Machine, _ Args) Value {
	if m.unwinding == nil || m.frame.parent != m.unwinding.frame {
		return Nil{}
	}
	stopped, others := m.takeExits(m.unwinding.raised, m.pc), m.pc
	for i, exit := range stopped {
		others = m.Logic.Without(others, exit.When)
		if o, unknown := exit.Value.(*Opaque); unknown && !o.present || exit.Value == (Nil{}) {
			stopped[i].Value = m.newFailure(libraryFailure)
		}
	}
	return m.merge(append(stopped, Alt{others, Nil{}}))
}
