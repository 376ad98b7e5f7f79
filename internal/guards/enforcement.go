package guards

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// This file works out, from a watched trial, how an endpoint turns callers away.

const (
	// maxCases bounds the parts into which the refusals of one request are told apart.
	maxCases = 64
	// unlistedPath is one that no rule is likely to name, nor a pattern for an existing route to cover.
	unlistedPath = "/route/that/nobody/listed"
)

// saysMissing matches the text of an answer which says that a resource does not exist.
var saysMissing = lazyregexp.New(`(?i)not[ _-]?found|not[ _-]?exist|n't exist|no such|unknown (\w+ )?id`)

// An answered is the response on some paths.
type answered struct {
	when logic.Formula
	matrix.Answer
}

func (j *Judge) enforcement(route *routes.Route, v verdict) *matrix.Enforcement {
	method, w := v.method, &watch{}
	if method == matrix.AnyMethod {
		method = http.MethodGet
	}
	path := route.Forms[0].Example()
	if j.try(route, method, path, w); w.found == nil {
		return &matrix.Enforcement{Unfollowed: "its guards run past the interpreter's limits"}
	}
	if v.requirement.Level().Protected() {
		w.found.Unlisted = &matrix.Unlisted{Anywhere: j.probe(route, method, unlistedPath)}
		if w.found.Unlisted.Beside = w.found.Unlisted.Anywhere; w.found.Unlisted.Anywhere.Level == access.LevelPublic {
			w.found.Unlisted.Beside = j.probe(route, method, strings.TrimSuffix(path, "/")+unlistedPath)
		}
	}
	return w.found
}

// probe tries a route with no rule of its own, which is added where another is.
func (j *Judge) probe(beside *routes.Route, method, path string) matrix.Default {
	route, w := *beside, &watch{probing: true}
	route.Forms, route.Written, route.Tentative, route.Unresolved = []urlpath.Pattern{urlpath.Parse(path)}, path, false, false
	if route.Method != nil {
		route.Method = j.m.Blank(route.Controller)
		route.Controller = route.Method.Class()
	}
	v := j.try(&route, method, path, w)
	found := matrix.Default{Level: v.requirement.Level()}
	switch {
	case v.switchedOff && w.found != nil && len(w.answers) > 0:
		found.Level = access.LevelDenied // Whatever the status, nobody gets through.
	case !w.understood:
		return matrix.Default{Level: access.LevelUnknown}
	}
	for _, step := range v.evidence {
		found.Location = cmp.Or(step.Location, found.Location)
	}
	if len(w.answers) > 0 {
		found.Location = cmp.Or(found.Location, w.answers[0].at)
	}
	return found
}

func (t *trial) finishWatch(served logic.Formula) {
	w, s := t.watch, t.m.Logic
	if w.probing {
		w.found = &matrix.Enforcement{}
		return
	}
	answers := t.answersOn(s.Without(t.route.Given, served))
	denied := t.denied(served, answers)
	t.unwind(answers)
	w.found = &matrix.Enforcement{Denials: t.denials(denied, served, answers), Leak: t.leakIn(denied, answers)}
	earlier := logic.False
	for _, test := range w.tests {
		// A handler that only acts on what shared code has decided makes no check of its own.
		fails := s.And(t.failing(test.path, test.condition, served), denied)
		if test.inline && !s.Implies(fails, earlier) && !slices.Contains(w.found.Inline, test.at) {
			w.found.Inline = append(w.found.Inline, test.at)
		}
		earlier = s.Or(earlier, fails)
	}
}

// failing is the side of a branch on which nobody is served.
func (t *trial) failing(path, condition, served logic.Formula) logic.Formula {
	s := t.m.Logic
	for _, side := range []logic.Formula{s.Without(path, condition), s.And(path, condition)} {
		if !s.Meets(side, served) {
			return side
		}
	}
	return logic.False
}

// forSome is where a formula holds for some values of the atoms that pass a test.
func (t *trial) forSome(test func(logic.Atom) bool, f logic.Formula) logic.Formula {
	return t.m.Logic.Eliminate(f, func(id logic.Atom) logic.Fate {
		if test(id) {
			return logic.Exists
		}
		return logic.Keep
	})
}

// held is true of the atoms for signing in, roles and permissions.
func (t *trial) held(id logic.Atom) bool {
	kind := t.kind(id)
	return kind == eval.SignedIn || kind == eval.Role || kind == eval.Permission
}

