package eval

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// A loopState gathers the paths that have left a loop or one of its rounds.
type loopState struct {
	parent           *loopState
	broke, continued logic.Formula
	// onlyBreaks is true of a Breakable, which passes a Continue to the loop around it.
	onlyBreaks bool
}

func (m *Machine) execAll(body []*ir.Node) {
	for _, n := range body {
		m.exec(n)
	}
}

func (m *Machine) exec(n *ir.Node) {
	if n == nil || !m.spend() {
		return
	}
	f := m.frame
	f.line = n.Line
	if m.messages && m.execMessage(n) {
		return
	}
	switch n.Op {
	case ir.Block:
		m.within(n.Text == ir.Scoped, func() { m.execAll(n.List) })
	case ir.Declare:
		if n.C == nil || f.scope.vars.find(n.Text) < 0 {
			m.assign(n, m.assigned(n.A, m.evalOr(n.A)))
		}
	case ir.Later:
		m.later(n)
	case ir.Defer:
		m.deferCall(n)
	case ir.If:
		m.branch(m.test(n.A), func() Value { m.exec(n.B); return Nil{} }, func() Value { m.exec(n.C); return Nil{} })
	case ir.ForEach, ir.While, ir.Breakable:
		m.loop(n)
	case ir.Break, ir.Continue:
		m.leave(n.Op == ir.Break)
	case ir.Return:
		v := m.evalOr(n.A)
		f := m.returningFrom(n)
		m.Under(m.mayReturn(n, v), func() { f.returns, m.pc = append(f.returns, Alt{m.pc, m.narrow(v)}), logic.False })
	case ir.Throw:
		m.throw(n)
	case ir.Try:
		m.execTry(n)
	case ir.FuncDecl:
		if fn := newFunc(n.Func, f.scope, n.Line); m.linked {
			f.scope.vars.set(m, n.Func.Name, fn)
		} else {
			m.setName(n.Func.Name, m.decorate(fn, n.Func.Decorators))
		}
	case ir.ClassDecl:
		if m.linked {
			m.declareClass(n.Class)
		} else if !m.declared {
			m.bindSoon(n.Class.Name, len(n.Class.Decorators) == 0, func() Value { return m.decorate(m.defineClass(n.Class), n.Class.Decorators) })
		}
	case ir.Import:
		m.importOf(n)
	case ir.Outer:
		if scope := f.scope; n.A != nil {
			scope.vars.put(m, n.Text, &live{func() Value { return scope.vars.get(m, n.A.Text) }})
		} else if f.scope.parent != nil {
			f.scope.outer = append(f.scope.outer, n.Text)
		}
	case ir.Assign:
		if f.scope.classBody && !m.declared && n.A.Op == ir.Name && n.Text == "" {
			// A chain of assignments binds other names too, so it cannot wait.
			m.bindSoon(n.A.Text, n.B.Op != ir.Assign, func() Value { return m.Eval(n.B) })
		} else {
			m.Eval(n)
		}
	default:
		m.execForEffect(n)
	}
}

// within runs do, with variables of its own if scoped is true.
func (m *Machine) within(scoped bool, do func()) {
	f, outer := m.frame, m.frame.scope
	if scoped {
		f.scope = m.newScope(outer)
	}
	do()
	f.scope = outer
}

// bindSoon binds a name in a module or its classes to a value that is computed on
// first use, if that cannot be told from computing it now. Most such names are never used.
func (m *Machine) bindSoon(name string, deferrable bool, compute func() Value) {
	scope, line := m.frame.scope, m.frame.line
	if !deferrable || scope.fn != nil || m.frame.loop != nil || m.pc != logic.True || scope.vars.find(name) >= 0 {
		m.setName(name, compute())
		return
	}
	m.setName(name, Lazy(func() (v Value) {
		m.inScope(scope, line, func() { v = compute() })
		return v
	}))
}

