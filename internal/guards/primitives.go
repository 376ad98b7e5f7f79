package guards

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

type primitive struct {
	run   func(t *trial, a eval.Args) eval.Value
	whole bool
}

// primitives let a summary read the request, report its guards and answer.
var primitives = map[string]primitive{
	"method": {run: func(t *trial, _ eval.Args) eval.Value {
		t.readMethod = true
		return t.method
	}},
	"path":        {run: (*trial).requestPath},
	"pathMatches": {run: (*trial).pathMatches},
	"contextPath": {run: func(t *trial, _ eval.Args) eval.Value { return t.route.Context }},
	"routeFacts":  {run: func(t *trial, _ eval.Args) eval.Value { return t.route.Facts }},
	"pathVariables": {run: func(t *trial, _ eval.Args) eval.Value {
		variables := t.m.NewMap()
		for _, name := range t.route.Forms[0].Variables() {
			t.m.Call(t.m.Builtin("put"), eval.With(variables, name, t.m.Input(name)))
		}
		return variables
	}},
	// routeTakes is false of a name that is surely none of the route's variables.
	"routeTakes": {run: func(t *trial, a eval.Args) eval.Value {
		name, known := a.At(0).(string)
		return eval.BoolOf(!known || t.route.Inexact || t.route.Unresolved || slices.ContainsFunc(t.route.Forms, func(form urlpath.Pattern) bool {
			return slices.Contains(form.Variables(), name) || strings.Contains(form.String(), "{*")
		}))
	}},
	"handler": {run: (*trial).expect},
	// handle calls a function as the handler, whatever it is.
	"handle": {run: func(t *trial, a eval.Args) eval.Value {
		return t.m.Handle(func() eval.Value { return t.m.Call(a.At(0), eval.Args{}) })
	}},
	"stage":            {run: (*trial).stage},
	"stageIfSelective": {run: (*trial).stageIfSelective},
	"passOver":         {run: (*trial).passOver},
	"proceed":          {run: (*trial).proceed},
	"routeMethod":      {run: func(t *trial, _ eval.Args) eval.Value { return t.route.Method }},
	"routeClass":       {run: func(t *trial, _ eval.Args) eval.Value { return t.route.Controller }},
	"dispatch":         {run: (*trial).dispatch},
	"policyGrants":     {run: (*trial).policyGrants},
	"respond": {run: func(t *trial, a eval.Args) eval.Value {
		if status, known := a.At(0).(float64); known {
			t.respond(int(status), a.At(1))
		}
		return eval.Nil{}
	}},
	// content says that the route's own code has sent content. With true, it gets through even after a refusal.
	"content": {run: func(t *trial, a eval.Args) eval.Value {
		s, o := t.m.Logic, t.outcome()
		t.answered = s.Or(t.answered, s.Without(t.m.Path(), s.Or(o.refused, o.redirected)))
		if a.At(0) == eval.True && t.inHandler {
			t.leak()
		}
		return eval.Nil{}
	}},
	// served says that the route's work has been done before its handler is reached.
	"served": {run: func(t *trial, _ eval.Args) eval.Value {
		t.answered, t.leaked = t.m.Logic.Or(t.answered, t.m.Path()), t.m.Logic.Or(t.leaked, t.m.Path())
		return eval.Nil{}
	}},
	"layersFor": {run: func(t *trial, a eval.Args) eval.Value {
		if layers, ok := a.At(0).(*routes.Layers); ok {
			t.readPath = t.readPath || len(t.route.Forms) > 1
			return layers.For(t.m, t.route, t.path)
		}
		return nil
	}},
	// pathBelow is the request's path without as many segments as a prefix has.
	"pathBelow": {run: func(t *trial, a eval.Args) eval.Value {
		path, known := t.requestPath(a).(string)
		if prefix, given := a.At(0).(string); known && given {
			segments := strings.Split(path, "/")
			return "/" + strings.Join(segments[min(len(segments), 1+strings.Count(strings.TrimSuffix(prefix, "/"), "/")):], "/")
		}
		return t.m.Collaborator("the route's path", nil)
	}},
	"signOut": {run: func(t *trial, _ eval.Args) eval.Value {
		t.signsOut = t.signsOut || t.inHandler
		return eval.Nil{}
	}},
	"check": {run: (*trial).check, whole: true},
	"note": {run: func(t *trial, a eval.Args) eval.Value {
		at, _ := a.At(1).(matrix.Location)
		t.steps = append(t.steps, step{at: at, note: eval.Spell(t.m.TextOf(a.At(0))), path: t.m.Path(), remark: true})
		return eval.Nil{}
	}},
	"inert": {run: func(t *trial, a eval.Args) eval.Value {
		at, _ := a.At(2).(matrix.Location)
		t.addInert(a.Text(0), a.Text(1), at)
		return eval.Nil{}
	}},
	"unseen": {run: func(t *trial, a eval.Args) eval.Value {
		at, _ := a.At(1).(matrix.Location)
		t.Unseen(eval.Spell(t.m.TextOf(a.At(0))), at)
		return eval.Nil{}
	}},
}

