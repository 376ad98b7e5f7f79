package query

import (
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// maxCode is the length in bytes at which a node's code is cut.
const maxCode = 300

// code writes an expression on one line, in one notation for all languages. It holds no comments.
func code(n *ir.Node) string {
	var p printer
	p.write(n)
	return clip(p.String())
}

func clip(text string) string {
	if len(text) <= maxCode {
		return text
	}
	return strings.ToValidUTF8(text[:maxCode], "") + "..."
}

func declaration(v *ir.Var) string {
	if v.Type == nil {
		return v.Name
	}
	return code(v.Type) + " " + v.Name
}

type printer struct {
	strings.Builder
}

// parts writes strings, nodes and lists of nodes.
func (p *printer) parts(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			p.WriteString(part)
		case *ir.Node:
			p.write(part)
		case []*ir.Node:
			for i, n := range part {
				if i > 0 && p.Len() <= maxCode {
					p.WriteString(", ")
				}
				p.write(n)
			}
		}
	}
}

func (p *printer) write(n *ir.Node) {
	if n == nil || p.Len() > maxCode {
		return
	}
	switch n.Op {
	case ir.Type:
		if n.Text == "[]" {
			p.parts(n.List)
		}
		p.parts(n.Text)
	case ir.Name, ir.Num, ir.Bool:
		p.parts(n.Text)
	case ir.Str:
		p.parts(strconv.Quote(clip(n.Text)))
	case ir.Nil:
		p.parts("null")
	case ir.This:
		p.parts("this")
	case ir.Super:
		p.parts("super")
	case ir.Attr, ir.MethodRef:
		p.parts(n.A, ".", n.Text)
	case ir.Index:
		p.parts(n.A, "[", n.B, "]")
	case ir.Call:
		p.parts(n.A, "(", n.List, ")")
	case ir.New:
		p.parts("new ", n.A, "(", n.List, ")")
	case ir.Keyword:
		p.parts(n.Text, " = ", n.A)
	case ir.Assign:
		p.parts(n.A, " ", n.Text, "= ", n.B)
	case ir.Pair:
		p.parts(n.A, ": ", n.B)
	case ir.Sequence:
		p.parts("[", n.List, "]")
	case ir.Mapping, ir.Literal:
		p.parts(n.A, "{", n.List, "}")
	case ir.Binary:
		p.parts(n.A, " ", n.Text, " ", n.B)
	case ir.And:
		p.parts(n.A, " && ", n.B)
	case ir.Or:
		p.parts(n.A, " || ", n.B)
	case ir.Not:
		p.parts("!", n.A)
	case ir.Await, ir.Results, ir.Cast, ir.Address, ir.Deref, ir.Found, ir.Constant:
		p.parts(n.A)
	default:
		p.parts("...")
	}
}
