package urlpath

import (
	"slices"
	"strings"
)

func (s segment) fill(value func(part) string) string {
	var b strings.Builder
	for _, v := range s.parts {
		if v.name == "" {
			b.WriteString(v.text)
		} else {
			b.WriteString(value(v))
		}
	}
	return b.String()
}

// Shortenings lists the parts of the pattern that its Example does not show: those in
// which a rest is shorter or ends in a slash, and each value of a variable that has only a few.
func (p Pattern) Shortenings() (forms []Pattern) {
	replaced := func(i int, with ...segment) Pattern {
		return Pattern{slices.Replace(slices.Clone(p.segments), i, i+1, with...)}
	}
	for i, s := range p.segments {
		for j, v := range s.parts {
			for _, value := range v.examples()[1:] {
				parts := slices.Replace(slices.Clone(s.parts), j, j+1, part{text: value})
				forms = append(forms, replaced(i, Literal("/"+segment{parts: parts}.fill(part.example), false).segments...))
			}
		}
		if !s.rest {
			continue
		}
		one := segment{parts: []part{{name: wildcard}}}
		forms = append(forms, replaced(i, one), replaced(i, one, one), replaced(i, one, segment{}), replaced(i, segment{}))
		if s.parts[0].constraint == "" && len(p.segments) > 1 {
			forms = append(forms, replaced(i))
		}
	}
	return slices.DeleteFunc(forms, func(form Pattern) bool { return !p.Match(form.Example()) })
}

// Narrow lists parts of p whose Example is in the rule. Each fixes no more of p than it must.
func (p Pattern) Narrow(rule Pattern) []Pattern {
	const limit, attempts = 8, 200
	var found []Pattern
	var deadEnds map[[2]int]bool
	ends := 0
	var unify func(own, other, done []segment)
	unify = func(own, other, done []segment) {
		at, before := [2]int{len(own), len(other)}, ends
		done = slices.Clip(done)
		switch {
		case len(found) == limit || ends == attempts || deadEnds[at]:
		case len(own) == 0 && len(other) == 0:
			ends++
			if narrowed := (Pattern{done}); len(done) > 0 && p.Match(narrowed.Example()) && rule.Match(narrowed.Example()) {
				found = append(found, narrowed)
			}
		case len(other) > 0 && other[0].rest:
			if len(own) > 0 {
				unify(own[1:], other, append(done, own[0]))
			}
			unify(own, other[1:], done)
		case len(own) > 0 && own[0].rest:
			unify(own[1:], other, done)
			if len(other) > 0 {
				unify(own, other[1:], append(done, other[0]))
			}
		case len(own) > 0 && len(other) > 0:
			both, ok := meet(own[0], other[0])
			if !ok {
				return
			}
			unify(own[1:], other[1:], append(done, both))
		}
		if ends == before {
			if deadEnds == nil {
				deadEnds = map[[2]int]bool{}
			}
			deadEnds[at] = true
		}
	}
	unify(p.segments, rule.segments, nil)
	return found
}

// meet finds a segment that is in both: own itself if its example is, or else a literal one.
func meet(own, other segment) (segment, bool) {
	mine := own.fill(part.example)
	if matches := other.match(mine); matches || own.literal() {
		return own, matches
	}
	theirs := other.fill(part.example)
	if other.literal() {
		return other, own.match(theirs)
	}
	inBoth := func(text string) bool { return own.match(text) && other.match(text) }
	candidates := []string{theirs, other.fill(func(part) string { return mine }), own.fill(func(part) string { return theirs })}
	for _, filler := range fillers[1:] {
		candidates = append(candidates, other.fill(func(part) string { return filler }))
	}
	if i := slices.IndexFunc(candidates, inBoth); i >= 0 {
		return segment{parts: []part{{text: candidates[i]}}}, true
	}
	text := shortestShared(own.program(), other.program())
	return segment{parts: []part{{text: text}}}, inBoth(text)
}

func (s segment) literal() bool {
	return !slices.ContainsFunc(s.parts, func(v part) bool { return v.name != "" })
}

// Literal is the pattern of one path or, with prefix, of all that start with it.
func Literal(path string, prefix bool) Pattern {
	var p Pattern
	for text := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		p.segments = append(p.segments, segment{parts: []part{{text: text}}})
	}
	if prefix {
		last := &p.segments[len(p.segments)-1]
		last.parts = append(last.parts, part{name: wildcard, mayBeEmpty: true})
		p.segments = append(p.segments, segment{rest: true, parts: []part{{name: "path"}}})
	}
	return p
}
