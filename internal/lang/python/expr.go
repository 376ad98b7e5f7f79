package python

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// expr lifts a star that the grammar bound too tightly, as when it reads *a.b() as (*a).b().
func expr(n syntax.Node) *ir.Node {
	lowered := exprAsParsed(n)
	first := &lowered.A
	switch lowered.Op {
	case ir.Choose:
		first = &lowered.B
	case ir.Attr, ir.Index, ir.Slice, ir.Call, ir.Binary, ir.And, ir.Or:
	default:
		return lowered
	}
	if star := *first; star.Op == ir.Spread {
		*first, star.A = star.A, lowered
		return star
	}
	return lowered
}

func exprAsParsed(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", syntax.ErrorKind:
		return n.IR(ir.Broken, "")
	case "identifier":
		return n.IR(ir.Name, n.Text())
	case "none":
		return n.IR(ir.Nil, "")
	case "true", "false":
		return n.IR(ir.Bool, n.Kind())
	case "integer", "float":
		return n.IR(ir.Num, n.Text())
	case "string":
		return text(n)
	case "concatenated_string":
		return n.IRList(ir.Template, n.Map(expr)...)
	case "await":
		awaited := expr(n.First())
		if awaited.Op == ir.Call {
			awaited.Text = ir.Awaited
		}
		return awaited
	case "parenthesized_expression", "as_pattern_target":
		return expr(n.First())
	case "attribute":
		return n.IR(ir.Attr, n.Field("attribute").Text(), expr(n.Field("object")))
	case "dotted_name":
		name := expr(n.First())
		for _, part := range n.Named()[min(1, len(n.Named())):] {
			name = n.IR(ir.Attr, part.Text(), name)
		}
		return name
	case "subscript":
		return subscript(n)
	case "call":
		return call(n)
	case "keyword_argument":
		return n.IR(ir.Keyword, n.Field("name").Text(), expr(n.Field("value")))
	case "list_splat", "list_splat_pattern":
		return n.IR(ir.Spread, "", expr(n.First()))
	case "dictionary_splat":
		return n.IR(ir.SpreadMap, "", expr(n.First()))
	case "list", "tuple", "set", "expression_list", "pattern_list", "tuple_pattern", "list_pattern":
		if n.Kind() == "tuple_pattern" && n.First().Exists() && !n.Child(",").Exists() {
			return expr(n.First())
		}
		return n.IRList(ir.Sequence, n.Map(expr)...)
	case "dictionary":
		return n.IRList(ir.Mapping, n.Map(expr)...)
	case "pair":
		return n.IR(ir.Pair, "", expr(n.Field("key")), expr(n.Field("value")))
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return comprehension(n)
	case "boolean_operator":
		if n.Field("operator").Text() == "and" {
			return n.IR(ir.And, "", expr(n.Field("left")), expr(n.Field("right")))
		}
		return n.IR(ir.Or, "", expr(n.Field("left")), expr(n.Field("right")))
	case "not_operator":
		return n.IR(ir.Not, "", expr(n.Field("argument")))
	case "unary_operator":
		return n.IR(ir.Unary, n.Field("operator").Text(), expr(n.Field("argument")))
	case "binary_operator":
		return n.IR(ir.Binary, n.Field("operator").Text(), expr(n.Field("left")), expr(n.Field("right")))
	case "comparison_operator":
		return comparison(n)
	case "conditional_expression":
		if parts := n.Map(expr); len(parts) == 3 {
			choice := n.IR(ir.Choose, "", parts[1], parts[0], parts[2])
			if n.First().Kind() == "named_expression" { // The grammar binds := too tightly.
				choice.B, parts[0].B = parts[0].B, choice
				return parts[0]
			}
			return choice
		}
	case "lambda":
		body := n.IR(ir.Return, "", expr(n.Field("body")))
		return &ir.Node{Op: ir.Lambda, Line: n.Line(), Func: &ir.Func{Line: n.Line(), Params: parameters(n.Field("parameters")), Body: body}}
	case "assignment", "augmented_assignment":
		if left, right := n.Field("left"), n.Field("right"); n.Field("operator").Text() == "+=" && (right.Kind() == "tuple" || right.Kind() == "expression_list") {
			// What a tuple is added to is most likely one too, and so is not changed.
			return n.IR(ir.Assign, "", expr(left), n.IR(ir.Binary, "+", expr(left), expr(right)))
		}
		return n.IR(ir.Assign, strings.TrimSuffix(n.Field("operator").Text(), "="), expr(n.Field("left")), expr(n.Field("right")))
	case "named_expression":
		return n.IR(ir.Assign, "", expr(n.Field("name")), expr(n.Field("value")))
	case "as_pattern":
		return n.IR(ir.Assign, "", expr(n.Field("alias")), expr(n.First()))
	case "yield":
		if n.Child("from").Exists() {
			return n.IR(ir.Yield, "", n.IR(ir.Spread, "", expr(n.First())))
		}
		if n.First().Exists() {
			return n.IR(ir.Yield, "", expr(n.First()))
		}
		return n.IR(ir.Yield, "", n.IR(ir.Nil, ""))
	}
	return n.IR(ir.Opaque, "")
}

