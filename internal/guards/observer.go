package guards

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// This file holds what a trial makes of the things that the interpreter tells it.

// Handle implements eval.Observer. The request ends with its handler, since nothing after it can undo its work.
func (t *trial) Handle(call func() eval.Value) eval.Value {
	if wrapper := t.through; wrapper != nil {
		t.through = nil
		return t.m.Call(wrapper, eval.Args{Rest: t.m.Input("")})
	}
	t.reached = t.m.Logic.Or(t.reached, t.m.Path())
	switch {
	case eval.IsUnknown(t.handler) && t.m.Profile.Vocabulary.Is(framework.Passive, eval.NameOf(t.handler)):
		call = func() eval.Value { return eval.Nil{} }
	case eval.IsUnknown(t.handler):
		t.maybeRefuse(cmp.Or(eval.NameOf(t.handler), "the view")+" has no definition, so who may call it is not known", t.route.Site)
		call = func() eval.Value { return eval.Nil{} }
	case t.shallow:
		t.m.Keep(t.m.FreshAt(eval.Unknown, "the handler is too intricate for its own checks to be followed", t.route.Site))
		call = func() eval.Value { return eval.Nil{} }
	}
	guesses := t.m.Guesses
	t.answer(call, true)
	t.guessed = t.guessed || t.m.Guesses > guesses
	return eval.Nil{}
}

// Acted implements eval.Observer. A write is the handler's work, whatever follows it.
func (t *trial) Acted(write bool) {
	switch {
	case !t.m.InHandler():
	case write:
		t.wrote = t.m.Logic.Or(t.wrote, t.m.Path())
		t.m.Keep(logic.False)
	default:
		t.acted = t.m.Logic.Or(t.acted, t.m.Path())
		if t.routing == nil && !t.m.Logic.Meets(t.m.Path(), t.answered) {
			t.leak()
		}
	}
}

// leak notes that the handler works for callers whom it has refused, if it does the same here for others.
func (t *trial) leak() {
	s, path := t.m.Logic, t.m.Path()
	if turnedAway := s.And(path, s.Or(t.inside.refused, t.inside.redirected)); turnedAway != path {
		t.leaked = s.Or(t.leaked, turnedAway)
	}
}

// Cut implements eval.Observer. What a view's guard did not finish may have turned the caller away.
// Middleware is not suspected so, since most of it only loads the user.
func (t *trial) Cut(name string, related bool) {
	t.lost = t.lost || related
	if t.Acted(false); related && !t.inHandler && t.stages == 0 {
		t.maybeRefuse(name+" is too intricate to follow, and may turn callers away", t.m.Site())
	}
}

func (t *trial) maybeRefuse(reason string, at matrix.Location) {
	t.m.Under(t.m.Logic.Not(t.m.FreshAt(eval.Unknown, reason, at)), func() { t.m.Raise(&eval.External{}) })
}

// Exhausted implements eval.Observer. In a handler, what lies past its opening is its work.
func (t *trial) Exhausted() {
	s, path := t.m.Logic, t.m.Path()
	if !t.inHandler {
		path = s.And(path, t.m.Fresh(eval.Unknown, "its guards run past the interpreter's limits"))
		t.reached, t.lost, t.exhausted = s.Or(t.reached, path), true, true
		if _, credentials := t.m.Credentials(); t.annotated != nil && t.stages > 0 && len(credentials) > 0 {
			t.proceeded = s.Or(t.proceeded, path) // A link that may be a guard is not passed over for want of fuel.
		}
	}
	t.inside.content = s.Or(t.inside.content, path)
}

// Unseen implements eval.Observer. A library's wrapper passes, unless its name or a hint says that it may guard.
func (t *trial) Unseen(name string, at matrix.Location) {
	if t.supposedWrapper(name, at) {
		return
	}
	if reason := t.suspect(name); reason != "" {
		t.maybeRefuse(reason, at)
	} else if !t.inHandler && !t.m.Profile.Vocabulary.Is(framework.Passive, name) {
		t.lost = true
		t.m.Program.Log.Once(matrix.Assumed, at, "%s has no definition, and is taken to let every caller through.", name)
	}
}

// Hinted implements eval.Observer.
func (t *trial) Hinted(name string) string {
	if slices.ContainsFunc(t.hints, func(hint *regexp.Regexp) bool { return hint.MatchString(name) }) {
		return "a definition lists " + name + " as a guard, but nothing shows what it demands"
	}
	if file := t.m.Program.MayDeclare(name); file != "" {
		return name + " may be a guard in " + file + ", which could not be read whole"
	}
	return ""
}

// suspect says why a name that cannot be followed may be a guard, or returns "".
func (t *trial) suspect(name string) string {
	if reason := t.Hinted(name); reason != "" {
		return reason
	}
	words, simple := t.m.Profile.Vocabulary, program.SimpleName(name)
	if t.m.Program.Language.Link != nil {
		// A package is often named for what it does, and its functions only New or default.
		simple = name[strings.LastIndexByte(name, '/')+1:]
	}
	if words.Is(framework.Guard, simple) && !words.Is(framework.Passive, name) && !words.Is(framework.OptOut, name) {
		return name + " has no definition, and may turn callers away"
	}
	return ""
}

// Tested implements eval.Observer.
func (t *trial) Tested(condition logic.Formula, note string) {
	if t.watch != nil {
		t.watchTest(condition)
	}
	if t.m.Logic.Mentions(condition, func(id logic.Atom) bool { return aboutCaller(t.m.Atom(id).Kind) }) {
		t.steps = append(t.steps, step{at: t.m.Site(), note: note, path: t.m.Path(), passes: condition, inGuard: t.checking > 0, guard: t.ownGuard()})
	}
}

func aboutCaller(kind eval.AtomKind) bool {
	return kind == eval.SignedIn || kind == eval.Role || kind == eval.Permission || kind == eval.Trait
}

// Compared implements eval.PathWatcher, so that a test of the path in code counts as a rule.
func (t *trial) Compared(a, b string, prefix bool) {
	if b == t.path && !prefix {
		a, b = b, a
	}
	switch {
	case a != t.path || !strings.HasPrefix(b, "/") || a == b:
	case !prefix:
		t.missed = append(t.missed, urlpath.Literal(b, false))
	case !strings.HasPrefix(a, b) && !slices.Contains(t.starts, b):
		t.starts = append(t.starts, b)
	}
}
