// Package findings turns a scan's result into a ranked list of things to fix.
//
// Each rule is one file that declares a Rule, and one line in Rules. A rule reads
// a Pass and reports to it; it never opens a file or prints.
package findings

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Rules lists every rule. Those that know a cause come before those that compare
// endpoints, and of two that rate an endpoint alike the earlier reports it.
func Rules() []Rule {
	return []Rule{
		inertGuard,
		shadowedRule,
		unmatchedRule,
		misspeltRole,
		handlerMismatch,
		weakerThanSiblings,
		sensitiveRoute,
		anonymousWrite,
		weakerGroup,
		openByOmission,
	}
}

// RuleIDs lists the ID of every rule.
func RuleIDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// A Rule is one kind of finding and the code that looks for it.
type Rule struct {
	// ID is the rule's name in reports. It never changes.
	ID string
	// Title heads the rule's findings in a report.
	Title string
	// Description says in a sentence or two what the rule reports, and why it matters.
	Description string
	// Help says how to fix a finding, in words that suit any application.
	Help string
	Run  func(*Pass)
}

// A Grade measures a finding's severity or confidence.
type Grade uint8

// The grades, from the least to the most.
const (
	Low Grade = iota
	Medium
	High
)

// GradeNames lists the grades' names, so that a name's index is its Grade.
func GradeNames() []string { return []string{"low", "medium", "high"} }

func (g Grade) String() string { return GradeNames()[g] }

// A Finding is one cause for concern, which may cover several endpoints.
type Finding struct {
	Rule *Rule
	// Fingerprint stands for the rule and the cause, and stays the same when code moves.
	Fingerprint string
	// Severity is the harm if the finding is right; Confidence is the strength of the evidence.
	Severity, Confidence Grade
	Service              string
	Message              string
	// Fix says what to change, in the application's own idiom. It is plain text, and never empty.
	Fix string
	// Location is where to look first. It is zero for a route that a library supplies unseen.
	Location matrix.Location
	// Related are other places worth a look.
	Related []matrix.Step
	// Endpoints are the ones affected, the worst first. There is at least one: a finding
	// about a URL rule that matches no route names the rule's own pattern.
	Endpoints []assess.Target

	hits []hit
	// ofFolder is true if its service is the folder's own.
	ofFolder bool
}

// A hit is one rule's complaint about one endpoint. Hits with one cause make a Finding.
type hit struct {
	// row is nil if the target is not an endpoint of the result.
	row      *row
	service  string
	target   assess.Target
	location matrix.Location

	severity, confidence Grade
	// weight orders hits that have the same grades.
	weight float64
	// cause tells the rule's findings in a service apart. It must stay the same when code moves.
	cause []string
	// describe is called on the worst hit of a finding, and given them all.
	describe func([]hit) account

	rule *Rule
	// seconded lists the other rules that suspect the endpoint.
	seconded []string
}

// An account is a finding in words.
type account struct {
	message, fix string
	related      []matrix.Step
}

func worseFirst(a, b hit) int {
	return cmp.Or(cmp.Compare(b.severity, a.severity), cmp.Compare(b.confidence, a.confidence), cmp.Compare(b.weight, a.weight))
}

// A Pass is the run of the rules over one result.
type Pass struct {
	Result   *matrix.Result
	services []*service
	rule     *Rule
	hits     []hit
}

// report records a fault whose cause is known. No other rule then guesses at why the endpoint is weak.
func (p *Pass) report(h hit) {
	h.rule = p.rule
	p.hits = append(p.hits, h)
}

// suspect records that an endpoint looks too open. Of all the rules that say so, only the surest reports it.
// A guess is graded one step less severe than its harm, so that it neither leads a report nor fails a strict gate.
func (p *Pass) suspect(r *row, strength float64, h hit) {
	if r.explained {
		return
	}
	h.row, h.service, h.target, h.location, h.rule = r, r.Service, r.target(), r.Location, p.rule
	h.severity, h.confidence, h.weight = r.severity(), confidenceOf(strength), strength*r.harm()
	if h.confidence == Low && h.severity > Low {
		h.severity--
	}
	r.suspicions = append(r.suspicions, h)
}

// The strength of a suspicion runs from 0 to 1. Below slight it is not worth reporting.
const (
	slight  = 0.4
	fair    = 0.55
	telling = 0.75
)

func confidenceOf(strength float64) Grade {
	switch {
	case strength >= telling:
		return High
	case strength >= fair:
		return Medium
	}
	return Low
}

// settle keeps one suspicion of each endpoint.
func (p *Pass) settle() {
	const corroboration = 0.1
	for _, s := range p.services {
		for _, r := range s.rows {
			if len(r.suspicions) == 0 {
				continue
			}
			best := slices.MaxFunc(r.suspicions, func(a, b hit) int { return cmp.Compare(a.confidence, b.confidence) })
			for _, other := range r.suspicions {
				if other.rule != best.rule {
					best.seconded, best.weight = append(best.seconded, other.rule.ID), best.weight+corroboration*other.weight
				}
			}
			p.hits = append(p.hits, best)
		}
	}
}

// Find runs every rule and returns the findings, the most urgent first.
func Find(result *matrix.Result) []Finding {
	pass := &Pass{Result: result, services: servicesOf(result)}
	for _, rule := range Rules() {
		pass.rule = &rule
		rule.Run(pass)
	}
	pass.settle()
	var found []Finding
	index := map[string]int{}
	for _, h := range pass.hits {
		fingerprint := assess.Fingerprint(append([]string{h.rule.ID, portableName(result, h.service)}, h.cause...)...)
		if _, ok := index[fingerprint]; !ok {
			index[fingerprint] = len(found)
			found = append(found, Finding{Rule: h.rule, Fingerprint: fingerprint, Service: h.service, ofFolder: isFolder(result, h.service)})
		}
		f := &found[index[fingerprint]]
		f.hits = append(f.hits, h)
	}
	for i, f := range found {
		slices.SortStableFunc(f.hits, worseFirst)
		found[i] = f.about(f.hits)
	}
	rank(found)
	return found
}

// portableName is empty for a service that is named after the scanned folder, since each clone may name that differently.
func portableName(result *matrix.Result, service string) string {
	if service == result.Name {
		return ""
	}
	return service
}

// about returns f as it reads if it has just these hits, of which the worst is the first.
func (f Finding) about(hits []hit) Finding {
	worst := hits[0]
	said := worst.describe(hits)
	f.hits, f.Severity, f.Confidence, f.Location = hits, worst.severity, worst.confidence, worst.location
	f.Message, f.Fix, f.Related = said.message, cmp.Or(said.fix, f.Rule.Help), said.related
	f.Endpoints = targetsOf(hits)
	return f
}

func targetsOf(hits []hit) (targets []assess.Target) {
	listed := map[assess.Target]bool{}
	for _, h := range hits {
		if !listed[h.target] {
			listed[h.target], targets = true, append(targets, h.target)
		}
	}
	return targets
}

func rank(found []Finding) {
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(worseFirst(a.hits[0], b.hits[0]), cmp.Compare(len(b.Endpoints), len(a.Endpoints)))
	})
}
