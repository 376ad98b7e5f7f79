package csharp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

var (
	typeFlags = map[string]ir.Flags{
		"class_declaration": 0, "struct_declaration": 0, "record_declaration": ir.Record,
		"interface_declaration": ir.Interface | ir.Abstract, "enum_declaration": ir.Enum,
	}
	modifierFlags = map[string]ir.Flags{
		"static": ir.Static, "const": ir.Static | ir.Final, "readonly": ir.Final, "private": ir.Private, "public": ir.Public,
		"abstract": ir.Abstract, "async": ir.Async, "partial": ir.Partial, "override": ir.Override, "this": ir.Extension, "out": ir.Output, "ref": ir.Reference,
	}
)

func isType(n syntax.Node) bool {
	_, is := typeFlags[n.Kind()]
	return is
}

func nameOf(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "@") }

func (l *lowerer) class(n syntax.Node) *ir.Class {
	c := &ir.Class{Name: nameOf(n.Field("name")), Line: n.Field("name").Line()}
	if count := len(n.Child("type_parameter_list").Named()); count > 0 && c.Name != extensionBlock {
		c.Name = ir.GenericName(c.Name, count)
	}
	c.Flags, c.Annotations = l.modifiers(n)
	c.Flags |= typeFlags[n.Kind()]
	var given syntax.Node
	for _, base := range n.Child("base_list").Named() {
		switch {
		case c.Flags&ir.Enum != 0:
		case base.Kind() == "argument_list":
			given = base
		case base.Kind() == "primary_constructor_base_type":
			c.Bases, given = append(c.Bases, typeOf(base.First())), base.Child("argument_list")
		default:
			c.Bases = append(c.Bases, typeOf(base))
		}
	}
	l.members(c, n.Field("body"))
	if list := n.Child("parameter_list"); list.Exists() {
		l.primaryConstructor(c, list, given)
	}
	return c
}

// primaryConstructor keeps each parameter in a field, unless the class declares one so named that does something else.
func (l *lowerer) primaryConstructor(c *ir.Class, list, given syntax.Node) {
	f := &ir.Func{Name: c.Name, Line: list.Line(), Flags: ir.Constructor | ir.Public, Params: l.parameters(list), Body: list.IRList(ir.Block)}
	if given.Exists() {
		f.Body.List = append(f.Body.List, l.call(given, given.IR(ir.Super, ""), given))
	}
	for _, p := range f.Params {
		value := list.IR(ir.Name, p.Name)
		if i := slices.IndexFunc(c.Fields, func(v *ir.Var) bool { return v.Name == p.Name }); i < 0 {
			c.Fields = append(c.Fields, &ir.Var{Name: p.Name, Line: p.Line, Flags: ir.Final, Type: p.Type})
		} else if field := c.Fields[i]; field.Value != nil && field.Flags&ir.Getter == 0 {
			value, field.Value = field.Value, nil
		}
		f.Body.List = append(f.Body.List, list.IR(ir.Assign, "", list.IR(ir.Attr, p.Name, list.IR(ir.This, "")), value))
	}
	c.Methods = append(c.Methods, f)
}

// modifiers marks a declaration as damaged if anything but its body or value holds a syntax error.
func (l *lowerer) modifiers(decl syntax.Node) (flags ir.Flags, attributes []*ir.Annotation) {
	for part := range decl.All() {
		switch part.Kind() {
		case "modifier":
			flags |= modifierFlags[part.Text()]
		case "attribute_list":
			if target := part.Child("attribute_target_specifier"); !strings.HasPrefix(target.Text(), "return") {
				attributes = append(attributes, l.attributes(part)...)
			}
		}
		if part.HasError() && !slices.Contains([]string{"body", "value", "accessors"}, part.Role()) && part.Kind() != "variable_declaration" {
			flags, l.damaged = flags|ir.Damaged, true
		}
	}
	return flags, attributes
}

