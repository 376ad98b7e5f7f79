package ir

import (
	"slices"
	"strings"
	"sync"
)

// Lazily makes an Unlowered node. Lower is called at most once.
func Lazily(line int32, source string, lower func() *Node) *Node {
	return &Node{Op: Unlowered, Line: line, Text: source, Func: &Func{lower: sync.OnceValue(lower)}}
}

// Lowered returns what an Unlowered node stands for, and any other node as it is.
func (n *Node) Lowered() *Node {
	if n != nil && n.Op == Unlowered {
		return n.Func.lower()
	}
	return n
}

// Holds reports whether a node, or any below it, passes a test. Nodes are tested in the order of the source, and a nil one holds nothing.
func (n *Node) Holds(test func(*Node) bool) bool { return n.holds("", test) }

// AnyHolds is Holds for several nodes. The test must be one that only source with a word in it can pass, though that may be "".
func AnyHolds(nodes []*Node, word string, test func(*Node) bool) bool {
	return slices.ContainsFunc(nodes, func(n *Node) bool { return n.holds(word, test) })
}

func (n *Node) holds(word string, test func(*Node) bool) bool {
	switch {
	case n == nil:
		return false
	case n.Op == Unlowered:
		return hasWord(n.Text, word) && n.Lowered().holds(word, test)
	case test(n):
		return true
	case n.Func != nil || n.Class != nil:
		return AnyHolds(n.Children(), word, test)
	}
	return n.A.holds(word, test) || n.B.holds(word, test) || n.C.holds(word, test) || AnyHolds(n.List, word, test)
}

// Walk visits a node and all below it, in the order of the source.
func (n *Node) Walk(visit func(*Node)) {
	n.Holds(func(n *Node) bool {
		visit(n)
		return false
	})
}

// hasWord reports whether a word stands in source with no letter after it.
func hasWord(source, word string) bool {
	for found := true; found && word != ""; {
		if _, source, found = strings.Cut(source, word); !found {
			return false
		}
		found = source != "" && source[0]|0x20-'a' < 26
	}
	return true
}
