package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/identity"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/verify"
	"github.com/whocan-dev/whocan/policy"
)

const (
	maxConcurrency = 1024
	maxCASize      = 16 << 20
)

type verifyFlags struct {
	reportFlags
	policy, identities, target, rules, ca, service string
	endpoints                                      []string
	allowWrites, dryRun                            bool
	minCoverage                                    float64
	limits                                         remote.Options
}

func (a *App) verifyCommand() *cobra.Command {
	f := &verifyFlags{}
	for _, format := range report.VerifyFormats() {
		f.formats = append(f.formats, format.Name)
	}
	cmd := &cobra.Command{
		Use:   "verify --policy FILE --identities FILE --target URL",
		Short: "Try a running service as each identity, and compare it with a policy",
		Long: "Try every endpoint of a running service as each identity, and compare what happens with the policy.\n" +
			"Only reads are sent, unless --allow-writes is given.",
		Example: `  whocan verify --policy policy.yaml --identities identities.yaml --target http://localhost:8080
  whocan verify --policy policy.yaml --identities identities.yaml --target https://staging.example.com \
    --endpoints scan.json --endpoints openapi.yaml --allow-writes --format html -o verify.html`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("verify takes only flags; name the service with --target")
			}
			if f.policy == "" || f.identities == "" || f.target == "" {
				return errors.New(`verify needs --policy, --identities and --target; "whocan policy init --identities FILE" drafts both files`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runVerify(cmd.Context(), f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "", "the `FILE` that says who may call what")
	flags.StringVar(&f.identities, "identities", "", "the `FILE` that says who tries, and how each signs in")
	flags.StringVar(&f.target, "target", "", "the `URL` of the service; nothing else is contacted, but a token_url that you name")
	flags.StringArrayVar(&f.endpoints, "endpoints", nil, "also try the endpoints in `FILE`: a scan's JSON report, OpenAPI or HAR; repeatable")
	flags.StringVar(&f.service, "service", "", "take only the service `NAME` from a scan that has several")
	flags.StringVar(&f.rules, "rules", "", "replace the built-in rules on status codes with those in `FILE`")
	flags.BoolVar(&f.allowWrites, "allow-writes", false, "send writes too; they change and delete the service's data")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the requests in their order, and send nothing")
	flags.Float64Var(&f.minCoverage, "min-coverage", 0, "exit 3 unless `PERCENT` of the cases prove something")
	flags.Float64Var(&f.limits.Rate, "rate", 100, "send at most `N` requests a second; 0 for no limit")
	flags.IntVar(&f.limits.Concurrency, "concurrency", 8, "have at most `N` requests under way")
	flags.DurationVar(&f.limits.Timeout, "timeout", 10*time.Second, "give up on a request after this `DURATION`")
	flags.Int64Var(&f.limits.MaxBody, "max-body", 1<<20, "read at most this many `BYTES` of an answer")
	flags.StringVar(&f.ca, "ca", "", "also trust the certificates in the PEM `FILE`")
	f.register(cmd)
	a.warnIfEmpty(cmd, "rules")
	return cmd
}

func (f *verifyFlags) check() error {
	switch l := f.limits; {
	case !(f.minCoverage >= 0 && f.minCoverage <= 100):
		return errors.New("--min-coverage is a percentage, from 0 to 100")
	case !(l.Rate >= 0) || math.IsInf(l.Rate, 0):
		return errors.New("--rate must be a number of requests a second, or 0 for no limit")
	case l.Concurrency < 1 || l.Concurrency > maxConcurrency:
		return fmt.Errorf("--concurrency must be from 1 to %d", maxConcurrency)
	case l.Timeout <= 0 || l.MaxBody <= 0:
		return errors.New("--timeout and --max-body must be more than 0")
	}
	return cmp.Or(f.prepare(), keepInputs(f.output, append([]string{f.policy, f.identities, f.rules, f.ca}, f.endpoints...)...))
}

// plan reads every input, and names the faults of them all.
func (f *verifyFlags) plan(getenv func(string) string) (*verify.Plan, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	var err error
	if f.ca != "" {
		if f.limits.CA, err = document.ReadFile(f.ca, maxCASize); err != nil {
			return nil, err
		}
	}
	options := verify.Options{Rules: verify.DefaultRules(), AllowWrites: f.allowWrites, MinCoverage: f.minCoverage}
	if options.Client, err = remote.New(f.target, f.limits); err != nil {
		return nil, err
	}
	faults := make([]error, 3)
	options.Policy, faults[0] = policy.Load(f.policy)
	options.Identities, faults[1] = identity.Load(f.identities, getenv)
	if f.rules != "" {
		options.Rules, faults[2] = verify.LoadRules(f.rules)
	}
	for _, name := range f.endpoints {
		source, err := catalog.Load(name, catalog.Options{Service: f.service, Host: options.Client.URL.Host})
		options.Sources, faults = append(options.Sources, source), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return verify.NewPlan(options)
}

func (a *App) runVerify(ctx context.Context, f *verifyFlags) error {
	plan, err := f.plan(a.Getenv)
	if err != nil {
		return badInput("%w", err)
	}
	defer plan.Client.Close()
	warned := len(plan.Warnings)
	a.warnOfAll(plan.Warnings)
	var result *verify.Result
	if f.dryRun {
		result = plan.DryRun()
	} else {
		update, finish := a.longProgress()
		result = plan.Run(ctx, update)
		finish()
	}
	a.warnOfAll(result.Warnings[warned:])
	format := report.VerifyFormats()[slices.Index(f.formats, f.format)]
	v := &report.Verification{Result: result, Version: buildVersion()}
	if err := a.write(f.output, func(w io.Writer, d report.Display) error { return format.Write(w, v, d) }); err != nil {
		return err
	}
	switch outcome, reason := result.Outcome(); outcome {
	case verify.Failed:
		return &gateError{reason}
	case verify.Inconclusive:
		lines := []string{"inconclusive: " + reason}
		for _, c := range result.Callers {
			if c.Problem != "" {
				lines = append(lines, "  "+c.Name+": "+c.Problem)
			}
		}
		return errors.New(strings.Join(lines, "\n"))
	}
	return nil
}

func (a *App) warnOfAll(warnings []string) {
	for _, warning := range warnings {
		a.warn("warning: %s", report.Clean(warning))
	}
}
