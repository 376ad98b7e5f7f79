package assess

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// fingerprintRecipe changes whenever what goes into a fingerprint does.
const fingerprintRecipe = "1"

// lineNumber finds "Security.java:22" and "line 22" in a note.
var lineNumber = lazyregexp.New(`(\.[A-Za-z]+)(?::\d+)+\b|\b(line) \d+\b`)

// Fingerprint hashes texts into sixteen hexadecimal digits. Line numbers that the
// texts mention are left out, so that moving code changes nothing.
func Fingerprint(texts ...string) string {
	h := sha256.New()
	fmt.Fprintln(h, fingerprintRecipe)
	for _, text := range texts {
		fmt.Fprintf(h, "%q\n", lineNumber().ReplaceAllString(text, "$1$2"))
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}
