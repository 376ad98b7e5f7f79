package gateway_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"
	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/gateway"
)

func TestTheProxyPassesOnlyWhatIsAllowed(t *testing.T) {
	r := newRig(t, rules, echo, func(o *gateway.Options) { o.Conceal = true })
	got := r.want(200, "", "POST /admin/a%20b/%41?x=1;y=%zz", as("u_1", "hr"), "Content-Length: 3", "", "a=b").seen()
	if got.Line != "POST /admin/a%20b/A?x=1;y=%zz" || got.Host != "app.example" || got.Body != "a=b" {
		t.Errorf("the service got %+v", got)
	}
	r.want(200, "", "GET /health", "Authorization: Bearer stale")
	r.want(401, "INVALID_TOKEN", "GET /me", "Authorization: Bearer stale")
	r.want(401, "NO_RULE", "GET /metrics")
	r.want(404, "BAD_PATH", "OPTIONS *", as("u_1", "hr"))
	r.want(404, "BAD_PATH", "DELETE /admin/x/..;/audit-log", as("u_1", "hr"))
	r.want(404, "EXPLICIT_DENY", "POST /admin/audit-log", as("u_1", "hr"), "X_HTTP_Method_Override: DELETE")
	r.want(404, "EXPLICIT_DENY", "POST /admin/audit-log", as("u_1", "hr"), "Transfer-Encoding: chunked", "", "e", "_method=DELETE", "0")
	r.want(404, "EXPLICIT_DENY", "POST /admin/audit-log", as("u_1", "hr"), "Content-Type: text/plain", "Connection: Content-Type", "Content-Length: 14", "", "_method=DELETE")
	r.want(404, "OWNER_UNKNOWN", "GET /reports/17", as("u_1", "employee"))

	record := r.records()[0]
	if keys := fmt.Sprint(slices.Sorted(maps.Keys(record))); keys != "[action event method policy reason request_id resource_id roles time user_id]" || !strings.HasSuffix(record["time"].(string), "Z") {
		t.Errorf("the record is %v", record)
	}
	r.wantAdmin("/metrics", "whocan_allowed_total 2", `whocan_denied_total{reason="BAD_PATH"} 2`, fmt.Sprintf(`whocan_policy_info{policy=%q} 1`, record["policy"]))
	r.wantAdmin("/healthz", `"status":"ok"`)
	if !r.hasSaid("token is malformed") || !r.hasSaid("no --owner-url") {
		t.Errorf("the operator was told only %q", r.said)
	}
}

func TestTheServiceHearsOfTheCallerOnlyFromTheProxy(t *testing.T) {
	r := newRig(t, rules, echo, func(o *gateway.Options) { o.StripHeaders = []string{"X-Tenant*"} })
	spoofed := []string{
		"X-Auth-User: root", "x_auth_user: root", "X-Auth.Roles: hr", "X-AUTH_PERMISSIONS: all", "Remote_User: root", "X-Forwarded-User: root", "X_Tenant_Id: 1",
		"X-Original-URL: /admin", "X_Rewrite_Url: /admin", "X-Forwarded-For: 192.0.2.1", "X_Forwarded_For: 192.0.2.1", "X-Real-IP: 192.0.2.1",
		"Connection: X-Auth-User, X-Auth-Roles, X-Forwarded-For, Upgrade, HTTP2-Settings", "Upgrade: h2c", "X-Auth-Token: kept",
		"Trailer: X-Auth-User", "Transfer-Encoding: chunked", "", "1", "x", "0", "X-Auth-User: root",
	}
	want := http.Header{"X-Auth-Token": {"kept"}, "X-Forwarded-For": {"127.0.0.1"}, "X-Forwarded-Host": {"app.example"}, "X-Forwarded-Proto": {"http"}}
	if got := r.want(200, "", "GET /health", spoofed...).seen(); !cmp.Equal(want, got.Header) || len(got.Trailer) > 0 {
		t.Errorf("for an anonymous caller the service got %+v", got)
	}
	bearer := sign(jwt.MapClaims{"sub": "zoë\r\nX: y", "roles": []string{"a,hr", "b"}, "scope": "c d"})
	maps.Copy(want, http.Header{"Authorization": {bearer}, "X-Auth-User": {"zo%C3%AB%0D%0AX:%20y"}, "X-Auth-Roles": {"a%2Chr,b"}, "X-Auth-Permissions": {"c,d"}})
	if diff := cmp.Diff(want, r.want(200, "", "GET /me", append([]string{"Authorization: " + bearer}, spoofed...)...).seen().Header); diff != "" {
		t.Errorf("headers (-want +got):\n%s", diff)
	}

	r = newRig(t, rules, echo, func(o *gateway.Options) { o.TrustForwarded = true })
	got := r.want(200, "", "GET /health", "X-Forwarded-For: 192.0.2.1", "X-Forwarded-Proto: https", "X_Forwarded_Proto: ftp").seen().Header
	if fmt.Sprint(got) != "map[X-Forwarded-For:[192.0.2.1, 127.0.0.1] X-Forwarded-Host:[app.example] X-Forwarded-Proto:[https]]" {
		t.Errorf("behind a load balancer the service got %v", got)
	}
}

