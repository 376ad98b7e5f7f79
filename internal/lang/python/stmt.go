package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// stmt returns nil for a statement that does nothing.
func stmt(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "expression_statement":
		first := n.First()
		if n.Child(",").Exists() {
			return n.IRList(ir.Sequence, n.Map(expr)...)
		}
		if first.Kind() == "string" || first.Kind() == "assignment" && !first.Field("right").Exists() {
			return nil
		}
		return expr(first)
	case "return_statement":
		return n.IR(ir.Return, "", n.First().Maybe(expr))
	case "raise_statement":
		return n.IR(ir.Throw, "", n.First().Maybe(expr))
	case "assert_statement":
		failure := n.IR(ir.Throw, "", n.IR(ir.Name, "AssertionError"))
		return n.IR(ir.If, "", n.IR(ir.Not, "", expr(n.First())), failure)
	case "delete_statement":
		return deletion(expr(n.First()))
	case "break_statement":
		return n.IR(ir.Break, "")
	case "continue_statement":
		return n.IR(ir.Continue, "")
	case "if_statement":
		return ifOf(n)
	case "for_statement":
		return withElse(n, n.IR(ir.ForEach, "", expr(n.Field("left")), expr(n.Field("right")), block(n.Field("body"))))
	case "while_statement":
		return withElse(n, n.IR(ir.While, "", expr(n.Field("condition")), block(n.Field("body"))))
	case "try_statement":
		return tryOf(n)
	case "with_statement":
		return withOf(n)
	case "match_statement":
		return matchOf(n)
	case "global_statement", "nonlocal_statement":
		return n.IRList(ir.Block, n.Map(func(name syntax.Node) *ir.Node { return name.IR(ir.Outer, name.Text()) })...)
	case "import_statement", "import_from_statement":
		return importOf(n)
	case "type_alias_statement":
		if parts := n.Named(); len(parts) == 2 && parts[0].First().Kind() == "identifier" {
			return n.IR(ir.Assign, "", typeOf(parts[0]), typeOf(parts[1]))
		}
	case "decorated_definition":
		return decorated(n)
	case "function_definition", "class_definition":
		return definition(n)
	}
	return nil
}

// withOf runs each item and then the body. The standard library's suppress is a handler that does nothing.
func withOf(n syntax.Node) *ir.Node {
	body := block(n.Field("body"))
	items := n.Child("with_clause").Map(func(item syntax.Node) *ir.Node { return expr(item.Field("value")) })
	for _, item := range items {
		if item.Op == ir.Call && item.A.Text == "suppress" && len(item.List) > 0 {
			catch := n.IR(ir.Catch, "", n.IRList(ir.Block))
			catch.List, item.List = item.List, nil
			body = n.IR(ir.Try, "", body)
			body.List = []*ir.Node{catch}
			*item = *n.IRList(ir.Block)
		}
	}
	return n.IRList(ir.Block, append(items, body)...)
}

// deletion pops an item. Of any other target, it forgets the value.
func deletion(target *ir.Node) *ir.Node {
	n := &ir.Node{Op: ir.Block, Line: target.Line}
	switch target.Op {
	case ir.Sequence:
		for _, each := range target.List {
			n.List = append(n.List, deletion(each))
		}
	case ir.Index:
		n.Op, n.A, n.List = ir.Call, &ir.Node{Op: ir.Attr, Line: n.Line, Text: "pop", A: target.A}, []*ir.Node{target.B}
	case ir.Slice:
		target = target.A
		fallthrough
	default:
		n.Op, n.A, n.B = ir.Assign, target, &ir.Node{Op: ir.Opaque, Line: n.Line}
	}
	return n
}

func ifOf(n syntax.Node) *ir.Node {
	var chain *ir.Node
	for _, clause := range slices.Backward(n.Named()) {
		switch clause.Kind() {
		case "else_clause":
			chain = block(clause.Field("body"))
		case "elif_clause":
			chain = clause.IR(ir.If, "", expr(clause.Field("condition")), block(clause.Field("consequence")), chain)
		}
	}
	return n.IR(ir.If, "", expr(n.Field("condition")), block(n.Field("consequence")), chain)
}

// withElse adds a loop's else clause, which runs unless a break set the loop's flag.
func withElse(n syntax.Node, loop *ir.Node) *ir.Node {
	clause := n.Field("alternative")
	if !clause.Exists() {
		return loop
	}
	flag := n.IR(ir.Name, fmt.Sprintf("broke@%d", n.Line()))
	var mark func(*ir.Node)
	mark = func(parent *ir.Node) {
		for _, child := range parent.Children() {
			switch child.Op {
			case ir.Break:
				*child = *n.IRList(ir.Block, n.IR(ir.Assign, "", flag, n.IR(ir.Bool, "true")), n.IR(ir.Break, ""))
			case ir.Block, ir.If, ir.Try, ir.Catch:
				mark(child)
			}
		}
	}
	mark(loop)
	otherwise := n.IR(ir.If, "", n.IR(ir.Not, "", flag), block(clause.Field("body")))
	return n.IRList(ir.Block, n.IR(ir.Assign, "", flag, n.IR(ir.Bool, "false")), loop, otherwise)
}

