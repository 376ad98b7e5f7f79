package policy

import (
	"slices"
	"strings"
)

// A node is a place in the tree of paths. Its edges ignore letter case. Its lists are linked, so that it fills one cache line.
type node struct {
	literals table[node]
	// param follows {name}, and mixed each mix of text and parameters.
	param *node
	mixed *edge
	// here holds the patterns that end at this node, and rest those that go on with *.
	here, rest *slot
}

type edge struct {
	texts []string
	to    *node
	next  *edge
}

// A slot holds all the rules that have one method and shape.
type slot struct {
	method string
	next   *slot
	// folded is true if the pattern has no letter that folding changes.
	folded bool
	// limited is true if the slot has a denial or an owner test.
	limited bool
	// excepting is true if one of the slot's rules has an exception, which a request may fit only if letter case is ignored.
	excepting bool
	// open is the public or authenticated rule, and grant the first of any kind but require.
	open, grant, require *Rule
	// byRole and criticalDeny have an entry for each role that the rule reaches,
	// through inheritance and permissions, so that a decision follows no links.
	byRole table[Rule]
	*seldom
}

// seldom is the part of a slot that most decisions do not need.
type seldom struct {
	byPermission, criticalDeny table[Rule]
	deny, selfOnly, rules      []*Rule
	pattern                    Pattern
}

// slot finds or makes the slot of a pattern.
func (n *node) slot(a *arena, p Pattern) *slot {
	for _, s := range p.fixed() {
		n = n.child(a, s.folded)
	}
	slots := &n.here
	if p.HasRest() {
		slots = &n.rest
	}
	for ; *slots != nil; slots = &(*slots).next {
		if s := *slots; s.method == p.Method && s.pattern.Shape() == p.Shape() {
			return s
		}
	}
	*slots = take(&a.slots)
	**slots = slot{method: a.key(p.Method), seldom: &seldom{pattern: p}, folded: !slices.ContainsFunc(p.segments, func(s segment) bool { return !slices.Equal(s.texts, s.folded) })}
	return *slots
}

func (n *node) child(a *arena, texts []string) *node {
	if len(texts) == 1 {
		if child := get(&n.literals, texts[0]); child != nil {
			return child
		}
		return n.literals.add(a.key(texts[0]), take(&a.nodes))
	}
	if len(texts) == 2 && texts[0]+texts[1] == "" {
		if n.param == nil {
			n.param = take(&a.nodes)
		}
		return n.param
	}
	last := &n.mixed
	for ; *last != nil; last = &(*last).next {
		if slices.Equal((*last).texts, texts) {
			return (*last).to
		}
	}
	*last = &edge{texts: texts, to: take(&a.nodes)}
	return (*last).to
}

// A match is a slot that a request fits, if letter case is ignored. It is exact if it fits anyway.
type match struct {
	*slot
	exact bool
}

// match appends the slots that a request fits, the most specific first. The path is trimmed.
// It goes down the tree one level at a time, so its cost does not depend on the number of rules.
func (n *node) match(matches []match, method, path string, f form) []match {
	var (
		these, those    [8]*node
		decoded, folded scratch
	)
	level, next := append(these[:0], n), those[:0]
	unchanged := true // By folding, in the segments so far.
	add := func(s *slot) {
		for ; s != nil; s = s.next {
			if coversMethod(s.method, method) {
				matches = append(matches, match{s, unchanged && s.folded || s.pattern.matchesPath(path, true)})
			}
		}
	}
	for rest := path; len(level) > 0; level, next = next, level[:0] {
		for _, n := range level {
			if add(n.rest); rest == "" {
				add(n.here)
			}
		}
		if rest == "" {
			break
		}
		var escaped string
		if end := strings.IndexByte(rest, '/'); end >= 0 {
			escaped, rest = rest[:end], rest[end+1:]
		} else {
			escaped, rest = rest, ""
		}
		text := decoded[:0]
		if f&needsDecoding != 0 {
			text = unescape(text, escaped)
		} else {
			text = append(text, escaped...)
		}
		if plain := text; f != 0 {
			text = fold(folded[:0], plain)
			unchanged = unchanged && string(text) == string(plain)
		}
		for _, n := range level {
			if child := get(&n.literals, text); child != nil {
				next = append(next, child)
			}
			if n.param != nil {
				next = append(next, n.param)
			}
			for e := n.mixed; e != nil; e = e.next {
				if fits(e.texts, text) {
					next = append(next, e.to)
				}
			}
		}
	}
	if len(matches) > 1 {
		slices.SortStableFunc(matches, func(a, b match) int { return compare(&b.pattern, &a.pattern) })
	}
	return matches
}
