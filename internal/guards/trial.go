package guards

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
)

// A trial is one request, by every caller at once. Its formulas say on which paths each thing happened.
type trial struct {
	*Judge
	verdict
	route *routes.Route
	// routing is the route's own, or else the Judge's.
	routing *framework.Routing
	path    string
	// guessed is true if the handler met values that are not known.
	guessed bool
	// lost is true if code that may have identified the caller was not followed.
	lost bool
	// signsOut is true if the handler may end the caller's session.
	signsOut bool
	// passedOn is true if the handler may hand the request to a later one.
	passedOn bool
	// shallow is true if the handler is not to be run.
	shallow bool

	// proceeded is where the running link of a chain has passed the request on.
	proceeded logic.Formula
	// stages counts the links that are running.
	stages int
	// reached is where the handler was entered.
	reached logic.Formula
	// inside is how the handler ended, and outside how the chain did without it.
	inside, outside outcome
	// wrote and acted are where the handler changed stored state, or called a library for its effect.
	wrote, acted logic.Formula
	steps        []step
	// answered is where the route's own code sent content, and leaked where it did so after a refusal.
	answered, leaked logic.Formula
	// kinds holds the atoms whose kind was settled by what they decide.
	kinds map[logic.Atom]eval.AtomKind
	// inHandler lasts until the handler's answer is sorted, and checking counts the declared guards that are running.
	inHandler bool
	checking  int
	// watch is nil unless the trial is for an audit.
	watch *watch
}

// An outcome sorts paths by how they were answered.
type outcome struct {
	content, redirected, refused logic.Formula
	// forbidden is the part of refused that says that the caller is the reason.
	forbidden logic.Formula
	// complained is the part that finds fault with the request or the server.
	complained logic.Formula
	notAllowed logic.Formula
	// toSignIn is the part of redirected that is sent to sign in.
	toSignIn logic.Formula
}

// A step is a test of the caller, or a remark.
type step struct {
	at   matrix.Location
	note string
	// path is where the test was made, and passes where it came out true.
	path, passes logic.Formula
	// declared is true of a guard that a definition reports. Other tests count only if they decide something.
	declared bool
	remark   bool
	// link is true of a declared step that sums up one of the application's own filters, interceptors or aspects.
	link bool
	// inGuard is true of a test that a declared guard makes.
	inGuard bool
	guard   matrix.Guard
}

// try runs one request. If its handler is too intricate to follow, it is run again without the handler's own checks.
// A watch, if one is given, follows how callers are turned away.
func (j *Judge) try(route *routes.Route, method, path string, w *watch) verdict {
	m, view := j.m, route.View
	if view == nil {
		view = m.Builtin("dispatch")
	}
	for _, shallow := range []bool{false, true} {
		t := &trial{Judge: j, routing: cmp.Or(route.Routing, j.routing), route: route, path: path, shallow: shallow}
		if j.trial != nil {
			t.steps = j.trial.steps[:0] // The verdict of the last trial keeps none of them.
		}
		if t.method, j.trial = method, t; j.annotated != nil {
			j.annotated.start()
		}
		if m.Request(route.Given, t, func() {
			t.startWatch(w)
			t.answer(func() eval.Value {
				if j.routing == nil {
					return m.Call(view, eval.Args{})
				}
				return m.CallSymbol(t.routing.Serve, view)
			}, false)
			if served := t.conclude(); w != nil {
				t.finishWatch(served)
			}
		}) {
			return t.verdict
		} else if t.reached == logic.False {
			break
		}
	}
	return verdict{method: method, readMethod: true, requirement: access.Unknown("its guards run past the interpreter's limits")}
}

func (t *trial) outcome() *outcome {
	if t.inHandler {
		return &t.inside
	}
	return &t.outside
}

// answer runs call, and has the definition sort what it returns or raises.
func (t *trial) answer(call func() eval.Value, isHandler bool) {
	m, s := t.m, t.m.Logic
	var result eval.Value
	t.inHandler = isHandler
	raised := m.Catching(func() { result = m.Await(call()) })
	m.Each(result, func(result eval.Value) eval.Value {
		t.classify(result, false)
		o := t.outcome()
		plain := s.Without(m.Path(), s.Or(o.refused, o.redirected))
		if unknown, ok := result.(*eval.Opaque); ok && !isHandler && plain != logic.False {
			reason := "the request is handed to " + unknown.Name + ", which has no definition"
			plain = s.And(plain, m.FreshAt(eval.Unknown, reason, unknown.Site))
			t.reached, o = s.Or(t.reached, plain), &t.inside
		}
		if _, nothing := result.(eval.Nil); isHandler || !nothing {
			o.content = s.Or(o.content, plain)
		}
		m.Keep(logic.False)
		return result
	})
	for _, exception := range raised {
		t.outcome().refused = s.Or(t.outcome().refused, exception.When)
		t.sort(exception)
	}
	t.inHandler = false
}

// sort has the definition say what status an exception is answered with.
func (t *trial) sort(exception eval.Alt) {
	t.m.Resume(exception.When, func() {
		t.classify(exception.Value, true)
		t.m.Keep(logic.False)
	})
}

func (t *trial) classify(outcome eval.Value, raised bool) {
	if t.watch != nil {
		defer t.watchOutcome(outcome, raised)()
	}
	t.m.Catching(func() {
		if t.routing != nil {
			t.m.CallSymbol(t.routing.Respond, outcome)
		} else if t.route.Respond != nil {
			t.m.Call(t.route.Respond, eval.With(outcome, eval.BoolOf(raised)))
		}
	})
}

// respond notes that the current paths are answered with a status.
func (t *trial) respond(status int, location eval.Value) {
	s, o, path := t.m.Logic, t.outcome(), t.m.Path()
	if t.watch != nil {
		t.watchAnswer(status)
	}
	switch {
	case status >= http.StatusBadRequest:
		o.refused = s.Or(o.refused, path)
		switch status {
		case http.StatusUnauthorized, http.StatusForbidden:
			o.forbidden = s.Or(o.forbidden, path)
		case http.StatusMethodNotAllowed:
			o.notAllowed = s.Or(o.notAllowed, path)
		}
		if status != http.StatusUnauthorized && status != http.StatusForbidden && status != http.StatusInternalServerError {
			o.complained = s.Or(o.complained, path)
		}
	case status >= http.StatusMultipleChoices && status != http.StatusNotModified:
		// To be sent to an address that is looked up may be all that the caller came for.
		if strings.Trim(t.m.TextOf(location), eval.Hole) != "" || !t.inHandler {
			o.redirected = s.Or(o.redirected, path)
		}
		if t.routing == nil && t.m.Profile.Vocabulary.Is(framework.SignIn, t.m.TextOf(location)) {
			o.toSignIn = s.Or(o.toSignIn, path)
		}
	}
}
