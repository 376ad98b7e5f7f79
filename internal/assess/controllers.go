package assess

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Controller is the endpoints of one class or module, and how evenly they are guarded.
type Controller struct {
	Service, Name string
	Endpoints     []*matrix.Endpoint
	Protected     int
	// Uses counts the endpoints that each pattern guards.
	Uses map[string]int
	// Usual is the commonest set of patterns on the guarded endpoints, sorted.
	Usual []string
	// Departures are the endpoints that lack one of the usual patterns.
	Departures []Departure
}

// A Departure is an endpoint that is not guarded as its siblings are.
type Departure struct {
	Endpoint *matrix.Endpoint
	Missing  []string
}

// controllers groups endpoints in the order of each controller's first one.
func controllers(endpoints []matrix.Endpoint) []Controller {
	var found []Controller
	index := map[[2]string]int{}
	for i := range endpoints {
		e := &endpoints[i]
		id := [2]string{e.Service, e.Controller}
		if _, ok := index[id]; !ok {
			index[id] = len(found)
			found = append(found, Controller{Service: e.Service, Name: e.Controller, Uses: map[string]int{}})
		}
		c := &found[index[id]]
		c.Endpoints = append(c.Endpoints, e)
	}
	for i := range found {
		found[i].compareEndpoints()
	}
	return found
}

func (c *Controller) compareEndpoints() {
	sets, commonest := map[string]int{}, 0
	for _, e := range c.Endpoints {
		if e.Requirement.Level().Protected() {
			c.Protected++
		}
		patterns := Patterns(e)
		if len(patterns) == 0 {
			continue
		}
		for _, p := range patterns {
			c.Uses[p]++
		}
		slices.Sort(patterns)
		set := strings.Join(patterns, "\x00")
		// Of two sets that are equally common the smaller is usual, so that an extra guard is no fault in its siblings.
		if sets[set]++; sets[set] > commonest || sets[set] == commonest && len(patterns) < len(c.Usual) {
			c.Usual, commonest = patterns, sets[set]
		}
	}
	for _, e := range c.Endpoints {
		patterns := Patterns(e)
		missing := slices.DeleteFunc(slices.Clone(c.Usual), func(p string) bool { return slices.Contains(patterns, p) })
		if len(missing) > 0 {
			c.Departures = append(c.Departures, Departure{e, missing})
		}
	}
}
