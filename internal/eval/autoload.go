package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file finds classes and functions in a language where any file can use any by its qualified name.

type qualifiedNames struct {
	sigils bool
	// autoloaded holds what was found, by its kind and its name in lower case.
	autoloaded map[autoloadKey]Value
	// unknownFields holds the declared fields that code has set on unknown values.
	unknownFields map[*Opaque]*table[string]
}

type autoloadKey struct {
	kind ir.Op
	name string
}

// autoload finds a ClassDecl or a FuncDecl, or returns nil. The rest of its file is not run.
func (m *Machine) autoload(kind ir.Op, name string) Value {
	key := autoloadKey{kind, strings.ToLower(name)}
	if v, ok := m.autoloaded[key]; ok {
		return v
	}
	m.remember(key, nil) // Ends a cycle of inheritance.
	for _, found := range m.Program.Declaring(name, kind == ir.FuncDecl) {
		file := m.Program.Source(found)
		decl := findDeclaration(file.Body, key)
		if decl == nil && (kind == ir.FuncDecl || len(file.Broken) == 0) {
			continue
		} else if decl == nil {
			decl = &ir.Node{Op: kind, Line: 1, Text: name, Class: &ir.Class{Name: program.SimpleName(name), Line: 1, Flags: ir.Damaged}}
		}
		m.Setup(func() {
			module := &Module{Module: found}
			if module.scope = (&Scope{vars: newTable[string](m), file: file, module: module}); found.Library {
				m.modules[found.Name] = module
			}
			if kind == ir.FuncDecl {
				m.remember(key, newFunc(decl.Func, module.scope, decl.Line))
				return
			}
			m.inScope(module.scope, decl.Line, func() {
				class := m.defineClass(decl.Class)
				class.Name = decl.Text
				m.remember(key, class)
			})
		})
		break
	}
	return m.autoloaded[key]
}

func (m *Machine) remember(key autoloadKey, v Value) {
	if m.autoloaded == nil {
		m.autoloaded = map[autoloadKey]Value{}
	}
	m.autoloaded[key] = v
}

func findDeclaration(body []*ir.Node, key autoloadKey) *ir.Node {
	for _, n := range body {
		if n.Op == key.kind && strings.EqualFold(n.Text, key.name) {
			return n
		} else if n.Op == ir.Block || n.Op == ir.If {
			if found := findDeclaration(n.Children(), key); found != nil {
				return found
			}
		}
	}
	return nil
}

// classNamed resolves a text that names a class, and gives the class of an object. Other values stay as they are.
func (m *Machine) classNamed(v Value) Value {
	switch v := v.(type) {
	case string:
		name := strings.TrimPrefix(strings.ReplaceAll(v, m.protocol.Separator, "."), ".")
		if class := m.autoload(ir.ClassDecl, name); class != nil {
			return class
		} else if name == primitivesModule || name == "" {
			return &External{Name: name}
		}
		return m.unseenSymbol(name)
	case *Object:
		return v.Class
	}
	return v
}

// unseenSymbol is external, except that it never takes a name for that of a file.
func (m *Machine) unseenSymbol(name string) Value {
	if _, ok := m.modules[name]; !ok {
		m.modules[name] = nil
	}
	if _, isModule := m.external(name).(*Module); isModule {
		m.symbols[name] = &External{Name: name}
	}
	return m.symbols[name]
}

// autoloadedType evaluates a Type, or an expression that stands in the place of one.
func (m *Machine) autoloadedType(n *ir.Node) Value {
	if n.Op == ir.Type {
		return m.classNamed(n.Text)
	}
	return m.Each(m.Eval(n), m.classNamed)
}

// autoloadedName resolves a variable that was never set, a function or a constant.
func (m *Machine) autoloadedName(scope *Scope, name string) Value {
	if strings.HasPrefix(name, m.protocol.Sigil+"_") && isShouted(name) {
		return m.autoloadedName(scope, name[len(m.protocol.Sigil):]) // A summary supplies such a variable as a constant.
	} else if strings.HasPrefix(name, m.protocol.Sigil) {
		return Nil{}
	}
	if v := m.autoloaded[autoloadKey{ir.Constant, name}]; v != nil {
		return v
	}
	if !scope.file.Library && scope.file.Package != "" {
		if fn := m.autoload(ir.FuncDecl, scope.file.Package+"."+name); fn != nil {
			return fn
		}
	}
	if fn := m.autoload(ir.FuncDecl, name); fn != nil {
		return fn
	}
	return m.undefinedConstant(name)
}

