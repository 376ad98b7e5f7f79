package ir

import (
	"errors"
	"fmt"
	"strings"
)

// shape gives each Op its printed name and the operands that it must have.
var shape = [...]struct{ name, needs string }{
	Opaque: {"opaque", ""}, Broken: {"broken", ""}, Nil: {"nil", ""}, Bool: {"bool", "T"}, Num: {"num", "T"},
	Str: {"str", ""}, Template: {"template", ""}, Name: {"name", "T"}, This: {"this", ""}, Super: {"super", ""},
	Attr: {"attr", "A"}, Index: {"index", "AB"}, Slice: {"slice", "A"}, Call: {"call", "A"}, New: {"new", "A"},
	Keyword: {"keyword", "A"}, Spread: {"spread", "A"}, SpreadMap: {"spreadmap", "A"}, Sequence: {"sequence", ""},
	Mapping: {"mapping", ""}, Pair: {"pair", "AB"}, Binary: {"binary", "AB"}, Unary: {"unary", "A"},
	And: {"and", "AB"}, Or: {"or", "AB"}, Not: {"not", "A"}, Choose: {"choose", "ABC"}, Lambda: {"lambda", "F"},
	Collect: {"collect", "A"}, Yield: {"yield", "A"}, Assign: {"assign", "AB"}, Cast: {"cast", "AB"}, Is: {"is", "AB"},
	Type: {"type", ""}, MethodRef: {"methodref", "A"}, Block: {"block", ""}, Declare: {"declare", ""},
	If: {"if", "AB"}, ForEach: {"foreach", "ABC"}, While: {"while", "AB"}, Breakable: {"breakable", "A"},
	Break: {"break", ""}, Continue: {"continue", ""}, Return: {"return", ""}, Throw: {"throw", ""},
	Try: {"try", "A"}, Catch: {"catch", "A"}, FuncDecl: {"func", "F"}, ClassDecl: {"class", "K"},
	Import: {"import", "A"}, Outer: {"outer", ""}, Later: {"later", "A"}, Unlowered: {"unlowered", "F"},
	Optional: {"optional", "ABT"}, Coalesce: {"coalesce", "AB"}, Await: {"await", "A"}, Default: {"default", "AB"},
	Address: {"address", "A"}, Deref: {"deref", "A"}, Found: {"found", "A"}, Constant: {"constant", "AT"},
	Literal: {"literal", ""}, Results: {"results", "A"}, Defer: {"defer", "AB"},
}

// Children lists the nodes directly below n, those inside its declaration included.
func (n *Node) Children() []*Node {
	n = n.Lowered()
	nodes := append([]*Node{n.A, n.B, n.C}, n.List...)
	if n.Func != nil {
		nodes = append(nodes, n.Func.children()...)
	}
	if c := n.Class; c != nil {
		nodes = append(append(append(nodes, annotationNodes(c.Annotations)...), c.Decorators...), c.Bases...)
		nodes = append(append(nodes, c.Underlying), varNodes(c.Fields)...)
		for _, f := range c.Methods {
			nodes = append(nodes, &Node{Op: FuncDecl, Line: f.Line, Func: f})
		}
		for _, inner := range c.Classes {
			nodes = append(nodes, &Node{Op: ClassDecl, Line: inner.Line, Class: inner})
		}
		nodes = append(append(nodes, c.Body...), c.Init...)
	}
	present := nodes[:0]
	for _, child := range nodes {
		if child != nil {
			present = append(present, child)
		}
	}
	return present
}

func (f *Func) children() []*Node {
	nodes := append(annotationNodes(f.Annotations), f.Decorators...)
	return append(append(nodes, varNodes(f.Params)...), f.Default, f.Body)
}

func varNodes(vars []*Var) (nodes []*Node) {
	for _, v := range vars {
		nodes = append(nodes, &Node{Op: Declare, Line: v.Line, Text: v.Name, A: v.Value, B: v.Type, List: append(annotationNodes(v.Annotations), v.Decorators...)})
	}
	return nodes
}

func annotationNodes(annotations []*Annotation) (nodes []*Node) {
	for _, a := range annotations {
		nodes = append(nodes, &Node{Op: Type, Line: a.Line, Text: "@" + a.Name, List: a.Args})
	}
	return nodes
}

// String prints a node as an S-expression, with names and literals bare, and damaged declarations marked.
func (n *Node) String() string {
	switch n = n.Lowered(); n.Op {
	case Name, Num, Bool:
		return n.Text
	case Str:
		return fmt.Sprintf("%q", n.Text)
	}
	words := []string{shape[n.Op].name, n.Text}
	var flags Flags
	if n.Func != nil {
		words, flags = append(words, n.Func.Name), n.Func.Flags
	}
	if n.Class != nil {
		words, flags = append(words, n.Class.Name), n.Class.Flags
	}
	if flags&Damaged != 0 {
		words = append(words, "damaged")
	}
	text := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	for _, child := range n.Children() {
		text += " " + child.String()
	}
	return "(" + text + ")"
}

// Validate checks that every node of a file has a line and the operands its Op needs.
func Validate(f *File) error {
	var faults []error
	var visit func(*Node)
	visit = func(n *Node) {
		has := map[rune]bool{'A': n.A != nil, 'B': n.B != nil, 'C': n.C != nil, 'T': n.Text != "", 'F': n.Func != nil, 'K': n.Class != nil}
		for _, operand := range shape[n.Op].needs {
			if !has[operand] {
				faults = append(faults, fmt.Errorf("%s:%d: %s lacks operand %c", f.Path, n.Line, shape[n.Op].name, operand))
			}
		}
		if n.Line < 1 {
			faults = append(faults, fmt.Errorf("%s: %s has no line", f.Path, shape[n.Op].name))
		}
		for _, child := range n.Children() {
			visit(child)
		}
	}
	for _, n := range f.Body {
		visit(n)
	}
	return errors.Join(faults...)
}
