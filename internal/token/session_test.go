package token

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestClaimsAsProvidersSendThem(t *testing.T) {
	for _, c := range []struct {
		names        ClaimNames
		answer, want string
	}{
		{names, `{"sub": "u", "roles": "deputy admin", "scope": "a  b"}`, `u ["deputy admin"] ["a" "b"]`},
		{
			ClaimNames{"sub", "scope", []string{"realm_access.roles", "resource_access.my.app.roles"}},
			`{"sub": "u", "realm_access": {"roles": ["b", "a"]}, "resource_access": {"my.app": {"roles": ["a", "c"]}, "other": {"roles": ["d"]}}}`, `u ["a" "b" "c"] []`,
		},
		{
			ClaimNames{"sub", "permissions", []string{"https://example.com/roles", "https://example.com/meta.groups"}},
			`{"sub": "auth0|7", "https://example.com/roles": ["a"], "https://example.com/meta": {"groups": ["b"]}, "permissions": ["read:x"]}`, `auth0|7 ["a" "b"] ["read:x"]`,
		},
		{
			ClaimNames{"user.id", "", []string{"admin", "user.staff", "root=Root", "off", "nested"}},
			`{"user": {"id": 9007199254740993, "staff": true}, "admin": true, "root": true, "off": false, "nested": {"x": true}}`, `9007199254740993 ["Root" "admin" "staff" "user.staff"] []`,
		},
		{ClaimNames{"sub", "", []string{"admin=Admin"}}, `{"sub": "u", "admin": "other"}`, `u [] []`},
	} {
		s := &Sessions{Service: (&provider{answer: func(*http.Request) (int, string) { return 200, c.answer }}).service(), Claims: c.names}
		caller, err := s.Identify(with("Cookie", "s=1"))
		if got := fmt.Sprintf("%s %q %q", caller.ID, caller.Roles, caller.Permissions); err != nil || got != c.want {
			t.Errorf("%s gives %s and %v, want %s", c.answer, got, err, c.want)
		}
	}
}

func TestSessionsAreRememberedBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &provider{answer: func(r *http.Request) (int, string) {
			r.Header.Del("Accept")
			return 200, fmt.Sprintf(`{"sub": %q}`, fmt.Sprint(r.Header))
		}}
		s := &Sessions{Service: p.service(), Claims: names, Headers: []string{"x-badge"}, Remember: 5 * time.Second}
		want := func(id string, header ...string) {
			t.Helper()
			if caller, err := s.Identify(with(append(header, "X-Auth-User", "root", "Idempotency-Key", rand.Text())...)); caller.ID != id || err != nil {
				t.Errorf("%q gives %q and %v", header, caller.ID, err)
			}
		}
		for _, asked := range []int32{3, 0, 3} {
			want("")
			want("map[Cookie:[s=1]]", "Cookie", "s=1")
			want("map[Cookie:[s=2]]", "Cookie", "s=2")
			want("map[Cookie:[s=1] X-Api-Key:[k] X-Badge:[b]]", "Cookie", "s=1", "X-Api-Key", "k", "X-Badge", "b")
			p.wantAsked(t, asked)
			time.Sleep(3 * time.Second)
		}
	})
}

func TestOnlyARefusalMeansAnonymous(t *testing.T) {
	for _, c := range []struct {
		status      int
		body, fault string
	}{
		{401, `{"sub": "u"}`, ""}, {403, "", ""}, {302, `{"sub": "u"}`, "answered 302"}, {404, "", "answered 404"}, {500, "", "answered 500"},
		{200, "<html>", "JSON object"}, {200, `{"sub": "u"} more`, "JSON object"}, {200, `[]`, "JSON object"}, {200, `{"sub": null}`, "invalid token"},
		{200, strings.Repeat(" ", 2<<20), "larger than"},
	} {
		p := &provider{answer: func(*http.Request) (int, string) { return c.status, c.body }}
		s := &Sessions{Service: p.service(), Claims: names, Remember: time.Hour}
		for range 2 {
			if caller, err := s.Identify(with("Cookie", "s=1")); caller.ID != "" || (err == nil) != (c.fault == "") || !strings.Contains(fmt.Sprint(err), c.fault) {
				t.Errorf("%d gives %q and %v", c.status, caller.ID, err)
			}
		}
		p.wantAsked(t, 2)
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	var c cache
	now := time.Now()
	for i := range 2 * maxCached {
		c.put(digest{byte(i), byte(i >> 8)}, cached{until: now.Add(time.Hour)}, now)
	}
	if len(c.callers) != maxCached {
		t.Errorf("the cache holds %d callers", len(c.callers))
	}
}
