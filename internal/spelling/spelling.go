// Package spelling suggests what a mistyped word was meant to be.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid word that word is a slip for, or "" if none is close.
func Nearest(word string, valid []string) string {
	nearest, least := "", 3
	if len(word) < 4 {
		least = 2
	}
	for _, v := range valid {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(v)); d < least {
			nearest, least = v, d
		}
	}
	return nearest
}

// Slip reports whether two words differ by just one letter, or by two neighbours that have changed places.
func Slip(first, second string) bool {
	a, b := []rune(first), []rune(second)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// Hint follows a word that is not among the valid ones. It names the one that was
// probably meant or, if none is close, all of them.
func Hint(word string, valid []string) string {
	if nearest := Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(valid, ", ")
}
