package guards

import (
	"cmp"
	"path"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
	"github.com/whocan-dev/whocan/policy"
)

// This file reads the policy of an application that enforces one.

// policyLoader is the one primitive of a Judge that set-up code may call.
const policyLoader = "loadPolicy"

// loadPolicy is loadPolicy(name). The file is sought from the folder of the code that names it, upwards.
func loadPolicy(m *eval.Machine, a eval.Args) eval.Value {
	name, site := a.Text(0), m.Site()
	for dir := path.Dir(site.File); name != ""; dir = path.Dir(dir) {
		if file := path.Join(dir, name); m.Program.Tree.Has(file) {
			text, err := m.Program.Tree.Read(file)
			var p *policy.Policy
			if err == nil {
				p, err = policy.Parse(file, text)
			}
			if err == nil {
				return p
			}
			m.Program.Log.Add(matrix.Unresolved, matrix.Location{File: file}, "This policy cannot be used: %v.", err)
			return nil
		}
		if dir == "." {
			break
		}
	}
	m.Program.Log.Add(matrix.Unresolved, site, "The policy that is loaded here is not in the scanned folder.")
	return nil
}

// policyGrants is policyGrants(policy). It gives the least callers whom a policy lets make the request, each as a map of
// anonymous, roles, permissions and owner, and then the site of the rule that decides.
func (t *trial) policyGrants(a eval.Args) eval.Value {
	p, known := a.At(0).(*policy.Policy)
	if t.readMethod, t.readPath = true, true; !known || t.route.Unresolved {
		return nil
	}
	matching := p.Matching(t.method, t.path)
	for _, rule := range p.Rules() {
		for _, pattern := range append([]policy.Pattern{rule.Pattern}, rule.Except...) {
			if route := pattern.Route; !pattern.Matches(pattern.Method, t.path) {
				if strings.HasSuffix(route, "/*") {
					route += "*"
				}
				t.missed = append(t.missed, urlpath.Parse(route))
			}
		}
	}
	m, grants, site := t.m, t.m.NewList(), matrix.Location{File: p.File()}
	for _, caller := range candidates(p, matching) {
		for _, owner := range []bool{false, true} {
			d := decide(p, t.method, t.path, caller, matching, owner)
			if d.Rule != nil {
				site.Line = cmp.Or(site.Line, d.Rule.Line)
			}
			if d.Allow {
				m.Add(grants, logic.True, m.Call(m.Builtin("mapOf"), eval.With("anonymous", eval.BoolOf(caller.ID == ""), "roles", t.texts(caller.Roles),
					"permissions", t.texts(caller.Permissions), "owner", eval.BoolOf(owner))))
				break
			}
		}
	}
	return m.NewList(grants, site)
}

// candidates lists the callers who hold just what some rule may ask for.
func candidates(p *policy.Policy, rules []*policy.Rule) []policy.Subject {
	callers := []policy.Subject{{}}
	for _, role := range p.Roles() {
		callers = append(callers, policy.Subject{Roles: []string{role.Name}})
	}
	for _, rule := range rules {
		switch rule.Kind {
		case policy.KindPermission:
			callers = append(callers, policy.Subject{Permissions: []string{rule.Holder}})
		case policy.KindRequire:
			callers = append(callers, rule.Condition.LeastCallers()...)
		}
	}
	for i := range callers {
		callers[i].ID = "caller"
	}
	return append([]policy.Subject{{}}, callers...)
}

// decide asks the policy about a caller who owns everything that the request names, or nothing.
func decide(p *policy.Policy, method, path string, caller policy.Subject, rules []*policy.Rule, owner bool) policy.Decision {
	caller.Claims = map[string]any{}
	for _, rule := range rules {
		if owner && rule.Claim != "" {
			var values []any
			for _, value := range rule.Pattern.Values(path) {
				values = append(values, value)
			}
			caller.Claims[rule.Claim] = values
		}
	}
	return p.Decide(policy.Request{Method: method, Path: path, Subject: caller, Owner: func(policy.Resource) (bool, error) { return owner, nil }})
}

func (t *trial) texts(texts []string) eval.Value {
	list := t.m.NewList()
	for _, text := range texts {
		t.m.Add(list, logic.True, text)
	}
	return list
}
