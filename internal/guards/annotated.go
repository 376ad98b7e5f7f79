package guards

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// annotatedGuards applies the annotations that guard the methods of a container's components.
type annotatedGuards struct {
	container *beans.Container
	families  []family
	// known lists the annotations that a definition explains.
	known []string
	// mentions holds the files that use a class.
	mentions map[*eval.Class][]string
	// consulted holds the links that have run in this request, and passedOver those that do not cover it.
	consulted, passedOver map[*eval.Class]bool
	// doubted holds the looks of the links that could not be followed.
	doubted []beans.Look
}

type family struct {
	framework.GuardAnnotation
	// enabled is where the family is switched on, and exclusive where it then hides later ones.
	enabled, exclusive logic.Formula
}

// UseContainer has the Judge apply guard annotations, as far as the container's configuration enables them.
func (j *Judge) UseContainer(container *beans.Container) {
	m := j.m
	j.annotated = &annotatedGuards{container: container, mentions: map[*eval.Class][]string{}, consulted: map[*eval.Class]bool{}, passedOver: map[*eval.Class]bool{}}
	for _, definition := range m.Profile.Definitions {
		for _, annotations := range definition.Architecture.Security.Authorization.Annotations {
			f := family{GuardAnnotation: annotations, enabled: logic.Formula(eval.BoolOf(len(annotations.EnabledBy) == 0))}
			for _, s := range annotations.EnabledBy {
				on := container.Enabled(s.Annotation, func(a *eval.Annotation) logic.Formula {
					if given := a.Given(s.Element); given != nil {
						return m.Truth(given)
					}
					return logic.Formula(eval.BoolOf(s.Default))
				})
				if f.enabled = m.Logic.Or(f.enabled, on); s.Exclusive {
					f.exclusive = m.Logic.Or(f.exclusive, on)
				}
			}
			j.annotated.families = append(j.annotated.families, f)
			j.annotated.known = append(j.annotated.known, f.Annotations...)
		}
	}
	// A family that knows when it has a say comes before one that would only find itself switched off.
	slices.SortStableFunc(j.annotated.families, func(a, b family) int { return cmp.Compare(a.rank(), b.rank()) })
}

func (f family) rank() int {
	switch {
	case f.EnabledIf != "":
		return 1
	case f.enabled == logic.False:
		return 2
	}
	return 0
}

// start forgets the last request.
func (g *annotatedGuards) start() {
	g.container.Looks, g.doubted = nil, nil
	clear(g.consulted)
	clear(g.passedOver)
}

// dispatch calls an annotated route's method, through its guards, with the arguments that the definition supplies.
func (t *trial) dispatch(eval.Args) eval.Value {
	m, method, class := t.m, t.route.Method, t.route.Controller
	if t.handler = method; m.HasDamage(class) {
		m.Keep(m.FreshAt(eval.Unknown, "code with a syntax error may hold a guard", class.At(class.Decl.Line)))
	}
	if t.unlisted() {
		return m.Handle(func() eval.Value { return eval.Nil{} })
	}
	instance := t.route.Instance()
	for i, locator := range t.route.Locators {
		next := class
		if i+1 < len(t.route.Locators) {
			next = t.route.Locators[i+1].Class()
		}
		instance = t.locate(instance, locator, next)
	}
	args := t.arguments(class, method)
	t.annotated.apply(t, instance, class, method, args)
	t.annotated.suspects(t, class, method)
	return m.Handle(func() eval.Value { return m.Call(&eval.Bound{Receiver: instance, Func: method}, args) })
}

// locate calls a method that gives the next resource, and goes on where that may be of a class.
func (t *trial) locate(instance eval.Value, locator *eval.Func, next *eval.Class) eval.Value {
	m, args := t.m, t.arguments(locator.Class(), locator)
	t.annotated.apply(t, instance, locator.Class(), locator, args)
	return m.Each(m.Call(&eval.Bound{Receiver: instance, Func: locator}, args), func(given eval.Value) eval.Value {
		if o, made := given.(*eval.Object); made && m.Extends(o.Class, next.Name) {
			return o
		} else if made && !o.Class.Library() || given == (eval.Nil{}) {
			m.Keep(logic.False)
		}
		return t.annotated.container.Injected(next)
	})
}

// arguments has the definition supply each parameter, given the annotations that it has in the nearest declaration with any.
func (t *trial) arguments(class *eval.Class, method *eval.Func) (args eval.Args) {
	declarations := t.annotated.container.Finder.Declarations(class, method)
	for i, param := range method.Decl.Params {
		annotations := t.m.NewList()
		if at := slices.IndexFunc(declarations, func(fn *eval.Func) bool { return len(fn.Decl.Params[i].Annotations) > 0 }); at >= 0 {
			for _, a := range t.m.Annotations(declarations[at].Class(), declarations[at].Decl.Params[i].Annotations) {
				t.m.Add(annotations, logic.True, a)
			}
		}
		typ := t.m.TypeIn(method.Class().Scope(), param.Type)
		args.Positional = append(args.Positional, t.m.CallSymbol(t.routing.Annotated.Argument, typ, annotations, param.Name))
	}
	return args
}

