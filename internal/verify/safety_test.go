package verify_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/verify"
)

func itemRig() *rig {
	return &rig{
		identities: staff + "skip: [post /Danger]",
		policy: `
authenticated: [POST /logout, GET /signout, "DELETE /items/{item}", "DELETE /items/{item}/tags", "PUT /items/{item}", GET /items, POST /danger]
self_only: ["* /items/{item}/*"]
roles: {admin: {permissions: rbac_admin}}`,
		serve: func(w http.ResponseWriter, r *http.Request) {
			item, owned := strings.CutPrefix(r.URL.Path, "/items/")
			guard(w, user(r), !owned || ownsItem(r, item))
		},
		endpoints: `{"swagger": "2.0", "paths": {"/items/{item}": {"put": {}}}}`,
	}
}

func TestOnlyReadsAreSentUnlessAllowed(t *testing.T) {
	r := itemRig()
	r.readOnly = true
	result := r.run(t)
	if others := slices.DeleteFunc(r.seen, func(s string) bool { return strings.HasSuffix(s, "GET /items") }); len(others) > 0 {
		t.Errorf("it sent %q", others)
	}
	if m := result.Metrics(); m.Proving != 4 || m.Count[verify.Skipped] != m.Cases-4 {
		t.Errorf("%+v", m)
	}
}

func TestOrderOfWrites(t *testing.T) {
	r := itemRig()
	wantOutcome(t, r.run(t), verify.Passed, "")
	writes := slices.DeleteFunc(r.seen, func(s string) bool { return strings.HasSuffix(s, "GET /items") })
	// The denied ones of a stage go at once, in any order.
	slices.Sort(writes[:3])
	slices.Sort(writes[3:9])
	want := []string{
		"PUT /items/11", "alice PUT /items/21", "bob PUT /items/11",
		"DELETE /items/11", "DELETE /items/11/tags", "alice DELETE /items/21", "alice DELETE /items/21/tags", "bob DELETE /items/11", "bob DELETE /items/11/tags",
		"alice PUT /items/11", "bob PUT /items/21", "root PUT /items/11",
		"alice DELETE /items/11/tags", "bob DELETE /items/21/tags", "root DELETE /items/11/tags",
		"alice DELETE /items/11", "bob DELETE /items/21", "root DELETE /items/12",
		"POST /logout", "GET /signout", "alice POST /logout", "bob POST /logout", "root POST /logout", "alice GET /signout", "bob GET /signout", "root GET /signout",
	}
	if diff := cmp.Diff(want, writes); diff != "" {
		t.Error(diff)
	}

	dry := itemRig()
	var planned []string
	for _, c := range dry.plan(t).DryRun().Cases {
		if c.Curl != "" && c.Path != "/items" {
			planned = append(planned, strings.TrimPrefix(c.Identity+" "+c.Endpoint.Method+" "+c.Path, "anonymous "))
		}
	}
	if diff := cmp.Diff(want[9:], planned[9:]); diff != "" || len(dry.seen) > 0 {
		t.Errorf("the dry run sent %q, and planned otherwise:\n%s", dry.seen, diff)
	}
}

func TestAWriteTakesNoValueFromASharedName(t *testing.T) {
	r := rig{
		policy: `authenticated: ["* /messages/{id}", "* /users/{id}", "DELETE /tags/{id}", "DELETE /files/{file}", "* /drafts/{draft}"]`,
		identities: `identities: [{name: a, headers: {X-User: a}, owns: {id: 1, /messages/:id: 2}}]
params: {id: 3, /tags: 4, file: "a b?", unused: 5}`,
		endpoints: `{openapi: 3.0.0, paths: {"/messages/{id}": {get: , delete: }, "/users/{id}": {get: , delete: },
  "/drafts/{draft}": {get: , delete: , parameters: [{in: path, name: draft, example: 6}]}}}`,
		serve: func(w http.ResponseWriter, r *http.Request) { guard(w, user(r), true) },
	}
	result := r.run(t)
	got := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(r.seen, func(s string) bool { return s[0] != 'a' }))))
	want := []string{
		"a DELETE /files/a%20b%3F", "a DELETE /messages/2", "a DELETE /tags/4",
		"a GET /drafts/6", "a GET /messages/2", "a GET /messages/3", "a GET /users/1", "a GET /users/3",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !slices.ContainsFunc(result.Cases, func(c *verify.Case) bool {
		return strings.Contains(c.Note, `a write needs its value under "/users/{id}"`)
	}) {
		t.Error("no case says why the user was not deleted")
	}
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], `"unused"`) {
		t.Errorf("warnings: %q", result.Warnings)
	}
}

