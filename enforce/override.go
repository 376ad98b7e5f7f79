package enforce

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/policy"
)

// Many frameworks let a request name another method than the one that it was sent with: in a
// header, or in a _method field of the query or of a POST's body. This file finds those names.
// It errs towards finding one, since frameworks read them in slightly different ways.

var (
	knownMethods = policy.Methods()
	// overrideHeaders are without their dashes, which some servers do not tell from other marks.
	overrideHeaders = []string{"xhttpmethodoverride", "xhttpmethod", "xmethodoverride"}
)

func overridesInHead(r *http.Request) []string {
	methods := overridesInForm(nil, r.URL.RawQuery)
	for name, values := range r.Header {
		if len(name) >= len("X-HTTP-Method") && name[0]|0x20 == 'x' && slices.Contains(overrideHeaders, letters(name)) {
			methods = addMethods(methods, strings.Join(values, ","))
		}
	}
	slices.Sort(methods)
	return methods
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// addMethods adds each method that is a word of the text, once.
func addMethods(methods []string, text string) []string {
	for word := range strings.FieldsFuncSeq(strings.ToUpper(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(knownMethods, word) && !slices.Contains(methods, word) {
			methods = append(methods, word)
		}
	}
	return methods
}

func overridesInForm(methods []string, form string) []string {
	for field := range strings.FieldsFuncSeq(form, func(r rune) bool { return r == '&' || r == ';' }) {
		if name, value, _ := strings.Cut(field, "="); isMethodField(unescape(name)) {
			methods = addMethods(methods, unescape(value))
		}
	}
	return methods
}

func isMethodField(name string) bool {
	// PHP ends a name at NUL and reads a dot as an underscore, and brackets make a list or are dropped.
	name, _, _ = strings.Cut(name, "\x00")
	name, _, _ = strings.Cut(strings.TrimLeft(name, "+ []"), "[")
	name = strings.TrimRight(name, "+ ]")
	return strings.EqualFold(name, "_method") || strings.EqualFold(name, ".method")
}
