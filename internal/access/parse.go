package access

import (
	"fmt"
	"strings"
)

// maxNesting bounds the brackets of a requirement that is read back.
const maxNesting = 100

// Parse reads what String or Brief printed. A name may hold any character, so the
// roles and permissions of the requirement must be given. Each unknown part gets the one reason.
func Parse(text string, names []string, reason string) (Requirement, error) {
	p := &parser{rest: text, names: names, reason: reason}
	if r, ok := p.sequence(0); ok && p.rest == "" {
		return r, nil
	}
	return Requirement{}, fmt.Errorf("%q is not a requirement", text)
}

type parser struct {
	rest, reason string
	names        []string
}

func (p *parser) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// sequence reads operands that one operator joins, since two never stand together without brackets.
func (p *parser) sequence(depth int) (Requirement, bool) {
	first, ok := p.operand(depth)
	parts, operator, join := []Requirement{first}, " and ", All
	if strings.HasPrefix(p.rest, " or ") {
		operator, join = " or ", Any
	}
	for ok && p.take(operator) {
		var next Requirement
		next, ok = p.operand(depth)
		parts = append(parts, next)
	}
	return join(parts...), ok
}

func (p *parser) operand(depth int) (Requirement, bool) {
	switch {
	case depth < maxNesting && p.take("("):
		r, ok := p.sequence(depth + 1)
		return r, ok && p.take(")")
	case p.take("role("):
		name, ok := p.name()
		return Role(name), ok
	case p.take("permission("):
		name, ok := p.name()
		return Permission(name), ok
	}
	for _, r := range []Requirement{Public(), Authenticated(), Deny(), Unknown(p.reason)} {
		if p.take(r.Brief()) {
			return r, true
		}
	}
	return Requirement{}, false
}

// name takes the longest name that stands before a closing bracket.
func (p *parser) name() (longest string, ok bool) {
	for _, name := range p.names {
		if strings.HasPrefix(p.rest, name+")") && len(name) >= len(longest) {
			longest, ok = name, true
		}
	}
	return longest, ok && p.take(longest+")")
}
