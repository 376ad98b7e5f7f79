package beans

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/settings"
)

// A scan is one search for components: the packages that it covers, and the filters that drop classes from it.
type scan struct {
	packages []string
	filters  []eval.Value
}

func (s scan) covers(class *eval.Class) bool {
	own := class.File().Package
	return slices.ContainsFunc(s.packages, func(scanned string) bool {
		if i := strings.IndexAny(scanned, "*"+eval.Hole); i >= 0 {
			return strings.HasPrefix(own+".", scanned[:i])
		}
		return scanned == "" || own == scanned || strings.HasPrefix(own, scanned+".")
	})
}

// addScan adds the scan that a class declares, given a way to read the elements that entries name.
func (c *Container) addScan(class *eval.Class, values func(entries []string) []eval.Value) {
	s := scan{filters: values(c.def.ScanFilters)}
	for _, v := range values(c.def.ScanPackages) {
		s.packages = append(s.packages, settings.Split(c.Settings.Resolve(c.m.TextOf(v)))...)
	}
	for _, v := range values(c.def.ScanClasses) {
		name := eval.NameOf(v)
		s.packages = append(s.packages, strings.TrimSuffix(name, "."+program.SimpleName(name)))
	}
	if len(s.packages) == 0 {
		s.packages = []string{class.File().Package}
	}
	c.scans = append(c.scans, s)
}

// nestedValues gathers the elements that entries name from an annotation inside another, which is a map.
func (c *Container) nestedValues(nested eval.Value, entries []string) (values []eval.Value) {
	c.m.Setup(func() {
		for _, entry := range entries {
			_, element := annotation.Split(entry)
			given := c.m.Call(c.m.Builtin("get"), eval.With(nested, element, c.m.NewList()))
			c.m.Iterate(c.m.Call(c.m.Builtin("flatten"), eval.With(c.m.NewList(given))), func(v eval.Value) { values = append(values, v) })
		}
	})
	return values
}

// Scanned reports whether the container looks for components where a class stands.
func (c *Container) Scanned(class *eval.Class) bool {
	return c.application == nil || slices.ContainsFunc(c.scans, func(s scan) bool { return s.covers(class) })
}

// found is the condition under which some scan takes a class for a component.
func (c *Container) found(class *eval.Class) logic.Formula {
	if !c.stereotyped(class) {
		return logic.False
	}
	found := logic.Formula(eval.BoolOf(c.application == nil))
	for _, s := range c.scans {
		if !s.covers(class) {
			continue
		}
		kept := logic.True
		for _, filter := range s.filters {
			kept = c.m.Logic.Without(kept, c.test(c.def.Filter, filter, class))
		}
		found = c.m.Logic.Or(found, kept)
	}
	if c.Finder.First(class, class.Decl.Annotations, slices.Concat(c.def.Stereotypes, c.def.Applications)...) != nil {
		return found
	}
	counts := logic.False
	for _, stereotype := range c.def.ConditionalStereotypes {
		for _, a := range c.Finder.All(class, class.Decl.Annotations, stereotype.Annotations...) {
			counts = c.m.Logic.Or(counts, c.test(stereotype.Test, a, class))
		}
	}
	return c.m.Logic.And(found, counts)
}

// test is the answer of a summary function, which runs as set-up code.
func (c *Container) test(symbol string, args ...eval.Value) (holds logic.Formula) {
	c.m.Setup(func() { holds = c.m.Truth(c.m.CallSymbol(symbol, args...)) })
	return holds
}

// unseenConditions is the condition under which a bean passes the annotations that
// are named like conditions, and that neither a definition nor the scanned code explains.
func (c *Container) unseenConditions(b *Bean) logic.Formula {
	when := logic.True
	for _, a := range c.m.Annotations(b.written()) {
		if a.Class != nil || c.def.ConditionPattern == "" || c.m.Program.Known(a.Type) {
			continue
		}
		if named, _ := regexp.MatchString(c.def.ConditionPattern, a.Type); named { // A faulty pattern names nothing.
			when = c.m.Logic.And(when, c.m.Undecided("the condition @"+a.Decl.Name+" has no definition", a.Site()))
		}
	}
	return when
}
