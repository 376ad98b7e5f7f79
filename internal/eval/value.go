package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// A Value is an abstract value: a string, a float64, or one of this package's
// Nil, Bool, *List, *Map, *Object, *Class, *Func, *Bound, *Builtin, *Module,
// *External, *Annotation, *Opaque and *Choice. Values can be compared with ==.
type Value any

// Nil is the absent value.
type Nil struct{}

// A Bool is true wherever its formula holds.
type Bool logic.Formula

// The constant Bools.
const (
	False = Bool(logic.False)
	True  = Bool(logic.True)
)

// BoolOf converts a Go bool.
func BoolOf(b bool) Bool {
	if b {
		return True
	}
	return False
}

// An Alt is a value together with the condition under which it is there.
type Alt struct {
	When  logic.Formula
	Value Value
}

// A Choice is one of several values, whose conditions exclude one another.
type Choice struct {
	Alts []Alt
}

// missing fills a slot under the conditions in which it was never set.
type missing struct{}

// many is an element of a List that stands for any number of unknown elements.
type many struct{ element *Opaque }

// A List is any sequence or set. Each element is present under its own condition.
type List struct {
	Items []Alt
	Site  matrix.Location
	epoch int
	// used, if set, counts the elements of an array that several lists are starts of. Such a list is copied before it is changed.
	used *int
	// growable is true of a list that is known to be neither an array nor immutable.
	growable bool
	// tuple is true of the several results of one call, which merge part by part.
	tuple bool
}

// A Map is any dictionary. Rest, if set, stands for entries that are not known.
type Map struct {
	entries table[Value]
	Rest    *Opaque
	// record is true of a map whose entries are its members.
	record bool
	// unordered is true of a map that does not keep its entries in the order in which they were put.
	unordered bool
	// zero, if set, makes what is read for a key that is absent.
	zero func() Value
	// overwrites, if set, holds for each key the last store under an unknown one that may have replaced its entry.
	overwrites *table[Value]
	// setters holds the functions that run when members of a record are stored.
	setters []*Func
}

// An Object is an instance of a Class.
type Object struct {
	Class *Class
	Site  matrix.Location
	// Constant is the name of an enum constant.
	Constant string
	// Fill, if set, supplies the first value of a declared field, or nil for its initialiser.
	Fill func(owner *Class, field *ir.Var) Value
	// Managed is true of an object that a container made, which callers reach through a proxy.
	Managed bool
	// Wrapped is the function that the object was made around, if it is a decorator.
	Wrapped Value

	fields  table[string]
	taint   Taint
	subject *Class
	// unshared is true of a struct that no pointer leads to, so that whatever holds it holds it by value.
	unshared bool
}

// binding says what a function does when it is read from an instance.
type binding uint8

const (
	bindInstance binding = iota
	bindNothing
	bindClass
	bindProperty
	bindClassProperty
)

// A Func is a function or method, closed over its scope.
type Func struct {
	Decl *ir.Func
	// Wrapped is the callable that this one was made around, by a decorator or the like.
	Wrapped Value
	// Wraps is true of a function that was seen to hand its request on to a handler.
	Wraps bool
	// Unseen names the library function that made this one, if it has no summary.
	// Calling such a Func calls Wrapped.
	Unseen string
	// Site is where the function was wrapped, or else declared.
	Site matrix.Location
	// Above is set if a decorator wrapped the function after a library's had seen it and left it as it was.
	Above *Decoration

	scope   *Scope
	binding binding
	// receives is the number of arguments that a closure takes if the first is its receiver, and otherwise 0.
	receives int
	attrs    *table[string]
	// kind is the named type that the function was converted to, which gives it methods.
	kind *Class
}

// A Decoration is what a decorator made of a function.
type Decoration struct {
	Wrapper Value
	// Name is the decorator as it is written.
	Name string
	Site matrix.Location
}

// Class returns the class that declares the function, or nil.
func (f *Func) Class() *Class { return f.scope.class }

// Library reports whether the function is part of a summary.
func (f *Func) Library() bool { return f.scope.file.Library }

// Module is the name of the module that declares the function or, in a declared language, of its class.
func (f *Func) Module() string {
	if f.scope.module == nil && f.Class() != nil {
		return f.Class().Name
	} else if f.scope.module == nil {
		return ""
	}
	return f.scope.module.Name
}

