package java

import (
	"fmt"
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// stmt puts a Broken node before a statement that holds a syntax error of its own.
func stmt(n syntax.Node) *ir.Node {
	if n.HasError() && n.Kind() != "block" && n.Kind() != "constructor_body" {
		return n.IRList(ir.Block, n.IR(ir.Broken, ""), soundStmt(n))
	}
	return soundStmt(n)
}

func soundStmt(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "block", "constructor_body":
		return n.IRList(ir.Block, n.Map(stmt)...)
	case "expression_statement":
		if n.First().Kind() == "switch_expression" {
			return soundStmt(n.First())
		}
		return expr(n.First())
	case "local_variable_declaration":
		block := n.IRList(ir.Block)
		for _, v := range fields(n, false) {
			block.List = append(block.List, n.IR(ir.Declare, v.Name, v.Value, v.Type))
		}
		return block
	case "explicit_constructor_invocation":
		call := n.IR(ir.Call, "", expr(n.Field("constructor")))
		call.List = n.Field("arguments").Map(expr)
		return call
	case "if_statement":
		return n.IR(ir.If, "", expr(n.Field("condition")), stmt(n.Field("consequence")), n.Field("alternative").Maybe(stmt))
	case "return_statement", "yield_statement":
		return n.IR(ir.Return, "", n.First().Maybe(expr))
	case "throw_statement":
		return n.IR(ir.Throw, "", expr(n.First()))
	case "break_statement":
		return n.IR(ir.Break, n.First().Text())
	case "continue_statement":
		return n.IR(ir.Continue, n.First().Text())
	case "enhanced_for_statement":
		target := n.IR(ir.Declare, n.Field("name").Text(), nil, typeOf(n.Field("type")))
		loop := n.IR(ir.ForEach, "", target, expr(n.Field("value")), stmt(n.Field("body")))
		if captures(loop.C) {
			loop.Text = "values" // Each round has variables of its own.
		}
		return loop
	case "for_statement":
		return forOf(n)
	case "while_statement":
		return n.IR(ir.While, "", expr(n.Field("condition")), stmt(n.Field("body")))
	case "do_statement":
		leave := n.IR(ir.If, "", n.IR(ir.Not, "", expr(n.Field("condition"))), n.IR(ir.Break, ""))
		return n.IR(ir.While, "", n.IR(ir.Bool, "true"), stmt(n.Field("body")), leave)
	case "try_statement", "try_with_resources_statement":
		return tryOf(n)
	case "switch_expression":
		return n.IR(ir.Breakable, "", switchOf(n, false))
	case "synchronized_statement":
		return stmt(n.Field("body"))
	case "labeled_statement":
		return labelled(n)
	}
	if classFlags(n) != notClass {
		return &ir.Node{Op: ir.ClassDecl, Line: n.Line(), Class: class(n)}
	}
	return expr(n)
}

// captures reports whether code makes a closure.
func captures(n *ir.Node) bool {
	return n.Holds(func(n *ir.Node) bool { return n.Op == ir.Lambda || n.Class != nil })
}

// labelled rewrites the jumps to a label, which hold it as their Text until then.
func labelled(n syntax.Node) *ir.Node {
	parts := n.Named()
	label, last := parts[0].Text(), parts[len(parts)-1]
	body := stmt(last)
	if !slices.Contains([]string{"for_statement", "enhanced_for_statement", "while_statement", "do_statement"}, last.Kind()) {
		body = n.IR(ir.Breakable, "", body)
	}
	lang.ResolveJumps(body, label)
	return body
}

func forOf(n syntax.Node) *ir.Node {
	block, update := n.IRList(ir.Block), n.IRList(ir.Block)
	for _, part := range n.Named() {
		switch part.Role() {
		case "init":
			block.List = append(block.List, stmt(part))
		case "update":
			update.List = append(update.List, expr(part))
		}
	}
	condition := n.IR(ir.Bool, "true")
	if test := n.Field("condition"); test.Exists() {
		condition = expr(test)
	}
	block.List = append(block.List, n.IR(ir.While, "", condition, stmt(n.Field("body")), update))
	return block
}

