// Package diff says how access changed between two scans of one application.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Kind is a way in which an endpoint changes, spelt as in reports.
type Kind string

// The kinds of change.
const (
	Weakened     Kind = "weakened"
	Added        Kind = "added"
	Changed      Kind = "changed"
	Strengthened Kind = "strengthened"
	Removed      Kind = "removed"
)

// Kinds lists the kinds in the order of a report.
func Kinds() []Kind { return []Kind{Weakened, Added, Changed, Strengthened, Removed} }

// A Change is what became of one method of one route.
type Change struct {
	Service, Method, Route string
	Kind                   Kind
	// Before is nil for an endpoint that was added, and After for one that was removed.
	Before, After *Verdict
	// Accepted is the entry that lets the change pass a gate, or nil.
	Accepted *Acceptance
}

// A Verdict is who can call an endpoint on one side.
type Verdict struct {
	// Endpoint is the weakest of the rows that answer the request.
	Endpoint    *matrix.Endpoint
	Requirement access.Requirement
	// Overridden is true if a person's override decides the Requirement, and scanned is what it is without.
	Overridden bool
	scanned    access.Requirement
	override   overrideID
}

// A Diff is the outcome of a comparison.
type Diff struct {
	// Changes has those that open access first, the most open before the rest.
	Changes []Change
	// Compared counts the endpoints of the later side, and Services the services of the side that has more.
	Compared, Services int
	// Skipped is what the later scan could not read and the earlier one could. Routes declared there are missing.
	Skipped []matrix.Diagnostic
	// Stale holds the acceptances that cover no change.
	Stale []Acceptance
}

// Compare finds the changes from base to head. Both must have the same overrides applied.
func Compare(base, head assess.Corrected) *Diff {
	d := &Diff{Compared: len(head.Endpoints), Services: max(len(base.Services), len(head.Services))}
	after := tableOf(head, nil)
	before := tableOf(base, renamedServices(tableOf(base, nil), after))
	reviewed := before.reviewed()
	for _, at := range union(before, after) {
		c := Change{Service: at.service, Method: at.method, Before: before.answer(at), After: after.answer(at)}
		if c.Kind = c.classify(reviewed); c.Kind != "" {
			c.Route = cmp.Or(c.After, c.Before).Endpoint.Route
			d.Changes = append(d.Changes, c)
		}
	}
	d.followHandlers()
	slices.SortStableFunc(d.Changes, func(a, b Change) int { return slices.Compare(a.rank(), b.rank()) })
	for _, skipped := range head.Diagnostics {
		same := func(old matrix.Diagnostic) bool {
			return old.Kind == skipped.Kind && old.Location.File == skipped.Location.File
		}
		if skipped.Kind == matrix.Skipped && !slices.ContainsFunc(base.Diagnostics, same) {
			d.Skipped = append(d.Skipped, skipped)
		}
	}
	return d
}

func (c *Change) classify(reviewed map[overrideID]access.Requirement) Kind {
	switch {
	case c.After == nil:
		return Removed
	case c.Before == nil:
		if scanned, ok := reviewed[c.After.override]; ok {
			c.After.dropOverrideIfWeakerThan(scanned)
		}
		return Added
	}
	c.After.dropOverrideIfWeakerThan(c.Before.scanned)
	return classify(c.Before.Requirement, c.After.Requirement)
}

// dropOverrideIfWeakerThan gives back the scanned verdict if it has weakened. An override
// speaks for the code that was reviewed, so it cannot hide that the scan now finds less.
func (v *Verdict) dropOverrideIfWeakerThan(reviewed access.Requirement) {
	if v.Overridden && classify(reviewed, v.scanned) == Weakened && !v.scanned.Implies(v.Requirement) {
		v.Requirement, v.Overridden = v.scanned, false
	}
}

// classify compares requirements by the callers that they admit, and returns "" if those are the same.
func classify(before, after access.Requirement) Kind {
	// Why something is unknown is worded from the code, and so changes with it.
	before, after = withUnknownsAs(access.Unknown(""), before), withUnknownsAs(access.Unknown(""), after)
	// A condition that is not understood is not known to turn anyone away.
	knownBefore, knownAfter := withUnknownsAs(access.Public(), before), withUnknownsAs(access.Public(), after)
	switch {
	case before.Implies(after) && after.Implies(before):
		return ""
	case before.Implies(after), knownBefore.Stricter(knownAfter):
		return Weakened
	case knownAfter.Stricter(knownBefore):
		return Strengthened
	}
	return Changed
}

func withUnknownsAs(value, r access.Requirement) access.Requirement {
	return r.Replace(func(leaf access.Requirement) access.Requirement {
		if leaf.Kind() == access.KindUnknown {
			return value
		}
		return leaf
	})
}

// followHandlers finds the handlers that were weakened as they moved to another route, which would pass as one removed and one added.
func (d *Diff) followHandlers() {
	type handler struct{ service, method, name string }
	removed := map[handler][]*Verdict{}
	for _, c := range d.Changes {
		if c.Kind == Removed && c.Before.Endpoint.Action != "" {
			key := handler{c.Service, c.Method, c.Before.Endpoint.Handler}
			removed[key] = append(removed[key], c.Before)
		}
	}
	followed := map[*Verdict]bool{}
	for i := range d.Changes {
		if c := &d.Changes[i]; c.Kind == Added {
			old := removed[handler{c.Service, c.Method, c.After.Endpoint.Handler}]
			if len(old) == 1 && classify(old[0].Requirement, c.After.Requirement) == Weakened {
				c.Kind, c.Before, followed[old[0]] = Weakened, old[0], true
			}
		}
	}
	d.Changes = slices.DeleteFunc(d.Changes, func(c Change) bool { return c.Kind == Removed && followed[c.Before] })
}

// Opens reports whether the change fails a gate on weakening, unless it is accepted.
func (c Change) Opens() bool {
	switch c.Kind {
	case Weakened:
		return true
	case Added:
		return !c.After.Requirement.Level().Protected()
	case Changed:
		// One role for another is no weakening, unless the new one is a role that every account has.
		return assess.AdmitsAnyAccount(c.After.Requirement) && !assess.AdmitsAnyAccount(c.Before.Requirement)
	}
	return false
}

func (c Change) rank() []int {
	if !c.Opens() {
		return []int{1, slices.Index(Kinds(), c.Kind)}
	}
	return []int{0, slices.Index(Kinds(), c.Kind), slices.Index(access.Levels(), c.After.Requirement.Level())}
}

// Steps returns the evidence that only the earlier side has, and that which only the later has. Lines that merely moved are in neither.
func (c Change) Steps() (lost, gained []matrix.Step) {
	if c.Before == nil || c.After == nil {
		return nil, nil
	}
	only := func(these, those []matrix.Step) []matrix.Step {
		return slices.DeleteFunc(slices.Clone(these), func(a matrix.Step) bool {
			return slices.ContainsFunc(those, func(b matrix.Step) bool { return a.Note == b.Note })
		})
	}
	before, after := c.Before.Endpoint.Evidence, c.After.Endpoint.Evidence
	return only(before, after), only(after, before)
}

func (c Change) String() string { return strings.TrimSpace(c.Method + " " + c.Route) }
