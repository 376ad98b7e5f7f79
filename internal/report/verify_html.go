package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/verify"
)

//go:embed verify.html
var verifyPage string

// verifyHTML writes one file that loads nothing and runs no script.
func verifyHTML(w io.Writer, v *Verification, _ Display) error {
	page, err := template.New("verify").Funcs(template.FuncMap{
		"clean": Clean, "happened": happened, "expectation": expectation, "holdings": holdings,
		"percentage": percentage, "plural": assess.Plural, "some": assess.Some,
		"mark":  func(c *verify.Case) mark { return marks[urgency(c)].mark },
		"fine":  func(r *gridRow) bool { return r.urgency >= fineMarks },
		"count": func(m verify.Metrics, verdict verify.Verdict) int { return m.Count[verdict] },
		"place": func(i incident) string {
			file, line := v.place(i)
			return fmt.Sprintf("%s:%d", file, line)
		},
	}).Parse(verifyPage)
	if err != nil {
		return err
	}
	data := struct {
		*Verification
		Totals   verify.Metrics
		Verdict  verify.Outcome
		Reason   string
		Sections [][]incident
		Gaps     []*gap
		Rows     []*gridRow
		Legend   []mark
	}{Verification: v, Totals: v.Metrics(), Gaps: gaps(v.Cases), Rows: v.grid()}
	data.Verdict, data.Reason = v.Outcome()
	for i := range caseRules {
		if incidents := caseRules[i].incidents(v.Cases); len(incidents) > 0 {
			data.Sections = append(data.Sections, incidents)
		}
	}
	for _, m := range marks {
		data.Legend = append([]mark{m.mark}, data.Legend...)
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(out, data); err != nil {
		return err
	}
	return out.Flush()
}
