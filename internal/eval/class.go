package eval

import (
	"regexp"
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// Members by which a summary's class tells the interpreter what it is.
const (
	// anonymousMark is on the object that stands for no user. It lacks every member that it does not declare.
	anonymousMark = "whocan_anonymous"
	// requestMark is on the request itself.
	requestMark = "whocan_request"
	// contextMark is on an object that goes along with the request, and selects nothing in a query.
	contextMark = "whocan_context"
	// enumMark is on the base of enumerations.
	enumMark = "whocan_enum"
	// escapeHook is the method that is called when an instance is passed to unknown code.
	escapeHook = "whocan_escaped"
	// missingHook is the method that is called, with a name and arguments, for methods that a class lacks.
	missingHook = "whocan_missing"
	// storeHook is the method that is given each name and value that is stored in an instance, and returns what to store.
	storeHook = "whocan_stores"
	// labelHook is the method by which an instance gives the text that it stands for.
	labelHook = "whocan_label"
	// columnHook is the method of a model's field that gives its default, by name, in a record of settings.
	columnHook = "whocan_default"
	// equalsHook is the method that is given whatever an instance is compared with, and isHook the one that is given the name of a type that it is tested for.
	equalsHook, isHook = "whocan_equals", "whocan_is"
	// emptyMark is on a class whose instances are collections with nothing in them.
	emptyMark = "whocan_empty"
)

// A Class is a class of the scanned code or of a summary, or a stand-in for one that is unseen.
type Class struct {
	// Name is qualified by the class's package or module.
	Name string
	Decl *ir.Class
	// Outer is the class that this one is nested in.
	Outer *Class
	// Unseen is true of a stand-in, which may have any member.
	Unseen bool
	// Decorators names the library decorators without a summary that were applied to the class.
	Decorators []string

	// scope holds the attributes or static fields.
	scope   *Scope
	bases   []*Class
	order   []*Class
	methods map[string][]*Func
	started bool
	// embedded holds the embedded fields of a struct, once they have been asked for.
	embedded []*ir.Var
}

// Library reports whether the class is not part of the scanned code.
func (c *Class) Library() bool { return c.scope.file.Library }

// Scope is where the names in the class's declaration are resolved.
func (c *Class) Scope() *Scope { return c.scope }

// File is the file that declares the class.
func (c *Class) File() *ir.File { return c.scope.file }

// At is a line of the class's file.
func (c *Class) At(line int32) matrix.Location { return c.scope.at(line) }

// Methods lists the methods that a class of a declared language declares itself.
func (c *Class) Methods() []*Func {
	if c.methods == nil {
		c.methods = map[string][]*Func{}
		for _, decl := range c.Decl.Methods {
			fn := &Func{Decl: decl, scope: c.scope, Site: c.At(decl.Line)}
			c.methods[decl.Name] = append(c.methods[decl.Name], fn)
			c.methods[""] = append(c.methods[""], fn)
		}
	}
	return c.methods[""]
}

// Overloads lists the methods of one name that a class declares itself.
func (c *Class) Overloads(name string) []*Func {
	if c.Methods(); name == "" {
		return nil
	}
	return c.methods[name]
}

// standIn makes the class that an undeclared base stands for.
func (m *Machine) standIn(base Value) *Class {
	e, named := base.(*External)
	if named && e.class != nil {
		return e.class
	}
	name := "a computed base class"
	if o, ok := asOpaque(base); ok {
		name = o.Name
	}
	c := &Class{Name: name, Decl: &ir.Class{Name: program.SimpleName(name)}, Unseen: true, scope: &Scope{file: &ir.File{Library: true}}}
	c.scope.class = c
	if named {
		e.class = c
	}
	for _, rule := range m.Profile.UnseenBases {
		if matched, _ := regexp.MatchString(rule.Pattern, name); matched {
			if parent, ok := m.Symbol(rule.Class).(*Class); ok {
				c.bases = []*Class{parent}
				break
			}
		}
	}
	return c
}

// AsClass returns a class, or the stand-in for an undeclared one.
func (m *Machine) AsClass(v Value) *Class {
	switch v := v.(type) {
	case *Class:
		return v
	case *Module:
		if class, ok := m.defaultExport(v).(*Class); ok {
			return class
		}
	case *Builtin:
		return m.standIn(&Opaque{Name: v.Symbol})
	}
	return m.standIn(v)
}

// Order is a class's method resolution order, itself first.
func (m *Machine) Order(c *Class) []*Class {
	if m.messages {
		return m.ancestors(c)
	}
	if c.order != nil {
		return c.order
	}
	c.order = []*Class{c} // Ends a cycle of inheritance.
	if m.declared {
		c.bases = append(c.bases, m.otherParts(c)...)
		for _, base := range c.Decl.Bases {
			c.bases = append(c.bases, m.AsClass(m.TypeIn(c.scope.parent, base)))
		}
	}
	lists := make([][]*Class, 0, len(c.bases)+1)
	for _, base := range c.bases {
		lists = append(lists, m.Order(base))
	}
	order := linearise(c, append(lists, c.bases))
	if m.declared {
		// Every class comes before any interface, whose methods are only defaults.
		slices.SortStableFunc(order[1:], func(a, b *Class) int { return int(a.Decl.Flags&ir.Interface) - int(b.Decl.Flags&ir.Interface) })
	}
	c.order = order
	return order
}

// linearise is the C3 merge. Where no order is consistent, it takes the first head.
func linearise(c *Class, lists [][]*Class) []*Class {
	order := []*Class{c}
	for {
		lists = slices.DeleteFunc(lists, func(l []*Class) bool { return len(l) == 0 })
		if len(lists) == 0 {
			return order
		}
		free := slices.IndexFunc(lists, func(l []*Class) bool {
			return !slices.ContainsFunc(lists, func(other []*Class) bool { return slices.Contains(other[1:], l[0]) })
		})
		next := lists[max(free, 0)][0]
		if !slices.Contains(order, next) {
			order = append(order, next)
		}
		for i, l := range lists {
			if l[0] == next {
				lists[i] = l[1:]
			}
		}
	}
}

// orderAfter is the part of a class's order that follows another class, or all of it if that is nil.
func (m *Machine) orderAfter(c, after *Class) []*Class {
	order := m.Order(c)
	return order[slices.Index(order, after)+1:]
}

// Extends reports whether a class is, or derives from, the class with a qualified name.
func (m *Machine) Extends(c *Class, name string) bool {
	return slices.ContainsFunc(m.Order(c), func(base *Class) bool { return base.Name == name })
}

// HasDamage reports whether a syntax error may have cost a class, or one that it derives from, a member.
func (m *Machine) HasDamage(c *Class) bool {
	return slices.ContainsFunc(m.Order(c), func(base *Class) bool { return base.Decl.Flags&ir.Damaged != 0 })
}

func (m *Machine) open(c *Class) bool {
	return slices.ContainsFunc(m.Order(c), func(base *Class) bool { return base.Unseen })
}

// marked reports whether a value is an instance of a class that a summary has marked.
func (m *Machine) marked(v Value, mark string) bool {
	o, ok := v.(*Object)
	return ok && m.classMarked(o.Class, mark)
}

// mayBeMarked is marked for any of a value's alternatives.
func (m *Machine) mayBeMarked(v Value, mark string) bool {
	return mayBe(v, func(alt Value) bool { return m.marked(alt, mark) })
}

func (m *Machine) classMarked(class *Class, mark string) bool {
	return slices.ContainsFunc(m.Order(class), func(c *Class) bool {
		return c.Library() && (c.scope.vars.find(mark) >= 0 || len(c.Overloads(mark)) > 0)
	})
}

// defineClass runs the definition of a class in a dynamic language.
func (m *Machine) defineClass(decl *ir.Class) *Class {
	outer := m.frame.scope
	c := &Class{Name: outer.module.Name + "." + decl.Name, Decl: decl, scope: m.newScope(outer)}
	c.scope.class, c.scope.classBody = c, true
	bases := m.arguments(decl.Bases)
	for _, base := range bases.Positional {
		c.bases = append(c.bases, m.AsClass(base))
	}
	if bases.Rest != nil {
		c.bases = append(c.bases, m.standIn(bases.Rest))
	}
	m.inScope(c.scope, decl.Line, func() { m.execAll(decl.Body) })
	return c
}

// NewObject makes an instance and runs nothing.
func (m *Machine) NewObject(c *Class) *Object {
	return &Object{Class: c, Site: m.Site(), fields: newTable[string](m)}
}

// Instantiate makes an instance and initialises it.
func (m *Machine) Instantiate(c *Class, args Args) *Object {
	o := m.NewObject(c)
	if m.InRequest() {
		for _, v := range args.all() {
			o.taint |= m.taintOf(v, 0) &^ FromSetup
		}
	}
	if m.declared {
		m.Construct(o, c, m.constructor(c, args), args)
	} else if init := m.classAttr(m.Order(c), m.protocol.Init); init != (missing{}) {
		m.Call(m.bind(init, o, c), args)
	} else {
		// A generated initialiser takes the declared fields, in order or by name.
		for i, field := range c.Decl.Fields[:min(len(c.Decl.Fields), len(args.Positional))] {
			o.fields.put(m, field.Name, args.At(i))
		}
		for _, n := range args.Named {
			o.fields.put(m, n.Name, n.Value)
		}
		for i := 0; args.Rest != nil && i < len(m.Order(c)); i++ {
			for _, field := range m.Order(c)[i].Decl.Fields {
				if o.fields.find(field.Name) < 0 {
					o.fields.put(m, field.Name, args.Rest.attr(field.Name))
				}
			}
		}
	}
	return o
}

// instanceOf is the condition under which a value is of a type, or of any in a list of types.
func (m *Machine) instanceOf(v, typ Value) Bool {
	if list, ok := typ.(*List); ok {
		is := False
		for _, item := range list.Items {
			is = m.or(is, m.instanceOf(v, item.Value))
		}
		return is
	}
	name := typeName(typ)
	kind := m.protocol.Kinds[program.SimpleName(name)]
	switch v := v.(type) {
	case *Object:
		if m.declared && m.marked(v, isHook) && m.Invoke(v, isHook, name) == True {
			return True
		}
		return BoolOf(m.Extends(v.Class, name) || m.isAbstractly(v, name) || kind == "string" && m.marked(v, anonymousMark) && m.marked(v, labelHook))
	case *Opaque:
		class, _ := typ.(*Class)
		switch {
		case m.prototypes && kind == "list" && v.Taint == FromCaller && v.needs == logic.False:
			return BoolOf(!v.identity)
		case v.Text != "" && m.isAbstractly("", name):
			return True
		case v.Text != "" && kind != "":
			return BoolOf(kind == "string")
		case v.class != nil && m.Extends(v.class, name), v.present && v.Name == name:
			return True
		case v.identity && (kind != "" || class != nil && m.classMarked(class, anonymousMark)):
			return False
		}
		return Bool(m.ask(v, namedTest{"is", name}, func() (f logic.Formula) {
			f = m.guess(v)
			if v.needs != logic.False {
				f = m.Logic.And(f, v.needs)
			}
			return f
		}))
	case *External:
		return BoolOf(kind == "class")
	case *Annotation:
		return BoolOf(v.Type == name)
	}
	return BoolOf(kind == kindOf(v) || m.isAbstractly(v, name))
}

func typeName(typ Value) string {
	switch typ := typ.(type) {
	case *Class:
		return typ.Name
	case *Builtin:
		return typ.Symbol
	}
	if o, ok := asOpaque(typ); ok {
		return o.Name
	}
	return ""
}

func (m *Machine) or(a, b Bool) Bool { return Bool(m.Logic.Or(logic.Formula(a), logic.Formula(b))) }
