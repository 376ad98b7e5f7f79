package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/policy"
)

// A Draft is a policy written from a scan, with counts of what needs a person's eye.
type Draft struct {
	Text                                   string
	Rules, Omitted, Unknown, OwnerChecking int
}

// An entry is one pattern of the draft, with the routes that it stands for.
type entry struct {
	pattern policy.Pattern
	routes  []route
	admits  access.Requirement
	// kind is KindRole for an entry that is listed under each of its roles and permissions.
	kind   policy.Kind
	except []policy.Pattern
	notes  []string
}

// NewDraft writes a policy that admits no caller whom the scan does not show the code to admit.
func NewDraft(result *matrix.Result) (Draft, error) {
	entries := entriesOf(routesOf(result.Endpoints))
	settleOverlaps(entries)
	d := Draft{Rules: len(entries)}
	for _, e := range entries {
		if e.omitted() {
			d.Omitted++
		}
		if len(e.doubts()) > 0 {
			d.Unknown++
		}
		if e.checksOwner() {
			d.OwnerChecking++
		}
	}
	d.Text = writeDraft(result.Name, entries, inheritance(entries, result.Hierarchy()))
	if _, err := policy.Parse("the draft", []byte(d.Text)); err != nil {
		return d, fmt.Errorf("internal error: %w", err)
	}
	return d, nil
}

// entriesOf joins the routes that a policy cannot tell apart. The strictest of them counts.
func entriesOf(routes []route) []*entry {
	var entries []*entry
	byShape := map[string]*entry{}
	for _, r := range routes {
		key := r.pattern.Method + r.pattern.Shape()
		e := byShape[key]
		if e == nil {
			e = &entry{pattern: r.pattern, admits: access.Public()}
			byShape[key], entries = e, append(entries, e)
		} else if !r.needs.Equal(e.routes[0].needs) {
			e.notes = append(e.notes, fmt.Sprintf("REVIEW: also matches %s, which is %s; the stricter counts", assess.Key(r.endpoint), r.needs.Brief()))
		}
		e.routes, e.admits = append(e.routes, r), access.All(e.admits, certain(r.needs))
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.pattern.Route, b.pattern.Route) })
	return entries
}

func kindFor(r access.Requirement) policy.Kind {
	nested := func(part access.Requirement) bool { return len(part.Parts()) > 0 }
	switch {
	case r.Kind() == access.KindPublic:
		return policy.KindPublic
	case r.Kind() == access.KindAuthenticated:
		return policy.KindAuthenticated
	case r.Kind() == access.KindDeny:
		return policy.KindDeny
	case r.Kind() == access.KindAll || slices.ContainsFunc(r.Parts(), nested):
		return policy.KindRequire
	}
	return policy.KindRole
}

// settleOverlaps chooses each entry's kind. In code the most specific route takes a request, but in
// a policy grants add up and a broad deny or require wins, so overlapping entries must be kept apart.
func settleOverlaps(entries []*entry) {
	broadFirst := slices.Clone(entries)
	slices.SortStableFunc(broadFirst, func(a, b *entry) int { return a.pattern.Compare(b.pattern) })
	for i, e := range broadFirst {
		e.kind = kindFor(e.admits)
		var broader []*entry
		for _, b := range broadFirst[:i] {
			switch {
			case !b.pattern.Overlaps(e.pattern):
			case b.pattern.Compare(e.pattern) == 0:
				e.kind = policy.KindDeny
				e.notes = append(e.notes, "REVIEW: a policy cannot tell this from "+b.pattern.String())
			case e.kind == policy.KindRole && b.kind == policy.KindRole && !b.admits.Implies(e.admits):
				e.kind = policy.KindRequire
				fallthrough
			default:
				broader = append(broader, b)
			}
		}
		for _, b := range broader {
			if e.kind != policy.KindDeny && (b.kind == policy.KindDeny || b.kind == policy.KindRequire && e.kind != policy.KindRequire) {
				b.except = append(b.except, e.pattern)
			}
		}
	}
}

func (e *entry) omitted() bool {
	return e.kind == policy.KindPublic && slices.ContainsFunc(e.routes, func(r route) bool { return assess.OpenByOmission(r.endpoint) })
}

func (e *entry) signedIn() bool { return e.kind != policy.KindPublic && e.kind != policy.KindDeny }

func (e *entry) checksOwner() bool {
	return e.signedIn() && len(e.pattern.Params()) > 0 && slices.ContainsFunc(e.routes, func(r route) bool { return r.endpoint.Ownership })
}

// doubts says why the entry may be narrower than the code.
func (e *entry) doubts() []string {
	var doubts []string
	for _, r := range e.routes {
		if reasons := r.needs.Reasons(); len(reasons) > 0 {
			doubt := "UNKNOWN: " + strings.Join(reasons, "; ")
			if r.needs.Partial() {
				doubt += "; the code needs " + r.needs.Brief()
			}
			doubts = append(doubts, doubt)
		}
	}
	return slices.Compact(doubts)
}
