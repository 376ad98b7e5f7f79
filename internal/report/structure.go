package report

import (
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// structureRemarks words what is worth saying of the roles, the admin area and the controllers.
func structureRemarks(a *assess.Assessment) []remark {
	var remarks []remark
	list := func(label string, items []string) {
		if len(items) > 0 {
			remarks = append(remarks, remark{label, assess.Some(items, maxPerCause)})
		}
	}
	link := func(l matrix.Inheritance) string { return l.Role + " > " + l.Includes }
	set := func(names []string) string { return strings.Join(names, " = ") }
	r := a.RoleReview
	list("Hierarchy", each(r.Hierarchy, link))
	list("In effect", each(r.Implied, link))
	list("Similar names", each(r.Similar, set))
	list("Redundant", each(r.Redundant, set))
	list("Never asked for", each(r.Unused, func(d matrix.Declaration) string { return d.Name }))
	if a.Isolation.Endpoints > 0 {
		remarks = append(remarks, remark{"Admin area", isolationInWords(a.Isolation)})
	}
	list("Admin escapes", each(a.Isolation.Escapes, func(escape assess.Escape) string {
		verdict := escape.Endpoint.Requirement.Brief()
		if escape.Deliberate {
			verdict += " on purpose"
		}
		return assess.Key(escape.Endpoint) + " (" + verdict + ")"
	}))
	list("Unlike the rest", each(a.Outliers.Departing, func(d assess.Departing) string {
		return fmt.Sprintf("%s (%s, not %s)", d.Controller.Name, strings.Join(d.Uses, " and "), d.Prevailing)
	}))
	if a.Counts.Protected > 0 {
		list("No guard at all", each(a.Outliers.Unguarded, func(u assess.Unguarded) string {
			if u.Omitted == 0 {
				return u.Controller.Name + " (on purpose)"
			}
			return u.Controller.Name
		}))
	}
	return remarks
}

func isolationInWords(i assess.Isolation) string {
	text := fmt.Sprintf("%d of %s kept from ordinary callers", i.Endpoints-len(i.Escapes), assess.Plural(i.Endpoints, "endpoint"))
	for _, part := range []struct {
		what  string
		names []string
	}{{"paths", each(i.Portals, func(p assess.Portal) string { return p.Prefix })}, {"mechanisms", i.Mechanisms}, {"roles", i.Roles}} {
		if len(part.names) > 0 {
			text += "; its own " + part.what + ": " + assess.Some(part.names, maxPerCause)
		}
	}
	return text
}