// execForEffect runs an expression whose value is dropped. If that is the value of an unknown call, it acted.
func (m *Machine) execForEffect(n *ir.Node) {
	m.frame.effect = n
	v := m.Eval(n)
	if n.Op == ir.Await {
		n = n.A
	}
	if m.declared && n.Op == ir.Call && m.InRequest() && !m.InHandler() {
		m.mayDemand(n.A.Text, v)
	}
	if n.Op != ir.Call || !m.InHandler() || m.unwinding != nil {
		return
	}
	m.Each(v, func(v Value) Value {
		if o, ok := v.(*Opaque); ok && !m.words.Is(framework.Harmless, o.Name) {
			m.observer.Acted(false)
		}
		return v
	})
}

func (m *Machine) leave(breaks bool) {
	loop := m.frame.loop
	for loop != nil && !breaks && loop.onlyBreaks {
		loop = loop.parent
	}
	switch {
	case loop == nil:
		return
	case breaks:
		loop.broke = m.Logic.Or(loop.broke, m.pc)
	default:
		loop.continued = m.Logic.Or(loop.continued, m.pc)
	}
	m.pc = logic.False
}

func (m *Machine) loop(n *ir.Node) {
	f := m.frame
	loop := &loopState{parent: f.loop, onlyBreaks: n.Op == ir.Breakable}
	round := func(body *ir.Node) {
		m.exec(body)
		m.pc, loop.continued = m.Logic.Or(m.pc, loop.continued), logic.False
	}
	switch f.loop = loop; n.Op {
	case ir.Breakable:
		m.exec(n.A)
	case ir.ForEach:
		m.iterateAs(n.Text, m.Eval(n.B), func(v Value) {
			m.within(n.Text != "", func() {
				m.assign(n.A, v)
				round(n.C)
			})
		})
	default:
		rounds := maxRounds
		if n.Text == "endless" {
			rounds = endlessRounds
		}
		// A loop is followed for as long as its course is known, and otherwise for one round.
		for start, i := m.pc, 0; i < rounds && m.pc == start && m.pc != logic.False; i++ {
			condition := m.test(n.A)
			loop.broke = m.Logic.Or(loop.broke, m.Logic.Without(m.pc, condition))
			m.Keep(condition)
			round(n.B)
			m.exec(n.C)
		}
	}
	f.loop, m.pc = loop.parent, m.Logic.Or(m.pc, loop.broke)
}

// Mishap is the name of the atoms that say whether a library call raises, and what.
const Mishap = "a library call raises"

// A tryState is the innermost Try in progress.
type tryState struct {
	// fails is the atom for "a library call in this block raises", made on first use.
	fails logic.Formula
}

// mayRaise lets the unknown operation that is running raise, if anything would catch it.
func (m *Machine) mayRaise() {
	if m.try == nil || !m.InRequest() {
		return
	}
	if m.try.fails == logic.False {
		m.try.fails = m.Fresh(Data, Mishap)
	}
	m.Under(m.try.fails, func() { m.Raise(&Opaque{}) })
}

// Raise ends the current paths with an exception. An *Opaque without a name fits any handler.
func (m *Machine) Raise(exception Value) {
	if m.pc != logic.False {
		m.thrown, m.pc = append(m.thrown, Alt{m.pc, exception}), logic.False
	}
}

// raiseUnless raises where a condition does not hold. A note makes it a step of the evidence.
func (m *Machine) raiseUnless(condition logic.Formula, exception Value, note string) {
	if m.Logic.Implies(m.pc, condition) || !m.InRequest() && (m.try == nil || m.linked) {
		return
	}
	if note != "" && m.observer != nil {
		passes := m.Logic.Or(condition, m.SignedIn())
		if condition != logic.False {
			passes = condition
		}
		m.observer.Tested(passes, note)
	}
	m.Under(m.Logic.Not(condition), func() { m.Raise(exception) })
}

// fault is the exception that the language itself raises.
func (m *Machine) fault(name string) Value { return m.Symbol(name) }

// broken passes a stretch of source that did not parse, and may have held a guard.
func (m *Machine) broken(reason string) {
	if m.InRequest() {
		m.raiseUnless(m.Fresh(Unknown, cmp.Or(reason, "code with a syntax error may hold a guard")), &External{}, "")
	} else if reason == "" {
		m.PassedBroken = append(m.PassedBroken, m.Site())
	}
}

