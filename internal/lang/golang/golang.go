// Package golang lowers Go source to IR, and follows its rules for packages. It checks no types:
// what a value is follows from running the code, and from the types that declarations spell out.
package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// Language is the Go front end.
var Language = &lang.Language{
	Name:        "go",
	Extension:   ".go",
	Claims:      claims,
	Lower:       lower,
	Comments:    lang.SlashComments,
	Link:        link,
	Supplied:    supplied,
	SummaryHead: `package summary; import "whocan"; `,
	Protocol: lang.Protocol{
		Model: lang.Structs, Prelude: "builtin", Main: "main", Start: "init", Missing: "whocan_member",
		GetItem: "whocan_member", SetItem: "whocan_set", Call: "whocan_call",
		MissingAttribute: "runtime.Error", BadCast: "runtime.Error",
		Kinds: map[string]string{
			"string": "string", "bool": "bool", "[]": "list", "map": "map", "byte": "number", "rune": "number", "float32": "number", "float64": "number",
			"int": "number", "int8": "number", "int16": "number", "int32": "number", "int64": "number",
			"uint": "number", "uint8": "number", "uint16": "number", "uint32": "number", "uint64": "number",
		},
	},
}

// otherSystems are those that a server is not taken to be built for.
var otherSystems = []string{"windows", "darwin", "freebsd", "openbsd", "netbsd", "solaris", "plan9", "js", "wasm", "android", "ios"}

func claims(path string) bool {
	stem, isGo := strings.CutSuffix(path, ".go")
	suffix := stem[strings.LastIndexByte(stem, '_')+1:]
	return isGo && suffix != "test" && (suffix == stem || !slices.Contains(otherSystems, suffix)) && !strings.Contains("/"+path, "/vendor/")
}

// A lowerer holds what is in force while one file is lowered.
type lowerer struct {
	file *token.File
	// above counts the lines of the real file that come before those of this one.
	above int32
	// results are those of the current function, and branches counts the ifs around the current statement.
	results  []*ir.Var
	branches int
	iota     int
	temps    int
}

func lower(path string, text []byte) (*ir.File, error) {
	files := token.NewFileSet()
	parsed, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	file := &ir.File{Path: path, Package: parsed.Name.Name}
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, fault := range faults {
			file.Broken = append(file.Broken, max(1, fault.Pos.Line))
		}
	} else if err != nil {
		return nil, err
	}
	l := &lowerer{}
	files.Iterate(func(f *token.File) bool { l.file = f; return false })
	if !built(text) {
		return file, nil
	}
	for _, decl := range parsed.Decls {
		if d, ok := decl.(*ast.FuncDecl); ok && d.Body != nil && err == nil {
			file.Body = append(file.Body, l.lazily(d, string(text[l.file.Offset(d.Pos()):l.file.Offset(d.End())])))
			continue
		}
		for _, n := range l.decl(decl) {
			if n.Func != nil && slices.ContainsFunc(file.Broken, func(line int) bool { return line >= int(n.Line) && line <= int(l.line(decl.End())) }) {
				n.Func.Flags |= ir.Damaged
			}
			file.Body = append(file.Body, n)
		}
	}
	return file, nil
}

// lazily lowers a function's signature, and leaves its body to be parsed again from its source, which takes a tenth of the room.
func (l *lowerer) lazily(d *ast.FuncDecl, source string) *ir.Node {
	fn, above := l.function(d.Name.Name, d.Recv, d.Type, &ast.BlockStmt{Lbrace: d.Body.Lbrace}), l.line(d.Pos())-1
	fn.Body = ir.Lazily(fn.Body.Line, source, func() *ir.Node {
		files := token.NewFileSet()
		parsed, err := parser.ParseFile(files, "", "package p;"+source, parser.SkipObjectResolution)
		if err != nil {
			return &ir.Node{Op: ir.Broken, Line: above + 1}
		}
		return (&lowerer{file: files.File(parsed.Package), above: above}).decl(parsed.Decls[0])[0].Func.Body
	})
	return &ir.Node{Op: ir.FuncDecl, Line: above + 1, Func: fn}
}

// built reports whether a file is part of a build for Linux with no tags.
func built(text []byte) bool {
	head, _, _ := strings.Cut("\n"+string(text[:min(len(text), 4096)]), "\npackage ")
	for line := range strings.SplitSeq(head, "\n") {
		if test, err := constraint.Parse(line); err == nil {
			return test.Eval(func(tag string) bool {
				return strings.HasPrefix(tag, "go1.") || slices.Contains([]string{"linux", "unix", "amd64", "cgo"}, tag)
			})
		}
	}
	return true
}

func (l *lowerer) line(at token.Pos) int32 {
	if !at.IsValid() {
		return 1
	}
	return l.above + int32(l.file.PositionFor(min(at, token.Pos(l.file.Base()+l.file.Size())), false).Line)
}

// node makes an IR node on the line of a syntax node, with up to three operands.
func (l *lowerer) node(at ast.Node, op ir.Op, text string, operands ...*ir.Node) *ir.Node {
	made := &ir.Node{Op: op, Line: l.line(at.Pos()), Text: text}
	for i, slot := range []**ir.Node{&made.A, &made.B, &made.C}[:len(operands)] {
		*slot = operands[i]
	}
	return made
}

func (l *lowerer) list(at ast.Node, op ir.Op, text string, list ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Line: l.line(at.Pos()), Text: text, List: list}
}

// temp invents a variable that no source can name.
func (l *lowerer) temp() string {
	l.temps++
	return fmt.Sprintf("#%d", l.temps)
}
