package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// NewList makes a list whose elements are all present.
func (m *Machine) NewList(values ...Value) *List {
	list := &List{Site: m.Site(), epoch: m.epoch, Items: make([]Alt, len(values))}
	for i, v := range values {
		list.Items[i] = Alt{logic.True, v}
	}
	return list
}

// NewMap makes an empty map.
func (m *Machine) NewMap() *Map { return &Map{entries: newTable[Value](m)} }

// edit readies a list for a change, which is undone if a request makes it to set-up code's list.
func (m *Machine) edit(list *List) {
	if list.used != nil {
		list.Items, list.used = slices.Clone(list.Items), nil
	}
	if old := list.Items; m.undoes(list.epoch, nil) {
		m.undo = append(m.undo, func() { list.Items = old })
		list.Items = slices.Clone(old)
	}
}

func (m *Machine) push(list *List, v Value) {
	if len(list.Items) >= maxItems {
		m.abandon()
	}
	if m.pc != logic.False {
		m.edit(list)
		list.Items = append(list.Items, Alt{m.pc, v})
	}
}

// Add appends a value that is present where a condition holds.
func (m *Machine) Add(list *List, when logic.Formula, v Value) {
	m.Under(when, func() { m.push(list, v) })
}

func (m *Machine) extend(list *List, from Value) {
	for _, item := range m.items(from) {
		if m.spend() {
			m.Add(list, item.When, item.Value)
		}
	}
}

// items lists what iterating over a value may yield on this path. Conditions that
// the path implies are True.
func (m *Machine) items(v Value) []Alt {
	var items []Alt
	add := func(when logic.Formula, v Value) {
		if when = m.simplify(when); when != logic.False {
			items = append(items, Alt{when, v})
		}
	}
	switch v := v.(type) {
	case *List:
		items = make([]Alt, 0, len(v.Items))
		for _, item := range v.Items {
			add(item.When, item.Value)
		}
	case *Map:
		for i, key := range v.entries.keys {
			add(m.where(v.entries.values[i], func(alt Value) logic.Formula { return formula(alt != missing{}) }), key)
		}
		if v.Rest != nil {
			add(logic.True, many{v.Rest})
		}
	case *Choice:
		for _, alt := range v.Alts {
			// Lists that were made by adding to one list share its elements, and each of those comes once.
			next := 0
			for _, item := range m.items(alt.Value) {
				when := m.Logic.And(alt.When, item.When)
				switch shared := slices.IndexFunc(items[next:], func(other Alt) bool { return other.Value == item.Value }); {
				case !m.structs:
					add(when, item.Value)
				case shared >= 0:
					next += shared + 1
					items[next-1].When = m.simplify(m.Logic.Or(items[next-1].When, when))
				case m.simplify(when) != logic.False:
					items, next = slices.Insert(items, next, Alt{m.simplify(when), item.Value}), next+1
				}
			}
		}
	case *Class:
		return m.constantsOf(v)
	case Nil, missing:
	case *pointer:
		return m.items(v.load())
	default:
		if m.marked(v, emptyMark) {
			return nil
		}
		o, ok := asOpaque(v)
		if !ok {
			o = m.Unknown(NameOf(v), v)
		}
		add(logic.True, many{o})
	}
	return items
}

func (m *Machine) constantsOf(c *Class) (items []Alt) {
	for _, name := range slices.Clone(c.scope.vars.keys) {
		if _, field := m.FieldOf(c, name); field == nil || !m.declared || field.Flags&ir.Enum != 0 {
			if o, ok := m.lookup(c, name).(*Object); ok && o.Constant != "" {
				items = append(items, Alt{logic.True, o})
			}
		}
	}
	return items
}

// presence is the condition under which an item stands for at least one element.
func (m *Machine) presence(item Alt) logic.Formula {
	rest, unknown := item.Value.(many)
	if !unknown {
		return item.When
	}
	o := rest.element
	if o.needs != logic.False {
		return m.Logic.And(item.When, m.opaqueTruth(o))
	}
	return m.Logic.And(item.When, m.ask(o, many{}, func() logic.Formula { return m.guess(o) }))
}

