package policy_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/whocan-dev/whocan/policy"
)

// TestMain fixes the seed of the property tests. -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A model is a policy as plain lists. Its allows is the documentation, read literally: it
// uses regular expressions and searches, and shares no code with the package.
type model struct {
	Public        []string             `json:"public"`
	Authenticated []string             `json:"authenticated"`
	Roles         map[string]modelRole `json:"roles"`
	Permissions   map[string][]string  `json:"permissions"`
	Require       []modelRule          `json:"require"`
	Deny          []modelRule          `json:"deny"`
	SelfOnly      []modelRule          `json:"self_only"`
}

type modelRole struct {
	Inherits    []string `json:"inherits"`
	Permissions []string `json:"permissions"`
	Allowed     []string `json:"allowed_endpoints"`
	Denied      []string `json:"critical_deny"`
	SelfOnly    []string `json:"self_only_endpoints"`
}

type modelRule struct {
	Endpoint string   `json:"endpoint"`
	Except   []string `json:"except,omitempty"`
	All      []any    `json:"all,omitempty"`
	Claim    string   `json:"claim,omitempty"`
	Param    string   `json:"param,omitempty"`
}

type call struct {
	method, path  string
	signedIn      bool
	roles, scopes []string
	owns          bool
}

var (
	variables   = regexp.MustCompile(`\{(\w+)\}`)
	expressions = map[string]*regexp.Regexp{}
)

// capture is nil unless the pattern matches.
func (c call) capture(pattern string, anyCase bool) map[string]string {
	method, route, _ := strings.Cut(pattern, " ")
	source := "^" + strings.Replace(variables.ReplaceAllString(strings.TrimSuffix(route, "/"), "(?P<$1>[^/]+)"), "/*", "(/.*)?", 1) + "$"
	if anyCase {
		source = "(?i)" + source
	}
	if expressions[source] == nil {
		expressions[source] = regexp.MustCompile(source)
	}
	path, _ := url.PathUnescape(strings.TrimSuffix(c.path, "/"))
	m := expressions[source].FindStringSubmatch(path)
	if m == nil || method != "*" && method != c.method && method+c.method != "GETHEAD" {
		return nil
	}
	values := map[string]string{}
	for i, name := range expressions[source].SubexpNames() {
		values[name] = m[i]
	}
	return values
}

func (c call) matching(patterns []string, anyCase bool) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return c.capture(p, anyCase) == nil })
}

// under lists the rules that cover the call, and whose exceptions do not. Each may ignore letter case.
func (c call) under(rules []modelRule, anyCase, exceptAnyCase bool) []modelRule {
	return slices.DeleteFunc(slices.Clone(rules), func(r modelRule) bool {
		return c.capture(r.Endpoint, anyCase) == nil || len(c.matching(r.Except, exceptAnyCase)) > 0
	})
}

// specificity sorts as text: a digit for each segment, padded as if with literals, and one for the method.
func specificity(pattern string) string {
	method, route, _ := strings.Cut(pattern, " ")
	digits := []byte("99999")
	for i, segment := range strings.FieldsFunc(route, func(r rune) bool { return r == '/' }) {
		switch {
		case segment == "*":
			digits[i] = '0'
		case strings.Contains(segment, "{"):
			digits[i] = '1' + byte(len(variables.ReplaceAllString(segment, "")))
		}
	}
	return string(digits) + map[string]string{"*": "0", "GET": "1", "POST": "1", "HEAD": "2"}[method]
}

