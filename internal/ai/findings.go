package ai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/hypothesis"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// maxHypotheses bounds one answer, since each may cost a rescan.
const maxHypotheses = 12

// findings are a model's answer. The specification's shape, a bare list, is read too.
type findings struct {
	Hypotheses []proposal `json:"hypotheses"`
	Confidence *float64   `json:"confidence"`
}

type proposal struct {
	Type        string  `json:"pattern_type"`
	Name        string  `json:"pattern_name"`
	Description string  `json:"description"`
	TestQuery   string  `json:"test_query"`
	Confidence  float64 `json:"confidence"`

	Effect  string `json:"effect"`
	Demands string `json:"demands"`
	Grant   string `json:"grant"`
	All     bool   `json:"all"`
}

// confidence is that of the whole answer or, failing that, of its least sure part. An empty list says that there is nothing to find.
func (f *findings) confidence() float64 {
	if f.Confidence != nil {
		return *f.Confidence
	}
	least := 1.0
	for _, p := range f.Hypotheses {
		least = min(least, max(p.Confidence, 0))
	}
	return least
}

// jsonIn finds the JSON in a reply, which may have a code fence or some words around it.
func jsonIn(r *reply) (json.RawMessage, error) {
	const tries = 20
	if r.Cut {
		return nil, errors.New("the reply was cut off")
	}
	text := r.Text
	if _, after, thought := strings.Cut(text, "</think>"); thought {
		text = after
	}
	for range tries {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		text = text[start:]
		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
		inside := strings.TrimSpace(text[1:])
		// Brackets in a sentence are passed over, but a part of a broken answer must not be taken for all of it.
		empty := strings.Trim(text, "` \n") == "[]"
		if meant := strings.HasPrefix(inside, `"`) && text[0] == '{' || strings.HasPrefix(inside, "{") || empty; meant && err == nil {
			return value, nil
		} else if meant {
			return nil, errors.New("the reply's JSON is malformed")
		}
		text = text[1:]
	}
	return nil, errors.New("the reply holds no JSON")
}

func readFindings(r *reply) (*findings, error) {
	value, err := jsonIn(r)
	if err != nil {
		return nil, err
	}
	f := &findings{}
	if value[0] == '[' {
		err = json.Unmarshal(value, &f.Hypotheses)
	} else {
		err = json.Unmarshal(value, f)
	}
	switch mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case mismatch != nil:
		return nil, fmt.Errorf("the reply has a %s for %q", mismatch.Value, cmp.Or(mismatch.Field, "a hypothesis"))
	case err != nil || f.Hypotheses == nil:
		return nil, errors.New(`the reply has no list of "hypotheses"`)
	case len(f.Hypotheses) > maxHypotheses:
		return nil, fmt.Errorf("the reply has more than %d hypotheses", maxHypotheses)
	case f.confidence() < 0 || f.confidence() > 1:
		return nil, errors.New("the reply's confidence is not between 0 and 1")
	case slices.ContainsFunc(f.Hypotheses, func(p proposal) bool { return strings.TrimSpace(p.Name) == "" }):
		return nil, errors.New(`a hypothesis has no "pattern_name"`)
	}
	return f, nil
}

// hypothesis takes the structured fields. The description is never more than text.
func (p proposal) hypothesis() framework.Hypothesis {
	h := framework.Hypothesis{Name: p.Name, Effect: framework.Effect(cmp.Or(p.Effect, string(framework.Rejects))), Grant: p.Grant, All: p.All}
	if p.Demands != "signed_in" {
		h.Demands = framework.Demand(p.Demands)
	}
	return h
}

// weigh tests proposals, records what became of them, and returns that for the model.
func (c *Consultant) weigh(ctx context.Context, v *matrix.Investigation, proposals []proposal) (string, error) {
	outcomes := make([]matrix.Proposal, len(proposals))
	var pending []framework.Hypothesis
	var tested []*matrix.Proposal
	for i, p := range proposals {
		o := &outcomes[i]
		*o = matrix.Proposal{Type: shorten(p.Type, maxWords), Name: shorten(p.Name, maxWords), Description: shorten(p.Description, maxWords), Outcome: matrix.Rejected}
		if o.Reason = c.foundAlready(p.Name); o.Reason != "" {
			o.Outcome = matrix.Known
		} else if o.Reason = c.firstFilter(ctx, p); o.Reason == "" {
			pending, tested = append(pending, p.hypothesis()), append(tested, o)
		}
	}
	verdicts, err := c.bench.Test(ctx, pending)
	if err != nil {
		return "", err
	}
	for i, verdict := range verdicts {
		o := tested[i]
		if o.Reason = verdict.Reason; len(verdict.Endpoints) == 0 {
			continue
		}
		o.Outcome, o.Name, c.Accepted = matrix.Accepted, verdict.Name, hypothesis.Merge(c.Accepted, []framework.Hypothesis{verdict.Hypothesis})
		for _, e := range verdict.Endpoints {
			o.Endpoints = append(o.Endpoints, e.Method+" "+e.Route)
		}
	}
	if c.result, err = c.bench.Apply(ctx, c.Accepted); err != nil {
		return "", err
	}
	told := []string{"The outcome of the tests:"}
	for _, o := range outcomes {
		told = append(told, fmt.Sprintf("- %s: %s; %s", o.Name, o.Outcome, o.Reason))
		record(v, o)
	}
	return strings.Join(append(told, c.doubts(), goOnPrompt), "\n"), nil
}

// record keeps one outcome for each name: the latest, unless an earlier one still counts.
func record(v *matrix.Investigation, o matrix.Proposal) {
	i := slices.IndexFunc(v.Proposals, func(earlier matrix.Proposal) bool { return earlier.Name == o.Name })
	if i < 0 {
		v.Proposals = append(v.Proposals, o)
	} else if o.Outcome == matrix.Accepted || v.Proposals[i].Outcome != matrix.Accepted {
		v.Proposals[i] = o
	}
}

// firstFilter is the specification's test, which shows only that something exists. It says what fails it, or returns "".
func (c *Consultant) firstFilter(ctx context.Context, p proposal) string {
	if strings.TrimSpace(p.TestQuery) == "" {
		return ""
	}
	result, err := c.box.Query(ctx, p.TestQuery)
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return "its test query failed: " + shorten(first, maxWords)
	} else if !result.Found() {
		return "its test query found nothing"
	}
	return ""
}

// foundAlready says what the scan knows of a mechanism or role by itself, or returns "".
func (c *Consultant) foundAlready(name string) string {
	bare := func(name string) string { return program.SimpleName(strings.Trim(name, "@() ")) }
	base := c.bench.Base.Endpoints
	// A library's guard may share its last name with one that is known.
	if slices.ContainsFunc(base, func(e matrix.Endpoint) bool {
		return strings.Contains(strings.Join(e.Requirement.Reasons(), " "), "."+bare(name))
	}) {
		return ""
	}
	guarded := 0
	for i := range base {
		names := slices.Concat(assess.Patterns(&base[i]), base[i].Requirement.Roles(), base[i].Requirement.Permissions())
		if slices.ContainsFunc(names, func(known string) bool { return bare(known) == bare(name) }) {
			guarded++
		}
	}
	if guarded == 0 {
		return ""
	}
	return "the scan found it by itself, on " + assess.Plural(guarded, "endpoint")
}
