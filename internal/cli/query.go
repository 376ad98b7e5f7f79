package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/query"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// joernFlags choose a Joern server to answer queries.
type joernFlags struct {
	address, path string
}

func (f *joernFlags) register(cmd *cobra.Command, what string) {
	cmd.Flags().StringVar(&f.address, "joern", "", "send "+what+" to the Joern server at `URL`")
	cmd.Flags().StringVar(&f.path, "joern-path", "", "the folder's `PATH` on the Joern server's machine (default: as here)")
}

// engine returns nil if no server was named.
func (f *joernFlags) engine(dir string) (query.Engine, error) {
	if f.address == "" && f.path != "" {
		return nil, badInput("--joern-path needs --joern")
	} else if f.address == "" {
		return nil, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	server, err := query.NewJoern(f.address, cmp.Or(f.path, dir))
	if err != nil {
		return nil, badInput("--joern: %w", err)
	}
	return server, nil
}

type queryFlags struct {
	reportFlags
	joern joernFlags
}

func (a *App) queryCommand() *cobra.Command {
	flags := &queryFlags{reportFlags: reportFlags{formats: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "query QUERY [DIR]",
		Short: "Search the code with a subset of Joern's query language",
		Long:  "Run a query over the code in DIR (default: here). A decorator counts as an annotation.\n\n" + query.Reference(),
		Example: `  whocan query 'cpg.annotation.name.dedup.l' path/to/app
  whocan query 'cpg.method.where(_.annotation.name("Admin.*")).fullName.l'
  whocan query 'cpg.call.name("check.*").l' --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New("query takes a query in quotes and an optional folder, as in: whocan query 'cpg.annotation.name.dedup.l' path/to/app")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runQuery(cmd.Context(), flags, args[0], folderArgument(args[1:]))
		},
	}
	flags.register(cmd)
	flags.joern.register(cmd, "the query")
	return cmd
}

func (a *App) runQuery(ctx context.Context, flags *queryFlags, text, dir string) error {
	q, err := query.Parse(text)
	if err != nil {
		return badInput("%w", err)
	}
	if err := cmp.Or(flags.prepare(), checkFolder(dir)); err != nil {
		return err
	}
	engine, err := flags.joern.engine(dir)
	if err != nil {
		return err
	}
	answer := &report.Answer{Query: q, Engine: "joern"}
	if engine == nil {
		index, err := a.index(ctx, dir)
		if err != nil {
			return err
		}
		engine, answer.Engine, answer.Skipped = index, "index", index.Skipped
	}
	if answer.Result, err = engine.Run(ctx, q); err != nil {
		return err
	}
	render := report.QueryText
	if flags.format == "json" {
		render = report.QueryJSON
	}
	if err := a.write(flags.output, func(w io.Writer, _ report.Display) error { return render(w, answer) }); err != nil {
		return err
	}
	if len(answer.Skipped) > 0 {
		var files []string
		for _, d := range answer.Skipped {
			files = append(files, d.Location.File)
		}
		a.warn("warning: left out all or part of %s: %s; --format json says why", assess.Plural(len(files), "file"), report.Clean(assess.Some(files, 3)))
	}
	return nil
}

func (a *App) index(ctx context.Context, dir string) (*query.Index, error) {
	tree, err := source.Open(dir)
	if err != nil {
		return nil, badInput("%w", err)
	}
	update, finish := a.progressBar()
	defer finish()
	index, err := query.Load(ctx, tree, scan.Languages(), update)
	if err == nil && index.Files() == 0 {
		return nil, badInput("%s has no source files in a language that whocan reads, outside test, built and vendored code", dir)
	}
	return index, err
}
