package program

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// This file indexes what a language adds whose types may be declared in parts and extended from outside.

type extensions struct {
	// parts leads from a qualified name to every file that declares it, and ownBySimpleName from a simple name to qualified ones.
	parts, ownBySimpleName map[string][]string
	// extending leads from the name of an extension method to the files that may declare one, and libraryExtending to such summaries.
	extending, libraryExtending map[string][]string
	// Everywhere holds the imports that every file has.
	Everywhere ir.File
	hasDialect bool
}

func newExtensions() extensions {
	return extensions{parts: map[string][]string{}, ownBySimpleName: map[string][]string{}, extending: map[string][]string{}, libraryExtending: map[string][]string{}}
}

func (p *Program) indexExtensions(file string, outline lang.Outline) {
	for _, name := range outline.Types {
		qualified := qualify(outline.Package, name)
		if p.parts[qualified] = append(p.parts[qualified], file); len(p.parts[qualified]) == 1 {
			p.ownBySimpleName[name] = append(p.ownBySimpleName[name], qualified)
		}
	}
	for _, name := range outline.Extensions {
		p.extending[name] = append(p.extending[name], file)
	}
	p.Everywhere.Body = append(p.Everywhere.Body, outline.Imports...)
}

// Extensible reports whether any of the service's code is in such a language.
func (p *Program) Extensible() bool {
	return p.Language.Protocol.Model == lang.Extensible || p.hasDialect
}

// Parts lists the files that may declare a part of a top-level type.
func (p *Program) Parts(qualified string) []string { return p.parts[qualified] }

// OwnAs lists the service's types whose qualified names end with a name.
func (p *Program) OwnAs(name string) []string {
	return slices.DeleteFunc(slices.Clone(p.ownBySimpleName[SimpleName(name)]), func(qualified string) bool { return !strings.HasSuffix("."+qualified, "."+name) })
}

// Extensions returns the files that may declare an extension method, the service's own first.
func (p *Program) Extensions(name string) []*ir.File {
	var files []*ir.File
	for _, file := range p.extending[name] {
		files = append(files, p.Load(file))
	}
	for _, summary := range p.libraryExtending[name] {
		files = append(files, p.summary(summary))
	}
	return files
}