func (m model) allows(c call) bool {
	if !c.signedIn {
		c.roles, c.scopes = nil, nil
	}
	roles := slices.Clone(c.roles)
	var conferred, granted, denied, everyGrant []string
	for i := 0; i < len(roles); i++ {
		role := m.Roles[roles[i]]
		roles, conferred = append(roles, role.Inherits...), append(conferred, role.Permissions...)
		granted, denied = slices.Concat(granted, role.Allowed, role.SelfOnly), append(denied, role.Denied...)
	}
	holds := func(permission string) bool {
		if permission == "rbac_admin" {
			return slices.Contains(conferred, permission)
		}
		return slices.Contains(conferred, permission) || slices.Contains(conferred, "*") || slices.Contains(c.scopes, permission)
	}
	for permission, patterns := range m.Permissions {
		if everyGrant = append(everyGrant, patterns...); holds(permission) {
			granted = append(granted, patterns...)
		}
	}
	binding, everySelfOnly := slices.Clone(m.SelfOnly), slices.Clone(m.SelfOnly)
	for name, role := range m.Roles {
		everyGrant = slices.Concat(everyGrant, role.Allowed, role.SelfOnly)
		for _, pattern := range role.SelfOnly {
			if everySelfOnly = append(everySelfOnly, modelRule{Endpoint: pattern}); slices.Contains(roles, name) {
				binding = append(binding, modelRule{Endpoint: pattern})
			}
		}
	}
	if len(c.under(m.Deny, true, false))+len(c.matching(denied, true)) > 0 {
		return false
	}
	for _, anyCase := range []bool{false, true} {
		if required := c.under(m.Require, anyCase, anyCase); len(required) > 0 {
			rule := slices.MaxFunc(required, func(a, b modelRule) int { return strings.Compare(specificity(a.Endpoint), specificity(b.Endpoint)) })
			if !meets(map[string][]any{"all": rule.All}, roles, holds) {
				return false
			}
			continue
		}
		unbeaten := func(patterns, rivals []string) bool {
			return slices.ContainsFunc(c.matching(patterns, anyCase), func(p string) bool {
				return !slices.ContainsFunc(c.matching(rivals, anyCase), func(rival string) bool { return specificity(rival) > specificity(p) })
			})
		}
		switch {
		case unbeaten(m.Public, slices.Concat(m.Authenticated, everyGrant)):
		case c.signedIn && unbeaten(m.Authenticated, everyGrant):
		case len(c.matching(granted, anyCase)) > 0:
		case holds("rbac_admin") && len(c.under(everySelfOnly, anyCase, anyCase)) > 0:
		default:
			return false
		}
	}
	return holds("rbac_admin") || !slices.ContainsFunc(c.under(binding, true, false), func(r modelRule) bool {
		return !c.signedIn || r.Claim == "" && !c.owns || r.Claim != "" && c.capture(r.Endpoint, true)[r.Param] != "a"
	})
}

func meets(condition any, roles []string, holds func(string) bool) bool {
	switch condition := condition.(type) {
	case string:
		return holds(condition)
	case map[string]string:
		return slices.Contains(roles, condition["role"])
	}
	parts := condition.(map[string][]any)
	return !slices.ContainsFunc(parts["all"], func(part any) bool { return !meets(part, roles, holds) }) &&
		(parts["any"] == nil || slices.ContainsFunc(parts["any"], func(part any) bool { return meets(part, roles, holds) }))
}

var (
	roleNames       = []string{"r0", "r1", "r2"}
	permissionNames = []string{"p0", "p1", "rbac_admin"}
)

func pick(t *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(t, "choice") }

func some(t *rapid.T, from ...string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(string) bool { return rapid.IntRange(0, 2).Draw(t, "keep") < 2 })
}

var patterns = rapid.Custom(func(t *rapid.T) string {
	route := ""
	for i := range rapid.IntRange(0, 2).Draw(t, "segments") {
		route += "/" + strings.Replace(pick(t, "{x}", "a", "b", "a-{x}", "D"), "x", fmt.Sprint("x", i), 1)
	}
	if route += pick(t, "/*", "", "/"); route == "" {
		route = "/"
	}
	return pick(t, "GET", "*", "POST", "HEAD") + " " + route
})

func drawCondition(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 1+depth).Draw(t, "kind"); kind {
	case 0:
		return pick(t, permissionNames...)
	case 1:
		return map[string]string{"role": pick(t, roleNames...)}
	}
	return map[string][]any{pick(t, "any", "all"): {drawCondition(t, depth-1), drawCondition(t, depth-1)}}
}

