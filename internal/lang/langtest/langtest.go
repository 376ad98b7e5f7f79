// Package langtest helps to test front ends.
package langtest

import (
	"math/rand/v2"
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

// Cases checks that each source is read without an error, as the IR beside it.
func Cases(t *testing.T, language *lang.Language, name string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if file, got := Lower(t, language, name, c[0]); got != c[1] || file.Broken != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c[0], got, file.Broken, c[1])
		}
	}
}

// Damage puts stray characters into a sample, and cuts it short. The IR must stay valid, and
// where the parser notices, the word guard must be as frequent as before or the IR marked.
func Damage(t *testing.T, language *lang.Language, name, sample string) {
	t.Helper()
	_, whole := Lower(t, language, name, sample)
	if !strings.Contains(whole, "guard") || !strings.Contains(whole, "work") {
		t.Fatalf("the sample needs a guard and work: %s", whole)
	}
	const strays = `()[]{}"$:,.=<@`
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test is to be repeatable.
	for range 1500 {
		i := random.IntN(len(sample))
		Lower(t, language, name, sample[:i])
		text := sample[:i] + string(strays[random.IntN(len(strays))]) + sample[i:]
		file, got := Lower(t, language, name, text)
		lost := strings.Count(got, "guard") < min(strings.Count(whole, "guard"), strings.Count(text, "guard")) && strings.Count(text, "guard") == strings.Count(sample, "guard")
		if file.Broken != nil && lost && strings.Count(got, "work") >= strings.Count(whole, "work") && !strings.Contains(got, "damaged") && !strings.Contains(got, "(broken") {
			t.Errorf("%q is read as %s", text[max(0, i-15):min(len(text), i+15)], got)
		}
	}
}
