package assess

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Isolation says how administration is kept apart from the rest of an application.
type Isolation struct {
	// Endpoints counts the administrative ones.
	Endpoints int
	// Mechanisms guard administration and admit no ordinary caller elsewhere.
	Mechanisms []string
	// Roles and permissions that ordinary endpoints do not ask for, or that are named for administration.
	Roles []string
	// Portals are the path prefixes below which most endpoints are kept from ordinary callers.
	Portals []Portal
	// Escapes are the administrative endpoints that nothing is known to keep apart.
	Escapes []Escape
}

// Isolated reports whether any administrative endpoint is kept apart.
func (i Isolation) Isolated() bool { return len(i.Escapes) < i.Endpoints }

// A Portal is a part of a service's paths that is given to administration.
type Portal struct {
	Service, Prefix     string
	Endpoints, Isolated int
}

// An Escape is an administrative endpoint that an ordinary caller may reach.
type Escape struct {
	Endpoint *matrix.Endpoint
	// Deliberate is true if the application opened it in so many words, as it must a sign-in page.
	Deliberate bool
}

var (
	// An area that is surely named for administration is that however it is guarded. The
	// specification's other words also name pages of ordinary users, so their areas must show it.
	surelyAdmin = lazyregexp.New(`^(super|sys)?admin(s|istration|istrator)?$`)
	adminGrant  = lazyregexp.New(`(?i)admin|super[-_ ]?user|(^|[^a-z])root$|^(system|` + strings.Join(frameworks.Words().AdminGrants, "|") + `)$`)
)

// An area is the administrative endpoints of one path prefix or one controller.
type area struct {
	service, name string
	portal, sure  bool
}

func areaOf(e *matrix.Endpoint) (area, bool) {
	named := func(text string) (found, sure bool) {
		words := wordsOf(text)
		sure = slices.ContainsFunc(words, surelyAdmin().MatchString)
		return sure || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(adminKeywords, word) }), sure
	}
	segments := strings.Split(e.Route, "/")
	for i, segment := range segments {
		if found, sure := named(segment); found && !strings.Contains(segment, "{") {
			return area{e.Service, strings.Join(segments[:i+1], "/"), true, sure}, true
		}
	}
	found, sure := named(e.Controller)
	return area{e.Service, e.Controller, false, sure}, found
}

func isolation(endpoints []matrix.Endpoint, mechanisms []Mechanism) Isolation {
	var areas []area
	members, administrative := map[area][]*matrix.Endpoint{}, map[*matrix.Endpoint]bool{}
	for i := range endpoints {
		e := &endpoints[i]
		if a, ok := areaOf(e); ok {
			if members[a], administrative[e] = append(members[a], e), true; len(members[a]) == 1 {
				areas = append(areas, a)
			}
		}
	}
	ordinary, isOrdinary := ordinaryCaller(endpoints, administrative)
	general := generalMechanisms(mechanisms, administrative, ordinary)
	// A guard of its own that only asks for a sign-in is not shown to refuse those who signed in elsewhere.
	apart := func(e *matrix.Endpoint) bool { return e.Requirement.Admits(ordinary) == access.No }
	var found Isolation
	patterns, roles := map[string]bool{}, map[string]bool{}
	for _, a := range areas {
		escaping := slices.DeleteFunc(slices.Clone(members[a]), apart)
		total, isolated := len(members[a]), len(members[a])-len(escaping)
		mostly := 2*isolated > total
		if !mostly && !a.sure {
			continue
		}
		if found.Endpoints += total; a.portal && mostly && total > 1 {
			found.Portals = append(found.Portals, Portal{a.service, a.name, total, isolated})
		}
		for _, e := range escaping {
			found.Escapes = append(found.Escapes, Escape{e, e.Explicit && e.Requirement.Level() == access.LevelPublic})
		}
		for _, e := range members[a] {
			for _, g := range guards(e) {
				if !general[g.Pattern] && g.Requirement.Admits(ordinary) == access.No {
					patterns[g.Pattern] = true
				}
			}
			for _, g := range grantsOf(e.Requirement) {
				if !isOrdinary[g] {
					roles[g.name] = true
				}
			}
		}
	}
	found.Mechanisms, found.Roles = slices.Sorted(maps.Keys(patterns)), slices.Sorted(maps.Keys(roles))
	return found
}

// ordinaryCaller holds all that the other endpoints ask for, except what is named for administration.
func ordinaryCaller(endpoints []matrix.Endpoint, administrative map[*matrix.Endpoint]bool) (access.Caller, map[grant]bool) {
	caller, held := access.Caller{SignedIn: true}, map[grant]bool{}
	for i := range endpoints {
		if administrative[&endpoints[i]] {
			continue
		}
		for _, g := range grantsOf(endpoints[i].Requirement) {
			switch {
			case held[g] || adminGrant().MatchString(g.name):
				continue
			case g.permission:
				caller.Permissions = append(caller.Permissions, g.name)
			default:
				caller.Roles = append(caller.Roles, g.name)
			}
			held[g] = true
		}
	}
	return caller, held
}

// generalMechanisms finds those that let an ordinary caller into some ordinary endpoint.
func generalMechanisms(mechanisms []Mechanism, administrative map[*matrix.Endpoint]bool, ordinary access.Caller) map[string]bool {
	general := map[string]bool{}
	for _, m := range mechanisms {
		if slices.ContainsFunc(m.Behaviors, func(b Behavior) bool {
			return !administrative[b.Endpoint] && b.Requirement.Admits(ordinary) != access.No
		}) {
			general[m.Pattern] = true
		}
	}
	return general
}
