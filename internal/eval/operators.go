package eval

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/logic"
)

// Truth is the condition under which a value counts as true.
func (m *Machine) Truth(v Value) logic.Formula {
	return m.where(v, func(v Value) logic.Formula {
		if m.messages && m.alwaysTrue(v) {
			return logic.True
		}
		switch v := v.(type) {
		case Bool:
			return logic.Formula(v)
		case Nil, missing:
			return logic.False
		case string:
			return formula(v != "" && (v != "0" || !m.protocol.Loose))
		case float64:
			return formula(v != 0)
		case *List, *Map:
			if m.prototypes {
				return logic.True
			}
			some := logic.False
			for _, item := range m.items(v) {
				if some = m.Logic.Or(some, m.presence(item)); some == logic.True {
					break
				}
			}
			return some
		case *Object:
			if answer := m.ownTruth(v); answer != nil {
				return m.Truth(answer)
			}
			return formula(!m.marked(v, emptyMark) && (!m.linked || m.enumValue(v) != 0.0))
		case *Opaque:
			if v.pending || v.list {
				return logic.True
			}
		case *External:
			if v.absence == absentMember {
				return m.Truth(asSetting(v))
			}
			if _, constant := m.Label(v); !constant {
				return logic.True
			}
		}
		if o, ok := asOpaque(v); ok {
			return m.opaqueTruth(o)
		}
		return logic.True
	})
}

// present is the condition under which a value that is no Choice is not Nil.
func (m *Machine) present(v Value) logic.Formula {
	switch v := v.(type) {
	case *Opaque:
		return m.opaquePresent(v)
	case *External:
		if v.absence == absentMember && !m.structs {
			return m.present(asSetting(v))
		}
	}
	return formula(v != Nil{})
}

// Equal is the condition under which two values are equal.
func (m *Machine) Equal(a, b Value) logic.Formula {
	return m.where(a, func(a Value) logic.Formula {
		return m.where(b, func(b Value) logic.Formula { return m.equal(a, b) })
	})
}

func (m *Machine) equal(a, b Value) logic.Formula {
	// Against another symbol or an unknown value, a member of an absent module is still known by its name.
	if _, symbol := a.(*External); symbol && !IsUnknown(b) && (!m.structs || isScalar(b)) {
		a = asSetting(a)
	} else if _, symbol := b.(*External); symbol && !IsUnknown(a) && (!m.structs || isScalar(a)) {
		b = asSetting(b)
	}
	if m.structs && (isZero(a) || isZero(b)) {
		return m.equalsZero(a, b)
	}
	if _, ok := b.(*Opaque); ok || b == (Nil{}) && a != b {
		if _, both := a.(*Opaque); !both || b == (Nil{}) {
			a, b = b, a
		}
	}
	if a == b {
		return logic.True
	}
	if a == (Nil{}) {
		return m.Logic.Not(m.present(b))
	}
	if b == (Nil{}) {
		return m.Logic.Not(m.present(a))
	}
	if m.declared && m.marked(b, equalsHook) {
		a, b = b, a
	}
	if m.declared && m.marked(a, equalsHook) {
		return m.Truth(m.Invoke(a, equalsHook, b))
	}
	if flag, ok := b.(Bool); ok {
		if number, ok := a.(float64); ok && m.protocol.NumericBools {
			return m.numberEqualsBool(number, flag)
		} else if kind := kindOf(a); kind != "bool" && kind != "opaque" {
			return logic.False
		}
		truth := m.Truth(a)
		return m.Logic.If(logic.Formula(flag), truth, m.Logic.Not(truth))
	}
	if o, ok := a.(*Opaque); ok {
		return m.opaqueEquals(o, b)
	}
	if m.protocol.Equals != "" {
		if same, asked := m.ownEquality(a, b); asked {
			return same
		}
	}
	m.compared(a, b, false)
	switch x := a.(type) {
	case Bool:
		if number, ok := b.(float64); ok && m.protocol.NumericBools {
			return m.numberEqualsBool(number, x)
		}
	case *List:
		if y, ok := b.(*List); ok {
			return m.equalLists(x, y)
		}
	case *Map:
		if y, ok := b.(*Map); ok && !m.linked && m.filled(y) == logic.False {
			return m.Logic.Not(m.filled(x))
		} else if ok && !m.linked && m.filled(x) == logic.False {
			return m.Logic.Not(m.filled(y))
		}
	case *Object:
		if y, ok := b.(*Object); ok && y.Constant != "" {
			// One constant may be another's second name.
			return formula(x.Class == y.Class && kindOf(m.enumValue(x)) == "number" && m.enumValue(x) == m.enumValue(y))
		}
		if y, ok := b.(*Object); ok && x.Class == y.Class && (x.unshared || y.unshared) && m.keyParts(x) != nil {
			return m.equalLists(m.keyParts(x), m.keyParts(y))
		}
		if m.marked(a, anonymousMark) && m.marked(b, anonymousMark) || m.structs && classOf(b) == x.Class && !x.Class.Library() && len(x.Class.Decl.Fields) == 0 {
			return logic.True
		}
	case *Bound:
		y, ok := b.(*Bound)
		return formula(ok && *x == *y)
	}
	left, ok := m.Label(a)
	right, also := m.Label(b)
	return formula(ok && also && left == right && (kindOf(a) == kindOf(b) || kindOf(a) != "number" && kindOf(b) != "number") || m.enumValue(a) == b || m.enumValue(b) == a)
}

