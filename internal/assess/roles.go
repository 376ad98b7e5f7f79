package assess

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
)

var genericRoles = []string{"USER", "ADMIN", "GUEST", "ANONYMOUS"}

// Roles says which roles and permissions the protected endpoints ask for. Its lists are sorted.
type Roles struct {
	Used, Generic, DomainSpecific []string
	Permissions                   []string
	// Endpoints holds, for each role in use, the keys of the endpoints that name it.
	Endpoints map[string][]string
}

func roles(endpoints []matrix.Endpoint) Roles {
	r := Roles{Endpoints: map[string][]string{}}
	permissions := map[string]bool{}
	for i := range endpoints {
		e := &endpoints[i]
		if !e.Requirement.Level().Protected() {
			continue
		}
		for _, role := range e.Requirement.Roles() {
			r.Endpoints[role] = append(r.Endpoints[role], Key(e))
		}
		for _, permission := range e.Requirement.Permissions() {
			permissions[permission] = true
		}
	}
	r.Used = slices.Sorted(maps.Keys(r.Endpoints))
	r.Permissions = slices.Sorted(maps.Keys(permissions))
	for _, role := range r.Used {
		if slices.Contains(genericRoles, strings.ToUpper(role)) {
			r.Generic = append(r.Generic, role)
		} else {
			r.DomainSpecific = append(r.DomainSpecific, role)
		}
	}
	return r
}
