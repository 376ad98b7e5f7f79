package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/logic"
)

// merge makes one value of alternatives whose conditions exclude one another.
func (m *Machine) merge(alts []Alt) Value {
	if len(alts) == 1 {
		return alts[0].Value
	}
	if !slices.ContainsFunc(alts, func(alt Alt) bool { return alt.Value != Nil{} }) {
		return Nil{}
	}
	merged := make([]Alt, 0, 4)
	for _, alt := range alts {
		if choice, ok := alt.Value.(*Choice); ok {
			for _, inner := range choice.Alts {
				merged = m.addAlt(merged, Alt{m.Logic.And(alt.When, inner.When), inner.Value})
			}
		} else {
			merged = m.addAlt(merged, alt)
		}
	}
	switch {
	case len(merged) == 0:
		return Nil{}
	case len(merged) == 1:
		return merged[0].Value
	case len(merged) > maxAlts && m.bounded:
		return m.collapse(slices.Clone(merged))
	case len(merged) > maxAlts:
		return m.Unknown(collapsed, &Choice{slices.Clone(merged)})
	}
	return &Choice{slices.Clone(merged)}
}

// collapsed names the unknown value that stands for too many alternatives.
const collapsed = "a value with too many possibilities"

// collapse makes one unknown value of too many alternatives, except that where it is Nil stays known.
func (m *Machine) collapse(alts []Alt) Value {
	absent, others, failures, present := logic.False, logic.False, m.structs, true
	for _, alt := range alts {
		if alt.Value == (Nil{}) || alt.Value == (missing{}) {
			absent = m.Logic.Or(absent, alt.When)
			continue
		}
		o, unknown := alt.Value.(*Opaque)
		others, failures, present = m.Logic.Or(others, alt.When), failures && m.isFailure(alt.Value), present && (!unknown || o.present || o.identity)
	}
	rest := m.Unknown(collapsed, &Choice{alts})
	if rest.present = present && !m.structs; failures {
		rest = m.newFailure(unfinishedFailure)
	}
	return m.merge([]Alt{{absent, Nil{}}, {others, rest}})
}

// loosen gives the alternatives of a value that set-up code has stored under many conditions one new condition each.
// Every request that reads the value would otherwise carry all that it depended on.
func (m *Machine) loosen(v Value) Value {
	const most = 8
	choice, ok := v.(*Choice)
	if !ok || !slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return len(m.Logic.Atoms(alt.When)) > most }) {
		return v
	}
	alts, rest := slices.Clone(choice.Alts), logic.True
	for i := range alts {
		if list, ok := alts[i].Value.(*List); ok {
			// Its elements would otherwise keep the old condition.
			m.Resume(alts[i].When, func() {
				items := m.items(list)
				alts[i].Value, m.pc = &List{Items: items, Site: list.Site, growable: list.growable, tuple: list.tuple}, logic.False
			})
		}
		if alts[i].When = rest; i < len(alts)-1 {
			alts[i].When = m.Logic.And(rest, m.Undecided("it depends on a value that set-up code changes in too many ways", m.Site()))
		}
		rest = m.Logic.Without(rest, alts[i].When)
	}
	return &Choice{alts}
}

func (m *Machine) addAlt(alts []Alt, alt Alt) []Alt {
	if alt.When == logic.False {
		return alts
	}
	for i, old := range alts {
		a, oldIsBool := old.Value.(Bool)
		b, newIsBool := alt.Value.(Bool)
		switch {
		case oldIsBool && newIsBool:
			alts[i].Value = Bool(m.Logic.If(alt.When, logic.Formula(b), logic.Formula(a)))
		case old.Value != alt.Value && sameRecord(old.Value, alt.Value):
			first := old.Value.(*Object)
			both := *first // It stands where either did.
			both.fields = table[string]{keys: slices.Clone(first.fields.keys), values: slices.Clone(first.fields.values), epoch: m.epoch, born: m.Logic.Or(old.When, alt.When)}
			alts[i].Value = &both
		case old.Value != alt.Value && sameTuples(old.Value, alt.Value):
			alts[i].Value = m.mergeTuples(old, alt)
		case old.Value != alt.Value && !interchangeable(old.Value, alt.Value):
			continue
		case old.Value != alt.Value:
			// Neither one's tests may be taken to hold of the other.
			both := old.Value.(*Opaque).blank()
			both.failure, both.present = old.Value.(*Opaque).failure, old.Value.(*Opaque).present
			alts[i].Value = both
		}
		alts[i].When = m.Logic.Or(old.When, alt.When)
		return alts
	}
	return append(alts, alt)
}

