package php

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

var classFlags = map[string]ir.Flags{"interface_declaration": ir.Interface, "enum_declaration": ir.Enum}

// classOf lowers a class, interface, trait or enumeration. Its traits are its first bases.
func (l *lowerer) classOf(n syntax.Node) *ir.Node {
	class := &ir.Class{Name: "anonymous", Line: n.Line(), Flags: classFlags[n.Kind()], Annotations: l.attributes(n)}
	decl := &ir.Node{Op: ir.ClassDecl, Line: n.Line(), Class: class}
	body := n.Child("declaration_list")
	if name := n.Field("name"); name.Exists() {
		class.Name, class.Line, decl.Text, body = name.Text(), name.Line(), l.qualify(name.Text()), n.Field("body")
	}
	defer func(class, trait string, inTrait bool) { l.class, l.lastTrait, l.inTrait = class, trait, inTrait }(l.class, l.lastTrait, l.inTrait)
	l.class, l.lastTrait, l.inTrait = decl.Text, "", n.Kind() == "trait_declaration"

	for _, member := range body.Named() {
		for _, trait := range member.Named() {
			if member.Kind() == "use_declaration" && trait.Kind() != "use_list" {
				l.lastTrait = l.className(trait.Text())
				class.Bases = append(class.Bases, trait.IR(ir.Type, l.lastTrait))
			}
		}
	}
	class.Bases = slices.Concat(class.Bases, n.Child("base_clause").Map(l.classRef), n.Child("class_interface_clause").Map(l.classRef))
	if class.Flags&ir.Enum != 0 {
		class.Bases = append(class.Bases, n.IR(ir.Type, "BackedEnum"))
	}
	if n.Child("abstract_modifier").Exists() {
		class.Flags |= ir.Abstract
	}
	// An error in one member may have swallowed the next.
	if n.HasError() {
		class.Flags |= ir.Damaged
	}
	l.members(class, body)
	return decl
}

func (l *lowerer) members(class *ir.Class, body syntax.Node) {
	bind := func(name syntax.Node, value *ir.Node) {
		class.Body = append(class.Body, name.IR(ir.Assign, "", nameOf(name), value))
	}
	for _, member := range body.Named() {
		switch member.Kind() {
		case "method_declaration":
			if member.Field("body").Exists() {
				class.Body = append(class.Body, &ir.Node{Op: ir.FuncDecl, Line: member.Line(), Func: l.functionOf(member)})
			}
		case "property_declaration", "const_declaration":
			for _, element := range member.Named() {
				if element.Kind() == "const_element" {
					bind(element.First(), l.expr(last(element)))
				} else if element.Kind() == "property_element" {
					bind(element.First(), l.exprOrNil(element, element.Child("property_initializer").First()))
				}
			}
		case "enum_case":
			name := member.Field("name")
			bind(name, primitive(member, "enumCase", member.IR(ir.Type, l.class), member.IR(ir.Str, name.Text()), l.exprOrNil(member, member.Field("value"))))
		case "use_declaration":
			for _, rule := range member.Child("use_list").Named() {
				l.traitRule(member, rule, bind)
			}
		case syntax.ErrorKind:
			l.members(class, member)
		}
	}
}

// traitRule binds the method that "as" renames or "insteadof" prefers.
func (l *lowerer) traitRule(use, rule syntax.Node, bind func(syntax.Node, *ir.Node)) {
	trait, method := use.First(), rule.First()
	if method.Kind() == "class_constant_access_expression" {
		trait, method = method.First(), last(method)
	}
	value := rule.IR(ir.Attr, method.Text(), l.classRef(trait))
	if rule.Kind() == "use_instead_of_clause" {
		bind(method, value)
	} else if last(rule).Kind() == "name" {
		bind(last(rule), value)
	}
}

func (l *lowerer) attributes(n syntax.Node) (annotations []*ir.Annotation) {
	for _, group := range n.Child("attribute_list").Named() {
		for _, attribute := range group.Named() {
			annotations = append(annotations, &ir.Annotation{
				Name: l.className(attribute.First().Text()), Line: attribute.Line(), Args: l.arguments(attribute.Child("arguments")),
				Source: strings.Join(strings.Fields(attribute.Text()), " "),
			})
		}
	}
	return annotations
}

