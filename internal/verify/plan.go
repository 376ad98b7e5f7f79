package verify

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/catalog"
	"github.com/whocan-dev/whocan/internal/identity"
	"github.com/whocan-dev/whocan/internal/remote"
	"github.com/whocan-dev/whocan/internal/spelling"
	"github.com/whocan-dev/whocan/policy"
)

// Options are the inputs of a run.
type Options struct {
	Policy      *policy.Policy
	Identities  *identity.File
	Sources     []*catalog.Source
	Rules       Rules
	Client      *remote.Client
	AllowWrites bool
	MinCoverage float64
}

// A Plan holds every case of a run, with what the policy expects of it. It is run once.
type Plan struct {
	Options
	// Warnings are about inputs that do not seem to do what was meant.
	Warnings []string
	callers  []*caller
	groups   []*group
	unlisted int
	// usesClaims is true if any self_only rule names a claim.
	usesClaims bool
	// signInTexts holds what each known sign-in page says.
	signInTexts []string
}

// A group is an endpoint with its trials.
type group struct {
	Endpoint
	source   *catalog.Endpoint
	bindings []binding
	payload  remote.Payload
	// supplied is true if the identities file gives the body.
	supplied bool
	purpose  purpose
	trials   []*trial
	// closed is true if the policy lets nobody call it, so that no allowed caller can be missed.
	closed bool
	sights sights
}

// A trial is a Case on its way to a verdict.
type trial struct {
	Case
	group  *group
	caller *caller
	// number is the trial's place in the result.
	number int
	stocks []*stock
	path   string
	// public is true if the policy lets anyone make this request.
	public bool
	// tentative is true if the policy allows another's resource only by saying nothing of owners.
	tentative bool
	answer    answer
}

// NewPlan works out the cases, and sends nothing.
func NewPlan(options Options) (*Plan, error) {
	p := &Plan{Options: options}
	for _, source := range p.Sources {
		p.Warnings, p.unlisted = append(p.Warnings, source.Warnings...), p.unlisted+source.Unusable
	}
	endpoints := catalog.Merge(p.Policy, p.Sources, p.Client.URL.Path)
	if len(endpoints) == 0 {
		return nil, errors.New("there is nothing to try: the policy names no endpoint, and --endpoints is not given")
	}
	p.usesClaims = slices.ContainsFunc(p.Policy.Rules(), func(rule *policy.Rule) bool { return rule.Claim != "" })
	p.addCallers()
	pantry, number := newPantry(p.Identities, endpoints), 0
	for i := range endpoints {
		g := p.newGroup(&endpoints[i], pantry)
		for _, c := range p.callers {
			for _, choice := range choices(g.bindings, c.index, c.others) {
				number++
				g.trials = append(g.trials, p.newTrial(g, c, choice, number))
			}
		}
		p.groups = append(p.groups, g)
	}
	p.shareOutDeletes()
	for _, key := range pantry.unused() {
		p.warn("no endpoint has a parameter that %q of owns or params stands for", key)
	}
	p.warnOfUnmatched(endpoints)
	return p, nil
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) addCallers() {
	roles, permissions := p.Policy.Names()
	for i, id := range p.Identities.Identities {
		c := &caller{index: i, session: id.NewSession(p.Client), Caller: Caller{Name: id.Name, Roles: id.Roles, Permissions: id.Permissions}}
		if !id.IsAnonymous() {
			c.subject = policy.Subject{ID: id.Name, Roles: id.Roles, Permissions: id.Permissions}
		}
		if slices.Contains(id.Permissions, policy.Everything) {
			c.subject.Permissions = permissions
		}
		if slices.Contains(id.Permissions, policy.Admin) && !p.Policy.HasPermission(c.subject, policy.Admin) {
			p.warn("%s lists the permission %s, which only a role of the policy confers", id.Name, policy.Admin)
		}
		p.warnOfSlips(id.Name, "role", id.Roles, roles)
		p.warnOfSlips(id.Name, "permission", id.Permissions, permissions)
		p.callers = append(p.callers, c)
	}
	for _, c := range p.callers {
		c.others = slices.DeleteFunc(indexes(len(p.callers)), func(i int) bool { return i == c.index })
		unlike := func(i int) bool { return !slices.Equal(p.callers[i].Roles, c.Roles) }
		slices.SortStableFunc(c.others, func(a, b int) int { return cmp.Compare(ordinal(unlike(a)), ordinal(unlike(b))) })
	}
}

// ordinal puts false before true.
func ordinal(b bool) int {
	if b {
		return 1
	}
	return 0
}

// warnOfSlips leaves alone a name that is far from any known one, since a policy need not name every role.
func (p *Plan) warnOfSlips(who, what string, held, known []string) {
	for _, name := range held {
		if nearest := spelling.Nearest(name, known); nearest != "" && !slices.Contains(known, name) && name != policy.Everything {
			p.warn("%s has the %s %q, which the policy does not name; did you mean %q?", who, what, name, nearest)
		}
	}
}

func (p *Plan) warnOfUnmatched(endpoints []catalog.Endpoint) {
	check := func(key string, pattern policy.Pattern) {
		if !slices.ContainsFunc(endpoints, func(e catalog.Endpoint) bool { return pattern.Overlaps(e.Pattern) }) {
			p.warn("%s under %s matches no endpoint", pattern, key)
		}
	}
	for _, pattern := range p.Identities.Skip {
		check("skip", pattern)
	}
	for _, pattern := range p.Identities.Last {
		check("last", pattern)
	}
	for _, request := range p.Identities.Requests {
		check("requests", request.Pattern)
	}
}

