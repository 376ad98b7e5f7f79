// Package verify tries every endpoint of a running service as every identity, and compares
// what happens with what the policy decides.
//
// A run is planned in full before anything is sent, and judged once the answers are in,
// since what one answer proves depends on what other callers got.
package verify

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Verdict classifies a case. A positive is a request that the policy allows.
type Verdict string

// The verdicts.
const (
	// TP is allowed and served.
	TP Verdict = "TP"
	// TN is turned away. Only with Control does that show access control.
	TN Verdict = "TN"
	// FP is allowed but refused.
	FP Verdict = "FP"
	// FN is denied but served: a hole.
	FN      Verdict = "FN"
	NF      Verdict = "NF"
	Error   Verdict = "ERROR"
	Skipped Verdict = "SKIPPED"
)

// Ownership says whose resource a case asks for. It is empty if nobody owns one.
type Ownership string

// The kinds of ownership.
const (
	Own   Ownership = "own"
	Other Ownership = "other"
)

// A Case is one request of one identity, with its verdict. Nothing in it is a secret.
type Case struct {
	Identity string
	Endpoint *Endpoint
	// Path is the route itself if a parameter has no value.
	Path      string
	Ownership Ownership
	// Allow is what the policy expects, and Line is that of the rule that decided, or 0.
	Allow bool
	Line  int
	// Status is 0 if there was no answer.
	Status  int
	Verdict Verdict
	// Control marks a TN that is a refusal, and Concealed an NF that hides what an allowed caller got.
	Control, Concealed bool
	// Unproven marks a denial that may have another cause than access control.
	Unproven bool
	// Review marks another's resource that was reached where the policy asks for no owner.
	Review bool
	Note   string
	// Curl repeats the request of a case that failed or needs review, and of each case of a dry run.
	Curl string
}

// Failed reports whether the service and the policy disagree.
func (c *Case) Failed() bool { return c.Verdict == FN || c.Verdict == FP }

// Proves reports whether the case shows anything about access control.
func (c *Case) Proves() bool { return c.Verdict == TP || c.Failed() || c.Control || c.Concealed }

// An Endpoint is what a group of cases tries.
type Endpoint struct {
	Method, Route string
	Handler       matrix.Location
	// Forgotten is true if no rule of the policy covers it, so that it must be denied to all.
	Forgotten bool
}

// A Caller is an identity, with what the run showed of it.
type Caller struct {
	Name               string
	Roles, Permissions []string
	// Problem says why the identity is not shown to be signed in. It is empty if it is, and for the anonymous caller.
	Problem string
}

// A Result is everything that a run found.
type Result struct {
	Target, Policy, Digest string
	Callers                []Caller
	// Cases are by endpoint, identity and ownership or, in a dry run, in the order of sending.
	Cases    []*Case
	Warnings []string
	// Unlisted counts the endpoints of the sources that have no cases.
	Unlisted            int
	DryRun, Interrupted bool
	// MinCoverage is the percentage of cases that must prove something.
	MinCoverage float64
}

// Metrics sum a Result up. The ratios are from 0 to 1, and 0 if they would divide by zero.
type Metrics struct {
	Count                                     map[Verdict]int
	Cases, Proving                            int
	Unproven, Concealed, Review               int
	Precision, Recall, F1, Accuracy, Coverage float64
}

// Metrics counts the cases.
func (r *Result) Metrics() Metrics {
	m := Metrics{Count: map[Verdict]int{}, Cases: len(r.Cases)}
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, c := range r.Cases {
		m.Count[c.Verdict]++
		count(&m.Proving, c.Proves())
		count(&m.Unproven, c.Unproven)
		count(&m.Concealed, c.Concealed)
		count(&m.Review, c.Review)
	}
	ratio := func(part, rest int) float64 { return float64(part) / float64(max(part+rest, 1)) }
	tp, tn, fp, fn := m.Count[TP], m.Count[TN], m.Count[FP], m.Count[FN]
	m.Precision, m.Recall, m.F1 = ratio(tp, fp), ratio(tp, fn), ratio(2*tp, fp+fn)
	m.Accuracy, m.Coverage = ratio(tp+tn, fp+fn), ratio(m.Proving, m.Cases-m.Proving)
	return m
}

// An Outcome is the verdict on a whole run.
type Outcome string

// The outcomes.
const (
	Passed       Outcome = "passed"
	Failed       Outcome = "failed"
	Inconclusive Outcome = "inconclusive"
	Planned      Outcome = "planned"
)

// Outcome judges the run, and gives the reason in a few words. A run whose premises
// fail is inconclusive even if it has failures, since those may be its own fault.
func (r *Result) Outcome() (Outcome, string) {
	m := r.Metrics()
	switch i := slices.IndexFunc(r.Callers, func(c Caller) bool { return c.Problem != "" }); {
	case r.DryRun:
		return Planned, "nothing was sent"
	case r.Interrupted:
		return Inconclusive, "the run was interrupted"
	case i >= 0:
		return Inconclusive, r.Callers[i].Name + " is not shown to be signed in"
	case m.Count[FN] > 0:
		return Failed, "the service serves requests that the policy denies"
	case m.Count[FP] > 0:
		return Failed, "the service refuses requests that the policy allows"
	case m.Count[Error] > 0:
		return Inconclusive, "some requests ended in an error"
	case m.Proving == 0:
		return Inconclusive, "no case proves anything"
	case float64(m.Proving)*100 < r.MinCoverage*float64(m.Cases):
		return Inconclusive, "coverage is under --min-coverage"
	}
	return Passed, "the service agrees with the policy in every case that proves something"
}
