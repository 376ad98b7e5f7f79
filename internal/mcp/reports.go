package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const (
	// pageSize rows and maxFindings findings fit within a tool's output unless they are unusually long.
	pageSize    = 60
	maxFindings = 5
	// textWidth is wide enough that an explanation's lines are seldom wrapped.
	textWidth = 200
)

func scanTool() inspect.Tool {
	return inspect.Tool{Name: "scan", Description: "Say who can call each endpoint of the application: totals, findings, and a line for each endpoint.", Parameters: []inspect.Parameter{
		{Name: "role", Description: "Keep what a caller with this role or permission can call; also " + assess.Anonymous + " or " + assess.SignedIn + "."},
		{Name: "access", Description: "Keep these verdicts, with commas between them: " + strings.Join(assess.LevelNames(), ", ") + "."},
		{Name: "contains", Description: "Keep the routes that hold this text."},
		{Name: "offset", Description: "The number of rows to pass over.", Number: true},
	}}
}

func explainTool() inspect.Tool {
	return inspect.Tool{Name: "explain", Description: "Say who can call one endpoint and why: each rule that applies, with its source line.", Parameters: []inspect.Parameter{
		{Name: "endpoint", Description: `A path, route or URL, with or without a method, such as "DELETE /api/users/7".`, Required: true},
	}}
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func (w *workspace) scan(ctx context.Context, args inspect.Arguments) (string, error) {
	var levels []access.Level
	for _, word := range commaList(args.Text("access")) {
		if levels = append(levels, assess.LevelsNamed(word)...); len(assess.LevelsNamed(word)) == 0 {
			return "", fmt.Errorf("unknown access %q; %s", word, spelling.Hint(word, assess.LevelNames()))
		}
	}
	result, err := w.analysed(ctx)
	if err != nil {
		return "", err
	}
	roles := slices.DeleteFunc([]string{args.Text("role")}, func(role string) bool { return strings.TrimSpace(role) == "" })
	s := report.NewScan(result, assess.NewFilter(result.Endpoints, roles, levels))
	var rows []string
	for i := range s.Endpoints {
		e := &s.Endpoints[i]
		if answer := s.Filter.Keeps(e); answer != access.No && strings.Contains(e.Route, args.Text("contains")) {
			rows = append(rows, rowOf(s, e, answer))
		}
	}
	first := min(args.Number("offset"), len(rows))
	last := min(first+pageSize, len(rows))
	heading := fmt.Sprintf("Rows %d to %d of %d:", first+1, last, len(rows))
	if first == last {
		heading = fmt.Sprintf("No rows to show, of %d that pass the filters.", len(rows))
	} else if last < len(rows) {
		heading = fmt.Sprintf("Rows %d to %d of %d; offset %d gives the next:", first+1, last, len(rows), last)
	}
	return inspect.Bound(slices.Concat(w.summary(s), []string{heading}, rows[first:last])), nil
}

func (w *workspace) summary(s *report.Scan) []string {
	n := s.Assessment.Counts
	lines := []string{fmt.Sprintf("%s: %d of %s protected (%.1f%%), %d public, %d unknown; %s skipped or assumed",
		s.Name, n.Protected, assess.Plural(n.Total, "endpoint"), n.Coverage, n.ByLevel[access.LevelPublic], n.ByLevel[access.LevelUnknown], assess.Plural(len(s.Diagnostics), "thing"))}
	for _, role := range s.Filter.Unnamed {
		lines = append(lines, fmt.Sprintf("No endpoint names %q. Known roles and permissions: %s", role, assess.Some(assess.Grants(s.Endpoints), pageSize/2)))
	}
	for _, f := range s.Findings[:min(len(s.Findings), maxFindings)] {
		lines = append(lines, fmt.Sprintf("Finding, %s: %s (%s:%d)", f.Severity, w.box.Quote(f.Message), f.Location.File, f.Location.Line))
	}
	if rest := len(s.Findings) - maxFindings; rest > 0 {
		lines = append(lines, fmt.Sprintf("%d more findings; whocan scan lists them.", rest))
	}
	return lines
}

func rowOf(s *report.Scan, e *matrix.Endpoint, answer access.Answer) string {
	row := inspect.Row(e)
	if len(s.Services) > 1 {
		row = e.Service + ": " + row
	}
	if mark, ok := s.Marks[e]; ok && mark.Applied {
		row += " (override; the scan said " + mark.Scanned.Brief() + ")"
	}
	if answer == access.Maybe {
		row = "maybe " + row
	}
	return row
}

func (w *workspace) explain(ctx context.Context, args inspect.Arguments) (string, error) {
	target, err := assess.ParseTarget(args.Text("endpoint"))
	if err != nil {
		return "", err
	}
	result, err := w.analysed(ctx)
	if err != nil {
		return "", err
	}
	x := &report.Explanation{Corrected: result, Found: assess.Lookup(result.Endpoints, target), Source: func(at matrix.Location) string {
		// A step whose file the tools may not read still has its note and place.
		if lines, _ := w.box.Lines(at.File); at.Line >= 1 && at.Line <= len(lines) {
			return fmt.Sprintf("%.*s", textWidth, strings.TrimSpace(lines[at.Line-1]))
		}
		return ""
	}}
	var text strings.Builder
	if err := report.Formats()[0].Explain(&text, x, report.Display{Width: textWidth, Redact: w.box.Quote}); err != nil {
		return "", err
	}
	if len(x.Found.Matches) == 0 {
		return "", errors.New(strings.TrimSpace(text.String()))
	}
	return inspect.Bound(strings.Split(strings.TrimSpace(text.String()), "\n")), nil
}