func TestTheOwnerIsAsked(t *testing.T) {
	owners := server(t, func(w http.ResponseWriter, r *http.Request) {
		var question struct {
			User, Action string
			Params       map[string]json.Number
		}
		if json.NewDecoder(r.Body).Decode(&question) != nil || r.Method != http.MethodPost || question.User != "u_1" || question.Action != "GET /reports/{report_id}" {
			t.Errorf("the question is %+v", question)
		}
		w.Header().Set("Location", "/")
		w.WriteHeader(int(must(question.Params["report_id"].Int64())))
	})
	r := newRig(t, rules, echo, func(o *gateway.Options) { o.OwnerURL = owners })
	r.want(200, "", "GET /reports/200", as("u_1", "employee"))
	for status, reason := range map[string]string{"403": "NOT_OWNER", "404": "NOT_OWNER", "204": "OWNER_UNKNOWN", "307": "OWNER_UNKNOWN", "500": "OWNER_UNKNOWN"} {
		r.want(403, reason, "GET /reports/"+status, as("u_1", "employee"))
	}
	r.wantAdmin("/metrics", `whocan_errors_total{kind="lookup"} 3`)
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestNothingIsWaitedForWithoutEnd(t *testing.T) {
	const brief = 50 * time.Millisecond
	r := newRig(t, rules, hang, func(o *gateway.Options) {
		o.OwnerURL, o.Timeouts.Lookup, o.Timeouts.Upstream = o.Upstream, brief, brief
	})
	r.want(504, "", "GET /health")
	r.want(403, "OWNER_UNKNOWN", "GET /reports/17", as("u_1", "employee"))
	r = newRig(t, rules, hang, func(o *gateway.Options) { o.Identity.URL, o.Timeouts.Lookup = o.Upstream, brief })
	r.want(401, "INVALID_TOKEN", "GET /health", "Cookie: s=1")

	r = newRig(t, rules, hang, func(o *gateway.Options) { o.Timeouts.Client = brief })
	for _, unfinished := range []string{
		"GET /health HTTP/1.1\r\nHost:",
		"PUT /nothing HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\nhalf",
		"PUT /stream HTTP/1.1\r\nHost: h\r\n" + as("u_1") + "\r\nContent-Length: 9\r\n\r\nhalf",
		"POST /stream HTTP/1.1\r\nHost: h\r\n" + as("u_1") + "\r\nContent-Length: 9\r\n\r\nhalf",
		"PUT /stream HTTP/1.1\r\nHost: h\r\n" + as("u_1") + "\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
	} {
		conn := dial(t, r.address)
		fmt.Fprint(conn, unfinished)
		if _, err := io.ReadAll(conn); err != nil {
			t.Errorf("after %q the connection stayed open: %v", unfinished, err)
		}
	}
}

func TestAClientThatDoesNotReadIsDropped(t *testing.T) {
	dropped := make(chan struct{})
	r := newRig(t, rules, func(w http.ResponseWriter, _ *http.Request) {
		defer close(dropped)
		for chunk, err := make([]byte, 1<<16), error(nil); err == nil; {
			_, err = w.Write(chunk)
		}
	}, func(o *gateway.Options) { o.Timeouts.Client = time.Second })
	fmt.Fprint(dial(t, r.address), "GET /health HTTP/1.1\r\nHost: h\r\n\r\n")
	select {
	case <-dropped:
	case <-time.After(patience):
		t.Error("the service's answer is still held up")
	}
}

func TestAnUpstreamThatMisbehavesGives502(t *testing.T) {
	r := newRig(t, rules, func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		if r.URL.Path == "/me" {
			fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n")
		}
	}, nil)
	r.want(502, "", "GET /health")
	r.want(502, "", "GET /me", as("u_1"), "Connection: Upgrade", "Upgrade: h2c")
	r.wantAdmin("/metrics", `whocan_errors_total{kind="upstream"} 2`)
}

// Each line is sent only when the one before has come back, so any buffering would stop the exchange.
func TestBodiesStreamBothWays(t *testing.T) {
	r := newRig(t, rules, func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		for lines := bufio.NewScanner(r.Body); lines.Scan(); _ = control.Flush() {
			fmt.Fprintln(w, lines.Text())
		}
	}, nil)
	conn := dial(t, r.address)
	fmt.Fprint(conn, "POST /stream HTTP/1.1\r\nHost: h\r\n"+as("u_1")+"\r\nContent-Type: application/x-ndjson\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n0\n\r\n")
	response := must(http.ReadResponse(bufio.NewReader(conn), nil)) //nolint:bodyclose // The connection is closed instead.
	lines := bufio.NewScanner(response.Body)
	for i := range 3 {
		if !lines.Scan() || lines.Text() != fmt.Sprint(i) {
			t.Fatalf("line %d is %q: %v", i, lines.Text(), lines.Err())
		}
		fmt.Fprintf(conn, "2\r\n%d\n\r\n", i+1)
	}
}

func echoSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // The other end has gone.
	for {
		kind, message, err := socket.Read(r.Context())
		if err != nil || socket.Write(r.Context(), kind, []byte(r.Header.Get("X-Auth-User")+": "+string(message))) != nil {
			return
		}
	}
}

func TestAWebSocketIsDecidedAndEndsWithTheProxy(t *testing.T) {
	r := newRig(t, rules, echoSocket, nil)
	r.want(401, "UNAUTHENTICATED", "GET /stream", "Connection: Upgrade", "Upgrade: websocket")
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {sign(jwt.MapClaims{"sub": "u_1"})}, "Origin": {"http://" + r.address}}}
	socket, _, err := websocket.Dial(t.Context(), "ws://"+r.address+"/stream", options) //nolint:bodyclose // The socket owns it.
	if err != nil {
		t.Fatal(err)
	}
	for _, message := range []string{"one", "two"} {
		err := socket.Write(t.Context(), websocket.MessageText, []byte(message))
		if _, got, _ := socket.Read(t.Context()); err != nil || string(got) != "u_1: "+message {
			t.Fatalf("%q came back as %q: %v", message, got, err)
		}
	}
	if err := r.stop(); err != nil {
		t.Error(err)
	}
	if _, _, err := socket.Read(t.Context()); err == nil {
		t.Error("the socket outlived the proxy")
	}
}
