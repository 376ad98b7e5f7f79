package gateway

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/enforce"
)

// A dialect names the headers in which a proxy describes the client's request. A proxy overwrites
// its own and relays the others', so no other is ever read. Without them, the request line is the client's.
type dialect struct{ method, target string }

var dialects = map[string]dialect{
	"nginx":   {"X-Original-Method", "X-Original-Uri"},
	"traefik": {"X-Forwarded-Method", "X-Forwarded-Uri"},
	"caddy":   {"X-Forwarded-Method", "X-Forwarded-Uri"},
	"envoy":   {},
}

// Proxies lists those whose forward-auth requests are understood.
func Proxies() []string { return slices.Sorted(maps.Keys(dialects)) }

// forwardAuth has the guard decide the request that a proxy describes.
func (g *Gateway) forwardAuth() http.Handler {
	d := dialects[g.options.ForwardAuth]
	decide := g.guard.Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Empty values are sent too, since some proxies keep the client's header if the answer lacks it.
		for i, value := range identityValues(enforce.Caller(r.Context())) {
			w.Header()[identityHeaders[i]] = []string{value}
		}
		w.WriteHeader(http.StatusOK)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		original := *r
		if d.target != "" {
			methods, targets := r.Header[d.method], r.Header[d.target]
			if len(methods) == 1 && len(targets) == 1 && methods[0] != "" && !strings.ContainsAny(methods[0], ", \t") {
				original.Method, original.URL = methods[0], parseTarget(targets[0])
			} else {
				g.notices.sayRarely("dialect", "error: a request from %s must have one %s and one %s header", g.options.ForwardAuth, d.method, d.target)
				original.URL = &url.URL{} // The empty path is refused.
			}
		}
		// The proxy keeps the body. Only a form is taken to hide a method, unless the operator knows better.
		original.Body, original.ContentLength = http.NoBody, 0
		kind := strings.ToLower(strings.Join(r.Header["Content-Type"], ","))
		if g.options.BodyMethod == enforce.BodyMethodStrict || strings.Contains(kind, "urlencoded") || strings.Contains(kind, "multipart/") {
			original.Body, original.ContentLength = io.NopCloser(unseenBody{}), -1
		}
		decide.ServeHTTP(w, &original)
	})
}

// parseTarget reads a path and query. One that is malformed is kept as it came, to be refused and logged.
func parseTarget(target string) *url.URL {
	if u, err := url.ParseRequestURI(target); err == nil && strings.HasPrefix(target, "/") {
		return u
	}
	path, _, _ := strings.Cut(target, "?")
	if !strings.HasPrefix(path, "/") {
		return &url.URL{} // A whole URL may hold a password.
	}
	return &url.URL{RawPath: path}
}

type unseenBody struct{}

func (unseenBody) Read([]byte) (int, error) { return 0, errors.New("the proxy does not send the body") }