func tryOf(n syntax.Node) *ir.Node {
	body := n.IRList(ir.Block)
	for _, resource := range n.Field("resources").Named() {
		if name := resource.Field("name"); name.Exists() {
			body.List = append(body.List, resource.IR(ir.Declare, name.Text(), resource.Field("value").Maybe(expr)))
		}
	}
	body.List = append(body.List, stmt(n.Field("body")))
	try := n.IR(ir.Try, "", body, nil, n.Child("finally_clause").First().Maybe(stmt))
	for _, clause := range n.Named() {
		if clause.Kind() == "catch_clause" {
			parameter := clause.Child("catch_formal_parameter")
			catch := clause.IR(ir.Catch, parameter.Field("name").Text(), stmt(clause.Field("body")))
			catch.List = parameter.Child("catch_type").Map(typeOf)
			try.List = append(try.List, catch)
		}
	}
	return try
}

// switchOf lowers a switch to a chain of tests. A case that falls through takes in
// the statements of the cases after it. If the switch is a value, its rules return.
func switchOf(n syntax.Node, value bool) *ir.Node {
	subject := n.IR(ir.Name, fmt.Sprintf("switch@%d", n.Line()))
	var tests, bodies []*ir.Node
	var following []*ir.Node
	var chain *ir.Node
	for _, group := range slices.Backward(n.Field("body").Named()) {
		var test *ir.Node
		var own []*ir.Node
		isDefault := false
		for _, part := range group.Named() {
			switch {
			case part.Kind() == "switch_label":
				// The grammar takes the last word of "case null, default" for a name.
				isDefault = isDefault || slices.ContainsFunc(slices.Collect(part.All()), func(word syntax.Node) bool { return word.Text() == "default" })
				test = labelTest(part, subject, test)
			case value && group.Kind() == "switch_rule" && part.Kind() == "expression_statement":
				own = append(own, part.IR(ir.Return, "", expr(part.First())))
			default:
				own = append(own, stmt(part))
			}
		}
		if group.Kind() != "switch_rule" && !leaves(own) {
			own = append(own, following...)
		}
		following = own
		if isDefault {
			chain = group.IRList(ir.Block, own...)
		} else if test != nil {
			tests, bodies = append(tests, test), append(bodies, group.IRList(ir.Block, own...))
		}
	}
	for i, test := range tests {
		chain = &ir.Node{Op: ir.If, Line: test.Line, A: test, B: bodies[i], C: chain}
	}
	block := n.IRList(ir.Block, n.IR(ir.Declare, subject.Text, expr(n.Field("condition"))))
	if chain != nil {
		block.List = append(block.List, chain)
	}
	return block
}

func leaves(body []*ir.Node) bool {
	return len(body) > 0 && slices.Contains([]ir.Op{ir.Break, ir.Continue, ir.Return, ir.Throw}, body[len(body)-1].Op)
}

// labelTest adds a label's alternatives to the test so far. A bare name may be an
// enum constant, which is not in scope here, so it is also compared as text.
func labelTest(label syntax.Node, subject, test *ir.Node) *ir.Node {
	for _, n := range label.Named() {
		var next *ir.Node
		switch n.Kind() {
		case "pattern":
			next = n.IR(ir.Opaque, "")
			if parts := n.First().Named(); n.First().Kind() == "type_pattern" && len(parts) == 2 {
				next = n.IR(ir.Is, parts[1].Text(), subject, typeOf(parts[0]))
			}
		case "guard":
			if test != nil {
				test = n.IR(ir.And, "", test, expr(n.First()))
			}
			continue
		case "identifier":
			next = n.IR(ir.Or, "", n.IR(ir.Binary, "==", subject, n.IR(ir.Str, n.Text())), n.IR(ir.Binary, "==", subject, expr(n)))
		default:
			next = n.IR(ir.Binary, "==", subject, expr(n))
		}
		if test != nil {
			next = n.IR(ir.Or, "", test, next)
		}
		test = next
	}
	return test
}
