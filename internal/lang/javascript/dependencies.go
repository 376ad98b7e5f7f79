package javascript

import (
	"maps"
	"path"

	"github.com/whocan-dev/whocan/internal/lang"
)

// supplied knows the modules in the packages that any manifest depends on.
func supplied(tree lang.Tree) func(module string) bool {
	declared := map[string]any{}
	for _, file := range tree.Under(".") {
		if path.Base(file) == "package.json" {
			var m struct{ Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]any }
			(&linker{tree: tree}).decode(file, &m)
			for _, group := range []map[string]any{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies} {
				maps.Copy(declared, group)
			}
		}
	}
	return func(module string) bool {
		for ; module != "." && module != "/"; module = path.Dir(module) {
			if declared[module] != nil {
				return true
			}
		}
		return false
	}
}
