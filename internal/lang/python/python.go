// Package python lowers Python source to IR.
package python

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// Language is the Python front end.
var Language = &lang.Language{
	Name:      "python",
	Extension: ".py",
	Lower:     lower,
	ModuleFiles: func(module string) []string {
		dir := strings.ReplaceAll(module, ".", "/")
		return []string{dir + "/__init__.py", dir + ".py"}
	},
	Protocol: lang.Protocol{
		Prelude: "builtins", Init: "__init__", Call: "__call__",
		GetItem: "__getitem__", SetItem: "__setitem__", Contains: "__contains__", Missing: "__getattr__",
		Name: "__name__", Module: "__module__", File: "__file__", Class: "__class__", Exports: "__all__",
		MissingKey: "builtins.KeyError", MissingAttribute: "builtins.AttributeError", MissingModule: "builtins.ModuleNotFoundError",
		Kinds: map[string]string{
			"str": "string", "int": "number", "float": "number", "bool": "bool", "dict": "map", "type": "class",
			"list": "list", "tuple": "list", "set": "list", "frozenset": "list",
		},
		CatchAll:  []string{"builtins.Exception", "builtins.BaseException"},
		Operators: map[string]string{"&": "__and__", "|": "__or__", "~": "__invert__", "+": "__add__", "/": "__truediv__", "==": "__eq__"},
	},
}

func lower(path string, text []byte) (*ir.File, error) {
	file := &ir.File{Path: path}
	err := syntax.Python().Parse(text, func(root syntax.Node) {
		file.Broken = root.ErrorLines()
		file.Body = block(root).List
	})
	return file, err
}

// block keeps the statements inside a stretch that did not parse. A definition just
// after such a stretch is damaged, since the stretch may have been its decorator.
func block(n syntax.Node) *ir.Node {
	lowered := n.IRList(ir.Block)
	damaged := false
	for _, child := range n.Named() {
		if child.Kind() == syntax.ErrorKind {
			lowered.List = append(lowered.List, child.IR(ir.Broken, ""))
			lowered.List = append(lowered.List, block(child).List...)
			damaged = true
			continue
		}
		s := stmt(child)
		if s == nil {
			continue
		}
		if damaged || n.Kind() == syntax.ErrorKind {
			damage(s)
		}
		if child.HasError() && s.Op != ir.FuncDecl && s.Op != ir.ClassDecl && !olderGrammarLacks(child) {
			lowered.List = append(lowered.List, child.IR(ir.Broken, ""))
		}
		lowered.List, damaged = append(lowered.List, s), false
	}
	return lowered
}

// olderGrammarLacks reports whether the only errors in a statement are in the types
// of its except clauses, which need no parentheses from Python 3.14 on.
func olderGrammarLacks(n syntax.Node) bool {
	if n.Kind() != "try_statement" {
		return false
	}
	for part := range n.All() {
		if part.HasError() && (part.Kind() != "except_clause" || part.Child("block").HasError()) {
			return false
		}
	}
	return true
}

func damage(n *ir.Node) {
	switch n.Op {
	case ir.FuncDecl:
		n.Func.Flags |= ir.Damaged
	case ir.ClassDecl:
		n.Class.Flags |= ir.Damaged
	}
}
