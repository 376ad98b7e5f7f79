package eval

import (
	"github.com/whocan-dev/whocan/internal/program"
)

// NameOf is the qualified name of a class, function or symbol, or of an object's class.
func NameOf(v Value) string {
	switch v := v.(type) {
	case *Object:
		return v.Class.Name
	case *Module:
		return v.Name
	case *Annotation:
		return v.Type
	case *Bound:
		return NameOf(v.Func)
	case *Func:
		if c := v.Class(); c != nil {
			return c.Name + "." + v.Decl.Name
		}
		if v.scope.module != nil {
			return v.Module() + "." + v.Decl.Name
		}
		return v.Decl.Name
	}
	return typeName(v)
}

// Label is the name that a constant gives to a role or the like.
func (m *Machine) Label(v Value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case float64:
		return formatNumber(v), true
	case *External:
		name := program.SimpleName(v.Name)
		return name, isShouted(name)
	case *Object:
		if text, ok := v.fields.raw("value").(string); ok && v.Constant != "" && !m.declared {
			return text, true
		}
		if m.marked(v, labelHook) {
			return m.Label(m.Invoke(v, labelHook))
		}
		return v.Constant, v.Constant != ""
	}
	return "", false
}

// isShouted reports whether a name is written as constants are.
func isShouted(name string) bool {
	for _, c := range name {
		if c >= 'a' && c <= 'z' {
			return false
		}
	}
	return name != ""
}
