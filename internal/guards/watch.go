package guards

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A watch notes what a trial tests, logs and answers, for an audit. It also runs the code that
// no verdict depends on: error handlers, and what a link does once the request is answered.
type watch struct {
	// probing is true if the trial is for a route that has no rule, and understood once a summary has made it one.
	probing, understood bool
	// found is the result.
	found *matrix.Enforcement

	tests   []test
	records []utterance
	answers []utterance
	// inline holds the atoms that the handler's own body made.
	inline map[logic.Atom]bool
	// sorted is the value that is being sorted into an answer, and raising whether it was raised.
	sorted  utterance
	raising bool
	// raised is where an error ended the request, and recovered where the application's error handlers were run.
	raised, recovered logic.Formula
	recovering        bool
	// later holds what runs once the request is answered, and status, from then on, the status of that answer.
	later  []eval.Alt
	status eval.Value
	// early counts the records from before that.
	early int
}

// A test is a branch on who the caller is.
type test struct {
	at              matrix.Location
	path, condition logic.Formula
	inline          bool
}

// An utterance is a log record or an answer.
type utterance struct {
	at     matrix.Location
	when   logic.Formula
	fields []eval.Field
	inline bool
	// status is that of an answer, and replaces is true if an error handler gave it in place of an earlier one.
	status   int
	replaces bool
}

// watchPrimitives let a summary do what only an audit needs. In any other scan they do nothing.
var watchPrimitives = map[string]primitive{
	"auditing": {run: func(t *trial, _ eval.Args) eval.Value { return eval.BoolOf(t.watch != nil) }},
	"unlisted": {run: func(t *trial, _ eval.Args) eval.Value { return eval.BoolOf(t.unlisted()) }},
	// outside is true of such a request if its path is not below a router's prefix.
	"outside": {run: func(t *trial, a eval.Args) eval.Value {
		return eval.BoolOf(t.unlisted() && t.path == unlistedPath && strings.Trim(t.m.TextOf(a.Or(0, "")), "/*") != "" && a.At(0) != eval.Nil{})
	}},
	"raising": {run: func(t *trial, _ eval.Args) eval.Value { return eval.BoolOf(t.watch != nil && t.watch.raising) }},
	"recover": {run: (*trial).recover},
	// afterwards is given a function to call once the request is answered.
	"afterwards": {run: func(t *trial, a eval.Args) eval.Value {
		if t.watch != nil && t.watch.status == nil {
			t.watch.later = append(t.watch.later, eval.Alt{When: t.m.Path(), Value: a.At(0)})
		}
		return eval.Nil{}
	}},
	// status is that of the answer once there is one, and until then its argument.
	"status": {whole: true, run: func(t *trial, a eval.Args) eval.Value {
		if t.watch != nil && t.watch.status != nil {
			return t.watch.status
		}
		return a.At(0)
	}},
	// logged is logged(site, values...).
	"logged": {whole: true, run: func(t *trial, a eval.Args) eval.Value {
		if at, _ := a.At(0).(matrix.Location); t.watch != nil {
			t.watchRecord(at, t.m.Fields(eval.With(a.Positional[1:]...)))
		}
		return eval.Nil{}
	}},
}

// unlisted reports whether the request is for a route with no rule, whose own guards and handler the caller must leave out.
func (t *trial) unlisted() bool {
	if t.watch == nil || !t.watch.probing {
		return false
	}
	t.watch.understood = true
	return true
}

func (t *trial) startWatch(w *watch) {
	if t.watch = w; w == nil {
		return
	}
	*w = watch{probing: w.probing, inline: map[logic.Atom]bool{}}
	t.m.Trace = eval.NewTrace(func(fields []eval.Field) { t.watchRecord(t.m.Site(), fields) }, func(id logic.Atom) { w.inline[id] = t.inBody() })
}

// inBody reports whether the handler's own code is running.
func (t *trial) inBody() bool {
	handler, _ := t.handler.(*eval.Func)
	return handler != nil && t.m.InHandler() && t.m.RunsIn(handler)
}

