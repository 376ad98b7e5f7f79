package javascript

import (
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func (l *lowerer) expr(n syntax.Node) *ir.Node {
	if l.typed && misread(n) {
		return l.regrouped(n)
	}
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "identifier", "shorthand_property_identifier":
		l.used[n.Text()] = true
		return name(n, n.Text())
	case "null":
		return n.IR(ir.Nil, ir.Null)
	case "undefined":
		return n.IR(ir.Nil, "")
	case "true", "false":
		return n.IR(ir.Bool, n.Kind())
	case "this":
		return n.IR(ir.This, "")
	case "super":
		return n.IR(ir.Super, "")
	case "import":
		return name(n, "whocan_import")
	case "meta_property":
		return n.IRList(ir.Mapping, n.IR(ir.Pair, "", str(n, "url"), name(n, "__filename")), n.IR(ir.Pair, "", str(n, "dirname"), name(n, "__dirname")))
	case "number":
		if value, err := strconv.ParseInt(n.Text(), 0, 64); err == nil {
			return n.IR(ir.Num, strconv.FormatInt(value, 10))
		}
		return n.IR(ir.Num, n.Text())
	case "string":
		return str(n, unescape(n.Text()[1:max(1, len(n.Text())-1)]))
	case "template_string":
		return l.template(n)
	case "regex":
		made := n.IRList(ir.New, str(n, strings.ReplaceAll(n.Field("pattern").Text(), `\/`, "/")), str(n, n.Field("flags").Text()))
		made.A = name(n, "RegExp")
		return made
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
		return l.expr(n.First())
	case "type_assertion":
		return l.expr(n.Named()[len(n.Named())-1])
	case "sequence_expression":
		return n.IR(ir.Index, "", n.IRList(ir.Sequence, n.Map(l.expr)...), n.IR(ir.Num, strconv.Itoa(len(n.Named())-1)))
	case "member_expression", "subscript_expression", "call_expression":
		return l.chain(n, whole)
	case "new_expression":
		made := n.IRList(ir.New, n.Field("arguments").Map(l.expr)...)
		made.A = l.expr(n.Field("constructor"))
		return made
	case "await_expression":
		return n.IR(ir.Await, "", l.expr(n.First()))
	case "yield_expression":
		return n.IR(ir.Yield, "", n.IR(ir.Await, "", l.exprOrNil(n.First())))
	case "spread_element":
		return n.IR(ir.Spread, "", l.expr(n.First()))
	case "array":
		return n.IRList(ir.Sequence, n.Map(l.expr)...)
	case "object":
		return n.IRList(ir.Mapping, n.Map(l.property)...)
	case "arrow_function", "function", "function_expression", "generator_function":
		return &ir.Node{Op: ir.Lambda, Line: n.Line(), Func: l.function(n, n.Field("name").Text())}
	case "class":
		return l.class(n)
	case "ternary_expression":
		return n.IR(ir.Choose, "", l.expr(n.Field("condition")), l.expr(n.Field("consequence")), l.expr(n.Field("alternative")))
	case "binary_expression":
		return binary(n, n.Field("operator").Text(), l.expr(n.Field("left")), l.expr(n.Field("right")))
	case "unary_expression":
		return unary(n, l.expr(n.Field("argument")))
	case "update_expression":
		return n.IR(ir.Assign, n.Field("operator").Text()[:1], l.expr(n.Field("argument")), n.IR(ir.Num, "1"))
	case "assignment_expression":
		target := l.target(n.Field("left"), false, false)
		called := target.Text
		if called == "exports" {
			called = ""
		}
		return n.IR(ir.Assign, "", target, l.namedOrBroken(n.Field("right"), called))
	case "augmented_assignment_expression":
		target, operator := l.expr(n.Field("left")), strings.TrimSuffix(n.Field("operator").Text(), "=")
		if operator == "||" || operator == "&&" || operator == "??" {
			return binary(n, operator, target, n.IR(ir.Assign, "", target, l.expr(n.Field("right"))))
		}
		return n.IR(ir.Assign, operator, target, l.expr(n.Field("right")))
	}
	return n.IR(ir.Opaque, "")
}

func (l *lowerer) exprOrNil(n syntax.Node) *ir.Node {
	if !n.Exists() {
		return &ir.Node{Op: ir.Nil, Line: 1}
	}
	return l.expr(n)
}

func (l *lowerer) namedOrBroken(n syntax.Node, text string) *ir.Node {
	if !n.Exists() {
		return l.expr(n)
	}
	return l.named(n, text)
}

func unescape(text string) string {
	return syntax.Unescape(ownEscapes.Replace(text))
}

var ownEscapes = strings.NewReplacer(`\\`, `\\`, `\/`, "/", "\\`", "`", `\$`, "$")

func (l *lowerer) template(n syntax.Node) *ir.Node {
	template := n.IRList(ir.Template)
	rest := strings.TrimPrefix(n.Text(), "`")
	for _, part := range n.Named() {
		if part.Kind() == "template_substitution" {
			var before string
			before, rest, _ = strings.Cut(rest, part.Text())
			template.List = append(template.List, str(n, unescape(before)), l.expr(part.First()))
		}
	}
	last := str(n, unescape(strings.TrimSuffix(rest, "`")))
	if len(template.List) == 0 {
		return last
	}
	template.List = append(template.List, last)
	return template
}

func (l *lowerer) key(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "computed_property_name":
		return l.expr(n.First())
	case "string", "number":
		return l.expr(n)
	}
	return str(n, n.Text())
}

