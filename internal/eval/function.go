package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file runs the body of a function, within the limits on depth, and binds its parameters.

func (m *Machine) callFunc(fn *Func, this Value, args Args) Value {
	if fn.Decl.Flags&ir.Async != 0 && m.InRequest() && m.prototypes {
		return m.promising(func() Value { return m.runFunc(fn, this, args) })
	}
	if effect := m.frame.effect; fn.Decl.Flags&ir.Async != 0 && m.declared && m.InRequest() && effect != nil && effect.Op == ir.Call && effect.A.Text == fn.Decl.Name {
		// Nothing awaits this call, so what it raises stops nobody.
		for _, exit := range m.Catching(func() { m.runFunc(fn, this, args) }) {
			m.Resume(exit.When, func() {})
		}
		return Nil{}
	}
	if m.mayVerify(fn, args) {
		return m.callVerifier(fn, args, func() Value { return m.runFunc(fn, this, args) })
	}
	return m.runFunc(fn, this, args)
}

func (m *Machine) runFunc(fn *Func, this Value, args Args) Value {
	if fn.Decl.Body == nil {
		callee := m.Collaborator(fn.Class().Decl.Name+"."+fn.Decl.Name, nil)
		result := m.callUnseen(callee, false, args)
		m.inScope(fn.scope, fn.Decl.Line, func() { m.typed(result, fn.Decl.Result) })
		return result
	}
	if logs := m.onlyLogs(fn); logs && fn.Decl.Result == nil {
		return Nil{}
	} else if logs {
		return m.Unknown(NameOf(fn))
	}
	if m.Produce != nil && len(fn.Decl.Annotations) > 0 {
		if made := m.Produce(fn); made != nil {
			return made
		}
	}
	if m.tooDeep(fn, args) {
		if m.InHandler() {
			return m.Unknown(fn.Decl.Name, append(args.all(), this, m.Input(""))...)
		}
		if m.declared && m.InRequest() && m.frame.depth <= maxDepth && !slices.ContainsFunc(append(args.all(), this), m.bearsOnCaller) {
			return m.Unknown(fn.Decl.Name, args.all()...) // Overloads that cannot be told apart seem to call one another without end.
		}
		if (m.bounded || m.declared && m.frame.depth <= maxDepth) && !m.InRequest() {
			return m.Unknown(fn.Decl.Name)
		}
		m.abandon()
		return Nil{}
	}
	scope := m.newScope(fn.scope)
	if scope.fn = fn; !m.declared {
		for scope.parent.classBody {
			scope.parent = scope.parent.parent
		}
		if m.prototypes && fn.Decl.Flags&ir.Lexical == 0 || m.messages && this != nil {
			scope.this = this
		} else if fn.scope.classBody && !m.prototypes {
			scope.this = args.At(0)
		}
	} else if fn.Decl.Name != "" && fn.Decl.Flags&ir.Lexical == 0 {
		scope.this = this
	}
	if fn.scope.file.Dialect {
		args = m.receive(fn, scope, args)
	}
	if m.extensible && !m.InRequest() {
		m.ran[fn.Decl] = true
	}
	var result Value = Nil{}
	if m.givesUnit(fn) {
		result = unit
	}
	f := m.newFrame(scope, fn.Decl.Line)
	defer m.release(f)
	f.call = true
	m.noteHandingOn(fn, args)
	m.frame = f
	entered, mark, tests, unset := m.pc, len(m.thrown), m.tests, m.unsetSettings
	m.allowWork(f, this, args)
	if m.allowTests(f, this, args); m.skips(f, args) {
		m.frame = f.parent
		return m.unfinished(f, args.all())
	}
	m.bindParams(fn, args)
	if fn.Decl.Flags&ir.Damaged != 0 {
		m.broken("")
	}
	if fn.Decl.Flags&ir.Generator != 0 {
		list := m.NewList()
		result, f.yield = list, func(_, v Value) { m.push(list, v) }
	}
	if m.exec(fn.Decl.Body.Lowered()); f.deferred != nil {
		m.runDeferred(f, mark)
	}
	cut := m.cut == f
	if m.frame = f.parent; cut {
		result, f.yield, m.tests = m.finishCut(f, entered, m.thrown[mark:], args.all()), nil, tests+1
	}
	m.forgiveWork(f)
	if m.pc != logic.False || len(f.returns) == 0 {
		f.returns = append(f.returns, Alt{m.pc, result})
	}
	for _, exit := range f.returns {
		m.pc = m.Logic.Or(m.pc, exit.When)
	}
	if f.limited && m.try == nil {
		m.pc, m.thrown = entered, m.thrown[:min(mark, len(m.thrown))] // The application is taken to start.
	}
	if fn.Decl.Flags&ir.Reference != 0 && args.written != nil {
		m.storeReferences(scope, args, m.thrown[min(mark, len(m.thrown)):], cut)
	}
	if f.yield != nil {
		return result
	}
	if m.unsetSettings > unset {
		return m.modeOf(args, m.merge(f.returns))
	}
	return m.merge(f.returns)
}

