package policy

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Resource is a request as one rule sees it.
type Resource struct {
	// Rule is nil if none applies.
	Rule *Rule
	path string
}

// Action is the rule's pattern, such as "GET /reports/{report_id}", or "" if there is no rule.
func (r Resource) Action() string {
	if r.Rule == nil {
		return ""
	}
	return r.Rule.Pattern.String()
}

// Params gives the decoded value of each of the rule's parameters. A rest without a name is "*".
func (r Resource) Params() map[string]string {
	params := map[string]string{}
	if r.Rule != nil {
		values := r.Rule.Pattern.Values(r.path)
		for i, param := range r.Rule.Pattern.Params() {
			params[param.Name] = values[i]
		}
	}
	return params
}

// ownership is empty if the caller owns what a self_only rule guards.
func ownership(r *Request, rule *Rule) Reason {
	switch {
	case r.Subject.ID == "":
		return Unauthenticated
	case rule.Claim != "":
		var buffer scratch
		value := rule.Pattern.value(buffer[:0], rule.Param, r.Path)
		claim := Claim(r.Subject.Claims, rule.Claim)
		if len(value) > 0 && (holds(claim, value) || claim == nil && rule.Claim == "sub" && string(value) == r.Subject.ID) {
			return ""
		}
		return NotOwner
	case r.Owner == nil:
		return OwnerUnknown
	}
	switch owns, err := r.Owner(Resource{rule, r.Path}); {
	case err != nil:
		return OwnerUnknown
	case !owns:
		return NotOwner
	}
	return ""
}

func (p *Pattern) segmentOf(param string) int {
	return slices.IndexFunc(p.segments, func(s segment) bool { return slices.Contains(s.names, param) })
}

// value appends the value of a parameter that is alone in its segment.
func (p *Pattern) value(out []byte, param, path string) []byte {
	i, rest := p.segmentOf(param), trimPath(path)
	for range i {
		_, rest, _ = strings.Cut(rest, "/")
	}
	s := &p.segments[i]
	if s.rest {
		return unescape(out, rest)
	}
	text, _, _ := strings.Cut(rest, "/")
	if out = unescape(out, text); !fits(s.texts, out) {
		return nil
	}
	return out[len(s.texts[0]) : len(out)-len(s.texts[1])]
}

// Claim finds a claim by a dotted path, and is nil if there is none. A key may itself hold
// dots, as one that is a URL does.
func Claim(claims map[string]any, path string) any {
	if value, ok := claims[path]; ok {
		return value
	}
	for i := range len(path) {
		if path[i] != '.' {
			continue
		}
		if inner, ok := claims[path[:i]].(map[string]any); ok {
			if value := Claim(inner, path[i+1:]); value != nil {
				return value
			}
		}
	}
	return nil
}

// holds reports whether a claim is the value, or is a list that has it.
func holds(claim any, value []byte) bool {
	var digits [24]byte
	switch claim := claim.(type) {
	case string:
		return claim == string(value)
	case json.Number:
		return string(claim) == string(value)
	case int:
		return string(strconv.AppendInt(digits[:0], int64(claim), 10)) == string(value)
	case int64:
		return string(strconv.AppendInt(digits[:0], claim, 10)) == string(value)
	case float64:
		// From 2^53 on, a number may have been rounded to someone else's.
		return claim == math.Trunc(claim) && math.Abs(claim) < 1<<53 && string(strconv.AppendInt(digits[:0], int64(claim), 10)) == string(value)
	case []string:
		return slices.ContainsFunc(claim, func(item string) bool { return item == string(value) })
	case []any:
		return slices.ContainsFunc(claim, func(item any) bool { return holds(item, value) })
	}
	return false
}
