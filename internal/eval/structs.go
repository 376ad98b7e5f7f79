package eval

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file holds the types of languages with structs. Nil is the zero value of every type but
// a struct, since code that compiles never compares the zeros of two types.

// madeHook is the method by which a summary's struct hears that a literal has made it.
const madeHook = "whocan_made"

// A typeValue is a type that is written out, as the value of an alias.
type typeValue struct {
	node  *ir.Node
	scope *Scope
}

// A shape is what a type comes down to.
type shape struct {
	// named is the declared type, which has the methods, and fields the struct, if it is one.
	named, fields *Class
	// node is the type as it is written, in scope, if it is neither a struct nor a library's.
	node  *ir.Node
	scope *Scope
	// unseen is a library's type that has no summary.
	unseen  *External
	pointer bool
}

// kind is the kind of plain value that has the shape, or "".
func (m *Machine) kind(s shape) string {
	if s.node == nil {
		return ""
	}
	return m.protocol.Kinds[s.node.Text]
}

type typeKeyOfModule struct {
	module *Module
	name   string
}

// A typeIndex holds the named types of the packages that have been loaded.
type typeIndex struct {
	shapes  map[*ir.Node]shape
	byName  map[typeKeyOfModule]*Class
	methods map[string][]*Func
	// made holds the stand-in for each type that a function is started with.
	made map[*Class]Value
}

func newTypeIndex() typeIndex {
	return typeIndex{shapes: map[*ir.Node]shape{}, byName: map[typeKeyOfModule]*Class{}, methods: map[string][]*Func{}, made: map[*Class]Value{}}
}

// packageType returns a package's type, which its methods may come before.
func (m *Machine) packageType(module *Module, name string) *Class {
	key := typeKeyOfModule{module, name}
	if m.byName[key] == nil {
		m.byName[key] = m.blankType(module.scope, name)
	}
	return m.byName[key]
}

func (m *Machine) blankType(scope *Scope, name string) *Class {
	c := &Class{Name: scope.module.Name + "." + name, Decl: &ir.Class{Name: name}, scope: m.newScope(scope)}
	c.scope.class, c.scope.classBody = c, true
	return c
}

func (m *Machine) namedType(decl *ir.Class, scope *Scope) *Class {
	if m.classes[decl] == nil {
		c := m.blankType(scope, decl.Name)
		if scope.fn == nil && decl.Name != "" {
			c = m.packageType(scope.module, decl.Name)
		}
		c.Decl, c.scope.parent, c.scope.file = decl, scope, scope.file
		m.classes[decl] = c
	}
	return m.classes[decl]
}

func (m *Machine) declareMethod(fn *Func) {
	c := m.packageType(fn.scope.module, fn.Decl.Receiver)
	fn.scope = m.newScope(fn.scope)
	fn.scope.class = c
	c.scope.vars.put(m, fn.Decl.Name, fn)
	m.methods[fn.Decl.Name] = append(m.methods[fn.Decl.Name], fn)
}

func (m *Machine) shapeOf(scope *Scope, typ *ir.Node) shape {
	s, known := m.shapes[typ]
	if known || typ == nil {
		return s
	}
	m.shapes[typ] = s // Ends a cycle.
	switch scope = scope.forTypes(); {
	case typ.Op == ir.Deref, typ.Op == ir.Index:
		s = m.shapeOf(scope, typ.A)
		s.pointer = s.pointer || typ.Op == ir.Deref
	case typ.Class != nil:
		s = m.shapeOfClass(m.namedType(typ.Class, scope))
	case typ.Op == ir.Type:
		s = shape{node: typ, scope: scope}
	default:
		switch v := m.peek(scope, typ).(type) {
		case *Class:
			s = m.shapeOfClass(v)
		case *typeValue:
			s = m.shapeOf(v.scope, v.node)
		case *External:
			if s.unseen = v; strings.HasPrefix(v.Name, m.protocol.Prelude+".") {
				s = shape{node: typ, scope: scope}
			}
		default:
			s = shape{node: typ, scope: scope}
		}
	}
	m.shapes[typ] = s
	return s
}

func (m *Machine) shapeOfClass(c *Class) shape {
	s := shape{fields: c}
	if c.Decl.Underlying != nil {
		s = m.shapeOf(c.scope.parent, c.Decl.Underlying)
	} else if c.Decl.Flags&ir.Interface != 0 {
		s.fields = nil
	}
	s.named = c
	return s
}