// personal is also true of those for owning something. To know the caller's password is not that.
func (t *trial) personal(id logic.Atom) bool {
	atom := t.m.Atom(id)
	return t.held(id) || atom.Kind == eval.Ownership && !strings.Contains(strings.ToLower(atom.Name), "passw")
}

// callersOf is who can make a formula hold, by what they send or with some stored data.
func (t *trial) callersOf(f logic.Formula) logic.Formula {
	return t.forSome(func(id logic.Atom) bool { return !t.personal(id) }, f)
}

// denied is where a request is refused that another caller would be served, or where everyone is forbidden.
// A comparison with the caller is a test of ownership only if failing it is answered as a refusal of access.
func (t *trial) denied(served logic.Formula, answers []answered) logic.Formula {
	s := t.m.Logic
	denied, notOwned := s.And(t.route.Given, t.forSome(t.held, served)), s.And(t.route.Given, t.forSome(t.personal, served))
	for _, a := range answers {
		switch forbids := a.Status == http.StatusUnauthorized || a.Status == http.StatusForbidden; {
		case forbids && served == logic.False:
			denied = s.Or(denied, a.when)
		case forbids, a.Status == http.StatusNotFound, a.Status < http.StatusBadRequest:
			denied = s.Or(denied, s.And(a.when, notOwned))
		case a.Status < http.StatusInternalServerError:
			denied = s.Without(denied, s.And(a.when, t.callersOf(served))) // Those callers are served if they send something else.
		}
	}
	return s.Without(denied, served)
}

// cases divides some paths so that each condition holds on the whole of a part or on none of it.
func (t *trial) cases(whole logic.Formula, conditions []logic.Formula) []logic.Formula {
	s := t.m.Logic
	parts := slices.DeleteFunc([]logic.Formula{whole}, func(f logic.Formula) bool { return f == logic.False })
	for _, condition := range conditions {
		for i, part := range parts {
			if inside := s.And(part, condition); inside != logic.False && inside != part && len(parts) < maxCases {
				parts = append(parts, s.Without(part, condition))
				parts[i] = inside
			}
		}
	}
	return parts
}

func conditionsOf(utterances []utterance) (conditions []logic.Formula) {
	for _, u := range utterances {
		conditions = append(conditions, u.when)
	}
	for _, u := range utterances {
		for _, field := range u.fields {
			if field.Source == nil {
				conditions = append(conditions, field.When)
			}
		}
	}
	return conditions
}

// answersOn lists the responses on paths that are not served. The first status stands, unless an error handler replaces it.
func (t *trial) answersOn(refused logic.Formula) (answers []answered) {
	s := t.m.Logic
	for _, part := range t.cases(refused, conditionsOf(t.watch.answers)) {
		var a matrix.Answer
		replaced := false
		for _, u := range t.watch.answers {
			if !s.Implies(part, u.when) || replaced && !u.replaces {
				continue
			}
			if a.Status < http.StatusMultipleChoices && u.status >= http.StatusMultipleChoices || u.replaces && !replaced {
				a, replaced = matrix.Answer{Location: u.at, Status: u.status}, u.replaces
			}
			for _, field := range u.fields {
				if _, err := strconv.Atoi(field.Text); err != nil && field.Text != "" && s.Implies(part, field.When) && !strings.Contains(a.Text, eval.Spell(field.Text)) {
					a.Text = strings.TrimSpace(a.Text + " " + eval.Spell(field.Text))
				}
			}
		}
		if a.Status != 0 {
			answers = append(answers, answered{part, a})
		}
	}
	return answers
}

// leakIn looks for a caller who is turned away with one answer, and told with another that a resource does not exist.
func (t *trial) leakIn(denied logic.Formula, answers []answered) *matrix.Leak {
	s := t.m.Logic
	for _, missing := range answers {
		if missing.Status != http.StatusNotFound && missing.Status != http.StatusGone && !saysMissing().MatchString(missing.Text) {
			continue
		}
		told := t.callersOf(s.Without(missing.when, denied))
		for _, refusal := range answers {
			alike := refusal.Status == missing.Status && (refusal.Text == missing.Text || refusal.Text == "" || missing.Text == "")
			if !alike && s.Meets(told, t.callersOf(s.And(refusal.when, denied))) {
				return &matrix.Leak{Missing: missing.Answer, Denied: refusal.Answer}
			}
		}
	}
	return nil
}

