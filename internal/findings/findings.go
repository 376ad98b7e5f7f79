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

// Rules lists every rule.
func Rules() []Rule {
	return []Rule{
		inertGuard,
	}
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

func (g Grade) String() string { return [...]string{"low", "medium", "high"}[g] }

// A Finding is one cause for concern, which may cover several endpoints.
type Finding struct {
	// Rule and Fingerprint are filled in by Pass.Report.
	Rule        *Rule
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
}

// A Pass is one rule's run over one result.
type Pass struct {
	Result *matrix.Result
	rule   *Rule
	found  []Finding
}

// Report records a finding. The identity tells it from the rule's other findings
// in the same service, and must stay the same when code moves.
func (p *Pass) Report(f Finding, identity ...string) {
	f.Rule, f.Fix = p.rule, cmp.Or(f.Fix, p.rule.Help)
	f.Fingerprint = assess.Fingerprint(append([]string{p.rule.ID, f.Service}, identity...)...)
	p.found = append(p.found, f)
}

// Find runs every rule and returns the findings, the most urgent first.
func Find(result *matrix.Result) []Finding {
	pass := &Pass{Result: result}
	for _, rule := range Rules() {
		pass.rule = &rule
		rule.Run(pass)
	}
	slices.SortStableFunc(pass.found, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(b.Confidence, a.Confidence),
			cmp.Compare(len(b.Endpoints), len(a.Endpoints)),
		)
	})
	return pass.found
}
