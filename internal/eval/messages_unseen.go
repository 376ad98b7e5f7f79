package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file answers the messages that no code is seen to: those to libraries, to stored records and to queries of them.
// An unknown value with a class is a record of that model, or a query of such records if it is a list.

// modelMark is on the base of the classes whose instances are stored records.
const modelMark = "whocan_model"

func modelOf(o *Opaque) *Class {
	if o.class == nil && o.among != nil {
		return o.among.class
	}
	return o.class
}

// unseenReceiver is the unknown value that stands for a receiver.
func (m *Machine) unseenReceiver(v Value) *Opaque {
	if o, ok := asOpaque(v); ok {
		return o
	}
	c, ok := v.(*Class)
	if !ok {
		return m.Unknown(NameOf(v), v)
	}
	mixed := m.mixinsOf(c)
	if mixed.unseen == nil {
		mixed.unseen = m.Collaborator(c.Name, nil)
		if mixed.unseen.library = c.Library(); m.classMarked(c, modelMark) {
			mixed.unseen.class, mixed.unseen.list = c, true
		}
	}
	return mixed.unseen
}

func (m *Machine) sendUnseen(receiver Value, name string, args Args) Value {
	o, block := m.unseenReceiver(receiver), blockOf(args)
	bare := cmp.Or(strings.TrimRight(name, "?!="), name)
	args.Named = nil
	if isSetter(name) {
		if m.InHandler() && !m.words.Is(framework.Harmless, o.Name+"."+bare) && o.class == nil {
			m.observer.Acted(false)
		}
		if o.Taint == FromSetup {
			m.keep(o, bare+m.keyText(args.Positional[:max(0, len(args.Positional)-1)]), args.arg(max(0, len(args.Positional)-1)))
		}
		return Nil{}
	}
	if block != (Nil{}) && m.words.Is(framework.Wrapping, bare) {
		return m.send(block, m.protocol.Call, With(m.Unknown(bare, o)))
	}
	result := m.askUnseen(o, name, bare, m.withNames(args))
	if block == (Nil{}) || !m.InRequest() {
		return result
	}
	// Whoever would be turned away by the block may find that it does not run.
	return m.branch(m.Fresh(Data, bare+" runs its block"), func() Value {
		v := m.send(block, m.protocol.Call, With(m.Unknown(bare, o, m.NewList(args.Positional...))))
		if o.list || o.class != nil {
			return result
		}
		return v
	}, func() Value { return result })
}

// keyText tells apart the calls of one method by their arguments, as far as those are constants.
func (m *Machine) keyText(values []Value) (key string) {
	for _, v := range values {
		key += " " + m.TextOf(v)
	}
	return key
}

// withNames turns a last map into named arguments.
func (m *Machine) withNames(args Args) Args {
	last := len(args.Positional) - 1
	if named, ok := args.At(max(last, 0)).(*Map); ok {
		args.Positional, args.Rest = args.Positional[:last], cmp.Or(args.Rest, named.Rest)
		for _, item := range m.items(named) {
			if !isMany(item) {
				args.Named = append(args.Named, Named{m.TextOf(item.Value), m.orNil(named.entries.get(m, item.Value))})
			}
		}
	}
	return args
}

// askUnseen gives the result of such a message. One that only reads has the same answer each time.
func (m *Machine) askUnseen(o *Opaque, name, bare string, args Args) Value {
	if o.list && o.class != nil && (m.words.Is(framework.Many, bare) || m.words.Is(framework.Record, bare) || bare == "exists") {
		return m.query(o, name, bare, args)
	}
	reads := !strings.HasSuffix(name, "!") && (strings.HasSuffix(name, "?") || !m.words.Is(framework.Write, bare))
	switch key := bare + m.keyText(args.all()); {
	case !reads:
	case o.Taint == FromSetup && !strings.Contains(key, Hole):
		return m.orElse(m.variables(o, key).get(m, key), func() Value {
			if !m.InRequest() && len(args.all()) == 0 {
				return o.attr(bare)
			}
			if known := o.attrs[key]; known != nil {
				return known
			}
			return m.keep(o, key, m.callMember(o, bare, args))
		})
	case len(args.all()) == 0:
		return o.attr(bare)
	}
	if strings.HasSuffix(name, "?") && m.words.Is(framework.Write, bare) {
		bare = name
	}
	return m.callMember(o, bare, args)
}

func (m *Machine) callMember(o *Opaque, name string, args Args) Value {
	callee := o.derive(name)
	callee.owner = o
	return m.callUnseen(callee, o.library && o.Taint == FromSetup, args)
}

