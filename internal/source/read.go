package source

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
)

// MaxFileSize is the size in bytes above which a file is not read.
const MaxFileSize = 8 << 20

// keptBytes bounds the text that is kept for the next search of the same files.
const keptBytes = 32 << 20

type texts struct {
	asked   sync.Map // From the path of each file that has been read, to nothing.
	kept    sync.Map // From a path to its text.
	size    atomic.Int64
	keeping atomic.Bool
}

// Read returns a text file as UTF-8 with Unix line ends. The text must not be changed. It is safe for concurrent use.
func (t *Tree) Read(file string) ([]byte, error) {
	if text, ok := t.kept.Load(file); ok {
		return text.([]byte), nil
	}
	t.asked.Store(file, nil)
	data, err := t.readBytes(file)
	if err != nil {
		return nil, errors.New(cause(err))
	}
	text, err := Decode(data)
	if text = slices.Clip(text); err == nil && t.keeping.Load() && t.size.Add(int64(len(text))) <= keptBytes {
		t.kept.Store(file, text)
	}
	return text, err
}

// WasRead reports whether a file's text has been asked for.
func (t *Tree) WasRead(file string) bool {
	_, asked := t.asked.Load(file)
	return asked
}

// Keep has each file read from its folder only once, until release is called.
func (t *Tree) Keep() (release func()) {
	t.keeping.Store(true)
	return func() {
		t.keeping.Store(false)
		t.kept.Clear()
		t.size.Store(0)
	}
}

func (t *Tree) readBytes(file string) ([]byte, error) {
	if !t.Has(file) {
		// Only a file that the walk has listed is sure to be no pipe or device, and to lie inside the folder.
		if err := t.admit(file); err != nil {
			return nil, err
		}
	}
	info, err := fs.Stat(t.fsys, file)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileSize {
		return nil, fmt.Errorf("it is larger than %d MB", MaxFileSize>>20)
	}
	return fs.ReadFile(t.fsys, file)
}