// watchTest notes a branch. It is the handler's own only if no shared code has asked its question.
func (t *trial) watchTest(condition logic.Formula) {
	atoms := slices.DeleteFunc(t.m.Logic.Atoms(condition), func(id logic.Atom) bool {
		kind := t.m.Atom(id).Kind
		return !aboutCaller(kind) && kind != eval.Ownership
	})
	if len(atoms) > 0 && t.watch.status == nil {
		shared := slices.ContainsFunc(atoms, func(id logic.Atom) bool { return t.m.Atom(id).Kind != eval.SignedIn && !t.watch.inline[id] })
		t.watch.tests = append(t.watch.tests, test{t.m.Site(), t.m.Path(), condition, !shared && t.inBody()})
	}
}

// watchRecord notes a record, unless a link that is being run again has logged it on the way in.
func (t *trial) watchRecord(at matrix.Location, fields []eval.Field) {
	if w := t.watch; !slices.ContainsFunc(w.records[:w.early], func(u utterance) bool { return u.at == at }) {
		w.records = append(w.records, utterance{at: at, when: t.m.Path(), fields: fields, inline: t.inBody()})
	}
}

// watchOutcome notes what scanned code has returned or raised, until the function that it returns is called.
func (t *trial) watchOutcome(outcome eval.Value, raised bool) (done func()) {
	w := t.watch
	sorted, raising := w.sorted, w.raising
	if w.sorted, w.raising = (utterance{}), raised; raised {
		w.raised = t.m.Logic.Or(w.raised, t.m.Path())
	}
	if made, ok := outcome.(*eval.Object); ok {
		w.sorted.at = made.Site
	}
	if !raised || t.m.Profile.Vocabulary.Is(framework.ShownError, eval.NameOf(outcome)) {
		w.sorted.fields = t.m.Fields(eval.With(outcome))
	}
	return func() { w.sorted, w.raising = sorted, raising }
}

func (t *trial) watchAnswer(status int) {
	if w := t.watch; w.status == nil {
		fields := slices.Concat(t.m.Trace.Saying, w.sorted.fields)
		w.answers = append(w.answers, utterance{at: cmp.Or(w.sorted.at, t.m.Site()), when: t.m.Path(), fields: fields, status: status, replaces: w.recovering})
	}
}

// recover is recover(handle, sort). It calls handle, which runs the application's error handlers, once for each path.
// Sort, if given, is called with what that returns. With no handle, it says that the handlers cannot be followed.
func (t *trial) recover(a eval.Args) eval.Value {
	w, m, path := t.watch, t.m, t.m.Path()
	switch {
	case w == nil || w.recovering || w.status != nil:
		return eval.Nil{}
	case a.Or(0, "") == (eval.Nil{}):
		w.raised = m.Logic.Or(w.raised, path)
		return eval.Nil{}
	}
	saying, done := m.Trace.Saying, t.watchOutcome(eval.Nil{}, false)
	m.Keep(m.Logic.Not(w.recovered))
	w.recovered, w.recovering, m.Trace.Saying = m.Logic.Or(w.recovered, path), true, nil
	m.Catching(func() {
		m.Each(m.Await(m.Call(a.At(0), eval.Args{})), func(result eval.Value) eval.Value {
			if t.watchOutcome(result, false); a.At(1) != nil && result != (eval.Nil{}) {
				m.Call(a.At(1), eval.With(result))
			}
			return result
		})
	})
	done()
	w.recovering, m.Trace.Saying = false, saying
	m.Resume(path, func() {})
	return eval.Nil{}
}

// unwind runs what comes after the answer, the innermost first.
func (t *trial) unwind(answers []answered) {
	m, w := t.m, t.watch
	status, rest := &eval.Choice{}, logic.True
	for _, a := range answers {
		status.Alts, rest = append(status.Alts, eval.Alt{When: a.when, Value: float64(a.Status)}), m.Logic.Without(rest, a.when)
	}
	status.Alts = append(status.Alts, eval.Alt{When: rest, Value: float64(http.StatusOK)})
	w.status, w.early = status, len(w.records)
	for _, link := range slices.Backward(w.later) {
		m.Resume(link.When, func() {
			m.Catching(func() { m.Await(m.Call(link.Value, eval.Args{})) })
			m.Keep(logic.False)
		})
	}
}
