package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file loads modules in languages whose imports name files or folders.

const defaultMember = "default"

// importFrom finds the module that a file imports, or the unknown value that stands for it.
func (m *Machine) importFrom(file *ir.File, name string) Value {
	if file.Library {
		return m.external(name)
	}
	files, library := m.Program.Linker().Resolve(file.Path, name)
	switch {
	case len(files) > 0:
		return m.moduleOf(files)
	case library != "":
		source := m.external(library)
		m.noteImport(source, library)
		return source
	}
	if path.Ext(name) == "" || m.Program.Language.Owns(name) {
		m.Program.Log.Add(matrix.Unresolved, m.Site(), "The module %s is imported but is not in the scanned folder.", name)
	}
	return m.Collaborator(name, nil)
}

func (m *Machine) moduleOf(files []string) *Module {
	key := "./" + files[0]
	if m.modules[key] == nil {
		name := strings.TrimSuffix(files[0], path.Ext(files[0]))
		if m.structs {
			name = path.Dir(name)
		}
		m.modules[key] = &Module{Module: program.Module{Name: name, Path: files[0], Files: files}}
	}
	return m.modules[key]
}

// ModuleAt returns the module that a file of the scanned code belongs to, in a language with a linker.
func (m *Machine) ModuleAt(file string) *Module {
	if m.structs {
		files, _ := m.Program.Linker().Resolve(file, ".")
		return m.moduleOf(files)
	}
	return m.moduleOf([]string{file})
}

// prefetchImports starts to parse the modules that a file is about to run.
func (m *Machine) prefetchImports(file *ir.File) {
	for _, n := range file.Body {
		if m.linked && !file.Library && n.Op == ir.Import && n.Text == "" {
			files, _ := m.Program.Linker().Resolve(file.Path, n.A.Text)
			m.Program.Prefetch(files...)
		}
	}
}

func (m *Machine) importLinked(n *ir.Node) {
	scope := m.frame.scope
	source := m.importFrom(scope.file, n.A.Text)
	switch module, _ := source.(*Module); {
	case n.Text == "":
		if module != nil && !module.Library {
			m.run(module)
		}
	case n.Text == "*":
		scope.module.stars = append(scope.module.stars, source)
	case n.B == nil:
		scope.vars.put(m, n.Text, source)
	case scope.file.Library && n.A.Text == primitivesModule && n.B.Text != defaultMember:
		scope.vars.put(m, n.Text, m.Builtin(n.B.Text))
	default:
		reading := false
		scope.vars.put(m, n.Text, &live{func() Value {
			if reading {
				return m.Unknown("a name that stands for itself")
			}
			reading = true
			defer func() { reading = false }()
			if n.B.Text == defaultMember {
				return m.defaultImport(source)
			}
			return m.Attr(source, n.B.Text)
		}})
	}
}

// defaultImport takes a library for its own default, since it may be used in either way.
func (m *Machine) defaultImport(source Value) Value {
	if module, ok := source.(*Module); ok && !module.Library {
		return m.defaultExport(module)
	}
	return source
}

// defaultExport is what a module stands for as a whole, which may be the module itself.
func (m *Machine) defaultExport(module *Module) Value {
	if !m.prototypes {
		return module
	}
	return m.orElse(m.current(m.run(module).vars.get(m, ir.Exported+defaultMember)), func() Value {
		whole := m.assignedExports(module)
		if record, ok := whole.(*Map); ok {
			return m.orElse(record.entries.get(m, defaultMember), func() Value { return whole })
		}
		return whole
	})
}

// assignedExports is the value that a module exports by assignment, or else the module.
func (m *Machine) assignedExports(module *Module) Value {
	if holder, ok := m.run(module).vars.raw(ir.Exported).(*Map); ok {
		whole := holder.entries.get(m, m.protocol.Exports)
		if record, ok := whole.(*Map); !ok || len(record.entries.keys) > 0 || whole != module.scope.vars.raw(m.protocol.Exports) || m.running(module) {
			return whole
		}
	}
	return module
}

func (m *Machine) running(module *Module) bool { return slices.Contains(m.loading, module) }

// exported finds what a module exports under a name. The result may be missing.
func (m *Machine) exported(module *Module, name string) Value {
	scope := m.run(module)
	if name == defaultMember {
		return m.defaultExport(module)
	}
	if v := m.current(scope.vars.get(m, ir.Exported+name)); v != (missing{}) {
		return v
	}
	if whole := m.assignedExports(module); whole != Value(module) {
		return m.Attr(whole, name)
	}
	if v := m.current(scope.vars.get(m, name)); v != (missing{}) {
		return v
	}
	var unseen Value = missing{}
	stars := module.stars
	module.stars = nil // Ends a cycle.
	defer func() { module.stars = stars }()
	for _, star := range stars {
		if other, ok := star.(*Module); !ok {
			unseen = m.Attr(star, name)
		} else if v := m.exported(other, name); v != (missing{}) {
			return v
		}
	}
	return unseen
}

