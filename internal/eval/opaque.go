package eval

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Taint is the set of sources that an unknown value derives from.
type Taint uint8

// The sources. A value with none is stored state.
const (
	// FromSetup marks a value that set-up code could not work out.
	FromSetup Taint = 1 << iota
	FromRequest
	// FromCaller marks the signed-in user and what is reached from there.
	FromCaller
	// FromCredential marks a credential that is not yet verified, which anyone can forge.
	FromCredential
	// FromLibrary marks the answer of a library function that was given the request or the caller.
	FromLibrary
)

// Hole stands for an unknown stretch in the text of an Opaque.
const Hole = "\x00"

// An Opaque is a value that is not known. It remembers where it came from and how
// it was tested, so that the same test has the same answer twice.
type Opaque struct {
	Taint Taint
	// Name is the expression that produced the value, roughly as the source spells it.
	Name string
	// Text is what is known of a string, with a Hole for each unknown part.
	Text string
	Site matrix.Location

	// needs, if not False, must hold for the value to be true, present or non-empty.
	needs logic.Formula
	// present is true of a value that cannot be Nil.
	present bool
	// identity marks the caller itself, as opposed to one of its attributes.
	identity bool
	// claims marks the caller as a verified token describes them.
	claims bool
	// cut marks the result of a call that was not followed to its end.
	cut bool
	// failure says that the value is an error, and of what sort.
	failure failure
	// quiet marks the result of a lookup that reports no error if it finds nothing.
	quiet bool
	// secret marks a key or password that is not set by default, and on a stored mode that is taken to be on.
	secret, on bool
	// library marks what a library with no summary has made, and carried what came in a header, a cookie or the session.
	library, carried bool
	// called marks what a library's method returned, and session what a library has read from the request's session.
	called, session bool
	// query holds the statements and types that a query for the caller has been given so far.
	query string
	// bound marks a query that has been given a value to look for.
	bound bool
	// pending marks a promise that has not been awaited, and list what counts as true even if it is empty.
	pending, list bool
	// keyed marks an entry that was looked up by a constant.
	keyed bool
	// from is the request or context that a library made the value from.
	from Value
	// standIn is the router that is taken for one that a library made.
	standIn Value
	// owner is the value of which this one is a member, and among the list of which it is an element.
	owner, among *Opaque
	// given holds the functions and routers that the library call which made the value was given.
	given []Value
	// class, if known, supplies the value's methods.
	class *Class
	// subject is the class from whose members the value was derived, such as a query's model.
	subject *Class
	attrs   map[string]*Opaque
	tests   map[Value]testResult
}

// Unknown makes a value that derives from others.
func (m *Machine) Unknown(name string, from ...Value) *Opaque {
	o := &Opaque{Name: name, Site: m.Site()}
	for _, v := range from {
		o.Taint |= m.taintOf(v, 0)
		o.carried = o.carried || carried(v)
	}
	if !m.InRequest() {
		o.Taint = FromSetup
		return o
	}
	if m.Guesses++; o.Taint != FromSetup {
		o.Taint &^= FromSetup
	}
	return o
}

// Input makes a value that the caller chooses.
func (m *Machine) Input(name string) *Opaque {
	return &Opaque{Name: name, Taint: FromRequest, Site: m.Site()}
}

// Caller makes the signed-in user, whose methods are those of class if it is not nil.
func (m *Machine) Caller(class *Class) *Opaque {
	return &Opaque{Taint: FromCaller, present: true, identity: true, class: class}
}

// Collaborator makes a stand-in for an object that exists but whose code is not known.
func (m *Machine) Collaborator(name string, class *Class) *Opaque {
	return &Opaque{Name: name, Taint: FromSetup, present: true, class: class}
}

func (m *Machine) taintOf(v Value, depth int) (taint Taint) {
	const limit = 24
	if depth > 2 && !m.bounded || depth > 4 {
		return 0
	}
	var parts []Value
	switch v := v.(type) {
	case *Opaque:
		return v.Taint
	case many:
		return v.element.Taint
	case *External:
		return FromSetup
	case *pointer:
		return m.taintOf(v.load(), depth+1)
	case *promise:
		return m.taintOf(v.value, depth)
	case *Object:
		if m.marked(v, contextMark) || m.structs && m.implementsContext(v.Class) {
			return 0
		}
		if m.marked(v, requestMark) {
			return FromRequest
		}
		return v.taint
	case *Choice:
		for _, alt := range v.Alts {
			taint |= m.taintOf(alt.Value, depth)
		}
	case *List:
		for _, item := range v.Items[:min(limit, len(v.Items))] {
			parts = append(parts, item.Value)
		}
	case *Map:
		if parts = v.entries.values[:min(limit, len(v.entries.values))]; v.Rest != nil {
			taint = v.Rest.Taint
		}
	}
	for _, part := range parts {
		taint |= m.taintOf(part, depth+1)
	}
	return taint
}

// blank is a value like o about which nothing has been asked.
func (o *Opaque) blank() *Opaque {
	return &Opaque{Taint: o.Taint, Name: o.Name, Site: o.Site, subject: o.subject, library: o.library, carried: o.carried, session: o.session, query: o.query}
}

// derive is a value reached from o.
func (o *Opaque) derive(name string) *Opaque {
	const longest = 120
	child := o.blank()
	child.Name = strings.TrimPrefix(o.Name[max(0, len(o.Name)-longest):]+"."+name, ".")
	child.needs, child.present = o.needs, o.subject != nil && o.Taint == FromSetup
	return child
}

// attr is a member of o, the same each time that it is read.
func (o *Opaque) attr(name string) *Opaque {
	child := o.attrs[name]
	if child == nil {
		if o.attrs == nil {
			o.attrs = map[string]*Opaque{}
		}
		child = o.derive(name)
		child.owner, child.quiet, child.on = o, o.quiet, o.on
		o.attrs[name] = child
	}
	return child
}

// interchangeable reports whether two values are plain data that nothing tells apart.
func interchangeable(a, b Value) bool {
	x, ok := a.(*Opaque)
	y, alike := b.(*Opaque)
	plain := func(o *Opaque) bool {
		return o.Taint&^FromRequest == 0 && o.needs == logic.False && o.Text == "" && o.class == nil && !o.present
	}
	if ok && alike && x.failure != noFailure {
		return x.failure == y.failure
	}
	return ok && alike && x.Taint == y.Taint && x.subject == y.subject && plain(x) && plain(y)
}

// asOpaque sees an undeclared symbol as the unknown value that it holds.
func asOpaque(v Value) (*Opaque, bool) {
	if e, ok := v.(*External); ok {
		if e.opaque == nil {
			e.opaque = &Opaque{Name: e.Name, Taint: FromSetup, present: true, library: true}
		}
		return e.opaque, true
	}
	o, ok := v.(*Opaque)
	return o, ok
}
