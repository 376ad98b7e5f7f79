package gateway_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/internal/gateway"
)

func TestForwardAuthReadsOnlyItsProxysHeaders(t *testing.T) {
	pairs := map[string][2]string{
		"nginx": {"X-Original-Method: ", "X-Original-URI: "}, "traefik": {"X-Forwarded-Method: ", "X-Forwarded-Uri: "}, "caddy": {"X-Forwarded-Method: ", "X-Forwarded-Uri: "},
	}
	for _, proxy := range gateway.Proxies() {
		t.Run(proxy, func(t *testing.T) {
			r := newRig(t, rules, echo, func(o *gateway.Options) { forwardAuth(proxy)(o); o.Conceal = true })
			own, described := pairs[proxy]
			var decoys []string
			for _, pair := range [][2]string{pairs["nginx"], pairs["caddy"]} {
				if pair != own {
					decoys = append(decoys, pair[0]+"GET", pair[1]+"/health")
				}
			}
			want := func(status int, reason, line string, more ...string) answer {
				t.Helper()
				if method, target, _ := strings.Cut(line, " "); described {
					line, more = "GET /health", append(more, own[0]+method, own[1]+target)
				}
				return r.want(status, reason, line, slices.Concat(decoys, more)...)
			}
			if h := want(200, "", "GET /admin/users?a=/../b", as("u_1", "hr")).header; h.Get("X-Auth-User") != "u_1" || h.Get("X-Auth-Roles") != "hr" {
				t.Errorf("the answer has %v", h)
			}
			if h := want(200, "", "GET /health", "X-Auth-User: root").header; !slices.Equal(h["X-Auth-User"], []string{""}) {
				t.Errorf("the answer for an anonymous caller has %v", h)
			}
			want(401, "UNAUTHENTICATED", "GET /me")
			want(401, "INVALID_TOKEN", "GET /health", "X_Auth-User: root")
			want(403, "EXPLICIT_DENY", "DELETE /admin/Audit%2Dlog/", as("u_1", "hr"))
			want(403, "EXPLICIT_DENY", "POST /admin/audit-log?_method=DELETE", as("u_1", "hr"))
			want(403, "EXPLICIT_DENY", "POST /admin/audit-log", as("u_1", "hr"), "Content-Type: application/x-www-form-urlencoded")
			want(200, "", "POST /admin/audit-log", as("u_1", "hr"), "Content-Type: application/json")
			want(200, "", "POST /admin/users", as("u_1", "hr"), "Content-Type: application/x-www-form-urlencoded")
			for _, path := range []string{"//admin/users", "/admin/..;/x", "/admin/a%2Fb", "/admin/audit-log#"} {
				want(403, "BAD_PATH", "DELETE "+path, as("u_1", "hr"))
			}
			if described {
				for _, target := range []string{"", "/admin/%zz", "http://user:password@h/admin/users", "/admin/x, /health"} {
					want(403, "BAD_PATH", "GET "+target, as("u_1", "hr"))
				}
				want(401, "BAD_PATH", "GET /health", own[1]+"/health")
				r.want(401, "BAD_PATH", "GET /health", append(decoys, own[1]+"/health")...)
				r.want(401, "BAD_PATH", "GET /health", decoys...)
			}
		})
	}
}

func TestForwardAuthForAServiceThatObeysAnyBody(t *testing.T) {
	r := newRig(t, rules, echo, func(o *gateway.Options) { forwardAuth("envoy")(o); o.BodyMethod = enforce.BodyMethodStrict })
	r.want(403, "EXPLICIT_DENY", "POST /admin/audit-log", as("u_1", "hr"), "Content-Type: application/json")
	r.want(200, "", "PUT /admin/audit-log", as("u_1", "hr"), "Content-Type: application/json")
}
