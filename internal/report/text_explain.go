package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func explainText(w io.Writer, x *Explanation, d Display) error {
	p := newPage(w, d)
	found := x.Found
	neighbours := func(title string, endpoints []*matrix.Endpoint) {
		if len(endpoints) > 0 {
			p.heading(0, strong, title)
		}
		p.pairs(2, each(endpoints, func(e *matrix.Endpoint) [2]cell {
			return [2]cell{{plain, name(x.Result, e)}, whoCell(e, x.Marks, access.Yes)}
		}))
	}
	if len(found.Matches) == 0 {
		p.text(0, bad, "No endpoint matches "+found.Target.String())
		neighbours("Did you mean", found.Suggestions)
		writeDiagnostics(p, x.Diagnostics)
		return p.finish()
	}
	if found.OtherSlash {
		p.prose(0, doubtful, fmt.Sprintf("No route matches %s exactly. What follows differs from it by a final slash.", found.Target.Path))
		p.line("")
	}
	for i, e := range found.Matches {
		if i > 0 {
			p.line("")
		}
		writeVerdict(p, x, e)
		writeSteps(p, x, e)
	}
	neighbours("Less specific routes that match too", found.Others)
	if n := len(x.Diagnostics); n > 0 {
		p.heading(0, faint, fmt.Sprintf("The scan skipped or assumed %s; whocan scan has the list.", assess.Plural(n, "thing")))
	}
	return p.finish()
}

func writeVerdict(p *page, x *Explanation, e *matrix.Endpoint) {
	say := func(label string, t tone, text string) {
		if text != "" {
			p.labelled(2, len("Guarded by"), label, cell{t, text})
		}
	}
	r := e.Requirement
	p.text(0, strong, name(x.Result, e))
	say("Access", verdictTone(e), verdictInWords(e))
	if len(r.Reasons()) > 0 {
		say("Unknown", doubtful, why(r))
	}
	if mark, ok := x.Marks[e]; ok {
		o := mark.Outcome
		say("Override", plain, fmt.Sprintf("%s: %s (%s)", o.Requirement.Brief(), o.Reason, place(o.Location)))
		say("Scan said", plain, mark.Scanned.String())
		if len(mark.Scanned.Reasons()) > 0 && mark.Applied {
			say("Because", plain, why(mark.Scanned))
		}
		say("Stale", doubtful, o.Message)
		say("Evidence", plain, o.Fingerprint)
	}
	if e.Supposition != nil {
		say("Hypothesis", doubtful, describeSupposition(e.Supposition))
	}
	say("Guarded by", plain, strings.Join(assess.Patterns(e), ", "))
	for _, g := range x.Inert {
		if g.Service == e.Service && g.Route == e.Route && (g.Method == e.Method || g.Method == matrix.AnyMethod) {
			say("Never runs", bad, fmt.Sprintf("%s: %s (%s)", g.Pattern, g.Reason, place(g.Location)))
		}
	}
	if e.Ownership {
		say("Ownership", plain, ownershipNote)
	}
	handler := cmp.Or(e.Handler, assess.HandlerName(e))
	if e.Supplied {
		handler = strings.TrimSpace(handler + " (from a library)")
	}
	say("Handler", plain, handler)
	say("Declared", plain, place(e.Location))
	say("Also at", plain, strings.Join(e.Aliases, ", "))
}

func verdictInWords(e *matrix.Endpoint) string {
	r := e.Requirement
	switch level := r.Level(); {
	case assess.OpenByOmission(e):
		return "public: anyone, because no rule covers it"
	case level == access.LevelPublic:
		return "public: anyone, on purpose"
	case level == access.LevelDenied:
		return "denied: nobody"
	case r.Kind() == access.KindUnknown:
		return "unknown, so not counted as protected"
	case level == access.LevelUnknown:
		return "unknown, so not counted as protected: " + r.String()
	case r.Partial():
		return fmt.Sprintf("%s, and it may need more: %s", level, r)
	case level == access.LevelAuthenticated:
		return "authenticated: any signed-in caller"
	}
	return "restricted: " + r.String()
}

func writeSteps(p *page, x *Explanation, e *matrix.Endpoint) {
	if len(e.Evidence) == 0 {
		return
	}
	p.line("")
	numbers := len(strconv.Itoa(len(e.Evidence))) + 1
	for i, step := range e.Evidence {
		p.row(2, []int{numbers}, cell{plain, fmt.Sprintf("%d.", i+1)}, cell{plain, step.Note})
		p.text(numbers+4, faint, place(step.Location))
		if source := x.Source(step.Location); source != "" {
			p.row(numbers+4, []int{1}, cell{faint, ">"}, cell{plain, source})
		}
	}
}
