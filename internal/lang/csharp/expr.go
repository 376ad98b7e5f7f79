package csharp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func (l *lowerer) expr(n syntax.Node) *ir.Node { return l.as(nil, n) }

// as lowers an expression that stands where a type, which may be nil, is expected.
func (l *lowerer) as(typ *ir.Node, n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "identifier":
		if nameOf(n) == "" { // The parser made it up to get past an error.
			return n.IR(ir.Broken, "")
		}
		return n.IR(ir.Name, nameOf(n))
	case "this":
		return n.IR(ir.This, "")
	case "base":
		return n.IR(ir.Super, "")
	case "null_literal":
		return n.IR(ir.Nil, "")
	case "boolean_literal":
		return n.IR(ir.Bool, n.Text())
	case "interpolated_string_expression":
		return l.interpolated(n)
	case "predefined_type":
		return n.IR(ir.Type, "System."+systemNames[n.Text()])
	case "generic_name", "alias_qualified_name", "qualified_name":
		return typeOf(n)
	case "typeof_expression":
		return l.typeValue(typeOf(n.Field("type")))
	case "default_expression":
		if written := n.Field("type"); written.Exists() {
			typ = typeOf(written)
		}
		return zero(n, typ)
	case "parenthesized_expression", "checked_expression":
		return l.as(typ, operand(n, "("))
	case "ref_expression":
		return l.expr(last(n))
	case "await_expression":
		return n.IR(ir.Await, "", l.expr(last(n)))
	case "throw_expression":
		return raising(n, l.expr(last(n)))
	case "member_access_expression", "invocation_expression", "element_access_expression", "conditional_access_expression", "postfix_unary_expression":
		return l.chain(n, func(value *ir.Node) *ir.Node { return value })
	case "object_creation_expression", "implicit_object_creation_expression":
		return l.creation(typ, n)
	case "array_creation_expression", "implicit_array_creation_expression", "initializer_expression":
		return l.array(typ, n)
	case "anonymous_object_creation_expression":
		return l.anonymous(n)
	case "tuple_expression", "element_binding_expression":
		return n.IRList(ir.Sequence, n.Map(func(part syntax.Node) *ir.Node { return l.expr(last(part)) })...)
	case "declaration_expression":
		return l.declared(n.Field("name"), n.Field("type"))
	case "conditional_expression":
		return n.IR(ir.Choose, "", l.expr(n.Field("condition")), l.as(typ, n.Field("consequence")), l.as(typ, n.Field("alternative")))
	case "switch_expression":
		return l.switchValue(typ, n)
	case "lambda_expression", "anonymous_method_expression":
		f := &ir.Func{Line: n.Line(), Params: l.parameters(n.Field("parameters"))}
		f.Flags, f.Annotations = l.modifiers(n)
		l.inside(f, n, func() *ir.Node { return l.body(last(n)) })
		return closure(f)
	case "query_expression":
		return l.query(n)
	}
	return l.operation(typ, n)
}

var systemNames = map[string]string{"string": "String", "bool": "Boolean", "int": "Int32", "long": "Int64", "object": "Object", "char": "Char", "double": "Double", "decimal": "Decimal"}

func (l *lowerer) operation(typ *ir.Node, n syntax.Node) *ir.Node {
	left, right := n.Field("left"), n.Field("right")
	switch n.Kind() {
	case "binary_expression":
		return l.binary(typ, n)
	case "prefix_unary_expression":
		switch operator, value := slices.Collect(n.All())[0].Text(), l.expr(last(n)); operator {
		case "!":
			return n.IR(ir.Not, "", value)
		case "++", "--":
			return n.IR(ir.Assign, operator[:1], value, number(n, 1))
		default:
			return n.IR(ir.Unary, strings.ReplaceAll(operator, "^", "-"), value)
		}
	case "assignment_expression":
		operator, target := strings.TrimSuffix(n.Field("operator").Text(), "="), l.expr(left)
		if operator == "??" {
			return n.IR(ir.Coalesce, "", target, n.IR(ir.Assign, "", target, l.expr(right)))
		}
		return n.IR(ir.Assign, operator, target, l.expr(right))
	case "cast_expression":
		to := typeOf(n.Field("type"))
		return n.IR(ir.Cast, "", l.as(to, n.Field("value")), to)
	case "as_expression":
		return l.holding(n, l.expr(left), func(value *ir.Node) *ir.Node {
			to := typeOf(right)
			return n.IR(ir.Choose, "", n.IR(ir.Is, "", value, l.typeValue(to)), n.IR(ir.Cast, "", value, to), n.IR(ir.Nil, ""))
		})
	case "is_expression":
		return n.IR(ir.Is, "", l.expr(left), l.typeValue(typeOf(right)))
	case "is_pattern_expression":
		return l.holding(n, l.expr(n.Field("expression")), func(value *ir.Node) *ir.Node { return l.pattern(value, n.Field("pattern")) })
	case "with_expression":
		return unknownOf(n, l.expr(n.First()))
	}
	if literal := l.literal(n); literal != nil {
		return literal
	}
	return n.IR(ir.Opaque, "")
}

