// Package report writes the result of each command for people and for programs.
// Each format is one function; none analyses anything or opens a file.
package report

import (
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Scan is everything that the scan command reports.
type Scan struct {
	assess.Corrected
	Assessment *assess.Assessment
	// Findings are the active ones, the most urgent first.
	Findings []findings.Finding
	// Suppressed are the findings that an ignore or the baseline hides. A report counts them.
	Suppressed []findings.Suppressed
	// StaleIgnores are the comments, entries and baseline rows that hide nothing.
	StaleIgnores []findings.StaleIgnore
	// Filter narrows the rows that are shown, and nothing that is counted.
	Filter assess.Filter
	// Consultation is nil unless a model was asked.
	Consultation *matrix.Consultation
	// Version is whocan's own.
	Version string
	Folder  Folder
}

// NewScan assesses a result.
func NewScan(result assess.Corrected, filter assess.Filter) *Scan {
	return &Scan{Corrected: result, Assessment: assess.Assess(result.Result), Findings: findings.Find(result.Result), Filter: filter}
}

// Ignore hides the findings that the ignores cover. It is called at most once.
func (s *Scan) Ignore(ignores []findings.Ignore) {
	sifted := findings.Sift(s.Findings, ignores)
	s.Findings, s.Suppressed, s.StaleIgnores = sifted.Active, sifted.Suppressed, sifted.Stale
}

// shown returns the rows that the filter keeps.
func (s *Scan) shown() []*matrix.Endpoint {
	var rows []*matrix.Endpoint
	for i := range s.Endpoints {
		if e := &s.Endpoints[i]; s.Filter.Keeps(e) != access.No {
			rows = append(rows, e)
		}
	}
	return rows
}

// An Explanation is everything that the explain command reports.
type Explanation struct {
	assess.Corrected
	Found assess.Found
	// Source returns a line of the scanned code, or "" if it cannot be read.
	Source func(matrix.Location) string
}

// Display describes where a report is going. Formats for programs ignore it.
type Display struct {
	// Width is in terminal cells.
	Width int
	Color bool
	// Redact, if it is set, is given each piece of a text report before that is wrapped.
	Redact func(string) string
}
