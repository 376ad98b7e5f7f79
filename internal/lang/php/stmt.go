package php

import (
	"slices"
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// block keeps the statements inside a stretch that did not parse, after a mark that says so.
func (l *lowerer) block(n syntax.Node) *ir.Node {
	lowered := n.IRList(ir.Block)
	if n.Kind() == syntax.ErrorKind {
		lowered.List = append(lowered.List, n.IR(ir.Broken, ""))
	}
	for _, child := range n.Named() {
		if child.Role() == "value" {
			continue // It is the label of a case.
		}
		s := l.stmt(child)
		if child.HasError() && (s == nil || s.Op != ir.ClassDecl && s.Op != ir.FuncDecl) {
			lowered.List = append(lowered.List, child.IR(ir.Broken, ""))
		}
		if s != nil {
			lowered.List = append(lowered.List, s)
		}
	}
	// A class beside such a stretch may have been closed too early.
	if slices.ContainsFunc(lowered.List, func(s *ir.Node) bool { return s.Op == ir.Broken }) {
		for _, s := range lowered.List {
			if s.Op == ir.ClassDecl {
				s.Class.Flags |= ir.Damaged
			}
		}
	}
	return lowered
}

// body is stmt for a place that needs a statement.
func (l *lowerer) body(n syntax.Node) *ir.Node {
	if s := l.stmt(n); s != nil {
		return s
	}
	return n.IRList(ir.Block)
}

// stmt returns nil for a statement that does nothing.
func (l *lowerer) stmt(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "expression_statement":
		if n.First().Kind() == "throw_expression" {
			return n.IR(ir.Throw, "", l.expr(n.First().First()))
		}
		return l.expr(n.First())
	case "compound_statement", "colon_block", "declare_statement", syntax.ErrorKind:
		return l.block(n)
	case "namespace_definition":
		return l.namespaceOf(n)
	case "namespace_use_declaration":
		l.use(n)
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		return l.classOf(n)
	case "function_definition":
		fn := l.functionOf(n)
		return &ir.Node{Op: ir.FuncDecl, Line: n.Line(), Text: l.qualify(fn.Name), Func: fn}
	case "return_statement":
		return l.result(n, n.First().Maybe(l.expr))
	case "echo_statement":
		return call(n, n.IR(ir.Name, "printf"), l.expr(n.First()))
	case "exit_statement":
		return n.IR(ir.Throw, "", l.exprOrNil(n, n.First()))
	case "if_statement":
		return l.ifOf(n)
	case "switch_statement":
		return l.breakable(n, l.switchOf)
	case "try_statement":
		return l.tryOf(n)
	case "foreach_statement", "for_statement", "while_statement", "do_statement":
		return l.breakable(n, l.loop)
	case "break_statement", "continue_statement":
		return l.jump(n)
	case "goto_statement":
		return n.IR(ir.Broken, "a goto is not followed")
	case "unset_statement":
		return n.IRList(ir.Block, n.Map(l.unset)...)
	case "global_declaration":
		return n.IRList(ir.Block, n.Map(func(v syntax.Node) *ir.Node { return v.IR(ir.Assign, "", l.expr(v), v.IR(ir.Opaque, "")) })...)
	case "function_static_declaration":
		return n.IRList(ir.Block, n.Map(func(v syntax.Node) *ir.Node {
			return v.IR(ir.Assign, "", l.expr(v.Field("name")), l.exprOrNil(v, v.Field("value")))
		})...)
	case "const_declaration":
		return n.IRList(ir.Block, n.Map(func(c syntax.Node) *ir.Node {
			return call(c, c.IR(ir.Name, "define"), c.IR(ir.Str, c.First().Text()), l.expr(last(c)))
		})...)
	}
	return nil
}

// breakable lowers a loop or a switch, and resolves the jumps that leave it.
func (l *lowerer) breakable(n syntax.Node, lower func(syntax.Node) *ir.Node) *ir.Node {
	fn, own := l.function, &breakable{loops: n.Kind() != "switch_statement"}
	fn.around = append(fn.around, own)
	lowered := lower(n)
	if fn.around = fn.around[:len(fn.around)-1]; own.label != "" {
		lang.ResolveJumps(lowered, own.label)
	}
	return lowered
}

