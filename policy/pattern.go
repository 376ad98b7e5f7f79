package policy

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// AnyMethod is the Method of a pattern that covers every method.
const AnyMethod = "*"

// A Pattern is a method and a path template, such as "GET /users/{id}".
type Pattern struct {
	// Method is upper case, or AnyMethod.
	Method string
	// Route is the template, with its parameters spelt {name} and {*name} or *.
	Route    string
	segments []segment
}

// A segment is literal text around parameters, or the rest of the path.
type segment struct {
	// texts has one more item than names. A literal segment has no names.
	texts, folded, names []string
	rest                 bool
}

// The ranks of a segment. One that mixes text and parameters adds the length of its text to rankParam.
const (
	rankRest = iota
	rankParam
	rankLiteral = 1 << 30
)

func (s *segment) rank() int {
	switch {
	case s.rest:
		return rankRest
	case len(s.names) == 0:
		return rankLiteral
	}
	rank := rankParam
	for _, text := range s.folded {
		rank += len(text)
	}
	return rank
}

var (
	methods = []string{
		"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT", "QUERY",
		"COPY", "LOCK", "MKCOL", "MOVE", "PROPFIND", "PROPPATCH", "PURGE", "REPORT", "SEARCH", "UNLOCK",
	}
	methodAndPath = regexp.MustCompile(`^([A-Za-z]+|\*)(?:\s*:\s*|\s+)(\S.*)$`)
	otherSpelling = []struct {
		form *regexp.Regexp
		as   string
	}{
		{regexp.MustCompile(`<path:(\w+)>`), "{*$1}"},
		{regexp.MustCompile(`\{(\w+)(?::path|\.\.\.)\}`), "{*$1}"},
		{regexp.MustCompile(`<(?:\w+:)?(\w+)>`), "{$1}"},
		{regexp.MustCompile(`([/.-]):([A-Za-z_]\w*)`), "$1{$2}"},
		{regexp.MustCompile(`/\*\*(/?)$`), "/*$1"},
	}
	parameter    = lazily(`\{([\pL\pN_][\pL\pN_.-]*)\}`)
	anyParameter = regexp.MustCompile(`\{(\*?)([^{}]*)\}`)
	notInName    = lazily(`[^\pL\pN_.-]+`)
	routeMarks   = strings.NewReplacer("/:", "/%3A", ".:", ".%3A", "-:", "-%3A", "<", "%3C", ">", "%3E", " ", "%20", "?", "%3F", "#", "%23")
	restName     = lazily(`^\{\*([\pL\pN_.-]*)\}$`)
)

// lazily spares the start of every program the Unicode tables that an expression needs.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Methods lists the methods that a pattern can name.
func Methods() []string { return slices.Clone(methods) }

// ParsePattern reads "GET /users/{id}". The method may be in any case, * or ANY, and a
// colon may follow it. Parameters may also be spelt :id or <id>.
func ParsePattern(text string) (Pattern, error) {
	text = strings.TrimSpace(text)
	m := methodAndPath.FindStringSubmatch(text)
	switch {
	case strings.HasPrefix(text, "/"):
		return Pattern{}, fmt.Errorf("%q has no method; write %q, or %q for every method", text, "GET "+text, "* "+text)
	case m == nil || strings.Contains(text, "://"):
		return Pattern{}, fmt.Errorf(`%q is not an endpoint; write a method and a path, like "GET /users/{id}"`, text)
	}
	p := Pattern{Method: strings.ToUpper(m[1]), Route: m[2]}
	if p.Method == "ANY" || p.Method == "ALL" {
		p.Method = AnyMethod
	}
	if i := slices.Index(methods, p.Method); i >= 0 {
		p.Method = methods[i]
	} else if p.Method != AnyMethod {
		return Pattern{}, fmt.Errorf("unknown method %q; %s", m[1], spelling.Hint(m[1], append(methods[:7:7], AnyMethod)))
	}
	if err := p.parseRoute(); err != nil {
		return Pattern{}, fmt.Errorf("%q: %w", text, err)
	}
	return p, nil
}

// ParseRoute reads a route that a program wrote, with {name} and {*name}. Unlike ParsePattern,
// it takes everything else for literal text, and renames parameters that a policy could not spell.
func ParseRoute(method, route string) (Pattern, error) {
	var names []string
	route = routeMarks.Replace(route)
	route = anyParameter.ReplaceAllStringFunc(route, func(text string) string {
		m := anyParameter.FindStringSubmatch(text)
		name := cmp.Or(strings.Trim(notInName().ReplaceAllString(m[2], "_"), "_.-"), "value")
		for slices.Contains(names, name) {
			name += "_"
		}
		names = append(names, name)
		return "{" + m[1] + name + "}"
	})
	return ParsePattern(method + " " + route)
}

func (p *Pattern) parseRoute() error {
	if !strings.HasPrefix(p.Route, "/") {
		return errors.New("the path must start with /")
	}
	if strings.ContainsAny(p.Route, "<:*.") {
		for _, other := range otherSpelling {
			p.Route = other.form.ReplaceAllString(p.Route, other.as)
		}
	}
	if p.Route == "/" {
		return nil
	}
	var names []string
	for text := range strings.SplitSeq(strings.TrimSuffix(p.Route[1:], "/"), "/") {
		if p.HasRest() {
			return errors.New("* and {*name} stand for the rest of the path, so they must come last; {name} is one segment")
		}
		s, err := parseSegment(text)
		if err != nil {
			return err
		}
		for _, name := range s.names {
			if slices.Contains(names, name) {
				return fmt.Errorf("two parameters are named %q", name)
			}
			names = append(names, name)
		}
		p.segments = append(p.segments, s)
	}
	return nil
}

