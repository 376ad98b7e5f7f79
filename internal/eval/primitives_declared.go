package eval

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
)

// attributeSuffix may be left off the name of an attribute's class.
const attributeSuffix = "Attribute"

// These primitives let a summary find, make and call what a declared language's code declares, as a host does by reflection.
func declaredPrimitives() map[string]Primitive {
	return map[string]Primitive{
		// classesMatching lists the classes of the files whose text matches a regular expression.
		"classesMatching": each(func(m *Machine, a Args) Value {
			pattern := compileRegex(a.arg(0))
			if pattern == nil {
				return nil
			}
			return listOf(m, m.classesIn(m.Program.Containing(m.Program.Paths, program.Matching(pattern))))
		}),
		"functionsCalling": each(functionsCalling),
		// extensionsOf lists the service's functions that extend a class.
		"extensionsOf": onClass(func(m *Machine, c *Class, _ Args) Value {
			found := m.NewList()
			for _, class := range m.classesIn(m.Program.Containing(m.Program.Paths, func(text []byte) bool { return bytes.Contains(text, []byte(c.Decl.Name+".")) })) {
				for _, fn := range class.Methods() {
					if fn.Decl.Flags&(ir.Extension|ir.Getter) == ir.Extension && m.TypeIn(fn.scope, fn.Decl.Params[0].Type) == Value(c) {
						m.push(found, fn)
					}
				}
			}
			return found
		}),
		// classAnnotation is the first annotation on a class whose simple name matches a regular expression, or Nil.
		"classAnnotation": onClass(func(m *Machine, c *Class, a Args) Value {
			pattern := compileRegex("^(?:" + a.Text(1) + ")$")
			for _, written := range m.Annotations(c, c.Decl.Annotations) {
				if pattern != nil && pattern.MatchString(program.SimpleName(written.Type)) {
					return written
				}
			}
			return Nil{}
		}),
		"hasRun":        each(func(m *Machine, a Args) Value { fn := funcOf(a.arg(0)); return BoolOf(fn != nil && m.ran[fn.Decl]) }),
		"descendants":   onClass(func(m *Machine, c *Class, _ Args) Value { return listOf(m, m.descendants(c)) }),
		"publicMethods": onClass(publicMethods),
		"methodsNamed": onClass(func(m *Machine, c *Class, a Args) Value {
			var found []*Func
			for _, owner := range m.Order(c) {
				found = append(found, owner.Overloads(a.Text(1))...)
			}
			return listOf(m, slices.DeleteFunc(found, func(fn *Func) bool { return fn.Decl.Body == nil || fn.Library() }))
		}),
		"isPublic": onClass(func(m *Machine, c *Class, _ Args) Value {
			return BoolOf(c.Outer == nil && slices.ContainsFunc(m.Order(c), func(part *Class) bool { return part.Name == c.Name && part.Decl.Flags&ir.Public != 0 }))
		}),
		// collaborator stands for an object that exists but whose code is not known.
		"collaborator": each(func(m *Machine, a Args) Value { return m.Collaborator(a.Text(0), nil) }),
		// callsBase tells whether a method calls the one that it overrides.
		"callsBase": each(func(_ *Machine, a Args) Value {
			fn := funcOf(a.arg(0))
			return BoolOf(fn != nil && fn.Decl.Body.Holds(func(n *ir.Node) bool { return n.Op == ir.Attr && n.A.Op == ir.Super && n.Text == fn.Decl.Name }))
		}),
		"classAround": each(func(_ *Machine, a Args) Value {
			if fn := funcOf(a.arg(0)); fn != nil && fn.Class() != nil {
				return fn.Class()
			}
			return Nil{}
		}),
		"attributeObjects": each(func(m *Machine, a Args) Value {
			if class, ok := a.At(0).(*Class); ok {
				return m.attributeObjects(class.scope, class.Decl.Annotations)
			} else if fn := funcOf(a.arg(0)); fn != nil {
				return m.attributeObjects(fn.scope, fn.Decl.Annotations)
			}
			return m.NewList()
		}),
		// parameterFacts lists the name, the type and the attributes of each parameter of a function, or of a class's longest constructor.
		"parameterFacts": each(func(m *Machine, a Args) Value {
			list, fn := m.NewList(), funcOf(a.arg(0))
			if class, ok := a.At(0).(*Class); ok {
				fn = m.longestConstructor(class)
			}
			for i := 0; fn != nil && i < len(fn.Decl.Params); i++ {
				if p := fn.Decl.Params[i]; p.Gather == ir.One {
					var typ Value = Nil{}
					if p.Type != nil {
						typ = m.TypeIn(fn.scope, p.Type)
					}
					m.push(list, m.NewList(p.Name, typ, m.attributeObjects(fn.scope, p.Annotations)))
				}
			}
			return list
		}),
		// makeWith is makeWith(class, arguments), and callWith is callWith(function, receiver, arguments).
		"makeWith": onClass(func(m *Machine, c *Class, a Args) Value {
			o, owner, constructor := m.NewObject(c), c, m.longestConstructor(c)
			if constructor != nil {
				owner = constructor.Class()
			}
			m.Construct(o, owner, constructor, m.listed(a.arg(1)))
			return o
		}),
		"callWith": whole(func(m *Machine, a Args) Value {
			return m.Each(a.arg(0), func(callee Value) Value {
				if fn, ok := callee.(*Func); ok && fn.Decl.Name != "" {
					callee = &Bound{Receiver: a.arg(1), Func: fn}
				}
				return m.Call(callee, m.listed(a.arg(2)))
			})
		}),
	}
}

