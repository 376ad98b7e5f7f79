package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file asks objects the questions that a language lets them answer for themselves.

// callReserved calls a method that the language reserves, if a value's class has it, and otherwise returns nil.
func (m *Machine) callReserved(v Value, name string, args ...Value) (result Value) {
	o, ok := v.(*Object)
	if !ok || name == "" {
		return nil
	}
	method, ok := m.classAttr(m.Order(o.Class), name).(*Func)
	if !ok {
		return nil
	}
	return m.Call(m.bind(method, o, o.Class), With(args...))
}

// ownTruth is what an object says of its truth, or else of its length. It returns nil if it says neither.
func (m *Machine) ownTruth(o *Object) Value {
	answer := m.callReserved(o, m.protocol.Truth)
	if answer == nil {
		answer = m.callReserved(o, m.protocol.Length)
	}
	if answer != nil && mayBe(answer, func(v Value) bool { return classOf(v) != nil && !IsUnknown(v) }) {
		return m.Unknown("the truth of "+o.Class.Decl.Name, o) // The language allows no object here.
	}
	return answer
}

// ownEquality asks each of two values whether it equals the other, and reports whether either was asked.
func (m *Machine) ownEquality(a, b Value) (same logic.Formula, asked bool) {
	for _, pair := range [][2]Value{{a, b}, {b, a}} {
		if answer := m.callReserved(pair[0], m.protocol.Equals, pair[1]); answer != nil {
			same, asked = m.where(answer, func(v Value) logic.Formula {
				if e, ok := v.(*External); ok && e.Name == m.protocol.Declined {
					return logic.False
				}
				return m.Truth(v)
			}), true
			if classOf(a) == classOf(b) || same != logic.False {
				break
			}
		}
	}
	return same, asked
}

// identical is Equal without the answers of objects, and without taking a Bool for a number.
func (m *Machine) identical(a, b Value) logic.Formula {
	return m.where(a, func(a Value) logic.Formula {
		return m.where(b, func(b Value) logic.Formula {
			x, y := kindOf(a), kindOf(b)
			if x != y && isScalar(a) && isScalar(b) || a != b && x != "opaque" && y != "opaque" && (m.answersEquality(a) || m.answersEquality(b)) {
				return logic.False
			}
			return m.equal(a, b)
		})
	})
}

func (m *Machine) answersEquality(v Value) bool {
	o, ok := v.(*Object)
	return ok && isFunction(m.classAttr(m.Order(o.Class), m.protocol.Equals))
}

// numberEqualsBool compares the two in a language where a Bool is 1 or 0.
func (m *Machine) numberEqualsBool(number float64, flag Bool) logic.Formula {
	return m.Logic.If(logic.Formula(flag), formula(number == 1), formula(number == 0))
}

// isAbstractly reports whether a known value is of a standard type without deriving from it.
func (m *Machine) isAbstractly(v Value, typ string) bool {
	abstract, ok := m.protocol.Abstract[typ]
	if o, isObject := v.(*Object); isObject || !ok {
		return abstract.Method != "" && m.classAttr(m.Order(o.Class), abstract.Method) != missing{}
	} else if isFunction(v) {
		return slices.Contains(abstract.Kinds, "function")
	}
	return slices.Contains(abstract.Kinds, kindOf(v))
}

// sameFields compares two objects of one class by the fields that it declares.
func sameFields(m *Machine, a Args) Value {
	class, same := classOf(a.arg(0)), logic.True
	if class == nil || class != classOf(a.arg(1)) {
		return False
	}
	var fields []*ir.Var
	for _, c := range m.Order(class) {
		fields = append(fields, c.Decl.Fields...)
	}
	for i := 0; i < len(fields) && same != logic.False && m.spend(); i++ {
		same = m.Logic.And(same, m.Equal(m.Attr(a.At(0), fields[i].Name), m.Attr(a.At(1), fields[i].Name)))
	}
	return Bool(same)
}
