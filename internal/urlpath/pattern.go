// Package urlpath parses and compares URL path patterns. One syntax serves route
// templates and URL rules: {name}, {name:regex}, {*name}, and the wildcards ?, * and **.
package urlpath

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Pattern is a set of paths. A final slash counts, as an empty last segment.
type Pattern struct {
	segments []segment
}

// A segment is what stands between two slashes or, if rest is set, any number
// of segments, which its one part names.
type segment struct {
	parts []part
	rest  bool
}

// A part is literal text, or a variable if name is set.
type part struct {
	text       string
	name       string
	constraint string // A regular expression for the whole value; empty for any.
	mayBeEmpty bool
}

// Parse reads a pattern. It accepts any text: an unclosed brace is literal.
func Parse(text string) Pattern {
	var p Pattern
	var current segment
	text = strings.TrimPrefix(text, "/")
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '/':
			p.segments, current = append(p.segments, current), segment{}
		case c == '{' && closingBrace(text[i:]) > 1:
			end := i + closingBrace(text[i:])
			name, constraint, _ := strings.Cut(text[i+1:end], ":")
			name, rest := strings.CutPrefix(strings.TrimSpace(name), "*")
			current.rest = rest && len(current.parts) == 0 && (end+1 == len(text) || text[end+1] == '/')
			current.parts = append(current.parts, part{name: cmp.Or(name, "path"), constraint: constraint, mayBeEmpty: rest})
			i = end
		case c == '*' && len(current.parts) == 0 && (text[i:] == "**" || strings.HasPrefix(text[i:], "**/")):
			current = segment{rest: true, parts: []part{{name: "path"}}}
			i++
		case c == '*':
			if i == 0 || text[i-1] != '*' {
				current.parts = append(current.parts, part{name: "any", mayBeEmpty: true})
			}
		case c == '?':
			current.parts = append(current.parts, part{name: "char", constraint: "."})
		default:
			end := len(text)
			if n := strings.IndexAny(text[i+1:], "/{*?"); n >= 0 {
				end = i + 1 + n
			}
			current.parts = append(current.parts, part{text: text[i:end]})
			i = end - 1
		}
	}
	p.segments = append(p.segments, current)
	return p
}

func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Join puts pieces of a path together with one slash between them and one in front.
func Join(pieces ...string) string {
	joined := ""
	for _, piece := range pieces {
		if piece != "" {
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(piece, "/")
		}
	}
	return cmp.Or(joined, "/")
}

// String prints the pattern as reports do, with {name} and {*name} and no constraints.
func (p Pattern) String() string {
	return p.print(func(s segment, v part) string {
		if s.rest {
			return "{*" + v.name + "}"
		}
		return "{" + v.name + "}"
	})
}

// Key is equal for two patterns that differ only in the names of their variables.
func (p Pattern) Key() string {
	return p.print(func(s segment, v part) string {
		if s.rest {
			return "{*" + v.constraint + "}"
		}
		return "{:" + v.constraint + "}"
	})
}

func (p Pattern) print(variable func(segment, part) string) string {
	var b strings.Builder
	for _, s := range p.segments {
		b.WriteByte('/')
		for _, v := range s.parts {
			if v.name == "" {
				b.WriteString(v.text)
			} else {
				b.WriteString(variable(s, v))
			}
		}
	}
	return b.String()
}

// Variables lists the names of the pattern's variables, from the left.
func (p Pattern) Variables() []string {
	var names []string
	for _, s := range p.segments {
		for _, v := range s.parts {
			if v.name != "" {
				names = append(names, v.name)
			}
		}
	}
	return names
}

// Constrain returns p with the named variable limited to a regular expression,
// unless it has a constraint already.
func (p Pattern) Constrain(name, constraint string) Pattern {
	segments := slices.Clone(p.segments)
	for i, s := range segments {
		if j := slices.IndexFunc(s.parts, func(v part) bool { return v.name == name && v.constraint == "" }); j >= 0 && !s.rest {
			segments[i].parts = slices.Clone(s.parts)
			segments[i].parts[j].constraint = constraint
		}
	}
	return Pattern{segments}
}

// Match reports whether a concrete path is in the pattern.
func (p Pattern) Match(path string) bool {
	return matchSegments(p.segments, strings.TrimPrefix(path, "/"), false)
}

// matchSegments matches what is left of a path; done tells "nothing" from one empty segment.
func matchSegments(segments []segment, path string, done bool) bool {
	for i, s := range segments {
		if s.rest {
			if s.parts[0].constraint == "" && matchSegments(segments[i+1:], path, done) {
				return true
			}
			for !done {
				var more bool
				_, path, more = strings.Cut(path, "/")
				if done = !more; matchSegments(segments[i+1:], path, done) {
					return true
				}
			}
			return false
		}
		head, tail, more := strings.Cut(path, "/")
		if done || !matchParts(s.parts, head) {
			return false
		}
		path, done = tail, !more
	}
	return done
}

func matchParts(parts []part, text string) bool {
	if len(parts) == 0 {
		return text == ""
	}
	first := parts[0]
	if first.name == "" {
		rest, ok := strings.CutPrefix(text, first.text)
		return ok && matchParts(parts[1:], rest)
	}
	if len(parts) == 1 {
		return first.accepts(text)
	}
	for n := len(text); n >= 0; n-- {
		if (n == len(text) || utf8.RuneStart(text[n])) && first.accepts(text[:n]) && matchParts(parts[1:], text[n:]) {
			return true
		}
	}
	return false
}

var constraints sync.Map // From a constraint to its *regexp.Regexp, which is nil if it does not compile.

func compiled(constraint string) *regexp.Regexp {
	re, ok := constraints.Load(constraint)
	if !ok {
		re, _ = regexp.Compile("^(?:" + constraint + ")$")
		constraints.Store(constraint, re)
	}
	return re.(*regexp.Regexp)
}

func (v part) accepts(text string) bool {
	if v.constraint != "" {
		if re := compiled(v.constraint); re != nil {
			return re.MatchString(text)
		}
	}
	return text != "" || v.mayBeEmpty
}

// Exact is false if a constraint uses syntax that Go's regular expressions lack,
// such as look-ahead. Match then takes that variable to accept anything.
func (p Pattern) Exact() bool {
	for _, s := range p.segments {
		for _, v := range s.parts {
			if v.constraint != "" && compiled(v.constraint) == nil {
				return false
			}
		}
	}
	return true
}

// Compare orders patterns from the most specific to the least: one without a
// rest first, then the one with fewer variables, then the one with more literal text.
func Compare(a, b Pattern) int {
	x, y := a.rank(), b.rank()
	return slices.Compare(x[:], y[:])
}

func (p Pattern) rank() (rank [3]int) {
	for _, s := range p.segments {
		for _, v := range s.parts {
			switch {
			case s.rest:
				rank[0]++
			case v.name != "":
				rank[1]++
			default:
				rank[2] -= len(v.text)
			}
		}
	}
	return rank
}
