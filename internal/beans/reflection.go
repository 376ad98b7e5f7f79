package beans

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// reflectionPrimitives let summaries look at the application's declarations.
var reflectionPrimitives = map[string]primitive{
	"findAnnotation":    (*Container).findAnnotation,
	"hasAnnotation":     present((*Container).findAnnotation),
	"visibleAnnotation": (*Container).visibleAnnotation,
	"isAnnotated":       present((*Container).visibleAnnotation),
	// annotationsOf lists what is visible on a class or method, without counting as a look for any of it.
	"annotationsOf": func(c *Container, a eval.Args) eval.Value {
		if visible, ok := c.visible(a.At(0)); ok {
			return listOf(c.m, visible)
		}
		return nil
	},
	// allAnnotations is annotationsOf for the application's own code, which may look for any.
	"allAnnotations": func(c *Container, a eval.Args) eval.Value {
		visible, ok := c.visible(a.At(0))
		if !ok {
			return nil
		}
		for _, found := range visible {
			c.saw(found.Type, found)
		}
		return listOf(c.m, visible)
	},
	"annotatedClasses": func(c *Container, a eval.Args) eval.Value {
		name := eval.NameOf(a.At(0))
		return listOf(c.m, slices.DeleteFunc(c.Annotated(name), func(class *eval.Class) bool {
			return class.Decl.Flags&ir.Abstract != 0 || c.Finder.First(class, class.Decl.Annotations, name) == nil
		}))
	},
	// annotatedMethods lists the methods that carry an annotation, in any class.
	"annotatedMethods": func(c *Container, a eval.Args) eval.Value {
		name, found := eval.NameOf(a.At(0)), []*eval.Func{}
		for _, class := range c.Annotated(name) {
			found = append(found, slices.DeleteFunc(slices.Clone(class.Methods()), func(fn *eval.Func) bool {
				return c.Finder.First(class, fn.Decl.Annotations, name) == nil
			})...)
		}
		return listOf(c.m, found)
	},
	"subclasses": func(c *Container, a eval.Args) eval.Value {
		return listOf(c.m, slices.DeleteFunc(c.Subtypes(c.m.AsClass(a.At(0))), func(class *eval.Class) bool { return class.Decl.Flags&ir.Abstract != 0 }))
	},
	"methodsOf": func(c *Container, a eval.Args) eval.Value {
		if class, ok := a.At(0).(*eval.Class); ok {
			return listOf(c.m, c.Methods(class))
		}
		return nil
	},
	"declaringClass": onMethod(func(_ *Container, fn *eval.Func) eval.Value { return fn.Class() }),
	// declarations lists a method and those that it overrides in a class.
	"declarations": func(c *Container, a eval.Args) eval.Value {
		return onMethod(func(c *Container, fn *eval.Func) eval.Value {
			return listOf(c.m, c.Finder.Declarations(c.m.AsClass(a.At(1)), fn))
		})(c, a)
	},
	// annotated gives the class in or on which an annotation stands.
	"annotated": onAnnotation(func(_ *Container, a *eval.Annotation) eval.Value { return a.Written().On }),
	"wasRead":   onAnnotation(func(c *Container, a *eval.Annotation) eval.Value { return eval.BoolOf(c.WasRead(a)) }),
	// attempt calls a function, goes on whatever it raises, and lists the annotations that it has read.
	"attempt": func(c *Container, a eval.Args) eval.Value {
		path, looks, read := c.m.Path(), len(c.Looks), c.m.NewList()
		c.m.Catching(func() { c.m.Call(a.At(0), eval.Args{}) })
		c.m.Resume(path, func() {})
		for _, look := range c.Looks[looks:] {
			if look.Found != nil {
				c.m.Add(read, logic.True, look.Found)
			}
		}
		return read
	},
	// signature lists the name, type and annotations of each of a method's parameters.
	"signature": onMethod(func(c *Container, fn *eval.Func) eval.Value {
		var params []*eval.List
		for _, param := range fn.Decl.Params {
			params = append(params, c.m.NewList(param.Name, c.m.TypeIn(fn.Class().Scope(), param.Type), listOf(c.m, c.m.Annotations(fn.Class(), param.Annotations))))
		}
		return listOf(c.m, params)
	}),
	"isComponent": func(c *Container, a eval.Args) eval.Value {
		if bean := c.BeanOf(c.m.AsClass(a.At(0))); bean != nil {
			return eval.Bool(c.When(bean))
		}
		return eval.False
	},
	"injected": func(c *Container, a eval.Args) eval.Value {
		if class, ok := a.At(0).(*eval.Class); ok {
			return c.Injected(class)
		}
		return a.At(0)
	},
}