// throw does nothing in set-up code that would not catch it, since the application is taken to start.
func (m *Machine) throw(n *ir.Node) {
	exception := m.frame.handling
	if n.A != nil || exception == nil {
		exception = m.evalOr(n.A)
	}
	m.raiseUnless(logic.False, exception, "")
}

// Catching runs do, and returns the exceptions that it raised instead of passing them on.
func (m *Machine) Catching(do func()) []Alt {
	mark := len(m.thrown)
	do()
	raised := slices.Clone(m.thrown[mark:])
	m.thrown = m.thrown[:mark]
	return raised
}

// Resume runs do on paths that had ended.
func (m *Machine) Resume(paths logic.Formula, do func()) {
	others := m.pc
	m.pc = paths
	do()
	m.pc = m.Logic.Or(m.pc, others)
}

// execTry runs the final block on the paths that raise or return too, which then go on their way unless it ends them.
func (m *Machine) execTry(n *ir.Node) {
	f := m.frame
	thrown, returned := len(m.thrown), len(f.returns)
	if m.execCatching(n); n.C == nil {
		return
	}
	normal := m.pc
	thrownEnd, returnedEnd := len(m.thrown), len(f.returns)
	for _, exit := range slices.Concat(m.thrown[thrown:], f.returns[returned:]) {
		m.pc = m.Logic.Or(m.pc, exit.When)
	}
	if m.exec(n.C); m.cut != nil {
		return
	}
	for _, exits := range [][]Alt{m.thrown[thrown:thrownEnd], f.returns[returned:returnedEnd]} {
		for i := range exits {
			exits[i].When = m.Logic.And(exits[i].When, m.pc)
		}
	}
	m.Keep(normal)
}

func (m *Machine) execCatching(n *ir.Node) {
	outer := m.try
	if len(n.List) > 0 {
		m.try = &tryState{}
	}
	raised := m.Catching(func() { m.exec(n.A) })
	m.try = outer
	m.exec(n.B)
	for i, catch := range n.List {
		var caught []Alt
		entered := logic.False
		for j := range raised {
			m.Resume(raised[j].When, func() {
				fits := m.where(raised[j].Value, func(v Value) logic.Formula { return m.catches(catch, v, i == len(n.List)-1) })
				caught = append(caught, Alt{m.Logic.And(m.pc, fits), raised[j].Value})
				entered = m.Logic.Or(entered, m.Logic.And(m.pc, fits))
				raised[j].When, m.pc = m.Logic.Without(m.pc, fits), logic.False
			})
		}
		m.Resume(entered, func() {
			if m.frame.handling = m.merge(caught); catch.Text != "" {
				m.frame.scope.vars.set(m, catch.Text, m.frame.handling)
			}
			m.exec(catch.A)
		})
	}
	for _, rest := range raised {
		m.Resume(rest.When, func() { m.raiseUnless(logic.False, rest.Value, "") })
	}
}

// catches is the condition under which a handler takes an exception.
func (m *Machine) catches(catch *ir.Node, exception Value, last bool) logic.Formula {
	if o, ok := exception.(*Opaque); ok && o.Name == "" {
		if last {
			return logic.True
		}
		return m.Fresh(Data, Mishap)
	}
	class, _ := exception.(*Class)
	if o, ok := exception.(*Object); ok {
		class = o.Class
	}
	fits := len(catch.List) == 0
	for _, n := range catch.List {
		types := []Alt{{logic.True, m.Eval(n)}}
		if list, ok := types[0].Value.(*List); ok {
			types = list.Items
		}
		for _, typ := range types {
			name := typeName(typ.Value)
			// A type that the language imports by itself may be known only by its simple name.
			all := slices.ContainsFunc(m.protocol.CatchAll, func(known string) bool { return known == name || m.declared && program.SimpleName(known) == name })
			fits = fits || all || name == typeName(exception) || class != nil && m.Extends(class, name)
		}
	}
	return formula(fits)
}
