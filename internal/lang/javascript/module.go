package javascript

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/syntax"
)

// module lowers a file. Imports come first, as they run. TypeScript does not load a module of which only types are used.
func (l *lowerer) module(root syntax.Node) []*ir.Node {
	body := l.functionBody(func() []*ir.Node { return l.statements(root.Named()) })
	var head []*ir.Node
	for _, n := range root.Named() {
		source := n.Field("source")
		switch {
		case !source.Exists():
		case n.Kind() == "export_statement":
			head = append(head, l.reexport(n, l.expr(source))...)
		case n.Kind() == "import_statement":
			bindings := imports(n.Child("import_clause"), l.expr(source))
			if !l.typed || len(bindings) == 0 || slices.ContainsFunc(bindings, func(b *ir.Node) bool { return l.used[b.Text] }) {
				bindings = append(bindings, n.IR(ir.Import, "", l.expr(source)))
			}
			head = append(head, bindings...)
		}
	}
	if l.used["module"] || l.used["exports"] {
		record := root.IRList(ir.Mapping, root.IR(ir.Pair, "", str(root, "exports"), name(root, "exports")))
		head = append(head, root.IR(ir.Declare, "exports", root.IRList(ir.Mapping)), root.IR(ir.Declare, "module", record),
			root.IR(ir.Declare, ir.Exported, name(root, "module")))
	}
	return append(head, body...)
}

func imports(clause syntax.Node, source *ir.Node) (bindings []*ir.Node) {
	for _, n := range clause.Named() {
		switch n.Kind() {
		case "identifier":
			bindings = append(bindings, n.IR(ir.Import, n.Text(), source, str(n, "default")))
		case "namespace_import":
			bindings = append(bindings, n.IR(ir.Import, n.First().Text(), source))
		case "named_imports":
			for _, item := range n.Named() {
				bindings = append(bindings, item.IR(ir.Import, aliasOf(item), source, str(item, item.Field("name").Text())))
			}
		}
	}
	return bindings
}

func aliasOf(specifier syntax.Node) string {
	if alias := specifier.Field("alias"); alias.Exists() {
		return alias.Text()
	}
	return specifier.Field("name").Text()
}

func (l *lowerer) reexport(n syntax.Node, source *ir.Node) []*ir.Node {
	var bindings []*ir.Node
	switch clause, namespace := n.Child("export_clause"), n.Child("namespace_export"); {
	case n.Child("type").Exists():
		return nil
	case clause.Exists():
		for _, item := range clause.Named() {
			bindings = append(bindings, item.IR(ir.Import, ir.Exported+aliasOf(item), source, str(item, item.Field("name").Text())))
		}
	case namespace.Exists():
		bindings = append(bindings, n.IR(ir.Import, ir.Exported+namespace.First().Text(), source))
	default:
		bindings = append(bindings, n.IR(ir.Import, "*", source))
	}
	return append(bindings, n.IR(ir.Import, "", source))
}

// export lowers an export of the file's own. Every variable of a module can be imported by its name, so only other names need saying.
func (l *lowerer) export(n syntax.Node) []*ir.Node {
	alias := func(exported, local string) *ir.Node {
		l.used[local] = true
		return n.IR(ir.Outer, ir.Exported+exported, name(n, local))
	}
	switch declaration, value := n.Field("declaration"), n.Field("value"); {
	case n.Field("source").Exists():
	case declaration.Exists():
		lowered := l.stmt(declaration)
		if len(lowered) > 0 && lowered[0].Op == ir.ClassDecl {
			lowered[0].Class.Decorators = append(l.decorators(n), lowered[0].Class.Decorators...)
		}
		if n.Child("default").Exists() && len(lowered) > 0 {
			lowered = append(lowered, alias("default", declaration.Field("name").Text()))
		}
		return lowered
	case value.Exists():
		lowered := l.expr(value)
		if lowered.Op == ir.ClassDecl {
			lowered.Class.Decorators = append(l.decorators(n), lowered.Class.Decorators...)
		}
		return []*ir.Node{n.IR(ir.Declare, ir.Exported+"default", lowered)}
	case n.Child("=").Exists():
		l.used["module"] = true
		return []*ir.Node{n.IR(ir.Assign, "", n.IR(ir.Attr, "exports", name(n, "module")), l.expr(n.First()))}
	default:
		return n.Child("export_clause").Map(func(item syntax.Node) *ir.Node {
			if own := item.Field("name").Text(); own != "" {
				return alias(aliasOf(item), own)
			}
			return item.IR(ir.Broken, "")
		})
	}
	return nil
}
