package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	maxSARIFRelated     = 20
	maxSARIFDiagnostics = 1000
)

// sarifGrades holds each severity's level, and a score that code scanning calls by the same name.
var sarifGrades = [...]struct{ level, score string }{
	findings.Low: {"note", "3.0"}, findings.Medium: {"warning", "5.5"}, findings.High: {"error", "8.0"},
}

// scanSARIF has one result for each active finding. Suppressed ones are only counted, since code scanning would open them as alerts.
func scanSARIF(w io.Writer, s *Scan, _ Display) error {
	run := sarifRun{category: path.Join("whocan/scan", s.Folder.InRepository) + "/", version: s.Version, successful: len(s.Endpoints) > 0}
	// Code scanning takes the severity from the rule, so a rule has that of its worst finding.
	worst, index := map[string]findings.Grade{}, map[string]int{}
	for _, f := range s.Findings {
		worst[f.Rule.ID] = max(worst[f.Rule.ID], f.Severity)
	}
	for i, rule := range findings.Rules() {
		grade := sarifGrades[worst[rule.ID]]
		index[rule.ID] = i
		run.rules = append(run.rules, sarifRule{rule.ID, rule.Title, rule.Description, rule.Help, grade.level, grade.score})
	}
	anchors := serviceAnchors(s.Endpoints)
	for _, f := range s.Findings {
		run.results = append(run.results, s.sarifResult(f, index[f.Rule.ID], anchors[f.Service]))
	}
	s.sarifNotices(&run)
	return run.write(w)
}

// serviceAnchors finds a place in each service for the findings that have none, which would not be shown otherwise.
func serviceAnchors(endpoints []matrix.Endpoint) map[string]matrix.Location {
	anchors := map[string]matrix.Location{}
	for i := range endpoints {
		e := &endpoints[i]
		anchor := cmp.Or(anchors[e.Service], matrix.Location{File: e.Location.File})
		for _, step := range e.Evidence {
			anchor = cmp.Or(anchor, matrix.Location{File: step.Location.File})
		}
		anchors[e.Service] = anchor
	}
	return anchors
}

func (s *Scan) sarifResult(f findings.Finding, ruleIndex int, anchor matrix.Location) object {
	endpoints := each(f.Endpoints, assess.Target.String)
	text := sarifEscape(asSentence(f.Message)) + "\n" + sarifEscape("Endpoints: "+few(endpoints)+".") + "\n" + sarifEscape("Fix: "+asSentence(f.Fix))
	result := object{
		"ruleId": f.Rule.ID, "ruleIndex": ruleIndex, "level": sarifGrades[f.Severity].level,
		"message":             object{"text": text},
		"partialFingerprints": object{"primaryLocationLineHash": f.Fingerprint},
		"properties": object{
			"severity": f.Severity.String(), "confidence": f.Confidence.String(), "service": f.Service, "endpoints": endpoints,
		},
	}
	location := f.Location
	for _, step := range f.Related[:min(len(f.Related), maxSARIFRelated)] {
		if step.Location.File != "" {
			location = cmp.Or(location, step.Location)
			sarifRelate(result, s.sarifPlace(step.Location), cmp.Or(step.Note, place(step.Location)))
		}
	}
	result["locations"] = []object{s.sarifPlace(cmp.Or(location, anchor))}
	return result
}

// sarifPlace marks the text of a line, in a file that is named from the root of the repository.
func (s *Scan) sarifPlace(l matrix.Location) object {
	start, end := 1, 2
	if lines := s.Folder.lines(l.File); l.Line > 0 && l.Line <= len(lines) {
		line := strings.TrimRight(lines[l.Line-1], " \t")
		// What took the place of a secret may be longer than it was.
		if text := strings.TrimLeft(line, " \t"); text != "" && !strings.Contains(text, "redacted") {
			start = 1 + len(line) - len(text)
			end = start + len(utf16.Encode([]rune(text)))
		}
	}
	return sarifSpan(path.Join(s.Folder.InRepository, l.File), l.Line, start, end)
}

// sarifNotices says what a file with no results does not prove.
func (s *Scan) sarifNotices(run *sarifRun) {
	if len(s.Endpoints) == 0 {
		run.notice("error", "No endpoints were found, so nothing was checked.")
	} else {
		run.notice("note", headline(s.Assessment.Counts)+".")
	}
	if n := s.Assessment.Counts.ByLevel[access.LevelUnknown]; n > 0 {
		run.notice("warning", fmt.Sprintf("Who can call %s is unknown; whocan scan --access unknown says why.", assess.Plural(n, "endpoint")))
	}
	for _, caveat := range s.caveats() {
		run.notice("note", caveat)
	}
	noticeAt := func(level, text string, l matrix.Location) {
		if l.File == "" {
			run.notice(level, text)
		} else {
			run.notice(level, text, sarifLocation(path.Join(s.Folder.InRepository, l.File), l.Line))
		}
	}
	for _, o := range s.Outcomes {
		if o.Stale == "" {
			noticeAt("note", fmt.Sprintf("Override of %s to %s: %s", o.Target, o.Requirement.Brief(), o.Reason), o.Location)
		} else {
			noticeAt("warning", fmt.Sprintf("Stale override of %s: %s", o.Target, o.Message), o.Location)
		}
	}
	for _, ignore := range s.StaleIgnores {
		noticeAt("warning", "Stale ignore: "+ignore.Message, ignore.Location)
	}
	for _, d := range s.Diagnostics[:min(len(s.Diagnostics), maxSARIFDiagnostics)] {
		level := "warning"
		if d.Kind == matrix.Assumed {
			level = "note"
		}
		noticeAt(level, fmt.Sprintf("%s: %s", d.Kind, d.Message), d.Location)
	}
	if left := len(s.Diagnostics) - maxSARIFDiagnostics; left > 0 {
		run.notice("warning", fmt.Sprintf("%d more diagnostics are left out%s", left, seeJSON))
	}
}
