// Package program is a lazy index of one service's code: it finds the file that
// holds a name, and parses a file only when asked for it. It knows no framework.
package program

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/source"
)

// Files parses the files of one language, each at most once, for all the services of a tree.
type Files struct {
	Tree     *source.Tree
	Language *lang.Language
	Log      *Log
	// Shared may hold files that another scan has parsed.
	Shared *Shared

	parsed     sync.Map // From a path to a func() parsed.
	background chan struct{}
	pending    sync.WaitGroup
	skimOnce   sync.Once
	outlines   map[string]lang.Outline
	linker     lang.Linker
	supplied   func(module string) bool
	// broken holds the loaded files that have a syntax error, and unread those of which nothing was kept.
	broken, unread map[string]bool
	loaded         map[string]bool
	// skipped lists what could not be read at all, once that has been asked.
	skipped []string
	// lowered holds the summaries, by name.
	lowered map[string]*ir.File
}

type parsed struct {
	file *ir.File
	err  error
}

// NewFiles returns an empty cache that reports broken files to log.
func NewFiles(tree *source.Tree, language *lang.Language, log *Log) *Files {
	return &Files{Tree: tree, Language: language, Log: log, broken: map[string]bool{}, unread: map[string]bool{}, loaded: map[string]bool{}, lowered: map[string]*ir.File{}, background: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))}
}

// Under lists the language's files in a folder.
func (f *Files) Under(dir string) []string {
	var paths []string
	for _, path := range f.Tree.Under(dir) {
		if f.Language.Owns(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (f *Files) parse(path string) parsed {
	once, ok := f.parsed.Load(path)
	if !ok {
		once, _ = f.parsed.LoadOrStore(path, sync.OnceValue(func() (result parsed) {
			defer func() {
				if fault := recover(); fault != nil {
					result.err = fmt.Errorf("the parser failed on it (%v)", fault)
				}
			}()
			var text []byte
			if text, result.err = f.Tree.Read(path); result.err == nil {
				result.file, result.err = f.Shared.lower(f.Language, path, text)
			}
			return result
		}))
	}
	return once.(func() parsed)()
}

// Load returns a file's IR. A file that cannot be read is reported, and comes back
// as one that is broken from its first line.
func (f *Files) Load(path string) *ir.File {
	result := f.parse(path)
	f.loaded[path] = true
	if result.err != nil {
		f.unread[path] = true
		f.Log.Add(matrix.Skipped, matrix.Location{File: path}, "The file was skipped: %v.", result.err)
		return &ir.File{Path: path, Broken: []int{1}, Body: []*ir.Node{{Op: ir.Broken, Line: 1}}}
	}
	if len(result.file.Broken) > 0 {
		f.broken[path] = true
		f.Log.Add(matrix.Skipped, matrix.Location{File: path, Line: result.file.Broken[0]},
			"The file has a syntax error; the parts that parse were used, and routes declared in the rest are missing.")
	}
	return result.file
}

// Peek is Load for a file that may prove to be of no use. It reports nothing.
func (f *Files) Peek(path string) *ir.File {
	if result := f.parse(path); result.err == nil {
		return result.file
	}
	return &ir.File{Path: path}
}

// Supplied reports whether the tree's manifests account for a module, in a language that can tell.
func (f *Files) Supplied(module string) bool {
	if f.supplied == nil {
		f.supplied = f.Language.Supplied(f.Tree)
	}
	return f.supplied(module)
}

// Linker returns the rules for imports, in a language that has them.
func (f *Files) Linker() lang.Linker {
	if f.linker == nil && f.Language.Link != nil {
		f.linker = f.Language.Link(f.Tree)
	}
	return f.linker
}

// Loaded reports whether the analysis has needed a file.
func (f *Files) Loaded(path string) bool { return f.loaded[path] }

// Broken reports whether a file was loaded and has a syntax error.
func (f *Files) Broken(path string) bool { return f.broken[path] }

// Unread reports whether a file was needed and could not be read or parsed at all.
func (f *Files) Unread(path string) bool { return f.unread[path] }

// Prefetch starts to parse files that are likely to be loaded. It reports nothing,
// so that diagnostics do not depend on timing.
func (f *Files) Prefetch(paths ...string) {
	for _, path := range paths {
		if _, started := f.parsed.Load(path); !started {
			f.pending.Go(func() {
				f.background <- struct{}{}
				defer func() { <-f.background }()
				f.parse(path)
			})
		}
	}
}

// Wait returns when no file is being parsed in the background.
func (f *Files) Wait() { f.pending.Wait() }

// LoadAll parses files in parallel and returns them in order.
func (f *Files) LoadAll(paths []string) []*ir.File {
	inParallel(len(paths), func(i int) { f.parse(paths[i]) })
	files := make([]*ir.File, len(paths))
	for i, path := range paths {
		files[i] = f.Load(path)
	}
	return files
}

// Containing lists the files among paths whose bytes satisfy a test.
func (f *Files) Containing(paths []string, test func(text []byte) bool) []string {
	hits := make([]bool, len(paths))
	inParallel(len(paths), func(i int) {
		text, err := f.Tree.Read(paths[i])
		hits[i] = err == nil && test(text)
	})
	var found []string
	for i, path := range paths {
		if hits[i] {
			found = append(found, path)
		}
	}
	return found
}

// Outline returns what a file of a declared language holds. The first call skims every file.
func (f *Files) Outline(path string) lang.Outline {
	f.skimOnce.Do(func() {
		paths := f.Under(".")
		outlines, unread := make([]lang.Outline, len(paths)), make([]bool, len(paths))
		inParallel(len(paths), func(i int) {
			text, err := f.Tree.Read(paths[i])
			outlines[i], unread[i] = f.Language.SkimFile(paths[i], text), err != nil
		})
		f.outlines = make(map[string]lang.Outline, len(paths))
		for i, path := range paths {
			f.outlines[path] = outlines[i]
			if unread[i] {
				f.Load(path) // Reports why.
			}
		}
	})
	return f.outlines[path]
}

func inParallel(count int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
