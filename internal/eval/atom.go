package eval

import (
	"math"
	"strconv"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// An AtomKind says who or what decides an atom.
type AtomKind uint8

// The kinds of atom.
const (
	// Unknown is something that the analysis could not work out. Its name says what.
	Unknown AtomKind = iota
	// SignedIn holds if the caller has valid credentials.
	SignedIn
	// Role and Permission hold if the caller has the one named.
	Role
	Permission
	// Trait is a test of the caller that is a role only if failing it is refused as forbidden.
	Trait
	// Data is a test whose outcome the caller can choose, through what is sent.
	Data
	// Ownership is Data that compares the caller with an object.
	Ownership
	// State is a test of stored data that no part of the request selects.
	State
	// Foreign is the answer of a library that was given the request. It is Unknown
	// if failing it is refused as forbidden, and otherwise Data.
	Foreign
	// Setting is a test of a value that set-up code could not work out. No caller has a say in it.
	Setting
)

// An Atom is what a variable of the path condition stands for.
type Atom struct {
	Kind AtomKind
	Name string
	Site matrix.Location
}

// Atom describes a variable of the current request, or of set-up code. Atoms are numbered
// downwards, so that formulas test them in the order in which the code does. In the
// other order, the formula of a plain tree of branches grows exponentially.
func (m *Machine) Atom(id logic.Atom) Atom {
	switch {
	case id > 0:
		return m.undecided[math.MaxInt32-id]
	case int(-id) < len(m.atoms):
		return m.atoms[-id]
	}
	return Atom{Kind: Data}
}

// SignedIn holds where the caller has valid credentials.
func (m *Machine) SignedIn() logic.Formula {
	m.widenTests()
	return m.Logic.Var(0)
}

// Fresh makes a new atom. Atoms are numbered afresh in each request, so that formulas are shared.
func (m *Machine) Fresh(kind AtomKind, name string) logic.Formula {
	return m.FreshAt(kind, name, m.Site())
}

// FreshAt is Fresh for an atom that another line than the running one accounts for.
func (m *Machine) FreshAt(kind AtomKind, name string, at matrix.Location) logic.Formula {
	if !m.InRequest() {
		return m.Undecided(name, at)
	}
	if kind != Unknown && (kind != Setting || m.bounded) && kind != Role && kind != Permission {
		m.countTest()
	}
	m.atoms = append(m.atoms, Atom{kind, name, at})
	id := logic.Atom(1 - len(m.atoms))
	if m.Trace != nil {
		m.Trace.guessed(id)
	}
	return m.Logic.Var(id)
}

// Undecided makes a Setting atom that means the same in every request.
func (m *Machine) Undecided(reason string, at matrix.Location) logic.Formula {
	if reason == "" {
		reason = "a condition in set-up code could not be worked out"
	}
	m.undecided = append(m.undecided, Atom{Setting, reason, at})
	if m.bounded && !m.InRequest() {
		m.cutAside()
	}
	return m.Logic.Var(logic.Atom(math.MaxInt32 + 1 - len(m.undecided)))
}

// stored makes a State atom. A handler that is entered on several paths asks the same
// questions on each, and gets the same atoms, since what is stored does not depend on the caller.
func (m *Machine) stored(reason string) logic.Formula {
	key := Atom{Kind: State, Name: reason, Site: m.Site()}
	if !m.InHandler() {
		return m.Fresh(State, reason)
	}
	m.asked[key]++
	key.Name += strconv.Itoa(m.asked[key])
	if _, ok := m.named[key]; !ok {
		m.named[key] = m.Fresh(State, reason)
	}
	return m.named[key]
}

// IsFlag reports whether a role was read from an attribute of the caller, rather than named by a guard.
func (m *Machine) IsFlag(role string) bool { return m.flags[role] }

// Holds is true where the caller is signed in and has a role, permission or trait.
func (m *Machine) Holds(kind AtomKind, name string) logic.Formula {
	if m.words.Is(framework.RolePrefix, name) {
		kind, name = Role, m.words.Strip(framework.RolePrefix, name)
	}
	key := Atom{Kind: kind, Name: name}
	f, ok := m.named[key]
	if !ok {
		f = m.Logic.And(m.SignedIn(), m.Fresh(kind, name))
		m.named[key] = f
	}
	return f
}
