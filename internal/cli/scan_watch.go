package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/diff"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/source"
)

// Files are polled, since notices of change do not cross into containers or come from network drives.
const (
	// pollPause is the least time between two looks, and pollShare how many times longer than a look a pause is.
	pollPause = 200 * time.Millisecond
	pollShare = 10
	// maxChangesListed bounds the endpoints that are named after a scan.
	maxChangesListed = 20
)

// A watcher scans a folder again whenever a file that the last scan rested on has changed.
type watcher struct {
	*App
	flags  *scanFlags
	dir    string
	shared program.Shared
	// tree is what the last scan read, and stamps how its files and the inputs were before it did.
	tree   *source.Tree
	stamps source.Stamps
	inputs []string
	// last and written are of the last scan that gave a report.
	last    *report.Scan
	written []byte
}

// watch ends when it is interrupted, or if the first scan meets bad input.
func (a *App) watch(ctx context.Context, flags *scanFlags, dir string) error {
	w := &watcher{App: a, flags: flags, dir: dir}
	for first := true; ; first = false {
		switch err := w.scan(ctx); {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // An interruption is the way to end.
		case err != nil && w.last == nil:
			return err
		case err != nil && !errors.Is(err, errUnchanged):
			a.warn("%v", err)
		}
		if first {
			a.warn("watching %s; press Ctrl-C to stop", dir)
		}
		if !w.await(ctx) {
			return nil
		}
	}
}

// scan writes the report if it differs from the last, and says which endpoints have changed.
func (w *watcher) scan(ctx context.Context) (err error) {
	j, err := w.flags.prepare(w.dir)
	if err != nil {
		return err
	}
	w.inputs = j.definitionFiles()
	for _, name := range config.FileNames() {
		w.inputs = append(w.inputs, filepath.Join(w.dir, name))
	}
	if path := w.flags.gates.baselinePath(j); path != "" {
		w.inputs = append(w.inputs, path)
	}
	if w.tree, w.stamps, err = source.Stamp(w.dir, w.inputs); err != nil {
		return err
	}
	j.options.Tree, j.options.Shared = w.tree, &w.shared
	defer w.shared.Sweep()
	return w.scanJob(ctx, w.flags, j, func(s *report.Scan) error {
		var text bytes.Buffer
		display := w.display(&text)
		if isStdout(j.output) {
			display = w.display(w.Stdout)
		}
		if err := j.format.Scan(&text, s, display); err != nil || bytes.Equal(text.Bytes(), w.written) {
			return cmp.Or(err, errUnchanged)
		}
		err := w.write(j.output, func(to io.Writer, _ report.Display) error {
			_, err := to.Write(text.Bytes())
			return err
		})
		if err == nil {
			w.tellChanges(s)
			w.last, w.written = s, text.Bytes()
		}
		return err
	})
}

// errUnchanged ends a scan whose report, and so whose warnings, would only be repeated.
var errUnchanged = errors.New("the report is unchanged")

func (w *watcher) tellChanges(s *report.Scan) {
	if w.last == nil {
		return
	}
	changes := diff.Compare(w.last.Corrected, s.Corrected).Changes
	w.warn("scanned again: access has changed for %s", assess.Plural(len(changes), "endpoint"))
	for _, c := range changes[:min(len(changes), maxChangesListed)] {
		line := string(c.Kind) + " " + c.String()
		if c.After != nil {
			line += ": " + c.After.Requirement.String()
		}
		w.warn("%s", report.Clean(line))
	}
}

// await returns once files have changed and then stayed the same for a moment, or false if it is interrupted.
func (w *watcher) await(ctx context.Context) bool {
	var seen source.Stamps
	for pause := pollPause; ; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		start := time.Now()
		_, now, err := source.Stamp(w.dir, w.inputs)
		pause = max(pollPause, pollShare*time.Since(start))
		switch {
		case err != nil: // A checkout may take the folder away for a moment.
		case len(now.Since(w.stamps, w.wasRead)) == 0:
		case seen != nil && len(now.Since(seen, w.wasRead)) == 0:
			w.stamps = now
			return true
		default:
			seen, pause = now, pollPause/2
		}
	}
}

func (w *watcher) wasRead(file string) bool { return w.tree == nil || w.tree.WasRead(file) }
