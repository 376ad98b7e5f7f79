package policy

import (
	"slices"
	"strings"
)

// A Subject is the caller. The zero Subject is anonymous.
type Subject struct {
	// ID is empty if the caller is not signed in, and the other fields then count for nothing.
	ID    string
	Roles []string
	// Permissions are those held directly, such as a token's scopes.
	Permissions []string
	// Claims are what self_only rules compare, as encoding/json decodes them. ID stands in for an absent sub.
	Claims map[string]any
}

// A Request is what is to be decided.
type Request struct {
	Method string
	// Path is escaped, as it was sent, and has no query: use URL.EscapedPath.
	Path    string
	Subject Subject
	// Owner says whether the subject owns a resource. It is asked last, once for each
	// self_only rule without a claim. An error, or no Owner, denies.
	Owner func(Resource) (bool, error)
}

// A Reason says why a request was denied.
type Reason string

// The reasons. Decide sees no tokens, so InvalidToken is for those who check them.
const (
	Unauthenticated  Reason = "UNAUTHENTICATED"
	InvalidToken     Reason = "INVALID_TOKEN"
	NoRule           Reason = "NO_RULE"
	InsufficientRole Reason = "INSUFFICIENT_ROLE"
	MissingScope     Reason = "MISSING_SCOPE"
	NotOwner         Reason = "NOT_OWNER"
	OwnerUnknown     Reason = "OWNER_UNKNOWN"
	ExplicitDeny     Reason = "EXPLICIT_DENY"
	BadPath          Reason = "BAD_PATH"
)

// A Decision is the answer to a Request. The zero Decision denies.
type Decision struct {
	Allow bool
	// Reason is empty if the request is allowed.
	Reason Reason
	// Resource holds the rule that decided.
	Resource
}

// Decide is the only decision function. In order:
//
//  1. A path that servers could read in different ways is refused.
//  2. deny, and critical_deny of any role that is held or inherited, refuse.
//  3. Some grant must admit the caller.
//  4. Every self_only rule needs the owner, or a role with rbac_admin.
//
// A request is allowed only if it would be both by a server that ignores letter case and by
// one that does not. Decide does not allocate, unless more than 16 patterns match, the
// method is not in upper case or a segment is longer than 128 bytes.
func (p *Policy) Decide(r Request) Decision {
	form := formOf(r.Path)
	if form&needsDecoding != 0 && !PlainPath(r.Path) {
		return Decision{Reason: BadPath}
	}
	if r.Subject.ID == "" {
		r.Subject = Subject{}
	}
	r.Method = strings.ToUpper(r.Method)
	var buffer [16]match
	matches := p.root.match(buffer[:0], r.Method, trimPath(r.Path), form)
	rule, reason := p.decide(&r, matches)
	return Decision{reason == "", reason, Resource{rule, r.Path}}
}

func (p *Policy) decide(r *Request, matches []match) (*Rule, Reason) {
	if rule := denial(r, matches); rule != nil {
		return rule, ExplicitDeny
	}
	grant, reason := p.grant(r, matches, true)
	if reason != "" {
		return grant, reason
	}
	if slices.ContainsFunc(matches, func(m match) bool { return !m.exact || m.excepting }) {
		if rule, reason := p.grant(r, matches, false); reason != "" {
			return rule, reason
		}
	}
	for _, m := range matches {
		for _, rule := range m.ownerTests() {
			if rule.excepts(r, true) || rule.Holder != "" && !p.HasRole(r.Subject, rule.Holder) || p.HasPermission(r.Subject, Admin) {
				continue
			}
			if reason := ownership(r, rule); reason != "" {
				return rule, reason
			}
		}
	}
	return grant, ""
}

// ownerTests does not touch the far part of a slot that has none.
func (s *slot) ownerTests() []*Rule {
	if !s.limited {
		return nil
	}
	return s.selfOnly
}

// excepts reports whether the rule leaves a request alone. Letter case counts if exact is true, as it must wherever an exception lifts a restriction.
func (rule *Rule) excepts(r *Request, exact bool) bool {
	return slices.ContainsFunc(rule.Except, func(p Pattern) bool {
		return coversMethod(p.Method, r.Method) && p.matchesPath(trimPath(r.Path), exact)
	})
}

