package cli

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/whocan-dev/whocan/internal/inspect"
	"github.com/whocan-dev/whocan/internal/report"
)

// describeFolder lets a report quote the scanned folder under the rules by which a model may read it:
// nothing outside it, no links, no hidden or secret files, and keys and passwords redacted.
// The folder is opened when the first line is asked for. The caller must call the result, which closes it.
func describeFolder(s *report.Scan, dir string) (release func()) {
	var box *inspect.Box
	// What cannot be read has no lines, and each step still has its note and place.
	open := sync.OnceFunc(func() { box, _ = inspect.Open(dir, inspect.Options{}) })
	files := map[string][]string{}
	s.Version = buildVersion()
	s.Folder = report.Folder{InRepository: pathInRepository(dir), Lines: func(file string) []string {
		open()
		if _, read := files[file]; !read && box != nil {
			files[file], _ = box.Lines(file)
		}
		return files[file]
	}}
	return func() {
		if box != nil {
			_ = box.Close() // It was only read.
		}
	}
}

// pathInRepository is the way from the root of the nearest git working tree to dir, or empty.
func pathInRepository(dir string) string {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return ""
	}
	for root, way := dir, ""; ; root, way = filepath.Dir(root), filepath.Join(filepath.Base(root), way) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return filepath.ToSlash(way)
		}
		if root == filepath.Dir(root) {
			return ""
		}
	}
}
