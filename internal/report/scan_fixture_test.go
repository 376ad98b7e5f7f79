package report

import (
	"fmt"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// numberedLines is a folder in which each line says where it is.
func numberedLines(file string) []string {
	lines := make([]string, 40)
	for i := range lines {
		lines[i] = fmt.Sprintf("\tline(%d); // %s", i+1, file)
	}
	return lines
}

func scanOf(endpoints ...matrix.Endpoint) *Scan {
	return NewScan(assess.Correct(&matrix.Result{Name: "app", Endpoints: endpoints}, nil), assess.Filter{})
}

// reviewedClinic is the clinic with a hypothesis, an endpoint that needs two roles, and findings that do not change with the rules.
func reviewedClinic() *Scan {
	result := clinic()
	result.Endpoints[3].Supposition = &matrix.Supposition{Claims: []string{"TenantFilter needs a signed-in user"}, Scanned: access.Public()}
	result.Endpoints[4].Requirement = access.All(access.Role("ADMIN"), access.Role("AUDITOR"))
	s := NewScan(result, assess.Filter{})
	s.Version, s.Folder = "v1.2.3", Folder{InRepository: "back end", Lines: numberedLines}
	s.Consulted(&matrix.Consultation{Model: "a-model", Fallback: "the budget ran out", Investigations: []matrix.Investigation{{
		Kind: "custom", Ran: true, Finished: true, Reason: "coverage is low", Ending: "the model was done",
		Proposals: []matrix.Proposal{{Name: "TenantFilter", Outcome: matrix.Accepted, Reason: "it rejects"}},
	}}})
	rule := &findings.Rules()[0]
	s.Findings = []findings.Finding{{
		Rule: rule, Fingerprint: "f1", Severity: findings.High, Confidence: findings.Medium, Service: "clinic",
		Message: "anyone can delete a pet", Fix: "Add @AdminOnly", Location: result.Endpoints[9].Location,
		Related:   []matrix.Step{{Location: result.Endpoints[4].Location, Note: "a sibling has @AdminOnly"}, {Note: "a step with no place"}},
		Endpoints: []assess.Target{{Method: "DELETE", Path: "/pets/{id}"}, {Method: "GET", Path: "/pets"}},
	}, {
		Rule: rule, Fingerprint: "f2", Severity: findings.Low, Service: "clinic", Message: "a library's route is open", Fix: "Close it",
		Endpoints: []assess.Target{{Method: "GET", Path: "/actuator/health"}},
	}}
	ignore := findings.Ignore{Source: findings.FromComment, Rule: rule.ID, Reason: "the gateway checks it", Location: result.Endpoints[6].Location}
	s.Suppressed = []findings.Suppressed{{Finding: findings.Finding{Rule: rule, Fingerprint: "f3", Message: "a hook is open", Endpoints: []assess.Target{{Method: "POST", Path: "/hooks/billing"}}}, By: ignore}}
	s.StaleIgnores = []findings.StaleIgnore{{Ignore: ignore, Message: "it hides nothing"}}
	return s
}

// scanSaying has text in every field that scanned code, a configuration file or a model can fill.
func scanSaying(text string) *Scan {
	role, at := access.Role(text), matrix.Location{File: text, Line: 1}
	steps, target := []matrix.Step{{Location: at, Note: text}}, assess.Target{Method: "PUT", Path: "/" + text}
	advice := matrix.Advice{Design: text, Implementation: text, Rationale: text}
	s := NewScan(assess.Correct(&matrix.Result{
		Name:     text,
		Services: []matrix.Service{{Name: text, Frameworks: []matrix.Framework{{ID: text, Name: text, Advice: advice}}}, {Name: "other"}},
		Endpoints: []matrix.Endpoint{
			{Service: text, Method: "GET", Route: "/" + text, Controller: text, Action: text, Handler: text, Location: at, Requirement: access.Unknown(text), Evidence: steps},
			{
				Service: text, Method: "PUT", Route: "/" + text, Aliases: []string{text}, Requirement: role,
				Guards:      []matrix.Guard{{Type: matrix.TypeFilter, Pattern: text, Framework: text, Description: text, Requirement: role}},
				Supposition: &matrix.Supposition{Claims: []string{text}},
			},
			{Service: text, Method: text, Route: "/", Requirement: access.Public()},
		},
		Inert:       []matrix.InertGuard{{Service: text, Method: "GET", Route: "/" + text, Pattern: text, Reason: text}},
		Diagnostics: []matrix.Diagnostic{{Kind: matrix.Skipped, Message: text, Location: at}},
	}, []assess.Override{{Target: target, Requirement: access.Any(role, access.Permission(text+"2")), Reason: text, Location: at}}), assess.Filter{})
	s.Folder.Lines = func(string) []string { return []string{text} }
	s.Consulted(&matrix.Consultation{
		Model: text, Recommendation: &matrix.Recommendation{Title: text, Summary: text, Design: text},
		Investigations: []matrix.Investigation{{Kind: "custom", Ran: true, Reason: text, Ending: text, Proposals: []matrix.Proposal{{Name: text, Reason: text}}}},
	})
	f := findings.Finding{Rule: &findings.Rules()[0], Fingerprint: "f1", Service: text, Message: text, Fix: text, Location: at, Related: steps, Endpoints: []assess.Target{target}}
	ignore := findings.Ignore{Rule: text, Reason: text, Location: at}
	s.Findings, s.Suppressed, s.StaleIgnores = []findings.Finding{f}, []findings.Suppressed{{Finding: f, By: ignore}}, []findings.StaleIgnore{{Ignore: ignore, Message: text}}
	return s
}

// markup would be obeyed by a browser, a terminal or a Markdown renderer.
const markup = "</script><img src=x id=planted onerror=alert(1)>\"'><!-- [link](https://example.com) `|\\| {0} \x1b[2J\u202e\xff\r\n# forged"

// largeScan has controllers of eight endpoints, each with a permission of its own, and a finding in every tenth.
func largeScan(n int) *Scan {
	var endpoints []matrix.Endpoint
	for i := range n {
		name := fmt.Sprintf("Thing%04d", i/8)
		at := matrix.Location{File: name + ".java", Line: 1 + i%8*5}
		r := access.Any(access.Role("ADMIN"), access.Role(fmt.Sprint("TEAM", i/8%12)), access.Permission(strings.ToLower(name)+".use"))
		if i%80 == 7 {
			r = access.Authenticated()
		}
		endpoints = append(endpoints, matrix.Endpoint{
			Method: []string{"GET", "POST"}[i%2], Route: fmt.Sprintf("/api/%s/{id}/part%d", strings.ToLower(name), i%8), Controller: name,
			Location: at, Requirement: r, Explicit: true, Evidence: []matrix.Step{{Location: at, Note: "needs " + r.Brief()}},
		})
	}
	s := scanOf(endpoints...)
	s.Folder.Lines, s.Findings = numberedLines, nil
	for i := 7; i < n; i += 80 {
		e := &s.Endpoints[i]
		s.Findings = append(s.Findings, findings.Finding{
			Rule: &findings.Rules()[0], Fingerprint: fmt.Sprint("f", i), Message: assess.Key(e) + " lacks a role", Fix: "Add it",
			Location: e.Location, Endpoints: []assess.Target{{Method: e.Method, Path: e.Route}},
		})
	}
	return s
}
