package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/mcp"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/report"
)

func (a *App) mcpCommand() *cobra.Command {
	flags := &jobFlags{formats: report.Formats()}
	cmd := &cobra.Command{
		Use:   "mcp [DIR]",
		Short: "Let a coding assistant ask who can call a route",
		Long: "Serve the application in DIR (default: here) over stdin and stdout, by the Model Context Protocol.\n" +
			"The tools are scan, explain, joern_query, read_file, grep_code, list_controllers and sample_endpoint.",
		Example: "  whocan mcp path/to/app",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runMCP(cmd.Context(), flags, folderArgument(args))
		},
	}
	flags.registerAnalysis(cmd)
	return cmd
}

func (a *App) runMCP(ctx context.Context, flags *jobFlags, dir string) error {
	j, err := flags.prepare(dir)
	if err != nil {
		return err
	}
	shared := &program.Shared{}
	return mcp.Serve(ctx, a.Stdin, a.Stdout, buildVersion(), mcp.Folder{
		Dir: dir,
		Analyse: func(ctx context.Context) (assess.Corrected, error) {
			// The configuration file may have changed too.
			current, err := flags.prepare(dir)
			if err != nil {
				return assess.Corrected{}, err
			}
			j, current.options.Shared = current, shared
			defer shared.Sweep()
			return a.analyse(ctx, j)
		},
		Inputs: func() []string { return j.definitionFiles() },
	})
}
