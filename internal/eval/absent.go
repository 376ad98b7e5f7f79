package eval

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file takes the members of a module that nothing accounts for, such as a file of local settings, to have any value.

// An absence says what an External has to do with such a module.
type absence uint8

const (
	accountedFor absence = iota
	absentModule
	absentMember
)

// noteImport marks what scanned code has imported under a name, unless it is standard, a declared dependency or part of a library with a summary.
func (m *Machine) noteImport(source Value, name string) {
	e, unseen := source.(*External)
	if !unseen || e.absence != accountedFor || m.Program.Language.Supplied == nil {
		return
	}
	top, _, _ := strings.Cut(name, ".")
	if parent := m.Module(top); parent != nil && !m.linked {
		if !parent.Library {
			e.absence = absentModule
		}
	} else if !m.words.Is(framework.Standard, name) && !m.Program.Supplied(name) {
		e.absence = absentModule
	}
}

// externalMember is a member of an undeclared symbol.
func (m *Machine) externalMember(owner *External, name string) Value {
	v := m.hidePrimitive(owner, m.external(owner.Name+"."+name))
	if e, ok := v.(*External); ok && owner.absence != accountedFor {
		// What is named as a class is no setting, though its members may be.
		if e.absence = absentMember; !m.structs && startsUpper(name) && !isShouted(name) {
			e.absence = absentModule
		}
	}
	return v
}

// undefinedConstant is a bare name that no code defines, in a language where any file may.
func (m *Machine) undefinedConstant(name string) Value {
	v := m.unseenSymbol(name)
	if e, ok := v.(*External); ok && isShouted(program.SimpleName(name)) && !m.words.Is(framework.Standard, name) {
		e.absence = absentMember
	}
	return v
}

// asSetting gives the unknown value that a member of an absent module holds, and any other value as it is.
func asSetting(v Value) Value {
	e, ok := v.(*External)
	if !ok || e.absence != absentMember {
		return v
	}
	if e.setting == nil {
		e.setting = &Opaque{Name: e.Name, Taint: FromSetup, library: true}
	}
	return e.setting
}
