package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file runs the languages whose objects only answer messages. ir/messages.go says how their nodes differ.

// messaging is what the Machine keeps for such a language.
type messaging struct {
	messages bool
	// root is the class of all objects, and top the receiver of the code at the top of a file.
	root *Class
	top  *Object
	// kinds holds the class of each kind of plain value.
	kinds map[string]*Class
	// mixins says what has been added to each class, and edition counts the additions.
	mixins  map[*Class]*mixins
	edition int
	// defining counts the bodies of classes that are running.
	defining int
	// slots holds what has been stored in unknown values.
	slots map[*Opaque]*table[string]
	// exits gathers the paths that have left the call which a block was given to.
	exits  map[*Func][]Alt
	loader autoloader
}

// evalMessage evaluates the nodes that have another meaning here, and returns nil for the rest.
func (m *Machine) evalMessage(n *ir.Node) Value {
	switch f := m.frame; n.Op {
	case ir.This:
		return m.self()
	case ir.Name:
		if holder := f.scope.holder(n.Text); holder != nil {
			return m.orNil(holder.vars.get(m, n.Text))
		}
		return Nil{}
	case ir.Constant:
		return n.Text
	case ir.Type:
		return m.lexicalConstant(n.Text)
	case ir.Attr:
		return m.Each(m.Eval(n.A), func(owner Value) Value { return m.held(owner, n.Text) })
	case ir.Assign:
		return m.store(n)
	case ir.Call:
		return m.evalSend(n)
	case ir.Index:
		return m.part(m.Eval(n.A), m.Eval(n.B))
	case ir.Unary:
		if n.Text == "*" {
			return m.Each(m.Eval(n.A), m.splat)
		}
	case ir.Found:
		return m.isDefined(n.A)
	case ir.And, ir.Or:
		return m.decide(n)
	case ir.If:
		return m.branch(m.test(n.A), func() Value { return m.evalOr(n.B) }, func() Value { return m.evalOr(n.C) })
	case ir.Block:
		if len(n.List) == 0 {
			return Nil{}
		}
		last := n.List[len(n.List)-1]
		m.execAll(n.List[:len(n.List)-1])
		f.line = last.Line
		return m.Eval(last)
	case ir.ClassDecl:
		return m.openClass(n)
	case ir.FuncDecl:
		return m.declareAnswer(n)
	default:
		if n.Op > ir.Block {
			m.exec(n)
			return Nil{}
		}
	}
	return nil
}

// execMessage runs the statements that have another meaning here, and reports whether it did.
func (m *Machine) execMessage(n *ir.Node) bool {
	switch {
	case n.Op == ir.ClassDecl, n.Op == ir.FuncDecl:
		m.Eval(n)
	case n.Op == ir.Return && n.Text != "":
		m.leaveBlock(n.Text, m.evalOr(n.A))
	default:
		return false
	}
	return true
}

func (m *Machine) orNil(v Value) Value { return m.orElse(v, func() Value { return Nil{} }) }

func (m *Machine) self() Value {
	if this := m.frame.scope.this; this != nil {
		return this
	}
	m.rootClass()
	return m.top
}

// alwaysTrue reports whether a value counts as true here, although it may be empty.
func (m *Machine) alwaysTrue(v Value) bool {
	if o, ok := v.(*Opaque); ok {
		return o.present && o.class != nil
	}
	return v != Nil{} && v != missing{} && kindOf(v) != "bool"
}

// decide evaluates an And or an Or. Outside a condition it is a branch, and so a step of the evidence.
func (m *Machine) decide(n *ir.Node) Value {
	f := m.frame
	left := m.Eval(n.A)
	truth := m.Truth(left)
	if truth > logic.True && f.testing == 0 && m.observer != nil && !f.scope.file.Library {
		f.line = n.Line
		m.observer.Tested(truth, "")
	}
	if n.Op == ir.Or {
		truth = m.Logic.Not(truth)
	}
	return m.branch(truth, func() Value { return m.Eval(n.B) }, func() Value { return m.narrow(left) })
}

