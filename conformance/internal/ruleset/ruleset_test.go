package ruleset

import (
	"maps"
	"slices"
	"testing"
)

func TestASeedAlwaysGivesTheSameSetAndNoOtherSeedDoes(t *testing.T) {
	seen := map[string]uint64{}
	for seed := range uint64(200) {
		set := Generate(seed)
		if !maps.Equal(set.Files(), Generate(seed).Files()) {
			t.Errorf("seed %d gave two different sets", seed)
		}
		if other, ok := seen[set.String()]; ok {
			t.Errorf("seeds %d and %d gave the same set", other, seed)
		}
		seen[set.String()] = seed
	}
}

func TestValuesFallOnBothSidesOfEveryPattern(t *testing.T) {
	set := Set{contextPath: "/app", ignored: []string{"/a/me"}, chains: []chain{{
		patterns: []string{"/a/*.csv/**"},
		rules:    []rule{{patterns: []string{"/a/*/items"}}},
	}}}
	if got, want := set.Values("id", 2, false), []string{"7", "me", "zz", "zz.csv"}; !slices.Equal(got, want) {
		t.Errorf("a variable takes %q, want %q", got, want)
	}
	rests := set.Values("rest", 3, true)
	for _, want := range []string{"", "/", "/items", "/items/", "/zz", "/items/zz"} {
		if !slices.Contains(rests, want) {
			t.Errorf("the rest of a path takes %q, which lacks %q", rests, want)
		}
	}
}
