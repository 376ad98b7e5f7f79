package query

import (
	"cmp"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/program"
)

// The names that stand where the source has none.
const (
	unresolved = "<unresolvedNamespace>"
	lambdaName = "<lambda>"
	moduleName = "<module>"
	initName   = "<init>"
)

// A builder makes the nodes of one language's files.
type builder struct {
	*program.Files
	parsed []*ir.File
	all    map[kind][]*node
	// known holds the full name of every top-level declaration, and modules that of every file.
	known, modules map[string]bool

	// These describe the file in hand.
	file    *ir.File
	module  string
	imports map[string]string
}

func newBuilder(files *program.Files) *builder {
	return &builder{Files: files, all: map[kind][]*node{}, known: map[string]bool{}, modules: map[string]bool{}}
}

func (b *builder) build() map[kind][]*node {
	for _, file := range b.parsed {
		module := b.moduleOf(file.Path, file.Package)
		b.modules[module] = true
		for _, n := range file.Body {
			b.known[join(module, declaredName(n))] = true
		}
	}
	for _, file := range b.parsed {
		b.file, b.module, b.imports = file, b.moduleOf(file.Path, file.Package), map[string]string{}
		root := b.add(nil, node{kind: fileKind, name: file.Path, fullName: b.module})
		b.walkAll(file.Body, &scope{owner: root})
	}
	b.link()
	return b.all
}

func declaredName(n *ir.Node) string {
	switch {
	case n.Op == ir.ClassDecl:
		return n.Class.Name
	case n.Op == ir.FuncDecl && n.Func.Receiver == "":
		return n.Func.Name
	case n.Op == ir.Declare && n.A != nil && n.A.Op == ir.Lambda:
		return n.Text
	}
	return ""
}

func (b *builder) add(parent *node, fields node) *node {
	n := &fields
	if n.file, n.parent = b.file.Path, parent; parent != nil {
		parent.children = append(parent.children, n)
	}
	b.all[n.kind] = append(b.all[n.kind], n)
	return n
}

func (b *builder) walkAll(nodes []*ir.Node, s *scope) {
	for _, n := range nodes {
		// A string that stands as a statement is a comment.
		if n != nil && n.Op != ir.Str {
			b.walk(n, s)
		}
	}
}

func (b *builder) walk(n *ir.Node, s *scope) {
	if n == nil {
		return
	}
	switch n.Op {
	case ir.Block:
		b.walkAll(n.List, s)
		return
	case ir.Import:
		b.bind(n)
		return
	case ir.Str, ir.Num, ir.Bool:
		b.add(b.running(s), node{kind: literalKind, code: code(n), line: n.Line})
	case ir.Call, ir.New:
		if name, fullName := b.callee(n, s); name != "" {
			b.add(b.running(s), node{kind: callKind, name: name, fullName: fullName, code: code(n), line: n.Line})
		}
	case ir.Declare:
		b.walk(n.A, s)
		b.declare(n, s)
		return
	}
	for _, child := range [...]*ir.Node{n.A, n.B, n.C} {
		b.walk(child, s)
	}
	for _, child := range n.List {
		b.walk(child, s)
	}
	if n.Func != nil {
		b.function(n.Func, s)
	}
	if n.Class != nil {
		b.class(n.Class, s)
	}
}

// running is the method that holds the code in a scope. Code outside any gets one of its own.
func (b *builder) running(s *scope) *node {
	if s.owner.kind == methodKind {
		return s.owner
	}
	if s.initialiser == nil {
		name := initName
		if s.owner.kind == fileKind {
			name = moduleName
		}
		s.initialiser = b.add(s.owner, node{kind: methodKind, name: name, fullName: join(s.owner.fullName, name), line: max(s.owner.line, 1)})
	}
	return s.initialiser
}

