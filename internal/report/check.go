package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/reconcile"
	"github.com/whocan-dev/whocan/policy"
)

// A PolicyCheck is everything that the policy check command reports.
type PolicyCheck struct {
	File string
	// Policy is nil if the file has faults.
	Policy   *policy.Policy
	Faults   []*policy.Error
	Warnings []reconcile.Warning
	// Endpoints counts those of the code, and is 0 if it was not compared.
	Endpoints int
	Drift     []reconcile.Drift
}

// Drifted counts the differences that are certain.
func (c *PolicyCheck) Drifted() int {
	return len(slices.DeleteFunc(slices.Clone(c.Drift), func(d reconcile.Drift) bool { return d.Kind == reconcile.Undecided }))
}

var driftTitles = map[reconcile.DriftKind]string{
	reconcile.CodeWider:   "The code admits callers whom the policy refuses",
	reconcile.NotInPolicy: "In the code, but not in the policy",
	reconcile.PolicyWider: "The policy admits callers whom the code refuses",
	reconcile.NotInCode:   "In the policy, but not in the code",
	reconcile.Undecided:   "Could not be compared",
}

// CheckText writes the check of a valid policy for people.
func CheckText(w io.Writer, c *PolicyCheck, d Display) error {
	p := newPage(w, d)
	summary := fmt.Sprintf("%s is valid: %s, %s, %s", c.File,
		assess.Plural(len(c.Policy.Rules()), "rule"), assess.Plural(len(c.Policy.Roles()), "role"), assess.Plural(len(c.Warnings), "warning"))
	p.text(0, strong, summary)
	if len(c.Warnings) > 0 {
		p.line("")
	}
	for _, warning := range c.Warnings {
		// One line each, as editors and CI logs read them.
		p.line(Clean(fmt.Sprintf("%s:%d:%d: warning: %s", c.File, warning.Line, warning.Column, warning.Message)))
	}
	for _, kind := range reconcile.DriftKinds() {
		drifts := slices.DeleteFunc(slices.Clone(c.Drift), func(d reconcile.Drift) bool { return d.Kind != kind })
		if len(drifts) > 0 {
			p.heading(0, strong, fmt.Sprintf("%s (%d)", driftTitles[kind], len(drifts)))
		}
		for _, drift := range drifts {
			var places []string
			if drift.Code.File != "" {
				places = append(places, place(drift.Code))
			}
			if drift.Line > 0 {
				places = append(places, fmt.Sprintf("%s:%d", c.File, drift.Line))
			}
			p.pair(2, cell{doubtful, drift.Method + " " + drift.Route}, cell{faint, assess.Some(places, len(places))})
			p.prose(4, plain, drift.Message)
		}
	}
	if c.Endpoints > 0 {
		p.heading(0, strong, fmt.Sprintf("%s from the %s of the code", assess.Plural(c.Drifted(), "difference"), assess.Plural(c.Endpoints, "endpoint")))
	}
	return p.finish()
}

type wireRemark struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

type wireDrift struct {
	Kind       reconcile.DriftKind `json:"kind"`
	Method     string              `json:"method"`
	Route      string              `json:"route"`
	Message    string              `json:"message"`
	Location   *wireLocation       `json:"location"`
	PolicyLine int                 `json:"policy_line"`
}

// CheckJSON writes the check of any policy for programs.
func CheckJSON(w io.Writer, c *PolicyCheck, _ Display) error {
	out := struct {
		SchemaVersion int          `json:"schema_version"`
		File          string       `json:"file"`
		Valid         bool         `json:"valid"`
		Errors        []wireRemark `json:"errors"`
		Warnings      []wireRemark `json:"warnings"`
		Endpoints     int          `json:"endpoints"`
		Drift         []wireDrift  `json:"drift"`
	}{
		schemaVersion, c.File, c.Policy != nil,
		each(c.Faults, func(f *policy.Error) wireRemark { return wireRemark(*f) }),
		each(c.Warnings, func(w reconcile.Warning) wireRemark { return wireRemark{c.File, w.Line, w.Column, w.Message} }),
		c.Endpoints,
		each(c.Drift, func(d reconcile.Drift) wireDrift {
			return wireDrift{d.Kind, d.Method, d.Route, d.Message, locationToWire(d.Code), d.Line}
		}),
	}
	return writeJSON(w, out)
}
