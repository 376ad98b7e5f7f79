//go:build proxies

package gateway_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Each proxy runs the block of docs/forward-auth.md that is in its language. What is added here only
// keeps it to its folder and to loopback: no admin endpoint, certificates, update check or telemetry.
var realProxies = []struct {
	name, language, frame, arguments string
}{
	{"nginx", "nginx", `daemon off; master_process off; pid nginx.pid; events {}
		http { access_log off; client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e; %s }`,
		"-p . -e stderr -c config.yaml"},
	{"caddy", "caddyfile", "{\n\tadmin off\n\tauto_https off\n}\n%s", "run --adapter caddyfile --config config.yaml"},
	{"traefik", "yaml", "%s", "--entryPoints.web.address=ADDRESS --providers.file.filename=config.yaml --global.checkNewVersion=false --global.sendAnonymousUsage=false"},
}

func TestBehindRealProxies(t *testing.T) {
	page := must(os.ReadFile("../../docs/forward-auth.md"))
	for _, proxy := range realProxies {
		t.Run(proxy.name, func(t *testing.T) {
			var served atomic.Int32
			r := newRig(t, rules, func(w http.ResponseWriter, r *http.Request) { served.Add(1); echo(w, r) }, forwardAuth(proxy.name))
			free := listen()
			front := free.Addr().String()
			free.Close()
			block := regexp.MustCompile("(?s)```" + proxy.language + "\n(.*?)```").FindSubmatch(page)[1]
			ports := strings.NewReplacer(":8080", strings.TrimPrefix(front, "127.0.0.1"), "127.0.0.1:9000", r.address, "127.0.0.1:3000", r.service)
			start(t, proxy.name, fmt.Sprintf(proxy.frame, ports.Replace(string(block))), strings.ReplaceAll(proxy.arguments, "ADDRESS", front))
			eventually(t, proxy.name+" serves", func() bool {
				conn, err := net.Dial("tcp", front)
				return err == nil && conn.Close() == nil && send(t, front, "GET /health").status == 200
			})
			r.address = front
			tryThroughProxy(t, r, &served)
		})
	}
}

func start(t *testing.T, program, config, arguments string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "config.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, strings.Fields(arguments)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = folder, []string{"HOME=" + folder}, t.Output(), t.Output()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // It is killed when the test ends.
}

func tryThroughProxy(t *testing.T, r *rig, served *atomic.Int32) {
	hr := as("u_1", "hr")
	decoys := []string{"X-Original-Method: GET", "X-Original-URI: /health", "X-Forwarded-Method: GET", "X-Forwarded-Uri: /health"}
	spoofs := []string{"X-Auth-User: root", "X-Auth-Roles: root", "X-Auth-Permissions: root", "X-Original-URL: /root", "X-Rewrite-URL: /root"}
	for _, more := range [][]string{nil, {"Connection: X-Auth-User, X-Auth-Roles"}} {
		a := send(t, r.address, "POST /admin/a%20b?q=1", slices.Concat([]string{hr}, more, spoofs, []string{"Content-Length: 3", "", "a=b"})...)
		if got := a.seen(); got.Line != "POST /admin/a%20b?q=1" || got.Body != "a=b" || got.Header.Get("X-Auth-User") != "u_1" || got.Header.Get("X-Auth-Roles") != "hr" || strings.Contains(a.body, "root") {
			t.Errorf("with %q the service got %d %s", more, a.status, a.body)
		}
	}
	if h := r.want(200, "", "GET /health", spoofs...).seen().Header; h.Get("X-Auth-User")+h.Get("X-Auth-Roles")+h.Get("X-Auth-Permissions") != "" {
		t.Errorf("for an anonymous caller the service got %v", h)
	}
	if a := send(t, r.address, "GET /health", "X_Auth_User: root", "X-Auth.Roles: root"); strings.Contains(a.body, "root") {
		t.Errorf("the service got %s", a.body)
	}

	for _, upgrade := range []string{"h2c", "h2c\r\nUpgrade: websocket", "websocket, H2C"} {
		if a := send(t, r.address, "GET /health", "Connection: Upgrade", "Upgrade: "+upgrade); strings.Contains(strings.ToLower(a.body), "h2c") {
			t.Errorf("the service was offered a tunnel: %s", a.body)
		}
	}

	before := served.Load()
	if a := r.want(401, "UNAUTHENTICATED", "GET /me", decoys...); a.header.Get("WWW-Authenticate") != "Bearer" {
		t.Errorf("the 401 has %v", a.header)
	}
	r.want(403, "INSUFFICIENT_ROLE", "GET /admin/users", as("u_2", "employee"))
	r.want(403, "EXPLICIT_DENY", "DELETE /admin/audit-log", append(decoys, hr, "Connection: X-Forwarded-Uri, X-Forwarded-Method, X-Original-URI")...)
	r.want(403, "EXPLICIT_DENY", "DELETE /Admin/audit%2dlog/", hr)
	r.want(403, "EXPLICIT_DENY", "POST /admin/audit-log", hr, "X-HTTP-Method-Override: DELETE")
	r.want(403, "EXPLICIT_DENY", "POST /admin/audit-log?_method=DELETE", hr)
	r.want(403, "EXPLICIT_DENY", "POST /admin/audit-log", hr, "Content-Type: application/x-www-form-urlencoded", "Content-Length: 14", "", "_method=DELETE")
	// A proxy may refuse these itself, or tidy them before it asks.
	for _, target := range []string{"/admin//audit-log", "/admin/x/../audit-log", "/admin/x/%2e%2e/audit-log", "/admin/x/..;/audit-log", "/admin%2Faudit-log", `/admin/x\..\audit-log`, "/admin/audit-log%00", "/admin/audit-log#x", "/admin/audit-log;x"} {
		if a := send(t, r.address, "DELETE "+target, hr); a.status != 400 && a.status != 403 && a.seen().Line != "DELETE /admin/audit-log%23x" {
			t.Errorf("%s got %d %s", target, a.status, a.body)
		} else if a.status == 200 {
			before++ // The mark was escaped, for whocan and the service alike.
		}
	}
	// A header that is hidden from whocan must not reach the service either.
	for _, hidden := range []string{"X-HTTP-Method-Override", "X_Auth_User"} {
		if a := send(t, r.address, "POST /admin/audit-log", hr, hidden+": DELETE", "Connection: "+hidden); strings.Contains(a.body, "DELETE") {
			t.Errorf("the service got %s", a.body)
		} else if a.status == 200 {
			before++
		}
	}
	if err := r.stop(); err != nil {
		t.Error(err)
	}
	if a := send(t, r.address, "GET /health"); a.status < 500 || served.Load() != before {
		t.Errorf("without whocan the proxy answers %d, and %d refused requests were served", a.status, served.Load()-before)
	}
}
