// Package identity reads the identities file, which says who tries the service and with
// what data, and signs those callers in.
package identity

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

// Anonymous names the caller who is not signed in.
const Anonymous = "anonymous"

// A File is an identities file, with its variables filled in.
type File struct {
	// Identities starts with the anonymous caller.
	Identities []*Identity
	// Params holds the values of parameters that nobody owns.
	Params []Values
	// Skip is never sent. Last may end a session, and is sent at the very end.
	Skip, Last []policy.Pattern
	Requests   []Request
	// DeniedWhen and AllowedWhen tell answers whose status misleads.
	DeniedWhen, AllowedWhen Matchers
	// SignInPages are escaped paths.
	SignInPages []string
	// Secrets grows as the identities sign in.
	Secrets *remote.Secrets
}

// Logins lists the escaped path of each login request.
func (f *File) Logins() []string {
	var paths []string
	for _, id := range f.Identities {
		if id.login != nil {
			paths = append(paths, id.login.Path)
		}
	}
	return paths
}

// An Identity is one caller.
type Identity struct {
	Name               string
	Roles, Permissions []string
	Owns               []Values
	// Check, if not nil, must answer 2xx while the identity is signed in.
	Check *Call

	headers, cookies []field
	basic            *basic
	login            *login
	oauth            *oauth
	csrf             *csrf
	secrets          *remote.Secrets
}

// IsAnonymous reports whether this is the caller who is not signed in.
func (id *Identity) IsAnonymous() bool { return id.Name == Anonymous }

// Values are the values of the parameters that one key of owns or params stands for.
type Values struct {
	Key string
	// Prefix is set if the key is the start of a route, and not a name.
	Prefix *policy.Pattern
	List   []string
}

// A Call is a request that the file spells out. Its path is escaped.
type Call struct {
	Method, Path string
	Query        url.Values
}

func (c Call) String() string { return c.Method + " " + c.Path }

// A Request gives the payload for the endpoints that a pattern covers.
type Request struct {
	Pattern policy.Pattern
	Payload remote.Payload
}

// A secret is a credential, with the variable that it came from if it is one variable after an optional prefix.
type secret struct{ value, prefix, variable string }

// A field is a header or a cookie.
type field struct {
	name string
	secret
}

type basic struct{ username, password secret }

type login struct {
	Call
	payload remote.Payload
	// token is nil if the answer's cookies are the credential.
	token *token
}

// A token says where the answer to a login has the credential, and how it is sent.
type token struct {
	json, header, cookie string
	sendAs, prefix       string
}

// A csrf says where a token comes from, and in which header writes send it. What is empty is looked for.
type csrf struct {
	page                        Call
	field, cookie, json, header string
}

type oauth struct {
	grant, tokenURL, clientID, clientSecret string
	username, password, refreshToken        string
	scopes                                  []string
	params                                  url.Values
}

// Matchers match an answer if any one does.
type Matchers []matcher

// A matcher matches an answer that meets all of its parts.
type matcher struct {
	statuses      []int
	json, headers map[string][]string
	body          *regexp.Regexp
}

// Match reports whether any matcher fits the answer.
func (ms Matchers) Match(r *remote.Response) bool {
	return slices.ContainsFunc(ms, func(m matcher) bool { return m.match(r) })
}

func (m matcher) match(r *remote.Response) bool {
	if len(m.statuses) > 0 && !slices.Contains(m.statuses, r.Status) || m.body != nil && !m.body.Match(r.Body) {
		return false
	}
	for name, values := range m.headers {
		if !slices.Contains(values, r.Header.Get(name)) {
			return false
		}
	}
	if len(m.json) == 0 {
		return true
	}
	body := r.JSON()
	for path, values := range m.json {
		if value, ok := remote.Field(body, path); !ok || !slices.Contains(values, value) {
			return false
		}
	}
	return true
}
