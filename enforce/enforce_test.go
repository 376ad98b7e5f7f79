package enforce_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

const rules = `
public: [GET /health]
authenticated: [GET /me, POST /notes, "GET /mail/{address}/{folder}"]
roles:
  employee:
    allowed_endpoints: ["GET /reports/{report_id}", "GET /users/{id}"]
  hr:
    allowed_endpoints: ["* /admin/*", DELETE /notes, "POST /reset/{token}"]
    critical_deny: [DELETE /admin/audit-log]
permissions: {exports.run: [POST /exports]}
deny: ["GET /mail/{address}/{folder}"]
self_only:
  - GET /reports/{report_id}
  - {endpoint: "GET /users/{id}", claim: sub}
`

// A rig is a Guard in front of a handler that echoes the body. A caller signs in with "ID ROLE" in X-Caller.
type rig struct {
	t       testing.TB
	guard   *enforce.Guard
	log     bytes.Buffer
	errors  []error
	reached *http.Request
}

func newRig(t testing.TB, change func(*enforce.Options)) *rig {
	p, err := policy.Parse("policy.yaml", []byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t}
	options := enforce.Options{
		Identify: func(request *http.Request) (policy.Subject, error) {
			switch words := strings.Fields(request.Header.Get("X-Caller")); len(words) {
			case 0:
				return policy.Subject{}, nil
			case 1:
				return policy.Subject{ID: "ignored"}, fmt.Errorf("expired: %w", enforce.ErrInvalidToken)
			default:
				return policy.Subject{ID: words[0], Roles: words[1:]}, nil
			}
		},
		Owner: func(_ context.Context, caller policy.Subject, resource policy.Resource) (bool, error) {
			return map[string]string{"17": "u_1", "18": "u_2"}[resource.Params()["report_id"]] == caller.ID, nil
		},
		Logger:  slog.New(slog.NewJSONHandler(&r.log, nil)),
		HashKey: []byte("key"),
		OnError: func(err error) { r.errors = append(r.errors, err) },
	}
	if change != nil {
		change(&options)
	}
	r.guard = enforce.New(p, options)
	return r
}

func request(caller, line string, body io.Reader, header ...string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, body)
	r.Header.Set("X-Caller", caller)
	for i := 0; i < len(header); i += 2 {
		r.Header.Add(header[i], header[i+1])
	}
	return r
}

// send gives the answer, and the one record or nil.
func (r *rig) send(request *http.Request) (*httptest.ResponseRecorder, map[string]any) {
	r.t.Helper()
	r.log.Reset()
	r.reached = nil
	w := httptest.NewRecorder()
	r.guard.Middleware(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.reached = request
		if _, err := io.Copy(w, request.Body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	})).ServeHTTP(w, request)
	var record map[string]any
	if err := json.Unmarshal(r.log.Bytes(), &record); err != nil && r.log.Len() > 0 {
		r.t.Fatalf("the log is not one record: %s", &r.log)
	}
	return w, record
}

// wantReason sends a request, which must be allowed if the reason is empty.
func (r *rig) wantReason(reason policy.Reason, request *http.Request) *httptest.ResponseRecorder {
	r.t.Helper()
	w, record := r.send(request)
	if got, _ := record["reason"].(string); got != string(reason) || (r.reached != nil) != (reason == "") {
		r.t.Errorf("%s %s %v: the reason is %q, want %q; served: %v", request.Method, request.RequestURI, request.Header, got, reason, r.reached != nil)
	}
	return w
}

func TestEveryDenialGetsOneOfTwoAnswers(t *testing.T) {
	for _, conceal := range []bool{false, true} {
		r := newRig(t, func(o *enforce.Options) { o.Conceal = conceal })
		answers := map[string]bool{}
		for _, c := range []struct {
			caller, line string
			reason       policy.Reason
		}{
			{"", "GET /me", policy.Unauthenticated},
			{"", "GET /nothing", policy.NoRule},
			{"", "GET /health/../me", policy.BadPath},
			{"stale", "GET /me", policy.InvalidToken},
			{"u_1 employee", "GET /nothing", policy.NoRule},
			{"u_1 employee", "GET /admin/users", policy.InsufficientRole},
			{"u_1 employee", "POST /exports", policy.MissingScope},
			{"u_1 employee", "GET /reports/18", policy.NotOwner},
			{"u_1 employee", "GET /reports/404", policy.NotOwner},
			{"u_1 employee", "GET /users/u_2", policy.NotOwner},
			{"u_1 hr", "DELETE /admin/audit-log", policy.ExplicitDeny},
			{"u_1 hr", "OPTIONS *", policy.BadPath},
		} {
			w := r.wantReason(c.reason, request(c.caller, c.line, nil))
			answers[fmt.Sprint(strings.HasPrefix(c.caller, "u_"), w.Code, w.Header(), w.Body)] = true
		}
		signedIn := map[bool]string{false: `403 map[%s] {"error":"forbidden"}`, true: `404 map[%s] {"error":"not found"}`}[conceal]
		const header = "Cache-Control:[no-store] Content-Type:[application/json]"
		if diff := cmp.Diff(map[string]bool{
			"false 401 map[" + header + ` Www-Authenticate:[Bearer]] {"error":"unauthorized"}` + "\n": true,
			"true " + fmt.Sprintf(signedIn, header) + "\n":                                            true,
		}, answers); diff != "" {
			t.Errorf("answers (-want +got):\n%s", diff)
		}
	}
}

