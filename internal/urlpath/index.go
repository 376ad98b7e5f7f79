package urlpath

import (
	"slices"
	"strings"
)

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
		if !s.literal() {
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