// attributes gives a positional argument no name, and puts "=" after that of a property.
func (l *lowerer) attributes(list syntax.Node) (attributes []*ir.Annotation) {
	for _, n := range list.Named() {
		if n.Kind() != "attribute" {
			continue
		}
		typ := typeOf(n.Field("name"))
		a := &ir.Annotation{Name: typ.Text, Line: n.Line(), Source: "[" + strings.Join(strings.Fields(n.Text()), " ") + "]"}
		for _, arg := range n.Child("attribute_argument_list").Named() {
			name, value := "", last(arg)
			switch {
			case value.Kind() == "assignment_expression":
				name, value = nameOf(value.Field("left"))+"=", value.Field("right")
			case arg.Child("=").Exists():
				name = nameOf(arg.First()) + "="
			case arg.Child(":").Exists():
				name = nameOf(arg.First())
			}
			a.Args = append(a.Args, arg.IR(ir.Keyword, name, l.expr(value)))
		}
		a.Args = append(a.Args, l.typeArguments(n, typ.List)...)
		attributes = append(attributes, a)
	}
	return attributes
}

func last(n syntax.Node) (child syntax.Node) {
	for part := range n.All() {
		child = part
	}
	return child
}

func (l *lowerer) members(c *ir.Class, body syntax.Node) {
	// What did not parse before a member may have been one of its attributes.
	var damage ir.Flags
	if body.Kind() == syntax.ErrorKind {
		damage, l.damaged = ir.Damaged, true
	}
	for _, n := range body.Named() {
		if n.Kind() == syntax.ErrorKind {
			l.members(c, n)
			damage = ir.Damaged
			continue
		}
		methods := len(c.Methods)
		if l.member(c, n); n.Kind() != "method_declaration" {
			c.Flags |= damage
		}
		for _, f := range c.Methods[methods:] {
			f.Flags |= damage
		}
		damage = 0
	}
	// An error at the end, such as a missing brace, may mean that members were lost.
	if damage != 0 && body.Kind() != syntax.ErrorKind || last(body).Kind() == syntax.ErrorKind {
		c.Flags, l.damaged = c.Flags|ir.Damaged, true
	}
}

func (l *lowerer) member(c *ir.Class, n syntax.Node) {
	switch kind := n.Kind(); {
	case kind == "enum_member_declaration":
		value := n.IR(ir.New, "", n.IR(ir.Type, c.Name))
		c.Fields = append(c.Fields, &ir.Var{Name: nameOf(n.Field("name")), Line: n.Line(), Flags: ir.Static | ir.Final | ir.Enum, Value: value})
	case kind == "field_declaration":
		flags, attributes := l.modifiers(n)
		declaration := n.Child("variable_declaration")
		for _, d := range declaration.Named() {
			if typ := typeOf(declaration.Field("type")); d.Kind() == "variable_declarator" {
				c.Fields = append(c.Fields, &ir.Var{Name: nameOf(d.Field("name")), Line: d.Line(), Flags: flags, Annotations: attributes, Type: typ, Value: l.initialiser(d, typ)})
			}
		}
	case kind == "property_declaration", kind == "indexer_declaration":
		l.property(c, n)
	case kind == "method_declaration":
		if f := l.method(n); f.Body != nil || f.Flags&ir.Partial == 0 {
			c.Methods = append(c.Methods, f)
		}
	case kind == "constructor_declaration":
		f := l.method(n)
		if f.Name, f.Flags = c.Name, f.Flags|ir.Constructor; f.Flags&ir.Static == 0 {
			c.Methods = append(c.Methods, f)
		} else if f.Body != nil {
			c.Body = append(c.Body, f.Body)
		}
	case isType(n) && nameOf(n.Field("name")) == extensionBlock:
		c.Methods = append(c.Methods, extensionsOf(l.class(n))...)
	case isType(n):
		c.Classes = append(c.Classes, l.class(n))
	}
}

// extensionsOf makes extension methods of the members of a block, whose primary constructor takes their receiver.
func extensionsOf(block *ir.Class) (methods []*ir.Func) {
	i := slices.IndexFunc(block.Methods, func(f *ir.Func) bool { return f.Flags&ir.Constructor != 0 && len(f.Params) == 1 })
	for _, f := range block.Methods {
		if i >= 0 && f.Flags&(ir.Static|ir.Constructor) == 0 {
			f.Flags, f.Params = f.Flags|ir.Static|ir.Extension, append(slices.Clone(block.Methods[i].Params), f.Params...)
			methods = append(methods, f)
		}
	}
	return methods
}

