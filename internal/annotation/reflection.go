package annotation

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
)

// This file finds annotations as the language's own reflection does, which knows no
// meta-annotations and no overridden methods.

const (
	retention = "java.lang.annotation.Retention"
	inherited = "java.lang.annotation.Inherited"
)

// Retained reports whether a running program can see an annotation. A library's is taken to be so.
func (f *Finder) Retained(a *eval.Annotation) bool {
	if a.Class == nil || a.Class.Library() {
		return true
	}
	return slices.ContainsFunc(f.m.Annotations(a.Class, a.Class.Decl.Annotations), func(meta *eval.Annotation) bool {
		policy, _ := f.m.Label(meta.Given("value"))
		return meta.Type == retention && policy != "SOURCE" && policy != "CLASS"
	})
}

// Visible lists those of the written annotations that are retained.
func (f *Finder) Visible(on *eval.Class, written []*ir.Annotation) []*eval.Annotation {
	return slices.DeleteFunc(f.m.Annotations(on, written), func(a *eval.Annotation) bool { return !f.Retained(a) })
}

// VisibleOnClass lists a class's own annotations, and those of its superclasses that are declared to be inherited.
func (f *Finder) VisibleOnClass(class *eval.Class) (visible []*eval.Annotation) {
	for _, c := range f.m.Order(class) {
		for _, a := range f.Visible(c, c.Decl.Annotations) {
			if c == class || c.Decl.Flags&ir.Interface == 0 && a.Class != nil && f.First(a.Class, a.Class.Decl.Annotations, inherited) != nil {
				visible = append(visible, a)
			}
		}
	}
	return visible
}