func denial(r *Request, matches []match) *Rule {
	for _, m := range matches {
		if !m.limited {
			continue
		}
		for _, rule := range m.deny {
			if !rule.excepts(r, true) {
				return rule
			}
		}
		if rule := first(&m.criticalDeny, r.Subject.Roles); rule != nil {
			return rule
		}
	}
	return nil
}

func first(rules *table[Rule], names []string) *Rule {
	for _, name := range names {
		if rule := get(rules, name); rule != nil {
			return rule
		}
	}
	return nil
}

// grant finds the rule that admits the caller, or the one that best explains why none does.
// Unless onlyExact is true, it reads patterns and their exceptions as a server does that ignores letter case.
func (p *Policy) grant(r *Request, matches []match, onlyExact bool) (*Rule, Reason) {
	var granted, nearest, selfOnly *Rule
	reason := MissingScope
	for _, m := range matches {
		if onlyExact && !m.exact {
			continue
		}
		if m.require != nil && !m.require.excepts(r, onlyExact) {
			return m.require, unlessAnonymous(r, p.unmet(r.Subject, &m.require.Condition))
		}
		if nearest == nil && m.grant != nil {
			// Only the most specific grant can open an endpoint to all, or to all who sign in.
			if nearest = m.grant; m.open != nil && (m.open.Kind == KindPublic || r.Subject.ID != "") {
				granted = m.open
			}
		}
		if granted == nil {
			granted = first(&m.byRole, r.Subject.Roles)
		}
		if granted == nil {
			granted = first(&m.byPermission, r.Subject.Permissions)
		}
		if m.byRole.value != nil {
			reason = InsufficientRole
		}
		for _, rule := range m.ownerTests() {
			if selfOnly == nil && !rule.excepts(r, onlyExact) {
				selfOnly = rule
			}
		}
	}
	switch {
	case granted != nil:
		return granted, ""
	case selfOnly != nil && p.HasPermission(r.Subject, Admin):
		return selfOnly, ""
	case nearest != nil:
		return nearest, unlessAnonymous(r, reason)
	case selfOnly != nil:
		return selfOnly, unlessAnonymous(r, InsufficientRole)
	}
	return nil, NoRule
}

func unlessAnonymous(r *Request, reason Reason) Reason {
	if r.Subject.ID == "" {
		return Unauthenticated
	}
	return reason
}

// unmet is empty if the subject meets the condition, and otherwise names the first thing that it lacks.
func (p *Policy) unmet(s Subject, c *Condition) Reason {
	switch {
	case c.Role != "" && !p.HasRole(s, c.Role):
		return InsufficientRole
	case c.Permission != "" && !p.HasPermission(s, c.Permission):
		return MissingScope
	}
	for i := range c.All {
		if reason := p.unmet(s, &c.All[i]); reason != "" {
			return reason
		}
	}
	var reason Reason
	for i := range slices.Backward(c.Any) {
		if reason = p.unmet(s, &c.Any[i]); reason == "" {
			break
		}
	}
	return reason
}

// HasRole reports whether a signed-in subject holds or inherits a role.
func (p *Policy) HasRole(s Subject, role string) bool {
	return s.ID != "" && slices.ContainsFunc(s.Roles, func(held string) bool {
		return held == role || p.roles[held] != nil && p.roles[held].roles[role]
	})
}

// HasPermission reports whether a signed-in subject holds a permission, directly or by a role.
func (p *Policy) HasPermission(s Subject, permission string) bool {
	byRole := func(held string) bool { return p.roles[held] != nil && p.roles[held].confers(permission) }
	return s.ID != "" && (scopeConfers(permission) && slices.Contains(s.Permissions, permission) || slices.ContainsFunc(s.Roles, byRole))
}

func scopeConfers(permission string) bool { return permission != Admin && permission != Everything }

// Matching lists the rules that bear on a request, the most specific first. It decides nothing.
func (p *Policy) Matching(method, path string) []*Rule {
	r := Request{Method: strings.ToUpper(method), Path: path}
	var rules []*Rule
	for _, m := range p.root.match(nil, r.Method, trimPath(path), anyForm) {
		for _, rule := range m.rules {
			if !rule.excepts(&r, true) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}