// initialiser lowers what follows the "=" of a declaration, if it has one.
func (l *lowerer) initialiser(n syntax.Node, typ *ir.Node) *ir.Node {
	var value syntax.Node
	follows := false
	for part := range n.All() {
		if follows {
			value = part
			break
		}
		follows = part.Kind() == "="
	}
	switch {
	case !value.Exists():
		return nil
	case n.HasError():
		return n.IR(ir.Broken, "")
	}
	return l.as(typ, value)
}

// property lowers one with code as a field that is computed when it is read, and a method that stores it.
// An indexer has a method for each. One that is only declared is left to the classes that implement it.
func (l *lowerer) property(c *ir.Class, n syntax.Node) {
	v := &ir.Var{Name: nameOf(n.Field("name")), Line: n.Line(), Type: typeOf(n.Field("type"))}
	v.Flags, v.Annotations = l.modifiers(n)
	accessors := n.Field("accessors").Named()
	if n.Child("arrow_expression_clause").Exists() {
		accessors = []syntax.Node{n}
	}
	indexer := n.Kind() == "indexer_declaration"
	for _, accessor := range accessors {
		body := accessor.Child("arrow_expression_clause")
		if !body.Exists() {
			body = accessor.Field("body")
		}
		if !body.Exists() {
			continue
		}
		f := &ir.Func{Name: getItem, Line: accessor.Line(), Flags: v.Flags & ir.Static, Result: v.Type, Params: l.parameters(n.Field("parameters"))}
		reads := accessor == n || accessor.Field("name").Text() == "get"
		if !reads {
			f.Name, f.Result, f.Params = ir.Setter+v.Name, nil, append(f.Params, &ir.Var{Name: "value", Line: f.Line, Type: v.Type})
		}
		switch l.inside(f, body, func() *ir.Node { return l.body(body) }); {
		case indexer && !reads:
			f.Name = setItem
			fallthrough
		case indexer, !reads:
			c.Methods = append(c.Methods, f)
		default:
			f.Name = ""
			v.Flags, v.Value = v.Flags|ir.Getter, n.IR(ir.Call, "", closure(f))
		}
	}
	if v.Value == nil {
		v.Value = l.initialiser(n, v.Type)
	}
	if !indexer && (v.Value != nil || v.Flags&ir.Abstract == 0 && c.Flags&ir.Interface == 0) {
		c.Fields = append(c.Fields, v)
	}
}

func closure(f *ir.Func) *ir.Node { return &ir.Node{Op: ir.Lambda, Line: f.Line, Func: f} }

// method lowers a method, a constructor or a local function.
func (l *lowerer) method(n syntax.Node) *ir.Func {
	f := &ir.Func{Name: nameOf(n.Field("name")), Line: n.Field("name").Line(), Params: l.parameters(n.Field("parameters"))}
	if f.Result = n.Field("returns").Maybe(typeOf); f.Result == nil {
		f.Result = n.Field("type").Maybe(typeOf)
	}
	if f.Flags, f.Annotations = l.modifiers(n); len(f.Params) > 0 {
		f.Flags |= f.Params[0].Flags & ir.Extension
	}
	for _, p := range n.Field("type_parameters").Named() {
		f.TypeParams = append(f.TypeParams, p.Field("name").Text())
	}
	if body := n.Field("body"); body.Exists() {
		l.inside(f, body, func() *ir.Node { return l.body(body) })
	}
	if other := n.Child("constructor_initializer"); other.Exists() && f.Body != nil {
		callee := other.IR(ir.This, "")
		if other.Child("base").Exists() {
			callee.Op = ir.Super
		}
		f.Body.List = slices.Insert(f.Body.List, 0, l.call(other, callee, other.Child("argument_list")))
	}
	return f
}

// A function is what is known of the one whose body is being lowered.
type function struct {
	decl *ir.Func
	// typeParams includes those of the functions around it.
	typeParams []string
	// hoisted holds the declarations of the variables that calls fill.
	hoisted []*ir.Node
}

