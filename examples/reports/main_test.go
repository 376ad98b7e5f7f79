package main

import (
	"bytes"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestThePolicyDecidesEveryRequest(t *testing.T) {
	var log bytes.Buffer
	handler, err := newHandler(newStore("u_1=first,u_3=third"), slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		token, method, path string
		status              int
		logged              string
	}{
		{"", "GET", "/health", 200, ""},
		{"", "GET", "/me", 401, "resource_id=/me reason=UNAUTHENTICATED"},
		{"wrong", "GET", "/me", 401, "reason=INVALID_TOKEN"},
		{"first", "GET", "/me", 200, ""},
		{"first", "GET", "/reports", 403, "reason=INSUFFICIENT_ROLE"},
		{"first", "GET", "/reports/17", 200, ""},
		{"first", "GET", "/reports/18", 403, "resource_id=18 reason=NOT_OWNER"},
		{"first", "GET", "/reports/99", 403, "resource_id=99 reason=NOT_OWNER"},
		{"first", "GET", "/unlisted", 403, "reason=NO_RULE"},
		{"third", "GET", "/reports", 200, ""},
		{"third", "GET", "/reports/18", 200, ""},
		{"third", "DELETE", "/reports/18", 403, "reason=EXPLICIT_DENY"},
		{"first", "DELETE", "/reports/17", 204, ""},
		{"third", "GET", "/reports/17", 404, ""},
	} {
		log.Reset()
		w, r := httptest.NewRecorder(), httptest.NewRequest(c.method, c.path, nil)
		if c.token != "" {
			r.Header.Set("Authorization", "Bearer "+c.token)
		}
		handler.ServeHTTP(w, r)
		if w.Code != c.status || !strings.Contains(log.String(), c.logged) || c.logged == "" && log.Len() > 0 {
			t.Errorf("%+v: got %d, and logged %q", c, w.Code, &log)
		}
	}
}
