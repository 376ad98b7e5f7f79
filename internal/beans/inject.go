package beans

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// Instance returns a bean's one instance, making it on first use. Its collaborators
// are made only if it uses them.
func (c *Container) Instance(b *Bean) eval.Value {
	if b.instance == nil {
		c.m.Setup(func() {
			if b.factory != nil {
				c.produce(b)
			} else {
				c.construct(b)
			}
		})
	}
	return b.instance
}

// Injected returns the one instance of a class. If the class is no bean, it is made as one
// is, but calls reach it through no proxy unless every class is a component.
func (c *Container) Injected(class *eval.Class) eval.Value {
	if bean := c.BeanOf(class); bean != nil && c.When(bean) != logic.False {
		return c.Instance(bean)
	}
	if c.made[class] == nil {
		c.m.Setup(func() {
			if class.Library() {
				c.made[class] = c.m.Instantiate(class, eval.Args{})
				return
			}
			o := c.m.NewObject(class)
			o.Site, c.made[class] = class.At(class.Decl.Line), o
			c.build(o, "")
			c.start(o)
			o.Managed = c.def.Implicit
		})
	}
	return c.made[class]
}

// product gives the bean of a factory method that code calls itself, as the container's proxy does, or nil.
func (c *Container) product(fn *eval.Func) eval.Value {
	i := slices.IndexFunc(c.factories, func(b *Bean) bool { return b.factory == fn })
	if i < 0 || c.factories[i].producing || len(fn.Decl.Params) > 0 {
		return nil
	}
	return c.Instance(c.factories[i])
}

func (c *Container) produce(b *Bean) {
	holder := c.Instance(c.Component(b.Class))
	if b.instance != nil {
		return // Making its holder has made it.
	}
	b.instance = c.m.Collaborator(b.Name, nil) // Ends a cycle.
	b.producing = true
	made := c.m.Call(&eval.Bound{Receiver: holder, Func: b.factory}, c.arguments(b.factory, ""))
	b.producing = false
	if o, ok := made.(*eval.Object); ok && !o.Class.Library() && !o.Managed {
		on, written := b.written()
		c.manage(o, cmp.Or(c.prefix(on, written), c.prefix(o.Class, o.Class.Decl.Annotations)))
		c.start(o)
	}
	if _, absent := made.(eval.Nil); !absent {
		b.instance = made
	}
}

func (c *Container) construct(b *Bean) {
	o := c.m.NewObject(b.Class)
	o.Site = b.Class.At(b.Class.Decl.Line)
	b.instance = o
	c.build(o, c.prefix(b.Class, b.Class.Decl.Annotations))
	c.start(o)
}

// build runs an object's constructor. With a prefix, its parameters and fields come from settings.
func (c *Container) build(o *eval.Object, prefix string) {
	c.manage(o, prefix)
	constructors := o.Class.Constructors()
	i := slices.IndexFunc(constructors, func(fn *eval.Func) bool {
		return len(constructors) == 1 || c.Finder.First(o.Class, fn.Decl.Annotations, c.def.Injectors...) != nil
	})
	if i < 0 {
		i = slices.IndexFunc(constructors, func(fn *eval.Func) bool { return len(fn.Decl.Params) == 0 })
	}
	if i < 0 {
		c.m.Construct(o, o.Class, nil, eval.Args{})
	} else {
		c.m.Construct(o, o.Class, constructors[i], c.arguments(constructors[i], prefix))
	}
}

// prefix is the key under which a class's fields are bound to settings, with a final dot, or "".
func (c *Container) prefix(on *eval.Class, written []*ir.Annotation) string {
	if c.Finder.First(on, written, c.def.Bindings...) == nil {
		return ""
	}
	return firstText(c.Finder.Values(on, written, c.def.Bindings)) + "."
}