func listOf[T any](m *eval.Machine, items []T) *eval.List {
	values := make([]eval.Value, len(items))
	for i, item := range items {
		values[i] = item
	}
	return m.NewList(values...)
}

func onMethod(run func(*Container, *eval.Func) eval.Value) primitive {
	return func(c *Container, a eval.Args) eval.Value {
		if fn, ok := a.At(0).(*eval.Func); ok && fn.Class() != nil && fn.Decl.Name != "" {
			return run(c, fn)
		}
		return nil
	}
}

func onAnnotation(run func(*Container, *eval.Annotation) eval.Value) primitive {
	return func(c *Container, a eval.Args) eval.Value {
		if annotation, ok := a.At(0).(*eval.Annotation); ok {
			return run(c, annotation)
		}
		return nil
	}
}

func present(find primitive) primitive {
	return func(c *Container, a eval.Args) eval.Value {
		if found := find(c, a); found != nil {
			return eval.Bool(c.m.Logic.Not(c.m.Equal(found, eval.Nil{})))
		}
		return nil
	}
}

// A Look is one search for an annotation by reflection. Found is nil if it was in vain.
type Look struct {
	Type  string
	Found *eval.Annotation
}

// WasRead reports whether code in this request has found an annotation, or another of its type.
func (c *Container) WasRead(a *eval.Annotation) bool {
	return slices.ContainsFunc(c.Looks, func(look Look) bool {
		return look.Found != nil && (look.Type == a.Type || look.Found.Written() == a.Written())
	})
}

// saw records a Look, and returns what it gives to the code that made it.
func (c *Container) saw(typ string, found *eval.Annotation) eval.Value {
	if found != nil && !c.Finder.Retained(found.Written()) {
		found = nil
	}
	if c.m.InRequest() && c.m.Path() != logic.False {
		c.Looks = append(c.Looks, Look{typ, found})
	}
	if found == nil {
		return eval.Nil{}
	}
	return found
}

func (c *Container) findAnnotation(a eval.Args) eval.Value {
	typ := eval.NameOf(a.At(1))
	switch on := a.At(0).(type) {
	case *eval.Class:
		return c.saw(typ, c.Finder.OnClass(on, typ))
	case *eval.Func:
		return c.saw(typ, c.Finder.OnMethod(on.Class(), on, typ))
	case *eval.Annotation:
		return c.saw(typ, c.Finder.First(on.On, []*ir.Annotation{on.Decl}, typ))
	case *eval.Object:
		// A summary's reflective object holds the declaration that it describes.
		return c.m.Invoke(on, "whocan_annotation", a.At(1))
	}
	return nil
}

func (c *Container) visible(element eval.Value) ([]*eval.Annotation, bool) {
	switch on := element.(type) {
	case *eval.Class:
		return c.Finder.VisibleOnClass(on), true
	case *eval.Func:
		return c.Finder.Visible(on.Class(), on.Decl.Annotations), true
	}
	return nil, false
}

func (c *Container) visibleAnnotation(a eval.Args) eval.Value {
	visible, ok := c.visible(a.At(0))
	if _, computed := a.At(1).(*eval.Opaque); !ok || computed {
		return nil
	}
	typ := eval.NameOf(a.At(1))
	if i := slices.IndexFunc(visible, func(a *eval.Annotation) bool { return a.Type == typ }); i >= 0 {
		return c.saw(typ, visible[i])
	}
	return c.saw(typ, nil)
}
