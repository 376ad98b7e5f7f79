// Package token finds out who sent a request: from a JWT, or by asking a service that knows.
package token

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

// ClaimNames say, as dotted paths, which claims make a Subject.
type ClaimNames struct {
	User, Permissions string
	// Roles may each end in =ROLE, to name the role that a claim stands for when it is true.
	Roles []string
}

func (n ClaimNames) subject(claims map[string]any) (policy.Subject, error) {
	s := policy.Subject{ID: text(policy.Claim(claims, n.User)), Claims: claims}
	if strings.TrimSpace(s.ID) == "" {
		return policy.Subject{}, fmt.Errorf("%w: no claim %q names the user", enforce.ErrInvalidToken, n.User)
	}
	for _, name := range n.Roles {
		path, role, _ := strings.Cut(name, "=")
		switch claim := policy.Claim(claims, path); {
		case role != "":
			if claim == true {
				s.Roles = append(s.Roles, role)
			}
		case claim != true:
			// A role's name may hold spaces, so splitting one could make an admin of "deputy admin".
			s.Roles = append(s.Roles, texts(claim)...)
		case claims[path] == true:
			s.Roles = append(s.Roles, path)
		default:
			s.Roles = append(s.Roles, path, path[strings.LastIndex(path, ".")+1:])
		}
	}
	slices.Sort(s.Roles)
	s.Roles = slices.Compact(s.Roles)
	claim := policy.Claim(claims, n.Permissions)
	if scope, ok := claim.(string); ok {
		s.Permissions = strings.Fields(scope)
	} else {
		s.Permissions = texts(claim)
	}
	return s, nil
}

// text is empty for a claim that is neither a string nor a number.
func text(claim any) string {
	switch claim := claim.(type) {
	case string:
		return claim
	case json.Number:
		return claim.String()
	}
	return ""
}

func texts(claim any) []string {
	items, ok := claim.([]any)
	if !ok {
		items = []any{claim}
	}
	var all []string
	for _, item := range items {
		if t := text(item); t != "" {
			all = append(all, t)
		}
	}
	return all
}
