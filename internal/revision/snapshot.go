package revision

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A Snapshot is a folder at one time, as a file system that is safe for concurrent use. A file is read when it is first opened.
type Snapshot struct {
	// Submodules are the folders that other repositories hold. The Snapshot leaves them out.
	Submodules []string
	entries    map[string]*entry
}

// An entry is a file, a link or a folder, and serves as its fs.FileInfo.
type entry struct {
	name     string
	mode     fs.FileMode
	children []fs.DirEntry
	// object is git's name for the content, and empty on disk.
	object string
	load   func() (data []byte, size int64, err error)
	failed atomic.Bool
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

func (e *entry) Size() int64 {
	_, size, _ := e.load() // Opening the file gives the error.
	return size
}

func newFolder() *entry {
	return &entry{name: ".", mode: fs.ModeDir, load: func() ([]byte, int64, error) { return nil, 0, nil }}
}

func newSnapshot() *Snapshot { return &Snapshot{entries: map[string]*entry{".": newFolder()}} }

func (s *Snapshot) add(name string, e *entry) {
	if !fs.ValidPath(name) || s.entries[name] != nil {
		return
	}
	s.add(path.Dir(name), newFolder())
	load := e.load
	once := sync.OnceValue(func() (b blob) {
		b.data, b.size, b.err = load()
		e.failed.Store(b.err != nil)
		return b
	})
	e.name, e.load = path.Base(name), func() ([]byte, int64, error) { b := once(); return b.data, b.size, b.err }
	parent := s.entries[path.Dir(name)]
	s.entries[name], parent.children = e, append(parent.children, fs.FileInfoToDirEntry(e))
}

// Lstat describes a file, and does not follow a link.
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) {
	if e := s.entries[name]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
}

// ReadLink returns the target of a link.
func (s *Snapshot) ReadLink(name string) (string, error) {
	e := s.entries[name]
	if e == nil || e.mode != fs.ModeSymlink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, _, err := e.load()
	return string(target), err
}

// Open opens a file or a folder. It follows a link only if that leads straight to one in the Snapshot.
func (s *Snapshot) Open(name string) (fs.File, error) {
	e := s.entries[name]
	if target, err := s.ReadLink(name); err == nil && !path.IsAbs(target) {
		e = s.entries[path.Join(path.Dir(name), target)]
	}
	if e == nil || e.mode == fs.ModeSymlink {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	data, _, err := e.load()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &file{entry: e, content: bytes.NewReader(data), unlisted: e.children}, nil
}

type file struct {
	entry    *entry
	content  *bytes.Reader
	unlisted []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(p []byte) (int, error) {
	if f.entry.Size() > maxKept {
		return 0, fmt.Errorf("it is larger than %d MB", maxKept>>20)
	}
	return f.content.Read(p)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unlisted) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unlisted) {
		n = len(f.unlisted)
	}
	listed := slices.Clone(f.unlisted[:n])
	f.unlisted = f.unlisted[n:]
	return listed, nil
}

// Lacking lists the files that were asked for and could not be read, less those that other is known to hold alike.
func (s *Snapshot) Lacking(other *Snapshot) (names []string) {
	for name, e := range s.entries {
		if e.object == "" || !e.failed.Load() {
			continue
		}
		if other == nil || other.entries[name] == nil || other.entries[name].object != e.object {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Export copies a file, or the files directly in a folder, to the same place under dir. It
// follows the links that stay in the Snapshot, and skips what does not exist.
func (s *Snapshot) Export(dir, name string) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) || strings.Contains(name, `\`) {
		return nil
	}
	actual := s.resolve(name)
	if actual == "" {
		if parent := s.resolve(path.Dir(name)); parent != "" && s.entries[path.Join(parent, path.Base(name))] != nil {
			return fmt.Errorf("the link %s leads to nothing in the folder", name)
		}
		return nil
	}
	target := filepath.Join(dir, filepath.FromSlash(name))
	if !s.entries[actual].IsDir() {
		data, err := fs.ReadFile(s, actual)
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, data, 0o600))
	}
	faults := []error{os.MkdirAll(target, 0o700)}
	for _, child := range s.entries[actual].children {
		inside := path.Join(name, child.Name())
		if e := s.entries[s.resolve(inside)]; e == nil || !e.IsDir() {
			faults = append(faults, s.Export(dir, inside))
		}
	}
	return errors.Join(faults...)
}

// resolve follows every link in a path. It returns "" if that leads to nothing, out of the Snapshot, or in a circle.
func (s *Snapshot) resolve(name string) string {
	const maxLinks = 40
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		switch target, err := s.ReadLink(next); {
		case s.entries[next] == nil:
			return ""
		case s.entries[next].mode != fs.ModeSymlink:
			at = next
		case err != nil || path.IsAbs(target) || links == maxLinks:
			return ""
		default:
			links, rest = links+1, append(strings.Split(target, "/"), rest...)
		}
	}
	return at
}
