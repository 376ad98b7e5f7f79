package eval

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file serves the declared languages that have properties, optional parameters, extension methods and types in parts.

type extending struct {
	extensible bool
	// extensions holds the extension methods of each name, and ran the functions that set-up code has called.
	extensions map[string][]*Func
	ran        map[*ir.Func]bool
}

// accepts reports whether a function takes the arguments, of which some may be named and some left to their defaults.
func accepts(fn *Func, args Args) bool {
	given := len(args.Positional)
	for _, p := range fn.Decl.Params {
		named := slices.ContainsFunc(args.Named, func(n Named) bool { return n.Name == p.Name })
		switch {
		case p.Gather == ir.RestPositional:
			given = 0
		case p.Gather == ir.One && given > 0:
			given--
		case !named && p.Value == nil:
			return false
		}
	}
	return given == 0
}

// callExtension calls an extension method, or returns nil if none fits. A function that the scanned code gives a receiver is one too.
func (m *Machine) callExtension(receiver Value, name string, args Args) Value {
	if _, isType := receiver.(*Class); !m.extensible || isType {
		return nil
	} else if _, isType := receiver.(*External); isType {
		return nil
	}
	if fn := m.extensionFor(receiver, name, args, 0); fn != nil {
		if result := m.callFunc(fn, m.instanceFor(fn), args.prepend(receiver)); result != (missing{}) {
			return result
		}
	}
	return nil
}

// extensionOnAbsent finds the scanned code's extension method for a receiver that may be absent, which it may allow for. Otherwise it returns nil.
func (m *Machine) extensionOnAbsent(receiver Value, name string, args Args) (fn *Func) {
	choice, mixed := receiver.(*Choice)
	if !mixed || !m.extensible || m.hasDialect() || !mayBe(receiver, func(v Value) bool { return v == Nil{} }) {
		return nil
	}
	for _, alt := range choice.Alts {
		if alt.Value == (Nil{}) {
			continue
		}
		if fn = m.extensionFor(alt.Value, name, args, 0); fn == nil || fn.Library() || m.hasMethod(alt.Value, name, args) {
			return nil
		}
	}
	return fn
}

// extensionFor finds an extension method or, if getter is that flag, an extension property.
func (m *Machine) extensionFor(receiver Value, name string, args Args, getter ir.Flags) *Func {
	return m.bestFit(slices.DeleteFunc(m.nearestFirst(m.extensionsNamed(name)), func(fn *Func) bool {
		// A summary's own calls mean its own methods.
		return fn.Decl.Flags&(ir.Extension|ir.Getter) != ir.Extension|getter || m.frame.scope.file.Library && !fn.Library() || !m.mayExtend(fn, receiver)
	}), args.prepend(receiver))
}

// yieldsToExtension reports whether an argument shows that the scanned code means an extension method
// of its own, and not the summary's method of that name, whose parameters take anything.
func (m *Machine) yieldsToExtension(method *Func, name string, args Args) bool {
	return m.extensible && method.Library() && !m.frame.scope.file.Library && slices.ContainsFunc(m.extensionsNamed(name), func(fn *Func) bool {
		if fn.Library() || fn.Decl.Flags&ir.Extension == 0 || !accepts(fn, args.prepend(Nil{})) {
			return false
		}
		for i, arg := range args.Positional[:min(len(args.Positional), len(fn.Decl.Params)-1)] {
			if method.scope.file.Dialect && i < len(method.Decl.Params) && m.fit(method, method.Decl.Params[i], arg) < 0 {
				return true
			}
			if kindOf(arg) == "object" && !isFunction(arg) && m.fit(fn, fn.Decl.Params[i+1], arg) > 0 {
				return true
			}
		}
		return false
	})
}

func (m *Machine) extensionsNamed(name string) []*Func {
	found, ok := m.extensions[name]
	if !ok {
		for _, file := range m.Program.Extensions(name) {
			for _, class := range m.ClassesOf(file) {
				found = append(found, class.Overloads(name)...)
			}
		}
		m.extensions[name] = found
	}
	return found
}

// mayExtend is false if a receiver is surely not of the type that a method extends.
func (m *Machine) mayExtend(fn *Func, receiver Value) bool {
	param := fn.Decl.Params[0]
	class, declared := m.TypeIn(fn.scope, param.Type).(*Class)
	if o, ok := receiver.(*Object); ok && declared {
		return m.Extends(o.Class, class.Name) || m.open(o.Class) && class.Library()
	}
	return m.fit(fn, param, receiver) >= 0
}

