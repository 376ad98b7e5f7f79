package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// The kinds of viewpoint.
const (
	// asBase is one of the two callers who hold nothing.
	asBase       = "base"
	asRole       = "role"
	asPermission = "permission"
	// asAsked is the caller who holds all of several that --role names.
	asAsked = "asked"
)

var answerNames = [...]string{access.No: "no", access.Maybe: "maybe", access.Yes: "yes"}

// A viewpoint is a caller whose answers fill one column of the matrix. They are those of --role with its name.
type viewpoint struct {
	name, kind string
	filter     assess.Filter
}

// viewpoints lists the anonymous caller, the signed-in one, and then a holder of each role and of each permission.
func (s *Scan) viewpoints() []viewpoint {
	as := func(name, kind string, endpoints []matrix.Endpoint) viewpoint {
		return viewpoint{name, kind, assess.NewFilter(endpoints, []string{name}, nil)}
	}
	list := []viewpoint{as(assess.Anonymous, asBase, nil), as(assess.SignedIn, asBase, nil)}
	if len(s.Filter.Roles) > 1 {
		asked := s.Filter
		asked.Levels = nil
		list = append(list, viewpoint{strings.Join(asked.Roles, " + "), asAsked, asked})
	}
	// A filter reads endpoints to learn how a name is spelt, for which one that has the name is enough.
	naming := map[string]map[string][]matrix.Endpoint{asRole: {}, asPermission: {}}
	for i := range s.Endpoints {
		for _, role := range s.Endpoints[i].Requirement.Roles() {
			naming[asRole][role] = s.Endpoints[i : i+1]
		}
		for _, permission := range s.Endpoints[i].Requirement.Permissions() {
			naming[asPermission][permission] = s.Endpoints[i : i+1]
		}
	}
	// To a filter, a role and a permission of one name are one caller, and "anonymous" is no role.
	for _, kind := range []string{asRole, asPermission} {
		for _, name := range slices.Sorted(maps.Keys(naming[kind])) {
			if !strings.EqualFold(name, assess.Anonymous) && (kind == asRole || naming[asRole][name] == nil) {
				list = append(list, as(name, kind, naming[kind][name]))
			}
		}
	}
	return list
}
