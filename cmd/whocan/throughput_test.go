//go:build linux || darwin

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/policy"
)

const (
	verifiedEndpoints = 5000
	verifiedCallers   = 20
	verifiedCases     = verifiedEndpoints * verifiedCallers
	connections       = "32"
	verifyLimit       = 300 // Megabytes.
)

// BenchmarkVerify runs wrk and then whocan verify against one service on loopback, with as many
// connections. Verify's time is its whole process: reading files, sending, judging and the JSON report.
// It fails if the median rate is under half of wrk's, or if memory reaches the limit.
func BenchmarkVerify(b *testing.B) {
	if _, err := exec.LookPath("wrk"); err != nil {
		b.Skip("wrk is not installed")
	}
	var rules, callers strings.Builder
	rules.WriteString("roles:\n")
	callers.WriteString("identities:\n")
	for role := range verifiedCallers - 1 {
		fmt.Fprintf(&rules, "  role%d:\n    allowed_endpoints:\n", role)
		for i := role; i < verifiedEndpoints; i += verifiedCallers - 1 {
			fmt.Fprintf(&rules, "      - GET /api/kind%d/{id}\n", i)
		}
		fmt.Fprintf(&callers, "  - {name: user%d, role: role%[1]d, headers: {Authorization: Bearer role%[1]d}}\n", role)
	}
	dir := app{"policy.yaml": rules.String(), "identities.yaml": callers.String() + "params: {id: 7}\n"}.write(b)
	service := httptest.NewServer(guardedService(b, filepath.Join(dir, "policy.yaml")))
	defer service.Close()
	program, report := build(b), filepath.Join(dir, "report.json")

	var theirs, ours, ratios []float64
	var peak float64
	for b.Loop() {
		// As in verify's run, nearly every request is one that the service refuses.
		out, err := exec.Command("wrk", "-t1", "-c"+connections, "-d3s", "-H", "Authorization: Bearer role1", service.URL+"/api/kind0/7").Output()
		m := regexp.MustCompile(`Requests/sec:\s*([\d.]+)`).FindSubmatch(out)
		if err != nil || m == nil {
			b.Fatalf("wrk: %v: %s", err, out)
		}
		rate, _ := strconv.ParseFloat(string(m[1]), 64)
		cmd := exec.Command(program, "verify", "--policy", "policy.yaml", "--identities", "identities.yaml", "--target", service.URL,
			"--rate", "0", "--concurrency", connections, "--format", "json", "-o", report)
		cmd.Dir = dir
		elapsed, megabytes := timed(b, cmd)
		theirs, ours, peak = append(theirs, rate), append(ours, verifiedCases/elapsed.Seconds()), max(peak, megabytes)
		ratios = append(ratios, ours[len(ours)-1]/rate)
	}
	checkVerified(b, report)
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(theirs), "wrk-req/s")
	b.ReportMetric(median(ours), "verify-cases/s")
	b.ReportMetric(median(ratios), "ratio")
	b.ReportMetric(peak, "peak-MB")
	if median(ratios) < 0.5 || peak >= verifyLimit {
		b.Errorf("verify ran at %.2f of wrk's rate (%.0f and %.0f a second), in %.0f MB", median(ratios), median(ours), median(theirs), peak)
	}
}

// guardedService does nothing but decide by the policy, so that the client's own cost shows.
func guardedService(b *testing.B, file string) http.Handler {
	p, err := policy.Load(file)
	if err != nil {
		b.Fatal(err)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		role := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		body := `{"id": 7, "name": "a resource"}`
		w.Header().Set("Content-Type", "application/json")
		if !p.Decide(policy.Request{Method: r.Method, Path: r.URL.EscapedPath(), Subject: policy.Subject{ID: role, Roles: []string{role}}}).Allow {
			w.WriteHeader(http.StatusForbidden)
			body = `{"error": "forbidden"}`
		}
		_, _ = io.WriteString(w, body)
	})
}

// checkVerified makes sure that the run that was timed did all its work.
func checkVerified(b *testing.B, report string) {
	data, err := os.ReadFile(report)
	if err != nil {
		b.Fatal(err)
	}
	var got struct{ Metrics struct{ TP, TN int } }
	if err := json.Unmarshal(data, &got); err != nil || got.Metrics.TP != verifiedEndpoints || got.Metrics.TN != verifiedCases-verifiedEndpoints {
		b.Fatalf("the run of %d cases found %+v: %v", verifiedCases, got, err)
	}
}
