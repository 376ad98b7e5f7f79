package guards

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/urlpath"
)

// A verdict meets only the rule that decides it. To find the rules that never decide, one
// more request is run, the survey, in which summaries list every rule. Its verdict is dropped.

var surveyPrimitives = map[string]primitive{
	"surveying": {run: func(t *trial, _ eval.Args) eval.Value { return eval.BoolOf(t.surveyed != nil) }},
	"urlRule":   {run: (*trial).urlRule},
}

// URLRules lists a service's URL rules. It must come after Endpoints, so that it cannot sway a verdict.
func (j *Judge) URLRules() []matrix.URLRule {
	if j.annotated == nil {
		return nil // Only a container's definitions keep rules apart from routes.
	}
	i := slices.IndexFunc(j.table.Routes, func(r *routes.Route) bool { return !r.Supplied && !r.Unresolved && r.Given == logic.True })
	if i < 0 {
		return nil
	}
	route, method := j.table.Routes[i], http.MethodGet
	if len(route.Methods) > 0 {
		method = route.Methods[0]
	}
	var rules []matrix.URLRule
	j.surveyed = &rules
	j.try(route, method, route.Forms[0].Example(), nil)
	j.surveyed = nil
	return rules
}

// urlRule is urlRule(pattern, method, site, test, ordered, within). A rule is left out unless all of it is known, and it surely exists.
func (t *trial) urlRule(a eval.Args) eval.Value {
	m := t.m
	pattern, known := plainPattern(a.At(0))
	method, named := a.At(1).(string)
	conditional := slices.ContainsFunc(m.Logic.Atoms(m.Path()), func(id logic.Atom) bool {
		return m.Atom(id).Kind == eval.Unknown || m.Atom(id).Kind == eval.Setting
	})
	if t.surveyed == nil || !known || !named && a.At(1) != (eval.Nil{}) || conditional {
		return eval.Nil{}
	}
	rule := matrix.URLRule{Method: cmp.Or(method, matrix.AnyMethod), Pattern: pattern, Context: t.route.Context, Ordered: a.At(4) == eval.True}
	rule.Location, _ = a.At(2).(matrix.Location)
	scopes, _ := m.Elements(a.Or(5, "within"))
	for _, scope := range scopes {
		if pattern, known = plainPattern(scope); !known {
			return eval.Nil{}
		}
		rule.Within = append(rule.Within, pattern)
	}
	before, path, passes := *t, m.Path(), logic.False
	m.Catching(func() {
		truth := m.Truth(m.Call(a.At(3), eval.Args{}))
		passes = m.Logic.And(truth, m.Path())
	})
	m.Resume(path, func() {})
	*t = before
	rule.Requirement = t.requirementOf(passes)
	// A request that runs past the limits is run a second time.
	if !slices.ContainsFunc(*t.surveyed, func(other matrix.URLRule) bool {
		return other.Location == rule.Location && other.Pattern == rule.Pattern && other.Method == rule.Method && other.Requirement.Equal(rule.Requirement)
	}) {
		*t.surveyed = append(*t.surveyed, rule)
	}
	return eval.Nil{}
}

func plainPattern(v eval.Value) (string, bool) {
	text, known := v.(string)
	if text == "**" {
		text = "/**"
	}
	return text, known && !strings.Contains(text, eval.Hole) && urlpath.Parse(text).Exact()
}
