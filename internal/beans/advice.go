package beans

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/pointcut"
)

// Advice is code that a container runs before the methods of its components that a pointcut selects.
type Advice struct {
	// When is the condition under which it runs.
	When logic.Formula
	// Run is given the instance, its class, the method, the arguments and the Markers.
	Run eval.Value
	// Markers are the annotations by which the pointcut selected a method.
	Markers []*eval.Annotation
	// Owner is the class that holds its code.
	Owner *eval.Class

	expression string
	scope      pointcutScope
}

type advised struct {
	class  *eval.Class
	method *eval.Func
}

// advise is advise(pointcut, owner, run, naming). The owner is the class or method whose names the
// pointcut may use, and naming the annotation that gives a pointcut the name of a method.
func (c *Container) advise(a eval.Args) eval.Value {
	scope := pointcutScope{c: c, class: c.m.AsClass(a.At(1)), naming: eval.NameOf(a.At(3))}
	if fn, ok := a.At(1).(*eval.Func); ok {
		scope.class, scope.method = fn.Class(), fn
	}
	c.Advice = append(c.Advice, Advice{When: c.m.Path(), Run: a.At(2), Owner: scope.class, expression: a.Text(0), scope: scope})
	return eval.Nil{}
}

// AdviceFor lists the advice that may run before a method of a class, in order.
func (c *Container) AdviceFor(class *eval.Class, method *eval.Func) []Advice {
	if len(c.Advice) == 0 || method.Library() || !c.Overridable(method) {
		return nil
	}
	found, ok := c.advised[advised{class, method}]
	if ok {
		return found
	}
	execution := c.execution(class, method)
	candidates := slices.Concat(c.Finder.Visible(method.Class(), method.Decl.Annotations), c.Finder.VisibleOnClass(method.Class()), c.Finder.VisibleOnClass(class))
	for _, advice := range c.Advice {
		result := pointcut.Match(advice.expression, advice.scope, execution)
		if result.Answer == pointcut.No || advice.Owner == class {
			continue
		}
		if result.Answer == pointcut.Maybe {
			reason := "it is not known which methods the pointcut of " + advice.Owner.Decl.Name + " selects"
			advice.When = c.m.Logic.And(advice.When, c.m.Undecided(reason, advice.Owner.At(advice.Owner.Decl.Line)))
		}
		for _, a := range candidates {
			if slices.Contains(result.Markers, a.Type) && !slices.Contains(advice.Markers, a) {
				advice.Markers = append(advice.Markers, a)
			}
		}
		found = append(found, advice)
	}
	c.advised[advised{class, method}] = found
	return found
}

func (c *Container) execution(class *eval.Class, method *eval.Func) *pointcut.Execution {
	owner := method.Class()
	written := func(typ *ir.Node) pointcut.Type {
		if typ == nil {
			return pointcut.Type{}
		}
		described := c.describe(c.m.AsClass(c.m.TypeIn(owner.Scope(), typ)))
		described.Name = qualified(c.m, owner, typ.Text)
		return described
	}
	e := &pointcut.Execution{
		Target: c.describe(class), Component: defaultName(class.Decl.Name), Name: method.Decl.Name,
		Public: method.Decl.Flags&ir.Public != 0 || owner.Decl.Flags&ir.Interface != 0, Annotations: typesOf(c.Finder.Visible(owner, method.Decl.Annotations)),
	}
	if bean := c.BeanOf(class); bean != nil {
		e.Component = bean.Name
	}
	for _, fn := range c.Finder.Declarations(class, method) {
		e.Declaring = append(e.Declaring, c.describe(fn.Class()))
	}
	e.Result = func() pointcut.Type { return written(method.Decl.Result) }
	e.Parameters = func() (types []pointcut.Type) {
		for _, param := range method.Decl.Params {
			types = append(types, written(param.Type))
		}
		return types
	}
	return e
}

func (c *Container) describe(class *eval.Class) pointcut.Type {
	t := pointcut.Type{Name: class.Name, Annotations: typesOf(c.Finder.VisibleOnClass(class))}
	for _, base := range c.m.Order(class)[1:] {
		t.Supertypes = append(t.Supertypes, base.Name)
	}
	return t
}

func typesOf(annotations []*eval.Annotation) (types []string) {
	for _, a := range annotations {
		types = append(types, a.Type)
	}
	return types
}

// qualified resolves a type as a class spells it. A bare name that nothing declares or imports is the language's own.
func qualified(m *eval.Machine, in *eval.Class, written string) string {
	name := eval.NameOf(m.TypeNamed(in.Scope(), strings.ReplaceAll(written, "$", ".")))
	if !strings.Contains(name, ".") && m.AsClass(m.TypeNamed(in.Scope(), written)).Unseen && name != strings.ToLower(name) {
		return "java.lang." + name
	}
	return name
}

// A pointcutScope implements pointcut.Scope for an expression that stands in a class, and perhaps on a method.
type pointcutScope struct {
	c      *Container
	class  *eval.Class
	method *eval.Func
	naming string
}

func (s pointcutScope) Type(name string) string {
	if s.method != nil {
		if i := slices.IndexFunc(s.method.Decl.Params, func(param *ir.Var) bool { return param.Name == name }); i >= 0 {
			name = s.method.Decl.Params[i].Type.Text
		}
	}
	return qualified(s.c.m, s.class, name)
}

func (s pointcutScope) Pointcut(name string) (string, pointcut.Scope) {
	holder := s.class
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		holder, name = s.c.m.AsClass(s.c.m.TypeNamed(s.class.Scope(), name[:dot])), name[dot+1:]
	}
	for _, fn := range s.c.Methods(holder) {
		if a := s.c.Finder.First(fn.Class(), fn.Decl.Annotations, s.naming); a != nil && fn.Decl.Name == name {
			s.class, s.method = fn.Class(), fn
			return firstText(a.Values("value")), s
		}
	}
	return "", nil
}

// Overridable reports whether a proxy can stand in for a method. In a dialect, the build may open those of a class that is annotated or derived.
func (c *Container) Overridable(method *eval.Func) bool {
	switch class := method.Class(); {
	case method.Decl.Flags&(ir.Private|ir.Static) != 0:
		return false
	case method.Decl.Flags&ir.Final == 0:
		return true
	case !c.m.Program.Language.InDialect(class.At(0).File), len(class.Decl.Annotations)+len(class.Decl.Bases) == 0:
		return false
	}
	return c.classPath.Applies(method.Class().At(0).File, c.def.OpenedBy)
}