func (m *Machine) evalSend(n *ir.Node) Value {
	f := m.frame
	if n.A.Op == ir.Super {
		return m.sendSuper(m.messageArguments(n.List))
	}
	name := n.A.Text
	if owner := n.A.A; f.scope.file.Library && owner.Op == ir.Call && owner.A.Text == primitivesModule {
		return m.sendPrimitive(m.Builtin(name), m.messageArguments(n.List))
	}
	receiver, args := m.Eval(n.A.A), m.messageArguments(n.List)
	if f.line, f.effect = n.Line, n; m.pc == logic.False {
		return Nil{}
	}
	send := func() Value { return m.send(receiver, name, args) }
	var result Value
	if m.tracing() {
		result = m.traceCall(n, receiver, args, send)
	} else {
		result = send()
	}
	if isSetter(name) && len(args.Positional) > 0 {
		return m.narrow(args.Positional[len(args.Positional)-1])
	}
	if block, ok := blockOf(args).(*Func); ok && block.scope == f.scope && m.exits[block] != nil {
		exits := append(slices.Clone(m.exits[block]), Alt{m.pc, result})
		delete(m.exits, block)
		for _, exit := range exits {
			m.pc = m.Logic.Or(m.pc, exit.When)
		}
		return m.merge(exits)
	}
	return result
}

func isSetter(name string) bool {
	return strings.HasSuffix(name, "=") && !strings.ContainsAny(name[:1], "=<>!")
}

func (m *Machine) messageArguments(nodes []*ir.Node) Args {
	args := m.arguments(nodes)
	if slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Mapping && n.Text == ir.NamedArguments }) {
		last := len(args.Positional) - 1
		if named, ok := args.At(max(last, 0)).(*Map); ok && len(m.items(named)) == 0 {
			args.Positional = args.Positional[:last]
		}
	}
	return args
}

// sendPrimitive gives a primitive the block as its last argument.
func (m *Machine) sendPrimitive(primitive Value, args Args) Value {
	if block := blockOf(args); block != (Nil{}) {
		args.Positional = append(slices.Clip(args.Positional), block)
	}
	args.Named = nil
	return m.Call(primitive, args)
}

// send calls a method. Nil raises, as an absent user does, unless it has the method.
func (m *Machine) send(receiver Value, name string, args Args) Value {
	each := m.Each
	if _, mixed := receiver.(*Choice); mixed && m.classAttr(m.Order(m.kindClass("nil")), name) == (missing{}) {
		each = m.eachPresent
	}
	return each(receiver, func(receiver Value) Value {
		if isFunction(receiver) && name == m.protocol.Call {
			return m.dispatch(receiver, args)
		}
		if primitive := m.Profile.Methods[kindOf(receiver)][name]; primitive != "" && m.ownMethod(receiver, name) == (missing{}) {
			return m.sendPrimitive(&Builtin{Symbol: name, Primitive: primitive, Receiver: receiver}, args)
		}
		return m.answer(receiver, m.methodOf(receiver, name), name, args)
	})
}

func (m *Machine) sendSuper(args Args) Value {
	fn := m.frame.scope.fn
	for fn != nil && fn.Decl.Name == "" {
		fn = fn.scope.fn
	}
	if fn == nil {
		return m.Unknown("super")
	}
	return m.Each(m.self(), func(this Value) Value {
		name, order := fn.Decl.Name, m.Order(m.answering(this))
		var method Value = missing{}
		if i := slices.Index(order, fn.Class()); i >= 0 {
			method = m.classAttr(order[i+1:], name)
		}
		if method == (missing{}) && name == m.protocol.Missing && len(args.Positional) > 0 {
			return m.sendUnseen(this, m.TextOf(args.At(0)), args.rest())
		}
		return m.answer(this, method, name, args)
	})
}

// answer calls a method that was looked up or, where there is none, whatever stands in for it.
func (m *Machine) answer(receiver, method Value, name string, args Args) Value {
	return m.Each(method, func(method Value) Value {
		if fn, ok := method.(*Func); ok {
			return m.callFunc(fn, receiver, args)
		}
		if result := m.operate(receiver, name, args); result != nil {
			return result
		}
		// An unknown record has its columns, which a supplier of the application's would only pass on.
		if supplier, ok := m.methodOf(receiver, m.protocol.Missing).(*Func); ok && !IsUnknown(receiver) {
			return m.callFunc(supplier, receiver, args.prepend(name))
		}
		return m.sendUnseen(receiver, name, args)
	})
}

// operate applies an operator that no class declares. It returns nil for any other message.
func (m *Machine) operate(receiver Value, name string, args Args) Value {
	switch _, external := receiver.(*External); {
	case len(args.Positional) != 1:
	case name == m.protocol.GetItem && !external && kindOf(receiver) != "class" && kindOf(receiver) != "object":
		return m.Each(args.At(0), func(key Value) Value {
			if kindOf(receiver) == "list" && kindOf(key) == "number" {
				return m.part(receiver, key)
			}
			return m.index(receiver, key)
		})
	case strings.Trim(name, "+-*/%<>=&|^") == "":
		return m.binary(name, receiver, args.At(0))
	}
	return nil
}

