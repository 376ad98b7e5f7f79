package eval

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file starts an application whose code registers its routes. Most of what such a program
// does has no bearing on them, so a call that does much and comes near no router is left unfinished.

const (
	// asideFuel and asideDoubts bound the steps and the undecided tests of such a call.
	asideFuel, asideDoubts = 60_000, 16
	// thriftFuel is how many steps of set-up code make those bounds tighter, each time.
	thriftFuel = 400_000
	// maxCuts is how often a function is cut short before it is no longer started.
	maxCuts = 2
	// maxPostponed bounds the callbacks that are run after the program's own code.
	maxPostponed = 500
)

type startup struct {
	// PassedBroken lists the places at which set-up code ran past source that did not parse.
	PassedBroken []matrix.Location
	// LostModule, if set, says where a module was loaded by a name that could not be worked out.
	LostModule string
	// Matters, if set, reports whether a function at the top of a file is always followed to its end.
	Matters func(file, function string) bool
	// Entry is the file that the program starts in. The functions that it calls are followed to their ends too.
	Entry string

	// bounded is true where code registers routes.
	bounded bool
	main    *Module
	loading []*Module
	routers map[*Object]bool
	// including lists the files that are waiting for another to run in their scope.
	including []string
	// touched holds the files whose code has come near a router, and called the callbacks that have run.
	touched map[string]bool
	called  map[Value]bool
	cuts    map[*ir.Func]int
	// postponed is what runs once the program's own code has, and callbacks what a library may run then.
	postponed []func()
	callbacks []Alt
	// escaped holds the routers that were given to a library with no summary.
	escaped map[*Object]string
}

// An allowance is where a call of set-up code stood when it began, or last made progress.
type allowance struct {
	limited      bool
	fuel, doubts int
}

// RegisterByCode readies the Machine for an application that registers routes as it starts.
func (m *Machine) RegisterByCode() {
	m.bounded, m.routers, m.escaped = true, map[*Object]bool{}, map[*Object]string{}
	m.touched, m.called, m.cuts = map[string]bool{}, map[Value]bool{}, map[*ir.Func]int{}
}

// Touched reports whether code of a file has made a router or been given one.
func (m *Machine) Touched(file string) bool { return m.touched[file] }

// AddRouter notes an object that routes are registered on.
func (m *Machine) AddRouter(o *Object) {
	m.routers[o] = true
	m.unlimit()
}

// Routes reports whether a value is a router.
func (m *Machine) Routes(v Value) bool {
	o, ok := v.(*Object)
	return ok && m.routers[o]
}

// EscapedTo names the library function that a router was given to, or returns "".
func (m *Machine) EscapedTo(router *Object) string { return m.escaped[router] }

func (m *Machine) unlimit() {
	for f := m.frame; f != nil; f = f.parent {
		f.limited, m.touched[f.scope.file.Path] = false, true
	}
}

func (m *Machine) matters(scope *Scope) bool {
	return m.Matters != nil && (scope.fn == nil || m.Matters(scope.file.Path, scope.fn.Outermost().Decl.Name))
}

func (m *Machine) allowWork(f *frame, this Value, args Args) {
	f.givenFunction = m.linked && !m.InRequest() && slices.ContainsFunc(args.Positional, func(v Value) bool {
		list, _ := v.(*List)
		return mayBe(v, isFunction) || list != nil && slices.ContainsFunc(list.Items, func(item Alt) bool { return isFunction(item.Value) })
	})
	switch file := f.scope.file; {
	case !m.bounded || m.InRequest() || m.defining > 0:
	case m.Routes(this) || slices.ContainsFunc(args.Positional, m.Routes):
		m.unlimit()
	case f.parent.scope.file.Path == m.Entry && !f.parent.scope.file.Library && (f.parent.scope.fn == nil || f.parent.scope.fn.Decl.Name == m.protocol.Main) && len(args.Positional) < 2:
	case !file.Library && !m.matters(f.scope):
		if f.allowance = (allowance{true, m.fuel, len(m.undecided)}); m.cuts[f.scope.fn.Decl] >= maxCuts {
			f.fuel += asideFuel
		}
	}
}

// callSite is Site, except that set-up code which only hands a function and a path on to a router, as
// an application's own wrapper around one does, gives way to the code that calls it.
func (m *Machine) callSite() matrix.Location {
	for f := m.ownFrame(); f != nil && m.linked && !m.InRequest(); f = f.parent {
		spellsPath := false
		f.effect.Walk(func(n *ir.Node) {
			spellsPath = spellsPath || n.Op == ir.Str && (n.Text == "" || n.Text[0] == '/')
		})
		if !f.scope.file.Library && (!f.givenFunction || spellsPath) {
			return f.scope.at(f.line)
		}
	}
	return m.Site()
}

// forgiveWork charges a call's caller with only a little of what the call did.
func (m *Machine) forgiveWork(f *frame) {
	for outer := f.parent; f.limited && outer != nil; outer = outer.parent {
		outer.fuel -= (f.fuel - m.fuel) * 7 / 8
		outer.doubts += max(0, len(m.undecided)-f.doubts-1)
	}
}

// aside returns the innermost call of set-up code that has an allowance, or nil.
func (m *Machine) aside() *frame {
	f := m.frame
	for f != nil && !f.limited {
		f = f.parent
	}
	return f
}

// cutAside cuts that call short, if it has used up its allowance.
func (m *Machine) cutAside() {
	thrift := 1 + (SetupFuel-m.fuel)/thriftFuel
	if f := m.aside(); f != nil && ((f.fuel-m.fuel)*thrift > asideFuel || (len(m.undecided)-f.doubts)*min(thrift, 4) > asideDoubts) {
		m.cut = f
	}
}

