package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/policy"
)

// DriftKind says in which way code and policy differ.
type DriftKind string

// The kinds of drift.
const (
	CodeWider   DriftKind = "code-wider"
	NotInPolicy DriftKind = "not-in-policy"
	PolicyWider DriftKind = "policy-wider"
	NotInCode   DriftKind = "not-in-code"
	// Undecided is no drift: the policy admits a caller of whom the scan cannot tell.
	Undecided DriftKind = "undecided"
)

// DriftKinds lists the kinds, the most urgent first.
func DriftKinds() []DriftKind {
	return []DriftKind{CodeWider, NotInPolicy, PolicyWider, NotInCode, Undecided}
}

// A Drift is one difference between code and policy.
type Drift struct {
	Kind          DriftKind
	Method, Route string
	Message       string
	// Code is the handler, and Line the rule of the policy. Either may be absent.
	Code matrix.Location
	Line int
}

// Compare tries the same callers on the scan and on the policy, for each route and for each
// part of it that a rule treats apart. Owner tests pass on both sides, as they do in a scan.
func Compare(p *policy.Policy, endpoints []matrix.Endpoint) []Drift {
	routes, rules := routesOf(endpoints), p.Rules()
	used := map[*policy.Rule]bool{}
	var drifts []Drift
	for _, r := range routes {
		parts := []policy.Pattern{r.pattern}
		for _, rule := range rules {
			if rule.Pattern.Overlaps(r.pattern) {
				used[rule] = true
				parts = append(append(parts, rule.Pattern), rule.Except...)
			}
		}
		drifts = append(drifts, compareRoute(p, r, parts, routes)...)
	}
	for _, rule := range rules {
		// A denial of something that does not exist is a precaution, and no drift.
		if !used[rule] && (rule.Kind.Grants() || rule.Kind == policy.KindSelfOnly) {
			drifts = append(drifts, Drift{Kind: NotInCode, Method: rule.Pattern.Method, Route: rule.Pattern.Route, Message: "no endpoint in the code matches it", Line: rule.Line})
		}
	}
	slices.SortStableFunc(drifts, func(a, b Drift) int {
		return cmp.Compare(slices.Index(DriftKinds(), a.Kind), slices.Index(DriftKinds(), b.Kind))
	})
	return drifts
}

// compareRoute gives the first drift of each kind.
func compareRoute(p *policy.Policy, r route, parts []policy.Pattern, routes []route) []Drift {
	var narrower []policy.Pattern
	for _, other := range routes {
		if other.pattern.Overlaps(r.pattern) && other.pattern.Compare(r.pattern) > 0 {
			narrower = append(narrower, other.pattern)
		}
	}
	var drifts []Drift
	tried := map[string]bool{}
	for _, part := range parts {
		path := r.pattern.Example(part)
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", r.pattern.Method, part.Method} {
			takes := func(other policy.Pattern) bool { return other.Matches(method, path) }
			if method == policy.AnyMethod || tried[method+path] || !takes(r.pattern) || slices.ContainsFunc(narrower, takes) {
				continue
			}
			tried[method+path] = true
			for _, drift := range compareRequest(p, r, method, path) {
				if !slices.ContainsFunc(drifts, func(d Drift) bool { return d.Kind == drift.Kind }) {
					drifts = append(drifts, drift)
				}
			}
		}
	}
	return drifts
}

func compareRequest(p *policy.Policy, r route, method, path string) []Drift {
	rules := p.Matching(method, path)
	at := Drift{Method: r.endpoint.Method, Route: r.pattern.Route, Code: r.endpoint.Location}
	claims := map[string]any{}
	for _, rule := range rules {
		if rule.Claim != "" {
			held, _ := claims[rule.Claim].([]string)
			claims[rule.Claim] = append(held, rule.Pattern.Values(path)...)
		}
	}
	var drifts []Drift
	for _, caller := range callersToTry(p, r.needs, rules) {
		caller.Claims = claims
		decision := p.Decide(policy.Request{Method: method, Path: path, Subject: caller, Owner: func(policy.Resource) (bool, error) { return true, nil }})
		drift, who := at, describe(caller)
		if decision.Rule != nil {
			drift.Line = decision.Rule.Line
			if !decision.Rule.Pattern.Covers(r.pattern) {
				who += " at " + decision.Rule.Pattern.String()
			}
		}
		switch code := r.needs.Admits(asCodeSees(p, caller, r.needs)); {
		case code == access.Yes && decision.Reason == policy.NoRule:
			drift.Kind, drift.Message = NotInPolicy, fmt.Sprintf("no rule covers it, so it is denied; in the code it is %s", r.needs.Brief())
		case code == access.Yes && !decision.Allow:
			drift.Kind, drift.Message = CodeWider, fmt.Sprintf("the policy refuses %s; in the code it is %s", who, r.needs.Brief())
		case code == access.No && decision.Allow:
			drift.Kind, drift.Message = PolicyWider, fmt.Sprintf("the policy admits %s; in the code it is %s", who, r.needs.Brief())
		case code == access.Maybe && decision.Allow:
			drift.Kind, drift.Message = Undecided, fmt.Sprintf("the policy admits %s, and the scan cannot tell: %s", who, strings.Join(r.needs.Reasons(), "; "))
		default:
			continue
		}
		drifts = append(drifts, drift)
	}
	return drifts
}

// callersToTry lists the least callers that either side admits or denies by name. If the two
// sides differ for anyone they differ for one of these, since holding more opens no less.
func callersToTry(p *policy.Policy, needs access.Requirement, rules []*policy.Rule) []policy.Subject {
	callers := append([]policy.Subject{{}}, conditionOf(needs).LeastCallers()...)
	for _, rule := range rules {
		switch rule.Kind {
		case policy.KindRole, policy.KindCriticalDeny:
			callers = append(callers, policy.Subject{Roles: []string{rule.Holder}})
		case policy.KindPermission:
			callers = append(callers, policy.Subject{Permissions: []string{rule.Holder}})
		case policy.KindRequire:
			callers = append(callers, rule.Condition.LeastCallers()...)
		}
	}
	for _, role := range p.Roles() {
		if len(role.Inherits)+len(role.Permissions) > 0 {
			callers = append(callers, policy.Subject{Roles: []string{role.Name}})
		}
	}
	for i := range callers {
		callers[i].ID = "someone"
	}
	return append([]policy.Subject{{}}, callers...)
}
