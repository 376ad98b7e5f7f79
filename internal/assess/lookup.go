package assess

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

const maxSuggestions = 5

// Found holds the endpoints that answer a target, each list in the matrix's order
// unless it says otherwise.
type Found struct {
	Target Target
	// Matches are the most specific routes: one for each service and method, or
	// several if they are equally specific.
	Matches []*matrix.Endpoint
	// Others match too, but are less specific.
	Others []*matrix.Endpoint
	// OtherSlash is true if the path matched only with its final slash added or removed.
	OtherSlash bool
	// Suggestions are near misses, the nearest first. They are given only if nothing matches.
	Suggestions []*matrix.Endpoint
}

// A candidate is an endpoint whose path fits, with the form of it that fits best.
type candidate struct {
	endpoint *matrix.Endpoint
	pattern  urlpath.Pattern
	// exact is true if the target is this very template.
	exact bool
}

// Lookup finds the endpoints that would answer a request, or that a template names.
func Lookup(endpoints []matrix.Endpoint, t Target) Found {
	for i, path := range []string{t.Path, otherSlash(t.Path)} {
		candidates := candidatesFor(endpoints, Target{t.Method, path})
		if len(candidates) == 0 {
			continue
		}
		found := Found{Target: t, OtherSlash: i > 0}
		for _, c := range candidates {
			method := cmp.Or(t.Method, c.endpoint.Method)
			if slices.ContainsFunc(candidates, func(rival candidate) bool { return rival.beats(c, method) }) {
				found.Others = append(found.Others, c.endpoint)
			} else {
				found.Matches = append(found.Matches, c.endpoint)
			}
		}
		return found
	}
	return Found{Target: t, Suggestions: suggest(endpoints, t)}
}

func candidatesFor(endpoints []matrix.Endpoint, t Target) []candidate {
	var candidates []candidate
	template, wanted := strings.ContainsAny(t.Path, "{*"), shape(t.Path)
	for i := range endpoints {
		e := &endpoints[i]
		if t.Method != "" && methodFit(e.Method, t.Method) < 0 {
			continue
		}
		var fitting []candidate
		for _, form := range forms(e) {
			c := candidate{e, urlpath.Parse(form), template && shape(form) == wanted}
			if c.exact || c.pattern.Match(t.Path) {
				fitting = append(fitting, c)
			}
		}
		if len(fitting) > 0 {
			candidates = append(candidates, slices.MinFunc(fitting, compareCandidates))
		}
	}
	return candidates
}

func compareCandidates(a, b candidate) int {
	return cmp.Or(trueLast(!a.exact, !b.exact), urlpath.Compare(a.pattern, b.pattern))
}

// beats reports whether c would take a request with this method away from other.
func (c candidate) beats(other candidate, method string) bool {
	fit := methodFit(c.endpoint.Method, method)
	return fit >= 0 && c.endpoint.Service == other.endpoint.Service &&
		cmp.Or(compareCandidates(c, other), cmp.Compare(fit, methodFit(other.endpoint.Method, method))) < 0
}

// methodFit ranks how closely a row's method answers a request's, from 0 for the
// closest. It is -1 if the row does not answer the request.
func methodFit(row, request string) int {
	switch {
	case row == request:
		return 0
	case row == "GET" && request == "HEAD":
		return 1
	case row == matrix.AnyMethod:
		return 2
	}
	return -1
}

func suggest(endpoints []matrix.Endpoint, t Target) []*matrix.Endpoint {
	type miss struct {
		endpoint *matrix.Endpoint
		distance int
	}
	var misses []miss
	path := strings.ToLower(strings.Trim(t.Path, "/"))
	for i := range endpoints {
		e := &endpoints[i]
		if d := distance(strings.ToLower(strings.Trim(e.Route, "/")), path); d <= max(2, min(len(path)/3, 6)) {
			misses = append(misses, miss{e, d})
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance),
			trueLast(methodFit(a.endpoint.Method, t.Method) < 0, methodFit(b.endpoint.Method, t.Method) < 0))
	})
	var nearest []*matrix.Endpoint
	for _, m := range misses[:min(len(misses), maxSuggestions)] {
		// A far miss would only distract from a near one.
		if m.distance <= misses[0].distance+2 {
			nearest = append(nearest, m.endpoint)
		}
	}
	return nearest
}

// distance counts the edits between a route and a path, once the route's
// parameters have taken the path's values. A forgotten prefix costs one edit.
func distance(route, path string) int {
	segments, values := strings.Split(route, "/"), strings.Split(path, "/")
	filled := func(segments []string) string {
		segments = slices.Clone(segments)
		for i := range min(len(segments), len(values)) {
			if strings.HasPrefix(segments[i], "{") {
				segments[i] = values[i]
			}
		}
		return strings.Join(segments, "/")
	}
	if extra := len(segments) - len(values); extra > 0 && !strings.HasPrefix(segments[extra], "{") && filled(segments[extra:]) == path {
		return 1
	}
	return levenshtein.ComputeDistance(filled(segments), path)
}
