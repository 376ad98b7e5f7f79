package kotlin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// A class is one whose members are being read.
type class struct {
	*ir.Class
	// static is true where members need no instance, and top where they stand outside any class.
	static, top bool
	// open is true of a class that says that it may be extended. A proxy of any other needs a plugin that opens all of it.
	open bool
	// primary is the constructor in the header, and passing names those of its parameters that are no properties.
	primary *ir.Func
	passing []string
}

// members reads up to the token at limit.
func (p *parser) members(c *class, limit int) {
	// What did not parse before a member may have been one of its annotations, or a member that holds a guard.
	var damage ir.Flags
	for p.i < limit {
		if p.accept(";") {
			continue
		}
		if p.recovering(limit, func() { p.member(c, damage) }) {
			damage = 0
		} else {
			damage = ir.Damaged
			c.Flags |= ir.Damaged
		}
	}
}

func (p *parser) member(c *class, damage ir.Flags) {
	defer p.deeper()()
	m := p.modifiers()
	if m.flags |= damage; slices.Contains(m.words, "companion") {
		p.expect("object")
		if p.peek(0).isName() && !p.peek(0).first {
			p.i++
		}
		p.supertypes(&class{Class: &ir.Class{}})
		p.classBody(&class{Class: c.Class, static: true})
		return
	}
	if p.at("class") || p.at("interface") || p.at("object") {
		c.Classes = append(c.Classes, p.class(m))
		return
	}
	if c.static {
		m.flags |= ir.Static
	}
	switch {
	case p.at("fun"):
		if c.open && !m.opens() {
			m.flags |= ir.Final
		}
		f := p.functionOf(m, false)
		if c.Methods = append(c.Methods, f); c.top || f.Flags&ir.Extension != 0 {
			p.outline.Extensions = append(p.outline.Extensions, f.Name)
		}
	case p.at("val"), p.at("var"):
		p.property(c, m)
	case p.accept("init"):
		c.initialise(p.body())
	case p.accept("constructor"):
		c.Methods = append(c.Methods, p.constructor(c, m))
	default:
		p.expect("typealias")
		p.name()
		p.typeParameters()
		p.expect("=")
		p.typeOf()
	}
}

func (c *class) initialise(step *ir.Node) {
	switch {
	case c.static:
		c.Body = append(c.Body, step)
	case c.primary != nil:
		c.primary.Body.List = append(c.primary.Body.List, step)
	default:
		c.Init = append(c.Init, step)
	}
}

func (p *parser) class(m modifiers) *ir.Class {
	keyword := p.next().text
	c := &class{Class: &ir.Class{Name: p.name(), Line: p.line(), Flags: m.flags, Annotations: m.annotations}}
	if p.outline.Types = append(p.outline.Types, c.Name); keyword == "interface" {
		c.Flags |= ir.Interface | ir.Abstract
	}
	c.open = keyword == "class" && m.opens()
	p.typeParameters()
	p.primaryConstructor(c)
	p.supertypes(c)
	p.constraints()
	if c.Flags&ir.AnnotationType != 0 {
		p.outline.AnnotationTypes = append(p.outline.AnnotationTypes, c.Name)
		c.elements()
	}
	// An object needs an instance only if something may take it for one.
	c.static = keyword == "object" && len(c.Bases)+len(c.Annotations) == 0
	if keyword == "object" && !c.static {
		made := p.node(ir.New, "", p.node(ir.Type, c.Name))
		c.Fields = append(c.Fields, &ir.Var{Name: ir.Instance, Line: c.Line, Flags: ir.Static | ir.Final | ir.Generated, Value: made})
	}
	if p.classBody(c); c.primary != nil {
		c.Methods = append(c.Methods, c.primary)
	}
	return c.Class
}

// elements turns the parameters of an annotation class into methods, as Java declares them.
func (c *class) elements() {
	for i := 0; c.primary != nil && i < len(c.primary.Params); i++ {
		v := c.primary.Params[i]
		element := &ir.Func{Name: v.Name, Line: v.Line, Result: v.Type, Default: v.Value, Annotations: v.Annotations}
		if v.Gather == ir.RestPositional {
			element.Result, element.Flags = nodeAt(v.Line, ir.Type, "[]"), ir.ListsArguments
			element.Default = cmp.Or(v.Value, nodeAt(v.Line, ir.Sequence, ""))
		}
		c.Methods = append(c.Methods, element)
	}
	c.primary, c.Fields = nil, nil
	// Unlike in Java, a running program sees an annotation that does not say otherwise.
	policy := "RUNTIME"
	for _, meta := range c.Annotations {
		if simple(meta.Name) == "Retention" && !strings.Contains(meta.Source, policy) {
			policy = "CLASS"
		}
	}
	given := []*ir.Node{nodeAt(c.Line, ir.Keyword, "value", nodeAt(c.Line, ir.Str, policy))}
	c.Annotations = append(c.Annotations, &ir.Annotation{Name: "java.lang.annotation.Retention", Line: c.Line, Args: given})
}

