package lang

import (
	"fmt"

	"github.com/whocan-dev/whocan/internal/ir"
)

// ResolveJumps rewrites the Break and Continue nodes that hold a label as their Text, since the IR has no labels.
// The label names the outermost loop or Breakable in body. A jump from an inner one sets a flag
// and breaks, and each loop on its way out passes it on.
func ResolveJumps(body *ir.Node, label string) {
	for _, jump := range []ir.Op{ir.Break, ir.Continue} {
		flag := fmt.Sprintf("%s@%d", label, jump-ir.Break)
		var rewrite func(s *ir.Node, depth int) bool
		rewrite = func(s *ir.Node, depth int) (escapes bool) {
			node := func(op ir.Op, text string, a, b *ir.Node) *ir.Node {
				return &ir.Node{Op: op, Line: s.Line, Text: text, A: a, B: b}
			}
			leaf := func(op ir.Op, text string) *ir.Node { return node(op, text, nil, nil) }
			replace := func(steps ...*ir.Node) { *s = ir.Node{Op: ir.Block, Line: s.Line, List: steps} }
			if s.Op == jump && s.Text == label {
				if s.Text = ""; depth > 1 {
					replace(node(ir.Assign, "", leaf(ir.Name, flag), leaf(ir.Bool, "true")), leaf(ir.Break, ""))
				}
				return depth > 1
			}
			loops := s.Op == ir.ForEach || s.Op == ir.While || s.Op == ir.Breakable
			if loops {
				depth++
			}
			for _, child := range s.Children() {
				escapes = rewrite(child, depth) || escapes
			}
			switch {
			case !escapes || !loops:
			case depth == 2:
				replace(node(ir.Declare, flag, leaf(ir.Bool, "false"), nil), new(*s), node(ir.If, "", leaf(ir.Name, flag), leaf(jump, "")))
			case depth > 2:
				replace(new(*s), node(ir.If, "", leaf(ir.Name, flag), leaf(ir.Break, "")))
			}
			return escapes
		}
		rewrite(body, 0)
	}
}
