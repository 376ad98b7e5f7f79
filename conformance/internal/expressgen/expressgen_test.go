package expressgen

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const seeds = 200

func TestASeedAlwaysGivesTheSameAppAndNoOtherSeedDoes(t *testing.T) {
	seen := map[string]uint64{}
	for seed := range uint64(seeds) {
		app := Generate(seed)
		if !maps.Equal(app.Files(), Generate(seed).Files()) {
			t.Errorf("seed %d gave two different applications", seed)
		}
		if other, ok := seen[app.String()]; ok {
			t.Errorf("seeds %d and %d gave the same application", other, seed)
		}
		seen[app.String()] = seed
	}
}

func TestEveryShapeIsCommon(t *testing.T) {
	guardsAll := func(s step) bool { return s.method == "use" && s.child == nil && len(s.path) <= 1 }
	answers := func(s step) bool { return s.answers }
	shapes := map[string]func(r *router, s step, later []step) bool{
		"a router filled after it is mounted": func(_ *router, s step, _ []step) bool {
			return s.child != nil && s.child.style == filledLater
		},
		"a router mounted twice": func(_ *router, s step, later []step) bool {
			return s.child != nil && slices.ContainsFunc(later, func(other step) bool { return other.child == s.child })
		},
		"a prefix with a parameter": func(_ *router, s step, _ []step) bool {
			return s.child != nil && strings.Contains(s.path, ":")
		},
		"a guard after a route": func(_ *router, s step, later []step) bool {
			return s.answers && slices.ContainsFunc(later, guardsAll)
		},
		"a guard that leaks to a later sibling": func(_ *router, s step, later []step) bool {
			return s.child != nil && len(s.path) <= 1 &&
				slices.ContainsFunc(s.child.steps, guardsAll) && slices.ContainsFunc(later, answers)
		},
		"a route that only guards": func(_ *router, s step, _ []step) bool {
			return s.method != "use" && !s.answers
		},
		"an array": func(_ *router, s step, _ []step) bool {
			return len(s.middleware) == 1 && strings.HasPrefix(s.middleware[0], "[")
		},
		"a scope that shares only letters with a route": func(r *router, s step, _ []step) bool {
			return s.child == nil && !s.answers && len(s.path) > 1 && slices.ContainsFunc(r.routes(), func(below route) bool {
				rest, found := strings.CutPrefix(below.path, s.path)
				return found && rest != "" && rest[0] != '/'
			})
		},
		"a loader and a later rejection": func(_ *router, s step, later []step) bool {
			return slices.Equal(s.middleware, []string{"loadUser"}) && slices.ContainsFunc(later, func(other step) bool {
				return slices.Equal(other.middleware, []string{"rejectAnonymous"})
			})
		},
	}
	for name, matches := range shapes {
		count := 0
		for seed := range uint64(seeds) {
			if has(Generate(seed).root, matches) {
				count++
			}
		}
		if count < seeds/10 {
			t.Errorf("only %d of %d applications have %s", count, seeds, name)
		}
	}
}

func has(r *router, matches func(r *router, s step, later []step) bool) bool {
	for i, s := range r.steps {
		if matches(r, s, r.steps[i+1:]) || s.child != nil && has(s.child, matches) {
			return true
		}
	}
	return false
}