func (l *lowerer) functionOf(n syntax.Node) *ir.Func {
	fn := &ir.Func{Name: n.Field("name").Text(), Line: n.Line(), Annotations: l.attributes(n), Result: n.Field("return_type").Maybe(l.typeOf)}
	if fn.Name != "" {
		fn.Line = n.Field("name").Line()
	}
	defer func(outer *function) { l.function = outer }(l.function)
	l.function = &function{decl: fn, method: n.Kind() == "method_declaration"}
	if l.function.method {
		fn.Params = []*ir.Var{{Name: receiver, Line: n.Line()}}
		if n.Child("static_modifier").Exists() {
			fn.Flags |= ir.Static
		}
	}
	fn.Body = n.IRList(ir.Block)
	for _, param := range n.Field("parameters").Named() {
		p := l.parameter(param)
		fn.Flags |= p.Flags & ir.Reference
		if fn.Params = append(fn.Params, p); param.Kind() == "property_promotion_parameter" {
			fn.Body.List = append(fn.Body.List, param.IR(ir.Assign, "", param.IR(ir.Attr, p.Name, param.IR(ir.Name, receiver)), param.IR(ir.Name, p.Name)))
		}
	}
	for _, used := range n.Child("anonymous_function_use_clause").Named() {
		if used.Kind() == "by_ref" {
			fn.Body.List = append(fn.Body.List, used.IR(ir.Outer, used.First().Text()))
		}
	}
	if body := n.Field("body"); n.Kind() == "arrow_function" {
		fn.Body.List = append(fn.Body.List, l.result(body, l.expr(body)))
	} else {
		fn.Body.List = append(fn.Body.List, l.block(body).List...)
	}
	for part := range n.All() {
		if part.HasError() && (part.Role() != "body" || fn.Name != "") {
			fn.Flags |= ir.Damaged
		}
	}
	return fn
}

func (l *lowerer) parameter(n syntax.Node) *ir.Var {
	p := &ir.Var{
		Name: strings.TrimLeft(n.Field("name").Text(), "& "), Line: n.Line(), Annotations: l.attributes(n),
		Type: n.Field("type").Maybe(l.typeOf), Value: n.Field("default_value").Maybe(l.expr),
	}
	if p.Name == "" {
		p.Name = l.temp(n).Text
	}
	if n.Kind() == "variadic_parameter" {
		p.Gather = ir.RestPositional
	} else if n.Child("reference_modifier").Exists() {
		p.Flags |= ir.Reference
	}
	return p
}

// result returns a value, which is of the class that the function declares.
func (l *lowerer) result(at syntax.Node, value *ir.Node) *ir.Node {
	if typ := l.function.decl.Result; value != nil && typ != nil && typ.Text != "" {
		value = at.IR(ir.Cast, "", value, typ)
	}
	return at.IR(ir.Return, "", value)
}

// closure copies the variables that a function takes by value, by making it inside another that is given them.
func (l *lowerer) closure(n syntax.Node) *ir.Node {
	made := lambda(n, l.functionOf(n))
	var copied []string
	for _, used := range n.Child("anonymous_function_use_clause").Named() {
		if used.Kind() == "variable_name" {
			copied = append(copied, used.Text())
		}
	}
	if n.Kind() == "arrow_function" && slices.ContainsFunc(l.function.around, func(b *breakable) bool { return b.loops }) {
		copied = variablesIn(made.Func.Body, nil)
	}
	if len(copied) == 0 {
		return made
	}
	maker := &ir.Func{Line: n.Line(), Flags: ir.Generated, Body: n.IR(ir.Return, "", made)}
	lowered := call(n, lambda(n, maker))
	for _, name := range copied {
		maker.Params = append(maker.Params, &ir.Var{Name: name, Line: n.Line()})
		lowered.List = append(lowered.List, n.IR(ir.Name, name))
	}
	return lowered
}

func variablesIn(n *ir.Node, found []string) []string {
	if n.Op == ir.Name && strings.HasPrefix(n.Text, "$") && n.Text != receiver && !slices.Contains(found, n.Text) {
		return append(found, n.Text)
	}
	for _, child := range n.Children() {
		found = variablesIn(child, found)
	}
	return found
}
