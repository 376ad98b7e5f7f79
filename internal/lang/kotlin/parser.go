package kotlin

import (
	"strconv"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

const maxDepth = 400

// A parser reads tokens and builds IR. At a syntax error it panics with a fault, which recovering catches.
type parser struct {
	file    *ir.File
	outline lang.Outline
	tokens  []token
	i       int
	// unmatched is the line of the first bracket that has no partner.
	unmatched int32
	// temporaries counts the variables that lowering has invented.
	temporaries int
	tooDeep     bool
	context
}

// context is what is known of the code around the token in hand.
type context struct {
	depth int
	// function is the innermost function or lambda.
	function *function
	// reified lists the type parameters that the code can ask about.
	reified []string
	// loop is the label of the innermost loop.
	loop string
	// beforeBody is true where a brace starts the body of a class, and no lambda.
	beforeBody bool
	// inBrackets is true where the end of a line ends no expression.
	inBrackets bool
}

type function struct {
	outer    *function
	label    string
	isLambda bool
	// usesIt and usesLabel are true if the body mentions the implicit parameter, or the receiver by its label.
	usesIt, usesLabel bool
}

type fault struct{}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.i+ahead, len(p.tokens)-1)] }
func (p *parser) at(text string) bool  { return p.peek(0).is(text) }

func (p *parser) next() token {
	t := p.peek(0)
	if t.kind == end {
		panic(fault{})
	}
	p.i++
	return t
}

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.i++
	}
	return found
}

// follows accepts a token only on the same line as the last.
func (p *parser) follows(text string) bool { return !p.peek(0).first && p.accept(text) }

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(fault{})
	}
}

func (p *parser) name() string {
	if !p.peek(0).isName() {
		panic(fault{})
	}
	return p.next().text
}

func (p *parser) dotted() string {
	name := p.name()
	for p.at(".") && (p.peek(1).kind == word || p.peek(1).kind == quoted) {
		p.i++
		name += "." + p.next().text
	}
	return name
}

// skip passes a token or, if that opens a bracket, all that the bracket holds.
func (p *parser) skip() { p.i = min(max(p.i, p.peek(0).partner)+1, len(p.tokens)-1) }

// list reads items that commas part, up to and including a closing token.
func (p *parser) list(closing string, item func()) {
	outer := p.context
	p.beforeBody, p.inBrackets = false, true
	for !p.accept(closing) {
		if item(); !p.at(closing) {
			p.expect(",")
		}
	}
	p.context = outer
}

// deeper counts a level of nesting, until its result is called.
func (p *parser) deeper() func() {
	if p.depth++; p.depth > maxDepth || p.tooDeep {
		p.tooDeep = true
		panic(fault{})
	}
	return func() { p.depth-- }
}

// attempt reports whether read met no syntax error. If it met one, the parser is left where it was.
func (p *parser) attempt(read func()) (line int32, ok bool) {
	tokens, start, saved := p.tokens, p.i, p.context
	defer func() {
		if cause := recover(); cause == (fault{}) {
			line, p.tokens, p.i, p.context = p.peek(0).line, tokens, start, saved
		} else if cause != nil {
			panic(cause)
		}
	}()
	read()
	return 0, true
}

// recovering reads a statement or member. After an error it goes on at the next line outside brackets, or at limit.
func (p *parser) recovering(limit int, read func()) bool {
	line, ok := p.attempt(read)
	if !ok {
		p.file.Broken = append(p.file.Broken, int(line))
		for p.skip(); p.i < limit && !p.peek(0).first; {
			p.skip()
		}
		p.i = min(p.i, limit)
	}
	return ok
}

// line is that of the last token that was read.
func (p *parser) line() int32 { return p.tokens[max(p.i-1, 0)].line }

func (p *parser) node(op ir.Op, text string, operands ...*ir.Node) *ir.Node {
	return nodeAt(p.line(), op, text, operands...)
}

func nodeAt(line int32, op ir.Op, text string, operands ...*ir.Node) *ir.Node {
	made := &ir.Node{Op: op, Line: line, Text: text}
	for i, slot := range []**ir.Node{&made.A, &made.B, &made.C}[:len(operands)] {
		*slot = operands[i]
	}
	return made
}

func block(line int32, list ...*ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Block, Line: line, List: list}
}

func method(receiver *ir.Node, name string, arguments ...*ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Call, Line: receiver.Line, A: nodeAt(receiver.Line, ir.Attr, name, receiver), List: arguments}
}

func (p *parser) temporary() *ir.Node {
	p.temporaries++
	return p.node(ir.Name, "#"+strconv.Itoa(p.temporaries))
}

// holding evaluates a value once, for code that uses it more often.
func (p *parser) holding(value *ir.Node, use func(held *ir.Node) *ir.Node) *ir.Node {
	held := p.temporary()
	return block(value.Line, nodeAt(value.Line, ir.Declare, held.Text, value), use(held))
}
