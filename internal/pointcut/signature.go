package pointcut

import (
	"regexp"
	"slices"
	"strings"
)

// This file matches the patterns for methods and types.

// signature matches "ANNOTATIONS MODIFIERS RESULT TYPE.NAME(PARAMETERS)".
func (m matcher) signature(text string) Result {
	text, _, throws := strings.Cut(text, " throws ")
	open := lastGroup(text)
	if open < 0 {
		return Result{Answer: Maybe}
	}
	words := split(text[:open], " ", "\t", "\n")
	if len(words) < 2 {
		return Result{Answer: Maybe}
	}
	result := Result{Answer: parameters(split(text[open+1:len(text)-1], ","), m.e.Parameters, func(pattern string, t Type) Answer { return m.types(pattern, t).Answer })}
	for _, word := range words[:len(words)-2] {
		result = result.and(m.modifier(word, m.e.Annotations))
	}
	if throws {
		result = result.and(Result{Answer: Maybe})
	}
	if result = result.and(m.member(words[len(words)-1])); result.Answer != No && words[len(words)-2] != "*" {
		result = result.and(m.types(words[len(words)-2], m.e.Result()))
	}
	return result
}

// lastGroup finds the parenthesis that opens the group with which a text ends, or returns -1.
func lastGroup(text string) int {
	for i, depth := len(text)-1, 0; i >= 0 && strings.HasSuffix(text, ")"); i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func (m matcher) modifier(word string, annotations []string) Result {
	if rest, negated := strings.CutPrefix(word, "!"); negated {
		return Result{Answer: Yes - m.modifier(rest, annotations).Answer}
	}
	name, annotation := strings.CutPrefix(word, "@")
	switch {
	case annotation && !strings.ContainsAny(name, "(*"):
		return m.marked(name, annotations)
	case word == "public":
		return Result{Answer: answer(m.e.Public)}
	case word == "private", word == "static", word == "final", word == "protected" && m.e.Public:
		return Result{} // A proxy never sees the first three.
	}
	return Result{Answer: Maybe}
}

// member matches a method's name, and the type in front of it if there is one.
func (m matcher) member(pattern string) Result {
	dot := strings.LastIndexByte(pattern, '.')
	if !wildcard(pattern[dot+1:], m.e.Name, ".*") {
		return Result{}
	}
	if dot < 0 {
		return Result{Answer: Yes}
	}
	owner := pattern[:dot]
	if strings.HasSuffix(owner, ".") {
		owner += ".*" // Two dots before the name stand for any type below a package.
	}
	var best Result
	for _, t := range m.e.Declaring {
		if own := m.types(owner, t); own.Answer > best.Answer {
			best = own
		}
	}
	return best
}

// types matches a pattern for types, which may join others and ask for annotations.
func (m matcher) types(pattern string, t Type) Result {
	if m.depth++; m.depth > maxDepth {
		return Result{Answer: Maybe}
	}
	if parts := split(pattern, "||"); len(parts) > 1 {
		return m.expressionOver(parts, "||", t)
	} else if parts := split(pattern, "&&"); len(parts) > 1 {
		return m.expressionOver(parts, "&&", t)
	}
	if lastGroup(pattern) == 0 {
		return m.types(strings.TrimSpace(pattern[1:len(pattern)-1]), t)
	}
	if words := split(pattern, " "); len(words) > 1 {
		return m.modifier(words[0], t.Annotations).and(m.types(strings.Join(words[1:], " "), t))
	}
	if rest, negated := strings.CutPrefix(pattern, "!"); negated {
		return Result{Answer: Yes - m.types(rest, t).Answer}
	}
	if strings.ContainsAny(pattern, "<[(") || strings.HasSuffix(pattern, "...") {
		return Result{Answer: Maybe}
	}
	pattern, subtypes := strings.CutSuffix(pattern, "+")
	if !strings.Contains(pattern, "*") && !strings.Contains(pattern, "..") {
		pattern = m.scope.Type(pattern)
	}
	names := []string{t.Name}
	if subtypes {
		names = slices.Concat(names, t.Supertypes, []string{root})
	}
	return Result{Answer: answer(pattern == "*" || slices.ContainsFunc(names, func(name string) bool { return wildcard(pattern, name, "[^.]*") }))}
}

// expressionOver joins patterns for one type as pointcuts are joined.
func (m matcher) expressionOver(patterns []string, operator string, t Type) Result {
	m.e = &Execution{Declaring: []Type{t}}
	return m.expression("within(" + strings.Join(patterns, ") "+operator+" within(") + ")")
}

// wildcard matches a name, in which a star is what the regular expression star matches, and two dots any packages.
func wildcard(pattern, name, star string) bool {
	if !strings.Contains(pattern, "*") && !strings.Contains(pattern, "..") || pattern == "*" {
		return pattern == name || pattern == "*"
	}
	fixed, _, _ := strings.Cut(pattern, "*")
	if fixed, _, _ = strings.Cut(fixed, ".."); !strings.HasPrefix(name, fixed) {
		return false
	}
	expression := strings.NewReplacer(`\.\.`, `\.(?:[^.]+\.)*`, `\*`, star).Replace(regexp.QuoteMeta(pattern))
	matches, _ := regexp.MatchString("^"+expression+"$", name) // What is not UTF-8 names nothing.
	return matches
}

// parameters matches a list of patterns, in which two dots stand for any number of parameters.
func parameters(patterns []string, describe func() []Type, match func(string, Type) Answer) Answer {
	if slices.Equal(patterns, []string{".."}) {
		return Yes
	}
	types := describe()
	// rest[i] is the answer for the patterns seen so far, from the end, against types[i:].
	rest := make([]Answer, len(types)+1)
	rest[len(types)] = Yes
	for _, pattern := range slices.Backward(patterns) {
		next := make([]Answer, len(rest))
		if pattern == ".." {
			next[len(types)] = rest[len(types)]
		}
		for i, t := range slices.Backward(types) {
			if pattern == ".." {
				next[i] = max(rest[i], next[i+1])
			} else {
				next[i] = min(match(pattern, t), rest[i+1])
			}
		}
		rest = next
	}
	return rest[0]
}
