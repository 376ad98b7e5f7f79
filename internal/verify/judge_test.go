package verify_test

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/verify"
)

const (
	// pair is a member, whom adminOnly denies, and an administrator.
	pair = `identities:
  - {name: alice, headers: {X-User: alice}, check: GET /me}
  - {name: root, role: admin, headers: {X-User: root}, check: GET /me}
`
	adminOnly = "roles: {admin: {allowed_endpoints: GET /a}}"

	menu       = "<nav><a>Products and services</a><a>About our company</a><a>Contact the support team</a></nav>"
	signInForm = `<form action="/login"><input name=user><input type=password name=pass><button>Continue</button></form>`
	payroll    = "<table><td>Salary of the director<td>120000</table>"
)

type reply func(http.ResponseWriter)

func status(code int) reply  { return func(w http.ResponseWriter) { w.WriteHeader(code) } }
func page(body string) reply { return func(w http.ResponseWriter) { html(w, http.StatusOK, body) } }
func sentTo(place, body string) reply {
	return func(w http.ResponseWriter) { redirect(w, place, body) }
}

func TestVerdicts(t *testing.T) {
	hangUp := func(http.ResponseWriter) { panic(http.ErrAbortHandler) }
	busy := func(w http.ResponseWriter) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	for name, tc := range map[string]struct {
		// The anonymous caller gets what the member does, unless it has a reply of its own.
		anonymous, member, admin reply
		settings, want           string
	}{
		"guarded":            {anonymous: status(401), member: status(403), admin: status(204), want: "TN+ TN+ TP"},
		"hole":               {anonymous: status(401), member: status(200), admin: status(200), want: "TN+ FN TP"},
		"upgrade":            {anonymous: status(401), member: status(101), admin: status(101), want: "TN+ FN TP"},
		"refused to all":     {member: status(403), admin: status(403), want: "TN+? TN+? FP"},
		"invalid to all":     {anonymous: status(401), member: status(422), admin: status(400), want: "TN+? TN? TN"},
		"another 4xx":        {member: status(418), admin: status(200), want: "TN? TN? TP"},
		"concealed":          {member: status(404), admin: status(200), want: "NF~ NF~ TP"},
		"not there":          {member: status(404), admin: status(404), want: "NF NF NF"},
		"broken":             {anonymous: hangUp, member: busy, admin: status(502), want: "ERROR ERROR ERROR"},
		"to sign-in":         {member: sentTo("/accounts/login/?next=/a", ""), admin: status(200), want: "TN+ TN+ TP"},
		"all to sign-in":     {member: sentTo("/users/sign_in", ""), admin: sentTo("/in?returnTo=%2Fa", ""), want: "TN+? TN+? FP"},
		"single sign-on":     {member: status(403), admin: sentTo("https://id.invalid/x?client_id=a&response_type=code", ""), want: "TN+? TN+? FP"},
		"named sign-in":      {member: status(403), admin: sentTo("/anmelden", ""), settings: "sign_in_page: /anmelden", want: "TN+? TN+? FP"},
		"sent home":          {member: sentTo("/", ""), admin: page(payroll), want: "TN+ TN+ TP"},
		"all sent home":      {member: sentTo("/", ""), admin: sentTo("/", ""), want: "TN? TN? TN?"},
		"sent on":            {member: sentTo("/", ""), admin: sentTo("/reports/7", ""), want: "TN+ TN+ TP"},
		"sent on alike":      {anonymous: status(401), member: sentTo("/reports/8", ""), admin: sentTo("/reports/7", ""), want: "TN+ TN? TP"},
		"leaking redirect":   {anonymous: sentTo("/login", "Found"), member: sentTo("/login", "Found"+payroll), admin: page(payroll), want: "TN+ FN TP"},
		"leaking to home":    {member: sentTo("/", payroll), admin: page(payroll), want: "FN FN TP"},
		"echoing redirect":   {member: sentTo("/login?from=report", "See /login?from=report"), admin: page("report"), want: "TN+ TN+ TP"},
		"sign-in page":       {member: page(signInForm), admin: page(payroll), want: "TN+ TN+ TP"},
		"titled sign-in":     {member: page("<title>Log in</title><input type='password'>"), admin: page(payroll), want: "TN+ TN+ TP"},
		"all sign-in pages":  {member: page(signInForm), admin: page(signInForm), want: "TN+? TN+? FP"},
		"shared menu":        {member: page(menu + signInForm), admin: page(menu + payroll), settings: "sign_in_page: /login", want: "TN+ TN+ TP"},
		"form beside a leak": {member: page(menu + signInForm + payroll), admin: page(menu + payroll), settings: "sign_in_page: /login", want: "FN FN TP"},
		"password form":      {member: page(`<a>Log in</a><form action=/keys><input type=password><button>Save</button></form>`), admin: page(payroll), want: "FN FN TP"},
		"denied_when": {
			anonymous: page(`{"code": 401}`), member: page(`{"code": 200}`), admin: page(`{"code": 403}`),
			settings: "denied_when: {json: {code: [401, 403]}}", want: "TN+? FN FP",
		},
		"allowed_when": {anonymous: status(401), member: status(409), admin: status(409), settings: "allowed_when: {status: 409}", want: "TN+ FN TP"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{policy: adminOnly, identities: pair + tc.settings, serve: func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.URL.Path == "/me":
					guard(w, user(r), true)
				case r.URL.Path == "/login":
					html(w, http.StatusOK, menu+signInForm)
				case user(r) == "root":
					tc.admin(w)
				case user(r) == "" && tc.anonymous != nil:
					tc.anonymous(w)
				default:
					tc.member(w)
				}
			}}
			wantGrid(t, r.run(t), "GET /a: "+tc.want)
		})
	}
}