// unfinishedSetup is the result of a call of set-up code that was cut short.
func (m *Machine) unfinishedSetup(f *frame) Value {
	fn := f.scope.fn
	m.cuts[fn.Decl]++
	for _, exit := range f.returns {
		m.pc = m.Logic.Or(m.pc, exit.When)
	}
	f.returns = nil
	result := m.Collaborator(fn.Decl.Name, nil)
	if result.present = !m.structs || m.shapeOf(fn.scope, fn.Decl.Result).named != nil; m.structs {
		m.classify(result, m.shapeOf(fn.scope, fn.Decl.Result))
	}
	return result
}

// later runs a Later node.
func (m *Machine) later(n *ir.Node) {
	scope, path := m.frame.scope, m.pc
	switch {
	case !m.InRequest() && n.Text == "" && m.structs && !scope.file.Library && !m.matters(scope):
		// Work in the background has no bearing on routes.
	case !m.InRequest() && n.Text == "":
		m.postponed = append(m.postponed, func() {
			m.Keep(path)
			m.inScope(scope, n.Line, func() { m.Eval(n.A) })
		})
	case n.Text == "" || !m.InRequest():
		m.Eval(n.A)
	case m.InHandler():
		m.observer.Acted(false)
	}
}

// keepForLater notes the functions and routers that set-up code gives to a library with no summary.
func (m *Machine) keepForLater(result *Opaque, values []Value) {
	if !m.bounded {
		return
	}
	for _, v := range values {
		switch v := v.(type) {
		case *Map:
			for _, entry := range v.entries.values {
				if isFunction(entry) {
					m.callbacks = append(m.callbacks, Alt{m.pc, entry})
				}
			}
			continue
		case *Func, *Bound:
			m.callbacks = append(m.callbacks, Alt{m.pc, v})
		case *Object:
			if m.Routes(v) && result != nil {
				m.escaped[v] = result.Name
			}
		case *Opaque:
			if len(v.given) == 0 && (v.owner == nil || len(v.owner.given) == 0) {
				continue
			}
		default:
			continue
		}
		if result != nil {
			result.given = append(result.given, v)
		}
	}
}

func isFunction(v Value) bool {
	switch v.(type) {
	case *Func, *Bound:
		return true
	}
	return false
}

// Start runs a module as the program, and then what it postponed.
func (m *Machine) Start(module *Module, asMain bool) {
	if !m.linked {
		m.Setup(func() { m.importEagerly(module.Name, nil) })
	}
	scope := m.run(module)
	if main, ok := scope.vars.raw(m.protocol.Main).(*Func); ok && m.structs && asMain {
		m.Setup(func() { m.Call(main, Args{}) })
	}
	m.finish()
}

// Script returns a file as the module that it is when it is run as the program, whatever else has its name.
func (m *Machine) Script(file string) *Module {
	m.modules[m.protocol.Main] = &Module{Module: program.Module{Name: m.protocol.Main, Path: file}}
	return m.modules[m.protocol.Main]
}

// RestartAsMain runs the statements of a module that tell whether it is the program, as if it were.
func (m *Machine) RestartAsMain(module *Module) {
	m.main = module
	for _, n := range m.run(module).file.Body {
		if !m.linked && n.Op == ir.If && mentions([]*ir.Node{n.A}, m.protocol.Name) {
			m.Setup(func() { m.inScope(module.scope, n.Line, func() { m.exec(n) }) })
		}
	}
}

func (m *Machine) finish() {
	for i := 0; i < min(len(m.postponed), maxPostponed); i++ {
		m.Setup(m.postponed[i])
	}
	m.postponed = nil
}

// CallBack runs the functions that libraries were given and that wanted picks, as a command
// line or a container would, until done. Their arguments are made up.
func (m *Machine) CallBack(wanted func(*Func) bool, done func() bool) {
	for i := 0; i < min(len(m.callbacks), maxPostponed) && !done(); i++ {
		callback := m.callbacks[i]
		if fn := funcOf(callback.Value); fn != nil && !fn.Library() && !m.called[callback.Value] && !m.provided(fn) && wanted(fn) {
			m.called[callback.Value] = true
			m.Setup(func() {
				m.Keep(callback.When)
				m.callMadeUp(callback.Value)
			})
			m.finish()
		}
	}
}

func funcOf(v Value) *Func {
	if bound, ok := v.(*Bound); ok {
		v = bound.Func
	}
	fn, _ := v.(*Func)
	return fn
}

// StartFrom calls a function of a module, or a method of one of its classes, with arguments that are made up.
func (m *Machine) StartFrom(module *Module, class, function string) (result Value) {
	m.Start(module, false)
	m.Setup(func() {
		owner := Value(module)
		if c, ok := m.lookup(module, class).(*Class); ok && class != "" {
			owner = m.madeUpInstance(c)
		}
		if function != m.protocol.Init {
			result = m.callMadeUp(m.current(m.Attr(owner, function)))
		}
	})
	m.finish()
	return result
}

// Refers reports whether a function uses a router that it closes over or that is given to it by type.
func (m *Machine) Refers(fn *Func) (refers bool) {
	m.Setup(func() {
		fn.Decl.Body.Walk(func(n *ir.Node) {
			if holder := fn.scope.holder(n.Text); !refers && n.Op == ir.Name && holder != nil && !isLazy(holder.vars.raw(n.Text)) {
				refers = m.Routes(m.current(holder.vars.raw(n.Text)))
			}
		})
		for _, param := range fn.Decl.Params {
			if s := m.shapeOf(fn.scope, param.Type); m.structs && s.named != nil && s.named.Library() && s.named.scope.vars.find(RoutesHook) >= 0 {
				refers = true
			}
		}
	})
	return refers
}
