package php

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func (l *lowerer) expr(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "variable_name":
		return nameOf(n)
	case "name", "qualified_name":
		return l.constant(n)
	case "null":
		return n.IR(ir.Nil, "")
	case "boolean":
		return n.IR(ir.Bool, strings.ToLower(n.Text()))
	case "integer", "float":
		if whole, err := strconv.ParseInt(n.Text(), 0, 64); err == nil {
			return n.IR(ir.Num, strconv.FormatInt(whole, 10))
		}
		return n.IR(ir.Num, n.Text())
	case "string":
		quoted := strings.TrimLeft(n.Text(), "bB")
		return n.IR(ir.Str, singleQuoted.Replace(quoted[min(1, len(quoted)):max(min(1, len(quoted)), len(quoted)-1)]))
	case "encapsed_string":
		return l.template(n)
	case "heredoc":
		return primitive(n, "unknown", n.IR(ir.Str, "a text"), l.template(n.Child("heredoc_body")))
	case "parenthesized_expression", "error_suppression_expression", "by_ref":
		return l.expr(n.First())
	case "clone_expression":
		return primitive(n, "cloneObject", l.expr(n.First()))
	case "sequence_expression":
		return n.IR(ir.Index, "", n.IRList(ir.Sequence, n.Map(l.expr)...), n.IR(ir.Num, strconv.Itoa(len(n.Named())-1)))
	case "array_creation_expression":
		return l.array(n)
	case "list_literal":
		return l.pattern(n)
	case "member_access_expression", "nullsafe_member_access_expression", "member_call_expression", "nullsafe_member_call_expression", "subscript_expression":
		lowered, _ := l.chain(n, false)
		return lowered
	case "scoped_call_expression", "scoped_property_access_expression", "class_constant_access_expression":
		return l.scoped(n)
	case "function_call_expression":
		return l.functionCall(n)
	case "object_creation_expression":
		made := n.IRList(ir.New, l.arguments(n.Child("arguments"))...)
		if made.A = l.classRef(n.First()); n.Child("declaration_list").Exists() {
			made.A = l.classOf(n)
		}
		return made
	case "anonymous_function_creation_expression", "arrow_function":
		return l.closure(n)
	case "match_expression":
		return l.match(n)
	case "throw_expression":
		return raising(n, l.expr(n.First()))
	case "print_intrinsic":
		return call(n, n.IR(ir.Name, "printf"), l.expr(n.First()))
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		return primitive(n, "includeFile", l.expr(n.First()))
	case "yield_expression":
		l.function.decl.Flags |= ir.Generator
		if n.Child("from").Exists() {
			return n.IR(ir.Yield, "", l.spread(n))
		}
		return n.IR(ir.Yield, "", l.exprOrNil(n, last(n.First())))
	}
	return l.operation(n)
}

func nameOf(n syntax.Node) *ir.Node {
	if n.Text() == "" {
		return n.IR(ir.Broken, "")
	}
	return n.IR(ir.Name, n.Text())
}

func (l *lowerer) exprOrNil(at, n syntax.Node) *ir.Node {
	if !n.Exists() {
		return at.IR(ir.Nil, "")
	}
	return l.expr(n)
}

// constant lowers a bare name. Paths start from the root of the scanned folder.
func (l *lowerer) constant(n syntax.Node) *ir.Node {
	switch name := l.functionName(n.Text()); name {
	case "":
		return n.IR(ir.Broken, "")
	case "__DIR__":
		return n.IR(ir.Str, path.Dir("/"+l.file.Path))
	case "__FILE__":
		return n.IR(ir.Str, "/"+l.file.Path)
	case "__NAMESPACE__":
		return n.IR(ir.Str, backslashed(l.namespace))
	case "__CLASS__":
		return n.IR(ir.Str, backslashed(l.class))
	case "__FUNCTION__":
		return n.IR(ir.Str, l.function.decl.Name)
	case "DIRECTORY_SEPARATOR":
		return n.IR(ir.Str, "/")
	case "die", "exit":
		return raising(n, n.IR(ir.Nil, ""))
	default:
		return n.IR(ir.Name, name)
	}
}

