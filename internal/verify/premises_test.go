package verify_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/verify"
)

func TestAnIdentityMustBeShownToBeSignedIn(t *testing.T) {
	const policy = "public: GET /open\nroles: {admin: {allowed_endpoints: GET /a}}"
	serve := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/open" {
			guard(w, strings.TrimPrefix(user(r), "stale"), user(r) == "root" || r.URL.Path == "/me")
		}
	}
	for name, tc := range map[string]struct{ identity, problem, want string }{
		"failed check": {"headers: {X-User: stale}, check: GET /me", "its check failed before the run: GET /me answered 401", "SKIPPED"},
		"no check":     {"headers: {X-User: stale}", "it has no check", "TN?"},
		"open check":   {"headers: {X-User: stale}, check: GET /open", "it has no check", "TN?"},
		"failed login": {"login: {request: POST /login, json: {}}", "it could not sign in: POST /login answered 401", "SKIPPED"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{policy: policy, serve: serve, identities: "identities: [{name: root, role: admin, headers: {X-User: root}}, {name: alice, " + tc.identity + "}]"}
			result := r.run(t)
			wantOutcome(t, result, verify.Inconclusive, tc.problem)
			if got := brief(result.Cases[2]); got != tc.want {
				t.Errorf("its denial is %s, want %s", got, tc.want)
			}
		})
	}
}

// A tokenService gives out tokens that are good for a few requests. Anyone who is signed in can call its one hole.
type tokenService struct {
	lifetime int
	left     map[string]int
}

const tokenEndpoints = 30

func (s *tokenService) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/token" {
		token := fmt.Sprint("token-number-", len(s.left))
		s.left[token] = s.lifetime
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"access_token": token})
		return
	}
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	// An ended session gets a 403 too, so no single answer tells it from a denial.
	if s.left[token] == 0 {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	s.left[token]--
	guard(w, token, r.URL.Path == "/me" || r.URL.Path == "/admin/27")
}

func tokenRig(lifetime int, signIn string) *rig {
	policy := "authenticated: GET /me\ndeny:\n"
	for i := range tokenEndpoints {
		policy += fmt.Sprintf("  - GET /admin/%d\n", i)
	}
	service := &tokenService{lifetime, map[string]int{"fixed": lifetime}}
	return &rig{policy: policy, identities: "identities: [{name: alice, " + signIn + "}]", serve: service.serve}
}

func TestAnEndedSessionHidesNoHole(t *testing.T) {
	for _, signIn := range []string{
		"login: {request: POST /token, json: {}, token: access_token}, check: GET /me",
		"login: {request: POST /token, json: {}}",
		"oauth2: {token_url: /token, client_id: a, client_secret: b}, check: GET /me",
	} {
		result := tokenRig(6, signIn).run(t)
		wantOutcome(t, result, verify.Failed, "")
		if m := result.Metrics(); m.Count[verify.FN] != 1 || m.Count[verify.FP] != 0 || m.Coverage != 1 {
			t.Errorf("%s: %+v", signIn, m)
		}
	}
}

func TestASessionThatCannotBeKeptIsInconclusive(t *testing.T) {
	for signIn, problem := range map[string]string{
		"headers: {Authorization: Bearer fixed}, check: GET /me": "its session ended during the run: GET /me answered 403",
		"headers: {Authorization: Bearer fixed}":                 "its session ended during the run",
	} {
		result := tokenRig(6, signIn).run(t)
		wantOutcome(t, result, verify.Inconclusive, problem)
		for _, c := range result.Cases {
			if c.Identity == "alice" && c.Verdict == verify.TN {
				t.Errorf("%s counts as a denial", c.Path)
			}
		}
	}
	wantOutcome(t, tokenRig(2, "login: {request: POST /token, json: {}}, check: GET /me").run(t), verify.Inconclusive, "its session keeps ending")
}

func TestTheCheckIsRepeatedAfterTheRun(t *testing.T) {
	locked := false
	r := rig{policy: "authenticated: POST /lock", identities: "identities: [{name: a, headers: {X-User: a}, check: /me}]", serve: func(w http.ResponseWriter, r *http.Request) {
		locked = guard(w, user(r), !locked) && r.URL.Path == "/lock" || locked
	}}
	wantOutcome(t, r.run(t), verify.Inconclusive, "its check failed after the run")
}

