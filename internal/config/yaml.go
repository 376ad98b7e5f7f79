package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// maxNodes bounds what aliases may expand to.
const maxNodes = 1 << 20

type kind uint8

const (
	scalar kind = iota
	sequence
	mapping
)

// A node is a YAML value with its position, and with aliases and merges resolved.
// A scalar keeps its spelling, so 1.10, 007 and True stay as they are; null is "".
type node struct {
	kind         kind
	line, column int
	text         string
	items        []*node
	entries      []entry
	// size counts the nodes under this one, as if aliases were copies.
	size int
}

type entry struct{ key, value *node }

// empty reports whether the value is absent or null.
func (n *node) empty() bool { return n == nil || n.kind == scalar && n.text == "" }

func at(t *token.Token) *node {
	if t == nil || t.Position == nil {
		return &node{line: 1, column: 1}
	}
	return &node{line: t.Position.Line, column: t.Position.Column}
}

// document parses the text. After a fault it returns an empty node.
func (d *decoder) document(text string) *node {
	d.anchors = map[string]*node{}
	// Text pasted from a web page has no-break spaces, which YAML would take as part of a key.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		d.syntaxError(err, text)
		return &node{}
	}
	root := &node{}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		if n := d.convert(doc.Body); root.empty() {
			root = n
		} else if !n.empty() {
			d.fail(n, "a second YAML document starts here; put everything in one")
		}
	}
	if root.size > maxNodes {
		d.fail(root, "aliases expand to too many values")
		return &node{}
	}
	return root
}

func (d *decoder) syntaxError(err error, text string) {
	where, message := at(nil), err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		where, message = at(syntax.GetToken()), syntax.GetMessage()
	}
	if lines := strings.Split(text, "\n"); where.line >= 1 && where.line <= len(lines) {
		switch line := lines[where.line-1]; {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			message += "; indent with spaces, not tabs"
		case strings.Contains(line, "/{"):
			message += "; put an endpoint with {parameters} in quotes"
		}
	}
	d.fail(where, "%s", message)
}

func (d *decoder) convert(source ast.Node) *node {
	if source == nil {
		return at(nil)
	}
	n := at(source.GetToken())
	switch source := source.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
	case *ast.StringNode:
		n.text = source.Value
	case *ast.LiteralNode:
		n.text = source.Value.Value
	case *ast.TagNode:
		return d.convert(source.Value)
	case *ast.MappingKeyNode:
		return d.convert(source.Value)
	case *ast.AnchorNode:
		n = d.convert(source.Value)
		d.anchors[source.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if target, ok := d.anchors[name]; ok {
			return target
		}
		d.fail(n, "no anchor is named %q; put a value that starts with * in quotes", name)
	case *ast.SequenceNode:
		n.kind = sequence
		for _, item := range source.Values {
			n.items = append(n.items, n.holding(d.convert(item)))
		}
	case *ast.MappingNode:
		d.fillMapping(n, source.Values)
	case *ast.MappingValueNode:
		d.fillMapping(n, []*ast.MappingValueNode{source})
	default:
		n.text = source.GetToken().Value
	}
	return n
}

// holding counts child towards n's size, and returns it.
func (n *node) holding(child *node) *node {
	n.size = min(n.size+child.size+1, maxNodes+1)
	return child
}

func (d *decoder) fillMapping(n *node, pairs []*ast.MappingValueNode) {
	n.kind = mapping
	var merged []*node
	keys := map[string]bool{}
	for i, pair := range pairs {
		key, value := d.convert(pair.Key), n.holding(d.convert(pair.Value))
		if i == 0 {
			n.line, n.column = key.line, key.column
		}
		switch {
		case pair.Key.IsMergeKey() && value.kind == sequence:
			merged = append(merged, value.items...)
		case pair.Key.IsMergeKey():
			merged = append(merged, value)
		default:
			keys[key.text] = true
			n.entries = append(n.entries, entry{key, value})
		}
	}
	if slices.ContainsFunc(merged, func(m *node) bool { return m.kind != mapping }) {
		d.fail(n, "<< can merge only mappings")
	}
	for _, m := range merged {
		for _, e := range m.entries {
			if !keys[e.key.text] && n.size <= maxNodes {
				keys[e.key.text] = true
				n.entries = append(n.entries, e)
			}
		}
	}
}
