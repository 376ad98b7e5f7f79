package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/verify"
)

// The text report is capped; the other formats are whole.
const (
	maxIncidents     = 50
	maxIncidentCases = 6
	maxGaps          = 15
	maxGridRows      = 400
	inOtherFormats   = "; the JSON and HTML reports have them all"
)

func verifyText(w io.Writer, v *Verification, d Display) error {
	p, m := newPage(w, d), v.Metrics()
	if v.DryRun {
		p.dryRun(v)
		return p.finish()
	}
	p.text(0, strong, fmt.Sprintf("%s against %s", v.Target, v.Policy))
	p.grid(v)
	p.gaps(v.Cases, v.Unlisted)
	// What matters most comes last, where a long grid cannot scroll it away.
	for i := range slices.Backward(caseRules) {
		p.incidents(v, &caseRules[i])
	}
	p.premises(v)
	p.heading(0, plain, tally(m))
	p.prose(0, faint, fmt.Sprintf("TP %d, TN %d, FP %d, FN %d, NF %d, ERROR %d, SKIPPED %d; %d unproven. Precision %.2f, recall %.2f, F1 %.2f, accuracy %.2f.",
		m.Count[verify.TP], m.Count[verify.TN], m.Count[verify.FP], m.Count[verify.FN], m.Count[verify.NF], m.Count[verify.Error], m.Count[verify.Skipped],
		m.Unproven, m.Precision, m.Recall, m.F1, m.Accuracy))
	outcome, reason := v.Outcome()
	p.prose(0, map[verify.Outcome]tone{verify.Passed: good, verify.Failed: bad, verify.Inconclusive: doubtful}[outcome], strings.ToUpper(string(outcome))+": "+reason)
	return p.finish()
}

func (p *page) dryRun(v *Verification) {
	p.text(0, strong, "A dry run: nothing was sent to "+v.Target)
	sent := slices.IndexFunc(v.Cases, func(c *verify.Case) bool { return c.Curl == "" })
	if sent < 0 {
		sent = len(v.Cases)
	}
	p.heading(0, strong, fmt.Sprintf("After signing in, it would send %s, in this order", assess.Plural(sent, "request")))
	names := 0
	for _, c := range v.Callers {
		names = max(names, width(c.Name))
	}
	for _, c := range v.Cases[:sent] {
		p.row(2, []int{min(names, p.width/4), 5, 5}, cell{plain, c.Identity}, cell{plain, expectation(c)}, cell{faint, string(c.Ownership)}, cell{plain, c.Endpoint.Method + " " + c.Path})
	}
	p.gaps(v.Cases[sent:], v.Unlisted)
}

func (p *page) premises(v *Verification) {
	var list [][2]cell
	for _, c := range v.Callers {
		if c.Problem != "" {
			list = append(list, [2]cell{{doubtful, c.Name}, {plain, c.Problem}})
		}
	}
	if len(list) > 0 {
		p.heading(0, strong, "Not shown to be signed in")
		p.pairs(2, list)
	}
}

func (p *page) incidents(v *Verification, rule *caseRule) {
	incidents := rule.incidents(v.Cases)
	if len(incidents) == 0 {
		return
	}
	t := doubtful
	if incidents[0].Cases[0].Failed() {
		t = bad
	}
	p.heading(0, strong, fmt.Sprintf("%s (%s)", rule.Title, assess.Plural(len(incidents), "endpoint")))
	for _, i := range incidents[:min(len(incidents), maxIncidents)] {
		file, line := v.place(i)
		p.line("")
		p.pair(2, cell{t, endpointName(i.Endpoint)}, cell{faint, fmt.Sprintf("%s:%d", file, line)})
		for _, c := range i.Cases[:min(len(i.Cases), maxIncidentCases)] {
			if p.text(4, plain, happened(c)); c.Curl != "" {
				p.line("      " + p.paint(faint, Clean(c.Curl))) // A command that was wrapped could not be pasted.
			}
		}
		p.more(4, len(i.Cases)-maxIncidentCases, "")
	}
	p.more(2, len(incidents)-maxIncidents, inOtherFormats)
	p.line("")
	p.prose(2, plain, rule.Help)
}

