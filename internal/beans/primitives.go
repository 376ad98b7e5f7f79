package beans

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
)

type primitive = func(c *Container, a eval.Args) eval.Value

// primitives let summaries ask the container about beans, settings and annotations.
var primitives = map[string]primitive{
	"beans": func(c *Container, a eval.Args) eval.Value { return c.list(c.Of(c.m.AsClass(a.At(0)))) },
	"bean":  (*Container).bean,
	// hasBean does not make the beans that it finds.
	"hasBean": func(c *Container, a eval.Args) eval.Value {
		some := logic.False
		for _, b := range c.Of(c.m.AsClass(a.At(0))) {
			some = c.m.Logic.Or(some, c.When(b))
		}
		return eval.Bool(some)
	},
	// subtypes gives an uninitialised instance of each of the application's classes that derive from a type.
	"subtypes": func(c *Container, a eval.Args) eval.Value {
		list := c.m.NewList()
		for _, class := range c.Subtypes(c.m.AsClass(a.At(0))) {
			if class.Decl.Flags&ir.Abstract == 0 {
				o := c.m.NewObject(class)
				o.Site = class.At(class.Decl.Line)
				c.manage(o, "")
				c.m.Add(list, logic.True, o)
			}
		}
		return list
	},
	"enabled": func(c *Container, a eval.Args) eval.Value {
		return eval.Bool(c.Enabled(eval.NameOf(a.At(0)), func(*eval.Annotation) logic.Formula { return logic.True }))
	},
	"methodsWith":       (*Container).methodsWith,
	"advise":            (*Container).advise,
	"runUsers":          (*Container).runUsers,
	"settingNames":      func(c *Container, a eval.Args) eval.Value { return listOf(c.m, c.Settings.Children(a.Text(0))) },
	"settingSite":       func(c *Container, a eval.Args) eval.Value { return c.Settings.Where(a.Text(0)) },
	"callsBlindly":      (*Container).callsBlindly,
	"hasApplication":    func(c *Container, _ eval.Args) eval.Value { return eval.BoolOf(c.application != nil) },
	"excluded":          (*Container).excluded,
	"unseenImports":     func(c *Container, _ eval.Args) eval.Value { return listOf(c.m, c.unseen) },
	"unseenAnnotations": (*Container).unseenAnnotations,
	"setting":           (*Container).setting,
	"settingList": func(c *Container, a eval.Args) eval.Value {
		values, _ := c.Settings.List(a.Text(0))
		return listOf(c.m, values)
	},
	"placeholders": func(c *Container, a eval.Args) eval.Value {
		if text := c.Resolve(c.m.TextOf(a.At(0)), c.m.Site()); !strings.Contains(text, eval.Hole) {
			return text
		}
		return nil
	},
	"profiles": func(c *Container, _ eval.Args) eval.Value { return listOf(c.m, c.activeProfiles()) },
	"acceptsProfile": func(c *Container, a eval.Args) eval.Value {
		c.activeProfiles()
		if expression, known := a.At(0).(string); known {
			return eval.BoolOf(c.Settings.Accepts(expression))
		}
		return nil
	},
	"dependency": (*Container).dependency,
	"version":    (*Container).version,
	"evaluate":   (*Container).evaluatePrimitive,
	"elementValues": func(c *Container, a eval.Args) eval.Value {
		if written, ok := a.At(0).(*eval.Annotation); ok {
			return c.m.NewList(written.Values(a.Text(1), a.Text(2))...)
		}
		return nil
	},
	// written gives the annotation that the code carries, of which its argument may be a meta-annotation.
	"written": func(_ *Container, a eval.Args) eval.Value {
		if meta, ok := a.At(0).(*eval.Annotation); ok {
			return meta.Written()
		}
		return nil
	},
	"instance": func(c *Container, a eval.Args) eval.Value { return c.m.Call(a.At(0), eval.Args{}) },
	"packageOf": func(_ *Container, a eval.Args) eval.Value {
		if class, ok := a.At(0).(*eval.Class); ok {
			return class.File().Package
		}
		return nil
	},
}

// Primitives lists the names of the primitives that a Container adds.
func Primitives() []string { return slices.Collect(maps.Keys(allPrimitives())) }

func allPrimitives() map[string]primitive {
	all := maps.Clone(primitives)
	maps.Copy(all, reflectionPrimitives)
	maps.Copy(all, descriptorPrimitives)
	return all
}

// dependency holds where the class path has an artifact that matches a pattern.
func (c *Container) dependency(a eval.Args) eval.Value {
	doubtful := c.classPath.Doubtful(a.Text(0))
	some := eval.BoolOf(len(doubtful) == 0 && c.classPath.Has(a.Text(0)))
	for _, id := range doubtful {
		if _, asked := c.added[id]; !asked {
			c.added[id] = c.m.Undecided("the build adds "+id+" only under a condition", matrix.Location{File: c.classPath.Modules[0].File, Line: 1})
		}
		some = eval.Bool(c.m.Logic.Or(logic.Formula(some), c.added[id]))
	}
	return some
}

