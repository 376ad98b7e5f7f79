package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// inertGuard reports guards that are declared but never run, once for each cause.
// Severity follows what still protects the most exposed endpoint: high if nothing
// is known to, medium if sign-in does, and low if a role or a denial does.
var inertGuard = Rule{
	ID:          "inert-guard",
	Title:       "Guards that never run",
	Description: "A guard is declared on an endpoint but never runs, so the code looks better protected than it is.",
	Help:        "Make the guard run, or remove it so that nobody relies on it.",
	Run:         findInertGuards,
}

type endpointID struct{ service, method, route string }

func findInertGuards(pass *Pass) {
	if len(pass.Result.Inert) == 0 {
		return
	}
	severities := severitiesByEndpoint(pass.Result.Endpoints)
	severity := func(g matrix.InertGuard) Grade {
		if s, ok := severities[endpointID{g.Service, g.Method, g.Route}]; ok {
			return s
		}
		if s, ok := severities[endpointID{g.Service, matrix.AnyMethod, g.Route}]; ok {
			return s
		}
		return High
	}
	// Of two endpoints that are equally exposed, one that writes is worse.
	urgency := func(g matrix.InertGuard) int {
		if assess.Writes(g.Method) {
			return 2*int(severity(g)) + 1
		}
		return 2 * int(severity(g))
	}
	for _, group := range byCause(pass.Result.Inert) {
		slices.SortStableFunc(group, func(a, b matrix.InertGuard) int { return cmp.Compare(urgency(b), urgency(a)) })
		f := describeInert(group)
		f.Severity, f.Confidence = severity(group[0]), High
		pass.Report(f, group[0].Reason)
	}
}

// severitiesByEndpoint grades each row. Under AnyMethod it keeps the worst row of the route.
func severitiesByEndpoint(endpoints []matrix.Endpoint) map[endpointID]Grade {
	severities := map[endpointID]Grade{}
	for i := range endpoints {
		e, grade := &endpoints[i], Low
		switch level := e.Requirement.Level(); {
		case !level.Protected():
			grade = High
		case level == access.LevelAuthenticated:
			grade = Medium
		}
		for _, method := range []string{e.Method, matrix.AnyMethod} {
			id := endpointID{e.Service, method, e.Route}
			severities[id] = max(severities[id], grade)
		}
	}
	return severities
}

func byCause(inert []matrix.InertGuard) [][]matrix.InertGuard {
	var groups [][]matrix.InertGuard
	index := map[string]int{}
	for _, g := range inert {
		cause := assess.Fingerprint(g.Service, g.Reason)
		if _, ok := index[cause]; !ok {
			index[cause] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[cause]] = append(groups[index[cause]], g)
	}
	return groups
}

func describeInert(group []matrix.InertGuard) Finding {
	f := Finding{Service: group[0].Service, Location: group[0].Location}
	var patterns []string
	endpoints, places := map[assess.Target]bool{}, map[matrix.Location]bool{f.Location: true}
	for _, g := range group {
		if !slices.Contains(patterns, g.Pattern) {
			patterns = append(patterns, g.Pattern)
		}
		target := assess.Target{Method: g.Method, Path: g.Route}
		if !endpoints[target] {
			endpoints[target] = true
			f.Endpoints = append(f.Endpoints, target)
		}
		if !places[g.Location] {
			places[g.Location] = true
			f.Related = append(f.Related, matrix.Step{Location: g.Location, Note: g.Pattern + " on " + target.String()})
		}
	}
	slices.Sort(patterns)
	verb := "runs"
	if len(patterns) > 1 {
		verb = "run"
	}
	f.Message = fmt.Sprintf("%s never %s on %s: %s", strings.Join(patterns, ", "), verb, assess.Plural(len(f.Endpoints), "endpoint"), group[0].Reason)
	return f
}
