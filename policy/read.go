package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const version = "1"

// A reader fills a Policy from the nodes of its file.
type reader struct {
	document.Decoder
	policy *Policy
	// parents holds each name under inherits, to be checked once all roles are known.
	parents []*document.Node
}

func (r *reader) read(text string) {
	root := r.Parse(text)
	if r.Faults() > 0 || !r.Version(root, version) {
		return
	}
	if root.Empty() {
		// A file that is being written is empty for a moment, and must not pass for a policy.
		r.Fail(root, `the policy is empty; "whocan policy init" writes one`)
	}
	fields := r.Fields(root, "a policy", "version", "public", "authenticated", "roles", "permissions", "require", "deny", "self_only", "rbac_rules", "$schema")
	r.patterns(fields["public"], KindPublic, "")
	r.patterns(fields["authenticated"], KindAuthenticated, "")
	for _, e := range slices.Concat(r.Entries(fields["roles"], "roles"), r.Entries(fields["rbac_rules"], "rbac_rules")) {
		r.role(e)
	}
	for _, e := range r.Entries(fields["permissions"], "permissions") {
		r.patterns(e.Value, KindPermission, r.name(e.Key, "a permission"))
	}
	for _, n := range fields["require"].Each() {
		r.require(n)
	}
	for _, n := range fields["deny"].Each() {
		r.restriction(n, KindDeny, "")
	}
	for _, n := range fields["self_only"].Each() {
		r.selfOnly(n, "")
	}
	for _, parent := range r.parents {
		if r.policy.roles[parent.Text] == nil {
			var names []string
			for _, role := range r.policy.Roles() {
				names = append(names, role.Name)
			}
			r.Fail(parent, "unknown role %q; %s", parent.Text, spelling.Hint(parent.Text, names))
		}
	}
	slices.SortStableFunc(r.policy.rules, func(a, b *Rule) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
}

func (r *reader) name(n *document.Node, what string) string {
	faults := r.Faults()
	name := r.Text(n, what)
	if name == "" && r.Faults() == faults {
		r.Fail(n, "%s needs a name", what)
	}
	return name
}

func (r *reader) role(e document.Entry) {
	role := &Role{Name: r.name(e.Key, "a role"), Line: e.Key.Line, Column: e.Key.Column}
	if other := r.policy.roles[role.Name]; other != nil {
		r.Fail(e.Key, "the role %q is also defined on line %d", role.Name, other.Line)
	}
	r.policy.roles[role.Name] = role
	fields := r.Fields(e.Value, "a role", "inherits", "permissions", "allowed_endpoints", "critical_deny", "denied_endpoints", "self_only_endpoints", "description")
	for _, parent := range r.Words(fields["inherits"], "inherits") {
		role.Inherits, r.parents = append(role.Inherits, parent.Text), append(r.parents, parent)
	}
	for _, permission := range r.Words(fields["permissions"], "permissions") {
		role.Permissions = append(role.Permissions, permission.Text)
	}
	r.patterns(fields["allowed_endpoints"], KindRole, role.Name)
	r.patterns(fields["critical_deny"], KindCriticalDeny, role.Name)
	r.patterns(fields["denied_endpoints"], KindCriticalDeny, role.Name)
	for _, n := range fields["self_only_endpoints"].Each() {
		if rule := r.selfOnly(n, role.Name); rule != nil {
			if len(rule.Except) > 0 {
				r.Fail(n, "self_only_endpoints also grants, so it takes no except; use self_only at the top of the file")
			}
			r.policy.rules = append(r.policy.rules, &Rule{Kind: KindRole, Pattern: rule.Pattern, Holder: role.Name, Line: rule.Line, Column: rule.Column})
		}
	}
}

// endpoints lists the items of a list of endpoints. A list inside it, as an alias makes, is spliced in.
func endpoints(n *document.Node) []*document.Node {
	var items []*document.Node
	for _, item := range n.Each() {
		if item.Kind == document.Sequence {
			items = append(items, endpoints(item)...)
		} else if !item.Empty() {
			items = append(items, item)
		}
	}
	return items
}

// endpointText also reads "GET: /path", which YAML takes for a mapping.
func endpointText(n *document.Node) (string, bool) {
	if len(n.Entries) == 1 && n.Entries[0].Key.Text != "endpoint" && strings.HasPrefix(n.Entries[0].Value.Text, "/") {
		return n.Entries[0].Key.Text + " " + n.Entries[0].Value.Text, true
	}
	return n.Text, n.Kind == document.Scalar
}

func (r *reader) pattern(n *document.Node) (Pattern, bool) {
	text, ok := endpointText(n)
	if !ok {
		r.Fail(n, `expected an endpoint, like "GET /users/{id}"`)
		return Pattern{}, false
	}
	p, err := ParsePattern(text)
	if err != nil {
		r.Fail(n, "%v", err)
	}
	return p, err == nil
}

func (r *reader) add(n *document.Node, kind Kind, holder string) *Rule {
	p, ok := r.pattern(n)
	if !ok {
		return nil
	}
	rule := &Rule{Kind: kind, Pattern: p, Holder: holder, Line: n.Line, Column: n.Column}
	r.policy.rules = append(r.policy.rules, rule)
	return rule
}

func (r *reader) patterns(n *document.Node, kind Kind, holder string) {
	for _, item := range endpoints(n) {
		r.add(item, kind, holder)
	}
}

// restriction reads an endpoint that stands alone, or in a mapping with except and the given keys.
func (r *reader) restriction(n *document.Node, kind Kind, holder string, keys ...string) (*Rule, map[string]*document.Node) {
	if n.Empty() {
		return nil, nil
	}
	if n.Kind == document.Sequence && kind == KindDeny {
		for _, item := range n.Items {
			r.restriction(item, kind, holder)
		}
		return nil, nil
	}
	if _, alone := endpointText(n); alone {
		return r.add(n, kind, holder), nil
	}
	faults := r.Faults()
	fields := r.Fields(n, "an entry of "+string(kind), append([]string{"endpoint", "except"}, keys...)...)
	if r.Faults() > faults {
		return nil, nil // A misspelt key would be reported again as a missing one.
	}
	if fields["endpoint"].Empty() {
		r.Fail(n, "an entry of %s needs an endpoint", kind)
		return nil, nil
	}
	rule := r.add(fields["endpoint"], kind, holder)
	for _, item := range endpoints(fields["except"]) {
		except, ok := r.pattern(item)
		switch {
		case !ok || rule == nil:
		case !except.Overlaps(rule.Pattern):
			r.Fail(item, "%s is no part of %s, so it cannot be an exception to it", except, rule.Pattern)
		case except.Covers(rule.Pattern):
			r.Fail(item, "the exception %s leaves nothing of %s", except, rule.Pattern)
		default:
			rule.Except = append(rule.Except, except)
		}
	}
	return rule, fields
}

func (r *reader) require(n *document.Node) {
	if rule, fields := r.restriction(n, KindRequire, "", "all", "any"); rule != nil {
		if fields["all"] == nil && fields["any"] == nil {
			r.Fail(n, "an entry of require needs all or any, as in {endpoint: %q, all: [reports.read, {role: hr}]}", rule.Pattern)
		}
		rule.Condition = r.conditions(fields)
	}
}

// conditions reads the keys of one mapping, all of which must hold.
func (r *reader) conditions(fields map[string]*document.Node) Condition {
	var all []Condition
	if n := fields["role"]; n != nil {
		all = append(all, Condition{Role: r.name(n, "a role")})
	}
	if n := fields["permission"]; n != nil {
		all = append(all, Condition{Permission: r.name(n, "a permission")})
	}
	if n := fields["all"]; n != nil {
		all = append(all, r.conditionList(n)...)
	}
	if n := fields["any"]; n != nil {
		all = append(all, Condition{Any: r.conditionList(n)})
	}
	if len(all) == 1 {
		return all[0]
	}
	return Condition{All: all}
}

func (r *reader) conditionList(n *document.Node) []Condition {
	if len(n.Each()) == 0 {
		r.Fail(n, "all and any need at least one permission or {role: NAME}")
	}
	var list []Condition
	for _, item := range n.Each() {
		switch {
		case item.Kind == document.Scalar:
			list = append(list, Condition{Permission: r.name(item, "a permission")})
		case len(item.Entries) == 0:
			r.Fail(item, "expected a permission, {role: NAME}, {all: [...]} or {any: [...]}")
		default:
			list = append(list, r.conditions(r.Fields(item, "a condition", "role", "permission", "all", "any")))
		}
	}
	return list
}

func (r *reader) selfOnly(n *document.Node, role string) *Rule {
	rule, fields := r.restriction(n, KindSelfOnly, role, "claim", "param")
	if rule == nil {
		return nil
	}
	rule.Claim, rule.Param = r.Text(fields["claim"], "claim"), r.Text(fields["param"], "param")
	var names []string
	for _, param := range rule.Pattern.Params() {
		if param.Name != "*" {
			names = append(names, param.Name)
		}
	}
	switch {
	case rule.Claim == "" && rule.Param == "":
	case len(names) == 0:
		r.Fail(n, "%s has no parameter to compare with a claim", rule.Pattern)
	case rule.Param != "" && !slices.Contains(names, rule.Param):
		r.Fail(fields["param"], "%s has no parameter %q; %s", rule.Pattern, rule.Param, spelling.Hint(rule.Param, names))
	case rule.Param == "" && len(names) > 1:
		r.Fail(n, "%s has several parameters; say with param which one the claim holds: %s", rule.Pattern, strings.Join(names, ", "))
	default:
		rule.Param = cmp.Or(rule.Param, names[0])
		if s := rule.Pattern.segments[rule.Pattern.segmentOf(rule.Param)]; rule.Claim != "" && len(s.names) > 1 {
			r.Fail(n, "{%s} shares its segment with another parameter, so a server may split it differently; leave out claim, and the application is asked", rule.Param)
		}
	}
	return rule
}
