package program_test

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/whocan-dev/whocan/internal/program"
)

func TestMatchingAgreesWithThePattern(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, parts ...string) (text string) {
		for range random.IntN(most) + 1 {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	answers := map[bool]int{}
	for range 20_000 {
		pattern := regexp.MustCompile(join(4, "ab", "é", "|", "(ab|ba)", "(?i:AB)", "[aA]", "(ba)?", "(ba)*", "(ab)+", "b{0,2}", "a{2}", `\b`, "^", "(?m:^)", "$", `\s*`, `\n`, "(?s:.)", ".", `\x{FFFD}`))
		text := []byte(join(9, "a", "b", "ab", "A", "é", " ", "\n", "\xff"))
		want := pattern.Match(text)
		if answers[want]++; program.Matching(pattern)(text) != want {
			t.Fatalf("%s on %q: want %v", pattern, text, want)
		}
	}
	if min(answers[true], answers[false]) < 500 {
		t.Errorf("the cases are one-sided: %v", answers)
	}
}