// bean finds a bean by name, by type, or by either.
func (c *Container) bean(a eval.Args) eval.Value {
	if b := c.Named(a.Text(0)); b != nil {
		return c.Instance(b)
	}
	typ := a.At(len(a.Positional) - 1)
	if _, named := typ.(string); named || typ == nil {
		unknown := c.m.Collaborator("the bean "+a.Text(0), nil)
		if c.m.InRequest() {
			unknown.Taint = eval.FromLibrary
		}
		return unknown
	}
	return c.ofType(typ, "")
}

// callsBlindly is callsBlindly(object, callee, methods...). It reports whether one of an object's
// methods calls callee, with something other than Nil, before it can leave or reads any parameter.
func (c *Container) callsBlindly(a eval.Args) eval.Value {
	o, ok := a.At(0).(*eval.Object)
	return eval.BoolOf(ok && slices.ContainsFunc(c.Methods(o.Class), func(fn *eval.Func) bool {
		if fn.Decl.Body == nil || !slices.Contains(a.Positional[min(2, len(a.Positional)):], eval.Value(fn.Decl.Name)) {
			return false
		}
		for _, n := range fn.Decl.Body.List {
			if n.Op == ir.Call && n.A.Text == a.Text(1) && len(n.List) == 1 && n.List[0].Op != ir.Nil {
				return !heeds(n, fn.Decl.Params)
			}
			if heeds(n, fn.Decl.Params) {
				break
			}
		}
		return false
	}))
}

// heeds reports whether code reads one of the parameters, or may leave its function.
func heeds(n *ir.Node, params []*ir.Var) bool {
	if n == nil {
		return false
	}
	reads := n.Op == ir.Name && slices.ContainsFunc(params, func(param *ir.Var) bool { return param.Name == n.Text })
	return reads || n.Op == ir.Return || n.Op == ir.Throw || slices.ContainsFunc(n.Children(), func(child *ir.Node) bool { return heeds(child, params) })
}

// unseenAnnotations names the annotations on active configurations that nothing explains.
func (c *Container) unseenAnnotations(eval.Args) eval.Value {
	names := c.m.NewList()
	for _, class := range c.configurations {
		for _, a := range c.m.Annotations(class, class.Decl.Annotations) {
			if bean := c.Component(class); bean != nil && a.Class == nil && !c.m.Program.Known(a.Type) {
				c.m.Add(names, c.When(bean), a.Type)
			}
		}
	}
	return names
}

// excluded reports whether a configuration switches off a library's, whose name matches a pattern.
func (c *Container) excluded(a eval.Args) eval.Value {
	re, err := regexp.Compile(a.Text(0))
	if err != nil {
		return nil
	}
	return eval.BoolOf(slices.ContainsFunc(c.configurations, func(class *eval.Class) bool {
		return c.Component(class) != nil && slices.ContainsFunc(c.Finder.Values(class, class.Decl.Annotations, c.def.Excludes), func(v eval.Value) bool {
			return re.MatchString(eval.NameOf(v) + eval.Spell(strings.Trim(c.m.TextOf(v), eval.Hole)))
		})
	}))
}

// setting gives a key's text, or Nil. With a place as its second argument, it reports the value as an assumption.
func (c *Container) setting(a eval.Args) eval.Value {
	key, known := a.At(0).(string)
	if at, ok := a.At(1).(matrix.Location); ok && known && c.announcing {
		c.announce(key, at)
	}
	switch text, ok := c.Settings.Get(key); {
	case !known, strings.Contains(text, eval.Hole), !ok && c.Settings.Damaged:
		return c.m.Unknown("the setting " + key)
	case ok:
		return text
	}
	return eval.Nil{}
}

func (c *Container) activeProfiles() []string {
	if key := c.def.Settings.ActiveProfiles; !c.Settings.Given(key) {
		c.m.Program.Log.Once(matrix.Assumed, c.Settings.ProfilesAt, "The active profiles are taken to be %s; use --set %s=NAME to try others.", strings.Join(c.Settings.Profiles, ", "), key)
	}
	return c.Settings.Profiles
}

// version gives the version of a dependency as its major number times 100 plus its minor, or Nil.
func (c *Container) version(a eval.Args) eval.Value {
	parts := strings.Split(c.classPath.Version(a.Text(0))+".0", ".")
	major, err := strconv.Atoi(parts[0])
	if err != nil {
		return eval.Nil{}
	}
	minor, _ := strconv.Atoi(parts[1]) // A suffix counts as 0.
	return float64(100*major + minor)
}
