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
	asked   sync.Map // From the path of each file that has been asked for, to why it could not be read or nil.
	kept    sync.Map // From a path to its text.
	size    atomic.Int64
	keeping atomic.Bool
}

// Read returns a text file as UTF-8 with Unix line ends. The text must not be changed. It is safe for concurrent use.
func (t *Tree) Read(file string) ([]byte, error) {
	if text, ok := t.kept.Load(file); ok {
		return text.([]byte), nil
	}
	text, err := t.readBytes(file)
	if err != nil {
		err = errors.New(cause(err))
	} else {
		text, err = Decode(text)
	}
	if t.asked.Store(file, err); err != nil {
		return nil, err
	}
	if text = slices.Clip(text); t.keeping.Load() && t.size.Add(int64(len(text))) <= keptBytes {
		t.kept.Store(file, text)
	}
	return text, nil
}

// WasRead reports whether a file's text has been asked for.
func (t *Tree) WasRead(file string) bool {
	_, asked := t.asked.Load(file)
	return asked
}

// Fault says why a file could not be read when it was last asked for, or is nil.
func (t *Tree) Fault(file string) error {
	fault, _ := t.asked.Load(file)
	err, _ := fault.(error)
	return err
}

// Keep has each file read from its folder only once, until Release is called.
func (t *Tree) Keep() { t.keeping.Store(true) }

// Release drops the texts that Keep has gathered, and gathers no more.
func (t *Tree) Release() {
	t.keeping.Store(false)
	t.kept.Clear()
	t.size.Store(0)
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
