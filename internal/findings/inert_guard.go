package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// inertGuard reports guards that are declared but never run, once for each cause.
var inertGuard = Rule{
	ID:          "inert-guard",
	Title:       "Guards that never run",
	Description: "A guard is declared on an endpoint but never runs, so the code looks better protected than it is.",
	Help:        "Make the guard run, or remove it so that nobody relies on it.",
	Run:         findInertGuards,
}

type endpointID struct{ service, method, route string }

// A guardUse is a guard's pattern at one place, on one endpoint.
type guardUse struct {
	target   assess.Target
	location matrix.Location
}

func findInertGuards(pass *Pass) {
	if len(pass.Result.Inert) == 0 {
		return
	}
	rows := weakestRows(pass.services)
	patterns := map[guardUse][]string{}
	for _, g := range pass.Result.Inert {
		h := hit{
			service: g.Service, target: assess.Target{Method: g.Method, Path: g.Route}, location: g.Location,
			severity: High, confidence: High, weight: knownCause, cause: []string{g.Reason},
			describe: func(hits []hit) account { return describeInert(hits, patterns, g.Reason) },
		}
		use := guardUse{h.target, g.Location}
		patterns[use] = append(patterns[use], g.Pattern)
		if h.row = rows[endpointID{g.Service, g.Method, g.Route}]; h.row == nil {
			h.row = rows[endpointID{g.Service, matrix.AnyMethod, g.Route}]
		}
		if h.row != nil {
			h.severity, h.row.explained = h.row.exposure(), true
		}
		// Of two endpoints that are equally exposed, one that writes is worse.
		if assess.Writes(g.Method) {
			h.weight++
		}
		pass.report(h)
	}
}

// weakestRows indexes the rows. Under AnyMethod it keeps the most exposed row of the route.
func weakestRows(services []*service) map[endpointID]*row {
	rows := map[endpointID]*row{}
	for _, s := range services {
		for _, r := range s.rows {
			for _, method := range []string{r.Method, matrix.AnyMethod} {
				if id := (endpointID{r.Service, method, r.Route}); rows[id] == nil || r.exposure() > rows[id].exposure() {
					rows[id] = r
				}
			}
		}
	}
	return rows
}

func describeInert(hits []hit, patternsAt map[guardUse][]string, reason string) (a account) {
	var patterns []string
	places := map[matrix.Location]bool{hits[0].location: true}
	for _, h := range hits {
		here := patternsAt[guardUse{h.target, h.location}]
		patterns = append(patterns, here...)
		if !places[h.location] {
			places[h.location] = true
			a.related = append(a.related, matrix.Step{Location: h.location, Note: here[0] + " on " + h.target.String()})
		}
	}
	slices.Sort(patterns)
	patterns = slices.Compact(patterns)
	names, verb, pronoun := strings.Join(patterns, ", "), "runs", "it"
	if len(patterns) > 1 {
		verb, pronoun = "run", "them"
	}
	a.message = fmt.Sprintf("%s never %s on %s: %s", names, verb, assess.Plural(len(targetsOf(hits)), "endpoint"), reason)
	a.fix = fmt.Sprintf("Put that right so that %s %s, or remove %s so that nobody relies on %[3]s.", names, verb, pronoun)
	return a
}