// query narrows a query, or has it give one record.
func (m *Machine) query(q *Opaque, name, bare string, args Args) Value {
	values := args.all()
	if i := slices.IndexFunc(values, func(v Value) bool { _, mixed := v.(*Choice); return mixed && m.mayIdentifyBy(q, bare, v) }); i >= 0 {
		return m.Each(values[i], func(v Value) Value {
			if v == (Nil{}) {
				return m.callersRecord(q, name, bare, logic.False)
			}
			return m.query(q, name, bare, args.replaced(i, v))
		})
	}
	narrows := m.words.Is(framework.Many, bare)
	switch {
	case !m.InRequest(), m.words.Is(framework.Write, bare):
	case q.identity:
		return m.callersRecord(q, name, bare, q.needs)
	case m.seeksCaller(q, bare, args):
		return m.callersRecord(q, name, bare, m.SignedIn())
	}
	v := m.callMember(q, bare, args)
	if result, ok := v.(*Opaque); ok {
		// A query that is given the absent user may still find records, such as the public ones.
		if result.identity || result.needs == m.Logic.Var(0) {
			result.identity, result.needs = false, q.needs
			result.Taint |= FromRequest
		}
		if bare != "exists" {
			result.class, result.list, result.present = q.class, narrows, narrows || m.insists(name)
		}
	}
	return v
}

// insists reports whether a method that gives one record raises rather than find none.
func (m *Machine) insists(name string) bool {
	return strings.HasSuffix(name, "!") || m.words.Is(framework.Raising, name)
}

func (a Args) replaced(i int, v Value) Args {
	if a.Positional, a.Named = slices.Clone(a.Positional), slices.Clone(a.Named); i < len(a.Positional) {
		a.Positional[i] = v
	} else {
		a.Named[i-len(a.Positional)].Value = v
	}
	return a
}

// seeksCaller reports whether a query looks for the caller's own record, by a credential or by what the session holds.
func (m *Machine) seeksCaller(q *Opaque, bare string, args Args) bool {
	return slices.ContainsFunc(args.Positional, func(v Value) bool { return m.mayIdentifyBy(q, bare, v) }) ||
		slices.ContainsFunc(args.Named, func(n Named) bool {
			taint := m.taintOf(n.Value, 0)
			if m.words.Is(framework.NoAccount, n.Name) || taint == FromCaller && !m.words.Is(framework.Identifier, n.Name) {
				return false
			}
			return m.mayIdentifyBy(q, bare, n.Value) || taint == FromRequest && m.words.Is(framework.Credential, n.Name) && m.words.Is(framework.Account, q.class.Name)
		})
}

func (m *Machine) mayIdentifyBy(q *Opaque, bare string, v Value) bool {
	if !m.words.Is(framework.Verifier, bare) || m.words.Is(framework.NoAccount, q.class.Name+"."+bare) {
		return false
	}
	return mayBe(v, func(v Value) bool {
		if joined, ok := v.(*Map); ok { // It holds the conditions on another table.
			return slices.ContainsFunc(joined.entries.values, func(v Value) bool { return IsUnknown(v) && m.taintOf(v, 0)&FromCredential != 0 })
		}
		o, unknown := v.(*Opaque)
		switch {
		case !unknown:
			return false
		case o.Taint&FromCredential != 0:
			return true
		case !m.words.Is(framework.Account, q.class.Name):
			return false
		case o.Taint != FromCaller:
			return o.carried
		}
		return o.identity || o.owner != nil && (o.owner.identity || o.owner.class == nil) && (m.namesCaller(o) || m.words.Is(framework.Identifier, m.member(o)))
	})
}

// callersRecord is what a query gives that finds the caller where a condition holds, and nothing elsewhere.
func (m *Machine) callersRecord(q *Opaque, name, bare string, found logic.Formula) Value {
	switch {
	case bare == "exists":
		return Bool(found)
	case m.words.Is(framework.Many, bare):
		// A query that needs nothing would find everything, so one for nobody needs what this path rules out.
		needs := cmp.Or(found, m.Logic.Not(m.pc))
		return &Opaque{Taint: FromCaller, Site: m.Site(), identity: true, list: true, present: true, class: q.class, needs: needs}
	case m.insists(name):
		m.raiseUnless(found, m.unseenConstant(m.lookupFault(name)), name+" raises unless it finds the caller")
		return m.Caller(q.class)
	}
	return m.branch(found, func() Value { return m.Caller(q.class) }, func() Value { return Nil{} })
}

func (m *Machine) lookupFault(name string) string {
	for _, lookup := range m.Profile.Lookups {
		if strings.HasSuffix(name, lookup.Suffix) {
			return lookup.Raises
		}
	}
	return m.protocol.MissingAttribute
}

func (m *Machine) namesCaller(o *Opaque) bool { return m.words.Is(framework.SessionUser, m.member(o)) }