// denials tells apart the ways of being turned away, by what is logged of each.
func (t *trial) denials(denied, served logic.Formula, answers []answered) (denials []matrix.Denial) {
	w, s := t.watch, t.m.Logic
	records := slices.DeleteFunc(slices.Clone(w.records), func(u utterance) bool { return !t.recordsDenial(u, denied, served) })
	logged := logic.False
	for _, u := range records {
		logged = s.Or(logged, s.And(u.when, denied))
	}
	// A record that only data or a setting can keep from being written counts as written.
	denied = s.Without(denied, s.Without(t.callersOf(logged), logged))
	for _, part := range t.cases(denied, append([]logic.Formula{s.Var(0)}, conditionsOf(records)...)) {
		d := matrix.Denial{SignedIn: s.Implies(part, s.Var(0)), Location: t.decider(part, served), Unfollowed: s.Meets(part, s.Without(w.raised, w.recovered))}
		if i := slices.IndexFunc(answers, func(a answered) bool { return s.Meets(a.when, part) }); i >= 0 {
			d.Answer = answers[i].Answer
		}
		for _, u := range records {
			if s.Meets(part, u.when) {
				d.Records = append(d.Records, matrix.Record{Location: u.at, Inline: u.inline, Fields: t.plainFields(u.fields, part)})
			}
		}
		denials = append(denials, d)
	}
	return denials
}

// recordsDenial tells the record of a denial, or of every decision, from that of every request.
func (t *trial) recordsDenial(u utterance, denied, served logic.Formula) bool {
	s := t.m.Logic
	only := func(when logic.Formula) bool {
		return s.Meets(when, denied) && !s.Meets(when, served)
	}
	return only(u.when) || slices.ContainsFunc(u.fields, func(f eval.Field) bool {
		_, err := strconv.Atoi(f.Text)
		return f.Text != "" && f.Key != "" && err != nil && saysDecision().MatchString(f.Key) && only(s.And(u.when, f.When))
	})
}

var saysDecision = lazyregexp.New(`(?i)allow|den[yi]|grant|decision|outcome|result|reason|authori[sz]ed`)

// decider finds the first test that turns the callers on some paths away.
func (t *trial) decider(paths, served logic.Formula) matrix.Location {
	s := t.m.Logic
	tests := slices.Clone(t.watch.tests)
	for _, st := range t.steps {
		if st.declared {
			tests = append(tests, test{at: st.at, path: st.path, condition: st.passes})
		}
	}
	for _, test := range tests {
		if test.at.File != "" && s.Meets(t.failing(test.path, test.condition, served), paths) {
			return test.at
		}
	}
	return matrix.Location{}
}

func (t *trial) plainFields(fields []eval.Field, paths logic.Formula) (plain []matrix.Field) {
	for _, f := range fields {
		field := matrix.Field{Key: f.Key, Value: eval.Spell(f.Text), Origin: matrix.Constant}
		if f.Source != nil {
			if field.Value, field.Origin = f.Source.Name, originOf(f); t.m.Profile.Vocabulary.Is(framework.PrincipalName, field.Value) {
				field.Value = "id"
			}
		} else if t.holdsPath(f.Text) {
			field.Origin = matrix.Path
		}
		if t.m.Logic.Meets(paths, f.When) && !slices.Contains(plain, field) {
			plain = append(plain, field)
		}
	}
	return plain
}

// holdsPath reports whether a text holds the request's path, or is the end of it that a mounted router sees.
func (t *trial) holdsPath(text string) bool {
	return text == t.path || t.path != "/" && strings.Contains(text, t.path) || len(text) > 1 && text[0] == '/' && strings.HasSuffix(t.path, text)
}

func originOf(f eval.Field) matrix.Origin {
	switch o := f.Source; {
	case f.Masked:
		return matrix.Masked
	case o.IsCaller():
		return matrix.WholeCaller
	case o.Carried(), o.Taint&eval.FromCredential != 0:
		return matrix.FromHeader
	case o.Taint&eval.FromRequest != 0:
		return matrix.FromRequest
	case o.Taint&eval.FromCaller != 0:
		return matrix.FromCaller
	}
	return matrix.Untraced
}
