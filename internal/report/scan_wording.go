package report

import (
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func headline(c assess.Counts) string {
	if c.Total == 0 {
		return "no endpoints were found"
	}
	return fmt.Sprintf("%d of %s protected (%.1f%%)", c.Protected, assess.Plural(c.Total, "endpoint"), c.Coverage)
}

// caveats says what stands behind the figures besides the scan.
func (s *Scan) caveats() []string {
	supposed, overridden := 0, 0
	for i := range s.Endpoints {
		e := &s.Endpoints[i]
		if e.Supposition != nil {
			supposed++
		}
		if s.Marks[e].Applied {
			overridden++
		}
	}
	var texts []string
	say := func(n int, noun, format string) {
		if n > 0 {
			texts = append(texts, fmt.Sprintf(format, assess.Plural(n, noun)))
		}
	}
	say(supposed, "endpoint", "A model's hypothesis decides the verdict on %s.")
	say(overridden, "endpoint", "An override decides the verdict on %s.")
	// Several entries may each hide a part of one finding.
	suppressed := map[string]bool{}
	for _, f := range s.Suppressed {
		suppressed[f.Fingerprint] = true
	}
	say(len(suppressed), "finding", "Ignores or the baseline hide %s.")
	return texts
}

// filterNote is empty unless a filter is active.
func (s *Scan) filterNote(shown int) string {
	if !s.Filter.Active() {
		return ""
	}
	return fmt.Sprintf("Filtered to %d of %d: %s. The figures and findings still cover every endpoint.", shown, len(s.Endpoints), describeFilter(s.Filter))
}

// describeMark says what an override does to one row.
func describeMark(m assess.Mark) string {
	o := m.Outcome
	text := fmt.Sprintf("%s, in %s: %s", o.Requirement.Brief(), place(o.Location), asSentence(o.Reason))
	if m.Applied {
		text += " The scan said " + m.Scanned.Brief() + "."
	}
	if o.Stale != "" {
		text += " Stale: " + o.Message
	}
	return text
}

// An endpointID names an endpoint as a finding does.
type endpointID struct{ service, method, route string }

func idOf(e *matrix.Endpoint) endpointID { return endpointID{e.Service, e.Method, e.Route} }

// findingsByEndpoint gives the positions in s.Findings of those that name each endpoint.
func (s *Scan) findingsByEndpoint() map[endpointID][]int {
	positions := map[endpointID][]int{}
	for i, f := range s.Findings {
		for _, t := range f.Endpoints {
			id := endpointID{f.Service, t.Method, t.Path}
			if list := positions[id]; len(list) == 0 || list[len(list)-1] != i {
				positions[id] = append(list, i)
			}
		}
	}
	return positions
}

// asSentence ends text with a full stop. It leaves the first letter alone, which may belong to a name.
func asSentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}
