package eval

import (
	"slices"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// callUnseen calls code that is neither scanned nor summarised. Callee is the unknown
// function itself, named after the receiver and the method if it is one.
func (m *Machine) callUnseen(callee *Opaque, free bool, args Args) Value {
	values := args.all()
	m.escape(callee, values)
	if fn, ok := args.At(0).(*Func); ok && free && !m.declared && !m.linked && fn.Decl.Name != "" && !m.InHandler() {
		return m.wrapUnseen(m.supposedWrapper(callee.Name, args), fn)
	}
	result := m.Unknown(callee.Name, append(values, callee)...)
	result.subject, result.needs, result.library = callee.subject, callee.needs, callee.library
	if class, ok := args.At(0).(*Class); ok && result.subject == nil {
		result.subject = class
	}
	name := program.SimpleName(callee.Name)
	if result.called = true; m.structs && (m.mayBeMarked(args.At(0), contextMark) || free && m.mayBeMarked(args.At(0), requestMark)) {
		result.from = args.At(0)
	}
	result.session = callee.session || m.bounded && callee.library && m.words.Is(framework.SessionStore, callee.Name) && slices.ContainsFunc(values, m.isExchange)
	if key, ok := m.Label(args.At(0)); ok && callee.session && len(values) == 1 && m.words.Is(framework.SessionUser, key) && !m.words.Is(framework.Write, name) {
		return m.runPrimitive("sessionValue", args)
	}
	constructor := name != "" && unicode.IsUpper(rune(name[0])) && !m.structs && m.protocol.Model != lang.Extensible
	result.present = constructor || !m.InRequest() && result.subject != nil
	if m.linked {
		defer m.afterUnseen(callee, result, args)
	} else if m.extensible {
		defer m.fillOutputs(args, result)
	}
	if m.supposedCall(callee, result, args) {
		return result
	}
	if m.bounded && m.readsSetting(callee, result, values) {
		return Nil{}
	}
	if !m.InRequest() {
		m.keepForLater(result, values)
		return result
	}
	if result.Taint &^= FromSetup; result.Taint == 0 && free && m.linked && m.givenCaller(values) && !m.words.Is(framework.Passive, callee.Name) {
		result.Taint = FromRequest
	}
	if m.mayRaise(); m.declared {
		result.query = statement(values)
	}
	if m.words.Is(framework.Lookup, name) && result.subject != nil {
		m.failIfAnonymous(name, result.subject, args)
	}
	if m.words.Is(framework.Write, name) && !m.words.Is(framework.Harmless, callee.Name) || m.words.Is(framework.DatabaseWrite, callee.Name) {
		// A write that has nothing to do with the request, far from the handler, is housekeeping.
		m.observer.Acted(result.Taint != 0 || m.handlerDepth() <= nearHandler)
	}
	switch {
	case m.verifiesCredential(callee, args):
		result.Taint, result.identity, result.Name = FromCaller, true, ""
		result.needs = m.SignedIn()
		if m.words.Is(framework.Raising, callee.Name) && !m.structs {
			m.raiseUnless(result.needs, m.Unknown(""), "the credential must be valid, or "+name+" raises")
			result.needs, result.present = logic.False, true
		}
	case m.queriesGrant(callee, result, values):
	case m.selectsGrants(result, args):
		if m.words.Is(framework.Raising, callee.Name) {
			m.raiseUnless(result.needs, m.Unknown(""), name+" raises unless the caller has it")
		}
	case m.refinesQuery(callee, result):
		result.Name, result.identity = "", callee.owner.identity
	case callee.Taint&FromCaller != 0:
		if len(values) > 0 && result.Taint == FromCaller && slices.ContainsFunc(values, func(v Value) bool { return !m.isConstant(v) && v != Nil{} }) {
			result.Taint |= FromRequest // The caller was asked about some object.
		} else if owner := callee.owner; owner != nil && m.words.Is(framework.Selector, name) && !m.words.Is(framework.Flag, name) {
			result.Name, result.identity = owner.Name, owner.identity // A query for the caller was refined.
		}
	case constructor:
	case m.observer.Hinted(callee.Name) != "":
		m.raiseUnless(m.Fresh(Unknown, m.observer.Hinted(callee.Name)), &External{Name: callee.Name}, "")
	case m.words.Is(framework.Assertion, callee.Name) && !m.structs:
		m.raiseUnless(m.Fresh(Unknown, callee.Name+" has no definition, and may turn callers away"), &External{Name: callee.Name}, "")
	case m.mayIdentify(callee, values) && !result.session:
		result.Taint |= FromLibrary
	case m.words.Is(framework.Utility, callee.Name), m.words.Is(framework.Passive, callee.Name):
		if result.Taint == FromCaller {
			result.Name = "" // The function's name says nothing of the caller.
		}
	case free && m.givenCaller(values), m.asksAbout(callee, values), m.words.Is(framework.Question, name) && (result.Taint == 0 || m.givenCaller(values)):
		result.Taint |= FromLibrary
	case result.Taint == FromCaller && result.subject == nil && !free:
		// The caller's record, loaded by its name or number.
		result.Name, result.identity = "", false
	case result.Taint == FromCaller:
		result.Name = ""
	}
	if m.bounded && result.Taint == FromCaller && result.needs == logic.False && m.words.Is(framework.Verifier, callee.Name) && !m.Logic.Implies(m.pc, m.SignedIn()) {
		result.needs = m.SignedIn() // There is nothing to look up for a caller who has no name or number.
	}
	return result
}

// mayIdentify reports whether a guard gives the request to unknown code that may find out who sent it.
func (m *Machine) mayIdentify(callee *Opaque, values []Value) bool {
	return (m.bounded || m.declared && callee.Taint == FromSetup && !m.words.Is(framework.Utility, callee.Name)) && !m.InHandler() && m.words.Is(framework.Identifying, program.SimpleName(callee.Name)) &&
		!m.words.Is(framework.Passive, callee.Name) && slices.ContainsFunc(values, m.isExchange)
}

// refinesQuery reports whether a call narrows or runs a query for the caller's record, with nothing that the request chooses.
func (m *Machine) refinesQuery(callee, result *Opaque) bool {
	return result.Taint == FromCaller && callee.owner != nil && callee.owner.Taint == FromCaller && callee.owner.Name == "" &&
		(m.words.Is(framework.Verifier, "."+callee.Name) || m.structs && m.words.Is(framework.Filler, callee.Name))
}

func (m *Machine) isConstant(v Value) bool {
	_, constant := m.Label(v)
	_, isBool := v.(Bool)
	return constant || isBool
}

// wrapUnseen stands in for what an unknown decorator makes of a function.
func (m *Machine) wrapUnseen(name string, fn *Func) *Func {
	wrapper := *fn
	wrapper.Wrapped, wrapper.Unseen, wrapper.Site = fn, name, m.Site()
	wrapper.attrs = m.attrsOf(fn)
	return &wrapper
}

// escape notes that unknown code may have changed its arguments. A summary's
// object hears of it through its escapeHook method.
func (m *Machine) escape(callee *Opaque, values []Value) {
	if m.words.Is(framework.Harmless, callee.Name) {
		return
	}
	for _, v := range values {
		switch v := v.(type) {
		case *Object:
			if m.marked(v, escapeHook) {
				m.Invoke(v, escapeHook, callee.Name)
			}
		case *List:
			if len(v.Items) == 0 && !m.linked || v.growable && m.mayFill(callee) {
				m.push(v, many{m.Unknown(callee.Name)})
			}
		case *Map:
			if m.mayFill(callee) && v.Rest == nil {
				v.Rest = m.Unknown(callee.Name)
			}
		case *Func, *Bound:
			m.mayCall(callee, v)
		}
	}
}

func (m *Machine) givenCaller(values []Value) bool {
	return slices.ContainsFunc(values, func(v Value) bool {
		return m.where(v, func(alt Value) logic.Formula {
			o, _ := alt.(*Opaque)
			return formula(m.marked(alt, requestMark) || m.marked(alt, contextMark) || o != nil && (o.identity || o.Taint&FromCredential != 0))
		}) != logic.False
	})
}

// failIfAnonymous raises where a query is given the anonymous user, which is no record.
// A column of plain text takes it as its name.
func (m *Machine) failIfAnonymous(name string, model *Class, args Args) {
	values := slices.Clone(args.Positional)
	for _, n := range args.Named {
		if !m.words.Is(framework.TextColumn, n.Name) && !m.marked(m.classAttr(m.Order(model), n.Name), columnHook) {
			values = append(values, n.Value)
		}
	}
	for _, v := range values {
		anonymous := m.where(v, func(alt Value) logic.Formula { return formula(m.marked(alt, anonymousMark)) })
		m.raiseUnless(m.Logic.Not(anonymous), &External{}, name+" fails for an anonymous caller, who is no stored user")
	}
}

// verifiesCredential reports whether a call looks up or checks a credential.
func (m *Machine) verifiesCredential(callee *Opaque, args Args) bool {
	if callee.Taint&(FromCredential|FromCaller) != 0 || !m.words.Is(framework.Verifier, callee.Name) && !m.fetches(callee) || (m.bounded || m.declared) && m.words.Is(framework.NoAccount, callee.Name) {
		return false
	}
	return slices.ContainsFunc(args.all(), func(v Value) bool {
		// Where the credential is absent, the lookup is for a constant and is taken to find nothing.
		return m.taintOf(v, 0)&FromCredential != 0
	}) || callee.subject != nil && slices.ContainsFunc(args.Named, func(n Named) bool {
		return m.words.Is(framework.Credential, n.Name) && m.taintOf(n.Value, 0) == FromRequest
	})
}

// selectsGrants recognises a question about named roles or permissions of the caller,
// such as a query of its groups, and makes the result depend on them.
func (m *Machine) selectsGrants(result *Opaque, args Args) bool {
	if result.Taint != FromCaller || !m.words.Is(framework.Selector, program.SimpleName(result.Name)) {
		return false
	}
	held := logic.False
	consider := func(path string, v Value) {
		kind := m.grantKind(path)
		if v == True && m.words.Is(framework.Flag, program.SimpleName(strings.ReplaceAll(path, "__", "."))) {
			held = m.Logic.Or(held, m.Holds(Role, program.SimpleName(strings.ReplaceAll(path, "__", "."))))
		}
		items := []Alt{{logic.True, v}}
		if list, ok := v.(*List); ok {
			items = list.Items
		}
		for _, item := range items {
			if label, ok := m.Label(item.Value); ok && kind != Trait {
				held = m.Logic.Or(held, m.Holds(kind, label))
			}
		}
	}
	for _, v := range args.Positional {
		consider(result.Name, v)
	}
	for _, n := range args.Named {
		consider(result.Name+"."+n.Name, n.Value)
	}
	if held != logic.False {
		result.needs = held
	}
	return held != logic.False
}

// queriesGrant recognises a guard's query of the caller's roles or permissions for one that a constant names,
// by the tables and types that it mentions, and makes what it finds depend on that.
func (m *Machine) queriesGrant(callee, result *Opaque, values []Value) bool {
	if !m.bounded || m.InHandler() || result.Taint != FromCaller {
		return false
	}
	result.query = callee.query
	var sought []string
	for _, v := range values {
		if o, ok := v.(*Object); ok && o.Constant == "" {
			result.query += " " + o.Class.Decl.Name
		} else if text, ok := m.Label(v); ok && (strings.ContainsAny(text, " =") || wholeTable().MatchString(text)) {
			result.query += " " + text
		} else if ok && kindOf(v) != "number" && strings.Contains(result.query, "=") && !m.words.Is(framework.AccountState, text) {
			sought = append(sought, text)
		}
	}
	table := grantTable().FindString(result.query)
	if len(sought) != 1 || table == "" || negation().MatchString(result.query) {
		return false
	}
	result.needs = m.Holds(m.grantKind(table), sought[0])
	return true
}

var (
	grantTable = lazyregexp.New(`(?i)permission|role`)
	wholeTable = lazyregexp.New(`(?i)^\w*(permission|role)s$`)
	negation   = lazyregexp.New(`(?i)<>|!=|\bnot\b`)
)

// callOpaque calls a method of an unknown value.
func (m *Machine) callOpaque(receiver *Opaque, name string, args Args) Value {
	if receiver.class != nil && m.declared {
		if fn := m.overload(receiver.class, nil, name, args); fn != nil && fn.Decl.Body != nil {
			return m.callFunc(fn, receiver, args)
		}
	}
	if result := m.callExtension(receiver, name, args); result != nil {
		return result
	}
	if result := m.useQuery(receiver, name, args); result != nil {
		return result
	}
	if router := m.adopt(receiver, name, args); router != nil {
		return m.invoke(router, name, args)
	}
	if result := m.passThrough(receiver, name, args); result != nil {
		return result
	}
	if method := m.sharedMethod(receiver, name); method != (missing{}) {
		if result := m.Call(method, args); result != (missing{}) {
			return result
		}
	}
	if primitive := m.Profile.Methods["opaque"][name]; primitive != "" {
		if result := m.runPrimitive(primitive, args.prepend(receiver)); result != nil {
			return result
		}
	}
	if len(args.all()) == 0 && !m.words.Is(framework.Write, name) && receiver.Taint&^FromSetup != 0 {
		m.mayRaise()
		if property, ok := propertyOf(name, "get"); ok && m.declared {
			name = property
		}
		result := receiver.attr(name)
		result.called = true
		picks := m.words.Is(framework.Selector, name) && !m.words.Is(framework.Flag, name) || m.bounded && m.words.Is(framework.Fetch, name)
		if picks && (receiver.identity || m.bounded && receiver.Taint == FromCaller && receiver.Name == "") {
			result.identity, result.Name = receiver.identity, ""
		}
		return result
	}
	callee := receiver.derive(name)
	if m.bounded {
		callee.owner = receiver
	}
	return m.callUnseen(callee, false, args)
}

// propertyOf turns the name of an accessor, such as getUser, into that of its field.
func propertyOf(accessor, prefix string) (string, bool) {
	rest, ok := strings.CutPrefix(accessor, prefix)
	if !ok || rest == "" || !unicode.IsUpper(rune(rest[0])) {
		return "", false
	}
	return strings.ToLower(rest[:1]) + rest[1:], true
}

// typed lets an attribute of the caller use the methods of the class that it is declared as.
func (m *Machine) typed(v Value, typ *ir.Node) {
	if typ != nil && m.sigils {
		m.declareClassOf(v, typ.Text)
		return
	}
	if typ != nil && m.structs {
		m.classify(v, m.shapeOf(m.frame.scope, typ))
		return
	}
	if typ == nil || m.taintOf(v, 0) != FromCaller {
		return
	}
	m.Each(v, func(alt Value) Value {
		if o, ok := alt.(*Opaque); ok && o.needs == logic.False {
			if class, ok := m.declaredType(typ).(*Class); ok && !class.Library() && class.Decl.Flags&ir.Enum == 0 {
				o.class = class
			}
		}
		return alt
	})
}

// declaredType resolves the type of a variable, which in a dynamic language is an expression.
func (m *Machine) declaredType(typ *ir.Node) Value {
	if m.declared {
		return m.TypeIn(m.frame.scope, typ)
	}
	return m.peek(m.frame.scope, typ)
}
