package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	// maxPerCause caps the endpoints listed under one cause.
	maxPerCause = 5
	seeMatrix   = " in the matrix below"
)

// writeAttention lists what a reader should look at first. Its lists of endpoints
// follow the filter; findings and stale overrides are about the whole application.
func writeAttention(p *page, s *Scan, rows []*matrix.Endpoint) {
	var unknown, omitted []*matrix.Endpoint
	reported := s.reported()
	for _, e := range rows {
		if e.Requirement.Level() == access.LevelUnknown {
			unknown = append(unknown, e)
		} else if assess.OpenByOmission(e) && !reported[idOf(e)] {
			omitted = append(omitted, e)
		}
	}
	if len(unknown)+len(omitted)+len(s.Findings)+len(s.StaleIgnores)+len(stale(s.Outcomes)) == 0 {
		return
	}
	p.heading(0, strong, "Needs attention")
	writeFindings(p, s)
	list := func(indent int, endpoints []*matrix.Endpoint, limit int) {
		p.pairs(indent, each(byUrgency(endpoints)[:min(len(endpoints), limit)], func(e *matrix.Endpoint) [2]cell {
			return [2]cell{{plain, name(s.Result, e)}, {faint, place(e.Location)}}
		}))
		p.more(indent, len(endpoints)-limit, seeMatrix)
	}
	if len(unknown) > 0 {
		p.heading(2, doubtful, fmt.Sprintf("Unknown, so not counted as protected (%d)", len(unknown)))
		capped(p, 4, byReason(unknown), maxListed, " reasons; --access unknown lists the endpoints", func(group []*matrix.Endpoint) {
			p.prose(4, plain, "Why: "+why(group[0].Requirement))
			list(6, group, maxPerCause)
		})
	}
	if len(omitted) > 0 {
		open := "Open"
		if len(omitted) < s.Assessment.Counts.Omitted && !s.Filter.Active() {
			open = "Also open"
		}
		p.heading(2, bad, fmt.Sprintf("%s to anyone, because no rule covers them (%d)", open, len(omitted)))
		list(4, omitted, maxListed)
	}
	writeStale(p, s.Outcomes)
	writeStaleIgnores(p, s.StaleIgnores)
}

// name is an endpoint's method and route, with its service if there are several.
func name(result *matrix.Result, e *matrix.Endpoint) string {
	if len(result.Services) > 1 {
		return assess.Key(e) + " (" + e.Service + ")"
	}
	return assess.Key(e)
}

func why(r access.Requirement) string {
	reasons := slices.DeleteFunc(r.Reasons(), func(reason string) bool { return reason == "" })
	if len(reasons) == 0 {
		return "the scan gave no reason"
	}
	return strings.Join(reasons, "; ")
}

// byUrgency puts writes first: those with a named method, then those that take any.
// Among equals, the application's own routes come before a library's.
func byUrgency(endpoints []*matrix.Endpoint) []*matrix.Endpoint {
	var ranks [6][]*matrix.Endpoint
	for _, e := range endpoints {
		rank := 4
		if e.Method == matrix.AnyMethod {
			rank = 2
		} else if assess.Writes(e.Method) {
			rank = 0
		}
		if e.Supplied {
			rank++
		}
		ranks[rank] = append(ranks[rank], e)
	}
	return slices.Concat(ranks[:]...)
}

// byReason groups unknown endpoints by why they are unknown, the largest group first.
func byReason(endpoints []*matrix.Endpoint) [][]*matrix.Endpoint {
	var groups [][]*matrix.Endpoint
	index := map[string]int{}
	for _, e := range endpoints {
		reason := why(e.Requirement)
		if _, ok := index[reason]; !ok {
			index[reason] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[reason]] = append(groups[index[reason]], e)
	}
	slices.SortStableFunc(groups, func(a, b []*matrix.Endpoint) int { return len(b) - len(a) })
	return groups
}

func stale(outcomes []assess.Outcome) []assess.Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o assess.Outcome) bool { return o.Stale == "" })
}

func writeStale(p *page, outcomes []assess.Outcome) {
	outcomes = stale(outcomes)
	if len(outcomes) == 0 {
		return
	}
	p.heading(2, doubtful, fmt.Sprintf("Stale overrides (%d)", len(outcomes)))
	capped(p, 4, outcomes, maxListed, seeJSON, func(o assess.Outcome) {
		p.pair(4, cell{plain, o.Target.String()}, cell{faint, place(o.Location)})
		p.prose(6, plain, o.Message)
	})
}