func listOf[T any](m *Machine, values []T) *List {
	list := m.NewList()
	for _, v := range values {
		m.push(list, v)
	}
	return list
}

// listed makes arguments of a list, and leaves those that are computed on first use as they are.
func (m *Machine) listed(list Value) (args Args) {
	for _, item := range m.items(list) {
		args.Positional = append(args.Positional, one(item.Value))
	}
	return args
}

// classesIn lists each class once, however many parts it has.
func (m *Machine) classesIn(paths []string) (classes []*Class) {
	for _, file := range m.Program.LoadAll(paths) {
		for _, class := range m.ClassesOf(file) {
			if class.Decl.Flags&ir.Partial != 0 && class.Outer == nil && m.topLevel(class.Name) != nil {
				class = m.topLevel(class.Name)
			}
			if !slices.Contains(classes, class) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// descendants lists the service's classes that derive from a type and can be made.
func (m *Machine) descendants(base *Class) (found []*Class) {
	seen := []*Class{base}
	for i := 0; i < len(seen); i++ {
		name, _, _ := strings.Cut(seen[i].Decl.Name, "`")
		for _, class := range m.classesIn(m.Program.Extending(name)) {
			if !slices.Contains(seen, class) && m.Extends(class, base.Name) {
				if seen = append(seen, class); class.Decl.Flags&(ir.Abstract|ir.Interface) == 0 {
					found = append(found, class)
				}
			}
		}
	}
	return found
}

// functionsCalling lists the service's methods that call one whose name matches a regular expression.
// A second one, if it is given, picks the files that are looked into.
func functionsCalling(m *Machine, a Args) Value {
	name, mention, found := compileRegex("^(?:"+a.Text(0)+")$"), compileRegex(cmp.Or(a.Text(1), a.Text(0))), m.NewList()
	if name == nil || mention == nil {
		return nil
	}
	calls := func(n *ir.Node) bool {
		return n.Op == ir.Call && name.MatchString(n.A.Text) || n.Op == ir.MethodRef && name.MatchString(n.Text)
	}
	for _, file := range m.Program.LoadAll(m.Program.Containing(m.Program.Paths, program.Matching(mention))) {
		for _, class := range m.ClassesOf(file) {
			for _, fn := range class.Methods() {
				if fn.Decl.Body.Holds(calls) {
					m.push(found, fn)
				}
			}
		}
	}
	return found
}

// publicMethods lists the public instance methods that the service's code gives a class. Each is a list of the method and those that it overrides.
func publicMethods(m *Machine, c *Class, _ Args) Value {
	var chains [][]*Func
	for _, owner := range m.Order(c) {
		for _, fn := range owner.Methods() {
			if flags := fn.Decl.Flags; flags&(ir.Static|ir.Constructor) != 0 || flags&(ir.Public|ir.Damaged) == 0 || owner.Decl.Flags&ir.Interface != 0 || strings.HasPrefix(fn.Decl.Name, ir.Setter) {
				continue
			}
			if i := slices.IndexFunc(chains, func(chain []*Func) bool { return overrides(chain[len(chain)-1], fn) }); i >= 0 {
				chains[i] = append(chains[i], fn)
			} else if !fn.Library() {
				chains = append(chains, []*Func{fn})
			}
		}
	}
	list := m.NewList()
	for _, chain := range chains {
		m.push(list, listOf(m, chain))
	}
	return list
}

func overrides(fn, base *Func) bool {
	return fn.Decl.Flags&ir.Override != 0 && fn.Class() != base.Class() && fn.Decl.Name == base.Decl.Name && len(fn.Decl.Params) == len(base.Decl.Params)
}

func (m *Machine) longestConstructor(c *Class) (longest *Func) {
	for _, part := range m.Order(c) {
		for _, fn := range part.Constructors() {
			if part.Name == c.Name && (longest == nil || len(fn.Decl.Params) > len(longest.Decl.Params)) {
				longest = fn
			}
		}
	}
	return longest
}

// attributeObjects makes an instance of each attribute. One whose class cannot be seen is an unknown value with its name.
func (m *Machine) attributeObjects(scope *Scope, attributes []*ir.Annotation) *List {
	list := m.NewList()
	for _, a := range attributes {
		m.inScope(m.newScope(scope), a.Line, func() {
			typ := &ir.Node{Op: ir.Type, Text: strings.TrimSuffix(a.Name, attributeSuffix) + attributeSuffix}
			var args Args
			var properties []Named
			for _, arg := range a.Args {
				switch property, isProperty := strings.CutSuffix(arg.Text, "="); {
				case isProperty:
					properties = append(properties, Named{property, m.Eval(arg.A)})
				case strings.HasPrefix(arg.Text, ir.TypeArgument):
					typ.List, args.Positional = append(typ.List, arg.A), append(args.Positional, m.Eval(arg.A))
				case arg.Text != "":
					args.Named = append(args.Named, Named{arg.Text, m.Eval(arg.A)})
				default:
					args.Positional = append(args.Positional, m.Eval(arg.A))
				}
			}
			class, known := m.TypeIn(scope, typ).(*Class)
			if !known {
				class, known = m.TypeNamed(scope, a.Name).(*Class)
			}
			if !known {
				m.push(list, m.Unknown(program.SimpleName(a.Name)))
				return
			}
			if !class.Library() {
				args.Positional = args.Positional[:len(args.Positional)-len(typ.List)]
			}
			made := m.Instantiate(class, args)
			for _, property := range properties {
				m.SetAttr(made, property.Name, property.Value)
			}
			m.push(list, made)
		})
	}
	return list
}
