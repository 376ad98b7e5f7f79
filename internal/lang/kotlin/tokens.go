package kotlin

import "strings"

type kind uint8

const (
	end kind = iota
	word
	// quoted is a name in backquotes, which is never a keyword.
	quoted
	number
	text
	character
	mark
)

type token struct {
	text string
	kind kind
	// first is true of the first token of a line, and joined of one that follows the last with no space.
	first, joined bool
	line          int32
	// partner is the position of the token that closes a bracket.
	partner int
}

func (t token) is(text string) bool { return t.text == text && t.kind != quoted }
func (t token) isName() bool        { return t.kind == quoted || t.kind == word && !reserved[t.text] }

func set(words string) map[string]bool {
	all := map[string]bool{}
	for _, w := range strings.Fields(words) {
		all[w] = true
	}
	return all
}

var (
	reserved = set("as break class continue do else false for fun if in interface is null object package return super this throw true try typealias val var when while")
	longer   = set("=== !== ..< == != <= >= && || ++ -- += -= *= /= %= -> :: ?. ?: ..")
)

func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80 }

// load makes the tokens of source that starts at a line, and reports whether its brackets match.
func (p *parser) load(source string, line int32) (balanced bool) {
	p.tokens, p.i, p.unmatched = make([]token, 0, len(source)/6), 0, 0
	var open []int
	t := token{first: true}
	for i := 0; i < len(source); {
		length, k := measure(source[i:], 0)
		piece := source[i : i+length]
		lines := int32(strings.Count(piece, "\n"))
		if i += length; k == end {
			t.first, t.joined, line = t.first || lines > 0, false, line+lines
			continue
		}
		if t.text, t.kind, t.line = piece, k, line; k == quoted {
			t.text = strings.Trim(piece, "`")
		}
		if closes := strings.Index(")]}", piece); k == mark && closes >= 0 {
			if last := len(open) - 1; last >= 0 && p.tokens[open[last]].text[0] == "([{"[closes] {
				p.tokens[open[last]].partner, open = len(p.tokens), open[:last]
			} else if p.unmatched == 0 {
				p.unmatched = line
			}
		} else if k == mark && strings.ContainsAny(piece, "([{") {
			open = append(open, len(p.tokens))
		}
		p.tokens, t, line = append(p.tokens, t), token{joined: true}, line+lines
	}
	for _, i := range open {
		if p.tokens[i].partner = len(p.tokens); p.unmatched == 0 {
			p.unmatched = p.tokens[i].line
		}
	}
	p.tokens = append(p.tokens, token{first: true, line: line})
	return p.unmatched == 0
}

// measure gives the length and kind of the token that starts source. The kind of space and comments is end.
func measure(source string, nesting int) (int, kind) {
	c, length := source[0], 1
	switch {
	case c <= ' ':
		for length < len(source) && source[length] <= ' ' {
			length++
		}
		return length, end
	case c-'0' < 10:
		for length < len(source) && (inWord(source[length]) || source[length] == '.' && length+1 < len(source) && source[length+1]-'0' < 10) {
			length++
		}
		return length, number
	case inWord(c):
		for length < len(source) && (inWord(source[length]) || source[length] == '$') {
			length++
		}
		return length, word
	case strings.HasPrefix(source, "//"), strings.HasPrefix(source, "#!"):
		return through(source, 2, "\n"), end
	case strings.HasPrefix(source, "/*"):
		return commentLength(source), end
	case c == '`':
		return through(source, 1, "`"), quoted
	case c == '\'' && strings.HasPrefix(source, `'\`):
		return through(source, min(3, len(source)), "'"), character
	case c == '\'':
		return through(source, 1, "'"), character
	case c == '"', c == '$' && strings.HasPrefix(strings.TrimLeft(source[:min(len(source), maxDollars)], "$"), `"`):
		return readText(source, nesting, func(string, bool) {}), text
	}
	for size := min(3, len(source)); size > 1; size-- {
		if longer[source[:size]] {
			return size, mark
		}
	}
	return 1, mark
}

func through(source string, from int, closing string) int {
	if n := strings.Index(source[from:], closing); n >= 0 {
		return from + n + len(closing)
	}
	return len(source)
}

func commentLength(source string) int {
	for i, depth := 0, 0; i+1 < len(source); i++ {
		switch source[i : i+2] {
		case "/*":
			i, depth = i+1, depth+1
		case "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(source)
}

// maxNesting bounds the strings inside the holes of other strings, and maxDollars the prefix of a string.
const maxNesting, maxDollars = 8, 8

// readText gives each part of the string that starts source to use, and returns the string's length.
func readText(source string, nesting int, use func(part string, isCode bool)) int {
	i := strings.IndexByte(source, '"')
	opener, quote := strings.Repeat("$", max(1, i)), `"`
	if strings.HasPrefix(source[i:], `"""`) {
		quote = `"""`
	}
	i += len(quote)
	for from := i; i < len(source); {
		rest, opens := strings.CutPrefix(source[i:], opener)
		switch {
		case source[i] == '\\' && quote == `"`:
			i += 2
		case source[i] == '\n' && quote == `"`:
			return i
		case strings.HasPrefix(source[i:], quote) && (quote == `"` || !strings.HasPrefix(source[i:], `""""`)):
			use(source[from:i], false)
			return i + len(quote)
		case opens && rest != "" && nesting < maxNesting && (rest[0] == '{' || inWord(rest[0]) && rest[0]-'0' >= 10):
			use(source[from:i], false)
			length := holeLength(rest, nesting+1)
			use(rest[:length], true)
			i += len(opener) + length
			from = i
		default:
			i++
		}
	}
	return len(source)
}

// holeLength is the length of the name, or the expression in braces, that starts source.
func holeLength(source string, nesting int) (i int) {
	if source[0] != '{' {
		for i < len(source) && inWord(source[i]) {
			i++
		}
		return i
	}
	for depth := 0; i < len(source); {
		switch source[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
		length, _ := measure(source[i:], nesting)
		i += length
	}
	return i
}
