package eval

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file takes settings that are kept by key in a database at their defaults.

// readsSetting reports whether a library call fetches the record of a setting, which is then taken to be absent.
func (m *Machine) readsSetting(callee, result *Opaque, values []Value) bool {
	for _, v := range values {
		if o, ok := v.(*Opaque); ok && result.subject == nil && o.subject != nil && m.words.Is(framework.SettingsRecord, o.subject.Decl.Name) {
			result.subject = o.subject
		}
	}
	if result.Taint&^FromSetup != 0 || !m.words.Is(framework.Fetch, program.SimpleName(callee.Name)) {
		return false
	}
	model := program.SimpleName(strings.TrimSuffix(callee.Name, "."+program.SimpleName(callee.Name)))
	if result.subject != nil {
		model = result.subject.Decl.Name
	}
	key := m.keyAmong(values)
	if f := m.ownFrame(); f != nil && f.scope.fn != nil && key == "" {
		for _, param := range f.scope.fn.Decl.Params {
			if holder := f.scope.holder(param.Name); key == "" && holder != nil {
				key = m.keyAmong([]Value{holder.vars.get(m, param.Name)})
			}
		}
	}
	if key == "" || !m.words.Is(framework.SettingsRecord, model) {
		return false
	}
	m.unsetSettings++
	m.Program.Log.Once(matrix.Assumed, m.Site(), "Settings that are stored in %s are taken to have the defaults that the code gives them; use --set KEY=VALUE to choose others.", model)
	return true
}

// keyAmong finds the first text among values, or in the maps among them. Outer lists the maps that hold the values.
func (m *Machine) keyAmong(values []Value, outer ...*Map) string {
	const deepest = 4
	for _, v := range values {
		if entries, ok := v.(*Map); ok && entries.entries.epoch == m.epoch && len(outer) < deepest && !slices.Contains(outer, entries) {
			v = m.keyAmong(entries.entries.values, append(outer, entries)...)
		}
		if key, ok := m.Label(v); ok && key != "" && kindOf(v) != "number" {
			return key
		}
	}
	return ""
}

// modeOf is the result of a function that was given the key of a stored setting, if no function
// around it was. A mode that the code gives no default is taken to be on, if that is the usual state of a service.
func (m *Machine) modeOf(args Args, result Value) Value {
	key := m.keyAmong(args.all())
	if f := m.ownFrame(); key == "" || f != nil && f.scope.fn != nil && slices.ContainsFunc(f.scope.fn.Decl.Params, func(p *ir.Var) bool {
		return m.keyAmong([]Value{m.name(f.scope, p.Name)}) == key
	}) {
		return result
	}
	if given := m.runPrimitive("given", With(key)); given != nil && given != (Nil{}) {
		return given
	}
	if key == m.FreeSetting {
		return m.sentAs("setting", key, false)
	}
	if m.InRequest() && m.pc != logic.False {
		m.LastSetting = key
	}
	if !m.words.Is(framework.ModeOn, key) || m.Equal(result, Nil{}) != logic.True {
		return result
	}
	m.Program.Log.Once(matrix.Assumed, m.Site(), "The stored setting %s has no default, and is taken to be on; use --set %s=false to turn it off.", key, key)
	return &Opaque{Name: key, on: true, present: true}
}

// meansOn reports whether a constant is one of the ways to write that a mode is on.
func (m *Machine) meansOn(v Value) bool {
	label, _ := m.Label(v)
	return slices.Contains([]string{"true", "1", "yes", "on", "enabled"}, strings.ToLower(label))
}

// Unset is the value of a setting that nothing gives. A key or password is false in set-up code, and may be set or not in a request.
func (m *Machine) Unset(name string) Value {
	if !m.bounded || !m.words.Is(framework.Secret, name) {
		return Nil{}
	}
	return &Opaque{Name: name, Taint: FromSetup, Site: m.Site(), secret: true}
}
