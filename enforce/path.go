package enforce

import (
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/whocan-dev/whocan/policy"
)

// pathOf gives the escaped path to decide. EscapedPath alone would not do: if the path as sent
// has a byte that needs escaping, it starts again from the decoded one, where %2F is a slash.
func pathOf(u *url.URL) string {
	switch {
	case u.Opaque != "":
		return ""
	case u.RawPath != "" && !policy.PlainPath(u.RawPath):
		return u.RawPath
	}
	return u.EscapedPath()
}

var (
	outerSpaces = regexp.MustCompile(`(?:%20)*(/|$)(?:%20)*`)
	escape      = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

// trimSegments reads a path as the servers do that drop the spaces around each segment.
func trimSegments(path string) string {
	if !strings.Contains(path, "%20") {
		return path
	}
	return outerSpaces.ReplaceAllString(path, "$1")
}

// normalize decodes the characters that never need escaping, as RFC 3986 allows. Some routers match
// the escaped path, and would send /%6De to the handler of /{name} although /me was decided.
func normalize(r *http.Request) {
	if r.URL.RawPath == "" {
		return
	}
	u := *r.URL
	u.RawPath = escape.ReplaceAllStringFunc(u.EscapedPath(), func(escaped string) string {
		if plain := unescape(escaped); url.QueryEscape(plain) == plain {
			return plain
		}
		return escaped
	})
	r.URL = &u
}

// unescape decodes each good escape and leaves the others, as lenient servers do.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if longer, err := hex.AppendDecode(out, []byte(text[i+1:i+3])); err == nil {
				out, i = longer, i+2
				continue
			}
		}
		out = append(out, text[i])
	}
	return string(out)
}
