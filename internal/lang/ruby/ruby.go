// Package ruby lowers Ruby source to IR.
//
// Every method call and nearly every operator is a Call of an Attr, so an Attr by itself reads only
// a variable of an object or a constant of a class. A symbol is a Constant, and stands for its text.
package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

const extension = ".rb"

// Language is the Ruby front end.
var Language = &lang.Language{
	Name:      "ruby",
	Extension: extension,
	Claims:    claims,
	Lower:     lower,
	Comments:  `(#[^\n]*|(?m:^=begin\b(?s:.*?)^=end\b))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`,
	Link:      func(tree lang.Tree) lang.Linker { return linker{tree} },
	Protocol: lang.Protocol{
		Model: lang.Messages, Prelude: "core", Init: "initialize", Call: "call", GetItem: "[]", SetItem: "[]=",
		Missing: "method_missing", Reflection: "Object", Inherited: "inherited",
		MissingAttribute: "NoMethodError", CatchAll: []string{"StandardError", "Exception"},
		Kinds: map[string]string{
			"String": "string", "Numeric": "number", "Array": "list", "Hash": "map", "Module": "class",
			"NilClass": "nil", "Proc": "function", "WhocanBoolean": "bool", "WhocanUnknown": "opaque",
		},
	},
}

// aside matches the folders that hold tests, migrations and other people's code.
var aside = lazyregexp.New(`(^|/)(spec|test|features|vendor|db|tmp|generators)/`)

// claims leaves those out, unless they are only namespaces inside an application's own code.
func claims(file string) bool {
	above, _, _ := strings.Cut("/"+file, "/app/")
	return strings.HasSuffix(file, extension) && !aside().MatchString(above+"/")
}

type linker struct{ tree lang.Tree }

// Resolve finds a file from the root of the tree if its path starts with a slash, beside the
// requiring file if it starts with a dot, and otherwise in a folder for libraries above that file.
func (l linker) Resolve(from, module string) (files []string, library string) {
	name := strings.TrimSuffix(module, extension) + extension
	candidates := []string{path.Clean("." + name)}
	if strings.HasPrefix(name, ".") {
		candidates = []string{path.Join(path.Dir(from), name)}
	} else if !strings.HasPrefix(name, "/") {
		candidates = nil
		for dir := from; dir != "." && dir != "/"; {
			dir = path.Dir(dir)
			candidates = append(candidates, path.Join(dir, "lib", name))
		}
	}
	if i := slices.IndexFunc(candidates, l.tree.Has); i >= 0 {
		return candidates[i : i+1], ""
	}
	return nil, module
}

// Root is the folder above that of a project's settings, or else the nearest with a manifest.
func (l linker) Root(file string) string {
	dir := path.Dir(file)
	for ; dir != "." && !l.tree.Has(path.Join(dir, "Gemfile")); dir = path.Dir(dir) {
		if path.Base(dir) == "config" {
			return path.Dir(dir)
		}
	}
	return dir
}

// Entries is empty, since no manifest names the file that a server loads.
func (linker) Entries(string) []string { return nil }

func lower(name string, text []byte) (*ir.File, error) {
	file := &ir.File{Path: name}
	err := syntax.Ruby().Parse(text, func(root syntax.Node) {
		s := &scope{}
		file.Broken = root.ErrorLines()
		file.Body = s.finish(root, s.body(root)).List
		if root.Kind() == syntax.ErrorKind {
			file.Body = slices.Insert(file.Body, 0, root.IR(ir.Broken, ""))
		}
		if len(file.Broken) > 0 {
			damage(file.Body)
		}
	})
	return file, err
}

// damage marks every class of a file that has a syntax error, since one stray keyword moves the end of each.
func damage(nodes []*ir.Node) {
	for _, n := range nodes {
		if n.Class != nil {
			n.Class.Flags |= ir.Damaged
		}
		damage(n.Children())
	}
}
