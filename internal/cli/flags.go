package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// reportFlags are --format and -o, for a command whose options do not stand in a file.
type reportFlags struct {
	// formats are the ones that the command can write, the default first.
	formats        []string
	format, output string
}

func (f *reportFlags) register(cmd *cobra.Command) {
	registerReport(cmd, &f.format, &f.output, f.formats)
}

// registerReport adds --format and -o. The default comes first among formats.
func registerReport(cmd *cobra.Command, format, output *string, formats []string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(format, "format", "", "`FORMAT` of the report: "+strings.Join(formats, ", ")+" (default "+formats[0]+")")
	flags.StringVarP(output, "output", "o", "", "write the report to `FILE` instead of stdout")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// prepare checks the flags, and leaves format as one of formats.
func (f *reportFlags) prepare() error {
	given := f.format
	if f.format = cmp.Or(strings.ToLower(strings.TrimSpace(given)), f.formats[0]); !slices.Contains(f.formats, f.format) {
		return badInput("unknown format %q; use one of %s", given, strings.Join(f.formats, ", "))
	}
	return checkOutput(f.output)
}

// keepInputs refuses an -o that would replace one of the command's own inputs.
func keepInputs(output string, inputs ...string) error {
	out, _ := os.Stat(output)
	for _, input := range inputs {
		if in, err := os.Stat(input); err == nil && in.Mode().IsRegular() && os.SameFile(in, out) {
			return badInput("cannot write the report to %q: it is an input", output)
		}
	}
	return nil
}

// warnIfEmpty warns when one of these flags has an empty value. That counts as no flag,
// and so lifts or weakens a gate, but is most often a variable that was not set.
func (a *App) warnIfEmpty(cmd *cobra.Command, names ...string) {
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		for _, name := range names {
			if flag := cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				a.warn("warning: --%s is empty, as if from a variable that is not set, so it has no effect.", name)
			}
		}
	}
}

// oneFolder checks the arguments of a command that takes a folder or none.
func oneFolder(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("%s takes one folder, but got %d: %s", cmd.Name(), len(args), strings.Join(args, " "))
	}
	return nil
}
