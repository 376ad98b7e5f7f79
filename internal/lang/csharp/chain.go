package csharp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// A link applies the rest of a chain of members, calls and elements to what has been lowered of it.
type link func(value *ir.Node) *ir.Node

// chain lowers from the left, so that "?." passes over all that follows it.
func (l *lowerer) chain(n syntax.Node, rest link) *ir.Node {
	switch n.Kind() {
	case "member_access_expression", "conditional_access_expression":
		return l.owner(n, func(owner *ir.Node, part syntax.Node) *ir.Node {
			if part.Kind() == "element_binding_expression" {
				return rest(l.element(owner, part))
			}
			if part.Text() == ifPresent {
				held := l.temporary(n)
				return n.IR(ir.Optional, held.Text, owner, rest(held))
			}
			return rest(memberOf(part, owner))
		})
	case "element_access_expression":
		return l.chain(n.Field("expression"), func(owner *ir.Node) *ir.Node { return rest(l.element(owner, n.Field("subscript"))) })
	case "invocation_expression":
		return l.invocation(n, rest)
	case "postfix_unary_expression":
		inner := slices.Collect(n.All())[0]
		if operator := last(n).Text(); operator != "!" {
			return rest(n.IR(ir.Assign, operator[:min(1, len(operator))], l.expr(inner), number(n, 1)))
		}
		return l.chain(inner, rest)
	}
	return rest(l.expr(n))
}

// owner lowers what stands before a "." or a "?", and gives it to use with the name or the index that follows.
// Only the holes of raw strings still have a "?" here, since regroup rewrites the others.
func (l *lowerer) owner(n syntax.Node, use func(owner *ir.Node, part syntax.Node) *ir.Node) *ir.Node {
	if n.Kind() == "member_access_expression" {
		return l.chain(n.Field("expression"), func(owner *ir.Node) *ir.Node { return use(owner, n.Field("name")) })
	}
	return l.chain(n.Field("condition"), func(owner *ir.Node) *ir.Node {
		held, part := l.temporary(n), last(n)
		if part.Kind() == "member_binding_expression" {
			part = part.Field("name")
		}
		return n.IR(ir.Optional, held.Text, owner, use(held, part))
	})
}

// memberOf reads a member. A value that may be null is that value itself here, and a task is its result.
func memberOf(name syntax.Node, owner *ir.Node) *ir.Node {
	switch text := typeOf(name).Text; {
	case text == "HasValue":
		return isPresent(name, owner)
	case text == "Result" && owner.Op == ir.Call && strings.HasSuffix(owner.A.Text, "Async"):
		return name.IR(ir.Await, "", owner)
	default:
		return name.IR(ir.Attr, text, owner)
	}
}

func (l *lowerer) element(owner *ir.Node, subscript syntax.Node) *ir.Node {
	key := last(subscript.First())
	if key.Kind() != "range_expression" {
		return subscript.IR(ir.Index, "", owner, l.expr(key))
	}
	slice := key.IR(ir.Slice, "", owner, nil, operand(key, "..").Maybe(l.expr))
	if !strings.HasPrefix(key.Text(), "..") {
		slice.B = l.expr(key.First())
	}
	return slice
}

// awaiting lists the methods by which the language waits for a task.
var awaiting = []string{"ConfigureAwait", "GetAwaiter", "GetResult", "Wait"}

// invocation takes the line of the method's name, so that each link of a chain has its own.
func (l *lowerer) invocation(n syntax.Node, rest link) *ir.Node {
	callee, arguments := n.Field("function"), n.Field("arguments")
	given := arguments.Named()
	named := func(name syntax.Node, op ir.Op, owner *ir.Node) *ir.Node {
		typ := typeOf(name)
		call := l.call(name, name.IR(op, typ.Text, owner), arguments)
		call.List = append(call.List, l.typeArguments(name, typ.List)...)
		return rest(call)
	}
	switch callee.Kind() {
	case "member_access_expression", "conditional_access_expression":
		return l.owner(callee, func(owner *ir.Node, name syntax.Node) *ir.Node {
			switch text := name.Text(); {
			case slices.Contains(awaiting, text) && (owner.Op == ir.Call || owner.Op == ir.Await):
				return rest(name.IR(ir.Await, "", owner))
			case text == "Equals" && len(given) == 1 && last(given[0]).Kind() == "default_expression":
				return rest(l.equality(owner, last(given[0])))
			}
			return named(name, ir.Attr, owner)
		})
	case "identifier", "generic_name":
		switch text := callee.Text(); {
		case text == brokenName:
			return n.IR(ir.Broken, "")
		case text == "nameof" && len(given) == 1:
			name := typeOf(last(given[0])).Text
			return rest(n.IR(ir.Str, name[strings.LastIndexByte(name, '.')+1:]))
		}
		return named(callee, ir.Name, nil)
	}
	return l.chain(callee, func(value *ir.Node) *ir.Node {
		return rest(l.call(arguments, arguments.IR(ir.Attr, "Invoke", value), arguments))
	})
}

func (l *lowerer) call(at syntax.Node, callee *ir.Node, arguments syntax.Node) *ir.Node {
	call := at.IR(ir.Call, "", callee)
	call.List = l.arguments(arguments)
	return call
}

func (l *lowerer) typeArguments(at syntax.Node, types []*ir.Node) (arguments []*ir.Node) {
	for i, typ := range types {
		arguments = append(arguments, at.IR(ir.Keyword, ir.TypeArgument+strconv.Itoa(i), l.typeValue(typ)))
	}
	return arguments
}

// arguments drops the name of one that a positional argument follows, since it then stands in its own position.
func (l *lowerer) arguments(list syntax.Node) []*ir.Node {
	arguments := list.Map(func(n syntax.Node) *ir.Node {
		value := l.expr(last(n))
		if n.Child("out").Exists() {
			value = l.output(n, value)
		}
		if name := n.Field("name"); name.Exists() {
			return n.IR(ir.Keyword, nameOf(name), value)
		}
		return value
	})
	positional := false
	for i, argument := range slices.Backward(arguments) {
		if argument.Op != ir.Keyword {
			positional = true
		} else if positional {
			arguments[i] = argument.A
		}
	}
	return arguments
}

// output is the function by which a callee fills an argument that is written "out".
func (l *lowerer) output(at syntax.Node, target *ir.Node) *ir.Node {
	if target.Op == ir.Declare {
		l.hoisted, target = append(l.hoisted, target), at.IR(ir.Name, target.Text)
	}
	value := at.IR(ir.Name, "#filled")
	return closure(&ir.Func{Line: at.Line(), Flags: ir.Output, Params: []*ir.Var{{Name: value.Text, Line: at.Line()}}, Body: at.IR(ir.Assign, "", target, value)})
}
