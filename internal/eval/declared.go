package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file resolves types and fields in languages that declare them.

type typeKey struct {
	class *Class
	file  *ir.File
	name  string
}

func (m *Machine) topLevel(qualified string) *Class {
	file, decl := m.Program.Type(qualified)
	if decl == nil {
		return nil
	}
	return m.declare(decl, m.fileScope(file))
}

func (m *Machine) fileScope(file *ir.File) *Scope {
	if m.fileScopes[file] == nil {
		m.fileScopes[file] = &Scope{file: file, vars: table[string]{born: logic.True}}
	}
	return m.fileScopes[file]
}

// ClassesOf lists the classes that a file declares, nested ones included.
func (m *Machine) ClassesOf(file *ir.File) []*Class {
	var classes []*Class
	for _, n := range file.Body {
		if n.Op == ir.ClassDecl {
			classes = append(classes, m.declare(n.Class, m.fileScope(file)))
		}
	}
	for i := 0; i < len(classes); i++ {
		for _, inner := range classes[i].Decl.Classes {
			classes = append(classes, m.declare(inner, classes[i].scope))
		}
	}
	return classes
}

// declare returns the one Class of a named declaration.
func (m *Machine) declare(decl *ir.Class, in *Scope) *Class {
	if m.classes[decl] == nil {
		m.classes[decl] = m.newDeclared(decl, in, table[string]{born: logic.True})
	}
	return m.classes[decl]
}

func (m *Machine) newDeclared(decl *ir.Class, in *Scope, statics table[string]) *Class {
	c := &Class{Name: strings.TrimPrefix(in.file.Package+"."+decl.Name, "."), Decl: decl, Outer: in.class}
	if c.Outer != nil {
		c.Name = c.Outer.Name + "." + decl.Name
	}
	c.scope = &Scope{vars: statics, parent: in, file: in.file, class: c, classBody: true}
	for _, field := range decl.Fields {
		if field.Flags&ir.Static != 0 {
			c.scope.vars.keys = append(c.scope.vars.keys, field.Name)
			c.scope.vars.values = append(c.scope.vars.values, Lazy(func() Value { return m.initial(c, nil, field) }))
		}
	}
	return c
}

// initial is the value of a field before any constructor has run. A field with no
// initialiser is unknown, since a library may set it in ways that are not seen.
func (m *Machine) initial(owner *Class, this Value, field *ir.Var) (v Value) {
	unset := field.Value == nil || field.Value.Op == ir.Nil && this == nil && !owner.Library()
	if unset && this == nil && field.Flags&ir.Final == 0 && m.FillStatic != nil {
		if v = m.FillStatic(owner, field); v != nil {
			return v
		}
	}
	if unset {
		if this != nil && field.Type != nil && field.Type.Text == "boolean" && !m.InRequest() {
			return False
		}
		o := m.Unknown(owner.Decl.Name+"."+field.Name, this)
		o.Site = owner.At(field.Line)
		return o
	}
	scope := m.newScope(owner.scope)
	scope.this = this
	m.inScope(scope, field.Line, func() { v = m.Eval(field.Value) })
	if constant, ok := v.(*Object); ok && field.Flags&ir.Enum != 0 {
		constant.Constant = field.Name
	}
	return v
}

// start runs a class's static initialisers, once.
func (m *Machine) start(c *Class) {
	if m.declared && !c.started {
		c.started = true
		if len(c.Decl.Body) > 0 {
			m.Setup(func() { m.inScope(m.newScope(c.scope), c.Decl.Line, func() { m.execAll(c.Decl.Body) }) })
		}
	}
}

func (m *Machine) nested(c *Class, name string) *Class {
	for _, owner := range m.Order(c) {
		if i := slices.IndexFunc(owner.Decl.Classes, func(d *ir.Class) bool { return d.Name == name }); i >= 0 {
			return m.declare(owner.Decl.Classes[i], owner.scope)
		}
	}
	return nil
}

func (m *Machine) staticMember(c *Class, name string) Value {
	for _, owner := range m.Order(c) {
		if owner.scope.vars.find(name) >= 0 {
			if _, field := m.FieldOf(owner, name); m.extensible && field != nil && field.Flags&ir.Getter != 0 {
				return m.computed(owner, nil, field)
			}
			m.start(owner)
			return owner.scope.vars.get(m, name)
		}
	}
	if inner := m.nested(c, name); inner != nil {
		return inner
	}
	if method := m.methodValue(nil, c, name); method != (missing{}) {
		return method
	}
	if c.Library() {
		return m.external(c.Name + "." + name)
	}
	return missing{}
}

// FieldOf finds the declaration of a field, in a class or one that it derives from.
func (m *Machine) FieldOf(c *Class, name string) (*Class, *ir.Var) {
	for _, owner := range m.Order(c) {
		if i := slices.IndexFunc(owner.Decl.Fields, func(v *ir.Var) bool { return v.Name == name }); i >= 0 {
			return owner, owner.Decl.Fields[i]
		}
	}
	return nil, nil
}

