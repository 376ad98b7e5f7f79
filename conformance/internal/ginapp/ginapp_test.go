package ginapp

import (
	"go/parser"
	"go/token"
	"maps"
	"regexp"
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

func TestEveryFileParses(t *testing.T) {
	for seed := range uint64(seeds) {
		for name, text := range Generate(seed).Files() {
			if _, err := parser.ParseFile(token.NewFileSet(), name, text, 0); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
}

func TestEachKindOfCaseIsCommon(t *testing.T) {
	var apps []string
	for seed := range uint64(seeds) {
		apps = append(apps, Generate(seed).String())
	}
	for kind, pattern := range map[string]string{
		"a group with no prefix":       `Group\(""[,)]`,
		"a path with no leading slash": `\.GET\("r\d`,
		"Use after a route":            `handle\)\n\t\w+\.Use\(`,
		"Use after a group":            `:= \w+\.Group\(.*\n\t\w+\.Use\(`,
		"a chain of calls":             `\.Group\(.*\)\.Use\(.*\)\.[A-Z]{3,}\(`,
		"a call of another file":       `\tadd\d+\(`,
		"a call of another package":    `api\.Add\d+\(`,
		"a group that is returned":     `:= (api\.A|a)dd\d+\(`,
		"a guard that forgets Abort":   `complain\(c\)`,
		"a check after Next":           `c\.Next\(\)\n\t+user :=`,
		"a loader before a guard":      `auth\.Load, auth\.`,
		"a loader after a guard":       `, auth\.Load[,)]`,
		"a role factory":               `Step\d\(auth\.Role`,
		"a method value":               `auth\.Default\.Step`,
	} {
		count, shape := 0, regexp.MustCompile(pattern)
		for _, app := range apps {
			if shape.MatchString(app) {
				count++
			}
		}
		if count < seeds/10 {
			t.Errorf("only %d of %d applications have %s", count, seeds, kind)
		}
	}
}
