package report

import (
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// Consulted adds what a model was asked, and puts its recommendation in place of the rule-based one if it gave one.
func (s *Scan) Consulted(c *matrix.Consultation) {
	if s.Consultation = c; c.Recommendation != nil {
		s.Assessment.Recommendation = assess.Recommendation(*c.Recommendation)
	}
}

// writeSupposed counts the verdicts that rest on hypotheses, since the figures include them.
func writeSupposed(p *page, endpoints []matrix.Endpoint) {
	count := 0
	for i := range endpoints {
		if endpoints[i].Supposition != nil {
			count++
		}
	}
	if count > 0 {
		p.prose(0, doubtful, fmt.Sprintf("The figures include %s whose verdict rests on a model's hypothesis.", assess.Plural(count, "endpoint")))
	}
}

func writeConsultation(p *page, c *matrix.Consultation) {
	if c == nil {
		return
	}
	p.heading(0, strong, fmt.Sprintf("AI: %s, %d tokens in and %d out", c.Model, c.InputTokens, c.OutputTokens))
	for _, v := range c.Investigations {
		switch {
		case !v.Ran:
			p.prose(2, faint, fmt.Sprintf("The %s investigation was not run: %s.", v.Kind, v.Reason))
		case v.Finished:
			p.prose(2, plain, fmt.Sprintf("The %s investigation ran because %s. After %s, %s.", v.Kind, v.Reason, assess.Plural(v.Turns, "turn"), v.Ending))
		default:
			p.prose(2, doubtful, fmt.Sprintf("The %s investigation ran because %s. It did not finish: %s.", v.Kind, v.Reason, v.Ending))
		}
		capped(p, 4, v.Proposals, maxDiagnostics, seeJSON, func(h matrix.Proposal) {
			p.labelled(4, len(matrix.Accepted), string(h.Outcome), cell{plain, h.Name + ": " + h.Reason})
		})
	}
	if c.Recommendation == nil {
		p.prose(2, doubtful, "The recommendation below is the rule-based one: "+c.Fallback+".")
	} else {
		p.prose(2, plain, "The recommendation below was written by the model.")
	}
}

func describeSupposition(s *matrix.Supposition) string {
	return fmt.Sprintf("a model says that %s; the scan alone says %s", strings.Join(s.Claims, ", and that "), s.Scanned.Brief())
}

type wireSupposition struct {
	Claims  []string    `json:"claims"`
	Scanned wireVerdict `json:"scanned"`
}

func suppositionToWire(s *matrix.Supposition) *wireSupposition {
	if s == nil {
		return nil
	}
	return &wireSupposition{s.Claims, verdictToWire(s.Scanned)}
}

type wireConsultation struct {
	Provider       string              `json:"provider"`
	Model          string              `json:"model"`
	InputTokens    int                 `json:"input_tokens"`
	OutputTokens   int                 `json:"output_tokens"`
	Budget         int                 `json:"token_budget"`
	Investigations []wireInvestigation `json:"investigations"`
	// Recommendation is "model" or "rules".
	Recommendation string  `json:"recommendation_source"`
	Fallback       *string `json:"fallback_reason"`
}

type wireInvestigation struct {
	Type       string         `json:"type"`
	Ran        bool           `json:"ran"`
	Reason     string         `json:"reason"`
	Finished   bool           `json:"finished"`
	Ending     *string        `json:"ending"`
	Turns      int            `json:"turns"`
	Confidence float64        `json:"confidence"`
	Hypotheses []wireProposal `json:"hypotheses"`
}

type wireProposal struct {
	Type        string   `json:"pattern_type"`
	Name        string   `json:"pattern_name"`
	Description string   `json:"description"`
	Outcome     string   `json:"outcome"`
	Reason      string   `json:"reason"`
	Endpoints   []string `json:"endpoints"`
}

func consultationToWire(c *matrix.Consultation) *wireConsultation {
	if c == nil {
		return nil
	}
	out := &wireConsultation{c.Provider, c.Model, c.InputTokens, c.OutputTokens, c.Budget, nil, "model", orNull(c.Fallback)}
	if c.Recommendation == nil {
		out.Recommendation = "rules"
	}
	out.Investigations = each(c.Investigations, func(v matrix.Investigation) wireInvestigation {
		return wireInvestigation{v.Kind, v.Ran, v.Reason, v.Finished, orNull(v.Ending), v.Turns, v.Confidence, each(v.Proposals, func(h matrix.Proposal) wireProposal {
			return wireProposal{h.Type, h.Name, h.Description, string(h.Outcome), h.Reason, words(h.Endpoints)}
		})}
	})
	return out
}
