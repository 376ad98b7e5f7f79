package cli

import (
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

const notesToken = "s3cret-token-of-alice"

// A service notes each request that it gets, and serves one at a time.
type service struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

func newService(t *testing.T, start func(http.Handler) *httptest.Server, serve http.HandlerFunc) *service {
	s := &service{}
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		s.seen = append(s.seen, strings.TrimSpace(r.Method+" "+r.URL.RequestURI()+" "+string(body)))
		serve(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// forAlice serves the holder of the token, whatever they ask for.
func forAlice(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+notesToken {
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func newVerifyRig(t *testing.T, policy string) *rig {
	r := newRig(t)
	r.env["ALICE_TOKEN"] = notesToken
	r.file("policy.yaml", policy)
	r.file("identities.yaml", `identities: [{name: alice, headers: {Authorization: "Bearer ${ALICE_TOKEN}"}}]`)
	return r
}

func (r *rig) verify(status int, s *service, more ...string) {
	r.t.Helper()
	r.run(status, append([]string{"verify", "--policy", "policy.yaml", "--identities", "identities.yaml", "--target", s.URL, "--rate", "0"}, more...)...)
}

func TestEveryFormatShowsTheHoleButNoSecretOrMarkup(t *testing.T) {
	s := newService(t, httptest.NewServer, forAlice)
	r := newVerifyRig(t, "authenticated: [GET /notes]\nroles: {admin: {allowed_endpoints: [GET /audit]}}\n")
	r.file("identities.yaml", `identities: [{name: "<script>alice", headers: {Authorization: "Bearer ${ALICE_TOKEN}"}}]`)
	for _, format := range []string{"text", "json", "html", "junit", "sarif"} {
		r.verify(ExitFailed, s, "--format", format)
		r.wants(&r.stdout, "/audit", "curl", "${ALICE_TOKEN}")
		if out := r.stdout.String(); strings.Contains(out+r.stderr.String(), notesToken) || (format == "html" || format == "junit") && strings.Contains(out, "<script>alice") {
			t.Errorf("%s holds the token, or markup:\n%s", format, out)
		}
	}

	var sarif struct {
		Runs []struct {
			Results []struct {
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	r.verify(ExitFailed, s, "--format", "sarif")
	if r.decode(r.stdout.Bytes(), &sarif); fmt.Sprint(sarif) != "{[{[{[{{{policy.yaml} {2}}}]}]}]}" {
		t.Errorf("SARIF has %v, and not one result at the rule", sarif)
	}
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
	}
	r.verify(ExitFailed, s, "--format", "junit")
	if err := xml.Unmarshal(r.stdout.Bytes(), &junit); err != nil || junit.Tests != 4 || junit.Failures != 1 {
		t.Errorf("JUnit has %+v: %v", junit, err)
	}
}

func TestVerifyExitStatuses(t *testing.T) {
	s := newService(t, httptest.NewServer, forAlice)
	r := newVerifyRig(t, "authenticated: [GET /notes, POST /notes]\n")
	r.verify(ExitDone, s, "--dry-run")
	if len(s.seen) > 0 {
		t.Errorf("a dry run sent %q", s.seen)
	}
	r.verify(ExitDone, s)
	r.verify(ExitUnfinished, s, "--min-coverage", "51")
	r.verify(ExitDone, s, "--min-coverage", "100", "--allow-writes")

	r.env["ALICE_TOKEN"] = "an-expired-token"
	r.verify(ExitUnfinished, s)
	r.wants(&r.stderr, "alice is not shown to be signed in")
	r.env["ALICE_TOKEN"] = ""
	r.verify(ExitUsage, s)
	r.wants(&r.stderr, "identities.yaml:1:", "ALICE_TOKEN")
}

func TestACertificateNeedsItsAuthority(t *testing.T) {
	s := newService(t, httptest.NewTLSServer, forAlice)
	r := newVerifyRig(t, "authenticated: [GET /notes]\n")
	r.verify(ExitUnfinished, s, "--format", "json")
	r.wants(&r.stdout, "name its authority with --ca")
	r.file("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	r.verify(ExitDone, s, "--ca", "ca.pem")
}

func TestTooManyRequestsAreSentAgain(t *testing.T) {
	left := 2
	s := newService(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		if left--; left < 0 {
			forAlice(w, r)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	r := newVerifyRig(t, "authenticated: [GET /notes]\n")
	r.verify(ExitDone, s, "--min-coverage", "100")
	left = 1000
	r.verify(ExitUnfinished, s, "--format", "json")
	r.wants(&r.stdout, "kept answering 429")
}

func TestATokenThatLapsesIsRefreshed(t *testing.T) {
	issued, uses := 0, 0
	s := newService(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && (issued == 0 || r.FormValue("refresh_token") == "the-refresh-token"):
			issued, uses = issued+1, 0
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"access_token": "access-token-%d", "refresh_token": "the-refresh-token", "token_type": "bearer"}`, issued)
		case r.Header.Get("Authorization") == fmt.Sprint("Bearer access-token-", issued) && uses < 4:
			uses++
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	r := newVerifyRig(t, "authenticated: [GET /me, GET /a, GET /b, GET /c, GET /d, GET /e]\n")
	r.file("identities.yaml", `identities: [{name: robot, check: GET /me, oauth2: {token_url: /token, client_id: robot, client_secret: robot-secret}}]`)
	if r.verify(ExitDone, s, "--min-coverage", "100"); issued < 2 {
		t.Errorf("%d tokens were issued", issued)
	}
}

func TestBodiesComeFromEachKindOfSource(t *testing.T) {
	for name, source := range map[string]string{
		"swagger.json": `{"swagger": "2.0", "basePath": "/api", "paths": {"/notes": {"post": {"parameters": [{"in": "body", "name": "note",
			"schema": {"type": "object", "required": ["title"], "properties": {"title": {"type": "string", "example": "Tea"}}}}]}}}}`,
		"openapi.yaml": `{openapi: 3.0.3, servers: [{url: /api}], components: {schemas: {Note: {type: object, required: [title], properties: {title: {enum: [Tea]}}}}},
  paths: {/notes: {post: {requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}}}}}`,
		"recorded.har": `{"log": {"entries": [{"response": {"status": 201}, "request": {"method": "POST", "url": "https://notes.example/api/notes?token=recorded",
			"postData": {"mimeType": "application/json", "text": "{\"title\": \"Tea\", \"csrf\": \"recorded\"}"}}}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, httptest.NewServer, forAlice)
			r := newVerifyRig(t, "authenticated: [GET /me]\n")
			r.file(name, "\ufeff"+source)
			r.verify(ExitFailed, s, "--endpoints", name, "--allow-writes")
			if r.wants(&r.stdout, "no rule of the policy covers it"); !slices.Contains(s.seen, `POST /api/notes {"title":"Tea"}`) {
				t.Errorf("the service got %q", s.seen)
			}
		})
	}
}
