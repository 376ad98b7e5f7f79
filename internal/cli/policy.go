package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/reconcile"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/spelling"
	"github.com/whocan-dev/whocan/policy"
	"github.com/whocan-dev/whocan/schemas"
)

func (a *App) policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy",
		Short: "Write a policy from a scan, and check one",
		Example: `  whocan policy init path/to/app -o policy.yaml --identities identities.yaml
  whocan policy check policy.yaml --code path/to/app`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; %s", args[0], spelling.Hint(args[0], []string{"init", "check", "schema"}))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.policyInitCommand(), a.policyCheckCommand(), a.policySchemaCommand())
	return cmd
}

// codeFlags are the flags of a command that scans in order to work on a policy.
type codeFlags struct {
	job     jobFlags
	service string
}

func (f *codeFlags) register(cmd *cobra.Command) {
	f.job.formats = report.Formats()
	f.job.registerAnalysis(cmd)
	cmd.Flags().StringVar(&f.service, "service", "", "take only the service `NAME`, if the folder has several")
}

// scanned scans a folder, applies its overrides, and keeps the endpoints of the chosen service.
func (a *App) scanned(ctx context.Context, f *codeFlags, dir string) (*matrix.Result, error) {
	j, err := f.job.prepare(dir)
	if err != nil {
		return nil, err
	}
	result, err := a.analyse(ctx, j)
	if err != nil {
		return nil, err
	}
	if len(result.Endpoints) == 0 {
		return nil, errNoEndpoints
	}
	var services catalog.Services
	kept := *result.Result
	kept.Endpoints = slices.DeleteFunc(slices.Clone(result.Endpoints), func(e matrix.Endpoint) bool { return !services.Keeps(f.service, e.Service) })
	warning, err := services.Check(f.service)
	if err != nil {
		return nil, badInput("%w", err)
	}
	if warning != "" {
		a.warnOfAll([]string{warning})
	}
	return &kept, nil
}

type initFlags struct {
	codeFlags
	output, identities string
	force              bool
}

func (a *App) policyInitCommand() *cobra.Command {
	f := &initFlags{}
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a policy that allows what the code allows",
		Long:  "Scan the application in DIR (default: here), and write a commented policy that admits\nonly the callers whom the code is known to admit.",
		Example: `  whocan policy init path/to/app -o policy.yaml
  whocan policy init -o policy.yaml --identities identities.yaml`,
		Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runInit(cmd.Context(), f, folderArgument(args))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write the policy to `FILE` instead of stdout")
	flags.StringVar(&f.identities, "identities", "", "also write a skeleton of the identities for verify to `FILE`")
	flags.BoolVar(&f.force, "force", false, "replace files that exist")
	f.register(cmd)
	return cmd
}

func (a *App) runInit(ctx context.Context, f *initFlags, dir string) error {
	if f.identities != "" && (filepath.Clean(f.identities) == filepath.Clean(f.output) || isStdout(f.identities) && isStdout(f.output)) {
		return badInput("the policy and the identities need a file each")
	}
	for _, file := range []string{f.output, f.identities} {
		if err := checkOutput(file); err != nil {
			return err
		}
		if info, err := os.Stat(file); err == nil && !isStdout(file) && info.Size() > 0 && !f.force {
			return badInput(`%s exists, and may hold your edits; pass --force to replace it, or see what has changed with "whocan policy check --code"`, file)
		}
	}
	result, err := a.scanned(ctx, &f.codeFlags, dir)
	if err != nil {
		return err
	}
	draft, err := reconcile.NewDraft(result)
	if err != nil {
		return err
	}
	if err := a.writeText(f.output, draft.Text); err != nil {
		return err
	}
	if f.identities != "" {
		if err := a.writeText(f.identities, reconcile.Skeleton(result.Endpoints)); err != nil {
			return err
		}
	}
	a.warn("wrote a policy for %s. To review: %d public only by omission, %d unknown, %d with an owner check",
		assess.Plural(len(result.Endpoints), "endpoint"), draft.Omitted, draft.Unknown, draft.OwnerChecking)
	return nil
}

func (a *App) writeText(output, text string) error {
	return a.write(output, func(w io.Writer, _ report.Display) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

type checkFlags struct {
	codeFlags
	reportFlags
	code   string
	strict bool
}

func (a *App) policyCheckCommand() *cobra.Command {
	f := &checkFlags{reportFlags: reportFlags{formats: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Report a policy's errors, its dead rules, and its drift from the code",
		Example: `  whocan policy check policy.yaml
  whocan policy check policy.yaml --code path/to/app --strict`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("check takes one policy file, as in: whocan policy check policy.yaml --code path/to/app")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.runCheck(cmd.Context(), f, args[0]) },
	}
	cmd.Flags().StringVar(&f.code, "code", "", "compare the policy with a scan of `DIR`, and exit 1 if they differ")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit 1 on a warning too")
	f.reportFlags.register(cmd)
	f.codeFlags.register(cmd)
	a.warnIfEmpty(cmd, "code")
	return cmd
}

func (a *App) runCheck(ctx context.Context, f *checkFlags, file string) error {
	if err := errors.Join(f.prepare(), keepInputs(f.output, file)); err != nil {
		return err
	}
	check := &report.PolicyCheck{File: file}
	write := func() error {
		render := report.CheckText
		if f.format == "json" {
			render = report.CheckJSON
		}
		return a.write(f.output, func(w io.Writer, d report.Display) error { return render(w, check, d) })
	}
	var err error
	if check.Policy, err = policy.Load(file); err != nil {
		if check.Faults = faultsOf(err); f.format == "json" && len(check.Faults) > 0 {
			err = errors.Join(err, write())
		}
		return badInput("%w", err)
	}
	check.Warnings = reconcile.Warnings(check.Policy)
	if f.code != "" {
		result, err := a.scanned(ctx, &f.codeFlags, f.code)
		if err != nil {
			return err
		}
		check.Endpoints, check.Drift = len(result.Endpoints), reconcile.Compare(check.Policy, result.Endpoints)
	}
	switch err := write(); {
	case err != nil:
		return err
	case check.Drifted() > 0:
		return &gateError{"the policy and the code differ"}
	case f.strict && len(check.Warnings) > 0:
		return &gateError{"the policy has warnings"}
	}
	return nil
}

func faultsOf(err error) []*policy.Error {
	var faults []*policy.Error
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			if fault, ok := errors.AsType[*policy.Error](each); ok {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

func (a *App) policySchemaCommand() *cobra.Command {
	names := []string{"policy", "identities"}
	return &cobra.Command{
		Use:       "schema [policy|identities]",
		Short:     "Print the JSON Schema of a policy or of an identities file, for editors",
		Example:   `  whocan policy schema > policy.schema.json`,
		ValidArgs: names,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && !slices.Contains(names, args[0]) {
				return fmt.Errorf("unknown schema %q; %s", strings.Join(args, " "), spelling.Hint(args[0], names))
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if slices.Contains(args, "identities") {
				return a.writeText("", schemas.Identities)
			}
			return a.writeText("", schemas.Policy)
		},
	}
}
