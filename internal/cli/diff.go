package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/diff"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/spelling"
)

type diffFlags struct {
	reportFlags
	analysis            jobFlags
	dir, failOn, accept string
	staged              bool
}

func (a *App) diffCommand() *cobra.Command {
	flags := &diffFlags{reportFlags: reportFlags{formats: report.ComparisonFormats()}}
	cmd := &cobra.Command{
		Use:   "diff BASE [HEAD]",
		Short: "Show whose access a change opens or closes",
		Long: "Compare who can call each endpoint in two git revisions, or in two saved JSON reports.\n" +
			"HEAD defaults to the working tree, and BASE...HEAD starts where the two parted.\n" +
			"Options and overrides come from BASE's " + config.FileName + ", so a change cannot relax its own gate.",
		Example: `  whocan diff main
  whocan diff origin/main...HEAD --fail-on weakened --accept whocan-accept.yaml
  whocan diff v1.4 v1.5 -C services/api --format markdown
  whocan diff before.json after.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return errors.New("diff takes a revision or a saved report, and perhaps a second one; name a folder with -C DIR")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.runDiff(cmd.Context(), flags, args) },
	}
	flags.register(cmd)
	cmd.Flags().StringVarP(&flags.dir, "directory", "C", ".", "the application's `DIR` in a git working tree")
	cmd.Flags().BoolVar(&flags.staged, "staged", false, "compare with what is staged for the next commit")
	cmd.Flags().StringVar(&flags.failOn, "fail-on", "", "exit 1 on this `KIND` of change: "+strings.Join(diff.GateNames(), ", "))
	cmd.Flags().StringVar(&flags.accept, "accept", "", "let through the changes that `FILE` lists, each with a reason")
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(diff.GateNames(), cobra.ShellCompDirectiveNoFileComp))
	flags.analysis.registerAnalysis(cmd)
	a.warnIfEmpty(cmd, "fail-on")
	return cmd
}

func (a *App) runDiff(ctx context.Context, flags *diffFlags, args []string) error {
	gate := cmp.Or(strings.ToLower(strings.TrimSpace(flags.failOn)), string(diff.NoGate))
	if !slices.Contains(diff.GateNames(), gate) {
		return badInput("unknown kind %q for --fail-on; %s", flags.failOn, spelling.Hint(gate, diff.GateNames()))
	}
	if err := cmp.Or(flags.prepare(), checkFolder(flags.dir), keepInputs(flags.output, append([]string{flags.accept}, args...)...)); err != nil {
		return err
	}
	accepted, err := readAcceptances(flags.accept)
	if err != nil {
		return badInput("%w", err)
	}
	pair := &sides{dir: flags.dir}
	defer pair.close()
	if err := pair.open(ctx, args, flags.staged); err != nil {
		return badInput("%w", err)
	}
	if err := a.scanSides(ctx, pair, &flags.analysis); err != nil {
		return err
	}
	c := &report.Comparison{
		Diff: diff.Compare(pair.base.result, pair.head.result),
		Base: pair.base.Side, Head: pair.head.Side, Gate: diff.Gate(gate), Notes: pair.notes,
	}
	c.Accept(accepted)
	if err := a.write(flags.output, func(w io.Writer, d report.Display) error { return c.Write(w, flags.format, d) }); err != nil {
		return err
	}
	if c.Compared == 0 {
		return fmt.Errorf("%s: %w", c.Head, errNoEndpoints)
	}
	if n := c.Stopped(c.Gate); n > 0 {
		return &gateError{fmt.Sprintf("--fail-on %s stops %s", gate, assess.Plural(n, "change"))}
	}
	return nil
}

func readAcceptances(file string) ([]diff.Acceptance, error) {
	if file == "" {
		return nil, nil
	}
	data, err := document.ReadFile(file, maxBaselineSize)
	if err != nil {
		return nil, err
	}
	return diff.ParseAcceptances(file, document.Text(data))
}
