package program

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Summary is source that stands in for a library's module or package.
type Summary struct {
	Name, Source string
	// Priority decides which type a simple name means, if several summaries have one so named.
	Priority int
	// InDialect is true of a summary that is written in the language's dialect.
	InDialect bool
}

// A Program is the code that one service can reach: its own files and the summaries.
type Program struct {
	*Files
	// Log is that of the Files, unless what is said of this service is kept apart.
	Log *Log
	// Paths lists the service's own files.
	Paths []string

	summaries map[string]Summary // By name and by alias.

	// The index of a declared language.
	types        map[string]string // From a qualified name to a path.
	libraryTypes map[string]string // From a qualified name to the name of its summary, or "".
	bySimpleName map[string][]string
	byAnnotation map[string][]string
	bySupertype  map[string][]string

	extensions

	// The index of a dynamic language.
	root string
	// declaring leads from a qualified name in lower case to where it may be declared.
	declaring map[string][]Module
	folders   map[string][]string // From a folder's name to the folders that hold one so named.
}

// NewDeclared indexes the files of a declared language. Known lists library types that have no summary.
func NewDeclared(files *Files, paths []string, summaries map[string]Summary, known []string) *Program {
	p := &Program{
		Files: files, Log: files.Log, Paths: paths, summaries: summaries,
		extensions: newExtensions(), types: map[string]string{}, libraryTypes: map[string]string{},
		bySimpleName: map[string][]string{}, byAnnotation: map[string][]string{}, bySupertype: map[string][]string{},
	}
	for _, file := range paths {
		outline := files.Outline(file)
		p.indexExtensions(file, outline)
		p.hasDialect = p.hasDialect || files.Language.InDialect(file)
		for _, name := range outline.Types {
			// A nested type may share its name with another file's top-level type.
			qualified := qualify(outline.Package, name)
			if p.types[qualified] == "" || path.Base(file) == name+path.Ext(file) {
				p.types[qualified] = file
			}
		}
		for _, name := range outline.Annotations {
			p.byAnnotation[name] = append(p.byAnnotation[name], file)
		}
		for _, name := range outline.Supertypes {
			p.bySupertype[name] = append(p.bySupertype[name], file)
		}
	}
	for _, name := range known {
		p.libraryTypes[name] = ""
	}
	outlines := map[string]lang.Outline{}
	for alias, summary := range summaries {
		if summary.InDialect && !p.Extensible() {
			continue
		}
		if _, ok := outlines[summary.Name]; !ok {
			outlines[summary.Name] = files.Language.SkimSummary(summary.Name, summary.Source, summary.InDialect)
			for _, name := range outlines[summary.Name].Extensions {
				p.libraryExtending[name] = append(p.libraryExtending[name], summary.Name)
				slices.Sort(p.libraryExtending[name])
			}
		}
		for _, name := range outlines[summary.Name].Types {
			p.libraryTypes[qualify(alias, name)] = summary.Name
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(p.libraryTypes), func(a, b string) int {
		return cmp.Or(summaries[p.libraryTypes[b]].Priority-summaries[p.libraryTypes[a]].Priority, strings.Compare(a, b))
	}) {
		p.bySimpleName[SimpleName(name)] = append(p.bySimpleName[SimpleName(name)], name)
	}
	return p
}

// NewDynamic indexes a dynamic language whose imports start from root.
func NewDynamic(files *Files, root string, summaries map[string]Summary) *Program {
	return &Program{Files: files, Log: files.Log, summaries: summaries, root: root}
}

// Root is the folder that the imports of a dynamic language start from.
func (p *Program) Root() string { return p.root }

func qualify(pkg, name string) string { return strings.TrimPrefix(pkg+"."+name, ".") }

// SimpleName is the last part of a dotted name.
func SimpleName(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

// summary lowers a library summary on first use.
func (p *Program) summary(name string) *ir.File {
	summary := p.summaries[name]
	file, ok := p.lowered[summary.Name]
	if !ok {
		var err error
		if file, err = p.Language.LowerSummary(summary.Name, summary.Source, summary.InDialect); err != nil || len(file.Broken) > 0 {
			p.Log.Add(matrix.Skipped, matrix.Location{}, "The summary of %s has a syntax error; run `whocan frameworks check` on its definition.", summary.Name)
		}
		file.Package, file.Library = summary.Name, true
		p.lowered[summary.Name] = file
	}
	return file
}

// Type finds the declaration of a top-level type, in the service's code or in a summary.
func (p *Program) Type(qualified string) (*ir.File, *ir.Class) {
	var file *ir.File
	if own := p.types[qualified]; own != "" {
		file = p.Load(own)
	} else if name := p.libraryTypes[qualified]; name != "" {
		file = p.summary(name)
	} else {
		return nil, nil
	}
	for _, n := range slices.Backward(file.Body) {
		if n.Op == ir.ClassDecl && n.Class.Name == SimpleName(qualified) {
			return file, n.Class
		}
	}
	return nil, nil
}

// PrefetchType starts to parse the file that a simple type name in a file most likely means.
func (p *Program) PrefetchType(from *ir.File, name string) {
	for _, candidate := range p.Language.TypeCandidates(from, name) {
		if path := p.types[candidate]; path != "" {
			p.Prefetch(path)
			return
		}
	}
}

// Known reports whether a definition mentions a library type.
func (p *Program) Known(qualified string) bool {
	_, ok := p.libraryTypes[qualified]
	return ok
}

// KnownAs lists the library types that have a simple name.
func (p *Program) KnownAs(simple string) []string { return p.bySimpleName[simple] }

// Annotated lists the files that mention one of the annotations, by simple name.
func (p *Program) Annotated(names ...string) []string { return union(p.byAnnotation, names) }

// Extending lists the files that may declare a direct subtype of one of the types, by simple name.
func (p *Program) Extending(names ...string) []string { return union(p.bySupertype, names) }

func union(index map[string][]string, names []string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, index[SimpleName(name)]...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
