package eval

import (
	"maps"
	"slices"
	"strings"
)

// A Primitive is a behaviour that definitions can give to a library symbol, and
// that summaries call as a member of the module "whocan".
type Primitive struct {
	// Run returns nil if it cannot work out a result, which is then unknown.
	Run func(m *Machine, args Args) Value
	// Whole passes Choice arguments as they are. Otherwise Run is called for each alternative.
	Whole bool

	ignoresArguments bool
}

var builtinPrimitives = map[string]Primitive{}

// The tables refer to the interpreter, which refers to them, so they cannot be joined by an initialiser.
func init() {
	for _, table := range []map[string]Primitive{textPrimitives(), listPrimitives(), mapPrimitives(), objectPrimitives(), requestPrimitives(), credentialPrimitives(), reflectionPrimitives(), modulePrimitives(), chainPrimitives(), signaturePrimitives(), identityPrimitives(), sourcePrimitives(), messagePrimitives(), autoloadPrimitives(), loosePrimitives(), sigilPrimitives(), declaredPrimitives()} {
		maps.Copy(builtinPrimitives, table)
	}
}

// Primitives lists the names of the primitives that every Machine has.
func Primitives() []string { return slices.Sorted(maps.Keys(builtinPrimitives)) }

// Define adds a primitive. It must come before the code that uses it runs.
func (m *Machine) Define(name string, p Primitive) { m.primitives[name] = p }

// Builtin returns a primitive as a callable value.
func (m *Machine) Builtin(name string) Value { return m.external(primitivesModule + "." + name) }

// CallSymbol calls a function, or a static method, by its qualified name.
func (m *Machine) CallSymbol(qualified string, args ...Value) Value {
	dot := strings.LastIndexByte(qualified, '.')
	return m.Invoke(m.Symbol(qualified[:max(dot, 0)]), qualified[dot+1:], args...)
}

func (m *Machine) runPrimitive(name string, args Args) Value {
	p := m.primitives[name]
	if p.Run == nil {
		return nil
	}
	i := slices.IndexFunc(args.Positional, func(v Value) bool { _, ok := v.(*Choice); return ok })
	if p.Whole || i < 0 {
		return p.Run(m, args)
	}
	return m.Each(args.At(i), func(alt Value) Value {
		one := args
		one.Positional = slices.Clone(args.Positional)
		one.Positional[i] = alt
		if result := m.runPrimitive(name, one); result != nil {
			return result
		}
		return m.Unknown(name, one.all()...)
	})
}

func each(run func(m *Machine, args Args) Value) Primitive { return Primitive{Run: run} }

func whole(run func(m *Machine, args Args) Value) Primitive { return Primitive{Run: run, Whole: true} }

// arg is a positional argument, or Nil.
func (a Args) arg(i int) Value { return a.Or(i, "") }
