package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/spelling"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

var unmatchedRule = Rule{
	ID:          "unmatched-rule",
	Title:       "URL rules that match no route",
	Description: "A URL rule asks for a sign-in or a role, but its pattern matches no route. The routes that it was written for may have moved, or the pattern may have a slip.",
	Help:        "Correct the pattern, or remove the rule.",
	Run:         findUnmatchedRules,
}

// unlisted names what servers and libraries answer without a route that a scan could list.
var unlisted = phrases(`management metrics console monitoring websocket ws graphql`, frameworks.Words().Unlisted...)

func findUnmatchedRules(pass *Pass) {
	for _, s := range pass.services {
		for _, u := range s.urlRules() {
			// A rule that opens or closes paths to everyone is often for files, or for what may come.
			if kind := u.Requirement.Kind(); len(u.rows) > 0 || kind == access.KindPublic || kind == access.KindDeny || s.touches(u) {
				continue
			}
			h := hit{service: s.name, location: u.Location, cause: []string{u.String()}}
			meant, missed := s.nearMisses(u)
			for _, r := range missed {
				h.row, h.target, h.severity, h.confidence, h.weight = r, r.target(), r.exposure(), Medium, knownCause+r.harm()
				h.describe = func(hits []hit) account { return describeNearMiss(hits, u, meant) }
				r.explained = true
				pass.report(h)
			}
			if words := spelling.Words(u.Pattern); len(missed) == 0 && len(words) > 0 && !unlisted.in(words) && !static.in(words) && !signIn.in(words) && !staticEnding().MatchString(u.Pattern) {
				h.target = assess.Target{Method: u.Method, Path: u.Context + u.Pattern}
				h.describe = func([]hit) account {
					return account{message: fmt.Sprintf("The rule for %s asks for %s, but matches no route that the scan found", u, needs(u.Requirement))}
				}
				pass.report(h)
			}
		}
	}
}

// touches reports whether a rule matches a part of some route, one of its aliases, or a route that may be anywhere.
func (s *service) touches(u *urlRule) bool {
	for _, pattern := range u.reach {
		start := literalStart(pattern.String())
		for _, r := range s.rows {
			for _, form := range append([]string{r.Route}, r.Aliases...) {
				own := literalStart(form)
				if !u.takes(r.Method) || !strings.HasPrefix(own, start) && !strings.HasPrefix(start, own) {
					continue
				}
				// A route that takes every path is for pages, and not what a rule with a name in it is for.
				if strings.Contains(form, urlpath.Unresolved) || own != u.Context+"/" && len(urlpath.Parse(form).Narrow(pattern)) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// literalStart is a path up to its first parameter, less a final slash where more than the root is left.
func literalStart(route string) string {
	start, _, _ := strings.Cut(route, "{")
	if len(start) > 1 && !strings.Contains(route, "{") || len(start) > 1 && strings.HasPrefix(route[len(start):], "{*") {
		return strings.TrimSuffix(start, "/")
	}
	return start
}

// nearMisses finds the first repair of a rule's pattern that matches routes, and those of them that ask for less than the rule.
func (s *service) nearMisses(u *urlRule) (meant string, missed []*row) {
	for _, repair := range s.repairs(u) {
		pattern, start, found := urlpath.Parse(u.Context+repair), literalStart(urlpath.Parse(u.Context+repair).String()), false
		for _, r := range s.rows {
			if !u.takes(r.Method) || !strings.HasPrefix(r.Route, start) || !covers(pattern, urlpath.Parse(r.Route)) {
				continue
			}
			if found = true; r.certain && !r.content() && !r.Requirement.Implies(u.Requirement) {
				missed = append(missed, r)
			}
		}
		if found {
			return repair, missed
		}
	}
	return "", nil
}

// repairs lists what a pattern may have been meant as, the likeliest first.
func (s *service) repairs(u *urlRule) []string {
	written := "/" + strings.TrimPrefix(u.Pattern, "/")
	if strings.HasPrefix(written+"/", u.Context+"/") {
		written = strings.TrimPrefix(written, u.Context)
	}
	tree := strings.TrimRight(written, "/*") + "/**"
	if tree == "/**" {
		return nil
	}
	repairs := []string{written, tree}
	var mounts, names []string
	seen := map[string]bool{}
	for _, r := range s.rows {
		if prefix := strings.TrimPrefix(r.prefix(r.mounts), u.Context); len(prefix) > 1 && !seen[prefix] {
			seen[prefix], mounts = true, append(mounts, prefix)
		}
		for _, segment := range r.segments {
			if segment != parameter && !seen[segment] {
				seen[segment], names = true, append(names, segment)
			}
		}
	}
	// The pattern may lack the prefix that the routes are mounted under, or have an old one.
	segments := strings.Split(written[1:], "/")
	bare := "/" + strings.Join(segments[max(slices.IndexFunc(segments, func(segment string) bool { return !mount().MatchString(segment) }), 0):], "/")
	for _, prefix := range append(mounts, "") {
		if strings.Trim(bare, "/*") != "" {
			repairs = append(repairs, prefix+bare)
		}
	}
	for i, segment := range segments {
		if nearest := spelling.Nearest(segment, names); !seen[segment] && len(segment) >= shortestWord && nearest != "" && !strings.ContainsAny(segment, "*{") {
			repairs = append(repairs, "/"+strings.Join(slices.Concat(segments[:i], []string{nearest}, segments[i+1:]), "/"))
		}
	}
	return repairs
}

func describeNearMiss(hits []hit, u *urlRule, meant string) account {
	a := account{
		message: fmt.Sprintf("The rule for %s asks for %s but matches no route, and %s open to %s", u, needs(u.Requirement), subject(hits), openTo(hits[0].row)),
		fix:     fmt.Sprintf("Change the pattern to %s, if those are the routes that it is for.", meant),
		related: related(hits, nil),
	}
	if meant == u.Pattern {
		a.fix = fmt.Sprintf("Move the rule to the table that takes these requests; its own is asked only about %s.", strings.Join(u.Within, ", "))
	}
	return a
}
