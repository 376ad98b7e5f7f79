package config

import (
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// Hint follows a word that is not among the valid ones. It names the one that was
// probably meant or, if none is close, all of them.
func Hint(word string, valid []string) string {
	if nearest := spelling.Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(valid, ", ")
}
