package query

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// An Index holds the declarations, annotations, calls and literals of a folder, in every language.
type Index struct {
	// Skipped says which files could not be read whole.
	Skipped []matrix.Diagnostic

	all   map[kind][]*node
	cache cache
}

// A node is an element of the graph.
type node struct {
	kind kind
	// fullName is also the methodFullName of a call, and the typeFullName of a member or parameter.
	name, fullName, code, file string
	line                       int32
	external                   bool
	// bases are the full names of the types that a type derives from.
	bases    []string
	parent   *node
	children []*node
	// receiver is the type of a method that is declared apart from it, and apart lists such methods of a type.
	receiver *node
	apart    []*node
	// targets are the declarations that a call, an annotation or a type's bases name, and users the reverse.
	targets, users []*node
}

func (n *node) text(property string) string {
	switch property {
	case "name":
		return n.name
	case "code":
		return n.code
	case "filename":
		return n.file
	}
	return n.fullName
}

func (n *node) appendValues(values []any, property string) []any {
	switch property {
	case externalProperty:
		return append(values, n.external)
	case lineProperty:
		if n.line == 0 {
			return values
		}
		return append(values, int(n.line))
	case basesProperty:
		for _, base := range n.bases {
			values = append(values, base)
		}
		return values
	}
	return append(values, n.text(property))
}

func (n *node) enclosing(k kind) *node {
	if k == typeKind && n.receiver != nil {
		return n.receiver
	}
	outer := n.parent
	for outer != nil && outer.kind != k {
		outer = outer.parent
	}
	return outer
}

func (n *node) methods() []*node { return append(ofKind(n.children, methodKind), n.apart...) }

func (n *node) descendants(k kind) (found []*node) {
	for _, child := range n.children {
		if child.kind == k {
			found = append(found, child)
		}
		found = append(found, child.descendants(k)...)
	}
	return found
}

func ofKind(nodes []*node, k kind) (found []*node) {
	for _, n := range nodes {
		if n.kind == k {
			found = append(found, n)
		}
	}
	return found
}

// Load parses every source file of a tree. Progress, which may be nil, is told how far it has come.
func Load(ctx context.Context, tree *source.Tree, languages []*lang.Language, progress func(stage string, done, total int)) (*Index, error) {
	const batch = 200
	x, log := &Index{all: map[kind][]*node{}}, program.NewLog()
	for _, problem := range tree.Problems {
		log.Add(matrix.Skipped, matrix.Location{File: problem.Path}, "It was skipped: %s.", problem.Reason)
	}
	for _, language := range languages {
		files := program.NewFiles(tree, language, log)
		paths, done := files.Under("."), 0
		for _, built := range files.Containing(paths, source.Minified) {
			paths = slices.DeleteFunc(paths, func(file string) bool { return file == built })
			log.Add(matrix.Skipped, matrix.Location{File: built}, "It was skipped: it is minified.")
		}
		b := newBuilder(files)
		for some := range slices.Chunk(paths, batch) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if progress != nil {
				progress("Indexing "+language.Name, done, len(paths))
			}
			b.parsed, done = append(b.parsed, files.LoadAll(some)...), done+len(some)
		}
		for k, nodes := range b.build() {
			x.all[k] = append(x.all[k], nodes...)
		}
	}
	x.Skipped = log.Sorted()
	return x, nil
}

// Files is the number of source files in the index.
func (x *Index) Files() int { return len(x.all[fileKind]) }

// declarations finds the nodes of one kind by name.
type declarations struct {
	kind           kind
	byFull, byName map[string][]*node
}

func (b *builder) declared(k kind) *declarations {
	d := &declarations{k, map[string][]*node{}, map[string][]*node{}}
	for _, n := range b.all[k] {
		d.byFull[n.fullName], d.byName[n.name] = append(d.byFull[n.fullName], n), append(d.byName[n.name], n)
	}
	return d
}

// link ties each use of a name to its declarations, and makes an external one for a name that has none.
func (b *builder) link() {
	types, methods := b.declared(typeKind), b.declared(methodKind)
	tie := func(from *node, to []*node) {
		from.targets = append(from.targets, to...)
		for _, target := range to {
			target.users = append(target.users, from)
		}
	}
	for _, method := range b.all[methodKind] {
		// A method may be declared apart from its type, in any file of the package.
		if owner := types.byFull[strings.TrimSuffix(method.fullName, "."+method.name)]; len(owner) > 0 && method.parent.kind == fileKind {
			method.receiver, owner[0].apart = owner[0], append(owner[0].apart, method)
		}
	}
	for _, t := range slices.Clone(b.all[typeKind]) {
		for _, base := range t.bases {
			tie(t, b.find(types, base))
		}
	}
	for _, a := range b.all[annotationKind] {
		a.targets = slices.Concat(types.byFull[a.fullName], methods.byFull[a.fullName])
	}
	for _, call := range b.all[callKind] {
		found := methods.byFull[call.fullName]
		if owner := types.byFull[strings.TrimSuffix(call.fullName, "."+call.name)]; found == nil && len(owner) > 0 {
			found = inherited(owner[0], call.name, map[*node]bool{})
		}
		if named := methods.byName[call.name]; found == nil && len(named) == 1 && strings.HasPrefix(call.fullName, unresolved) {
			found = named
		}
		if found == nil {
			found = b.find(methods, call.fullName)
		}
		call.fullName = found[0].fullName
		tie(call, found)
	}
}

func (b *builder) find(d *declarations, fullName string) []*node {
	if d.byFull[fullName] == nil {
		n := &node{kind: d.kind, name: program.SimpleName(path.Base(cmp.Or(fullName, unresolved))), fullName: fullName, external: true}
		b.all[d.kind], d.byFull[fullName] = append(b.all[d.kind], n), []*node{n}
	}
	return d.byFull[fullName]
}

func inherited(t *node, name string, seen map[*node]bool) (found []*node) {
	if seen[t] {
		return nil
	}
	seen[t] = true
	for _, child := range t.methods() {
		if child.name == name {
			found = append(found, child)
		}
	}
	for _, base := range t.targets {
		if found == nil {
			found = inherited(base, name, seen)
		}
	}
	return found
}
