package findings

import (
	"fmt"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var shadowedRule = Rule{
	ID:          "shadowed-rule",
	Title:       "URL rules that an earlier one hides",
	Description: "The first URL rule that matches a request decides it. A rule that stands after a broader one is never reached, and its routes do not get what it asks for.",
	Help:        "Move the narrower rule above the broader one.",
	Run:         findShadowedRules,
}

func findShadowedRules(pass *Pass) {
	for _, s := range pass.services {
		// deciding holds the first rule that matches each row.
		deciding := map[*row]*urlRule{}
		for _, u := range s.urlRules() {
			if !u.Ordered {
				continue
			}
			hiddenBy := map[*urlRule]bool{}
			for _, r := range u.rows {
				first := deciding[r]
				if first == nil {
					// A rule for one method leaves the others of such a row to later rules.
					if r.Method != matrix.AnyMethod || u.Method == matrix.AnyMethod {
						deciding[r] = u
					}
					continue
				}
				if _, known := hiddenBy[first]; !known {
					hiddenBy[first] = hides(first, u)
				}
				if hiddenBy[first] {
					reportShadowed(pass, r, first, u)
				}
			}
		}
	}
}

// hides tells a rule that is in the wrong place from an exception, which stands before a broader rule on purpose.
func hides(first, later *urlRule) bool {
	if !first.coversAll(later) {
		return false
	}
	return !later.coversAll(first) || first.Method == matrix.AnyMethod || first.Method == later.Method
}

func reportShadowed(pass *Pass, r *row, first, later *urlRule) {
	h := hit{
		row: r, service: r.Service, target: r.target(), location: later.Location,
		severity: r.exposure(), confidence: High, weight: knownCause + r.harm(), cause: []string{later.String(), first.String()},
	}
	weaker := !r.Requirement.Implies(later.Requirement)
	switch wanted := later.Requirement; {
	case len(wanted.Reasons()) > 0 && r.tier >= tierOf(wanted) && r.tier > anyone, r.Requirement.Level() == access.LevelUnknown:
		return
	case weaker:
	case wanted.Kind() == access.KindPublic && first.Requirement.Level().Protected():
		h.severity = Low // The route is only more closed than was meant.
	default:
		return // Something else asks as much.
	}
	if first.Method != matrix.AnyMethod && first.Method != later.Method {
		// The later rule still decides the other methods, which may be all that it is there for.
		if r.content() || h.severity == Low {
			return
		}
		h.confidence, h.severity = Medium, min(h.severity, r.severity())
	}
	h.describe = func(hits []hit) account {
		return account{
			message: fmt.Sprintf("The rule for %s asks for %s, but %s never reach it: the rule for %s comes first, and asks for %s",
				later, needs(later.Requirement), "requests to "+assess.Plural(len(targetsOf(hits)), "endpoint"), first, needs(first.Requirement)),
			fix:     fmt.Sprintf("Move the rule for %s above the one for %s.", later, first),
			related: append([]matrix.Step{{Location: first.Location, Note: fmt.Sprintf("the rule for %s decides first", first)}}, related(hits, nil)...),
		}
	}
	r.explained = r.explained || weaker
	pass.report(h)
}
