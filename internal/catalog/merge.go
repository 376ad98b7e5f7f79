package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/policy"
)

// commonMethods are tried on a route that names none.
var commonMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}

// identifier matches a segment of a recorded path that is a number, a UUID or a hash.
var identifier = lazyregexp.New(`^(\d+|(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}))$`)

// A merger gathers endpoints, so that each method and shape stands once.
type merger struct {
	endpoints []*Endpoint
	byShape   map[string][]*Endpoint
}

// Merge lists every endpoint of the sources, and those that only the policy names, by route and
// method. Base is the target's own path, which the policy may have in its patterns or leave out.
func Merge(p *policy.Policy, sources []*Source, base string) []Endpoint {
	var patterns []policy.Pattern
	for _, rule := range p.Rules() {
		patterns = append(append(patterns, rule.Pattern), rule.Except...)
	}
	under := func(p policy.Pattern) bool { return strings.HasPrefix(p.Route+"/", base+"/") }
	strip := base != "" && !slices.ContainsFunc(patterns, under)

	m := merger{byShape: map[string][]*Endpoint{}}
	var recorded []Endpoint
	for _, source := range sources {
		endpoints, earlier := slices.Clone(source.Endpoints), len(m.endpoints)
		// A row for one method comes before the row for all of them.
		slices.SortStableFunc(endpoints, func(a, b Endpoint) int { return cmp.Compare(b.Method, a.Method) })
		for _, e := range endpoints {
			if strip && under(e.Pattern) {
				e.Pattern, _ = policy.ParseRoute(e.Method, cmp.Or(strings.TrimPrefix(e.Route, base), "/")) // It is the end of a valid route.
			}
			if source.recorded {
				recorded = append(recorded, e)
			} else {
				m.add(e, m.endpoints[:earlier])
			}
		}
	}
	described := slices.Clone(m.endpoints)
	slices.SortStableFunc(patterns, func(a, b policy.Pattern) int { return cmp.Compare(b.Method, a.Method) })
	for _, pattern := range patterns {
		if !pattern.HasRest() && !slices.ContainsFunc(m.byShape[pattern.Shape()], func(e *Endpoint) bool { return pattern.Covers(e.Pattern) && slices.Contains(described, e) }) {
			m.add(Endpoint{Pattern: pattern}, m.endpoints)
		}
	}
	for _, e := range recorded {
		described = append(described, m.addRecorded(e, patterns))
	}
	for _, pattern := range patterns {
		// A pattern with * stands for the endpoints under it, and is tried itself only if none is known.
		if pattern.HasRest() && !slices.ContainsFunc(described, func(e *Endpoint) bool { return pattern.Covers(e.Pattern) }) {
			m.add(Endpoint{Pattern: pattern}, m.endpoints)
		}
	}
	return m.sorted()
}

// add lists an endpoint for each of its methods, or adds what it knows to one that is there. Routes
// that differ by a final slash are one, unless a single source has both and so is not among earlier.
func (m *merger) add(e Endpoint, earlier []*Endpoint) (last *Endpoint) {
	methods, shape := []string{e.Method}, e.Shape()
	if e.Method == policy.AnyMethod {
		methods = commonMethods
	}
	for _, e.Method = range methods {
		i := slices.IndexFunc(m.byShape[shape], func(old *Endpoint) bool {
			return old.Method == e.Method && (strings.HasSuffix(old.Route, "/") == strings.HasSuffix(e.Route, "/") || slices.Contains(earlier, old))
		})
		if i >= 0 {
			last = m.byShape[shape][i]
			last.learn(e)
			continue
		}
		last = new(e)
		m.endpoints, m.byShape[shape] = append(m.endpoints, last), append(m.byShape[shape], last)
	}
	return last
}

// learn fills in what another source knows of the same endpoint. What was recorded beats what was made up.
func (e *Endpoint) learn(other Endpoint) {
	e.Handler = cmp.Or(e.Handler, other.Handler)
	switch {
	case e.Recorded:
	case other.Recorded:
		e.Payload, e.Values, e.Recorded = e.Payload.With(other.Payload), other.Values, true
	default:
		if e.Payload = other.Payload.With(e.Payload); e.Values == nil {
			e.Values = other.Values
		}
	}
}

// addRecorded files a concrete request under the most specific template that it fits, or else makes one.
func (m *merger) addRecorded(e Endpoint, patterns []policy.Pattern) *Endpoint {
	path := e.Path(nil)
	var best *Endpoint
	for _, old := range m.endpoints {
		if old.Method == e.Method && old.Matches(e.Method, path) && (best == nil || old.Compare(best.Pattern) > 0) {
			best = old
		}
	}
	if best != nil {
		e.Values = best.Pattern.Values(path)
		best.learn(e)
		return best
	}
	segments := strings.Split(e.Route, "/")
	for i, segment := range segments {
		if identifier().MatchString(segment) {
			segments[i] = "{id}"
		}
	}
	// A pattern of the policy that ends in * has the better names for the segments before it.
	for _, pattern := range patterns {
		if pattern.Matches(e.Method, path) {
			theirs := strings.Split(strings.TrimSuffix(pattern.Route, "/"), "/")
			copy(segments, theirs[:len(theirs)-1])
		}
	}
	e.Pattern, _ = policy.ParseRoute(e.Method, strings.Join(segments, "/")) // Its segments are from valid routes.
	e.Values = e.Pattern.Values(path)
	return m.add(e, m.endpoints)
}

func (m *merger) sorted() []Endpoint {
	endpoints := make([]Endpoint, len(m.endpoints))
	for i, e := range m.endpoints {
		endpoints[i] = *e
	}
	rank := func(method string) uint { return uint(slices.Index(commonMethods, method)) }
	slices.SortFunc(endpoints, func(a, b Endpoint) int {
		return cmp.Or(cmp.Compare(a.Route, b.Route), cmp.Compare(rank(a.Method), rank(b.Method)), cmp.Compare(a.Method, b.Method))
	})
	return endpoints
}
