// Package access is the algebra of requirements: what a caller must be or hold
// to reach an endpoint. It depends on nothing else in whocan.
package access

import (
	"slices"
	"strings"
)

// Kind tells the forms of a Requirement apart.
type Kind uint8

// The zero Kind is KindUnknown, so an unset requirement never reads as protected.
const (
	KindUnknown Kind = iota
	KindPublic
	KindAuthenticated
	KindRole
	KindPermission
	KindDeny
	KindAll
	KindAny
)

// A Requirement is an immutable condition on the caller. Build one with the
// functions of this package, which keep it flat, sorted and free of redundancy.
type Requirement struct {
	kind  Kind
	name  string // The role, the permission, or the reason for an unknown.
	parts []Requirement
}

// Public admits every caller.
func Public() Requirement { return Requirement{kind: KindPublic} }

// Authenticated admits every signed-in caller.
func Authenticated() Requirement { return Requirement{kind: KindAuthenticated} }

// Role admits signed-in callers who have the role.
func Role(name string) Requirement { return Requirement{kind: KindRole, name: name} }

// Permission admits signed-in callers who hold the permission.
func Permission(name string) Requirement { return Requirement{kind: KindPermission, name: name} }

// Deny admits nobody.
func Deny() Requirement { return Requirement{kind: KindDeny} }

// Unknown stands for a condition that could not be resolved, and says why.
func Unknown(reason string) Requirement { return Requirement{kind: KindUnknown, name: reason} }

// All admits the callers that every part admits. With no parts it is Public.
func All(parts ...Requirement) Requirement { return combine(KindAll, parts) }

// Any admits the callers that some part admits. With no parts it is Deny.
func Any(parts ...Requirement) Requirement { return combine(KindAny, parts) }

func combine(kind Kind, parts []Requirement) Requirement {
	neutral, absorbing := Public(), Deny()
	covers := Requirement.Implies
	if kind == KindAny {
		neutral, absorbing = absorbing, neutral
		covers = func(a, b Requirement) bool { return b.Implies(a) }
	}
	var flat []Requirement
	for _, p := range parts {
		switch p.kind {
		case absorbing.kind:
			return absorbing
		case neutral.kind:
		case kind:
			flat = append(flat, p.parts...)
		default:
			flat = append(flat, p)
		}
	}
	slices.SortFunc(flat, compare)
	var kept []Requirement
	for _, p := range flat {
		if slices.ContainsFunc(kept, func(k Requirement) bool { return covers(k, p) }) {
			continue
		}
		kept = slices.DeleteFunc(kept, func(k Requirement) bool { return covers(p, k) })
		kept = append(kept, p)
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return Requirement{kind: kind, parts: kept}
}

// compare orders requirements for printing, with unknowns last.
func compare(a, b Requirement) int {
	if a.kind != b.kind {
		return int(a.kind-1) - int(b.kind-1)
	}
	if c := strings.Compare(a.name, b.name); c != 0 {
		return c
	}
	return slices.CompareFunc(a.parts, b.parts, compare)
}

// Kind returns the outermost form of r.
func (r Requirement) Kind() Kind { return r.kind }

// Parts lists the operands of an All or an Any, and is empty for the other forms.
func (r Requirement) Parts() []Requirement { return slices.Clone(r.parts) }

// Equal reports whether r and other are written alike.
func (r Requirement) Equal(other Requirement) bool { return compare(r, other) == 0 }

// Roles lists the roles that r names, sorted.
func (r Requirement) Roles() []string { return r.names(KindRole) }

// Permissions lists the permissions that r names, sorted.
func (r Requirement) Permissions() []string { return r.names(KindPermission) }

// Reasons lists why parts of r are unknown, sorted.
func (r Requirement) Reasons() []string { return r.names(KindUnknown) }

func (r Requirement) names(kind Kind) []string {
	if r.kind == kind {
		return []string{r.name}
	}
	names := []string{}
	for _, p := range r.parts {
		names = append(names, p.names(kind)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Replace returns r with each role, permission and unknown passed through f.
func (r Requirement) Replace(f func(leaf Requirement) Requirement) Requirement {
	switch r.kind {
	case KindRole, KindPermission, KindUnknown:
		return f(r)
	case KindAll, KindAny:
		parts := make([]Requirement, len(r.parts))
		for i, p := range r.parts {
			parts[i] = p.Replace(f)
		}
		return combine(r.kind, parts)
	default:
		return r
	}
}

// String prints r as reports do: "authenticated and (role(A) or role(B))".
func (r Requirement) String() string {
	if r.Level() != LevelRestricted {
		return r.Brief()
	}
	return "authenticated and " + r.operand(KindAll)
}

// Brief is String without the sign-in that a role or permission implies.
func (r Requirement) Brief() string {
	switch r.kind {
	case KindPublic:
		return "public"
	case KindAuthenticated:
		return "authenticated"
	case KindRole:
		return "role(" + r.name + ")"
	case KindPermission:
		return "permission(" + r.name + ")"
	case KindDeny:
		return "denied"
	case KindAll, KindAny:
		words := make([]string, len(r.parts))
		for i, p := range r.parts {
			words[i] = p.operand(r.kind)
		}
		if words = slices.Compact(words); len(words) == 1 {
			return r.parts[0].Brief()
		} else if r.kind == KindAll {
			return strings.Join(words, " and ")
		}
		return strings.Join(words, " or ")
	default:
		return "unknown"
	}
}

func (r Requirement) operand(of Kind) string {
	brief := r.Brief()
	// Several unknown parts read as one.
	if len(r.parts) > 0 && r.kind != of && brief != "unknown" {
		return "(" + brief + ")"
	}
	return brief
}
