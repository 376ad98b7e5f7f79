package source

import (
	"os"
	"path/filepath"
	"slices"
)

// Stamps hold the size and time of each file, by which a later change is told.
type Stamps map[string]stamp

type stamp struct {
	size, time int64
	// outside is true of a file that is named apart from the tree.
	outside bool
}

// Stamp lists a folder, and stamps its files and some others.
func Stamp(dir string, others []string) (*Tree, Stamps, error) {
	tree, err := Open(dir)
	if err != nil {
		return nil, nil, err
	}
	stamps := make(Stamps, len(tree.Files))
	add := func(name, path string, outside bool) {
		if info, err := os.Stat(path); err == nil {
			stamps[name] = stamp{info.Size(), info.ModTime().UnixNano(), outside}
		}
	}
	for _, file := range tree.Files {
		add(file, filepath.Join(dir, file), false)
	}
	for _, file := range others {
		add(file, file, true)
	}
	return tree, stamps, nil
}

// Since lists, in order, the files that have come or gone, and those of the changed ones that are outside the tree or pass a test.
func (s Stamps) Since(earlier Stamps, matters func(file string) bool) (changed []string) {
	for file, now := range s {
		if before, was := earlier[file]; !was || before != now && (now.outside || matters(file)) {
			changed = append(changed, file)
		}
	}
	for file := range earlier {
		if _, is := s[file]; !is {
			changed = append(changed, file)
		}
	}
	slices.Sort(changed)
	return changed
}
