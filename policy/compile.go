package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
)

// A node is a place in the tree of paths. Its edges ignore letter case.
type node struct {
	literals map[string]*node
	// params has an edge for {name}, and one for each other mix of text and parameters.
	params []edge
	// here holds the patterns that end at this node, and rest those that go on with *.
	here, rest []*slot
}

type edge struct {
	texts []string
	to    *node
}

// A slot holds all the rules that have one method and shape.
type slot struct {
	pattern Pattern
	rules   []*Rule
	// open is the public or authenticated rule, and grant the first of any kind but require.
	open, grant, require *Rule
	deny, selfOnly       []*Rule
	// byRole and criticalDeny have an entry for each role that the rule reaches,
	// through inheritance and permissions, so that a decision follows no links.
	byRole, byPermission, criticalDeny map[string]*Rule
}

func (r *reader) failAt(line, column int, format string, args ...any) {
	r.Fail(&document.Node{Line: line, Column: column}, format, args...)
}

func (r *reader) compile() {
	roles := r.policy.Roles()
	for _, role := range roles {
		r.inherit(role, nil)
	}
	heirs, holders := map[string][]string{}, map[string][]string{}
	for _, role := range roles {
		for name := range role.roles {
			heirs[name] = append(heirs[name], role.Name)
		}
		for name := range role.permissions {
			holders[name] = append(holders[name], role.Name)
		}
	}
	rivals := map[string][]*Rule{}
	for _, rule := range r.policy.rules {
		s := r.policy.root.slot(rule.Pattern)
		if rule.Kind.Grants() && s.grant == nil && s.require == nil {
			r.checkOrder(rule, rivals)
		}
		s.rules = append(s.rules, rule)
		switch rule.Kind {
		case KindPublic, KindAuthenticated:
			if s.open != nil && s.open.Kind != rule.Kind {
				r.failAt(rule.Line, rule.Column, "%s is ambiguous: it is %s here and %s on line %d; keep one", rule.Pattern, rule.Kind, s.open.Kind, s.open.Line)
			}
			s.open = cmp.Or(s.open, rule)
		case KindRole:
			index(&s.byRole, rule, heirs[rule.Holder]...)
		case KindPermission:
			index(&s.byRole, rule, holders[rule.Holder]...)
			if rule.Holder != Admin {
				index(&s.byRole, rule, holders[Everything]...)
			}
			if scopeConfers(rule.Holder) {
				index(&s.byPermission, rule, rule.Holder)
			}
		case KindRequire:
			if s.require != nil {
				r.failAt(rule.Line, rule.Column, "%s is ambiguous: line %d requires something else of it; join the two with all or any", rule.Pattern, s.require.Line)
			}
			s.require = rule
		case KindDeny:
			s.deny = append(s.deny, rule)
		case KindCriticalDeny:
			index(&s.criticalDeny, rule, heirs[rule.Holder]...)
		case KindSelfOnly:
			s.selfOnly = append(s.selfOnly, rule)
		}
		if rule.Kind.Grants() && rule.Kind != KindRequire {
			s.grant = cmp.Or(s.grant, rule)
		}
	}
}

// index files a rule under each name that has none yet.
func index(rules *map[string]*Rule, rule *Rule, names ...string) {
	for _, name := range names {
		if *rules == nil {
			*rules = map[string]*Rule{}
		}
		(*rules)[name] = cmp.Or((*rules)[name], rule)
	}
}

// inherit works out all that a role holds. The trail is the chain of heirs that led to it.
func (r *reader) inherit(role *Role, trail []string) {
	if i := slices.Index(trail, role.Name); i >= 0 {
		r.failAt(role.Line, role.Column, "roles inherit in a circle: %s -> %s", strings.Join(trail[i:], " -> "), role.Name)
	}
	if role.roles != nil {
		return
	}
	role.roles, role.permissions = map[string]bool{role.Name: true}, map[string]bool{}
	for _, permission := range role.Permissions {
		role.permissions[permission] = true
	}
	for _, name := range role.Inherits {
		parent := r.policy.roles[name]
		r.inherit(parent, append(trail, role.Name))
		maps.Copy(role.roles, parent.roles)
		maps.Copy(role.permissions, parent.permissions)
	}
}

// checkOrder fails if a request could match both this grant and an earlier one that is just
// as specific. Rivals groups the earlier ones by their literals and ranks.
func (r *reader) checkOrder(rule *Rule, rivals map[string][]*Rule) {
	key := rule.Pattern.Method
	for _, s := range rule.Pattern.segments {
		if s.rank() == rankLiteral {
			key += "/" + s.folded[0]
		} else {
			key += fmt.Sprint("/;", s.rank())
		}
	}
	for _, other := range rivals[key] {
		if rule.Pattern.Ambiguous(other.Pattern) {
			cause := "a request can match both, and neither is the more specific"
			if strings.EqualFold(rule.Pattern.Shape(), other.Pattern.Shape()) {
				cause = "they differ only in letter case, which some servers ignore"
			}
			r.failAt(rule.Line, rule.Column, "%s is ambiguous with %s on line %d: %s", rule.Pattern, other.Pattern, other.Line, cause)
			return
		}
	}
	rivals[key] = append(rivals[key], rule)
}

// slot finds or makes the slot of a pattern.
func (n *node) slot(p Pattern) *slot {
	for _, s := range p.fixed() {
		n = n.child(s.folded)
	}
	slots := &n.here
	if p.HasRest() {
		slots = &n.rest
	}
	for _, s := range *slots {
		if s.pattern.Method == p.Method && s.pattern.Shape() == p.Shape() {
			return s
		}
	}
	s := &slot{pattern: p}
	*slots = append(*slots, s)
	return s
}

func (n *node) child(texts []string) *node {
	if len(texts) == 1 {
		if n.literals == nil {
			n.literals = map[string]*node{}
		}
		if n.literals[texts[0]] == nil {
			n.literals[texts[0]] = &node{}
		}
		return n.literals[texts[0]]
	}
	for _, e := range n.params {
		if slices.Equal(e.texts, texts) {
			return e.to
		}
	}
	n.params = append(n.params, edge{texts, &node{}})
	return n.params[len(n.params)-1].to
}

// A match is a slot that a request fits, if letter case is ignored. It is exact if it fits anyway.
type match struct {
	*slot
	exact bool
}

// match appends the slots that a request fits, the most specific first. The path is trimmed.
// It goes down the tree one level at a time, so its cost does not depend on the number of rules.
func (n *node) match(matches []match, method, path string) []match {
	var (
		these, those    [8]*node
		decoded, folded scratch
	)
	level, next := append(these[:0], n), those[:0]
	add := func(slots []*slot) {
		for _, s := range slots {
			if coversMethod(s.pattern.Method, method) {
				matches = append(matches, match{s, s.pattern.matchesPath(path)})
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
		escaped, rest, _ = strings.Cut(rest, "/")
		text := fold(folded[:0], unescape(decoded[:0], escaped))
		for _, n := range level {
			if child := n.literals[string(text)]; child != nil {
				next = append(next, child)
			}
			for _, e := range n.params {
				if fits(e.texts, text) {
					next = append(next, e.to)
				}
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return compare(&b.pattern, &a.pattern) })
	return matches
}
