package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/whocan-dev/whocan/policy"
)

// generated is a policy with ten rules to a role, and 1,000 allowed requests spread over all of its rules.
func generated(b *testing.B, rules int) (*policy.Policy, []policy.Request) {
	route := func(i int) string { return fmt.Sprintf("/api/service%03d/kind%04d/%%s/details", i%100, i) }
	var text strings.Builder
	text.WriteString("roles:\n")
	for i := range rules {
		if i%10 == 0 {
			fmt.Fprintf(&text, "  role%03d:\n    allowed_endpoints:\n", i/10)
		}
		fmt.Fprintf(&text, "      - GET "+route(i)+"\n", "{id}")
	}
	requests := make([]policy.Request, 1000)
	for k := range requests {
		i := k * 7919 % rules
		requests[k] = policy.Request{Method: "GET", Path: fmt.Sprintf(route(i), "42"), Subject: policy.Subject{ID: "u", Roles: []string{fmt.Sprintf("role%03d", i/10)}}}
	}
	return parse(b, text.String()), requests
}

// BenchmarkDecide times 10 rules and 10,000 in turn, so that both meet the same machine,
// and fails if the median ratio is over 2 or a decision allocates.
func BenchmarkDecide(b *testing.B) {
	small, smallRequests := generated(b, 10)
	large, largeRequests := generated(b, 10000)
	const passes = 5
	timed := func(p *policy.Policy, requests []policy.Request) float64 {
		start := time.Now()
		for range passes {
			for i := range requests {
				if !p.Decide(requests[i]).Allow {
					b.Fatalf("%s is denied", requests[i].Path)
				}
			}
		}
		return float64(time.Since(start)) / float64(passes*len(requests))
	}
	var few, many, ratios []float64
	for b.Loop() {
		few, many = append(few, timed(small, smallRequests)), append(many, timed(large, largeRequests))
		ratios = append(ratios, many[len(many)-1]/few[len(few)-1])
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	allocations := testing.AllocsPerRun(1, func() { timed(large, largeRequests) })
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(few), "ns/10-rules")
	b.ReportMetric(median(many), "ns/10000-rules")
	b.ReportMetric(median(ratios), "ratio")
	b.ReportMetric(allocations, "allocs")
	if median(ratios) > 2 || allocations > 0 {
		b.Errorf("10,000 rules cost %.2f times what 10 do, with %v allocations", median(ratios), allocations)
	}
}
