package csharp

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// guarded tests a value against a pattern and its "when" clause, which may be absent.
func (l *lowerer) guarded(subject *ir.Node, pattern, when syntax.Node) *ir.Node {
	test := l.pattern(subject, pattern)
	if when.Exists() {
		return when.IR(ir.And, "", test, l.expr(last(when)))
	}
	return test
}

func isPresent(at syntax.Node, value *ir.Node) *ir.Node {
	return at.IR(ir.Not, "", at.IR(ir.Binary, "==", value, at.IR(ir.Nil, "")))
}

// pattern tests a value, which may be read several times.
func (l *lowerer) pattern(subject *ir.Node, n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "discard":
		return n.IR(ir.Bool, "true")
	case "parenthesized_pattern", "constant_pattern", "parenthesized_expression":
		return l.pattern(subject, n.First())
	case "negated_pattern":
		return l.negated(subject, n.First())
	case "and_pattern", "or_pattern":
		return joined(n, l.pattern(subject, n.Field("left")), l.pattern(subject, n.Field("right")))
	case "relational_pattern":
		return n.IR(ir.Binary, slices.Collect(n.All())[0].Text(), subject, l.expr(last(n)))
	case "declaration_pattern", "var_pattern", "recursive_pattern", "type_pattern":
		return l.shaped(subject, n)
	case "identifier", "member_access_expression", "qualified_name", "generic_name", "predefined_type":
		// Only its declaration tells whether a name is a type or a constant.
		return n.IR(ir.Is, "", subject, l.typeValue(typeOf(n)))
	case "tuple_expression":
		test := n.IR(ir.Bool, "true")
		for i, part := range n.Named() {
			if part.Text() != "_" {
				test = n.IR(ir.And, "", test, l.pattern(n.IR(ir.Index, "", subject, number(n, i)), last(part)))
			}
		}
		return test
	case "list_pattern":
		return unknownOf(n, subject)
	}
	return n.IR(ir.Binary, "==", subject, l.expr(n))
}

func joined(n syntax.Node, left, right *ir.Node) *ir.Node {
	if n.Field("right").Field("name").Text() == patternEnd {
		return left
	}
	if n.Kind() == "and_pattern" {
		return n.IR(ir.And, "", left, right)
	}
	return n.IR(ir.Or, "", left, right)
}

// negated applies "not" to the first operand alone. The grammar takes it to bind less tightly than "and" and "or".
func (l *lowerer) negated(subject *ir.Node, n syntax.Node) *ir.Node {
	if n.Kind() == "and_pattern" || n.Kind() == "or_pattern" {
		return joined(n, l.negated(subject, n.Field("left")), l.pattern(subject, n.Field("right")))
	}
	return n.IR(ir.Not, "", l.pattern(subject, n))
}

// shaped lowers a pattern that has any of a type, patterns for its parts, and a variable.
func (l *lowerer) shaped(subject *ir.Node, n syntax.Node) *ir.Node {
	test, typ := isPresent(n, subject), n.Field("type")
	switch {
	case n.Kind() == "var_pattern" || typ.Kind() == "implicit_type":
		test = n.IR(ir.Bool, "true")
	case typ.Exists() && typ.Text() != "object":
		test = n.IR(ir.Is, "", subject, l.typeValue(typeOf(typ)))
	}
	for _, part := range n.Child("property_pattern_clause").Named() {
		test = part.IR(ir.And, "", test, l.pattern(l.memberPath(subject, part.First()), last(part)))
	}
	for i, part := range n.Child("positional_pattern_clause").Named() {
		test = part.IR(ir.And, "", test, l.pattern(part.IR(ir.Index, "", subject, number(part, i)), last(part)))
	}
	if name := n.Field("name"); name.Exists() {
		return sequence(n, n.IR(ir.Assign, "", l.declared(name, typ), subject), test)
	}
	return test
}

func (l *lowerer) memberPath(subject *ir.Node, path syntax.Node) *ir.Node {
	if path.Kind() == "member_access_expression" {
		return memberOf(path.Field("name"), l.memberPath(subject, path.Field("expression")))
	}
	return memberOf(path, subject)
}

func (l *lowerer) switchValue(typ *ir.Node, n syntax.Node) *ir.Node {
	return l.holding(n, l.expr(slices.Collect(n.All())[0]), func(subject *ir.Node) *ir.Node {
		chain := raising(n, n.IR(ir.Opaque, ""))
		for _, arm := range slices.Backward(n.Named()) {
			if arm.Kind() == "switch_expression_arm" {
				chain = arm.IR(ir.Choose, "", l.guarded(subject, arm.First(), arm.Child("when_clause")), l.as(typ, last(arm)), chain)
			}
		}
		return chain
	})
}
