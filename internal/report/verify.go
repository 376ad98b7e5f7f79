package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/verify"
)

// A Verification is everything that the verify command reports.
type Verification struct {
	*verify.Result
	// Version is that of whocan.
	Version string
}

// A VerifyFormat is one way to write a Verification.
type VerifyFormat struct {
	Name  string
	Write func(io.Writer, *Verification, Display) error
}

// VerifyFormats is the registry. The default comes first.
func VerifyFormats() []VerifyFormat {
	return []VerifyFormat{{"text", verifyText}, {"json", verifyJSON}, {"html", verifyHTML}, {"junit", verifyJUnit}, {"sarif", verifySARIF}}
}

// A caseRule is a kind of case that needs attention. All formats word it alike.
type caseRule struct {
	ID, Title, Help string
	// Level and Severity are as SARIF spells them.
	Level, Severity string
	applies         func(*verify.Case) bool
}

var caseRules = []caseRule{
	{
		"access-hole", "Holes: denied by the policy, but served",
		"Add the missing check to the handler or, if these callers may have it, grant it in the policy.",
		"error", "8.1", func(c *verify.Case) bool { return c.Verdict == verify.FN },
	},
	{
		"wrongly-refused", "Allowed by the policy, but refused",
		"Check the handler's guard, the account's roles and, for a write, the CSRF token; or narrow the policy.",
		"warning", "", func(c *verify.Case) bool { return c.Verdict == verify.FP },
	},
	{
		"request-error", "Errors, which show neither access nor refusal",
		"Mend what fails, give the endpoint another body under requests, or list it under skip.",
		"warning", "", func(c *verify.Case) bool { return c.Verdict == verify.Error },
	},
	{
		"others-resource", "To review: another's resource was reached",
		"The policy allows this. If only owners may, add the endpoint to self_only.",
		"note", "", func(c *verify.Case) bool { return c.Review },
	},
}

// An incident is the cases of one endpoint that need attention for one reason.
type incident struct {
	Rule     *caseRule
	Endpoint *verify.Endpoint
	Cases    []*verify.Case
}

// incidents lists the rule's incidents in the order of the endpoints.
func (rule *caseRule) incidents(cases []*verify.Case) []incident {
	var all []incident
	for _, c := range cases {
		if !rule.applies(c) {
			continue
		}
		if n := len(all); n == 0 || all[n-1].Endpoint != c.Endpoint {
			all = append(all, incident{Rule: rule, Endpoint: c.Endpoint})
		}
		all[len(all)-1].Cases = append(all[len(all)-1].Cases, c)
	}
	return all
}

func endpointName(e *verify.Endpoint) string { return e.Method + " " + e.Route }

// place says where an incident is to be mended: at the handler if a scan gave it, and else in the policy.
func (v *Verification) place(i incident) (file string, line int) {
	if h := i.Endpoint.Handler; h.File != "" {
		return h.File, max(h.Line, 1)
	}
	return v.Policy, max(i.Cases[0].Line, 1)
}

// happened tells what became of a case in one line.
func happened(c *verify.Case) string {
	text := c.Identity + map[verify.Ownership]string{verify.Own: ", for its own resource,", verify.Other: ", for another's resource,"}[c.Ownership]
	if text += " got no answer"; c.Status != 0 {
		text = fmt.Sprintf("%s%d", strings.TrimSuffix(text, "no answer"), c.Status)
	}
	if c.Path != c.Endpoint.Route {
		text += " at " + c.Path
	}
	if c.Note != "" {
		text += ": " + c.Note
	}
	return text
}

func expectation(c *verify.Case) string {
	if c.Allow {
		return "allow"
	}
	return "deny"
}

// A gap is the cases that share one reason for proving nothing.
type gap struct {
	Reason    string
	Cases     int
	Endpoints []string
}

