package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/policy"
)

// The headers that tell the service who the caller is.
const (
	userHeader        = "X-Auth-User"
	rolesHeader       = "X-Auth-Roles"
	permissionsHeader = "X-Auth-Permissions"
)

var identityHeaders = []string{userHeader, rolesHeader, permissionsHeader}

// untrusted are the headers that no client may pass to the service, as dashed spells them.
// One that ends in * stands for all that begin so.
var untrusted = []string{
	// Those in which this and other proxies name the caller.
	"x-auth-user*", "x-auth-role*", "x-auth-permissions", "x-auth-groups", "x-auth-request-*", "x-authenticated-*", "x-whocan-*",
	"x-forwarded-user", "x-forwarded-email", "x-forwarded-groups", "x-forwarded-roles", "x-forwarded-preferred-username",
	"remote-user", "remote-name", "remote-email", "remote-groups", "x-remote-user", "x-remote-group*", "x-webauth-*",
	"x-user", "x-user-id", "x-user-name", "x-user-email", "x-user-role", "x-user-roles", "x-user-groups", "x-roles",
	// Those by which some frameworks serve another path than the one that was decided.
	"x-original-url", "x-original-uri", "x-original-method", "x-rewrite-url", "x-forwarded-uri", "x-forwarded-method",
}

// forwarding are believed only of a load balancer, and only in these spellings.
var forwarding = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Forwarded-Port", "X-Forwarded-Prefix", "X-Real-Ip"}

// appendDashed spells a header's name as CGI, WSGI and PHP see it, to which X_Auth.User is X-Auth-User.
func appendDashed(out []byte, name string) []byte {
	for _, c := range []byte(name) {
		switch {
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case (c < 'a' || c > 'z') && (c < '0' || c > '9'):
			c = '-'
		}
		out = append(out, c)
	}
	return out
}

func dashed(name string) string { return string(appendDashed(nil, name)) }

// A headerFilter removes headers in every spelling.
type headerFilter struct {
	names    map[string]bool
	prefixes [][]byte
}

func newHeaderFilter(names []string) headerFilter {
	f := headerFilter{names: map[string]bool{}}
	for _, name := range names {
		if prefix, ok := strings.CutSuffix(name, "*"); ok {
			f.prefixes = append(f.prefixes, appendDashed(nil, prefix))
		} else {
			f.names[dashed(name)] = true
		}
	}
	return f
}

func (f headerFilter) strip(header http.Header) {
	var buffer [64]byte
	for name := range header {
		plain := appendDashed(buffer[:0], name)
		if f.names[string(plain)] || slices.ContainsFunc(f.prefixes, func(prefix []byte) bool { return bytes.HasPrefix(plain, prefix) }) {
			delete(header, name)
		}
	}
}

var errDisguise = errors.New("the request spells an identity header in a way that the proxy would pass on")

// disguisesIdentity reports whether a header would be taken for an identity header by the
// service, but not replaced by the proxy. Forward-auth cannot remove one, so it refuses.
func disguisesIdentity(header http.Header) bool {
	for name := range header {
		for _, own := range identityHeaders {
			if len(name) == len(own) && name != own && dashed(name) == dashed(own) {
				return true
			}
		}
	}
	return false
}

// identityValues are in the order of identityHeaders.
func identityValues(caller policy.Subject) [3]string {
	return [3]string{headerList(caller.ID), headerList(caller.Roles...), headerList(caller.Permissions...)}
}

// headerList joins names with commas. It percent-encodes whatever could split, end or pad one.
func headerList(names ...string) string {
	var b strings.Builder
	for i, name := range names {
		if b.Grow(len(name) + 1); i > 0 {
			b.WriteByte(',')
		}
		for _, c := range []byte(name) {
			if c <= ' ' || c > '~' || c == ',' || c == '%' {
				fmt.Fprintf(&b, "%%%02X", c)
			} else {
				b.WriteByte(c)
			}
		}
	}
	return b.String()
}