// methodOf finds the method that a value has. The result may be, or hold, missing.
func (m *Machine) methodOf(v Value, name string) Value {
	return m.orElse(m.ownMethod(v, name), func() Value { return m.classAttr(m.Order(m.answering(v)), name) })
}

// ownMethod finds a method that the scanned code gives to the model of an unknown record or query.
func (m *Machine) ownMethod(v Value, name string) Value {
	o, ok := v.(*Opaque)
	if !ok || modelOf(o) == nil {
		return missing{}
	}
	class := modelOf(o)
	if o.list {
		class = m.singleton(class)
	}
	return m.classAttr(slices.DeleteFunc(slices.Clone(m.Order(class)), (*Class).Library), name)
}

// answering is the class in which a value's methods are sought.
func (m *Machine) answering(v Value) *Class {
	switch v := v.(type) {
	case *Object:
		return v.Class
	case *Class:
		return m.singleton(v)
	case Nil:
		return m.kindClass("nil")
	case *Func, *Bound:
		return m.kindClass("function")
	}
	return m.kindClass(kindOf(v))
}

// variables is where a value keeps its own, or nil if it cannot.
func (m *Machine) variables(owner Value, name string) *table[string] {
	if strings.HasPrefix(name, "$") {
		owner = m.rootClass()
	} else if strings.HasPrefix(name, "@@") {
		owner = m.namespaces()[0]
	}
	switch owner := owner.(type) {
	case *Object:
		return &owner.fields
	case *Class:
		return &owner.scope.vars
	}
	o, unknown := asOpaque(owner)
	if unknown && m.slots[o] == nil {
		if m.slots[o] = (&table[string]{epoch: m.epoch, born: logic.True}); m.InRequest() {
			m.undo = append(m.undo, func() { delete(m.slots, o) })
		}
	}
	return m.slots[o]
}

// held reads a variable of a value, or a constant of a class.
func (m *Machine) held(owner Value, name string) Value {
	if startsUpper(name) {
		return m.constantIn(owner, name)
	}
	var v Value = missing{}
	if variables := m.variables(owner, name); variables != nil {
		v = variables.get(m, name)
	}
	if v == (missing{}) && strings.HasPrefix(name, "$") {
		return m.Unknown(name)
	}
	return m.orNil(v)
}

// store evaluates an assignment to a constant or to a variable of an object. It returns nil for any other.
func (m *Machine) store(n *ir.Node) Value {
	switch target := n.A; {
	case target.Op == ir.Type:
		return m.defineConstant(m.namespaces()[0], target.Text, n.B)
	case target.Op == ir.Attr && startsUpper(target.Text):
		return m.defineConstant(m.asNamespace(m.Eval(target.A)), target.Text, n.B)
	case target.Op == ir.Attr:
		v := m.Eval(n.B)
		return m.Each(m.self(), func(this Value) Value { return m.keep(this, target.Text, v) })
	}
	return nil
}

func (m *Machine) keep(owner Value, name string, v Value) Value {
	if variables := m.variables(owner, name); variables != nil {
		variables.set(m, name, v)
	}
	return v
}

func (m *Machine) isDefined(n *ir.Node) Value {
	found := func(v Value) Value {
		return Bool(m.where(v, func(alt Value) logic.Formula { return formula(alt != missing{}) }))
	}
	switch {
	case n.Op == ir.Type, n.Op == ir.Attr && startsUpper(n.Text):
		if e, unseen := m.Eval(n).(*External); unseen {
			o, _ := asOpaque(e)
			return Bool(m.ask(o, namedTest{operator: "defined"}, func() logic.Formula { return m.guess(o) }))
		}
	case n.Op == ir.Attr:
		if variables := m.variables(m.self(), n.Text); variables != nil {
			return found(variables.get(m, n.Text))
		}
	case n.Op == ir.Call && n.A.Op == ir.Super:
		return False
	case n.Op == ir.Call && n.A.A.Op == ir.This:
		if m.words.Is(framework.Guard, n.A.Text) && m.methodOf(m.self(), n.A.Text) == (missing{}) {
			return m.Unknown(n.A.Text)
		}
		return found(m.methodOf(m.self(), n.A.Text))
	}
	return True
}