// field reads a field of an object, computing its first value only when it is needed.
func (m *Machine) field(o *Object, name string) Value {
	if o.fields.find(name) >= 0 {
		if v := o.fields.get(m, name); v != (missing{}) {
			return v
		}
	}
	owner, field := m.FieldOf(o.Class, name)
	switch {
	case field != nil && field.Flags&ir.Getter != 0:
		return m.computed(owner, o, field)
	case field == nil && m.protocol.Model == lang.Extensible:
		return m.methodValue(o, o.Class, name)
	case field == nil:
		// An expression may read a property through its accessor.
		for _, prefix := range []string{"get", "is", ""} {
			accessor := name
			if prefix != "" && name != "" {
				accessor = prefix + capitalised(name)
			}
			if fn := m.overload(o.Class, nil, accessor, Args{}); fn != nil {
				return m.callFunc(fn, o, Args{})
			}
		}
		return missing{}
	case field.Flags&ir.Static != 0:
		return m.staticMember(owner, name)
	}
	var v Value
	first := func() {
		o.fields.put(m, name, m.Collaborator(name, nil)) // Ends a cycle.
		if o.Fill != nil {
			v = o.Fill(owner, field)
		}
		if v == nil {
			v = m.initial(owner, o, field)
		}
		o.fields.put(m, name, v)
	}
	if o.fields.epoch == 0 {
		m.Setup(first)
	} else {
		pc := m.pc
		m.pc = o.fields.born
		first()
		m.pc = pc
	}
	return m.narrow(m.force(v))
}

// fieldOwner finds the object or class whose field a bare name refers to, or returns nil.
func (m *Machine) fieldOwner(scope *Scope, name string) Value {
	var this Value
	for ; scope != nil; scope = scope.parent {
		if !scope.classBody {
			this = scope.this
			continue
		}
		if owner, field := m.FieldOf(scope.class, name); field != nil {
			if field.Flags&ir.Static != 0 || this == nil {
				return owner
			}
			return this
		}
		this = nil
	}
	return nil
}

// enclosingInstance is the instance of a class around a scope. That around a named inner class is not kept, so only its methods are known.
func (m *Machine) enclosingInstance(scope *Scope, name string) Value {
	var this Value
	for ; scope != nil; scope = scope.parent {
		switch {
		case !scope.classBody:
			this = scope.this
		case scope.class.Decl.Name != program.SimpleName(name):
			this = nil
		case this != nil:
			return this
		default:
			return m.Collaborator(name, scope.class)
		}
	}
	return m.Collaborator(name, nil)
}

func (m *Machine) declaredName(scope *Scope, name string) Value {
	if owner := m.fieldOwner(scope, name); owner != nil {
		return m.Attr(owner, name)
	}
	for _, owner := range m.staticImports(scope.file, name) {
		if class, ok := owner.(*Class); ok && !class.Library() {
			if v := m.staticMember(class, name); v != (missing{}) {
				return v
			}
		} else if v := m.Attr(owner, name); !IsUnknown(v) {
			return v
		}
	}
	if scope.class != nil && m.protocol.Model == lang.Extensible {
		if method := m.methodValue(scope.this, scope.class, name); method != (missing{}) {
			return method
		}
	}
	return m.resolveType(scope, name)
}

// staticImports lists the types from which a file may have imported a member.
func (m *Machine) staticImports(file *ir.File, member string) (owners []Value) {
	for _, n := range file.Body {
		switch {
		case n.Op != ir.Import || n.Text == "" || !startsUpper(n.A.Text[strings.LastIndexByte(n.A.Text, '.')+1:]):
		case n.Text == member:
			return []Value{m.Symbol(n.A.Text)}
		case n.Text == "*":
			owners = append(owners, m.Symbol(n.A.Text))
		}
	}
	return owners
}

func startsUpper(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// TypeIn resolves a Type node, to a *Class or an *External.
func (m *Machine) TypeIn(scope *Scope, typ *ir.Node) Value {
	if class := m.genericType(scope, typ); class != nil {
		return class
	}
	return m.TypeNamed(scope, typ.Text)
}

// TypeNamed resolves a type as it is written, with or without dots.
func (m *Machine) TypeNamed(scope *Scope, name string) Value {
	first, rest, _ := strings.Cut(name, ".")
	v := m.resolveType(scope, first)
	for rest != "" {
		first, rest, _ = strings.Cut(rest, ".")
		v = m.Attr(v, first)
	}
	if _, unseen := v.(*External); unseen && first != name && m.protocol.Model == lang.Extensible {
		return cmp.Or(m.typeEndingIn(name), v)
	}
	return v
}

func (m *Machine) resolveType(scope *Scope, name string) Value {
	key := typeKey{scope.class, scope.file, name}
	v, ok := m.types[key]
	if !ok {
		v = m.findType(scope, name)
		m.types[key] = v
	}
	return v
}

func (m *Machine) findType(scope *Scope, name string) Value {
	if !startsUpper(name) {
		return m.external(name)
	}
	for c := scope.class; c != nil; c = c.Outer {
		if inner := m.nested(c, name); inner != nil {
			return inner
		}
	}
	for _, n := range slices.Backward(scope.file.Body) {
		if n.Op == ir.ClassDecl && n.Class.Name == name {
			return m.declare(n.Class, m.fileScope(scope.file))
		}
	}
	candidates := m.Program.Language.TypeCandidates(scope.file, name)
	if m.protocol.Model == lang.Extensible {
		for _, candidate := range candidates {
			if class, declared := m.Symbol(candidate).(*Class); declared {
				return class
			}
		}
		return cmp.Or(m.typeEndingIn(program.SimpleName(candidates[0])), m.external(name))
	} else if len(candidates) == 1 {
		return m.Symbol(candidates[0])
	}
	// A summary needs no imports, and scanned code that lacks one can mean nothing else.
	for _, candidate := range append(candidates, m.Program.KnownAs(name)...) {
		v := m.Symbol(candidate)
		if _, declared := v.(*Class); declared || m.Program.Known(candidate) {
			return v
		}
	}
	return m.external(name)
}
