package report

import (
	"io"

	"github.com/whocan-dev/whocan/internal/diff"
)

type wireComparison struct {
	SchemaVersion int               `json:"schema_version"`
	Base          wireSide          `json:"base"`
	Head          wireSide          `json:"head"`
	FailOn        diff.Gate         `json:"fail_on"`
	Failed        bool              `json:"failed"`
	Counts        map[diff.Kind]int `json:"counts"`
	Changes       []wireChange      `json:"changes"`
	Stale         []wireAcceptance  `json:"stale_accepts"`
	Diagnostics   []wireDiagnostic  `json:"diagnostics"`
	Notes         []string          `json:"notes"`
}

type wireSide struct {
	Name   string  `json:"name"`
	Commit *string `json:"commit"`
}

type wireChange struct {
	wireRoute
	Service  string          `json:"service"`
	Change   diff.Kind       `json:"change"`
	Before   *wireState      `json:"before"`
	After    *wireState      `json:"after"`
	Opens    bool            `json:"opens"`
	Accepted *wireAcceptance `json:"accepted"`
	Lost     []wireStep      `json:"evidence_lost"`
	Gained   []wireStep      `json:"evidence_gained"`
}

type wireState struct {
	wireVerdict
	Route          string        `json:"route"`
	Explicit       bool          `json:"explicit"`
	Overridden     bool          `json:"overridden"`
	UnknownReasons []string      `json:"unknown_reasons"`
	Location       *wireLocation `json:"location"`
}

type wireAcceptance struct {
	Endpoint string        `json:"endpoint"`
	Reason   string        `json:"reason"`
	Location *wireLocation `json:"location"`
}

func comparisonJSON(w io.Writer, c *Comparison) error {
	return writeJSON(w, wireComparison{
		SchemaVersion: schemaVersion,
		Base:          wireSide{c.Base.Name, orNull(c.Base.Commit)},
		Head:          wireSide{c.Head.Name, orNull(c.Head.Commit)},
		FailOn:        c.Gate, Failed: c.Stopped(c.Gate) > 0, Counts: c.counts(),
		Changes: each(c.Changes, changeToWire), Stale: each(c.Stale, acceptanceToWire),
		Diagnostics: each(c.Skipped, diagnosticToWire), Notes: words(c.Notes),
	})
}

func changeToWire(c diff.Change) wireChange {
	lost, gained := c.Steps()
	out := wireChange{
		wireRoute: wireRoute{c.Method, c.Route}, Service: c.Service, Change: c.Kind,
		Before: stateToWire(c.Before), After: stateToWire(c.After), Opens: c.Opens(),
		Lost: each(lost, stepToWire), Gained: each(gained, stepToWire),
	}
	if c.Accepted != nil {
		out.Accepted = new(acceptanceToWire(*c.Accepted))
	}
	return out
}

func stateToWire(v *diff.Verdict) *wireState {
	if v == nil {
		return nil
	}
	e := v.Endpoint
	return &wireState{verdictToWire(v.Requirement), e.Route, e.Explicit, v.Overridden, words(v.Requirement.Reasons()), locationToWire(e.Location)}
}

func acceptanceToWire(a diff.Acceptance) wireAcceptance {
	return wireAcceptance{a.Target.String(), a.Reason, locationToWire(a.Location)}
}
