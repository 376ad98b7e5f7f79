package php

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// This file lowers calls, and the reading of members and elements.

func (l *lowerer) arguments(list syntax.Node) []*ir.Node {
	return list.Map(func(n syntax.Node) *ir.Node {
		switch value := last(n); {
		case value.Kind() == "variadic_unpacking":
			return l.spread(value)
		case n.Child(":").Exists():
			name, _, _ := strings.Cut(n.Text(), ":")
			return n.IR(ir.Keyword, "$"+strings.TrimSpace(name), l.expr(value))
		default:
			return l.expr(value)
		}
	})
}

// quietly lowers the operand of isset, empty or ??, where reading from null is no fault.
func (l *lowerer) quietly(n syntax.Node) *ir.Node {
	lowered, _ := l.chain(n, true)
	return lowered
}

// chain lowers a member, element or method call. It also reports whether a link of it is null-safe, which makes those that follow so.
func (l *lowerer) chain(n syntax.Node, quiet bool) (lowered *ir.Node, nullSafe bool) {
	head, calls := n.Field("object"), strings.HasSuffix(n.Kind(), "member_call_expression")
	if n.Kind() == "subscript_expression" {
		head = n.First()
	} else if !head.Exists() {
		return l.expr(n), false
	}
	base, nullSafe := l.chain(head, quiet && !calls)
	link := func(base *ir.Node) *ir.Node {
		switch name := n.Field("name"); {
		case calls:
			return l.methodCall(n, base)
		case name.Kind() == "name":
			return name.IR(ir.Attr, "$"+name.Text(), base)
		case name.Exists():
			return primitive(n, "getAttr", base, n.IRList(ir.Template, n.IR(ir.Str, "$"), l.expr(name)))
		case len(n.Named()) < 2:
			return n.IR(ir.Index, "", base, n.IR(ir.Nil, ""))
		}
		return n.IR(ir.Index, "", base, l.expr(last(n)))
	}
	if nullSafe = nullSafe || n.Child("?->").Exists(); (nullSafe || quiet && !calls) && head.Text() != receiver {
		temp := l.temp(n)
		return n.IR(ir.Optional, temp.Text, base, link(temp)), nullSafe
	}
	return link(base), nullSafe
}

func (l *lowerer) methodCall(n syntax.Node, owner *ir.Node) *ir.Node {
	name, arguments := n.Field("name"), n.Field("arguments")
	switch {
	case arguments.Child("variadic_placeholder").Exists():
		return n.IR(ir.MethodRef, name.Text(), owner)
	case name.Kind() == "name":
		return call(name, name.IR(ir.Attr, name.Text(), owner), l.arguments(arguments)...)
	}
	return call(n, n.IRList(ir.Sequence, owner, l.expr(name)), l.arguments(arguments)...)
}

func (l *lowerer) scoped(n syntax.Node) *ir.Node {
	scope, name := n.First(), last(n)
	owner := l.classRef(scope)
	switch word := strings.ToLower(scope.Text()); {
	case n.Kind() == "scoped_call_expression" && word == "self" && !l.inTrait:
		return l.methodCall(n, n.IR(ir.Super, ir.Own))
	case n.Kind() == "scoped_call_expression" && (word == "self" || word == "static"):
		return l.methodCall(n, n.IR(ir.Name, receiver))
	case n.Kind() == "scoped_call_expression":
		return l.methodCall(n, owner)
	case strings.EqualFold(name.Text(), "class") && owner.Op == ir.Type:
		return n.IR(ir.Str, backslashed(owner.Text))
	case strings.EqualFold(name.Text(), "class"):
		return primitive(n, "className", owner)
	}
	return n.IR(ir.Attr, name.Text(), owner)
}

func (l *lowerer) functionCall(n syntax.Node) *ir.Node {
	function, arguments := n.Field("function"), n.Field("arguments")
	if arguments.Child("variadic_placeholder").Exists() {
		return l.expr(function)
	}
	switch name := strings.ToLower(strings.TrimPrefix(function.Text(), `\`)); name {
	case "isset":
		all := n.IR(ir.Bool, "true")
		for _, argument := range arguments.Named() {
			all = n.IR(ir.And, "", all, n.IR(ir.Not, "", n.IR(ir.Binary, "is", l.quietly(argument.First()), n.IR(ir.Nil, ""))))
		}
		return all
	case "empty":
		return n.IR(ir.Not, "", l.quietly(arguments.First().First()))
	case "die", "exit":
		return raising(n, l.exprOrNil(n, arguments.First().First()))
	case "func_get_args":
		if l.function.decl.Flags |= ir.ListsArguments; l.function.method {
			return n.IR(ir.Slice, "", n.IR(ir.Name, "arguments"), n.IR(ir.Num, "1"))
		}
		return n.IR(ir.Name, "arguments")
	default:
		callee := l.expr(function)
		if callee.Op == ir.Attr {
			callee = primitive(n, "first", callee) // It is a field that holds a function, and no method.
		}
		return byReference(n, name, call(n, callee, l.arguments(arguments)...))
	}
}

// byReference lowers the built-in functions that change an argument.
func byReference(n syntax.Node, name string, lowered *ir.Node) *ir.Node {
	switch args := lowered.List; {
	case len(args) > 0 && (name == "array_push" || name == "array_unshift" || name == "array_pop" || name == "array_shift"):
		args[0] = n.IR(ir.Assign, "", args[0], primitive(n, "mergeArrays", args[0]))
	case len(args) > 2 && (name == "preg_match" || name == "preg_match_all"), len(args) == 2 && name == "parse_str":
		filled := min(2, len(args)-1)
		args[filled] = n.IR(ir.Assign, "", args[filled], primitive(n, "unknown", n.IR(ir.Str, "a match"), args[filled-1]))
	}
	return lowered
}
