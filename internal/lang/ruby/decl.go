package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// class lowers a class or a module. The node's A, if set, is the namespace that its name is written in.
func (s *scope) class(n syntax.Node) *ir.Node {
	name, inner := n.Field("name"), &scope{}
	decl := n.IR(ir.ClassDecl, "")
	decl.Class = &ir.Class{Name: name.Text(), Line: n.Line(), Body: inner.finish(n, inner.body(n.Field("body"))).List}
	switch {
	case n.Kind() == "singleton_class":
		decl.A, decl.Class.Flags = s.expr(n.Field("value")), ir.Static
	case name.Kind() == "scope_resolution":
		decl.A, decl.Class.Name = s.namespace(name), name.Field("name").Text()
	}
	if n.Kind() == "module" {
		decl.Class.Flags = ir.Interface
	}
	if base := n.Field("superclass"); base.Exists() {
		decl.Class.Bases = []*ir.Node{s.expr(base.First())}
	}
	return decl
}

// namespace lowers what stands before the last colons of a constant.
func (s *scope) namespace(n syntax.Node) *ir.Node {
	return cmp.Or(n.Field("scope").Maybe(s.expr), n.IR(ir.Type, "Object"))
}

// def lowers a method. The node's A, if set, is the one object that gets it.
func (s *scope) def(n syntax.Node) *ir.Node {
	decl := n.IR(ir.FuncDecl, "", n.Field("object").Maybe(s.expr))
	decl.Func = (&scope{}).function(n, n.Field("parameters"), n.Field("body"))
	if decl.Func.Name = cmp.Or(n.Field("name").Text(), "?"); n.HasError() {
		decl.Func.Flags |= ir.Damaged
	}
	return decl
}

// closure lowers a block or a lambda. Only a block is Lexical, so that a return in it leaves its method.
func (s *scope) closure(n, parameters syntax.Node, flags ir.Flags) *ir.Node {
	lambda := n.IR(ir.Lambda, "")
	lambda.Func = (&scope{parent: s, numbered: !parameters.Exists()}).function(n, parameters, n.Field("body"))
	lambda.Func.Flags = flags
	return lambda
}

// function lowers code that gives the value of its last statement.
func (s *scope) function(n, parameters, body syntax.Node) *ir.Func {
	s.fn = &ir.Func{Line: n.Line()}
	var code []*ir.Node
	for _, parameter := range parameters.Named() {
		code = append(code, s.parameter(parameter)...)
	}
	lower := s.body
	if kind := body.Kind(); kind != "" && kind != "body_statement" && kind != "block_body" {
		lower = s.expr // It is the one expression of a method without an end.
	}
	s.fn.Body = s.finish(n, n.IRList(ir.Block, append(code, n.IR(ir.Return, "", lower(body)))...))
	return s.fn
}

// The names of parameters that the source leaves unnamed.
const restName, optionsName = "*", "**"

// parameter adds one to the function, and returns the statements that take it apart.
func (s *scope) parameter(n syntax.Node) (code []*ir.Node) {
	p := &ir.Var{Name: n.Field("name").Text(), Line: n.Line(), Value: n.Field("value").Maybe(s.expr)}
	switch n.Kind() {
	case "identifier":
		if p.Name = n.Text(); n.Role() == "locals" {
			s.locals = append(s.locals, p.Name)
			return nil
		}
	case "optional_parameter":
	case "keyword_parameter":
		p.Gather = ir.OnlyNamed
	case "splat_parameter", "forward_parameter":
		p.Name, p.Gather = cmp.Or(p.Name, restName), ir.RestPositional
	case "hash_splat_parameter":
		p.Name, p.Gather = cmp.Or(p.Name, optionsName), ir.RestNamed
	case "block_parameter":
		p.Name, p.Gather = cmp.Or(p.Name, ir.BlockArgument), ir.Callback
	case "destructured_parameter":
		whole := s.temporary(n)
		for _, part := range n.Named() {
			if part.Kind() == "identifier" {
				s.locals = append(s.locals, part.Text())
			}
		}
		p.Name, code = whole.Text, []*ir.Node{s.assign(n, whole)}
	default:
		return nil
	}
	s.fn.Params = append(s.fn.Params, p)
	return code
}

// forwarded is the arguments of a super that names none: the method's own parameters.
func (s *scope) forwarded(n syntax.Node) (args []*ir.Node) {
	named := n.IR(ir.Mapping, ir.NamedArguments)
	for _, p := range cmp.Or(s.method(), &ir.Func{}).Params {
		switch value := n.IR(ir.Name, p.Name); p.Gather {
		case ir.One:
			args = append(args, value)
		case ir.RestPositional:
			args = append(args, n.IR(ir.Spread, "", value))
		case ir.OnlyNamed:
			named.List = append(named.List, n.IR(ir.Pair, "", n.IR(ir.Str, p.Name), value))
		case ir.RestNamed:
			named.List = append(named.List, n.IR(ir.SpreadMap, "", value))
		}
	}
	return append(args, named)
}

// assign stores a value in any target.
func (s *scope) assign(target syntax.Node, value *ir.Node) *ir.Node {
	switch target.Kind() {
	case "identifier":
		return target.IR(ir.Assign, "", s.assigned(target), value)
	case "call":
		return s.navigate(target, func(receiver *ir.Node) *ir.Node {
			return send(target, receiver, target.Field("method").Text()+"=", value)
		})
	case "element_reference":
		entry := s.expr(target)
		return send(target, entry.A.A, "[]=", append(slices.Clip(entry.List), value)...)
	case "left_assignment_list", "destructured_left_assignment", "destructured_parameter":
		return s.destructure(target, value)
	case "instance_variable", "class_variable", "global_variable", "constant", "scope_resolution":
		return target.IR(ir.Assign, "", s.expr(target), value)
	}
	return value
}

func (s *scope) destructure(targets syntax.Node, value *ir.Node) *ir.Node {
	whole, parts := s.temporary(targets), targets.Named()
	steps, offset := []*ir.Node{targets.IR(ir.Assign, "", whole, value)}, 0
	for i, part := range parts {
		if kind := part.Kind(); kind != "rest_assignment" && kind != "splat_parameter" {
			steps = append(steps, s.assign(part, part.IR(ir.Index, "", whole, number(part, i-offset))))
			continue
		}
		rest := part.IR(ir.Slice, "", listed(part, whole), number(part, i))
		if offset = len(parts); i < len(parts)-1 {
			rest.C = number(part, i+1-offset)
		}
		steps = append(steps, s.assign(part.First(), rest))
	}
	return targets.IRList(ir.Block, append(steps, whole)...)
}

// update lowers an assignment with an operator.
func (s *scope) update(n syntax.Node) *ir.Node {
	target := n.Field("left")
	if target.Kind() == "identifier" {
		s.assigned(target)
	}
	old, operand := s.expr(target), s.expr(n.Field("right"))
	switch operator := strings.TrimSuffix(n.Field("operator").Text(), "="); {
	case operator == "||" && old.Op == ir.Type:
		return s.assign(target, operand)
	case operator == "||":
		return n.IR(ir.Or, "", old, s.assign(target, operand))
	case operator == "&&":
		return n.IR(ir.And, "", old, s.assign(target, operand))
	default:
		return s.assign(target, send(n, old, operator, operand))
	}
}
