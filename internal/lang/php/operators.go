package php

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func (l *lowerer) operation(n syntax.Node) *ir.Node {
	switch left, right := n.Field("left"), n.Field("right"); n.Kind() {
	case "assignment_expression", "reference_assignment_expression":
		return n.IR(ir.Assign, "", l.expr(left), l.expr(right))
	case "augmented_assignment_expression":
		return n.IR(ir.Assign, "", l.expr(left), l.binary(n, strings.TrimSuffix(n.Field("operator").Text(), "="), left, right))
	case "binary_expression":
		return l.binary(n, strings.ToLower(n.Field("operator").Text()), left, right)
	case "update_expression":
		if n.Child("--").Exists() {
			return n.IR(ir.Assign, "-", l.expr(n.First()), n.IR(ir.Num, "1"))
		}
		return n.IR(ir.Assign, "+", l.expr(n.First()), n.IR(ir.Num, "1"))
	case "unary_op_expression":
		switch operand := l.expr(n.First()); {
		case n.Child("!").Exists():
			return n.IR(ir.Not, "", operand)
		case n.Child("-").Exists():
			return n.IR(ir.Unary, "-", operand)
		case n.Child("~").Exists():
			return n.IR(ir.Unary, "~", operand)
		default:
			return operand
		}
	case "conditional_expression":
		if !n.Field("body").Exists() {
			return n.IR(ir.Or, "", l.expr(n.Field("condition")), l.expr(n.Field("alternative")))
		}
		return n.IR(ir.Choose, "", l.expr(n.Field("condition")), l.expr(n.Field("body")), l.expr(n.Field("alternative")))
	case "cast_expression":
		return cast(n, l.expr(n.Field("value")))
	}
	return n.IR(ir.Opaque, "")
}

func cast(n syntax.Node, value *ir.Node) *ir.Node {
	switch strings.ToLower(n.Field("type").Text()) {
	case "bool", "boolean":
		return n.IR(ir.Not, "", n.IR(ir.Not, "", value))
	case "string":
		return n.IRList(ir.Template, value)
	case "int", "integer":
		return call(n, n.IR(ir.Name, "intval"), value)
	case "array":
		return primitive(n, "toArray", value)
	}
	return value
}

func (l *lowerer) binary(n syntax.Node, operator string, left, right syntax.Node) *ir.Node {
	switch operator {
	case "??":
		return n.IR(ir.Coalesce, "", l.quietly(left), l.expr(right))
	case "instanceof":
		class := l.classRef(right)
		if class.Op == ir.Type && class.Text == "Closure" {
			return n.IR(ir.Binary, "is", primitive(n, "kindOf", l.expr(left)), n.IR(ir.Str, "function"))
		} else if class.Op != ir.Type {
			class = primitive(n, "classNamed", class)
		}
		// The grammar binds a negation tighter than the language does.
		if left.Kind() == "unary_op_expression" && left.Child("!").Exists() {
			return n.IR(ir.Not, "", n.IR(ir.Is, "", l.expr(left.First()), class))
		}
		return n.IR(ir.Is, "", l.expr(left), class)
	}
	a, b := l.expr(left), l.expr(right)
	switch operator {
	case "&&", "and":
		return n.IR(ir.And, "", a, b)
	case "||", "or":
		return n.IR(ir.Or, "", a, b)
	case "xor":
		return n.IR(ir.Binary, "is", n.IR(ir.Not, "", a), n.IR(ir.Not, "", n.IR(ir.Not, "", b)))
	case ".":
		return n.IRList(ir.Template, a, b)
	case "===":
		return n.IR(ir.Binary, "is", a, b)
	case "!==":
		return n.IR(ir.Not, "", n.IR(ir.Binary, "is", a, b))
	case "!=", "<>":
		return n.IR(ir.Not, "", n.IR(ir.Binary, "==", a, b))
	}
	return n.IR(ir.Binary, operator, a, b)
}
