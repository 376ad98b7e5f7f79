package reconcile

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// heirs gives the roles and permissions that each role includes directly.
type heirs map[string][]access.Requirement

// inheritance keeps the links of a hierarchy that every entry obeys. A policy has one hierarchy for all
// its rules, whereas in code another service, or a check that ignores the hierarchy, may not obey it.
func inheritance(entries []*entry, hierarchy []matrix.Inheritance) heirs {
	h := heirs{}
	for _, link := range hierarchy {
		for _, lower := range []access.Requirement{access.Role(link.Includes), access.Permission(link.Includes)} {
			named, obeyed := false, true
			for _, e := range entries {
				if names(e.admits, lower) {
					named, obeyed = true, obeyed && e.admits.Includes(access.Role(link.Role), lower)
				}
			}
			if named && obeyed && !h.reaches(lower, link.Role) {
				h[link.Role] = append(h[link.Role], lower)
			}
		}
	}
	return h
}

func names(r, grant access.Requirement) bool {
	return r.Equal(grant) || slices.ContainsFunc(r.Parts(), func(part access.Requirement) bool { return names(part, grant) })
}

// reaches reports whether from is the role, or includes it. A policy refuses a circle.
func (h heirs) reaches(from access.Requirement, role string) bool {
	return slices.ContainsFunc(from.Roles(), func(name string) bool {
		return name == role || slices.ContainsFunc(h[name], func(next access.Requirement) bool { return h.reaches(next, role) })
	})
}

func (h heirs) of(role string) access.Requirement { return access.All(h[role]...) }

// grant reports whether a role has an entry through something that it includes.
func (h heirs) grant(role string, e *entry) bool {
	return slices.ContainsFunc(h[role], func(lower access.Requirement) bool { return names(e.admits, lower) })
}