func (m *Machine) enumValue(v Value) Value {
	if o, ok := v.(*Object); ok && o.Constant != "" && !m.declared {
		return o.fields.raw("value")
	}
	return missing{}
}

func (m *Machine) equalLists(a, b *List) logic.Formula {
	x, known := m.Elements(a)
	y, also := m.Elements(b)
	if !known || !also {
		return m.guess(m.Unknown("a list", a, b))
	}
	same := formula(len(x) == len(y))
	for i := 0; i < len(x) && same != logic.False && m.spend(); i++ {
		same = m.Logic.And(same, m.Equal(x[i], y[i]))
	}
	return same
}

// A PathWatcher is an Observer that wants to hear what the request's path is compared with.
type PathWatcher interface {
	Compared(a, b string, prefix bool)
	// Lacks is told that scanned code has found a text not to hold a part or, with atEnd, not to end with it.
	Lacks(text, part string, atEnd bool)
}

func (m *Machine) compared(a, b Value, prefix bool) {
	x, _ := a.(string)
	y, _ := b.(string)
	if watcher, ok := m.observer.(PathWatcher); ok && x != "" && y != "" {
		watcher.Compared(x, y, prefix)
	}
}

// comparedWithKeys counts scanned code's search of a map for a path as a comparison with each key.
func (m *Machine) comparedWithKeys(entries *Map, key Value) {
	if text, _ := key.(string); strings.HasPrefix(text, "/") && m.InRequest() && !m.frame.scope.file.Library {
		for _, other := range entries.entries.keys {
			m.compared(text, other, false)
		}
	}
}

// holdsPart is has(text, part), of which a PathWatcher hears if it is false.
func (m *Machine) holdsPart(has func(text, part string) bool, text, part string, atEnd bool) logic.Formula {
	holds := has(text, part)
	if watcher, ok := m.observer.(PathWatcher); ok && !holds && m.ownFrame() != nil {
		watcher.Lacks(text, part, atEnd)
	}
	return formula(holds)
}

func (m *Machine) binary(operator string, a, b Value) Value {
	if v := m.looseBinary(operator, a, b); v != nil {
		return v
	}
	switch operator {
	case "==", "is":
		if column, ok := a.(*Opaque); ok && operator == "==" && m.bounded && !m.linked && column.subject != nil && column.Taint == FromSetup && m.open(column.subject) {
			condition := m.Unknown(column.Name, b) // A model's column makes a part of a query.
			condition.subject = column.subject
			return condition
		}
		if operator == "is" && m.protocol.Equals != "" {
			return Bool(m.identical(a, b))
		}
		return Bool(m.Equal(a, b))
	case "in":
		return Bool(m.contains(b, a))
	}
	return m.Each(a, func(a Value) Value {
		return m.Each(b, func(b Value) Value {
			if result := m.arithmetic(operator, a, b); result != nil {
				return result
			}
			if method := m.overloadedOperator(operator, a); method != nil {
				return m.Call(method, With(b))
			}
			if method := m.overloadedOperator(operator, b); method != nil && (operator == "&" || operator == "|") {
				return m.Call(method, With(a))
			}
			return m.Unknown(cmp.Or(typeName(a), typeName(b)), a, b)
		})
	})
}

func (m *Machine) overloadedOperator(operator string, operand Value) Value {
	name := m.protocol.Operators[operator]
	var method Value = missing{}
	switch operand := operand.(type) {
	case *Object:
		method = m.lookup(operand, name)
	case *Class:
		// An operator on a class is its metaclass's, which a summary declares as a class method.
		method = m.lookup(operand, name)
	}
	if _, ok := method.(*Bound); !ok || name == "" {
		return nil
	}
	return method
}

