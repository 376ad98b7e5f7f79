package kotlin

import (
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

func (p *parser) primary() *ir.Node {
	switch label := p.label(); {
	case p.at("{"):
		return p.lambda(label)
	case p.at("("):
		return p.condition()
	case p.at("fun"):
		f := p.functionOf(modifiers{}, true)
		if f.Body == nil {
			panic(fault{})
		}
		return &ir.Node{Op: ir.Lambda, Line: f.Line, Func: f}
	}
	t := p.next()
	switch {
	case t.isName():
		if t.is("it") && p.function != nil {
			p.function.usesIt = true
		}
		return p.calling(p.node(ir.Name, t.text))
	case t.kind == number:
		if whole, err := strconv.ParseInt(strings.TrimRight(t.text, "LuU"), 0, 64); err == nil {
			return p.node(ir.Num, strconv.FormatInt(whole, 10))
		}
		return p.node(ir.Num, strings.TrimRight(t.text, "LuUfF"))
	case t.kind == character:
		return p.node(ir.Str, unescape(strings.TrimSuffix(t.text[1:], "'")))
	case t.kind == text:
		return p.template(t)
	}
	return p.keyed(t)
}

// keyed reads an expression that starts with a keyword or a mark.
func (p *parser) keyed(t token) *ir.Node {
	switch t.text {
	case "null":
		return p.node(ir.Nil, "")
	case "true", "false":
		return p.node(ir.Bool, t.text)
	case "this":
		return p.this()
	case "super":
		if p.at("<") {
			p.typeArguments()
		}
		if p.accept("@") {
			p.name()
		}
		return p.node(ir.Super, "")
	case "if":
		return p.ifOf()
	case "when":
		return p.when()
	case "try":
		return p.try()
	case "object":
		return p.objectLiteral()
	case "throw":
		return nodeAt(t.line, ir.Throw, "", p.expression())
	case "return", "break", "continue":
		return p.jump(t)
	case "[":
		elements := p.node(ir.Sequence, "")
		p.list("]", func() { elements.List = append(elements.List, p.expression()) })
		return elements
	case "::":
		return p.forwarding(p.name())
	}
	p.i--
	panic(fault{})
}

// forwarding is a function that passes its arguments to one that is named.
func (p *parser) forwarding(name string) *ir.Node {
	rest := p.temporary()
	call := &ir.Node{Op: ir.Call, Line: p.line(), A: p.node(ir.Name, name), List: []*ir.Node{p.node(ir.Spread, "", rest)}}
	if isTypeName(name) {
		call.Op, call.A.Op = ir.New, ir.Type
	}
	params := []*ir.Var{{Name: rest.Text, Line: p.line(), Gather: ir.RestPositional}}
	return &ir.Node{Op: ir.Lambda, Line: p.line(), Func: &ir.Func{Line: p.line(), Params: params, Body: p.node(ir.Return, "", call)}}
}

func (p *parser) this() *ir.Node {
	if !p.peek(0).joined || !p.accept("@") {
		return p.node(ir.This, "")
	}
	label := p.name()
	for f := p.function; f != nil; f = f.outer {
		if f.label == label {
			f.usesLabel = true
			return p.node(ir.Name, ir.Receiver+label)
		}
	}
	return p.node(ir.This, label)
}

func (p *parser) template(t token) *ir.Node {
	made, raw, line := nodeAt(t.line, ir.Template, ""), strings.HasPrefix(strings.TrimLeft(t.text, "$"), `"""`), t.line
	closed := false
	readText(t.text, 0, func(part string, isCode bool) {
		switch closed = !isCode; {
		case isCode:
			made.List = append(made.List, p.hole(part, line))
		case raw:
			made.List = append(made.List, nodeAt(line, ir.Str, part))
		default:
			made.List = append(made.List, nodeAt(line, ir.Str, unescape(part)))
		}
		line += int32(strings.Count(part, "\n"))
	})
	if !closed {
		p.i--
		panic(fault{})
	} else if len(made.List) == 1 {
		return made.List[0]
	}
	return made
}

func (p *parser) hole(code string, line int32) *ir.Node {
	tokens, i, unmatched := p.tokens, p.i, p.unmatched
	if strings.HasPrefix(code, "{") {
		code = strings.TrimSuffix(code[1:], "}")
	}
	p.load("("+code+"\n)", line)
	p.unmatched = unmatched
	value := p.condition()
	p.tokens, p.i = tokens, i
	return value
}

func unescape(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if b.WriteString(before); !found || after == "" {
			return b.String()
		}
		r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
		if err != nil {
			r, rest = rune(after[0]), after[1:]
		}
		b.WriteRune(r)
		text = rest
	}
}
