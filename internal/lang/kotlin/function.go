package kotlin

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
)

// parameters tells declared, if that is set, of each one.
func (p *parser) parameters(declared func(v *ir.Var, isProperty bool)) (params []*ir.Var) {
	p.expect("(")
	p.list(")", func() {
		m := p.modifiers()
		v := &ir.Var{Annotations: m.annotations}
		isProperty := p.accept("var")
		if p.accept("val") {
			isProperty, v.Flags = true, ir.Final
		}
		if v.Name, v.Line, v.Type = p.name(), p.line(), p.typed(); slices.Contains(m.words, "vararg") {
			v.Gather = ir.RestPositional
		}
		if declared != nil && v.Type == nil {
			panic(fault{})
		}
		if p.accept("=") {
			v.Value = receiving(p.expression(), v.Type)
		}
		if params = append(params, v); declared != nil {
			declared(v, isProperty)
		}
	})
	return params
}

// receiving marks a lambda that its declared type gives a receiver.
func receiving(value, typ *ir.Node) *ir.Node {
	if value.Op == ir.Lambda && typ != nil && typ.B != nil {
		value.Func.Flags |= ir.Extension
	}
	return value
}

// inside reads the body of a function.
func (p *parser) inside(f *ir.Func, about *function, read func()) {
	outer := p.context
	about.outer, p.function, p.loop, p.beforeBody = p.function, about, "", false
	read()
	if p.context = outer; about.usesLabel && f.Body != nil {
		f.Body = block(f.Line, nodeAt(f.Line, ir.Declare, ir.Receiver+about.label, nodeAt(f.Line, ir.This, "")), f.Body)
	}
}

// functionOf starts at its keyword. A local function is a closure, and is given its receiver as a lambda is.
func (p *parser) functionOf(m modifiers, local bool) *ir.Func {
	f := &ir.Func{Line: p.next().line, Flags: m.flags, Annotations: m.annotations}
	reified := p.typeParameters()
	var receiver *ir.Node
	if !p.at("(") || p.peek(p.peek(0).partner-p.i+1).is(".") {
		receiver, f.Name = p.receiverAndName()
		f.Line = p.line()
	}
	if f.Params, f.Result = p.parameters(nil), p.typed(); local {
		f.Flags |= ir.Lexical
	} else if slices.ContainsFunc(f.Params, func(v *ir.Var) bool { return v.Type == nil }) {
		panic(fault{})
	}
	extend(f, receiver)
	for i, name := range reified {
		if name != "" {
			f.Params = append(f.Params, &ir.Var{Name: ir.TypeArgument + strconv.Itoa(i), Line: f.Line, Gather: ir.OnlyNamed, Value: p.node(ir.Opaque, "")})
		}
	}
	p.constraints()
	p.inside(f, &function{label: f.Name}, func() {
		if len(reified) > 0 {
			p.reified = reified
		}
		if f.Result == nil && !p.at("=") {
			f.Result = p.node(ir.Type, "void")
		}
		f.Body = p.functionBody()
	})
	if f.Result == nil {
		f.Result = evident(f.Body.List[0].A)
	}
	return f
}

// evident is the type of an expression that shows it, or nil.
func evident(value *ir.Node) *ir.Node {
	if value == nil {
		return nil
	} else if value.Op == ir.New {
		return value.A
	} else if name := map[ir.Op]string{ir.Str: "String", ir.Template: "String", ir.Bool: "boolean", ir.Num: "int"}[value.Op]; name != "" {
		return nodeAt(value.Line, ir.Type, name)
	}
	return nil
}

func extend(f *ir.Func, receiver *ir.Node) {
	if receiver == nil {
		return
	}
	if f.Flags |= ir.Extension; f.Flags&ir.Lexical == 0 {
		f.Params = slices.Insert(f.Params, 0, &ir.Var{Name: ir.Receiver, Line: f.Line, Type: receiver})
	}
}

// functionBody is nil if there is none.
func (p *parser) functionBody() *ir.Node {
	if p.at("{") {
		return p.body()
	} else if !p.accept("=") {
		return nil
	}
	line := p.peek(0).line
	return block(line, nodeAt(line, ir.Return, "", p.expression()))
}

