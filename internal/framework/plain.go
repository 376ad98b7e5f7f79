package framework

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// patternKeys are the keys under which the plain shapes list what to search for.
var patternKeys = []string{"pattern", "patterns", "signature", "signatures"}

// readPlain reads a file in one of the specification's plain shapes. Their format
// allows any other key, and null for whatever is optional.
func (f *File) readPlain() {
	f.Plain, f.hinted = true, map[Hint]bool{}
	f.Name, f.Description = f.root.member("name").text(), f.root.member("description").text()
	if f.Name == "" {
		f.Reject([]string{"name"}, `a definition needs a "name", as a string`)
	}
	languages := f.root.member("languages")
	if languages.kind() != "array" || len(languages.children) == 0 {
		f.Reject([]string{"languages"}, `a definition needs "languages", as a list of one or more names`)
	} else {
		for _, language := range languages.children {
			if f.Languages = append(f.Languages, language.text()); language.text() == "" {
				f.reject(language, "must be the name of a language")
			}
		}
	}
	for _, architecture := range f.sections(f.root, "architecture") {
		for _, section := range append(f.sections(architecture, "security"), f.sections(architecture, "defense")...) {
			for _, child := range section.children {
				if child.key == "authorization" {
					f.readGroups(child, child.key)
				} else if spelling.Nearest(child.key, []string{"authorization"}) != "" {
					f.ignore(child, "%s", Unknown("key", child.key, []string{"authorization"}))
				}
			}
		}
	}
}

// sections returns the objects under a key, which a plain file may repeat.
func (f *File) sections(n *node, key string) (objects []*node) {
	for _, child := range n.children {
		switch {
		case child.key != key, child.kind() == "null":
		case child.kind() == "object":
			objects = append(objects, child)
		default:
			f.reject(child, "must be an object, not %s", described(child.kind()))
		}
	}
	return objects
}

// isGroup tells a group of patterns from an object of categories, one of which may be called "patterns".
func isGroup(n *node) bool {
	for _, key := range append([]string{"search_type", "target"}, patternKeys...) {
		if value := n.member(key); value.kind() == "string" || value.kind() == "array" && !value.member("0").hasAny("search_type") {
			return true
		}
	}
	return false
}

// readGroups reads a group, a list of groups or an object of categories, to any depth.
func (f *File) readGroups(n *node, category string) {
	switch {
	case n.kind() == "null":
	case isGroup(n):
		f.readGroup(n, category)
	case n.kind() == "array":
		for _, child := range n.children {
			f.readGroups(child, category)
		}
	case n.kind() == "object":
		for _, child := range n.children {
			if child.key != "description" || child.kind() != "string" {
				f.readGroups(child, child.key)
			}
		}
	case n.key == "authorization":
		f.reject(n, "must be a list of pattern groups or an object of them, not %s", described(n.kind()))
	default:
		f.ignore(n, "%sit is not in a group with a search_type and a pattern or signature", n.label())
	}
}

func (f *File) readGroup(group *node, category string) {
	var patterns []*node
	for _, child := range group.children {
		for _, key := range patternKeys {
			if child.key == key {
				patterns = append(patterns, f.patternsIn(child)...)
			}
		}
	}
	searchType := group.member("search_type").text()
	translate, named := searchTypes[searchType]
	target := group.member("target").text()
	if target == "" {
		target = group.member("type").text()
	}
	if len(patterns) == 0 {
		f.ignore(group, "this group has no pattern or signature")
	}
	for _, n := range patterns {
		switch {
		case strings.HasPrefix(target, "file"):
			f.ignore(n, "%q: a %q search is not for a name", n.text(), target)
		case !named:
			f.ignore(n, "%q: %s", n.text(), whyNotNamed(searchType))
		default:
			f.addHint(n, category, translate)
		}
	}
}

// patternsIn lists the strings of a pattern, which may be a list, a map from
// labels, or an object that holds a signature beside its description.
func (f *File) patternsIn(n *node) (patterns []*node) {
	switch n.kind() {
	case "null":
	case "string":
		return []*node{n}
	case "array", "object":
		annotated := n.hasAny("signature", "pattern")
		for _, child := range n.children {
			if !annotated || child.key == "signature" || child.key == "pattern" {
				patterns = append(patterns, f.patternsIn(child)...)
			}
		}
	default:
		f.reject(n, "a pattern must be a string, not %s", described(n.kind()))
	}
	return patterns
}

func (f *File) addHint(n *node, category string, translate translator) {
	pattern, err := translate(strings.TrimSpace(n.text()))
	if err == nil {
		_, err = compilePattern(pattern)
	}
	switch hint := (Hint{Category: category, Pattern: pattern}); {
	case err != nil:
		f.reject(n, "%v", err)
	case pattern == "":
		f.ignore(n, "%q: it is not a name", n.text())
	case !f.hinted[hint]:
		// The overloads of a method give one hint.
		f.Hints, f.hinted[hint] = append(f.Hints, hint), true
	}
}