// Declared is where the function's declaration stands.
func (f *Func) Declared() matrix.Location { return f.scope.at(f.Decl.Line) }

// Outermost returns the function that f is nested in, at any depth, or f itself.
func (f *Func) Outermost() *Func {
	for f.scope.fn != nil {
		f = f.scope.fn
	}
	return f
}

// A Bound is a callable with its receiver. Either Func is set, or Name is a method
// that is still to be chosen by its arguments.
type Bound struct {
	Receiver Value
	Func     Value
	Name     string
}

// A Builtin is a Primitive under the symbol by which it was reached.
type Builtin struct {
	Symbol, Primitive string
	// Receiver, if not nil, is passed as the first argument.
	Receiver Value
}

// A Module is a namespace of a dynamic language. Its code runs on first use.
type Module struct {
	program.Module
	scope *Scope
	// stars are the modules that wildcard imports named.
	stars []Value
}

// An External is a symbol that neither the scanned code nor a summary declares.
type External struct {
	Name   string
	opaque *Opaque
	class  *Class
	// setting is what tests see of a member of an absent module.
	setting *Opaque
	absence absence
}

// superValue is a receiver whose members are sought after a class in its resolution order.
type superValue struct {
	receiver Value
	after    *Class
}

// A lazy is a slot's value that is computed on first use, as set-up code.
type lazy struct {
	compute func() Value
	value   Value
	busy    bool
}

// Lazy returns a value for a field or argument that is computed only if it is used.
func Lazy(compute func() Value) Value { return &lazy{compute: compute} }

// A live is a slot's value that is read afresh each time that a name leads to it.
type live struct{ read func() Value }

func (m *Machine) current(v Value) Value {
	for range maxDepth {
		l, ok := v.(*live)
		if !ok {
			return v
		}
		v = l.read()
	}
	return m.Unknown("a name that stands for itself")
}

// Args are the arguments of a call.
type Args struct {
	Positional []Value
	Named      []Named
	// Rest stands for arguments that were spread from an unknown value.
	Rest *Opaque

	// written is the call in the source that gives the last of them, if there is one.
	written *ir.Node
}

// A Named is an argument passed by name.
type Named struct {
	Name  string
	Value Value
}

// With makes Args from positional values.
func With(values ...Value) Args { return Args{Positional: values} }

// At returns a positional argument, or nil if there are too few.
func (a Args) At(i int) Value {
	if i < len(a.Positional) {
		return a.Positional[i]
	}
	return nil
}

// Or returns the argument at a position or under a name, or else Nil.
func (a Args) Or(i int, name string) Value {
	if v := a.At(i); v != nil {
		return v
	}
	if j := slices.IndexFunc(a.Named, func(n Named) bool { return n.Name == name }); j >= 0 {
		return a.Named[j].Value
	}
	return Nil{}
}

// Text returns a positional argument if it is a string, and otherwise "".
func (a Args) Text(i int) string {
	text, _ := a.At(i).(string)
	return text
}

func (a Args) prepend(v Value) Args {
	a.Positional = append([]Value{v}, a.Positional...)
	return a
}

// rest drops the first positional argument.
func (a Args) rest() Args {
	a.Positional = a.Positional[min(1, len(a.Positional)):]
	return a
}

func (a Args) all() []Value {
	values := slices.Clip(a.Positional)
	for _, n := range a.Named {
		values = append(values, n.Value)
	}
	if a.Rest != nil {
		values = append(values, a.Rest)
	}
	return values
}

// IsUnknown reports whether a value is an unknown one or an undeclared symbol.
func IsUnknown(v Value) bool { return kindOf(v) == "opaque" }

// isScalar reports whether a value is a text, a number or a Bool.
func isScalar(v Value) bool {
	kind := kindOf(v)
	return kind == "string" || kind == "number" || kind == "bool"
}

// kindOf names the kinds of plain value as definitions do.
func kindOf(v Value) string {
	switch v.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case Bool:
		return "bool"
	case *List:
		return "list"
	case *Map:
		return "map"
	case *Class:
		return "class"
	case *Opaque, *External:
		return "opaque"
	}
	return "object"
}
