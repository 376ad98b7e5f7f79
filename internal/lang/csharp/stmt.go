package csharp

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// afterDamage puts a Broken node before code that holds a syntax error.
func afterDamage(n syntax.Node, lowered *ir.Node) *ir.Node {
	if n.HasError() {
		return n.IRList(ir.Block, n.IR(ir.Broken, ""), lowered)
	}
	return lowered
}

func (l *lowerer) stmt(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "block":
		return l.block(n, n.Named())
	case "local_function_statement":
		f := l.method(n)
		f.Flags |= ir.Lexical
		return n.IR(ir.Declare, f.Name, closure(f))
	}
	return afterDamage(n, l.soundStmt(n))
}

// block declares its local functions first, since they may be called before they are written.
func (l *lowerer) block(at syntax.Node, statements []syntax.Node) *ir.Node {
	var functions, rest []*ir.Node
	for _, n := range statements {
		if n.Kind() == "local_function_statement" {
			functions = append(functions, l.stmt(n))
		} else {
			rest = append(rest, l.stmt(n))
		}
	}
	return at.IRList(ir.Block, append(functions, rest...)...)
}

func (l *lowerer) soundStmt(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "expression_statement", "local_declaration_statement":
		if declaration := n.Child("variable_declaration"); declaration.Exists() {
			return l.soundStmt(declaration)
		}
		return l.effect(n.First())
	case "variable_declaration":
		return l.variables(n)
	case "if_statement":
		return n.IR(ir.If, "", l.expr(n.Field("condition")), l.stmt(n.Field("consequence")), n.Field("alternative").Maybe(l.stmt))
	case "return_statement":
		if value := operand(n, "return"); value.Exists() {
			return n.IR(ir.Return, "", l.as(l.result(), value))
		}
		return n.IR(ir.Return, "")
	case "yield_statement":
		if l.decl.Flags |= ir.Generator; n.Child("break").Exists() {
			return n.IR(ir.Return, "")
		}
		return n.IR(ir.Yield, "", l.expr(operand(n, "return")))
	case "throw_statement":
		return n.IR(ir.Throw, "", operand(n, "throw").Maybe(l.expr))
	case "break_statement":
		return n.IR(ir.Break, "")
	case "continue_statement":
		return n.IR(ir.Continue, "")
	case "goto_statement":
		return n.IR(ir.Broken, "a goto is not followed, and may lead to a guard")
	case "foreach_statement":
		return n.IR(ir.ForEach, "values", l.declared(n.Field("left"), n.Field("type")), l.expr(n.Field("right")), l.stmt(n.Field("body")))
	case "for_statement":
		return l.forOf(n)
	case "while_statement":
		return n.IR(ir.While, "", l.expr(n.Field("condition")), l.stmt(n.Field("body")))
	case "do_statement":
		leave := n.IR(ir.If, "", n.IR(ir.Not, "", l.expr(n.Field("condition"))), n.IR(ir.Break, ""))
		return n.IR(ir.While, "", n.IR(ir.Bool, "true"), l.stmt(n.Field("body")), leave)
	case "try_statement":
		return l.tryOf(n)
	case "switch_statement":
		return l.switchOf(n)
	case "using_statement":
		return n.IRList(ir.Block, n.Map(l.stmt)...)
	case "lock_statement", "checked_statement", "unsafe_statement", "fixed_statement", "labeled_statement":
		return l.stmt(last(n))
	case "empty_statement":
		return n.IRList(ir.Block)
	}
	return l.expr(n)
}

// effect lowers an expression whose value is dropped, as it also is by a store into the discard.
func (l *lowerer) effect(n syntax.Node) *ir.Node {
	if n.Kind() == "assignment_expression" && n.Field("left").Text() == "_" {
		n = n.Field("right")
	}
	made := l.expr(n)
	// A query runs only when its result is read.
	if made.Op == ir.Call && made.A.Op == ir.Attr && slices.Contains([]string{"Select", "SelectMany", "Where"}, made.A.Text) {
		return made.A.A
	}
	return made
}

// operand is the child that follows a keyword, which "this" is although it has no name.
func operand(n syntax.Node, keyword string) syntax.Node {
	parts := slices.Collect(n.All())
	if i := slices.IndexFunc(parts, func(part syntax.Node) bool { return part.Kind() == keyword }); i >= 0 && i+1 < len(parts) && parts[i+1].Kind() != ";" {
		return parts[i+1]
	}
	return syntax.Node{}
}

