package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file judges what callers who are refused are told, in the source and in the results of verify.

const maxResultsSize = 256 << 20

func judgeAnswer(in *Input) finding {
	t := tally{strict: true}
	t.eachRefusing(in, func(e *matrix.Endpoint) {
		if leak := e.Enforcement.Leak; leak != nil {
			t.addEndpoint(e, Fail, leak.Missing.Location, "a missing resource is answered with "+spell(leak.Missing)+" before the caller is checked, and another's with "+spell(leak.Denied))
		} else {
			last := e.Enforcement.Denials[len(e.Enforcement.Denials)-1]
			t.addEndpoint(e, Pass, cmp.Or(last.Answer.Location, last.Location), "a caller who is refused here is not told whether the resource exists")
		}
	})
	source := t.orUnguarded(in, Unknown)
	if in.Responses == nil {
		return source
	}
	seen, triedMissing := in.Responses.uniform()
	if source.status == Unknown && seen.status == Pass && !triedMissing {
		seen.status = Partial
		seen.evidence = append(seen.evidence, matrix.Step{Location: seen.evidence[0].Location, Note: "no refused caller asked for a resource that does not exist"})
	}
	return source.with(seen)
}

func spell(a matrix.Answer) string {
	const longest = 60
	if text := []rune(a.Text); len(text) > longest {
		return fmt.Sprintf("%d %q", a.Status, string(text[:longest])+"...")
	} else if len(text) > 0 {
		return fmt.Sprintf("%d %q", a.Status, a.Text)
	}
	return fmt.Sprint(a.Status)
}

// Responses are what a running service answered when it was verified.
type Responses struct {
	at    matrix.Location
	cases []response
}

type response struct {
	Identity, Method, Route, Path, Expected, Verdict string
	Status                                           int
}

func (r response) subject() subject {
	return subject{name: r.Method + " " + r.Route + " as " + r.Identity}
}

func (r response) refused() bool {
	return r.Expected == "deny" && slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, r.Status)
}

// LoadResponses reads the JSON report of verify.
func LoadResponses(file string) (*Responses, error) {
	data, err := document.ReadFile(file, maxResultsSize)
	if err != nil {
		return nil, err
	}
	var report struct {
		Version int `json:"schema_version"`
		Cases   *[]response
	}
	switch err := json.Unmarshal([]byte(document.Text(data)), &report); {
	case err != nil:
		return nil, fmt.Errorf("%s is not the JSON that whocan verify --format json writes: %w", file, err)
	case report.Version > 1:
		return nil, fmt.Errorf("%s has schema_version %d; this whocan reads version 1", file, report.Version)
	case report.Cases == nil:
		return nil, fmt.Errorf("%s has no cases, so it is not the JSON that whocan verify --format json writes", file)
	}
	return &Responses{matrix.Location{File: file}, *report.Cases}, nil
}

// letIn fails if the service let in a caller to whom the policy grants nothing. That it let in none proves no default.
func (r *Responses) letIn() finding {
	t := tally{strict: true}
	for _, c := range r.cases {
		if c.Verdict == "FN" {
			t.add(c.subject(), Fail, r.at, "the service let in a caller whom no rule grants the endpoint")
		}
	}
	return t.finding()
}

// uniform compares the refusals that each caller got. It also reports whether any was for a resource that does not exist.
func (r *Responses) uniform() (f finding, triedMissing bool) {
	exists, missing := map[string]bool{}, map[string]bool{}
	statuses := map[string][]int{}
	for _, c := range r.cases {
		exists[c.Path] = exists[c.Path] || c.Status/100 == 2
		missing[c.Path] = missing[c.Path] || c.Expected == "allow" && c.Status == http.StatusNotFound
		if c.refused() {
			statuses[c.Identity], statuses[c.subject().name] = append(statuses[c.Identity], c.Status), append(statuses[c.subject().name], c.Status)
		}
	}
	forbids := func(status int) bool { return status != http.StatusNotFound }
	t := tally{strict: true}
	for _, c := range r.cases {
		switch notFound := c.Status == http.StatusNotFound; {
		case !c.refused():
		case notFound && slices.ContainsFunc(statuses[c.subject().name], forbids):
			t.add(c.subject(), Fail, r.at, "one refused caller got 404 for one resource, and 401 or 403 for another")
		case notFound && !exists[c.Path] && strings.Contains(c.Route, "{") && slices.ContainsFunc(statuses[c.Identity], forbids):
			t.add(c.subject(), Fail, r.at, "a refused caller was told that a resource does not exist, and is refused with 401 or 403 elsewhere")
		default:
			triedMissing = triedMissing || missing[c.Path] && !exists[c.Path]
			t.add(c.subject(), Pass, r.at, fmt.Sprintf("the service refused with %d", c.Status))
		}
	}
	if len(t.subjects) == 0 {
		return found(Unknown, r.at, "these results hold no refusal"), false
	}
	return t.finding(), triedMissing
}