// tooDeep reports whether a call would pass the limits on depth or recursion.
func (m *Machine) tooDeep(fn *Func, args Args) bool {
	if m.frame.depth > maxDepth && !m.InRequest() && !fn.Library() {
		m.runaway[fn.Decl] = true // Each of the calls that are in progress would otherwise go as deep again.
	}
	if m.frame.depth > maxDepth || len(m.runaway) > 0 && !m.InRequest() && m.runaway[fn.Decl] && slices.ContainsFunc(m.Stack(nil), func(active *Func) bool { return active.Decl == fn.Decl }) {
		return true
	}
	if fn.Library() || !m.InRequest() && (!m.bounded && !m.declared || !slices.ContainsFunc(args.Positional, mayBeUnknown)) {
		return false
	}
	active := 0
	for f := m.frame; f != nil; f = f.parent {
		// One function may make many of the links of a chain.
		if other := f.scope.fn; other != nil && (f.call || m.InRequest()) && other.Decl == fn.Decl && (!m.linked || other.scope == fn.scope) {
			active++
		}
	}
	if !m.InRequest() {
		return active > 0 && m.aside() != nil || active > 2 // Nothing would end a recursion over an unknown value.
	}
	return active >= maxRecursion || m.handlerDepth() > openingDepth || active > 1 && m.InHandler() && fn.Wrapped == nil
}

// onlyLogs reports whether a function of the application's package for logging writes a record, gives a logger, or says if one is on.
func (m *Machine) onlyLogs(fn *Func) bool {
	if !m.structs || fn.Library() || !m.words.Is(framework.LoggingPackage, fn.Module()) {
		return false
	}
	if fn.Decl.Result == nil {
		return m.words.Is(framework.LogLevel, fn.Decl.Name)
	}
	s := m.shapeOf(fn.scope, fn.Decl.Result)
	return m.kind(s) == "bool" || s.named != nil && s.node == nil && s.named.scope.module == fn.scope.module && m.words.Is(framework.Harmless, s.named.Decl.Name)
}

func (m *Machine) bindParams(fn *Func, args Args) {
	if m.messages {
		m.bindMessage(fn, args)
		return
	}
	vars := &m.frame.scope.vars
	vars.keys, vars.values = make([]string, 0, len(fn.Decl.Params)), make([]Value, 0, len(fn.Decl.Params))
	positional, named := args.Positional, args.Named
	for _, p := range fn.Decl.Params {
		var v Value
		byName := slices.IndexFunc(named, func(n Named) bool { return n.Name == p.Name })
		switch {
		case p.Gather == ir.RestPositional:
			v, positional = m.gather(positional, args.Rest), nil
		case p.Gather == ir.RestNamed:
			rest := m.NewMap()
			for _, n := range named {
				rest.entries.put(m, n.Name, n.Value)
			}
			v, rest.Rest = rest, args.Rest
		case p.Gather == ir.One && len(positional) > 0:
			v, positional = m.orElse(positional[0], func() Value { return Nil{} }), positional[1:]
		case byName >= 0:
			v, named = named[byName].Value, slices.Delete(slices.Clone(named), byName, byName+1)
		case p.Value != nil && (args.Rest == nil || fn.Library()):
			m.inScope(fn.scope, p.Line, func() { v = m.Eval(p.Value) })
		case args.Rest != nil:
			v = args.Rest.attr(p.Name)
		case m.linked:
			v = Nil{}
		case m.InRequest():
			v = m.Input(p.Name)
		default:
			v = m.Unknown(p.Name)
		}
		switch {
		case m.structs:
			v = m.passAs(v, fn.scope, p)
		case m.sigils && (p.Value == nil || p.Value.Op != ir.Nil):
			v = m.asDeclared(v, p.Type)
		case p.Type != nil && p.Type.B != nil && fn.scope.file.Dialect:
			v = m.withReceiver(v, p.Type)
		default:
			m.typed(v, p.Type)
		}
		vars.put(m, p.Name, v)
	}
	if fn.Decl.Flags&ir.ListsArguments != 0 {
		vars.put(m, "arguments", m.gather(args.Positional, args.Rest))
	}
}

// gather makes the list of a variadic parameter. In a declared language, an array may be passed whole.
func (m *Machine) gather(values []Value, rest *Opaque) Value {
	if m.declared && len(values) == 1 {
		return m.Each(values[0], func(v Value) Value {
			if _, ok := v.(*List); ok {
				return v
			}
			return m.NewList(v)
		})
	}
	list := m.NewList(values...)
	for i, v := range values {
		if _, conditional := v.(*Choice); conditional && m.linked {
			list.Items[i].When = m.where(v, func(alt Value) logic.Formula { return formula(alt != missing{}) })
		}
	}
	if rest != nil {
		m.push(list, many{rest})
	}
	return list
}

func newFunc(decl *ir.Func, scope *Scope, line int32) *Func {
	fn := &Func{Decl: decl, scope: scope, Site: scope.at(line)}
	if decl.Flags&ir.Getter != 0 {
		fn.binding = bindProperty
	}
	if decl.Flags&ir.Extension != 0 && (decl.Name == "" || decl.Flags&ir.Lexical != 0) {
		fn.receives = 1 + len(decl.Params)
	}
	return fn
}
