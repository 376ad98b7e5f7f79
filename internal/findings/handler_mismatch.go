package findings

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/matrix"
)

var handlerMismatch = Rule{
	ID:          "handler-mismatch",
	Title:       "One handler under different guards",
	Description: "The same handler answers several routes or methods, and one of them asks for less. A caller needs only the easiest way in.",
	Help:        "Guard every way to the handler alike, or move the guard onto the handler itself.",
	Run:         findHandlerMismatches,
}

// maxWays bounds the rows of one handler. One that has more is a generic view, which its route tells what to do.
const maxWays = 12

func findHandlerMismatches(pass *Pass) {
	type handler struct {
		name string
		at   matrix.Location
	}
	for _, s := range pass.services {
		ways := map[handler][]*row{}
		for _, r := range s.own {
			if r.Location.Line > 0 && r.Action != "" {
				ways[handler{r.Handler, r.Location}] = append(ways[handler{r.Handler, r.Location}], r)
			}
		}
		for _, r := range s.suspects() {
			others := ways[handler{r.Handler, r.Location}]
			if len(others) > maxWays {
				continue
			}
			var model *row
			var strength float64
			for _, other := range others {
				// What is stricter only by an unknown part may be the same.
				stricter := other.Requirement.Stricter(r.Requirement) && demand(other) != demand(r)
				if likeness := sameWork(r, other, len(others)); likeness > strength && stricter {
					model, strength = other, likeness
				}
			}
			if model != nil {
				pass.suspect(r, strength, hit{cause: []string{r.Handler, r.Requirement.Brief()}, describe: func(hits []hit) account {
					return compared(hits, model, ", while %s needs %s for the same handler", model.target(), demand(model))
				}})
			}
		}
	}
}

// sameWork is the strength of the evidence that two of a handler's ways do the same.
func sameWork(r, other *row, ways int) float64 {
	sameMethod := r.Method == other.Method || r.Method == matrix.AnyMethod || other.Method == matrix.AnyMethod
	switch {
	case r.Route == other.Route && r.changes:
		return fair
	case !sameMethod:
		return 0 // A handler may well show a form to all, and take it only from some.
	case slices.Equal(nameOf(r.Route).last, nameOf(other.Route).last):
		return telling
	case ways == 2:
		return fair
	}
	return 0
}
