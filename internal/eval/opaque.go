package eval

import (
	"cmp"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// Taint is the set of sources that an unknown value derives from.
type Taint uint8

// The sources. A value with none is stored state.
const (
	// FromSetup marks a value that set-up code could not work out.
	FromSetup Taint = 1 << iota
	FromRequest
	// FromCaller marks the signed-in user and what is reached from there.
	FromCaller
	// FromCredential marks a credential that is not yet verified, which anyone can forge.
	FromCredential
	// FromLibrary marks the answer of a library function that was given the request or the caller.
	FromLibrary
)

// Hole stands for an unknown stretch in the text of an Opaque.
const Hole = "\x00"

// An Opaque is a value that is not known. It remembers where it came from and how
// it was tested, so that the same test has the same answer twice.
type Opaque struct {
	Taint Taint
	// Name is the expression that produced the value, roughly as the source spells it.
	Name string
	// Text is what is known of a string, with a Hole for each unknown part.
	Text string
	Site matrix.Location

	// needs, if not False, must hold for the value to be true, present or non-empty.
	needs logic.Formula
	// present is true of a value that cannot be Nil.
	present bool
	// identity marks the caller itself, as opposed to one of its attributes.
	identity bool
	// claims marks the caller as a verified token describes them.
	claims bool
	// cut marks the result of a call that was not followed to its end.
	cut bool
	// failure says that the value is an error, and of what sort.
	failure failure
	// quiet marks the result of a lookup that reports no error if it finds nothing.
	quiet bool
	// secret marks a key or password that is not set by default, and on a stored mode that is taken to be on.
	secret, on bool
	// library marks what a library with no summary has made, and carried what came in a header, a cookie or the session.
	library, carried bool
	// called marks what a library's method returned, and session what a library has read from the request's session.
	called, session bool
	// query holds the statements and types that a query for the caller has been given so far.
	query string
	// keyed marks an entry that was looked up by a constant.
	keyed bool
	// from is the request or context that a library made the value from.
	from Value
	// standIn is the router that is taken for one that a library made.
	standIn Value
	// owner is the value of which this one is a member, and among the list of which it is an element.
	owner, among *Opaque
	// given holds the functions and routers that the library call which made the value was given.
	given []Value
	// class, if known, supplies the value's methods.
	class *Class
	// subject is the class from whose members the value was derived, such as a query's model.
	subject *Class
	attrs   map[string]*Opaque
	tests   map[Value]logic.Formula
}

// Unknown makes a value that derives from others.
func (m *Machine) Unknown(name string, from ...Value) *Opaque {
	o := &Opaque{Name: name, Site: m.Site()}
	for _, v := range from {
		o.Taint |= m.taintOf(v, 0)
		o.carried = o.carried || carried(v)
	}
	if !m.InRequest() {
		o.Taint = FromSetup
		return o
	}
	if m.Guesses++; o.Taint != FromSetup {
		o.Taint &^= FromSetup
	}
	return o
}

// Input makes a value that the caller chooses.
func (m *Machine) Input(name string) *Opaque {
	return &Opaque{Name: name, Taint: FromRequest, Site: m.Site()}
}

// Caller makes the signed-in user, whose methods are those of class if it is not nil.
func (m *Machine) Caller(class *Class) *Opaque {
	return &Opaque{Taint: FromCaller, present: true, identity: true, class: class}
}

// Collaborator makes a stand-in for an object that exists but whose code is not known.
func (m *Machine) Collaborator(name string, class *Class) *Opaque {
	return &Opaque{Name: name, Taint: FromSetup, present: true, class: class}
}

func (m *Machine) taintOf(v Value, depth int) (taint Taint) {
	const limit = 24
	if depth > 2 && !m.bounded || depth > 4 {
		return 0
	}
	var parts []Value
	switch v := v.(type) {
	case *Opaque:
		return v.Taint
	case many:
		return v.element.Taint
	case *External:
		return FromSetup
	case *pointer:
		return m.taintOf(v.load(), depth+1)
	case *promise:
		return m.taintOf(v.value, depth)
	case *Object:
		if m.marked(v, contextMark) {
			return 0
		}
		if m.marked(v, requestMark) {
			return FromRequest
		}
		return v.taint
	case *Choice:
		for _, alt := range v.Alts {
			taint |= m.taintOf(alt.Value, depth)
		}
	case *List:
		for _, item := range v.Items[:min(limit, len(v.Items))] {
			parts = append(parts, item.Value)
		}
	case *Map:
		if parts = v.entries.values[:min(limit, len(v.entries.values))]; v.Rest != nil {
			taint = v.Rest.Taint
		}
	}
	for _, part := range parts {
		taint |= m.taintOf(part, depth+1)
	}
	return taint
}

// blank is a value like o about which nothing has been asked.
func (o *Opaque) blank() *Opaque {
	return &Opaque{Taint: o.Taint, Name: o.Name, Site: o.Site, subject: o.subject, library: o.library, carried: o.carried, session: o.session, query: o.query}
}

// derive is a value reached from o.
func (o *Opaque) derive(name string) *Opaque {
	const longest = 120
	child := o.blank()
	child.Name = strings.TrimPrefix(o.Name[max(0, len(o.Name)-longest):]+"."+name, ".")
	child.needs, child.present = o.needs, o.subject != nil && o.Taint == FromSetup
	return child
}

// attr is a member of o, the same each time that it is read.
func (o *Opaque) attr(name string) *Opaque {
	child := o.attrs[name]
	if child == nil {
		if o.attrs == nil {
			o.attrs = map[string]*Opaque{}
		}
		child = o.derive(name)
		child.owner, child.quiet, child.on = o, o.quiet, o.on
		o.attrs[name] = child
	}
	return child
}

// interchangeable reports whether two values are plain data that nothing tells apart.
func interchangeable(a, b Value) bool {
	x, ok := a.(*Opaque)
	y, alike := b.(*Opaque)
	plain := func(o *Opaque) bool {
		return o.Taint&^FromRequest == 0 && o.needs == logic.False && o.Text == "" && o.class == nil && !o.present
	}
	if ok && alike && x.failure != noFailure {
		return x.failure == y.failure
	}
	return ok && alike && x.Taint == y.Taint && x.subject == y.subject && plain(x) && plain(y)
}

// asOpaque sees an undeclared symbol as the unknown value that it holds.
func asOpaque(v Value) (*Opaque, bool) {
	if e, ok := v.(*External); ok {
		if e.opaque == nil {
			e.opaque = &Opaque{Name: e.Name, Taint: FromSetup, present: true, library: true}
		}
		return e.opaque, true
	}
	o, ok := v.(*Opaque)
	return o, ok
}

// The keys under which an Opaque remembers its tests, beside the values it was compared with.
type (
	truthTest struct{}
	namedTest struct {
		operator string
		operand  Value
	}
)

// ask answers a test of o once. What a request learns of set-up code's value ends with it, as its atoms do.
func (m *Machine) ask(o *Opaque, key Value, answer func() logic.Formula) logic.Formula {
	f, ok := o.tests[key]
	if !ok {
		if o.tests == nil {
			o.tests = map[Value]logic.Formula{}
		}
		f = answer()
		if o.tests[key] = f; m.InRequest() && o.Taint&FromSetup != 0 {
			m.undo = append(m.undo, func() { delete(o.tests, key) })
		}
	}
	return f
}

// guess makes an atom for a test of o that means nothing more, of the kind that o's sources call for.
func (m *Machine) guess(o *Opaque) logic.Formula {
	name := cmp.Or(o.Name, "a value")
	switch taint := o.Taint; {
	case taint == FromSetup:
		site := m.Site()
		if site.File == "" {
			site = o.Site
		}
		return m.FreshAt(Setting, "it depends on "+name+", whose value could not be worked out", site)
	case taint&FromLibrary != 0:
		reason := "it depends on the answer of " + name + ", which could not be followed"
		if m.words.Is(framework.Question, name) {
			return m.Fresh(Unknown, reason)
		}
		return m.Fresh(Foreign, reason)
	case taint&FromCaller != 0 && taint&FromRequest != 0:
		return m.Fresh(Ownership, name)
	case taint == 0:
		return m.stored("it depends on " + name + ", which is stored data")
	}
	return m.Fresh(Data, name)
}

// ofCaller reports whether o is an attribute of the caller and of nothing else.
func (o *Opaque) ofCaller() bool { return o.Taint == FromCaller && o.needs == logic.False }

// ofVerified reports whether o is such an attribute, of a caller who is there only if the credential was valid.
func (m *Machine) ofVerified(o *Opaque) bool {
	return o.Taint == FromCaller && !o.identity && o.owner != nil && o.needs == m.Logic.Var(0)
}

// ofMembership reports whether o holds the roles or permissions in a record that the caller and the request select.
func (m *Machine) ofMembership(o *Opaque) bool {
	return m.bounded && o.Taint == FromCaller|FromRequest && !m.words.Is(framework.Kind, m.member(o)) && m.grantKind(m.member(o)) != Trait
}

// member is the last part of o's name that says what it holds.
func (m *Machine) member(o *Opaque) string {
	parts := strings.Split(o.Name, ".")
	for len(parts) > 1 && m.words.Is(framework.Selector, parts[len(parts)-1]) && !m.words.Is(framework.Flag, parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	return parts[len(parts)-1]
}

func (m *Machine) opaqueTruth(o *Opaque) logic.Formula {
	if o.secret && !m.InRequest() {
		return logic.False
	}
	return m.ask(o, truthTest{}, func() logic.Formula {
		switch {
		case o.identity && o.needs == logic.False, strings.Trim(o.Text, Hole) != "", o.on, o.failure != noFailure, o.present && m.prototypes && o.Taint == FromSetup && o.owner == nil:
			return logic.True
		case o.secret:
			return m.Fresh(Data, o.Name) // It may be set or not, and the weaker case counts.
		case m.ofVerified(o) && m.words.Is(framework.Flag, m.member(o)):
			return m.Logic.And(o.needs, m.callerTest(o, m.member(o)))
		case o.cut && o.Taint&^FromRequest != 0:
			return m.Fresh(Foreign, "it depends on the answer of "+o.Name+", which is too intricate to follow")
		case o.needs != logic.False:
			return m.Logic.And(o.needs, m.Fresh(Data, o.Name))
		case o.ofCaller():
			return m.callerTest(o, m.member(o))
		}
		return m.guess(o)
	})
}

func (m *Machine) opaquePresent(o *Opaque) logic.Formula {
	switch {
	case o.present, o.Text != "":
		return logic.True
	case o.ofCaller() && (m.words.Is(framework.Flag, m.member(o)) || m.prototypes && o.owner != nil && o.owner.identity && m.member(o) == "id"):
		return logic.True
	}
	// One atom serves for both, since code seldom tells an empty value from an absent one.
	return m.opaqueTruth(o)
}

// callerTest is the test of one attribute of the caller by itself.
func (m *Machine) callerTest(o *Opaque, name string) logic.Formula {
	if o.keyed && m.bounded && !m.words.Is(framework.AccountState, name) && m.grantKind(name) == Trait && m.namesCollection(o.owner) {
		return m.Holds(m.grantKind(m.member(o.owner)), name)
	}
	switch m.flags[name] = true; {
	case m.words.Is(framework.AccountState, name), name == "":
		return m.Fresh(Data, name)
	case m.words.Is(framework.Flag, name):
		return m.Holds(Role, name)
	case m.bounded && o.called:
		return m.Fresh(Data, name)
	case m.grantKind(program.SimpleName(o.Name)) != Trait, m.grantKind(name) != Trait:
		// That the caller has some role or other says nothing of which.
		return m.Fresh(Data, name)
	}
	return m.Holds(Trait, name)
}

// namesCollection reports whether a value is named as several roles or permissions are.
func (m *Machine) namesCollection(o *Opaque) bool {
	name := m.member(o)
	return m.grantKind(name) == Permission || m.grantKind(name) == Role && strings.HasSuffix(name, "s")
}

// grantKind tells from the names along a path whether it leads to roles or permissions.
func (m *Machine) grantKind(path string) AtomKind {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == ' ' })
	for i := len(parts) - 1; i >= 0; i-- {
		switch {
		case len(parts) <= 2 && m.words.Is(framework.Kind, parts[i]):
			return Role
		case m.words.Is(framework.Permissions, parts[i]):
			return Permission
		case m.words.Is(framework.Roles, parts[i]):
			return Role
		}
	}
	return Trait
}