func TestOpenPagesMayHaveASignInForm(t *testing.T) {
	r := rig{policy: "public: [GET /, GET /login, GET /locked, POST /login]", identities: pair, serve: func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/me", r.Method == http.MethodPost:
			guard(w, user(r), r.Method == http.MethodGet)
		case r.URL.Path == "/login", r.URL.Path == "/locked" && user(r) == "":
			html(w, http.StatusOK, signInForm)
		case user(r) == "":
			html(w, http.StatusOK, signInForm+payroll)
		default:
			html(w, http.StatusOK, payroll)
		}
	}}
	wantGrid(t, r.run(t), "GET /: TP TP TP", "GET /login: TP TP TP", "GET /locked: FP TP TP", "POST /login: TN TN TN")
}

func TestForgottenEndpointsMustBeDenied(t *testing.T) {
	r := rig{
		policy: "authenticated: GET /me\ndeny: GET /debug", identities: pair,
		endpoints: "{openapi: 3.0.0, paths: {/export: {get: }, /closed: {get: }}}",
		serve: func(w http.ResponseWriter, r *http.Request) {
			guard(w, user(r), r.URL.Path == "/me" || r.URL.Path == "/export")
		},
	}
	result := r.run(t)
	// Nobody is allowed to call the last two, so no allowed caller is missed there.
	wantGrid(t, result, "GET /me: TN+ TP TP", "GET /export: TN+ FN FN", "GET /closed: TN+ TN+ TN+", "GET /debug: TN+ TN+ TN+")
	wantOutcome(t, result, verify.Failed, "serves requests that the policy denies")
}

func ownsItem(r *http.Request, item string) bool {
	return strings.HasPrefix(item, map[string]string{"alice": "1", "bob": "2", "root": ""}[user(r)])
}

func TestOwnership(t *testing.T) {
	r := rig{identities: staff + "params: {ticket: 5}", policy: `
roles:
  employee: {allowed_endpoints: "GET /{kind}/{item}/*"}
  admin: {permissions: rbac_admin}
self_only:
  - GET /checked/{item}/*
  - GET /unchecked/{item}
  - GET /hidden/{item}
  - GET /strict/{item}
  - {endpoint: "GET /claimed/{item}", claim: sub}
  - GET /unowned/{ticket}
authenticated: ["GET /shared/{item}", "GET /private/{item}"]
`, serve: func(w http.ResponseWriter, r *http.Request) {
		kind, item, _ := strings.Cut(r.URL.Path[1:], "/")
		switch mine := ownsItem(r, item); kind {
		case "unchecked", "shared":
			guard(w, user(r), true)
		case "hidden":
			if guard(w, user(r), true) && !mine {
				w.WriteHeader(http.StatusNotFound)
			}
		case "strict":
			guard(w, user(r), mine && user(r) != "root")
		default:
			guard(w, user(r), mine)
		}
	}}
	wantGrid(t, r.run(t),
		"GET /checked/{item}/* own: TP TP", "GET /checked/{item}/* other: TN+ TN+ TN+ TP",
		"GET /claimed/{item} own: TP TP", "GET /claimed/{item} other: TN+ TN+ TN+ TP",
		"GET /unchecked/{item} own: TP TP", "GET /unchecked/{item} other: TN+ FN FN TP",
		"GET /hidden/{item} own: TP TP", "GET /hidden/{item} other: TN+ NF~ NF~ TP",
		"GET /strict/{item} own: TP TP", "GET /strict/{item} other: TN+ TN+ TN+ FP",
		"GET /unowned/{ticket}: TN+ SKIPPED SKIPPED TP",
		// The policy says nothing of owners here, so neither answer is a failure.
		"GET /shared/{item} own: TP TP", "GET /shared/{item} other: TN+ TP! TP! TP",
		"GET /private/{item} own: TP TP", "GET /private/{item} other: TN+ TN+ TN+ TP",
		"GET /{kind}/{item}/*: SKIPPED SKIPPED SKIPPED SKIPPED")
}