func (l *lowerer) binary(typ *ir.Node, n syntax.Node) *ir.Node {
	switch operator := n.Field("operator").Text(); operator {
	case "&&":
		return n.IR(ir.And, "", l.expr(n.Field("left")), l.expr(n.Field("right")))
	case "||":
		return n.IR(ir.Or, "", l.expr(n.Field("left")), l.expr(n.Field("right")))
	case "??":
		return n.IR(ir.Coalesce, "", l.expr(n.Field("left")), l.as(typ, n.Field("right")))
	case "==":
		return l.equality(l.expr(n.Field("left")), n.Field("right"))
	case "!=":
		return n.IR(ir.Not, "", l.equality(l.expr(n.Field("left")), n.Field("right")))
	default:
		return n.IR(ir.Binary, operator, l.expr(n.Field("left")), l.expr(n.Field("right")))
	}
}

// equality takes a value that equals the default of its type for one that is false.
func (l *lowerer) equality(left *ir.Node, right syntax.Node) *ir.Node {
	if right.Kind() == "default_expression" {
		return right.IR(ir.Not, "", left)
	}
	return right.IR(ir.Binary, "==", left, l.expr(right))
}

func (l *lowerer) temporary(at syntax.Node) *ir.Node {
	l.temporaries++
	return at.IR(ir.Name, "#value "+strconv.Itoa(l.temporaries))
}

// sequence evaluates each of its steps, and has the value of the last.
func sequence(at syntax.Node, steps ...*ir.Node) *ir.Node {
	return at.IR(ir.Index, "", at.IRList(ir.Sequence, steps...), number(at, -1))
}

// holding evaluates a value once, for an expression that reads it several times.
func (l *lowerer) holding(at syntax.Node, value *ir.Node, use func(held *ir.Node) *ir.Node) *ir.Node {
	if value.Op == ir.Name {
		return use(value)
	}
	held := l.temporary(at)
	return sequence(at, at.IR(ir.Assign, "", at.IR(ir.Declare, held.Text), value), use(held))
}

func raising(at syntax.Node, exception *ir.Node) *ir.Node {
	return at.IR(ir.Call, "", closure(&ir.Func{Line: at.Line(), Body: at.IR(ir.Throw, "", exception)}))
}

// unknownOf is a value that is not modelled, but derives from others.
func unknownOf(at syntax.Node, from ...*ir.Node) *ir.Node {
	return at.IR(ir.Unary, "?", at.IRList(ir.Sequence, from...))
}

// typeValue is a type as an expression. A type parameter is a variable.
func (l *lowerer) typeValue(typ *ir.Node) *ir.Node {
	if slices.Contains(l.typeParams, typ.Text) {
		return &ir.Node{Op: ir.Name, Line: typ.Line, Text: ir.TypeArgument + typ.Text}
	}
	return typ
}

// query lowers the clauses that filter and select as calls. The result of any other is unknown.
func (l *lowerer) query(n syntax.Node) *ir.Node {
	clauses := n.Named()
	from := n.First()
	source := l.expr(last(from))
	for _, clause := range clauses[min(1, len(clauses)):] {
		method := map[string]string{"where_clause": "Where", "select_clause": "Select"}[clause.Kind()]
		if clause.Kind() == "order_by_clause" {
			continue
		} else if method == "" {
			return unknownOf(n, source)
		}
		f := &ir.Func{Line: clause.Line(), Params: []*ir.Var{{Name: nameOf(from.Field("name")), Line: from.Line()}}}
		l.inside(f, clause, func() *ir.Node { return l.body(last(clause)) })
		source = clause.IR(ir.Call, "", clause.IR(ir.Attr, method, source))
		source.List = []*ir.Node{closure(f)}
	}
	return source
}
