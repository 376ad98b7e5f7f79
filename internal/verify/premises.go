package verify

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/whocan-dev/whocan/internal/identity"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

// maxLapses is how often a session may end within a single request before its identity is given up.
const maxLapses = 3

// A caller is an identity during a run. A refusal proves something only if the caller was signed
// in when it came, so each is confirmed by a later probe: a request that needs the same session.
type caller struct {
	Caller
	index   int
	subject policy.Subject
	session *identity.Session
	// others lists the other callers, those with the same roles first.
	others []int
	// probe is the identity's check if checked is true, and otherwise a read that it was seen to be allowed.
	probe   *remote.Request
	checked bool
	// lost is true once nothing more can be sent as this caller.
	lost   bool
	lapses int
}

func (c *caller) lose(format string, args ...any) {
	if !c.lost {
		c.lost, c.Problem = true, fmt.Sprintf(format, args...)
	}
}

// signIn signs everyone in and runs the checks. It also reads the sign-in pages, to know them again.
func (r *run) signIn(ctx context.Context) {
	anonymous := r.callers[0]
	for _, c := range r.callers {
		if err := c.session.SignIn(ctx); err != nil {
			c.lose("it could not sign in: %s", r.Identities.Secrets.Hide(err.Error()))
		}
	}
	for _, path := range r.Identities.SignInPages {
		page, err := anonymous.session.Send(ctx, r.Client.Request(http.MethodGet, path, remote.Payload{}))
		if err == nil && page.OK() && page.IsHTML() && textOf(page) != "" {
			r.signInTexts = append(r.signInTexts, textOf(page))
		}
	}
	open := map[string]bool{}
	for _, c := range r.callers {
		check := c.session.Check
		if check == nil || c.lost {
			continue
		}
		c.probe, c.checked = new(r.Client.Request(check.Method, check.Path, remote.Payload{Query: check.Query})), true
		if problem := r.probe(ctx, c); problem != "" {
			c.lose("its check failed before the run: %s", problem)
			continue
		}
		key := check.Method + c.probe.URL.String()
		if _, tried := open[key]; !tried {
			response, err := r.fetch(ctx, anonymous, *c.probe)
			if open[key] = err == nil && r.read(response, ordinary).kind == served; open[key] {
				r.warn("the check %s also answers the anonymous caller, so it does not show that anyone is signed in", check)
			}
		}
		if open[key] {
			c.probe, c.checked = nil, false
		}
	}
}

// probe is empty if the caller's session holds, as far as can be told, and otherwise says what shows that it does not.
func (r *run) probe(ctx context.Context, c *caller) (problem string) {
	if c.probe == nil {
		if c.session.Expired() {
			return "its token expired"
		}
		return ""
	}
	what := c.probe.Method + " " + r.Identities.Secrets.Hide(c.probe.URL.EscapedPath())
	response, err := r.fetch(ctx, c, *c.probe)
	if err != nil {
		return what + ": " + r.Identities.Secrets.Hide(err.Error())
	}
	a := r.read(response, ordinary)
	// The resource of a read that stands in for a check may have been deleted since.
	if a.kind == served || !c.checked && a.kind == missing && r.stage > reads {
		return ""
	}
	if problem = fmt.Sprintf("%s answered %d", what, a.status); a.note != "" {
		problem += " (" + a.note + ")"
	}
	return problem
}

// renew signs a caller in again after its session was seen to end, and says what is wrong if that fails.
func (r *run) renew(ctx context.Context, c *caller, problem string) string {
	if !c.session.CanRenew() {
		return problem
	}
	if err := c.session.SignIn(ctx); err != nil {
		return problem + ", and it could not sign in again: " + r.Identities.Secrets.Hide(err.Error())
	}
	return r.probe(ctx, c)
}

// revive makes sure that a caller is signed in, and says why not if it cannot be.
func (r *run) revive(ctx context.Context, c *caller) string {
	if problem := r.probe(ctx, c); problem != "" {
		return r.renew(ctx, c, problem)
	}
	return ""
}

