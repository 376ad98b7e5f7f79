package cli

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const enforceSecret = "a secret of at least thirty-two bytes"

// An addressWriter passes on the address that the command says that it listens on.
type addressWriter chan string

func (w addressWriter) Write(line []byte) (int, error) {
	if m := regexp.MustCompile(`listening on (\S+)`).FindSubmatch(line); m != nil {
		w <- string(m[1])
	}
	return len(line), nil
}

// enforce runs the command on policy.yaml, and gives its URL and a function that stops it.
func (r *rig) enforce(args ...string) (url string, stop func()) {
	r.t.Helper()
	address, status := make(addressWriter, 1), make(chan int, 1)
	var said strings.Builder
	app := New(io.Discard, io.MultiWriter(&said, address))
	app.Getenv = r.Getenv
	ctx, cancel := context.WithCancel(r.t.Context())
	go func() {
		status <- app.Run(ctx, append([]string{"enforce", "--policy", "policy.yaml", "--listen", "127.0.0.1:0"}, args...))
	}()
	select {
	case url = <-address:
	case got := <-status:
		r.t.Fatalf("enforce exited %d: %s", got, &said)
	}
	return url, func() {
		if cancel(); <-status != ExitDone {
			r.t.Errorf("enforce did not stop cleanly: %s", &said)
		}
	}
}

// randomPolicy uses every kind of rule. Whatever it grants, the identity named all can reach,
// as verify needs in order to prove a denial.
func randomPolicy(random *rand.Rand) (policy, identities object) {
	lists := map[string][]any{}
	add := func(list string, item any) { lists[list] = append(lists[list], item) }
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var owned []string
	for i := range 6 {
		owned = append(owned, fmt.Sprintf("/k%d/{id}", i), fmt.Sprintf("/K%dx/v-{id}", i))
		for _, route := range []string{"/k%d", "/k%d/latest", "/k%d/{id}", "/k%d/{id}/files/*", "/K%dx/v-{id}/"} {
			// Nobody could own "latest", so it does not stand beside an {id} that may be self_only.
			if route = fmt.Sprintf(route, i); i%2 == 1 && strings.HasSuffix(route, "latest") {
				continue
			}
			for _, method := range [][]string{{"*"}, {"GET"}, {"GET", "POST", "DELETE"}, {"HEAD", "PUT", "PATCH"}}[random.IntN(4)] {
				endpoint := method + " " + route
				grant := pick("public", "authenticated", "r0", "r1", "r2", "p0", "p1", "require", "deny")
				if grant == "require" {
					add(grant, object{"endpoint": endpoint, "all": []any{pick("p0", "p1"), object{"any": []any{object{"role": pick("r0", "r1", "r2")}, "p2"}}}})
				} else {
					add(grant, endpoint)
				}
				if random.IntN(5) == 0 {
					add(pick("c0", "c1"), endpoint)
				}
				if strings.Contains(route, "{") && i%2 == 1 && random.IntN(3) > 0 {
					add("self_only", object{"endpoint": endpoint, "claim": pick("", "items")})
				}
			}
		}
	}
	add("authenticated", "GET /me")
	policy = object{
		"roles": object{
			"r0": object{"allowed_endpoints": lists["r0"]},
			"r1": object{"allowed_endpoints": lists["r1"], "inherits": "r0", "permissions": "p0"},
			"r2": object{"allowed_endpoints": lists["r2"], "permissions": "*"},
			"c0": object{"critical_deny": lists["c0"], "inherits": "r1"},
			"c1": object{"critical_deny": lists["c1"], "inherits": "r2", "permissions": "rbac_admin"},
			"su": object{"inherits": []string{"r1", "r2"}, "permissions": "rbac_admin"},
		},
		"permissions": object{"p0": lists["p0"], "p1": lists["p1"]},
	}
	for _, key := range []string{"public", "authenticated", "require", "deny", "self_only"} {
		policy[key] = lists[key]
	}
	var callers []any
	for name, held := range map[string][2][]string{
		"all": {{"su"}}, "plain": {}, "first": {{"r0"}, {"p1"}}, "second": {{"r1"}}, "barred": {{"c0", "r2"}}, "admin": {{"c1"}}, "robot": {nil, {"p0", "p2"}},
	} {
		owns, items := object{}, []string{name + "-1", name + "-2"}
		for _, prefix := range owned {
			owns[prefix] = items
		}
		claims := jwt.MapClaims{"sub": name, "items": items, "realm_access": object{"roles": held[0]}, "scope": strings.Join(held[1], " "), "exp": time.Now().Add(time.Hour).Unix()}
		token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(enforceSecret))
		callers = append(callers, object{"name": name, "roles": held[0], "permissions": held[1], "owns": owns, "check": "GET /me", "headers": object{"Authorization": "Bearer " + token}})
	}
	return policy, object{"identities": callers}
}

