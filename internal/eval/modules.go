package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// primitivesModule is the name under which summaries reach the primitives. To scanned code it is a name like any other.
const primitivesModule = "whocan"

// Symbol resolves a qualified name. What is not found is an *External.
func (m *Machine) Symbol(qualified string) Value {
	parts := strings.Split(qualified, ".")
	v := m.external(parts[0])
	for _, part := range parts[1:] {
		v = m.Attr(v, part)
	}
	return v
}

// external resolves a name whose prefix led to no declaration.
func (m *Machine) external(name string) Value {
	v, ok := m.symbols[name]
	if ok {
		return v
	}
	v = &External{Name: name}
	if primitive, ok := strings.CutPrefix(name, primitivesModule+"."); ok && m.primitives[primitive].Run != nil {
		v = &Builtin{Symbol: name, Primitive: primitive}
	} else if primitive := m.Profile.Functions[name]; primitive != "" {
		v = &Builtin{Symbol: name, Primitive: primitive}
	} else if constant, ok := m.Profile.Constants[name]; ok {
		v = constant
		if flag, ok := constant.(bool); ok {
			v = BoolOf(flag)
		}
	} else if m.declared {
		if class := m.topLevel(name); class != nil {
			v = class
		}
	} else if module := m.Module(name); module != nil && name != primitivesModule {
		v = module
	}
	m.symbols[name] = v
	return v
}

// hidePrimitive makes a primitive that scanned code has named, as a member of owner, an unknown symbol.
func (m *Machine) hidePrimitive(owner *External, member Value) Value {
	if b, ok := member.(*Builtin); ok && owner.Name == primitivesModule && !m.frame.scope.file.Library {
		return &External{Name: b.Symbol}
	}
	return member
}

// Module finds a module of a dynamic language, or returns nil.
func (m *Machine) Module(name string) *Module {
	module, ok := m.modules[name]
	if !ok {
		if found, ok := m.Program.FindModule(name); ok {
			// Aliases share one scope, but look for submodules under their own names.
			found.Name = name
			module = &Module{Module: found}
		}
		m.modules[name] = module
	}
	return module
}

// run returns a module's scope, running its code if it has not run.
func (m *Machine) run(module *Module) *Scope {
	if module.scope != nil {
		return module.scope
	}
	if summary := m.Profile.Modules[module.Name]; module.Library && summary.Name != module.Name {
		module.scope = m.run(m.Module(summary.Name))
		return module.scope
	}
	file := m.Program.Source(module.Module)
	m.Setup(func() {
		module.scope = &Scope{vars: newTable[string](m), file: file, module: module}
		if m.structs {
			m.runPackage(module)
			return
		}
		m.prefetchImports(file)
		m.loading = append(m.loading, module)
		defer func() { m.loading = m.loading[:len(m.loading)-1] }()
		m.inScope(module.scope, 1, func() { m.execAll(file.Body) })
	})
	return module.scope
}

// Loaded reports whether a module of a dynamic language, or one below it, has run.
func (m *Machine) Loaded(top string) bool {
	for name, module := range m.modules {
		if module != nil && module.scope != nil && (strings.HasPrefix(name+".", top+".") || strings.HasPrefix(name, top+"/")) {
			return true
		}
	}
	return false
}

// Damaged lists the files of a module, and of those it takes every name from, that did not parse whole.
func (m *Machine) Damaged(module *Module) (paths []string) {
	pending := []*Module{module}
	for i := 0; i < len(pending); i++ {
		if file := m.run(pending[i]).file; len(file.Broken) > 0 {
			paths = append(paths, file.Path)
		}
		for _, star := range pending[i].stars {
			if next, ok := star.(*Module); ok && !slices.Contains(pending, next) {
				pending = append(pending, next)
			}
		}
	}
	return paths
}

