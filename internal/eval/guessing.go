package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file answers tests of unknown values, each with an atom of the kind that the value's sources call for.

// The keys under which an Opaque remembers its tests, beside the values it was compared with.
type (
	truthTest struct{}
	namedTest struct {
		operator string
		operand  Value
	}
)

// A testResult is where a test holds, in the atoms of the request that made it, or of set-up code if epoch is 0.
type testResult struct {
	holds logic.Formula
	epoch int
}

// ask answers a test of o once. A request's answer holds for that request alone, as its atoms do,
// and not even for the set-up code that it leads to, whose results outlive it.
func (m *Machine) ask(o *Opaque, key Value, answer func() logic.Formula) logic.Formula {
	if known, ok := o.tests[key]; ok && (known.epoch == 0 || known.epoch == m.epoch) {
		return known.holds
	}
	if o.tests == nil {
		o.tests = map[Value]testResult{}
	}
	holds := answer()
	if o.tests[key] = (testResult{holds, m.epoch}); m.InRequest() && o.Taint&FromSetup != 0 {
		// The key would otherwise keep the request's values alive.
		m.undo = append(m.undo, func() {
			if o.tests[key].epoch != 0 {
				delete(o.tests, key)
			}
		})
	}
	return holds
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
	} else if m.isFinishedSetUp(o) {
		return logic.True
	}
	return m.ask(o, truthTest{}, func() logic.Formula {
		switch {
		case o.identity && o.needs == logic.False, strings.Trim(o.Text, Hole) != "", o.on, o.failure != noFailure, o.present && m.prototypes && o.Taint == FromSetup && o.owner == nil:
			return logic.True
		case o.secret:
			return m.Fresh(Data, o.Name) // It may be set or not, and the weaker case counts.
		case m.ofVerified(o) && (m.words.Is(framework.Flag, m.member(o)) || o.keyed && m.bounded && m.namesCollection(o.owner)):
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
	case m.declared && o.ofCaller() && o.called && !o.identity:
		return m.ask(o, Nil{}, func() logic.Formula { return m.Fresh(Data, o.Name) }) // That a field is set makes it no role.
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
	case name == collapsed, o.owner != nil && o.owner.Name == collapsed && m.words.Is(framework.AccountState, name):
		// The alternatives may have told a stand-in for anonymous callers from a user.
		return m.Fresh(Foreign, "it depends on "+collapsed)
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
	case m.bounded && kindOf(other) == "string" && !fitsText(label, o.Text):
		return logic.False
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
			proven := m.Logic.And(m.SignedIn(), m.Fresh(Data, o.Name))
			if peer != nil && (peer.secret || o.secret) {
				// A credential that is not sent equals a secret that is not set.
				return m.Logic.Or(proven, m.Logic.Not(m.Logic.Or(m.opaqueTruth(o), m.opaqueTruth(peer))))
			}
			return proven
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

// fitsText reports whether a text holds every known stretch of one with holes.
func fitsText(text, holed string) bool {
	return !slices.ContainsFunc(strings.Split(holed, Hole), func(part string) bool { return !strings.Contains(text, part) })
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
