package build

import (
	"bytes"
	"regexp"

	"github.com/whocan-dev/whocan/internal/program"
)

var notApplied = regexp.MustCompile(`\bapply\W+false\b`)

// Applies reports whether the module that holds a file applies a plugin with one of some names.
// Only its own build file counts, since what another declares may never reach it.
func (c *ClassPath) Applies(file string, plugins []string) bool {
	text, err := c.project.tree.Read(c.project.Holding(file).File)
	if err != nil {
		return false
	}
	names := program.Mentioning(plugins...)
	for line := range bytes.Lines(text) {
		if names(line) && !notApplied.Match(line) {
			return true
		}
	}
	return false
}
