package langtest

import (
	"fmt"
	"testing"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Operators are those of a language whose grouping is to be checked.
type Operators struct {
	// Statement has a verb for an expression, and makes a file of it. Name is a variable.
	Statement, Name string
	// Binary holds operators, each of which binds tighter than the one before it.
	Binary []string
	// Prefixes bind tighter than those, and Operands tighter still.
	Prefixes, Operands []string
}

var temporary = lazyregexp.New(`[#%](value )?\d+`)

// Grouping checks that expressions are read as they are with every bracket written, since a grammar may group them wrongly and report no error.
func Grouping(t *testing.T, language *lang.Language, name string, o Operators) {
	t.Helper()
	read := func(expression string) string {
		file, printed := Lower(t, language, name, fmt.Sprintf(o.Statement, expression))
		if file.Broken != nil {
			t.Errorf("%s does not parse", expression)
		}
		return temporary().ReplaceAllString(printed, "#")
	}
	same := func(bare, bracketed string, parts ...any) {
		if got, want := read(fmt.Sprintf(bare, parts...)), read(fmt.Sprintf(bracketed, parts...)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", fmt.Sprintf(bare, parts...), got, want)
		}
	}
	for _, operand := range o.Operands {
		for _, prefix := range append([]string{""}, o.Prefixes...) {
			for i, first := range o.Binary {
				same("%s%s %s %s", "(%s(%s)) %s %s", prefix, operand, first, o.Name)
				for j, second := range o.Binary {
					if parts := []any{o.Name, first, prefix, operand, second, o.Name}; j < i {
						same("%s %s %s%s %s %s", "(%s %s (%s(%s))) %s %s", parts...)
					} else if j > i {
						same("%s %s %s%s %s %s", "%s %s ((%s(%s)) %s %s)", parts...)
					}
				}
			}
		}
	}
}
