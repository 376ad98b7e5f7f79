package urlpath

import (
	"cmp"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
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
// optional parts several forms. Exact is false if a look-around or some forms were left out.
func FromRegexes(pieces []string) (routes []Route, exact bool) {
	r := &regexReader{exact: true}
	forms := []form{{text: "/"}}
	for _, r.rest = range pieces {
		forms = r.product(forms, r.alternatives())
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

func (r *regexReader) product(heads, tails []form) []form {
	r.exact = r.exact && len(heads)*len(tails) <= maxForms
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
			forms = r.product(forms, r.term())
		}
		options = append(options, forms)
	}
	if len(options) == 1 {
		return options[0]
	}
	var all []form
	for i, forms := range options {
		all = append(all, r.product([]form{{branch: fmt.Sprint(i, "|")}}, forms)...)
	}
	return all
}

var (
	quantifier = lazyregexp.New(`^(?:[?*+]|\{(?:\d+,?\d*|,\d*)\})[?+]?`)
	codePoint  = lazyregexp.New(`^\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4})`)
	oneOf      = lazyregexp.New(`^\[(\\[^\w]|[^\\^])\]$`)
	groupName  = lazyregexp.New(`^\(\?P?<(\w+)>`)
	plainWords = lazyregexp.New(`^(?:[\w/|-]|\\?\.\w)*$`)
	escapes    = strings.NewReplacer("*", "%2A", "?", "%3F", "{", "%7B", "}", "%7D", "\x00", Unresolved)
)

// term reads one atom and its quantifier.
func (r *regexReader) term() []form {
	atom := r.rest[:atomLength(r.rest)]
	repeat := quantifier().FindString(r.rest[len(atom):])
	r.rest = r.rest[len(atom)+len(repeat):]
	if only := oneOf().FindStringSubmatch(atom); only != nil {
		atom = regexp.QuoteMeta(strings.TrimPrefix(only[1], `\`))
	}
	if atom == `\/` {
		atom = "/"
	}
	optional := strings.HasPrefix(repeat, "?") || atom == "/" && strings.HasPrefix(repeat, "*")
	var forms []form
	switch name := groupName().FindStringSubmatch(atom); {
	case atom == "^", atom == "$", atom == `\A`, atom == `\Z`, atom == `\z`, atom == `\b`, atom == `\B`:
		return []form{{}}
	case name != nil:
		forms = variable(name[1], strings.TrimSuffix(atom[len(name[0]):], ")"))
	case strings.HasPrefix(atom, "(?P="):
		r.exact, forms = false, variable("same", "[^/]+")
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
	case codePoint().MatchString(atom):
		code, _ := strconv.ParseInt(atom[2:], 16, 32)
		forms = []form{{text: escapes.Replace(string(rune(code)))}}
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
	return strings.HasPrefix(inner, "?:") || strings.Contains(inner, "(?P<") || plainWords().MatchString(strings.TrimSuffix(inner, "$"))
}

// variable makes a rest of a variable that may hold a slash.
func variable(name, constraint string) []form {
	writable := closingBrace("{"+constraint+"}") == len(constraint)+1 && !strings.Contains(constraint, "\x00")
	re, err := syntax.Parse(constraint, syntax.Perl)
	switch slash := err == nil && takesSlash(re) || err != nil && (strings.Contains(constraint, ".*") || strings.Contains(constraint, ".+")); {
	case slash && writable:
		return []form{{text: "{*" + name + ":" + constraint + "}"}}
	case slash:
		return []form{{text: "{*" + name + "}"}}
	case !writable || constraint == "[^/]+":
		return []form{{text: "{" + name + "}"}}
	case compiled(constraint) != nil && compiled(constraint).MatchString(""):
		return []form{{text: "{" + name + ":" + constraint + "}"}, {}}
	}
	return []form{{text: "{" + name + ":" + constraint + "}"}}
}

// takesSlash does not count a lone dot, which is nearly always meant literally.
func takesSlash(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '/')
	case syntax.OpCharClass:
		return (&syntax.Inst{Rune: re.Rune}).MatchRune('/')
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		if re.Sub[0].Op == syntax.OpAnyCharNotNL {
			return true
		}
	}
	return slices.ContainsFunc(re.Sub, takesSlash)
}

// atomLength is the length of the character, escape, class or group that starts a regular expression.
func atomLength(re string) int {
	switch re[0] {
	case '\\':
		_, size := utf8.DecodeRuneInString(re[1:])
		return max(1+size, len(codePoint().FindString(re)))
	case '[', '(':
		closer := map[byte]byte{'[': ']', '(': ')'}[re[0]]
		for i := 1; i < len(re); {
			switch {
			case re[i] == closer && (closer == ')' || i > 1 && re[:i] != "[^"):
				return i + 1
			case re[i] == '\\' || closer == ')':
				i += atomLength(re[i:])
			default:
				i++
			}
		}
		return len(re)
	}
	_, size := utf8.DecodeRuneInString(re)
	return size
}
