package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
)

func (r *reader) failAt(line, column int, format string, args ...any) {
	r.Fail(&document.Node{Line: line, Column: column}, format, args...)
}

func (r *reader) compile() {
	roles := r.policy.Roles()
	for _, role := range roles {
		if !r.inherit(role, nil) {
			r.failAt(role.Line, role.Column, "%s inherits more than %d roles", role.Name, maxInherited)
			break
		}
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
	rivals, a := map[string][]*Rule{}, &arena{}
	for _, rule := range r.policy.rules {
		s := r.policy.root.slot(a, rule.Pattern)
		if rule.Kind.Grants() && s.grant == nil && s.require == nil {
			r.checkOrder(rule, rivals)
		}
		s.rules, s.limited = append(s.rules, rule), s.limited || !rule.Kind.Grants()
		s.excepting = s.excepting || len(rule.Except) > 0
		switch rule.Kind {
		case KindPublic, KindAuthenticated:
			if s.open != nil && s.open.Kind != rule.Kind {
				r.failAt(rule.Line, rule.Column, "%s is ambiguous: it is %s here and %s on line %d; keep one", rule.Pattern, rule.Kind, s.open.Kind, s.open.Line)
			}
			s.open = cmp.Or(s.open, rule)
		case KindRole:
			a.index(&s.byRole, rule, heirs[rule.Holder]...)
		case KindPermission:
			a.index(&s.byRole, rule, holders[rule.Holder]...)
			if rule.Holder != Admin {
				a.index(&s.byRole, rule, holders[Everything]...)
			}
			if scopeConfers(rule.Holder) {
				a.index(&s.byPermission, rule, rule.Holder)
			}
		case KindRequire:
			if s.require != nil {
				r.failAt(rule.Line, rule.Column, "%s is ambiguous: line %d requires something else of it; join the two with all or any", rule.Pattern, s.require.Line)
			}
			s.require = rule
		case KindDeny:
			s.deny = append(s.deny, rule)
		case KindCriticalDeny:
			a.index(&s.criticalDeny, rule, heirs[rule.Holder]...)
		case KindSelfOnly:
			s.selfOnly = append(s.selfOnly, rule)
		}
		if rule.Kind.Grants() && rule.Kind != KindRequire {
			s.grant = cmp.Or(s.grant, rule)
		}
	}
}

// index files a rule under each name that has none yet.
func (a *arena) index(rules *table[Rule], rule *Rule, names ...string) {
	for _, name := range names {
		rules.add(a.key(name), rule)
	}
}

// maxInherited bounds the roles that one role holds, since each keeps a list of them.
const maxInherited = 1000

// inherit works out all that a role holds, or returns false if that is too much. The trail is the chain of heirs that led to it.
func (r *reader) inherit(role *Role, trail []string) bool {
	if i := slices.Index(trail, role.Name); i >= 0 {
		r.failAt(role.Line, role.Column, "roles inherit in a circle: %s -> %s", strings.Join(trail[i:], " -> "), role.Name)
	}
	if role.roles != nil {
		return true
	}
	role.roles, role.permissions = map[string]bool{role.Name: true}, map[string]bool{}
	for _, permission := range role.Permissions {
		role.permissions[permission] = true
	}
	for _, name := range role.Inherits {
		parent := r.policy.roles[name]
		if len(trail) >= maxInherited || !r.inherit(parent, append(trail, role.Name)) {
			return false
		}
		maps.Copy(role.roles, parent.roles)
		maps.Copy(role.permissions, parent.permissions)
	}
	return len(role.roles) <= maxInherited+1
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
