package program

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Declaring lists the files and summaries that may declare a class or function, whatever the case
// of its qualified name. The service's own come first, unless libraryFirst is true.
func (p *Program) Declaring(name string, libraryFirst bool) []Module {
	if p.declaring == nil {
		p.indexDeclarations()
	}
	found := slices.Clone(p.declaring[strings.ToLower(name)])
	if i := slices.IndexFunc(found, func(m Module) bool { return m.Library }); libraryFirst && i > 0 {
		return slices.Concat(found[i:], found[:i])
	}
	return found
}

func (p *Program) indexDeclarations() {
	p.declaring = map[string][]Module{}
	add := func(module Module, names []string) {
		for _, name := range names {
			p.declaring[strings.ToLower(name)] = append(p.declaring[strings.ToLower(name)], module)
		}
	}
	paths := p.Under(p.root)
	declared := make([][]string, len(paths))
	inParallel(len(paths), func(i int) {
		text, _ := p.Tree.Read(paths[i]) // A file that cannot be read is taken to declare nothing.
		declared[i] = p.Language.Declares(text)
	})
	for i, file := range paths {
		add(Module{Name: strings.TrimSuffix(file, p.Language.Extension), Path: file}, declared[i])
	}
	for _, name := range slices.Sorted(maps.Keys(p.summaries)) {
		add(Module{Name: name, Library: true}, p.Language.Declares([]byte(p.summaries[name].Source)))
	}
}

// ManifestRoot is the nearest folder above a file that holds the language's manifest, or else the one above the file's own.
func (f *Files) ManifestRoot(file string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if f.Tree.Has(path.Join(dir, f.Language.Manifest)) {
			return dir
		} else if dir == "." {
			return path.Dir(path.Dir(file))
		}
	}
}
