package kotlin

import (
	"cmp"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// onJVM spells the types that Java knows by other names.
var onJVM = map[string]string{
	"Array": "[]", "Unit": "void", "Any": "Object", "Int": "int", "Boolean": "boolean", "Double": "double", "Char": "char",
	"MutableList": "List", "MutableSet": "Set", "MutableMap": "Map", "KClass": "Class",
}

func (p *parser) typeOf() *ir.Node {
	defer p.deeper()()
	for p.at("@") || (p.at("suspend") || p.at("out") || p.at("in")) && (p.peek(1).kind == word || p.peek(1).is("(") || p.peek(1).is("@")) {
		if p.next().is("@") {
			if p.dotted(); p.at("(") && p.peek(0).joined {
				p.skip()
			}
		}
	}
	var typ *ir.Node
	switch {
	case p.accept("*"):
		return p.node(ir.Type, "Object")
	case p.at("(") && p.peek(p.peek(0).partner-p.i+1).is("->"):
		return p.functionType(nil)
	case p.accept("("):
		typ = p.typeOf()
		p.expect(")")
	default:
		typ = p.namedType()
	}
	for p.follows("?") {
	}
	if (p.at(".") || p.at("?.")) && p.peek(1).is("(") {
		p.i++
		return p.functionType(typ)
	}
	if p.follows("&") {
		p.typeOf()
	}
	return typ
}

func (p *parser) namedType() *ir.Node {
	typ := nodeAt(p.peek(0).line, ir.Type, p.name())
	for {
		if p.at("<") {
			typ.List = p.typeArguments()
		}
		// A name in lower case after one that is not is the member of a receiver.
		if last := simple(typ.Text); !p.at(".") || !p.peek(1).isName() || isUpper(last) && !isUpper(p.peek(1).text) {
			typ.Text = cmp.Or(onJVM[typ.Text], typ.Text)
			return typ
		}
		p.i++
		typ.Text += "." + p.name()
	}
}

func isUpper(name string) bool { return name != "" && name[0]-'A' < 26 }

// isTypeName is false of a name that is written as variables or constants are.
func isTypeName(name string) bool {
	return isUpper(name) && (len(name) < 3 || strings.ToUpper(name) != name)
}

func (p *parser) functionType(receiver *ir.Node) *ir.Node {
	typ := p.node(ir.Type, "func", nil, receiver)
	p.expect("(")
	p.list(")", func() {
		if p.peek(1).is(":") {
			p.i += 2
		}
		typ.List = append(typ.List, p.typeOf())
	})
	p.expect("->")
	typ.A = p.typeOf()
	return typ
}

func (p *parser) typeArguments() (types []*ir.Node) {
	p.expect("<")
	p.list(">", func() { types = append(types, p.typeOf()) })
	return types
}

// typeParameters gives the name of each one that is reified, and "" for each other.
func (p *parser) typeParameters() (reified []string) {
	if !p.accept("<") {
		return nil
	}
	p.list(">", func() {
		p.annotations()
		name, known := "", p.accept("reified")
		if typ := p.typeOf(); known {
			name = typ.Text
		}
		if reified = append(reified, name); p.accept(":") {
			p.typeOf()
		}
	})
	return reified
}

func (p *parser) constraints() {
	for more := p.peek(2).is(":") && p.accept("where"); more; more = p.accept(",") {
		p.name()
		p.expect(":")
		p.typeOf()
	}
}

// typed reads the type that may follow a name.
func (p *parser) typed() *ir.Node {
	if p.accept(":") {
		return p.typeOf()
	}
	return nil
}

// receiverAndName reads the name of a function or property, with the type that it extends.
func (p *parser) receiverAndName() (receiver *ir.Node, name string) {
	if after := p.peek(1); p.peek(0).isName() && !after.is(".") && !after.is("?.") && !after.is("<") {
		return nil, p.name()
	}
	receiver = p.typeOf()
	if p.accept(".") || p.accept("?.") {
		return receiver, p.name()
	}
	name = simple(receiver.Text)
	receiver.Text = strings.TrimSuffix(receiver.Text, "."+name)
	return receiver, name
}
