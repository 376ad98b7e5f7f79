package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// An Override is a person's correction of the verdict on an endpoint.
type Override struct {
	Target Target
	// Service is needed only if several services have the endpoint.
	Service     string
	Requirement access.Requirement
	Reason      string
	// Evidence is the fingerprint that the person recorded, or empty.
	Evidence string
	Location matrix.Location
}

// Staleness says why an override needs another look. It is empty if none is needed.
type Staleness string

// The ways in which an override goes stale.
const (
	NoEndpoint      Staleness = "no_endpoint"
	Ambiguous       Staleness = "ambiguous"
	ScanAgrees      Staleness = "scan_agrees"
	EvidenceChanged Staleness = "evidence_changed"
)

// An Outcome is what became of one override.
type Outcome struct {
	Override
	Stale Staleness
	// Message says what to do about a stale override.
	Message string
	// Fingerprint identifies today's evidence. It is empty if no endpoint matched.
	Fingerprint string
	// Applied is true if the override changed some verdict.
	Applied bool
}

// A Mark ties a row of the matrix to the override that names it.
type Mark struct {
	Outcome *Outcome
	// Scanned is the verdict that the scan gave by itself.
	Scanned access.Requirement
	// Applied is true if the row now has the override's verdict instead.
	Applied bool
}

// Corrected is a result with overrides applied.
type Corrected struct {
	*matrix.Result
	// Outcomes are in the order of the overrides.
	Outcomes []Outcome
	// Marks is keyed by pointers into Endpoints.
	Marks map[*matrix.Endpoint]Mark
}

// Correct applies overrides to a copy of a result. An override that names a
// method wins over one that does not, and then one that names a service. Once the
// evidence has changed, an override applies only where it weakens the verdict, so
// an old review never makes an endpoint look protected.
func Correct(result *matrix.Result, overrides []Override) Corrected {
	if len(overrides) == 0 {
		return Corrected{Result: result}
	}
	c := corrector{scanned: result.Endpoints, byShape: map[string][]int{}}
	for i := range result.Endpoints {
		c.rows = append(c.rows, row{Endpoint: result.Endpoints[i]})
		for _, form := range forms(&result.Endpoints[i]) {
			if key := shape(form); !slices.Contains(c.byShape[key], i) {
				c.byShape[key] = append(c.byShape[key], i)
			}
		}
	}
	outcomes := make([]Outcome, len(overrides))
	order := make([]*Outcome, len(overrides))
	known := Grants(result.Endpoints)
	for i, o := range overrides {
		o.Requirement = respell(o.Requirement, known)
		outcomes[i].Override, order[i] = o, &outcomes[i]
	}
	slices.SortStableFunc(order, func(a, b *Outcome) int {
		return cmp.Or(trueLast(a.Target.Method == "", b.Target.Method == ""), trueLast(a.Service == "", b.Service == ""))
	})
	for _, o := range order {
		c.apply(o)
	}
	return c.finish(*result, outcomes)
}

type row struct {
	matrix.Endpoint
	mark Mark
	// split holds the methods that overrides have taken out of a row for any method.
	split []row
	// spared holds the methods whose own overrides leave the scanned verdict. They are split off if the rest is overridden.
	spared []row
}

type corrector struct {
	scanned []matrix.Endpoint
	// rows runs parallel to scanned.
	rows    []row
	byShape map[string][]int
}

func (c *corrector) apply(o *Outcome) {
	matched := c.match(o)
	if len(matched) == 0 {
		return
	}
	o.Fingerprint = c.fingerprint(matched)
	changed := o.Evidence != "" && o.Evidence != o.Fingerprint
	agrees := true
	for _, i := range matched {
		r := &c.rows[i]
		mark := Mark{Outcome: o, Scanned: r.Requirement}
		if !agree(&r.Endpoint, o.Requirement) {
			agrees = false
			weaker := strength(o.Requirement.Level()) < strength(r.Requirement.Level())
			mark.Applied = !changed || weaker
		}
		if r.Method == matrix.AnyMethod && o.Target.Method != "" {
			// The override speaks for one method, so the others keep the scanned verdict.
			own := row{Endpoint: r.Endpoint, mark: mark}
			if own.Method = o.Target.Method; mark.Applied {
				r.split = append(r.split, own)
				r = &r.split[len(r.split)-1]
			} else {
				r.spared = append(r.spared, own)
			}
		} else if mark.Applied {
			r.split, r.spared = append(r.split, r.spared...), nil
		}
		if r.mark = mark; mark.Applied {
			r.overwrite(o)
			o.Applied = true
		}
	}
	switch {
	case agrees:
		o.Stale, o.Message = ScanAgrees, "the scan now gives this verdict by itself; remove the override"
	case changed:
		o.Stale = EvidenceChanged
		o.Message = fmt.Sprintf("the evidence has changed, so the weaker verdict stands; review the endpoint, then record evidence: %q", o.Fingerprint)
	}
}

func agree(e *matrix.Endpoint, override access.Requirement) bool {
	if override.Level() == access.LevelUnknown {
		return e.Requirement.Level() == access.LevelUnknown
	}
	// To call an endpoint public on purpose says more than that nothing covers it.
	return e.Requirement.Equal(override) && !OpenByOmission(e)
}

