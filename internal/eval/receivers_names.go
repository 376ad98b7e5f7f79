package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file resolves the names, properties and calls of a dialect.

func capitalised(name string) string {
	return strings.ToUpper(name[:min(1, len(name))]) + name[min(1, len(name)):]
}

// theInstance replaces a class that has only one instance by that.
func (m *Machine) theInstance(v Value) Value {
	if c, ok := v.(*Class); ok {
		if owner, field := m.FieldOf(c, ir.Instance); owner == c && field.Flags&ir.Generated != 0 {
			return m.staticMember(c, ir.Instance)
		}
	}
	return v
}

func (m *Machine) bareName(scope *Scope, name string) Value {
	for _, r := range m.receivers(scope) {
		if mayBe(r, func(r Value) bool { return m.hasProperty(r, name) }) {
			return m.Each(r, func(r Value) Value {
				if v := m.property(r, name); v != nil {
					return v
				}
				return m.Attr(r, name)
			})
		}
	}
	if owner := m.topLevelOwner(name); owner != nil {
		return m.staticMember(owner, name)
	}
	v := m.declaredName(scope, name)
	// What nothing declares may be a property of a receiver that cannot be seen, unless it starts a qualified name.
	if r := m.givenReceiver(scope); r != nil && !startsUpper(name) && mayBeUnknown(r) && IsUnknown(v) && name != primitivesModule {
		return m.Attr(r, name)
	}
	return v
}

func (m *Machine) hasProperty(r Value, name string) bool {
	class, isClass := r.(*Class)
	if o, ok := r.(*Object); ok {
		if class = o.Class; m.getterOf(o, name) != nil {
			return true
		}
	} else if o, ok := r.(*Opaque); ok {
		class = o.class
	}
	if class != nil {
		if _, field := m.FieldOf(class, name); field != nil {
			return !isClass || field.Flags&ir.Static != 0
		}
	}
	return !isClass && m.extensionFor(r, name, Args{}, ir.Getter) != nil
}

func (m *Machine) getterOf(o *Object, name string) *Func {
	if strings.HasPrefix(name, "is") {
		if fn := m.overload(o.Class, nil, name, Args{}); fn != nil && !fn.scope.file.Dialect {
			return fn
		}
	}
	return m.overload(o.Class, nil, "get"+capitalised(name), Args{})
}

// property reads what is no field: an extension, a getter, or a member of a plain value. Otherwise it returns nil.
func (m *Machine) property(owner Value, name string) Value {
	getter := "get" + capitalised(name)
	switch o := owner.(type) {
	case *Class:
		if _, field := m.FieldOf(o, name); field == nil && m.Profile.Methods["class"][getter] != "" {
			return m.invoke(o, getter, Args{})
		} else if o.Decl.Flags&ir.Enum != 0 && m.Profile.Methods["enum"][name] != "" {
			return m.invoke(o, name, Args{})
		}
		return nil
	case *External:
		return m.callMethodPrimitive(o, name, Args{})
	case *Annotation:
		return m.invoke(o, name, Args{})
	case *Object:
		if _, field := m.FieldOf(o.Class, name); field != nil {
			return nil
		} else if fn := m.getterOf(o, name); fn != nil {
			return m.invoke(o, fn.Decl.Name, Args{})
		} else if inner := m.nested(o.Class, name); inner != nil {
			return m.theInstance(inner)
		}
	}
	if fn := m.extensionFor(owner, name, Args{}, ir.Getter); fn != nil {
		return m.callFunc(fn, m.instanceFor(fn), With(owner))
	}
	switch o := owner.(type) {
	case *Opaque:
		if o.class != nil {
			if class, field := m.FieldOf(o.class, name); field != nil && field.Flags&ir.Getter != 0 {
				return m.computed(class, o, field)
			}
		}
		if strings.HasPrefix(name, "is") {
			getter = name
		}
		return m.invoke(o, getter, Args{})
	case *Object:
		if o.Constant != "" && m.Profile.Methods["object"][name] != "" {
			return m.callMethodPrimitive(o, name, Args{})
		} else if o.fields.find(name) < 0 && (m.marked(o, missingHook) || m.Profile.Methods["object"][getter] != "") {
			return m.invoke(o, getter, Args{})
		}
	case *List, *Map, string:
		for _, method := range []string{name, getter} {
			if v := m.callMethodPrimitive(o, method, Args{}); v != nil {
				return v
			}
		}
	}
	return nil
}

