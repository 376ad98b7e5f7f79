package framework

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Profile is every definition of one language, merged for look-up.
type Profile struct {
	// Definitions are in falling priority.
	Definitions []*Definition
	// Modules holds the summaries under their own names and their aliases.
	Modules map[string]*Summary
	// Functions gives a symbol's primitive; Methods does so by kind of value and method name.
	Functions map[string]string
	Methods   map[string]map[string]string
	Constants map[string]any
	// Mechanisms and Hooks are those of Authorization, merged.
	Mechanisms  map[string]OwnedMechanism
	Hooks       map[string]string
	UnseenBases []UnseenBase
	Lookups     []RaisingLookup
	Vocabulary  *Vocabulary
}

// A Summary is the source of a library module. Several definitions may add to one.
type Summary struct {
	Name, Source string
	// Priority is the highest of those definitions.
	Priority  int
	InDialect bool
}

// An OwnedMechanism is a Mechanism with the ID of the definition that describes it.
type OwnedMechanism struct {
	Mechanism
	Framework string
}

// Merge makes the Profile of a language. Where definitions disagree, the higher priority wins.
func Merge(definitions []*Definition, language string) *Profile {
	p := &Profile{
		Modules: map[string]*Summary{}, Functions: map[string]string{}, Methods: map[string]map[string]string{},
		Constants: map[string]any{}, Mechanisms: map[string]OwnedMechanism{}, Hooks: map[string]string{},
		Vocabulary: &Vocabulary{patterns: map[Word][]string{}, compiled: map[Word]*regexp.Regexp{}, answers: map[[2]string]bool{}},
	}
	for _, d := range definitions {
		if slices.ContainsFunc(d.Languages, func(l string) bool { return strings.EqualFold(l, language) }) {
			p.Definitions = append(p.Definitions, d)
		}
	}
	slices.SortFunc(p.Definitions, func(a, b *Definition) int { return cmp.Or(b.Priority-a.Priority, strings.Compare(a.ID, b.ID)) })
	for _, d := range slices.Backward(p.Definitions) {
		p.addLibrary(d.Architecture.Library, d.Priority)
		authorization := d.Architecture.Security.Authorization
		maps.Copy(p.Hooks, authorization.Hooks)
		for pattern, mechanism := range authorization.Mechanisms {
			p.Mechanisms[pattern] = OwnedMechanism{mechanism, d.ID}
		}
		for word, patterns := range authorization.Vocabulary {
			p.Vocabulary.patterns[word] = append(p.Vocabulary.patterns[word], patterns...)
		}
	}
	return p
}

// Preferring returns a Profile in which a mechanism that several definitions describe belongs to one that a service uses.
func (p *Profile) Preferring(uses func(*Definition) bool) *Profile {
	preferring := *p
	preferring.Mechanisms = maps.Clone(p.Mechanisms)
	for _, d := range slices.Backward(p.Definitions) {
		if mechanisms := d.Architecture.Security.Authorization.Mechanisms; len(mechanisms) > 0 && uses(d) {
			for pattern, mechanism := range mechanisms {
				preferring.Mechanisms[pattern] = OwnedMechanism{mechanism, d.ID}
			}
		}
	}
	return &preferring
}

func (p *Profile) addLibrary(library Library, priority int) {
	for _, name := range slices.Sorted(maps.Keys(library.Modules)) {
		module := library.Modules[name]
		summary := p.Modules[name]
		if summary == nil {
			summary = &Summary{Name: name}
		}
		summary.Source += strings.Join(module.Source, "\n") + "\n"
		summary.Priority, summary.InDialect = priority, module.Dialect
		for _, alias := range append([]string{name}, module.Aliases...) {
			p.Modules[alias] = summary
		}
	}
	invert(p.Functions, library.Functions)
	for kind, methods := range library.Methods {
		if p.Methods[kind] == nil {
			p.Methods[kind] = map[string]string{}
		}
		invert(p.Methods[kind], methods)
	}
	maps.Copy(p.Constants, library.Constants)
	p.UnseenBases = append(slices.Clone(library.UnseenBases), p.UnseenBases...)
	p.Lookups = append(slices.Clone(library.Lookups), p.Lookups...)
}

func invert(into map[string]string, from map[string][]string) {
	for _, primitive := range slices.Sorted(maps.Keys(from)) {
		for _, name := range from[primitive] {
			into[name] = primitive
		}
	}
}

// Types lists the qualified names of the types that the definitions mention outside
// their summaries, so that a wildcard import can be resolved to one of them.
func (p *Profile) Types() []string {
	var names []string
	for _, d := range p.Definitions {
		if c := d.Architecture.Components; c != nil {
			names = slices.Concat(names, c.Applications, c.ScanPackages, c.ScanClasses, c.Imports, c.Excludes, c.Stereotypes,
				c.Factories, c.Injectors, c.Qualifiers, c.Primary, c.Order, c.Values, c.Bindings, c.Starters, c.AlwaysScanned, c.Listeners, c.ScanGroups, c.PerRequest, []string{c.Alias})
			for _, condition := range slices.Concat(c.Conditions, c.ConditionalStereotypes) {
				names = append(names, condition.Annotations...)
			}
		}
		if r := d.Architecture.Routing; r != nil && r.Annotated != nil {
			names = slices.Concat(names, r.Annotated.Controllers, r.Annotated.PathVariables, slices.Collect(maps.Keys(r.Annotated.Mappings)))
			if r.Annotated.Resources != nil {
				names = append(names, r.Annotated.Resources.Clients...)
			}
		}
		for _, family := range d.Architecture.Security.Authorization.Annotations {
			names = append(names, family.Annotations...)
			for _, s := range family.EnabledBy {
				names = append(names, s.Annotation)
			}
		}
	}
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "#")
	}
	for _, symbol := range slices.Concat(slices.Collect(maps.Keys(p.Functions)), slices.Collect(maps.Keys(p.Constants))) {
		names = append(names, symbol[:max(0, strings.LastIndexByte(symbol, '.'))])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
