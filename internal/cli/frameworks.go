package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// frameworksSchemaVersion changes when a key of the JSON output is renamed or removed.
const frameworksSchemaVersion = 1

type frameworksFlags struct {
	reportFlags
	dirs []string
}

func (a *App) frameworksCommand() *cobra.Command {
	flags := &frameworksFlags{reportFlags: reportFlags{formats: []string{"text", "json"}}}
	cmd := &cobra.Command{
		Use:   "frameworks",
		Short: "List and check framework definitions",
		Long:  "List and check the definitions that tell whocan what a framework does.\nWith no command, it lists them.",
		Example: `  whocan frameworks
  whocan frameworks list --frameworks definitions --format json
  whocan frameworks check definitions/acme.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; %s", args[0], spelling.Hint(args[0], []string{"list", "check"}))
			}
			return nil
		},
		RunE: func(*cobra.Command, []string) error { return a.listFrameworks(flags) },
	}
	list := &cobra.Command{
		Use:   "list",
		Short: "List the definitions that a scan would use",
		Example: `  whocan frameworks list
  whocan frameworks list --frameworks definitions`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("list takes no arguments; name a folder of definitions with --frameworks DIR")
			}
			return nil
		},
		RunE: cmd.RunE,
	}
	check := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report every fault in some definitions",
		Long:  "Report every fault in some definitions, and what is ignored in plain ones.\nA folder stands for the .json files in it.",
		Example: `  whocan frameworks check definitions/acme.json
  whocan frameworks check definitions --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args)+len(flags.dirs) == 0 {
				return errors.New("check needs a definition or a folder of them, as in: whocan frameworks check acme.json")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.checkFrameworks(flags, args) },
	}
	for _, c := range []*cobra.Command{cmd, list, check} {
		flags.register(c)
	}
	cmd.AddCommand(list, check)
	return cmd
}

func (f *frameworksFlags) register(cmd *cobra.Command) {
	f.reportFlags.register(cmd)
	cmd.Flags().StringArrayVar(&f.dirs, "frameworks", nil, "also read the definitions in `DIR`; repeatable")
}

func (a *App) listFrameworks(flags *frameworksFlags) error {
	if err := flags.prepare(); err != nil {
		return err
	}
	files, err := framework.LoadFiles(flags.dirs, scan.CheckDefinition)
	if err != nil {
		return badInput("%w", err)
	}
	return a.writeDefinitions(flags, files, writeDefinitionList)
}

func (a *App) checkFrameworks(flags *frameworksFlags, args []string) error {
	if err := flags.prepare(); err != nil {
		return err
	}
	var files []*framework.File
	for i, arg := range slices.Concat(flags.dirs, args) {
		paths := []string{arg}
		if info, err := os.Stat(arg); i < len(flags.dirs) || err == nil && info.IsDir() {
			if paths, err = framework.FilesIn(arg); err != nil {
				return badInput("%w", err)
			}
		}
		if err := keepInputs(flags.output, paths...); err != nil {
			return err
		}
		for _, path := range paths {
			files = append(files, framework.Read(path, scan.CheckDefinition))
		}
	}
	if err := a.writeDefinitions(flags, files, writeDefinitionChecks); err != nil {
		return err
	}
	if invalid := slices.DeleteFunc(files, func(f *framework.File) bool { return len(f.Faults) == 0 }); len(invalid) > 0 {
		return badInput("found %s", assess.Plural(len(invalid), "invalid definition"))
	}
	return nil
}

// A wireDefinition is one definition as both subcommands report it. Its text is already safe to print.
type wireDefinition struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Languages   []string     `json:"languages"`
	Priority    int          `json:"priority"`
	BuiltIn     bool         `json:"built_in"`
	File        string       `json:"file"`
	Replaces    bool         `json:"replaces"`
	Plain       bool         `json:"plain"`
	Routes      bool         `json:"routes"`
	Summaries   int          `json:"summaries"`
	Hints       int          `json:"hints"`
	Valid       bool         `json:"valid"`
	Faults      []wireRemark `json:"faults"`
	Ignored     []wireRemark `json:"ignored"`
}

type wireRemark struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func newWireDefinition(f *framework.File) wireDefinition {
	d := wireDefinition{
		ID: report.Clean(f.ID), Name: report.Clean(f.Name), Description: report.Clean(f.Description), Languages: []string{},
		Priority: f.Priority, BuiltIn: f.Origin == "", File: report.Clean(f.Origin), Replaces: f.Replaces, Plain: f.Plain,
		Routes: f.Architecture.Routing != nil, Summaries: len(f.Architecture.Library.Modules), Hints: len(f.Hints),
		Valid: len(f.Faults) == 0, Faults: newWireRemarks(f.Faults), Ignored: newWireRemarks(f.Ignored),
	}
	for _, language := range f.Languages {
		d.Languages = append(d.Languages, report.Clean(language))
	}
	return d
}

func newWireRemarks(remarks []framework.Remark) []wireRemark {
	wire := make([]wireRemark, len(remarks))
	for i, r := range remarks {
		wire[i] = wireRemark{report.Clean(r.File), r.Line, r.Column, report.Clean(r.Message)}
	}
	return wire
}

func (a *App) writeDefinitions(flags *frameworksFlags, files []*framework.File, asText func(io.Writer, []wireDefinition) error) error {
	definitions := make([]wireDefinition, len(files))
	for i, f := range files {
		definitions[i] = newWireDefinition(f)
	}
	return a.write(flags.output, func(w io.Writer, _ report.Display) error {
		if flags.format != "json" {
			return asText(w, definitions)
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			SchemaVersion int              `json:"schema_version"`
			Definitions   []wireDefinition `json:"definitions"`
		}{frameworksSchemaVersion, definitions})
	})
}

func writeDefinitionList(w io.Writer, definitions []wireDefinition) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tLANGUAGES\tFROM")
	for _, d := range definitions {
		from := d.File
		switch {
		case d.BuiltIn:
			from = "built in"
		case d.Plain:
			from += " (" + assess.Plural(d.Hints, "hint") + ")"
		case d.Replaces:
			from += " (replaces an earlier " + d.ID + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", d.ID, d.Name, strings.Join(d.Languages, ", "), from)
	}
	return table.Flush()
}

// writeDefinitionChecks writes one unwrapped line for each remark, in the form that editors follow.
func writeDefinitionChecks(w io.Writer, definitions []wireDefinition) error {
	out := bufio.NewWriter(w)
	for _, d := range definitions {
		for _, r := range d.Faults {
			fmt.Fprintln(out, framework.Remark(r))
		}
		for _, r := range d.Ignored {
			r.Message = "ignored: " + r.Message
			fmt.Fprintln(out, framework.Remark(r))
		}
		switch {
		case !d.Valid:
			fmt.Fprintf(out, "%s: invalid, %s\n", d.File, assess.Plural(len(d.Faults), "fault"))
		case d.Plain:
			fmt.Fprintf(out, "%s: valid, in a plain shape: %s, %d ignored\n", d.File, assess.Plural(d.Hints, "hint"), len(d.Ignored))
		default:
			fmt.Fprintf(out, "%s: valid\n", d.File)
		}
	}
	return out.Flush()
}
