package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"charm.land/lipgloss/v2"
	"golang.org/x/term"

	"github.com/whocan-dev/whocan/internal/report"
)

const defaultWidth = 100

func terminal(w io.Writer) (width int, ok bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	lipgloss.EnableLegacyWindowsANSI(file)
	width, _, _ = term.GetSize(int(file.Fd()))
	return max(width, 0), true
}

// display describes a stream: as wide as the terminal, else as COLUMNS says, else the default.
func (a *App) display(w io.Writer) report.Display {
	width, isTerminal := a.Terminal(w)
	if width <= 0 {
		width, _ = strconv.Atoi(a.Getenv("COLUMNS"))
	}
	if width <= 0 {
		width = defaultWidth
	}
	return report.Display{Width: width, Color: isTerminal && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"}
}

func isStdout(output string) bool { return output == "" || output == "-" || output == "/dev/stdout" }

// checkOutput refuses a hopeless -o before the time of a scan is spent.
func checkOutput(output string) error {
	if isStdout(output) {
		return nil
	}
	if info, err := os.Stat(output); err == nil && info.IsDir() {
		return badInput("cannot write the report to %q: it is a folder", output)
	}
	if info, err := os.Stat(filepath.Dir(output)); err != nil || !info.IsDir() {
		return badInput("cannot write the report to %q: there is no folder %q", output, filepath.Dir(output))
	}
	return nil
}

// write sends a report to stdout, or to the file that -o names.
func (a *App) write(output string, render func(io.Writer, report.Display) error) error {
	var err error
	if isStdout(output) {
		output, err = "stdout", render(a.Stdout, a.display(a.Stdout))
	} else {
		err = writeFile(output, func(w io.Writer) error { return render(w, a.display(w)) })
	}
	if err != nil {
		return fmt.Errorf("cannot write the report to %s: %w", output, err)
	}
	return nil
}

// writeFile replaces a file in one step, so that a reader sees the old report or
// the new one and never a part. It keeps the file's mode, and any link to it.
func writeFile(path string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		// A device or a pipe is written to, not replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), ".whocan-"+rand.Text()+".tmp")
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return errors.Unwrap(err) // The draft's name would only confuse.
	}
	defer os.Remove(draft)
	if existing != nil {
		// Some file systems have no modes, and the report matters more.
		_ = file.Chmod(existing.Mode().Perm())
	}
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Path == draft {
			return fault.Err
		}
		return err
	}
	return os.Rename(draft, path)
}
