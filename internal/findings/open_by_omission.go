package findings

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var openByOmission = Rule{
	ID:          "open-by-omission",
	Title:       "Open by omission",
	Description: "No rule covers an endpoint, in an application that opens its other public endpoints explicitly. Nobody may have decided that it is public.",
	Help:        "Guard it, or open it explicitly as the other public endpoints are.",
	Run:         findOmissions,
}

func findOmissions(pass *Pass) {
	for _, s := range pass.services {
		var example *row
		opened := 0
		for _, r := range s.own {
			if r.optedOut && len(r.OptOuts) > 0 {
				if opened++; example == nil {
					example = r
				}
			}
		}
		omitted := slices.DeleteFunc(s.suspects(), func(r *row) bool { return !assess.OpenByOmission(r.Endpoint) })
		if example == nil || above(s.count, anyone) == 0 {
			continue
		}
		// The more endpoints are left open without a word, the less that says of each.
		strength := min(max(majority(opened+1, len(omitted)-1), slight), fair)
		for _, r := range omitted {
			pass.suspect(r, strength, hit{cause: []string{r.controller}, describe: func(hits []hit) account {
				a := compared(hits, s.nearestModel(hits[0].row), " because no rule covers it, while the application opens %s explicitly", assess.Plural(opened, "endpoint"))
				a.fix = cmp.Or(a.fix, "Require a signed-in user.") + " If it is meant for everyone, say so as " + example.target().String() + " does."
				a.related = append(a.related, matrix.Step{Location: example.OptOuts[0].Location, Note: example.OptOuts[0].Note})
				return a
			}})
		}
	}
}
