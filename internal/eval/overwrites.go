package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/logic"
)

// This file lets a store under an unknown key replace the entries that a map already has.
// Whether it did is asked only of an entry that is read, since each such question can double a formula.

// An overwrite is a store that may have replaced an entry. Earlier is the one before it, or missing.
type overwrite struct {
	key            *Opaque
	value, earlier Value
}

// maxOverwrites is how many stores into one entry are told apart.
const maxOverwrites = 4

// mayOverwrite notes a store under an unknown key.
func (m *Machine) mayOverwrite(entries *Map, key *Opaque, v Value) {
	for _, known := range entries.entries.keys {
		if text, ok := known.(string); ok && !fitsText(text, key.Text) || !m.spend() {
			continue
		}
		stores := entries.overwritten()
		stores.set(m, known, &overwrite{key, v, stores.get(m, known)})
	}
}

func (c *Map) overwritten() *table[Value] {
	if c.overwrites == nil {
		c.overwrites = &table[Value]{epoch: c.entries.epoch, born: c.entries.born}
	}
	return c.overwrites
}

// valueAt reads the entry under a known key as the current path sees it. The result may be, or hold, missing.
func (m *Machine) valueAt(entries *Map, key Value) Value {
	if entries.overwrites == nil {
		return entries.entries.get(m, key)
	}
	return m.afterOverwrites(entries, key, entries.overwrites.get(m, key), 0)
}

func (m *Machine) afterOverwrites(entries *Map, key, stores Value, depth int) Value {
	return m.Each(stores, func(last Value) Value {
		store, ok := last.(*overwrite)
		switch {
		case last == (missing{}), last == (Nil{}):
			return entries.entries.get(m, key)
		case !ok || depth == maxOverwrites:
			return m.Unknown("an entry that many stores may have replaced", entries)
		}
		hit := m.ask(store.key, namedTest{"is the key", key}, func() logic.Formula { return m.guess(store.key) })
		return m.branch(hit, func() Value {
			if label, ok := m.Label(key); ok && store.value == Value(store.key) {
				return m.inputNamed(store.key, label) // All the entries of an unknown map were stored.
			}
			return m.narrow(store.value)
		}, func() Value { return m.afterOverwrites(entries, key, store.earlier, depth+1) })
	})
}

// putEntry stores under a known key.
func (m *Machine) putEntry(entries *Map, key, v Value) {
	if entries.entries.set(m, key, v); entries.overwrites != nil && entries.overwrites.find(key) >= 0 {
		entries.overwrites.set(m, key, missing{})
	}
}

// copyEntry stores a map's entry in another, where it is there, with the stores that may have replaced it.
func (m *Machine) copyEntry(into, from *Map, key, v Value) {
	if from.overwrites == nil || from.overwrites.find(key) < 0 {
		m.setItem(into, key, v)
		return
	}
	stores := from.overwrites.get(m, key)
	m.setItem(into, key, v)
	into.overwritten().set(m, key, stores)
}

// restFirst puts the unknown entries of a map before its known ones, which they do not replace.
func restFirst(items []Alt) []Alt {
	if last := len(items) - 1; last > 0 && isMany(items[last]) {
		return slices.Concat(items[last:], items[:last])
	}
	return items
}
