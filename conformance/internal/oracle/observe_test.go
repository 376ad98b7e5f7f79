package oracle

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func observe(t *testing.T, route Route, handler http.HandlerFunc) (Observation, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	app := App{URL: server.URL, Routes: []Route{route}, Headers: map[string]http.Header{"editor": {"User": {"editor"}}}}
	return Observe(t.Context(), app, identities, ByName(map[string][]string{"id": {"me", "7", "42"}}))
}

func TestObserveTakesTheWeakestPathThatReachesTheRoute(t *testing.T) {
	got, err := observe(t, Route{"ANY", "/a/{id:[a-z0-9]{1,2}}"}, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case r.URL.Path == "/a/me":
			w.Header().Set(routeHeader, "/a/me")
			_, _ = io.WriteString(w, workMarker)
		case r.URL.Path == "/a/42" && r.Header.Get("User") == "editor":
			w.Header().Set(routeHeader, "/a/{id:[a-z0-9]{1,2}}")
			_, _ = io.WriteString(w, workMarker)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	want := []Row{{Method: "GET", Route: "/a/{id}", Admitted: map[string]string{"editor": "/a/42"}}}
	if diff := cmp.Diff(want, got.Rows); diff != "" {
		t.Error(diff)
	}
}

func TestObserveDoesNotTakeABrokenHandlerForARefusal(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusNotFound, http.StatusInternalServerError} {
		_, err := observe(t, Route{"GET", "/a"}, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		if err == nil || !strings.Contains(err.Error(), "neither work nor a refusal") {
			t.Errorf("status %d gave the error %v", status, err)
		}
	}
}
