package urlpath

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// fillers are tried in turn as a variable's value. They are unlike any real path,
// so that a rule matches one only if it matches the variable's values in general.
var fillers = []string{"Zq7~x", "Zq7-x", "Zq7x", "zq7x", "zqx", "8675309", "0f8fad5b-d9cb-469f-a165-70867728950e", "z"}

// Example returns a typical path of the pattern.
func (p Pattern) Example() string {
	return p.print(func(s segment, v part) string {
		if s.rest {
			return strings.Repeat(fillers[0]+"/", 2) + fillers[0]
		}
		return v.example()
	})
}

func (v part) example() string {
	if i := slices.IndexFunc(fillers, v.accepts); i >= 0 {
		return fillers[i]
	}
	if re, err := syntax.Parse(v.constraint, syntax.Perl); err == nil {
		return sample(re)
	}
	return fillers[0]
}

// sample writes one text that a regular expression matches.
func sample(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		if len(re.Rune) > 0 {
			return string(min(re.Rune[len(re.Rune)-1], max('z', re.Rune[len(re.Rune)-2])))
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "z"
	case syntax.OpRepeat:
		return strings.Repeat(sample(re.Sub[0]), min(max(re.Min, 1), 200))
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar, syntax.OpAlternate:
		return sample(re.Sub[0])
	case syntax.OpConcat:
		var b strings.Builder
		for _, sub := range re.Sub {
			b.WriteString(sample(sub))
		}
		return b.String()
	}
	return ""
}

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

// Shortenings lists the parts of the pattern in which a rest is one segment or
// none, which its Example does not show.
func (p Pattern) Shortenings() []Pattern {
	i := slices.IndexFunc(p.segments, func(s segment) bool { return s.rest })
	if i < 0 {
		return nil
	}
	forms := []Pattern{{slices.Replace(slices.Clone(p.segments), i, i+1, segment{parts: []part{{name: "any"}}})}}
	if p.segments[i].parts[0].constraint == "" && len(p.segments) > 1 {
		forms = append(forms, Pattern{slices.Delete(slices.Clone(p.segments), i, i+1)})
	}
	return forms
}

// Narrow lists parts of p whose Example is in the rule. Each fixes no more of p than it must.
func (p Pattern) Narrow(rule Pattern) []Pattern {
	const limit, steps = 8, 2000
	var found []Pattern
	budget := steps
	var unify func(own, other, done []segment)
	unify = func(own, other, done []segment) {
		done = slices.Clip(done)
		switch budget--; {
		case len(found) == limit || budget < 0:
		case len(own) == 0 && len(other) == 0:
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
			if both, ok := meet(own[0], other[0]); ok {
				unify(own[1:], other[1:], append(done, both))
			}
		}
	}
	unify(p.segments, rule.segments, nil)
	return found
}

// meet finds a segment that is in both: own itself if its example is, or else a literal one.
func meet(own, other segment) (segment, bool) {
	if len(own.parts) == 1 && own.parts[0].name == "" {
		return own, matchParts(other.parts, own.parts[0].text)
	}
	mine, theirs := own.fill(part.example), other.fill(part.example)
	if matchParts(other.parts, mine) {
		return own, true
	}
	candidates := []string{theirs, other.fill(func(part) string { return mine }), own.fill(func(part) string { return theirs })}
	for _, filler := range append(fillers[1:], "", "7") {
		candidates = append(candidates, other.fill(func(part) string { return filler }))
	}
	for _, text := range candidates {
		if matchParts(own.parts, text) && matchParts(other.parts, text) {
			return segment{parts: []part{{text: text}}}, true
		}
	}
	return segment{}, false
}

// Literal is the pattern of one path or, with prefix, of all that start with it.
func Literal(path string, prefix bool) Pattern {
	var p Pattern
	for text := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		p.segments = append(p.segments, segment{parts: []part{{text: text}}})
	}
	if prefix {
		last := &p.segments[len(p.segments)-1]
		last.parts = append(last.parts, part{name: "any", mayBeEmpty: true})
		p.segments = append(p.segments, segment{rest: true, parts: []part{{name: "path"}}})
	}
	return p
}

// An Index finds the patterns that match a path without trying each.
type Index struct {
	literal  map[string]*Index
	variable *Index
	// here holds the patterns that end at this node, or go on with a rest.
	here []indexed
}

type indexed struct {
	id      int
	pattern Pattern
}

// Add files a pattern under a number.
func (x *Index) Add(id int, p Pattern) {
	for _, s := range p.segments {
		if s.rest {
			break
		}
		if slices.ContainsFunc(s.parts, func(v part) bool { return v.name != "" }) {
			if x.variable == nil {
				x.variable = &Index{}
			}
			x = x.variable
			continue
		}
		text := s.fill(nil)
		if x.literal == nil {
			x.literal = map[string]*Index{}
		}
		if x.literal[text] == nil {
			x.literal[text] = &Index{}
		}
		x = x.literal[text]
	}
	x.here = append(x.here, indexed{id, p})
}

// Matching lists, in rising order, the numbers of the patterns that match a path.
func (x *Index) Matching(path string) []int {
	var ids []int
	var walk func(node *Index, rest []string)
	walk = func(node *Index, rest []string) {
		if node == nil {
			return
		}
		for _, entry := range node.here {
			if entry.pattern.Match(path) {
				ids = append(ids, entry.id)
			}
		}
		if len(rest) > 0 {
			walk(node.literal[rest[0]], rest[1:])
			walk(node.variable, rest[1:])
		}
	}
	walk(x, strings.Split(strings.TrimPrefix(path, "/"), "/"))
	slices.Sort(ids)
	return ids
}
