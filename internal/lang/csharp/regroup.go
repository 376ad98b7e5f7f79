package csharp

import (
	"bytes"
	"slices"
)

// The grammar groups three constructs wrongly, and reports no error: it reads "a && b?.c" as "(a && b)?.c",
// "a is null || b" as "a is (null || b)", and the end of "(a) && b" or "f<T>(a) && b" as a cast.
// This file writes them in ways that it reads rightly.

const (
	// ifPresent is the member that stands for the question mark of "?." and "?[".
	ifPresent = "__ifPresent"
	// patternEnd is the variable of a pattern that fits anything, and that no operator can continue.
	patternEnd = "__patternEnd"
)

// regroup adds the edits for a construct that starts at a token, which is not the last.
func regroup(all []token, closing []int, i int, edits map[int]string) {
	switch t := all[i]; {
	case t.is("?") && asksIfPresent(all, i):
		edits[i] = "." + ifPresent
	case t.text[0] == '$' || bytes.HasPrefix(t.text, []byte("@$")):
		if text := regroupHoles(t.text); len(text) != len(t.text) {
			edits[i] = string(text)
		}
	case t.is("is") && i > 0 && !all[i-1].is("@"):
		if end := operatorAfterPattern(all, closing, i+1); end > 0 {
			edits[end] = " and var " + patternEnd + " " + string(all[end].text)
		}
	case t.is("(") && i > 0 && closing[i] > i+1 && isPair(all, closing[i]+1, "&&") && isDottedName(all[i+1:closing[i]]):
		// The mark changes no value, and no type has one.
		if before := all[i-1]; !before.isWord() || before.is("return") || before.is("await") {
			edits[closing[i]] = "!)"
		}
	}
}

// regroupHoles rewrites the code in the holes of a string. Those of a raw string stay as they are.
func regroupHoles(literal []byte) (rewritten []byte) {
	if bytes.Count(literal, []byte("$")) > maxNesting {
		return literal
	}
	done := 0
	literalLength(literal, 0, func(start, end int) {
		all, edits := slices.Collect(tokens(literal[start:end])), map[int]string{}
		closing := partners(all)
		for i := range len(all) - 1 {
			regroup(all, closing, i, edits)
		}
		rewritten, done = append(append(rewritten, literal[done:start]...), edited(literal[start:end], all, edits)...), end
	})
	return append(rewritten, literal[done:]...)
}

// asksIfPresent tells a question mark that reads a member or an element from those of a choice and of a type.
func asksIfPresent(all []token, i int) bool {
	if i == 0 || i+2 >= len(all) {
		return false
	}
	next, after := all[i+1], all[i+2]
	if next.is(".") {
		return after.is("@") || after.isWord() && after.text[0]-'0' >= 10
	}
	return next.is("[") && !startsValue(all[:i+1], next) && !after.is("]") && !after.is(",") && !isNewType(all[:i])
}

// isNewType reports whether tokens end with "new" and a name, so that a bracket after them holds a size.
func isNewType(before []token) bool {
	i := len(before) - 1
	for i >= 2 && before[i-1].is(".") {
		i -= 2
	}
	return i > 0 && before[i-1].is("new")
}

// afterPattern lists the words that end a pattern, most of them by starting the next clause of a query.
var afterPattern = []string{"is", "when", "from", "let", "where", "join", "orderby", "select", "group", "by"}

// operatorAfterPattern gives the position of the binary operator that follows the pattern which starts at a token, or 0.
func operatorAfterPattern(all []token, closing []int, start int) int {
	for i, angles := start, 0; i < len(all); i++ {
		switch t := all[i]; {
		case closing[i] > 0:
			i = closing[i]
		case t.is("<") && all[i-1].isWord() && !slices.ContainsFunc([]string{"is", "not", "and", "or"}, all[i-1].is):
			angles++
		case angles > 0 && (t.is(",") || t.is("?")):
		case angles > 0 && t.is(">"):
			angles--
		case isPair(all, i, "<="), isPair(all, i, ">="):
			i++
		case t.is("&"), t.is("|"), t.is("^"), isPair(all, i, "=="), isPair(all, i, "!="):
			return i
		case slices.ContainsFunc(afterPattern, t.is), len(t.text) == 1 && bytes.ContainsAny(t.text, ")]};,:?="):
			return 0
		}
	}
	return 0
}

// isPair reports whether an operator of two characters starts at a token.
func isPair(all []token, i int, operator string) bool {
	return i >= 0 && i+1 < len(all) && all[i].is(operator[:1]) && all[i+1].is(operator[1:]) && all[i].end() == all[i+1].start
}

func isDottedName(tokens []token) bool {
	for i, t := range tokens {
		if i%2 == 0 && !t.isWord() || i%2 == 1 && !t.is(".") {
			return false
		}
	}
	return true
}
