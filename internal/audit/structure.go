package audit

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file judges how enforcement is arranged: where it stands, what it does by default, and whether its pattern is named.

func judgeCentral(in *Input) finding {
	var t tally
	t.eachRefusing(in, func(e *matrix.Endpoint) {
		for _, at := range e.Enforcement.Inline {
			t.addEndpoint(e, Fail, at, "the handler makes this check itself")
		}
		for _, denial := range e.Enforcement.Denials {
			for _, record := range denial.Records {
				if record.Inline {
					t.addEndpoint(e, Fail, record.Location, "the handler logs this denial itself")
				}
			}
			if len(e.Enforcement.Inline) == 0 {
				t.addEndpoint(e, Pass, denial.Location, "shared code turns callers away here")
			}
		}
	})
	return t.orUnguarded(in, Fail)
}

func judgeDefault(in *Input) finding {
	var t tally
	hasRoles := slices.ContainsFunc(in.Result.Endpoints, func(e matrix.Endpoint) bool {
		return !e.Supplied && e.Requirement.Level() == access.LevelRestricted
	})
	const route = "a new route with no rule "
	t.eachRefusing(in, func(e *matrix.Endpoint) {
		if e.Enforcement.Unlisted == nil {
			return
		}
		switch anywhere, beside := e.Enforcement.Unlisted.Anywhere, e.Enforcement.Unlisted.Beside; {
		case anywhere.Level == access.LevelUnknown:
			t.addEndpoint(e, Unknown, anywhere.Location, "it is not known what "+route+"would get")
		case anywhere.Level == access.LevelAuthenticated && hasRoles:
			t.addEndpoint(e, Partial, anywhere.Location, route+"is open to every signed-in user")
		case anywhere.Level.Protected():
			t.addEndpoint(e, Pass, anywhere.Location, route+"is refused here")
		case beside.Level.Protected():
			t.addEndpoint(e, Partial, cmp.Or(anywhere.Location, beside.Location), route+"is refused only below some paths, and is open to anyone elsewhere")
		default:
			t.addEndpoint(e, Fail, cmp.Or(anywhere.Location, guardOf(e)), route+"is open to anyone")
		}
	})
	source := t.orUnguarded(in, Fail)
	if in.Responses == nil {
		return source
	}
	return source.with(in.Responses.letIn())
}

func guardOf(e *matrix.Endpoint) matrix.Location { return e.Enforcement.Denials[0].Location }

var (
	patternName = wordsLike(`(?i)\b(RBAC|ABAC|ReBAC|PBAC)\b|\b(role|attribute|relationship|policy|capability|claims?|scope|permission)[- ]based\s+(access|authori[sz]ation|permissions?|security)` +
		`|\bowner(ship)?[- ]based\b|\btenan(t|cy)[- ](scop(ing|ed)|isolation|based)\b|\baccess[- ]control lists?\b`)
	// disclaimer marks a line that names a pattern only to say that it is not applied.
	disclaimer = wordsLike(`(?i)\b(TODO|FIXME)\b|\b(no|not|without|lacks?)\s+(\w+\s+){0,2}(RBAC|ABAC|ReBAC|PBAC|\w+[- ]based)\b`)
)

// PatternName matches the names of authorization patterns.
func PatternName() *regexp.Regexp { return patternName() }

func judgeNamed(in *Input) finding {
	const most = 3
	f := finding{status: Pass}
	for _, line := range in.Prose {
		// A line may name one pattern, and say that another is not used.
		if name := patternName().FindString(disclaimer().Split(line.Note, 2)[0]); name != "" && len(f.evidence) < most {
			f.evidence = append(f.evidence, matrix.Step{Location: line.Location, Note: "the pattern is named here: " + name})
		}
	}
	if len(f.evidence) == 0 {
		return found(Fail, firstGuard(in), "neither a security_notes.md nor any comment names a pattern of authorization")
	}
	return f
}
