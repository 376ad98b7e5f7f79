package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file says how a credential that the caller sends becomes the caller.

func credentialPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"sent": each(sent),
		// credential is one that the caller sends in a way that only a summary can tell.
		"credential": each(func(m *Machine, a Args) Value { return m.sentAs("credential", a.Text(0), true) }),
		"isCredential": whole(func(m *Machine, a Args) Value {
			return BoolOf(m.taintOf(a.arg(0), 0)&FromCredential != 0 || carried(a.arg(0)))
		}),
		// ofMember tells whether a value may hold the caller's roles or permissions.
		"ofMember": each(func(m *Machine, a Args) Value {
			o, ok := a.At(0).(*Opaque)
			return BoolOf(ok && o.Taint&FromCaller != 0 && m.grantKind(o.Name) != Trait)
		}),
		"fromLibrary": each(func(_ *Machine, a Args) Value {
			o, ok := asOpaque(a.arg(0))
			return BoolOf(ok && o.library)
		}),
		// sessionValue is an entry of the session, which only the server can have put there.
		"sessionValue": each(func(m *Machine, a Args) Value {
			name, known := m.Label(a.arg(0))
			if !known || !m.words.Is(framework.SessionUser, name) && !m.words.Is(framework.Administrative, name) && m.grantKind(name) == Trait {
				return m.sentAs("session", name, false)
			}
			return m.branch(m.SignedIn(), func() Value { return m.sessionEntry(name) }, func() Value { return Nil{} })
		}),
		// claims is the caller, as a verified token describes them.
		"claims": whole(func(m *Machine, _ Args) Value {
			caller := m.Caller(nil)
			caller.claims = true
			return caller
		}),
		"failure":   whole(func(m *Machine, _ Args) Value { return m.newFailure(libraryFailure) }),
		"isFailure": each(func(m *Machine, a Args) Value { return BoolOf(m.isFailure(a.arg(0))) }),
		"serving":   whole(func(m *Machine, _ Args) Value { return BoolOf(m.InRequest()) }),
		"handling":  whole(func(m *Machine, _ Args) Value { return BoolOf(m.InHandler()) }),
		"fill": whole(func(m *Machine, a Args) Value {
			return m.Each(a.arg(1), func(source Value) Value {
				if o, ok := source.(*Opaque); ok {
					m.fill(a.arg(0), o)
				}
				return Nil{}
			})
		}),
		"find":   each(find),
		"admits": whole(admits),
	}
}

// sent is sent(place, name): a header, cookie or query parameter, which is the same each time that it is read.
func sent(m *Machine, a Args) Value {
	name, known := m.Label(a.arg(1))
	if o, ok := a.At(1).(*Opaque); ok && !known {
		name = program.SimpleName(o.Name) // A name that is a setting is known by that of the setting.
	}
	place, words := a.Text(0), m.words
	credential := words.Is(framework.Credential, name) && place != "path" ||
		(place != "query" || !m.InHandler()) && words.Is(framework.GuardCredential, place+":"+name)
	return m.sentAs(place, strings.ToLower(name), credential && !words.Is(framework.NoCredential, name))
}

func (m *Machine) sentAs(place, name string, credential bool) *Opaque {
	key := place + ":" + name
	if m.inputs[key] == nil {
		m.inputs[key] = m.Input("").attr(name)
		m.inputs[key].carried = slices.Contains([]string{"header", "cookie", "session"}, place) && !m.words.Is(framework.NoCredential, name)
		m.inputs[key].present = place == "path"
		if credential {
			m.inputs[key].Taint |= FromCredential
		}
	}
	if credential && m.declared {
		m.widenTests()
	}
	return m.inputs[key]
}

func carried(v Value) bool {
	return mayBe(v, func(alt Value) bool {
		o, ok := alt.(*Opaque)
		return ok && o.carried
	})
}

// sessionEntry is the caller, or the attribute of the caller that an entry's name says.
func (m *Machine) sessionEntry(name string) *Opaque {
	if m.inputs["caller"] == nil {
		m.inputs["caller"] = m.Caller(nil)
	}
	caller := m.inputs["caller"]
	if m.words.Is(framework.SessionUser, name) && m.grantKind(name) == Trait && !m.words.Is(framework.Flag, name) || m.words.Is(framework.AccountState, name) {
		return caller
	}
	return caller.attr(name)
}

// identifies notes that o has been compared with a credential, so that the stored record which holds it is the caller's.
func (o *Opaque) identifies() {
	if o != nil && o.owner != nil && (o.Taint == 0 || o.Taint == FromSetup && o.owner.among != nil) {
		o.owner.Taint, o.owner.Name, o.owner.attrs = FromCaller, "", nil
	}
}