func (l *lowerer) variables(n syntax.Node) *ir.Node {
	block, typ := n.IRList(ir.Block), typeOf(n.Field("type"))
	for _, d := range n.Named() {
		switch {
		case d.Kind() != "variable_declarator":
		case d.First().Kind() == "tuple_pattern":
			block.List = append(block.List, d.IR(ir.Assign, "", l.declared(d.First(), syntax.Node{}), l.expr(last(d))))
		default:
			block.List = append(block.List, d.IR(ir.Declare, nameOf(d.Field("name")), l.initialiser(d, typ), typ))
		}
	}
	return block
}

// declared is the target that declares a variable, or several that take a tuple apart.
func (l *lowerer) declared(name, typ syntax.Node) *ir.Node {
	switch name.Kind() {
	case "tuple_pattern", "parenthesized_variable_designation":
		return name.IRList(ir.Sequence, name.Map(func(part syntax.Node) *ir.Node { return l.declared(part, syntax.Node{}) })...)
	case "tuple_expression":
		return l.expr(name)
	}
	return name.IR(ir.Declare, nameOf(name), nil, typ.Maybe(typeOf))
}

func (l *lowerer) forOf(n syntax.Node) *ir.Node {
	loop := n.IR(ir.While, "", n.IR(ir.Bool, "true"), l.stmt(n.Field("body")), n.IRList(ir.Block))
	var start []*ir.Node
	for _, part := range n.Named() {
		switch part.Role() {
		case "initializer":
			start = append(start, l.stmt(part))
		case "condition":
			loop.A = l.expr(part)
		case "update":
			loop.C.List = append(loop.C.List, l.expr(part))
		}
	}
	return n.IRList(ir.Block, append(start, loop)...)
}

// maxFilters bounds the filters of one try, each of which doubles a walk of its clauses.
const maxFilters = 8

func (l *lowerer) tryOf(n syntax.Node) *ir.Node {
	try := n.IR(ir.Try, "", l.stmt(n.Field("body")), nil, n.Child("finally_clause").First().Maybe(l.stmt))
	filters := 0
	for _, clause := range slices.Backward(n.Named()) {
		if clause.Kind() != "catch_clause" {
			continue
		}
		caught := clause.Child("catch_declaration")
		catch := clause.IR(ir.Catch, nameOf(caught.Field("name")), l.stmt(clause.Field("body")))
		if caught.Exists() {
			catch.List = []*ir.Node{typeOf(caught.Field("type"))}
		}
		if filter := clause.Child("catch_filter_clause"); filter.Exists() {
			// What a filter declines goes to the clauses after it.
			declined := filter.IR(ir.Throw, "")
			if filters++; filters > maxFilters {
				declined = filter.IR(ir.Broken, "so many filters of exceptions are not followed")
			} else if len(try.List) > 0 {
				declined = filter.IR(ir.Try, "", declined)
				declined.List = try.List
			}
			catch.A = filter.IR(ir.If, "", l.expr(filter.First()), catch.A, declined)
		}
		try.List = append([]*ir.Node{catch}, try.List...)
	}
	return try
}

// switchOf lowers a switch to a chain of tests. Only a section with no statements falls through.
func (l *lowerer) switchOf(n syntax.Node) *ir.Node {
	subject := l.temporary(n)
	first := n.IRList(ir.Block, n.IR(ir.Declare, subject.Text, l.expr(n.Field("value"))))
	var test, fallback *ir.Node
	var branches []*ir.Node
	isDefault := false
	for _, section := range n.Field("body").Named() {
		parts := section.Named()
		if section.Child("case").Exists() && len(parts) > 0 {
			next := l.guarded(subject, parts[0], section.Child("when_clause"))
			if test != nil {
				next = section.IR(ir.Or, "", test, next)
			}
			test, parts = next, slices.DeleteFunc(parts[1:], func(part syntax.Node) bool { return part.Kind() == "when_clause" })
		} else {
			isDefault = true
		}
		if len(parts) == 0 {
			continue
		}
		body := l.block(section, parts)
		if test != nil {
			branches = append(branches, section.IR(ir.If, "", test, body))
		}
		if isDefault {
			fallback = body
		}
		test, isDefault = nil, false
	}
	for _, branch := range slices.Backward(branches) {
		branch.C, fallback = fallback, branch
	}
	if fallback != nil {
		first.List = append(first.List, fallback)
	}
	return n.IR(ir.Breakable, "", first)
}
