// Package spel lowers the expression language that Java annotations embed.
//
// A bare name is lowered as a member of the receiver, which is the expression's
// root object. #name is a Name, and @name is a call of the Name "@" with that name.
package spel

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/whocan-dev/whocan/internal/ir"
)

// BeanLookup is the Name that @name calls.
const BeanLookup = "@"

// maxLength keeps the recursion of the parser bounded.
const maxLength = 10_000

type expression struct {
	Any   []*conjunction `parser:"@@ (('or' | '||') @@)*"`
	Elvis *expression    `parser:"( '?:' @@"`
	Then  *expression    `parser:"| '?' @@"`
	Else  *expression    `parser:"  ':' @@ )?"`
}

type conjunction struct {
	All []*relation `parser:"@@ (('and' | '&&') @@)*"`
}

type relation struct {
	Left     *sum   `parser:"@@"`
	Operator string `parser:"( @('==' | '!=' | '<=' | '>=' | '<' | '>' | 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge' | 'matches' | 'instanceof')"`
	Right    *sum   `parser:"  @@ )?"`
}

type sum struct {
	First *product `parser:"@@"`
	Rest  []struct {
		Operator string   `parser:"@('+' | '-')"`
		Operand  *product `parser:"@@"`
	} `parser:"@@*"`
}

type product struct {
	First *unary `parser:"@@"`
	Rest  []struct {
		Operator string `parser:"@('*' | '/' | '%' | 'div' | 'mod')"`
		Operand  *unary `parser:"@@"`
	} `parser:"@@*"`
}

type unary struct {
	Operators []string  `parser:"@('!' | 'not' | '-')*"`
	Primary   *primary  `parser:"@@"`
	Suffixes  []*suffix `parser:"@@*"`
}

type primary struct {
	Text     *string       `parser:"  @String"`
	Number   string        `parser:"| @Number"`
	Constant string        `parser:"| @('true' | 'false' | 'null')"`
	Type     string        `parser:"| TypeOpen @(Ident ('.' Ident)*) ')'"`
	Variable string        `parser:"| '#' @Ident"`
	Bean     string        `parser:"| '@' @(Ident | String)"`
	Inner    *expression   `parser:"| '(' @@ ')'"`
	IsList   bool          `parser:"| @'{'"`
	List     []*expression `parser:"  (@@ (',' @@)*)? '}'"`
	Member   *member       `parser:"| @@"`
}

type member struct {
	Name   string        `parser:"@Ident"`
	IsCall bool          `parser:"( @'('"`
	Args   []*expression `parser:"  (@@ (',' @@)*)? ')' )?"`
}

type suffix struct {
	Safe   *member     `parser:"  '?.' @@"`
	Member *member     `parser:"| '.' @@"`
	Index  *expression `parser:"| '[' @@ ']'"`
}

var parser = sync.OnceValue(func() *participle.Parser[expression] {
	return participle.MustBuild[expression](
		participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
			{Name: "space", Pattern: `\s+`},
			{Name: "String", Pattern: `'(?:[^']|'')*'|"(?:[^"]|"")*"`},
			{Name: "Number", Pattern: `\d+(?:\.\d+)?[lLfFdD]?`},
			{Name: "TypeOpen", Pattern: `T\s*\(`},
			{Name: "Ident", Pattern: `[\pL_$][\pL\d_$]*`},
			{Name: "Symbol", Pattern: `\?\.|\?:|[=!<>]=|&&|\|\||[-+*/%!<>()\[\]{},.?:#@]`},
		})),
		participle.CaseInsensitive("Ident"),
	)
})

// Lower parses an expression. Every node is given the same line.
func Lower(text string, line int32) (*ir.Node, error) {
	if len(text) > maxLength {
		return nil, errors.New("it is too long")
	}
	parsed, err := parser().ParseString("", text)
	if err != nil {
		return nil, err
	}
	return lowering(line).expression(parsed), nil
}

type lowering int32

func (line lowering) node(op ir.Op, text string, a, b *ir.Node) *ir.Node {
	return &ir.Node{Op: op, Line: int32(line), Text: text, A: a, B: b}
}

func (line lowering) leaf(op ir.Op, text string) *ir.Node { return line.node(op, text, nil, nil) }

func fold[T any](line lowering, op ir.Op, parts []T, lower func(T) *ir.Node) *ir.Node {
	n := lower(parts[0])
	for _, part := range parts[1:] {
		n = line.node(op, "", n, lower(part))
	}
	return n
}

