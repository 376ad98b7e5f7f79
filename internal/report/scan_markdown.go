package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A markdownReport is a scan on its way out. Whatever its methods are given is already Markdown.
type markdownReport struct {
	*Scan
	out *bufio.Writer
}

// scanMarkdown writes GitHub Flavored Markdown with no HTML in it.
func scanMarkdown(w io.Writer, s *Scan, _ Display) error {
	m, rows := markdownReport{s, bufio.NewWriter(w)}, s.shown()
	fmt.Fprintf(m.out, "# %s: %s\n", markdownText(s.Name), headline(s.Assessment.Counts))
	var counts []string
	for _, share := range shares(s.Endpoints) {
		counts = append(counts, fmt.Sprintf("%d %s", share.Count, share.Label))
	}
	m.block(asSentence(strings.Join(counts, ", ")))
	m.block(markdownText(strings.Join(append(s.caveats(), s.filterNote(len(rows))), " ")))
	if len(s.Endpoints) > 0 {
		m.findings()
		m.unknown(rows)
		m.matrix()
		m.block("## Evaluation")
		m.block(markdownRemarks(evaluationRemarks(s.Assessment)))
	}
	r := s.Assessment.Recommendation
	m.block("## Recommendation: " + markdownText(r.Title))
	m.block(markdownText(r.Summary))
	m.block(markdownRemarks(recommendationRemarks(r)))
	for _, a := range s.annexes() {
		m.annex(a)
	}
	return m.out.Flush()
}

// block writes its lines, if there are any, after a blank one.
func (m markdownReport) block(lines ...string) {
	if text := strings.TrimSuffix(strings.Join(lines, ""), "\n"); text != "" {
		fmt.Fprintf(m.out, "\n%s\n", text)
	}
}

func markdownRemarks(remarks []remark) string {
	var b strings.Builder
	for _, r := range remarks {
		if r.Text != "" {
			fmt.Fprintf(&b, "- **%s:** %s\n", r.Label, markdownText(r.Text))
		}
	}
	return b.String()
}

func (m markdownReport) findings() {
	m.block("## Findings")
	if len(m.Findings) == 0 {
		m.block("None.")
	}
	for i, f := range m.Findings {
		m.block(fmt.Sprintf("### %d. %s (%s)", i+1, markdownText(f.Rule.Title), f.Severity))
		m.block(markdownText(asSentence(f.Message)))
		var b strings.Builder
		item := func(label, text string) {
			if text != "" {
				fmt.Fprintf(&b, "- **%s:** %s\n", label, text)
			}
		}
		item("Endpoints", few(each(f.Endpoints, func(t assess.Target) string { return markdownCode(t.String()) })))
		if len(m.Services) > 1 {
			item("Service", markdownCode(f.Service))
		}
		item("Where", markdownCode(place(f.Location)))
		for _, step := range f.Related {
			item("See", strings.TrimSpace(markdownCode(place(step.Location))+" "+markdownText(step.Note)))
		}
		item("Fix", markdownText(f.Fix))
		item("Rule", fmt.Sprintf("%s, with %s confidence", markdownCode(f.Rule.ID), f.Confidence))
		m.block(b.String())
	}
}

func (m markdownReport) unknown(rows []*matrix.Endpoint) {
	groups := byReason(withStanding(rows, standingUnknown))
	if len(groups) == 0 {
		return
	}
	m.block("## Unknown, so not counted as protected")
	m.block(markdownHeader("Why", "Endpoints"), strings.Join(each(groups, func(group []*matrix.Endpoint) string {
		names := each(byUrgency(group), func(e *matrix.Endpoint) string { return markdownCode(name(m.Result, e)) })
		return markdownRow(markdownText(why(group[0].Requirement)), assess.Some(names, maxPerCause))
	}), ""))
}

func (m markdownReport) matrix() {
	m.block("## Who can call each endpoint")
	for _, c := range m.Assessment.Controllers {
		var rows []string
		for _, e := range c.Endpoints {
			answer := m.Filter.Keeps(e)
			if answer == access.No {
				continue
			}
			who := whoCell(e, m.Marks, answer)
			text := markdownText(who.text)
			if who.tone == bad || who.tone == doubtful {
				text = "**" + text + "**"
			}
			rows = append(rows, markdownRow(markdownCode(assess.Key(e)), text, markdownCode(assess.MainPattern(e)), markdownCode(place(e.Location))))
		}
		if len(rows) > 0 {
			m.block("### " + markdownText(m.controllerTitle(c.Service, c.Name)))
			m.block(markdownHeader("Endpoint", "Who can call it", "Guarded by", "Declared"), strings.Join(rows, ""))
		}
	}
}

func (m markdownReport) annex(a annex) {
	m.block("## " + a.Title)
	m.block(markdownText(a.Lead))
	columns, placed := a.Columns, a.Placed()
	if placed {
		columns = append(slices.Clip(columns), "Where")
	}
	m.block(markdownHeader(columns...), strings.Join(each(a.Rows, func(r annexRow) string {
		cells := each(r.Cells, markdownText)
		if placed {
			cells = append(cells, markdownCode(r.Place))
		}
		return markdownRow(cells...)
	}), ""))
}

// controllerTitle names a controller, with its service if there are several.
func (s *Scan) controllerTitle(service, controller string) string {
	title := cmp.Or(controller, "(no controller)")
	if len(s.Services) > 1 {
		return service + ": " + title
	}
	return title
}