func TestAnAllowedRequestKnowsItsCaller(t *testing.T) {
	r := newRig(t, nil)
	for caller, line := range map[string]string{"u_1 employee": "GET /reports/17", "u_2 employee": "HEAD /users/u_2/", "": "GET /health", "stale": "GET /health"} {
		r.wantReason("", request(caller, line, nil))
		want, _, _ := strings.Cut(strings.TrimPrefix(caller, "stale"), " ")
		if got := enforce.Caller(r.reached.Context()).ID; got != want {
			t.Errorf("the caller %q became %q", caller, got)
		}
	}
}

func TestWhatIsMissingDenies(t *testing.T) {
	newRig(t, func(o *enforce.Options) { o.Identify = nil }).wantReason(policy.Unauthenticated, request("u_1 hr", "GET /me", nil))
	newRig(t, func(o *enforce.Options) { o.Owner = nil }).wantReason(policy.OwnerUnknown, request("u_1 employee", "GET /reports/17", nil))
	r := newRig(t, nil)
	r.guard.SetPolicy(nil)
	r.wantReason(policy.NoRule, request("", "GET /health", nil))
}

func TestACallbackThatFailsDenies(t *testing.T) {
	for _, c := range []struct {
		detail string
		fail   func(context.Context) error
	}{
		{"failed", func(context.Context) error { return errors.New("no row for ann@example.com") }},
		{"panicked", func(context.Context) error { panic("no row for ann@example.com") }},
		{"panicked", func(context.Context) error { runtime.Goexit(); return nil }},
		{"timed out", func(ctx context.Context) error { <-ctx.Done(); return nil }},
		{"timed out", func(context.Context) error { time.Sleep(time.Hour); return nil }},
	} {
		synctest.Test(t, func(t *testing.T) {
			identifying := newRig(t, func(o *enforce.Options) {
				o.Identify = func(r *http.Request) (policy.Subject, error) { return policy.Subject{ID: "u_1"}, c.fail(r.Context()) }
			})
			owning := newRig(t, func(o *enforce.Options) {
				o.Owner = func(ctx context.Context, _ policy.Subject, _ policy.Resource) (bool, error) { return true, c.fail(ctx) }
			})
			start := time.Now()
			identifying.wantReason(policy.InvalidToken, request("", "GET /health", nil))
			owning.wantReason(policy.OwnerUnknown, request("u_1 employee", "GET /reports/17", nil))
			for callback, r := range map[string]*rig{"identify": identifying, "owner": owning} {
				if log := r.log.String(); !strings.Contains(log, callback+" "+c.detail) || strings.Contains(log, "ann") || len(r.errors) != 1 {
					t.Errorf("%s %s: logged %s with the errors %v", callback, c.detail, log, r.errors)
				}
			}
			if waited := time.Since(start); waited > 10*time.Second {
				t.Errorf("the callbacks were waited on for %s", waited)
			}
			time.Sleep(2 * time.Hour) // The test's own clock, on which the callbacks end.
		})
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestALogThatFailsIsLoudAndStillDenies(t *testing.T) {
	for _, log := range []writerFunc{func([]byte) (int, error) { return 0, os.ErrClosed }, func([]byte) (int, error) { panic("full") }} {
		r := newRig(t, func(o *enforce.Options) { o.Logger = slog.New(slog.NewJSONHandler(log, nil)) })
		if w, _ := r.send(request("", "GET /me", nil)); w.Code != 401 || r.reached != nil || len(r.errors) != 1 || !errors.Is(r.errors[0], enforce.ErrLog) {
			t.Errorf("got %d, with the errors %v", w.Code, r.errors)
		}
	}
}

func TestReportOnlyLogsAndLetsThrough(t *testing.T) {
	var decisions []policy.Reason
	r := newRig(t, func(o *enforce.Options) {
		o.ReportOnly, o.OnDecision = true, func(d policy.Decision) { decisions = append(decisions, d.Reason) }
	})
	w, record := r.send(request("u_1 employee", "POST /notes", strings.NewReader("_method=DELETE")))
	if w.Body.String() != "_method=DELETE" || record["report_only"] != true || fmt.Sprint(decisions) != "[INSUFFICIENT_ROLE]" {
		t.Errorf("the handler got %q, with the record %v and the decisions %v", w.Body, record, decisions)
	}
}

func TestThePackageStandsAlone(t *testing.T) {
	list := exec.Command("go", "list", "-export", "-f", `{{join .Imports "\n"}}`, ".") // With -export, it is built.
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := list.CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("net/http")) {
		t.Fatalf("without cgo: %v: %s", err, out)
	}
	for name := range strings.FieldsSeq(string(out)) {
		if host, _, _ := strings.Cut(name, "/"); strings.Contains(host, ".") && name != "github.com/whocan-dev/whocan/policy" {
			t.Errorf("enforce imports %s", name)
		}
	}
}
