package program

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Mentioning returns a test of whether a text holds any of the words.
func Mentioning(words ...string) func(text []byte) bool {
	return func(text []byte) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
}

// Matching returns a test that agrees with pattern.Match. It looks for the words that a match must hold,
// and tries the pattern only on the lines that have them, which is far quicker on whole files.
func Matching(pattern *regexp.Regexp) func(text []byte) bool {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return pattern.Match
	}
	return matchingAny(nil, partsOf(parsed, syntax.OpAlternate))
}

// matchingAny tests for a start that is followed by any of the ends.
func matchingAny(start, ends []*syntax.Regexp) func(text []byte) bool {
	var tests []func([]byte) bool
	for _, end := range ends {
		tests = append(tests, matchingOne(&syntax.Regexp{Op: syntax.OpConcat, Sub: slices.Concat(start, partsOf(end, syntax.OpConcat))}))
	}
	return func(text []byte) bool {
		return slices.ContainsFunc(tests, func(test func([]byte) bool) bool { return test(text) })
	}
}

func partsOf(pattern *syntax.Regexp, joinedBy syntax.Op) []*syntax.Regexp {
	if pattern.Op == joinedBy {
		return pattern.Sub
	}
	return []*syntax.Regexp{pattern}
}

func matchingOne(pattern *syntax.Regexp) func(text []byte) bool {
	source, words := pattern.String(), wordsOnFirstLine(pattern)
	if last := len(pattern.Sub) - 1; pattern.Sub[last].Op == syntax.OpAlternate && words == nil {
		// The parser takes a common start out of alternatives, which may each have words of their own.
		return matchingAny(pattern.Sub[:last], pattern.Sub[last].Sub)
	}
	if words != nil {
		source = `\A[^\n]*?(?:` + source + `)`
	}
	compiled := lazyregexp.New(source)
	return func(text []byte) bool {
		return holdsWordsOf(pattern, text) && (words == nil && compiled().Match(text) || slices.ContainsFunc(words, func(word string) bool {
			return matchesLineWith(compiled(), []byte(word), text)
		}))
	}
}

// matchesLineWith tries a pattern from the start of each line that holds a word.
func matchesLineWith(pattern *regexp.Regexp, word, text []byte) bool {
	for {
		at := bytes.Index(text, word)
		if at < 0 {
			return false
		}
		if pattern.Match(text[bytes.LastIndexByte(text[:at], '\n')+1:]) {
			return true
		}
		_, text, _ = bytes.Cut(text[at:], []byte("\n"))
	}
}

// wordsOnFirstLine lists words of which one stands on the line where any match starts, or returns nil.
func wordsOnFirstLine(pattern *syntax.Regexp) (best []string) {
	if holds(pattern, func(part *syntax.Regexp) bool { return part.Op == syntax.OpBeginText }) {
		return nil
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		if isExact(pattern) && !takesLineEnd(pattern) {
			return []string{string(pattern.Rune)}
		}
	case syntax.OpAlternate:
		for _, part := range pattern.Sub {
			words := wordsOnFirstLine(part)
			if best = append(best, words...); words == nil {
				return nil
			}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range pattern.Sub {
			if words := wordsOnFirstLine(part); shortest(words) > shortest(best) {
				best = words
			}
			if holds(part, takesLineEnd) {
				break
			}
		}
	}
	return best
}

func shortest(words []string) int {
	if words == nil {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

func holds(pattern *syntax.Regexp, test func(*syntax.Regexp) bool) bool {
	return test(pattern) || slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return holds(part, test) })
}

func takesLineEnd(pattern *syntax.Regexp) bool {
	if pattern.Op == syntax.OpCharClass {
		for span := range slices.Chunk(pattern.Rune, 2) {
			if span[0] <= '\n' && '\n' <= span[1] {
				return true
			}
		}
	}
	return pattern.Op == syntax.OpAnyChar || pattern.Op == syntax.OpLiteral && slices.Contains(pattern.Rune, '\n')
}

// isExact reports whether a literal matches only its own bytes. The replacement character also matches bytes that are not UTF-8.
func isExact(literal *syntax.Regexp) bool {
	return literal.Flags&syntax.FoldCase == 0 && !slices.Contains(literal.Rune, utf8.RuneError)
}

func holdsWordsOf(pattern *syntax.Regexp, text []byte) bool {
	held := func(part *syntax.Regexp) bool { return holdsWordsOf(part, text) }
	switch pattern.Op {
	case syntax.OpLiteral:
		return !isExact(pattern) || bytes.Contains(text, []byte(string(pattern.Rune)))
	case syntax.OpAlternate:
		return slices.ContainsFunc(pattern.Sub, held)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !held(part) })
	default:
		return true
	}
}