func (c *Container) manage(o *eval.Object, prefix string) {
	o.Managed = true
	o.Fill = func(owner *eval.Class, field *ir.Var) eval.Value {
		if prefix != "" {
			if v := c.bind(owner, field.Type, strings.TrimPrefix(prefix, ".")+field.Name); v != nil {
				return v
			}
		}
		if c.def.Implicit && len(field.Annotations) == 0 && field.Flags&ir.Final == 0 {
			return c.unset(o.Class, field)
		}
		wanted := field.Value == nil || c.Finder.First(owner, field.Annotations, slices.Concat(c.def.Injectors, c.def.Values)...) != nil
		if !wanted {
			return nil
		}
		return c.inject(owner, field, field.Annotations)
	}
}

// unset is Nil for a field that each request finds empty, and otherwise nil.
func (c *Container) unset(class *eval.Class, field *ir.Var) eval.Value {
	if field.Value == nil && c.kind(field.Type) == "" && c.Finder.OnClass(class, c.def.PerRequest...) != nil {
		return eval.Nil{}
	}
	return nil
}

// fillStatic supplies a static field that start-up code sets, so that code outside
// the container can reach a bean or a setting.
func (c *Container) fillStatic(owner *eval.Class, field *ir.Var) eval.Value {
	if bean := c.Component(owner); bean != nil {
		c.Instance(bean)
		if v := c.m.Attr(owner, field.Name); !eval.IsUnknown(v) {
			return v
		}
	}
	return c.inject(owner, field, nil)
}

// start calls the setters that inject, and then the methods that run once a bean is whole.
func (c *Container) start(o *eval.Object) {
	methods := c.Methods(o.Class)
	run := func(annotations []string) {
		for _, fn := range methods {
			if c.Finder.First(fn.Class(), fn.Decl.Annotations, annotations...) != nil {
				c.m.Call(&eval.Bound{Receiver: o, Func: fn}, c.arguments(fn, ""))
			}
		}
	}
	run(slices.Concat(c.def.Injectors, c.def.Values))
	run(c.def.Starters)
	if len(c.m.Order(o.Class)) > 1 && c.def.Prepare != "" {
		c.m.CallSymbol(c.def.Prepare, o)
	}
	for _, fn := range methods {
		c.listen(o, fn)
	}
}

// listen calls a method that waits for the end of start-up, or has it called then.
func (c *Container) listen(o *eval.Object, fn *eval.Func) {
	events := c.Finder.Values(fn.Class(), fn.Decl.Annotations, c.def.Listeners)
	if len(fn.Decl.Params) == 1 && slices.ContainsFunc(c.def.StartEvents, func(name string) bool { return program.SimpleName(name) == fn.Decl.Params[0].Type.Text }) {
		events = append(events, c.m.TypeIn(fn.Class().Scope(), fn.Decl.Params[0].Type))
	}
	if fn.Decl.Flags&ir.Private != 0 || !slices.ContainsFunc(events, func(event eval.Value) bool { return slices.Contains(c.def.StartEvents, eval.NameOf(event)) }) {
		return
	}
	call := func() { c.m.Call(&eval.Bound{Receiver: o, Func: fn}, c.arguments(fn, "")) }
	if c.announcing {
		c.late = append(c.late, call)
	} else {
		call()
	}
}

func (c *Container) arguments(fn *eval.Func, prefix string) (args eval.Args) {
	for _, param := range fn.Decl.Params {
		args.Positional = append(args.Positional, eval.Lazy(func() (v eval.Value) {
			if prefix != "" {
				v = c.bind(fn.Class(), param.Type, prefix+param.Name)
			}
			if v == nil {
				v = c.inject(fn.Class(), param, slices.Concat(param.Annotations, fn.Decl.Annotations))
			}
			if v == nil {
				v = c.m.Unknown(param.Name)
			}
			return v
		}))
	}
	return args
}

func (c *Container) kind(typ *ir.Node) string { return c.m.Program.Language.Protocol.Kinds[typ.Text] }

