package program

import (
	"crypto/sha256"
	"sync"
	"sync/atomic"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// Shared lets several scans parse a file once if it has the same path and text in each.
// The zero Shared is empty, and a nil one shares nothing. It is safe for concurrent use.
type Shared struct {
	files  sync.Map // From a version to a func() (*ir.File, error).
	used   sync.Map // From each version that has been asked for since the last Sweep, to nothing.
	parses atomic.Int64
}

type version struct {
	path string
	text [sha256.Size]byte
}

func (s *Shared) lower(language *lang.Language, path string, text []byte) (*ir.File, error) {
	if s == nil {
		return language.LowerFile(path, text)
	}
	key := version{path, sha256.Sum256(text)}
	s.used.Store(key, nil)
	once, _ := s.files.LoadOrStore(key, sync.OnceValues(func() (*ir.File, error) {
		s.parses.Add(1)
		return language.LowerFile(path, text)
	}))
	return once.(func() (*ir.File, error))()
}

// Sweep forgets the files that no scan has asked for since the last Sweep.
func (s *Shared) Sweep() {
	for key := range s.files.Range {
		if _, used := s.used.LoadAndDelete(key); !used {
			s.files.Delete(key)
		}
	}
}

// Parses counts the times that a parser has run.
func (s *Shared) Parses() int { return int(s.parses.Load()) }
