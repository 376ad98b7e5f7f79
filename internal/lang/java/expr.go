package java

import (
	"math"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// maxArray is the size of the largest new array whose elements are told apart.
const maxArray = 32

func expr(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "identifier":
		return n.IR(ir.Name, n.Text())
	case "this":
		return n.IR(ir.This, "")
	case "super":
		return n.IR(ir.Super, "")
	case "null_literal":
		return n.IR(ir.Nil, "")
	case "true", "false":
		return n.IR(ir.Bool, n.Kind())
	case "decimal_integer_literal", "decimal_floating_point_literal":
		return n.IR(ir.Num, strings.TrimRight(n.Text(), "lLfFdD"))
	case "string_literal", "character_literal":
		return n.IR(ir.Str, literal(n.Text()))
	case "parenthesized_expression":
		return expr(n.First())
	case "field_access":
		if n.Field("field").Kind() == "this" {
			return n.IR(ir.This, n.Field("object").Text())
		}
		return n.IR(ir.Attr, n.Field("field").Text(), expr(n.Field("object")))
	case "array_access":
		return n.IR(ir.Index, "", expr(n.Field("array")), expr(n.Field("index")))
	case "method_invocation":
		return invocation(n)
	case "object_creation_expression":
		return creation(n, typeOf(n.Field("type")))
	case "array_initializer", "element_value_array_initializer":
		return n.IRList(ir.Sequence, n.Map(expr)...)
	case "array_creation_expression":
		if value := n.Field("value"); value.Exists() {
			return expr(value)
		}
		if size, err := strconv.Atoi(n.Child("dimensions_expr").First().Text()); err == nil && size <= maxArray {
			elements := make([]*ir.Node, size)
			for i := range elements {
				elements[i] = n.IR(ir.Opaque, "")
			}
			return n.IRList(ir.Sequence, elements...)
		}
	case "annotation", "marker_annotation":
		// An annotation inside another is a map of its elements.
		elements := annotation(n).Args
		for i, element := range elements {
			elements[i] = n.IR(ir.Pair, "", n.IR(ir.Str, element.Text), element.A)
		}
		return n.IRList(ir.Mapping, elements...)
	case "binary_expression":
		return binary(n)
	case "unary_expression":
		if operator := n.Field("operator").Text(); operator != "!" {
			return n.IR(ir.Unary, operator, expr(n.Field("operand")))
		}
		return n.IR(ir.Not, "", expr(n.Field("operand")))
	case "update_expression":
		operator := "+"
		if n.Child("--").Exists() {
			operator = "-"
		}
		return n.IR(ir.Assign, operator, expr(n.First()), n.IR(ir.Num, "1"))
	case "assignment_expression":
		return n.IR(ir.Assign, strings.TrimSuffix(n.Field("operator").Text(), "="), expr(n.Field("left")), expr(n.Field("right")))
	case "ternary_expression":
		return n.IR(ir.Choose, "", expr(n.Field("condition")), expr(n.Field("consequence")), expr(n.Field("alternative")))
	case "cast_expression":
		return n.IR(ir.Cast, "", expr(n.Field("value")), typeOf(n.Field("type")))
	case "instanceof_expression":
		if record := n.Child("record_pattern"); record.Exists() {
			return n.IR(ir.And, "", n.IR(ir.Is, "", expr(n.Field("left")), typeOf(record.First())), n.IR(ir.Opaque, ""))
		}
		return n.IR(ir.Is, n.Field("name").Text(), expr(n.Field("left")), typeOf(n.Field("right")))
	case "lambda_expression":
		body := n.Field("body")
		if body.Kind() == "block" {
			return lambda(n, parameters(n.Field("parameters")), stmt(body))
		}
		return lambda(n, parameters(n.Field("parameters")), body.IR(ir.Return, "", expr(body)))
	case "method_reference":
		name := "new"
		if parts := n.Named(); len(parts) > 1 {
			name = parts[len(parts)-1].Text()
		}
		return n.IR(ir.MethodRef, name, expr(n.First()))
	case "class_literal":
		return typeOf(n.First())
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return typeOf(n)
	case "switch_expression":
		return n.IR(ir.Call, "", lambda(n, nil, switchOf(n, true)))
	}
	return n.IR(ir.Opaque, "")
}

func lambda(at syntax.Node, params []*ir.Var, body *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Lambda, Line: at.Line(), Func: &ir.Func{Line: at.Line(), Params: params, Body: body}}
}

var spaceEscape = strings.NewReplacer(`\\`, `\\`, `\s`, " ")

func literal(text string) string {
	if block, ok := strings.CutPrefix(text, `"""`); ok {
		text = unindent(strings.Split(strings.TrimSuffix(block, `"""`), "\n")[1:])
	} else {
		text = text[1:max(1, len(text)-1)]
	}
	return syntax.Unescape(spaceEscape.Replace(text))
}

// unindent removes the margin of a text block, to which its closing line counts even if blank.
func unindent(lines []string) string {
	margin := math.MaxInt
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" || i == len(lines)-1 {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], " \t")
	}
	return strings.Join(lines, "\n")
}

// invocation takes the line of the method's name, so that each link of a chain has its own.
func invocation(n syntax.Node) *ir.Node {
	name := n.Field("name")
	callee := expr(name)
	if object := n.Field("object"); object.Exists() {
		if super := n.Child("super"); super.Exists() {
			object = super
		}
		callee = name.IR(ir.Attr, name.Text(), expr(object))
	}
	call := name.IR(ir.Call, "", callee)
	call.List = n.Field("arguments").Map(expr)
	return call
}

func creation(n syntax.Node, of *ir.Node) *ir.Node {
	made := n.IR(ir.New, "", of)
	made.List = n.Field("arguments").Map(expr)
	if body := n.Child("class_body"); body.Exists() {
		made.Class = &ir.Class{Name: made.A.Text, Line: n.Line(), Bases: []*ir.Node{made.A}}
		members(made.Class, body)
	}
	return made
}

func binary(n syntax.Node) *ir.Node {
	left, right := expr(n.Field("left")), expr(n.Field("right"))
	switch operator := n.Field("operator").Text(); operator {
	case "&&":
		return n.IR(ir.And, "", left, right)
	case "||":
		return n.IR(ir.Or, "", left, right)
	case "!=":
		return n.IR(ir.Not, "", n.IR(ir.Binary, "==", left, right))
	default:
		return n.IR(ir.Binary, operator, left, right)
	}
}
