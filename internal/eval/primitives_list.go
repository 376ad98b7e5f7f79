package eval

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A stream is a list here, and an optional value is a list of at most one element.
func listPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"listOf":    whole(func(m *Machine, a Args) Value { return m.copyOf(m.gather(a.Positional, a.Rest)) }),
		"toList":    each(toList),
		"optional":  whole(func(m *Machine, a Args) Value { return m.optional(a.arg(0)) }),
		"joinLists": whole(joinLists),
		"appended":  whole(appended),
		"flatten":   each(flatten),
		// newList is toList for a list that code may add to.
		"newList": each(func(m *Machine, a Args) Value {
			list := toList(m, a).(*List)
			list.growable = true
			return list
		}),
		"removeWhere": changing(func(m *Machine, list *List, a Args) { m.drop(list, m.predicate(a)) }),
		"removeAll":   changing(func(m *Machine, list *List, a Args) { m.drop(list, m.memberOf(a.arg(1))) }),
		"retainAll": changing(func(m *Machine, list *List, a Args) {
			m.drop(list, func(v Value) logic.Formula { return m.Logic.Not(m.contains(a.arg(1), v)) })
		}),
		"replaceEach": changing(func(m *Machine, list *List, a Args) {
			m.splice(list, nil, nil, m.runPrimitive("map", a))
		}),
		"replaceAt": changing(func(m *Machine, list *List, a Args) { m.setItem(list, a.arg(1), a.arg(2)) }),
		"prepend":   changing(func(m *Machine, list *List, a Args) { m.splice(list, 0.0, 0.0, m.NewList(a.arg(1))) }),
		// placed gives a list the place that evidence should point to for it.
		"placed": each(func(_ *Machine, a Args) Value {
			if list, ok := a.At(0).(*List); ok {
				list.Site, _ = a.At(1).(matrix.Location)
			}
			return a.arg(0)
		}),
		"length":      each(length),
		"isEmpty":     whole(func(m *Machine, a Args) Value { return Bool(m.Logic.Not(m.Truth(a.arg(0)))) }),
		"truth":       whole(func(m *Machine, a Args) Value { return Bool(m.Truth(a.arg(0))) }),
		"contains":    whole(func(m *Machine, a Args) Value { return Bool(m.contains(a.arg(0), a.arg(1))) }),
		"containsAll": whole(func(m *Machine, a Args) Value { return m.forAll(a.arg(1), m.memberOf(a.arg(0))) }),
		"within":      whole(func(m *Machine, a Args) Value { return m.forAll(a.arg(0), m.memberOf(a.arg(1))) }),
		"intersect":   each(func(m *Machine, a Args) Value { return m.intersect(a.arg(0), a.arg(1)) }),
		"difference": each(func(m *Machine, a Args) Value {
			rest := m.NewList()
			m.Iterate(a.arg(0), func(v Value) { m.Add(rest, m.Logic.Not(m.contains(a.arg(1), v)), v) })
			return rest
		}),
		"disjoint": each(func(m *Machine, a Args) Value { return Bool(m.Logic.Not(m.Truth(m.intersect(a.arg(0), a.arg(1))))) }),
		"append":   changing(appendTo),
		"extend":   changing(func(m *Machine, list *List, a Args) { m.extend(list, m.gatherAny(a.rest().Positional)) }),
		"insert":   changing(func(m *Machine, list *List, a Args) { m.splice(list, a.arg(1), a.arg(1), m.NewList(a.arg(2))) }),
		"remove":   changing(remove),
		"clear":    changing(func(m *Machine, list *List, _ Args) { m.splice(list, nil, nil, Nil{}) }),
		"indexOf":  each(indexOf),
		"element":  each(element),
		"pop":      each(pop),
		"orElse":   each(func(m *Machine, a Args) Value { return m.firstOr(a.arg(0), func() Value { return a.arg(1) }) }),
		"orElseGet": each(func(m *Machine, a Args) Value {
			return m.firstOr(a.arg(0), func() Value { return m.Call(a.arg(1), Args{}) })
		}),
		"orRaise": each(orRaise),
		"reversed": each(func(m *Machine, a Args) Value {
			list := m.copyOf(a.arg(0))
			slices.Reverse(list.Items)
			return list
		}),
		"sortedBy":  each(sortedBy),
		"enumerate": each(enumerate),
		"range":     each(numbers),
		"any":       whole(func(m *Machine, a Args) Value { return m.forSome(a.arg(0), m.predicate(a)) }),
		"all":       whole(func(m *Machine, a Args) Value { return m.forAll(a.arg(0), m.predicate(a)) }),
		"none": whole(func(m *Machine, a Args) Value {
			return Bool(m.Logic.Not(logic.Formula(m.forSome(a.arg(0), m.predicate(a)))))
		}),
		"map":     transforming(func(m *Machine, into *List, _, result Value) { m.extend(into, m.optional(result)) }),
		"flatMap": transforming(func(m *Machine, into *List, _, result Value) { m.extend(into, result) }),
		"filter":  transforming(func(m *Machine, into *List, v, result Value) { m.Add(into, m.Truth(result), v) }),
		"forEach": transforming(func(*Machine, *List, Value, Value) {}),
	}
}

