package java

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

const notClass = ^ir.Flags(0)

func classFlags(n syntax.Node) ir.Flags {
	switch n.Kind() {
	case "class_declaration":
		return 0
	case "interface_declaration":
		return ir.Interface | ir.Abstract
	case "enum_declaration":
		return ir.Enum
	case "record_declaration":
		return ir.Record
	case "annotation_type_declaration":
		return ir.AnnotationType | ir.Interface | ir.Abstract
	}
	return notClass
}

func class(n syntax.Node) *ir.Class {
	c := &ir.Class{Name: n.Field("name").Text(), Line: n.Field("name").Line()}
	c.Flags, c.Annotations = modifiers(n)
	c.Flags |= classFlags(n)
	c.Bases = n.Field("superclass").Map(typeOf)
	c.Bases = append(c.Bases, n.Field("interfaces").First().Map(typeOf)...)
	c.Bases = append(c.Bases, n.Child("extends_interfaces").First().Map(typeOf)...)
	c.Fields = parameters(n.Field("parameters"))
	members(c, n.Field("body"))
	return c
}

// modifiers marks a declaration as damaged if anything but its body holds a syntax error.
func modifiers(decl syntax.Node) (flags ir.Flags, annotations []*ir.Annotation) {
	// An annotation that follows type parameters stands outside the modifiers.
	for _, n := range append(slices.Collect(decl.Child("modifiers").All()), decl.Named()...) {
		switch n.Kind() {
		case "static":
			flags |= ir.Static
		case "final":
			flags |= ir.Final
		case "private":
			flags |= ir.Private
		case "public":
			flags |= ir.Public
		case "abstract":
			flags |= ir.Abstract
		case "annotation", "marker_annotation":
			annotations = append(annotations, annotation(n))
		}
	}
	for part := range decl.All() {
		if part.HasError() && part.Role() != "body" {
			flags |= ir.Damaged
		}
	}
	return flags, annotations
}

func annotation(n syntax.Node) *ir.Annotation {
	a := &ir.Annotation{Name: n.Field("name").Text(), Line: n.Line(), Source: strings.Join(strings.Fields(n.Text()), " ")}
	a.Args = n.Field("arguments").Map(func(arg syntax.Node) *ir.Node {
		if arg.Kind() == "element_value_pair" {
			return arg.IR(ir.Keyword, arg.Field("key").Text(), expr(arg.Field("value")))
		}
		return arg.IR(ir.Keyword, "value", expr(arg))
	})
	return a
}

func members(c *ir.Class, body syntax.Node) {
	// What did not parse before a member may have been one of its annotations.
	var damage ir.Flags
	if body.Kind() == syntax.ErrorKind {
		damage = ir.Damaged
	}
	for _, n := range body.Named() {
		switch n.Kind() {
		case syntax.ErrorKind:
			members(c, n)
			damage = ir.Damaged
			continue
		case "enum_body_declarations":
			members(c, n)
		case "enum_constant":
			value := creation(n, n.IR(ir.Type, c.Name))
			c.Fields = append(c.Fields, &ir.Var{Name: n.Field("name").Text(), Line: n.Line(), Flags: ir.Static | ir.Final | ir.Enum, Value: value})
		case "field_declaration", "constant_declaration":
			c.Fields = append(c.Fields, fields(n, c.Flags&ir.Interface != 0)...)
		case "method_declaration", "constructor_declaration", "annotation_type_element_declaration":
			f := method(n)
			f.Flags |= damage
			c.Methods = append(c.Methods, f)
		case "static_initializer":
			c.Body = append(c.Body, stmt(n.First()))
		case "block":
			c.Init = append(c.Init, stmt(n))
		default:
			if classFlags(n) != notClass {
				inner := class(n)
				inner.Flags |= damage
				c.Classes = append(c.Classes, inner)
			}
		}
		if damage != 0 && n.Kind() != "method_declaration" {
			c.Flags |= damage
		}
		damage = 0
	}
	// An error at the end, such as a missing brace, may mean that members were lost.
	if parts := slices.Collect(body.All()); len(parts) > 0 && parts[len(parts)-1].Kind() == syntax.ErrorKind {
		c.Flags |= ir.Damaged
	}
}

func fields(n syntax.Node, constant bool) (vars []*ir.Var) {
	flags, annotations := modifiers(n)
	if constant {
		flags |= ir.Static | ir.Final
	}
	for _, d := range n.Named() {
		if d.Kind() == "variable_declarator" {
			vars = append(vars, &ir.Var{
				Name: d.Field("name").Text(), Line: d.Line(), Flags: flags, Annotations: annotations,
				Type: typeOf(n.Field("type")), Value: d.Field("value").Maybe(expr),
			})
		}
	}
	return vars
}

func method(n syntax.Node) *ir.Func {
	f := &ir.Func{
		Name: n.Field("name").Text(), Line: n.Field("name").Line(), Params: parameters(n.Field("parameters")),
		Result: n.Field("type").Maybe(typeOf), Body: n.Field("body").Maybe(stmt), Default: n.Field("value").Maybe(expr),
	}
	f.Flags, f.Annotations = modifiers(n)
	if n.Kind() == "constructor_declaration" {
		f.Flags |= ir.Constructor
	}
	return f
}

func parameters(list syntax.Node) (params []*ir.Var) {
	if list.Kind() == "identifier" {
		return []*ir.Var{{Name: list.Text(), Line: list.Line()}}
	}
	for _, n := range list.Named() {
		p := &ir.Var{Line: n.Line()}
		p.Flags, p.Annotations = modifiers(n)
		switch n.Kind() {
		case "identifier":
			p.Name = n.Text()
		case "formal_parameter":
			p.Name, p.Type = n.Field("name").Text(), typeOf(n.Field("type"))
		case "spread_parameter":
			p.Name, p.Gather = n.Child("variable_declarator").Field("name").Text(), ir.RestPositional
			for _, part := range n.Named() {
				if p.Type == nil && part.Kind() != "modifiers" {
					p.Type = typeOf(part)
				}
			}
		default:
			continue
		}
		params = append(params, p)
	}
	return params
}

func typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "generic_type":
		t := typeOf(n.First())
		t.List = n.Child("type_arguments").Map(typeOf)
		return t
	case "array_type":
		t := n.IR(ir.Type, "[]")
		t.List = []*ir.Node{typeOf(n.Field("element"))}
		return t
	case "annotated_type", "wildcard":
		if parts := n.Named(); len(parts) > 0 {
			return typeOf(parts[len(parts)-1])
		}
	case "scoped_type_identifier":
		parts := n.Named()
		return n.IR(ir.Type, typeOf(n.First()).Text+"."+parts[len(parts)-1].Text())
	}
	return n.IR(ir.Type, n.Text())
}
