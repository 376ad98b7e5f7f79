package urlpath

import (
	"cmp"
	"regexp"
	"strings"
)

// A Dialect is a way to write the variables of a path.
type Dialect string

// The dialects.
const (
	// Colons has :name, :name(regex), :name<converter>, :name?, *name and *, and braces around an optional part.
	Colons Dialect = "colons"
	// Braces has {name}, {name:regex}, {name:converter}, {name...}, {$} and a final *.
	Braces Dialect = "braces"
	// Angles has <name> and <converter:name>.
	Angles Dialect = "angles"
	// Regex is a regular expression.
	Regex Dialect = "regex"
)

const anySegment = "[^/]+"

var (
	tokens = map[Dialect]*regexp.Regexp{
		Colons: regexp.MustCompile(`(/?):(\w+)(?:<([^>]*)>)?(?:\(((?:[^()\\]|\\.|\([^()]*\))*)\))?([?*+]?)|\*+(\w*)|\(\.[*+]\)|\+$|\(\?[!=][^)]*\)|[{}]|\\.|::|\([\w|-]+\)\??`),
		Braces: regexp.MustCompile(`\{\s*([\w$-]*)(\.\.\.)?\s*(?::((?:[^{}]|\{[^{}]*\})*))?\}|\*$`),
		Angles: regexp.MustCompile(`<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>`),
	}
	converters = map[string]string{"int": "[0-9]+", "path": ".+", "str": anySegment, "float": "[0-9.]+", "uuid": "[0-9a-f-]{36}"}
)

// FromDialect reads a path, with a NUL byte for each unknown stretch. Its results are those of FromRegexes.
func FromDialect(path string, dialect Dialect) (routes []Route, exact bool) {
	token := tokens[dialect]
	if token == nil {
		return FromRegexes([]string{strings.TrimPrefix(strings.TrimPrefix(path, "^"), "/")})
	}
	var regex strings.Builder
	path, end := "/"+strings.TrimPrefix(path, "/"), 1
	for _, at := range token.FindAllStringSubmatchIndex(path, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			if at[2*i] >= 0 {
				groups[i] = path[max(1, at[2*i]):at[2*i+1]] // The first slash is left to FromRegexes.
			}
		}
		regex.WriteString(regexp.QuoteMeta(path[end:max(1, at[0])]) + translate(dialect, groups))
		end = at[1]
	}
	return FromRegexes([]string{regex.String() + regexp.QuoteMeta(path[end:])})
}

func group(name, constraint string) string {
	return "(?P<" + strings.ReplaceAll(name, "-", "_") + ">" + cmp.Or(constraint, anySegment) + ")"
}

// translate writes one token of a dialect as a regular expression.
func translate(dialect Dialect, groups []string) string {
	switch whole := groups[0]; {
	case dialect == Angles:
		return group(groups[2], converters[groups[1]])
	case whole == "{$}":
		return ""
	case dialect == Braces && (whole == "*" || groups[2] != ""):
		return group(cmp.Or(groups[1], "path"), ".+")
	case dialect == Braces:
		return group(cmp.Or(groups[1], "name"), cmp.Or(converters[groups[3]], groups[3]))
	case groups[2] != "":
		return colonVariable(groups[1], groups[2], cmp.Or(groups[4], converters[groups[3]]), groups[5])
	case whole == "{":
		return "(?:"
	case whole == "}":
		return ")?"
	case whole == "::":
		return ":"
	case whole[0] == '\\':
		return regexp.QuoteMeta(whole[1:])
	case whole[0] == '(' && whole[1] != '.':
		return whole
	}
	return group(cmp.Or(groups[6], "path"), ".+")
}

func colonVariable(slash, name, constraint, repeat string) string {
	if constraint == "*" || repeat == "*" || repeat == "+" {
		constraint = ".+"
	}
	if repeat == "?" || repeat == "*" {
		return "(?:" + slash + group(name, constraint) + ")?"
	}
	return slash + group(name, constraint)
}