func (m *Machine) copyOf(v Value) *List {
	list := m.NewList()
	list.Items = m.items(v)
	return list
}

func toList(m *Machine, a Args) Value {
	switch v := a.arg(0).(type) {
	case float64, string:
		return m.NewList() // A capacity.
	case *List:
		list := m.copyOf(v)
		list.Site = v.Site
		return list
	default:
		return m.copyOf(v)
	}
}

func (m *Machine) optional(v Value) *List {
	list := m.NewList()
	m.Each(v, func(v Value) Value {
		m.Add(list, m.present(v), v)
		return Nil{}
	})
	return list
}

// flatten replaces each list in a list by its elements.
func flatten(m *Machine, a Args) Value {
	flat := m.NewList()
	for _, item := range m.items(a.arg(0)) {
		m.Under(item.When, func() {
			m.Each(item.Value, func(v Value) Value {
				if kindOf(v) == "list" {
					m.extend(flat, v)
				} else {
					m.push(flat, v)
				}
				return Nil{}
			})
		})
	}
	return flat
}

func length(m *Machine, a Args) Value {
	switch v := a.arg(0).(type) {
	case string:
		return float64(len(v))
	case *List, *Map:
		if items, known := m.Elements(v); known {
			return float64(len(items))
		}
		count := m.Unknown("a length", v)
		count.needs = m.Truth(v)
		m.ask(count, truthTest{}, func() logic.Formula { return count.needs })
		return count
	case *Opaque:
		return v.attr("size")
	case *Object:
		return m.callReserved(v, m.protocol.Length)
	case Nil:
		if m.structs {
			return 0.0
		}
	}
	return nil
}

// changing makes a primitive that changes the list that is its first argument.
func changing(change func(m *Machine, list *List, a Args)) Primitive {
	return whole(func(m *Machine, a Args) Value {
		return m.Each(a.arg(0), func(v Value) Value {
			if list, ok := v.(*List); ok {
				change(m, list, a)
			}
			return Nil{}
		})
	})
}

func appendTo(m *Machine, list *List, a Args) {
	if len(a.Positional) > 2 {
		m.splice(list, a.At(1), a.At(1), m.NewList(a.At(2)))
	} else {
		m.push(list, a.arg(1))
	}
}

func remove(m *Machine, list *List, a Args) {
	m.drop(list, func(v Value) logic.Formula { return m.Equal(v, a.arg(1)) })
}

// drop takes the known elements that pass a test out of a list.
func (m *Machine) drop(list *List, test func(Value) logic.Formula) {
	items := slices.Clone(list.Items)
	for i, item := range items {
		if !isMany(item) && m.spend() {
			items[i].When = m.Logic.Without(item.When, m.Logic.And(m.pc, test(item.Value)))
		}
	}
	m.edit(list)
	list.Items = slices.DeleteFunc(items, isGone)
}

func indexOf(m *Machine, a Args) Value {
	if o, ok := a.At(1).(*Opaque); ok && o.Taint == FromCaller && m.grantKind(o.Name) != Trait {
		// Roles are often ranked by their places in a list.
		if roles, known := m.Elements(a.arg(0)); known && len(roles) < maxAlts {
			var place Value = -1.0
			for i, role := range roles {
				holds := m.Equal(o, role)
				place = m.merge([]Alt{{holds, float64(i)}, {m.Logic.Not(holds), place}})
			}
			return place
		}
	}
	if list, ok := a.At(0).(*List); ok {
		if i := slices.IndexFunc(list.Items, func(item Alt) bool { return item.Value == a.At(1) }); i >= 0 {
			return float64(i)
		}
	}
	return nil
}

func element(m *Machine, a Args) Value {
	if len(a.Positional) < 2 {
		return orRaise(m, a)
	}
	return m.index(a.At(0), a.At(1))
}

func pop(m *Machine, a Args) Value {
	list, ok := a.At(0).(*List)
	if !ok {
		return nil
	}
	position, given := a.At(1).(float64)
	if !given {
		position = -1
	}
	v := m.element(list, position)
	m.splice(list, position, upperBound(position), Nil{})
	return v
}

// firstOr is the first element of a list. An unknown value stands for its own content.
func (m *Machine) firstOr(v Value, fallback func() Value) Value {
	if o, ok := v.(*Opaque); ok {
		// Only an audit asks what is answered when a record that the request selects is absent.
		if o.needs == logic.False && (m.Trace == nil || o.Taint&FromRequest == 0) {
			return o
		}
		return m.branch(m.opaqueTruth(o), func() Value { return one(many{o}) }, fallback)
	}
	return m.branch(m.Truth(v), func() Value { return m.element(m.copyOf(v), 0.0) }, fallback)
}

