package document

import (
	"fmt"
	"strings"
	"testing"
)

func TestBounded(t *testing.T) {
	const deep, long = "nested more than", "lines and values"
	var indented strings.Builder
	for i := range 2 * maxNesting {
		fmt.Fprintf(&indented, "%*sa:\n", i, "")
	}
	for name, c := range map[string][2]string{
		"lists":              {strings.Repeat("[", 100_000), deep},
		"lists with closers": {strings.Repeat(`["]", `, 1000), deep},
		"objects":            {strings.Repeat(`{"a":`, 1000), deep},
		"dashes":             {strings.Repeat("- ", 1000) + "x", deep},
		"indented":           {indented.String(), deep},
		"long":               {strings.Repeat("- a\n", maxMarks), long},
		"flat":               {strings.Repeat("- a: {b: [c]}\n  longer key: d\n", 1000), "<nil>"},
		"brackets in a text": {`a: "` + strings.Repeat("[", 1000) + `"`, "<nil>"},
	} {
		if got := fmt.Sprint(Bounded(c[0])); !strings.Contains(got, c[1]) {
			t.Errorf("%s: got %s, want %s", name, got, c[1])
		}
	}
}
