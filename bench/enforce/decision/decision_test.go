// Package decision compares policy.Decide with Casbin and OPA on one policy of 1,000 rules.
package decision

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/whocan-dev/whocan/policy"
)

const ruleCount = 1000

type grant struct{ role, method, route string }

// workload has ten grants to a role, and as many requests as grants. Half are allowed, and
// the others have the wrong role, method or path.
func workload() (grants, requests []grant) {
	methods := []string{"GET", "POST", "PUT", "DELETE"}
	for i := range ruleCount {
		grants = append(grants, grant{fmt.Sprintf("role%02d", i/10), methods[i%4], fmt.Sprintf("/api/service%02d/kind%03d/{id}", i%50, i)})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for k, i := range random.Perm(ruleCount) {
		r := grants[i]
		r.route = strings.Replace(r.route, "{id}", fmt.Sprint(random.IntN(100000)), 1)
		switch k % 6 {
		case 1:
			r.role = grants[(i+10)%ruleCount].role
		case 3:
			r.method = methods[(i+1)%4]
		case 5:
			r.route += "/more"
		}
		requests = append(requests, r)
	}
	return grants, requests
}

// An engine decides the request of a number. Each has its input made beforehand, in its own form.
type engine func(request int) bool

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func whocan(grants, requests []grant) engine {
	var text strings.Builder
	text.WriteString("roles:\n")
	for i, g := range grants {
		if i == 0 || grants[i-1].role != g.role {
			fmt.Fprintf(&text, "  %s:\n    allowed_endpoints:\n", g.role)
		}
		fmt.Fprintf(&text, "      - %s %s\n", g.method, g.route)
	}
	p := must(policy.Parse("policy.yaml", []byte(text.String())))
	var inputs []policy.Request
	for _, r := range requests {
		inputs = append(inputs, policy.Request{Method: r.method, Path: r.route, Subject: policy.Subject{ID: "u", Roles: []string{r.role}}})
	}
	return func(i int) bool { return p.Decide(inputs[i]).Allow }
}

// casbinModel is Casbin's RBAC with RESTful paths. Its matcher tries the cheapest test first and the path last.
const casbinModel = `
[request_definition]
r = sub, obj, act
[policy_definition]
p = sub, obj, act
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.act == p.act && g(r.sub, p.sub) && keyMatch2(r.obj, p.obj)`

func casbinEngine(grants, requests []grant) engine {
	e := must(casbin.NewEnforcer(must(model.NewModelFromString(casbinModel))))
	for _, g := range grants {
		must(e.AddPolicy(g.role, strings.Replace(g.route, "{id}", ":id", 1), g.method))
		must(e.AddGroupingPolicy("user-of-"+g.role, g.role))
	}
	var inputs [][]any
	for _, r := range requests {
		inputs = append(inputs, []any{"user-of-" + r.role, r.route, r.method})
	}
	return func(i int) bool { return must(e.Enforce(inputs[i]...)) }
}

// opaEngine has a rule for each grant, in the equalities that OPA indexes. The query is
// prepared, and the input is parsed and its path split beforehand.
func opaEngine(tb testing.TB, grants, requests []grant, options ...rego.EvalOption) engine {
	var text strings.Builder
	text.WriteString("package authz\n\ndefault allow := false\n")
	for _, g := range grants {
		s := strings.Split(g.route, "/")
		fmt.Fprintf(&text, "\nallow if {\n\tinput.method == %q\n\tinput.path = [%q, %q, %q, _]\n\t%q in input.roles\n}\n", g.method, s[1], s[2], s[3], g.role)
	}
	ctx := tb.Context()
	query := must(rego.New(rego.Query("data.authz.allow"), rego.Module("authz.rego", text.String())).PrepareForEval(ctx))
	var inputs [][]rego.EvalOption
	for _, r := range requests {
		input := must(ast.InterfaceToValue(map[string]any{"method": r.method, "path": strings.Split(r.route, "/")[1:], "roles": []string{r.role}}))
		inputs = append(inputs, append([]rego.EvalOption{rego.EvalParsedInput(input)}, options...))
	}
	return func(i int) bool { return must(query.Eval(ctx, inputs[i]...)).Allowed() }
}

func TestTheEnginesAgree(t *testing.T) {
	grants, requests := workload()
	for name, decide := range map[string]engine{"whocan": whocan(grants, requests), "Casbin": casbinEngine(grants, requests), "OPA": opaEngine(t, grants, requests)} {
		for i, r := range requests {
			if want := i%2 == 0; decide(i) != want {
				t.Errorf("%s allows %v: %v", name, r, !want)
			}
		}
	}
}

func TestOPAUsesItsIndex(t *testing.T) {
	grants, requests := workload()
	trace := topdown.NewBufferTracer()
	decide := opaEngine(t, grants, requests, rego.EvalQueryTracer(trace))
	for i := range 60 {
		*trace = nil
		entered, allowed := 0, decide(i)
		for _, event := range *trace {
			if rule, ok := event.Node.(*ast.Rule); ok && event.Op == topdown.EnterOp && !rule.Default {
				entered++
			}
		}
		if entered > 1 || allowed && entered == 0 {
			t.Errorf("OPA tried %d of its %d rules on %v", entered, ruleCount, requests[i])
		}
	}
}

// BenchmarkDecision gives the engines turns of a few milliseconds, so that all meet the same
// machine and most turns are not interrupted. It fails if a median ratio misses its target.
func BenchmarkDecision(b *testing.B) {
	grants, requests := workload()
	ours, theirs := whocan(grants, requests), []struct {
		name          string
		decide        engine
		turn          int
		target        float64
		times, ratios []float64
	}{
		{name: "casbin", decide: casbinEngine(grants, requests), turn: 6, target: 1000},
		{name: "opa", decide: opaEngine(b, grants, requests), turn: 100, target: 50},
	}
	round := 0
	timed := func(decide engine, count int) float64 {
		runtime.GC() // One engine must not pay for another's garbage.
		start := time.Now()
		for k := range count {
			if i := (round*count + k) % len(requests); decide(i) != (i%2 == 0) {
				b.Fatalf("a wrong decision on %v", requests[i])
			}
		}
		return float64(time.Since(start)) / float64(count)
	}
	var times []float64
	for ; b.Loop(); round++ {
		times = append(times, timed(ours, 8*len(requests)))
		for i := range theirs {
			e := &theirs[i]
			e.times = append(e.times, timed(e.decide, e.turn))
			e.ratios = append(e.ratios, e.times[round]/times[round])
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "ns/whocan")
	for _, e := range theirs {
		b.ReportMetric(median(e.times), "ns/"+e.name)
		if b.ReportMetric(median(e.ratios), "x-"+e.name); median(e.ratios) < e.target {
			b.Errorf("whocan takes %.0f ns and %s %.0f, which is %.0f times as long and not %.0f", median(times), e.name, median(e.times), median(e.ratios), e.target)
		}
	}
}