// inside gives a function its body. Type parameters become parameters that are passed by name, and
// one that is written "out" holds a function, which is given the parameter's last value.
func (l *lowerer) inside(f *ir.Func, at syntax.Node, lower func() *ir.Node) {
	outer := l.function
	l.function = function{decl: f, typeParams: slices.Concat(outer.typeParams, f.TypeParams)}
	body, leaving := lower(), at.IRList(ir.Block)
	f.Body = at.IRList(ir.Block, l.hoisted...)
	for _, p := range f.Params {
		if f.Flags |= p.Flags & ir.Reference; p.Flags&ir.Output != 0 {
			store := at.IR(ir.Call, "", at.IR(ir.Name, "#out "+p.Name))
			store.List = []*ir.Node{at.IR(ir.Name, p.Name)}
			f.Body.List = append(f.Body.List, at.IR(ir.Declare, store.A.Text, store.List[0]), at.IR(ir.Declare, p.Name))
			leaving.List = append(leaving.List, store)
		}
	}
	for i, name := range f.TypeParams {
		given := ir.TypeArgument + strconv.Itoa(i)
		f.Params = append(f.Params, &ir.Var{Name: given, Line: f.Line, Gather: ir.OnlyNamed, Value: at.IR(ir.Opaque, "")})
		f.Body.List = append(f.Body.List, at.IR(ir.Declare, ir.TypeArgument+name, at.IR(ir.Name, given)))
	}
	if len(leaving.List) > 0 {
		body = at.IR(ir.Try, "", body, nil, leaving)
	}
	f.Body.List, l.function = append(f.Body.List, body), outer
}

// body lowers a block, or the expression that a function returns.
func (l *lowerer) body(n syntax.Node) *ir.Node {
	if n.Kind() == "block" {
		return l.stmt(n)
	}
	value := n
	if n.Kind() == "arrow_expression_clause" {
		value = last(n)
	}
	return afterDamage(n, n.IR(ir.Return, "", l.as(l.result(), value)))
}

// result is the type that the function in hand returns, once that is awaited.
func (l *lowerer) result() *ir.Node {
	if f := l.decl; f.Flags&ir.Async != 0 && f.Result != nil && len(f.Result.List) == 1 {
		return f.Result.List[0]
	}
	return l.decl.Result
}

func (l *lowerer) parameters(list syntax.Node) (params []*ir.Var) {
	if list.Kind() == "implicit_parameter" {
		return []*ir.Var{{Name: nameOf(list), Line: list.Line()}}
	}
	for _, n := range list.Named() {
		if n.Kind() == "parameter" {
			p := &ir.Var{Name: nameOf(n.Field("name")), Line: n.Line(), Type: n.Field("type").Maybe(typeOf)}
			p.Flags, p.Annotations = l.modifiers(n)
			p.Value = l.initialiser(n, p.Type)
			params = append(params, p)
		}
	}
	// The parts of one that takes the remaining arguments stand in the list itself.
	if name := list.Field("name"); name.Exists() {
		element := typeOf(list.Field("type"))
		if len(element.List) > 0 {
			element = element.List[0]
		}
		params = append(params, &ir.Var{Name: nameOf(name), Line: name.Line(), Gather: ir.RestPositional, Type: element})
	}
	return params
}

// nullable marks a Type that may be null although its values may not.
func nullable(t *ir.Node) bool { return t.A != nil }

func typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "generic_name":
		t := typeOf(n.First())
		arguments := n.Child("type_argument_list")
		if t.List = arguments.Map(typeOf); len(t.List) == 0 {
			t.List = slices.Repeat([]*ir.Node{n.IR(ir.Type, "object")}, 1+strings.Count(arguments.Text(), ","))
		}
		return t
	case "array_type":
		t := n.IR(ir.Type, "[]")
		t.List = []*ir.Node{typeOf(n.Field("type"))}
		return t
	case "nullable_type":
		t := typeOf(n.First())
		t.A = n.IR(ir.Nil, "")
		return t
	case "ref_type", "scoped_type", "alias_qualified_name":
		return typeOf(last(n))
	case "qualified_name", "member_access_expression":
		t := typeOf(n.Field("name"))
		t.Text = typeOf(n.First()).Text + "." + t.Text
		return t
	case "tuple_type":
		return n.IR(ir.Type, "[]")
	}
	return n.IR(ir.Type, nameOf(n))
}
