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
	mayBeEmpty bool   // Whether it may be empty even as a whole segment.
}

// wildcard names the variable that a star stands for.
const wildcard = "any"

var anyCharacter = part{name: "char", constraint: "."}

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
				// Alone in its segment, it may be empty only at the end of the path.
				current.parts = append(current.parts, part{name: wildcard, mayBeEmpty: !strings.Contains(text[i:], "/")})
			}
		case c == '?':
			current.parts = append(current.parts, anyCharacter)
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

// Regex writes the pattern as a regular expression without anchors. A rest may share its segment with other
// text there, and one that is said to take anything may be empty.
func (p Pattern) Regex() string {
	var b strings.Builder
	for _, s := range p.segments {
		b.WriteByte('/')
		for _, v := range s.parts {
			switch free := v.constraint == "" || compiled(v.constraint) == nil; {
			case v.name == "":
				b.WriteString(regexp.QuoteMeta(v.text))
			case free && (s.rest || v.mayBeEmpty), v.constraint == ".+":
				b.WriteString(".*")
			case free:
				b.WriteString("[^/]+")
			default:
				b.WriteString("(?:" + v.constraint + ")")
			}
		}
	}
	return b.String()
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
	path, more := strings.TrimPrefix(path, "/"), true
	for i, s := range p.segments {
		if s.rest {
			var texts []string
			if more {
				texts = strings.Split(path, "/")
			}
			return matchRest(p.segments[i:], texts)
		}
		if !more {
			return false
		}
		var head string
		if head, path, more = strings.Cut(path, "/"); !s.match(head) {
			return false
		}
	}
	return !more
}

// matchRest matches segments of which some are rests. One with a constraint takes at least one segment.
func matchRest(segments []segment, texts []string) bool {
	return divides(segments, len(texts), func(s segment, from, to int) bool {
		if !s.rest {
			return to == from+1 && s.match(texts[from])
		}
		return s.parts[0].constraint == "" || to > from && s.parts[0].accepts(strings.Join(texts[from:to], "/"))
	})
}

// match lets a variable be empty only if it shares its segment with other text.
func (s segment) match(text string) bool {
	switch {
	case text == "":
		return !slices.ContainsFunc(s.parts, func(v part) bool { return v.text != "" || v.name != "" && !v.mayBeEmpty })
	case len(s.parts) == 1:
		return s.parts[0].accepts(text)
	}
	return divides(s.parts, len(text), func(v part, from, to int) bool {
		return (to == len(text) || utf8.RuneStart(text[to])) && v.accepts(text[from:to])
	})
}

// divides reports whether the range from 0 to length can be cut into one stretch for
// each item. It keeps the set of ends reached, since backtracking takes exponential time.
func divides[T any](items []T, length int, fits func(item T, from, to int) bool) bool {
	ends := []int{0}
	for _, item := range items {
		var next []int
		for to := ends[0]; to <= length; to++ {
			if slices.ContainsFunc(ends, func(from int) bool { return from <= to && fits(item, from, to) }) {
				next = append(next, to)
			}
		}
		if ends = next; len(ends) == 0 {
			return false
		}
	}
	return ends[len(ends)-1] == length
}

var constraints sync.Map // From a constraint to its *regexp.Regexp, which is nil if it does not compile.

func compiled(constraint string) *regexp.Regexp {
	re, ok := constraints.Load(constraint)
	if !ok {
		re = (*regexp.Regexp)(nil)
		// Go would read an intersection of classes as something else.
		if !strings.Contains(constraint, "&&") {
			re, _ = regexp.Compile("^(?:" + constraint + ")$")
		}
		constraints.Store(constraint, re)
	}
	return re.(*regexp.Regexp)
}

func (v part) accepts(text string) bool {
	if v.name == "" {
		return text == v.text
	}
	if v.constraint != "" {
		if re := compiled(v.constraint); re != nil {
			return re.MatchString(text)
		}
	}
	return true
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

// Compare orders patterns from the most specific to the least. Those without a rest
// come first, by fewest wildcards, then fewest variables, then greatest length.
// Among those with a rest, length counts first.
func Compare(a, b Pattern) int {
	x, y := a.rank(), b.rank()
	return slices.Compare(x[:], y[:])
}

func (p Pattern) rank() [4]int {
	var rests, wildcards, variables, length int
	for _, s := range p.segments {
		length++
		for _, v := range s.parts {
			length += max(len(v.text), 1)
			switch {
			case s.rest:
				rests++
			case v.name == wildcard:
				wildcards++
			case v.name != "" && v != anyCharacter:
				variables++
			}
		}
	}
	if rests > 0 {
		return [4]int{rests, -length, wildcards, variables}
	}
	return [4]int{0, wildcards, variables, -length}
}