func parseSegment(text string) (segment, error) {
	if m := restName().FindStringSubmatch(text); m != nil {
		return segment{rest: true, names: []string{cmp.Or(m[1], "*")}}, nil
	}
	switch text {
	case "*":
		return segment{rest: true, names: []string{"*"}}, nil
	case "":
		return segment{}, errors.New("the path has a doubled slash")
	}
	var s segment
	for _, m := range parameter().FindAllStringSubmatch(text, -1) {
		s.names = append(s.names, m[1])
	}
	for i, part := range parameter().Split(text, -1) {
		plain, err := url.PathUnescape(part)
		switch {
		case strings.ContainsAny(part, "{}<>"):
			return s, fmt.Errorf("%q is not a parameter; write {name}, without a constraint", text)
		case strings.Contains(part, "*"):
			return s, errors.New("* must be a whole segment, and the last; use {name} for a part of one")
		case strings.ContainsAny(part, "?#"):
			return s, errors.New("a pattern has no query string, fragment or optional part")
		case strings.ContainsAny(part, " \t"):
			return s, errors.New("the path has a space; put each endpoint on a line of its own, or write %20")
		case part == "" && i > 0 && i < len(s.names):
			return s, fmt.Errorf("%q has two parameters with nothing between them", text)
		case err != nil, part != "" && !plainText(part), len(s.names) == 0 && !plainSegment(part):
			return s, fmt.Errorf("no request can match %q: servers read such a segment in different ways, so it is always refused", text)
		}
		s.texts, s.folded = append(s.texts, plain), append(s.folded, string(fold(nil, []byte(plain))))
	}
	return s, nil
}

func (p Pattern) String() string { return p.Method + " " + p.Route }

// HasRest reports whether the pattern ends in * or {*name}.
func (p Pattern) HasRest() bool { return len(p.segments) > 0 && p.segments[len(p.segments)-1].rest }

// fixed returns the segments before the rest.
func (p Pattern) fixed() []segment {
	if p.HasRest() {
		return p.segments[:len(p.segments)-1]
	}
	return p.segments
}

// Shape is the path without its final slash and its parameters' names. Two patterns
// match the same paths if their shapes are equal.
func (p Pattern) Shape() string { return shape(p.segments) }

func shape(segments []segment) string {
	var b strings.Builder
	for _, s := range segments {
		b.WriteByte('/')
		if s.rest {
			b.WriteByte('*')
		}
		for i, text := range s.texts {
			if i > 0 {
				b.WriteString("{}")
			}
			b.WriteString(url.PathEscape(text))
		}
	}
	return cmp.Or(b.String(), "/")
}

// A Param is a parameter of a pattern.
type Param struct {
	// Name is "*" for a rest that has none.
	Name string
	// Segment is the zero-based number of the segment that holds it.
	Segment int
	// Prefix is the shape of the path up to and including that segment.
	Prefix string
	Rest   bool
}

// Params lists the parameters from the left.
func (p Pattern) Params() []Param {
	var params []Param
	for i, s := range p.segments {
		for _, name := range s.names {
			params = append(params, Param{name, i, shape(p.segments[:i+1]), s.rest})
		}
	}
	return params
}

// Path makes an escaped path from a value for each parameter. It keeps the route's final slash.
func (p Pattern) Path(values []string) string {
	var b strings.Builder
	for _, s := range p.segments {
		if s.rest {
			if values[0] != "" {
				b.WriteString((&url.URL{Path: "/" + strings.TrimPrefix(values[0], "/")}).EscapedPath())
			}
			break
		}
		b.WriteByte('/')
		for i, text := range s.texts {
			if i > 0 {
				b.WriteString(url.PathEscape(values[0]))
				values = values[1:]
			}
			b.WriteString(url.PathEscape(text))
		}
	}
	if path := b.String(); path != "" && (!strings.HasSuffix(p.Route, "/") || strings.HasSuffix(path, "/")) {
		return path
	}
	return b.String() + "/"
}

// Values reads the decoded value of each parameter from an escaped path that the pattern matches.
func (p Pattern) Values(path string) []string {
	var values []string
	rest := trimPath(path)
	for _, s := range p.segments {
		if s.rest {
			return append(values, string(unescape(nil, rest)))
		}
		var text string
		if text, rest, _ = strings.Cut(rest, "/"); len(s.names) > 0 {
			values = append(values, s.split(string(unescape(nil, text)))...)
		}
	}
	return values
}

// split gives each parameter of a segment the least that it can take, but the last one all
// that is left. It ignores letter case, as the rules that restrict do.
func (s *segment) split(text string) []string {
	quoted := make([]string, len(s.texts))
	for i, t := range s.texts {
		quoted[i] = regexp.QuoteMeta(t)
	}
	if s.rank() > rankParam {
		if m := regexp.MustCompile("(?is)^" + strings.Join(quoted, "(.+?)") + "$").FindStringSubmatch(text); m != nil {
			return m[1:]
		}
	}
	return slices.Repeat([]string{text}, len(s.names))
}
