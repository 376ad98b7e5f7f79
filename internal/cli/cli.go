// Package cli is the whocan command. Each subcommand is one file, and one line in
// the root command's list.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/whocan-dev/whocan/internal/hypothesis"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// The exit statuses.
const (
	ExitDone       = 0
	ExitFailed     = 1
	ExitUsage      = 2
	ExitUnfinished = 3
)

// version may be set when linking; otherwise it comes from the module's build information.
var version string

// An App is the command with all that it takes from outside, so that tests can replace it.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// Terminal reports whether a stream is a terminal, and its width or 0.
	Terminal func(io.Writer) (width int, ok bool)
	Now      func() time.Time
	Scan     func(context.Context, scan.Options) (*matrix.Result, error)
}

// New returns the real command, writing to the given streams.
func New(stdout, stderr io.Writer) *App {
	return &App{Stdin: os.Stdin, Stdout: stdout, Stderr: stderr, Getenv: os.Getenv, Terminal: terminal, Now: time.Now, Scan: hypothesis.Scan}
}

// Main runs the command as the process was asked to, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	app, paced := New(os.Stdout, os.Stderr), sync.OnceFunc(paceCollector)
	app.Scan = func(ctx context.Context, opts scan.Options) (*matrix.Result, error) {
		paced()
		return hypothesis.Scan(ctx, opts)
	}
	return app.Run(ctx, os.Args[1:])
}

// Run runs the command with arguments that exclude the program's name, and returns its exit status.
func (a *App) Run(ctx context.Context, args []string) (status int) {
	defer func() {
		// Left alone, a panic would exit with the status that means bad usage.
		if cause := recover(); cause != nil {
			fmt.Fprintf(a.Stderr, "whocan: internal error: %s\n%s", report.Clean(fmt.Sprint(cause)), debug.Stack())
			status = ExitUnfinished
		}
	}()
	root, started := a.rootCommand(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		// Cobra checks these only later, when a fault would no longer count as bad usage.
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read the process's arguments.
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return ExitDone
	case !started:
		a.warn("%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return ExitUsage
	case ctx.Err() != nil:
		a.warn("interrupted")
		return ExitUnfinished
	}
	a.warn("%v", err)
	if errors.As(err, new(*scan.InputError)) {
		return ExitUsage
	}
	if errors.As(err, new(*gateError)) {
		return ExitFailed
	}
	return ExitUnfinished
}

func (a *App) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "whocan",
		Short: "Say who can call each endpoint of a web application",
		Long:  "whocan reads a web application's source and says who can call each endpoint.\nIt never builds or runs the code.",
		Example: `  whocan scan path/to/app
  whocan scan path/to/app --role anonymous
  whocan explain "DELETE /api/users/7" path/to/app`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		a.scanCommand(),
		a.explainCommand(),
		a.diffCommand(),
		a.policyCommand(),
		a.verifyCommand(),
		a.auditCommand(),
		a.enforceCommand(),
		a.queryCommand(),
		a.mcpCommand(),
		a.frameworksCommand(),
	)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetVersionTemplate("whocan {{.Version}}\n")
	root.SetUsageTemplate(usageTemplate)
	root.SetFlagErrorFunc(suggestFlag)
	return root
}

// usageTemplate is like cobra's own, but leads with the examples.
const usageTemplate = `{{if .HasExample}}Examples:
{{.Example}}

{{end}}Usage:{{if .Runnable}}
  {{.UseLine}}{{end}}{{if .HasAvailableSubCommands}}
  {{.CommandPath}} COMMAND

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{if .HasAvailableFlags}}

Flags:
{{.Flags.FlagUsagesWrapped 80 | trimTrailingWhitespaces}}{{end}}

Exit status: 0 done, 1 a gate failed, 2 bad usage or input, 3 could not finish.
`

func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if nearest := spelling.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	return err
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

// badInput marks an error as the user's to fix, which gives ExitUsage.
func badInput(format string, args ...any) error {
	return &scan.InputError{Err: fmt.Errorf(format, args...)}
}

// A gateError says that a command did its work and found what it is there to stop, which gives ExitFailed.
type gateError struct{ reason string }

func (e *gateError) Error() string { return "failed: " + e.reason }

// warn writes a message to stderr. It may quote the scanned code, so each line is cleaned.
// Line ends are kept, so a caller cleans a name that may hold one.
func (a *App) warn(format string, args ...any) {
	lines := strings.Split(fmt.Sprintf(format, args...), "\n")
	for i, line := range lines {
		lines[i] = report.Clean(line)
	}
	fmt.Fprintf(a.Stderr, "whocan: %s\n", strings.Join(lines, "\n"))
}
