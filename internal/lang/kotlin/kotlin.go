// Package kotlin lowers Kotlin source to IR, as a dialect of Java: what stands at the top of a file becomes
// the static members of a class, as it does on the JVM.
//
// It has a parser of its own, because tree-sitter's grammar reads "!a && b" as "!(a && b)" and loses
// whole files to one newer construct. Here an error costs one statement or member.
package kotlin

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// Dialect is the Kotlin front end.
var Dialect = &lang.Dialect{Extension: ".kt", Lower: lower, Skim: skim}

func lower(name string, text []byte) (*ir.File, error) {
	p := parse(name, text)
	if p.tooDeep {
		return &ir.File{Path: name}, fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	}
	return p.file, nil
}

// skim parses, which costs little more than reading the words.
func skim(name string, text []byte) lang.Outline { return parse(name, text).outline }

func parse(name string, text []byte) *parser {
	p := &parser{file: &ir.File{Path: name, Dialect: true}}
	balanced := p.load(string(text), 1)
	top := &ir.Class{Name: facadeName(name), Line: 1, Flags: ir.Generated | ir.Public}
	p.header()
	damaged := !balanced || len(p.file.Broken) > 0
	if !balanced {
		p.file.Broken = append(p.file.Broken, int(p.unmatched))
	}
	p.members(&class{Class: top, static: true, top: true}, len(p.tokens)-1)
	classes := top.Classes
	if top.Classes = nil; len(top.Methods)+len(top.Fields) > 0 {
		classes, p.outline.Types = append(classes, top), append(p.outline.Types, top.Name)
	}
	for _, c := range classes {
		if damaged {
			c.Flags |= ir.Damaged
		}
		p.file.Body = append(p.file.Body, &ir.Node{Op: ir.ClassDecl, Line: c.Line, Class: c})
	}
	p.file.Broken = slices.Compact(slices.Sorted(slices.Values(p.file.Broken)))
	for _, names := range []*[]string{&p.outline.Annotations, &p.outline.Supertypes, &p.outline.Extensions} {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
	return p
}

func facadeName(file string) string {
	name := strings.NewReplacer(".", "_", "-", "_").Replace(strings.TrimSuffix(path.Base(file), ".kt")) + "Kt"
	return strings.ToUpper(name[:1]) + name[1:]
}

// header reads the file's annotations, its package and its imports.
func (p *parser) header() {
	for {
		switch {
		case p.accept(";"):
		case p.at("@") && p.peek(1).is("file"):
			p.recovering(len(p.tokens)-1, func() { p.annotations() })
		case p.accept("package"):
			p.recovering(len(p.tokens)-1, func() { p.file.Package = p.dotted() })
			p.outline.Package = p.file.Package
		case p.accept("import"):
			p.recovering(len(p.tokens)-1, p.importOf)
		default:
			return
		}
	}
}

func (p *parser) importOf() {
	name := strings.ReplaceAll(p.dotted(), ".Companion", "")
	if p.accept(".") {
		p.expect("*")
		p.file.Body = append(p.file.Body, p.node(ir.Import, "*", p.node(ir.Str, name)))
		return
	}
	member := simple(name)
	bound := member
	if p.accept("as") {
		bound = p.name()
	}
	p.file.Body = append(p.file.Body, p.node(ir.Import, bound, p.node(ir.Str, strings.TrimSuffix(name, "."+member)), p.node(ir.Str, member)))
}

func simple(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