func (b *builder) function(f *ir.Func, outer *scope) {
	name := cmp.Or(f.Name, lambdaName)
	if f.Flags&ir.Constructor != 0 {
		name = initName
	}
	var names []string
	for _, p := range f.Params {
		names = append(names, declaration(p))
	}
	method := b.add(outer.owner, node{
		kind: methodKind, name: name, fullName: join(join(outer.owner.fullName, f.Receiver), name),
		code: clip(cmp.Or(f.Name, name) + "(" + strings.Join(names, ", ") + ")"), line: f.Line,
	})
	s := &scope{owner: method, outer: outer}
	b.annotate(method, f.Annotations, f.Decorators, s)
	for i, p := range f.Params {
		b.variable(parameterKind, p, s)
		// Where the receiver is not implicit, it is the first parameter.
		if i == 0 && outer.owner.kind == typeKind && b.Language.Protocol.Model == lang.Classes && !b.Language.Declared() {
			s.declare(p.Name, outer.owner.fullName)
		}
	}
	b.walk(f.Body.Lowered(), s)
}

func (b *builder) class(c *ir.Class, outer *scope) {
	name := cmp.Or(c.Name, "<anonymous>")
	t := b.add(outer.owner, node{kind: typeKind, name: name, fullName: join(outer.owner.fullName, name), code: name, line: c.Line})
	outer.declare(name, t.fullName)
	for _, base := range c.Bases {
		if fullName := b.typeName(base, outer); fullName != "" {
			t.bases = append(t.bases, fullName)
		}
	}
	s := &scope{owner: t, outer: outer}
	b.annotate(t, c.Annotations, c.Decorators, s)
	for _, inner := range c.Classes {
		b.class(inner, s)
	}
	fields := map[string]bool{}
	for _, field := range c.Fields {
		if fields[field.Name] = true; field.Flags&ir.Embedded != 0 {
			t.bases = append(t.bases, b.typeName(field.Type, outer))
		}
		b.variable(memberKind, field, s)
	}
	for _, n := range c.Body {
		if n.Op == ir.Assign && n.A.Op == ir.Name && !fields[n.A.Text] {
			fields[n.A.Text] = true
			b.add(t, node{kind: memberKind, name: n.A.Text, code: code(n), line: n.Line})
		}
	}
	b.walkAll(c.Body, s)
	b.walkAll(c.Init, s)
	for _, method := range c.Methods {
		b.function(method, s)
	}
}

func (b *builder) variable(k kind, v *ir.Var, s *scope) {
	n := b.add(s.owner, node{kind: k, name: v.Name, fullName: b.typeName(v.Type, s), code: declaration(v), line: v.Line})
	s.declare(v.Name, n.fullName)
	b.annotate(n, v.Annotations, v.Decorators, s)
	b.walk(v.Value, s)
}

// annotate adds annotations and decorators alike. The literals in them belong to the scope's code.
func (b *builder) annotate(on *node, annotations []*ir.Annotation, decorators []*ir.Node, s *scope) {
	add := func(callee, whole *ir.Node, args []*ir.Node) {
		b.add(on, node{kind: annotationKind, name: program.SimpleName(code(callee)), fullName: b.typeName(callee, s), code: "@" + code(whole), line: whole.Line})
		for _, arg := range args {
			b.walk(arg, s)
		}
	}
	for _, a := range annotations {
		name := &ir.Node{Op: ir.Type, Text: a.Name, Line: a.Line}
		switch {
		case len(a.Args) == 0:
			add(name, name, nil)
		case len(a.Args) == 1 && a.Args[0].Text == "value":
			add(name, &ir.Node{Op: ir.Call, A: name, List: []*ir.Node{a.Args[0].A}, Line: a.Line}, a.Args)
		default:
			add(name, &ir.Node{Op: ir.Call, A: name, List: a.Args, Line: a.Line}, a.Args)
		}
	}
	for _, d := range decorators {
		if d.Op == ir.Call {
			add(d.A, d, d.List)
		} else {
			add(d, d, nil)
		}
	}
}
