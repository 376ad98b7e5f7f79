package remote

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// Redacted takes the place of a secret.
const Redacted = "REDACTED"

// shortSecret is the length under which a secret is looked for only as a whole value.
// A password such as "admin" is also a word in many an honest path.
const shortSecret = 8

var secretName = lazyregexp.New(`(?i)pass(w|phrase|code|$|[^a-z])|pwd|secret|token|credential|authorization|cookie|session|signature|csrf|xsrf|jwt|(api|access|private)[-_]?key|(^|[-_])(key|auth|sig|otp|pin|sid)$`)

// NamesSecret reports whether the name of a field or a variable suggests that its value is a secret.
func NamesSecret(name string) bool { return secretName().MatchString(name) }

// Secrets are the values that must appear in no output. They are safe for concurrent use.
type Secrets struct {
	mu       sync.Mutex
	values   map[string]bool
	replacer *strings.Replacer
}

// Add remembers a secret, as it is and as a URL would spell it.
func (s *Secrets) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values == nil {
		s.values = map[string]bool{}
	}
	if secret != "" && !s.values[secret] {
		s.values[secret], s.values[url.QueryEscape(secret)], s.values[url.PathEscape(secret)], s.replacer = true, true, true, nil
	}
}

// Hide replaces the secrets in a text.
func (s *Secrets) Hide(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values[text] {
		return Redacted
	}
	if s.replacer == nil {
		var pairs []string
		// The longest comes first, so that no part of it is left.
		for _, secret := range slices.SortedFunc(maps.Keys(s.values), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
			if len(secret) >= shortSecret {
				pairs = append(pairs, secret, Redacted)
			}
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}

var assignment = lazyregexp.New(`([\w-]+)("?\s*[:=>]\s*"?)([^\s"&<,]+)`)

// HideField is Hide for the value of a field, and also hides one that only its name gives away.
// A text without a name is a whole body, whose fields are looked for.
func (s *Secrets) HideField(name, text string) string {
	if NamesSecret(name) {
		return Redacted
	}
	if name == "" {
		text = assignment().ReplaceAllStringFunc(text, func(field string) string {
			m := assignment().FindStringSubmatch(field)
			return m[1] + m[2] + s.HideField(m[1], m[3])
		})
	}
	return s.Hide(text)
}
