package findings

import (
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// A tier is how much an endpoint asks of a caller, coarsely enough to compare routes that name different roles.
type tier uint8

const (
	anyone tier = iota
	// anyUser includes a role that every account has.
	anyUser
	someUsers
	tiers
)

// knownCause is the weight of a hit that rests on a fact, which is above that of any suspicion.
const knownCause = 2

// A row is an endpoint with what the rules need to know of it.
type row struct {
	*matrix.Endpoint
	tier tier
	// certain is false if the endpoint may ask for more than its tier says.
	certain bool
	// segments are those of the route, with "{}" for each that holds a parameter.
	segments []string
	// mounts counts the first ones that name no resource, as in /api/v2.
	mounts int
	// controller is the qualified name of the class or module that holds the handler.
	controller string
	meaning
	// optedOut is true if the application opens this endpoint in particular.
	optedOut bool
	// keyed is true if it takes a credential of its own kind, to which roles do not apply.
	keyed bool
	// explained is true once a rule has found why the endpoint is weak.
	explained  bool
	suspicions []hit
}

// A service is the rows of one application. Rules never compare across services.
type service struct {
	name string
	rows []*row
	// own are the rows that the application declares, less those whose verdict is unknown or denied.
	own []*row
	// count counts those by tier.
	count [tiers]int
	rules []matrix.URLRule
	// families and matched are filled in on first use.
	matched  []*urlRule
	families map[*row][]*family
}

func servicesOf(result *matrix.Result) (services []*service) {
	byName := map[string]*service{}
	for i := range result.Endpoints {
		r := newRow(&result.Endpoints[i])
		s := byName[r.Service]
		if s == nil {
			s = &service{name: r.Service}
			byName[s.name], services = s, append(services, s)
		}
		s.rows = append(s.rows, r)
		if level := r.Requirement.Level(); !r.Supplied && level != access.LevelUnknown && level != access.LevelDenied && !implicitMethod(r.Method) {
			s.own = append(s.own, r)
			s.count[r.tier]++
		}
	}
	for _, rule := range result.URLRules {
		if s := byName[rule.Service]; s != nil {
			s.rules = append(s.rules, rule)
		}
	}
	for _, s := range services {
		s.markMeanings()
		s.markOptOuts()
		s.markKeyed()
	}
	return services
}

// implicitMethod is true of the methods that only echo another row, or that a framework answers by itself.
func implicitMethod(method string) bool { return !assess.Writes(method) && method != http.MethodGet }

func newRow(e *matrix.Endpoint) *row {
	r := &row{Endpoint: e, tier: tierOf(e.Requirement), certain: len(e.Requirement.Reasons()) == 0, controller: e.Controller}
	if qualifier, ok := strings.CutSuffix(e.Handler, e.Action); ok && qualifier != "" {
		r.controller = strings.TrimRight(qualifier, ".#:@")
	}
	for segment := range strings.FieldsFuncSeq(e.Route, func(c rune) bool { return c == '/' }) {
		if strings.Contains(segment, "{") {
			segment = parameter
		}
		r.segments = append(r.segments, segment)
	}
	return r
}

const parameter = "{}"

func tierOf(r access.Requirement) tier {
	if !r.Level().Protected() {
		return anyone
	}
	if assess.AdmitsAnyAccount(r) {
		return anyUser
	}
	return someUsers
}

// markMeanings reads each row's names, less the part of its route that only says where it is mounted.
func (s *service) markMeanings() {
	context := s.context()
	for _, r := range s.rows {
		if len(r.segments) >= len(context) && slices.Equal(r.segments[:len(context)], context) {
			r.mounts = len(context)
		}
		for r.mounts < len(r.segments) && mount().MatchString(r.segments[r.mounts]) {
			r.mounts++
		}
		below := strings.FieldsFunc(r.Route, func(c rune) bool { return c == '/' })[min(r.mounts, len(context)):]
		r.meaning = meaningOf(r.Endpoint, strings.Join(below, "/"))
	}
}

// context is the segments that all routes start with, if there are enough controllers to show that they name the application.
func (s *service) context() (shared []string) {
	const fewest = 5
	controllers := map[string]bool{}
	for i, r := range s.own {
		if controllers[r.controller] = true; i == 0 {
			shared = r.segments
		}
		shared = commonStart(shared, r.segments)
	}
	if len(controllers) < fewest || administrative.in(shared) {
		return nil
	}
	return shared
}

func commonStart(a, b []string) []string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// markOptOuts tells an opt-out from a blanket. A rule that lets through most of the service, or
// many endpoints that something else then guards, says nothing about any one of them.
func (s *service) markOptOuts() {
	const fewest = 8
	type use struct{ all, guarded int }
	uses := map[matrix.Step]use{}
	for _, r := range s.rows {
		for _, step := range r.OptOuts {
			u := uses[step]
			if u.all++; r.tier > anyone {
				u.guarded++
			}
			uses[step] = u
		}
	}
	for _, r := range s.rows {
		r.optedOut = r.Explicit && r.tier == anyone && slices.ContainsFunc(r.OptOuts, func(step matrix.Step) bool {
			u := uses[step]
			return (u.all < fewest || 2*u.all <= len(s.rows)) && 3*u.guarded < u.all
		})
	}
}

// markKeyed finds the endpoints whose guard is named for a key, and never stands in front of a role.
func (s *service) markKeyed() {
	withRoles := map[string]bool{}
	for _, r := range s.rows {
		for _, g := range r.Guards {
			withRoles[g.Pattern] = withRoles[g.Pattern] || r.tier == someUsers
		}
	}
	for _, r := range s.rows {
		r.keyed = r.tier == anyUser && slices.ContainsFunc(r.Guards, func(g matrix.Guard) bool {
			return !withRoles[g.Pattern] && machineCredential.in(spelling.Words(g.Pattern))
		})
	}
}

// content reports whether there is a reason to think that r asks for all that it should.
func (r *row) content() bool {
	switch r.tier {
	case anyone:
		return r.optedOut || r.meantForAll
	case anyUser:
		return r.keyed || r.personal || r.meantForAll
	}
	return false
}

// suspects lists the rows whose weakness is known and has no evident reason.
func (s *service) suspects() []*row {
	return slices.DeleteFunc(slices.Clone(s.own), func(r *row) bool { return !r.certain || r.content() })
}

func (r *row) target() assess.Target { return assess.Target{Method: r.Method, Path: r.Route} }

// exposure grades a row by what still protects it: high if nothing is known to, medium if sign-in does, and low if a role or a denial does.
func (r *row) exposure() Grade {
	switch level := r.Requirement.Level(); {
	case !level.Protected():
		return High
	case level == access.LevelAuthenticated:
		return Medium
	}
	return Low
}

// severity is the harm if r is open by mistake: a step each for needing no sign-in, for changing something, and for being sensitive.
func (r *row) severity() Grade {
	steps := 0
	for _, worse := range []bool{r.tier == anyone, r.changes, r.sensitive != "" && r.tier < someUsers} {
		if worse {
			steps++
		}
	}
	return Grade(min(steps, int(High)))
}

// harm orders rows of one severity.
func (r *row) harm() float64 {
	harm := 1 - 0.2*float64(r.tier)
	if r.sensitive == "" {
		harm *= 0.8
	}
	if !r.changes {
		harm *= 0.8
	} else if !r.destroys {
		harm *= 0.9
	}
	return harm
}

// doubt weakens a suspicion that the handler itself may answer, since it compares the caller with the object
// that it serves. That is no answer if the model, which may be nil, does so as well and needs more all the same.
func (r *row) doubt(model *row) float64 {
	if r.Ownership && (model == nil || !model.Ownership) {
		return 0.7
	}
	return 1
}
