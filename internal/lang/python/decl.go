package python

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

func decorated(n syntax.Node) *ir.Node {
	decl := definition(n.Field("definition"))
	var decorators []*ir.Node
	for _, part := range n.Named() {
		if part.HasError() && part.Role() != "definition" {
			damage(decl)
		} else if part.Kind() == "decorator" {
			decorators = append(decorators, expr(part.First()))
		}
	}
	if decl.Op == ir.ClassDecl {
		decl.Class.Decorators = decorators
	} else {
		decl.Func.Decorators = decorators
	}
	return decl
}

func definition(n syntax.Node) *ir.Node {
	name, body := n.Field("name").Text(), block(n.Field("body"))
	decl := n.IR(ir.FuncDecl, "")
	if n.Kind() == "class_definition" {
		decl.Op, decl.Class = ir.ClassDecl, &ir.Class{Name: name, Line: n.Line(), Body: body.List}
		for _, member := range n.Field("body").Named() {
			if field := member.First(); field.Field("type").Exists() && field.Kind() == "assignment" {
				decl.Class.Fields = append(decl.Class.Fields, &ir.Var{Name: field.Field("left").Text(), Line: field.Line(), Type: typeOf(field.Field("type"))})
			}
		}
		decl.Class.Bases = slices.DeleteFunc(n.Field("superclasses").Map(expr), func(base *ir.Node) bool { return base.Op == ir.Keyword })
		// An error in one method may have swallowed the next.
		if n.HasError() {
			damage(decl)
		}
	} else {
		decl.Func = &ir.Func{Name: name, Line: n.Line(), Params: parameters(n.Field("parameters")), Body: body}
		if n.Field("body").HasError() && !slices.ContainsFunc(body.List, func(s *ir.Node) bool { return s.Op == ir.Broken }) {
			damage(decl)
		}
		if n.Child("async").Exists() {
			decl.Func.Flags |= ir.Async
		}
		if yields(body) {
			decl.Func.Flags |= ir.Generator
		}
	}
	for part := range n.All() {
		if part.HasError() && part.Role() != "body" {
			damage(decl)
		}
	}
	return decl
}

// yields looks for a yield among a function's own statements.
func yields(n *ir.Node) bool {
	if n == nil {
		return false
	}
	switch n.Op {
	case ir.Yield:
		return true
	case ir.Block, ir.If, ir.ForEach, ir.While, ir.Try, ir.Catch, ir.Assign:
		return yields(n.A) || yields(n.B) || yields(n.C) || slices.ContainsFunc(n.List, yields)
	}
	return false
}

func parameters(list syntax.Node) (params []*ir.Var) {
	gather := ir.One
	for _, n := range list.Named() {
		p := &ir.Var{Line: n.Line(), Gather: gather, Value: n.Field("value").Maybe(expr), Type: n.Field("type").Maybe(typeOf)}
		name := n
		if n.Kind() == "typed_parameter" || p.Value != nil {
			name = n.First()
		}
		switch name.Kind() {
		case "identifier":
			p.Name = name.Text()
		case "list_splat_pattern":
			p.Name, p.Gather, gather = name.First().Text(), ir.RestPositional, ir.OnlyNamed
		case "dictionary_splat_pattern":
			p.Name, p.Gather = name.First().Text(), ir.RestNamed
		case "keyword_separator":
			gather = ir.OnlyNamed
			continue
		default:
			continue
		}
		params = append(params, p)
	}
	return params
}

// typeOf lowers an annotation as the expression that it is. Of a union, it keeps the first type.
func typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "type", "union_type":
		return typeOf(n.First())
	case "generic_type":
		return n.IR(ir.Index, "", expr(n.First()), n.IRList(ir.Sequence, n.Child("type_parameter").Map(typeOf)...))
	case "member_type":
		return n.IR(ir.Attr, n.Child("identifier").Text(), typeOf(n.First()))
	case "binary_operator":
		return typeOf(n.Field("left"))
	}
	return expr(n)
}