func (m *Machine) arithmetic(operator string, a, b Value) Value {
	if m.linked {
		if bits := m.grantBits(operator, a, b); bits != nil {
			return bits
		}
		a, b = m.operand(a, b), m.operand(b, a)
	}
	x, isNumber := a.(float64)
	y, alsoNumber := b.(float64)
	p, isBool := a.(Bool)
	q, alsoBool := b.(Bool)
	switch {
	case isNumber && alsoNumber:
		return calculate(operator, x, y)
	case operator == "&" && isBool && alsoBool:
		return Bool(m.Logic.And(logic.Formula(p), logic.Formula(q)))
	case operator == "|" && isBool && alsoBool:
		return m.or(p, q)
	case strings.ContainsAny(operator, "<>") && len(strings.Trim(operator, "=")) == 1:
		return m.order(operator, a, b)
	case m.linked && (operator != "+" || !isText(a) && !isText(b)):
		return nil
	case operator == "%" && kindOf(a) == "string":
		return m.percentFormat(a.(string), b)
	case operator == "+" && (isText(a) || isText(b)):
		return m.concat(a, b)
	case (operator == "+" || operator == "|") && (kindOf(a) == "list" || kindOf(b) == "list"):
		joined := m.NewList()
		m.extend(joined, a)
		m.extend(joined, b)
		return joined
	case operator == "|" && kindOf(a) == "map":
		joined := m.NewMap()
		m.update(joined, a)
		m.update(joined, b)
		return joined
	case operator == "&" && (kindOf(a) == "list" || kindOf(b) == "list"):
		return m.intersect(a, b)
	}
	return nil
}

func isText(v Value) bool {
	o, _ := v.(*Opaque)
	return kindOf(v) == "string" || o != nil && o.Text != ""
}

func (m *Machine) order(operator string, a, b Value) Value {
	if x, y := m.enumValue(a), m.enumValue(b); kindOf(x) == "number" && kindOf(y) == "number" {
		return calculate(operator, x.(float64), y.(float64))
	}
	if m.prototypes && (a == Nil{} || b == Nil{}) {
		return False
	}
	if o, ok := a.(*Opaque); ok {
		return Bool(m.opaqueOrder(o, operator, b))
	}
	if o, ok := b.(*Opaque); ok {
		return Bool(m.opaqueOrder(o, mirrored.Replace(operator), a))
	}
	return nil
}

func calculate(operator string, x, y float64) Value {
	var result float64
	switch operator {
	case "<":
		return BoolOf(x < y)
	case "<=":
		return BoolOf(x <= y)
	case ">":
		return BoolOf(x > y)
	case ">=":
		return BoolOf(x >= y)
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "|":
		result = float64(int64(x) | int64(y))
	case "&":
		result = float64(int64(x) & int64(y))
	case "<<":
		result = x * math.Exp2(y)
	default:
		return nil
	}
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return nil
	}
	return result
}

func (m *Machine) unary(operator string, v Value) Value {
	return m.Each(v, func(v Value) Value {
		if number, ok := v.(float64); ok && operator == "-" {
			return -number
		} else if ok && operator == "~" {
			return -number - 1
		}
		if operator == "typeof" {
			return m.kindName(v)
		}
		if method := m.overloadedOperator(operator, v); method != nil && operator == "~" {
			return m.Call(method, Args{})
		}
		return m.Unknown(typeName(v), v)
	})
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// TextOf is a value as text, with a Hole for each part that is not known.
func (m *Machine) TextOf(v Value) string {
	switch v := v.(type) {
	case *Opaque:
		return cmp.Or(v.Text, Hole)
	case *External:
		return Hole
	case Nil:
		if m.structs || m.sigils || m.messages {
			return ""
		}
	}
	if label, ok := m.Label(v); ok {
		return label
	}
	return Hole
}

// Text makes a string, or an unknown value if the text has holes.
func (m *Machine) Text(text string, from ...Value) Value {
	if len(text) > maxText {
		text = Hole
	}
	if !strings.Contains(text, Hole) {
		return text
	}
	o := m.Unknown("", from...)
	for _, v := range from {
		o.Name = cmp.Or(o.Name, typeName(v))
	}
	if o.Text = strings.ReplaceAll(text, Hole+Hole, Hole); m.Trace != nil {
		m.traceText(o, from)
	}
	if o.Taint == FromCaller {
		o.Name = ""
	} else if o.Name == "" && m.bounded && !m.InRequest() {
		o.Name = "the text" + Place(o.Site)
	}
	return o
}

func (m *Machine) concat(a, b Value) Value {
	return m.Each(a, func(a Value) Value {
		return m.Each(b, func(b Value) Value {
			if _, unknown := b.(*Opaque); unknown && a == "" {
				return b
			}
			return m.Text(m.TextOf(a)+m.TextOf(b), a, b)
		})
	})
}

// mirrored turns a comparison round.
var mirrored = strings.NewReplacer("<", ">", ">", "<")
