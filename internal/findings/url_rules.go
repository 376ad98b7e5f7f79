package findings

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// A urlRule is a URL rule with the rows that it names.
type urlRule struct {
	matrix.URLRule
	// reach is what is left of its pattern among the requests that its table is asked about.
	reach []urlpath.Pattern
	// rows are those whose typical path it matches.
	rows []*row
}

// urlRules matches a service's URL rules with its rows, on first use.
func (s *service) urlRules() []*urlRule {
	if s.matched != nil || len(s.rules) == 0 {
		return s.matched
	}
	var index urlpath.Index
	for i, rule := range s.rules {
		u := &urlRule{URLRule: rule, reach: reachOf(rule)}
		for _, pattern := range u.reach {
			index.Add(i, pattern)
		}
		s.matched = append(s.matched, u)
	}
	for _, r := range s.rows {
		for _, i := range slices.Compact(index.Matching(urlpath.Parse(r.Route).Example())) {
			if u := s.matched[i]; u.takes(r.Method) {
				u.rows = append(u.rows, r)
			}
		}
	}
	return s.matched
}

func reachOf(rule matrix.URLRule) (reach []urlpath.Pattern) {
	// A pattern without its first slash matches no request.
	if !strings.HasPrefix(rule.Pattern, "/") {
		return nil
	}
	own := urlpath.Parse(rule.Context + rule.Pattern)
	if len(rule.Within) == 0 {
		return []urlpath.Pattern{own}
	}
	for _, text := range rule.Within {
		if scope := urlpath.Parse(rule.Context + text); covers(scope, own) {
			reach = append(reach, own)
		} else if covers(own, scope) {
			reach = append(reach, scope)
		} else {
			reach = append(reach, own.Narrow(scope)...)
		}
	}
	return reach
}

// covers reports whether a pattern matches the paths of another. A typical path has values that only a wildcard matches.
func covers(wide, narrow urlpath.Pattern) bool { return wide.Match(narrow.Example()) }

// coversAll reports whether every path that other reaches is one that u does.
func (u *urlRule) coversAll(other *urlRule) bool {
	return !slices.ContainsFunc(other.reach, func(narrow urlpath.Pattern) bool {
		return !slices.ContainsFunc(u.reach, func(wide urlpath.Pattern) bool { return covers(wide, narrow) })
	})
}

func (u *urlRule) takes(method string) bool {
	return u.Method == matrix.AnyMethod || method == matrix.AnyMethod || u.Method == method
}

// String names a rule by the requests that it is for.
func (u *urlRule) String() string {
	text := u.Pattern
	if len(u.Within) > 0 && text == "/**" {
		text = strings.Join(u.Within, ", ")
	}
	return strings.TrimPrefix(u.Method+" "+text, matrix.AnyMethod+" ")
}