// one is an element that an item stands for.
func one(v Value) Value {
	rest, unknown := v.(many)
	if !unknown {
		return v
	}
	o := rest.element
	element := o.blank()
	element.among = o
	element.identity, element.present = o.identity, o.Taint&FromCaller != 0
	return element
}

// Iterate calls f for each element of a value, under the condition that it is there.
// The elements of an unknown value are one unknown element, which may be absent.
func (m *Machine) Iterate(v Value, f func(Value)) {
	for _, item := range m.items(v) {
		if m.spend() {
			m.Under(m.presence(item), func() { f(m.narrow(one(item.Value))) })
		}
	}
}

// iterateAs is Iterate for a loop that says whether it binds "keys", "values" or "pairs" of both.
func (m *Machine) iterateAs(binds string, v Value, f func(Value)) {
	if binds == "" || binds == "values" && m.structs && !mayBe(v, func(alt Value) bool { return kindOf(alt) != "list" && alt != Nil{} }) {
		m.Iterate(v, f)
		return
	}
	m.Each(v, func(v Value) Value {
		entries, isMap := v.(*Map)
		if count, ok := v.(float64); ok {
			v = cmp.Or(numbers(m, With(count)), Value(m.Unknown("a number")))
		}
		position := 0.0
		m.Iterate(v, func(element Value) {
			var key Value = position
			if position++; IsUnknown(v) {
				key = element
			} else if isMap && !IsUnknown(element) {
				key, element = element, m.valueAt(entries, element)
			}
			if m.structs && !m.frame.scope.file.Library {
				element = m.copyIf(element, func(o *Object) bool { return o.unshared })
			}
			switch {
			case binds == "keys":
				f(key)
			case binds == "pairs", isMap:
				f(m.NewList(key, element))
			default:
				f(element)
			}
		})
		return Nil{}
	})
}

// Elements lists the elements of a value if all of them are known to be there.
func (m *Machine) Elements(v Value) ([]Value, bool) {
	items := m.items(v)
	values := make([]Value, len(items))
	for i, item := range items {
		if isMany(item) || item.When != logic.True {
			return nil, false
		}
		values[i] = item.Value
	}
	return values, true
}

// element is list[key]. Where elements are conditional, so is which one stands at a position.
func (m *Machine) element(list *List, key Value) Value {
	position, ok := key.(float64)
	items := m.items(list)
	if position < 0 {
		slices.Reverse(items)
		position = -position - 1
	}
	var alts []Alt
	undecided := logic.True
	for _, item := range items {
		if !ok || position > 0 && (isMany(item) || item.When != logic.True) {
			break
		}
		if position > 0 {
			position--
			continue
		}
		alts = append(alts, Alt{m.Logic.And(undecided, item.When), one(item.Value)})
		if undecided = m.Logic.Without(undecided, item.When); undecided == logic.False {
			return m.narrow(m.merge(alts))
		}
	}
	if _, known := m.Elements(list); known && ok && m.prototypes {
		return Nil{}
	}
	return m.narrow(m.merge(append(alts, Alt{undecided, m.Unknown("an element", list, key)})))
}

// bounds resolves the ends of a slice as Python does.
func bounds(length int, from, to Value) (start, end int, ok bool) {
	ends := [2]int{0, length}
	for i, v := range []Value{from, to} {
		switch v := v.(type) {
		case Nil, nil:
		case float64:
			if v < 0 {
				v += float64(length)
			}
			ends[i] = int(min(max(v, 0), float64(length)))
		default:
			return 0, 0, false
		}
	}
	return ends[0], max(ends[0], ends[1]), true
}

