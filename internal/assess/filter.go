package assess

import (
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// The names of the two callers who hold no role.
const (
	Anonymous = "anonymous"
	SignedIn  = "authenticated"
)

// A Filter narrows the rows that a report shows. The zero Filter keeps them all.
type Filter struct {
	// Roles is what the caller holds, spelt as the application does where it names them.
	Roles []string
	// Caller is nil if rows are not filtered by who can call them.
	Caller *access.Caller
	// Unnamed are the roles asked for that no endpoint names.
	Unnamed []string
	// Levels is empty if rows are not filtered by their verdict.
	Levels []access.Level
}

// NewFilter keeps the endpoints with one of the levels that a caller holding all
// the roles or permissions can call. Case and a ROLE_ prefix are tolerated.
func NewFilter(endpoints []matrix.Endpoint, roles []string, levels []access.Level) Filter {
	f := Filter{Levels: levels}
	if len(roles) == 0 {
		return f
	}
	known := Grants(endpoints)
	f.Caller = &access.Caller{}
	for _, role := range splitLists(roles, known) {
		if strings.EqualFold(role, Anonymous) {
			f.Roles = append(f.Roles, Anonymous)
			continue
		}
		f.Caller.SignedIn = true
		names := spellings(role, known)
		f.Caller.Roles = append(f.Caller.Roles, names...)
		if len(names) == 0 {
			names = []string{role}
			if !strings.EqualFold(role, SignedIn) {
				f.Unnamed = append(f.Unnamed, role)
			}
		}
		f.Roles = append(f.Roles, names...)
	}
	f.Caller.Permissions = f.Caller.Roles
	return f
}

// splitLists reads "A,B" as two roles, unless the application has one of that name.
func splitLists(roles, known []string) []string {
	var split []string
	for _, role := range roles {
		if slices.Contains(known, role) {
			split = append(split, role)
			continue
		}
		for name := range strings.SplitSeq(role, ",") {
			if name = strings.TrimSpace(name); name != "" {
				split = append(split, name)
			}
		}
	}
	return split
}

// spellings finds the names that role stands for. An exact one wins, since an
// application may well tell "admin" from "ADMIN".
func spellings(role string, known []string) []string {
	if slices.Contains(known, role) {
		return []string{role}
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return frameworks.FoldRole(name) != frameworks.FoldRole(role) })
}

// Grants lists every role and permission that some endpoint names, sorted.
func Grants(endpoints []matrix.Endpoint) []string {
	names := map[string]bool{}
	for i := range endpoints {
		r := endpoints[i].Requirement
		for _, name := range slices.Concat(r.Roles(), r.Permissions()) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Active reports whether f can leave a row out.
func (f Filter) Active() bool { return f.Caller != nil || len(f.Levels) > 0 }

// Keeps says whether e is shown: Yes, No, or Maybe if that rests on an unknown.
func (f Filter) Keeps(e *matrix.Endpoint) access.Answer {
	if len(f.Levels) > 0 && !slices.Contains(f.Levels, e.Requirement.Level()) {
		return access.No
	}
	if f.Caller == nil {
		return access.Yes
	}
	return e.Requirement.Admits(*f.Caller)
}

// LevelNames lists the words that LevelsNamed understands.
func LevelNames() []string { return append(access.LevelNames(), "protected", "unprotected") }

// LevelsNamed returns the levels that a word stands for, or none.
func LevelsNamed(word string) []access.Level {
	word = strings.ToLower(strings.TrimSpace(word))
	return slices.DeleteFunc(access.Levels(), func(level access.Level) bool {
		return word != string(level) && word != Authorization(level)
	})
}

// Authorization is the specification's word for a level: "protected" or "unprotected".
func Authorization(level access.Level) string {
	if level.Protected() {
		return "protected"
	}
	return "unprotected"
}