// linkedGlobal resolves a name that no scope holds.
func (m *Machine) linkedGlobal(scope *Scope, name string) Value {
	prelude := m.Module(m.protocol.Prelude)
	if name == m.protocol.Prelude && prelude != nil {
		return prelude
	}
	if prelude != nil && scope.module != prelude {
		if v := m.moduleMember(prelude, name); v != (missing{}) {
			return v
		}
	}
	if !m.structs {
		return m.external(m.protocol.Prelude + "." + name)
	}
	for _, star := range scope.module.stars {
		if v := m.lookup(star, name); v != (missing{}) && !IsUnknown(v) {
			return v
		}
	}
	// A package may declare another name than its folder's.
	for _, n := range scope.file.Body {
		if n.Op == ir.Import && m.protocol.Kinds[name] == "" && name != "error" && name != "any" {
			if module, ok := m.importFrom(scope.file, n.A.Text).(*Module); ok && !module.Library && m.Program.Load(module.Path).Package == name {
				return module
			}
		}
	}
	return m.external(m.protocol.Prelude + "." + name)
}

// runPackage declares what the files of a package hold, each seeing its own imports, and runs those of its functions that start it.
func (m *Machine) runPackage(module *Module) {
	files := []*ir.File{module.scope.file}
	if !module.Library {
		files = m.Program.LoadAll(module.Files)
	}
	var effects []func()
	for _, file := range files {
		scope := m.newScope(module.scope)
		scope.file = file
		for _, n := range file.Body {
			if effect := m.declareInPackage(scope, n); effect != nil {
				effects = append(effects, func() { m.inScope(scope, n.Line, effect) })
			}
		}
	}
	for _, effect := range effects {
		effect()
	}
}

// declareInPackage returns what has to run once the whole package is declared, or nil.
func (m *Machine) declareInPackage(scope *Scope, n *ir.Node) (effect func()) {
	vars := &scope.module.scope.vars
	switch n.Op {
	case ir.Import:
		if n.Text == "" {
			return func() { m.exec(n) }
		}
		m.inScope(scope, n.Line, func() { m.exec(n) })
	case ir.ClassDecl:
		vars.put(m, n.Class.Name, m.namedType(n.Class, scope))
	case ir.FuncDecl:
		switch fn := newFunc(n.Func, scope, n.Line); {
		case n.Func.Receiver != "":
			m.declareMethod(fn)
		case n.Func.Name == m.protocol.Start:
			return func() { m.Call(fn, Args{}) }
		default:
			vars.put(m, n.Func.Name, fn)
		}
	case ir.Declare:
		if n.Text == "_" && n.A != nil && n.A.Op == ir.Call {
			return func() { m.Eval(n.A) }
		}
		vars.put(m, n.Text, Lazy(func() (v Value) {
			m.inScope(scope, n.Line, func() { v = m.evalOr(n.A) })
			return v
		}))
	}
	return nil
}

// These primitives load code, and list the files that it may be in.
func modulePrimitives() map[string]Primitive {
	loading := func(view func(m *Machine, module *Module) Value) Primitive {
		return each(func(m *Machine, a Args) Value {
			name, known := a.At(0).(string)
			caller := m.ownFrame()
			if !known || caller == nil {
				return m.lostModule()
			}
			source := m.importFrom(caller.scope.file, strings.TrimPrefix(name, "file://"))
			if module, ok := source.(*Module); ok && !module.Library {
				m.run(module)
				return view(m, module)
			}
			return source
		})
	}
	return map[string]Primitive{
		"requireModule": loading((*Machine).assignedExports),
		"importModule":  loading(func(_ *Machine, module *Module) Value { return module }),
		"listFolder":    each(listFolder),
		"joinPaths": each(func(m *Machine, a Args) Value {
			parts := make([]string, len(a.Positional))
			for i, part := range a.Positional {
				parts[i] = m.TextOf(part)
			}
			return m.Text(path.Join(parts...), a.Positional...)
		}),
	}
}

func (m *Machine) lostModule() Value {
	if m.LostModule == "" && !m.InRequest() {
		m.LostModule = "the code that loads a module by a computed name" + Place(m.Site())
	}
	return m.Unknown("a module that is loaded by a computed name")
}

// listFolder is listFolder(folder, deep). It gives the names in a folder of the scanned tree, those of
// folders with a final slash, or with deep the paths of all its files. A path that starts with a slash starts from the tree's root.
func listFolder(m *Machine, a Args) Value {
	dir, known := a.At(0).(string)
	if !known || m.InRequest() {
		return nil
	}
	if !strings.HasPrefix(dir, "/") {
		dir = path.Join("/", m.Program.Root(), dir)
	}
	dir = path.Clean("." + dir)
	var names []Value
	for _, file := range m.Program.Tree.Under(dir) {
		name := strings.TrimPrefix(file, dir+"/")
		if first, _, nested := strings.Cut(name, "/"); nested && a.At(1) != True {
			name = first + "/"
		}
		if len(names) == 0 || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	return m.NewList(names...)
}
