package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// These primitives let a summary say where the caller's identity and input enter.
func requestPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"signedIn": whole(func(m *Machine, _ Args) Value { return Bool(m.SignedIn()) }),
		// caller is the signed-in user, of an optional class.
		"caller": each(func(m *Machine, a Args) Value {
			class, _ := a.At(0).(*Class)
			return m.Caller(class)
		}),
		"input":       each(func(m *Machine, a Args) Value { return m.inputNamed(m.Input(""), a.Text(0)) }),
		"fromRequest": each(func(m *Machine, a Args) Value { return BoolOf(m.taintOf(a.arg(0), 0)&FromRequest != 0) }),
		"fromCaller":  each(func(m *Machine, a Args) Value { return BoolOf(m.taintOf(a.arg(0), 0) == FromCaller) }),
		// stored is true of an unknown value that neither the request nor the caller selects.
		"stored": each(func(_ *Machine, a Args) Value {
			o, ok := a.At(0).(*Opaque)
			return BoolOf(ok && o.Taint == 0)
		}),
		// ofCaller is a method that leaves an attribute of the caller as it is. Of any other value, it is unknown.
		"ofCaller": each(func(m *Machine, a Args) Value {
			if m.taintOf(a.arg(0), 0) == FromCaller {
				return a.arg(0)
			}
			return nil
		}),
		"surely": whole(surely),
		// possibly is true if a condition holds on any of the current paths.
		"possibly": whole(func(m *Machine, a Args) Value { return BoolOf(m.Logic.Meets(m.pc, m.Truth(a.arg(0)))) }),
		// acted says that something was done, so that a redirect after it is no rejection.
		"acted": whole(func(m *Machine, _ Args) Value {
			if m.InHandler() {
				m.observer.Acted(false)
			}
			return Nil{}
		}),
		"role":       granting(Role),
		"permission": granting(Permission),
		// choice is a condition that the caller decides; undecided is one that cannot be worked out.
		"choice":    whole(func(m *Machine, a Args) Value { return Bool(m.Fresh(Data, a.Text(0))) }),
		"ownership": whole(func(m *Machine, a Args) Value { return Bool(m.Logic.And(m.SignedIn(), m.Fresh(Ownership, a.Text(0)))) }),
		"undecided": each(func(m *Machine, a Args) Value {
			reason := Spell(m.TextOf(a.arg(0)))
			if at, ok := a.At(1).(matrix.Location); ok && at.File != "" {
				return Bool(m.FreshAt(Unknown, reason, at))
			}
			return Bool(m.Fresh(Unknown, reason))
		}),
		// foreign marks an object whose undeclared methods are a library's unknown answers.
		"foreign": each(func(_ *Machine, a Args) Value {
			if o, ok := a.At(0).(*Object); ok {
				o.taint |= FromLibrary
			}
			return a.arg(0)
		}),
		"means":    each(func(m *Machine, a Args) Value { return BoolOf(m.words.Is(framework.Word(a.Text(0)), a.Text(1))) }),
		"assume":   reporting(matrix.Assumed),
		"report":   reporting(matrix.Unresolved),
		"inherits": each(inherits),
		"deciding": whole(func(m *Machine, _ Args) Value { return BoolOf(m.Testing() && !m.InHandler()) }),
	}
}

// surely calls a test, and holds where that returns true whatever the caller's roles and the data.
// Every path goes on afterwards, even one on which the test raised.
func surely(m *Machine, a Args) Value {
	path, passes := m.pc, logic.False
	m.Catching(func() {
		truth := m.Truth(m.Call(a.arg(0), Args{}))
		passes = m.Logic.And(truth, m.pc)
	})
	m.pc = path
	return Bool(m.Logic.Eliminate(m.Logic.Or(passes, m.Logic.Not(path)), func(id logic.Atom) logic.Fate {
		if m.Atom(id).Kind == SignedIn {
			return logic.Keep
		}
		return logic.ForAll
	}))
}

// Spell prints a text with holes for a reader.
func Spell(text string) string { return strings.ReplaceAll(text, Hole, "?") }

// inputNamed reads a named part of the request, which its name may show to be a credential.
func (m *Machine) inputNamed(source *Opaque, name string) *Opaque {
	part := source.attr(name)
	if source.Taint == FromRequest && source.subject == nil && !m.bounded && m.words.Is(framework.Credential, name) {
		part.Taint |= FromCredential
	}
	return part
}

func granting(kind AtomKind) Primitive {
	return each(func(m *Machine, a Args) Value {
		name, known := m.Label(a.arg(0))
		if !known {
			name = m.TextOf(a.arg(0))
		}
		if strings.Trim(name, Hole+".") == "" {
			unknown := m.Fresh(Unknown, "the name of a role or permission could not be worked out")
			return Bool(m.Logic.And(m.SignedIn(), unknown))
		}
		return Bool(m.Holds(kind, Spell(name)))
	})
}

func inherits(m *Machine, a Args) Value {
	link := matrix.Inheritance{Role: a.Text(0), Includes: a.Text(1), Location: m.Site()}
	if m.pc != logic.False && !slices.Contains(m.Hierarchy, link) {
		m.Hierarchy = append(m.Hierarchy, link)
	}
	return Nil{}
}

func reporting(kind matrix.DiagnosticKind) Primitive {
	return each(func(m *Machine, a Args) Value {
		at, given := a.At(1).(matrix.Location)
		if !given {
			at = m.Site()
		}
		if m.pc != logic.False {
			m.Program.Log.Once(kind, at, "%s", Spell(m.TextOf(a.arg(0))))
		}
		return Nil{}
	})
}
