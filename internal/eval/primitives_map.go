package eval

func mapPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"toMap": whole(func(m *Machine, a Args) Value {
			entries := m.NewMap()
			if kindOf(a.At(0)) != "number" {
				m.update(entries, a.arg(0))
			}
			m.updateNamed(entries, a)
			return entries
		}),
		"toUnorderedMap": whole(func(m *Machine, a Args) Value {
			entries := m.runPrimitive("toMap", a).(*Map)
			entries.unordered = true
			return entries
		}),
		"isOrdered": onMap(func(_ *Machine, entries *Map, _ Args) Value { return BoolOf(!entries.unordered) }),
		"mapOf": whole(func(m *Machine, a Args) Value {
			entries := m.NewMap()
			for i := 0; i+1 < len(a.Positional); i += 2 {
				m.setItem(entries, a.At(i), a.At(i+1))
			}
			return entries
		}),
		"mapOfEntries": whole(func(m *Machine, a Args) Value {
			entries := m.NewMap()
			m.update(entries, m.NewList(a.Positional...))
			return entries
		}),
		"pair":     whole(func(m *Machine, a Args) Value { return m.NewList(a.arg(0), a.arg(1)) }),
		"emptyMap": whole(func(m *Machine, _ Args) Value { return m.NewMap() }),
		// putUnknown stands for a change to one entry that is not followed.
		"putUnknown": onMap(func(m *Machine, entries *Map, a Args) Value {
			v := m.Unknown("an entry", a.all()...)
			m.setItem(entries, a.arg(1), v)
			return v
		}),
		"get": each(get),
		"put": onMap(func(m *Machine, entries *Map, a Args) Value { return m.setItem(entries, a.arg(1), a.arg(2)) }),
		"getOrPut": onMap(func(m *Machine, entries *Map, a Args) Value {
			return m.orElse(m.entry(entries, a.arg(1)), func() Value {
				v := a.arg(2)
				if _, computed := v.(*Func); computed && m.declared {
					v = m.Call(v, With(a.arg(1)))
				}
				m.setItem(entries, a.arg(1), v)
				return v
			})
		}),
		"take": onMap(func(m *Machine, entries *Map, a Args) Value {
			v := m.orElse(m.entry(entries, a.arg(1)), func() Value { return a.arg(2) })
			m.setItem(entries, a.arg(1), missing{})
			return v
		}),
		"update": onMap(func(m *Machine, entries *Map, a Args) Value {
			m.update(entries, a.arg(1))
			m.updateNamed(entries, a)
			return Nil{}
		}),
		"keys":    viewing(func(_ *Machine, _ *Map, key Value) Value { return key }),
		"values":  viewing((*Machine).valueAt),
		"entries": viewing(func(m *Machine, entries *Map, key Value) Value { return m.NewList(key, m.valueAt(entries, key)) }),
		"key":     each(func(m *Machine, a Args) Value { return m.index(a.arg(0), 0.0) }),
		"value":   each(func(m *Machine, a Args) Value { return m.index(a.arg(0), 1.0) }),
	}
}

func (m *Machine) updateNamed(entries *Map, a Args) {
	for _, n := range a.Named {
		m.setItem(entries, n.Name, n.Value)
	}
}

// get reads an entry with a default. That of an unknown value is the same as its member of that name.
func get(m *Machine, a Args) Value {
	switch container := a.At(0).(type) {
	case *Map:
		return m.orElse(m.entry(container, a.arg(1)), func() Value { return a.Or(2, "default") })
	case *Opaque:
		if key, ok := a.At(1).(string); ok && container.subject == nil && container.Taint&(FromRequest|FromCaller) != 0 {
			return m.index(container, key)
		}
	}
	return nil
}

func onMap(run func(m *Machine, entries *Map, a Args) Value) Primitive {
	return whole(func(m *Machine, a Args) Value {
		return m.Each(a.arg(0), func(v Value) Value {
			if entries, ok := v.(*Map); ok {
				return run(m, entries, a)
			}
			return m.Unknown("an entry", a.all()...)
		})
	})
}

func viewing(view func(m *Machine, entries *Map, key Value) Value) Primitive {
	return onMap(func(m *Machine, entries *Map, _ Args) Value {
		list := m.NewList()
		for _, item := range m.items(entries) {
			m.Under(item.When, func() {
				if isMany(item) {
					m.push(list, item.Value)
				} else {
					m.push(list, view(m, entries, item.Value))
				}
			})
		}
		return list
	})
}