// opaqueEquals compares an unknown value with another value that is not Nil or a Bool.
func (m *Machine) opaqueEquals(o *Opaque, other Value) logic.Formula {
	label, constant := m.Label(other)
	peer, _ := asOpaque(other)
	switch {
	case o == peer:
		return logic.True
	case m.marked(other, anonymousMark):
		return logic.False
	case other == float64(0) && o.needs != logic.False:
		return m.Logic.Not(m.opaqueTruth(o))
	case o.on:
		return formula(m.meansOn(other))
	case o.failure != noFailure:
		if same, sure := m.sameFailure(o, other); sure {
			return formula(same)
		}
	case o.Taint == FromSetup && peer != nil && peer.Taint != FromSetup:
		return m.opaqueEquals(peer, o)
	}
	return m.ask(o, other, func() logic.Formula {
		both := m.Unknown(o.Name, o, other)
		switch {
		case constant && m.bounded && m.describesToken(o, label):
			return m.Fresh(Data, o.Name)
		case constant && (m.ofVerified(o) || m.ofMembership(o)) && m.grantKind(o.Name) != Trait:
			return m.Holds(m.grantKind(o.Name), label)
		case constant && o.ofCaller():
			if kind := m.grantKind(o.Name); kind != Trait {
				return m.Holds(kind, label)
			}
			if name := m.member(o); name != "" && !m.words.Is(framework.AccountState, name) && !m.words.Is(framework.AccountState, label) {
				return m.Holds(Trait, name+"="+label)
			}
			return m.Fresh(Data, o.Name)
		case m.verifies(o, other) || peer != nil && m.verifies(peer, o):
			o.identifies()
			peer.identifies()
			return m.Logic.And(m.SignedIn(), m.Fresh(Data, o.Name))
		case both.Taint&FromCaller != 0 && peer != nil && both.Taint&FromLibrary == 0:
			for _, side := range []*Opaque{o, peer} {
				if m.bounded && both.Taint == FromCaller && m.words.Is(framework.Identifier, m.member(side)) {
					side.identifies()
				}
			}
			return m.Fresh(Ownership, o.Name)
		case o.needs != logic.False && !constant:
			return m.Logic.And(o.needs, m.guess(both))
		}
		return m.guess(both)
	})
}