// jump lowers a break or a continue, which may count the levels that it leaves. To continue a switch is to leave it.
func (l *lowerer) jump(n syntax.Node) *ir.Node {
	levels, around := 1, l.function.around
	if n.First().Exists() {
		levels, _ = strconv.Atoi(l.expr(n.First()).Text) // What is no number gives 0.
	}
	if levels < 1 || levels > len(around) {
		return n.IR(ir.Broken, "a jump out of no loop")
	}
	target, jump := around[len(around)-levels], n.IR(ir.Break, "")
	if n.Kind() == "continue_statement" && target.loops {
		jump.Op = ir.Continue
	}
	if levels > 1 {
		if target.label == "" {
			target.label = l.temp(n).Text
		}
		jump.Text = target.label
	}
	return jump
}

func (l *lowerer) unset(n syntax.Node) *ir.Node {
	target := l.expr(n)
	if target.Op == ir.Index {
		return n.IR(ir.Assign, "", target.A, primitive(n, "withoutEntry", target.A, target.B))
	}
	return n.IR(ir.Assign, "", target, n.IR(ir.Nil, ""))
}

func (l *lowerer) ifOf(n syntax.Node) *ir.Node {
	first := n.IR(ir.If, "", l.expr(n.Field("condition")), l.body(n.Field("body")))
	tail := first
	for _, clause := range n.Named() {
		switch clause.Kind() {
		case "else_if_clause":
			tail.C = clause.IR(ir.If, "", l.expr(clause.Field("condition")), l.body(clause.Field("body")))
			tail = tail.C
		case "else_clause":
			tail.C = l.body(clause.Field("body"))
		}
	}
	return first
}

// switchOf keeps a flag that says whether a case has matched, so that one falls through to the next.
func (l *lowerer) switchOf(n syntax.Node) *ir.Node {
	subject, matched := l.temp(n), l.temp(n)
	body := n.IRList(ir.Block, n.IR(ir.Assign, "", subject, l.expr(n.Field("condition"))), n.IR(ir.Assign, "", matched, n.IR(ir.Bool, "false")))
	cases := n.Field("body").Named()
	equals := func(c syntax.Node) *ir.Node { return c.IR(ir.Binary, "==", subject, l.expr(c.Field("value"))) }
	for i, c := range cases {
		test := c.IR(ir.Bool, "true")
		if c.Kind() == "case_statement" {
			test = equals(c)
		} else {
			for _, later := range cases[i+1:] {
				test = c.IR(ir.And, "", test, c.IR(ir.Not, "", equals(later)))
			}
		}
		body.List = append(body.List, c.IR(ir.If, "", c.IR(ir.Assign, "", matched, c.IR(ir.Or, "", matched, test)), l.block(c)))
	}
	return n.IR(ir.Breakable, "", body)
}

func (l *lowerer) tryOf(n syntax.Node) *ir.Node {
	try := n.IR(ir.Try, "", l.block(n.Field("body")))
	for _, clause := range n.Named() {
		switch clause.Kind() {
		case "catch_clause":
			catch := clause.IR(ir.Catch, clause.Field("name").Text(), l.block(clause.Field("body")))
			catch.List = clause.Field("type").Map(l.typeOf)
			try.List = append(try.List, catch)
		case "finally_clause":
			try.C = l.block(clause.Field("body"))
		}
	}
	return try
}

func (l *lowerer) loop(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "while_statement":
		return n.IR(ir.While, "", l.expr(n.Field("condition")), l.body(n.Field("body")))
	case "do_statement":
		again := l.temp(n)
		return n.IRList(ir.Block, n.IR(ir.Assign, "", again, n.IR(ir.Bool, "true")),
			n.IR(ir.While, "", again, l.body(n.Field("body")), n.IR(ir.Assign, "", again, l.expr(n.Field("condition")))))
	case "for_statement":
		condition, body := n.IR(ir.Bool, "true"), n.IRList(ir.Block)
		if n.Field("condition").Exists() {
			condition = l.expr(n.Field("condition"))
		}
		for _, part := range n.Named() {
			if role := part.Role(); role == "" || role == "body" {
				body.List = append(body.List, l.body(part))
			}
		}
		return n.IRList(ir.Block, l.exprOrNil(n, n.Field("initialize")), n.IR(ir.While, "", condition, body, n.Field("update").Maybe(l.expr)))
	}
	parts := n.Named()
	if len(parts) < 2 {
		return n.IR(ir.Broken, "")
	}
	view, target := "arrayValues", l.expr(parts[1])
	if parts[1].Kind() == "pair" {
		view, target = "arrayPairs", n.IRList(ir.Sequence, parts[1].Map(l.expr)...)
	}
	return n.IR(ir.ForEach, "", target, primitive(n, view, l.expr(parts[0])), l.body(n.Field("body")))
}
