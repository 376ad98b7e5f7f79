package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/baseline"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const maxBaselineSize = 16 << 20

// gateFlags are the flags of scan that say which findings count, and what fails the run.
type gateFlags struct {
	failOn, minCoverage, baseline string
	update, prune                 bool
	// given reports whether a flag was on the command line, where even an empty value replaces the file's.
	given func(name string) bool
}

func (f *gateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.failOn, "fail-on", "", "exit 1 if a finding has this `SEVERITY` or worse: "+strings.Join(config.FailOnNames(), ", "))
	flags.StringVar(&f.minCoverage, "min-coverage", "", "exit 1 unless `PERCENT` of the endpoints are protected")
	flags.StringVar(&f.baseline, "baseline", "", "hide the findings that `FILE` lists")
	flags.BoolVar(&f.update, "update-baseline", false, "write all of today's findings to the --baseline file")
	flags.BoolVar(&f.prune, "prune-baseline", false, "remove the stale entries of the --baseline file, and add none")
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(config.FailOnNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.MarkFlagsMutuallyExclusive("update-baseline", "prune-baseline")
	f.given = flags.Changed
}

// gates are the gateFlags, checked and merged with the file's options.
type gates struct {
	*gateFlags
	// severity is an index of findings.GradeNames, or -1 if no finding fails the run.
	severity int
	coverage float64
	accepted []findings.Ignore
	// name is what reports call the baseline.
	name string
}

func (f *gateFlags) prepare(j *job) (*gates, error) {
	g := &gates{gateFlags: f, coverage: j.config.MinCoverage}
	failOn := cmp.Or(j.config.FailOn, config.NoGate)
	if f.given("fail-on") {
		if failOn = strings.ToLower(strings.TrimSpace(f.failOn)); !slices.Contains(config.FailOnNames(), failOn) {
			return nil, badInput("unknown severity %q for --fail-on; %s", f.failOn, spelling.Hint(failOn, config.FailOnNames()))
		}
	}
	g.severity = slices.Index(findings.GradeNames(), failOn)
	var err error
	if f.given("min-coverage") {
		if g.coverage, err = config.ParsePercentage(f.minCoverage); err != nil {
			return nil, badInput("--min-coverage: %w", err)
		}
	}
	text, err := g.readBaseline(j)
	if err == nil {
		g.accepted, err = baseline.Parse(g.name, text)
	}
	if err != nil {
		return nil, badInput("%w", err)
	}
	return g, nil
}

// baselinePath is empty if there is no baseline.
func (f *gateFlags) baselinePath(j *job) string {
	if !f.given("baseline") && j.config.Baseline != "" {
		return filepath.Join(j.options.Dir, j.config.Baseline)
	}
	return f.baseline
}

func (g *gates) readBaseline(j *job) (string, error) {
	dir, path := j.options.Dir, g.baselinePath(j)
	if (g.update || g.prune) && g.baseline == "" {
		// The scanned folder's file is not trusted to choose what is written.
		return "", errors.New("name the file to write with --baseline FILE")
	}
	if path == "" {
		return "", nil
	}
	if g.name = nameWithin(dir, path); !isStdout(j.output) && nameWithin(dir, j.output) == g.name {
		return "", fmt.Errorf("cannot write the report to %q: it is the baseline", j.output)
	}
	if err := keepInputs(j.output, path); err != nil {
		return "", err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if !g.update {
			return "", fmt.Errorf("the baseline %s does not exist; write it with --baseline %[1]s --update-baseline", path)
		}
		if err := checkFolder(filepath.Dir(path)); err != nil {
			return "", fmt.Errorf("cannot write the baseline: %w", err)
		}
		return "", nil
	}
	if g.baseline == "" {
		text, err := config.ReadText(dir, j.config.Baseline)
		if err != nil {
			return "", fmt.Errorf("the baseline %s %w", path, err)
		}
		return text, nil
	}
	data, err := document.ReadFile(path, maxBaselineSize)
	return document.Text(data), err
}

// nameWithin names a file as locations do if it is inside the scanned folder, and otherwise as it was given.
func nameWithin(dir, path string) string {
	root, _ := filepath.Abs(dir)
	file, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// ignoresOf lists the ignores that the scanned folder holds: its comments, and then its configuration's.
func ignoresOf(j *job, result assess.Corrected) []findings.Ignore {
	comments := findings.Comments(result.Result, func(file string) string {
		// A file that cannot be read hides nothing, which errs on the safe side.
		text, _ := config.ReadText(j.options.Dir, file)
		return text
	})
	return append(comments, j.config.Ignores...)
}

// sift hides the findings that are ignored or accepted, having first rewritten the baseline if that was asked for.
func (a *App) sift(s *report.Scan, g *gates, j *job) error {
	ignores := ignoresOf(j, s.Corrected)
	// A scan that found nothing must not empty the baseline.
	if (g.update || g.prune) && len(s.Endpoints) > 0 {
		sifted := findings.Sift(s.Findings, slices.Concat(ignores, g.accepted))
		entries := baseline.Prune(g.accepted, sifted.Stale)
		kept := len(entries)
		if g.update {
			entries = baseline.Update(g.accepted, s.Result, sifted)
		}
		var text bytes.Buffer
		err := writeFile(g.baseline, func(w io.Writer) error { return baseline.Write(io.MultiWriter(w, &text), entries) })
		if err != nil {
			return fmt.Errorf("cannot write the baseline to %s: %w", g.baseline, err)
		}
		a.warn("wrote %s: %d added, %d removed, %d kept", g.baseline, len(entries)-kept, len(g.accepted)-kept, kept)
		// It is read back, so that the report gives the lines that the entries now have.
		if g.accepted, err = baseline.Parse(g.name, text.String()); err != nil {
			return err
		}
	}
	s.Ignore(append(ignores, g.accepted...))
	return nil
}

// check returns a gateError that names each gate which the scan fails.
func (g *gates) check(s *report.Scan) error {
	var reasons []string
	if g.severity >= 0 {
		least := findings.Grade(g.severity)
		// The findings are in order of severity.
		if n := slices.IndexFunc(s.Findings, func(f findings.Finding) bool { return f.Severity < least }); n != 0 && len(s.Findings) > 0 {
			if n < 0 {
				n = len(s.Findings)
			}
			reasons = append(reasons, fmt.Sprintf("%s of severity %s or worse", assess.Plural(n, "finding"), least))
		}
	}
	// The figure is the report's own, except that no rounding makes it complete.
	if c := s.Assessment.Counts; c.Coverage < g.coverage || g.coverage == 100 && c.Unprotected > 0 {
		reasons = append(reasons, fmt.Sprintf("%d of %d endpoints are protected (%.1f%%), and %g%% must be", c.Protected, c.Total, c.Coverage, g.coverage))
	}
	if len(reasons) == 0 {
		return nil
	}
	return &gateError{strings.Join(reasons, "; ")}
}
