package reconcile

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/policy"
)

// conditionOf keeps the roles and permissions of a requirement. Any other part demands nothing.
func conditionOf(r access.Requirement) policy.Condition {
	var parts []policy.Condition
	for _, part := range r.Parts() {
		parts = append(parts, conditionOf(part))
	}
	switch r.Kind() {
	case access.KindRole:
		return policy.Condition{Role: r.Roles()[0]}
	case access.KindPermission:
		return policy.Condition{Permission: r.Permissions()[0]}
	case access.KindAny:
		return policy.Condition{Any: parts}
	}
	return policy.Condition{All: parts}
}

func admitted(r access.Requirement, s policy.Subject) bool {
	return r.Admits(access.Caller{SignedIn: true, Roles: s.Roles, Permissions: s.Permissions}) == access.Yes
}

// asCodeSees gives a caller whatever the policy says that its roles bring, as far as the code asks about it.
func asCodeSees(p *policy.Policy, s policy.Subject, needs access.Requirement) access.Caller {
	return access.Caller{
		SignedIn:    s.ID != "",
		Roles:       slices.DeleteFunc(needs.Roles(), func(role string) bool { return !p.HasRole(s, role) }),
		Permissions: slices.DeleteFunc(needs.Permissions(), func(permission string) bool { return !p.HasPermission(s, permission) }),
	}
}

func describe(s policy.Subject) string {
	var held []string
	for _, role := range s.Roles {
		held = append(held, "role("+role+")")
	}
	for _, permission := range s.Permissions {
		held = append(held, "permission("+permission+")")
	}
	switch {
	case s.ID == "":
		return "an anonymous caller"
	case len(held) == 0:
		return "any signed-in caller"
	}
	return "a caller with " + strings.Join(held, " and ")
}
