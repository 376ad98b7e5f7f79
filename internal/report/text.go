package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	// maxListed caps each list of endpoints or findings that is not the matrix.
	maxListed      = 10
	maxDiagnostics = 20
	labelWidth     = len("Maintainability")
	seeJSON        = "; --format json lists all"
)

func scanText(w io.Writer, s *Scan, d Display) error {
	p := newPage(w, d)
	if len(s.Endpoints) == 0 {
		r := s.Assessment.Recommendation
		p.text(0, bad, s.Name+": no endpoints were found")
		p.line("")
		p.prose(0, plain, r.Summary+" "+r.Design+" "+r.Implementation)
		writeStale(p, s.Outcomes)
		writeDiagnostics(p, s.Diagnostics)
		return p.finish()
	}
	rows := s.shown()
	writeSummary(p, s, len(rows))
	writeAttention(p, s, rows)
	writeMatrix(p, s, len(rows))
	writeOverrides(p, s.Outcomes)
	writeEvaluation(p, s.Assessment)
	writeConsultation(p, s.Consultation)
	writeRecommendation(p, s.Assessment.Recommendation)
	writeDiagnostics(p, s.Diagnostics)
	return p.finish()
}

func writeSummary(p *page, s *Scan, shown int) {
	c := s.Assessment.Counts
	protected := s.Name + ": " + headline(c)
	var rest []string
	for _, level := range []access.Level{access.LevelPublic, access.LevelUnknown} {
		if n := c.ByLevel[level]; n > 0 {
			rest = append(rest, fmt.Sprintf("%d %s", n, level))
		}
	}
	if line := strings.Join(append([]string{protected}, rest...), ", "); width(line) <= p.width {
		p.text(0, strong, line)
	} else {
		p.text(0, strong, protected)
		p.text(0, strong, strings.Join(rest, ", "))
	}
	writeFindingCounts(p, s)
	writeSupposed(p, s.Endpoints)
	if s.Filter.Active() {
		p.prose(0, doubtful, fmt.Sprintf("Filtered to %d of %d: %s. The figures still count every endpoint.", shown, c.Total, describeFilter(s.Filter)))
	}
}

func describeFilter(f assess.Filter) string {
	var parts []string
	if len(f.Levels) > 0 {
		parts = append(parts, "that are "+strings.Join(words(f.Levels), " or "))
	}
	switch {
	case f.Caller == nil:
	case !f.Caller.SignedIn:
		parts = append(parts, "that an anonymous caller can call")
	case len(f.Roles) == 1 && len(f.Caller.Roles)+len(f.Unnamed) == 0:
		parts = append(parts, "that any signed-in caller can call")
	default:
		parts = append(parts, "that a caller with "+strings.Join(f.Roles, " and ")+" can call")
	}
	return "endpoints " + strings.Join(parts, " and ")
}

func writeOverrides(p *page, outcomes []assess.Outcome) {
	current := slices.DeleteFunc(slices.Clone(outcomes), func(o assess.Outcome) bool { return o.Stale != "" })
	if len(current) == 0 {
		return
	}
	p.heading(0, strong, "Overrides")
	for _, o := range current {
		p.pair(2, cell{plain, o.Target.String()}, cell{faint, place(o.Location)})
		p.prose(4, plain, o.Requirement.Brief()+": "+o.Reason)
		if o.Evidence == "" {
			p.prose(4, faint, fmt.Sprintf("To hear when the code changes, record evidence: %q", o.Fingerprint))
		}
	}
}

func writeEvaluation(p *page, a *assess.Assessment) {
	p.heading(0, strong, "Evaluation")
	for _, r := range evaluationRemarks(a) {
		p.labelled(2, labelWidth, r.Label, cell{plain, r.Text})
	}
}

func writeRecommendation(p *page, r assess.Recommendation) {
	p.heading(0, strong, "Recommendation: "+r.Title)
	p.prose(2, plain, r.Summary)
	for _, part := range recommendationRemarks(r) {
		p.line("")
		p.prose(2, plain, part.Label+": "+part.Text)
	}
}

func writeDiagnostics(p *page, diagnostics []matrix.Diagnostic) {
	kinds := []matrix.DiagnosticKind{matrix.Skipped, matrix.Unresolved, matrix.Assumed}
	byKind := map[matrix.DiagnosticKind][]matrix.Diagnostic{}
	for _, d := range diagnostics {
		if byKind[d.Kind] = append(byKind[d.Kind], d); !slices.Contains(kinds, d.Kind) {
			kinds = append(kinds, d.Kind)
		}
	}
	if len(diagnostics) > 0 {
		p.heading(0, strong, "Skipped or assumed")
	}
	for _, kind := range kinds {
		capped(p, 2, byKind[kind], maxDiagnostics, seeJSON, func(d matrix.Diagnostic) {
			const kindWidth = len(matrix.Unresolved)
			p.labelled(2, kindWidth, string(d.Kind), cell{plain, placed(d.Message, d.Location)})
		})
	}
}

// capped writes the first few items, and counts the rest.
func capped[T any](p *page, indent int, items []T, limit int, where string, write func(T)) {
	for _, item := range items[:min(len(items), limit)] {
		write(item)
	}
	p.more(indent, len(items)-limit, where)
}

// few joins the first few names, and counts the rest.
func few(names []string) string { return assess.Some(names, maxListed) }

// place prints a location as editors and terminals link to it.
func place(l matrix.Location) string {
	if l.Line == 0 {
		return l.File
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// placed adds a location to text, if there is one.
func placed(text string, at matrix.Location) string {
	if at.File == "" {
		return text
	}
	return text + " (" + place(at) + ")"
}
