// Package csharp lowers C# source to IR, and reads the project files that group it.
package csharp

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Language is the C# front end.
var Language = &lang.Language{
	Name:           "csharp",
	Extension:      ".cs",
	Claims:         func(path string) bool { return strings.HasSuffix(path, ".cs") && !built().MatchString(path) },
	Lower:          lower,
	Comments:       lang.SlashComments,
	Skim:           skim,
	TypeCandidates: typeCandidates,
	Projects:       projects,
	Protocol: lang.Protocol{
		Model:            lang.Extensible,
		Main:             mainMethod,
		Call:             "Invoke",
		GetItem:          getItem,
		SetItem:          setItem,
		MissingKey:       "System.KeyNotFoundException",
		MissingAttribute: "System.NullReferenceException",
		BadCast:          "System.InvalidCastException",
		Reflection:       "System.Type",
		Kinds: map[string]string{
			"string": "string", "String": "string", "char": "string", "bool": "bool", "Boolean": "bool",
			"int": "number", "long": "number", "short": "number", "uint": "number", "double": "number", "decimal": "number",
			"[]": "list", "List": "list", "IList": "list", "ISet": "list", "ICollection": "list", "IEnumerable": "list",
			"IReadOnlyList": "list", "IReadOnlyCollection": "list", "IQueryable": "list",
			"Dictionary": "map", "IDictionary": "map", "IReadOnlyDictionary": "map", "Type": "class",
			"Action": "function", "Func": "function", "Predicate": "function", "Delegate": "function",
		},
		CatchAll: []string{"System.Exception"},
	},
}

const (
	mainMethod       = "Main"
	getItem, setItem = "get_Item", ir.Setter + "Item"
	// topLevelClass holds the statements that stand outside any type.
	topLevelClass = "Program"
)

var built = lazyregexp.New(`(^|/)(obj|bin/(Debug|Release))/`)

func lower(path string, text []byte) (*ir.File, error) {
	text = modernise(preprocess(text))
	file, sound, err := lowerText(path, text)
	if err != nil || sound {
		return file, err
	}
	// An error in one body may have cost the file its other declarations.
	repaired, lines := withoutBrokenBodies(text)
	if len(lines) == 0 {
		return file, nil
	}
	file, _, err = lowerText(path, repaired)
	file.Broken = slices.Compact(slices.Sorted(slices.Values(append(file.Broken, lines...))))
	return file, err
}

// lowerText also reports whether every declaration is whole.
func lowerText(path string, text []byte) (file *ir.File, sound bool, err error) {
	l := &lowerer{file: &ir.File{Path: path}}
	err = syntax.CSharp().Parse(text, func(root syntax.Node) {
		l.file.Broken = root.ErrorLines()
		l.top(root)
		l.script()
	})
	return l.file, !l.damaged, err
}

// A lowerer holds what is known of the code around the node in hand.
type lowerer struct {
	file *ir.File
	// statements are those that stand outside any type.
	statements []syntax.Node
	damaged    bool
	// temporaries counts the variables that lowering has invented.
	temporaries int
	function
}

func (l *lowerer) top(parent syntax.Node) {
	damaged := parent.Kind() == syntax.ErrorKind
	l.damaged = l.damaged || damaged
	for _, n := range parent.Named() {
		switch kind := n.Kind(); {
		case kind == "namespace_declaration", kind == "file_scoped_namespace_declaration":
			l.enterNamespace(n.Field("name"), parent.Kind() == "declaration_list")
			l.top(n.Field("body"))
		case kind == "using_directive":
			// A damaged directive may change what an attribute means.
			l.file.Body, damaged = append(l.file.Body, usingOf(n)), damaged || n.HasError()
		case kind == "global_statement":
			l.statements = append(l.statements, n.First())
		case kind == syntax.ErrorKind:
			// The type before may have been closed too early.
			if count := len(l.file.Body); count > 0 && l.file.Body[count-1].Class != nil {
				l.file.Body[count-1].Class.Flags |= ir.Damaged
			} else {
				l.statements = append(l.statements, n)
			}
			l.top(n)
			damaged = true
		case isType(n):
			decl := &ir.Node{Op: ir.ClassDecl, Line: n.Line(), Class: l.class(n)}
			if damaged {
				decl.Class.Flags |= ir.Damaged
			}
			l.file.Body = append(l.file.Body, decl)
		}
	}
}

// enterNamespace takes a file's first namespace for that of all its types, and uses any other.
func (l *lowerer) enterNamespace(name syntax.Node, nested bool) {
	text := typeOf(name).Text
	if l.file.Package == "" {
		l.file.Package = text
		return
	}
	if nested {
		text = l.file.Package + "." + text
	}
	l.file.Body = append(l.file.Body, name.IR(ir.Import, "", name.IR(ir.Str, text)))
}

// script makes the class that the language makes of top-level statements.
func (l *lowerer) script() {
	if !slices.ContainsFunc(l.statements, func(n syntax.Node) bool { return n.Kind() != syntax.ErrorKind }) {
		return
	}
	first := l.statements[0]
	main := &ir.Func{Name: mainMethod, Line: first.Line(), Flags: ir.Static, Params: []*ir.Var{{Name: "args", Line: first.Line()}}}
	l.inside(main, first, func() *ir.Node { return l.block(first, l.statements) })
	class := &ir.Class{Name: topLevelClass, Line: first.Line(), Flags: ir.Partial, Methods: []*ir.Func{main}}
	l.file.Body = append(l.file.Body, &ir.Node{Op: ir.ClassDecl, Line: first.Line(), Class: class})
}

func usingOf(n syntax.Node) *ir.Node {
	parts := n.Named()
	if len(parts) == 0 {
		return n.IR(ir.Broken, "")
	}
	return using(n.Line(), n.Field("name").Text(), typeOf(parts[len(parts)-1]).Text, n.Child("static").Exists())
}

// using lowers the use of a namespace as an Import that binds nothing, and that of a type's members as one that binds all.
func using(line int32, alias, target string, static bool) *ir.Node {
	text := func(s string) *ir.Node { return &ir.Node{Op: ir.Str, Line: line, Text: s} }
	switch dot := strings.LastIndexByte(target, '.'); {
	case alias != "":
		return &ir.Node{Op: ir.Import, Line: line, Text: alias, A: text(target[:max(dot, 0)]), B: text(target[dot+1:])}
	case static:
		return &ir.Node{Op: ir.Import, Line: line, Text: "*", A: text(target)}
	}
	return &ir.Node{Op: ir.Import, Line: line, A: text(target)}
}

// typeCandidates gives an alias alone, and otherwise the enclosing namespaces before those that are used.
func typeCandidates(file *ir.File, name string) (candidates []string) {
	for space := file.Package; space != ""; space = space[:max(0, strings.LastIndexByte(space, '.'))] {
		candidates = append(candidates, space+"."+name)
	}
	candidates = append(candidates, name)
	for _, n := range file.Body {
		switch {
		case n.Op != ir.Import:
		case n.Text == name:
			return []string{strings.TrimPrefix(n.A.Text+"."+n.B.Text, ".")}
		case n.B == nil:
			candidates = append(candidates, n.A.Text+"."+name)
		}
	}
	return candidates
}
