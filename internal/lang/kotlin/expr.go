package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// The levels at which binary operators bind, the loosest first.
const (
	disjunction = iota + 1
	conjunction
	equality
	comparison
	namedCheck
	elvis
	infix
	span
	additive
	multiplicative
	cast
)

var levels = map[string]int{
	"||": disjunction, "&&": conjunction, "==": equality, "!=": equality, "===": equality, "!==": equality,
	"<": comparison, ">": comparison, "<=": comparison, ">=": comparison, "in": namedCheck, "is": namedCheck, "?:": elvis,
	"..": span, "..<": span, "+": additive, "-": additive, "*": multiplicative, "/": multiplicative, "%": multiplicative, "as": cast,
}

func (p *parser) expression() *ir.Node { return p.binary(disjunction) }

// level is that of the operator in hand, or 0. Few may start a line.
func (p *parser) level() int {
	t := p.peek(0)
	level := levels[t.text]
	if t.isName() && (!t.is("where") || !p.beforeBody) && !p.peek(1).is("@") {
		level = infix
	} else if t.is("!") && (p.peek(1).is("in") || p.peek(1).is("is")) {
		level = namedCheck
	}
	if t.first && !p.inBrackets && !slices.Contains([]int{disjunction, conjunction, elvis, cast}, level) {
		return 0
	}
	return level
}

func (p *parser) binary(least int) *ir.Node {
	left := p.prefixed()
	for level, count := p.level(), 0; level >= least; level, count = p.level(), count+1 {
		p.tooDeep = p.tooDeep || count > maxChain
		switch level {
		case namedCheck:
			left = p.check(left)
		case cast:
			left = p.cast(left)
		default:
			left = p.operation(left, p.next(), level)
		}
	}
	return left
}

// maxChain bounds the operators or members that follow one another, each of which deepens the tree.
const maxChain = 10 * maxDepth

func (p *parser) operation(left *ir.Node, operator token, level int) *ir.Node {
	right, line := p.binary(level+1), operator.line
	switch {
	case level == disjunction:
		return nodeAt(line, ir.Or, "", left, right)
	case level == conjunction:
		return nodeAt(line, ir.And, "", left, right)
	case level == equality && operator.text[0] == '!':
		return nodeAt(line, ir.Not, "", nodeAt(line, ir.Binary, "==", left, right))
	case level == equality:
		return nodeAt(line, ir.Binary, "==", left, right)
	case level == elvis:
		return p.holding(left, func(held *ir.Node) *ir.Node {
			return nodeAt(line, ir.Choose, "", nodeAt(line, ir.Binary, "==", held, p.node(ir.Nil, "")), right, held)
		})
	case level == infix:
		return method(left, operator.text, right)
	case level == span:
		return method(left, map[string]string{"..": "rangeTo", "..<": "until"}[operator.text], right)
	}
	return nodeAt(line, ir.Binary, operator.text, left, right)
}

// check reads a test of type or membership, or gives nil if there is none.
func (p *parser) check(subject *ir.Node) *ir.Node {
	switch {
	case p.at("!") && (p.peek(1).is("in") || p.peek(1).is("is")):
		p.i++
		return p.node(ir.Not, "", p.check(subject))
	case p.accept("in"):
		return method(p.binary(namedCheck+1), "contains", subject)
	case p.accept("is"):
		return p.node(ir.Is, "", subject, p.typeOf())
	}
	return nil
}

func (p *parser) cast(value *ir.Node) *ir.Node {
	p.expect("as")
	safe := p.accept("?")
	typ := p.typeOf()
	if !safe {
		return p.node(ir.Cast, "", value, typ)
	}
	return p.holding(value, func(held *ir.Node) *ir.Node {
		return p.node(ir.Choose, "", p.node(ir.Is, held.Text, held, typ), held, p.node(ir.Nil, ""))
	})
}

func (p *parser) prefixed() *ir.Node {
	defer p.deeper()()
	p.annotations()
	switch t := p.peek(0); {
	case p.accept("!"):
		return nodeAt(t.line, ir.Not, "", p.prefixed())
	case p.accept("-"), p.accept("+"):
		return nodeAt(t.line, ir.Unary, t.text, p.prefixed())
	case p.accept("++"), p.accept("--"):
		return assign(p.prefixed(), t.text[:1], p.node(ir.Num, "1"))
	}
	value := p.primary()
	for count := 0; ; count++ {
		p.tooDeep = p.tooDeep || count > maxChain
		longer := p.suffixed(value)
		if longer == nil {
			return value
		}
		value = longer
	}
}

