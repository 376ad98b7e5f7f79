package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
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
	for _, e := range rows {
		if e.Requirement.Level() == access.LevelUnknown {
			unknown = append(unknown, e)
		} else if assess.OpenByOmission(e) {
			omitted = append(omitted, e)
		}
	}
	if len(unknown)+len(omitted)+len(s.Findings)+len(stale(s.Outcomes)) == 0 {
		return
	}
	p.heading(0, strong, "Needs attention")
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
	writeFindings(p, s.Findings)
	if len(omitted) > 0 {
		p.heading(2, bad, fmt.Sprintf("Open to anyone, because no rule covers them (%d)", len(omitted)))
		list(4, omitted, maxListed)
	}
	writeStale(p, s.Outcomes)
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

// writeFindings groups findings by rule, in the order of each rule's most urgent one.
func writeFindings(p *page, all []findings.Finding) {
	var rules []*findings.Rule
	byRule := map[*findings.Rule][]findings.Finding{}
	for _, f := range all {
		if byRule[f.Rule] = append(byRule[f.Rule], f); len(byRule[f.Rule]) == 1 {
			rules = append(rules, f.Rule)
		}
	}
	for _, rule := range rules {
		p.heading(2, bad, fmt.Sprintf("%s (%d)", rule.Title, len(byRule[rule])))
		capped(p, 4, byRule[rule], maxListed, seeJSON, func(f findings.Finding) {
			p.prose(4, plain, fmt.Sprintf("[%s] %s", f.Severity, f.Message))
			p.pair(6, cell{plain, f.Endpoints[0].String()}, cell{faint, place(f.Location)})
			capped(p, 6, f.Endpoints[1:], maxPerCause-1, seeJSON, func(t assess.Target) { p.text(6, plain, t.String()) })
		})
		p.prose(4, faint, rule.Help)
	}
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
