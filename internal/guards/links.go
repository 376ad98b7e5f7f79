package guards

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// This file runs the filters, interceptors and aspects that an application has written, and names those that guard.

// stageIfSelective is stageIfSelective(link, enforcer, site, kind, markers). It is stage for a link that is
// passed over, with all that it did, unless it tells some callers from others. Most filters have nothing
// to do with access, and what cannot be followed in them should not make every route unknown.
// The other arguments are optional, and say how the link is reported.
func (t *trial) stageIfSelective(a eval.Args) eval.Value {
	if t.annotated == nil {
		return t.stage(a)
	}
	m, container := t.m, t.annotated.container
	before, entered, looks, guesses := *t, m.Path(), len(container.Looks), m.Guesses
	markers, _ := m.Elements(a.Or(4, "markers"))
	for _, v := range markers {
		if marker, ok := v.(*eval.Annotation); ok {
			container.Looks = append(container.Looks, beans.Look{Type: marker.Type, Found: marker})
		}
	}
	if a.At(1) != nil {
		t.checking++
	}
	t.outside = outcome{}
	proceeded := t.runLink(a.At(0))
	answer := t.outside
	t.checking, t.inHandler, t.outside = before.checking, before.inHandler, before.outside.or(m.Logic, answer)
	selective := t.selective(entered, proceeded) || proceeded == logic.False && m.Guesses == guesses && m.Logic.Implies(entered, answer.forbidden)
	if !selective && a.At(1) != nil && t.mayGuard(entered, proceeded, answer) {
		at, _ := a.At(2).(matrix.Location)
		unsure := m.FreshAt(eval.Unknown, enforcerName(a.At(1))+" turns callers away by a test that could not be followed", at)
		*t, proceeded, selective = t.restored(before), m.Logic.And(entered, m.Logic.Or(m.SignedIn(), unsure)), true
	}
	if !selective {
		if t.lost && !before.lost || !m.Logic.Implies(entered, t.barringMishaps(proceeded)) {
			// What it makes of the annotations that it read is not known.
			t.annotated.doubted = append(t.annotated.doubted, container.Looks[looks:]...)
			container.Looks = container.Looks[:looks]
		}
		*t, proceeded = t.restored(before), entered
	} else if a.At(1) != nil {
		t.credit(a, step{path: entered, passes: proceeded, declared: true, link: true}, container.Looks[looks:], len(markers) > 0)
	}
	if o, ok := a.At(1).(*eval.Object); ok {
		t.annotated.consulted[o.Class] = true
	}
	m.Resume(proceeded, func() {})
	return eval.Nil{}
}

// restored is an earlier state of a trial, with what has since been learnt of the methods and paths that matter.
func (t *trial) restored(before trial) trial {
	before.readMethod, before.readPath, before.underRules = t.readMethod, t.readPath, t.underRules
	before.missed, before.starts = t.missed, t.starts
	return before
}

func enforcerName(enforcer eval.Value) string {
	if fn, ok := enforcer.(*eval.Func); ok && fn.Class() != nil {
		return fn.Class().Decl.Name + "." + fn.Outermost().Decl.Name
	}
	return program.SimpleName(eval.NameOf(enforcer))
}

// passOver says that a link is registered, but not for this request.
func (t *trial) passOver(a eval.Args) eval.Value {
	if o, ok := a.At(0).(*eval.Object); ok && t.annotated != nil {
		t.annotated.passedOver[o.Class] = true
	}
	return eval.Nil{}
}

func (o outcome) or(s *logic.Space, other outcome) outcome {
	o.content, o.redirected, o.refused = s.Or(o.content, other.content), s.Or(o.redirected, other.redirected), s.Or(o.refused, other.refused)
	o.forbidden, o.complained = s.Or(o.forbidden, other.forbidden), s.Or(o.complained, other.complained)
	o.notAllowed, o.toSignIn = s.Or(o.notAllowed, other.notAllowed), s.Or(o.toSignIn, other.toSignIn)
	return o
}

// barringMishaps is where a formula holds if no library call happens to raise.
func (t *trial) barringMishaps(f logic.Formula) logic.Formula {
	return t.m.Logic.Eliminate(f, func(id logic.Atom) logic.Fate {
		if t.m.Atom(id).Name == eval.Mishap {
			return logic.Exists
		}
		return logic.Keep
	})
}

// selective reports whether a link lets some callers through and not others.
func (t *trial) selective(entered, proceeded logic.Formula) bool {
	passing := t.eliminate(proceeded, logic.Exists, eval.Data)
	ifAnyoneDoes := t.eliminate(passing, logic.Exists, eval.SignedIn, eval.Role, eval.Permission)
	if t.m.Logic.And(ifAnyoneDoes, t.eliminate(entered, logic.Exists, eval.Data)) != passing {
		return true
	}
	// An attribute of the caller that is no role by its name may yet be one, if failing it is forbidden.
	return t.outside.forbidden != logic.False && t.dependsAnew(entered, proceeded, eval.Trait)
}

