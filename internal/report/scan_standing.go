package report

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A standing is an endpoint's level, except that public ones that no rule covers stand apart.
type standing string

const (
	standingOmitted standing = "omitted"
	standingUnknown          = standing(access.LevelUnknown)
)

func standingOf(e *matrix.Endpoint) standing {
	if assess.OpenByOmission(e) {
		return standingOmitted
	}
	return standing(e.Requirement.Level())
}

func withStanding(endpoints []*matrix.Endpoint, wanted standing) []*matrix.Endpoint {
	return slices.DeleteFunc(slices.Clone(endpoints), func(e *matrix.Endpoint) bool { return standingOf(e) != wanted })
}

// A share is the endpoints of one standing.
type share struct {
	Standing standing
	Label    string
	// Before counts the endpoints of the earlier shares.
	Before, Count int
}

// shares lists those that have endpoints, the most worrying first.
func shares(endpoints []matrix.Endpoint) []share {
	counts := map[standing]int{}
	for i := range endpoints {
		counts[standingOf(&endpoints[i])]++
	}
	var list []share
	before := 0
	for _, s := range []share{
		{Standing: standingOmitted, Label: "open with no rule"},
		{Standing: standingUnknown, Label: "unknown"},
		{Standing: standing(access.LevelPublic), Label: "public on purpose"},
		{Standing: standing(access.LevelAuthenticated), Label: "for anyone signed in"},
		{Standing: standing(access.LevelRestricted), Label: "restricted"},
		{Standing: standing(access.LevelDenied), Label: "denied to all"},
	} {
		if s.Before, s.Count = before, counts[s.Standing]; s.Count > 0 {
			list, before = append(list, s), before+s.Count
		}
	}
	return list
}