// Primitives lists the names of the primitives that a Judge adds.
func Primitives() []string { return append(slices.Collect(maps.Keys(allPrimitives())), policyLoader) }

func allPrimitives() map[string]primitive {
	all := maps.Clone(primitives)
	maps.Copy(all, watchPrimitives)
	maps.Copy(all, surveyPrimitives)
	return all
}

func (t *trial) requestPath(eval.Args) eval.Value {
	t.readPath = true
	if t.route.Unresolved {
		return t.m.Collaborator("the route's path", nil)
	}
	return t.path
}

// pathMatches tests the path against a pattern, which is kept if it may cover another part of the route.
func (t *trial) pathMatches(a eval.Args) eval.Value {
	t.underRules = true
	t.readPath = true
	at, _ := a.At(1).(matrix.Location)
	text, known := a.At(0).(string)
	if !known {
		written := t.m.TextOf(a.At(0))
		if start, _, _ := strings.Cut(written, eval.Hole); !strings.ContainsAny(start, "*{?") && !strings.HasPrefix(t.path, start) {
			t.missed = append(t.missed, urlpath.Literal(start, true))
			return eval.False
		}
		return eval.Bool(t.m.FreshAt(eval.Unknown, "the pattern of a URL rule could not be worked out", at))
	}
	pattern, ok := t.patterns[text]
	if !ok {
		pattern = urlpath.Parse(text)
		t.patterns[text] = pattern
	}
	everything := strings.Trim(text, "/") == "**"
	switch {
	case t.route.Unresolved && !everything && t.mayBeIn(pattern):
		return eval.Bool(t.m.FreshAt(eval.Unknown, "a part of the route could not be worked out, so it is not known which rule covers it", t.route.Site))
	case !pattern.Match(t.path) || !strings.HasPrefix(text, "/") && !everything:
		t.missed = append(t.missed, pattern)
		return eval.False
	}
	if !pattern.Exact() {
		return eval.Bool(t.m.FreshAt(eval.Unknown, "the pattern "+text+" uses syntax that is not supported", at))
	}
	return eval.True
}

// Lacks implements eval.PathWatcher, so that a guard's search of the path counts as a rule too. Only
// the typical path is narrowed so, since the parts would multiply with each variable of the route.
func (t *trial) Lacks(text, part string, atEnd bool) {
	if t.inHandler || !t.holdsPath(text) || strings.ContainsAny(part, "*{}?") || t.path != t.route.Forms[0].Example() {
		return
	}
	start, end := "/**/*", "*/**"
	if strings.HasPrefix(part, "/") {
		start = "/**"
	}
	if atEnd {
		end = ""
	}
	t.missed = append(t.missed, urlpath.Parse(start+part+end))
}

// mayBeIn reports whether some value of a route's unresolved part would put it in a pattern.
func (t *trial) mayBeIn(pattern urlpath.Pattern) bool {
	known, _, _ := strings.Cut(t.route.Forms[0].String(), urlpath.Unresolved)
	return len(urlpath.Parse(known[:strings.LastIndexByte(known, '/')]+"/**").Narrow(pattern)) > 0
}

