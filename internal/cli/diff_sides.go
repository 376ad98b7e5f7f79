package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/diff"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/report"
	"github.com/whocan-dev/whocan/internal/revision"
)

const maxReportSize = 1 << 30

// A side is one of the two things that diff compares. It has files or is saved.
type side struct {
	report.Side
	files  *revision.Snapshot
	saved  *diff.Saved
	result assess.Corrected
}

// sides holds both, and the repository if either needed it.
type sides struct {
	dir        string
	repository *revision.Repository
	base, head side
	notes      []string
}

func (s *sides) close() {
	if s.repository != nil {
		s.repository.Close()
	}
}

func (s *sides) git(ctx context.Context) (err error) {
	if s.repository == nil {
		s.repository, err = revision.Open(ctx, s.dir)
	}
	return err
}

// open reads the arguments of diff. With no name after it, a range ends at the working tree.
func (s *sides) open(ctx context.Context, args []string, staged bool) (err error) {
	base, head, parted := args[0], strings.Join(args[1:], ""), false
	if strings.TrimSpace(base) == "" || len(args) > 1 && strings.TrimSpace(head) == "" {
		return errors.New("a revision is empty; is a variable not set?")
	}
	if from, to, isRange := strings.Cut(base, ".."); isRange && len(args) == 1 && !namesReport(base) {
		base = cmp.Or(from, "HEAD")
		head, parted = strings.CutPrefix(to, ".")
	}
	if staged && head != "" {
		return fmt.Errorf("give either --staged or %s, not both", head)
	}
	if parted {
		err = s.openFork(ctx, base, cmp.Or(head, "HEAD"))
	} else {
		s.base, err = s.named(ctx, base)
	}
	if err != nil {
		return err
	}
	if head != "" {
		s.head, err = s.named(ctx, head)
		return err
	}
	if err := s.git(ctx); err != nil {
		return err
	}
	if staged {
		s.head.Name = "the index"
		s.head.files, err = s.repository.Staged(ctx)
	} else {
		s.head.Name = "the working tree"
		s.head.files, err = s.repository.Working(ctx)
	}
	return err
}

func (s *sides) openFork(ctx context.Context, base, head string) error {
	if err := s.git(ctx); err != nil {
		return err
	}
	commit, err := s.repository.Fork(ctx, base, head)
	if err == nil {
		s.base, err = s.named(ctx, commit)
		s.base.Name = base
	}
	return err
}

// namesReport tells a file from a revision. A pipe is a file too.
func namesReport(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() || strings.EqualFold(filepath.Ext(name), ".json")
}

func (s *sides) named(ctx context.Context, name string) (found side, err error) {
	found.Name = name
	// A revision wins over a file of its name, or a change could add a report called "main" and be compared with that.
	if err = s.git(ctx); err == nil {
		found.Commit, err = s.repository.Resolve(ctx, name)
	}
	switch {
	case err == nil:
		found.files, err = s.repository.At(ctx, found.Commit)
	case namesReport(name):
		found.saved, err = readReport(name)
	case checkFolder(name) == nil:
		err = fmt.Errorf("%s is a folder, and no revision; name the application's folder with -C DIR, or save a report of each folder with scan --format json", name)
	}
	return found, err
}

func readReport(name string) (*diff.Saved, error) {
	data, err := document.ReadFile(name, maxReportSize)
	if err != nil {
		return nil, err
	}
	saved, err := diff.ParseReport(document.Text(data))
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return saved, nil
}
