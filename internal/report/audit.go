package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/whocan-dev/whocan/internal/audit"
)

// auditSchemaVersion changes when a key is renamed or removed, and not when one is added.
const auditSchemaVersion = 1

// These bound the evidence that the text gives for an item.
const shownOfPassed, shownOfOthers = 2, 6

var statusTones = map[audit.Status]tone{audit.Pass: good, audit.Partial: doubtful, audit.Unknown: doubtful, audit.Fail: bad}

// Points writes a score without needless digits.
func Points(score float64) string { return strconv.FormatFloat(score, 'f', -1, 32) }

// AuditText writes an audit for people.
func AuditText(w io.Writer, r *audit.Report, d Display) error {
	const indent = 11
	p := newPage(w, d)
	p.text(0, strong, fmt.Sprintf("%s: enforcement scores %s of %s", r.Name, Points(r.Score), Points(r.MaxScore)))
	for _, item := range r.Items {
		p.line("")
		p.row(2, []int{len(audit.Unknown)}, cell{statusTones[item.Status], string(item.Status)},
			cell{strong, fmt.Sprintf("%s (%s of %s)", item.Name, Points(item.Score), Points(item.MaxScore))})
		evidence := item.Evidence[:min(len(item.Evidence), shownOfOthers)]
		if item.Status == audit.Pass {
			evidence = evidence[:min(len(evidence), shownOfPassed)]
		}
		for _, step := range evidence {
			if step.Location.File != "" {
				p.text(indent, faint, place(step.Location))
			}
			p.prose(indent+2, plain, step.Note)
		}
		p.more(indent, len(item.Evidence)-len(evidence), ", in --format json")
		if item.Status != audit.Pass {
			p.prose(indent, good, "Advice: "+item.Advice)
		}
	}
	return p.finish()
}

// AuditJSON writes an audit for programs.
func AuditJSON(w io.Writer, r *audit.Report, _ Display) error {
	type wireItem struct {
		Name     string       `json:"name"`
		Score    float64      `json:"score"`
		MaxScore float64      `json:"max_score"`
		Status   audit.Status `json:"status"`
		Evidence []wireStep   `json:"evidence"`
		Advice   string       `json:"advice"`
	}
	return writeJSON(w, struct {
		SchemaVersion int        `json:"schema_version"`
		Name          string     `json:"name"`
		Score         float64    `json:"score"`
		MaxScore      float64    `json:"max_score"`
		Items         []wireItem `json:"items"`
	}{auditSchemaVersion, r.Name, r.Score, r.MaxScore, each(r.Items, func(item audit.Item) wireItem {
		return wireItem{item.Name, item.Score, item.MaxScore, item.Status, each(item.Evidence, stepToWire), item.Advice}
	})})
}
