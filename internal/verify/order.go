package verify

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/policy"
)

// A purpose marks an endpoint that can change who a caller is. They are sent in this order.
type purpose uint8

const (
	ordinary purpose = iota
	signsIn
	setsPassword
	// listedLast is under last in the identities file.
	listedLast
	signsOut
)

var (
	signOutPath  = lazyregexp.New(`(?i)(log|sign)[-_]?(out|off)\b|/end[-_]?session`)
	passwordPath = lazyregexp.New(`(?i)passw(or)?d`)
	sessionPath  = lazyregexp.New(`(?i)/sessions?(/current)?/?$`)
)

func (p *Plan) purposeOf(e *catalog.Endpoint) purpose {
	switch {
	case signOutPath().MatchString(e.Route), e.Method == http.MethodDelete && sessionPath().MatchString(e.Route):
		return signsOut
	case slices.ContainsFunc(p.Identities.Last, func(last policy.Pattern) bool { return last.Covers(e.Pattern) }):
		return listedLast
	case !remote.Writes(e.Method):
		return ordinary
	case p.isSignIn(e.Route) || slices.ContainsFunc(p.Identities.Logins(), func(path string) bool { return e.Matches(e.Method, path) && !e.HasRest() }):
		return signsIn
	case passwordPath().MatchString(e.Route):
		return setsPassword
	}
	return ordinary
}

// isSignIn reports whether an escaped path is that of a sign-in page.
func (p *Plan) isSignIn(path string) bool {
	return remote.NamesSignIn(path) || slices.ContainsFunc(p.Identities.SignInPages, func(page string) bool {
		return strings.TrimSuffix(p.Client.Resolve(page, "").Path, "/") == strings.TrimSuffix(p.Client.Resolve(path, "").Path, "/")
	})
}

// A stage is a part of the run. Denials are tried while data and sessions are as the user
// left them, and what destroys either comes last.
type stage uint8

const (
	reads stage = iota
	deniedWrites
	deniedDeletes
	allowedWrites
	allowedDeletes
	endings
	stages
)

var stageNames = [stages]string{"Reads", "Denied writes", "Denied deletes", "Allowed writes", "Allowed deletes", "Sign-ins and sign-outs"}

func (t *trial) stage() stage {
	switch deletes := t.group.Method == http.MethodDelete; {
	case t.group.purpose != ordinary:
		return endings
	case !remote.Writes(t.group.Method):
		return reads
	case !t.Allow && deletes:
		return deniedDeletes
	case !t.Allow:
		return deniedWrites
	case deletes:
		return allowedDeletes
	}
	return allowedWrites
}

// schedule sorts the trials that are to be sent into their stages.
func (p *Plan) schedule() (schedule [stages][]*trial) {
	for _, g := range p.groups {
		for _, t := range g.trials {
			if t.Verdict == "" {
				schedule[t.stage()] = append(schedule[t.stage()], t)
			}
		}
	}
	by := func(s stage, key func(*trial) [4]int) {
		slices.SortStableFunc(schedule[s], func(a, b *trial) int {
			x, y := key(a), key(b)
			return slices.Compare(x[:], y[:])
		})
	}
	// What the anonymous caller and the allowed ones get is what tells later whether a session still holds.
	by(reads, func(t *trial) [4]int {
		return [4]int{ordinal(t.caller.index > 0), ordinal(t.caller.index > 0 && !t.Allow)}
	})
	// A single resource goes before a collection, which may hold it under any path, and parts before the resource that has them.
	// A doubtful delete of another's resource goes while that is still there.
	holders := map[string]bool{}
	for _, t := range schedule[allowedDeletes] {
		for shape := path.Dir(path.Clean(t.group.source.Shape())); shape != "/" && shape != "."; shape = path.Dir(shape) {
			holders[shape] = true
		}
	}
	by(allowedDeletes, func(t *trial) [4]int {
		shape := path.Clean(t.group.source.Shape())
		reach := ordinal(len(t.stocks) == 0) + ordinal(holders[shape] || !strings.HasSuffix(shape, "}"))
		return [4]int{ordinal(!t.tentative), reach, -strings.Count(shape, "/"), ordinal(t.Ownership == Other)}
	})
	by(endings, func(t *trial) [4]int { return [4]int{ordinal(t.Allow), int(t.group.purpose)} })
	return schedule
}

// shareOutDeletes gives each allowed delete of a resource a value of its own, while they last.
func (p *Plan) shareOutDeletes() {
	for _, t := range p.schedule()[allowedDeletes] {
		last := len(t.stocks) - 1
		if last < 0 || t.tentative || t.group.bindings[last].Segment+1 < strings.Count(strings.TrimSuffix(t.group.Route, "/"), "/") {
			continue
		}
		// The first values belong together, so a later value is taken only where the caller's standing is the same.
		s, b := t.stocks[last], t.group.bindings[last]
		if b.foreign(t.caller.index, s.next()) != b.foreign(t.caller.index, s.List[0]) {
			continue
		}
		t.fill(append(firsts(t.stocks[:last]), s.next()))
		if s.spent++; p.skips(t) {
			t.skip("listed under skip")
		} else if lack := p.expect(t); lack != "" {
			t.skip(lack)
		}
	}
}
