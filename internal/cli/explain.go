package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/report"
)

// maxSourceLine keeps a minified file from filling the screen. It counts characters.
const maxSourceLine = 300

func (a *App) explainCommand() *cobra.Command {
	flags := &jobFlags{formats: slices.DeleteFunc(report.Formats(), func(f report.Format) bool { return f.Explain == nil })}
	cmd := &cobra.Command{
		Use:   `explain "[METHOD] PATH" [DIR]`,
		Short: "Show why an endpoint has its verdict, line by line",
		Long:  "Show each rule that applies to a request, with its source line.\nPATH is a concrete path, a route template or a full URL; nothing is requested.",
		Example: `  whocan explain "GET /api/users/7" path/to/app
  whocan explain "/api/users/{id}"
  whocan explain "POST https://example.com/api/orders?draft=1" --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if n := len(joinMethod(args)); n < 1 || n > 2 {
				return errors.New(`explain takes an endpoint and an optional folder, as in: whocan explain "GET /api/users/7" path/to/app`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			args = joinMethod(args)
			return a.runExplain(cmd.Context(), flags, args[0], folderArgument(args[1:]))
		},
	}
	flags.register(cmd)
	return cmd
}

// joinMethod lets the quotes around a method and its path be left out.
func joinMethod(args []string) []string {
	if len(args) > 1 && assess.IsMethod(args[0]) {
		return append([]string{args[0] + " " + args[1]}, args[2:]...)
	}
	return args
}

func (a *App) runExplain(ctx context.Context, flags *jobFlags, endpoint, dir string) error {
	target, err := assess.ParseTarget(endpoint)
	if err != nil {
		return badInput("%w", err)
	}
	j, err := flags.prepare(dir)
	if err != nil {
		return err
	}
	result, err := a.analyse(ctx, j)
	if err != nil {
		return err
	}
	x := &report.Explanation{Corrected: result, Found: assess.Lookup(result.Endpoints, target), Source: sourceLines(dir)}
	if err := a.write(j.output, func(w io.Writer, d report.Display) error { return j.format.Explain(w, x, d) }); err != nil {
		return err
	}
	switch {
	case len(result.Endpoints) == 0:
		return errNoEndpoints
	case len(x.Found.Matches) == 0:
		return badInput("%s is not among the %s found; whocan scan lists them", target, assess.Plural(len(result.Endpoints), "endpoint"))
	}
	return nil
}

// sourceLines returns a function that quotes a line of the scanned folder, reading each file once.
func sourceLines(dir string) func(matrix.Location) string {
	files := map[string][]string{}
	return func(l matrix.Location) string {
		lines, ok := files[l.File]
		if !ok {
			// A file that cannot be read has no lines, and its step still has its note and place.
			text, _ := config.ReadText(dir, l.File)
			lines = strings.Split(text, "\n")
			files[l.File] = lines
		}
		if l.Line < 1 || l.Line > len(lines) {
			return ""
		}
		line := strings.TrimSpace(lines[l.Line-1])
		if short := fmt.Sprintf("%.*s", maxSourceLine, line); short != line {
			return short + " ..."
		}
		return line
	}
}
