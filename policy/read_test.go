package policy_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/policy"
)

// listing is what a policy says, whatever its spelling and order.
func listing(p *policy.Policy) []string {
	var lines []string
	for _, r := range p.Rules() {
		lines = append(lines, fmt.Sprint(r.Kind, " ", r.Holder, " ", r.Pattern.Method, " ", r.Pattern.Shape(), r.Pattern.Params()))
	}
	slices.Sort(lines)
	return lines
}

func TestSpellingsReadAlike(t *testing.T) {
	const clean = `version: 1
roles:
  a:
    allowed_endpoints:
      - GET /users/{id}
      - "* /files/{*path}"
    critical_deny: [DELETE /files/x]
  b:
    allowed_endpoints:
      - GET /users/{id}
      - "* /files/{*path}"
`
	role := map[string]any{"allowed_endpoints": []string{"GET /users/{id}", "* /files/{*path}"}}
	asJSON, _ := json.MarshalIndent(map[string]any{"$schema": "s.json", "version": 1, "roles": map[string]any{
		"b": role, "a": map[string]any{"allowed_endpoints": role["allowed_endpoints"], "critical_deny": "DELETE /files/x"},
	}}, "", "\t")
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"BOM and CRLF":    "\uFEFF" + replace("\n", "\r\n"),
		"UTF-16":          string(wide),
		"no-break spaces": replace(" ", "\u00a0"),
		"JSON with tabs":  string(asJSON),
		"escaped slashes": strings.ReplaceAll(string(asJSON), "/", `\/`),
		"lower case":      replace("GET", "get", "DELETE", "Delete", "* /", "any /"),
		"colons":          replace("GET /", "GET:/", "{id}", ":id"),
		"colon and space": replace("GET /", "GET: /"),
		"angles":          replace("{id}", "<int:id>", "{*path}", "<path:path>"),
		"final slash":     replace("{id}", "{id}/", "/x", "/%78/"),
		"older keys":      replace("version: 1\n", "---\n", "roles", "rbac_rules", "critical_deny", "denied_endpoints"),
		"anchors": `roles:
  b: &base
    allowed_endpoints: [&one ["GET /users/{id}"], "* /files/{*path}"]
  a:
    <<: *base
    critical_deny: DELETE /files/x
`,
	} {
		if p, err := policy.Parse("policy.yaml", []byte(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(listing(parse(t, clean)), listing(p)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

var faulty = map[string]string{
	"":                                     "1:1: the policy is empty",
	"version: 2\nnew_key: 1":               `1:10: unsupported version "2"`,
	"pubilc: [GET /a]":                     `1:1: unknown key "pubilc"; did you mean "public"?`,
	"roles:\n  a:\n    critical_denny: []": `3:5: unknown key "critical_denny"; did you mean "critical_deny"?`,
	"deny: [GET /a]\ndeny: [GET /b]":       `2:1: mapping key "deny" already defined`,
	"public: [GET /a]\n---\ndeny: GET /a":  "3:1: a second YAML document",
	"roles: [a, b]":                        "1:8: roles must be a mapping",
	"roles: {a: [GET /a]}":                 "1:12: a role must be a mapping",
	"roles: {a: }\nrbac_rules: {a: }":      `2:14: the role "a" is also defined on line 1`,
	"public:\n  - * /a":                    "starts with * in quotes",
	"public: [GET /a/{id}]":                "put an endpoint with {parameters} in quotes",
	"public:\n\t- GET /a":                  "indent with spaces",

	"public: [/a]":                                `1:10: "/a" has no method`,
	"public: [DELTE /a]":                          `unknown method "DELTE"; did you mean "DELETE"?`,
	"public: [GET a]":                             "must start with /",
	"public: [GET https://host/a]":                "is not an endpoint",
	"public: [GET /a//b]":                         "doubled slash",
	"public: [GET /a/*/b]":                        "must come last",
	"public: [GET /a*]":                           "whole segment",
	"public: GET /a/{id":                          "is not a parameter",
	"public: GET /a/{id:[0-9]+}":                  "without a constraint",
	"public: GET /{a}{b}":                         "nothing between them",
	"public: GET /{a}/{a}":                        `two parameters are named "a"`,
	"public: GET /a?b=1":                          "no query string",
	"public: GET /a, GET /b":                      "the path has a space",
	"deny: GET /a/../b":                           "no request can match",
	"deny: [{path: /a, method: x}]":               `unknown key "path"`,
	"deny: [{except: GET /a}]":                    "needs an endpoint",
	"deny: {endpoint: GET /a, except: GET /b}":    "is no part of GET /a",
	"deny: {endpoint: GET /a, except: GET /*}":    "leaves nothing of GET /a",
	"roles: {a: {inherits: bb}, b: }":             `1:23: unknown role "bb"; did you mean "b"?`,
	"roles: {a: {inherits: b}, b: {inherits: a}}": "1:9: roles inherit in a circle: a -> b -> a",
	"roles: {a: {inherits: a}}":                   "a -> a",

	"public: GET /a/{x}\nauthenticated: GET /a/{y}/":                    "2:16: GET /a/{y}/ is ambiguous: it is authenticated here and public on line 1",
	"public: GET /{a}-{b}\nauthenticated: GET /{a}.{b}":                 "neither is the more specific",
	"public: GET /a\nauthenticated: GET /A":                             "differ only in letter case",
	"require: [{endpoint: GET /a, all: x}, {endpoint: GET /a, any: y}]": "line 1 requires something else",
	"require: [GET /a]":                                         "needs all or any",
	"require: [{endpoint: GET /a, all: []}]":                    "at least one",
	"require: [{endpoint: GET /a, any: [x, {}]}]":               "expected a permission",
	"require: [{endpoint: GET /a, all: [{role: }]}]":            "a role needs a name",
	"require: [{endpoint: GET /a, all: [{rol: a}]}]":            `did you mean "role"?`,
	"self_only: [{endpoint: GET /a, claim: sub}]":               "has no parameter",
	"self_only: [{endpoint: GET /:a/:b, claim: sub}]":           "say with param which",
	"self_only: [{endpoint: GET /:id, claim: sub, param: ib}]":  `did you mean "id"?`,
	"self_only: [{endpoint: GET /:a-:b, claim: sub, param: a}]": "shares its segment",
}

func TestFaultsSayWhereAndWhy(t *testing.T) {
	for text, want := range faulty {
		p, err := policy.Parse("policy.yaml", []byte(text))
		if p != nil || !errors.As(err, new(*policy.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAliasesCannotExhaustMemory(t *testing.T) {
	text := "permissions:\n  p0: &p0 [GET /a, GET /b]\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("  p%d: &p%d [*p%d, *p%d]\n", i, i, i-1, i-1)
	}
	if _, err := policy.Parse("policy.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), "too many values") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(office, "/users/alice")
	for text := range faulty {
		f.Add(text, "/a")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		p, err := policy.Parse("policy.yaml", []byte(text))
		if err != nil {
			if fault, ok := errors.AsType[*policy.Error](err); !ok || fault.Line < 1 || fault.Column < 1 || p != nil {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		for _, rule := range p.Rules() {
			if again, err := policy.ParsePattern(rule.Pattern.String()); err != nil || again.Shape() != rule.Pattern.Shape() {
				t.Fatalf("%s reads back as %s, %v", rule.Pattern, again, err)
			}
			method := strings.Replace(rule.Pattern.Method, "*", "POST", 1)
			for _, path := range []string{path, rule.Pattern.Example(rule.Pattern)} {
				d := p.Decide(policy.Request{Method: method, Path: path, Subject: subject("hr"), Owner: owner})
				if d.Params(); d.Allow && rule.Kind == policy.KindDeny && len(rule.Except) == 0 && rule.Pattern.Matches(method, path) {
					t.Fatalf("%s is denied, but %s is allowed", rule.Pattern, path)
				}
			}
		}
	})
}

func TestALongLineOfHeirsIsRefused(t *testing.T) {
	text := []byte("roles:\n")
	for i := range 2000 {
		text = fmt.Appendf(text, "  r%d: {inherits: r%d}\n", i, i+1)
	}
	text = fmt.Appendf(text, "  r%d: {}\n", 2000)
	if _, err := policy.Parse("policy.yaml", text); !strings.Contains(fmt.Sprint(err), "inherits more than") {
		t.Errorf("got %v", err)
	}
}
