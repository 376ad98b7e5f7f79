package query

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// wholeMatcher tests whether a regular expression matches all of a text. Queries are mostly
// of the form .*(word|word).*, so it looks for the words before it runs the expression.
func wholeMatcher(pattern string) (func(string) bool, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	var re *regexp.Regexp
	if err == nil {
		re, err = regexp.Compile(`^(?:` + tree.String() + `)$`)
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("this is not a regular expression in RE2 syntax: %s at `%s`", bad.Code, bad.Expr)
	} else if err != nil {
		return nil, err
	}
	words := needed(tree)
	return func(text string) bool {
		if words != nil && isASCII(text) {
			lower := strings.ToLower(text)
			if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) {
				return false
			}
		}
		return re.MatchString(text)
	}, nil
}

// needed lists words in lower case of which every match holds one, or returns nil.
func needed(re *syntax.Regexp) (words []string) {
	switch re.Op {
	case syntax.OpLiteral:
		// Beyond ASCII, a letter may fold to one that lower case does not give.
		if word := string(re.Rune); isASCII(word) {
			return []string{strings.ToLower(word)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needed(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := needed(sub)
			if more == nil {
				return nil
			}
			words = append(words, more...)
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := needed(sub); shortest(other) > shortest(words) {
				words = other
			}
		}
	}
	return words
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
