package enforce_test

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

func TestNoSpellingGetsRoundACriticalDeny(t *testing.T) {
	r := newRig(t, nil)
	r.wantReason("", request("u_1 hr", "DELETE /admin/audit-logs", nil))
	for reason, targets := range map[policy.Reason][]string{
		policy.ExplicitDeny: {
			"/admin/audit-log/", "/admin/AUDIT-Log", "/%61dmin/audit%2dlog", "/admin/aud%C4%B1t-log", "/admin/%20audit-log%20/", "/admin/audit-log?x=/",
			"http://other.example/admin/audit-log",
		},
		policy.BadPath: {
			"/admin//audit-log", "/admin/./audit-log", "/admin/x/../audit-log", "/admin/x/%2e%2E/audit-log", "/admin/x/..;/audit-log", "/admin/audit-log;v=1",
			"/admin%2Faudit-log", `/admin/x%2F"`, `/admin\audit-log`, "/admin/audit-log%00", "/admin/audit-log%0a", "/admin/audit-log#x", "/admin/%2561udit-log",
			"/admin/%C0%AFaudit-log", "/admin/audit-log//", "mailto:admin",
		},
	} {
		for _, target := range targets {
			r.wantReason(reason, request("u_1 hr", "DELETE "+target, nil))
		}
	}
	r.wantReason(policy.ExplicitDeny, request("u_1 hr", "delete /admin/audit-log", nil))
}

func TestTheRouterGetsThePathThatWasDecided(t *testing.T) {
	r := newRig(t, nil)
	for sent, want := range map[string]string{"/%6De": "/me", "/admin/%41%40%20%c3%a9%2B": "/admin/A%40%20%c3%a9%2B"} {
		if r.wantReason("", request("u_1 hr", "GET "+sent, nil)); r.reached.URL.EscapedPath() != want {
			t.Errorf("%s became %s", sent, r.reached.URL.EscapedPath())
		}
	}
}

func TestAnOverrideInTheHeadIsDecidedToo(t *testing.T) {
	r := newRig(t, nil)
	for _, name := range []string{"X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override", "x_http_method_override", "X.Method-Override"} {
		r.wantReason(policy.ExplicitDeny, request("u_1 hr", "POST /admin/audit-log", nil, name, "PUT", name, "patch, delete"))
		r.wantReason(policy.InsufficientRole, request("u_1 employee", "POST /notes", nil, name, "DELETE"))
		r.wantReason("", request("u_1 hr", "POST /notes", nil, name, "DELETE"))
		r.wantReason(policy.ExplicitDeny, request("u_1 hr", "DELETE /admin/audit-log", nil, name, "GET"))
	}
	for _, query := range []string{"_method=DELETE", "a=%zz;%5Fmethod=d%65lete", "_method=GET&_method[]=DELETE", "+.method%00x=DELETE", "[_METHOD]=DELETE"} {
		r.wantReason(policy.ExplicitDeny, request("u_1 hr", "GET /admin/audit-log?"+query, nil))
	}
	r.wantReason("", request("u_1 hr", "POST /admin/audit-log?payment_method=delete&method=DELETE&_method=sum", nil))
}

const (
	formType  = "application/x-www-form-urlencoded"
	partsType = "multipart/form-data; boundary=--FormBoundary7"
)

func parts(disposition, value string) string {
	return "----FormBoundary7\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a b.txt\"\r\nContent-Type: text/plain\r\n\r\n_method=PUT\r\n" +
		"----FormBoundary7\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + value + "\r\n----FormBoundary7--\r\n"
}

