package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A table is an ordered set of slots. Small ones are searched; large ones are indexed.
type table[K comparable] struct {
	keys   []K
	values []Value
	index  map[K]int
	// epoch is the request that made the table, or 0 for set-up code.
	epoch int
	// born is the condition under which it was made, where a store needs no merging.
	born logic.Formula
}

const indexFrom = 12

func newTable[K comparable](m *Machine) table[K] { return table[K]{epoch: m.epoch, born: m.pc} }

func (t *table[K]) find(key K) int {
	if t.index == nil {
		return slices.Index(t.keys, key)
	}
	if i, ok := t.index[key]; ok {
		return i
	}
	return -1
}

// raw returns a slot as it is stored, or missing.
func (t *table[K]) raw(key K) Value {
	if i := t.find(key); i >= 0 {
		return t.values[i]
	}
	return missing{}
}

// put stores a value under every condition. A request's stores into what set-up
// code made are undone when it ends, so that no endpoint sees another's.
func (t *table[K]) put(m *Machine, key K, v Value) {
	i := t.find(key)
	if i < 0 {
		i = len(t.keys)
		t.keys, t.values = append(t.keys, key), append(t.values, missing{})
		if t.index == nil && i >= indexFrom {
			t.index = make(map[K]int, 2*indexFrom)
			for j, k := range t.keys {
				t.index[k] = j
			}
		} else if t.index != nil {
			t.index[key] = i
		}
	}
	if old := t.values[i]; m.undoes(t.epoch, v) {
		m.undo = append(m.undo, func() { t.values[i] = old })
	}
	t.values[i] = v
}

// set stores a value under the current path condition, keeping the old one elsewhere.
func (t *table[K]) set(m *Machine, key K, v Value) {
	if m.pc == logic.False {
		return
	}
	if !m.Logic.Implies(t.born, m.pc) {
		old := m.force(t.raw(key))
		if choice, ok := old.(*Choice); ok && m.bounded && m.InRequest() && t.epoch == 0 && len(choice.Alts) > maxAlts/4 {
			old = m.collapse(choice.Alts) // Each alternative would take a copy of the request's whole condition.
		}
		v = m.merge([]Alt{{m.pc, m.force(v)}, {m.Logic.Without(t.born, m.pc), old}})
		if m.bounded && t.born == logic.True && m.aside() != nil {
			v = m.loosen(v)
		}
	}
	t.put(m, key, v)
}

// get reads a slot as the current path sees it. The result may be, or hold, missing.
func (t *table[K]) get(m *Machine, key K) Value { return m.narrow(m.force(t.raw(key))) }

// A Scope holds the variables of a module, a class body or one call.
type Scope struct {
	vars   table[string]
	parent *Scope
	file   *ir.File
	module *Module
	// class and this are the enclosing class and receiver, if any.
	class *Class
	this  Value
	// fn is the function whose call this scope belongs to, if any.
	fn *Func
	// outer lists the names that are assigned in an enclosing scope.
	outer []string
	// classBody marks a scope whose variables the functions inside it cannot see.
	classBody bool
}

func (m *Machine) newScope(parent *Scope) *Scope {
	return &Scope{
		vars: newTable[string](m), parent: parent, file: parent.file, module: parent.module,
		class: parent.class, this: parent.this, fn: parent.fn,
	}
}

// at is a line of the scope's file. Summaries have no place that a reader could open.
func (s *Scope) at(line int32) matrix.Location {
	if s.file.Library {
		return matrix.Location{}
	}
	return matrix.Location{File: s.file.Path, Line: int(line)}
}

// forTypes leaves out the scopes of a request, unless one declares a type. What is kept of a type then keeps none of the request's values.
func (s *Scope) forTypes() *Scope {
	outer := s
	for ; outer.vars.epoch != 0 && outer.parent != nil; outer = outer.parent {
		for i, v := range outer.vars.values {
			if mayBe(v, isType) || strings.HasPrefix(outer.vars.keys[i], ir.TypeArgument) {
				return s
			}
		}
	}
	return outer
}

func isType(v Value) bool {
	switch v.(type) {
	case *Class, *typeValue, *lazy:
		return true
	}
	return false
}

// holder returns the innermost scope, from s outwards, that has a variable.
func (s *Scope) holder(name string) *Scope {
	for ; s != nil; s = s.parent {
		if s.vars.find(name) >= 0 {
			return s
		}
	}
	return nil
}
