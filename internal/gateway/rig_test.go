package gateway_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/whocan-dev/whocan/internal/gateway"
	"github.com/whocan-dev/whocan/internal/token"
)

const (
	secret = "a secret of at least thirty-two bytes"
	// patience bounds waits that end at once unless something is broken.
	patience = time.Minute
	rules    = `
public: [GET /health]
authenticated: [GET /me, "* /stream"]
roles:
  employee:
    allowed_endpoints: ["GET /reports/{report_id}"]
  hr:
    allowed_endpoints: ["* /admin/*"]
    critical_deny: [DELETE /admin/audit-log]
self_only: ["GET /reports/{report_id}"]
`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sign(claims jwt.MapClaims) string {
	claims["exp"] = time.Now().Add(time.Hour).Unix()
	return "Bearer " + must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)))
}

// as is the header line of a caller.
func as(user string, roles ...string) string {
	return "Authorization: " + sign(jwt.MapClaims{"sub": user, "roles": roles})
}

// A rig is a Gateway that serves on loopback until the test ends.
type rig struct {
	*gateway.Gateway
	t                       testing.TB
	options                 gateway.Options
	address, admin, service string
	// stop gives what Serve returned.
	stop func() error

	mu   sync.Mutex
	said []string
}

// echo answers with the request that it got.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_ = json.NewEncoder(w).Encode(seen{r.Method + " " + r.RequestURI, r.Host, string(body), r.Header, r.Trailer})
}

type seen struct {
	Line, Host, Body string
	Header, Trailer  http.Header
}

func server(t testing.TB, serve http.HandlerFunc) *url.URL {
	s := httptest.NewServer(serve)
	t.Cleanup(s.Close)
	return must(url.Parse(s.URL))
}

func listen() net.Listener { return must(net.Listen("tcp", "127.0.0.1:0")) }

func newRig(t testing.TB, policy string, service http.HandlerFunc, change func(*gateway.Options)) *rig {
	r, folder := &rig{t: t}, t.TempDir()
	r.options = gateway.Options{
		PolicyFile: filepath.Join(folder, "policy.yaml"), LogFile: filepath.Join(folder, "denials.log"), Upstream: server(t, service),
		Identity: gateway.Identity{Secret: secret, Claims: token.ClaimNames{User: "sub", Roles: []string{"roles"}, Permissions: "scope"}},
		Timeouts: gateway.Timeouts{Client: patience, Upstream: patience, Lookup: patience, Stop: patience},
		Say: func(message string) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.said = append(r.said, message)
		},
	}
	if r.service = r.options.Upstream.Host; change != nil {
		change(&r.options)
	}
	r.writePolicy(policy)
	r.Gateway = must(gateway.New(r.options))
	main, admin := listen(), listen()
	r.address, r.admin = main.Addr().String(), admin.Addr().String()
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- r.Serve(ctx, main, admin) }()
	r.stop = sync.OnceValue(func() error { cancel(); return <-served })
	t.Cleanup(func() { _ = r.stop() })
	return r
}

func forwardAuth(proxy string) func(*gateway.Options) {
	return func(o *gateway.Options) { o.ForwardAuth, o.Upstream = proxy, nil }
}

func (r *rig) writePolicy(text string) {
	draft := r.options.PolicyFile + ".new"
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil || os.Rename(draft, r.options.PolicyFile) != nil {
		r.t.Error("cannot write the policy:", err)
	}
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) seen() (s seen) {
	_ = json.Unmarshal([]byte(a.body), &s) // Any other answer leaves it empty.
	return s
}

func dial(t testing.TB, address string) net.Conn {
	conn := must(net.Dial("tcp", address))
	t.Cleanup(func() { conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		t.Fatal(err)
	}
	return conn
}

// send writes a request byte for byte, since a client would tidy it. An empty line comes before a body.
func send(t testing.TB, address, line string, lines ...string) answer {
	t.Helper()
	conn := dial(t, address)
	defer conn.Close()
	fmt.Fprint(conn, strings.Join(append([]string{line + " HTTP/1.1", "Host: app.example"}, lines...), "\r\n")+"\r\n\r\n")
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// want sends a request, and checks its status and, unless that is empty, the reason in the last record.
func (r *rig) want(status int, reason, line string, lines ...string) answer {
	r.t.Helper()
	before := len(r.records())
	a := send(r.t, r.address, line, lines...)
	var reasons []string
	for _, record := range r.records()[before:] {
		reasons = append(reasons, record["reason"].(string))
	}
	if a.status != status || strings.Join(reasons, " ") != reason {
		r.t.Errorf("%s %q: got %d %v, want %d %s", line, lines, a.status, reasons, status, reason)
	}
	return a
}

func (r *rig) records() (records []map[string]any) {
	text, _ := os.ReadFile(r.options.LogFile)
	for line := range strings.Lines(string(text)) {
		var record map[string]any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			r.t.Fatalf("%q is no record: %v", line, err)
		}
		records = append(records, record)
	}
	return records
}

func (r *rig) hasSaid(text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Contains(strings.Join(r.said, "\n"), text)
}

func (r *rig) wantAdmin(path string, texts ...string) {
	r.t.Helper()
	body := send(r.t, r.admin, "GET "+path).body
	for _, text := range texts {
		if !strings.Contains(body, text) {
			r.t.Errorf("%s lacks %q:\n%s", path, text, body)
		}
	}
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