func TestNoRedirectLeadsElsewhere(t *testing.T) {
	var strays atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer elsewhere.Close()
	r := rig{
		policy: "authenticated: [GET /away, POST /away, GET /folder]",
		identities: `identities:
  - {name: a, headers: {X-User: a}}
  - {name: b, login: {request: POST /away, json: {password: secret}}}
  - {name: c, oauth2: {token_url: /away, client_id: c}}
  - {name: d, login: {request: POST /login, form: {}, csrf: /away}}`,
		serve: func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/away":
				http.Redirect(w, r, elsewhere.URL+"/away/", http.StatusTemporaryRedirect)
			case "/folder":
				http.Redirect(w, r, "/folder/", http.StatusMovedPermanently)
			}
		},
	}
	wantGrid(t, r.run(t), "GET /away: TN? TN? SKIPPED SKIPPED SKIPPED", "POST /away: TN? TN? SKIPPED SKIPPED SKIPPED", "GET /folder: FN TP SKIPPED SKIPPED SKIPPED")
	if strays.Load() > 0 {
		t.Errorf("%d requests left the target", strays.Load())
	}
}

func TestBodies(t *testing.T) {
	var got []string
	r := rig{
		policy: `authenticated: ["POST /*"]`,
		identities: `identities: [{name: a, headers: {X-User: a}}]
params: {id: 7}
requests:
  "* /*": {query: {v: 2}}
  POST /mine/{id}: {json: {id: "{{id}}", by: "{{identity}}", n: 1.10, ok: true, key: "${KEY}"}}
  POST /form: {form: {name: "n{{case}}"}}`,
		endpoints: `openapi: 3.0.0
paths:
  /bare: {post: }
  /described: &described {post: {requestBody: {content: {application/json: {example: {name: x}}}}}}
  /form: *described
  /me/password: *described
  /mine/{id}: *described`,
		serve: func(w http.ResponseWriter, r *http.Request) {
			if guard(w, user(r), true) {
				got = append(got, r.URL.RequestURI()+" "+r.Header.Get("Content-Type")+" "+string(must(io.ReadAll(r.Body))))
			}
		},
	}
	r.run(t)
	// A made-up body would lock the user out of the test account, so the password is left alone.
	if diff := cmp.Diff([]string{
		"/bare?v=2 application/json {}",
		`/described?v=2 application/json {"name":"x"}`,
		"/form?v=2 application/x-www-form-urlencoded name=n6",
		`/mine/7?v=2 application/json {"by":"a","id":"7","key":"value-of-KEY","n":1.10,"ok":true}`,
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnInterruptedRunKeepsWhatItFound(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r := rig{ctx: ctx, policy: "authenticated: [GET /hole, POST /a, POST /b]", identities: "identities: [{name: a, headers: {X-User: a}}]"}
	r.serve = func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && guard(w, user(r), true) {
			interrupt()
			must(io.ReadAll(r.Body))
			<-r.Context().Done()
		}
	}
	result := r.run(t)
	wantOutcome(t, result, verify.Inconclusive, "interrupted")
	wantGrid(t, result, "GET /hole: FN TP", "POST /a: TN+? SKIPPED", "POST /b: TN+? SKIPPED")
}

func TestAResourceIsDeletedBeforeACollectionThatMayHoldIt(t *testing.T) {
	r := rig{
		policy:     `authenticated: ["DELETE /boards/{board}", "DELETE /boards/{board}/cards", "DELETE /cards", "DELETE /cards/{card}"]`,
		identities: "identities: [{name: a, headers: {X-User: a}}]\nparams: {board: 1, card: 2}",
		serve:      func(w http.ResponseWriter, r *http.Request) { guard(w, user(r), true) },
	}
	r.run(t)
	got := slices.DeleteFunc(r.seen, func(s string) bool { return s[0] != 'a' })
	if diff := cmp.Diff([]string{"a DELETE /cards/2", "a DELETE /boards/1/cards", "a DELETE /boards/1", "a DELETE /cards"}, got); diff != "" {
		t.Error(diff)
	}
}
