// Package document reads the YAML and JSON files that people write for whocan. It keeps
// the position of every value, so that a fault can say where it is.
package document

import (
	"encoding/json"
	"strings"
)

// Kind tells the forms of a Node apart.
type Kind uint8

// The kinds of Node.
const (
	Scalar Kind = iota
	Sequence
	Mapping
)

// A Node is a YAML value with its position, and with aliases and merges resolved.
// A scalar keeps its spelling, so 1.10, 007 and True stay as they are; null is "".
type Node struct {
	Kind         Kind
	Line, Column int
	Text         string
	Items        []*Node
	Entries      []Entry
	// bare is true of a scalar that is not a string: a number, a boolean or null.
	bare bool
	// size counts the nodes under this one, as if aliases were copies.
	size int
}

// An Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value *Node }

// Empty reports whether the value is absent or null.
func (n *Node) Empty() bool { return n == nil || n.Kind == Scalar && n.Text == "" }

// Each lists the items of a sequence, or a value that stands alone.
func (n *Node) Each() []*Node {
	switch {
	case n.Empty():
		return nil
	case n.Kind == Sequence:
		return n.Items
	}
	return []*Node{n}
}

// Data converts n to what encoding/json can write. Each string is what text makes of its node.
func (n *Node) Data(text func(*Node) string) any {
	switch {
	case n.Kind == Sequence:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Data(text)
		}
		return items
	case n.Kind == Mapping:
		entries := make(map[string]any, len(n.Entries))
		for _, e := range n.Entries {
			entries[e.Key.Text] = e.Value.Data(text)
		}
		return entries
	case !n.bare:
		return text(n)
	case n.Text == "":
		return nil
	case strings.EqualFold(n.Text, "true"), strings.EqualFold(n.Text, "false"):
		return strings.EqualFold(n.Text, "true")
	case json.Valid([]byte(n.Text)):
		return json.Number(n.Text)
	}
	return n.Text
}
