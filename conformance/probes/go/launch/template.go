package launch

import "regexp"

// UnnamedRest stands for the rest of a path where the framework gives it no name.
const UnnamedRest = "{*path}"

var (
	colonVariable = regexp.MustCompile(`/:(\w+)(<[^>]*>)?`)
	namedRest     = regexp.MustCompile(`\*(\w+)$`)
	finalStar     = regexp.MustCompile(`\*$`)
)

// Template respells :name, :name<constraint>, *name and a final star.
func Template(path string) string {
	path = colonVariable.ReplaceAllString(path, "/{$1}")
	path = namedRest.ReplaceAllString(path, "{*$1}")
	return finalStar.ReplaceAllString(path, UnnamedRest)
}
