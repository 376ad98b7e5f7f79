package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file words findings. A fix is taken from a model: an endpoint of the same application that is guarded as the weak one might be.

// maxRelated bounds the other endpoints that a finding points at.
const maxRelated = 20

// fixLike says how to guard r as model is guarded. It is empty if there is no model.
func fixLike(r, model *row) string {
	if model == nil {
		return ""
	}
	guard, ok := lacking(r, model)
	if !ok {
		return fmt.Sprintf("Have it ask for %s, as %s does.", demand(model), model.target())
	}
	if len(guard.Requirement.Permissions()) > 0 {
		// A permission is named for one action, so the model's is seldom the right one to copy.
		return addLike(model, guard) + " Name the permission that suits this endpoint."
	}
	return addLike(model, guard)
}

func addLike(model *row, guard matrix.Guard) string {
	written := asWritten(model, guard)
	switch {
	case guard.Type == matrix.TypeFilter:
		return fmt.Sprintf("Cover it with a rule of %s that asks for %s, like the one for %s.", guard.Pattern, guard.Requirement.Brief(), model.target())
	case guard.Type == matrix.TypeCustomMethod && strings.Contains(guard.Pattern, " "):
		return fmt.Sprintf("Test for %s at the start of the handler, as %s does.", demand(model), model.target())
	case guard.Type == matrix.TypeCustomMethod:
		return fmt.Sprintf("Call %s at the start of the handler, as %s does.", written, model.target())
	case guard.Type == matrix.TypeMiddleware, guard.Type == matrix.TypeInterceptor:
		return fmt.Sprintf("Put it behind %s, as %s is.", written, model.target())
	case guard.OnClass:
		return fmt.Sprintf("Add %s to its class, as on %s.", written, model.Controller)
	}
	return fmt.Sprintf("Add %s to the handler, as on %s.", written, model.target())
}

// lacking picks the strictest of the model's guards that asks for more than r does. Of equals it takes
// one that r does not have, and then the innermost, since an outer one is often shared by every route.
func lacking(r, model *row) (best matrix.Guard, found bool) {
	merit := func(g matrix.Guard) int {
		if slices.Contains(assess.Patterns(r.Endpoint), g.Pattern) {
			return 2 * int(tierOf(g.Requirement))
		}
		return 2*int(tierOf(g.Requirement)) + 1
	}
	for _, g := range model.Guards {
		if !r.Requirement.Implies(g.Requirement) && (!found || merit(g) >= merit(best)) {
			best, found = g, true
		}
	}
	return best, found
}

// asWritten is a guard with its arguments, if the evidence quotes them.
func asWritten(model *row, guard matrix.Guard) string {
	for _, step := range model.Evidence {
		if step.Location == guard.Location && strings.HasPrefix(step.Note, guard.Pattern+"(") {
			if end := closingBracket(step.Note); end > 0 {
				return step.Note[:end+1]
			}
		}
	}
	return guard.Pattern
}

// closingBracket finds the bracket that closes a text's first one, or returns -1.
func closingBracket(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// demand says what a row asks for, to follow "needs".
func demand(r *row) string { return needs(r.Requirement) }

func needs(r access.Requirement) string {
	switch r.Level() {
	case access.LevelPublic:
		return "no sign-in"
	case access.LevelAuthenticated:
		return "a signed-in user"
	case access.LevelDenied:
		return "nobody"
	}
	return r.Brief()
}

// more says what the endpoints that are stricter than r ask for, to follow "need".
func more(r, model *row) string {
	switch r.tier {
	case anyone:
		return "a sign-in"
	case anyUser:
		return "a role or permission"
	}
	return demand(model)
}

// openTo says who can call a row, to follow "is open to".
func openTo(r *row) string {
	switch r.Requirement.Level() {
	case access.LevelPublic:
		return "anyone"
	case access.LevelAuthenticated:
		return "any signed-in user"
	}
	return r.Requirement.Brief()
}

// subject names a finding's endpoints, with the verb "to be".
func subject(hits []hit) string {
	if others := len(targetsOf(hits)) - 1; others > 0 {
		return fmt.Sprintf("%s and %d more are", hits[0].target, others)
	}
	return hits[0].target.String() + " is"
}

// related points at the model, at its guard, and at the finding's other endpoints.
func related(hits []hit, model *row) (steps []matrix.Step) {
	seen := map[matrix.Location]bool{{}: true, hits[0].location: true}
	add := func(at matrix.Location, note string) {
		if !seen[at] && len(steps) < maxRelated {
			seen[at], steps = true, append(steps, matrix.Step{Location: at, Note: note})
		}
	}
	if r := hits[0].row; r != nil {
		add(r.Registered, hits[0].target.String()+" is registered here")
		if model != nil {
			add(cmp.Or(model.Registered, model.Location), fmt.Sprintf("%s needs %s", model.target(), demand(model)))
			if guard, ok := lacking(r, model); ok {
				add(guard.Location, guard.Pattern+" guards it here")
			}
		}
	}
	for _, h := range hits {
		if h.row != nil {
			add(h.row.Location, fmt.Sprintf("%s is open to %s", h.target, openTo(h.row)))
		}
	}
	return steps
}

// compared is the account of a finding whose fix is to follow a model.
func compared(hits []hit, model *row, format string, args ...any) account {
	r := hits[0].row
	return account{
		message: fmt.Sprintf("%s open to %s", subject(hits), openTo(r)) + fmt.Sprintf(format, args...),
		fix:     fixLike(r, model),
		related: related(hits, model),
	}
}