func TestAnothersResourceUnderOnesOwnParent(t *testing.T) {
	r := rig{
		policy: "authenticated: GET /orgs/{org}/files/{file}\nself_only: GET /orgs/{org}/files/{file}",
		identities: `identities:
  - {name: alice, headers: {X-User: alice}, owns: {org: 1, file: 11}}
  - {name: bob, headers: {X-User: bob}, owns: {org: 2, file: 21}}`,
		// The service checks the organisation, and not that the file belongs to it.
		serve: func(w http.ResponseWriter, r *http.Request) {
			guard(w, user(r), ownsItem(r, r.URL.Path[len("/orgs/"):]))
		},
	}
	wantGrid(t, r.run(t), "GET /orgs/{org}/files/{file} own: TP TP", "GET /orgs/{org}/files/{file} other: TN+ TN+ FN TN+ FN")
}

func TestMetricsAndOutcome(t *testing.T) {
	result := &verify.Result{}
	add := func(n int, c verify.Case) {
		for range n {
			result.Cases = append(result.Cases, &c)
		}
	}
	add(2, verify.Case{Verdict: verify.Skipped})
	wantOutcome(t, result, verify.Inconclusive, "no case proves anything")
	add(6, verify.Case{Verdict: verify.TP})
	add(3, verify.Case{Verdict: verify.TN, Control: true})
	add(2, verify.Case{Verdict: verify.TN})
	add(1, verify.Case{Verdict: verify.NF, Concealed: true})
	add(2, verify.Case{Verdict: verify.NF})
	result.MinCoverage = 62.5
	wantOutcome(t, result, verify.Passed, "")
	result.MinCoverage = 62.6
	wantOutcome(t, result, verify.Inconclusive, "coverage")
	add(1, verify.Case{Verdict: verify.Error})
	wantOutcome(t, result, verify.Inconclusive, "error")
	add(2, verify.Case{Verdict: verify.FP})
	add(1, verify.Case{Verdict: verify.FN})
	wantOutcome(t, result, verify.Failed, "")
	result.Callers = []verify.Caller{{Name: "alice", Problem: "its check failed"}}
	wantOutcome(t, result, verify.Inconclusive, "alice")

	m := result.Metrics()
	for i, pair := range [][2]float64{{m.Precision, 6.0 / 8}, {m.Recall, 6.0 / 7}, {m.F1, 0.8}, {m.Accuracy, 11.0 / 14}, {m.Coverage, 13.0 / 20}} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("ratio %d of %+v is %v, want %v", i, m, pair[0], pair[1])
		}
	}
}

func TestRulesReplaceTheBuiltInOnes(t *testing.T) {
	r := rig{
		policy: "authenticated: [GET /200, GET /403, GET /404, GET /410]", identities: pair,
		rules: must(verify.ParseRules("rules.txt", []byte("410 Not Found\n403 a firewall"))),
		serve: func(w http.ResponseWriter, r *http.Request) {
			if code, _ := strconv.Atoi(r.URL.Path[1:]); guard(w, user(r), true) {
				w.WriteHeader(max(code, http.StatusOK))
				fmt.Fprint(w, "text")
			}
		},
	}
	wantGrid(t, r.run(t), "GET /200: TN+ TP TP", "GET /403: TN+? TN TN", "GET /404: TN+? TN TN", "GET /410: TN+? NF NF")
}
