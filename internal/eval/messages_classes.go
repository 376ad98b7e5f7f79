package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file keeps classes that stay open: their methods, mixins and constants. A class's scope holds
// its methods by name, its variables by their sigils, and its constants after a separator.

const (
	separator = "::"
	// openName is the variable in which the body of a class has that class.
	openName = "%class"
)

// mixins is what a class has beyond its base.
type mixins struct {
	// before and after hold the modules that stand before and after the class itself, the nearest to the front last.
	before, after []*Class
	// singleton holds the methods of the class itself. If the class is such a one, of is the value that it describes.
	singleton *Class
	of        Value
	// edition is that of the class's order.
	edition int
	// unseen stands for the class in calls that it has no method for.
	unseen *Opaque
}

func (m *Machine) mixinsOf(c *Class) *mixins {
	if m.mixins[c] == nil {
		m.mixins[c] = &mixins{}
	}
	return m.mixins[c]
}

// rootClass returns the class of all objects, and runs the prelude first.
func (m *Machine) rootClass() *Class {
	if m.root == nil {
		m.kinds, m.mixins, m.slots, m.exits = map[string]*Class{}, map[*Class]*mixins{}, map[*Opaque]*table[string]{}, map[*Func][]Alt{}
		library := &ir.File{Library: true}
		m.root = newOpenClass(m.protocol.Reflection, ir.Class{}, library)
		m.root.scope.vars.keys, m.root.scope.vars.values = []string{separator + m.root.Name}, []Value{m.root}
		m.top = &Object{Class: m.root, fields: table[string]{born: logic.True}}
		m.Setup(func() {
			for name, kind := range m.protocol.Kinds {
				m.kinds[kind] = newOpenClass(name, ir.Class{}, library)
				m.root.scope.vars.put(m, separator+name, m.kinds[kind])
			}
		})
		if prelude := m.Module(m.protocol.Prelude); prelude != nil {
			m.run(prelude)
		}
	}
	return m.root
}

func (m *Machine) kindClass(kind string) *Class {
	root := m.rootClass()
	return cmp.Or(m.kinds[kind], root)
}

func newOpenClass(name string, like ir.Class, file *ir.File) *Class {
	c := &Class{Name: name, Decl: &ir.Class{Name: name, Line: max(1, like.Line), Flags: like.Flags}}
	c.scope = &Scope{vars: table[string]{born: logic.True}, file: file, class: c}
	return c
}

// ancestors is Order for a class that modules may be mixed into at any time.
func (m *Machine) ancestors(c *Class) []*Class {
	root, mixed := m.rootClass(), m.mixinsOf(c)
	if c.order != nil && mixed.edition == m.edition {
		return c.order
	}
	c.order, mixed.edition = []*Class{c}, m.edition // Ends a cycle.
	var inherited []*Class
	if len(c.bases) > 0 {
		inherited = m.ancestors(c.bases[0])
	} else if c != root && c.Decl.Flags&ir.Interface == 0 {
		inherited = m.ancestors(root)
	}
	order := inherited
	for _, part := range slices.Concat(mixed.after, []*Class{c}, mixed.before) {
		added := []*Class{c}
		if part != c {
			added = slices.DeleteFunc(slices.Clone(m.ancestors(part)), func(a *Class) bool { return a == c || slices.Contains(order, a) })
		}
		order = slices.Concat(added, order)
	}
	c.order = order
	return order
}

// singleton returns the class that holds the methods of one value alone.
func (m *Machine) singleton(v Value) *Class {
	switch v := v.(type) {
	case *Class:
		mixed := m.mixinsOf(v)
		if mixed.singleton == nil {
			mixed.singleton = newOpenClass(v.Name, ir.Class{Line: v.Decl.Line}, v.scope.file)
			m.mixinsOf(mixed.singleton).of = v
			base := m.kindClass("class")
			if len(v.bases) > 0 {
				base = m.singleton(v.bases[0])
			}
			mixed.singleton.bases = []*Class{base}
		}
		return mixed.singleton
	case *Object:
		if m.mixinsOf(v.Class).of != v {
			shared := v.Class
			v.Class = newOpenClass(shared.Name, ir.Class{Line: shared.Decl.Line}, shared.scope.file)
			if v.Class.bases, m.mixinsOf(v.Class).of = []*Class{shared}, v; m.InRequest() {
				m.undo = append(m.undo, func() { v.Class = shared })
			}
		}
		return v.Class
	}
	return newOpenClass(NameOf(v), ir.Class{}, m.frame.scope.file)
}

