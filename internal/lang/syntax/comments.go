package syntax

import (
	"slices"
	"strings"
)

// WithoutComments returns text with spaces in place of its comments, and of strings that stand
// as statements, which serve as comments. Every line and column stays as it was.
func (g *Grammar) WithoutComments(text []byte) ([]byte, error) {
	kept := slices.Clone(text)
	blank := func(from, to uint32) {
		for i := int(from); i < min(int(to), len(kept)); i++ {
			// A backslash may join lines.
			if c := kept[i]; c != '\n' && c != '\t' && (c != '\\' || i+1 < len(kept) && kept[i+1] != '\n') {
				kept[i] = ' '
			}
		}
	}
	// The tree leaves comments out, so they are all that lies between a node's children.
	var visit func(n Node)
	visit = func(n Node) {
		at, children := n.raw().start, slices.Collect(n.All())
		if n.Kind() == "expression_statement" && len(n.Named()) == 1 && strings.HasSuffix(n.First().Kind(), "string") {
			blank(at, n.raw().end)
			return
		}
		isText := strings.Contains(n.Kind(), "string") && n.Kind() != "concatenated_string" || len(children) == 0 && n.raw() != &n.tree.nodes[0]
		for _, child := range children {
			if !isText {
				blank(at, child.raw().start)
			}
			visit(child)
			at = child.raw().end
		}
		if !isText {
			blank(at, n.raw().end)
		}
	}
	err := g.Parse(text, func(root Node) {
		blank(0, root.raw().start)
		visit(root)
		blank(root.raw().end, uint32(len(kept)))
	})
	return kept, err
}