func (m *Machine) moduleMember(module *Module, name string) Value {
	qualified := strings.TrimPrefix(module.Name+"."+name, ".")
	switch name {
	case m.protocol.Name:
		if !m.linked {
			return module.Name
		}
	case m.protocol.File:
		return "/" + module.Path
	case m.protocol.Folder:
		return path.Dir("/" + module.Path)
	}
	scope := m.run(module)
	if m.prototypes {
		if v := m.exported(module, name); v != (missing{}) {
			return v
		}
	}
	own := scope.vars.get(m, name)
	if m.prototypes {
		own = missing{}
	}
	return m.orElse(own, func() Value {
		if sub := m.Module(qualified); sub != nil && (module.Package || module.Library) {
			return sub
		}
		if module.Library && (m.Profile.Functions[qualified] != "" || m.Profile.Constants[qualified] != nil) {
			return m.external(qualified)
		}
		if supplier, ok := scope.vars.raw(m.protocol.Missing).(*Func); ok {
			return m.Call(supplier, With(name))
		}
		return missing{}
	})
}

// absolute resolves the leading dots of a module's name against the importing module.
func absolute(from *Module, name string) string {
	rest := strings.TrimLeft(name, ".")
	if rest == name {
		return name
	}
	parts := strings.Split(from.Name, ".")
	up := len(name) - len(rest)
	if from.Package {
		up--
	}
	return strings.Trim(strings.Join(parts[:max(0, len(parts)-up)], ".")+"."+rest, ".")
}

// importOf binds names lazily, so that a module is parsed only if one of its names is used.
func (m *Machine) importOf(n *ir.Node) {
	if m.linked {
		m.importLinked(n)
		return
	}
	scope := m.frame.scope
	name := absolute(scope.module, n.A.Text)
	source := m.external(name)
	if name == primitivesModule && !scope.file.Library && m.Module(name) != nil {
		source = m.Module(name)
	}
	if _, unseen := source.(*External); unseen && !scope.file.Library {
		m.noteImport(source, name)
		top, _, _ := strings.Cut(name, ".")
		if parent := m.Module(top); name != n.A.Text || parent != nil && !parent.Library && (!m.bounded || m.Program.ModuleUnder(m.Program.Root(), top) != "") {
			m.missingModule(name)
		}
	}
	if own := m.Module(name); m.bounded && own == scope.module && own.Package && n.B != nil && own.scope.vars.find(n.B.Text) < 0 && m.Module(name+"."+n.B.Text) != nil {
		// A package imports one of its own modules.
		m.importEagerly(name, n.B)
		m.setName(n.Text, m.Module(name+"."+n.B.Text))
		return
	}
	defer m.importForEffect(scope, n, name)
	switch module, _ := source.(*Module); {
	case n.Text == "*":
		scope.module.stars = append(scope.module.stars, source)
		if module != nil {
			m.importAll(scope, m.run(module))
		}
	case n.B == nil:
		m.setName(n.Text, source)
	case name == primitivesModule && module == nil:
		m.setName(n.Text, m.Attr(source, n.B.Text)) // At once, since the answer depends on which file asks.
	default:
		m.setName(n.Text, Lazy(func() Value {
			if module == nil || module.Library || m.run(module).vars.find(n.B.Text) < 0 {
				return m.Attr(source, n.B.Text)
			}
			return m.lookup(source, n.B.Text)
		}))
	}
}

// importForEffect runs a module that is imported under a name that nothing uses.
// Such an import is there for what the module does, such as filling a registry.
func (m *Machine) importForEffect(scope *Scope, n *ir.Node, name string) {
	if m.bounded && !scope.file.Library && !m.InRequest() {
		// Where code registers routes, any module may do so as it is loaded.
		m.importEagerly(name, n.B)
		return
	}
	if scope.file.Library || scope.fn != nil || n.Text == "*" || m.pc != logic.True {
		return
	}
	if n.B != nil {
		name = strings.TrimPrefix(name+"."+n.B.Text, ".")
	}
	if module := m.Module(name); module != nil && !module.Library && module.scope == nil && !mentions(scope.file.Body, n.Text) {
		m.run(module)
	}
}

// importEagerly runs a module after the packages that hold it, and then its member if that is a module too.
func (m *Machine) importEagerly(name string, member *ir.Node) {
	parts := strings.Split(name, ".")
	if member != nil {
		parts = append(parts, member.Text)
	}
	var parent *Module
	for i, part := range parts {
		if parent != nil && member != nil && i == len(parts)-1 && parent.scope.vars.find(part) >= 0 {
			return
		}
		if parent = m.Module(strings.Trim(strings.Join(parts[:i+1], "."), ".")); parent == nil || parent.Library {
			return
		}
		m.run(parent)
	}
}

