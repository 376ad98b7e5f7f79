// Package eval is a bounded abstract interpreter over the IR. It knows no framework.
//
// It follows every path at once. The path condition is a formula over atoms, which
// stand for what is not known: whether the caller is signed in, the roles held, the
// data sent. Both arms of a branch run, each under its own condition, and a store
// keeps the old value under the conditions that it does not cover.
//
// Set-up code runs once, and what it builds lasts. A request runs on top of that,
// and its stores are undone when it ends.
package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// The limits of interpretation. Fuel is counted in nodes visited and formula steps.
const (
	SetupFuel   = 30_000_000
	RequestFuel = 400_000
	setupSteps  = 5_000_000
	// programSteps is how many times more steps a whole program may take, since it is one piece of set-up code.
	programSteps  = 6
	requestSteps  = 1_000_000
	stepsPerFuel  = 8
	maxDepth      = 300
	maxRecursion  = 6
	maxRounds     = 2_000
	endlessRounds = 2
	maxAlts       = 16
	maxText       = 1 << 16
	maxItems      = 1 << 17
)

// A Machine interprets one service. It is not safe for concurrent use.
type Machine struct {
	Program *program.Program
	Profile *framework.Profile
	Logic   *logic.Space
	// Starved is true once set-up code has been cut short, so that what it built may be incomplete.
	Starved bool
	// Guesses counts the unknown values that requests have made, so that a caller can tell whether a result rests on any.
	Guesses int
	// Hierarchy holds what set-up code has said of roles that include others.
	Hierarchy []matrix.Inheritance
	// FillStatic, if set, supplies a static field that is left for other code to set, or returns nil.
	FillStatic func(owner *Class, field *ir.Var) Value

	// Produce, if set, may give the result of a call of an annotated method in place of its code, or returns nil.
	Produce func(fn *Func) Value

	// Configured, if set, gives the value of a setting that a library reads into a field, by its possible keys.
	Configured func(keys []string, fallback Value) Value

	startup
	switching
	typeIndex
	messaging
	extending
	qualifiedNames
	// decorating names the decorator that is being applied.
	decorating string
	// callingBack is true while a function that was given to unseen code runs.
	callingBack bool

	state
	protocol *lang.Protocol
	declared bool
	// prototypes and structs tell the language's model, and linked is true of either.
	prototypes, structs, linked bool
	words                       *framework.Vocabulary
	primitives                  map[string]Primitive
	setupFuel                   int
	requests                    int
	undo                        []func()
	spareFrames                 []*frame
	atoms                       []Atom
	named                       map[Atom]logic.Formula
	undecided                   []Atom
	intricate, runaway          map[*ir.Func]bool
	verifiers                   map[*ir.Func]verifier
	asked                       map[Atom]int
	flags                       map[string]bool
	inputs                      map[string]*Opaque
	// unsetSettings counts the stored settings that were taken to be absent.
	unsetSettings int
	// LastSetting is the key of the last that a request read, and FreeSetting that of one which may have any value.
	LastSetting, FreeSetting string
	symbols                  map[string]Value
	modules                  map[string]*Module
	classes                  map[*ir.Class]*Class
	fileScopes               map[*ir.File]*Scope
	types                    map[typeKey]Value
	annotated                map[*ir.Annotation]*Annotation
}

// state is what set-up code, when a request needs it, starts afresh.
type state struct {
	pc       logic.Formula
	epoch    int
	fuel     int
	work     int
	frame    *frame
	thrown   []Alt
	try      *tryState
	observer Observer
	handler  Value
	// Trace, if a request sets it, follows what goes into log records and answers.
	Trace *Trace
	// opening is the depth of the frame that entered the handler, or 0 outside it.
	opening int
	// tests counts the tests of data in the handler, and cut is the call that is being left for making too many.
	tests int
	cut   *frame
	// unwinding is set while deferred calls run. They mostly tidy up, so of what they ask of libraries only a write is a handler's work.
	unwinding *unwinding
	// lent is set while set-up code runs for a request, whose values it may have been given.
	lent bool
	// nulls lists the paths on which the request has written a null, in a language where that is one of two absent values.
	nulls []logic.Formula
	verifying
}

// A frame is one call in progress.
type frame struct {
	parent   *frame
	scope    *Scope
	depth    int
	line     int32
	returns  []Alt
	loop     *loopState
	yield    func(key, value Value)
	handling Value
	deferred []deferral
	// testing counts the branch conditions that are being evaluated.
	testing int
	// lastTest, if not 0, is the count of tests past which the call is cut short.
	lastTest int
	related  bool
	// handedOn is true once a wrapper has had a library give the request to a guard. It then only asks whether that has answered.
	handedOn bool
	// effect is the expression that is being run as a statement.
	effect *ir.Node
	// call is false of the frame of a block, and givenFunction true of a call of set-up code that has a function as an argument.
	call, givenFunction bool
	// opaqueToSites hides the frames below from Site, once the request has passed them.
	opaqueToSites bool
	allowance
}

