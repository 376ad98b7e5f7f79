package inspect

import (
	"context"
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// The lines that are shown on each side of a handler's declaration. Its guards stand above it.
const (
	linesBefore = 6
	linesAfter  = 24
)

func (b *Box) listControllers(ctx context.Context, args Arguments) ([]string, error) {
	result, err := b.options.Scan(ctx)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, c := range assess.Assess(result).Controllers {
		first, counts := c.Endpoints[0], map[access.Level]int{}
		for _, e := range c.Endpoints {
			counts[e.Requirement.Level()]++
		}
		var parts []string
		for _, level := range access.Levels() {
			if counts[level] > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", counts[level], level))
			}
		}
		if name := c.Name + " (" + first.Location.File + ")"; strings.Contains(strings.ToLower(name), strings.ToLower(args.Text("contains"))) {
			lines = append(lines, fmt.Sprintf("%s: %s; such as %s", name, strings.Join(parts, ", "), assess.Key(first)))
		}
	}
	if len(lines) == 0 {
		return []string{nothing}, nil
	}
	return lines, nil
}

func (b *Box) sampleEndpoint(ctx context.Context, args Arguments) ([]string, error) {
	target, err := assess.ParseTarget(args.Text("route"))
	if err != nil {
		return nil, err
	}
	result, err := b.options.Scan(ctx)
	if err != nil {
		return nil, err
	}
	found := assess.Lookup(result.Endpoints, target)
	var lines, near []string
	for _, e := range found.Matches {
		lines = append(lines, b.Sample(e)...)
	}
	if len(lines) > 0 {
		return lines, nil
	}
	for _, e := range found.Suggestions {
		near = append(near, assess.Key(e))
	}
	if len(near) > 0 {
		return nil, fmt.Errorf("no endpoint matches %s; the nearest are %s", target, strings.Join(near, ", "))
	}
	return nil, fmt.Errorf("no endpoint matches %s; list_controllers gives some that exist", target)
}

// Row describes an endpoint in one line.
func Row(e *matrix.Endpoint) string {
	row := assess.Key(e) + ": " + e.Requirement.Brief()
	if assess.OpenByOmission(e) {
		row += " (no rule covers it)"
	}
	if e.Requirement.Partial() {
		row += " (partial: it may need more)"
	}
	if e.Supposition != nil {
		row += " (rests on a model's hypothesis)"
	}
	if patterns := assess.Patterns(e); len(patterns) > 0 {
		row += ", by " + strings.Join(patterns, ", ")
	}
	return row
}

// Sample describes an endpoint, with its evidence and the code around its handler.
func (b *Box) Sample(e *matrix.Endpoint) []string {
	at := func(l matrix.Location) string {
		if l.File == "" {
			return ""
		}
		return fmt.Sprintf(" (%s:%d)", l.File, l.Line)
	}
	lines := []string{Row(e), "Handler: " + e.Handler + at(e.Location)}
	for _, reason := range e.Requirement.Reasons() {
		lines = append(lines, "Not known: "+b.Quote(reason))
	}
	for _, step := range e.Evidence {
		lines = append(lines, "Evidence: "+b.Quote(step.Note)+at(step.Location))
	}
	// A handler whose file cannot be read still has its verdict.
	code, _ := b.Lines(e.Location.File)
	return append(lines, numbered(code, e.Location.Line-linesBefore, e.Location.Line+linesAfter)...)
}
