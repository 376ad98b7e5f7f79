package beans

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
)

// MakeFillers makes the components that may add, at start-up, to a collection which the
// rules in some files read. Nothing refers to such a component, so it would never be made.
func (c *Container) MakeFillers(ruleFiles []string) {
	p := c.m.Program
	holders := c.holders(ruleFiles)
	if len(holders) == 0 {
		return
	}
	starting := annotation.Files(p, slices.Concat(c.def.Starters, c.def.Listeners)...)
	candidates := slices.DeleteFunc(annotation.Files(p, c.def.Stereotypes...), func(file string) bool {
		return !slices.Contains(starting, file) && len(p.Outline(file).Supertypes) == 0
	})
	for _, class := range c.ClassesIn(p.Containing(candidates, program.Mentioning(holders...))) {
		if bean := c.Component(class); bean != nil && c.When(bean) != logic.False {
			c.Instance(bean)
		}
	}
}

// holders names the classes that files mention, and that have a field which starts as an empty collection.
func (c *Container) holders(files []string) (names []string) {
	p := c.m.Program
	words := map[string]bool{}
	for _, file := range files {
		text, _ := p.Tree.Read(file) // An unreadable file mentions nothing.
		for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
			words[string(word)] = true
		}
	}
	mentioned := slices.DeleteFunc(slices.Clone(p.Paths), func(file string) bool {
		return !slices.ContainsFunc(p.Outline(file).Types, func(name string) bool { return words[name] })
	})
	for _, class := range c.ClassesIn(mentioned) {
		if words[class.Decl.Name] && slices.ContainsFunc(class.Decl.Fields, c.startsEmpty) && !c.bound(class) {
			names = append(names, class.Decl.Name)
		}
	}
	return names
}

func (c *Container) startsEmpty(field *ir.Var) bool {
	if field.Type == nil || field.Value == nil || field.Value.Op != ir.New || len(field.Value.List) > 0 {
		return false
	}
	return c.kind(field.Type) == "list" || c.kind(field.Type) == "map"
}

// bound reports whether a class's fields come from settings.
func (c *Container) bound(class *eval.Class) bool {
	return c.Finder.First(class, class.Decl.Annotations, c.def.Bindings...) != nil
}