func TestAnOverrideInTheBodyIsDecidedToo(t *testing.T) {
	const clean, named, unsearchable = "clean", "named", "unsearchable"
	for _, c := range []struct{ is, kind, body string }{
		{clean, formType, "title=_method%3DDELETE&payment_method=delete"},
		{clean, partsType, parts(`name="commit"`, "Delete")},
		{clean, "application/json", `{"note": {"_method": "DELETE"}}`},
		{clean, "application/json", `["_method"]`},
		{clean, "text/plain", "_method=DELETE"},
		{named, formType + "; charset=UTF-8", "a=1&_method=delete"},
		{named, "", "_method=DELETE"},
		{named, partsType, parts(`name="_method"`, "DELETE")},
		{named, "application/vnd.api+json", `{"\u005fmethod": "D\u0045LETE"}`},
		{unsearchable, formType, strings.Repeat("a", 2<<20) + "&_method=DELETE"},
		{unsearchable, formType + "; charset=ibm037", "m"},
		{unsearchable, partsType, parts("name=\"_me\r\nthod\"", "DELETE")},
		{unsearchable, partsType, parts(`name*=UTF-8''%5Fmethod`, "DELETE")},
		{unsearchable, "multipart/form-data; xboundary=other; boundary=--FormBoundary7", parts(`name="a"`, "b")},
		{unsearchable, "application/json", `{"_method": "DELETE",}`},
	} {
		for mode, want := range map[enforce.BodyMethod]struct{ explicit, ungranted bool }{
			enforce.BodyMethodCheck:  {c.is != clean, c.is == named},
			enforce.BodyMethodStrict: {c.is != clean, c.is != clean},
			enforce.BodyMethodIgnore: {},
		} {
			r := newRig(t, func(o *enforce.Options) { o.BodyMethod = mode })
			post := func(refused bool, reason policy.Reason, caller, target string, body io.Reader) {
				if !refused {
					reason = ""
				}
				if w := r.wantReason(reason, request(caller, "POST "+target, body, "Content-Type", c.kind)); !refused && w.Body.String() != c.body {
					t.Errorf("the handler got %d bytes of %d", w.Body.Len(), len(c.body))
				}
			}
			post(want.explicit, policy.ExplicitDeny, "u_1 hr", "/admin/audit-log", strings.NewReader(c.body))
			post(want.explicit, policy.ExplicitDeny, "u_1 hr", "/admin/audit-log", iotest.HalfReader(strings.NewReader(c.body)))
			post(want.ungranted, policy.InsufficientRole, "u_1 employee", "/notes", strings.NewReader(c.body))
			post(false, "", "u_1 hr", "/admin/users", strings.NewReader(c.body))
		}
	}
	r := newRig(t, nil)
	r.wantReason(policy.ExplicitDeny, request("u_1 hr", "POST /admin/audit-log", strings.NewReader("x"), "Content-Encoding", "gzip"))
	broken := request("u_1 hr", "POST /notes", nil)
	broken.Body, broken.ContentLength = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF)), 10
	if w := r.wantReason("", broken); w.Code != http.StatusBadRequest {
		t.Error("a body that broke off seemed whole to the handler")
	}
}

// leniently reads a target as the most forgiving servers do, all at once.
func leniently(target string) string {
	target, _, _ = strings.Cut(target, "?")
	target, _, _ = strings.Cut(target, "#")
	for range 3 {
		if plain, err := url.PathUnescape(target); err == nil {
			target = plain
		}
	}
	target, _, _ = strings.Cut(target, "\x00")
	segments := strings.Split(strings.ReplaceAll(target, `\`, "/"), "/")
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		segments[i] = strings.TrimFunc(segment, func(r rune) bool { return r <= ' ' })
	}
	return strings.ToLower(strings.ToUpper(path.Clean(strings.Join(segments, "/"))))
}

// Whatever is let through must stay under /admin and off the audit log, both as it was sent and as it is passed on.
func FuzzRequestTarget(f *testing.F) {
	for _, seed := range []string{"/admin/users/7?a=b", "/admin/audit-log", "/ADMIN/%61udit-log/", "/admin/x/..;/audit-log", "/admin/audit-log%20", `/admin/%2e%2e%2f"`, "/admin/%25%36%31udit-log"} {
		f.Add(seed)
	}
	r := newRig(f, func(o *enforce.Options) { o.Timeout = -1 })
	f.Fuzz(func(t *testing.T, target string) {
		sent, err := http.ReadRequest(bufio.NewReader(strings.NewReader("DELETE " + target + " HTTP/1.1\r\nHost: h\r\nX-Caller: u_1 hr\r\n\r\n")))
		if err != nil || !strings.HasPrefix(target, "/") || sent.RequestURI != target {
			return
		}
		r.t = t
		if _, record := r.send(sent); r.reached == nil {
			if id, _ := record["resource_id"].(string); id == "" {
				t.Fatalf("%q is logged as %s", target, &r.log)
			}
			return
		}
		for _, form := range []string{target, r.reached.URL.RequestURI()} {
			if read := leniently(form); read == "/admin/audit-log" || !strings.HasPrefix(read+"/", "/admin/") && read != "/notes" {
				t.Fatalf("%q is allowed, but a server may read %q as %q", target, form, read)
			}
		}
	})
}
