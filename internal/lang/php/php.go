// Package php lowers PHP source to IR, and resolves its namespaces.
//
// A class is a Type node under its qualified name, with dots. Variables and fields keep
// their dollar sign, and every method takes its object or class as the parameter $this.
package php

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Language is the PHP front end.
var Language = &lang.Language{
	Name:      "php",
	Extension: ".php",
	Claims: func(path string) bool {
		return strings.HasSuffix(path, ".php") && !strings.HasSuffix(path, ".blade.php")
	},
	Lower:       lower,
	Comments:    `(//[^\n]*|#(?:[^[\n][^\n]*)?(?m:$)|/\*(?s:.*?)\*/)|"(?s:\\.|[^"\\])*"|'(?s:\\.|[^'\\])*'`,
	SummaryHead: "<?php ",
	ModuleFiles: func(module string) []string { return []string{strings.ReplaceAll(module, ".", "/") + ".php"} },
	Declares:    declares,
	Manifest:    "composer.json",
	Protocol: lang.Protocol{
		Init: constructorName, Call: "__invoke", GetItem: "offsetGet", SetItem: "offsetSet",
		Sigil: "$", Separator: `\`, MissingField: "__get", MissingMethod: "__call", MissingStatic: "__callStatic", Loose: true,
		Class: "class", Reflection: "whocan.Unknown",
		MissingAttribute: "Error", BadCast: "Error", CatchAll: []string{"Throwable", "Exception"},
	},
}

const (
	constructorName = "__construct"
	receiver        = "$this"
)

// A lowerer holds what is learnt while one file is lowered.
type lowerer struct {
	file *ir.File
	names
	// class is the qualified name of the enclosing class, and lastTrait that of the last trait which it uses.
	class, lastTrait string
	inTrait          bool
	function         *function
	temps            int
}

// A function is the state of the one that is being lowered.
type function struct {
	decl   *ir.Func
	method bool
	// around lists the loops and switches around the current statement, the innermost last.
	around []*breakable
}

// A breakable is a loop or a switch. It has a label once a jump from an inner one names it.
type breakable struct {
	loops bool
	label string
}

// newerSyntax matches what the grammar does not know and that changes no value: the type of
// a constant, and who may set a field.
var newerSyntax = lazyregexp.New(`(?m)^([ \t]*(?:(?:final|public|protected|private) +)*const +)\??[\w\\|]+ +(\w+ *=)|\b(public|protected|private)\(set\)`)

func lower(path string, text []byte) (*ir.File, error) {
	if bytes.Contains(text, []byte("const ")) || bytes.Contains(text, []byte("(set)")) {
		text = newerSyntax().ReplaceAll(text, []byte("$1$2$3"))
	}
	file := &ir.File{Path: path}
	err := syntax.PHP().Parse(text, func(root syntax.Node) {
		l := &lowerer{file: file, function: &function{decl: &ir.Func{}}}
		file.Broken = root.ErrorLines()
		file.Body = l.block(root).List
	})
	return file, err
}

// temp invents a variable that no source can name.
func (l *lowerer) temp(at syntax.Node) *ir.Node {
	l.temps++
	return at.IR(ir.Name, fmt.Sprintf("$#%d", l.temps))
}

func call(at syntax.Node, callee *ir.Node, args ...*ir.Node) *ir.Node {
	lowered := at.IRList(ir.Call, args...)
	lowered.A = callee
	return lowered
}

// primitive calls one of the interpreter's, for syntax that has no node of its own.
func primitive(at syntax.Node, name string, args ...*ir.Node) *ir.Node {
	return call(at, at.IR(ir.Name, "whocan."+name), args...)
}

func lambda(at syntax.Node, fn *ir.Func) *ir.Node {
	return &ir.Node{Op: ir.Lambda, Line: at.Line(), Func: fn}
}

// raising makes an expression of a throw.
func raising(at syntax.Node, exception *ir.Node) *ir.Node {
	return call(at, lambda(at, &ir.Func{Line: at.Line(), Flags: ir.Generated, Body: at.IR(ir.Throw, "", exception)}))
}

// last is the last of a node's named children.
func last(n syntax.Node) (child syntax.Node) {
	if named := n.Named(); len(named) > 0 {
		return named[len(named)-1]
	}
	return child
}
