package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

var errNoEndpoints = errors.New("no endpoints were found, so nothing was checked")

// jobFlags are the flags of every command that scans a folder and reports on it.
type jobFlags struct {
	// formats are the ones that the command can write, the default first.
	formats         []report.Format
	format, output  string
	set, frameworks []string
}

func (f *jobFlags) register(cmd *cobra.Command) {
	registerReport(cmd, &f.format, &f.output, formatNames(f.formats))
	f.registerAnalysis(cmd)
}

// registerAnalysis adds the flags that change what a scan finds.
func (f *jobFlags) registerAnalysis(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.set, "set", nil, "assume that a setting of the application is `KEY=VALUE`; repeatable")
	flags.StringArrayVar(&f.frameworks, "frameworks", nil, "add or override framework definitions with those in `DIR`; repeatable")
}

func formatNames(formats []report.Format) []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// A job is a scan whose flags and configuration file have been checked and merged.
type job struct {
	options scan.Options
	config  *config.Config
	format  report.Format
	output  string
}

// prepare finds every fault that it can before the scan starts. Flags win over the file.
func (f *jobFlags) prepare(dir string) (*job, error) {
	names := formatNames(f.formats)
	format := strings.ToLower(strings.TrimSpace(f.format))
	if format != "" && !slices.Contains(names, format) {
		return nil, badInput("unknown format %q; use one of %s", f.format, strings.Join(names, ", "))
	}
	if err := checkFolder(dir); err != nil {
		return nil, err
	}
	if err := checkOutput(f.output); err != nil {
		return nil, err
	}
	file, err := config.Load(dir, formatNames(report.Formats()))
	if err != nil {
		return nil, badInput("%w", err)
	}
	set := map[string]string{}
	maps.Copy(set, file.Set)
	for _, text := range f.set {
		key, value, err := config.ParseSetting(text)
		if err != nil {
			return nil, badInput("--set: %w", err)
		}
		set[key] = value
	}
	return &job{
		// A later folder of definitions overrides an earlier one.
		options: scan.Options{Dir: dir, Set: set, Frameworks: slices.Concat(file.Frameworks, f.frameworks)},
		config:  file,
		// The file may choose a format that this command lacks, which then uses its default.
		format: f.formats[max(slices.Index(names, cmp.Or(format, file.Format)), 0)],
		output: f.output,
	}, nil
}

// definitionFiles lists the user's definitions that the scan loads.
func (j *job) definitionFiles() (files []string) {
	for _, folder := range j.options.Frameworks {
		found, _ := framework.FilesIn(folder) // The scan reports a folder that is gone.
		files = append(files, found...)
	}
	return files
}

// analyse runs the scan and applies the overrides.
func (a *App) analyse(ctx context.Context, j *job) (assess.Corrected, error) {
	options := j.options
	update, finish := a.progressBar()
	defer finish()
	options.Progress = update
	result, err := a.Scan(ctx, options)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return assess.Corrected{}, err
	}
	return assess.Correct(result, j.config.Overrides), nil
}

// folderArgument returns the optional last argument that names the folder.
func folderArgument(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

func checkFolder(dir string) error {
	if err := source.CheckFolder(dir); err != nil {
		return badInput("%w", err)
	}
	return nil
}
