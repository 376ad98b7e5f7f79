package javascript

import (
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// The grammar applies TypeScript's non-null mark and type arguments to too much: it reads "!a!.b" as "(!a).b",
// "a && b!.c" as "(a && b).c" and "await f<T>(x)" as "(await f)(x)". This file groups such expressions anew.

// levels says how tightly each binary operator binds.
var levels = map[string]int{
	"??": 1, "||": 2, "&&": 3, "|": 4, "^": 5, "&": 6, "==": 7, "!=": 7, "===": 7, "!==": 7,
	"<": 8, ">": 8, "<=": 8, ">=": 8, "in": 8, "instanceof": 8, "<<": 9, ">>": 9, ">>>": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11, "**": 12,
}

// lastOperand is what an operator's expression ends with. It is absent for any other node.
func lastOperand(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "binary_expression":
		return n.Field("right")
	case "unary_expression":
		return n.Field("argument")
	case "await_expression":
		return n.First()
	}
	return syntax.Node{}
}

// headOf is what a chain of members, elements and calls starts with.
func headOf(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "member_expression", "subscript_expression", "call_expression", "non_null_expression":
			n = n.First()
		default:
			return n
		}
	}
}

func isCast(n syntax.Node) bool {
	return n.Kind() == "as_expression" || n.Kind() == "satisfies_expression"
}

// misread reports whether, outside brackets, an expression has a chain that starts with an operator's expression.
func misread(n syntax.Node) bool {
	switch last := lastOperand(n); {
	case isCast(n):
		return misread(n.First())
	case last.Exists():
		return misread(last) || misread(n.Field("left"))
	}
	return lastOperand(headOf(n)).Exists()
}

// A piece is an operand, or else the operator of its node.
type piece struct {
	syntax.Node
	isOperand bool
}

// flatten adds the pieces of an expression in the order of the source.
func flatten(pieces []piece, n syntax.Node) []piece {
	switch last, head := lastOperand(n), headOf(n); {
	case isCast(n):
		return flatten(pieces, n.First())
	case last.Exists():
		if n.Kind() == "binary_expression" {
			pieces = flatten(pieces, n.Field("left"))
		}
		return flatten(append(pieces, piece{Node: n}), last)
	case lastOperand(head).Exists():
		// The chain takes the place of the last operand of its head, from which lowerer.chain starts it.
		pieces = flatten(pieces, head)
		pieces = pieces[:len(pieces)-1]
	}
	return append(pieces, piece{n, true})
}

// regrouped lowers an expression that is misread.
func (l *lowerer) regrouped(n syntax.Node) *ir.Node {
	pieces := flatten(nil, n)
	next := func() piece {
		first := pieces[0]
		pieces = pieces[1:]
		return first
	}
	var prefixed func() *ir.Node
	prefixed = func() *ir.Node {
		switch first := next(); {
		case first.isOperand:
			return l.chain(first.Node, whole)
		case first.Kind() == "await_expression":
			return first.IR(ir.Await, "", prefixed())
		default:
			return unary(first.Node, prefixed())
		}
	}
	var from func(least int) *ir.Node
	from = func(least int) *ir.Node {
		left := prefixed()
		for len(pieces) > 0 && levels[pieces[0].Field("operator").Text()] >= least {
			at := next().Node
			operator := at.Field("operator").Text()
			left = binary(at, operator, left, from(levels[operator]+1))
		}
		return left
	}
	return from(0)
}
