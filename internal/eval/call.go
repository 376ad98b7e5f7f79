package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// Call calls a value.
func (m *Machine) Call(callee Value, args Args) Value {
	if !m.spend() {
		return Nil{}
	}
	if choice, ok := callee.(*Choice); ok {
		return m.Each(choice, func(callee Value) Value { return m.Call(callee, args) })
	}
	if callee == m.handler && !m.InHandler() {
		return m.Handle(func() Value { return m.Call(callee, args) })
	}
	return m.link(m.dispatch(callee, args), args)
}

func (m *Machine) dispatch(callee Value, args Args) Value {
	if m.sigils {
		if result := m.callNamed(callee, args); result != nil {
			return result
		}
	}
	switch c := callee.(type) {
	case *Func:
		if c.Unseen == "" {
			return m.callFunc(c, nil, args)
		}
		if m.observer != nil {
			m.observer.Unseen(c.Unseen, c.Site)
		}
		return m.Call(c.Wrapped, args)
	case *Bound:
		switch {
		case c.Func == nil:
			return m.callReference(c, args)
		case m.declared, m.messages:
			return m.callFunc(c.Func.(*Func), c.Receiver, args)
		case m.prototypes:
			return m.callOn(c.Receiver, c.Func, args)
		}
		return m.Call(c.Func, args.prepend(c.Receiver))
	case *Builtin:
		return m.callBuiltin(c, args)
	case Bool:
		return c // What is a flag in a summary was a method in older versions of its library.
	case *Module:
		if exported := m.defaultExport(c); m.prototypes && exported != callee {
			return m.Call(exported, args)
		}
	case *typeValue:
		return args.arg(0)
	case *Class:
		if m.structs {
			return m.convert(args.arg(0), c)
		}
		if !m.classMarked(c, enumMark) {
			return m.Instantiate(c, args)
		}
		return args.Or(0, "value")
	case *Object:
		if method := m.lookup(c, m.protocol.Call); method != (missing{}) && !m.declared {
			return m.Call(method, args)
		}
	case *External:
		o, _ := asOpaque(c)
		return m.callUnseen(o, true, args)
	case *Opaque:
		if inner := m.passThrough(c, "", args); inner != nil {
			return inner
		}
		// What a library's factory returned is as much a library function as the factory.
		return m.callUnseen(c, c.Taint == FromSetup && c.subject == nil, args)
	}
	return m.callUnseen(m.Unknown(NameOf(callee), callee), false, args)
}

func (m *Machine) callBuiltin(b *Builtin, args Args) Value {
	if b.Receiver != nil {
		args = args.prepend(b.Receiver)
	}
	if result := m.runPrimitive(b.Primitive, args); result != nil {
		return result
	}
	m.mayRaise()
	return m.Unknown(b.Symbol, args.all()...)
}

// link notes that a call made a new callable around its first argument, as decorators do.
func (m *Machine) link(result Value, args Args) Value {
	if m.declared || m.linked || m.messages || m.sigils || m.InHandler() || len(args.Positional) == 0 {
		return result
	}
	if kindOf(result) != "object" || result == (Nil{}) {
		return result
	}
	inner := args.At(0)
	switch inner.(type) {
	case *Func, *Bound, *External, *Opaque, *Object, *Choice:
	default:
		return result
	}
	if o, ok := inner.(*Object); ok && o.Wrapped == nil || slices.Contains(Layers(inner), result) {
		return result
	}
	switch outer := result.(type) {
	case *Func:
		if outer.Wrapped == nil && outer.scope.fn != nil && outer.scope.holds(inner) {
			outer.Wrapped, outer.Site = inner, m.Site()
		}
	case *Object:
		if _, isFunc := inner.(*Func); isFunc && outer.Wrapped == nil && slices.Contains(outer.fields.values, inner) {
			outer.Wrapped = inner
		}
	}
	return result
}

// holds reports whether a closure over this scope can see a value.
func (s *Scope) holds(v Value) bool {
	for ; s != nil && s.fn != nil; s = s.parent {
		if slices.Contains(s.vars.values, v) {
			return true
		}
	}
	return false
}

// Layers lists a callable and those that it wraps, the innermost last.
func Layers(v Value) []Value {
	var layers []Value
	for v != nil && len(layers) < maxDepth {
		layers = append(layers, v)
		switch outer := v.(type) {
		case *Func:
			v = outer.Wrapped
		case *Bound:
			v = outer.Func
		case *Object:
			v = outer.Wrapped
		default:
			v = nil
		}
	}
	return layers
}