// expect is handler(callable, class). It names the handler, unless one is running already.
func (t *trial) expect(a eval.Args) eval.Value {
	if layers := eval.Layers(a.At(0)); !t.inHandler {
		t.class, _ = a.At(1).(*eval.Class)
		if _, none := a.At(0).(eval.Nil); !none {
			t.handler = layers[len(layers)-1]
		}
		t.m.Expect(t.handler)
	}
	return eval.Nil{}
}

// Enter implements eval.Observer. A collaborator's method may have guards of its own.
func (t *trial) Enter(fn *eval.Func, receiver *eval.Object, args eval.Args) {
	if t.annotated != nil && t.checking == 0 {
		t.annotated.apply(t, receiver, receiver.Class, fn, args)
	}
}

// check is check(test, mechanism, site, label, description, type). It calls test, reports it as a
// guard, and returns where it passed. The mechanism is a pattern, or an object that is one.
func (t *trial) check(a eval.Args) eval.Value {
	at, _ := a.At(2).(matrix.Location)
	pattern, named := a.At(1).(string)
	if !named {
		pattern = program.SimpleName(eval.NameOf(a.At(1)))
	}
	guard := t.guardOf(pattern, matrix.TypeDecorator, at)
	if o, ok := a.At(1).(*eval.Object); ok && !o.Class.Library() {
		guard = matrix.Guard{Type: cmp.Or(matrix.GuardType(a.Text(5)), matrix.TypeDecorator), Pattern: pattern, Framework: matrix.CustomFramework, Location: at, Description: a.Text(4)}
	}
	guard.OnClass = !named
	label := cmp.Or(a.Text(3), pattern)
	return eval.Bool(t.declare(guard, label, func() eval.Value { return t.m.Call(a.At(0), eval.Args{}) }))
}

func (t *trial) guardOf(pattern string, fallback matrix.GuardType, at matrix.Location) matrix.Guard {
	mechanism := t.m.Profile.Mechanisms[pattern]
	return matrix.Guard{
		Type: cmp.Or(matrix.GuardType(mechanism.Type), fallback), Pattern: pattern, Location: at,
		Framework: cmp.Or(mechanism.Framework, matrix.CustomFramework), Description: mechanism.Description,
	}
}

// declare runs a guard's test and records it. A test that raises has turned the caller away.
func (t *trial) declare(guard matrix.Guard, label string, test func() eval.Value) logic.Formula {
	path, passes, guesses := t.m.Path(), logic.False, t.m.Guesses
	t.checking++
	raised := t.m.Catching(func() {
		var truth logic.Formula
		t.m.Checking(func() { truth = t.m.Truth(t.m.Await(test())) })
		passes = truth
		if t.m.Path() != path {
			passes = t.m.Logic.And(truth, t.m.Path())
		}
	})
	t.checking--
	for _, exception := range raised {
		t.sort(exception)
	}
	t.m.Resume(path, func() {})
	if passes == logic.False && t.m.Guesses > guesses && (t.watch == nil || !t.watch.probing) && t.m.Logic.Meets(path, t.m.SignedIn()) && t.outcome().notAllowed == logic.False {
		// Code that refuses everyone is seldom written, so the analysis has more likely lost its way.
		passes = t.m.FreshAt(eval.Unknown, "no way through "+guard.Pattern+" was found, though not all of its code could be followed", guard.Location)
	}
	t.steps = append(t.steps, step{at: guard.Location, note: label, path: path, passes: passes, declared: true, guard: guard})
	return passes
}

func (t *trial) addInert(pattern, reason string, at matrix.Location) {
	inert := matrix.InertGuard{Pattern: pattern, Reason: reason, Location: at}
	if !slices.Contains(t.inert, inert) {
		t.inert = append(t.inert, inert)
		t.steps = append(t.steps, step{at: at, note: pattern + " never runs: " + reason, path: t.m.Path(), remark: true})
	}
}