// gaps groups what was not tested, the largest group first. Errors have a section of their own.
func gaps(cases []*verify.Case) []*gap {
	var all []*gap
	byReason := map[string]*gap{}
	for _, c := range cases {
		if c.Proves() && !c.Unproven || c.Verdict == verify.Error {
			continue
		}
		reason := cmp.Or(c.Note, "not found, and no allowed caller got it either")
		if c.Verdict == verify.Skipped {
			reason = "skipped: " + reason
		}
		g := byReason[reason]
		if g == nil {
			g = &gap{Reason: reason}
			byReason[reason], all = g, append(all, g)
		}
		if name := endpointName(c.Endpoint); g.Cases == 0 || g.Endpoints[len(g.Endpoints)-1] != name {
			g.Endpoints = append(g.Endpoints, name)
		}
		g.Cases++
	}
	slices.SortStableFunc(all, func(a, b *gap) int { return b.Cases - a.Cases })
	return all
}

// A mark is one cell of the grid.
type mark struct {
	Symbol, Class, Meaning string
	tone                   tone
}

// marks is in order of urgency, and a cell with several cases shows the first that applies.
var marks = []struct {
	mark
	applies func(*verify.Case) bool
}{
	{mark{"!", "hole", "hole (FN)", bad}, caseRules[0].applies},
	{mark{"x", "refused", "wrongly refused (FP)", bad}, caseRules[1].applies},
	{mark{"E", "error", "error", doubtful}, caseRules[2].applies},
	{mark{"R", "review", "to review", doubtful}, caseRules[3].applies},
	{mark{"-", "skipped", "skipped", faint}, func(c *verify.Case) bool { return c.Verdict == verify.Skipped }},
	{mark{"?", "unproven", "proves nothing", doubtful}, func(c *verify.Case) bool { return !c.Proves() || c.Unproven }},
	{mark{"+", "allowed", "allowed", good}, func(c *verify.Case) bool { return c.Verdict == verify.TP }},
	{mark{".", "denied", "denied", plain}, func(*verify.Case) bool { return true }},
}

// fineMarks is the index of the first mark that asks for nothing.
const fineMarks = 6

func urgency(c *verify.Case) int {
	for i := range marks {
		if marks[i].applies(c) {
			return i
		}
	}
	return len(marks) - 1
}

// A gridRow has, for each identity, its most urgent case at one endpoint and ownership, or nil.
type gridRow struct {
	Endpoint  *verify.Endpoint
	Ownership verify.Ownership
	Cells     []*verify.Case
	urgency   int
}

func (v *Verification) grid() []*gridRow {
	column := map[string]int{}
	for i, c := range v.Callers {
		column[c.Name] = i
	}
	type key struct {
		endpoint  *verify.Endpoint
		ownership verify.Ownership
	}
	var rows []*gridRow
	byKey := map[key]*gridRow{}
	for _, c := range v.Cases {
		row := byKey[key{c.Endpoint, c.Ownership}]
		if row == nil {
			row = &gridRow{c.Endpoint, c.Ownership, make([]*verify.Case, len(v.Callers)), len(marks)}
			byKey[key{c.Endpoint, c.Ownership}], rows = row, append(rows, row)
			// The anonymous caller comes first and owns nothing, so the row for own is met second.
			if n := len(rows); c.Ownership == verify.Own && n > 1 && rows[n-2].Endpoint == c.Endpoint {
				rows[n-2], rows[n-1] = rows[n-1], rows[n-2]
			}
		}
		if cell := &row.Cells[column[c.Identity]]; *cell == nil || urgency(c) < urgency(*cell) {
			*cell = c
		}
		row.urgency = min(row.urgency, urgency(c))
	}
	return rows
}

func holdings(c verify.Caller) string {
	return strings.Join(slices.Concat(c.Roles, c.Permissions), ", ")
}

func percentage(ratio float64) string {
	// Rounding up would call a run complete that is not.
	return fmt.Sprintf("%.1f%%", float64(int(ratio*1000+1e-9))/10)
}

// tally is the counts of a run in one sentence.
func tally(m verify.Metrics) string {
	return fmt.Sprintf("%s: %s, %d wrongly refused, %s. %d prove something (%s), and %d do not.",
		assess.Plural(m.Cases, "case"), assess.Plural(m.Count[verify.FN], "hole"), m.Count[verify.FP], assess.Plural(m.Count[verify.Error], "error"),
		m.Proving, percentage(m.Coverage), m.Cases-m.Proving)
}
