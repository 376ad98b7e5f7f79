package build

import (
	"bytes"
	"path"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/program"
)

var (
	notApplied = lazyregexp.New(`\bapply\W+false\b`)
	xmlComment = lazyregexp.New(`(?s)<!--.*?-->`)
)

// Applies reports whether the module that holds a file applies a plugin with one of some names.
// Only its own build file counts, since what another declares may never reach it.
func (c *ClassPath) Applies(file string, plugins []string) bool {
	buildFile := c.project.Holding(file).File
	text, err := c.project.tree.Read(buildFile)
	if err != nil {
		return false
	}
	names := program.Mentioning(plugins...)
	for line := range bytes.Lines(withoutComments(buildFile, text)) {
		if names(line) && !notApplied().Match(line) {
			return true
		}
	}
	return false
}

func withoutComments(buildFile string, text []byte) []byte {
	if path.Ext(buildFile) == ".xml" {
		return xmlComment().ReplaceAll(text, nil)
	}
	return scriptToken().ReplaceAllFunc(text, func(token []byte) []byte {
		if isComment(string(token)) {
			return nil
		}
		return token
	})
}
