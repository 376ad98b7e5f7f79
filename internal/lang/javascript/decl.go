package javascript

import (
	"slices"
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// named lowers a value, and gives it a name if it is a function or class without one. It returns nil if there is no value.
func (l *lowerer) named(value syntax.Node, text string) *ir.Node {
	lowered := value.Maybe(l.expr)
	switch {
	case lowered == nil:
	case lowered.Op == ir.Lambda && lowered.Func.Name == "":
		lowered.Func.Name = text
	case lowered.Op == ir.ClassDecl && lowered.Class.Name == "":
		lowered.Class.Name = text
	}
	return lowered
}

func (l *lowerer) function(n syntax.Node, text string) *ir.Func {
	fn := &ir.Func{Name: text, Line: n.Line()}
	for part := range n.All() {
		switch {
		case part.HasError() && (part.Role() != "body" || part.Kind() != "statement_block"):
			fn.Flags |= ir.Damaged
		case part.Role() != "":
		default:
			fn.Flags |= map[string]ir.Flags{"async": ir.Async, "*": ir.Generator, "get": ir.Getter, "static": ir.Static, "=>": ir.Lexical}[part.Kind()]
		}
	}
	// An arrow function sees the arguments of the function around it. Any other has its own.
	outer := l.used["arguments"]
	if fn.Flags&ir.Lexical == 0 {
		delete(l.used, "arguments")
	}
	body := l.functionBody(func() []*ir.Node {
		start := l.parameters(n, fn)
		if body := n.Field("body"); body.Kind() != "statement_block" {
			return append(start, body.IR(ir.Return, "", l.expr(body)))
		}
		return append(start, l.statements(n.Field("body").Named())...)
	})
	fn.Body = n.IRList(ir.Block, body...)
	if fn.Flags&ir.Lexical == 0 {
		if l.used["arguments"] {
			fn.Flags |= ir.ListsArguments
		}
		l.used["arguments"] = outer
	}
	return fn
}

// parameters fills in a function's parameters, and returns the statements that take their patterns and defaults apart.
func (l *lowerer) parameters(n syntax.Node, fn *ir.Func) (start []*ir.Node) {
	if only := n.Field("parameter"); only.Exists() {
		fn.Params = []*ir.Var{{Name: only.Text(), Line: only.Line()}}
	}
	for _, parameter := range n.Field("parameters").Named() {
		pattern := parameter.Field("pattern")
		p := &ir.Var{Name: pattern.Text(), Line: parameter.Line(), Type: typeOf(parameter), Decorators: l.decorators(parameter)}
		if pattern.Kind() == "rest_pattern" {
			pattern = pattern.First()
			p.Name, p.Gather = pattern.Text(), ir.RestPositional
		}
		if pattern.Kind() == "this" || !pattern.Exists() {
			continue
		}
		target := l.target(pattern, false, true)
		if target.Op != ir.Declare {
			p.Name = l.temp()
		}
		if value := parameter.Field("value"); value.Exists() {
			target, p.Value = parameter.IR(ir.Default, "", target, l.expr(value)), parameter.IR(ir.Nil, "")
		}
		if target.Op != ir.Declare {
			start = append(start, parameter.IR(ir.Assign, "", target, name(parameter, p.Name)))
		}
		if parameter.Child("accessibility_modifier").Exists() || parameter.Child("readonly").Exists() {
			start = append(start, parameter.IR(ir.Assign, "", parameter.IR(ir.Attr, p.Name, parameter.IR(ir.This, "")), name(parameter, p.Name)))
		}
		fn.Params = append(fn.Params, p)
	}
	return start
}

// typeOf gives the class that a declaration's type may name, as an expression, or nil.
func typeOf(declaration syntax.Node) *ir.Node {
	var read func(n syntax.Node) *ir.Node
	read = func(n syntax.Node) *ir.Node {
		switch n.Kind() {
		case "type_identifier", "identifier":
			return name(n, n.Text())
		case "generic_type", "union_type":
			return read(n.First())
		case "nested_type_identifier":
			if module := read(n.Field("module")); module != nil {
				return n.IR(ir.Attr, n.Field("name").Text(), module)
			}
		}
		return nil
	}
	return read(declaration.Field("type").First())
}

func (l *lowerer) decorators(n syntax.Node) (lowered []*ir.Node) {
	for _, part := range n.Named() {
		if part.Kind() == "decorator" {
			lowered = append(lowered, l.expr(part.First()))
		}
	}
	return lowered
}

func (l *lowerer) class(n syntax.Node) *ir.Node {
	class := &ir.Class{Name: n.Field("name").Text(), Line: n.Line(), Decorators: l.decorators(n)}
	if base := n.Child("class_heritage").Child("extends_clause").Field("value"); base.Exists() {
		class.Bases = []*ir.Node{l.expr(base)}
	}
	var pending, fields []*ir.Node
	var constructor *ir.Func
	damaged := false
	for _, member := range n.Field("body").Named() {
		text := l.key(member.Field("name")).Text
		switch member.Kind() {
		case "decorator":
			pending, damaged = append(pending, l.expr(member.First())), damaged || member.HasError()
			continue
		case syntax.ErrorKind:
			class.Flags, damaged = class.Flags|ir.Damaged, true
			continue
		case "method_definition":
			fn := l.function(member, methodName(member, text))
			if fn.Decorators = slices.Concat(pending, l.decorators(member)); damaged {
				fn.Flags |= ir.Damaged
			}
			if text == constructorName {
				constructor = fn
			}
			class.Body = append(class.Body, &ir.Node{Op: ir.FuncDecl, Line: fn.Line, Func: fn})
		case "class_static_block":
			fn := l.function(member, ir.StaticBlock+l.temp())
			class.Body = append(class.Body, &ir.Node{Op: ir.FuncDecl, Line: fn.Line, Func: fn})
		case "public_field_definition":
			field := &ir.Var{Name: text, Line: member.Line(), Type: typeOf(member), Decorators: append(pending, l.decorators(member)...)}
			switch value := l.named(member.Field("value"), text); {
			case member.Child("static").Exists():
				class.Body = append(class.Body, member.IR(ir.Declare, text, value))
			case value != nil:
				fields = append(fields, member.IR(ir.Assign, "", member.IR(ir.Attr, text, member.IR(ir.This, "")), value))
			}
			class.Fields = append(class.Fields, field)
		}
		pending, damaged = nil, false
	}
	initialise(n, class, constructor, fields)
	return &ir.Node{Op: ir.ClassDecl, Line: n.Line(), Class: class}
}

// methodName keeps a setter apart from the getter of the same member.
func methodName(method syntax.Node, member string) string {
	if method.Child("set").Exists() {
		return ir.Stores + member
	}
	return member
}

// initialise has a class's constructor set its fields: after the base's constructor and the parameters that are fields, and before the rest.
func initialise(at syntax.Node, class *ir.Class, constructor *ir.Func, fields []*ir.Node) {
	if len(fields) == 0 {
		return
	}
	if constructor == nil {
		rest := &ir.Var{Name: "#rest", Line: at.Line(), Gather: ir.RestPositional}
		base := call(at, at.IR(ir.Super, ""), at.IR(ir.Spread, "", name(at, rest.Name)))
		constructor = &ir.Func{Name: constructorName, Line: at.Line(), Flags: ir.Generated, Params: []*ir.Var{rest}, Body: at.IRList(ir.Block, base)}
		class.Body = append(class.Body, &ir.Node{Op: ir.FuncDecl, Line: at.Line(), Func: constructor})
	}
	body := constructor.Body.List
	after := 1 + slices.IndexFunc(body, func(s *ir.Node) bool { return s.Op == ir.Call && s.A.Op == ir.Super })
	if len(constructor.Params) > 0 {
		last := constructor.Params[len(constructor.Params)-1]
		for after < len(body) && body[after].Op == ir.Assign && body[after].B.Op == ir.Name && body[after].Line <= last.Line {
			after++
		}
	}
	constructor.Body.List = slices.Insert(body, after, fields...)
}

func (l *lowerer) enum(n syntax.Node) *ir.Node {
	members, next := n.IRList(ir.Mapping), 0
	for _, member := range n.Field("body").Named() {
		key, value := l.key(member), member.IR(ir.Num, strconv.Itoa(next))
		if member.Kind() == "enum_assignment" {
			key, value = l.key(member.Field("name")), l.expr(member.Field("value"))
		}
		if number, err := strconv.Atoi(value.Text); err == nil && value.Op == ir.Num {
			next = number + 1
		}
		if key.Text != "" {
			members.List = append(members.List, member.IR(ir.Pair, "", key, member.IR(ir.Constant, key.Text, value)))
		}
	}
	return n.IR(ir.Declare, n.Field("name").Text(), members)
}

// namespace makes a record of everything that a namespace declares.
func (l *lowerer) namespace(n syntax.Node) *ir.Node {
	body := l.functionBody(func() []*ir.Node { return l.statements(n.Field("body").Named()) })
	members := n.IRList(ir.Mapping)
	for _, s := range body {
		declared := ""
		switch s.Op {
		case ir.Declare:
			declared = s.Text
		case ir.FuncDecl:
			declared = s.Func.Name
		case ir.ClassDecl:
			declared = s.Class.Name
		}
		if declared != "" {
			members.List = append(members.List, n.IR(ir.Pair, "", str(n, declared), name(n, declared)))
		}
	}
	return n.IR(ir.Declare, n.Field("name").Text(), immediately(n, 0, append(body, n.IR(ir.Return, "", members))...))
}
