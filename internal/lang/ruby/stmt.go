package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// body lowers a list of statements, with the clauses that handle its exceptions. It keeps what parses of a broken stretch.
func (s *scope) body(n syntax.Node) *ir.Node {
	block := n.IRList(ir.Block)
	var clauses []syntax.Node
	for _, child := range n.Named() {
		switch child.Kind() {
		case "rescue", "else", "ensure":
			clauses = append(clauses, child)
		case "empty_statement", "uninterpreted", "heredoc_body":
		case syntax.ErrorKind:
			block.List = append(append(block.List, child.IR(ir.Broken, "")), s.body(child).List...)
		default:
			if child.HasError() && !slices.Contains([]string{"class", "module", "method", "singleton_method"}, child.Kind()) {
				block.List = append(block.List, child.IR(ir.Broken, ""))
			}
			block.List = append(block.List, s.expr(child))
		}
	}
	if len(clauses) == 0 {
		return block
	}
	result := s.temporary(n)
	try := n.IR(ir.Try, "", n.IR(ir.Assign, "", result, block))
	for _, clause := range clauses {
		switch clause.Kind() {
		case "rescue":
			try.List = append(try.List, s.rescue(clause, result))
		case "else":
			try.B = clause.IR(ir.Assign, "", result, s.body(clause))
		default:
			try.C = s.body(clause)
		}
	}
	return n.IRList(ir.Block, try, result)
}

func (s *scope) rescue(n syntax.Node, result *ir.Node) *ir.Node {
	catch, handler := n.IR(ir.Catch, ""), n.IRList(ir.Block)
	for _, class := range n.Field("exceptions").Named() {
		if class.Kind() == "splat_argument" {
			class = class.First()
		}
		catch.List = append(catch.List, s.expr(class))
	}
	if variable := n.Field("variable"); variable.Exists() {
		caught := s.temporary(n)
		catch.Text, handler.List = caught.Text, []*ir.Node{s.assign(variable.First(), caught)}
	}
	handler.List = append(handler.List, n.IR(ir.Assign, "", result, s.body(n.Field("body"))))
	catch.A = handler
	return catch
}

// control lowers the forms that branch, loop or jump. It returns nil for any other.
func (s *scope) control(n syntax.Node) *ir.Node {
	switch kind := n.Kind(); kind {
	case "begin", "parenthesized_statements", "then", "else", "do", "interpolation":
		block := s.body(n)
		if len(block.List) == 1 {
			return block.List[0]
		}
		return block
	case "if", "elsif", "unless", "conditional":
		return n.IR(ir.If, "", s.condition(n), cmp.Or(n.Field("consequence").Maybe(s.expr), n.IR(ir.Nil, "")), n.Field("alternative").Maybe(s.expr))
	case "if_modifier", "unless_modifier":
		body := s.expr(n.Field("body"))
		return n.IR(ir.If, "", s.condition(n), body)
	case "while", "until", "while_modifier", "until_modifier":
		if n.Field("body").Kind() == "begin" { // It runs before its first test.
			return n.IR(ir.While, "", n.IR(ir.Bool, "true"), s.loop(n), n.IR(ir.If, "", n.IR(ir.Not, "", s.condition(n)), n.IR(ir.Break, "")))
		}
		return n.IR(ir.While, "", s.condition(n), s.loop(n))
	case "for":
		element, elements := s.temporary(n), s.expr(n.Field("value").First())
		bind := s.assign(n.Field("pattern"), element)
		return n.IR(ir.ForEach, "", element, send(n, elements, "to_a"), n.IRList(ir.Block, bind, s.loop(n)))
	case "case", "case_match":
		return s.cases(n)
	case "test_pattern", "match_pattern":
		subject := s.temporary(n)
		return n.IRList(ir.Block, n.IR(ir.Assign, "", subject, s.expr(n.Field("value"))), s.pattern(n.Field("pattern"), subject))
	case "rescue_modifier":
		result := s.temporary(n)
		try := n.IR(ir.Try, "", n.IR(ir.Assign, "", result, s.expr(n.Field("body"))))
		try.List = []*ir.Node{n.IR(ir.Catch, "", n.IR(ir.Assign, "", result, s.expr(n.Field("handler"))))}
		return n.IRList(ir.Block, try, result)
	case "return", "break", "next":
		return s.jump(n)
	}
	return nil
}

