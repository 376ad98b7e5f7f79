package eval

import (
	"slices"
	"strconv"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file serves a language whose lists and maps are one type, the array, which is
// copied on assignment, and whose equality converts between types.

// itemsHook is the method by which an object gives the array that a loop over it sees.
const itemsHook = "whocan_items"

func loosePrimitives() map[string]Primitive {
	return map[string]Primitive{
		"arrayValues": each(func(m *Machine, a Args) Value {
			return m.Each(m.arrayOf(a.arg(0)), func(v Value) Value {
				if _, isMap := v.(*Map); isMap {
					return m.runPrimitive("values", With(v))
				}
				return v
			})
		}),
		"arrayPairs": each(func(m *Machine, a Args) Value {
			pairs := m.NewList()
			m.eachEntry(a.arg(0), func(key, v Value) { m.push(pairs, m.NewList(key, v)) })
			return pairs
		}),
		"toArray": each(func(m *Machine, a Args) Value {
			switch v := a.arg(0).(type) {
			case Nil:
				return m.NewList()
			case *List, *Map, *Opaque:
				return v
			default:
				return m.NewList(v)
			}
		}),
		"mergeArrays": each(mergeArrays),
		"withoutEntry": each(func(m *Machine, a Args) Value {
			if !isArray(a.arg(0)) {
				return a.arg(0)
			}
			return m.withEntry(m.asMap(a.At(0)), a.arg(1), missing{})
		}),
	}
}

func (m *Machine) arrayOf(v Value) Value {
	if m.marked(v, itemsHook) {
		return m.Invoke(v, itemsHook)
	}
	return v
}

// eachEntry calls f with each key and value of an array, under the condition that it is there.
func (m *Machine) eachEntry(array Value, f func(key, v Value)) {
	m.Each(m.arrayOf(array), func(array Value) Value {
		entries, isMap := array.(*Map)
		position := 0.0
		m.Iterate(array, func(v Value) {
			var key Value = position
			if position++; isMap && !IsUnknown(v) {
				key, v = v, m.valueAt(entries, v)
			} else if isMap || IsUnknown(array) {
				key = m.Unknown("a key", v)
			}
			f(key, v)
		})
		return Nil{}
	})
}

// asMap copies an array into a map.
func (m *Machine) asMap(array Value) *Map {
	copied := m.NewMap()
	if entries, ok := array.(*Map); ok {
		for i, key := range entries.entries.keys {
			copied.entries.put(m, key, entries.entries.values[i])
		}
		for i := 0; entries.overwrites != nil && i < len(entries.overwrites.keys); i++ {
			copied.overwritten().put(m, entries.overwrites.keys[i], entries.overwrites.values[i])
		}
		copied.Rest = entries.Rest
		return copied
	}
	for _, item := range m.items(array) {
		if rest, unknown := item.Value.(many); unknown {
			copied.Rest = rest.element
		} else {
			m.Under(item.When, func() { m.setItem(copied, nextKey(copied), item.Value) })
		}
	}
	return copied
}

func nextKey(entries *Map) (next float64) {
	for _, key := range entries.entries.keys {
		if position, ok := key.(float64); ok {
			next = max(next, position+1)
		}
	}
	return next
}

// mergeArrays joins arrays. A later entry replaces one with the same text as its key, and numbered ones are added.
func mergeArrays(m *Machine, a Args) Value {
	if len(a.Positional) == 1 && IsUnknown(a.At(0)) {
		return a.At(0)
	}
	if !slices.ContainsFunc(a.Positional, func(v Value) bool { return kindOf(v) == "map" }) {
		joined := m.NewList()
		for _, part := range a.all() {
			m.extend(joined, m.arrayOf(part))
		}
		return joined
	}
	merged := m.NewMap()
	for _, part := range a.all() {
		if entries, ok := part.(*Map); ok && entries.Rest != nil {
			// Its unknown entries may replace those before it, but none of its own.
			m.setItem(merged, entries.Rest, entries.Rest)
			known := m.asMap(entries)
			known.Rest, part = nil, known
		}
		m.eachEntry(part, func(key, v Value) {
			if kindOf(key) == "number" {
				key = nextKey(merged)
			}
			m.setItem(merged, key, v)
		})
	}
	return merged
}

// withEntry gives a copy of an array with one more entry, which comes last if the key is Nil.
func (m *Machine) withEntry(array, key, v Value) Value {
	switch kind := kindOf(array); {
	case key == (Nil{}) && (kind == "list" || array == Nil{}):
		list := m.copyOf(array)
		list.Items = append(list.Items, Alt{logic.True, v})
		return list
	case kind == "list", kind == "map", array == Nil{}:
		entries := m.asMap(array)
		if key == (Nil{}) {
			key = nextKey(entries)
		}
		m.setItem(entries, key, v)
		return entries
	}
	m.setItem(array, key, v)
	return array
}

// storeEntry runs an assignment to an element, by giving the variable a changed copy.
func (m *Machine) storeEntry(target *ir.Node, v Value) {
	array, key := m.Eval(target.A), m.Eval(target.B)
	if changed := m.Each(array, func(array Value) Value { return m.withEntry(array, key, v) }); changed != array {
		m.assign(target.A, changed)
	}
}

// looseIndex reads an entry, which is Nil if it is absent. It returns nil where the usual rules apply.
func (m *Machine) looseIndex(container, key Value) Value {
	if !m.protocol.Loose {
		return nil
	}
	switch c := container.(type) {
	case Nil:
		return c
	case *Map:
		return m.orElse(m.entry(c, key), func() Value { return Nil{} })
	case *List:
		position, numbered := key.(float64)
		absent := kindOf(key) == "string" || numbered && int(position) >= len(c.Items)
		if absent && !slices.ContainsFunc(c.Items, isMany) {
			return Nil{}
		}
	case *Opaque:
		// The caller's permissions may be kept as a map from their names to a mark.
		name, named := key.(string)
		if named && c.ofCaller() && m.grantKind(m.member(c)) == Permission && m.grantKind(name) != Permission && !m.words.Is(framework.Identifier, name) {
			return m.branch(m.Holds(Permission, name), func() Value { return &Opaque{Name: name, on: true, present: true} }, func() Value { return Nil{} })
		}
	}
	return nil
}

// looseBinary applies the operators that convert their operands, and returns nil for any other.
func (m *Machine) looseBinary(operator string, a, b Value) Value {
	switch {
	case !m.protocol.Loose:
	case operator == "==", operator == "is":
		return Bool(m.where(a, func(a Value) logic.Formula {
			return m.where(b, func(b Value) logic.Formula { return m.looselyEqual(a, b, operator == "is") })
		}))
	case operator == "+" && (mayBe(a, isArray) || mayBe(b, isArray)):
		return m.Each(a, func(a Value) Value { return m.Each(b, func(b Value) Value { return m.union(a, b) }) })
	}
	return nil
}

func isArray(v Value) bool { return kindOf(v) == "list" || kindOf(v) == "map" }

// union is an array with those entries of another whose keys it lacks.
func (m *Machine) union(a, b Value) Value {
	first, known := m.Elements(a)
	second, also := m.Elements(b)
	if known && also && kindOf(a) == "list" && kindOf(b) == "list" {
		return m.NewList(append(first, second[min(len(first), len(second)):]...)...)
	}
	union := m.asMap(b)
	m.update(union, m.asMap(a))
	return union
}

func (m *Machine) looselyEqual(a, b Value, strict bool) logic.Formula {
	if _, unknown := b.(*Opaque); unknown || a == (Nil{}) || kindOf(a) == "bool" {
		a, b = b, a
	}
	label, _ := m.Label(b)
	switch o, unknown := a.(*Opaque); {
	case !strict && (b == Nil{} || kindOf(b) == "bool"):
		return m.Equal(Bool(m.Truth(a)), Bool(m.Truth(b)))
	case b == "" && (unknown || !strict):
		return m.Logic.Not(m.Truth(a))
	case unknown && o.ofCaller() && (label == "0" || label == "1") && m.words.Is(framework.Flag, m.member(o)):
		return m.Equal(Bool(m.Truth(a)), BoolOf(label == "1"))
	case !strict && !unknown && kindOf(a) != kindOf(b) && label != "":
		text, _ := m.Label(a)
		_, err := strconv.ParseFloat(text, 64)
		return m.Logic.Or(formula(err == nil && text == label), m.Equal(a, b))
	}
	return m.Equal(a, b)
}
