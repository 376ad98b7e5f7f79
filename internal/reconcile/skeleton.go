package reconcile

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/policy"
)

const skeletonHeader = `# The callers that "whocan verify" tries; an anonymous one is always added. Give each a test
# account that holds just what is listed. Keep secrets in environment variables.
version: 1
identities:
`

const skeletonHelp = `    # Or sign in by one of:
    # basic: {username: member, password: "${MEMBER_PASSWORD}"}
    # cookies: {session: "${MEMBER_SESSION}"}
    # login: {request: POST /login, form: {username: member, password: "${MEMBER_PASSWORD}"}, csrf: true}
    # login: {request: POST /login, json: {username: member, password: "${MEMBER_PASSWORD}"}, token: access_token}
    # oauth2: {token_url: "${TOKEN_URL}", client_id: member, client_secret: "${MEMBER_SECRET}"}`

var (
	notInVariable = lazyregexp.New(`[^A-Za-z0-9]+`)
	aboutCaller   = lazyregexp.New(`(?i)/(me|self|whoami|account|profile|session|current[-_/]?user)/?$`)
)

// Skeleton writes an identities file with two plain members, so that each can ask for the
// other's resources, and with a caller for each role and permission in the code.
func Skeleton(endpoints []matrix.Endpoint) string {
	entries := entriesOf(routesOf(endpoints))
	check := checkFor(entries)
	owned, shared := parameterKeys(entries)
	var s sheet
	s.WriteString(skeletonHeader)
	taken := map[string]bool{"anonymous": true}
	identity := func(label string, roles, permissions []string) {
		label = strings.Trim(strings.ToLower(notInVariable().ReplaceAllString(label, "_")), "_")
		for base, n := label, 2; taken[label] || label == "" || label[0] <= '9'; n++ {
			label = fmt.Sprintf("caller_%s%d", base, n)
		}
		taken[label] = true
		s.line("  - name: " + name(label))
		s.names("roles", roles)
		s.names("permissions", permissions)
		s.line(fmt.Sprintf(`    headers: {Authorization: "Bearer ${%s_TOKEN}"}`, strings.ToUpper(label)))
		if label == "member" {
			s.line(skeletonHelp)
		}
		if check != "" {
			s.line("    check: "+check, "must answer 2xx before and after the run")
		}
	}
	for _, member := range []string{"member", "other_member"} {
		if identity(member, nil, nil); len(owned) > 0 {
			s.line("    owns:", "this account's own resources; a delete uses up one value")
		}
		for _, key := range owned {
			s.line("      " + key + ": []")
		}
	}
	for _, caller := range callersFor(entries) {
		identity(strings.Join(slices.Concat(caller.Roles, caller.Permissions), "_"), caller.Roles, caller.Permissions)
	}
	if len(shared) > 0 {
		s.line("\n# A value for each parameter that nobody owns. An endpoint that lacks one is skipped.\nparams:")
	}
	for _, key := range shared {
		s.line("  " + key + ":")
	}
	s.line(`
# Endpoints that must never be sent.
skip: []

# Bodies that get writes past validation, unless --endpoints has them.
# requests:
#   POST /items: {json: {name: "item {{case}}"}}`)
	return s.String()
}

// checkFor picks a read that any signed-in caller may make, and whose name says that it is about the caller.
func checkFor(entries []*entry) string {
	for _, e := range entries {
		reads := e.pattern.Method == http.MethodGet || e.pattern.Method == policy.AnyMethod
		if reads && kindFor(e.admits) == policy.KindAuthenticated && len(e.pattern.Params()) == 0 && aboutCaller().MatchString(e.pattern.Route) {
			check := e.pattern
			check.Method = "GET"
			return endpoint(check)
		}
	}
	return ""
}

// callersFor gives each role and permission a caller, and adds one for each endpoint that none of those can call.
func callersFor(entries []*entry) []policy.Subject {
	roles, permissions := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		for _, role := range e.admits.Roles() {
			roles[role] = true
		}
		for _, permission := range e.admits.Permissions() {
			permissions[permission] = true
		}
	}
	var callers []policy.Subject
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		callers = append(callers, policy.Subject{Roles: []string{role}})
	}
	for _, permission := range slices.Sorted(maps.Keys(permissions)) {
		callers = append(callers, policy.Subject{Permissions: []string{permission}})
	}
	for _, e := range entries {
		if kindFor(e.admits) == policy.KindRequire && !slices.ContainsFunc(callers, func(c policy.Subject) bool { return admitted(e.admits, c) }) {
			callers = append(callers, conditionOf(e.admits).LeastCallers()[0])
		}
	}
	return callers
}

// parameterKeys names each parameter as owns and params do: by its name or, where
// several prefixes share the name, by its prefix. Those that the code ties to an owner come apart.
func parameterKeys(entries []*entry) (owned, shared []string) {
	prefixes, isOwned := map[string]map[string]string{}, map[string]bool{}
	for _, e := range entries {
		segments := strings.Split(e.pattern.Route, "/")
		for _, p := range e.pattern.Params() {
			if prefixes[p.Name] == nil {
				prefixes[p.Name] = map[string]string{}
			}
			prefixes[p.Name][p.Prefix] = strings.Join(segments[:p.Segment+2], "/")
			isOwned[p.Prefix] = isOwned[p.Prefix] || e.checksOwner()
		}
	}
	seen := map[string]bool{}
	for _, param := range slices.Sorted(maps.Keys(prefixes)) {
		for _, prefix := range slices.Sorted(maps.Keys(prefixes[param])) {
			key, id := name(param), param
			// A prefix cannot name one of several parameters in its last segment.
			if last := prefix[strings.LastIndexByte(prefix, '/'):]; len(prefixes[param]) > 1 && strings.Count(last, "{}") < 2 {
				key, id = strconv.Quote(prefixes[param][prefix]), prefix
			}
			switch {
			case seen[id] || param == "*":
			case isOwned[prefix]:
				owned = append(owned, key)
			default:
				shared = append(shared, key)
			}
			seen[id] = true
		}
	}
	return owned, shared
}