func orRaise(m *Machine, a Args) Value {
	return m.firstOr(a.arg(0), func() Value {
		exception := Value(&External{})
		if len(a.Positional) > 1 {
			exception = m.Call(a.At(1), Args{})
		}
		m.raiseUnless(logic.False, exception, "this fails unless a value is present")
		return m.Unknown("an absent value")
	})
}

// sortedBy orders a list by the number that a function gives for each element. One that is not known counts as 0.
func sortedBy(m *Machine, a Args) Value {
	list, keys := m.copyOf(a.arg(0)), map[Value]float64{}
	for _, item := range list.Items {
		m.Under(item.When, func() { keys[item.Value], _ = m.Call(a.arg(1), With(one(item.Value))).(float64) })
	}
	slices.SortStableFunc(list.Items, func(x, y Alt) int { return cmp.Compare(keys[x.Value], keys[y.Value]) })
	return list
}

func enumerate(m *Machine, a Args) Value {
	pairs := m.NewList()
	_, known := m.Elements(a.arg(0))
	i := 0.0
	m.Iterate(a.arg(0), func(v Value) {
		var position Value = i
		if i++; !known || len(a.all()) > 1 {
			position = m.Unknown("a position", v)
		}
		m.push(pairs, m.NewList(position, v))
	})
	return pairs
}

func numbers(m *Machine, a Args) Value {
	const most = 64
	from, ok := a.At(0).(float64)
	to, ranged := a.At(1).(float64)
	if len(a.Positional) == 1 {
		from, to, ranged = 0, from, true
	}
	if !ok || !ranged || len(a.Positional) > 2 || to-from > most {
		return nil
	}
	list := m.NewList()
	for i := range int(to - from) {
		m.push(list, from+float64(i))
	}
	return list
}

func (m *Machine) memberOf(container Value) func(Value) logic.Formula {
	return func(v Value) logic.Formula { return m.contains(container, v) }
}

// predicate is the function in a primitive's second argument, or else plain truth.
func (m *Machine) predicate(a Args) func(Value) logic.Formula {
	if len(a.Positional) < 2 {
		return m.Truth
	}
	return func(v Value) logic.Formula { return m.Truth(m.Call(a.At(1), With(v))) }
}

// forSome is where an element passes a test. Those after the first that does are not tested, so their tests cannot raise.
func (m *Machine) forSome(items Value, test func(Value) logic.Formula) Bool {
	holds := logic.False
	m.Iterate(items, func(v Value) {
		m.Under(m.Logic.Not(holds), func() {
			passes := test(v)
			holds = m.Logic.Or(holds, m.Logic.And(m.pc, passes))
		})
	})
	return Bool(m.simplify(holds))
}

func (m *Machine) forAll(items Value, test func(Value) logic.Formula) Bool {
	fails := m.forSome(items, func(v Value) logic.Formula { return m.Logic.Not(test(v)) })
	return Bool(m.Logic.Not(logic.Formula(fails)))
}

// transforming makes a primitive that calls its second argument with each element of its first.
func transforming(keep func(m *Machine, into *List, v, result Value)) Primitive {
	return each(func(m *Machine, a Args) Value {
		switch a.At(1).(type) {
		case *Func, *Bound, *Builtin, *Class:
		default:
			return nil
		}
		into := m.NewList()
		entries, isMap := a.At(0).(*Map)
		m.Iterate(a.At(0), func(v Value) {
			args := With(v)
			if isMap && m.declared {
				args = With(v, m.valueAt(entries, v))
			}
			keep(m, into, v, m.Call(a.At(1), args))
		})
		if _, known := m.Elements(a.At(0)); !known && !m.InRequest() {
			// What set-up code makes of an unknown list is as unknown as that was.
			for i, item := range into.Items {
				if o, ok := item.Value.(*Opaque); ok {
					into.Items[i].Value = many{o}
				}
			}
		}
		return into
	})
}

func joinLists(m *Machine, a Args) Value {
	joined := m.NewList()
	for _, part := range a.Positional {
		m.extend(joined, m.gatherAny([]Value{part}))
	}
	return joined
}

// appended is appended(list, items): a new list of both. Set-up code grows long tables so, one
// entry at a time, and there the new list takes over the room of the old one.
func appended(m *Machine, a Args) Value {
	list, plain := a.At(0).(*List)
	if !plain || m.InRequest() || m.pc != logic.True || list.epoch != 0 || len(list.Items) < indexFrom || len(list.Items) >= maxItems {
		return joinLists(m, With(m.Each(a.arg(0), func(v Value) Value { return toList(m, With(v)) }), a.arg(1)))
	}
	if list.used == nil || *list.used != len(list.Items) {
		list.Items, list.used = slices.Clone(list.Items), new(len(list.Items))
	}
	longer := m.NewList()
	longer.Items, longer.used = append(list.Items, m.items(a.arg(1))...), list.used //nolint:gocritic // The two share an array on purpose.
	*longer.used = len(longer.Items)
	return longer
}
