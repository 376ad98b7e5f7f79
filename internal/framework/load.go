package framework

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/whocan-dev/whocan/frameworks"
)

// UserPriority is the priority of a user's definition that gives none. It is above
// that of every built-in definition, and each later folder adds one to it.
const UserPriority = 100

// hintsSuffix ends the ID of a plain definition that shares its name with a full one.
const hintsSuffix = "+hints"

// Load returns the built-in definitions and those in each folder, sorted by ID.
// A file replaces any earlier definition with its ID, except that plain and full
// definitions never replace each other. Users' files are validated and given to
// the checks, and the error lists every fault of every file.
func Load(dirs []string, checks ...Check) ([]*Definition, error) {
	files, err := LoadFiles(dirs, checks...)
	var definitions []*Definition
	for _, f := range files {
		definitions = append(definitions, f.Definition)
	}
	return definitions, err
}

// LoadFiles is like Load, but keeps what is known of each definition's file.
func LoadFiles(dirs []string, checks ...Check) ([]*File, error) {
	files, err := builtIn()
	if err != nil {
		return nil, err
	}
	var faults []error
	for i, dir := range dirs {
		paths, err := FilesIn(dir)
		faults = append(faults, err)
		for _, path := range paths {
			f := Read(path, checks...)
			faults = append(faults, f.Err())
			if f.root.member("priority") == nil || f.Plain {
				f.Priority += i
			}
			if earlier := slices.IndexFunc(files, func(other *File) bool { return other.ID == f.ID && other.Plain == f.Plain }); earlier >= 0 {
				files[earlier], f.Replaces = f, true
			} else {
				files = append(files, f)
			}
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	for _, f := range files {
		// The two stay apart, so that each keeps its own languages.
		if f.Plain && slices.ContainsFunc(files, func(other *File) bool { return other.ID == f.ID && !other.Plain }) {
			f.ID += hintsSuffix
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(a.ID, b.ID) })
	return files, nil
}

// builtIn does not validate, since tests do so and every command would pay for it.
func builtIn() ([]*File, error) {
	entries, err := frameworks.Files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	files := make([]*File, len(entries))
	var group errgroup.Group
	for i, entry := range entries {
		d := &Definition{ID: idOf(entry.Name())}
		files[i] = &File{Definition: d}
		group.Go(func() error {
			data, err := frameworks.Files.ReadFile(entry.Name())
			if err == nil {
				err = json.Unmarshal(data, d)
			}
			if err != nil {
				return fmt.Errorf("the built-in definition %s is damaged: %w", d.ID, err)
			}
			return nil
		})
	}
	return files, group.Wait()
}

// FilesIn lists the definitions in a folder, in order. A folder with none is an error.
func FilesIn(dir string) ([]string, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the folder of definitions %q does not exist", dir)
	case err == nil && !info.IsDir():
		return nil, fmt.Errorf("%q is a file; give the folder that holds the definitions", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder of definitions: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		// Editors and archivers leave hidden files with the same extension.
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".json") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("the folder of definitions %q holds no .json file", dir)
	}
	return paths, nil
}

func idOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