// inject supplies a field or parameter, or returns nil if the container has nothing for it.
func (c *Container) inject(owner *eval.Class, v *ir.Var, written []*ir.Annotation) eval.Value {
	if a := c.Finder.First(owner, written, c.def.Values...); a != nil {
		return c.value(a, v.Type)
	}
	if bean := c.Named(firstText(c.Finder.Values(owner, written, c.def.Qualifiers))); bean != nil {
		return c.Instance(bean)
	}
	if len(v.Type.List) == 1 && (c.kind(v.Type) == "list" || slices.Contains(c.def.Providers, v.Type.Text)) {
		if element, ok := c.m.TypeIn(owner.Scope(), v.Type.List[0]).(*eval.Class); ok {
			return c.list(c.Of(element))
		}
	}
	if len(v.Type.List) == 2 && c.kind(v.Type) == "map" && c.kind(v.Type.List[0]) == "string" {
		if element, ok := c.m.TypeIn(owner.Scope(), v.Type.List[1]).(*eval.Class); ok && len(c.Of(element)) > 0 {
			return c.mapOf(c.Of(element))
		}
	}
	if c.kind(v.Type) != "" {
		return nil
	}
	return c.ofType(c.m.TypeIn(owner.Scope(), v.Type), v.Name)
}

// ofType picks the one bean of a type: the primary, the one with the name, or else the first.
func (c *Container) ofType(typ eval.Value, name string) eval.Value {
	class := c.m.AsClass(typ)
	candidates := slices.DeleteFunc(slices.Clone(c.Of(class)), func(b *Bean) bool { return c.When(b) == logic.False })
	rank := func(b *Bean) int {
		if on, written := b.written(); c.Finder.First(on, written, c.def.Primary...) != nil {
			return 0
		} else if b.Name == name {
			return 1
		}
		return 2
	}
	switch {
	case len(candidates) > 0:
		slices.SortStableFunc(candidates, func(a, b *Bean) int { return rank(a) - rank(b) })
		return c.firstOf(candidates)
	case class.Unseen:
		return c.m.Collaborator(class.Decl.Name, nil)
	case class.Library() && class.Decl.Flags&ir.Abstract == 0:
		return c.m.Instantiate(class, eval.Args{})
	case c.def.Implicit && class.Decl.Flags&(ir.Abstract|ir.Enum|ir.Record) == 0:
		return c.Injected(class)
	case c.def.Implicit && !class.Library():
		if concrete := slices.DeleteFunc(c.Subtypes(class), func(sub *eval.Class) bool { return sub.Decl.Flags&ir.Abstract != 0 }); len(concrete) == 1 {
			return c.Injected(concrete[0])
		}
	}
	// A library implements it, as with a repository. Its declared methods may still be guarded.
	o := c.m.NewObject(class)
	c.manage(o, "")
	return o
}

// firstOf is the instance of the first bean that exists. The service would not start without one, so the last needs no condition.
func (c *Container) firstOf(beans []*Bean) eval.Value {
	if len(beans) == 1 || c.When(beans[0]) == logic.True {
		return c.Instance(beans[0])
	}
	exists := c.When(beans[0])
	either := &eval.Choice{Alts: []eval.Alt{{When: exists, Value: c.Instance(beans[0])}, {When: c.m.Logic.Not(exists), Value: c.firstOf(beans[1:])}}}
	var merged eval.Value
	c.m.Setup(func() { merged = c.m.Each(either, func(v eval.Value) eval.Value { return v }) })
	return merged
}

// list holds the instances of beans, each under its condition.
func (c *Container) list(beans []*Bean) *eval.List {
	list := c.m.NewList()
	for _, b := range beans {
		when := c.When(b)
		if _, ordered := c.place(b).(float64); !ordered && len(beans) > 1 && when != logic.False {
			// It may stand first as well as last.
			first := c.m.Undecided("the order of "+b.Name+" could not be worked out", b.Class.At(b.Class.Decl.Line))
			list.Items = slices.Insert(list.Items, 0, eval.Alt{When: c.m.Logic.And(when, first), Value: c.Instance(b)})
		}
		if when != logic.False {
			c.m.Add(list, when, c.Instance(b))
		}
	}
	return list
}

// mapOf holds the instances of beans by name, each under its condition.
func (c *Container) mapOf(beans []*Bean) *eval.Map {
	entries := c.m.NewMap()
	for _, b := range beans {
		c.m.Under(c.When(b), func() { c.m.Call(c.m.Builtin("put"), eval.With(entries, b.Name, c.Instance(b))) })
	}
	return entries
}
