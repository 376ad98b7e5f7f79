package program

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// A Module is where a dynamic language's module was found.
type Module struct {
	// Name is the module's own name, which an alias leads to.
	Name string
	// Path is the file that holds it. It is empty for a summary and for a folder with no file of its own.
	Path string
	// Files lists all that hold it, in a language with a linker.
	Files []string
	// Package is true if the module is a folder, which may hold others.
	Package bool
	Library bool
}

// FindModule looks for a module under the import root, then among the summaries,
// and then under any other folder, which the application may add to its search path.
func (p *Program) FindModule(name string) (Module, bool) {
	if name == "" {
		return Module{Package: true}, true
	}
	if p.Language.Link != nil {
		summary, ok := p.summaries[name]
		return Module{Name: summary.Name, Library: true}, ok
	}
	module, found := p.moduleUnder(p.root, name)
	// A bare folder, such as one of templates, does not hide a library of the same name.
	if summary, ok := p.summaries[name]; ok && module.Path == "" {
		return Module{Name: summary.Name, Library: true}, true
	}
	if found {
		return module, true
	}
	top, _, _ := strings.Cut(name, ".")
	if _, own := p.moduleUnder(p.root, top); own {
		return Module{}, false
	}
	for _, root := range p.holding(top) {
		if module, found := p.moduleUnder(root, name); found && module.Path != "" {
			return module, true
		}
	}
	return Module{}, false
}

// ModuleUnder returns the file that holds a module if imports start from root, or "".
func (f *Files) ModuleUnder(root, name string) string {
	for _, candidate := range f.Language.ModuleFiles(name) {
		if file := path.Join(root, candidate); f.Tree.Has(file) {
			return file
		}
	}
	return ""
}

func (p *Program) moduleUnder(root, name string) (Module, bool) {
	dir := path.Join(root, strings.ReplaceAll(name, ".", "/"))
	if file := p.ModuleUnder(root, name); file != "" {
		return Module{Name: name, Path: file, Package: path.Dir(file) == dir}, true
	}
	holdsCode := slices.ContainsFunc(p.Tree.Under(dir), func(file string) bool { return strings.HasSuffix(file, p.Language.Extension) })
	return Module{Name: name, Package: true}, holdsCode
}

// holding lists the folders near the import root that hold a folder of code with the given name.
func (p *Program) holding(name string) []string {
	if p.folders == nil {
		p.folders = map[string][]string{}
		root := p.root
		for _, file := range p.Under(path.Dir(root)) {
			dir := path.Dir(file)
			parent := path.Dir(dir)
			near := parent == path.Dir(root) || path.Dir(parent) == root || path.Dir(path.Dir(parent)) == root && p.ModuleUnder(parent, "") == ""
			if list := p.folders[path.Base(dir)]; near && !slices.Contains(list, parent) {
				p.folders[path.Base(dir)] = append(list, parent)
			}
		}
	}
	return p.folders[name]
}

// Source returns a module's IR, which is empty for a bare folder.
func (p *Program) Source(module Module) *ir.File {
	switch {
	case module.Library:
		return p.summary(module.Name)
	case module.Path == "":
		return &ir.File{}
	}
	return p.Load(module.Path)
}
