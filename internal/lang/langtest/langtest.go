// Package langtest helps to test front ends.
package langtest

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// Lower lowers a file, fails the test unless its IR is valid, and also returns its statements as printed.
func Lower(t *testing.T, language *lang.Language, name, text string) (*ir.File, string) {
	t.Helper()
	file, err := language.LowerFile(name, []byte(text))
	if err == nil {
		err = ir.Validate(file)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var printed []string
	for _, n := range file.Body {
		printed = append(printed, n.String())
	}
	return file, strings.Join(printed, " ")
}
