package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
)

// maxFindingsListed caps the findings of the text report.
const maxFindingsListed = 25

var severityTones = [...]tone{findings.Low: plain, findings.Medium: doubtful, findings.High: bad}

// writeFindingCounts counts the findings, and those that are hidden, so that nobody takes a quiet report for a clean one.
func writeFindingCounts(p *page, s *Scan) {
	if len(s.Findings)+len(s.Suppressed) == 0 {
		return
	}
	bySeverity, bySource := map[findings.Grade]int{}, map[findings.Source]map[string]bool{}
	for _, f := range s.Findings {
		bySeverity[f.Severity]++
	}
	// Several entries may each hide a part of one finding.
	for _, f := range s.Suppressed {
		if bySource[f.By.Source] == nil {
			bySource[f.By.Source] = map[string]bool{}
		}
		bySource[f.By.Source][f.Fingerprint] = true
	}
	var grades, hidden []string
	for _, grade := range []findings.Grade{findings.High, findings.Medium, findings.Low} {
		if n := bySeverity[grade]; n > 0 {
			grades = append(grades, fmt.Sprintf("%d %s", n, grade))
		}
	}
	for _, by := range []struct {
		source findings.Source
		name   string
	}{{findings.FromComment, "comments"}, {findings.FromConfig, "the configuration"}, {findings.FromBaseline, "the baseline"}} {
		if n := len(bySource[by.source]); n > 0 {
			hidden = append(hidden, fmt.Sprintf("%d by %s", n, by.name))
		}
	}
	line := assess.Plural(len(s.Findings), "finding")
	if len(grades) > 0 {
		line += ": " + strings.Join(grades, ", ")
	}
	if len(hidden) > 0 {
		line += "; hidden: " + strings.Join(hidden, ", ")
	}
	p.text(0, strong, line)
}

// writeFindings lists the findings in their rank.
func writeFindings(p *page, s *Scan) {
	for _, f := range s.Findings[:min(len(s.Findings), maxFindingsListed)] {
		title := fmt.Sprintf("[%s] %s, %s confidence", f.Severity, f.Rule.ID, f.Confidence)
		if len(s.Services) > 1 {
			title += " (" + f.Service + ")"
		}
		p.heading(2, severityTones[f.Severity], title)
		p.prose(4, plain, f.Message)
		p.pair(6, cell{plain, f.Endpoints[0].String()}, cell{faint, place(f.Location)})
		capped(p, 6, f.Endpoints[1:], maxPerCause-1, seeJSON, func(t assess.Target) { p.text(6, plain, t.String()) })
		p.prose(4, plain, "Fix: "+f.Fix)
	}
	if rest := len(s.Findings) - maxFindingsListed; rest > 0 {
		p.line("")
		p.more(2, rest, seeJSON)
	}
}

// reported holds the endpoints that a finding names, hidden or not, so that a report need not raise them again.
func (s *Scan) reported() map[endpointID]bool {
	rows := map[endpointID]bool{}
	for _, f := range slices.Concat(s.Findings, each(s.Suppressed, func(f findings.Suppressed) findings.Finding { return f.Finding })) {
		for _, t := range f.Endpoints {
			rows[endpointID{f.Service, t.Method, t.Path}] = true
		}
	}
	return rows
}

func writeStaleIgnores(p *page, stale []findings.StaleIgnore) {
	if len(stale) == 0 {
		return
	}
	p.heading(2, doubtful, fmt.Sprintf("Ignores that hide nothing (%d)", len(stale)))
	capped(p, 4, stale, maxListed, seeJSON, func(s findings.StaleIgnore) {
		p.pair(4, cell{plain, strings.TrimSpace(s.Rule + " " + s.Target.String())}, cell{faint, place(s.Location)})
		p.prose(6, plain, s.Message)
	})
}