// A cookieService has a sign-in form with a CSRF token, and replaces session and token on signing in.
type cookieService struct{ users []string }

func (s *cookieService) serve(w http.ResponseWriter, r *http.Request) {
	start := func(name string) int {
		s.users = append(s.users, name)
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: fmt.Sprint(len(s.users) - 1), Secure: true})
		return len(s.users) - 1
	}
	session := -1
	if cookie, err := r.Cookie("sid"); err == nil {
		_, _ = fmt.Sscan(cookie.Value, &session)
	} else {
		session = start("")
	}
	token, name := fmt.Sprint("csrf-", session), s.users[session]
	switch route := r.Method + " " + r.URL.Path; {
	case r.Method == http.MethodPost && r.FormValue("_csrf") != token && r.Header.Get("X-Csrf-Token") != token:
		w.WriteHeader(http.StatusForbidden)
	case route == "POST /login" && r.FormValue("password") == "value-of-PASSWORD" && r.FormValue("step") == "one":
		start(r.FormValue("user"))
		redirect(w, "/me", "")
	case r.URL.Path == "/login":
		html(w, http.StatusOK, `<form action=/search><input type=hidden name=step value=no></form>
<form method=post><input type=hidden name=_csrf value=`+token+`><input type=hidden name=step value=one><input type=password><button>Log in</button></form>`)
	case route == "GET /demo":
		// It signs in whoever has no session yet, and gives everyone a cookie that would open /admin.
		http.SetCookie(w, &http.Cookie{Name: "admin", Value: "yes"})
		if name == "" {
			start("root")
		}
	case route == "POST /feedback":
	case name == "":
		redirect(w, "/login", "")
	case strings.HasSuffix(route, "/logout"):
		s.users[session] = ""
		redirect(w, "/login", "")
	default:
		guard(w, name, r.URL.Path != "/admin" || name == "root" || len(r.CookiesNamed("admin")) > 0)
	}
}

func TestFormLoginWithCSRF(t *testing.T) {
	const policy = `
public: [GET /demo, POST /feedback]
authenticated: [GET /me, POST /notes, POST /logout, POST /all/logout]
roles: {admin: {allowed_endpoints: [POST /admin]}}`
	identities := `csrf: GET /login
identities:
  - {name: alice, login: {request: POST /login, form: {user: alice, password: "${PASSWORD}"}, csrf: true}}
  - {name: root, role: admin, login: {request: POST /login, form: {user: root, password: "${PASSWORD}"}, csrf: _csrf}}`
	r := rig{policy: policy, identities: identities, serve: (&cookieService{}).serve}
	result := r.run(t)
	wantOutcome(t, result, verify.Passed, "")
	wantGrid(t, result, "GET /demo: TP TP TP", "POST /feedback: TP TP TP", "GET /me: TN+ TP TP", "POST /notes: TN+ TP TP", "POST /admin: TN+ TN+ TP",
		"POST /logout: TN+ TP TP", "POST /all/logout: TN+ TP TP")

	for old, problem := range map[string]string{"${PASSWORD}": "led back to the sign-in page", "csrf: true": `add "csrf: true"`} {
		broken := strings.Replace(strings.TrimPrefix(identities, "csrf: GET /login"), old, "csrf: false", 1)
		wantOutcome(t, (&rig{policy: policy, identities: broken, serve: (&cookieService{}).serve}).run(t), verify.Inconclusive, problem)
	}
}

func TestAFixedSessionIsSignedOutOnlyOnce(t *testing.T) {
	service := &cookieService{users: []string{"alice"}}
	r := rig{
		policy: "authenticated: [GET /me, GET /all/logout, GET /logout, GET /z]", serve: service.serve,
		identities: "identities: [{name: alice, cookies: {sid: 0}, check: GET /me}]",
	}
	result := r.run(t)
	wantOutcome(t, result, verify.Passed, "")
	wantGrid(t, result, "GET /me: TN+ TP", "GET /z: TN+ TP", "GET /all/logout: TN+ TP", "GET /logout: TN+? SKIPPED")
}
