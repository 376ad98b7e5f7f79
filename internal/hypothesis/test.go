package hypothesis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Verdict is a hypothesis with the endpoints for which it counts. It is rejected if there are none.
type Verdict struct {
	framework.Hypothesis
	// Reason says what the test showed.
	Reason string
}

// Test tries each hypothesis by itself, in parallel. It completes a name that is given without its package.
func (b *Bench) Test(ctx context.Context, hypotheses []framework.Hypothesis) ([]Verdict, error) {
	verdicts := make([]Verdict, len(hypotheses))
	return verdicts, inParallel(len(hypotheses), func(i int) (err error) {
		verdicts[i], err = b.test(ctx, b.complete(hypotheses[i]))
		return err
	})
}

func (b *Bench) test(ctx context.Context, h framework.Hypothesis) (Verdict, error) {
	h.Endpoints = nil
	if objection := b.vet(h); objection != "" {
		return Verdict{h, objection}, nil
	}
	after, err := b.rescan(ctx, h)
	if err != nil {
		return Verdict{}, err
	}
	var objection string
	for i := range b.Base.Endpoints {
		e := &b.Base.Endpoints[i]
		changed := after[rowOf(e)]
		if !leavesRoom(e, h) || !showsRejection(e, changed) {
			continue
		}
		if isWayIn(e, h) {
			h.Endpoints = nil
			return Verdict{h, "it would close " + assess.Key(e) + ", where callers sign in"}, nil
		}
		if why := b.corroborate(h, e, changed); why != "" {
			objection = cmp.Or(objection, why)
		} else if name := b.nameOf(e); !slices.Contains(h.Endpoints, name) {
			h.Endpoints = append(h.Endpoints, name)
		}
	}
	if len(h.Endpoints) > 0 {
		return Verdict{h, "a rescan shows callers turned away from " + assess.Plural(len(h.Endpoints), "endpoint")}, nil
	}
	if h.Effect.OfLibrary() {
		objection = "a rescan shows no rejection: it is not a library's, or has another effect, or a subclass or argument may open it, or no grant is named, or another doubt remains"
	}
	return Verdict{h, cmp.Or(objection, "a rescan shows no rejection on any endpoint whose verdict was open")}, nil
}

func (b *Bench) nameOf(e *matrix.Endpoint) framework.HypothesisEndpoint {
	name := framework.HypothesisEndpoint{Method: e.Method, Route: e.Route}
	if len(b.Base.Services) > 1 {
		name.Service = e.Service
	}
	return name
}

// Apply returns the Base with each hypothesis applied to those of its endpoints for which it still passes its test.
// An endpoint is judged under its own hypotheses alone, so none can gain from one that failed for it.
func (b *Bench) Apply(ctx context.Context, hypotheses []framework.Hypothesis) (*matrix.Result, error) {
	if len(hypotheses) == 0 {
		return b.Base, nil
	}
	verdicts, err := b.Test(ctx, hypotheses)
	if err != nil {
		return nil, err
	}
	holding := map[framework.HypothesisEndpoint][]framework.Hypothesis{}
	result := *b.Base
	result.Endpoints, result.Diagnostics = slices.Clone(result.Endpoints), slices.Clone(result.Diagnostics)
	for i, v := range verdicts {
		var lapsed []string
		for _, name := range hypotheses[i].Endpoints {
			if slices.Contains(v.Endpoints, name) {
				holding[name] = append(holding[name], v.Hypothesis)
			} else {
				lapsed = append(lapsed, name.Method+" "+name.Route)
			}
		}
		result.Diagnostics = append(result.Diagnostics, diagnose(v, len(hypotheses[i].Endpoints), lapsed)...)
	}
	slices.SortStableFunc(result.Diagnostics, func(a, b matrix.Diagnostic) int { return cmp.Compare(a.Kind, b.Kind) })
	return &result, inParallel(len(result.Endpoints), func(i int) error {
		e := &result.Endpoints[i]
		held := slices.DeleteFunc(slices.Clone(holding[b.nameOf(e)]), func(h framework.Hypothesis) bool { return !leavesRoom(e, h) })
		if len(held) == 0 {
			return nil
		}
		after, err := b.rescan(ctx, held...)
		changed := after[rowOf(e)]
		if err == nil && showsRejection(e, changed) && !slices.ContainsFunc(held, func(h framework.Hypothesis) bool { return b.corroborate(h, e, changed) != "" }) {
			*e = marked(*changed, e, held)
		}
		return err
	})
}

func diagnose(v Verdict, listed int, lapsed []string) (diagnostics []matrix.Diagnostic) {
	const shown = 3
	if held := listed - len(lapsed); held > 0 {
		diagnostics = append(diagnostics, matrix.Diagnostic{Kind: matrix.Assumed,
			Message: fmt.Sprintf("For %s, a model's hypothesis is taken to be true: %s.", assess.Plural(held, "endpoint"), Claim(v.Hypothesis))})
	}
	if len(lapsed) > 0 {
		message := fmt.Sprintf("The hypothesis that %s does not hold for %s, and was not applied there", Claim(v.Hypothesis), assess.Some(lapsed, shown))
		if len(v.Endpoints) == 0 {
			message += ": " + v.Reason
		}
		diagnostics = append(diagnostics, matrix.Diagnostic{Kind: matrix.Skipped, Message: message + "."})
	}
	return diagnostics
}

func marked(e matrix.Endpoint, before *matrix.Endpoint, held []framework.Hypothesis) matrix.Endpoint {
	e.Supposition, e.Evidence = &matrix.Supposition{Scanned: before.Requirement}, slices.Clone(e.Evidence)
	for _, h := range held {
		e.Supposition.Claims = append(e.Supposition.Claims, Claim(h))
		e.Evidence = append(e.Evidence, matrix.Step{Note: "this rests on a model's hypothesis: " + Claim(h)})
	}
	return e
}