func (m *Machine) slice(whole, from, to Value) Value {
	switch whole := whole.(type) {
	case string:
		if start, end, ok := bounds(len(whole), from, to); ok {
			return whole[start:end]
		}
	case *List:
		items := m.items(whole)
		if start, end, ok := bounds(len(items), from, to); ok {
			list := m.NewList()
			list.Items = items[start:end]
			if slices.ContainsFunc(items[:start], isMany) || slices.ContainsFunc(items[end:], isMany) {
				// The cut may fall among the elements that are not known.
				list.Items = append(slices.Clip(list.Items), Alt{logic.True, many{m.Unknown("a slice", whole)}})
			}
			return list
		}
	case *Opaque:
		return whole.derive("")
	}
	return m.Unknown("a slice", whole)
}

// splice replaces a stretch of a list by the elements of a value. If the place is not known, they go last.
func (m *Machine) splice(list *List, from, to, with Value) {
	added := m.NewList()
	m.extend(added, with)
	start, end, ok := bounds(len(list.Items), from, to)
	if !ok {
		start, end = len(list.Items), len(list.Items)
	}
	m.edit(list)
	for i := start; i < end; i++ {
		list.Items[i].When = m.Logic.Without(list.Items[i].When, m.pc)
	}
	list.Items = slices.DeleteFunc(slices.Insert(list.Items, end, added.Items...), isGone)
}

func isMany(item Alt) bool {
	_, unknown := item.Value.(many)
	return unknown
}

func isGone(item Alt) bool { return item.When == logic.False }

// entry looks a key up in a map. The result may be, or hold, missing.
func (m *Machine) entry(entries *Map, key Value) Value {
	return m.Each(key, func(key Value) Value {
		o, unknown := key.(*Opaque)
		if _, symbol := key.(*External); symbol && entries.entries.find(key) < 0 && slices.ContainsFunc(entries.entries.keys, isScalar) {
			o, unknown = asSetting(key).(*Opaque)
		}
		if !unknown {
			m.comparedWithKeys(entries, key)
			return m.orElse(m.valueAt(entries, m.mapKey(key)), func() Value {
				if entries.Rest == nil {
					return m.entryByParts(entries, key)
				}
				return m.inputNamed(entries.Rest, m.TextOf(key))
			})
		}
		if record := m.keptUnder(entries, o); record != nil {
			return record
		}
		if !o.ofCaller() || entries.Rest != nil || len(entries.entries.keys) > maxAlts/2 {
			return m.Unknown("an entry", entries, key)
		}
		// A table that is keyed by the caller's role.
		var result Value = missing{}
		for _, k := range entries.entries.keys {
			is := m.Equal(o, k)
			result = m.merge([]Alt{{is, m.valueAt(entries, k)}, {m.Logic.Not(is), result}})
		}
		return result
	})
}

// entryByParts finds the entry of a tuple or a struct under another that has the same parts. The result may be, or hold, missing.
func (m *Machine) entryByParts(entries *Map, key Value) Value {
	var found Value = missing{}
	sought := m.keyParts(key)
	for i := 0; sought != nil && i < len(entries.entries.keys) && m.spend(); i++ {
		other := entries.entries.keys[i]
		if parts := m.keyParts(other); parts != nil && classOf(other) == classOf(key) {
			same := m.equalLists(sought, parts)
			found = m.merge([]Alt{{same, entries.entries.get(m, other)}, {m.Logic.Not(same), found}})
		}
	}
	return m.narrow(found)
}

// keyParts lists the parts by which a key is compared, or returns nil if it has none.
func (m *Machine) keyParts(key Value) *List {
	if list, ok := key.(*List); ok && !m.prototypes {
		return list
	}
	o, ok := key.(*Object)
	if !ok || !m.structs || o.Class.Library() || m.fieldsOf(o.Class) == nil {
		return nil
	}
	parts := m.NewList()
	for _, field := range m.fieldsOf(o.Class).Decl.Fields {
		parts.Items = append(parts.Items, Alt{logic.True, m.structMember(o, field.Name)})
	}
	return parts
}

func (m *Machine) mapKey(key Value) Value {
	if value := m.enumValue(key); kindOf(value) == "string" {
		return value
	}
	return key
}

