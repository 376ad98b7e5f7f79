package report

import (
	"fmt"
	"io"

	"github.com/whocan-dev/whocan/internal/diff"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// maxStepsShown caps the evidence that each side gives for one cause.
const maxStepsShown = 3

func comparisonText(w io.Writer, c *Comparison, d Display) error {
	p := newPage(w, d)
	p.text(0, strong, fmt.Sprintf("%s → %s: %s", c.Base, c.Head, c.headline()))
	for _, s := range c.sections() {
		p.heading(0, s.tone, fmt.Sprintf("%s (%d)", s.title, s.count))
		for _, found := range s.causes {
			p.heading(2, strong, found.summary)
			p.pairs(4, each(found.changes, func(change diff.Change) [2]cell {
				return [2]cell{{plain, c.label(change)}, {faint, place(locationOf(change))}}
			}))
			writeSideSteps(p, "was", found.lost)
			writeSideSteps(p, "now", found.gained)
		}
	}
	if remarks := c.remarks(); len(remarks) > 0 {
		p.heading(0, doubtful, "Notes")
		for _, text := range remarks {
			p.prose(2, plain, text)
		}
	}
	if outcome := c.outcome(); outcome != "" {
		p.line("")
		p.prose(0, strong, outcome)
	}
	return p.finish()
}

func writeSideSteps(p *page, label string, steps []matrix.Step) {
	capped(p, 4, steps, maxStepsShown, seeJSON, func(step matrix.Step) {
		p.labelled(4, len(label), label, cell{plain, placed(step.Note, step.Location)})
	})
}
