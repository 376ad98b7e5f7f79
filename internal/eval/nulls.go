package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file tells null from undefined. Nil stands for both, so which it is follows from how it can have come about.

func (m *Machine) noteNull() {
	if m.InRequest() && !slices.Contains(m.nulls, m.pc) {
		m.nulls = append(m.nulls, m.pc)
	}
}

// isAbsentAs evaluates a strict comparison with one of the two. An unknown value, and one that
// is absent whatever the request, is taken to be absent in the way that the code expects.
func (m *Machine) isAbsentAs(n *ir.Node) Value {
	var v Value
	unstored := logic.False
	if n.A.Op == ir.Attr {
		owner := m.Eval(n.A.A)
		m.frame.line = n.Line
		v = m.readAttr(owner, n.A.Text)
		unstored = m.where(m.narrow(owner), func(owner Value) logic.Formula { return m.lacks(owner, n.A.Text) })
	} else {
		v = m.Eval(n.A)
	}
	m.frame.line = n.Line
	absent := m.Equal(v, Nil{})
	if m.frame.scope.file.Library {
		return Bool(absent)
	}
	isNil := m.where(v, func(alt Value) logic.Formula { return formula(alt == Nil{}) })
	undefined := m.Logic.And(isNil, unstored)
	doubtful := m.Logic.And(m.pc, m.Logic.Without(isNil, unstored))
	if isNil == logic.True || !m.InRequest() {
		doubtful = logic.False
	}
	written := logic.False
	for _, paths := range m.nulls {
		// A null that was written for other callers too says nothing of a variable that is expected to be undefined.
		if n.B.Text == ir.Null || n.A.Op == ir.Attr || m.Logic.Implies(m.Logic.And(m.pc, paths), isNil) {
			written = m.Logic.Or(written, paths)
		}
	}
	if n.B.Text == ir.Null {
		absent, doubtful = m.Logic.Without(absent, undefined), m.Logic.Without(doubtful, written)
	} else {
		doubtful = m.Logic.And(doubtful, written)
	}
	if doubtful != logic.False {
		absent = m.Logic.Without(absent, m.Logic.And(doubtful, m.Fresh(Unknown, "it is not known whether an absent value is null or undefined")))
	}
	return Bool(m.simplify(absent))
}

// lacks is the condition under which nothing has stored a member of a value, and no getter supplies it.
func (m *Machine) lacks(owner Value, name string) logic.Formula {
	var stored Value
	switch owner := owner.(type) {
	case *Object:
		if m.classAttr(m.Order(owner.Class), name) == (missing{}) {
			stored = owner.fields.get(m, name)
		}
	case *Map:
		if owner.record && owner.Rest == nil {
			stored = owner.entries.get(m, name)
		}
	}
	return m.where(stored, func(alt Value) logic.Formula { return formula(alt == missing{}) })
}
