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
		default:
			t.Problems = append(t.Problems, Problem{name, "it is no ordinary file"})
		}
	}
	return nil
}

// follow lists a link to a file inside the tree. A link to a folder inside the
// tree needs nothing, since the walk reaches that folder by its own name.
func (t *Tree) follow(link string) {
	if info, err := t.resolve(link); err != nil {
		t.Problems = append(t.Problems, Problem{link, err.Error()})
	} else if info.Mode().IsRegular() {
		t.Files = append(t.Files, link)
	}
}

// resolve describes what a link leads to.
func (t *Tree) resolve(link string) (fs.FileInfo, error) {
	target, err := fs.ReadLink(t.fsys, link)
	resolved := path.Join(path.Dir(link), filepath.ToSlash(target))
	if err != nil || filepath.IsAbs(target) || !fs.ValidPath(resolved) {
		return nil, errors.New("it is a link that leaves the scanned folder")
	}
	// The system follows each link on the way before it goes up from there.
	for i, c := range filepath.ToSlash(target) + "/" {
		if step := path.Join(path.Dir(link), filepath.ToSlash(target)[:min(i, len(target))]); c == '/' && (!fs.ValidPath(step) || t.isLink(step)) {
			return nil, errors.New("it is a link that leads through another link")
		}
	}
	info, err := fs.Lstat(t.fsys, resolved)
	if err != nil {
		return nil, errors.New("it is a link to nothing")
	}
	return info, nil
}

func (t *Tree) isLink(name string) bool {
	info, err := fs.Lstat(t.fsys, name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// admit says why a file that the walk has left out cannot be read by its name, or returns nil.
func (t *Tree) admit(file string) error {
	info, err := fs.Lstat(t.fsys, file)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = t.resolve(file)
	}
	for dir := path.Dir(file); err == nil && dir != "."; dir = path.Dir(dir) {
		if t.isLink(dir) {
			_, err = t.resolve(dir)
		}
	}
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is no ordinary file")
	}
	return err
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

// cause drops the operation and path from an error, which messages give already.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
