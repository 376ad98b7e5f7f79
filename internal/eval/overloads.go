package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file chooses among methods of one name.

// overload picks the method that fits its arguments best, the nearest in the order among equals.
func (m *Machine) overload(c, after *Class, name string, args Args) *Func {
	var candidates []*Func
	for _, owner := range m.orderAfter(c, after) {
		candidates = append(candidates, owner.Overloads(name)...)
	}
	return m.bestFit(candidates, args)
}

func (m *Machine) bestFit(candidates []*Func, args Args) (best *Func) {
	bestScore := 0
	for _, fn := range candidates {
		params, args := fn.Decl.Params, namingLast(fn, args)
		variadic := len(params) > 0 && params[len(params)-1].Gather == ir.RestPositional
		score := 0
		if count := len(args.Positional); count != len(params) && (!variadic || count < len(params)-1) {
			if !m.extensible || !accepts(fn, args) {
				continue
			}
			score-- // One that needs no default comes first.
		}
		for i, arg := range args.Positional {
			if len(candidates) > 1 {
				score += 4 * m.fit(fn, params[min(i, len(params)-1)], arg)
			}
		}
		if !variadic {
			score++
		}
		if fn.Decl.Body != nil {
			score += 2
		}
		// Of two that take a function, the one that gives its result does all that the other does.
		if len(candidates) > 1 && best != nil && best.Class() == fn.Class() && givesResult(fn) && !givesResult(best) && slices.ContainsFunc(args.Positional, isFunction) {
			score++
		}
		// An array and a list are alike here, so an overload that calls its name means a sibling.
		if best == nil || score > bestScore || score == bestScore && m.frame.scope.fn != nil && best == m.frame.scope.fn.Outermost() && best.Class() == fn.Class() {
			best, bestScore = fn, score
		}
	}
	return best
}

func givesResult(fn *Func) bool { return fn.Decl.Result != nil && fn.Decl.Result.Text != "void" }

// fit is 1 if an argument is surely of a parameter's type, -1 if surely not, and otherwise 0.
func (m *Machine) fit(fn *Func, param *ir.Var, arg Value) int {
	if choice, ok := arg.(*Choice); ok {
		arg = choice.Alts[0].Value
	}
	if param.Type == nil {
		return 0
	} else if m.protocol.Kinds[param.Type.Text] == "function" && isFunction(arg) {
		return 1
	}
	kind, wanted := kindOf(arg), m.protocol.Kinds[param.Type.Text]
	switch arg := arg.(type) {
	case Nil, *lazy, *External:
		return 0
	case *Opaque:
		if arg.Text == "" {
			return 0
		}
		kind = "string"
	case *Object:
		if wanted == "" && m.Extends(arg.Class, typeName(m.TypeIn(fn.scope, param.Type))) {
			return 1
		}
	case *List:
		if param.Gather == ir.RestPositional {
			return 0
		}
	}
	switch {
	case kind == wanted:
		return 1
	case wanted != "":
		return -1
	}
	if _, declared := m.TypeIn(fn.scope, param.Type).(*Class); declared && kind != "object" {
		return -1
	}
	return 0
}