// sendConfirmed sends trials, and then confirms the session of each caller who was refused. If that has
// ended, the caller signs in again and its refused trials are repeated, in halves, so that even a short
// session outlasts them. Only refusals are repeated, so no write is done twice. Renewed is the caller
// whose trials these are, if they are being repeated.
func (r *run) sendConfirmed(ctx context.Context, trials []*trial, renewed *caller) {
	for _, c := range r.callers {
		if c.session.Expired() && !c.lost && ctx.Err() == nil {
			r.renewOrLose(ctx, c, "its token expired")
		}
	}
	first, rest := probesFirst(trials)
	r.send(ctx, first)
	r.send(ctx, rest)
	refusals := make([][]*trial, len(r.callers))
	for _, t := range trials {
		if c := t.caller; c.probe == nil && t.showsSession() {
			c.probe = new(r.request(t))
		} else if t.answer.kind.refuses() {
			refusals[c.index] = append(refusals[c.index], t)
		}
	}
	for _, c := range r.callers[1:] {
		doubtful := refusals[c.index]
		if len(doubtful) == 0 || c.lost {
			continue
		}
		problem := r.probe(ctx, c)
		if problem == "" || ctx.Err() != nil {
			continue
		}
		for _, t := range doubtful {
			t.answer = answer{kind: failed, status: t.answer.status, note: "its identity's session ended, so the answer shows nothing"}
		}
		if c == renewed && len(trials) == 1 {
			if c.lapses++; c.lapses == maxLapses {
				c.lose("its session keeps ending: %s", problem)
			}
			doubtful = nil
		}
		r.renewOrLose(ctx, c, problem)
		for half := range slices.Chunk(doubtful, max((len(doubtful)+1)/2, 1)) {
			r.sendConfirmed(ctx, half, c)
		}
	}
}

func (r *run) renewOrLose(ctx context.Context, c *caller, problem string) {
	if c.lost {
		return
	}
	if problem = r.renew(ctx, c, problem); problem != "" {
		c.lose("its session ended during the run: %s", problem)
	}
}

// probesFirst picks a likely probe for each caller who has none, so that it can be sent before other requests use up a short session.
func probesFirst(trials []*trial) (first, rest []*trial) {
	picked := map[*caller]bool{}
	for _, t := range trials {
		if c := t.caller; c.probe == nil && !picked[c] && t.isGuardedRead() {
			picked[c], first = true, append(first, t)
		} else {
			rest = append(rest, t)
		}
	}
	return first, rest
}

func (t *trial) isGuardedRead() bool { return t.Allow && !t.public && t.stage() == reads }

// showsSession reports whether a trial can serve as a probe: it is a read that the caller got and the anonymous caller did not.
func (t *trial) showsSession() bool {
	return t.isGuardedRead() && t.answer.kind == served && t.group.trials[0].answer.kind.refuses()
}

func (r *run) checkAgain(ctx context.Context) {
	for _, c := range r.callers {
		if c.checked && !c.lost && ctx.Err() == nil {
			if problem := r.revive(ctx, c); problem != "" {
				c.lose("its check failed after the run: %s", problem)
			}
		}
	}
}

// sendEndings sends each request that may end a session on one that is known to hold.
func (r *run) sendEndings(ctx context.Context, trials []*trial) {
	spent := map[*caller]bool{}
	for _, t := range trials {
		c, problem := t.caller, ""
		switch {
		case c.lost || ctx.Err() != nil:
			continue
		case c.probe != nil:
			problem = r.revive(ctx, c)
		case c.session.IsAnonymous() && spent[c]:
			// Its last request may have signed in the session that it got with a CSRF token.
			if err := c.session.SignIn(ctx); err != nil {
				problem = "no new session"
			}
		case spent[c] && c.session.CanRenew():
			problem = r.renew(ctx, c, "an earlier request may have ended it")
		}
		if problem == "" {
			r.try(ctx, t)
		}
		unsure := spent[c] && c.probe == nil && !c.session.IsAnonymous() && !c.session.CanRenew() && t.answer.kind == refused
		if (problem != "" || unsure) && ctx.Err() == nil {
			t.skip("an earlier request ended its identity's session")
		}
		spent[c] = spent[c] || t.answer.kind != refused
	}
}
