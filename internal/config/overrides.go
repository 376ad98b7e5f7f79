package config

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var fingerprint = lazyregexp.New(`^[0-9a-f]{16}$`)

func (d *decoder) overrides(n *document.Node) []assess.Override {
	if n.Empty() {
		return nil
	}
	if n.Kind != document.Sequence {
		d.Fail(n, `overrides must be a list; start each with "- endpoint:"`)
		return nil
	}
	type identity struct {
		target  assess.Target
		service string
	}
	var overrides []assess.Override
	lines := map[identity]int{}
	for _, item := range n.Items {
		faults := d.Faults()
		o := d.override(item)
		if d.Faults() > faults {
			continue
		}
		id := identity{o.Target.Shape(), o.Service}
		if line, ok := lines[id]; ok {
			d.Fail(item, "%s already has an override on line %d", o.Target, line)
		}
		lines[id] = item.Line
		overrides = append(overrides, o)
	}
	return overrides
}

func (d *decoder) override(n *document.Node) assess.Override {
	faults := d.Faults()
	fields := d.Fields(n, "an override", "endpoint", "access", "roles", "permissions", "reason", "service", "evidence")
	if d.Faults() > faults {
		// A misspelt key would be reported again as a missing one.
		return assess.Override{}
	}
	o := assess.Override{
		Service:  d.Text(fields["service"], "service"),
		Reason:   strings.Join(strings.Fields(d.Text(fields["reason"], "reason")), " "),
		Evidence: strings.ToLower(d.Text(fields["evidence"], "evidence")),
		Location: matrix.Location{File: d.name, Line: n.Line},
	}
	var err error
	if endpoint := d.Text(fields["endpoint"], "endpoint"); endpoint == "" {
		d.Fail(n, `an override needs an endpoint, such as "GET /api/users/{id}"`)
	} else if o.Target, err = assess.ParseTarget(endpoint); err != nil {
		d.Fail(fields["endpoint"], "%v", err)
	}
	if o.Reason == "" {
		d.Fail(n, "an override needs a reason, so that a reviewer can check it")
	}
	if o.Evidence != "" && !fingerprint().MatchString(o.Evidence) {
		d.Fail(fields["evidence"], "evidence must be the 16-digit fingerprint that the report gives, not %q", o.Evidence)
	}
	o.Requirement = d.requirement(n, fields, o.Reason)
	return o
}

// requirement reads an override's verdict. Any one of its roles and permissions admits a caller.
func (d *decoder) requirement(n *document.Node, fields map[string]*document.Node, reason string) access.Requirement {
	var grants []access.Requirement
	for _, role := range d.Words(fields["roles"], "roles") {
		grants = append(grants, access.Role(role.Text))
	}
	for _, permission := range d.Words(fields["permissions"], "permissions") {
		grants = append(grants, access.Permission(permission.Text))
	}
	levels := access.LevelNames()
	level := access.Level(d.Choice(fields["access"], "access", levels))
	plain := map[access.Level]access.Requirement{
		access.LevelPublic:        access.Public(),
		access.LevelUnknown:       access.Unknown(reason),
		access.LevelAuthenticated: access.Authenticated(),
		access.LevelDenied:        access.Deny(),
	}
	requirement, isPlain := plain[level]
	switch {
	case isPlain && len(grants) > 0:
		d.Fail(fields["access"], "access %s takes no roles or permissions; use restricted, or remove them", level)
	case len(grants) > 0:
		return access.Any(grants...)
	case level == access.LevelRestricted:
		d.Fail(fields["access"], "access restricted needs roles or permissions")
	case level == "":
		d.Fail(n, "an override needs access: one of %s", strings.Join(levels, ", "))
	}
	return requirement
}