func (c *class) ensurePrimary() {
	if c.primary == nil {
		c.primary = &ir.Func{Name: c.Name, Line: c.Line, Flags: ir.Constructor | ir.Public, Body: block(c.Line)}
	}
}

func (p *parser) primaryConstructor(c *class) {
	var m modifiers
	if !p.at("(") {
		if _, ok := p.attempt(func() { m = p.modifiers(); p.expect("constructor") }); !ok {
			return
		}
	}
	c.ensurePrimary()
	c.primary.Annotations = m.annotations
	c.primary.Params = p.parameters(func(v *ir.Var, isProperty bool) {
		if !isProperty {
			c.passing = append(c.passing, v.Name)
			return
		}
		c.Fields = append(c.Fields, &ir.Var{Name: v.Name, Line: v.Line, Flags: v.Flags, Type: v.Type, Annotations: v.Annotations})
		c.initialise(store(v.Line, v.Name, nodeAt(v.Line, ir.Name, v.Name)))
	})
}

func store(line int32, field string, value *ir.Node) *ir.Node {
	return nodeAt(line, ir.Assign, "", nodeAt(line, ir.Attr, field, nodeAt(line, ir.This, "")), value)
}

// supertypes puts the superclass first. Delegation is not followed, so the delegated methods stay unknown.
func (p *parser) supertypes(c *class) {
	for more := p.accept(":"); more; more = p.accept(",") {
		base := p.typeOf()
		p.outline.Supertypes = append(p.outline.Supertypes, simple(base.Text))
		if p.at("(") && !p.peek(0).first {
			call := &ir.Node{Op: ir.Call, Line: base.Line, A: p.node(ir.Super, ""), List: p.arguments()}
			if c.Bases = slices.Insert(c.Bases, 0, base); len(call.List) > 0 {
				c.ensurePrimary()
				c.primary.Body.List = slices.Insert(c.primary.Body.List, 0, call)
			}
			continue
		}
		if c.Bases = append(c.Bases, base); p.accept("by") {
			p.beforeBody = true
			p.expression()
			p.beforeBody = false
		}
	}
}

func (p *parser) classBody(c *class) {
	if !p.at("{") {
		return
	}
	outer := p.context
	p.function, p.beforeBody, p.inBrackets = nil, false, false
	limit := p.next().partner
	for c.Flags&ir.Enum != 0 && !c.static && p.i < limit && !p.at(";") {
		p.annotations()
		made := p.node(ir.New, "", p.node(ir.Type, c.Name))
		c.Fields = append(c.Fields, &ir.Var{Name: p.name(), Line: p.line(), Flags: ir.Static | ir.Final | ir.Enum, Value: made})
		if p.at("(") {
			made.List = p.arguments()
		}
		if p.at("{") {
			made.Class = &ir.Class{Name: c.Name, Line: p.line(), Bases: []*ir.Node{made.A}}
			p.classBody(&class{Class: made.Class})
		}
		p.accept(",")
	}
	p.members(c, limit)
	p.i, p.context = limit, outer
	p.accept("}")
}

// objectLiteral follows its keyword.
func (p *parser) objectLiteral() *ir.Node {
	c := &class{Class: &ir.Class{Name: "Object", Line: p.line()}}
	p.supertypes(c)
	made := nodeAt(c.Line, ir.New, "", nodeAt(c.Line, ir.Type, c.Name))
	if len(c.Bases) > 0 {
		made.A, c.Name = c.Bases[0], c.Bases[0].Text
	}
	if made.Class = c.Class; c.primary != nil {
		made.List, c.primary = c.primary.Body.List[0].List, nil
	}
	p.classBody(c)
	return made
}

func (p *parser) constructor(c *class, m modifiers) *ir.Func {
	f := &ir.Func{Name: c.Name, Line: p.line(), Flags: m.flags | ir.Constructor, Annotations: m.annotations, Body: block(p.line())}
	f.Params = p.parameters(nil)
	if p.accept(":") {
		other := p.node(ir.Super, "")
		if p.next().is("this") {
			other.Op = ir.This
		}
		f.Body.List = append(f.Body.List, &ir.Node{Op: ir.Call, Line: other.Line, A: other, List: p.arguments()})
	}
	if p.at("{") {
		p.inside(f, &function{}, func() { f.Body.List = append(f.Body.List, p.body()) })
	}
	return f
}
