package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// maxComment keeps the report within the 65,536 characters that GitHub allows a comment, with room for its last lines.
const maxComment = 60_000

// A comment is Markdown that stops growing at its limit.
type comment struct {
	strings.Builder
	full bool
}

// add reports whether there was room.
func (m *comment) add(format string, args ...any) bool {
	text := fmt.Sprintf(format, args...)
	if m.full = m.full || m.Len()+len(text) > maxComment; !m.full {
		m.WriteString(text)
	}
	return !m.full
}

func comparisonMarkdown(w io.Writer, c *Comparison) error {
	m, left := &comment{}, len(c.Changes)
	m.add("## Who can call what: %s\n\nFrom %s to %s.", c.headline(), markdownCode(c.Base.String()), markdownCode(c.Head.String()))
	if outcome := c.outcome(); outcome != "" {
		m.add(" **%s**", strings.ReplaceAll(outcome, "--accept", "`--accept`"))
	}
	m.add("\n")
	// The notes come first, where a long list cannot push them out.
	remarks := c.remarks()
	for _, text := range remarks[:min(len(remarks), maxListed)] {
		m.add("\n> %s\n", markdownText(text))
	}
	if rest := len(remarks) - maxListed; rest > 0 {
		m.add("\n> And %s.\n", assess.Plural(rest, "more note"))
	}
	for _, s := range c.sections() {
		m.add("\n### %s (%d)\n", s.title, s.count)
		for _, found := range s.causes {
			m.add("\n**%s**\n\n", markdownText(found.summary))
			for _, change := range found.changes {
				if m.add("- %s\n", markdownPlaced(markdownCode(c.label(change)), locationOf(change))) {
					left--
				}
			}
			m.steps("Was", found.lost)
			m.steps("Now", found.gained)
		}
	}
	if left > 0 {
		fmt.Fprintf(m, "\nThere is no room here for %s; `--format text` lists all.\n", assess.Plural(left, "more change"))
	}
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *comment) steps(label string, steps []matrix.Step) {
	if len(steps) > 0 {
		texts := each(steps, func(step matrix.Step) string { return markdownPlaced(markdownText(step.Note), step.Location) })
		m.add("\n%s: %s\n", label, assess.Some(texts, maxStepsShown))
	}
}

func markdownPlaced(text string, at matrix.Location) string {
	if at.File == "" {
		return text
	}
	return text + " (" + markdownCode(place(at)) + ")"
}
