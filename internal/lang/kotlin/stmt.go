package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// Statements may stand as expressions here: a Block has the value of its last step, and an If that of its branch.

func (p *parser) body() *ir.Node {
	open := p.peek(0)
	p.expect("{")
	return block(open.line, p.statements(open.partner)...)
}

// statements reads up to and including the brace at limit.
func (p *parser) statements(limit int) (steps []*ir.Node) {
	outer := p.context
	p.beforeBody, p.inBrackets = false, false
	for p.i < limit {
		if p.accept(";") {
			continue
		}
		step := nodeAt(p.peek(0).line, ir.Broken, "")
		p.recovering(limit, func() {
			read := p.statement()
			if p.i != limit && !p.peek(0).first && !p.at(";") {
				panic(fault{})
			}
			step = read
		})
		steps = append(steps, step)
	}
	p.i, p.context = limit, outer
	p.accept("}")
	return steps
}

// branch reads the body of a control structure. Its variables end with it, since they may hide others.
func (p *parser) branch() *ir.Node {
	if p.at("{") {
		if _, isLambda := p.attempt(p.lambdaHead); !isLambda {
			steps := p.body()
			if slices.ContainsFunc(steps.List, func(step *ir.Node) bool { return step.Op == ir.Declare }) {
				steps.Text = ir.Scoped
			}
			return steps
		}
	} else if p.at(";") || p.at("else") {
		return block(p.line())
	}
	return p.statement()
}

// lambdaHead faults unless a brace is followed by parameters. It reads nothing.
func (p *parser) lambdaHead() {
	start := p.i
	p.i++
	p.list("->", func() { p.target() })
	p.i = start
}

// label reads one if it is there.
func (p *parser) label() string {
	if !p.peek(0).isName() || !p.peek(1).is("@") || !p.peek(1).joined {
		return ""
	}
	p.i += 2
	return p.peek(-2).text
}

var assignments = set("= += -= *= /= %=")

func (p *parser) statement() *ir.Node {
	defer p.deeper()()
	label := p.label()
	m := p.modifiers()
	switch line := p.peek(0).line; {
	case p.accept("val"), p.accept("var"):
		target := p.target()
		delegated := p.at("by")
		value := p.initialValue(target.B)
		if delegated && value.Op == ir.Call && value.A.Text == "lazy" {
			value = p.node(ir.Opaque, "") // It may never be computed.
		}
		if target.Op != ir.Declare && value != nil {
			return nodeAt(line, ir.Assign, "", target, value)
		}
		return nodeAt(line, ir.Declare, target.Text, value, target.B)
	case p.at("fun") && !p.peek(1).is("("):
		f := p.functionOf(m, true)
		if f.Body == nil {
			panic(fault{})
		}
		return nodeAt(line, ir.Declare, f.Name, &ir.Node{Op: ir.Lambda, Line: line, Func: f})
	case p.at("class"), p.at("interface"):
		return &ir.Node{Op: ir.ClassDecl, Line: line, Class: p.class(m)}
	case p.at("for"), p.at("while"), p.at("do"):
		outer := p.loop
		p.loop = label
		loop := p.loopOf(p.next())
		p.loop = outer
		return loop
	}
	left := p.expression()
	if p.peek(0).kind != mark || !assignments[p.peek(0).text] {
		return left
	}
	return assign(left, strings.TrimSuffix(p.next().text, "="), p.expression())
}

func assign(target *ir.Node, operator string, value *ir.Node) *ir.Node {
	switch {
	case target.Op == ir.Optional:
		return nodeAt(target.Line, ir.Optional, target.Text, target.A, assign(target.B, operator, value))
	case target.Op == ir.Call && target.A.Op == ir.Attr:
		if operator != "" {
			value = nodeAt(target.Line, ir.Binary, operator, target, value)
		}
		return method(target.A.A, "set", append(slices.Clone(target.List), value)...)
	}
	return nodeAt(target.Line, ir.Assign, operator, target, value)
}

// target reads a variable that is being declared, or several in brackets.
func (p *parser) target() *ir.Node {
	defer p.deeper()()
	if p.annotations(); !p.accept("(") {
		return p.node(ir.Declare, p.name(), nil, p.typed())
	}
	parts := p.node(ir.Sequence, "")
	p.list(")", func() { parts.List = append(parts.List, p.target()) })
	p.typed()
	return parts
}

func (p *parser) condition() (test *ir.Node) {
	p.expect("(")
	if p.list(")", func() { test = p.expression() }); test == nil {
		panic(fault{})
	}
	return test
}