// mixIn adds a module to a class. One that is not known becomes a part that cannot be seen.
func (m *Machine) mixIn(c *Class, module Value, before bool) {
	part, known := module.(*Class)
	if !known {
		part = newOpenClass(cmp.Or(NameOf(module), "a computed module"), ir.Class{Flags: ir.Interface}, &ir.File{Library: true})
		part.Unseen = true
	}
	list := &m.mixinsOf(c).after
	if before {
		list = &m.mixinsOf(c).before
	}
	if old := *list; m.InRequest() {
		m.undo = append(m.undo, func() { *list, m.edition = old, m.edition+1 })
	}
	*list, m.edition = append(*list, part), m.edition+1
}

// openClass runs the body of a class, which it makes unless it exists.
func (m *Machine) openClass(n *ir.Node) Value {
	decl, owner := n.Class, m.namespaces()[0]
	var c *Class
	if decl.Flags&ir.Static != 0 {
		c = m.singleton(m.Eval(n.A))
	} else {
		if n.A != nil {
			owner = m.asNamespace(m.Eval(n.A))
		}
		var base Value
		if len(decl.Bases) > 0 {
			base = m.Eval(decl.Bases[0])
		}
		c, _ = m.declaredConstant(owner, decl.Name).(*Class)
		if c == nil || base != nil && len(c.bases) == 0 && !c.Library() {
			c = m.declareOpen(c, owner, decl, base)
		}
	}
	c.Decl.Flags |= decl.Flags & ir.Damaged
	scope := m.newScope(m.frame.scope)
	scope.this, scope.class, scope.fn = c, c, nil
	scope.vars.put(m, openName, c)
	m.defining++
	defer func() { m.defining-- }()
	m.inScope(scope, decl.Line, func() { m.execAll(decl.Body) })
	return c
}

// declareOpen makes a class, or gives its place and its base to one that has only served as a namespace.
func (m *Machine) declareOpen(c, owner *Class, decl *ir.Class, base Value) *Class {
	if c == nil {
		c = newOpenClass(m.qualified(owner, decl.Name), *decl, m.frame.scope.file)
		owner.scope.vars.put(m, separator+decl.Name, c)
	}
	if base != nil {
		c.Decl.Line, c.Decl.Flags, c.scope.file = decl.Line, decl.Flags, m.frame.scope.file
		m.derive(c, base)
	}
	return c
}

// derive gives a class its base, and tells the base so.
func (m *Machine) derive(c *Class, base Value) {
	parent, known := base.(*Class)
	if !known {
		parent = newOpenClass(cmp.Or(NameOf(base), "a computed base class"), ir.Class{}, &ir.File{Library: true})
		parent.Unseen = true
		for _, rule := range m.Profile.UnseenBases {
			if matched, _ := regexp.MatchString(rule.Pattern, c.Name); matched && len(parent.bases) == 0 {
				parent.bases = []*Class{m.asNamespace(m.constantAt(rule.Class))}
			}
		}
	}
	if slices.Contains(m.Order(parent), c) {
		return
	}
	c.bases, m.edition = []*Class{parent}, m.edition+1
	m.singleton(c).bases = []*Class{m.singleton(parent)}
	m.send(parent, m.protocol.Inherited, With(c))
}

// declareAnswer runs the declaration of a method, and gives its name.
func (m *Machine) declareAnswer(n *ir.Node) Value {
	owner, isClass := m.self().(*Class)
	if n.A != nil {
		owner = m.singleton(m.Eval(n.A))
	} else if !isClass {
		owner = m.answering(m.self())
	}
	scope := m.newScope(m.frame.scope)
	scope.class, scope.fn = owner, nil
	owner.scope.vars.set(m, n.Func.Name, newFunc(n.Func, scope, n.Line))
	return n.Func.Name
}