func mustPattern(t *rapid.T, text string) policy.Pattern {
	p, err := policy.ParsePattern(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// drawModel draws only valid policies.
func drawModel(t *rapid.T) model {
	list := func(most int) []string {
		return rapid.SliceOfNDistinct(patterns, 0, most, likeness).Draw(t, "patterns")
	}
	rules := func(most int) (rules []modelRule) {
		for _, endpoint := range list(most) {
			whole := mustPattern(t, endpoint)
			rules = append(rules, modelRule{Endpoint: endpoint, Except: slices.DeleteFunc(list(2), func(except string) bool {
				return !mustPattern(t, except).Overlaps(whole) || mustPattern(t, except).Covers(whole)
			})})
		}
		return rules
	}
	open := list(5)
	m := model{
		Public: open[:len(open)/2], Authenticated: open[len(open)/2:], Roles: map[string]modelRole{}, Permissions: map[string][]string{},
		Require: rules(2), Deny: rules(1), SelfOnly: rules(2),
	}
	for i, name := range roleNames {
		m.Roles[name] = modelRole{some(t, roleNames[:i]...), some(t, "p0", "p1", "rbac_admin", "*"), list(3), list(1), list(1)}
		m.Permissions[permissionNames[i]] = list(2)
	}
	for i := range m.Require {
		m.Require[i].All = []any{drawCondition(t, 2)}
	}
	for i, rule := range m.SelfOnly {
		if name := variables.FindStringSubmatch(rule.Endpoint); name != nil && !strings.Contains(rule.Endpoint, "-") && rapid.Bool().Draw(t, "claim") {
			m.SelfOnly[i].Claim, m.SelfOnly[i].Param = "sub", name[1]
		}
	}
	return m
}

func likeness(pattern string) string { return strings.TrimSuffix(pattern, "/") }

func drawRequest(t *rapid.T) (method, path string) {
	for range rapid.IntRange(0, 3).Draw(t, "segments") {
		path += "/" + pick(t, "a", "b", "c", "a-a", "A", "D", "d", "%61", "A-b", "a-")
	}
	if path == "" || rapid.Bool().Draw(t, "slash") {
		path += "/"
	}
	return pick(t, "GET", "POST", "HEAD"), path
}

func TestDecideEqualsTheReference(t *testing.T) {
	outcomes := map[policy.Reason]int{}
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t)
		text, _ := json.Marshal(m)
		p, err := policy.Parse("policy.json", text)
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		for range 40 {
			c := call{signedIn: pick(t, "in", "in", "out") == "in", roles: some(t, "r0", "r1", "r2", "stranger"), scopes: some(t, "p0", "p1", "rbac_admin", "*"), owns: rapid.Bool().Draw(t, "owns")}
			c.method, c.path = drawRequest(t)
			r := policy.Request{Method: c.method, Path: c.path, Owner: func(policy.Resource) (bool, error) { return c.owns, nil }}
			if r.Subject = (policy.Subject{Roles: c.roles, Permissions: c.scopes}); c.signedIn {
				r.Subject.ID = "a"
			}
			d := p.Decide(r)
			if outcomes[d.Reason]++; d.Allow != m.allows(c) {
				t.Fatalf("Decide gives %v (%s) for %+v in %s", d.Allow, d.Reason, c, text)
			}
		}
	})
	t.Log(outcomes)
	for _, reason := range []policy.Reason{"", policy.Unauthenticated, policy.NoRule, policy.InsufficientRole, policy.MissingScope, policy.NotOwner, policy.ExplicitDeny} {
		if outcomes[reason] < 100 {
			t.Errorf("only %d decisions were %q, so the comparison says little of those", outcomes[reason], reason)
		}
	}
}

func TestRelationsAgreeWithMatching(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, q := mustPattern(t, patterns.Draw(t, "p")), mustPattern(t, patterns.Draw(t, "q"))
		both := func(path string) bool {
			return slices.ContainsFunc([]string{"GET", "POST", "HEAD"}, func(m string) bool { return p.Matches(m, path) && q.Matches(m, path) })
		}
		if p.Overlaps(q) != both(p.Example(q)) {
			t.Fatalf("%s and %s overlap: %v, but not so at %s", p, q, p.Overlaps(q), p.Example(q))
		}
		if p.Covers(q) && !q.Covers(p) && p.Compare(q) >= 0 {
			t.Fatalf("%s covers %s, but is not less specific", p, q)
		}
		for range 20 {
			method, path := drawRequest(t)
			if both(path) && !p.Overlaps(q) || p.Covers(q) && q.Matches(method, path) && !p.Matches(method, path) {
				t.Fatalf("%s %s contradicts how %s relates to %s", method, path, p, q)
			}
		}
	})
}