func tryOf(n syntax.Node) *ir.Node {
	try := n.IR(ir.Try, "", block(n.Field("body")))
	for _, clause := range n.Named() {
		switch clause.Kind() {
		case "except_clause", "except_group_clause":
			catch := clause.IR(ir.Catch, "", block(clause.Child("block")))
			for _, part := range clause.Named() {
				switch part.Kind() {
				case "as_pattern":
					catch.Text = part.Field("alias").Text()
					catch.List = append(catch.List, expr(part.First()))
				case syntax.ErrorKind:
					catch.List = append(catch.List, part.IR(ir.Opaque, ""))
				case "block":
				default:
					catch.List = append(catch.List, expr(part))
				}
			}
			if len(catch.List) > 0 && catch.List[0].Op == ir.Spread { // The grammar may read except* so.
				catch.List[0] = catch.List[0].A
			}
			try.List = append(try.List, catch)
		case "else_clause":
			try.B = block(clause.Field("body"))
		case "finally_clause":
			try.C = block(clause.Child("block"))
		}
	}
	return try
}

func matchOf(n syntax.Node) *ir.Node {
	subject := n.IR(ir.Name, fmt.Sprintf("match@%d", n.Line()))
	chain := n.IRList(ir.Block)
	for _, clause := range slices.Backward(n.Field("body").Named()) {
		test := pattern(clause.Child("case_pattern"), subject)
		if clause.Child(",").Exists() {
			test = clause.IR(ir.Opaque, "")
		}
		if guard := clause.Field("guard"); guard.Exists() {
			test = clause.IR(ir.And, "", test, expr(guard.First()))
		}
		chain = clause.IR(ir.If, "", test, block(clause.Field("consequence")), chain)
	}
	value := expr(n.Field("subject"))
	if n.Child(",").Exists() {
		value = n.IRList(ir.Sequence)
		for _, part := range n.Named() {
			if part.Role() == "subject" {
				value.List = append(value.List, expr(part))
			}
		}
	}
	return n.IRList(ir.Block, n.IR(ir.Assign, "", subject, value), chain)
}

// pattern lowers the patterns that compare with values; a structural one is an unknown test.
func pattern(n syntax.Node, subject *ir.Node) *ir.Node {
	switch {
	case n.Child("_").Exists() && (n.Kind() == "case_pattern" || n.Kind() == "union_pattern"):
		return n.IR(ir.Bool, "true")
	case n.Child("-").Exists():
		return n.IR(ir.Opaque, "")
	}
	switch n.Kind() {
	case "case_pattern":
		return pattern(n.First(), subject)
	case "union_pattern":
		test := n.IR(ir.Bool, "false")
		for _, alternative := range n.Named() {
			test = n.IR(ir.Or, "", test, pattern(alternative, subject))
		}
		return test
	case "dotted_name":
		if len(n.Named()) == 1 {
			return n.IR(ir.Or, "", n.IR(ir.Assign, "", expr(n.First()), subject), n.IR(ir.Bool, "true"))
		}
		return n.IR(ir.Binary, "==", subject, expr(n))
	case "string", "integer", "true", "false", "none":
		return n.IR(ir.Binary, "==", subject, expr(n))
	}
	return n.IR(ir.Opaque, "")
}

func importOf(n syntax.Node) *ir.Node {
	imports := n.IRList(ir.Block)
	from := n.Field("module_name")
	for _, item := range n.Named() {
		name, alias := item.Text(), item.Field("alias").Text()
		if alias != "" {
			name = item.Field("name").Text()
		}
		var lowered *ir.Node
		switch {
		case item.Kind() == "wildcard_import":
			lowered = n.IR(ir.Import, "*", n.IR(ir.Str, dotted(from)))
		case item.Role() != "name":
			continue
		case from.Exists():
			lowered = n.IR(ir.Import, name, n.IR(ir.Str, dotted(from)), n.IR(ir.Str, name))
		case alias != "":
			lowered = n.IR(ir.Import, alias, n.IR(ir.Str, name))
		default:
			top, _, _ := strings.Cut(name, ".")
			lowered = n.IR(ir.Import, top, n.IR(ir.Str, top))
			if top != name {
				// The module itself is imported too, under a name that no code can use.
				imports.List = append(imports.List, n.IR(ir.Import, name, n.IR(ir.Str, name)))
			}
		}
		if alias != "" {
			lowered.Text = alias
		}
		imports.List = append(imports.List, lowered)
	}
	return imports
}

// dotted is the name of a module, without the spaces that may stand around its dots.
func dotted(n syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }
