package guards

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// annotatedGuards applies the annotations that guard the methods of a container's components.
type annotatedGuards struct {
	container *beans.Container
	families  []family
	// known lists the annotations that a definition explains.
	known       []string
	unreadTypes map[*eval.Class]bool
}

type family struct {
	framework.GuardAnnotation
	// enabled is where the family is switched on, and exclusive where it then hides later ones.
	enabled, exclusive logic.Formula
}

// UseContainer has the Judge apply guard annotations, as far as the container's configuration enables them.
func (j *Judge) UseContainer(container *beans.Container) {
	m := j.m
	j.annotated = &annotatedGuards{container: container, unreadTypes: map[*eval.Class]bool{}}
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
}

// apply turns away the callers that a method's annotations refuse.
func (g *annotatedGuards) apply(t *trial, class *eval.Class, method *eval.Func, args eval.Args) {
	m, finder := t.m, g.container.Finder
	hidden := logic.False
	for _, f := range g.families {
		a, onClass := finder.OnMethod(class, method, f.Annotations...), false
		if a == nil {
			// An annotation on a class covers the methods that it inherits only in some versions.
			a, onClass = finder.OnClass(class, f.Annotations...), true
		}
		if a == nil {
			continue
		}
		guard := t.guardOf("@"+program.SimpleName(a.Type), matrix.TypeAnnotation, a.Written().Site())
		if guard.OnClass = onClass; a.Via != nil {
			guard.Type, guard.Pattern, guard.Framework = matrix.TypeMetaAnnotation, "@"+program.SimpleName(a.Written().Type), matrix.CustomFramework
			guard.Underlying, guard.Description = a.Decl.Source, "The application's own annotation, which stands for "+a.Decl.Source
		}
		if reason := inertBecause(f, method); reason != "" {
			t.addInert(guard.Pattern, reason, guard.Location)
			continue
		}
		// Some versions pass over a class's annotation for the methods that it only inherits.
		inherited := onClass && finder.OnClass(method.Class(), f.Annotations...) != a
		label := a.Decl.Source
		if a.Via != nil {
			label = a.Written().Decl.Source + ", which is " + label + ","
		}
		m.Under(m.Logic.Without(f.enabled, hidden), func() {
			test := func() eval.Value { return m.CallSymbol(f.Test, a, variables(m, method, args), eval.BoolOf(inherited)) }
			m.Under(m.Logic.Not(t.declare(guard, label, test)), func() {
				t.respond(403, nil)
				m.Raise(eval.Nil{})
			})
		})
		hidden = m.Logic.Or(hidden, f.exclusive)
	}
}

func inertBecause(f family, method *eval.Func) string {
	switch {
	case f.enabled == logic.False:
		s := f.EnabledBy[0]
		switchOn := "@" + program.SimpleName(s.Annotation)
		if !s.Default {
			switchOn += "(" + s.Element + " = true)"
		}
		return "no active configuration has " + switchOn
	case method.Decl.Flags&(ir.Final|ir.Private|ir.Static) != 0:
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

// suspects makes a handler unknown if it carries an annotation that sounds like a guard and that nothing explains.
func (g *annotatedGuards) suspects(t *trial, class *eval.Class, method *eval.Func) {
	consider := func(on *eval.Class, written []*ir.Annotation) {
		for i, a := range t.m.Annotations(on, written) {
			switch {
			case t.suspect(a.Type) == "", g.container.Sought[a.Type], t.m.Program.Known(a.Type), g.container.Finder.First(on, written[i:i+1], g.known...) != nil:
			case g.unread(t, a):
				t.addInert("@"+a.Class.Decl.Name, "nothing in the application reads this annotation", a.Site())
			default:
				t.Unseen(a.Type, a.Site())
			}
		}
	}
	for _, c := range t.m.Order(class) {
		consider(c, c.Decl.Annotations)
	}
	for _, fn := range g.container.Finder.Declarations(class, method) {
		consider(fn.Class(), fn.Decl.Annotations)
	}
}

// unread reports whether an annotation is the application's own, stands for no
// other guard, and is only ever written, never looked for.
func (g *annotatedGuards) unread(t *trial, a *eval.Annotation) bool {
	if a.Class == nil {
		return false
	}
	answer, ok := g.unreadTypes[a.Class]
	if !ok {
		name := regexp.QuoteMeta(a.Class.Decl.Name)
		written := regexp.MustCompile(`(?m)(?:@(?:interface\s+|[\w.]*\.)?|^import\s[\w.\s]*\.)` + name + `\b`)
		mention := regexp.MustCompile(`\b` + name + `\b`)
		p := t.m.Program
		readers := p.Containing(p.Paths, func(text []byte) bool {
			return bytes.Contains(text, []byte(a.Class.Decl.Name)) && mention.Match(written.ReplaceAll(text, nil))
		})
		answer = len(readers) == 0 && !slices.ContainsFunc(t.m.Annotations(a.Class, a.Class.Decl.Annotations), func(meta *eval.Annotation) bool {
			return t.suspect(meta.Type) != ""
		})
		g.unreadTypes[a.Class] = answer
	}
	return answer
}
