package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file loads a constant on first use, from the summary of its name or from the files that are named for it and declare it.
// It needs no list of the folders that a framework loads from, nor the application's rules for capitals.

// namespaceSamples is how many files of a folder are read to see whether it stands for a namespace.
const namespaceSamples = 3

type autoloader struct {
	// files and folders list the scanned files by their own plain names, and by those of the folders above them.
	files, folders map[string][]string
	// declared gives the whole names that a file declares, each by its plain form.
	declared map[string]map[string]string
	// sought holds the names whose files have been run.
	sought map[string]bool
}

// plain is a name without its capitals and underscores.
func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (m *Machine) autoloader() *autoloader {
	l := &m.loader
	if l.files == nil {
		*l = autoloader{map[string][]string{}, map[string][]string{}, map[string]map[string]string{}, map[string]bool{}}
		for _, file := range m.Program.Under(m.Program.Root()) {
			name := plain(strings.TrimSuffix(path.Base(file), path.Ext(file)))
			l.files[name] = append(l.files[name], file)
			for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
				name := plain(path.Base(dir))
				if inside := l.folders[name]; len(inside) < namespaceSamples || !strings.HasPrefix(inside[len(inside)-namespaceSamples], dir+"/") {
					l.folders[name] = append(inside, file)
				}
			}
		}
	}
	return l
}

// declaredIn lists the classes and constants that a file declares, and the namespaces that they are in.
func (m *Machine) declaredIn(file string) map[string]string {
	l := m.autoloader()
	if l.declared[file] == nil {
		l.declared[file] = map[string]string{}
		gatherDeclared(m.Program.Peek(file).Body, "", l.declared[file])
	}
	return l.declared[file]
}

func gatherDeclared(nodes []*ir.Node, prefix string, into map[string]string) {
	for _, n := range nodes {
		name := ""
		switch {
		case n.Op == ir.ClassDecl && n.Class.Flags&ir.Static == 0:
			name = written(&ir.Node{Op: ir.Attr, Text: n.Class.Name, A: n.A}, prefix)
			gatherDeclared(n.Class.Body, name+separator, into)
		case n.Op == ir.Assign && startsUpper(n.A.Text):
			name = written(n.A, prefix)
		case n.Op == ir.If, n.Op == ir.Block:
			gatherDeclared(n.Children(), prefix, into)
		}
		for ; name != ""; name = name[:max(0, strings.LastIndex(name, separator))] {
			into[plain(name)] = name
		}
	}
}

// written is the whole name of a constant that is declared inside a namespace.
func written(n *ir.Node, prefix string) string {
	switch {
	case n.A == nil:
		// A name that repeats the namespace around it starts from there.
		if before, _, repeats := strings.Cut(separator+prefix, separator+n.Text+separator); repeats && n.Op == ir.Type {
			return strings.TrimPrefix(before+separator+n.Text, separator)
		}
		return prefix + n.Text
	case n.A.Op == ir.Type && n.A.Text == "Object":
		return n.Text
	}
	return written(n.A, prefix) + separator + n.Text
}

// spelling gives a whole name as the file that is named for it spells it, or else as it is.
func (m *Machine) spelling(qualified string) string {
	last := qualified[strings.LastIndex(qualified, ":")+1:]
	for _, file := range m.autoloader().files[plain(last)] {
		if name := m.declaredIn(file)[plain(strings.TrimPrefix(qualified, separator))]; name != "" {
			return name
		}
	}
	return qualified
}

// declaredConstant finds a constant of one class, and runs what declares it first. The result may be missing.
func (m *Machine) declaredConstant(owner *Class, name string) Value {
	l, qualified := m.autoloader(), m.qualified(owner, name)
	if owner.scope.vars.find(separator+name) < 0 && !l.sought[qualified] {
		l.sought[qualified] = true
		if summary := m.Module(qualified); summary != nil {
			m.run(summary)
		} else {
			for _, file := range l.files[plain(name)] {
				if m.declaredIn(file)[plain(qualified)] == qualified {
					m.run(m.moduleOf([]string{file}))
				}
			}
		}
	}
	return owner.scope.vars.get(m, separator+name)
}

// ownConstant is declaredConstant, except that a folder stands for a namespace, and a broken file for what it is named for.
func (m *Machine) ownConstant(owner *Class, name string) Value {
	if v := m.declaredConstant(owner, name); v != (missing{}) || owner.scope.vars.find(separator+name) >= 0 {
		return v
	}
	l, qualified := m.autoloader(), m.qualified(owner, name)
	like := ir.Class{Flags: ir.Interface}
	files := l.folders[plain(name)]
	i := slices.IndexFunc(files, func(file string) bool { return m.declaredIn(file)[plain(qualified)] == qualified })
	if i < 0 {
		files, like.Flags = l.files[plain(name)], like.Flags|ir.Damaged
		i = slices.IndexFunc(files, func(file string) bool {
			parsed, place := m.Program.Peek(file), plain(strings.ReplaceAll(qualified, separator, "/")+path.Ext(file))
			return (len(parsed.Broken) > 0 || len(parsed.Body) == 0) && strings.HasSuffix("/"+plain(file), "/"+place) && len(m.Program.Load(file).Broken) > 0
		})
	}
	if i < 0 {
		return missing{}
	}
	c := newOpenClass(qualified, like, m.Program.Peek(files[i]))
	m.Setup(func() { owner.scope.vars.put(m, separator+name, c) })
	return c
}

// loadFile runs a file of the scanned code once or, for a receiver, each time. It reports whether there is one.
func (m *Machine) loadFile(name string, this Value) bool {
	files, _ := m.Program.Linker().Resolve(m.Site().File, name)
	if len(files) == 0 {
		return false
	}
	module := m.moduleOf(files)
	if this == nil {
		m.run(module)
		return true
	}
	scope, entered := &Scope{vars: newTable[string](m), file: m.Program.Load(files[0]), module: module, this: this}, m.pc
	if m.frame.depth < maxDepth {
		m.inScope(scope, 1, func() { m.execAll(scope.file.Body) })
	}
	if m.fuel >= 0 {
		m.pc = entered // The file may have ended early.
	}
	return true
}
