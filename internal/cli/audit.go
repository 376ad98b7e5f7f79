package cli

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/audit"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
)

var auditWriters = map[string]func(io.Writer, *audit.Report, report.Display) error{"text": report.AuditText, "json": report.AuditJSON}

type auditFlags struct {
	jobFlags
	checklist, log, verify string
	minScore               float64
}

func (a *App) auditCommand() *cobra.Command {
	f := &auditFlags{jobFlags: jobFlags{formats: []report.Format{{Name: "text"}, {Name: "json"}}}}
	cmd := &cobra.Command{
		Use:   "audit [DIR]",
		Short: "Score how well an application enforces access",
		Long:  "Score the application in DIR (default: here) on a checklist: whether denials are decided in\none place, by default, logged with a resource and a reason, and answered alike.",
		Example: `  whocan audit path/to/app
  whocan audit --log denials.jsonl --verify results.json
  whocan audit --min-score 80 --format json`,
		Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runAudit(cmd.Context(), f, folderArgument(args))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.checklist, "checklist", "", "take the items and their weights from `FILE`")
	flags.StringVar(&f.log, "log", "", "also check the denial records in the log `FILE`")
	flags.StringVar(&f.verify, "verify", "", "also check the responses in `FILE`, from verify --format json")
	flags.Float64Var(&f.minScore, "min-score", 0, "exit with 1 if the score is under `N` points")
	f.register(cmd)
	a.warnIfEmpty(cmd, "checklist", "log", "verify")
	return cmd
}

// load reads the files that the flags name, so that a fault in one costs no scan.
func (f *auditFlags) load(in *audit.Input) (checklist []audit.Entry, err error) {
	if f.minScore < 0 || math.IsNaN(f.minScore) {
		return nil, fmt.Errorf("--min-score must be 0 or more, not %v", f.minScore)
	}
	if err := keepInputs(f.output, f.checklist, f.log, f.verify); err != nil {
		return nil, err
	}
	if checklist = audit.Checklist(); f.checklist != "" {
		checklist, err = audit.LoadChecklist(f.checklist)
	}
	if f.log != "" && err == nil {
		in.Log, err = audit.LoadLog(f.log)
	}
	if f.verify != "" && err == nil {
		in.Responses, err = audit.LoadResponses(f.verify)
	}
	return checklist, err
}

func (a *App) runAudit(ctx context.Context, f *auditFlags, dir string) error {
	j, err := f.prepare(dir)
	if err != nil {
		return err
	}
	in := &audit.Input{}
	checklist, err := f.load(in)
	if err != nil {
		return badInput("%w", err)
	}
	j.options.Audit = true
	result, err := a.analyse(ctx, j)
	if err != nil {
		return err
	}
	if in.Result = result.Result; len(result.Endpoints) == 0 {
		return errNoEndpoints
	}
	if in.Prose, err = scan.Prose(dir, audit.PatternName()); err != nil {
		return err
	}
	r := audit.Run(in, checklist)
	if err := a.write(j.output, func(w io.Writer, d report.Display) error { return auditWriters[j.format.Name](w, r, d) }); err != nil {
		return err
	}
	for _, item := range r.Items {
		if !item.Judged {
			a.warn("warning: cannot judge the item %q, so it earns nothing. %s", item.Name, item.Advice)
		}
	}
	if in.Log != nil && in.Log.Empty() {
		a.warn("warning: %s has no record of a denial, so it proves nothing", f.log)
	}
	if r.Score < f.minScore {
		return &gateError{fmt.Sprintf("the score of %s is under --min-score %s", report.Points(r.Score), report.Points(f.minScore))}
	}
	return nil
}
