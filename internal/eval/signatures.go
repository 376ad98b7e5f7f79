package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// This file names types and the signatures of functions, in a language whose code can ask for them.

// calledField is the field in which a summary's object holds the function that its methods call.
const calledField = "whocan_calls"

// withTypes gives a generic function its first type argument.
func (m *Machine) withTypes(fn *Func, argument *ir.Node) *Func {
	given := *fn
	given.scope = m.newScope(fn.scope)
	given.scope.vars.put(m, ir.TypeArgument+fn.Decl.TypeParams[0], m.typeText(m.frame.scope, argument))
	return &given
}

// typeText spells a type so that two spellings of one type are alike. A part that is not known is a Hole.
func (m *Machine) typeText(scope *Scope, typ *ir.Node) string {
	switch holder := scope.holder(ir.TypeArgument + typ.Text); {
	case typ.Op == ir.Deref:
		return "*" + m.typeText(scope, typ.A)
	case typ.Op == ir.Index:
		return m.typeText(scope, typ.A)
	case typ.Op == ir.Type && typ.Text == "*":
		return "*" + m.typeText(scope, typ.List[0])
	case typ.Op == ir.Type && typ.Text == "func":
		return "func"
	case typ.Op == ir.Type:
		parts := []string{typ.Text}
		for _, element := range typ.List {
			parts = append(parts, m.typeText(scope, element))
		}
		return strings.Join(parts, " ")
	case typ.Op == ir.Name && holder != nil:
		text, _ := holder.vars.raw(ir.TypeArgument + typ.Text).(string)
		return text
	}
	switch v := m.peek(scope, typ).(type) {
	case *typeValue:
		return m.typeText(v.scope, v.node)
	case *Class, *External, *Builtin:
		return typeName(v)
	}
	return Hole
}

// parameterTypes spells the types of the arguments that a function, or a method with its receiver, takes.
func (m *Machine) parameterTypes(callable Value) (types []string) {
	fn := funcOf(callable)
	params := fn.Decl.Params
	if _, bound := callable.(*Bound); bound {
		params = params[min(1, len(params)):]
	}
	for _, param := range params {
		types = append(types, m.typeText(fn.scope, param.Type))
	}
	return types
}

// hasSignature reports whether a function may be of a function type. A summary's types say nothing, so only their number counts.
func (m *Machine) hasSignature(callable Value, s shape) bool {
	fn := funcOf(callable)
	if fn == nil || s.node == nil || s.node.Text != "func" {
		return true
	}
	got, want := m.parameterTypes(callable), []string(nil)
	for _, typ := range s.node.List {
		want = append(want, m.typeText(s.scope, typ))
	}
	if fn.Library() {
		return len(got) == len(want)
	}
	if (fn.Decl.Result == nil) != (s.node.A == nil) {
		return false
	}
	if s.node.A != nil {
		got, want = append(got, m.typeText(fn.scope, fn.Decl.Result)), append(want, m.typeText(s.scope, s.node.A))
	}
	return slices.EqualFunc(got, want, func(a, b string) bool { return a == b || strings.Contains(a+b, Hole) })
}

func signaturePrimitives() map[string]Primitive {
	return map[string]Primitive{
		// signature gives the types of a function's parameters, and that of its first result if it has one.
		"signature": each(func(m *Machine, a Args) Value {
			fn := funcOf(a.arg(0))
			if fn == nil || fn.Library() {
				return nil
			}
			params, results := m.NewList(), m.NewList()
			for _, typ := range m.parameterTypes(a.At(0)) {
				m.push(params, m.Text(typ))
			}
			if fn.Decl.Result != nil {
				m.push(results, m.Text(m.typeText(fn.scope, fn.Decl.Result)))
			}
			return m.NewList(params, results)
		}),
		// spellType spells a type that is written out, or the type argument that has a name in the summary that asks.
		"spellType": each(func(m *Machine, a Args) Value {
			if name, named := a.At(0).(string); named && a.At(1) == True {
				return m.Text(m.typeText(m.frame.scope, &ir.Node{Op: ir.Name, Text: name}))
			} else if typ, ok := a.At(0).(*typeValue); ok {
				return m.Text(m.typeText(typ.scope, typ.node))
			} else if o, ok := a.At(0).(*Object); ok && o.Class != nil {
				return m.Text("*" + typeName(o.Class)) // A struct is not told from a pointer to it, which is what code passes on.
			}
			return nil
		}),
	}
}