// apply turns away the callers that a method's advice and annotations refuse.
func (g *annotatedGuards) apply(t *trial, instance eval.Value, class *eval.Class, method *eval.Func, args eval.Args) {
	m, finder := t.m, g.container.Finder
	o, known := instance.(*eval.Object)
	proxied := known && o.Managed || t.route.Routing == nil
	if proxied {
		t.advise(instance, class, method, args)
	}
	hidden, settled := logic.False, map[*eval.Annotation]bool{}
	for _, f := range g.families {
		a, onClass := finder.OnMethod(class, method, f.Annotations...), false
		if a == nil {
			// An annotation on a class covers the methods that it inherits only in some versions.
			a, onClass = finder.OnClass(class, f.Annotations...), true
		}
		if a == nil || settled[a] {
			continue
		}
		enabled, reason, applies := f.state(m, a)
		if !applies {
			continue
		}
		guard := t.guardOf("@"+program.SimpleName(a.Type), matrix.TypeAnnotation, a.Written().Site())
		if guard.OnClass = onClass; a.Via != nil {
			guard.Type, guard.Pattern, guard.Framework = matrix.TypeMetaAnnotation, "@"+program.SimpleName(a.Written().Type), matrix.CustomFramework
			guard.Underlying, guard.Description = a.Decl.Source, "The application's own annotation, which stands for "+a.Decl.Source
		}
		if enabled != logic.False {
			reason = g.unreachable(method, proxied)
		}
		if settled[a] = true; reason != "" || enabled == logic.False {
			if reason != "" && !g.container.WasRead(a) {
				t.addInert(guard.Pattern, reason, guard.Location)
			}
			continue
		}
		// Some versions pass over a class's annotation for the methods that it only inherits.
		inherited := onClass && finder.OnClass(method.Class(), f.Annotations...) != a
		label := a.Decl.Source
		if a.Via != nil {
			label = a.Written().Decl.Source + ", which is " + label + ","
		}
		m.Under(m.Logic.Without(enabled, hidden), func() {
			test := func() eval.Value { return m.CallSymbol(f.Test, a, variables(m, method, args), eval.BoolOf(inherited)) }
			m.Under(m.Logic.Not(t.declare(guard, label, test)), func() { f.deny(t) })
		})
		hidden = m.Logic.Or(hidden, f.exclusive)
	}
}

// denialHook is the static method, beside a family's test, that gives the exception by which the family refuses.
const denialHook = "whocan_denial"

// deny turns the current callers away. A denial that the handler may catch is no answer until it has left the handler.
func (f family) deny(t *trial) {
	m := t.m
	if !m.HandlerMayCatch() {
		t.respond(http.StatusForbidden, nil)
		m.Raise(eval.Nil{})
		return
	}
	var denial eval.Value = &eval.Opaque{} // Any catch may take it.
	if owner, ok := m.Symbol(strings.TrimSuffix(f.Test, "."+program.SimpleName(f.Test))).(*eval.Class); ok && len(owner.Overloads(denialHook)) > 0 {
		denial = m.Invoke(owner, denialHook)
	}
	m.Raise(denial)
}

// state says where a family enforces an annotation, why not if nowhere, and whether the family has any say in this request.
func (f family) state(m *eval.Machine, a *eval.Annotation) (enabled logic.Formula, reason string, applies bool) {
	if f.EnabledIf != "" {
		answer := m.CallSymbol(f.EnabledIf, a)
		if reason, off := answer.(string); off || answer == (eval.Nil{}) {
			return logic.False, reason, off
		}
		return m.Truth(answer), "", true
	}
	if f.enabled == logic.False {
		s := f.EnabledBy[0]
		if reason = "no active configuration has @" + program.SimpleName(s.Annotation); !s.Default {
			reason += "(" + s.Element + " = true)"
		}
	}
	return f.enabled, reason, true
}

// unreachable says why a container cannot put a guard in front of a method, or returns "".
func (g *annotatedGuards) unreachable(method *eval.Func, proxied bool) string {
	switch {
	case !proxied:
		return "the container does not make this object, so no proxy stands in front of it"
	case !g.container.Overridable(method):
		return "a proxy cannot intercept a final, private or static method"
	}
	return ""
}

func variables(m *eval.Machine, method *eval.Func, args eval.Args) eval.Value {
	var pairs eval.Args
	for i, param := range method.Decl.Params[:min(len(method.Decl.Params), len(args.Positional))] {
		pairs.Positional = append(pairs.Positional, param.Name, args.At(i))
	}
	return m.Call(m.Builtin("mapOf"), pairs)
}
