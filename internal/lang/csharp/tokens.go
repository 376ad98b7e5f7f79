package csharp

import (
	"bytes"
	"iter"
	"slices"
	"sync"
)

// A token is a word, a literal, a directive or one character of punctuation.
type token struct {
	text  []byte
	start int
}

func (t token) is(text string) bool { return string(t.text) == text }
func (t token) isWord() bool        { return len(t.text) > 0 && inWord(t.text[0]) }
func (t token) end() int            { return t.start + len(t.text) }

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80 }

// tokens passes over spaces and comments.
func tokens(text []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i := 0; i < len(text); {
			if text[i] <= ' ' {
				i++
				continue
			}
			length, isComment := measure(text[i:], 0)
			if !isComment && !yield(token{text[i : i+length], i}) {
				return
			}
			i += length
		}
	}
}

// tokenLists are used again, since a list takes several times the room of its text.
var tokenLists = sync.Pool{New: func() any { return new([]token) }}

// listTokens returns all the tokens of a text, which are valid until release is called.
func listTokens(text []byte) (all []token, release func()) {
	list := tokenLists.Get().(*[]token)
	*list = slices.AppendSeq((*list)[:0], tokens(text))
	return *list, func() { tokenLists.Put(list) }
}

// maxNesting bounds the strings inside the holes of other strings.
const maxNesting = 32

// measure gives the length of the token or comment that starts text.
func measure(text []byte, nesting int) (length int, isComment bool) {
	switch c := text[0]; {
	case inWord(c):
		for length < len(text) && inWord(text[length]) {
			length++
		}
		return length, false
	case c == '#', bytes.HasPrefix(text, []byte("//")):
		return through(text, 1, "\n"), c != '#'
	case bytes.HasPrefix(text, []byte("/*")):
		return through(text, 2, "*/"), true
	case c == '"', c == '\'', c == '$', c == '@':
		return literalLength(text, nesting, nil), false
	}
	return 1, false
}

func through(text []byte, from int, end string) int {
	if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
		return from + n + len(end)
	}
	return len(text)
}

// literalLength tells hole, if that is set, where each hole starts and ends, with its braces.
func literalLength(text []byte, nesting int, hole func(start, end int)) int {
	open := len(text) - len(bytes.TrimLeft(text, "$@"))
	if open == len(text) || text[open] != '"' && text[open] != '\'' {
		return open
	}
	verbatim, holes := bytes.ContainsRune(text[:open], '@'), bytes.ContainsRune(text[:open], '$') && nesting < maxNesting
	if quotes := len(text) - open - len(bytes.TrimLeft(text[open:], `"`)); quotes >= 3 && !verbatim {
		return through(text, open+quotes, string(text[open:open+quotes]))
	}
	for i := open + 1; i < len(text); i++ {
		switch c, doubled := text[i], i+1 < len(text) && text[i+1] == text[i]; {
		case c == '\\' && !verbatim, doubled && (c == '"' && verbatim || c == '{' && holes):
			i++
		case c == text[open], c == '\n' && !verbatim:
			return i + 1
		case c == '{' && holes:
			length := holeLength(text[i:], nesting+1)
			if hole != nil {
				hole(i, i+length)
			}
			i += length - 1
		}
	}
	return len(text)
}

// holeLength is the length of the expression in braces that starts text.
func holeLength(text []byte, nesting int) int {
	for i, depth, brackets := 0, 0, 0; i < len(text); {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '(', '[':
			brackets++
		case ')', ']':
			brackets--
		case ':':
			if depth == 1 && brackets == 0 {
				return through(text, i, "}") // A format is no code.
			}
		}
		length, _ := measure(text[i:], nesting)
		i += length
	}
	return len(text)
}

// partners gives the position of the token that closes each bracket, or 0.
func partners(all []token) []int {
	closing := make([]int, len(all))
	var open []int
	for i, t := range all {
		switch t.text[0] {
		case '(', '[', '{':
			open = append(open, i)
		case ')', ']', '}':
			if last := len(open) - 1; last >= 0 {
				closing[open[last]], open = i, open[:last]
			}
		}
	}
	return closing
}
