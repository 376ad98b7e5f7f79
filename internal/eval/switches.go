package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/logic"
)

// This file finds the flags that set-up code leaves in a state which lets no request in, such as "still starting"
// or "not yet configured". Code that is not followed changes them before the application is of any use.

// A Switch is a field of an object that set-up code made.
type Switch struct {
	owner *Object
	name  string
}

func (s Switch) String() string { return s.owner.Class.Decl.Name + "." + s.name }

type switching struct {
	// Switches lists those that the guards of the last request tested, and FreeSwitch is one that may have either value.
	Switches   []Switch
	FreeSwitch Switch
}

// switched returns the value of a member that scanned code has read, which is free if it is the FreeSwitch.
func (m *Machine) switched(owner Value, name string, v Value) Value {
	if v != True && v != False && v != (Nil{}) || m.frame.testing == 0 || !m.InRequest() || m.InHandler() || m.frame.scope.file.Library {
		return v
	}
	o, ok := owner.(*Object)
	if !ok || o.fields.epoch != 0 || o.Class.Library() {
		return v
	}
	flag := Switch{o, name}
	if flag == m.FreeSwitch {
		key := Atom{Kind: Data, Name: flag.String()}
		if m.named[key] == logic.False {
			m.named[key] = m.Fresh(Data, key.Name)
		}
		return Bool(m.named[key])
	}
	if !slices.Contains(m.Switches, flag) {
		m.Switches = append(m.Switches, flag)
	}
	return v
}
