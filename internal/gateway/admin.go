package gateway

import (
	"encoding/json"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/whocan-dev/whocan/policy"
)

// metrics have no label whose values a caller can choose.
type metrics struct {
	registry        *prometheus.Registry
	allowed         prometheus.Counter
	denials, errors *prometheus.CounterVec
	policy          *prometheus.GaugeVec
}

func newMetrics() *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		allowed:  prometheus.NewCounter(prometheus.CounterOpts{Name: "whocan_allowed_total", Help: "Requests that the policy allowed."}),
		denials:  prometheus.NewCounterVec(prometheus.CounterOpts{Name: "whocan_denied_total", Help: "Requests that the policy denied, with --report-only too."}, []string{"reason"}),
		errors:   prometheus.NewCounterVec(prometheus.CounterOpts{Name: "whocan_errors_total", Help: "Failures, by what failed."}, []string{"kind"}),
		policy:   prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "whocan_policy_info", Help: "The policy that is in force."}, []string{"policy"}),
	}
	// An alert on a rise needs the series to exist before it.
	for _, kind := range []string{"log", "policy", "keys", "lookup", "upstream", "http"} {
		m.errors.WithLabelValues(kind)
	}
	m.registry.MustRegister(m.allowed, m.denials, m.errors, m.policy, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) decided(d policy.Decision) {
	if d.Allow {
		m.allowed.Inc()
	} else {
		m.denials.WithLabelValues(string(d.Reason)).Inc()
	}
}

// admin serves health and metrics.
func (g *Gateway) admin() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(g.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", g.health)
	return mux
}

// health answers 200 while requests are decided, even with problems: a bad policy or a full
// disk meets every replica at once, and taking them all out of service would mend neither.
func (g *Gateway) health(w http.ResponseWriter, _ *http.Request) {
	g.reloading.Lock()
	digest, stale := g.policy.Digest(), g.stale
	g.reloading.Unlock()
	status, problems := "ok", []string{}
	for _, problem := range []struct {
		found bool
		words string
	}{
		{stale, "the policy's file is bad, so an older policy is in force"},
		{g.log.isFailing(), "the log cannot be written"},
		{g.keys != nil && g.keys.Empty(), "there is no key to check tokens with"},
	} {
		if problem.found {
			status, problems = "degraded", append(problems, problem.words)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"status": status, "policy": digest, "problems": problems}) // A prober that has left needs no answer.
}
