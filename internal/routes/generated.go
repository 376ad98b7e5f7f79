package routes

import (
	"slices"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/openapi"
)

// This file joins controllers to the interfaces that a build generates from an OpenAPI file.

func (a *Annotated) unseenBases(class *eval.Class) []*eval.Class {
	return slices.DeleteFunc(slices.Clone(a.Machine.Order(class)), func(c *eval.Class) bool { return !c.Unseen || a.Machine.Program.Known(c.Name) })
}

func (a *Annotated) isDelegate(name string) bool {
	return a.Definition.DelegateSuffix != "" && strings.HasSuffix(name, a.Definition.DelegateSuffix)
}

// delegated returns the generated interface through which a generated controller calls a class, or nil.
func (a *Annotated) delegated(class *eval.Class) *eval.Class {
	for _, base := range a.unseenBases(class) {
		if a.isDelegate(base.Name) {
			return base
		}
	}
	return nil
}

// generated finds the path and verb of the operation that a method implements.
func (a *Annotated) generated(class *eval.Class, method *eval.Func) (paths, verbs []string) {
	bases := a.unseenBases(class)
	if len(bases) == 0 || method.Decl.Flags&(ir.Private|ir.Static) != 0 || a.Container.Finder.OnMethod(class, method, a.mappings...) != nil {
		return nil, nil
	}
	var best *openapi.Operation
	for _, operation := range a.Operations() {
		if letters(operation.ID) != letters(method.Decl.Name) {
			continue
		}
		// A generator names each interface after a tag, or after the first segment of its paths.
		segment, _, _ := strings.Cut(strings.TrimPrefix(operation.Path, "/"), "/")
		named := slices.ContainsFunc(append(slices.Clip(operation.Tags), segment), func(group string) bool {
			return slices.ContainsFunc(bases, func(base *eval.Class) bool { return strings.HasPrefix(letters(base.Decl.Name), letters(group)) })
		})
		if best == nil || named {
			best = &operation
		}
		if named {
			break
		}
	}
	switch {
	case best == nil:
		return nil, nil
	case a.delegated(class) != nil:
		return []string{best.Base + best.Path}, []string{best.Method}
	}
	return []string{best.Path}, []string{best.Method}
}

// letters is what is left of a name whatever the style in which it is written.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
