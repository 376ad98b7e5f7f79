package javascript

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// statements lowers a list, with its functions first, since they may be called before they are declared.
func (l *lowerer) statements(nodes []syntax.Node) []*ir.Node {
	var functions, rest []*ir.Node
	for _, n := range nodes {
		lowered := l.stmt(n)
		// A declaration keeps its errors to the functions that hold them.
		if n.HasError() && !slices.ContainsFunc(lowered, holdsDamage) {
			rest = append(rest, n.IR(ir.Broken, ""))
		}
		for _, s := range lowered {
			if s.Op == ir.FuncDecl || s.Op == ir.Outer {
				functions = append(functions, s)
			} else {
				rest = append(rest, s)
			}
		}
	}
	return append(functions, rest...)
}

func holdsDamage(n *ir.Node) bool {
	return n.Holds(func(n *ir.Node) bool { return n.Op == ir.Broken || n.Func != nil && n.Func.Flags&ir.Damaged != 0 })
}

// functionBody declares, ahead of a function's statements, the variables that belong to all of it.
func (l *lowerer) functionBody(lower func() []*ir.Node) []*ir.Node {
	outer := l.hoisted
	var names []string
	l.hoisted = &names
	body := lower()
	l.hoisted = outer
	var head []*ir.Node
	for _, variable := range names {
		line := body[0].Line
		head = append(head, &ir.Node{Op: ir.Declare, Line: line, Text: variable, C: &ir.Node{Op: ir.Nil, Line: line}})
	}
	return append(head, body...)
}

func (l *lowerer) block(n syntax.Node) *ir.Node {
	nodes := []syntax.Node{n}
	if n.Kind() == "statement_block" {
		nodes = n.Named()
	}
	return scoped(n, l.statements(nodes)...)
}

func scoped(at syntax.Node, body ...*ir.Node) *ir.Node {
	block := at.IRList(ir.Block, body...)
	if slices.ContainsFunc(body, func(s *ir.Node) bool {
		return s.Op == ir.Declare || s.Op == ir.FuncDecl || s.Op == ir.ClassDecl || s.Op == ir.Assign && s.A.Op != ir.Name && s.A.Op != ir.Attr
	}) {
		block.Text = ir.Scoped
	}
	return block
}

func (l *lowerer) stmt(n syntax.Node) []*ir.Node {
	var s *ir.Node
	switch n.Kind() {
	case syntax.ErrorKind:
		return append([]*ir.Node{n.IR(ir.Broken, "")}, l.statements(n.Named())...)
	case "export_statement":
		return l.export(n)
	case "import_statement":
		clause := n.Child("import_require_clause")
		if !clause.Exists() {
			return nil
		}
		s = n.IR(ir.Declare, clause.First().Text(), call(n, name(n, "require"), l.expr(clause.Field("source"))))
	case "expression_statement":
		return l.effect(n.First())
	case "lexical_declaration", "variable_declaration":
		return l.variables(n)
	case "function_declaration", "generator_function_declaration":
		s = &ir.Node{Op: ir.FuncDecl, Line: n.Line(), Func: l.function(n, n.Field("name").Text())}
	case "class_declaration", "abstract_class_declaration":
		s = l.class(n)
	case "enum_declaration":
		s = l.enum(n)
	case "internal_module", "module":
		s = l.namespace(n)
	case "statement_block":
		s = l.block(n)
	case "labeled_statement":
		s = l.labelled(n)
	case "return_statement":
		s = n.IR(ir.Return, "", n.First().Maybe(l.expr))
	case "throw_statement":
		s = n.IR(ir.Throw, "", l.expr(n.First()))
	case "break_statement":
		s = n.IR(ir.Break, n.Field("label").Text())
	case "continue_statement":
		s = n.IR(ir.Continue, n.Field("label").Text())
	case "if_statement":
		s = n.IR(ir.If, "", l.expr(n.Field("condition")), l.block(n.Field("consequence")), n.Field("alternative").First().Maybe(l.block))
	case "for_statement", "for_in_statement", "while_statement", "do_statement":
		s = l.loop(n)
	case "switch_statement":
		s = l.switchOf(n)
	case "try_statement":
		s = l.try(n)
	default:
		return nil
	}
	return []*ir.Node{s}
}

