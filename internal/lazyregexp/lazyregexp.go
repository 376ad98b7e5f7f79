// Package lazyregexp compiles a regular expression when it is first used, so that the program does not compile all of them to start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled expression, and panics if it is not valid.
func New(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