func (m *Machine) setItem(container, key, v Value) Value {
	switch c := container.(type) {
	case *Map:
		if m.structs && mayBe(v, func(alt Value) bool {
			return m.taintOf(alt, 0) == FromCaller && classOf(alt) != nil && m.fieldsOf(classOf(alt)) != nil
		}) {
			m.kept++
		}
		m.Each(key, func(key Value) Value {
			if o, unknown := key.(*Opaque); !unknown {
				m.putEntry(c, m.mapKey(key), v)
			} else if m.mayOverwrite(c, o, v); c.entries.epoch == m.epoch {
				c.Rest = m.Unknown("an entry", key, v)
			}
			return Nil{}
		})
	case *List:
		if i, ok := key.(float64); ok {
			m.splice(c, i, upperBound(i), m.NewList(v))
		}
	case *pointer:
		return m.setItem(c.load(), key, v)
	case *Object, *Func, *Class, *Module:
		if name, named := key.(string); named && m.prototypes {
			m.SetAttr(c, name, v)
		} else if setter := m.lookup(c, m.protocol.SetItem); setter != (missing{}) && !m.declared {
			m.Call(setter, With(key, v))
		} else if o, ok := c.(*Object); ok && m.extensible {
			m.Invoke(o, cmp.Or(m.protocol.SetItem, "set"), key, v)
		}
	}
	return Nil{}
}

// update copies the entries of a map, or a list of pairs, into a map.
func (m *Machine) update(into *Map, from Value) {
	m.Each(from, func(from Value) Value {
		source, isMap := from.(*Map)
		if m.prototypes && m.spreadInto(into, from) {
			return Nil{}
		}
		items := m.items(from)
		if isMap {
			items = restFirst(items)
		}
		for _, item := range items {
			m.Under(item.When, func() {
				if rest, unknown := item.Value.(many); unknown {
					m.setItem(into, rest.element, rest.element)
				} else if isMap {
					m.copyEntry(into, source, item.Value, source.entries.get(m, item.Value))
				} else {
					m.setItem(into, m.index(item.Value, 0.0), m.index(item.Value, 1.0))
				}
			})
		}
		return Nil{}
	})
}

// contains is the condition under which a container holds a value.
func (m *Machine) contains(container, v Value) logic.Formula {
	return m.where(container, func(container Value) logic.Formula {
		switch c := container.(type) {
		case string:
			return m.where(v, func(v Value) logic.Formula {
				if part, ok := v.(string); ok {
					return m.holdsPart(strings.Contains, c, part, false)
				}
				return m.guess(m.Unknown("a text", v))
			})
		case *Object:
			if method := m.lookup(c, m.protocol.Contains); method != (missing{}) && !m.declared {
				return m.Truth(m.Call(method, With(v)))
			}
		case *Map:
			if kindOf(v) == "string" && c.Rest == nil {
				m.comparedWithKeys(c, v)
				return m.where(c.entries.get(m, v), func(alt Value) logic.Formula { return formula(alt != missing{}) })
			}
		}
		if o, ok := v.(*Opaque); ok && m.keepsCredentials(container, o) {
			return m.Logic.And(m.SignedIn(), m.Fresh(Data, o.Name))
		}
		holds := logic.False
		for _, item := range m.items(container) {
			element := item.Value
			if rest, unknown := element.(many); unknown {
				if element = rest.element; rest.element.Taint&FromCredential != 0 {
					element = m.Input(rest.element.Name) // Looking into a credential proves nothing.
				}
			}
			if holds = m.Logic.Or(holds, m.Logic.And(item.When, m.Equal(element, v))); holds == logic.True || !m.spend() {
				break
			}
		}
		return holds
	})
}

func (m *Machine) intersect(a, b Value) Value {
	if kindOf(a) != "list" {
		a, b = b, a
	}
	if _, known := m.Elements(a); !known && kindOf(b) == "list" {
		a, b = b, a
	}
	both := m.NewList()
	m.Iterate(a, func(v Value) { m.Add(both, m.contains(b, v), v) })
	return both
}
