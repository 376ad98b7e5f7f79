package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

const (
	rowIndent         = 4
	maxMechanismWidth = 36
	maxRoutePadding   = 16
)

// A matrixRow is an endpoint as the table prints it.
type matrixRow struct {
	method, route string
	who           cell
	mechanism     string
}

type matrixGroup struct {
	service, controller string
	rows                []matrixRow
}

func writeMatrix(p *page, s *Scan, shown int) {
	p.heading(0, strong, "Who can call each endpoint")
	if shown == 0 {
		p.text(2, plain, "No endpoint passes the filter.")
		return
	}
	var groups []matrixGroup
	var all []matrixRow
	for _, c := range s.Assessment.Controllers {
		group := matrixGroup{service: c.Service, controller: cmp.Or(c.Name, "(no controller)")}
		for _, e := range c.Endpoints {
			if answer := s.Filter.Keeps(e); answer != access.No {
				group.rows = append(group.rows, matrixRow{e.Method, e.Route, whoCell(e, s.Marks, answer), assess.MainPattern(e)})
			}
		}
		if !slices.ContainsFunc(c.Endpoints, func(e *matrix.Endpoint) bool { return !e.Supplied }) {
			group.controller += " (from a library)"
		}
		if len(group.rows) > 0 {
			groups, all = append(groups, group), append(all, group.rows...)
		}
	}
	table := layOut(all, p.width)
	for i, group := range groups {
		if len(s.Services) > 1 && (i == 0 || group.service != groups[i-1].service) {
			p.heading(0, strong, describeService(s.Services, group.service))
		}
		p.heading(2, strong, group.controller)
		for _, row := range group.rows {
			table.write(p, row)
		}
	}
	p.heading(2, faint, `For the reasons: whocan explain "METHOD /path" DIR`)
}

func describeService(services []matrix.Service, name string) string {
	text := "Service " + name
	if i := slices.IndexFunc(services, func(s matrix.Service) bool { return s.Name == name }); i >= 0 && len(services[i].Frameworks) > 0 {
		text += " (" + strings.Join(each(services[i].Frameworks, func(f matrix.Framework) string { return cmp.Or(f.Name, f.ID) }), ", ") + ")"
	}
	return text
}

// whoCell says who can call e, with whatever qualifies that.
func whoCell(e *matrix.Endpoint, marks map[*matrix.Endpoint]assess.Mark, answer access.Answer) cell {
	who := cell{verdictTone(e), e.Requirement.Brief()}
	var notes []string
	if assess.OpenByOmission(e) {
		notes = append(notes, "no rule")
	}
	if e.Requirement.Partial() {
		notes = append(notes, "partial")
	}
	if e.Ownership {
		notes = append(notes, "owner check")
	}
	if e.Supposition != nil {
		notes = append(notes, "hypothesis")
	}
	if mark, ok := marks[e]; ok {
		note := "override"
		if mark.Outcome.Stale != "" {
			note = "stale override"
		}
		if mark.Applied {
			note += "; scan said " + mark.Scanned.Brief()
		}
		notes = append(notes, note)
	}
	if len(notes) > 0 {
		who.text += fmt.Sprintf(" (%s)", strings.Join(notes, ", "))
	}
	if answer == access.Maybe {
		who = cell{doubtful, "maybe: " + who.text}
	}
	return who
}

func verdictTone(e *matrix.Endpoint) tone {
	switch level := e.Requirement.Level(); {
	case level.Protected():
		return good
	case level == access.LevelUnknown:
		return doubtful
	case assess.OpenByOmission(e):
		return bad
	}
	return plain
}

// A table holds the widths of the matrix's columns. The mechanism's is 0 if there is no room for it.
type table struct{ method, route, who, mechanism int }

// layOut sizes each column for nine entries in ten, and lets the rest take a second
// line. In a narrow window the mechanism is the first thing to go.
func layOut(rows []matrixRow, window int) table {
	widths := func(text func(matrixRow) string) []int {
		return slices.Sorted(slices.Values(each(rows, func(r matrixRow) int { return width(text(r)) })))
	}
	routes := widths(func(r matrixRow) string { return r.route })
	whos := widths(func(r matrixRow) string { return r.who.text })
	most, last := (len(rows)-1)*9/10, len(rows)-1
	mechanism := min(widths(func(r matrixRow) string { return r.mechanism })[last], maxMechanismWidth)

	t := table{method: widths(func(r matrixRow) string { return r.method })[last]}
	room := window - rowIndent - t.method - 4
	t.who = min(whos[most], room*2/5)
	t.route = min(routes[most], room-t.who)
	if mechanism > 0 && t.route+t.who+mechanism+2 <= room {
		t.mechanism, room = mechanism, room-mechanism-2
	}
	t.who = min(whos[most], room-t.route)
	// One very long route must not push the other verdicts far from their routes.
	limit := min(room-t.who, t.route+maxRoutePadding)
	for _, w := range routes {
		if w <= limit {
			t.route = max(t.route, w)
		}
	}
	t.who = min(whos[last], room-t.route)
	return t
}

func (t table) write(p *page, r matrixRow) {
	if width(r.route) > t.route {
		p.row(rowIndent, []int{t.method}, cell{plain, r.method}, cell{plain, r.route})
		r.method, r.route = "", ""
	}
	cells := []cell{{plain, r.method}, {plain, r.route}, r.who}
	if t.mechanism == 0 || r.mechanism == "" {
		p.row(rowIndent, []int{t.method, t.route}, cells...)
		return
	}
	p.row(rowIndent, []int{t.method, t.route, t.who}, append(cells, cell{faint, r.mechanism})...)
}
