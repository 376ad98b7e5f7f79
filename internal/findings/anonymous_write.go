package findings

import (
	"net/http"

	"github.com/whocan-dev/whocan/internal/matrix"
)

var anonymousWrite = Rule{
	ID:          "anonymous-write",
	Title:       "Writes that need no sign-in",
	Description: "Anyone can call an endpoint that changes something, and nothing says that this is meant.",
	Help:        "Require a signed-in user, or open the endpoint explicitly.",
	Run:         findAnonymousWrites,
}

func findAnonymousWrites(pass *Pass) {
	for _, s := range pass.services {
		unguarded := above(s.count, anyone) == 0
		for _, r := range s.suspects() {
			if r.tier != anyone || !r.changes {
				continue
			}
			h := hit{cause: []string{r.controller}, describe: func(hits []hit) account {
				return compared(hits, s.nearestModel(hits[0].row), ", and can change data")
			}}
			// Forms and events are posted by visitors, but little is rightly replaced or removed by them.
			strength := fair
			switch {
			case unguarded:
				h.cause, h.describe = nil, describeUnguarded
			case r.Method == matrix.AnyMethod:
				strength = slight
			case r.Method != http.MethodPost || r.destroys:
				strength = telling
			}
			pass.suspect(r, max(strength*r.doubt(nil), slight), h)
		}
	}
}

func describeUnguarded(hits []hit) account {
	a := compared(hits, nil, ", and can change data; no endpoint of the application is known to be protected")
	a.fix = "Require a signed-in user for every route by default, then open those that visitors need."
	return a
}
