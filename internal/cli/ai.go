package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/whocan-dev/whocan/internal/ai"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/hypothesis"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const (
	defaultBudget  = 400_000
	defaultTimeout = 5 * time.Minute
	noCache        = "off"
)

// aiFlags come only from the command line, never from the scanned folder's file.
type aiFlags struct {
	on                           bool
	provider, model, save, cache string
	investigate                  []string
	budget                       int
	timeout                      time.Duration
	joern                        joernFlags
	given                        *pflag.FlagSet
}

func (f *aiFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.given = flags
	flags.BoolVar(&f.on, "ai", false, "ask a model about what the scan missed, and for the recommendation; this sends it parts of the code")
	flags.StringVar(&f.provider, "ai-provider", "", "`NAME` of the wire format: "+strings.Join(ai.Providers(), ", ")+" (default: the one that the environment sets up)")
	flags.StringVar(&f.model, "ai-model", "", "`NAME` of the model")
	flags.StringSliceVar(&f.investigate, "ai-investigate", nil, "run this `KIND` of investigation whatever the signals say: "+ai.Custom+", "+ai.Admin)
	flags.IntVar(&f.budget, "ai-budget", defaultBudget, "use at most `N` tokens, in and out")
	flags.DurationVar(&f.timeout, "ai-timeout", defaultTimeout, "wait at most this `TIME` for a reply, retries included")
	flags.StringVar(&f.save, "ai-save", "", "save the accepted hypotheses in `DIR`, for --frameworks")
	flags.StringVar(&f.cache, "ai-cache", "", "keep replies in `DIR`, or \""+noCache+"\" (default: the user's cache folder)")
	f.joern.register(cmd, "the model's queries")
}

// aiOptions finds every fault in the flags and the environment before the scan starts.
func (a *App) aiOptions(f *aiFlags, dir string) (ai.Options, error) {
	options := ai.Options{Budget: f.budget, Timeout: f.timeout, Cache: f.cache, Say: func(format string, args ...any) { a.warn("ai: "+format, args...) }}
	for _, kind := range f.investigate {
		kind = strings.ToLower(strings.TrimSpace(kind))
		if kinds := []string{ai.Custom, ai.Admin}; !slices.Contains(kinds, kind) {
			return options, badInput("unknown investigation %q; %s", kind, spelling.Hint(kind, kinds))
		}
		options.Requested = append(options.Requested, kind)
	}
	if f.budget <= 0 || f.timeout <= 0 {
		return options, badInput("--ai-budget and --ai-timeout must be above zero")
	}
	if err := checkSave(f.save); err != nil {
		return options, err
	}
	if f.cache == noCache {
		options.Cache = ""
	} else if home, _ := os.UserCacheDir(); f.cache == "" && home != "" {
		options.Cache = filepath.Join(home, "whocan", "ai")
	}
	var err error
	if options.Server, err = ai.Choose(f.provider, f.model, a.Getenv); err != nil {
		return options, badInput("--ai: %w", err)
	}
	options.Engine, err = f.joern.engine(dir)
	return options, err
}

// checkSave refuses to replace anything but an earlier overlay.
func checkSave(dir string) error {
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() || strings.EqualFold(filepath.Ext(dir), ".json") {
		return badInput("--ai-save takes a folder, but %q is a file's name", dir)
	}
	file := filepath.Join(dir, hypothesis.FileName)
	if _, err := os.Lstat(file); err == nil && framework.Read(file).Architecture.Security.Authorization.Hypotheses == nil {
		return badInput("--ai-save would replace %s, which is not an overlay of hypotheses", file)
	}
	return nil
}

// analyseWithAI is analyse, with a model's help if the flags ask for it. Otherwise the record is nil.
func (a *App) analyseWithAI(ctx context.Context, j *job, f *aiFlags) (result assess.Corrected, _ *matrix.Consultation, err error) {
	if !f.on {
		if err := a.checkWithoutAI(f, j.options.Dir); err != nil {
			return result, nil, err
		}
		result, err = a.analyse(ctx, j)
		return result, nil, err
	}
	options, err := a.aiOptions(f, j.options.Dir)
	if err != nil {
		return result, nil, err
	}
	update, finish := a.progressBar()
	j.options.Progress = update
	bench, err := hypothesis.Open(ctx, j.options)
	if finish(); err != nil {
		return result, nil, err
	} else if len(bench.Base.Endpoints) == 0 {
		return assess.Correct(bench.Base, j.config.Overrides), nil, nil
	}
	options.Say("sending the scan's results, and the code that the model asks for, to %s at %s", options.Server.Model, options.Server.Address())
	options.Say("comments, key files and .env files are left out")
	if options.Engine != nil {
		options.Say("sending the folder's path and the model's queries to the Joern server at %s", options.Engine)
	}
	c, err := ai.New(ctx, j.options.Dir, bench, options)
	if err != nil {
		return result, nil, err
	}
	defer c.Close()
	investigated, err := c.Investigate(ctx)
	if err != nil {
		return result, nil, err
	}
	result = assess.Correct(investigated, j.config.Overrides)
	if err := c.Recommend(ctx, result.Result); err != nil {
		return result, nil, err
	}
	u := c.Usage()
	options.Say("%d tokens in and %d out, in %s; the cache answered %d of them, with %d of the tokens", u.Input, u.Output, assess.Plural(u.Requests, "request"), u.Cached, u.CachedTokens)
	return result, &c.Record, a.saveOverlay(f.save, bench, c.Accepted)
}

func (a *App) checkWithoutAI(f *aiFlags, dir string) error {
	var stray string
	f.given.Visit(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "ai-") {
			stray = cmp.Or(stray, flag.Name)
		}
	})
	if stray != "" {
		return badInput("--%s needs --ai", stray)
	}
	engine, err := f.joern.engine(dir)
	if engine != nil {
		a.warn("warning: a scan makes queries only with --ai, so nothing is sent to the Joern server")
	}
	return err
}

func (a *App) saveOverlay(dir string, bench *hypothesis.Bench, accepted []framework.Hypothesis) error {
	if dir == "" {
		return nil
	}
	file := filepath.Join(dir, hypothesis.FileName)
	if _, err := os.Lstat(file); err == nil && len(accepted) == 0 {
		// A server that was down must not cost the user what an earlier scan found.
		a.warn("ai: no hypothesis was accepted, so %s is left as it was", file)
		return nil
	}
	data, err := bench.Overlay(accepted)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o777)); err == nil {
		err = writeFile(file, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("cannot save the hypotheses to %s: %w", file, err)
	}
	a.warn("ai: saved the accepted hypotheses (%d) in %s; --frameworks %s repeats them with no model", len(accepted), file, dir)
	return nil
}

func (a *App) warnOfFallbacks(c *matrix.Consultation) {
	if c == nil {
		return
	}
	for _, v := range c.Investigations {
		if v.Ran && !v.Finished {
			a.warn("warning: the %s investigation did not finish: %s", v.Kind, v.Ending)
		}
	}
	if c.Recommendation == nil {
		a.warn("warning: falling back to the rule-based recommendation: %s", c.Fallback)
	}
}