func mayBeUnknown(v Value) bool { return mayBe(v, IsUnknown) }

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
	if m.onlyLogs(fn) && fn.Decl.Result == nil {
		return Nil{}
	} else if m.onlyLogs(fn) {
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
	m.exec(fn.Decl.Body.Lowered())
	if m.frame = f.parent; m.cut == f {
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
	if f.yield != nil {
		return result
	}
	if m.unsetSettings > unset {
		return m.modeOf(args, m.merge(f.returns))
	}
	return m.merge(f.returns)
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

// arguments evaluates a list of arguments, expanding spreads.
func (m *Machine) arguments(nodes []*ir.Node) Args {
	args := Args{Positional: make([]Value, 0, len(nodes))}
	for _, n := range nodes {
		switch n.Op {
		case ir.Keyword:
			args.Named = append(args.Named, Named{n.Text, m.Eval(n.A)})
		case ir.Spread:
			for _, item := range m.items(m.Eval(n.A)) {
				if rest, unknown := item.Value.(many); unknown {
					args.Rest = rest.element
				} else if item.When != logic.True && m.linked {
					// An element that is only sometimes there stays so in a list of the rest.
					args.Positional = append(args.Positional, m.merge([]Alt{item, {m.Logic.Not(item.When), missing{}}}))
				} else {
					args.Positional = append(args.Positional, item.Value)
				}
			}
		case ir.SpreadMap:
			spread := m.NewMap()
			m.update(spread, m.Eval(n.A))
			for _, key := range spread.entries.keys {
				name, _ := key.(string)
				if v := spread.entries.get(m, key); v != (missing{}) {
					args.Named = append(args.Named, Named{name, m.orElse(v, func() Value { return Nil{} })})
				}
			}
			if spread.Rest != nil {
				args.Rest = spread.Rest
			}
		default:
			args.Positional = append(args.Positional, m.Eval(n))
		}
	}
	return args
}

// evalCall evaluates a Call node.
func (m *Machine) evalCall(n *ir.Node) Value {
	var target Value
	switch callee := n.A; {
	case callee.Op == ir.Attr:
		target = m.Eval(callee.A)
	case callee.Op == ir.Index && m.prototypes:
		owner := m.Eval(callee.A)
		target = &Bound{Receiver: owner, Func: m.index(owner, m.Eval(callee.B))}
	case !m.declared, callee.Op == ir.Lambda, m.extensible && callee.Op == ir.Name && m.holdsFunction(m.frame.scope, callee.Text),
		callee.Op == ir.Name && m.frame.scope.holder(callee.Text) != nil && !startsLetter(callee.Text):
		target = m.Eval(callee)
		if b, ok := target.(*Builtin); ok && m.primitives[b.Primitive].ignoresArguments && m.Trace == nil {
			return m.Call(b, Args{})
		}
	}
	args := m.arguments(n.List)
	if m.frame.line = n.Line; m.tracing() {
		return m.traceCall(n, target, args, func() Value { return m.callTarget(n, target, args) })
	}
	return m.callTarget(n, target, args)
}

// callTarget makes a call whose callee, or the owner of that, has been evaluated.
func (m *Machine) callTarget(n *ir.Node, target Value, args Args) Value {
	switch {
	case m.pc == logic.False:
	case m.neverStarts(n, target):
		return True
	case m.frame.scope.file.Dialect && (n.A.Op == ir.Attr || n.A.Op == ir.Name && target == nil):
		return m.callInDialect(n.A, target, args)
	case n.A.Op == ir.Attr:
		return m.invoke(target, n.A.Text, args)
	case n.A.Op == ir.Super && m.prototypes:
		m.initialiseBase(args)
	case target != nil:
		return m.Call(target, args)
	case n.A.Op == ir.Name:
		return m.callBare(n.A.Text, args)
	default:
		m.delegate(n.A.Op == ir.Super, args)
	}
	return Nil{}
}

// startsLetter is false of the names that lowering invents, which no method can have.
func startsLetter(name string) bool { return name[0] >= 'A' }

// decorate applies decorators to a function or class, the innermost first.
func (m *Machine) decorate(v Value, decorators []*ir.Node) Value {
	declared, seen := funcOf(v), false
	for _, n := range slices.Backward(decorators) {
		decorator := m.Eval(n)
		m.frame.line = n.Line
		target := v
		v = m.Each(decorator, func(decorator Value) Value {
			class, isClass := target.(*Class)
			if o, unseen := asOpaque(decorator); unseen && isClass {
				class.Decorators = append(class.Decorators, o.Name)
				return class
			} else if fn, isFunc := target.(*Func); unseen && isFunc {
				return m.wrapUnseen(o.Name, fn)
			}
			return m.Call(decorator, With(target))
		})
		if fn := funcOf(decorator); v == target && fn != nil && fn.Library() && declared != nil {
			seen, declared.Above = true, nil
		} else if v != target && seen {
			name := n
			for name.Op == ir.Call {
				name = name.A
			}
			declared.Above = &Decoration{v, "@" + name.Text, m.frame.scope.at(n.Line)}
		}
	}
	return v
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
