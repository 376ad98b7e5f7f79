// Package javascript lowers JavaScript and TypeScript source to IR, and follows their rules for modules.
package javascript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Language is the front end for JavaScript and TypeScript.
var Language = &lang.Language{
	Name:        "javascript",
	Extension:   ".js",
	Claims:      claims,
	Lower:       lower,
	Comments:    lang.SlashComments,
	Link:        link,
	Supplied:    supplied,
	SummaryHead: `import whocan from "whocan"; `,
	Protocol: lang.Protocol{
		Model: lang.Prototypes, Prelude: "globalThis", Init: constructorName, Call: "whocan_call", Missing: "whocan_member",
		Name: "name", File: "__filename", Folder: "__dirname", Class: "constructor", Exports: "exports",
		MissingAttribute: "globalThis.TypeError",
		Kinds:            map[string]string{"String": "string", "Number": "number", "Boolean": "bool", "Array": "list", "Set": "list", "Map": "map"},
	},
}

const constructorName = "constructor"

// extensions are in the order in which an import without one tries them.
var extensions = []string{".ts", ".js", ".tsx", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}

var notSource = lazyregexp.New(`[.-](d|min|bundle|test|spec)\.[cm]?[jt]sx?$`)

func claims(path string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.HasSuffix(path, e) }) && !notSource().MatchString(path)
}

// A lowerer holds what is learnt while one file is lowered.
type lowerer struct {
	// typed is true of TypeScript.
	typed bool
	// used holds the names that are read as values, as opposed to types.
	used map[string]bool
	// hoisted gathers the variables that belong to the whole of the current function.
	hoisted *[]string
	temps   int
}

// newerSyntax matches what the grammar does not know and that changes no value: a re-export of types alone.
var newerSyntax = lazyregexp.New(`(?m)^export type \* (as \w+ )?from .*$`)

func lower(path string, text []byte) (*ir.File, error) {
	file := &ir.File{Path: path}
	if strings.HasSuffix(path, ".json") {
		text = slices.Concat([]byte("module.exports = "), text)
	}
	grammar, typed := syntax.TSX(), strings.HasSuffix(path, "ts")
	if typed {
		grammar, text = syntax.TypeScript(), newerSyntax().ReplaceAll(text, nil)
	}
	err := grammar.Parse(text, func(root syntax.Node) {
		l := &lowerer{typed: typed || strings.HasSuffix(path, ".tsx"), used: map[string]bool{}}
		file.Broken = root.ErrorLines()
		file.Body = l.module(root)
	})
	return file, err
}

// temp invents a variable that no source can name.
func (l *lowerer) temp() string {
	l.temps++
	return fmt.Sprintf("#%d", l.temps)
}

func name(at syntax.Node, text string) *ir.Node { return at.IR(ir.Name, text) }

func str(at syntax.Node, text string) *ir.Node { return at.IR(ir.Str, text) }

func call(at syntax.Node, callee *ir.Node, args ...*ir.Node) *ir.Node {
	lowered := at.IRList(ir.Call, args...)
	lowered.A = callee
	return lowered
}

// immediately makes an expression of statements.
func immediately(at syntax.Node, flags ir.Flags, body ...*ir.Node) *ir.Node {
	fn := &ir.Func{Line: at.Line(), Flags: flags | ir.Lexical | ir.Generated, Body: at.IRList(ir.Block, body...)}
	return call(at, &ir.Node{Op: ir.Lambda, Line: at.Line(), Func: fn})
}
