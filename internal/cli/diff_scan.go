package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/config"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

const maxFilesNamed = 5

// scanSides gives each side its result, under the options and overrides of the base.
func (a *App) scanSides(ctx context.Context, s *sides, flags *jobFlags) error {
	if s.base.files == nil && s.head.files == nil && len(flags.set)+len(flags.frameworks) > 0 {
		return badInput("--set and --frameworks cannot change a saved report; give them to the scans that save it")
	}
	scratch, err := os.MkdirTemp("", "whocan-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// A fault in the base's file is named as git would name it, and not by its copy.
	asInBase := func(err error) error {
		if err != nil && strings.Contains(err.Error(), scratch) {
			return badInput("%s", strings.ReplaceAll(err.Error(), scratch+string(filepath.Separator), s.base.Name+":"))
		}
		return err
	}
	j, err := s.job(scratch, flags)
	if err != nil {
		return asInBase(err)
	}
	j.options.Shared = &program.Shared{}
	baseDone := make(chan error)
	go func() { baseDone <- a.scanSide(ctx, s.dir, &s.base, j, nil) }()
	update, finish := a.progressBar()
	headErr := a.scanSide(ctx, s.dir, &s.head, j, update)
	baseErr := <-baseDone
	finish()
	if err := cmp.Or(s.base.complete(s.head), s.head.complete(s.base)); err != nil {
		return err
	}
	if errors.Is(baseErr, scan.ErrNoFramework) {
		s.base.result, baseErr = assess.Corrected{Result: &matrix.Result{}}, nil
		s.notes = append(s.notes, fmt.Sprintf("%s has no application here, so every endpoint is new.", s.base))
	}
	s.noteLimits()
	return asInBase(cmp.Or(ctx.Err(), headErr, baseErr))
}

// job reads the base's options, from a copy of its configuration and of the definitions that it names.
func (s *sides) job(scratch string, flags *jobFlags) (*job, error) {
	if files := s.base.files; files != nil {
		for _, name := range config.FileNames() {
			text, _ := fs.ReadFile(files, name) // Export gives any error.
			for _, needed := range append(config.Folders(text), name) {
				if err := files.Export(scratch, needed); err != nil {
					return nil, badInput("%s: %w", s.base, err)
				}
			}
		}
	}
	flags.formats = report.Formats()
	j, err := flags.prepare(scratch)
	if err == nil && s.base.saved != nil {
		j.config.Overrides = s.base.saved.Overrides
	}
	return j, err
}

func (a *App) scanSide(ctx context.Context, dir string, s *side, j *job, progress func(string, int, int)) (err error) {
	if s.saved != nil {
		s.result = s.saved.Under(j.config.Overrides)
		return nil
	}
	// Run cannot catch the panic of another goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in the scan of %s: %v", s, cause)
		}
	}()
	options := j.options
	options.Progress = progress
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if options.Tree, err = source.New(filepath.Base(dir), s.files); err != nil {
		return err
	}
	result, err := a.Scan(ctx, options)
	if errors.Is(err, scan.ErrNoFramework) {
		return fmt.Errorf("%s: %w", s, err)
	} else if err == nil {
		s.result = assess.Correct(result, j.config.Overrides)
	}
	return err
}

// complete refuses a scan that lacked a file which may have changed, since its routes would seem to be gone.
func (s side) complete(other side) error {
	if s.files == nil {
		return nil
	}
	if lacking := s.files.Lacking(other.files); len(lacking) > 0 {
		return badInput("this partial clone lacks files of %s (%s), and diff fetches nothing; get them with git fetch --refetch --no-filter, or clone without a filter",
			s, assess.Some(lacking, maxFilesNamed))
	}
	return nil
}

func (s *sides) noteLimits() {
	var submodules []string
	var texts [][]byte
	for _, one := range []side{s.base, s.head} {
		if one.files == nil {
			continue
		}
		var text []byte
		for _, name := range config.FileNames() {
			data, _ := fs.ReadFile(one.files, name) // Only one name is in use, if any.
			data, _ = source.Decode(data)
			text = append(text, data...)
		}
		texts, submodules = append(texts, text), append(submodules, one.files.Submodules...)
	}
	if len(texts) == 2 && !bytes.Equal(texts[0], texts[1]) {
		s.notes = append(s.notes, fmt.Sprintf("%s has changed. Both sides were scanned as it is in %s; review the change, which will apply to later ones.", config.FileName, s.base))
	}
	if slices.Sort(submodules); len(submodules) > 0 {
		s.notes = append(s.notes, "Submodules were not compared: "+assess.Some(slices.Compact(submodules), maxFilesNamed)+".")
	}
}
