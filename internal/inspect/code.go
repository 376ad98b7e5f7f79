package inspect

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/query"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
)

const (
	maxMatches = 100
	maxPattern = 1000
	nothing    = "Nothing was found."
)

// Query parses and runs a query.
func (b *Box) Query(ctx context.Context, text string) (*query.Result, error) {
	q, err := query.Parse(text)
	if err != nil {
		return nil, err
	}
	engine, err := b.engine(ctx)
	if err != nil {
		return nil, err
	}
	return engine.Run(ctx, q)
}

func (b *Box) engine(ctx context.Context) (query.Engine, error) {
	b.indexing.Lock()
	defer b.indexing.Unlock()
	if b.options.Engine == nil {
		index, err := query.Load(ctx, b.tree, scan.Languages(), nil)
		if err != nil {
			return nil, err
		}
		b.options.Engine = index
	}
	return b.options.Engine, nil
}

func (b *Box) joernQuery(ctx context.Context, args Arguments) ([]string, error) {
	lines, err := b.QueryLines(ctx, args.Text("query"))
	if err == nil && len(lines) == 0 {
		return []string{nothing}, nil
	}
	return lines, err
}

// QueryLines gives the answer to a query as the tools show it.
func (b *Box) QueryLines(ctx context.Context, text string) ([]string, error) {
	result, err := b.Query(ctx, text)
	if err != nil {
		return nil, err
	}
	lines := report.QueryLines(result)
	// A Joern server quotes code as it is written. No more lines than these can be shown.
	for i := range min(len(lines), MaxOutput) {
		lines[i] = b.Quote(lines[i])
	}
	return lines, nil
}

func (b *Box) readFile(_ context.Context, args Arguments) ([]string, error) {
	name, err := b.locate(args.Text("path"))
	if err != nil {
		return nil, err
	}
	if !b.tree.Has(name) {
		return b.list(name), nil
	}
	lines, err := b.Lines(name)
	if err != nil {
		return nil, err
	}
	first, last := max(args.Number("start_line"), 1), args.Number("end_line")
	if last == 0 {
		last = len(lines)
	}
	if first > min(last, len(lines)) {
		return nil, fmt.Errorf("%s has lines 1 to %d, and none of them was asked for", name, len(lines))
	}
	return append([]string{fmt.Sprintf("%s, %d lines", name, len(lines))}, numbered(lines, first, last)...), nil
}

// numbered gives the lines from first to last that are not blank, each after its number.
func numbered(lines []string, first, last int) (shown []string) {
	for n := max(first, 1); n <= min(last, len(lines)); n++ {
		if line := strings.TrimRight(lines[n-1], " \t"); line != "" {
			shown = append(shown, fmt.Sprintf("%d: %s", n, line))
		}
	}
	return shown
}

func (b *Box) list(dir string) (entries []string) {
	for _, file := range b.tree.Under(dir) {
		rest := strings.TrimPrefix(file, dir+"/")
		if end := strings.IndexByte(rest, '/'); end >= 0 {
			file = file[:len(file)-len(rest)+end+1]
		}
		entries = append(entries, file)
	}
	return slices.Compact(entries)
}

func (b *Box) grepCode(ctx context.Context, args Arguments) ([]string, error) {
	if len(args.Text("pattern")) > maxPattern {
		return nil, fmt.Errorf("the pattern is longer than %d bytes", maxPattern)
	}
	re, err := regexp.Compile("(?m)" + args.Text("pattern"))
	if err != nil {
		return nil, fmt.Errorf("the pattern is not a regular expression in RE2 syntax: %w", err)
	}
	name, err := b.locate(args.Text("path"))
	if err != nil {
		return nil, err
	}
	files := []string{name}
	if !b.tree.Has(name) {
		// Code comes first, so that translations and other data cannot crowd it out.
		all := b.tree.Under(name)
		files = slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !isSource(file) })
		files = append(files, slices.DeleteFunc(slices.Clone(all), isSource)...)
	}
	var found []string
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Only a file that matches is worth parsing for its comments. One that cannot be read has no lines.
		if text, _ := b.tree.Read(file); !re.Match(text) {
			continue
		}
		lines, _ := b.Lines(file)
		for i, line := range lines {
			if at := re.FindStringIndex(line); at != nil && len(found) == maxMatches {
				return append(found, "[There are more matches; narrow the pattern or the path]"), nil
			} else if at != nil {
				found = append(found, fmt.Sprintf("%s:%d: %s", file, i+1, strings.TrimSpace(strings.ToValidUTF8(line[max(0, at[0]-maxLine/2):], ""))))
			}
		}
	}
	if len(found) == 0 {
		return []string{nothing}, nil
	}
	return found, nil
}
