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
func Slip(a, b string) bool {
	for i := 1; len(a) == len(b) && i < len(a); i++ {
		if a != b && a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return true
		}
	}
	return levenshtein.ComputeDistance(a, b) == 1
}

// Hint follows a word that is not among the valid ones. It names the one that was
// probably meant or, if none is close, all of them.
func Hint(word string, valid []string) string {
	if nearest := Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(valid, ", ")
}
