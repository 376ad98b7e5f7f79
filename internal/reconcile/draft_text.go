package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/policy"
)

const draftHeader = `# Who can call each endpoint of %s, as a scan of its code found.
# What is not granted here is denied. Change it to say what should be true: start
# with each REVIEW and UNKNOWN, and with self_only at the end.
version: 1
`

// A sheet is a YAML file being written.
type sheet struct{ strings.Builder }

// line writes YAML and a comment. The comment may quote scanned code, which must not end it.
func (s *sheet) line(yaml string, comments ...string) {
	comments = slices.DeleteFunc(comments, func(c string) bool { return c == "" })
	if len(comments) > 0 {
		yaml = fmt.Sprintf("%-50s # %s", yaml, oneLine(strings.Join(comments, "  ")))
	}
	s.WriteString(yaml + "\n")
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

var (
	plainName     = lazyregexp.New(`^[A-Za-z_][\w.-]*$`)
	plainEndpoint = lazyregexp.New(`^[A-Z]+ [\w/{}*.~%@-]+$`)
	yamlWord      = lazyregexp.New(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

func name(text string) string {
	if plainName().MatchString(text) && !yamlWord().MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

func endpoint(p policy.Pattern) string {
	if plainEndpoint().MatchString(p.String()) {
		return p.String()
	}
	return strconv.Quote(p.String())
}

func writeDraft(application string, entries []*entry, inherited heirs) string {
	byKind := map[policy.Kind][]*entry{}
	roles, permissions := map[string][]*entry{}, map[string][]*entry{}
	for _, e := range entries {
		byKind[e.kind] = append(byKind[e.kind], e)
		for _, role := range e.admits.Roles() {
			// A role that only require names is listed too, with no endpoints.
			if roles[role] = slices.Clip(roles[role]); e.kind == policy.KindRole && !inherited.grant(role, e) {
				roles[role] = append(roles[role], e)
			}
		}
		for _, permission := range e.admits.Permissions() {
			if e.kind == policy.KindRole {
				permissions[permission] = append(permissions[permission], e)
			}
		}
	}
	var s sheet
	fmt.Fprintf(&s, draftHeader, oneLine(application))
	s.section("Anyone, signed in or not.", policy.KindPublic, byKind)
	s.section("Anyone who is signed in.", policy.KindAuthenticated, byKind)
	if len(roles) > 0 {
		s.line("\n# A role may also have inherits, permissions and critical_deny.\nroles:")
	}
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		s.line("  " + name(role) + ":")
		s.names("inherits", inherited.of(role).Roles())
		s.names("permissions", inherited.of(role).Permissions())
		if len(roles[role]) > 0 {
			s.line("    allowed_endpoints:")
			s.entries("      ", roles[role])
		}
	}
	if len(permissions) > 0 {
		s.line("\n# Whoever holds the permission, by a role or by a token's scope.\npermissions:")
	}
	for _, permission := range slices.Sorted(maps.Keys(permissions)) {
		s.line("  " + name(permission) + ":")
		s.entries("    ", permissions[permission])
	}
	s.section("Each of these replaces every other grant of its endpoint.", policy.KindRequire, byKind)
	s.section("Nobody. An UNKNOWN stands here so that no broader rule opens it; move it where it belongs.", policy.KindDeny, byKind)
	s.suggestSelfOnly(entries)
	return s.String()
}

// names writes one of the lists of a role or an identity, unless it is empty.
func (s *sheet) names(key string, names []string) {
	quoted := make([]string, len(names))
	for i, n := range names {
		quoted[i] = name(n)
	}
	if len(names) > 0 {
		s.line("    " + key + ": [" + strings.Join(quoted, ", ") + "]")
	}
}

func (s *sheet) section(comment string, kind policy.Kind, byKind map[policy.Kind][]*entry) {
	if len(byKind[kind]) > 0 {
		s.line("\n# " + comment + "\n" + string(kind) + ":")
		s.entries("  ", byKind[kind])
	}
}

func (s *sheet) entries(indent string, entries []*entry) {
	for _, e := range entries {
		comments := slices.Concat(e.doubts(), e.notes)
		if e.omitted() {
			comments = append(comments, "REVIEW: public only because no rule covers it")
		}
		if slices.ContainsFunc(e.routes, func(r route) bool { return r.endpoint.Supposition != nil }) {
			comments = append(comments, "rests on a model's hypothesis")
		}
		comments = append(comments, where(e.routes[0].endpoint.Location))
		if e.kind != policy.KindRequire && len(e.except) == 0 {
			s.line(indent+"- "+endpoint(e.pattern), comments...)
			continue
		}
		s.line(indent+"- endpoint: "+endpoint(e.pattern), comments...)
		if e.kind == policy.KindRequire {
			s.line(indent + "  " + conditions(e.admits))
		}
		if len(e.except) > 0 {
			s.line(indent + "  except:")
		}
		for _, p := range e.except {
			s.line(indent + "    - " + endpoint(p))
		}
	}
}

// conditions spells a requirement as "all: [...]" or "any: [...]".
func conditions(r access.Requirement) string {
	key, parts := "all", r.Parts()
	if r.Kind() == access.KindAny {
		key = "any"
	} else if len(parts) == 0 {
		parts = []access.Requirement{r}
	}
	var items []string
	for _, part := range parts {
		switch part.Kind() {
		case access.KindRole:
			items = append(items, "{role: "+name(part.Roles()[0])+"}")
		case access.KindPermission:
			items = append(items, name(part.Permissions()[0]))
		default:
			items = append(items, "{"+conditions(part)+"}")
		}
	}
	return key + ": [" + strings.Join(items, ", ") + "]"
}

// suggestSelfOnly leaves its rules commented out, since a scan cannot tell which roles pass an owner check.
func (s *sheet) suggestSelfOnly(entries []*entry) {
	var checked, unchecked []*entry
	for _, e := range entries {
		if e.checksOwner() {
			checked = append(checked, e)
		} else if e.kind == policy.KindAuthenticated && slices.ContainsFunc(e.pattern.Params(), func(p policy.Param) bool { return !p.Rest }) {
			unchecked = append(unchecked, e)
		}
	}
	if len(checked)+len(unchecked) == 0 {
		return
	}
	s.line(`
# Only the owner of the resource, and roles with the permission rbac_admin.
# The grants above leave owner checks out. Uncomment self_only, and each line that applies.
# self_only:`)
	for _, e := range slices.Concat(checked, unchecked) {
		why := "no owner check was seen"
		if e.checksOwner() {
			why = "REVIEW: the code checks the owner"
		}
		// A route such as /users/me is no value of the parameter in /users/{id}.
		var except []string
		for _, other := range entries {
			if other.kind != policy.KindDeny && e.pattern.Covers(other.pattern) && len(other.pattern.Params()) < len(e.pattern.Params()) && !other.checksOwner() {
				except = append(except, strconv.Quote(other.pattern.String()))
			}
		}
		item := ""
		if len(except) > 0 {
			item = fmt.Sprintf("{endpoint: %q, except: [%s]}", e.pattern, strings.Join(except, ", "))
		}
		s.line("#   - "+cmp.Or(item, endpoint(e.pattern)), why, where(e.routes[0].endpoint.Location))
	}
}
