package identity

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

const (
	version = "1"
	maxSize = 32 << 20
)

// A reader fills a File from the nodes of its document.
type reader struct {
	document.Decoder
	getenv func(string) string
	file   *File
}

// Load reads an identities file. Each ${NAME} in a value is what getenv gives.
func Load(name string, getenv func(string) string) (*File, error) {
	data, err := document.ReadFile(name, maxSize)
	if err != nil {
		return nil, err
	}
	return Parse(name, data, getenv)
}

// Parse is Load for a file that has been read. Uploads are found from the file's folder.
func Parse(name string, data []byte, getenv func(string) string) (*File, error) {
	r := reader{document.Decoder{File: name}, getenv, &File{Secrets: &remote.Secrets{}}}
	if root := r.Parse(document.Text(data)); r.Faults() == 0 && r.Version(root, version) {
		r.read(root)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return r.file, nil
}

func (r *reader) read(root *document.Node) {
	fields := r.Fields(root, "an identities file", "version", "identities", "params", "skip", "last", "requests",
		"denied_when", "allowed_when", "sign_in_page", "headers", "cookies", "csrf", "$schema")
	if fields["identities"] == nil && r.Faults() == 0 {
		r.Fail(root, `the file has no identities; write "identities: []" to try only the anonymous caller`)
	}
	f := r.file
	// What stands at the top of the file is sent by every caller.
	common := Identity{
		Name: Anonymous, secrets: f.Secrets,
		headers: r.headers(fields["headers"]), cookies: r.cookies(fields["cookies"]), csrf: r.csrf(fields["csrf"], nil),
	}
	f.Identities = []*Identity{&common}
	lines := map[string]int{}
	for _, n := range fields["identities"].Each() {
		id := r.identity(n, common)
		if line, taken := lines[id.Name]; taken && id.Name != "" {
			r.Fail(n, "the name %q is also used on line %d", id.Name, line)
		}
		if lines[id.Name] = n.Line; !id.IsAnonymous() {
			f.Identities = append(f.Identities, id)
		}
		if id.login != nil && id.login.payload.JSON == nil && id.login.payload.Form != nil {
			page := id.login.Call
			if id.csrf != nil {
				page = id.csrf.page
			}
			f.SignInPages = append(f.SignInPages, page.Path)
		}
	}
	for _, n := range r.List(fields["sign_in_page"], "sign_in_page") {
		f.SignInPages = append(f.SignInPages, r.call(n, "GET").Path)
	}
	slices.Sort(f.SignInPages)
	f.SignInPages = slices.Compact(f.SignInPages)
	f.Params = r.values(fields["params"], "params")
	f.Skip, f.Last = r.patterns(fields["skip"], "skip"), r.patterns(fields["last"], "last")
	for _, e := range r.Entries(fields["requests"], "requests") {
		payload := r.payload(e.Value, r.Fields(e.Value, "a request", payloadKeys...))
		for _, pattern := range r.patterns(e.Key, "requests") {
			f.Requests = append(f.Requests, Request{pattern, payload})
		}
	}
	slices.SortStableFunc(f.Requests, func(a, b Request) int { return a.Pattern.Compare(b.Pattern) })
	f.DeniedWhen, f.AllowedWhen = r.matchers(fields["denied_when"], "denied_when"), r.matchers(fields["allowed_when"], "allowed_when")
}

func (r *reader) identity(n *document.Node, common Identity) *Identity {
	faults := r.Faults()
	fields := r.Fields(n, "an identity", "name", "role", "roles", "permissions", "headers", "cookies", "basic", "login", "oauth2", "owns", "check")
	id := &Identity{secrets: common.secrets, csrf: common.csrf}
	if r.Faults() > faults {
		return id // A misspelt key would be reported again as a missing one.
	}
	if id.Name = r.text(fields["name"], "name"); id.Name == "" {
		r.Fail(n, "an identity needs a name")
	}
	id.Roles = append(r.words(fields["role"], "role"), r.words(fields["roles"], "roles")...)
	id.Permissions, id.Owns = r.words(fields["permissions"], "permissions"), r.values(fields["owns"], "owns")
	if !fields["check"].Empty() {
		id.Check = new(r.call(fields["check"], "GET"))
	}
	if id.IsAnonymous() {
		if len(fields) > 1 {
			r.Fail(n, "%q is the caller who is not signed in, and is always added; what every caller must send goes under headers or cookies at the top of the file", Anonymous)
		}
		return id
	}
	headers, cookies := r.headers(fields["headers"]), r.cookies(fields["cookies"])
	id.headers, id.cookies = slices.Concat(common.headers, headers), slices.Concat(common.cookies, cookies)
	id.basic, id.oauth = r.basic(fields["basic"]), r.oauth(fields["oauth2"])
	r.login(fields["login"], id)
	switch {
	case id.oauth != nil && (id.login != nil || id.basic != nil):
		r.Fail(fields["oauth2"], "oauth2 cannot be combined with login or basic")
	case r.Faults() == faults && len(headers)+len(cookies) == 0 && id.basic == nil && id.login == nil && id.oauth == nil:
		r.Fail(n, "%s has no way to sign in; give it headers, cookies, basic, login or oauth2", id.Name)
	}
	return id
}

var variable = lazyregexp.New(`\$?\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// expand fills in ${NAME} and ${NAME:-default}; $${ stands for ${. The value of a
// variable is a secret if it is part of a credential, or if its name suggests one.
func (r *reader) expand(n *document.Node, credential bool) string {
	return variable().ReplaceAllStringFunc(n.Text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		m := variable().FindStringSubmatch(reference)
		// A secret that was read from a file often keeps its line end.
		value := cmp.Or(strings.TrimRight(r.getenv(m[1]), "\r\n"), strings.TrimPrefix(m[2], ":-"))
		if value == "" && m[2] == "" {
			r.Fail(n, "the environment variable %s is not set, or is empty", m[1])
			return "unset"
		}
		if credential || remote.NamesSecret(m[1]) {
			r.file.Secrets.Add(value)
		}
		return value
	})
}

func (r *reader) text(n *document.Node, what string) string {
	if r.Text(n, what) == "" {
		return ""
	}
	return strings.TrimSpace(r.expand(n, false))
}

func (r *reader) words(n *document.Node, what string) []string {
	var words []string
	for _, word := range r.Words(n, what) {
		words = append(words, r.text(word, what))
	}
	return words
}

// values leaves out a key that has none, as a skeleton's keys do until they are filled in.
func (r *reader) values(n *document.Node, what string) []Values {
	var all []Values
	for _, e := range r.Entries(n, what) {
		v := Values{Key: strings.TrimSpace(e.Key.Text)}
		if strings.HasPrefix(v.Key, "/") {
			prefix, err := policy.ParsePattern("* " + v.Key)
			if err != nil {
				r.Fail(e.Key, "%v", err)
			}
			v.Prefix = &prefix
		} else if v.Key = strings.Trim(v.Key, "{}<>:"); strings.Contains(v.Key, "/") {
			r.Fail(e.Key, `a key of %s is a parameter's name or the start of a route, like "/users/{id}", with no method`, what)
		}
		for _, item := range r.List(e.Value, e.Key.Text) {
			v.List = append(v.List, r.text(item, what))
		}
		if len(v.List) > 0 {
			all = append(all, v)
		}
	}
	return all
}

func (r *reader) patterns(n *document.Node, what string) []policy.Pattern {
	var patterns []policy.Pattern
	for _, item := range r.List(n, what) {
		if pattern, err := policy.ParsePattern(item.Text); err != nil {
			r.Fail(item, "%v", err)
		} else {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

var methodFirst = lazyregexp.New(`^([A-Za-z]+)(?:\s*:\s*|\s+)(/.*)$`)

// call reads "POST /login?next=1". A path that stands alone has the usual method.
func (r *reader) call(n *document.Node, usual string) Call {
	method, path := usual, r.text(n, "a request")
	if m := methodFirst().FindStringSubmatch(path); m != nil {
		method, path = strings.ToUpper(m[1]), m[2]
	}
	u, err := url.Parse(path)
	_, unknown := policy.ParsePattern(method + " /")
	if err != nil || unknown != nil || u.Host != "" || !strings.HasPrefix(path, "/") || strings.ContainsAny(path, "{}") {
		r.Fail(n, `expected a request to the target, like "%s /path", with no host and no {parameters}`, usual)
		return Call{}
	}
	return Call{method, u.EscapedPath(), u.Query()}
}
