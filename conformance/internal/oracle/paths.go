package oracle

import (
	"fmt"
	"regexp"
	"strings"
)

// Owner is a value that stands for the name of the calling user.
const Owner = "<owner>"

// Values lists what to try for a variable, given its name and the zero-based
// number of its segment. A value for {*name} is the whole rest of the path, so it
// is empty or starts with a slash.
type Values func(name string, segment int, rest bool) []string

// ByName tries the listed values for a variable, and a number for all others.
func ByName(values map[string][]string) Values {
	return func(name string, _ int, rest bool) []string {
		if listed, ok := values[name]; ok {
			return listed
		}
		if rest {
			return []string{"/1/2"}
		}
		return []string{"1"}
	}
}

// variable captures a star, a name and a constraint, which may hold braces of its own.
// The templates are read here and not by the analyser's parser, which is under test.
var variable = regexp.MustCompile(`\{(\*?)(\w+)(?::((?:[^{}]|\{[^{}]*\})*))?\}`)

// plain drops the constraints from a template.
func plain(template string) string {
	return variable.ReplaceAllString(template, "{$1$2}")
}

// concretePaths fills a template with every combination of the values that fit it.
func concretePaths(template string, values Values, owner string) ([]string, error) {
	paths, done := []string{""}, 0
	for _, at := range variable.FindAllStringSubmatchIndex(template, -1) {
		literal, rest, name := template[done:at[0]], at[3] > at[2], template[at[4]:at[5]]
		if rest {
			literal = strings.TrimSuffix(literal, "/")
		}
		constraint := ".*"
		if at[6] >= 0 {
			constraint = template[at[6]:at[7]]
		}
		fits, err := regexp.Compile("^(?:" + constraint + ")$")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", template, err)
		}
		var longer []string
		for _, value := range values(name, strings.Count(template[:at[0]], "/")-1, rest) {
			if value = strings.ReplaceAll(value, Owner, owner); fits.MatchString(value) {
				for _, path := range paths {
					longer = append(longer, path+literal+value)
				}
			}
		}
		if len(longer) == 0 {
			return nil, fmt.Errorf("%s: no value fits the variable %s", template, name)
		}
		paths, done = longer, at[1]
	}
	for i := range paths {
		paths[i] += template[done:]
	}
	return paths, nil
}