func (l *lowerer) property(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "spread_element":
		return n.IR(ir.SpreadMap, "", l.expr(n.First()))
	case "pair":
		key := l.key(n.Field("key"))
		return n.IR(ir.Pair, "", key, l.namedOrBroken(n.Field("value"), key.Text))
	case "method_definition":
		key := l.key(n.Field("name"))
		return n.IR(ir.Pair, "", key, &ir.Node{Op: ir.Lambda, Line: n.Line(), Func: l.function(n, methodName(n, key.Text))})
	}
	return n.IR(ir.Pair, "", str(n, n.Text()), l.expr(n))
}

// whole is the rest of a chain that nothing follows.
func whole(chain *ir.Node) *ir.Node { return chain }

// chain lowers a member, element or call, and gives it to rest, which makes what follows it. An optional link skips all that follows.
func (l *lowerer) chain(n syntax.Node, rest func(*ir.Node) *ir.Node) *ir.Node {
	head := n.Field("object")
	var link func(base *ir.Node) *ir.Node
	switch n.Kind() {
	case "member_expression":
		if n.Text() == "require.main" { // Any module is run as if it had been started.
			l.used["module"] = true
			return rest(name(n, "module"))
		}
		link = func(base *ir.Node) *ir.Node { return n.Field("property").IR(ir.Attr, n.Field("property").Text(), base) }
	case "subscript_expression":
		link = func(base *ir.Node) *ir.Node { return n.IR(ir.Index, "", base, l.expr(n.Field("index"))) }
	case "call_expression":
		if head = n.Field("function"); continues(n) {
			return rest(l.continuation(n, l.chain(head.Field("object"), whole)))
		}
		link = func(base *ir.Node) *ir.Node {
			arguments := n.Field("arguments")
			if arguments.Kind() == "template_string" {
				return call(n, base, l.expr(arguments))
			}
			given := arguments.Map(l.expr)
			if len(given) > 1 && given[0].Op == ir.Nil {
				given[0] = arguments.IR(ir.Nil, "") // It only says that there is no error, or no receiver.
			}
			return call(arguments, base, given...)
		}
	case "non_null_expression":
		return l.chain(n.First(), rest)
	default:
		if last := lastOperand(n); last.Exists() && l.typed {
			return l.chain(last, rest) // It is misread, and regrouped lowers the rest of it.
		}
		return rest(l.expr(n))
	}
	return l.chain(head, func(base *ir.Node) *ir.Node {
		if !n.Child("optional_chain").Exists() && !n.Child("?.").Exists() {
			return rest(link(base))
		}
		temp := l.temp()
		if n.Kind() == "call_expression" && base.Op == ir.Attr {
			// The method keeps its receiver.
			method := n.IR(ir.Attr, base.Text, name(n, temp))
			return n.IR(ir.Optional, temp, base.A, n.IR(ir.Optional, l.temp(), method, rest(link(method))))
		}
		return n.IR(ir.Optional, temp, base, rest(link(name(n, temp))))
	})
}

// continues reports whether a node is a call that gives a promise a callback.
func continues(n syntax.Node) bool {
	method := n.Field("function").Field("property").Text()
	return n.Kind() == "call_expression" && (method == "then" || method == "catch" || method == "finally") && n.Field("arguments").First().Exists()
}

// continuation lowers such a call to the asynchronous function that does the same.
func (l *lowerer) continuation(n syntax.Node, promise *ir.Node) *ir.Node {
	callbacks, value, fault := n.Field("arguments").Map(l.expr), l.temp(), l.temp()
	try := n.IR(ir.Try, "", n.IR(ir.Declare, value, n.IR(ir.Await, "", promise)))
	result := name(n, value)
	switch n.Field("function").Field("property").Text() {
	case "then":
		if callbacks[0].Op != ir.Nil {
			result = call(n, callbacks[0], result)
		}
		callbacks = callbacks[1:]
	case "finally":
		try.C, callbacks = call(n, callbacks[0]), nil
	}
	if len(callbacks) > 0 {
		try.List = []*ir.Node{n.IR(ir.Catch, fault, n.IR(ir.Return, "", call(n, callbacks[0], name(n, fault))))}
	}
	return immediately(n, ir.Async, try, n.IR(ir.Return, "", result))
}

func binary(n syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	switch operator {
	case "&&":
		return n.IR(ir.And, "", left, right)
	case "||":
		return n.IR(ir.Or, "", left, right)
	case "??":
		return n.IR(ir.Coalesce, "", left, right)
	case "instanceof":
		return n.IR(ir.Is, "", left, right)
	case "==", "===":
		return equality(n, operator == "===", left, right)
	case "!=", "!==":
		return n.IR(ir.Not, "", equality(n, operator == "!==", left, right))
	}
	return n.IR(ir.Binary, operator, left, right)
}

// equality makes "is" of a strict comparison with null or undefined, which then stands on the right.
func equality(n syntax.Node, strict bool, left, right *ir.Node) *ir.Node {
	if left.Op == ir.Nil {
		left, right = right, left
	}
	switch {
	case right.Op != ir.Nil:
	case strict:
		return n.IR(ir.Binary, "is", left, right)
	default:
		right = n.IR(ir.Nil, "")
	}
	return n.IR(ir.Binary, "==", left, right)
}

func unary(n syntax.Node, operand *ir.Node) *ir.Node {
	switch operator := n.Field("operator").Text(); operator {
	case "!":
		return n.IR(ir.Not, "", operand)
	case "+":
		return operand
	case "delete":
		return n.IR(ir.Assign, "", operand, n.IR(ir.Nil, ""))
	case "void":
		return n.IR(ir.Index, "", n.IRList(ir.Sequence, n.IR(ir.Nil, ""), operand), n.IR(ir.Num, "0"))
	default:
		return n.IR(ir.Unary, operator, operand)
	}
}