// mentions reports whether code reads or writes a name, at any depth.
func mentions(nodes []*ir.Node, name string) bool {
	return ir.AnyHolds(nodes, name, func(n *ir.Node) bool { return n.Op == ir.Name && n.Text == name })
}

func (m *Machine) missingModule(name string) {
	if m.try == nil {
		m.Program.Log.Add(matrix.Unresolved, m.Site(), "The module %s is imported but is not in the scanned folder.", name)
		return
	}
	m.raiseUnless(logic.False, m.fault(m.protocol.MissingModule), "")
}

func (m *Machine) importAll(into, from *Scope) {
	exports, limited := from.vars.get(m, m.protocol.Exports).(*List)
	for i, name := range from.vars.keys {
		exported := !strings.HasPrefix(name, "_")
		if limited {
			exported = slices.ContainsFunc(exports.Items, func(item Alt) bool { return item.Value == name })
		}
		if exported {
			into.vars.set(m, name, from.vars.values[i])
		}
	}
}

// global resolves a name that no scope of a dynamic language holds.
func (m *Machine) global(scope *Scope, name string) Value {
	switch module := scope.module; {
	case name == m.protocol.Name && !m.linked && module == m.main:
		return m.protocol.Main
	case name == m.protocol.Name && !m.linked, name == m.protocol.File, name == m.protocol.Folder:
		return m.moduleMember(module, name)
	case m.linked:
		return m.linkedGlobal(scope, name)
	case module.Name != m.protocol.Prelude:
		if prelude := m.Module(m.protocol.Prelude); prelude != nil {
			if v := m.moduleMember(prelude, name); v != (missing{}) {
				return v
			}
		}
	}
	for _, star := range scope.module.stars {
		if module, own := star.(*Module); !own || module.Library {
			if v := m.Attr(star, name); !IsUnknown(v) || len(scope.module.stars) == 1 {
				return v
			}
		}
	}
	return m.external(m.protocol.Prelude + "." + name)
}

// name reads a variable, field or type by its bare name.
func (m *Machine) name(scope *Scope, name string) Value {
	if holder := scope.holder(name); holder != nil && (!m.declared || !holder.classBody) {
		return m.orElse(holder.vars.get(m, name), func() Value {
			if holder.parent != nil {
				return m.name(holder.parent, name)
			}
			return m.unbound(holder, name)
		})
	}
	return m.unbound(scope, name)
}

func (m *Machine) unbound(scope *Scope, name string) Value {
	if m.declared {
		return m.declaredName(scope, name)
	} else if m.sigils {
		return m.autoloadedName(scope, name)
	}
	return m.global(scope, name)
}

func (m *Machine) setName(name string, v Value) {
	scope := m.frame.scope
	switch {
	case m.declared:
		if holder := scope.holder(name); holder != nil && !holder.classBody {
			scope = holder
		} else if owner := m.fieldOwner(scope, name); owner != nil {
			m.SetAttr(owner, name, v)
			return
		}
	case m.linked:
		if scope = scope.holder(name); scope == nil {
			scope = m.run(m.frame.scope.module)
		}
	case slices.Contains(scope.outer, name):
		if scope = scope.parent.holder(name); scope == nil {
			scope = m.frame.scope.module.scope
		}
	case scope.fn != nil || scope.vars.find(name) < 0:
	case scope.classBody:
		m.settle(scope, scope.class.Decl.Body, name)
	default:
		m.settle(scope, scope.file.Body, name)
	}
	scope.vars.set(m, name, v)
}

// settle computes the classes of a scope, and their attributes, that were put off and that read a name which is about to change.
func (m *Machine) settle(scope *Scope, body []*ir.Node, name string) {
	for i, n := range body {
		switch {
		case n.Op == ir.Assign && scope.classBody && isLazy(scope.vars.raw(n.A.Text)) && mentions(body[i:i+1], name):
			m.force(scope.vars.raw(n.A.Text))
		case n.Op == ir.ClassDecl && scope.vars.find(n.Class.Name) >= 0 && mentions(body[i:i+1], name):
			if class, ok := m.force(scope.vars.raw(n.Class.Name)).(*Class); ok {
				m.settle(class.scope, n.Class.Body, name)
			}
		}
	}
}