func (p *Plan) newGroup(e *catalog.Endpoint, pantry *pantry) *group {
	g := &group{
		Endpoint: Endpoint{Method: e.Method, Route: e.Route, Handler: e.Handler, Forgotten: true},
		source:   e, bindings: pantry.bind(e), payload: e.Payload, purpose: p.purposeOf(e), closed: true,
	}
	for _, request := range p.Identities.Requests {
		if request.Pattern.Covers(e.Pattern) {
			payload := request.Payload
			if !remote.Writes(e.Method) && request.Pattern.Method == policy.AnyMethod {
				payload = remote.Payload{Query: payload.Query, Header: payload.Header}
			}
			g.payload, g.supplied = g.payload.With(payload), g.supplied || payload.HasBody()
		}
	}
	return g
}

func (p *Plan) newTrial(g *group, c *caller, choice choice, number int) *trial {
	t := &trial{
		Case:  Case{Identity: c.Name, Endpoint: &g.Endpoint, Path: g.Route, Ownership: choice.ownership},
		group: g, caller: c, number: number, stocks: choice.stocks,
	}
	if choice.lack != "" {
		t.path = g.source.Example(g.source.Pattern)
	} else {
		t.fill(firsts(t.stocks))
	}
	lack := cmp.Or(choice.lack, p.expect(t))
	switch {
	case p.skips(t):
		t.skip("listed under skip")
	case !p.AllowWrites && (remote.Writes(g.Method) || g.purpose == signsOut):
		t.skip("a write; pass --allow-writes to send it")
	case lack != "":
		t.skip(lack)
	case t.Allow && g.purpose == setsPassword && g.payload.HasBody() && !g.supplied:
		t.skip("it would change the account's password; give it a body under requests")
	}
	return t
}

func (t *trial) skip(why string) { t.Verdict, t.Note = Skipped, why }

func (t *trial) fill(values []string) {
	t.path = t.group.source.Path(values)
	t.Path = t.path
}

// skips ignores letter case, so that a slip errs towards not sending.
func (p *Plan) skips(t *trial) bool {
	if len(p.Identities.Skip) == 0 {
		return false
	}
	request, err := policy.ParseRoute(t.group.Method, strings.ReplaceAll(t.path, "*", "%2A"))
	return err == nil && slices.ContainsFunc(p.Identities.Skip, func(skip policy.Pattern) bool {
		return skip.Overlaps(request) && (skip.Method != http.MethodHead || request.Method == http.MethodHead)
	})
}

// expect asks the policy about a trial, and says why it cannot be tried, if so.
func (p *Plan) expect(t *trial) (lack string) {
	g := t.group
	request := policy.Request{Method: g.Method, Path: t.path}
	anonymous := p.Policy.Decide(request)
	if anonymous.Reason == policy.BadPath {
		return "a parameter's value makes a path that servers read in different ways"
	}
	t.public = anonymous.Allow
	g.Forgotten = g.Forgotten && anonymous.Reason == policy.NoRule
	g.closed = g.closed && (anonymous.Reason == policy.NoRule || anonymous.Reason == policy.ExplicitDeny)

	request.Subject = t.caller.subject
	selfOnly, unowned := false, false
	// owns takes the caller for the owner if every owned value that the rule looks at is its own.
	owns := func(rule *policy.Rule) bool {
		selfOnly = true
		known, mine := t.owns(rule)
		unowned = unowned || !known
		return mine
	}
	request.Owner = func(r policy.Resource) (bool, error) { return owns(r.Rule), nil }
	if p.usesClaims {
		request.Subject.Claims = p.claims(t, owns)
	}
	decision := p.Policy.Decide(request)
	if t.Allow = decision.Allow; decision.Rule != nil {
		t.Line = decision.Rule.Line
	}
	t.tentative = t.Allow && t.Ownership == Other && !t.public && !selfOnly && !p.Policy.HasPermission(request.Subject, policy.Admin)
	if unowned && decision.Reason == policy.NotOwner {
		return "it is self_only, but no identity owns its resource; list one under owns"
	}
	return ""
}

// claims gives the caller the claims that its own resources call for, and no others.
func (p *Plan) claims(t *trial, owns func(*policy.Rule) bool) map[string]any {
	var claims map[string]any
	for _, rule := range p.Policy.Matching(t.group.Method, t.path) {
		if rule.Claim == "" || rule.Holder != "" && !p.Policy.HasRole(t.caller.subject, rule.Holder) {
			continue
		}
		if claims == nil {
			claims = map[string]any{}
		}
		held, _ := claims[rule.Claim].([]string)
		if owns(rule) {
			i := slices.IndexFunc(rule.Pattern.Params(), func(p policy.Param) bool { return p.Name == rule.Param })
			held = append(held, rule.Pattern.Values(t.path)[i])
		}
		claims[rule.Claim] = held
	}
	return claims
}

// owns reports whether it is known who owns what a self_only rule guards, and whether the caller does.
func (t *trial) owns(rule *policy.Rule) (known, mine bool) {
	params := rule.Pattern.Params()
	if len(params) == 0 {
		return true, true // Such a rule guards whatever is the caller's.
	}
	if t.stocks == nil {
		return t.Ownership != "", false
	}
	segment := -1
	if rule.Param != "" {
		segment = params[slices.IndexFunc(params, func(p policy.Param) bool { return p.Name == rule.Param })].Segment
	}
	mine = true
	for i, b := range t.group.bindings {
		if b.owned != nil && (segment < 0 || b.Segment == segment) {
			known, mine = true, mine && !b.foreign(t.caller.index, t.stocks[i].List[0])
		}
	}
	return known, known && mine
}