// fieldsOf returns the struct whose fields the instances of a type have, or nil.
func (m *Machine) fieldsOf(c *Class) *Class {
	if c.Unseen {
		return nil
	}
	return m.shapeOfClass(c).fields
}

func (m *Machine) zero(s shape) Value {
	switch {
	case s.pointer:
	case s.fields != nil:
		o := m.NewObject(s.named)
		o.unshared = true
		return o
	case s.unseen != nil:
		return m.Unknown(s.unseen.Name)
	}
	return Nil{}
}

func isZero(v Value) bool { return v == Nil{} || v == "" || v == 0.0 || v == False }

// equalsZero compares two values of which one is a zero.
func (m *Machine) equalsZero(a, b Value) logic.Formula {
	if !isZero(a) {
		a, b = b, a
	}
	switch other := b.(type) {
	case *List, *Map:
		return logic.False
	case *External:
		if a == (Nil{}) && other.absence == absentMember {
			return logic.False // It is most likely an error.
		}
	case *Opaque:
		if a == (Nil{}) {
			return m.Logic.Not(m.present(b))
		}
		if other.ofCaller() && a == 0.0 && m.grantKind(other.Name) == Role {
			return m.opaqueEquals(other, a)
		}
	}
	return m.Logic.Not(m.Truth(b))
}

// operand gives the number that a constant stands for, and the zero that fits the other operand.
func (m *Machine) operand(v, other Value) Value {
	if number, ok := m.enumValue(v).(float64); ok && !IsUnknown(other) {
		return number
	}
	switch {
	case v != (Nil{}) || !m.structs:
		return v
	case isText(other) || IsUnknown(other) || other == (Nil{}):
		return ""
	}
	return 0.0
}

// literal evaluates a Literal node.
func (m *Machine) literal(n *ir.Node, s shape) Value {
	keyed := len(n.List) > 0 && n.List[0].Op == ir.Pair
	part := func(value *ir.Node, of shape) Value {
		if value.Op == ir.Literal && value.A == nil {
			return m.literal(value, of)
		}
		return m.assigned(value, m.Eval(value))
	}
	var elements []shape
	for i := 0; s.node != nil && i < len(s.node.List); i++ {
		elements = append(elements, m.shapeOf(s.scope, s.node.List[i]))
	}
	elements = append(elements, shape{}, shape{})
	switch m.frame.line = n.Line; {
	case n.Text == "zero":
		return m.zero(s)
	case s.fields != nil, s.unseen != nil && (len(n.List) == 0 || keyed && n.List[0].A.Op == ir.Name):
		return m.structLiteral(n, s)
	case m.kind(s) == "map", keyed && m.kind(s) != "list":
		entries := m.NewMap()
		entries.zero = func() Value { return m.zero(elements[1]) }
		for _, pair := range n.List {
			if pair.Op == ir.Pair {
				m.setItem(entries, part(pair.A, elements[0]), part(pair.B, elements[1]))
			}
		}
		return entries
	case s.node != nil && s.node.Text == "chan":
		return m.Unknown("a channel")
	}
	list := m.NewList()
	for _, element := range n.List {
		if element.Op == ir.Pair {
			element = element.B
		}
		m.push(list, part(element, elements[0]))
	}
	return list
}

func (m *Machine) structLiteral(n *ir.Node, s shape) Value {
	class := s.named
	if s.fields == nil {
		class = m.AsClass(s.unseen)
	}
	o := m.NewObject(class)
	o.unshared = !s.pointer
	for i, part := range n.List {
		name := ""
		if part.Op == ir.Pair {
			name, part = part.A.Text, part.B
		} else if s.fields != nil && i < len(s.fields.Decl.Fields) {
			name = s.fields.Decl.Fields[i].Name
		}
		v := m.assigned(part, m.Eval(part))
		o.fields.put(m, name, v)
		if m.InRequest() && !m.isExchange(v) {
			o.taint |= m.taintOf(v, 0) &^ FromSetup
		}
	}
	if class.Unseen && !m.InRequest() {
		m.keepForLater(nil, o.fields.values)
	}
	if m.marked(o, madeHook) {
		m.Invoke(o, madeHook)
	}
	return o
}
