package policy

import "slices"

// maxCallers bounds the ways of meeting one condition that are listed.
const maxCallers = 1024

// LeastCallers lists the callers who hold just enough to meet a condition, one for each way
// of meeting it and at most 1,024 for any "all". They have no ID.
func (c Condition) LeastCallers() []Subject {
	switch {
	case c.Role != "":
		return []Subject{{Roles: []string{c.Role}}}
	case c.Permission != "":
		return []Subject{{Permissions: []string{c.Permission}}}
	case len(c.Any) > 0:
		var callers []Subject
		for _, part := range c.Any {
			callers = append(callers, part.LeastCallers()...)
		}
		return callers
	}
	callers := []Subject{{}}
	for _, part := range c.All {
		var longer []Subject
		for _, more := range part.LeastCallers() {
			for _, caller := range callers {
				longer = append(longer, Subject{Roles: slices.Concat(caller.Roles, more.Roles), Permissions: slices.Concat(caller.Permissions, more.Permissions)})
			}
		}
		callers = longer[:min(len(longer), maxCallers)]
	}
	return callers
}
