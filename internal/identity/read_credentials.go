package identity

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
)

// showable matches a credential whose spelling in the file gives nothing away.
var showable = lazyregexp.New(`^((?i:bearer|basic|token|jwt|apikey) |[\w.-]+=)?\$\{([A-Za-z_]\w*)\}$`)

func (r *reader) secret(n *document.Node, what string) secret {
	if r.Text(n, what) == "" {
		return secret{}
	}
	s := secret{value: r.expand(n, true)}
	if m := showable().FindStringSubmatch(strings.TrimSpace(n.Text)); m != nil {
		s.prefix, s.variable = m[1], m[2]
	}
	r.file.Secrets.Add(s.value)
	return s
}

func (r *reader) headers(n *document.Node) []field {
	fields := r.fields(n, "headers")
	for i, f := range fields {
		fields[i].name = http.CanonicalHeaderKey(f.name)
		// The secret may be what follows a scheme, or the value of one of several cookies.
		for part := range strings.SplitSeq(f.value, ";") {
			if _, value, ok := strings.Cut(part, "="); ok && fields[i].name == "Cookie" {
				r.file.Secrets.Add(value)
			} else if _, value, ok := strings.Cut(part, " "); ok {
				r.file.Secrets.Add(value)
			}
		}
	}
	return fields
}

func (r *reader) cookies(n *document.Node) []field { return r.fields(n, "cookies") }

func (r *reader) fields(n *document.Node, what string) []field {
	var fields []field
	for _, e := range r.Entries(n, what) {
		faults := r.Faults()
		f := field{strings.TrimSpace(e.Key.Text), r.secret(e.Value, what)}
		switch f.value = strings.TrimSpace(f.value); {
		case r.Faults() > faults:
		case !httpguts.ValidHeaderFieldName(f.name):
			// The key is not quoted, since a missing colon would have put the secret into it.
			r.Fail(e.Key, "this is not a valid name under %s; write Name: value", what)
		case f.value == "":
			r.Fail(e.Key, "%s has no value", f.name)
		case !httpguts.ValidHeaderFieldValue(f.value):
			r.Fail(e.Value, "the value of %s holds a line end or a control character", f.name)
		}
		fields = append(fields, f)
	}
	return fields
}

func (r *reader) basic(n *document.Node) *basic {
	if n.Empty() {
		return nil
	}
	fields := r.Fields(n, "basic", "username", "password")
	if fields["username"].Empty() {
		r.Fail(n, "basic needs a username and a password")
		return nil
	}
	b := &basic{username: secret{value: r.text(fields["username"], "username")}, password: r.secret(fields["password"], "password")}
	if m := showable().FindStringSubmatch(fields["username"].Text); m != nil {
		b.username.prefix, b.username.variable = m[1], m[2]
	}
	return b
}

func (r *reader) login(n *document.Node, id *Identity) {
	if n.Empty() {
		return
	}
	faults := r.Faults()
	fields := r.Fields(n, "login", slices.Concat([]string{"request", "csrf", "token"}, payloadKeys)...)
	if fields["request"].Empty() {
		if r.Faults() == faults {
			r.Fail(n, `login needs a request, like "POST /login"`)
		}
		return
	}
	id.login = &login{Call: r.call(fields["request"], http.MethodPost), payload: r.payload(n, fields), token: r.token(fields["token"])}
	id.login.payload = remote.Payload{Query: id.login.Query}.With(id.login.payload)
	id.csrf = cmp.Or(r.csrf(fields["csrf"], &Call{Method: http.MethodGet, Path: id.login.Path}), id.csrf)
}

