package policy_test

import (
	"net/url"
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/policy"
)

// A plain path is one that decoding, cleaning and splitting leave alone, as the standard library does them.
func FuzzPlainPath(f *testing.F) {
	for _, seed := range []string{"/", "/a/b/", "/a/%2e%2E/b", "/a%2Fb", "/a;b", "//a", `/a\b`, "/a%00", "/%2541", "/%c3%a9%20", "/%20../a", "/100%25", "/%C0%AF"} {
		f.Add(seed)
	}
	p := parse(f, "public: [GET /*]\ndeny: [GET /a/b, 'GET /c/{x}-d/*']\n")
	f.Fuzz(func(t *testing.T, escaped string) {
		d := p.Decide(policy.Request{Method: "GET", Path: escaped})
		if plain := policy.PlainPath(escaped); plain == (d.Reason == policy.BadPath) {
			t.Fatalf("%q is plain: %v, but the reason is %q", escaped, plain, d.Reason)
		} else if !plain {
			return
		}
		decoded, err := url.PathUnescape(escaped)
		again, _ := url.PathUnescape(decoded)
		switch {
		case err != nil, !utf8.ValidString(decoded), strings.ContainsAny(escaped, "?# "):
			t.Fatalf("%q is plain, but is no path", escaped)
		case again != "" && again != decoded, strings.Count(decoded, "/") != strings.Count(escaped, "/"):
			t.Fatalf("%q is plain, but decoding changes what it means", escaped)
		case strings.ContainsFunc(decoded, func(r rune) bool { return r < ' ' || r == ';' || r == '\\' }):
			t.Fatalf("%q is plain, but has a mark that servers act on", escaped)
		case decoded != "/" && path.Clean(decoded) != strings.TrimSuffix(decoded, "/"):
			t.Fatalf("%q is plain, but cleaning changes it", escaped)
		}
		respelt := (&url.URL{Path: strings.ToUpper(path.Clean(decoded))}).EscapedPath()
		if other := p.Decide(policy.Request{Method: "GET", Path: respelt}); other.Reason != d.Reason {
			t.Fatalf("%q gives %q, but %q gives %q", escaped, d.Reason, respelt, other.Reason)
		}
	})
}
