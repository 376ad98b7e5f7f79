package diff

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const acceptVersion = "1"

// An Acceptance is a person's decision that a change to an endpoint is meant.
type Acceptance struct {
	// Target covers every method if it names none.
	Target  assess.Target
	Service string
	// Access, if set, is the weakest verdict that is accepted.
	Access   access.Level
	Reason   string
	Location matrix.Location
}

// ParseAcceptances reads the text of the file called name: a list, by itself or under the key accept.
func ParseAcceptances(name, text string) ([]Acceptance, error) {
	d := &document.Decoder{File: name}
	list := d.Parse(text)
	if !list.Empty() && list.Kind == document.Mapping && d.Version(list, acceptVersion) {
		list = d.Fields(list, "the file", "version", "accept")["accept"]
	}
	if d.Err() == nil && !list.Empty() && list.Kind != document.Sequence {
		d.Fail(list, `expected a list of entries, each with "- endpoint: GET /path" and "reason: ..."`)
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	var all []Acceptance
	for _, item := range list.Each() {
		faults := d.Faults()
		if fields := d.Fields(item, "an entry", "endpoint", "service", "access", "reason"); d.Faults() == faults {
			all = append(all, acceptance(d, item, fields))
		}
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

func acceptance(d *document.Decoder, n *document.Node, fields map[string]*document.Node) Acceptance {
	a := Acceptance{
		Service:  d.Text(fields["service"], "service"),
		Access:   access.Level(d.Choice(fields["access"], "access", access.LevelNames())),
		Reason:   strings.Join(strings.Fields(d.Text(fields["reason"], "reason")), " "),
		Location: matrix.Location{File: d.File, Line: n.Line},
	}
	var err error
	if a.Target, err = assess.ParseTarget(d.Text(fields["endpoint"], "endpoint")); err != nil {
		d.Fail(n, "endpoint: %v", err)
	}
	if a.Reason == "" {
		d.Fail(n, "an entry needs a reason, so that a reviewer can check it")
	}
	return a
}

// Accept marks the changes that the acceptances cover, and records those that cover none.
func (d *Diff) Accept(all []Acceptance) {
	path := func(route string) string { return strings.TrimSuffix(pathOf(route), "/") }
	byPath := map[string][]*Change{}
	for i := range d.Changes {
		c := &d.Changes[i]
		byPath[path(c.Route)] = append(byPath[path(c.Route)], c)
	}
	for _, a := range all {
		used := false
		for _, c := range byPath[path(a.Target.Path)] {
			if c.Accepted == nil && a.covers(c) {
				c.Accepted, used = &a, true
			}
		}
		if !used {
			d.Stale = append(d.Stale, a)
		}
	}
}

func (a Acceptance) covers(c *Change) bool {
	if a.Service != "" && a.Service != c.Service || a.Target.Method != "" && a.Target.Method != c.Method {
		return false
	}
	return c.After == nil || slices.Index(access.Levels(), c.After.Requirement.Level()) >= slices.Index(access.Levels(), a.Access)
}
