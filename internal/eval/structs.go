package eval

import (
	"cmp"
	"slices"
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
	switch {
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
		return m.NewObject(s.named)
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
		return m.Eval(value)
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
	for i, part := range n.List {
		name := ""
		if part.Op == ir.Pair {
			name, part = part.A.Text, part.B
		} else if s.fields != nil && i < len(s.fields.Decl.Fields) {
			name = s.fields.Decl.Fields[i].Name
		}
		v := m.Eval(part)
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

func (m *Machine) structField(c *Class, name string) (*Class, *ir.Var) {
	if owner := m.fieldsOf(c); owner != nil {
		if i := slices.IndexFunc(owner.Decl.Fields, func(v *ir.Var) bool { return v.Name == name }); i >= 0 {
			return owner, owner.Decl.Fields[i]
		}
	}
	return nil, nil
}

// embedded lists the fields of a type whose members count as its own.
func (m *Machine) embedded(c *Class) (fields []*ir.Var) {
	if owner := m.fieldsOf(c); owner != nil {
		fields = slices.DeleteFunc(slices.Clone(owner.Decl.Fields), func(v *ir.Var) bool { return v.Flags&ir.Embedded == 0 })
	}
	return fields
}

// structMember finds a field or method, which may be that of an embedded value. The result may be missing.
func (m *Machine) structMember(o *Object, name string) Value {
	return m.orElse(o.fields.get(m, name), func() Value {
		if owner, field := m.structField(o.Class, name); field != nil {
			return m.unsetField(o, owner, field)
		}
		if method := o.Class.scope.vars.raw(name); method != (missing{}) {
			return m.bind(method, o, o.Class)
		}
		var unseen Value = missing{}
		for _, field := range m.embedded(o.Class) {
			inner := m.structMember(o, field.Name)
			if found := m.embeddedMember(inner, name); found != (missing{}) {
				return found
			} else if IsUnknown(inner) {
				unseen = m.Attr(inner, name)
			}
		}
		if supplier := o.Class.scope.vars.raw(m.protocol.Missing); supplier != (missing{}) && o.Class.Library() && startsUpper(name) {
			return m.Call(supplier, With(o, name))
		}
		return m.Each(o.fields.get(m, sourceField), func(source Value) Value {
			if source, ok := source.(*Opaque); ok {
				return source.attr(name)
			}
			return unseen
		})
	})
}

func (m *Machine) embeddedMember(inner Value, name string) (found Value) {
	if found = (missing{}); m.frame.depth < maxDepth { // A value may embed itself.
		m.inScope(m.frame.scope, m.frame.line, func() {
			found = m.Each(inner, func(inner Value) Value {
				if _, unseen := inner.(*External); unseen || inner == (Nil{}) {
					return missing{}
				}
				return m.lookup(inner, name)
			})
		})
	}
	return found
}

// unsetField is a field that no code has set: what a library has filled it with, or its zero.
func (m *Machine) unsetField(o *Object, owner *Class, field *ir.Var) Value {
	s := m.shapeOf(owner.scope.parent, field.Type)
	return m.Each(o.fields.get(m, sourceField), func(source Value) Value {
		filler, filled := source.(*Opaque)
		if filled && filler.Taint != FromSetup {
			if field.Flags&ir.Embedded != 0 {
				return m.asPart(filler, s)
			}
			v := filler.attr(field.Name)
			m.classify(v, s)
			return v
		}
		if !filled && (s.pointer || s.fields == nil && s.unseen == nil) {
			return Nil{}
		}
		var v Value
		keep := func() {
			pc := m.pc
			if m.pc = o.fields.born; filled {
				v = m.configuredField(filler, field, s)
			} else {
				v = m.zero(s)
			}
			if m.pc = pc; o.fields.find(field.Name) < 0 {
				o.fields.put(m, field.Name, v)
			}
		}
		if o.fields.epoch == 0 && m.InRequest() {
			m.Setup(keep)
		} else {
			keep()
		}
		return v
	})
}

// asPart sees an unknown value as one of the types that its own embeds.
func (m *Machine) asPart(whole *Opaque, s shape) Value {
	if s.fields == nil {
		part := *whole
		part.class = nil
		return &part
	}
	part := m.NewObject(s.named)
	part.taint = whole.Taint
	part.fields.put(m, sourceField, whole)
	return part
}

// storeInStruct stores into a field that an embedded value declares, and otherwise only notes what the struct now derives from.
func (m *Machine) storeInStruct(o *Object, name string, v Value) (stored bool) {
	if o.fields.epoch != 0 && !o.Class.Library() && !m.isExchange(v) {
		o.taint |= m.taintOf(v, 0) &^ FromSetup
	}
	if _, field := m.structField(o.Class, name); field != nil {
		return false
	}
	for _, field := range m.embedded(o.Class) {
		if inner, ok := m.structMember(o, field.Name).(*Object); ok && inner != o {
			if _, declared := m.structField(inner.Class, name); declared != nil {
				m.SetAttr(inner, name, v)
				return true
			}
		}
	}
	return false
}

// classify gives unknown values the methods of the type that they are declared with.
func (m *Machine) classify(v Value, s shape) {
	if s.named == nil || s.named.Decl.Flags&ir.Interface != 0 {
		return
	}
	alts := []Alt{{logic.True, v}}
	if choice, ok := v.(*Choice); ok {
		alts = choice.Alts
	}
	for _, alt := range alts {
		if o, ok := alt.Value.(*Opaque); ok && o.class == nil && o.failure == noFailure && (!s.named.Library() || o.Taint == FromSetup && !m.InRequest()) {
			o.class = s.named
		}
	}
}

// typedMember finds a method or a typed field of an unknown value whose type is known.
func (m *Machine) typedMember(o *Opaque, name string) Value {
	if o.class.Library() {
		return missing{}
	}
	if method := o.class.scope.vars.raw(name); method != (missing{}) {
		return m.bind(method, o, o.class)
	}
	if owner, field := m.structField(o.class, name); field != nil {
		v := o.attr(name)
		m.classify(v, m.shapeOf(owner.scope.parent, field.Type))
		return v
	}
	for _, field := range m.embedded(o.class) {
		if s := m.shapeOf(m.fieldsOf(o.class).scope.parent, field.Type); s.fields != nil && s.named.scope.vars.find(name) >= 0 {
			return m.bind(s.named.scope.vars.raw(name), m.asPart(o, s), s.named)
		}
	}
	return missing{}
}

// namedMethod finds the method of a value that does not carry its type, if the types of its kind have just one of that name.
func (m *Machine) namedMethod(v Value, name string) Value {
	if fn, ok := v.(*Func); ok && fn.kind != nil {
		return m.bind(fn.kind.scope.vars.raw(name), fn, fn.kind)
	}
	kind := kindOf(v)
	switch v := v.(type) {
	case *Func, *Bound:
		kind = "func"
	case *Opaque:
		if v.class != nil || m.grantKind(v.Name) == Trait || v.Taint&FromCaller == 0 {
			return missing{}
		}
	}
	var found []*Func
	for _, method := range m.methods[name] {
		s := m.shapeOfClass(method.Class())
		switch {
		case v == (Nil{}) && !method.Library(), s.node != nil && (kind == "opaque" && !method.Library() || kind == cmp.Or(m.kind(s), s.node.Text)):
			found = append(found, method)
		}
	}
	if len(found) == 1 || len(found) > 1 && kind == "func" {
		return &Bound{Receiver: v, Func: found[max(0, slices.IndexFunc(found, (*Func).Library))]}
	}
	return missing{}
}

// invokeOnAbsent calls a method on a pointer that may be nil, which the method itself may allow for. It returns nil for any other receiver.
func (m *Machine) invokeOnAbsent(receiver Value, name string, args Args) Value {
	choice, ok := receiver.(*Choice)
	if !ok || !slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return alt.Value == Nil{} }) {
		return nil
	}
	for _, alt := range choice.Alts {
		method, _ := m.namedMethod(Nil{}, name).(*Bound)
		if c := classOf(alt.Value); c != nil {
			method, _ = m.bind(c.scope.vars.raw(name), Nil{}, c).(*Bound)
		}
		if method != nil {
			return m.Call(method.Func, args.prepend(receiver))
		}
	}
	return nil
}

// convert gives a value a named type.
func (m *Machine) convert(v Value, c *Class) Value {
	return m.Each(v, func(v Value) Value {
		m.classify(v, m.shapeOfClass(c))
		if len(c.scope.vars.keys) == 0 || c.Library() {
			return v
		}
		if fn, ok := v.(*Func); ok {
			converted := *fn
			converted.kind = c
			return &converted
		}
		return v
	})
}

// passAs readies an argument for a parameter: a struct that is passed by value is copied.
func (m *Machine) passAs(v Value, scope *Scope, param *ir.Var) Value {
	if param.Type == nil || param.Gather != ir.One || scope.file.Library {
		return v
	}
	switch v := v.(type) {
	case *Object:
		if param.Type.Op != ir.Deref && m.shapeOf(scope, param.Type).fields != nil && v.Constant == "" {
			return m.copyStruct(v)
		}
	case *Opaque, *Choice:
		m.classify(v, m.shapeOf(scope, param.Type))
		return m.conform(v, param.Type)
	}
	return v
}

func (m *Machine) copyStruct(o *Object) Value {
	if o.Class.Library() || m.Routes(o) {
		return o
	}
	copied := m.NewObject(o.Class)
	copied.Site, copied.taint = o.Site, o.taint
	for i, name := range o.fields.keys {
		copied.fields.put(m, name, o.fields.values[i])
	}
	return copied
}