// The service behind the proxy guards nothing, so each refusal is the proxy's.
func TestVerifyFindsNoFaultInTheProxy(t *testing.T) {
	open := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var question struct {
			User   string
			Params map[string]string
		}
		if r.URL.Path == "/owner" && json.NewDecoder(r.Body).Decode(&question) == nil {
			for name, value := range question.Params {
				if name != "*" && !strings.HasPrefix(value, question.User) {
					w.WriteHeader(http.StatusNotFound)
				}
			}
		}
	}))
	defer open.Close()
	r := newRig(t)
	r.env["WHOCAN_JWT_SECRET"] = enforceSecret
	proxy := []string{"--upstream", open.URL, "--owner-url", open.URL + "/owner", "--roles-claim", "realm_access.roles", "--log", "denials.log"}
	verify := func(status int, more ...string) (metrics map[string]float64, cases, unproven int) {
		url, stop := r.enforce(append(proxy, more...)...)
		defer stop()
		r.run(status, "verify", "--policy", "policy.yaml", "--identities", "identities.yaml", "--target", url, "--rate", "0", "--allow-writes", "--format", "json")
		var result struct {
			Metrics map[string]any
			Cases   []struct{ Unproven bool }
		}
		r.decode(r.stdout.Bytes(), &result)
		metrics = map[string]float64{}
		for name, value := range result.Metrics {
			metrics[name], _ = value.(float64)
		}
		for _, c := range result.Cases {
			if c.Unproven {
				unproven++
			}
		}
		return metrics, len(result.Cases), unproven
	}
	total := 0
	for seed := range uint64(10) {
		policy, identities := randomPolicy(rand.New(rand.NewPCG(seed, 0)))
		for name, value := range map[string]object{"policy.yaml": policy, "identities.yaml": identities} {
			text, _ := json.Marshal(value)
			r.file(name, string(text))
		}
		r.file("denials.log", "")
		m, cases, unproven := verify(ExitDone)
		log, _ := os.ReadFile("denials.log")
		// Besides the cases, verify tries the check once as the anonymous caller.
		if total += cases; m["TP"] < 100 || m["TN"] < 100 || int(m["TP"]+m["TN"]) != cases || unproven > 0 || m["coverage"] != 1 || strings.Count(string(log), "\n") != int(m["TN"])+1 {
			t.Errorf("seed %d: %d cases, %d unproven, %d records: %v", seed, cases, unproven, strings.Count(string(log), "\n"), m)
		}
		// The control: when nothing is refused, every denial must show as a hole.
		if seed == 0 {
			if holes, _, _ := verify(ExitFailed, "--report-only"); holes["FN"] != m["TN"] {
				t.Errorf("with --report-only: %v, want %v holes", holes, m["TN"])
			}
		}
	}
	t.Log(total, "cases")
}

func TestAHangupBringsNewKeysAndANewPolicy(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	var published atomic.Value
	published.Store(fmt.Sprintf(`{"kty": "OKP", "crv": "Ed25519", "x": %q}`, base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey))))
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"keys": [%s]}`, published.Load()) }))
	defer issuer.Close()
	r := newRig(t)
	r.file("policy.yaml", "authenticated: [GET /me]\n")
	url, stop := r.enforce("--forward-auth", "envoy", "--jwks", issuer.URL, "--audience", "api", "--watch", "0")
	defer stop()
	status := func(path, audience string) int {
		token, _ := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"sub": "u_1", "aud": audience, "exp": int64(1) << 33}).SignedString(key)
		request, _ := http.NewRequest(http.MethodGet, url+path, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	if got := fmt.Sprint(status("/me", "api"), status("/me", "other"), status("/new", "api")); got != "200 401 403" {
		t.Fatalf("at first the answers are %s", got)
	}
	r.file("policy.yaml", "authenticated: [GET /me]\npublic: [GET /new]\n")
	published.Store("")
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(syscall.SIGHUP) != nil {
		t.Skip("this system has no SIGHUP")
	}
	for deadline := time.Now().Add(time.Minute); status("/new", "api") != 200 || status("/me", "api") != 401; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the old policy or the withdrawn key is still in force")
		}
	}
}

func TestEnforceNamesWhatIsWrong(t *testing.T) {
	r := newRig(t)
	r.file("policy.yaml", "public: [GET /health]\n")
	r.file("bad.yaml", "pubic: []\n")
	const upstream = "--upstream=http://127.0.0.1:1 "
	for flags, fault := range map[string]string{
		"":                                            "either --upstream or --forward-auth",
		upstream + "--forward-auth=nginx":             "either --upstream or --forward-auth",
		"--forward-auth=ngnix":                        `did you mean "nginx"`,
		"--forward-auth=nginx --strip-header=X":       "--strip-header needs --upstream",
		"--upstream=localhost:3000":                   "starts with http://",
		"--upstream=http://ann:hunter2@127.0.0.1:1":   "no credentials",
		upstream + "--listen=8080":                    "HOST:PORT",
		upstream + "--admin-listen=127.0.0.1:99999":   "HOST:PORT",
		upstream + "--policy=bad.yaml":                "bad.yaml:1:1",
		upstream + "--jwt-key=missing.pem":            "cannot read missing.pem",
		upstream + "--jwt-key=a --jwks=http://[::1]":  "keep one",
		upstream + "--jwt-key=a --audience=":          "--audience is empty",
		upstream + "--issuer=me":                      "--issuer needs --jwks",
		upstream + "--deny-status=401":                "403 or 404",
		upstream + "--body-method=off":                "check",
		upstream + "--lookup-timeout=0s":              "more than 0",
		upstream + "--strip-header=X:":                "not the name of a header",
		upstream + "--log=policy.yaml":                "it is an input",
		upstream + "--log=nowhere/denials.log":        "cannot write the log",
		upstream + "--identity-url=http://a:hunter2@": "starts with http://",
	} {
		r.run(ExitUsage, strings.Fields("enforce --policy=policy.yaml --listen=127.0.0.1:0 "+flags)...)
		if r.wants(&r.stderr, fault); strings.Contains(r.stderr.String(), "hunter2") {
			t.Errorf("a password is in %s", &r.stderr)
		}
	}
	taken := httptest.NewServer(nil)
	defer taken.Close()
	r.run(ExitUnfinished, "enforce", "--policy=policy.yaml", "--forward-auth=caddy", "--deny-status=404", "--listen="+taken.Listener.Addr().String())
	r.wants(&r.stderr, "cannot listen on", "every caller is anonymous", "answers 403 in spite of")
}
