package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A linker finds packages in the modules of a tree.
type linker struct {
	tree lang.Tree
	// modules gives the folders of the modules that have each path.
	modules  map[string][]string
	packages map[string][]string // The files of each folder.
}

var (
	moduleLine = lazyregexp.New(`(?m)^\s*module\s+"?([^\s"]+)`)
	version    = lazyregexp.New(`[/.]v\d+(/|$)`)
	starting   = lazyregexp.New(`(?m)^func main\(\)`)
)

func link(tree lang.Tree) lang.Linker {
	l := &linker{tree: tree, modules: map[string][]string{}, packages: map[string][]string{}}
	for _, file := range tree.Under(".") {
		if claims(file) {
			l.packages[path.Dir(file)] = append(l.packages[path.Dir(file)], file)
		} else if path.Base(file) == "go.mod" {
			text, _ := tree.Read(file) // Without it, the module's packages are found by their folders.
			if match := moduleLine().FindSubmatch(text); match != nil {
				l.modules[string(match[1])] = append(l.modules[string(match[1])], path.Dir(file))
			}
		}
	}
	return l
}

// unversioned names a library's package whatever its major version.
func unversioned(importPath string) string { return version().ReplaceAllString(importPath, "$1") }

// packageName is the name that a package most likely declares.
func packageName(importPath string) string {
	name := strings.TrimPrefix(path.Base(unversioned(importPath)), "go-")
	for _, suffix := range []string{"-go", ".go"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return unpunctuated.Replace(name)
}

var unpunctuated = strings.NewReplacer("-", "", ".", "")

func (l *linker) Root(file string) string {
	dir := path.Dir(file)
	for dir != "." && !l.tree.Has(path.Join(dir, "go.mod")) {
		dir = path.Dir(dir)
	}
	return dir
}

// Resolve takes the path "." for the package of the importing file.
func (l *linker) Resolve(from, importPath string) (files []string, library string) {
	if strings.HasPrefix(importPath, ".") {
		return l.packages[path.Join(path.Dir(from), importPath)], ""
	}
	root := l.Root(from)
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if dirs := l.modules[module]; len(dirs) > 0 {
			dir := dirs[max(0, slices.Index(dirs, root))]
			if files = l.packages[path.Join(dir, strings.TrimPrefix(importPath, module))]; len(files) > 0 {
				return files, ""
			}
		}
	}
	// A folder inside a module may be scanned alone. Its packages are then known by the ends of their paths.
	if _, rest, nested := strings.Cut(importPath, "/"); nested && !l.tree.Has(path.Join(root, "go.mod")) && strings.Contains(importPath, ".") {
		for ; nested; _, rest, nested = strings.Cut(rest, "/") {
			if files = l.packages[rest]; len(files) > 0 && rest != path.Dir(from) {
				return files, ""
			}
		}
	}
	return nil, unversioned(importPath)
}

// Entries lists the files that declare a main function, those nearest to the root first.
func (l *linker) Entries(root string) (entries []string) {
	for _, file := range l.tree.Under(root) {
		if claims(file) && l.Root(file) == root {
			if text, err := l.tree.Read(file); err == nil && strings.Contains(string(text), "package main") && starting().Match(text) && built(text) {
				entries = append(entries, file)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return entries
}

// supplied knows every package but those of the tree's own modules, since code that imports an undeclared one does not build.
func supplied(tree lang.Tree) func(importPath string) bool {
	own := link(tree).(*linker).modules
	return func(importPath string) bool {
		for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
			if len(own[module]) > 0 {
				return false
			}
		}
		return true
	}
}
