package report

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// formulaStart finds what a spreadsheet would run: at the start of a cell, or after a
// semicolon, where a spreadsheet starts a new cell in countries with a decimal comma.
var formulaStart = lazyregexp.New(`(^|;)([\s\pZ"]*[-=+@－＝＋＠])`)

func csvCell(text string) string { return formulaStart().ReplaceAllString(Clean(text), "$1'$2") }

// scanCSV has a row for each endpoint, with fixed columns and then one for each role.
func scanCSV(w io.Writer, s *Scan, _ Display) error {
	callers := slices.DeleteFunc(s.viewpoints(), func(v viewpoint) bool { return v.kind == asPermission })
	header := strings.Fields(`service method route access authorization requirement roles permissions explicit partial mechanisms
		controller origin file line aliases unknown_reasons owner_check override hypothesis findings`)
	records := [][]string{append(header, each(callers, func(v viewpoint) string { return "as " + v.name })...)}
	found := s.findingsByEndpoint()
	list := func(items []string) string { return strings.Join(items, ", ") }
	for _, e := range s.shown() {
		wire := endpointToWire(e, s.Marks)
		var line, override, hypothesis string
		if e.Location.Line > 0 {
			line = strconv.Itoa(e.Location.Line)
		}
		if mark, ok := s.Marks[e]; ok {
			override = describeMark(mark)
		}
		if e.Supposition != nil {
			hypothesis = describeSupposition(e.Supposition)
		}
		rules := each(found[idOf(e)], func(i int) string { return s.Findings[i].Rule.ID + " (" + s.Findings[i].Severity.String() + ")" })
		records = append(records, append([]string{
			e.Service, e.Method, e.Route, wire.Access, wire.Authorization, wire.Requirement, list(wire.Roles), list(wire.Permissions),
			strconv.FormatBool(e.Explicit), strconv.FormatBool(wire.Partial), list(assess.Patterns(e)),
			wire.Controller, wire.Origin, e.Location.File, line, list(e.Aliases), list(wire.UnknownReasons),
			strconv.FormatBool(e.Ownership), override, hypothesis, list(rules),
		}, each(callers, func(v viewpoint) string { return answerNames[v.filter.Keeps(e)] })...))
	}
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(each(records, func(record []string) []string { return each(record, csvCell) })); err != nil {
		return err
	}
	// Excel reads UTF-8 only after a byte order mark, which a script is better off without.
	if utf8.RuneCount(out.Bytes()) < out.Len() {
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
	}
	_, err := out.WriteTo(w)
	return err
}
