package verify

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/whocan-dev/whocan/internal/remote"
)

// batchSize is how many trials are sent before the sessions that were refused are confirmed.
const batchSize = 1000

// Progress is told how many of the run's requests have been answered. It may be called concurrently.
type Progress func(stage string, done, total int)

// A run is a Plan being carried out.
type run struct {
	*Plan
	progress Progress
	stage    stage
	done     atomic.Int64
	total    int
}

// Run sends the cases and judges them. If the context ends, the result has what was sent until then.
func (p *Plan) Run(ctx context.Context, progress Progress) *Result {
	r, schedule := &run{Plan: p, progress: progress}, p.schedule()
	for _, trials := range schedule {
		r.total += len(trials)
	}
	progress("Signing in", 0, 0)
	r.signIn(ctx)
	for r.stage = range stages {
		if r.stage == allowedDeletes {
			// From here on a caller may rightly end its own account or session.
			r.checkAgain(ctx)
		}
		if r.stage == endings {
			r.sendEndings(ctx, schedule[endings])
			continue
		}
		for batch := range slices.Chunk(schedule[r.stage], batchSize) {
			r.sendConfirmed(ctx, batch, nil)
		}
	}
	return p.result(ctx.Err() != nil)
}

// DryRun lists the cases in the order that Run would send them, and sends nothing.
func (p *Plan) DryRun() *Result {
	result, schedule := p.newResult(), p.schedule()
	result.DryRun = true
	for _, g := range p.groups {
		for _, t := range g.trials {
			if t.Path = p.Identities.Secrets.Hide(t.Path); t.Verdict == Skipped {
				result.Cases = append(result.Cases, &t.Case)
			}
		}
	}
	var planned []*Case
	for _, t := range slices.Concat(schedule[:]...) {
		t.skip("a dry run")
		t.Curl, planned = t.curl(), append(planned, &t.Case)
	}
	result.Cases = append(planned, result.Cases...)
	return result
}

// send sends the trials of callers who are signed in. Allowed writes go one at a time, in their order.
func (r *run) send(ctx context.Context, trials []*trial) {
	workers := min(r.Client.Concurrency(), len(trials))
	if r.stage >= allowedWrites {
		workers = 1
	}
	var next atomic.Int64
	var wait sync.WaitGroup
	for range workers {
		wait.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(trials) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if t := trials[i]; !t.caller.lost {
					r.try(ctx, t)
				}
			}
		})
	}
	wait.Wait()
}

func (r *run) try(ctx context.Context, t *trial) {
	if t.answer.kind == unsent {
		defer func() { r.progress(stageNames[r.stage], int(r.done.Add(1)), r.total) }()
	}
	response, err := r.fetch(ctx, t.caller, r.request(t))
	switch {
	case ctx.Err() != nil && err != nil:
		t.answer = answer{note: "interrupted before its answer came"}
	case err != nil:
		t.answer = answer{kind: failed, note: r.Identities.Secrets.Hide(err.Error())}
	default:
		purpose := t.group.purpose
		if purpose == signsOut && !t.Allow && t.caller.session.IsAnonymous() {
			purpose = ordinary // It has no session to end, so being sent to sign in is a refusal.
		}
		if t.answer = r.read(response, purpose); t.answer.kind == served && t.Allow {
			t.group.sights.note(t, response)
		}
	}
}

// fetch follows one kind of redirect: that to the same path with or without its final slash, which a policy ignores.
func (r *run) fetch(ctx context.Context, c *caller, request remote.Request) (*remote.Response, error) {
	response, err := c.session.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	to := response.Location()
	repeats := !remote.Writes(request.Method) || response.Status == http.StatusTemporaryRedirect || response.Status == http.StatusPermanentRedirect
	if to != nil && repeats && r.Client.Holds(to) && (to.Path == request.URL.Path+"/" || to.Path+"/" == request.URL.Path) {
		request.URL = r.Client.Resolve(to.EscapedPath(), request.URL.RawQuery)
		return c.session.Send(ctx, request)
	}
	return response, nil
}

func (r *run) request(t *trial) remote.Request {
	return r.Client.Request(t.group.Method, t.path, t.payload())
}

// payload fills in {{identity}}, {{case}} and each {{parameter}}. A write that has no body gets an empty object.
func (t *trial) payload() remote.Payload {
	g := t.group
	payload := g.payload.Map(func(_, text string) string {
		if !strings.Contains(text, "{{") {
			return text
		}
		pairs := []string{"{{identity}}", t.Identity, "{{case}}", strconv.Itoa(t.number)}
		for i, value := range g.source.Pattern.Values(t.path) {
			pairs = append(pairs, "{{"+g.bindings[i].Name+"}}", value)
		}
		return strings.NewReplacer(pairs...).Replace(text)
	})
	if !payload.HasBody() && (g.Method == http.MethodPost || g.Method == http.MethodPut || g.Method == http.MethodPatch) {
		payload.JSON = map[string]any{}
	}
	return payload
}

func (t *trial) curl() string { return t.caller.session.Curl(t.group.Method, t.path, t.payload()) }
