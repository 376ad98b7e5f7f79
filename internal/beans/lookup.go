package beans

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
)

// This file finds beans by type, by name and by annotation.

// Subtypes lists the scanned classes that derive from a type, or are it.
func (c *Container) Subtypes(typ *eval.Class) []*eval.Class {
	p := c.m.Program
	names := []string{typ.Decl.Name}
	for _, base := range c.extendedSummaries(typ) {
		names = append(names, base.Decl.Name)
	}
	for i := 0; i < len(names); i++ {
		for _, file := range p.Extending(names[i]) {
			for _, name := range p.Outline(file).Types {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	var subtypes []*eval.Class
	for _, class := range slices.Concat([]*eval.Class{typ}, c.ClassesIn(p.Extending(names...)), c.configurations) {
		if !class.Library() && c.m.Extends(class, typ.Name) && !slices.Contains(subtypes, class) {
			subtypes = append(subtypes, class)
		}
	}
	return subtypes
}

// extendedSummaries lists the summaries' classes that derive from a type, and that the scanned code may derive from.
func (c *Container) extendedSummaries(typ *eval.Class) []*eval.Class {
	if p := c.m.Program; c.libraryBases == nil && typ.Library() {
		c.libraryBases = []*eval.Class{}
		for _, file := range p.Paths {
			for _, name := range p.Outline(file).Supertypes {
				for _, known := range p.KnownAs(name) {
					if base, ok := c.m.Symbol(known).(*eval.Class); ok && !slices.Contains(c.libraryBases, base) {
						c.libraryBases = append(c.libraryBases, base)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c.libraryBases), func(base *eval.Class) bool { return !c.m.Extends(base, typ.Name) })
}

// Of lists the beans that may be of a type, in their declared order.
func (c *Container) Of(typ *eval.Class) []*Bean {
	found, ok := c.byType[typ.Name]
	if ok {
		return found
	}
	for _, bean := range c.factories {
		if c.m.Extends(c.typeOf(bean), typ.Name) {
			found = append(found, bean)
		}
	}
	for _, class := range c.Subtypes(typ) {
		if bean := c.Component(class); bean != nil {
			found = append(found, bean)
		}
	}
	slices.SortStableFunc(found, func(a, b *Bean) int { return cmp.Compare(c.order(a), c.order(b)) })
	c.byType[typ.Name] = found
	return found
}

// BeanOf returns the component of a class or the bean that a factory method makes of it, or nil.
func (c *Container) BeanOf(class *eval.Class) *Bean {
	if bean := c.Component(class); bean != nil {
		return bean
	}
	if i := slices.IndexFunc(c.factories, func(b *Bean) bool { return c.typeOf(b) == class }); i >= 0 {
		return c.factories[i]
	}
	return nil
}

// order is a bean's place among others. One that cannot be worked out goes last.
func (c *Container) order(b *Bean) float64 {
	if place, ok := c.place(b).(float64); ok {
		return place
	}
	return math.MaxInt32
}

func (c *Container) place(b *Bean) eval.Value {
	on, written := b.written()
	a := c.Finder.First(on, written, c.def.Order...)
	if b.factory == nil {
		a = c.Finder.OnClass(b.Class, c.def.Order...)
	}
	if a == nil || len(a.Values("value")) == 0 {
		return float64(math.MaxInt32)
	}
	return a.Values("value")[0]
}

// Named finds the bean with a name that may exist, or nil.
func (c *Container) Named(name string) *Bean {
	bean, ok := c.byName[name]
	if ok || name == "" {
		return bean
	}
	find := func(beans []*Bean) *Bean {
		i := slices.IndexFunc(beans, func(b *Bean) bool { return b != nil && b.Name == name && c.When(b) != logic.False })
		if i < 0 {
			return nil
		}
		return beans[i]
	}
	if bean = find(c.factories); bean == nil {
		// Only a file that declares the class or spells the name out is parsed, unless a constant gives the name.
		stereotyped := annotation.Files(c.m.Program, c.def.Stereotypes...)
		likely := c.m.Program.Containing(stereotyped, func(text []byte) bool {
			return strings.Contains(string(text), `"`+name+`"`) || strings.Contains(string(text), "class "+strings.ToUpper(name[:1])+name[1:])
		})
		for _, paths := range [][]string{likely, stereotyped} {
			var candidates []*Bean
			for _, class := range c.ClassesIn(paths) {
				candidates = append(candidates, c.Component(class))
			}
			if bean = find(candidates); bean != nil {
				break
			}
		}
	}
	c.byName[name] = bean
	return bean
}

// Enabled is the condition under which some configuration carries an annotation that passes a test.
func (c *Container) Enabled(typ string, test func(*eval.Annotation) logic.Formula) logic.Formula {
	enabled := logic.False
	for _, class := range c.Annotated(typ) {
		holders := []*eval.Class{class}
		if class.Decl.Flags&ir.Abstract != 0 {
			holders = c.Subtypes(class)
		}
		for _, holder := range holders {
			if a, bean := c.Finder.OnClass(holder, typ), c.Component(holder); a != nil && bean != nil {
				enabled = c.m.Logic.Or(enabled, c.m.Logic.And(c.When(bean), test(a)))
			}
		}
	}
	return enabled
}
