// Package policy reads an access policy and decides requests by it. Verification and
// enforcement share it, so that what is tested is what is enforced.
//
//	p, err := policy.Load("policy.yaml")
//	...
//	d := p.Decide(policy.Request{
//		Method:  r.Method,
//		Path:    r.URL.EscapedPath(),
//		Subject: policy.Subject{ID: "u_81", Roles: []string{"employee"}},
//	})
//	if !d.Allow { ... }
//
// The file's format is in docs/policy.md. The package needs no cgo.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/whocan-dev/whocan/internal/document"
)

// The two permissions that have a meaning of their own. Only a role confers either.
const (
	// Admin grants every self_only endpoint, and skips the owner test.
	Admin = "rbac_admin"
	// Everything stands for every permission but Admin.
	Everything = "*"
)

const maxSize = 32 << 20

// An Error is a fault at a line and column of a policy. Parse joins all that it finds.
type Error = document.Fault

// A Policy is a compiled policy file. It never changes, and is safe for concurrent use.
// The rules and roles that it hands out are its own, and must not be modified.
type Policy struct {
	file, digest string
	rules        []*Rule
	roles        map[string]*Role
	root         node
}

// Kind says under which key of the file a rule stands.
type Kind string

// The kinds of rule.
const (
	KindPublic        Kind = "public"
	KindAuthenticated Kind = "authenticated"
	KindRole          Kind = "allowed_endpoints"
	KindPermission    Kind = "permissions"
	KindRequire       Kind = "require"
	KindDeny          Kind = "deny"
	KindCriticalDeny  Kind = "critical_deny"
	KindSelfOnly      Kind = "self_only"
)

// Grants reports whether a rule of this kind lets callers in.
func (k Kind) Grants() bool { return k != KindDeny && k != KindCriticalDeny && k != KindSelfOnly }

// A Rule is one endpoint under one key of the file.
type Rule struct {
	Kind    Kind
	Pattern Pattern
	// Holder is the role or permission under which the rule stands, if any.
	Holder string
	// Except lists what a deny, require or self_only rule leaves alone.
	Except []Pattern
	// Condition is what a require rule demands.
	Condition Condition
	// Claim, in a self_only rule, must equal or hold the value of the parameter Param.
	// If it is empty, the application is asked.
	Claim, Param string
	Line, Column int
}

// A Condition is a role, a permission, or all or any of several conditions. One field is set.
type Condition struct {
	Role, Permission string
	All, Any         []Condition
}

// A Role is an entry under roles.
type Role struct {
	Name string
	// Inherits and Permissions are as the file lists them.
	Inherits, Permissions []string
	Line, Column          int
	// roles and permissions are all that a holder of the role has, inheritance included.
	roles, permissions map[string]bool
}

// confers reports whether a holder of r has the permission.
func (r *Role) confers(permission string) bool {
	return r.permissions[permission] || permission != Admin && r.permissions[Everything]
}

// Load reads and compiles a policy file.
func Load(file string) (*Policy, error) {
	data, err := document.ReadFile(file, maxSize)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse compiles a policy from YAML or JSON. The name of the file is only for errors.
func Parse(file string, data []byte) (*Policy, error) {
	text := document.Text(data)
	sum := sha256.Sum256([]byte(text))
	r := reader{
		Decoder: document.Decoder{File: file},
		policy:  &Policy{file: file, digest: hex.EncodeToString(sum[:4]), roles: map[string]*Role{}},
	}
	if r.read(text); r.Faults() == 0 {
		r.compile()
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return r.policy, nil
}

// File is the name that the policy was read under.
func (p *Policy) File() string { return p.file }

// Digest tells versions of the file apart in logs. It has eight hexadecimal digits.
func (p *Policy) Digest() string { return p.digest }

// Rules lists every rule, in the order of the file.
func (p *Policy) Rules() []*Rule { return slices.Clone(p.rules) }

// Roles lists every role, by name.
func (p *Policy) Roles() []*Role {
	var roles []*Role
	for _, name := range slices.Sorted(maps.Keys(p.roles)) {
		roles = append(roles, p.roles[name])
	}
	return roles
}

// Names lists, sorted, the roles and the permissions that the policy mentions anywhere,
// without Admin and Everything.
func (p *Policy) Names() (roles, permissions []string) {
	for name, role := range p.roles {
		roles, permissions = append(roles, name), append(permissions, role.Permissions...)
	}
	for _, rule := range p.rules {
		if rule.Kind == KindPermission {
			permissions = append(permissions, rule.Holder)
		}
		for _, leaf := range rule.Condition.Leaves() {
			roles, permissions = append(roles, leaf.Role), append(permissions, leaf.Permission)
		}
	}
	tidy := func(names []string, dropped ...string) []string {
		slices.Sort(names)
		return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(dropped, name) })
	}
	return tidy(roles, ""), tidy(permissions, "", Admin, Everything)
}

// Leaves lists the roles and permissions in c.
func (c Condition) Leaves() []Condition {
	if c.Role != "" || c.Permission != "" {
		return []Condition{c}
	}
	var leaves []Condition
	for _, part := range slices.Concat(c.All, c.Any) {
		leaves = append(leaves, part.Leaves()...)
	}
	return leaves
}
