package enforce

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/policy"
)

// Many frameworks let a request name another method than the one that it was sent with: in a
// header, or in a _method field of the query or of a POST's body. This file finds those names.
// It errs towards finding one, since frameworks read them in slightly different ways.

// maxSearched is how much of a body is held in memory to look for _method.
const maxSearched = 1 << 20

var (
	knownMethods = policy.Methods()
	// overrideHeaders are without their dashes, which some servers do not tell from other marks.
	overrideHeaders = []string{"xhttpmethodoverride", "xhttpmethod", "xmethodoverride"}
	// methodPart needs no boundary, on which parsers can be made to disagree.
	methodPart   = regexp.MustCompile(`(?is)[=:'"\s\[][_.]method["';\s\[\]\x00].*?\n\r?\n\s*([^\s-]{1,32})`)
	charset      = regexp.MustCompile(`charset\s*=\s*"?([^\s;"]*)`)
	asciiCharset = []string{"utf-8", "utf8", "us-ascii", "iso-8859-1", "windows-1252"}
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
		name, value, _ := strings.Cut(field, "=")
		// PHP ends a name at NUL and reads a dot as an underscore, and brackets make a list or are dropped.
		name, _, _ = strings.Cut(unescape(name), "\x00")
		name, _, _ = strings.Cut(strings.TrimLeft(name, "+ []"), "[")
		if name = strings.TrimRight(name, "+ ]"); strings.EqualFold(name, "_method") || strings.EqualFold(name, ".method") {
			methods = addMethods(methods, unescape(value))
		}
	}
	return methods
}

// decideBody decides the methods that the body of a POST names. One that cannot be searched
// may name any, so it is refused where that would get round a denial.
func (c *check) decideBody() (denial policy.Decision, denied bool) {
	r := c.request
	kind := strings.ToLower(strings.Join(r.Header.Values("Content-Type"), ","))
	form := strings.Contains(kind, "urlencoded") || strings.Trim(r.Header.Get("Content-Type"), " ,;") == ""
	parts, object := strings.Contains(kind, "multipart/"), strings.Contains(kind, "json")
	if r.Body == nil || r.Body == http.NoBody || !form && !parts && !object {
		return policy.Decision{}, false
	}
	// A body of unknown length may be a stream, which is held up only if something is at stake.
	if r.ContentLength < 0 {
		if _, atStake := c.rival(); !atStake {
			return policy.Decision{}, false
		}
	}
	var methods []string
	text, searched := c.readBody(kind)
	if form {
		methods = overridesInForm(methods, string(text))
	}
	if parts {
		methods = overridesInParts(methods, text)
	}
	if object {
		var valid bool
		methods, valid = overridesInJSON(methods, text)
		searched = searched && valid
	}
	if denial, denied = c.decideOverrides(methods); denied || searched {
		return denial, denied
	}
	if denial, denied = c.rival(); denied {
		c.method, c.detail = r.Method, "body may override the method"
	}
	return denial, denied
}

// rival finds a refusal of another method on the same path, which an unseen override must not get round.
func (c *check) rival() (denial policy.Decision, found bool) {
	for _, method := range knownMethods {
		for _, path := range slices.Compact([]string{c.path, trimSegments(c.path)}) {
			if d := c.ask(method, path, nil); d.Reason == policy.ExplicitDeny {
				return d, true
			}
		}
	}
	if c.options.StrictMethod {
		for _, method := range knownMethods {
			if d := c.ask(method, c.path, c.owns); !d.Allow && d.Reason != policy.NoRule {
				return d, true
			}
		}
	}
	return policy.Decision{}, false
}

// readBody reads as much as may be searched, and keeps it for the next handler.
func (c *check) readBody(kind string) (text []byte, whole bool) {
	r := c.request
	foreign := slices.ContainsFunc(charset.FindAllStringSubmatch(kind, -1), func(m []string) bool { return !slices.Contains(asciiCharset, m[1]) })
	if r.ContentLength > maxSearched || foreign || len(r.Header["Content-Encoding"]) > 0 {
		return nil, false
	}
	text, err := io.ReadAll(io.LimitReader(r.Body, maxSearched+1))
	rest := io.Reader(r.Body)
	if err != nil {
		rest = failedReader{err}
	}
	c.body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(text), rest), r.Body}
	return text, err == nil && len(text) <= maxSearched
}

// A failedReader repeats an error, so that a body that broke off cannot seem to have ended.
type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

func overridesInParts(methods []string, body []byte) []string {
	// A part's name may be percent-encoded, or quoted with backslashes.
	text := strings.ToLower(unescape(strings.ReplaceAll(string(body), `\`, "")))
	if !strings.Contains(text, "method") {
		return methods
	}
	for _, m := range methodPart.FindAllStringSubmatch(text, -1) {
		methods = addMethods(methods, m[1])
	}
	return methods
}

func overridesInJSON(methods []string, body []byte) (_ []string, valid bool) {
	if !bytes.Contains(body, []byte("_method")) && !bytes.Contains(body, []byte(`\u00`)) {
		return methods, true
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return methods, json.Valid(body)
	}
	var values []string
	if field := fields["_method"]; json.Unmarshal(field, &values) != nil {
		values = make([]string, 1)
		_ = json.Unmarshal(field, &values[0]) // What is neither a list nor a string names no method.
	}
	return addMethods(methods, strings.Join(values, ",")), true
}