// labelled makes any statement but a loop one that a break can leave.
func (l *lowerer) labelled(n syntax.Node) *ir.Node {
	inner := n.Field("body")
	body := l.block(inner)
	for inner.Kind() == "labeled_statement" {
		inner = inner.Field("body")
	}
	if !slices.Contains([]string{"for_statement", "for_in_statement", "while_statement", "do_statement"}, inner.Kind()) {
		body = n.IR(ir.Breakable, "", body)
	}
	if label := n.Field("label").Text(); label != "" {
		lang.ResolveJumps(body, label)
	}
	return body
}

// effect lowers an expression whose value is dropped. The callbacks of a promise that nothing awaits run later.
func (l *lowerer) effect(n syntax.Node) []*ir.Node {
	switch {
	case n.Kind() == "internal_module":
		return l.stmt(n)
	case n.Kind() == "string":
		return nil
	case l.typed && misread(n):
		return []*ir.Node{l.regrouped(n)}
	case n.Kind() == "unary_expression" && n.Field("operator").Text() == "void":
		return l.effect(n.Field("argument"))
	}
	var steps []syntax.Node
	promise := n
	for ; continues(promise); promise = promise.Field("function").Field("object") {
		steps = append(steps, promise)
	}
	if !slices.ContainsFunc(steps, func(step syntax.Node) bool { return step.Field("function").Field("property").Text() == "then" }) {
		return []*ir.Node{l.expr(n)}
	}
	temp := l.temp()
	start, chain := n.IR(ir.Declare, temp, l.expr(promise)), name(n, temp)
	for _, step := range slices.Backward(steps) {
		chain = l.continuation(step, chain)
	}
	return []*ir.Node{start, n.IR(ir.Later, "", chain)}
}

func (l *lowerer) variables(n syntax.Node) (lowered []*ir.Node) {
	for _, declarator := range n.Named() {
		pattern, value := declarator.Field("name"), declarator.Field("value")
		target := l.target(pattern, n.Kind() == "variable_declaration", true)
		switch {
		case declarator.Kind() != "variable_declarator":
		case target.Op == ir.Declare:
			target.A, target.B = l.named(value, target.Text), typeOf(declarator)
			lowered = append(lowered, target)
		case value.Exists():
			lowered = append(lowered, declarator.IR(ir.Assign, "", target, l.named(value, pattern.Text())))
		default:
			lowered = append(lowered, declarator.IRList(ir.Block))
		}
	}
	return lowered
}

// target lowers what is assigned to or declared, which may be a pattern.
func (l *lowerer) target(n syntax.Node, hoist, declare bool) *ir.Node {
	inner := func(part syntax.Node) *ir.Node { return l.target(part, hoist, declare) }
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern", "undefined":
		if hoist {
			*l.hoisted = append(*l.hoisted, n.Text())
		} else if declare {
			return n.IR(ir.Declare, n.Text())
		}
		return name(n, n.Text())
	case "assignment_pattern", "object_assignment_pattern":
		return n.IR(ir.Default, "", inner(n.Field("left")), l.expr(n.Field("right")))
	case "rest_pattern":
		return n.IR(ir.Spread, "", inner(n.First()))
	case "array_pattern":
		pattern, filled := n.IRList(ir.Sequence), false
		for part := range n.All() {
			switch kind := part.Kind(); {
			case kind == "," && !filled:
				pattern.List = append(pattern.List, part.IR(ir.Opaque, ""))
			case kind == "," || kind == "[" || kind == "]":
				filled = false
			default:
				pattern.List, filled = append(pattern.List, inner(part)), true
			}
		}
		return pattern
	case "object_pattern":
		return n.IRList(ir.Mapping, n.Map(func(part syntax.Node) *ir.Node {
			switch part.Kind() {
			case "pair_pattern":
				return part.IR(ir.Pair, "", l.key(part.Field("key")), inner(part.Field("value")))
			case "object_assignment_pattern":
				return part.IR(ir.Pair, "", str(part, part.Field("left").Text()), inner(part))
			case "rest_pattern":
				return inner(part)
			}
			return part.IR(ir.Pair, "", str(part, part.Text()), inner(part))
		})...)
	}
	return l.expr(n)
}

