package reconcile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/whocan-dev/whocan/internal/spelling"
	"github.com/whocan-dev/whocan/policy"
)

// A Warning is a place in a valid policy that does not do what it seems to.
type Warning struct {
	Line, Column int
	Message      string
}

// Warnings finds dead rules, and names that are probably mistyped.
func Warnings(p *policy.Policy) []Warning {
	var warnings []Warning
	rules := p.Rules()
	for _, rule := range rules {
		if message := whyDead(p, rule, rules); message != "" {
			warnings = append(warnings, Warning{rule.Line, rule.Column, rule.Pattern.String() + " " + message})
		}
	}
	warnings = append(warnings, strayNames(p)...)
	slices.SortStableFunc(warnings, func(a, b Warning) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return warnings
}

// covers reports whether a rule applies to every request that matches the pattern.
func covers(rule *policy.Rule, p policy.Pattern) bool {
	return rule.Pattern.Covers(p) && !slices.ContainsFunc(rule.Except, p.Overlaps)
}

func whyDead(p *policy.Policy, rule *policy.Rule, rules []*policy.Rule) string {
	// A rule that covers this one also matches any example of it.
	for _, other := range p.Matching(rule.Pattern.Method, rule.Pattern.Example(rule.Pattern)) {
		if other == rule || !covers(other, rule.Pattern) {
			continue
		}
		if message := overruled(p, rule, other); message != "" {
			return fmt.Sprintf(message, other.Line)
		}
	}
	granted := func(other *policy.Rule) bool { return other.Kind.Grants() && other.Pattern.Overlaps(rule.Pattern) }
	if rule.Kind == policy.KindSelfOnly && !slices.ContainsFunc(rules, granted) {
		return "is self_only, but nothing grants it, so even its owner is refused"
	}
	return ""
}

// overruled says how a rule that covers another defeats it. The message takes the line of the first.
func overruled(p *policy.Policy, rule, other *policy.Rule) string {
	same := rule.Pattern.Covers(other.Pattern)
	listed := rule.Kind == policy.KindRole || rule.Kind == policy.KindPermission
	switch {
	case same && other.Kind == rule.Kind && other.Holder == rule.Holder && other.Claim == rule.Claim && other.Param == rule.Param &&
		cmp.Or(other.Line-rule.Line, other.Column-rule.Column) < 0:
		return "is already listed on line %d"
	case !rule.Kind.Grants():
	case other.Kind == policy.KindDeny:
		return "grants nothing: line %d denies it to everyone"
	case other.Kind == policy.KindCriticalDeny && rule.Kind == policy.KindRole && p.HasRole(policy.Subject{ID: "someone", Roles: []string{rule.Holder}}, other.Holder):
		return "grants nothing: line %d denies it to this role"
	case other.Kind == policy.KindRequire && rule.Kind != policy.KindRequire:
		return "grants nothing: the require on line %d replaces it"
	case same && listed && other.Kind == policy.KindPublic:
		return "restricts nothing: line %d makes it public"
	case same && listed && other.Kind == policy.KindAuthenticated:
		return "restricts nothing: line %d opens it to anyone who is signed in"
	case other.Kind != policy.KindSelfOnly || other.Holder != "":
	case len(rule.Pattern.Params()) == 0 && len(other.Pattern.Params()) > 0 && !other.Pattern.HasRest():
		return "also needs an owner, by the self_only on line %d; if it is another endpoint, list it there under except"
	case rule.Kind == policy.KindPublic:
		return "is not public: the self_only on line %d needs its owner"
	}
	return ""
}

// strayNames finds roles and permissions that stand in one place only, where a slip is likely.
func strayNames(p *policy.Policy) []Warning {
	var warnings []Warning
	var roles []string
	asked := map[string]bool{policy.Admin: true, policy.Everything: true}
	for _, role := range p.Roles() {
		roles = append(roles, role.Name)
	}
	for _, rule := range p.Rules() {
		if rule.Kind == policy.KindPermission {
			asked[rule.Holder] = true
		}
		for _, leaf := range rule.Condition.Leaves() {
			if asked[leaf.Permission] = true; leaf.Role != "" && !slices.Contains(roles, leaf.Role) {
				warnings = append(warnings, Warning{rule.Line, rule.Column, fmt.Sprintf("the role %q is not under roles%s", leaf.Role, perhaps(leaf.Role, roles))})
			}
		}
	}
	_, known := p.Names()
	known = append(slices.DeleteFunc(known, func(permission string) bool { return !asked[permission] }), policy.Admin)
	for _, role := range p.Roles() {
		for _, permission := range role.Permissions {
			if !asked[permission] {
				warnings = append(warnings, Warning{role.Line, role.Column, fmt.Sprintf("the permission %q of %s opens no endpoint%s", permission, role.Name, perhaps(permission, known))})
			}
		}
	}
	return warnings
}

func perhaps(word string, known []string) string {
	if nearest := spelling.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
