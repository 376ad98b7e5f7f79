// Package proxy compares the throughput of "whocan enforce" with that of a bare
// httputil.ReverseProxy. Each is a process of its own, in front of the same service.
package proxy

import (
	"bufio"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	rules       = 1000
	callers     = 1000
	connections = 32
	turn        = 2000 // Requests.
	target      = 0.85
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain is also the bare proxy, when the benchmark starts this program again.
func TestMain(m *testing.M) {
	upstream := os.Getenv("BARE_UPSTREAM")
	if upstream == "" {
		os.Exit(m.Run())
	}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(upstream)))
	// With the default of two idle connections, it would spend its time dialling.
	proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true}
	if os.Getenv("BARE_TUNED") != "" {
		proxy.BufferPool = make(pool, 2*connections)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	log.Print("listening on http://", listener.Addr())
	log.Fatal(http.Serve(listener, proxy))
}

type pool chan []byte

func (p pool) Get() []byte {
	select {
	case buffer := <-p:
		return buffer
	default:
		return make([]byte, 32<<10)
	}
}

func (p pool) Put(buffer []byte) {
	select {
	case p <- buffer:
	default:
	}
}

// start runs a proxy until the benchmark ends, and connects to it.
func start(b *testing.B, env []string, program string, args ...string) (conns []net.Conn) {
	command := exec.CommandContext(b.Context(), program, args...)
	command.Env = env
	said := bufio.NewScanner(must(command.StderrPipe()))
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = command.Wait() }) // It is killed when the benchmark ends.
	for listening := regexp.MustCompile(`listening on http://(\S+)`); said.Scan(); b.Log(said.Text()) {
		if m := listening.FindStringSubmatch(said.Text()); m != nil {
			for range connections {
				conns = append(conns, must(net.Dial("tcp", m[1])))
			}
			return conns
		}
	}
	b.Fatal(program, "did not start")
	return nil
}

// load sends count requests and gives how many were answered in a second. The client does
// as little as it can, since what both proxies share would hide their difference.
func load(b *testing.B, conns []net.Conn, requests [][]byte, count, status int) float64 {
	var next atomic.Int64
	var clients sync.WaitGroup
	began := time.Now()
	for _, conn := range conns {
		clients.Go(func() {
			answers := bufio.NewReader(conn)
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				must(conn.Write(requests[i%len(requests)]))
				response := must(http.ReadResponse(answers, nil)) //nolint:bodyclose // The next line closes it.
				if must(io.Copy(io.Discard, response.Body)); response.Body.Close() != nil || response.StatusCode != status {
					b.Errorf("got %d, want %d", response.StatusCode, status)
					return
				}
			}
		})
	}
	clients.Wait()
	return float64(count) / time.Since(began).Seconds()
}

// BenchmarkProxy gives the proxies short turns, in a rotating order. whocan has 1,000 rules, and
// 1,000 callers with RS256 tokens. "tuned" is the bare proxy with whocan's pool of buffers and GOGC.
// "cold" is one further turn, in which whocan has seen no token before.
func BenchmarkProxy(b *testing.B) {
	folder := b.TempDir()
	file := func(name string) string { return filepath.Join(folder, name) }
	build := exec.Command("go", "build", "-C", "../../..", "-o", file("whocan"), "./cmd/whocan")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	key, forger := must(rsa.GenerateKey(rand.Reader, 2048)), must(rsa.GenerateKey(rand.Reader, 2048))
	request := func(i int, key *rsa.PrivateKey) []byte {
		claims := jwt.MapClaims{"sub": fmt.Sprint("u_", i), "roles": []string{fmt.Sprint("role", i%rules/10)}, "iss": "issuer", "aud": "api", "exp": time.Now().Add(time.Hour).Unix()}
		token := must(jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key))
		return fmt.Appendf(nil, "GET /api/kind%d/42 HTTP/1.1\r\nHost: app\r\nAccept: */*\r\nUser-Agent: bench\r\nAuthorization: Bearer %s\r\n\r\n", i%rules, token)
	}
	var requests [][]byte
	for i := range callers + turn {
		requests = append(requests, request(i, key))
	}
	requests, unseen := requests[:callers], requests[callers:]
	policy := "roles:\n"
	for i := range rules {
		if i%10 == 0 {
			policy += fmt.Sprintf("  role%d:\n    allowed_endpoints:\n", i/10)
		}
		policy += fmt.Sprintf("      - GET /api/kind%d/{id}\n", i)
	}
	public := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})
	for name, data := range map[string][]byte{"policy.yaml": []byte(policy), "key.pem": public} {
		if err := os.WriteFile(file(name), data, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	body := strings.Repeat("x", 256)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
	defer service.Close()

	const whocan, bare, tuned = 0, 1, 2
	proxies := [][]net.Conn{
		whocan: start(b, []string{}, file("whocan"), "enforce", "--policy", file("policy.yaml"), "--listen", "127.0.0.1:0", "--upstream", service.URL,
			"--jwt-key", file("key.pem"), "--issuer", "issuer", "--audience", "api"),
		bare:  start(b, []string{"BARE_UPSTREAM=" + service.URL}, must(os.Executable())),
		tuned: start(b, []string{"BARE_UPSTREAM=" + service.URL, "BARE_TUNED=1", "GOGC=300"}, must(os.Executable())),
	}
	load(b, proxies[whocan], [][]byte{request(0, forger)}, 1, http.StatusUnauthorized)
	for _, conns := range proxies {
		load(b, conns, requests, turn, http.StatusOK)
	}
	var rates, shares [3][]float64
	for round := 0; b.Loop(); round++ {
		for k := range proxies {
			i := (round + k) % len(proxies)
			rates[i] = append(rates[i], load(b, proxies[i], requests, turn, http.StatusOK))
		}
		for i := range proxies {
			shares[i] = append(shares[i], rates[whocan][round]/rates[i][round])
		}
	}
	cold := load(b, proxies[whocan], unseen, turn, http.StatusOK) / load(b, proxies[bare], unseen, turn, http.StatusOK)

	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(rates[whocan]), "whocan/s")
	b.ReportMetric(median(rates[bare]), "bare/s")
	b.ReportMetric(median(rates[tuned]), "tuned/s")
	b.ReportMetric(100*median(shares[bare]), "%-of-bare")
	b.ReportMetric(100*median(shares[tuned]), "%-of-tuned")
	b.ReportMetric(100*cold, "%-cold")
	if median(shares[bare]) < target {
		b.Errorf("whocan keeps %.0f%% of the bare proxy's throughput", 100*median(shares[bare]))
	}
}