// narrow drops the alternatives of a value that the current path rules out.
func (m *Machine) narrow(v Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return v
	}
	impossible := func(alt Alt) bool { return !m.Logic.Meets(m.pc, alt.When) }
	if !slices.ContainsFunc(choice.Alts, impossible) {
		return v
	}
	return m.merge(slices.DeleteFunc(slices.Clone(choice.Alts), impossible))
}

// Each runs f on each alternative of a value, under its condition, and merges the results.
func (m *Machine) Each(v Value, f func(Value) Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return f(v)
	}
	start, end := m.pc, logic.False
	results := make([]Alt, 0, 4)
	for _, alt := range choice.Alts {
		if m.pc = m.Logic.And(start, alt.When); m.pc != logic.False {
			result := f(alt.Value)
			results = append(results, Alt{m.pc, result})
			end = m.Logic.Or(end, m.pc)
		}
	}
	m.pc = end
	return m.merge(results)
}

// branch runs then where a condition holds and otherwise elsewhere, and merges their values.
func (m *Machine) branch(condition logic.Formula, then, otherwise func() Value) Value {
	start, yes := m.pc, m.Logic.And(m.pc, condition)
	switch yes {
	case start:
		return then()
	case logic.False:
		return otherwise()
	}
	no := m.Logic.Without(start, condition)
	m.pc = yes
	a := Alt{Value: then()}
	a.When, m.pc = m.pc, no
	b := Alt{Value: otherwise()}
	if b.When, m.pc = m.pc, start; a.When != yes || b.When != no {
		m.pc = m.Logic.Or(a.When, b.When)
	}
	return m.merge([]Alt{a, b})
}

// mayBe reports whether a value, or any of its alternatives, passes a test. Unlike where, it ignores the current path.
func mayBe(v Value, test func(Value) bool) bool {
	if choice, ok := v.(*Choice); ok {
		return slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return mayBe(alt.Value, test) })
	}
	return test(v)
}

// where is the condition under which a value satisfies a test of its alternatives.
func (m *Machine) where(v Value, test func(Value) logic.Formula) logic.Formula {
	choice, ok := v.(*Choice)
	if !ok {
		return test(v)
	}
	holds := logic.False
	m.Each(choice, func(alt Value) Value {
		result := test(alt)
		holds = m.Logic.Or(holds, m.Logic.And(m.pc, result))
		return Nil{}
	})
	return m.simplify(holds)
}

// simplify replaces a formula that the current path decides by a constant.
func (m *Machine) simplify(f logic.Formula) logic.Formula {
	switch {
	case !m.Logic.Meets(m.pc, f):
		return logic.False
	case m.Logic.Implies(m.pc, f):
		return logic.True
	}
	return f
}

// orElse replaces the missing alternatives of a slot's value.
func (m *Machine) orElse(v Value, fallback func() Value) Value {
	switch v := v.(type) {
	case missing:
		return fallback()
	case *Choice:
		if slices.ContainsFunc(v.Alts, func(alt Alt) bool { return alt.Value == missing{} }) {
			return m.Each(v, func(alt Value) Value { return m.orElse(alt, fallback) })
		}
	}
	return v
}

func formula(b bool) logic.Formula { return logic.Formula(BoolOf(b)) }
