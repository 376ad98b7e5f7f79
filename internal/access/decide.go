package access

import "slices"

// Level is the coarse verdict on an endpoint, spelt as in reports.
type Level string

// The levels, from the weakest to the strongest.
const (
	LevelPublic        Level = "public"
	LevelUnknown       Level = "unknown"
	LevelAuthenticated Level = "authenticated"
	LevelRestricted    Level = "restricted"
	LevelDenied        Level = "denied"
)

// Levels lists every level, from the weakest to the strongest.
func Levels() []Level {
	return []Level{LevelPublic, LevelUnknown, LevelAuthenticated, LevelRestricted, LevelDenied}
}

// LevelNames is Levels as plain text.
func LevelNames() (names []string) {
	for _, level := range Levels() {
		names = append(names, string(level))
	}
	return names
}

// Protected reports whether anonymous callers are known to be turned away.
func (l Level) Protected() bool {
	return l == LevelAuthenticated || l == LevelRestricted || l == LevelDenied
}

// Level gives the verdict that r proves. An unknown part adds nothing to it:
// All keeps its known parts, and Any with an unknown part is unknown.
func (r Requirement) Level() Level {
	switch {
	case r.kind == KindDeny:
		return LevelDenied
	case r.Admits(Caller{}) == Yes:
		return LevelPublic
	case r.Admits(Caller{}) == Maybe:
		return LevelUnknown
	case r.Admits(Caller{SignedIn: true}) == No:
		return LevelRestricted
	}
	return LevelAuthenticated
}

// Partial reports whether r is protected and has an unknown part too, so that
// the endpoint may need more than its level says.
func (r Requirement) Partial() bool {
	return r.Level().Protected() && len(r.Reasons()) > 0
}

// A Caller is someone to try against a requirement. The zero Caller is anonymous.
type Caller struct {
	SignedIn    bool
	Roles       []string
	Permissions []string
}

// An Answer says whether a caller is admitted.
type Answer uint8

// The answers, in an order that makes All a minimum and Any a maximum.
const (
	No Answer = iota
	Maybe
	Yes
)

// Admits tries a caller against r. The answer is Maybe if it rests on an unknown.
func (r Requirement) Admits(c Caller) Answer {
	admitted := false
	switch r.kind {
	case KindUnknown:
		return Maybe
	case KindAll:
		answer := Yes
		for _, p := range r.parts {
			answer = min(answer, p.Admits(c))
		}
		return answer
	case KindAny:
		answer := No
		for _, p := range r.parts {
			answer = max(answer, p.Admits(c))
		}
		return answer
	case KindPublic:
		admitted = true
	case KindAuthenticated:
		admitted = c.SignedIn
	case KindRole:
		admitted = c.SignedIn && slices.Contains(c.Roles, r.name)
	case KindPermission:
		admitted = c.SignedIn && slices.Contains(c.Permissions, r.name)
	case KindDeny:
	}
	if admitted {
		return Yes
	}
	return No
}

// Implies reports whether other admits every caller that r admits, which is to
// say that r is at least as strict. Unknowns with one reason count as one condition.
func (r Requirement) Implies(other Requirement) bool {
	return implies([]Requirement{r}, nil, other)
}

// Stricter reports whether other admits every caller that r does, and more.
func (r Requirement) Stricter(other Requirement) bool { return r.Implies(other) && !other.Implies(r) }

// Includes reports whether, as far as r goes, whoever holds the role or permission higher gains nothing from lower.
func (r Requirement) Includes(higher, lower Requirement) bool {
	return r.Replace(func(leaf Requirement) Requirement {
		if leaf.Equal(lower) {
			return Any(lower, higher)
		}
		return leaf
	}).Implies(r)
}

// implies tries each least way of satisfying all of pending, having already
// taken the leaves in held, and reports whether every one satisfies goal.
func implies(pending, held []Requirement, goal Requirement) bool {
	if goal.heldBy(held) {
		return true
	}
	if len(pending) == 0 {
		return false
	}
	first, rest := pending[0], pending[1:]
	switch first.kind {
	case KindDeny:
		return true
	case KindAll:
		return implies(slices.Concat(first.parts, rest), held, goal)
	case KindAny:
		return !slices.ContainsFunc(first.parts, func(p Requirement) bool {
			return !implies(append([]Requirement{p}, rest...), held, goal)
		})
	default:
		return implies(rest, append(slices.Clip(held), first), goal)
	}
}

func (r Requirement) heldBy(held []Requirement) bool {
	switch r.kind {
	case KindPublic:
		return true
	case KindAll:
		return !slices.ContainsFunc(r.parts, func(p Requirement) bool { return !p.heldBy(held) })
	case KindAny:
		return slices.ContainsFunc(r.parts, func(p Requirement) bool { return p.heldBy(held) })
	case KindAuthenticated:
		return slices.ContainsFunc(held, func(h Requirement) bool {
			return h.kind == KindAuthenticated || h.kind == KindRole || h.kind == KindPermission
		})
	default:
		return slices.ContainsFunc(held, r.Equal)
	}
}