func (l *lowerer) loop(n syntax.Node) *ir.Node {
	if n.Kind() == "for_in_statement" {
		binds := "values"
		if n.Field("operator").Text() == "in" {
			binds = "keys"
		}
		return n.IR(ir.ForEach, binds, l.target(n.Field("left"), false, n.Field("kind").Exists()), l.expr(n.Field("right")), l.block(n.Field("body")))
	}
	condition := n.Field("condition")
	if condition.Kind() == "expression_statement" {
		condition = condition.First()
	}
	start := l.stmt(n.Field("initializer"))
	loop := n.IR(ir.While, "endless", n.IR(ir.Bool, "true"), l.block(n.Field("body")), n.Field("increment").Maybe(l.expr))
	switch {
	case n.Kind() == "do_statement":
		loop.C = n.IR(ir.If, "", n.IR(ir.Not, "", l.expr(condition)), n.IR(ir.Break, ""))
	case condition.Exists() && condition.Kind() != "empty_statement" && condition.Kind() != ";":
		if loop.A = l.expr(condition); loop.A.Op != ir.Bool {
			loop.Text = ""
		}
	}
	return scoped(n, append(start, loop)...)
}

// switchOf enters each case that fits, or that the one before it falls into.
func (l *lowerer) switchOf(n syntax.Node) *ir.Node {
	subject, entered := l.temp(), l.temp()
	body := []*ir.Node{n.IR(ir.Declare, subject, l.expr(n.Field("value"))), n.IR(ir.Declare, entered, n.IR(ir.Bool, "false"))}
	clauses := n.Field("body").Named()
	fits := func(clause syntax.Node) *ir.Node {
		return clause.IR(ir.Binary, "==", name(clause, subject), l.expr(clause.Field("value")))
	}
	for i, clause := range clauses {
		test := clause.IR(ir.Bool, "true")
		if clause.Kind() == "switch_case" {
			test = fits(clause)
		} else {
			for _, later := range clauses[i+1:] {
				test = clause.IR(ir.And, "", test, clause.IR(ir.Not, "", fits(later)))
			}
		}
		steps := l.statements(slices.DeleteFunc(clause.Named(), func(part syntax.Node) bool { return part.Role() == "value" }))
		enter := clause.IR(ir.Assign, "", name(clause, entered), clause.IR(ir.Bool, "true"))
		body = append(body, clause.IR(ir.If, "", clause.IR(ir.Or, "", name(clause, entered), test), clause.IRList(ir.Block, append([]*ir.Node{enter}, steps...)...)))
	}
	return n.IR(ir.Breakable, "", scoped(n, body...))
}

func (l *lowerer) try(n syntax.Node) *ir.Node {
	try := n.IR(ir.Try, "", l.block(n.Field("body")), nil, n.Field("finalizer").Field("body").Maybe(l.block))
	if handler := n.Field("handler"); handler.Exists() {
		temp, body := l.temp(), l.block(handler.Field("body"))
		if parameter := handler.Field("parameter"); parameter.Exists() {
			body = scoped(handler, handler.IR(ir.Assign, "", l.target(parameter, false, true), name(handler, temp)), body)
		}
		try.List = []*ir.Node{handler.IR(ir.Catch, temp, body)}
	}
	return try
}