// asMethod makes a method of a block, which keeps the variables that it sees.
func (m *Machine) asMethod(owner *Class, name string, block *Func) *Func {
	if block.Decl.Name != "" {
		return block
	}
	decl, scope := *block.Decl, m.newScope(block.scope)
	decl.Name, decl.Flags, scope.class = name, decl.Flags&^ir.Lexical, owner
	return newFunc(&decl, scope, decl.Line)
}

// namespaces lists the classes in whose bodies the running code is written, the innermost first, and then the root.
func (m *Machine) namespaces() (classes []*Class) {
	for s := m.frame.scope; s != nil; s = s.parent {
		if c, ok := s.vars.raw(openName).(*Class); ok {
			if described, isSingleton := m.mixinsOf(c).of.(*Class); isSingleton {
				c = described
			}
			classes = append(classes, c)
		}
	}
	return append(classes, m.rootClass())
}

func (m *Machine) qualified(owner *Class, name string) string {
	if owner == m.root {
		return name
	}
	return owner.Name + separator + name
}

// asNamespace returns a class, or makes one for a library's name that code declares something in.
func (m *Machine) asNamespace(v Value) *Class {
	if c, ok := v.(*Class); ok {
		return c
	}
	owner := m.rootClass()
	for name := range strings.SplitSeq(NameOf(v), separator) {
		inner, ok := owner.scope.vars.raw(separator + name).(*Class)
		if !ok {
			inner = newOpenClass(m.qualified(owner, name), ir.Class{Flags: ir.Interface}, &ir.File{Library: true})
			inner.Unseen = true
			owner.scope.vars.put(m, separator+name, inner)
		}
		owner = inner
	}
	return owner
}

// defineConstant gives a constant its value, which is computed on first use if nothing can tell.
func (m *Machine) defineConstant(owner *Class, name string, value *ir.Node) Value {
	scope := m.frame.scope
	compute := func() (v Value) {
		m.inScope(scope, value.Line, func() { v = m.Eval(value) })
		if c, ok := v.(*Class); ok && c.Name == "" {
			c.Name = m.qualified(owner, name)
			c.Decl.Name = c.Name
		}
		return v
	}
	if m.pc == logic.True && scope.fn == nil && owner.scope.vars.find(separator+name) < 0 && value.Op == ir.Call {
		owner.scope.vars.put(m, separator+name, Lazy(compute))
		return Nil{}
	}
	v := compute()
	owner.scope.vars.set(m, separator+name, v)
	return v
}

// lexicalConstant finds a constant in the classes around the running code, and then in those that the innermost derives from.
func (m *Machine) lexicalConstant(name string) Value {
	around := m.namespaces()
	order := slices.Concat(around[:len(around)-1], m.Order(around[0]), m.Order(m.root))
	return m.orElse(m.firstConstant(order, name), func() Value { return m.unseenConstant(name) })
}

// constantIn finds a constant that is written after the name of a class.
func (m *Machine) constantIn(owner Value, name string) Value {
	c, ok := owner.(*Class)
	if !ok {
		if _, external := owner.(*External); !external {
			return m.Unknown(name, owner)
		}
		return m.unseenConstant(NameOf(owner) + separator + name)
	}
	order := m.Order(c)
	if i := slices.Index(order, m.root); i > 0 {
		order = order[:i]
	}
	return m.orElse(m.firstConstant(order, name), func() Value { return m.unseenConstant(m.qualified(c, name)) })
}

// constantAt finds a constant by its whole name.
func (m *Machine) constantAt(qualified string) Value {
	var v Value = m.rootClass()
	for name := range strings.SplitSeq(strings.TrimPrefix(qualified, separator), separator) {
		v = m.constantIn(v, name)
	}
	return v
}

func (m *Machine) firstConstant(order []*Class, name string) Value {
	for _, c := range order {
		if v := m.ownConstant(c, name); v != (missing{}) {
			return m.orElse(v, func() Value { return m.unseenConstant(name) })
		}
	}
	return missing{}
}

func (m *Machine) unseenConstant(qualified string) Value {
	if v := m.external(qualified); IsUnknown(v) {
		return v
	}
	return &External{Name: qualified} // A summary that is still being run.
}
