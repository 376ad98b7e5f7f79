package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// storeReferences gives the arguments of a call that has ended the last values of the parameters that refer to them.
// Those are unknown if the call was cut short.
func (m *Machine) storeReferences(callee *Scope, args Args, raised []Alt, cut bool) {
	nodes := args.written.List
	if slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Spread }) {
		return
	}
	positional := slices.DeleteFunc(slices.Clone(nodes), func(n *ir.Node) bool { return n.Op == ir.Keyword })
	receivers, returned := len(args.Positional)-len(positional), m.pc
	for _, exit := range raised {
		m.pc = m.Logic.Or(m.pc, exit.When)
	}
	for i, p := range callee.fn.Decl.Params {
		var target *ir.Node
		if j := slices.IndexFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Keyword && n.Text == p.Name }); j >= 0 {
			target = nodes[j].A
		} else if i >= receivers && i < len(args.Positional) {
			target = positional[i-receivers]
		}
		if p.Flags&ir.Reference == 0 || m.pc == logic.False || target == nil || target.Op != ir.Name && target.Op != ir.Attr && target.Op != ir.Index {
			continue
		}
		if v := callee.vars.get(m, p.Name); cut {
			m.assign(target, m.Unknown(p.Name, v))
		} else if v != args.Or(i, p.Name) && v != (missing{}) {
			m.assign(target, v)
		}
	}
	m.Keep(returned)
}
