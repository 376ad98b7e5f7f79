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
	"strings"
)

// MaxFileSize is the size in bytes above which a file is not read.
const MaxFileSize = 8 << 20

// A Tree is the files of one folder. Paths are relative, with forward slashes.
type Tree struct {
	// Name is the folder's own name.
	Name string
	// Files is sorted.
	Files []string
	// Problems lists what could not be walked.
	Problems []Problem

	fsys fs.FS
}

// A Problem is a file or folder that was left out, and why.
type Problem struct {
	Path, Reason string
}

// Open walks a folder on disk.
func Open(dir string) (*Tree, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the folder %s does not exist", dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file; give the folder that holds the application", dir)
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
	// An environment may have been made in the application's own folder.
	if dir != "." && holds(entries, "pyvenv.cfg", "conda-meta") && !holds(entries, "manage.py") && !holds(entries, buildFiles...) {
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
		}
	}
	return nil
}

// follow lists a link to a file inside the tree. A link to a folder inside the
// tree needs nothing, since the walk reaches that folder by its own name.
func (t *Tree) follow(link string) {
	target, err := fs.ReadLink(t.fsys, link)
	resolved := path.Join(path.Dir(link), filepath.ToSlash(target))
	if err != nil || filepath.IsAbs(target) || !fs.ValidPath(resolved) {
		t.Problems = append(t.Problems, Problem{link, "it is a link that leaves the scanned folder"})
		return
	}
	info, err := fs.Lstat(t.fsys, resolved)
	for dir := path.Dir(resolved); err == nil && dir != "."; dir = path.Dir(dir) {
		if parent, fault := fs.Lstat(t.fsys, dir); fault != nil || !parent.IsDir() {
			info = parent
		}
	}
	switch {
	case err != nil || info == nil:
		t.Problems = append(t.Problems, Problem{link, "it is a link to nothing"})
	case info.Mode()&fs.ModeSymlink != 0:
		t.Problems = append(t.Problems, Problem{link, "it is a link that leads through another link"})
	case info.Mode().IsRegular():
		t.Files = append(t.Files, link)
	}
}

func holds(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(names, e.Name()) })
}

// leftOut reports whether a folder holds vendored, built or test code. Names such
// as build and test are ordinary in packages and modules, so they count only beside
// a build file, or directly under src.
func (t *Tree) leftOut(parent, name string, siblings []fs.DirEntry) bool {
	has := func(child string) bool {
		_, err := fs.Lstat(t.fsys, path.Join(parent, name, child))
		return err == nil
	}
	inMain := strings.Contains("/"+parent+"/", "/src/main/")
	switch name {
	case "node_modules", "__pycache__", "site-packages", "bower_components":
		return true
	case "target", "build", "dist", "out":
		isSource := has("__init__.py") || has("src/main") || holds(siblings, "manage.py") && !has("lib")
		return holds(siblings, buildFiles...) && !isSource
	case "it":
		return path.Base(parent) == "src" && holds(siblings, "main")
	case "test", "testFixtures", "integrationTest", "integration-test":
		return path.Base(parent) == "src" && !inMain && !has("apps.py")
	case "tests", "testdata":
		return !inMain && (!has("apps.py") || !has("migrations"))
	}
	// Gradle names a source set of tests after its platform or kind.
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "Test") && path.Base(parent) == "src" && has("kotlin")
}

var buildFiles = []string{"pom.xml", "build.gradle", "build.gradle.kts", "package.json", "setup.py", "pyproject.toml"}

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

// Read returns a text file as UTF-8 with Unix line ends. It is safe for concurrent use.
func (t *Tree) Read(file string) ([]byte, error) {
	info, err := fs.Stat(t.fsys, file)
	if err != nil {
		return nil, errors.New(cause(err))
	}
	if info.Size() > MaxFileSize {
		return nil, fmt.Errorf("it is larger than %d MB", MaxFileSize>>20)
	}
	data, err := fs.ReadFile(t.fsys, file)
	if err != nil {
		return nil, errors.New(cause(err))
	}
	return Decode(data)
}

// cause drops the operation and path from an error, which messages give already.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