// mayGuard reports whether a link turns anonymous callers away as a guard does, although it is not seen to tell callers apart:
// it insists on a credential and makes more of it than that it is there, or it asks code that could not be followed.
func (t *trial) mayGuard(entered, proceeded logic.Formula, answer outcome) bool {
	s := t.m.Logic
	if proceeded == logic.False || s.Implies(entered, t.m.SignedIn()) {
		return false
	}
	none, credentials := t.m.Credentials()
	insists := len(credentials) > 0 && !s.Meets(proceeded, none)
	if !insists && t.letsAnyoneIn(entered, s.And(proceeded, none)) {
		return false
	}
	refuses := s.Or(answer.forbidden, answer.redirected) != logic.False
	return slices.ContainsFunc(s.Atoms(proceeded), func(id logic.Atom) bool {
		switch atom := t.m.Atom(id); {
		case slices.Contains(s.Atoms(entered), id):
			return false
		case atom.Kind == eval.Unknown, atom.Kind == eval.Foreign && refuses:
			return true
		case atom.Kind == eval.Foreign, atom.Kind == eval.State && answer.forbidden != logic.False:
			return len(credentials) > 0
		default:
			return insists && !slices.Contains(credentials, atom.Name)
		}
	})
}

// letsAnyoneIn reports whether an anonymous caller can choose a way through a link, whatever unknown code answers.
func (t *trial) letsAnyoneIn(entered, proceeded logic.Formula) bool {
	s, known := t.m.Logic, t.m.Logic.Atoms(entered)
	surely := s.Eliminate(s.Without(proceeded, t.m.SignedIn()), func(id logic.Atom) logic.Fate {
		if kind := t.m.Atom(id).Kind; (kind == eval.Unknown || kind == eval.Foreign || kind == eval.State) && !slices.Contains(known, id) {
			return logic.ForAll
		}
		return logic.Keep
	})
	return surely != logic.False
}

func (t *trial) dependsAnew(entered, proceeded logic.Formula, kind eval.AtomKind) bool {
	known := t.m.Logic.Atoms(entered)
	return slices.ContainsFunc(t.m.Logic.Atoms(proceeded), func(id logic.Atom) bool { return t.m.Atom(id).Kind == kind && !slices.Contains(known, id) })
}

// credit records a link as a guard, and each marker annotation that it found as one that it enforces.
// A link that only its markers select is no mechanism of its own.
func (t *trial) credit(a eval.Args, st step, looks []beans.Look, selected bool) {
	name, kind := enforcerName(a.At(1)), a.Text(3)
	markers := slices.DeleteFunc(t.markersAmong(looks), func(marker *eval.Annotation) bool {
		// The link may only have asked a library to check it.
		return slices.ContainsFunc(t.steps, func(other step) bool {
			return other.declared && !other.link && other.at == marker.Site() && other.guard.Pattern == "@"+program.SimpleName(marker.Type)
		})
	})
	if !selected || len(markers) == 0 {
		st.at, _ = a.At(2).(matrix.Location)
		st.note, st.guard = name, matrix.Guard{
			Type: matrix.TypeInterceptor, Pattern: name, Framework: matrix.CustomFramework, Location: st.at,
			Description: "The application's own " + kind, Underlying: eval.NameOf(a.At(1)),
		}
		if kind == string(matrix.TypeFilter) {
			st.guard.Type = matrix.TypeFilter
		}
		t.steps = append(t.steps, st)
	}
	for _, marker := range markers {
		st.at, st.note = marker.Site(), marker.Decl.Source+", which "+name+" enforces,"
		st.guard = matrix.Guard{
			Type: matrix.TypeAnnotation, Pattern: "@" + program.SimpleName(marker.Type), Framework: matrix.CustomFramework, Location: st.at,
			Description: "An annotation that the application's own " + kind + " enforces", Underlying: kind + " " + name,
			OnClass: slices.Contains(marker.On.Decl.Annotations, marker.Decl),
		}
		t.steps = append(t.steps, st)
	}
}

// markersAmong picks the annotations that ask for a guard: the application's own and those that a definition
// lists as guards, less opt-outs. If some of several are named as guards are, the others only came along.
func (t *trial) markersAmong(looks []beans.Look) (markers []*eval.Annotation) {
	for _, look := range looks {
		if look.Found == nil {
			continue
		}
		marker := look.Found.Written()
		own := marker.Class != nil && !marker.Class.Library()
		if (own || slices.Contains(t.annotated.known, marker.Type)) && !t.m.Profile.Vocabulary.Is(framework.OptOut, program.SimpleName(marker.Type)) && !slices.Contains(markers, marker) {
			markers = append(markers, marker)
		}
	}
	if named := slices.DeleteFunc(slices.Clone(markers), func(a *eval.Annotation) bool { return t.suspect(a.Type) == "" }); len(named) > 0 {
		return named
	}
	return markers
}

// advise runs the advice that the container puts in front of a method. Inside a handler, only advice
// that an annotation asks for is run, since the rest is seldom a guard and would use up the handler's opening.
func (t *trial) advise(instance eval.Value, class *eval.Class, method *eval.Func, args eval.Args) {
	m := t.m
	for _, advice := range t.annotated.container.AdviceFor(class, method) {
		markers := m.NewList()
		for _, marker := range advice.Markers {
			m.Add(markers, logic.True, marker)
		}
		if m.InHandler() && len(t.markersAmong(looksAt(advice.Markers))) == 0 {
			continue
		}
		m.Under(advice.When, func() {
			entered, inHandler := m.Path(), t.inHandler
			m.Call(advice.Run, eval.With(instance, class, method, m.NewList(args.Positional...), markers))
			if t.inHandler = inHandler; m.InHandler() {
				// The handler may catch what the advice raised.
				m.Resume(m.Logic.Without(entered, m.Path()), func() { m.Raise(eval.Nil{}) })
			}
		})
	}
}

func looksAt(annotations []*eval.Annotation) (looks []beans.Look) {
	for _, a := range annotations {
		looks = append(looks, beans.Look{Type: a.Type, Found: a})
	}
	return looks
}
