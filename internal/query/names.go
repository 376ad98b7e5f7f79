package query

import (
	"cmp"
	"path"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// This file gives full names from imports and declared types. It runs no code.

// A scope is the body of a file, a type or a method.
type scope struct {
	owner, initialiser *node
	outer              *scope
	// types gives the full name of each variable's type, or "" if it is not declared.
	types map[string]string
}

func (s *scope) declare(name, typ string) {
	if s.types == nil {
		s.types = map[string]string{}
	}
	s.types[name] = typ
}

func (s *scope) typeOf(name string) (typ string, found bool) {
	for ; s != nil && !found; s = s.outer {
		typ, found = s.types[name]
	}
	return typ, found
}

func (s *scope) class() *scope {
	for s != nil && s.owner.kind != typeKind {
		s = s.outer
	}
	return s
}

func join(prefix, name string) string {
	if prefix == "" || name == "" {
		return prefix + name
	}
	return prefix + "." + name
}

// moduleOf is what the full names in a file start with.
func (b *builder) moduleOf(file, declaredPackage string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case b.Language.Declared():
		return declaredPackage
	case b.Language.Protocol.Model == lang.Structs:
		return strings.TrimPrefix(path.Dir(file), ".")
	case b.Language.ModuleFiles == nil:
		return stem
	case b.Language.ModuleFiles(path.Base(path.Dir(file)))[0] == path.Join(path.Base(path.Dir(file)), path.Base(file)):
		stem = path.Dir(file) // The file is its folder's own.
	}
	return strings.ReplaceAll(stem, "/", ".")
}

// bind notes what an import names.
func (b *builder) bind(n *ir.Node) {
	module := n.A.Text
	if linker := b.Linker(); linker != nil {
		files, library := linker.Resolve(b.file.Path, module)
		if module = cmp.Or(library, module); len(files) > 0 {
			module = b.moduleOf(files[0], "")
		}
	} else if !b.Language.Declared() {
		module = b.dottedModule(module)
	}
	if n.B != nil && n.B.Text != "default" {
		module = join(module, n.B.Text)
	}
	b.imports[n.Text] = module
}

// declare notes the type of a variable, or the module that it holds.
func (b *builder) declare(n *ir.Node, s *scope) {
	switch value := cmp.Or(n.A, &ir.Node{}); {
	case value.Op == ir.Call && value.A.Op == ir.Name && value.A.Text == "require" && len(value.List) == 1 && value.List[0].Op == ir.Str:
		b.bind(&ir.Node{Text: n.Text, A: value.List[0]})
	case value.Op == ir.New:
		s.declare(n.Text, b.typeName(value.A, s))
	case n.B != nil:
		s.declare(n.Text, b.typeName(n.B, s))
	}
}

// dottedModule finds a module from the importing file's folder if it is relative, and otherwise from the nearest folder that has it.
func (b *builder) dottedModule(name string) string {
	dir, rest := path.Dir(b.file.Path), strings.TrimLeft(name, ".")
	under := func(dir string) string { return join(strings.ReplaceAll(strings.TrimPrefix(dir, "."), "/", "."), rest) }
	if rest != name {
		for range len(name) - len(rest) - 1 {
			dir = path.Dir(dir)
		}
		return under(dir)
	}
	for ; dir != "." && !b.modules[name]; dir = path.Dir(dir) {
		if b.modules[under(dir)] && !b.modules[b.moduleOf(dir+b.Language.Extension, "")] {
			return under(dir)
		}
	}
	return name
}

// resolve gives the full name of what a bare name declares or imports, or "".
func (b *builder) resolve(name string) string {
	if imported, ok := b.imports[name]; ok {
		return imported
	}
	candidates := []string{join(b.module, name)}
	if b.Language.Declared() {
		candidates = b.Language.TypeCandidates(b.file, name)
	}
	for _, candidate := range candidates {
		if b.known[candidate] {
			return candidate
		}
	}
	return ""
}

// typeName gives the full name of a type or a decorator, and otherwise its name as written.
func (b *builder) typeName(n *ir.Node, s *scope) string {
	switch {
	case n == nil:
	case n.Op == ir.Type && n.Text == "[]" && len(n.List) == 1:
		return b.typeName(n.List[0], s) + n.Text
	case n.Op == ir.Name || n.Op == ir.Type:
		first, rest, _ := strings.Cut(n.Text, ".")
		nested, _ := s.typeOf(first)
		if !strings.HasSuffix(nested, "."+first) {
			nested = ""
		}
		return join(cmp.Or(b.resolve(first), nested, first), rest)
	case n.Op == ir.Attr:
		return join(b.typeName(n.A, s), n.Text)
	case n.Op == ir.Deref || n.Op == ir.Index:
		return b.typeName(n.A, s)
	}
	return ""
}

// receiverType gives the full name of the type or module whose member an expression is asked for, or "".
func (b *builder) receiverType(n *ir.Node, s *scope) string {
	class := s.class()
	switch {
	case n.Op == ir.This && class != nil:
		return class.owner.fullName
	case n.Op == ir.Name:
		if typ, found := s.typeOf(n.Text); found {
			return typ
		}
		return b.resolve(n.Text)
	case n.Op == ir.New:
		return b.typeName(n.A, s)
	case n.Op == ir.Attr && n.A.Op == ir.This:
		typ, _ := class.typeOf(n.Text)
		return typ
	case n.Op == ir.Attr && n.A.Op == ir.Name && b.imports[n.A.Text] != "":
		return join(b.imports[n.A.Text], n.Text)
	}
	return ""
}

// callee names what a call calls. The name is empty if it calls the result of an expression.
func (b *builder) callee(n *ir.Node, s *scope) (name, fullName string) {
	switch name = n.A.Text; {
	case n.Op == ir.New:
		return initName, join(cmp.Or(b.typeName(n.A, s), unresolved), initName)
	case n.A.Op == ir.Attr:
		return name, join(cmp.Or(b.receiverType(n.A.A, s), unresolved), name)
	case n.A.Op != ir.Name:
		return "", ""
	case b.Language.Declared() && b.imports[name] == "" && s.class() != nil:
		return name, join(s.class().owner.fullName, name)
	}
	return name, cmp.Or(b.resolve(name), name)
}