// suffixed reads one member, call or index, or gives nil.
func (p *parser) suffixed(value *ir.Node) *ir.Node {
	switch t := p.peek(0); {
	case p.accept("."):
		return p.calling(p.memberOf(value))
	case p.accept("?."):
		held := p.temporary()
		return p.node(ir.Optional, held.Text, value, p.calling(p.memberOf(held)))
	case t.first:
		return nil
	case p.accept("::"):
		return p.reference(value)
	case t.is("!") && p.peek(1).is("!") && p.peek(1).joined:
		p.i += 2
		return value
	case p.accept("++"), p.accept("--"):
		return assign(value, t.text[:1], p.node(ir.Num, "1"))
	case p.accept("["):
		item := method(value, "get")
		p.list("]", func() { item.List = append(item.List, p.expression()) })
		return item
	case t.is("("), t.is("{") && !p.beforeBody:
		return p.calling(p.node(ir.Attr, "invoke", value))
	}
	return nil
}

func (p *parser) memberOf(owner *ir.Node) *ir.Node {
	name := p.name()
	if name == "Companion" || name == "java" && (owner.Op == ir.Type || strings.HasPrefix(owner.Text, ir.TypeArgument) || owner.Op == ir.Call && owner.A.Text == "getClass") {
		return owner
	}
	return p.node(ir.Attr, name, owner)
}

func (p *parser) reference(owner *ir.Node) *ir.Node {
	if !p.accept("class") {
		return p.node(ir.MethodRef, p.name(), owner)
	} else if name := qualified(owner); isUpper(simple(name)) {
		return p.typeValue(p.node(ir.Type, name))
	}
	return method(owner, "getClass")
}

func (p *parser) typeValue(typ *ir.Node) *ir.Node {
	if i := slices.Index(p.reified, typ.Text); i >= 0 {
		return p.node(ir.Name, ir.TypeArgument+strconv.Itoa(i))
	}
	return typ
}

// qualified spells an expression that is only names and dots, and gives "" for any other.
func qualified(n *ir.Node) string {
	if n.Op == ir.Name {
		return n.Text
	}
	if n.Op == ir.Attr {
		if owner := qualified(n.A); owner != "" {
			return owner + "." + n.Text
		}
	}
	return ""
}

// calling reads the arguments that may follow a name. One that is written as a type's makes an instance.
func (p *parser) calling(callee *ir.Node) *ir.Node {
	var types []*ir.Node
	if p.at("<") && !p.peek(0).first {
		if _, ok := p.attempt(func() {
			if types = p.typeArguments(); !slices.ContainsFunc([]string{"(", "{", "::", "."}, p.at) && !p.peek(1).is("@") {
				panic(fault{})
			}
		}); !ok {
			return callee
		}
	}
	call, called := nodeAt(callee.Line, ir.Call, "", callee), false
	if p.at("(") && !p.peek(0).first {
		call.List, called = p.arguments(), true
	}
	if !p.beforeBody && (p.at("{") && (called || !p.peek(0).first) || p.peek(0).isName() && p.peek(1).is("@") && p.peek(2).is("{")) {
		label := p.label()
		if label == "" {
			label = callee.Text
		}
		call.List, called = append(call.List, p.lambda(label)), true
	}
	if !called {
		return callee
	}
	if name := qualified(callee); isTypeName(simple(name)) {
		call.Op, call.A = ir.New, nodeAt(callee.Line, ir.Type, name)
		return call
	}
	if len(types) == 1 && isUpper(simple(types[0].Text)) {
		call.List = append(call.List, p.node(ir.Keyword, ir.TypeArgument+"0", p.typeValue(types[0])))
	}
	return call
}

func (p *parser) arguments() (list []*ir.Node) {
	callee := p.peek(-1).text
	p.expect("(")
	p.list(")", func() {
		name := ""
		if p.peek(1).is("=") {
			name = p.name()
			p.i++
		}
		spread := p.accept("*")
		var value *ir.Node
		if p.at("{") {
			if value = p.lambda(callee); p.at("(") {
				value = p.suffixed(value)
			}
		} else {
			value = p.expression()
		}
		if name != "" {
			value = nodeAt(value.Line, ir.Keyword, name, value)
		} else if spread {
			value = nodeAt(value.Line, ir.Spread, "", value)
		}
		list = append(list, value)
	})
	return list
}