func (r *reader) token(n *document.Node) *token {
	if n.Empty() {
		return nil
	}
	t := &token{sendAs: "Authorization", prefix: "Bearer "}
	if n.Kind == document.Scalar {
		t.json = r.text(n, "token")
		return t
	}
	faults := r.Faults()
	fields := r.Fields(n, "token", "json", "header", "cookie", "send_as", "prefix")
	t.json, t.header, t.cookie = r.text(fields["json"], "json"), r.text(fields["header"], "header"), r.text(fields["cookie"], "cookie")
	if t.json+t.header+t.cookie == "" && r.Faults() == faults {
		r.Fail(n, "token needs json, header or cookie, to say where the answer has it")
	}
	if t.sendAs = cmp.Or(r.headerName(fields["send_as"]), t.sendAs); t.sendAs != "Authorization" || fields["prefix"] != nil {
		t.prefix = strings.TrimLeft(r.text(fields["prefix"], "prefix")+" ", " ")
	}
	return t
}

func (r *reader) headerName(n *document.Node) string {
	name := r.text(n, "a header's name")
	if name != "" && !httpguts.ValidHeaderFieldName(name) {
		r.Fail(n, "this is not a valid name for a header")
	}
	return http.CanonicalHeaderKey(name)
}

// csrf reads true, the name of a field, a page, or a mapping. The page defaults to that of the login, if there is one.
func (r *reader) csrf(n *document.Node, loginPage *Call) *csrf {
	if n.Empty() {
		return nil
	}
	c, page := &csrf{}, n
	switch word := strings.ToLower(n.Text); {
	case n.Kind != document.Scalar:
		fields := r.Fields(n, "csrf", "request", "field", "cookie", "json", "header")
		c.field, c.cookie, c.json = r.text(fields["field"], "field"), r.text(fields["cookie"], "cookie"), r.text(fields["json"], "json")
		c.header, page = r.headerName(fields["header"]), fields["request"]
	case word == "false" || word == "no" || word == "off":
		return nil
	case word == "true" || word == "yes" || word == "on":
		page = nil
	case !strings.Contains(word, "/"):
		c.field, page = r.text(n, "csrf"), nil
	}
	switch {
	case !page.Empty():
		c.page = r.call(page, http.MethodGet)
	case loginPage != nil:
		c.page = *loginPage
	default:
		r.Fail(n, `csrf needs the request that gives the token, like "GET /login"`)
	}
	return c
}

// The OAuth2 grants that need no browser.
const (
	grantClient   = "client_credentials"
	grantPassword = "password"
	grantRefresh  = "refresh_token"
)

func (r *reader) oauth(n *document.Node) *oauth {
	if n.Empty() {
		return nil
	}
	faults := r.Faults()
	fields := r.Fields(n, "oauth2", "token_url", "grant", "client_id", "client_secret", "username", "password", "refresh_token", "scopes", "params")
	o := &oauth{
		tokenURL: r.text(fields["token_url"], "token_url"), clientID: r.text(fields["client_id"], "client_id"),
		clientSecret: r.secret(fields["client_secret"], "client_secret").value,
		username:     r.text(fields["username"], "username"), password: r.secret(fields["password"], "password").value,
		refreshToken: r.secret(fields["refresh_token"], "refresh_token").value,
		scopes:       strings.Fields(strings.Join(r.words(fields["scopes"], "scopes"), " ")), params: r.form(fields["params"], "params"),
	}
	implied := grantClient
	if o.username != "" {
		implied = grantPassword
	} else if o.refreshToken != "" {
		implied = grantRefresh
	}
	o.grant = cmp.Or(r.Choice(fields["grant"], "grant", []string{grantClient, grantPassword, grantRefresh}), implied)
	switch u, err := url.Parse(o.tokenURL); {
	case r.Faults() > faults:
	case err != nil || u.User != nil || !slices.Contains([]string{"http", "https"}, u.Scheme) && (u.Host != "" || !strings.HasPrefix(u.Path, "/")):
		r.Fail(cmp.Or(fields["token_url"], n), "oauth2 needs a token_url: a path on the target, or a URL without credentials")
	case o.grant == grantClient && o.clientID == "":
		r.Fail(n, "the grant %s needs a client_id", o.grant)
	case o.grant == grantPassword && o.username == "":
		r.Fail(n, "the grant %s needs a username and a password", o.grant)
	case o.grant == grantRefresh && o.refreshToken == "":
		r.Fail(n, "the grant %s needs a refresh_token", o.grant)
	}
	return o
}
