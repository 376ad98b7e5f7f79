// Package source lists and reads the files of a scanned folder. It leaves out
// vendored, built and test code, and knows nothing of languages.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// A Tree is the files of one folder. Paths are relative, with forward slashes.
type Tree struct {
	// Name is the folder's own name.
	Name string
	// Files is sorted.
	Files []string
	// Problems lists what could not be walked.
	Problems []Problem

	fsys fs.FS
	texts
}

// A Problem is a file or folder that was left out, and why.
type Problem struct {
	Path, Reason string
}

// CheckFolder says why a path is no folder, or returns nil.
func CheckFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %q does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%q is a file; give the folder that holds the application", dir)
	}
	return err
}

// Open walks a folder on disk.
func Open(dir string) (*Tree, error) {
	if err := CheckFolder(dir); err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return New(filepath.Base(abs), os.DirFS(abs))
}

// New walks a file system.
func New(name string, fsys fs.FS) (*Tree, error) {
	t := &Tree{Name: name, fsys: fsys}
	if err := t.walk("."); err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w", name, err)
	}
	slices.Sort(t.Files)
	return t, nil
}

func (t *Tree) walk(dir string) error {
	entries, err := fs.ReadDir(t.fsys, dir)
	if err != nil {
		return err
	}
	if dir != "." && isEnvironment(entries) {
		return nil
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			if t.leftOut(dir, entry.Name(), entries) {
				continue
			}
			if err := t.walk(name); err != nil {
				t.Problems = append(t.Problems, Problem{name, cause(err)})
			}
		case entry.Type().IsRegular():
			t.Files = append(t.Files, name)
		case entry.Type()&fs.ModeSymlink != 0:
			t.follow(name)
		default:
			t.Problems = append(t.Problems, Problem{name, "it is no ordinary file"})
		}
	}
	return nil
}

// Has reports whether the tree holds a file.
func (t *Tree) Has(file string) bool {
	_, found := slices.BinarySearch(t.Files, file)
	return found
}

// Under lists the files in a folder, at any depth.
func (t *Tree) Under(dir string) []string {
	if dir == "." {
		return t.Files
	}
	start, _ := slices.BinarySearch(t.Files, dir+"/")
	end, _ := slices.BinarySearch(t.Files, dir+"0") // '0' follows '/' in ASCII.
	return t.Files[start:end]
}

// cause drops the operation and path from an error, which messages give already.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
