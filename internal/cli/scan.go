package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const maxRolesListed = 30

type scanFlags struct {
	jobFlags
	// roles and access are nil unless their flag was given.
	roles, access []string
	watch         bool
	gates         gateFlags
	ai            aiFlags
}

func (a *App) scanCommand() *cobra.Command {
	flags := &scanFlags{jobFlags: jobFlags{formats: report.Formats()}}
	cmd := &cobra.Command{
		Use:   "scan [DIR]",
		Short: "Report who can call each endpoint",
		Long:  "Report who can call each endpoint of the application in DIR (default: here).\nOptions and overrides may also stand in DIR/" + config.FileName + "; flags win.",
		Example: `  whocan scan path/to/app
  whocan scan --access public,unknown
  whocan scan --role MANAGER
  whocan scan --watch --format html -o report.html
  whocan scan --set security.enabled=true --format json -o access.json
  whocan scan --fail-on medium --baseline whocan-baseline.json
  whocan scan --ai --ai-save .whocan/frameworks`,
		Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.watch {
				return a.watch(cmd.Context(), flags, folderArgument(args))
			}
			return a.runScan(cmd.Context(), flags, folderArgument(args))
		},
	}
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&flags.roles, "role", nil, "show what a caller with `ROLE` can call; also a permission, "+assess.Anonymous+" or "+assess.SignedIn+"; repeatable")
	cmd.Flags().StringArrayVar(&flags.access, "access", nil, "show only endpoints with this `ACCESS`: "+strings.Join(assess.LevelNames(), ", ")+"; repeatable")
	flags.gates.register(cmd)
	cmd.Flags().BoolVar(&flags.watch, "watch", false, "scan again whenever a file changes, until interrupted")
	flags.ai.register(cmd)
	for _, once := range []string{"ai", "update-baseline", "prune-baseline"} {
		cmd.MarkFlagsMutuallyExclusive("watch", once)
	}
	return cmd
}

func (a *App) runScan(ctx context.Context, flags *scanFlags, dir string) error {
	j, err := flags.prepare(dir)
	if err != nil {
		return err
	}
	return a.scanJob(ctx, flags, j, func(s *report.Scan) error {
		return a.write(j.output, func(w io.Writer, d report.Display) error { return j.format.Scan(w, s, d) })
	})
}

// scanJob scans, has the report written, and then checks the gates.
func (a *App) scanJob(ctx context.Context, flags *scanFlags, j *job, write func(*report.Scan) error) error {
	levels, err := parseLevels(flagOrFile(flags.access, j.config.Access))
	if err != nil {
		return err
	}
	g, err := flags.gates.prepare(j)
	if err != nil {
		return err
	}
	result, consultation, err := a.analyseWithAI(ctx, j, &flags.ai)
	if err != nil {
		return err
	}
	filter := assess.NewFilter(result.Endpoints, flagOrFile(flags.roles, j.config.Roles), levels)
	s := report.NewScan(result, filter)
	if consultation != nil {
		s.Consulted(consultation)
	}
	if err := a.sift(s, g, j); err != nil {
		return err
	}
	defer describeFolder(s, j.options.Dir)()
	if err := write(s); err != nil {
		return err
	}
	if len(result.Endpoints) == 0 {
		return errNoEndpoints
	}
	// Warnings come last, where a long report cannot scroll them away.
	a.warnOfFallbacks(consultation)
	if j.format.Name == "csv" {
		a.warnOfSkipped(result.Diagnostics)
	}
	for _, role := range filter.Unnamed {
		a.warnOfUnnamedRole(role, result.Endpoints)
	}
	return g.check(s)
}

// flagOrFile lets a flag replace the file's list. An empty flag clears it.
func flagOrFile(flag, file []string) []string {
	if flag == nil {
		return file
	}
	return slices.DeleteFunc(flag, func(value string) bool { return strings.TrimSpace(value) == "" })
}

func parseLevels(values []string) ([]access.Level, error) {
	var wanted []access.Level
	for _, word := range strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		levels := assess.LevelsNamed(word)
		if len(levels) == 0 {
			return nil, badInput("unknown access %q; %s", word, spelling.Hint(word, assess.LevelNames()))
		}
		wanted = append(wanted, levels...)
	}
	return slices.DeleteFunc(access.Levels(), func(l access.Level) bool { return !slices.Contains(wanted, l) }), nil
}

func (a *App) warnOfUnnamedRole(role string, endpoints []matrix.Endpoint) {
	known := assess.Grants(endpoints)
	advice := "The application names no roles or permissions."
	if len(known) > 0 {
		advice = "Known roles and permissions: " + report.Clean(assess.Some(known, maxRolesListed)) + "."
	}
	if nearest := spelling.Nearest(role, append(known, assess.Anonymous, assess.SignedIn)); nearest != "" {
		advice = fmt.Sprintf("Did you mean %q? %s", nearest, advice)
	}
	a.warn("warning: no endpoint names %q, so it opens nothing beyond signing in.\n%s", role, advice)
}

// warnOfSkipped is for a format that has no place for diagnostics.
func (a *App) warnOfSkipped(diagnostics []matrix.Diagnostic) {
	lost := slices.DeleteFunc(slices.Clone(diagnostics), func(d matrix.Diagnostic) bool { return d.Kind == matrix.Assumed })
	if len(lost) > 0 {
		a.warn("warning: the scan skipped, or could not work out, %s; the text and JSON reports say which.", assess.Plural(len(lost), "part"))
	}
}
