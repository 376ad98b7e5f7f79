package guards

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/whocan-dev/whocan/internal/beans"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
)

// This file deals with annotations that sound like guards, and that nothing in a request was seen to enforce.

// suspects reports such an annotation on a handler as inert if nothing can enforce it, and otherwise makes the handler unknown.
func (g *annotatedGuards) suspects(t *trial, class *eval.Class, method *eval.Func) {
	consider := func(on *eval.Class, written []*ir.Annotation) {
		for i, a := range t.m.Annotations(on, written) {
			if t.suspect(a.Type) == "" || t.m.Program.Known(a.Type) || g.container.WasRead(a) || g.container.Finder.First(on, written[i:i+1], g.known...) != nil {
				continue
			}
			if reason := g.unenforced(t, a); reason != "" {
				t.addInert("@"+a.Class.Decl.Name, reason, a.Site())
			} else if !g.sought(a) {
				t.Unseen(t.m.SupposedAnnotation(a), a.Site())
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

func (g *annotatedGuards) sought(a *eval.Annotation) bool {
	return slices.ContainsFunc(g.container.Looks, func(look beans.Look) bool { return look.Type == a.Type })
}

// unenforced says why nothing enforces an annotation of the application's own, or returns "" if something may.
func (g *annotatedGuards) unenforced(t *trial, a *eval.Annotation) string {
	if a.Class == nil || slices.ContainsFunc(t.m.Annotations(a.Class, a.Class.Decl.Annotations), func(meta *eval.Annotation) bool {
		return t.suspect(meta.Type) != "" || meta.Class != nil && !meta.Class.Library()
	}) {
		return ""
	}
	readers := g.mentioning(t.m, a.Class)
	switch {
	case slices.ContainsFunc(g.doubted, func(look beans.Look) bool { return look.Found != nil && look.Type == a.Type }):
		return ""
	case len(readers) == 0:
		return "nothing in the application reads this annotation"
	case !g.container.Finder.Retained(a):
		return "it is not retained at run time, so the code that looks for it never finds it"
	case g.sought(a):
		return "the code that reads this annotation does not look for it where it is written"
	}
	reason := ""
	for _, file := range readers {
		if reason = g.idle(t, file); reason == "" {
			break
		}
	}
	return reason
}

// idle says why the filter, interceptor or aspect that a file holds has nothing to do with this request, or returns "".
func (g *annotatedGuards) idle(t *trial, file string) string {
	m := t.m
	if !m.Program.Language.Owns(file) {
		return ""
	}
	for _, class := range g.container.ClassesIn([]string{file}) {
		advises := slices.ContainsFunc(g.container.Advice, func(advice beans.Advice) bool { return advice.Owner == class })
		switch {
		case g.consulted[class] && t.lost:
		case advises && !g.consulted[class]:
			return "no pointcut of " + class.Decl.Name + ", which reads this annotation, selects this method"
		case g.passedOver[class] && !g.consulted[class]:
			return class.Decl.Name + ", which reads this annotation, does not cover this route"
		case !g.consulted[class] && g.isLink(m, class) && len(g.mentioning(m, class)) == 0:
			return "nothing registers " + class.Decl.Name + ", which reads this annotation"
		}
	}
	return ""
}

// isLink reports whether a class only runs if it is registered, and is registered only in ways that definitions know.
func (g *annotatedGuards) isLink(m *eval.Machine, class *eval.Class) bool {
	return class.Decl.Flags&ir.Abstract == 0 && slices.ContainsFunc(m.Profile.Definitions, func(d *framework.Definition) bool {
		return slices.ContainsFunc(d.Architecture.Security.Authorization.Enforcers, func(name string) bool {
			return m.Extends(class, name) || g.container.Finder.OnClass(class, name) != nil
		})
	})
}

// mentioning lists the files that use a class, other than by declaring it, importing it or writing it as an annotation.
func (g *annotatedGuards) mentioning(m *eval.Machine, class *eval.Class) []string {
	files, ok := g.mentions[class]
	if !ok {
		name := regexp.QuoteMeta(class.Decl.Name)
		idle := regexp.MustCompile(`(?m)^\s*(?://|/?\*).*|(?:@interface\s+|^import\s[\w.\s]*\.)` + name + `\b|(?:^|[^"(|&! ]|[^"(|&!] |^ )\s*@(?:[\w.]*\.)?` + name + `\b`)
		mention := regexp.MustCompile(`\b` + name + `\b`)
		candidates := slices.DeleteFunc(slices.Clone(g.container.Files), func(file string) bool {
			own := file == class.File().Path && class.Decl.Flags&ir.AnnotationType == 0 && len(m.Program.Outline(file).Types) == 1
			return own || !slices.Contains(registering, path.Ext(file)) && !m.Program.Language.Owns(file)
		})
		files = m.Program.Containing(candidates, func(text []byte) bool {
			return bytes.Contains(text, []byte(class.Decl.Name)) && mention.Match(idle.ReplaceAll(text, nil))
		})
		g.mentions[class] = files
	}
	return files
}

// registering are the extensions of the other files that may name a class in order to have it run.
var registering = []string{".xml", ".kt", ".groovy", ".scala", ".factories", ".imports", ".ini", ".properties", ".yml", ".yaml"}
