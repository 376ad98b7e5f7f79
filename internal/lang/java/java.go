// Package java lowers Java source to IR.
package java

import (
	"bytes"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/kotlin"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Language is the Java front end.
var Language = &lang.Language{
	Name:           "java",
	Extension:      ".java",
	Lower:          lower,
	Dialect:        kotlin.Dialect,
	Comments:       lang.SlashComments,
	Skim:           skim,
	TypeCandidates: typeCandidates,
	Protocol: lang.Protocol{
		Main:             "main",
		MissingAttribute: "java.lang.NullPointerException",
		BadCast:          "java.lang.ClassCastException",
		Reflection:       "java.lang.Class",
		Kinds: map[string]string{
			"String": "string", "CharSequence": "string", "char": "string", "boolean": "bool", "Boolean": "bool",
			"int": "number", "long": "number", "Integer": "number", "Long": "number", "double": "number",
			"[]": "list", "List": "list", "Set": "list", "Collection": "list", "Iterable": "list", "Map": "map", "Class": "class",
			"func": "function",
		},
		CatchAll: []string{"java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException"},
	},
}

// markedRest matches an annotation before the dots of a variadic parameter, which the grammar does not know.
var markedRest = lazyregexp.New(`@[\w.]+ *\.\.\.`)

func lower(path string, text []byte) (*ir.File, error) {
	if bytes.Contains(text, []byte("...")) {
		text = markedRest().ReplaceAll(text, []byte("..."))
	}
	file := &ir.File{Path: path}
	err := syntax.Java().Parse(text, func(root syntax.Node) {
		file.Broken = root.ErrorLines()
		lowerTop(file, root)
	})
	return file, err
}

func lowerTop(file *ir.File, parent syntax.Node) {
	damaged := parent.Kind() == syntax.ErrorKind
	for _, n := range parent.Named() {
		switch {
		case n.Kind() == "package_declaration":
			for _, part := range n.Named() {
				file.Package = part.Text()
			}
		case n.Kind() == "import_declaration":
			// A damaged import may change what an annotation means.
			file.Body, damaged = append(file.Body, importOf(n)), damaged || n.HasError()
		case n.Kind() == syntax.ErrorKind:
			// The class before may have been closed too early.
			if count := len(file.Body); count > 0 && file.Body[count-1].Class != nil {
				file.Body[count-1].Class.Flags |= ir.Damaged
			}
			lowerTop(file, n)
			damaged = true
		case classFlags(n) != notClass:
			decl := &ir.Node{Op: ir.ClassDecl, Line: n.Line(), Class: class(n)}
			if damaged {
				decl.Class.Flags |= ir.Damaged
			}
			file.Body = append(file.Body, decl)
		}
	}
}

// importOf lowers static and plain imports alike, as a member of a package or class.
func importOf(n syntax.Node) *ir.Node {
	name := n.First().Text()
	if n.Child("asterisk").Exists() {
		return n.IR(ir.Import, "*", n.IR(ir.Str, name))
	}
	dot := strings.LastIndexByte(name, '.')
	return n.IR(ir.Import, name[dot+1:], n.IR(ir.Str, name[:max(dot, 0)]), n.IR(ir.Str, name[dot+1:]))
}

// typeCandidates gives only the single-type import if there is one, since it shadows all else.
func typeCandidates(file *ir.File, name string) []string {
	candidates := []string{strings.TrimPrefix(file.Package+"."+name, ".")}
	for _, n := range file.Body {
		switch {
		case n.Op != ir.Import:
		case n.Text == name:
			return []string{n.A.Text + "." + n.B.Text}
		case n.Text == "*":
			candidates = append(candidates, n.A.Text+"."+name)
		}
	}
	return append(candidates, "java.lang."+name)
}