// keptUnder looks an unknown key up in a map that outlives the request. One that is keyed by
// credentials or by users holds the caller's record. It returns nil for any other.
func (m *Machine) keptUnder(entries *Map, key *Opaque) Value {
	switch {
	case !m.bounded && !m.declared || !m.InRequest() || entries.entries.epoch != 0:
	case key.Taint&FromCredential != 0:
		valid := m.ask(key, entries, func() logic.Formula { return m.Logic.And(m.SignedIn(), m.Fresh(Data, key.Name)) })
		return m.branch(valid, func() Value { return m.Caller(nil) }, func() Value { return missing{} })
	case key.Taint == FromCaller && (m.grantKind(key.Name) == Trait || len(entries.entries.keys) == 0):
		record := m.Unknown("", key)
		record.needs = key.needs
		return record
	}
	return nil
}

// keepsCredentials reports whether a credential is being sought among those that the application keeps.
func (m *Machine) keepsCredentials(container Value, sought *Opaque) bool {
	if !m.bounded && !m.declared || sought.Taint&FromCredential == 0 {
		return false
	}
	switch c := container.(type) {
	case *Map:
		return c.entries.epoch == 0
	case *List:
		return c.epoch == 0 && len(c.Items) == 0
	}
	return false
}

// find is find(list, test). A list that outlives the request and is searched for a credential, or for the caller, holds the caller's record.
func find(m *Machine, a Args) Value {
	if list, ok := a.At(0).(*List); m.InRequest() && (ok && list.epoch == 0 || m.taintOf(a.arg(0), 0)&^FromSetup == 0 && IsUnknown(a.arg(0))) {
		record := m.Unknown("a record")
		passes := m.Truth(m.Call(a.arg(1), With(record)))
		owned := m.Logic.Mentions(passes, func(id logic.Atom) bool { return m.Atom(id).Kind == Ownership })
		if record.Taint == FromCaller || owned {
			// A test may compare the record with the caller on some paths, and with what an anonymous one sends on others.
			whose := func() Value {
				return m.branch(m.Logic.Var(0), func() Value { return m.Caller(nil) }, func() Value { return m.Input("a record") })
			}
			return m.branch(passes, whose, func() Value { return Nil{} })
		}
		if !ok || len(list.Items) == 0 {
			return m.branch(passes, func() Value { return m.Input("a record") }, func() Value { return Nil{} })
		}
	}
	var found Value = Nil{}
	sought := logic.True
	m.Iterate(a.arg(0), func(v Value) {
		m.Under(sought, func() {
			passes := m.Truth(m.Call(a.arg(1), With(v)))
			here := m.Logic.And(m.pc, passes)
			found, sought = m.merge([]Alt{{here, v}, {m.Logic.Not(here), found}}), m.Logic.Without(sought, here)
		})
	})
	return m.narrow(found)
}

// admits calls a test of a signed-in caller, and holds for the roles and permissions with which it can pass.
// If it is not seen to pass for anyone, it is taken to pass for all. Every path goes on afterwards.
func admits(m *Machine, a Args) Value {
	path, passes, try, tests := m.pc, logic.False, m.try, m.tests
	m.try = nil
	m.Catching(func() {
		truth := m.Truth(m.Await(m.Call(a.arg(0), Args{})))
		passes = m.Logic.And(truth, m.pc)
	})
	m.pc, m.try, m.tests = path, try, tests
	passes = m.Logic.Eliminate(passes, func(id logic.Atom) logic.Fate {
		if kind := m.Atom(id).Kind; kind == Role || kind == Permission {
			return logic.Keep
		}
		return logic.Exists
	})
	if passes == logic.False {
		return True
	}
	return Bool(passes)
}

// namesGrant reports whether a constant's name suggests a role or permission.
func (m *Machine) namesGrant(name string) bool {
	return m.grantKind(name) != Trait || m.words.Is(framework.Administrative, name)
}

// grantBits takes a test of one bit in the caller's roles or permissions for a test of the constant's name. It returns nil for any other operation.
func (m *Machine) grantBits(operator string, a, b Value) Value {
	if _, unknown := a.(*Opaque); !unknown {
		a, b = b, a
	}
	o, unknown := a.(*Opaque)
	label, constant := m.Label(b)
	if operator != "&" || !unknown || !constant || o.Taint != FromCaller || m.grantKind(o.Name) == Trait {
		return nil
	}
	return m.branch(m.Holds(m.grantKind(o.Name), label), func() Value { return b }, func() Value { return 0.0 })
}