// storeInDialect stores a property of a receiver, or one that has a setter. It returns nil for any other assignment.
func (m *Machine) storeInDialect(n *ir.Node) Value {
	scope, name := m.frame.scope, n.A.Text
	setter := "set" + capitalised(name)
	var owner Value
	switch holder := scope.holder(name); {
	case n.Text != "", n.A.Op == ir.Attr && n.A.A.Op == ir.This && isLazy(m.rawOf(n.B)):
		return nil
	case n.A.Op == ir.Attr:
		owner = m.Eval(n.A.A)
	case n.A.Op != ir.Name, holder != nil && !holder.classBody:
		return nil
	default:
		around := m.receivers(scope)
		if i := slices.IndexFunc(around, func(r Value) bool { return m.hasProperty(r, name) || m.hasMethod(r, setter, With(Nil{})) }); i >= 0 {
			owner = around[i]
		} else if class := m.topLevelOwner(name); class != nil {
			owner = class
		} else if owner = m.givenReceiver(scope); owner == nil {
			return nil
		}
	}
	v := m.Eval(n.B)
	return m.Each(owner, func(owner Value) Value {
		_, unseen := owner.(*Opaque)
		if o, ok := owner.(*Object); ok {
			_, field := m.FieldOf(o.Class, name)
			unseen = field == nil
		}
		if unseen {
			m.invoke(owner, setter, With(v))
		} else {
			m.SetAttr(owner, name, v)
		}
		return Nil{}
	})
}

// rawOf is the value of a local variable as it is stored, or nil.
func (m *Machine) rawOf(n *ir.Node) Value {
	if holder := m.frame.scope.holder(n.Text); holder != nil && !holder.classBody && (n.Op == ir.Name || n.Op == ir.Attr) {
		return holder.vars.raw(n.Text)
	}
	return nil
}

func (m *Machine) hasMethod(r Value, name string, args Args) bool {
	switch r := r.(type) {
	case *Object:
		return m.overload(r.Class, nil, name, args) != nil
	case *Class:
		fn := m.overload(r, nil, name, args)
		return fn != nil && fn.Decl.Flags&ir.Extension == 0
	case *Opaque:
		return r.class != nil && m.overload(r.class, nil, name, args) != nil
	}
	return m.Profile.Methods[kindOf(r)][name] != ""
}

// callInDialect calls a member of a target or, if the callee is a bare name, whatever that means.
func (m *Machine) callInDialect(callee *ir.Node, target Value, args Args) Value {
	scope, name := m.frame.scope, callee.Text
	local := m.rawOf(callee)
	if callee.Op == ir.Attr {
		if fn, ok := local.(*Func); ok && fn.receives > 0 && !m.hasMethod(target, name, args) {
			return m.Call(fn, args.prepend(target))
		} else if class, ok := target.(*Class); ok && m.topLevelFunction(name, args) == nil {
			target = m.theInstance(class)
		}
		return m.evenAbsent(target, name, args, 0, func(present Value) Value { return m.invoke(present, name, args) })
	}
	for _, r := range m.receivers(scope) {
		_, isClass := r.(*Class)
		if mayBe(r, func(r Value) bool { return m.hasMethod(r, name, args) }) {
			return m.invoke(r, name, args)
		} else if fn := m.extensionFor(one(r), name, args, 0); fn != nil && !isClass {
			return m.callFunc(fn, m.instanceFor(fn), args.prepend(r))
		}
	}
	if fn := m.topLevelFunction(name, args); fn != nil {
		return m.callFunc(fn, nil, args)
	}
	if local != nil || m.topLevelOwner(name) != nil || slices.ContainsFunc(m.receivers(scope), func(r Value) bool { return m.hasProperty(r, name) }) {
		return m.invoke(m.Eval(callee), "invoke", args)
	}
	owners := m.staticImports(scope.file, name)
	if r := m.givenReceiver(scope); r != nil && len(owners) == 0 {
		return m.invoke(r, name, args)
	}
	for _, owner := range owners {
		if instance := m.theInstance(owner); m.hasMethod(instance, name, args) {
			return m.invoke(instance, name, args)
		}
	}
	return m.callBare(name, args)
}