// respell writes each role as the application does, so that ROLE_ADMIN and ADMIN are one role.
func respell(r access.Requirement, known []string) access.Requirement {
	return r.Replace(func(leaf access.Requirement) access.Requirement {
		if leaf.Kind() == access.KindRole {
			if names := spellings(leaf.Roles()[0], known); len(names) == 1 {
				return access.Role(names[0])
			}
		}
		return leaf
	})
}

// match returns the rows that o names and no closer override has taken. If there
// are none, it marks o as stale.
func (c *corrector) match(o *Outcome) []int {
	var matched []int
	for _, path := range []string{o.Target.Path, otherSlash(o.Target.Path)} {
		if matched = c.named(o, path); len(matched) > 0 {
			break
		}
	}
	if len(matched) == 0 {
		o.Stale, o.Message = NoEndpoint, "it matches no endpoint; correct or remove it"
		return nil
	}
	for _, i := range matched {
		c.rows[i].keepExceptionsTo(o)
	}
	matched = slices.DeleteFunc(matched, func(i int) bool { return c.rows[i].taken(o.Target.Method) })
	var services []string
	for _, i := range matched {
		services = append(services, c.rows[i].Service)
	}
	switch services = slices.Compact(services); len(services) {
	case 0:
		o.Stale, o.Message = NoEndpoint, "other overrides already cover what it matches; remove it"
	case 1:
		return matched
	default:
		o.Stale = Ambiguous
		o.Message = fmt.Sprintf("it is not applied, since several services have this endpoint (%s); name one with service", strings.Join(services, ", "))
	}
	return nil
}

// named lists the rows at a path that o's method and service fit. Within a service, a row for the very
// method hides one for any method, and a row whose route is the path hides one that has it as an alias.
func (c *corrector) named(o *Outcome, path string) []int {
	rows := c.byShape[shape(path)]
	direct := func(i int) bool { return shape(c.scanned[i].Route) == shape(path) }
	return slices.DeleteFunc(slices.Clone(rows), func(i int) bool {
		e := &c.scanned[i]
		switch {
		case o.Service != "" && o.Service != e.Service:
			return true
		case !direct(i) && slices.ContainsFunc(rows, func(j int) bool {
			return c.scanned[j].Service == e.Service && c.scanned[j].Method == e.Method && direct(j)
		}):
			return true
		case o.Target.Method == "" || o.Target.Method == e.Method:
			return false
		}
		return e.Method != matrix.AnyMethod || slices.ContainsFunc(rows, func(j int) bool {
			return c.scanned[j].Service == e.Service && c.scanned[j].Method == o.Target.Method
		})
	})
}

// fingerprint covers what a person would have read to judge the rows, but not where it stands.
func (c *corrector) fingerprint(matched []int) string {
	var texts []string
	for _, i := range matched {
		e := &c.scanned[i]
		texts = append(texts, e.Method, e.Handler, e.Requirement.String())
		texts = append(texts, e.Requirement.Reasons()...)
		texts = append(texts, Patterns(e)...)
		for _, step := range e.Evidence {
			texts = append(texts, step.Note)
		}
	}
	return Fingerprint(texts...)
}

// taken reports whether an earlier override already speaks for this method of the row.
func (r *row) taken(method string) bool {
	if slices.ContainsFunc(slices.Concat(r.split, r.spared), func(s row) bool { return s.Method == method }) {
		return true
	}
	earlier := r.mark.Outcome
	return earlier != nil && (r.Method != matrix.AnyMethod || earlier.Target.Method == "" || earlier.Target.Method == method)
}

// keepExceptionsTo marks as current the closer overrides that agree with the scan, if without them broader would decide otherwise.
func (r *row) keepExceptionsTo(broader *Outcome) {
	for _, part := range append([]row{*r}, r.spared...) {
		o := part.mark.Outcome
		if o != nil && o.Stale == ScanAgrees && !o.Requirement.Equal(broader.Requirement) && (broader.Target.Method == "" || broader.Target.Method == o.Target.Method) {
			o.Stale, o.Message = "", ""
		}
	}
}

func (r *row) overwrite(o *Outcome) {
	r.Requirement, r.Explicit = o.Requirement, true
	r.Guards = guards(&r.Endpoint)
	note := fmt.Sprintf("overridden to %s: %s", o.Requirement.Brief(), o.Reason)
	r.Evidence = append(slices.Clip(r.Evidence), matrix.Step{Location: o.Location, Note: note})
	if o.Requirement.Kind() == access.KindPublic {
		r.OptOuts = r.Evidence[len(r.Evidence)-1:]
	}
}

func (c *corrector) finish(result matrix.Result, outcomes []Outcome) Corrected {
	var rows []row
	for _, r := range c.rows {
		slices.SortFunc(r.split, func(a, b row) int { return cmp.Compare(a.Method, b.Method) })
		rows = append(append(rows, r), r.split...)
	}
	result.Endpoints = make([]matrix.Endpoint, len(rows))
	marks := map[*matrix.Endpoint]Mark{}
	for i, r := range rows {
		if result.Endpoints[i] = r.Endpoint; r.mark.Outcome != nil {
			marks[&result.Endpoints[i]] = r.mark
		}
	}
	return Corrected{&result, outcomes, marks}
}