func backslashed(name string) string { return strings.ReplaceAll(name, ".", `\`) }

var (
	singleQuoted = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	doubleQuoted = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

func (l *lowerer) template(n syntax.Node) *ir.Node {
	template, text := n.IRList(ir.Template), ""
	for _, part := range n.Named() {
		switch part.Kind() {
		case "string_content", "escape_sequence":
			text += part.Text()
			continue
		case "dynamic_variable_name":
			template.List = append(template.List, n.IR(ir.Str, doubleQuoted.Replace(text)), part.IR(ir.Name, "$"+part.First().Text()))
		default:
			template.List = append(template.List, n.IR(ir.Str, doubleQuoted.Replace(text)), l.expr(part))
		}
		text = ""
	}
	if template.List = append(template.List, n.IR(ir.Str, doubleQuoted.Replace(text))); len(template.List) == 1 {
		return template.List[0]
	}
	template.List = slices.DeleteFunc(template.List, func(part *ir.Node) bool { return part.Op == ir.Str && part.Text == "" })
	return template
}

func (l *lowerer) spread(n syntax.Node) *ir.Node {
	return n.IR(ir.Spread, "", primitive(n, "arrayValues", l.expr(n.First())))
}

// array lowers one without keys to a list, one with keys to a map, and one that spreads others to a merger.
func (l *lowerer) array(n syntax.Node) *ir.Node {
	elements := n.Named()
	keyed := slices.ContainsFunc(elements, func(e syntax.Node) bool { return e.Child("=>").Exists() })
	current, position := n.IRList(ir.Sequence), 0
	if keyed {
		current.Op = ir.Mapping
	}
	var parts []*ir.Node
	for _, e := range elements {
		switch {
		case e.First().Kind() == "variadic_unpacking":
			parts, current = append(parts, current, l.expr(e.First().First())), n.IRList(current.Op)
		case e.Child("=>").Exists():
			current.List = append(current.List, e.IR(ir.Pair, "", l.expr(e.First()), l.expr(last(e))))
		case keyed:
			current.List, position = append(current.List, e.IR(ir.Pair, "", e.IR(ir.Num, strconv.Itoa(position)), l.expr(e.First()))), position+1
		default:
			current.List = append(current.List, l.expr(e.First()))
		}
	}
	if parts == nil {
		return current
	}
	return primitive(n, "mergeArrays", append(parts, current)...)
}

// pattern lowers the targets of a destructuring, where a place may be left empty.
func (l *lowerer) pattern(n syntax.Node) *ir.Node {
	targets, filled := n.IRList(ir.Sequence), false
	for part := range n.All() {
		switch part.Kind() {
		case "list", "(", ")", "[", "]":
		case "=>":
			targets.Op = ir.Mapping
		case ",":
			if !filled {
				targets.List = append(targets.List, l.temp(n))
			}
			filled = false
		default:
			if filled && len(targets.List) > 0 {
				key := &targets.List[len(targets.List)-1]
				*key = part.IR(ir.Pair, "", *key, l.expr(part))
			} else {
				targets.List = append(targets.List, l.expr(part))
			}
			filled = true
		}
	}
	if targets.Op == ir.Mapping {
		targets.List = slices.DeleteFunc(targets.List, func(target *ir.Node) bool { return target.Op != ir.Pair })
	}
	return targets
}

func (l *lowerer) match(n syntax.Node) *ir.Node {
	subject := l.temp(n)
	chain, arms := raising(n, n.IR(ir.Type, "Error")), n.Field("body").Named()
	if fallback := n.Field("body").Child("match_default_expression"); fallback.Exists() {
		chain = l.expr(fallback.Field("return_expression"))
	}
	for _, arm := range slices.Backward(arms) {
		test := arm.IR(ir.Bool, "false")
		for _, value := range arm.Field("conditional_expressions").Named() {
			test = arm.IR(ir.Or, "", test, arm.IR(ir.Binary, "is", subject, l.expr(value)))
		}
		if test.Op == ir.Or {
			chain = arm.IR(ir.Choose, "", test, l.expr(arm.Field("return_expression")), chain)
		}
	}
	return n.IR(ir.Index, "", n.IRList(ir.Sequence, n.IR(ir.Assign, "", subject, l.expr(n.Field("condition"))), chain), n.IR(ir.Num, "1"))
}