// methodValue is a method that is named and not called, or missing.
func (m *Machine) methodValue(receiver Value, class *Class, name string) Value {
	for _, owner := range m.Order(class) {
		if overloads := owner.Overloads(name); m.extensible && len(overloads) > 0 && overloads[0].Decl.Flags&ir.Constructor == 0 {
			if len(overloads) > 1 {
				return &Bound{Receiver: cmp.Or(receiver, Value(owner)), Name: name}
			} else if overloads[0].Decl.Flags&ir.Static != 0 {
				return overloads[0]
			}
			return &Bound{Receiver: receiver, Func: overloads[0]}
		}
	}
	return missing{}
}

// holdsFunction reports whether a bare name that is called is a variable or a field, and no method.
func (m *Machine) holdsFunction(scope *Scope, name string) bool {
	if holder := scope.holder(name); holder != nil && !holder.classBody {
		return !m.hasDialect() || mayBe(m.force(holder.vars.raw(name)), func(v Value) bool { return isFunction(v) || IsUnknown(v) && len(m.extensionsNamed(name)) == 0 })
	}
	return m.fieldOwner(scope, name) != nil && m.methodValue(nil, scope.class, name) == (missing{})
}

// hasDialect is true of the language in which a variable and a function may share a name, and types differ by name alone.
func (m *Machine) hasDialect() bool { return m.Program.Language.Dialect != nil }

// genericType finds the class that has as many type parameters as a type is written with, or returns nil.
func (m *Machine) genericType(scope *Scope, typ *ir.Node) Value {
	if !m.extensible || len(typ.List) == 0 || m.hasDialect() {
		return nil
	}
	class, _ := m.TypeNamed(scope, ir.GenericName(typ.Text, len(typ.List))).(*Class)
	if class == nil {
		return nil
	}
	return class
}

// typeEndingIn finds a type by the end of its name, where its imports or its namespace led to none.
func (m *Machine) typeEndingIn(name string) Value {
	own := m.Program.OwnAs(name)
	for _, candidate := range m.Program.Language.TypeCandidates(&m.Program.Everywhere, name) {
		if slices.Contains(own, candidate) {
			return m.Symbol(candidate)
		}
	}
	if known := m.Program.KnownAs(program.SimpleName(name)); len(known) > 0 {
		return m.Symbol(known[0])
	} else if len(own) == 1 {
		return m.Symbol(own[0])
	}
	return nil
}

// otherParts lists the other declarations of a class that is declared in parts. They stand first among its bases.
func (m *Machine) otherParts(c *Class) (parts []*Class) {
	if c.Decl.Flags&ir.Partial == 0 || c.Outer != nil || m.topLevel(c.Name) != c {
		return nil
	}
	for _, file := range m.Program.Parts(c.Name) {
		for _, part := range m.ClassesOf(m.Program.Load(file)) {
			if part != c && part.Name == c.Name {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// computed runs a property that has code of its own.
func (m *Machine) computed(owner *Class, this Value, field *ir.Var) Value {
	if m.frame.depth > maxDepth {
		return m.Unknown(field.Name, this)
	}
	return m.initial(owner, this, field)
}

// storeProperty calls the code that a property is stored by, and reports whether it has any.
func (m *Machine) storeProperty(o *Object, name string, v Value) bool {
	if !m.extensible || m.frame.scope.fn != nil && m.frame.scope.fn.Decl.Name == ir.Setter+name && m.frame.scope.this == Value(o) {
		return false
	}
	fn := m.overload(o.Class, nil, ir.Setter+name, With(v))
	if fn != nil {
		m.callFunc(fn, o, With(v))
	}
	return fn != nil
}

// fillOutputs gives a result to the arguments that unseen code fills.
func (m *Machine) fillOutputs(args Args, result *Opaque) {
	for _, v := range args.all() {
		if fn, ok := v.(*Func); ok && fn.Decl.Flags&ir.Output != 0 {
			m.callFunc(fn, nil, With(result))
		}
	}
}

// isFinishedSetUp reports whether a stored flag says that the first run's set-up is done, which it is taken to be.
func (m *Machine) isFinishedSetUp(o *Opaque) bool {
	name := program.SimpleName(o.Name)
	if !m.extensible || o.Taint&^FromSetup != 0 || !m.words.Is(framework.ModeOn, name) {
		return false
	}
	m.Program.Log.Once(matrix.Assumed, m.Site(), "The stored setting %s is taken to be on, as it is once the application is set up.", name)
	return true
}

// isPattern tests a value against a name that may be a type or a constant.
func (m *Machine) isPattern(v, pattern Value) Value {
	_, isExternal := pattern.(*External)
	_, shouted := m.Label(pattern)
	if !m.extensible || kindOf(pattern) == "class" || isExternal && !shouted {
		return m.instanceOf(v, pattern)
	}
	return Bool(m.Equal(v, pattern))
}