// inTree resolves a path that code gives. One that starts with a slash starts from the root of the scanned folder.
func (m *Machine) inTree(file string) string {
	if strings.HasPrefix(file, "/") {
		return path.Clean("." + file)
	}
	if beside := path.Join(path.Dir(m.frame.scope.file.Path), file); m.Program.Tree.Has(beside) {
		return beside
	}
	return path.Join(m.Program.Root(), file)
}

// includeFile runs a file that sees the variables of the running function, and gives what it returns.
func includeFile(m *Machine, a Args) (result Value) {
	given, known := a.At(0).(string)
	if !known {
		return m.lostModule()
	}
	name := m.inTree(given)
	if !m.Program.Tree.Has(name) || !strings.HasSuffix(name, m.Program.Language.Extension) || m.frame.depth > maxDepth {
		return nil
	}
	scope := m.newScope(m.frame.scope)
	scope.file, scope.class, scope.fn = m.Program.Load(name), nil, nil
	name = strings.TrimSuffix(name, m.Program.Language.Extension)
	scope.module = &Module{Module: program.Module{Name: name, Path: scope.file.Path}, scope: scope}
	if !m.InRequest() {
		// Whoever looks for files that nothing has run finds this one done.
		m.modules[strings.ReplaceAll(strings.TrimPrefix(name, m.Program.Root()+"/"), "/", ".")] = scope.module
	}
	m.inScope(scope, 1, func() {
		m.execAll(scope.file.Body)
		exits := append(slices.Clone(m.frame.returns), Alt{m.pc, True})
		for _, exit := range exits {
			m.pc = m.Logic.Or(m.pc, exit.When)
		}
		result = m.merge(exits)
	})
	return result
}

func autoloadPrimitives() map[string]Primitive {
	return map[string]Primitive{
		"includeFile": each(includeFile),
		"hasFile": each(func(m *Machine, a Args) Value {
			if file, known := a.At(0).(string); known {
				return BoolOf(m.Program.Tree.Has(m.inTree(file)) || len(m.Program.Tree.Under(m.inTree(file))) > 0)
			}
			return nil
		}),
		"projectFolder": each(func(m *Machine, _ Args) Value { return path.Join("/", m.Program.Root()) }),
		// inBrokenFile tells whether a site is in a file that has a syntax error.
		"inBrokenFile": each(func(m *Machine, a Args) Value {
			at, _ := a.At(0).(matrix.Location)
			return BoolOf(m.Program.Broken(at.File))
		}),
		"classNamed": each(func(m *Machine, a Args) Value { return m.classNamed(a.arg(0)) }),
		// className spells the name of a class, or of a value's class, as the language does.
		"className": each(func(m *Machine, a Args) Value {
			name := typeName(a.arg(0))
			if class := m.classBehind(a.arg(0)); class != nil {
				name = class.Name
			} else if _, symbol := a.At(0).(*External); !symbol {
				return nil
			}
			return strings.ReplaceAll(name, ".", m.protocol.Separator)
		}),
		// aliasClass is aliasClass(class, name).
		"aliasClass": each(func(m *Machine, a Args) Value {
			if alias := strings.ReplaceAll(a.Text(1), m.protocol.Separator, "."); a.Text(0) != "" && m.pc != logic.False {
				m.remember(autoloadKey{ir.ClassDecl, strings.ToLower(alias)}, m.classNamed(a.Text(0)))
			}
			return Nil{}
		}),
		"defineConstant": whole(func(m *Machine, a Args) Value {
			if _, deferred := a.At(1).(*live); !m.InRequest() && (deferred || m.pc == logic.True) {
				m.remember(autoloadKey{ir.Constant, a.Text(0)}, a.arg(1))
			}
			return Nil{}
		}),
	}
}
