// Package query runs a subset of Joern's query language, on an index of the IR or
// on a Joern server. docs/query.md describes the subset.
package query

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// maxLength keeps the recursion of the parser bounded.
const maxLength = 4000

// A chain is a root, cpg or _, and the steps that follow it.
type chain struct {
	Pos   lexer.Position
	Root  string  `parser:"@Ident"`
	Links []*link `parser:"('.' @@)*"`
}

type link struct {
	Pos  lexer.Position
	Name string      `parser:"@Ident"`
	Args []*argument `parser:"('(' (@@ (',' @@)*)? ')')?"`
}

type argument struct {
	Pos    lexer.Position
	Text   *string `parser:"  @String"`
	Number *string `parser:"| @Number"`
	Truth  *string `parser:"| @('true' | 'false')"`
	Chain  *chain  `parser:"| @@"`
}

var tokens = sync.OnceValue(func() *lexer.StatefulDefinition {
	return lexer.MustSimple([]lexer.SimpleRule{
		{Name: "String", Pattern: `(?s:""".*?"""+)|"(?:[^"\\\n]|\\.)*"`},
		{Name: "Number", Pattern: `\d+`},
		{Name: "Ident", Pattern: `[A-Za-z_]\w*`},
		{Name: "Punct", Pattern: `[.(),]`},
		{Name: "space", Pattern: `\s+`},
		{Name: "Other", Pattern: `=>|.`},
	})
})

var parser = sync.OnceValue(func() *participle.Parser[chain] {
	return participle.MustBuild[chain](participle.Lexer(tokens()), participle.UseLookahead(0))
})

// An Error is a fault in a query.
type Error struct {
	// Line and Column are one-based, and Column counts characters.
	Line, Column int
	Message      string
	// Source is the line of the query that holds the fault.
	Source string
}

func (e *Error) Error() string {
	const reach = 60
	line := []rune(e.Source)
	at := min(e.Column-1, len(line))
	from := max(0, at-reach)
	return fmt.Sprintf("query:%d:%d: %s\n  %s\n  %s^", e.Line, e.Column, e.Message, string(line[from:min(len(line), at+reach)]), strings.Repeat(" ", at-from))
}

func fault(at lexer.Position, format string, args ...any) error {
	return &Error{Line: max(at.Line, 1), Column: max(at.Column, 1), Message: fmt.Sprintf(format, args...)}
}

// Parse reads a query and checks that it is within the subset. Its error is an *Error.
func Parse(text string) (*Query, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	q, err := parse(text)
	if e, ok := errors.AsType[*Error](err); ok {
		lines := strings.Split(text, "\n")
		e.Source = strings.TrimRight(lines[min(e.Line, len(lines))-1], "\r")
	}
	return q, err
}

func parse(text string) (*Query, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return nil, fault(lexer.Position{}, "the query is empty; try cpg.annotation.name.dedup.l")
	case len(text) > maxLength:
		return nil, fault(lexer.Position{}, "the query is longer than %d bytes", maxLength)
	case !utf8.ValidString(text):
		return nil, fault(lexer.Position{}, "the query is not UTF-8 text")
	}
	if err := refuseCode(text); err != nil {
		return nil, err
	}
	root, err := parser().ParseString("", text)
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		if unexpected.Unexpected.EOF() {
			return nil, fault(unexpected.Position(), "the query ends too soon: a step or a closing bracket is missing")
		}
		return nil, fault(unexpected.Position(), "unexpected %s; steps are joined by dots, and arguments by commas", unexpected.Unexpected.Value)
	} else if other, ok := errors.AsType[participle.Error](err); ok {
		return nil, fault(other.Position(), "%s", other.Message())
	} else if err != nil {
		return nil, fault(lexer.Position{}, "%v", err)
	}
	return check(root)
}

// refuseCode explains the first piece of Scala that the subset has no place for.
func refuseCode(text string) error {
	stream, err := tokens().LexString("", text)
	if err != nil {
		return fault(lexer.Position{}, "%v", err)
	}
	other := tokens().Symbols()["Other"]
	for {
		token, err := stream.Next()
		switch {
		case err != nil:
			return fault(token.Pos, "%v", err)
		case token.EOF():
			return nil
		case token.Type != other:
		case token.Value == `"`:
			return fault(token.Pos, "this string has no closing quote")
		case strings.ContainsAny(token.Value, "'“”‘’"):
			return fault(token.Pos, `write strings in straight double quotes, as in .name("Login.*")`)
		case token.Value == "{" || token.Value == "=>":
			return fault(token.Pos, "functions and blocks, as in map, are outside the subset; filter with where(_.STEP), and end with a property or with toJson")
		default:
			return fault(token.Pos, "%q is outside the subset, which has only steps, strings, whole numbers, true and false", token.Value)
		}
	}
}

var escapes = map[byte]rune{'b': '\b', 't': '\t', 'n': '\n', 'f': '\f', 'r': '\r', '"': '"', '\'': '\'', '\\': '\\'}

// unquote reads a string as Scala writes it: raw in triple quotes, and otherwise with escapes.
func unquote(quoted string) (string, error) {
	if len(quoted) >= 6 && strings.HasPrefix(quoted, `"""`) {
		return quoted[3 : len(quoted)-3], nil
	}
	var units []uint16
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == '\\' && len(rest) > 1 {
			code, err := strconv.ParseUint(rest[2:min(6, len(rest))], 16, 16)
			if plain, known := escapes[rest[1]]; known {
				r, size = plain, 2
			} else if rest[1] == 'u' && len(rest) >= 6 && err == nil {
				units, rest = append(units, uint16(code)), rest[6:]
				continue
			} else {
				next, _ := utf8.DecodeRuneInString(rest[1:])
				return "", fmt.Errorf(`\%c is no escape in a string; write \\%c, or use triple quotes`, next, next)
			}
		}
		units, rest = utf16.AppendRune(units, r), rest[size:]
	}
	return string(utf16.Decode(units)), nil
}

// quote writes a Scala string in printable ASCII, from which no value can break out.
func quote(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '"' || unit == '\\':
			fmt.Fprintf(&b, `\%c`, unit)
		case unit == '\n':
			// Some versions of Scala expand \u000a before they read the string.
			b.WriteString(`\n`)
		case unit == '\r':
			b.WriteString(`\r`)
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&b, `\u%04x`, unit)
		default:
			b.WriteByte(byte(unit))
		}
	}
	return `"` + b.String() + `"`
}
