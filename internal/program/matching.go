package program

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Mentioning returns a test of whether a text holds any of the words.
func Mentioning(words ...string) func(text []byte) bool {
	return func(text []byte) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
}

// Matching returns a test that agrees with pattern.Match. It first looks for the words that a match
// must hold, which is far quicker on whole files.
func Matching(pattern *regexp.Regexp) func(text []byte) bool {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return pattern.Match
	}
	return func(text []byte) bool { return holdsWordsOf(parsed, text) && pattern.Match(text) }
}

func holdsWordsOf(pattern *syntax.Regexp, text []byte) bool {
	holds := func(part *syntax.Regexp) bool { return holdsWordsOf(part, text) }
	switch pattern.Op {
	case syntax.OpLiteral:
		// The replacement character also matches bytes that are not UTF-8.
		return pattern.Flags&syntax.FoldCase != 0 || slices.Contains(pattern.Rune, utf8.RuneError) || bytes.Contains(text, []byte(string(pattern.Rune)))
	case syntax.OpAlternate:
		return slices.ContainsFunc(pattern.Sub, holds)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !holds(part) })
	default:
		return true
	}
}
