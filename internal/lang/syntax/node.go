package syntax

import (
	"iter"
	"slices"
)

type tree struct {
	grammar *Grammar
	text    []byte
	nodes   []node
	words   map[string]string // Shares the storage of repeated names.
}

// A Node is a node of a syntax tree. The zero Node is absent: it has no kind, text
// or children, so that lowering can follow fields through broken source unchecked.
type Node struct {
	tree  *tree
	index uint32
}

// ErrorKind is the Kind of a stretch of source that did not parse.
const ErrorKind = "ERROR"

// Exists is false for the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

func (n Node) raw() *node {
	if n.tree == nil {
		return &node{}
	}
	return &n.tree.nodes[n.index]
}

// Kind is the grammar's name for the node.
func (n Node) Kind() string {
	switch {
	case n.tree == nil:
		return ""
	case int(n.raw().symbol) >= len(n.tree.grammar.kinds), n.raw().missing:
		return ErrorKind
	}
	return n.tree.grammar.kinds[n.raw().symbol]
}

// Role is the name of the field by which the node's parent holds it, if any.
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.fields[n.raw().field]
}

// Line is the one-based line on which the node starts.
func (n Node) Line() int32 { return int32(n.raw().row) + 1 }

// IsNamed is false of keywords and punctuation.
func (n Node) IsNamed() bool { return n.raw().named }

// HasError reports whether the node is, or holds, a syntax error.
func (n Node) HasError() bool { return n.raw().hasError }

// Text is the node's source.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	bytes := n.tree.text[n.raw().start:n.raw().end]
	text, ok := n.tree.words[string(bytes)]
	if !ok {
		text = string(bytes)
		n.tree.words[text] = text
	}
	return text
}

// All yields the node's children, keywords and punctuation included.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := n.index + 1; i < n.raw().next; i = n.tree.nodes[i].next {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Named lists the node's children, less keywords and punctuation.
func (n Node) Named() []Node {
	var named []Node
	for child := range n.All() {
		if child.raw().named {
			named = append(named, child)
		}
	}
	return named
}

// First is the first of Named.
func (n Node) First() Node {
	return n.find(func(child Node) bool { return child.raw().named })
}

// Field is the first child that has the given Role.
func (n Node) Field(role string) Node {
	return n.find(func(child Node) bool { return child.Role() == role })
}

// Child is the first child of the given Kind.
func (n Node) Child(kind string) Node {
	return n.find(func(child Node) bool { return child.Kind() == kind })
}

func (n Node) find(wanted func(Node) bool) Node {
	for child := range n.All() {
		if wanted(child) {
			return child
		}
	}
	return Node{}
}

// ErrorLines lists the lines on which syntax errors under n start.
func (n Node) ErrorLines() []int {
	if n.Kind() == ErrorKind {
		return []int{int(n.Line())}
	}
	if !n.HasError() {
		return nil
	}
	var lines []int
	for child := range n.All() {
		lines = append(lines, child.ErrorLines()...)
	}
	if len(lines) == 0 {
		return []int{int(n.Line())}
	}
	return slices.Compact(lines)
}