// An Observer follows one request.
type Observer interface {
	// Handle runs in place of the first call of the handler, which call makes.
	Handle(call func() Value) Value
	// Enter is told of a call that reaches a managed object's method from outside it.
	Enter(fn *Func, receiver *Object, args Args)
	// Tested is told of a branch in scanned code, taken where condition holds.
	Tested(condition logic.Formula, note string)
	// Acted is told of a library call that is made for its effect.
	Acted(write bool)
	// Unseen is told of a library decorator with no summary that is about to be passed.
	Unseen(name string, at matrix.Location)
	// Hinted says why a function that was not found may guard, whatever it is called, or returns "".
	Hinted(name string) string
	// Cut is told that a call was not followed to its end, and whether it had to do with the caller.
	Cut(name string, related bool)
	// Exhausted is told that the current path is abandoned for want of fuel.
	Exhausted()
}

// New returns a Machine that has run nothing.
func New(p *program.Program, profile *framework.Profile) *Machine {
	m := &Machine{
		Program: p, Profile: profile, Logic: logic.NewSpace(),
		protocol: &p.Language.Protocol, declared: p.Language.Declared(), words: profile.Vocabulary,
		primitives: maps.Clone(builtinPrimitives), symbols: map[string]Value{}, modules: map[string]*Module{},
		classes: map[*ir.Class]*Class{}, fileScopes: map[*ir.File]*Scope{}, types: map[typeKey]Value{},
		annotated: map[*ir.Annotation]*Annotation{}, named: map[Atom]logic.Formula{}, flags: map[string]bool{}, intricate: map[*ir.Func]bool{}, asked: map[Atom]int{},
		verifiers: map[*ir.Func]verifier{}, runaway: map[*ir.Func]bool{},
	}
	m.prototypes, m.structs = m.protocol.Model == lang.Prototypes, m.protocol.Model == lang.Structs
	m.linked, m.inputs, m.typeIndex = m.prototypes || m.structs, map[string]*Opaque{}, newTypeIndex()
	m.messages, m.sigils = m.protocol.Model == lang.Messages, m.protocol.Sigil != ""
	m.extending = extending{p.Extensible(), map[string][]*Func{}, map[*ir.Func]bool{}}
	m.pc, m.fuel = logic.True, SetupFuel
	m.frame = &frame{scope: &Scope{file: &ir.File{Library: true}}}
	return m
}

// Setup runs do as set-up code, whatever is in progress: under no condition, and for good.
func (m *Machine) Setup(do func()) {
	outer := m.state
	if outer.epoch == 0 {
		m.setupFuel = outer.fuel
	}
	m.state = state{pc: logic.True, fuel: m.setupFuel, work: m.Logic.Work, lent: outer.epoch != 0 || outer.lent}
	m.frame = &frame{scope: &Scope{file: &ir.File{Library: true}}, depth: outer.frame.depth + 1}
	defer func() {
		m.setupFuel, m.state = m.fuel, outer
		m.work = m.Logic.Work
		if m.epoch == 0 {
			m.fuel = m.setupFuel
		}
	}()
	steps := setupSteps
	if m.bounded {
		steps *= programSteps
	}
	if !m.attempt(steps, do) {
		m.observer = nil
		m.abandon()
	}
}

// Request runs do as one request, starting under a condition, and then undoes its
// stores. It returns false if the request's conditions grew too large to go on with.
func (m *Machine) Request(given logic.Formula, observer Observer, do func()) bool {
	outer := m.state
	m.setupFuel = m.fuel
	m.requests++
	m.Logic.Forget()
	m.atoms = append(m.atoms[:0], Atom{Kind: SignedIn})
	clear(m.named)
	clear(m.inputs)
	m.Switches = nil
	m.state = state{pc: given, epoch: m.requests, fuel: RequestFuel, work: m.Logic.Work, frame: outer.frame, observer: observer}
	defer func() {
		for i := len(m.undo) - 1; i >= 0; i-- {
			m.undo[i]()
		}
		m.undo, m.state = m.undo[:0], outer
		m.fuel, m.work = m.setupFuel, m.Logic.Work
	}()
	return m.attempt(requestSteps, do)
}

// undoes reports whether a store into what was made in an epoch ends with the running request. Set-up code's
// stores last, unless they rest on the request's conditions, which would mean something else in the next.
func (m *Machine) undoes(epoch int, stored Value) bool {
	if !m.lent {
		return m.epoch != 0 && epoch != m.epoch
	}
	choice, ok := stored.(*Choice)
	return m.pc.Passing() || ok && slices.ContainsFunc(choice.Alts, func(alt Alt) bool { return alt.When.Passing() })
}

