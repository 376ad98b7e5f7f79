package document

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

func at(t *token.Token) *Node {
	if t == nil || t.Position == nil {
		return &Node{Line: 1, Column: 1}
	}
	return &Node{Line: t.Position.Line, Column: t.Position.Column}
}

// Parse reads YAML or JSON. After a fault it returns an empty node.
func (d *Decoder) Parse(text string) *Node {
	d.anchors = map[string]*Node{}
	// Text pasted from a web page has no-break spaces, which YAML would take as part of a key.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if err := Bounded(text); err != nil {
		d.Fail(at(nil), "%v", err)
		return &Node{}
	}
	file, err := parser.ParseBytes(hideColons(text), 0)
	if err != nil {
		d.syntaxError(err, text)
		return &Node{}
	}
	root := &Node{}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		if n := d.convert(doc.Body); root.Empty() {
			root = n
		} else if !n.Empty() {
			d.Fail(n, "a second YAML document starts here; put everything in one")
		}
	}
	if root.size > maxNodes {
		d.Fail(root, "aliases expand to too many values")
		return &Node{}
	}
	return root
}

// hiddenColon is a noncharacter, which Unicode sets aside for such uses.
const hiddenColon = "\uFDD0"

// hideColons masks each colon inside a word. The parser would take it for the end
// of a key anywhere within braces, and so misread {all: [orders:read]}.
func hideColons(text string) []byte {
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if text[i] == ':' && i > 0 && i+1 < len(text) && !strings.ContainsAny(text[i-1:i], " \t\n\"'") && !strings.ContainsAny(text[i+1:i+2], " \t\r\n\"',[]{}") {
			out = append(out, hiddenColon...)
		} else {
			out = append(out, text[i])
		}
	}
	return out
}

func showColons(text string) string { return strings.ReplaceAll(text, hiddenColon, ":") }

func (d *Decoder) syntaxError(err error, text string) {
	where, message := at(nil), err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		where, message = at(syntax.GetToken()), showColons(syntax.GetMessage())
	}
	if lines := strings.Split(text, "\n"); where.Line >= 1 && where.Line <= len(lines) {
		switch line := lines[where.Line-1]; {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			message += "; indent with spaces, not tabs"
		case strings.HasPrefix(line, "```"):
			message += "; take out the lines of backticks, which only fence code in Markdown"
		case strings.Contains(line, "${"):
			message += "; put a value with ${VARIABLES} in quotes"
		case strings.Contains(line, "* /"):
			message += "; put an endpoint that starts with * in quotes"
		case strings.Contains(line, "/{"):
			message += "; put an endpoint with {parameters} in quotes"
		}
	}
	d.Fail(where, "%s", message)
}

func (d *Decoder) convert(source ast.Node) *Node {
	if source == nil {
		return at(nil)
	}
	n := at(source.GetToken())
	switch source := source.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
		n.bare = true
	case *ast.StringNode:
		n.Text = showColons(source.Value)
	case *ast.LiteralNode:
		n.Text = showColons(source.Value.Value)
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
		d.Fail(n, "no anchor is named %q; put a value that starts with * in quotes", name)
	case *ast.SequenceNode:
		n.Kind = Sequence
		for _, item := range source.Values {
			n.Items = append(n.Items, n.holding(d.convert(item)))
		}
	case *ast.MappingNode:
		d.fillMapping(n, source.Values)
		for _, e := range n.Entries {
			// The key is not quoted, since what follows its colon may be a secret.
			if source.IsFlowStyle && e.Value.Empty() && strings.Contains(e.Key.Text, ":") {
				d.Fail(e.Key, "put a space after the colon")
			}
		}
	case *ast.MappingValueNode:
		d.fillMapping(n, []*ast.MappingValueNode{source})
	default:
		n.Text, n.bare = source.GetToken().Value, true
	}
	return n
}

// holding counts child towards n's size, and returns it.
func (n *Node) holding(child *Node) *Node {
	n.size = min(n.size+child.size+1, maxNodes+1)
	return child
}

func (d *Decoder) fillMapping(n *Node, pairs []*ast.MappingValueNode) {
	n.Kind = Mapping
	var merged []*Node
	keys := map[string]bool{}
	for i, pair := range pairs {
		key, value := d.convert(pair.Key), n.holding(d.convert(pair.Value))
		if i == 0 {
			n.Line, n.Column = key.Line, key.Column
		}
		switch {
		case pair.Key.IsMergeKey() && value.Kind == Sequence:
			merged = append(merged, value.Items...)
		case pair.Key.IsMergeKey():
			merged = append(merged, value)
		default:
			keys[key.Text] = true
			n.Entries = append(n.Entries, Entry{key, value})
		}
	}
	if slices.ContainsFunc(merged, func(m *Node) bool { return m.Kind != Mapping }) {
		d.Fail(n, "<< can merge only mappings")
	}
	for _, m := range merged {
		for _, e := range m.Entries {
			if !keys[e.Key.Text] && n.size <= maxNodes {
				keys[e.Key.Text] = true
				n.Entries = append(n.Entries, e)
			}
		}
	}
}