func (p *page) gaps(cases []*verify.Case, unlisted int) {
	all, total := gaps(cases), 0
	for _, g := range all {
		total += g.Cases
	}
	if total+unlisted == 0 {
		return
	}
	p.heading(0, strong, fmt.Sprintf("Not tested, or unproven (%s)", assess.Plural(total, "case")))
	digits := len(strconv.Itoa(total))
	for _, g := range all[:min(len(all), maxGaps)] {
		p.row(2, []int{digits}, cell{plain, fmt.Sprintf("%*d", digits, g.Cases)}, cell{plain, g.Reason})
		p.text(digits+6, faint, assess.Some(g.Endpoints, 3))
	}
	p.more(2, len(all)-maxGaps, " reasons"+inOtherFormats)
	if unlisted > 0 {
		p.text(2, doubtful, assess.Plural(unlisted, "endpoint")+" of --endpoints had no cases; see the warnings")
	}
}

// grid heads its columns with the identities' names if they fit, and otherwise numbers them.
// If even the numbers do not fit, it is drawn in several parts.
func (p *page) grid(v *Verification) {
	rows := v.grid()
	p.heading(0, strong, "Who could call each endpoint")
	all := len(rows)
	if all > maxGridRows {
		rows = slices.DeleteFunc(rows, func(r *gridRow) bool { return r.urgency >= fineMarks })
		rows = rows[:min(len(rows), maxGridRows)]
	}
	labels, labelWidth := make([]string, len(rows)), 0
	for i, r := range rows {
		if labels[i] = fmt.Sprintf("%-6s %s", r.Endpoint.Method, r.Endpoint.Route); r.Ownership != "" {
			labels[i] += " (" + string(r.Ownership) + ")"
		}
		labelWidth = max(labelWidth, width(labels[i]))
	}
	heads, needed := make([]string, len(v.Callers)), 2+min(labelWidth, p.width/2)
	for i, c := range v.Callers {
		heads[i], needed = Clean(c.Name), needed+width(c.Name)+2
	}
	gap := 2
	if needed > p.width {
		gap = 1
		var key [][2]cell
		for i, c := range v.Callers {
			heads[i] = fmt.Sprintf("%2d", i+1)
			key = append(key, [2]cell{{plain, heads[i] + " " + c.Name}, {faint, holdings(c)}})
		}
		p.pairs(2, key)
	}
	for first := 0; first < len(heads) && len(rows) > 0; {
		last, used := first, 0
		for ; last < len(heads) && (last == first || used+width(heads[last])+gap <= p.width-2-min(labelWidth, p.width/2)); last++ {
			used += width(heads[last]) + gap
		}
		p.gridPart(rows, labels, max(min(labelWidth, p.width-2-used), 2), heads[first:last], first, gap)
		first = last
	}
	p.more(2, all-len(rows), " rows"+inOtherFormats)
	p.line("")
	line := ""
	for _, m := range slices.Backward(marks) {
		item := "  " + m.Symbol + " " + m.Meaning + " "
		if len(line)+len(item) > p.width {
			p.line(p.paint(faint, line))
			line = ""
		}
		line += item
	}
	p.line(p.paint(faint, line))
}

func (p *page) gridPart(rows []*gridRow, labels []string, labelWidth int, heads []string, first, gap int) {
	space := strings.Repeat(" ", gap)
	p.line("")
	p.line(strings.Repeat(" ", 2+labelWidth) + space + p.paint(faint, strings.Join(heads, space)))
	for i, r := range rows {
		lines := wrap(Clean(labels[i]), labelWidth)
		text := "  " + lines[0] + strings.Repeat(" ", max(labelWidth-width(lines[0]), 0))
		for k, head := range heads {
			symbol := " "
			if c := r.Cells[first+k]; c != nil {
				symbol = p.paint(marks[urgency(c)].tone, marks[urgency(c)].Symbol)
			}
			left := width(head) / 2
			text += space + strings.Repeat(" ", left) + symbol + strings.Repeat(" ", max(width(head)-left-1, 0))
		}
		p.line(text)
		for _, line := range lines[1:] {
			p.line("  " + line)
		}
	}
}
