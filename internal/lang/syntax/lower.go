package syntax

import (
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// IR makes an IR node on n's line, with up to three operands.
func (n Node) IR(op ir.Op, text string, operands ...*ir.Node) *ir.Node {
	made := &ir.Node{Op: op, Line: n.Line(), Text: text}
	for i, slot := range []**ir.Node{&made.A, &made.B, &made.C}[:len(operands)] {
		*slot = operands[i]
	}
	return made
}

// IRList makes an IR node on n's line that holds a list.
func (n Node) IRList(op ir.Op, list ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Line: n.Line(), List: list}
}

// Map lowers each of Named.
func (n Node) Map(lower func(Node) *ir.Node) []*ir.Node {
	var lowered []*ir.Node
	for _, child := range n.Named() {
		lowered = append(lowered, lower(child))
	}
	return lowered
}

// Maybe lowers n, or returns nil if it is absent.
func (n Node) Maybe(lower func(Node) *ir.Node) *ir.Node {
	if !n.Exists() {
		return nil
	}
	return lower(n)
}

// Unescape decodes the backslash escapes that C-like languages share, and leaves others as they are.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		if after != "" && after[0] == '\n' {
			text = after[1:]
		} else if after != "" && (after[0] == '\'' || after[0] == '"') {
			b.WriteByte(after[0])
			text = after[1:]
		} else if digits := min(3, len(after)-len(strings.TrimLeft(after, "01234567"))); digits > 0 {
			code, _ := strconv.ParseInt(after[:digits], 8, 32)
			b.WriteRune(rune(code))
			text = after[digits:]
		} else if r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0); err == nil {
			b.WriteRune(r)
			text = rest
		} else {
			b.WriteByte('\\')
			text = after
		}
	}
}
