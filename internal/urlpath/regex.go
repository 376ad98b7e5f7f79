package urlpath

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxForms bounds the forms that the optional parts and alternatives of one route expand to.
const maxForms = 64

// Unresolved is the variable that stands for a part of a path that could not be worked out.
const Unresolved = "{unresolved}"

// A Route is the forms of one path in Parse's syntax, the longest first.
type Route []string

// form is one way through a regular expression. Forms that took the same alternatives share a branch.
type form struct{ text, branch string }

// FromRegexes reads a path that is written as regular expressions, one after another,
// with a NUL byte for each unknown stretch. Alternatives give several routes, and
// optional parts several forms. Exact is false if a look-around was left out.
func FromRegexes(pieces []string) (routes []Route, exact bool) {
	r := &regexReader{exact: true}
	forms := []form{{text: "/"}}
	for _, r.rest = range pieces {
		forms = product(forms, r.alternatives())
	}
	var branches []string
	for _, f := range forms {
		i := slices.Index(branches, f.branch)
		if i < 0 {
			i, branches, routes = len(branches), append(branches, f.branch), append(routes, nil)
		}
		if !slices.Contains(routes[i], f.text) {
			routes[i] = append(routes[i], f.text)
		}
	}
	// The form that skips an optional choice is a shorter form of the first choice.
	for i := len(routes) - 1; i > 0; i-- {
		if j := slices.IndexFunc(branches[:i], func(b string) bool { return strings.HasPrefix(b, branches[i]) }); j >= 0 {
			routes[j] = append(routes[j], routes[i]...)
			routes, branches = slices.Delete(routes, i, i+1), slices.Delete(branches, i, i+1)
		}
	}
	return routes, r.exact
}

func product(heads, tails []form) []form {
	var forms []form
	for _, head := range heads {
		for _, tail := range tails[:min(len(tails), maxForms-len(forms))] {
			forms = append(forms, form{head.text + tail.text, head.branch + tail.branch})
		}
	}
	return forms
}

type regexReader struct {
	rest    string
	unnamed int
	exact   bool
}

func (r *regexReader) alternatives() []form {
	var options [][]form
	for more := true; more; r.rest, more = strings.CutPrefix(r.rest, "|") {
		forms := []form{{}}
		for r.rest != "" && r.rest[0] != '|' {
			forms = product(forms, r.term())
		}
		options = append(options, forms)
	}
	if len(options) == 1 {
		return options[0]
	}
	var all []form
	for i, forms := range options {
		all = append(all, product([]form{{branch: fmt.Sprint(i, "|")}}, forms)...)
	}
	return all
}

var (
	quantifier = regexp.MustCompile(`^(?:[?*+]|\{\d*,?\d*\})\??`)
	groupName  = regexp.MustCompile(`^\(\?P?<(\w+)>`)
	plainWords = regexp.MustCompile(`^[\w/|-]*$`)
	escapes    = strings.NewReplacer("*", "%2A", "?", "%3F", "{", "%7B", "}", "%7D", "\x00", Unresolved)
)

// term reads one atom and its quantifier.
func (r *regexReader) term() []form {
	atom := r.rest[:atomLength(r.rest)]
	repeat := quantifier.FindString(r.rest[len(atom):])
	r.rest = r.rest[len(atom)+len(repeat):]
	optional := strings.HasPrefix(repeat, "?")
	var forms []form
	switch name := groupName.FindStringSubmatch(atom); {
	case atom == "^", atom == "$", atom == `\A`, atom == `\Z`, atom == `\b`:
		return []form{{}}
	case name != nil:
		forms = variable(name[1], strings.TrimSuffix(atom[len(name[0]):], ")"))
	case strings.HasPrefix(atom, "(?") && !strings.HasPrefix(atom, "(?:"):
		r.exact = false
		return []form{{}}
	case atom[0] == '(' && (repeat == "" || optional) && isStructure(atom):
		rest := r.rest
		r.rest = strings.TrimSuffix(strings.TrimPrefix(atom[1:], "?:"), ")")
		forms = r.alternatives()
		r.rest = rest
	case repeat != "" && !optional && atom != "/", atom[0] == '(', atom[0] == '[', len(atom) == 2 && atom[0] == '\\' && strings.ContainsAny(atom[1:], "dwsDWS"):
		if optional {
			repeat = ""
		}
		r.unnamed++
		name := fmt.Sprint("arg", r.unnamed)
		if strings.HasPrefix(strings.TrimPrefix(atom, "("), ".") {
			name = "path"
		}
		forms = variable(name, atom+repeat)
	default:
		forms = []form{{text: escapes.Replace(cmp.Or(strings.TrimPrefix(atom, `\`), atom))}}
	}
	if optional {
		forms = append(forms, form{})
	}
	return forms
}

// isStructure tells a group that holds more of the path from one that is a variable.
func isStructure(group string) bool {
	inner := strings.TrimSuffix(group[1:], ")")
	return strings.HasPrefix(inner, "?:") || strings.Contains(inner, "(?P<") || plainWords.MatchString(strings.TrimSuffix(inner, "$"))
}

func variable(name, constraint string) []form {
	if re := compiled(constraint); re != nil && re.MatchString("a/b") {
		if re.MatchString("") {
			return []form{{text: "{*" + name + "}"}}
		}
		return []form{{text: "{*" + name + ":.+}"}}
	}
	if closingBrace("{"+constraint+"}") != len(constraint)+1 || constraint == "[^/]+" || strings.Contains(constraint, "\x00") {
		return []form{{text: "{" + name + "}"}}
	}
	return []form{{text: "{" + name + ":" + constraint + "}"}}
}

// atomLength is the length of the character, escape, class or group that starts a regular expression.
func atomLength(re string) int {
	switch re[0] {
	case '\\':
		return min(2, len(re))
	case '[', '(':
		closer := map[byte]byte{'[': ']', '(': ')'}[re[0]]
		for i := 1; i < len(re); {
			switch {
			case re[i] == closer && (closer == ')' || i > 1):
				return i + 1
			case re[i] == '\\' || closer == ')':
				i += atomLength(re[i:])
			default:
				i++
			}
		}
		return len(re)
	}
	return 1
}