// evenAbsent calls an extension, if there is one, where a receiver is absent, since that need not fail. Elsewhere it calls otherwise.
func (m *Machine) evenAbsent(receiver Value, name string, args Args, getter ir.Flags, otherwise func(Value) Value) Value {
	var extension *Func
	if _, mixed := receiver.(*Choice); mixed {
		extension = m.extensionFor(Nil{}, name, args, getter)
	}
	if extension == nil {
		return otherwise(receiver)
	}
	return m.Each(receiver, func(v Value) Value {
		if v == (Nil{}) {
			return m.callFunc(extension, m.instanceFor(extension), args.prepend(v))
		}
		return otherwise(v)
	})
}

// likeConstructor calls a function that is named as a type is, or gives the lambda that implements an interface. Otherwise it returns nil.
func (m *Machine) likeConstructor(name string, typ Value, args Args) Value {
	class, declared := typ.(*Class)
	if fn := m.topLevelFunction(name, args); fn != nil && (!declared || m.constructor(class, args) == nil && fn != m.frame.scope.fn) {
		return m.callFunc(fn, nil, args)
	}
	// Where the type cannot be seen, a lambda with no parameters is more likely to configure a builder.
	if fn, ok := args.At(0).(*Func); ok && len(args.Positional) == 1 && (declared && class.Decl.Flags&ir.Interface != 0 || !declared && len(fn.Decl.Params) > 0) {
		return fn
	}
	return nil
}

func (m *Machine) topLevelFunction(name string, args Args) *Func {
	return m.bestFit(slices.DeleteFunc(m.nearestFirst(m.extensionsNamed(name)), func(fn *Func) bool {
		return fn.Decl.Flags&ir.Extension != 0 || fn.Class().Decl.Flags&ir.Generated == 0
	}), args)
}

// topLevelOwner finds the class that holds a property from the top of a file.
func (m *Machine) topLevelOwner(name string) (best *Class) {
	nearest := outOfSight
	for _, file := range m.Program.Extensions(name) {
		for _, class := range m.ClassesOf(file) {
			if _, field := m.FieldOf(class, name); field != nil && class.Decl.Flags&ir.Generated != 0 && m.distance(class, name, field.Flags) < nearest {
				best, nearest = class, m.distance(class, name, field.Flags)
			}
		}
	}
	return best
}

// The ways in which the running file may see a declaration of another, the strongest first.
const (
	inFile = iota
	byImport
	inPackage
	byWildcard
	inLibrary
	outOfSight
)

func (m *Machine) distance(owner *Class, name string, flags ir.Flags) int {
	here, there := m.frame.scope.file, owner.scope.file
	imports := func(bound string) bool {
		return slices.ContainsFunc(here.Body, func(n *ir.Node) bool {
			return n.Op == ir.Import && n.Text == bound && (n.A.Text == there.Package || n.A.Text == owner.Name)
		})
	}
	switch {
	case here == there:
		return inFile
	case there.Library:
		return inLibrary
	case here.Library, flags&ir.Private != 0:
		return outOfSight
	case imports(name):
		return byImport
	case here.Package == there.Package:
		return inPackage
	case imports("*"), owner.Decl.Flags&ir.Generated == 0:
		return byWildcard
	}
	return outOfSight
}

// nearestFirst copies a list of functions. In a dialect, it leaves out those that the running file cannot see.
func (m *Machine) nearestFirst(functions []*Func) []*Func {
	functions = slices.Clone(functions)
	if !m.frame.scope.file.Dialect {
		return functions
	}
	distance := func(fn *Func) int { return m.distance(fn.Class(), fn.Decl.Name, fn.Decl.Flags) }
	slices.SortStableFunc(functions, func(a, b *Func) int { return distance(a) - distance(b) })
	return slices.DeleteFunc(functions, func(fn *Func) bool { return distance(fn) == outOfSight })
}
