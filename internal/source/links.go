package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
)

// This file decides which links may be read: those that lead straight to a file inside the tree.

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
