package python

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

var (
	manifest = lazyregexp.New(`(^|/)(requirements[^/]*(/[^/]+)?\.(txt|in)|pyproject\.toml|Pipfile|setup\.(py|cfg))$`)
	// requirement matches a name that starts a line, or a quoted text in a list.
	requirement = lazyregexp.New(`(?m)(?:^[ \t]*["']?|[\[,][ \t]*["'])([A-Za-z][\w.-]*)`)
	separators  = strings.NewReplacer("-", "_", ".", "_")
)

// supplied knows a dependency's module by its name, with or without the mark of the language.
func supplied(tree lang.Tree) func(module string) bool {
	declared := map[string]bool{}
	for _, file := range tree.Under(".") {
		if !manifest().MatchString(file) {
			continue
		}
		text, _ := tree.Read(file) // One that cannot be read declares nothing.
		for _, name := range requirement().FindAllSubmatch(text, -1) {
			declared[separators.Replace(strings.ToLower(string(name[1])))] = true
		}
	}
	return func(module string) bool {
		top, _, _ := strings.Cut(strings.ToLower(module), ".")
		return declared[top] || declared["py"+top] || declared["python_"+top] || declared[top+"_python"]
	}
}
