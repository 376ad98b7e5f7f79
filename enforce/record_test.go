package enforce_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

func TestTheRecordOfADenial(t *testing.T) {
	p, _ := policy.Parse("policy.yaml", []byte(rules))
	_, record := newRig(t, nil).send(request("u_1 employee", "GET /reports/18?q=secret", nil, "X-Request-Id", "c0a1"))
	delete(record, "time")
	if diff := cmp.Diff(map[string]any{
		"level": "WARN", "msg": "access denied", "event": "authz_fail", "user_id": "u_1", "roles": []any{"employee"}, "method": "GET",
		"action": "GET /reports/{report_id}", "resource_id": "18", "reason": "NOT_OWNER", "request_id": "c0a1", "policy": p.Digest(),
	}, record); diff != "" {
		t.Errorf("the record (-want +got):\n%s", diff)
	}
}

var hashes = regexp.MustCompile(`h_[0-9a-f]{16}`)

func TestRecordsHoldNoPersonalData(t *testing.T) {
	r := newRig(t, nil)
	for _, c := range []struct{ caller, line, want string }{
		{"", "GET /me", "anonymous [] | GET /me | /me"},
		{"", "GET /admin", "anonymous [] | * /admin/* | /admin"},
		{"", "GET /admin/users/7", "anonymous [] | * /admin/* | users/7"},
		{"", "CONNECT example.com:443", "anonymous [] | CONNECT - | -"},
		{"ann@example.com team:bob@example.com", "GET /users/bob%40example.com", "# [#] | GET /users/{id} | #"},
		{"192.0.2.7 x", "GET /mail/zoë@example.com/inbox", "# [x] | GET /mail/{address}/{folder} | #/inbox"},
		{"2001:db8::1 x", "GET /hosts/[2001:db8::7]:80/v_192.0.2.7.json", "# [x] | GET /hosts/[#]:80/v_#.json | /hosts/[#]:80/v_#.json"},
		{"ip:fe80::1%eth0 ::ffff:192.0.2.7", "GET /reports/12:30:59", "ip#%eth0 [#] | GET /reports/{report_id} | 12:30:59"},
		{"", "GET /a/ann%2540example.com", "anonymous [] | GET /a/# | /a/#"},
		{"", "GET /reports/ann%2540example.com", "anonymous [] | GET /reports/# | /reports/#"},
		{"", "GET /a%2Fb;jsessionid=123?token=456", "anonymous [] | GET /a%2Fb; | /a%2Fb;"},
		{"", "POST /reset/s3cret", "anonymous [] | POST /reset/{token} | #"},
		{"", "GET /reports/eyJhbGciOiJub25lIn0.e30.c2ln", "anonymous [] | GET /reports/{report_id} | #"},
		{"", "192.0.2.7 /" + strings.Repeat("long", 200), "anonymous [] | # # | #"},
	} {
		_, record := r.send(request(c.caller, c.line, nil, "X-Request-Id", "ann@example.com"))
		got := fmt.Sprintf("%s %s | %s | %s", record["user_id"], record["roles"], record["action"], record["resource_id"])
		if got = hashes.ReplaceAllString(got, "#"); got != c.want || strings.Contains(r.log.String(), "example") || record["request_id"] == "" {
			t.Errorf("%q by %q is logged as %q, want %q, in %s", c.line, c.caller, got, c.want, &r.log)
		}
	}
}

func TestAHashFollowsOnePersonUnderOneKey(t *testing.T) {
	hash := func(key, user string) any {
		_, record := newRig(t, func(o *enforce.Options) { o.HashKey = []byte(key) }).send(request(user+" x", "GET /nothing", nil))
		return record["user_id"]
	}
	ann, unkeyed := hash("key", "ann@example.com"), hash("", "ann@example.com")
	if ann != hash("key", "Ann@Example.com") || ann == hash("key", "bob@example.com") || ann == hash("other", "ann@example.com") || unkeyed == hash("", "ann@example.com") {
		t.Error("a hash must depend on the address and the key alone, and the default key must be random")
	}
}