func text(n syntax.Node) *ir.Node {
	prefix := strings.ToLower(n.Child("string_start").Text())
	template := n.IRList(ir.Template)
	for _, part := range n.Named() {
		switch part.Kind() {
		case "string_content":
			content := part.Text()
			if strings.Contains(prefix, "f") {
				content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
			}
			if !strings.Contains(prefix, "r") {
				content = syntax.Unescape(content)
			}
			template.List = append(template.List, n.IR(ir.Str, content))
		case "interpolation":
			template.List = append(template.List, expr(part.First()))
		}
	}
	switch {
	case len(template.List) == 0:
		return n.IR(ir.Str, "")
	case len(template.List) == 1 && template.List[0].Op == ir.Str:
		return template.List[0]
	}
	return template
}

func subscript(n syntax.Node) *ir.Node {
	value, index := expr(n.Field("value")), n.Field("subscript")
	if n.Child(",").Exists() {
		return n.IR(ir.Index, "", value, n.IRList(ir.Sequence, n.Map(expr)[1:]...))
	}
	if index.Kind() != "slice" {
		return n.IR(ir.Index, "", value, expr(index))
	}
	var bounds [2]*ir.Node
	position := 0
	for part := range index.All() {
		switch {
		case part.Kind() == ":":
			position++
		case position >= len(bounds):
			return n.IR(ir.Opaque, "")
		default:
			bounds[position] = expr(part)
		}
	}
	return n.IR(ir.Slice, "", value, bounds[0], bounds[1])
}

func call(n syntax.Node) *ir.Node {
	function, arguments := n.Field("function"), n.Field("arguments")
	if function.Kind() == "identifier" && function.Text() == "super" {
		return n.IR(ir.Super, "", arguments.First().Maybe(expr))
	}
	lowered := n.IR(ir.Call, "", expr(function))
	if arguments.Kind() == "generator_expression" {
		lowered.List = []*ir.Node{expr(arguments)}
		if name, items := function.Text(), lowered.List[0]; (name == "any" || name == "all") && items.Op == ir.Collect {
			items.Text = name
		}
	} else {
		lowered.List = arguments.Map(expr)
	}
	return lowered
}

func comprehension(n syntax.Node) *ir.Node {
	element, kind := expr(n.Field("body")), ""
	body := n.IR(ir.Yield, "", element)
	if element.Op == ir.Pair {
		body, kind = n.IR(ir.Yield, "", element.A, element.B), "map"
	}
	for _, clause := range slices.Backward(n.Named()) {
		switch clause.Kind() {
		case "for_in_clause":
			body = clause.IR(ir.ForEach, "", expr(clause.Field("left")), expr(clause.Field("right")), body)
		case "if_clause":
			body = clause.IR(ir.If, "", expr(clause.First()), body)
		}
	}
	return n.IR(ir.Collect, kind, body)
}

// comparison lowers a < b < c to a conjunction, and the negated operators to Not.
func comparison(n syntax.Node) *ir.Node {
	var left, all *ir.Node
	var operator []string
	for part := range n.All() {
		if part.Role() == "operators" {
			operator = append(operator, strings.Fields(part.Text())...)
			continue
		}
		right := expr(part)
		if left != nil {
			negated := slices.Contains(operator, "not") || slices.Contains(operator, "!=")
			name := affirmed.Replace(strings.Join(operator, ""))
			test := n.IR(ir.Binary, name, left, right)
			if negated {
				test = n.IR(ir.Not, "", test)
			}
			if all != nil {
				test = n.IR(ir.And, "", all, test)
			}
			all = test
		}
		left, operator = right, nil
	}
	if all == nil {
		return n.IR(ir.Broken, "")
	}
	return all
}

// affirmed drops the negation from an operator.
var affirmed = strings.NewReplacer("not", "", "!=", "==")
