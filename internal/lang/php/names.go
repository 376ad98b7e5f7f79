package php

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// names is what the names in one namespace mean. Imports are kept by their alias in lower case.
type names struct {
	namespace          string
	classes, functions map[string]string
}

func dotted(name string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(name), ""), `\`, ".")
}

func (s *names) qualify(name string) string { return strings.TrimPrefix(s.namespace+"."+name, ".") }

// className resolves the name of a class as it is written.
func (s *names) className(written string) string {
	name := dotted(written)
	first, _, _ := strings.Cut(name, ".")
	switch imported := s.classes[strings.ToLower(first)]; {
	case first == "":
		return strings.TrimPrefix(name, ".")
	case name == "whocan":
		return name
	case first == "namespace":
		return s.qualify(strings.TrimPrefix(name, "namespace."))
	case imported != "":
		return imported + name[len(first):]
	}
	return s.qualify(name)
}

// functionName resolves that of a function or constant. A bare one stays so, since it may be global.
func (s *names) functionName(written string) string {
	if strings.Contains(written, `\`) {
		return s.className(written)
	}
	return cmp.Or(s.functions[strings.ToLower(written)], written)
}

func (l *lowerer) namespaceOf(n syntax.Node) *ir.Node {
	l.names = names{namespace: dotted(n.Field("name").Text())}
	l.file.Package = cmp.Or(l.file.Package, l.namespace)
	return n.Field("body").Maybe(l.block)
}

func (s *names) use(n syntax.Node) {
	table, prefix, clauses := &s.classes, "", n
	if n.Child("function").Exists() || n.Child("const").Exists() {
		table = &s.functions
	}
	if *table == nil {
		*table = map[string]string{}
	}
	if group := n.Child("namespace_use_group"); group.Exists() {
		prefix, clauses = n.Child("namespace_name").Text()+`\`, group
	}
	for _, clause := range clauses.Named() {
		name := strings.TrimPrefix(dotted(prefix+clause.First().Text()), ".")
		alias := cmp.Or(clause.Child("namespace_aliasing_clause").First().Text(), name[strings.LastIndexByte(name, '.')+1:])
		(*table)[strings.ToLower(alias)] = name
	}
}

// classRef lowers what stands before "::", or after "new" or "instanceof".
func (l *lowerer) classRef(n syntax.Node) *ir.Node {
	if kind := n.Kind(); kind != "name" && kind != "qualified_name" && kind != "relative_scope" {
		return l.expr(n)
	}
	switch word := strings.ToLower(n.Text()); {
	case word == "self" && !l.inTrait && l.class != "":
		return n.IR(ir.Type, l.class)
	case word == "self", word == "static":
		return n.IR(ir.Attr, "class", n.IR(ir.Name, receiver))
	case word == "parent" && l.lastTrait != "":
		return n.IR(ir.Super, "", n.IR(ir.Type, l.lastTrait))
	case word == "parent":
		return n.IR(ir.Super, "")
	}
	return n.IR(ir.Type, l.className(n.Text()))
}

// typeOf lowers a declared type. Of a union it keeps the first class. A type that allows null has Nil in its List.
func (l *lowerer) typeOf(n syntax.Node) *ir.Node {
	typ := n.IR(ir.Type, "")
	var visit func(part syntax.Node)
	visit = func(part syntax.Node) {
		word := strings.ToLower(part.Text())
		if part.Kind() == "optional_type" || word == "null" || word == "mixed" {
			typ.List = []*ir.Node{n.IR(ir.Nil, "")}
		} else if part.Kind() == "named_type" && word != "self" && word != "static" && word != "object" {
			typ.Text = cmp.Or(typ.Text, l.className(part.Text()))
		}
		for _, inner := range part.Named() {
			visit(inner)
		}
	}
	visit(n)
	return typ
}

var declaration = lazyregexp.New(`^(?:<\?php\s+(?:declare\s*\([^)]*\);\s*)?)?(?:#\[.*\]\s*)?(?:(?:abstract|final|readonly)\s+)*(namespace|class|interface|trait|enum|function)\b\s*&?([\w\\\x{80}-\x{10FFFF}]*)`)

// declares reads declarations from the starts of lines.
func declares(text []byte) (found []string) {
	var s names
	for line := range bytes.Lines(text) {
		if line = bytes.TrimLeft(line, " \t"); len(line) < 5 || strings.IndexByte("<#afrncite", line[0]) < 0 {
			continue
		}
		for match := declaration().FindSubmatch(line); match != nil; match = declaration().FindSubmatch(line) {
			if line = bytes.TrimLeft(line[len(match[0]):], " \t;{"); string(match[1]) == "namespace" {
				s.namespace = dotted(string(match[2]))
			} else if len(match[2]) > 0 {
				found = append(found, s.qualify(string(match[2])))
			}
		}
	}
	return found
}