func (line lowering) expression(e *expression) *ir.Node {
	n := fold(line, ir.Or, e.Any, func(c *conjunction) *ir.Node { return fold(line, ir.And, c.All, line.relation) })
	switch {
	case e.Elvis != nil:
		held := line.leaf(ir.Name, "?:")
		absent := line.node(ir.Or, "", line.isNil(line.node(ir.Assign, "", held, n)), line.node(ir.Binary, "==", held, line.leaf(ir.Str, "")))
		return line.choose(absent, line.expression(e.Elvis), held)
	case e.Then != nil:
		return line.choose(n, line.expression(e.Then), line.expression(e.Else))
	}
	return n
}

func (line lowering) isNil(n *ir.Node) *ir.Node {
	return line.node(ir.Binary, "==", n, line.leaf(ir.Nil, ""))
}

func (line lowering) choose(test, then, otherwise *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Choose, Line: int32(line), A: test, B: then, C: otherwise}
}

var spelledOut = map[string]string{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "div": "/", "mod": "%"}

func symbol(operator string) string {
	operator = strings.ToLower(operator)
	return cmp.Or(spelledOut[operator], operator)
}

func (line lowering) relation(r *relation) *ir.Node {
	left := line.sum(r.Left)
	if r.Right == nil {
		return left
	}
	operator, right := symbol(r.Operator), line.sum(r.Right)
	switch operator {
	case "!=":
		return line.node(ir.Not, "", line.node(ir.Binary, "==", left, right), nil)
	case "instanceof":
		return line.node(ir.Is, "", left, right)
	}
	return line.node(ir.Binary, operator, left, right)
}

func (line lowering) sum(s *sum) *ir.Node {
	n := line.product(s.First)
	for _, term := range s.Rest {
		n = line.node(ir.Binary, term.Operator, n, line.product(term.Operand))
	}
	return n
}

func (line lowering) product(p *product) *ir.Node {
	n := line.unary(p.First)
	for _, factor := range p.Rest {
		n = line.node(ir.Binary, symbol(factor.Operator), n, line.unary(factor.Operand))
	}
	return n
}

func (line lowering) unary(u *unary) *ir.Node {
	n := line.primary(u.Primary)
	for _, s := range u.Suffixes {
		switch {
		case s.Safe != nil:
			// A temporary keeps a chain of these from doubling at each link.
			held := line.leaf(ir.Name, "?.")
			n = line.choose(line.isNil(line.node(ir.Assign, "", held, n)), line.leaf(ir.Nil, ""), line.member(held, s.Safe))
		case s.Member != nil:
			n = line.member(n, s.Member)
		default:
			n = line.node(ir.Index, "", n, line.expression(s.Index))
		}
	}
	for _, operator := range slices.Backward(u.Operators) {
		if operator == "-" {
			n = line.node(ir.Unary, operator, n, nil)
		} else {
			n = line.node(ir.Not, "", n, nil)
		}
	}
	return n
}

func (line lowering) primary(p *primary) *ir.Node {
	switch {
	case p.Text != nil:
		return line.leaf(ir.Str, unquote(*p.Text))
	case p.Number != "":
		return line.leaf(ir.Num, strings.TrimRight(p.Number, "lLfFdD"))
	case strings.EqualFold(p.Constant, "null"):
		return line.leaf(ir.Nil, "")
	case p.Constant != "":
		return line.leaf(ir.Bool, strings.ToLower(p.Constant))
	case p.Type != "":
		return line.leaf(ir.Type, strings.ReplaceAll(p.Type, "$", "."))
	case p.Variable == "root", p.Variable == "this":
		return line.leaf(ir.This, "")
	case p.Variable != "":
		return line.leaf(ir.Name, p.Variable)
	case p.Bean != "":
		call := line.node(ir.Call, "", line.leaf(ir.Name, BeanLookup), nil)
		call.List = []*ir.Node{line.leaf(ir.Str, unquote(p.Bean))}
		return call
	case p.Inner != nil:
		return line.expression(p.Inner)
	case p.IsList:
		return line.list(line.leaf(ir.Sequence, ""), p.List)
	}
	return line.member(line.leaf(ir.This, ""), p.Member)
}

func (line lowering) member(of *ir.Node, m *member) *ir.Node {
	n := line.node(ir.Attr, m.Name, of, nil)
	if m.IsCall {
		return line.list(line.node(ir.Call, "", n, nil), m.Args)
	}
	return n
}

func (line lowering) list(n *ir.Node, items []*expression) *ir.Node {
	for _, item := range items {
		n.List = append(n.List, line.expression(item))
	}
	return n
}

func unquote(text string) string {
	quote := text[:1]
	if quote != "'" && quote != `"` {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}
