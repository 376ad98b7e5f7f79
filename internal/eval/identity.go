package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file follows a credential to the caller in declared languages, whose queries are objects that are filled step by step.

func identityPrimitives() map[string]Primitive {
	return map[string]Primitive{
		// sessionEntry is what the session of a signed-in caller holds under a name.
		"sessionEntry": each(func(m *Machine, a Args) Value {
			if name := a.Text(0); m.grantKind(name) != Trait || m.words.Is(framework.Flag, name) && m.words.Is(framework.Administrative, name) && strings.HasPrefix(name, "is") {
				return m.Caller(nil).attr(name)
			}
			return m.Caller(nil)
		}),
		// unfollowed is a value that may say who the caller is, in a way that is not known.
		"unfollowed": each(func(m *Machine, a Args) Value {
			o := m.Unknown(Spell(m.TextOf(a.arg(0))))
			o.Taint = FromLibrary
			return o
		}),
		// copyFields makes the unset fields of its second argument derive from its first.
		"copyFields": each(func(m *Machine, a Args) Value {
			target, ok := a.At(1).(*Object)
			if !ok {
				return nil
			}
			if target.fields.epoch == m.epoch {
				target.taint |= m.taintOf(a.arg(0), 0) &^ FromSetup
			}
			return Nil{}
		}),
		// everHolds tells whether a map has been given a key on any path.
		"everHolds": onMap(func(_ *Machine, entries *Map, a Args) Value {
			return BoolOf(entries.entries.raw(a.arg(1)) != missing{})
		}),
		// constantIn gives a field of an object or an entry of a map if that is a constant, and otherwise Nil.
		"constantIn": each(func(m *Machine, a Args) Value {
			var held Value
			switch holder := a.At(0).(type) {
			case *Object:
				held = holder.fields.get(m, a.Text(1))
			case *Map:
				held = holder.entries.get(m, a.arg(1))
			}
			return m.Each(held, func(v Value) Value {
				if kind := kindOf(v); kind == "string" || kind == "number" || v == True || v == False {
					return v
				}
				return Nil{}
			})
		}),
	}
}

// Credentials names those that the request's code has read, and gives the condition that none of them was sent.
func (m *Machine) Credentials() (none logic.Formula, names []string) {
	none = logic.True
	for _, key := range slices.Sorted(maps.Keys(m.inputs)) { // The steps that a formula takes count as fuel, and depend on the order.
		if input := m.inputs[key]; input.Taint&FromCredential != 0 {
			none, names = m.Logic.Without(none, input.tests[truthTest{}].holds), append(names, input.Name)
		}
	}
	return none, names
}

// reflectOn calls a method that every class has, or returns nil.
func (m *Machine) reflectOn(class Value, name string, args Args) Value {
	if shared, ok := m.Symbol(m.protocol.Reflection).(*Class); ok {
		if fn := m.overload(shared, nil, name, args.prepend(class)); fn != nil && (kindOf(class) == "class" || strings.HasPrefix(name, "is")) {
			return m.callFunc(fn, nil, args.prepend(class))
		}
	}
	return nil
}

// useQuery gives a query a value to look for, or runs one that has been given a credential or the caller. It returns nil for any other call.
func (m *Machine) useQuery(query *Opaque, name string, args Args) Value {
	if !m.declared || !m.InRequest() {
		return nil
	}
	switch {
	case (query.bound || query.called && query.Taint&^FromRequest == 0) && m.words.Is(framework.Binder, name):
		query.Taint, query.bound = query.Taint|m.taintOf(m.NewList(args.Positional...), 0)&^FromSetup, true
		return query
	case !query.bound || !m.words.Is(framework.Runner, name):
	case query.Taint&FromCredential != 0:
		return &Opaque{Taint: FromCaller, identity: true, needs: m.SignedIn(), Site: m.Site()}
	case query.Taint == FromCaller:
		// What is found for the caller is named after the table that it comes from.
		return &Opaque{Taint: FromCaller, Name: strings.ToLower(grantTable().FindString(query.query)), present: true, Site: m.Site()}
	}
	return nil
}

// statement is the text that a library is given to make a query from, or "".
func statement(values []Value) string {
	i := slices.IndexFunc(values, func(v Value) bool {
		text, _ := v.(string)
		return strings.Contains(text, " ")
	})
	if i < 0 {
		return ""
	}
	return values[i].(string)
}

// asksAbout reports whether a guard gives a credential to a collaborator whose code is not known, which may well verify it.
func (m *Machine) asksAbout(callee *Opaque, values []Value) bool {
	return m.declared && !m.InHandler() && callee.Taint == FromSetup && callee.needs == logic.False && m.taintOf(m.NewList(values...), 0)&FromCredential != 0
}

// fetches reports whether a call reads from a store of the application's that has no code here, such as a repository.
func (m *Machine) fetches(callee *Opaque) bool {
	_, getter := propertyOf(program.SimpleName(callee.Name), "get")
	return m.declared && getter && !callee.library && callee.Taint == FromSetup
}

// mayDemand lets a guard's call raise, if it gave a credential to unknown code and dropped the answer.
func (m *Machine) mayDemand(name string, result Value) {
	o, ok := result.(*Opaque)
	if ok && o.called && (o.Taint&FromLibrary != 0 || o.identity && o.needs != logic.False) && m.words.Is(framework.Demanding, name) {
		m.raiseUnless(m.Logic.Or(m.SignedIn(), m.Fresh(Unknown, name+" has no definition, and may turn callers away")), m.Unknown(""), "")
	}
}