// attempt runs do within a number of formula steps. A fault of the interpreter's own is
// reported and ends the attempt likewise, so that one strange file does not stop a scan.
func (m *Machine) attempt(steps int, do func()) (finished bool) {
	defer func() {
		if fault := recover(); fault != nil {
			m.Program.Log.Once(matrix.Skipped, m.Site(), "The analysis met an internal error here (%v), so what depends on this code is unknown.", fault)
		}
	}()
	return m.Logic.Within(steps, do)
}

// InRequest is false while set-up code runs.
func (m *Machine) InRequest() bool { return m.epoch != 0 }

// InHandler is true from the entry of a request's handler until it returns.
func (m *Machine) InHandler() bool { return m.opening != 0 }

// Testing is true while the nearest scanned code is evaluating the condition of a branch.
func (m *Machine) Testing() bool {
	f := m.ownFrame()
	return f != nil && f.testing > 0
}

// Expect names the callable whose first call is the request's handler.
// It may be nil, if the view is known but not yet its handler.
func (m *Machine) Expect(handler Value) { m.handler, m.frame.opaqueToSites = handler, true }

// Path returns the current path condition.
func (m *Machine) Path() logic.Formula { return m.pc }

// Keep drops the paths on which a condition does not hold.
func (m *Machine) Keep(condition logic.Formula) { m.pc = m.Logic.And(m.pc, condition) }

// Under runs do on the paths where a condition holds, and then goes on with all that are left.
func (m *Machine) Under(condition logic.Formula, do func()) {
	if condition == logic.True && m.pc != logic.False {
		do()
		return
	}
	others := m.Logic.Without(m.pc, condition)
	if m.Keep(condition); m.pc != logic.False {
		do()
	}
	m.pc = m.Logic.Or(m.pc, others)
}

// spend burns fuel for one step, and reports whether the current path may take it.
func (m *Machine) spend() bool {
	if m.pc == logic.False || m.cut != nil {
		m.pc = logic.False
		return false
	}
	steps := (m.Logic.Work - m.work) / stepsPerFuel
	m.fuel, m.work = m.fuel-1-steps, m.work+steps*stepsPerFuel
	if m.fuel < 0 {
		m.abandon()
	} else if m.bounded && m.epoch == 0 {
		m.cutAside()
	}
	return m.fuel >= 0
}

func (m *Machine) abandon() {
	if m.observer != nil {
		m.observer.Exhausted()
	} else if !m.Starved {
		m.Starved = true
		m.Program.Log.Add(matrix.Skipped, m.Site(), "Set-up code ran past the interpreter's limits here, so routes may be missing and no verdict is certain.")
	}
	m.pc = logic.False
}

func (m *Machine) ownFrame() *frame {
	for f := m.frame; f != nil; f = f.parent {
		if !f.scope.file.Library {
			return f
		}
		if f.opaqueToSites {
			break
		}
	}
	return nil
}

// Site is the line of scanned code that is running, or that called the running summary.
func (m *Machine) Site() matrix.Location {
	if f := m.ownFrame(); f != nil {
		return f.scope.at(f.line)
	}
	return matrix.Location{}
}

// Stack adds to a list the functions in progress, the innermost first.
func (m *Machine) Stack(stack []*Func) []*Func {
	for f := m.frame; f != nil; f = f.parent {
		if f.scope.fn != nil {
			stack = append(stack, f.scope.fn)
		}
	}
	return stack
}

// inScope runs do in a frame of its own.
func (m *Machine) inScope(scope *Scope, line int32, do func()) {
	f := m.newFrame(scope, line)
	m.frame = f
	do()
	m.frame = f.parent
	m.release(f)
}

// newFrame makes a frame above the current one. It is used again once it is released, so nothing may keep it past then.
func (m *Machine) newFrame(scope *Scope, line int32) (f *frame) {
	if last := len(m.spareFrames) - 1; last >= 0 {
		f, m.spareFrames = m.spareFrames[last], m.spareFrames[:last]
	} else {
		f = new(frame)
	}
	*f = frame{parent: m.frame, scope: scope, depth: m.frame.depth + 1, line: line, returns: f.returns[:0]}
	return f
}

func (m *Machine) release(f *frame) {
	if f != m.cut && f != m.frame {
		m.spareFrames = append(m.spareFrames, f)
	}
}

func (m *Machine) force(v Value) Value {
	l, ok := v.(*lazy)
	if !ok {
		return v
	}
	if l.value == nil {
		if l.busy || m.frame.depth > maxDepth {
			return missing{}
		}
		l.busy = true
		m.Setup(func() { l.value = m.force(l.compute()) })
		l.busy = false
		if _, unset := l.value.(missing); unset || l.value == nil {
			// An import that meets a module still being run may succeed later.
			l.value = nil
			return missing{}
		}
		l.compute = nil
	}
	return l.value
}

// Place prints a location for use inside a sentence, with a leading " at ", or "" if there is none.
func Place(at matrix.Location) string {
	if at.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", at.File, at.Line)
}
