package assess

import (
	"cmp"
	"maps"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Outliers are the controllers that are not guarded as the rest of their service is. A library's are left out.
type Outliers struct {
	// Departing ask for a sign-in, or for a role, in another way than most.
	Departing []Departing
	// Unguarded have public endpoints alone, those with the most that no rule covers first.
	Unguarded []Unguarded
}

// A Departing controller Uses other mechanisms for the job that the Prevailing one does elsewhere.
type Departing struct {
	Controller *Controller
	Uses       []string
	Prevailing string
}

// An Unguarded controller has no authorization at all. Omitted counts the endpoints that it did not choose to open.
type Unguarded struct {
	Controller *Controller
	Omitted    int
}

func outliers(controllers []Controller) Outliers {
	var o Outliers
	var services []string
	guarded := map[string][]*Controller{}
	for i := range controllers {
		c := &controllers[i]
		switch {
		case c.Name == "" || !slices.ContainsFunc(c.Endpoints, func(e *matrix.Endpoint) bool { return !e.Supplied }):
		case len(c.Uses) > 0:
			if guarded[c.Service] = append(guarded[c.Service], c); len(guarded[c.Service]) == 1 {
				services = append(services, c.Service)
			}
		case !slices.ContainsFunc(c.Endpoints, func(e *matrix.Endpoint) bool { return e.Requirement.Level() != access.LevelPublic }):
			omitted := slices.DeleteFunc(slices.Clone(c.Endpoints), func(e *matrix.Endpoint) bool { return !OpenByOmission(e) })
			o.Unguarded = append(o.Unguarded, Unguarded{c, len(omitted)})
		}
	}
	slices.SortStableFunc(o.Unguarded, func(a, b Unguarded) int { return cmp.Compare(b.Omitted, a.Omitted) })
	for _, service := range services {
		o.Departing = slices.Concat(o.Departing, departing(guarded[service], access.LevelRestricted), departing(guarded[service], access.LevelAuthenticated))
	}
	return o
}

// departing looks at the controllers with guards of one level. If three in four use one mechanism, it gives the rest.
func departing(guarded []*Controller, level access.Level) []Departing {
	var peers []*Controller
	users, uses := map[string]int{}, map[*Controller][]string{}
	for _, c := range guarded {
		for _, e := range c.Endpoints {
			for _, g := range guards(e) {
				if g.Requirement.Level() == level && !slices.Contains(uses[c], g.Pattern) {
					users[g.Pattern], uses[c] = users[g.Pattern]+1, append(uses[c], g.Pattern)
				}
			}
		}
		if len(uses[c]) > 0 {
			peers = append(peers, c)
		}
	}
	if len(peers) == 0 {
		return nil
	}
	prevailing := slices.MaxFunc(slices.Sorted(maps.Keys(users)), func(a, b string) int { return cmp.Compare(users[a], users[b]) })
	var found []Departing
	for _, c := range peers {
		if 4*users[prevailing] >= 3*len(peers) && c.Uses[prevailing] == 0 {
			found = append(found, Departing{c, uses[c], prevailing})
		}
	}
	return found
}
