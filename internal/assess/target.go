package assess

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// A Target is an endpoint or a request as a person names it.
type Target struct {
	// Method is upper case, and empty for every method.
	Method string
	// Path is a concrete path or a template, with parameters spelt {name} and {*name}.
	Path string
}

var (
	httpMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT"}

	leadingMethod  = lazyregexp.New(`^([A-Za-z]+|\*)(?::? +|:(/(?:[^/]|$)))`)
	origin         = lazyregexp.New(`^(?:[A-Za-z][A-Za-z0-9+.-]*://[^/?#]*|[\w.-]+:\d+\b)`)
	protocol       = lazyregexp.New(` HTTP/[\d.]+$`)
	colonParameter = lazyregexp.New(`/:(\w+)`)
	restParameter  = lazyregexp.New(`<path:(\w+)>`)
	angleParameter = lazyregexp.New(`<(?:\w+:)?(\w+)>`)
	variable       = lazyregexp.New(`\{(\*?)[^{}]*\}`)
)

// ParseTarget reads "GET /users/{id}". The method may be in any case or absent,
// parameters may be :id or <id>, and of a full URL only the path is kept.
func ParseTarget(text string) (Target, error) {
	var t Target
	rest := protocol().ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
	if m := leadingMethod().FindStringSubmatch(rest); m != nil {
		if !IsMethod(m[1]) {
			return t, fmt.Errorf("unknown method %q; use one of %s, or none for all", m[1], strings.Join(httpMethods, ", "))
		}
		if method := strings.ToUpper(m[1]); slices.Contains(httpMethods, method) {
			t.Method = method
		}
		rest = m[2] + rest[len(m[0]):]
	}
	if rest == "" || IsMethod(rest) {
		return t, fmt.Errorf(`%q has no path; write it like "GET /api/users/{id}"`, text)
	}
	rest = withoutQuery(origin().ReplaceAllString(rest, ""))
	rest = colonParameter().ReplaceAllString(rest, "/{$1}")
	rest = restParameter().ReplaceAllString(rest, "{*$1}")
	rest = angleParameter().ReplaceAllString(rest, "{$1}")
	segments := strings.Split(rest, "/")
	for i, s := range segments {
		// An encoded slash stays encoded, so that it does not start a segment.
		if plain, err := url.PathUnescape(s); err == nil && !strings.Contains(plain, "/") {
			segments[i] = plain
		}
	}
	t.Path = urlpath.Join(strings.Join(segments, "/"))
	return t, nil
}

// IsMethod reports whether word is an HTTP method in any case, or stands for all of them.
func IsMethod(word string) bool {
	word = strings.ToUpper(word)
	return word == "*" || word == matrix.AnyMethod || slices.Contains(httpMethods, word)
}

// withoutQuery cuts a query string or fragment off. Inside braces, ? belongs to a constraint.
func withoutQuery(path string) string {
	depth := 0
	for i, c := range path {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case (c == '?' || c == '#') && depth <= 0:
			return path[:i]
		}
	}
	return path
}

func (t Target) String() string { return strings.TrimSpace(t.Method + " " + t.Path) }

// Shape returns t without the names of its parameters, for use as a map key.
func (t Target) Shape() Target { return Target{t.Method, shape(t.Path)} }

// shape is equal for two templates that differ only in their parameters' names and constraints.
func shape(route string) string {
	return variable().ReplaceAllString(urlpath.Parse(route).String(), "{$1}")
}

// otherSlash adds a final slash to a path that has none, and removes one that it has.
func otherSlash(path string) string {
	if trimmed, ok := strings.CutSuffix(path, "/"); ok {
		return urlpath.Join(trimmed)
	}
	return path + "/"
}

// forms lists every template under which e answers.
func forms(e *matrix.Endpoint) []string { return append([]string{e.Route}, e.Aliases...) }