// lambda has the parameter "it" only if it uses that. Given no argument, it means that of the lambda around it.
func (p *parser) lambda(label string) *ir.Node {
	limit := p.next().partner
	f, about := &ir.Func{Line: p.line()}, &function{label: label, isLambda: true}
	var steps []*ir.Node
	_, declares := p.attempt(func() {
		p.list("->", func() {
			v := &ir.Var{Line: p.line()}
			if target := p.target(); target.Op == ir.Declare {
				v.Name, v.Type = target.Text, target.B
			} else {
				held := p.temporary()
				v.Name, steps = held.Text, append(steps, p.node(ir.Assign, "", target, held))
			}
			f.Params = append(f.Params, v)
		})
	})
	if !declares {
		f.Params, steps = nil, nil
	}
	p.inside(f, about, func() {
		f.Body = block(f.Line, append(steps, p.statements(limit)...)...)
		if last := len(f.Body.List) - 1; last >= len(steps) {
			f.Body.List[last] = returning(f.Body.List[last])
		}
	})
	if about.usesIt && !declares {
		f.Params = []*ir.Var{{Name: "it", Line: f.Line, Value: nodeAt(f.Line, ir.Name, "it")}}
	} else if about.usesIt && p.function != nil {
		p.function.usesIt = true
	}
	return &ir.Node{Op: ir.Lambda, Line: f.Line, Func: f}
}

// returning makes the last statement of a lambda give its value.
func returning(last *ir.Node) *ir.Node {
	if last.Op == ir.Assign || last.Op > ir.Block && last.Op != ir.If {
		return last
	}
	return nodeAt(last.Line, ir.Return, "", last)
}

func (p *parser) property(c *class, m modifiers) {
	v := &ir.Var{Flags: m.flags, Annotations: m.annotations}
	if p.next().is("val") {
		v.Flags |= ir.Final
	}
	p.typeParameters()
	receiver, name := p.receiverAndName()
	v.Name, v.Line, v.Type = name, p.line(), p.typed()
	p.constraints()
	start := p.i
	v.Value = p.initialValue(v.Type)
	v.Type = cmp.Or(v.Type, evident(v.Value), p.node(ir.Type, "Object"))
	if slices.ContainsFunc(p.tokens[start:p.i], func(t token) bool { return t.kind == text && len(c.passing) > 0 || slices.Contains(c.passing, t.text) }) {
		c.initialise(store(v.Line, name, v.Value))
		v.Value = nil
	}
	if c.top || receiver != nil {
		p.outline.Extensions = append(p.outline.Extensions, name)
	}
	switch getter := p.accessors(v); {
	case receiver != nil:
		if getter == nil {
			getter = &ir.Func{Line: v.Line, Body: p.node(ir.Return, "", p.node(ir.Opaque, ""))}
		}
		getter.Name, getter.Flags, getter.Result = name, m.flags|ir.Getter, v.Type
		extend(getter, receiver)
		c.Methods = append(c.Methods, getter)
		return
	case getter != nil:
		if v.Value != nil {
			getter.Body = block(v.Line, p.node(ir.Declare, "field", p.node(ir.Opaque, "")), getter.Body)
		}
		v.Flags, v.Value = v.Flags|ir.Getter, nodeAt(v.Line, ir.Call, "", &ir.Node{Op: ir.Lambda, Line: v.Line, Func: getter})
	}
	c.Fields = append(c.Fields, v)
}

// initialValue takes a delegate to give the value of its own expression.
func (p *parser) initialValue(typ *ir.Node) *ir.Node {
	if p.accept("=") {
		return receiving(p.expression(), typ)
	} else if !p.accept("by") {
		return nil
	}
	value := p.expression()
	if value.Op == ir.Call && value.A.Op == ir.Name && typ != nil && len(value.List) == 0 {
		value.List = []*ir.Node{p.node(ir.Keyword, ir.TypeArgument+"0", typ)}
	}
	return value
}

// accessors gives the getter of a property, or nil. A setter is not followed.
func (p *parser) accessors(v *ir.Var) (getter *ir.Func) {
	for {
		var keyword token
		if _, ok := p.attempt(func() {
			p.accept(";")
			p.modifiers()
			if keyword = p.next(); !keyword.is("get") && !keyword.is("set") {
				panic(fault{})
			}
		}); !ok {
			return getter
		}
		if p.at("(") {
			f := &ir.Func{Line: keyword.line, Params: p.parameters(nil), Result: p.typed()}
			if p.inside(f, &function{label: v.Name}, func() { f.Body = p.functionBody() }); keyword.is("get") && f.Body != nil {
				getter = f
			}
		}
	}
}
