package verify

import (
	"cmp"
	"net/http"
	"slices"
)

func (p *Plan) newResult() *Result {
	result := &Result{
		Target: p.Client.URL.String(), Policy: p.Policy.File(), Digest: p.Policy.Digest(),
		Warnings: p.Warnings, Unlisted: p.unlisted, MinCoverage: p.MinCoverage,
	}
	for _, c := range p.callers {
		result.Callers = append(result.Callers, c.Caller)
	}
	return result
}

func (p *Plan) result(interrupted bool) *Result {
	shown := map[*caller]bool{}
	for _, g := range p.groups {
		p.findLeaks(g)
		g.judge()
		for _, t := range g.trials {
			shown[t.caller] = shown[t.caller] || t.Verdict == TP && !t.public
		}
	}
	for _, c := range p.callers {
		if c.Problem == "" && !c.checked && !shown[c] && !c.session.IsAnonymous() {
			c.Problem = "it has no check, and reached no endpoint that needs signing in"
		}
	}
	result := p.newResult()
	result.Interrupted = interrupted
	for _, g := range p.groups {
		for _, t := range g.trials {
			if t.caller.Problem != "" && !t.caller.lost && (t.Control || t.Concealed) {
				t.Control, t.Concealed = false, false
				t.unproven("its identity is not shown to be signed in")
			}
			if t.Failed() || t.Review || t.Verdict == Error && t.Status != 0 {
				t.Curl = t.curl()
			}
			t.Path = p.Identities.Secrets.Hide(t.Path)
			result.Cases = append(result.Cases, &t.Case)
		}
	}
	return result
}

// findLeaks takes a redirect or a sign-in page for served if it carries what an allowed caller saw.
func (p *Plan) findLeaks(g *group) {
	verdicts := map[answer]bool{}
	anyServed := slices.ContainsFunc(g.trials, func(t *trial) bool { return t.answer.kind == served })
	for _, t := range g.trials {
		a := &t.answer
		if a.kind != toSignIn && a.kind != signInPage && a.kind != redirected || t.Allow && a.kind != signInPage {
			continue
		}
		leaks, known := verdicts[*a]
		if !known {
			leaks = g.sights.carried(a.text.Value(), p.boilerplate(g, a.kind))
			verdicts[*a] = leaks
		}
		switch {
		case t.Allow && (leaks || t.public && !anyServed):
			a.kind, a.note = served, "" // It is an open page that has a sign-in form on it.
		case leaks && a.kind == signInPage:
			a.kind, a.note = served, "it has a sign-in form, but also carries what an allowed caller saw"
		case leaks:
			a.kind, a.note = served, "it redirects, but its body carries what an allowed caller saw"
		}
	}
}

// boilerplate gives the text of true sign-in pages or, to judge a page if none is known, that of one from another endpoint.
func (p *Plan) boilerplate(g *group, k kind) []string {
	if len(p.signInTexts) > 0 || k != signInPage {
		return p.signInTexts
	}
	for _, other := range p.groups {
		if a := other.trials[0].answer; other.Route != g.Route && a.kind == signInPage {
			return []string{a.text.Value()}
		}
	}
	return nil
}

// judge gives verdicts to the allowed trials first, since a denial is proved by comparison with them.
func (g *group) judge() {
	var reached []*trial
	for _, t := range g.trials {
		if t.settle() && t.Allow {
			if g.judgeAllowed(t); t.Verdict == TP {
				reached = append(reached, t)
			}
		}
	}
	for _, t := range g.trials {
		if t.tentative && t.Verdict != TP && g.checksOwner(t) {
			t.Allow, t.Verdict, t.Note = false, "", "the service keeps it to its owner, which the policy does not say; add it to self_only"
		}
	}
	for _, t := range g.trials {
		if t.Verdict == "" {
			g.judgeDenied(t, reached)
		}
	}
}