// describesToken reports whether a type that is compared with a label is that of the caller's token, and so no role.
func (m *Machine) describesToken(o *Opaque, label string) bool {
	return m.words.Is(framework.Kind, m.member(o)) && (m.words.Is(framework.TokenKind, label) || o.owner != nil && o.owner.claims && !m.words.Is(framework.Administrative, label))
}

// verifies reports whether comparing o with a secret proves a credential.
func (m *Machine) verifies(o *Opaque, secret Value) bool {
	if o.Taint&FromCredential == 0 {
		return false
	}
	if text, ok := secret.(string); ok {
		return !m.words.Is(framework.Scheme, text)
	}
	peer, ok := asOpaque(secret)
	return ok && peer.Taint&FromCredential == 0 && (peer.Taint&FromRequest == 0 || peer.subject != nil)
}

// opaqueOrder compares an unknown value with another by <, <=, > or >=.
func (m *Machine) opaqueOrder(o *Opaque, operator string, other Value) logic.Formula {
	switch test := (namedTest{operator, other}); {
	case o.needs == logic.False:
	case test == namedTest{">", float64(0)}, test == namedTest{">=", float64(1)}:
		return m.opaqueTruth(o)
	case test == namedTest{"<=", float64(0)}, test == namedTest{"<", float64(1)}:
		return m.Logic.Not(m.opaqueTruth(o))
	}
	if label, constant := m.Label(other); constant && (o.ofCaller() || m.ofVerified(o) || m.ofMembership(o)) && m.grantKind(o.Name) != Trait {
		switch operator {
		case "<":
			return m.Logic.Not(m.Holds(Role, m.member(o)+">="+label))
		case "<=":
			return m.Logic.Not(m.Holds(Role, m.member(o)+">"+label))
		}
		return m.Holds(Role, m.member(o)+operator+label)
	}
	return m.guess(m.Unknown(o.Name, o, other))
}