func (p *parser) loopOf(keyword token) *ir.Node {
	switch keyword.text {
	case "while":
		return nodeAt(keyword.line, ir.While, "", p.condition(), p.branch())
	case "do":
		steps := p.branch()
		steps.Text = strings.TrimPrefix(steps.Text, ir.Scoped) // The condition sees its variables.
		p.expect("while")
		leave := p.node(ir.If, "", p.node(ir.Not, "", p.condition()), p.node(ir.Break, ""))
		return nodeAt(keyword.line, ir.While, "", p.node(ir.Bool, "true"), steps, leave)
	}
	p.expect("(")
	target := p.target()
	p.expect("in")
	over := p.expression()
	p.expect(")")
	return nodeAt(keyword.line, ir.ForEach, "values", target, over, p.branch())
}

func (p *parser) ifOf() *ir.Node {
	made := p.node(ir.If, "")
	made.A, made.B = p.condition(), p.branch()
	if p.at(";") && p.peek(1).is("else") && !p.peek(2).is("->") {
		p.i++
	}
	if !p.peek(1).is("->") && p.accept("else") {
		made.C = p.branch()
	}
	return made
}

func (p *parser) when() *ir.Node {
	made := block(p.line())
	var subject *ir.Node
	if p.accept("(") {
		subject = p.temporary()
		if p.annotations(); p.accept("val") {
			subject.Text = p.target().Text
			p.expect("=")
		}
		made.List = append(made.List, p.node(ir.Declare, subject.Text, p.expression()))
		p.expect(")")
	}
	p.expect("{")
	defer func(outer bool) { p.inBrackets = outer }(p.inBrackets)
	p.inBrackets, made.List = false, append(made.List, p.node(ir.Nil, ""))
	for rest := &made.List[len(made.List)-1]; !p.accept("}"); p.accept(";") {
		arm := nodeAt(p.peek(0).line, ir.If, "", p.whenTest(subject))
		if p.accept("if") {
			arm.A = p.node(ir.And, "", arm.A, p.expression())
		}
		p.expect("->")
		arm.B, *rest, rest = p.branch(), arm, &arm.C
	}
	return made
}

func (p *parser) whenTest(subject *ir.Node) (test *ir.Node) {
	if p.accept("else") {
		return p.node(ir.Bool, "true")
	}
	for more := true; more; more = p.accept(",") && !p.at("->") {
		var next *ir.Node
		if subject == nil {
			next = p.expression()
		} else if next = p.check(subject); next == nil {
			next = p.node(ir.Binary, "==", subject, p.expression())
		}
		if test != nil {
			next = p.node(ir.Or, "", test, next)
		}
		test = next
	}
	return test
}

func (p *parser) try() *ir.Node {
	result := p.temporary()
	keep := func(steps *ir.Node) *ir.Node {
		if last := len(steps.List) - 1; last >= 0 && returning(steps.List[last]) != steps.List[last] {
			steps.List[last] = nodeAt(steps.List[last].Line, ir.Declare, result.Text, steps.List[last])
		}
		return steps
	}
	made := p.node(ir.Try, "", keep(p.body()))
	for p.accept("catch") {
		caught := p.parameters(nil)
		if len(caught) != 1 || caught[0].Type == nil {
			panic(fault{})
		}
		catch := p.node(ir.Catch, caught[0].Name, keep(p.body()))
		catch.List, made.List = []*ir.Node{caught[0].Type}, append(made.List, catch)
	}
	if p.accept("finally") {
		made.C = p.body()
	}
	return block(result.Line, nodeAt(result.Line, ir.Declare, result.Text), made, result)
}

var afterExpression = set(") ] } , ; else ->")

// jump follows its keyword. A return counts the lambdas that it leaves besides its own.
func (p *parser) jump(keyword token) *ir.Node {
	label := ""
	if p.peek(0).joined && p.accept("@") {
		label = p.name()
	}
	switch {
	case keyword.is("return"):
	case label != "" && label != p.loop:
		return p.node(ir.Broken, "a jump out of an inner loop")
	case keyword.is("break"):
		return p.node(ir.Break, "")
	default:
		return p.node(ir.Continue, "")
	}
	made, levels := p.node(ir.Return, ""), 0
	for f := p.function; f != nil && f.isLambda && (label == "" || f.label != label); f = f.outer {
		levels++
	}
	if levels > 0 {
		made.Text = ir.Outward + strconv.Itoa(levels)
	}
	made.A = block(made.Line) // Its value is that of no expression.
	if t := p.peek(0); !t.first && (t.kind == quoted || !afterExpression[t.text]) {
		made.A = p.expression()
	}
	return made
}