// settle deals with a trial that has no answer to judge, and reports whether this one has.
func (t *trial) settle() bool {
	if t.Verdict != "" {
		return false
	}
	switch t.Status, t.Note = t.answer.status, t.answer.note; {
	case t.answer.kind == failed:
		t.Verdict = Error
	case t.answer.kind == unsent && t.caller.lost:
		t.skip("its identity is not signed in")
	case t.answer.kind == unsent:
		t.skip(cmp.Or(t.Note, "the run was interrupted"))
	}
	return t.Verdict == ""
}

func (a answer) redirectsLike(other answer) bool {
	return a.kind == redirected && other.kind == redirected && a.status == other.status && a.place == other.place
}

func (g *group) judgeAllowed(t *trial) {
	switch a, anonymous := t.answer, g.trials[0].answer; {
	case a.kind == redirected && !t.public && a.redirectsLike(anonymous):
		t.Verdict = TN
		t.unproven("the anonymous caller got the same redirect")
	case a.kind == served || a.kind == redirected:
		if t.Verdict, t.Review = TP, t.tentative; t.Review {
			t.Note = "review: it reached another's resource; if only owners may, add it to self_only"
		}
	case a.kind == missing:
		t.Verdict, t.Note = NF, "not found; check the route and the values of its parameters"
	case a.kind == rejected && a.status == http.StatusMethodNotAllowed:
		t.Verdict, t.Note = TN, "the route does not take this method"
	case a.kind == rejected:
		t.Verdict, t.Note = TN, "rejected for another reason than access; it may need a body or a query under requests"
	case g.purpose == signsIn && t.public:
		t.Verdict, t.Note = TN, "it signs callers in, so what it refused are the credentials in the request"
	default:
		t.Verdict = FP
	}
}

// checksOwner reports whether a caller was kept from another's resource by an owner check and not by its role:
// it reached its own or, if it owns none, some caller reached its own and was kept from another's.
func (g *group) checksOwner(t *trial) bool {
	keptOut := func(o *trial) bool {
		return o.tentative && o.Status != 0 && o.answer.kind.refuses() && o.answer.kind != rejected && o.Verdict != TP
	}
	own := func(c *caller) int {
		return slices.IndexFunc(g.trials, func(o *trial) bool { return o.caller == c && o.Ownership == Own })
	}
	shows := func(o *trial) bool { return keptOut(o) && own(o.caller) >= 0 && g.trials[own(o.caller)].Verdict == TP }
	return shows(t) || keptOut(t) && own(t.caller) < 0 && slices.ContainsFunc(g.trials, shows)
}

func (g *group) judgeDenied(t *trial, reached []*trial) {
	t.Verdict = TN
	switch a := t.answer; {
	case a.kind == served:
		if t.Verdict = FN; g.Forgotten {
			t.addNote("no rule of the policy covers it")
		}
	case a.kind == missing:
		if t.Verdict, t.Concealed = NF, g.exists(t.path, reached); t.Concealed {
			t.addNote("concealed: an allowed caller got it")
		}
	case a.kind == rejected:
		t.unproven("this status does not show access control")
	case a.kind == redirected && slices.ContainsFunc(reached, func(o *trial) bool { return a.redirectsLike(o.answer) }):
		t.unproven("an allowed caller got the same redirect, so it may have been served")
	case len(reached) > 0:
		t.Control = true
	case a.kind == redirected:
		t.unproven("a redirect, and no allowed caller's answer to compare it with")
	default:
		if t.Control = true; !g.closed {
			t.unproven("no allowed caller reached this endpoint")
		}
	}
}

// exists reports whether an allowed caller got 2xx: at this very path, if any asked for it.
func (g *group) exists(path string, reached []*trial) bool {
	asked := slices.ContainsFunc(g.trials, func(o *trial) bool { return o.Allow && o.Status != 0 && o.path == path })
	return slices.ContainsFunc(reached, func(o *trial) bool { return o.answer.kind == served && (!asked || o.path == path) })
}

func (t *trial) unproven(why string) {
	t.Unproven = true
	t.addNote("unproven: " + why)
}

func (t *trial) addNote(note string) {
	if t.Note != "" {
		note += "; " + t.Note
	}
	t.Note = note
}
