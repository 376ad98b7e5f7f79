package verify_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/verify"
)

// prose has status codes in every place where a rules file may mention one without making a rule.
const prose = `# Rules
### Not Found (404) - NOT a finding
404 not found

400 bukan temuan
  409: conflict # not found in the docs
422
#   - self_access=True + own id → expect 200 (TP)
1. **404 is NOT a False Positive**
   - 403 for other's resources = correct behavior (TN)
5xx are errors
2025-11-07: created
`

func TestParseRules(t *testing.T) {
	for _, text := range []string{prose, "\uFEFF" + strings.ReplaceAll(prose, "\n", "\r\n"), strings.ToUpper(prose), strings.ReplaceAll(prose, " ", "\u00a0")} {
		if diff := cmp.Diff(verify.DefaultRules(), must(verify.ParseRules("rules.txt", []byte(text)))); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
	for text, want := range map[string]string{
		"404 not found\n404 fine": "rules.txt:2:1: line 1 gives 404 another meaning",
		"public: [GET /health]":   "no line starts with a status code",
	} {
		if _, err := verify.ParseRules("rules.txt", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseRules(f *testing.F) {
	f.Add(prose)
	f.Add("\xff\xfe4\x000\x004\x00")
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := verify.ParseRules("rules.txt", []byte(text))
		if (err == nil) == (len(rules) == 0) {
			t.Fatalf("got %v and %v", rules, err)
		}
		for status, meaning := range rules {
			if status < 100 || status > 599 || meaning != verify.NotFound && meaning != verify.NonFinding {
				t.Fatalf("%d means %v", status, meaning)
			}
		}
	})
}