func (s *scope) condition(n syntax.Node) *ir.Node {
	test := s.expr(n.Field("condition"))
	if strings.HasPrefix(n.Kind(), "un") {
		return n.Field("condition").IR(ir.Not, "", test)
	}
	return test
}

func (s *scope) loop(n syntax.Node) *ir.Node {
	s.loops++
	defer func() { s.loops-- }()
	return s.expr(n.Field("body"))
}

func (s *scope) jump(n syntax.Node) *ir.Node {
	var value *ir.Node
	if values := s.arguments(n.Child("argument_list")); len(values) == 1 && values[0].Op != ir.Spread {
		value = values[0]
	} else if len(values) > 0 {
		value = n.IRList(ir.Sequence, values...)
	}
	switch kind := n.Kind(); {
	case kind == "return" && s.parent != nil:
		return n.IR(ir.Return, ir.FromMethod, value)
	case kind == "break" && s.loops > 0:
		return n.IR(ir.Break, "")
	case kind == "next" && s.loops > 0:
		return n.IR(ir.Continue, "")
	case kind == "break":
		return n.IR(ir.Return, ir.FromCall, value)
	}
	return n.IR(ir.Return, "", value)
}

// cases lowers a case to a chain of branches.
func (s *scope) cases(n syntax.Node) *ir.Node {
	subject, value := s.temporary(n), n.Field("value").Maybe(s.expr)
	block := n.IRList(ir.Block, n.IR(ir.Assign, "", subject, cmp.Or(value, n.IR(ir.Nil, ""))), n.IR(ir.Nil, ""))
	next := &block.List[1]
	for _, clause := range n.Named() {
		var test *ir.Node
		switch clause.Kind() {
		case "else":
			*next = s.expr(clause)
			continue
		case "when":
			for _, option := range clause.Named() {
				if option.Role() == "pattern" && value == nil {
					test = either(test, s.expr(option.First()))
				} else if option.Role() == "pattern" {
					test = either(test, s.pattern(option.First(), subject))
				}
			}
		case "in_clause":
			test = s.pattern(clause.Field("pattern"), subject)
			if guard := clause.Field("guard"); guard.Exists() {
				test = guard.IR(ir.And, "", test, s.condition(guard))
			}
		default:
			continue
		}
		*next = clause.IR(ir.If, "", cmp.Or(test, clause.IR(ir.Broken, "")), s.body(clause.Field("body")))
		next = &(*next).C
	}
	return block
}

func either(first, second *ir.Node) *ir.Node {
	if first == nil {
		return second
	}
	return &ir.Node{Op: ir.Or, Line: first.Line, A: first, B: second}
}

// pattern lowers the patterns that compare with values. A structural one is an unknown test, and binds unknown values.
func (s *scope) pattern(n syntax.Node, subject *ir.Node) *ir.Node {
	switch n.Kind() {
	case "splat_argument":
		return send(n, listed(n, s.expr(n.First())), "include?", subject)
	case "string", "simple_symbol", "integer", "nil", "true", "false":
		return n.IR(ir.Binary, "==", subject, s.expr(n))
	case "alternative_pattern":
		var test *ir.Node
		for _, option := range n.Named() {
			test = either(test, s.pattern(option, subject))
		}
		return cmp.Or(test, n.IR(ir.Broken, ""))
	case "array_pattern", "hash_pattern", "find_pattern", "as_pattern", "parenthesized_pattern":
		return n.IRList(ir.Block, append(s.bindings(n), n.IR(ir.Opaque, ""))...)
	case "identifier":
		if !s.sees(n.Text()) && n.Role() == "pattern" {
			return n.IRList(ir.Block, s.assign(n, subject), n.IR(ir.Bool, "true"))
		}
	}
	return send(n, s.expr(n), "===", subject)
}

func (s *scope) bindings(n syntax.Node) (assignments []*ir.Node) {
	for _, part := range n.Named() {
		if part.Kind() == "identifier" || part.Kind() == "hash_key_symbol" && !n.Field("value").Exists() {
			assignments = append(assignments, part.IR(ir.Assign, "", s.assigned(part), part.IR(ir.Opaque, "")))
		} else if !strings.HasSuffix(part.Kind(), "reference_pattern") {
			assignments = append(assignments, s.bindings(part)...)
		}
	}
	return assignments
}
