package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/verify"
)

// verifySARIF has one result for each endpoint and rule, since one cause is one alert.
func verifySARIF(w io.Writer, v *Verification, _ Display) error {
	outcome, reason := v.Outcome()
	run := sarifRun{category: "whocan/verify/", version: v.Version, successful: outcome != verify.Inconclusive}
	for i := range caseRules {
		rule := &caseRules[i]
		run.rules = append(run.rules, sarifRule{rule.ID, rule.Title, rule.Title + ". " + rule.Help, rule.Help, rule.Level, rule.Severity})
		for _, incident := range rule.incidents(v.Cases) {
			run.results = append(run.results, v.sarifResult(incident, i))
		}
	}
	if outcome == verify.Inconclusive {
		run.notice("error", "Inconclusive: "+reason)
	}
	for _, c := range v.Callers {
		if c.Problem != "" {
			run.notice("error", c.Name+": "+c.Problem)
		}
	}
	for _, warning := range v.Warnings {
		run.notice("warning", warning)
	}
	run.notice("note", tally(v.Metrics()))
	return run.write(w)
}

func (v *Verification) sarifResult(i incident, ruleIndex int) object {
	var told, commands []string
	for _, c := range i.Cases[:min(len(i.Cases), maxIncidentCases)] {
		if told = append(told, happened(c)); c.Curl != "" {
			commands = append(commands, Clean(c.Curl))
		}
	}
	if more := len(i.Cases) - len(told); more > 0 {
		told = append(told, fmt.Sprintf("and %d more", more))
	}
	result := object{
		"ruleId": i.Rule.ID, "ruleIndex": ruleIndex, "level": i.Rule.Level,
		"message":             sarifMessage(fmt.Sprintf("%s. %s: %s.", i.Rule.Title, endpointName(i.Endpoint), strings.Join(told, "; "))),
		"locations":           []object{sarifLocation(v.place(i))},
		"partialFingerprints": object{"primaryLocationLineHash": assess.Fingerprint(i.Rule.ID, endpointName(i.Endpoint))},
		"properties":          object{"curl": words(commands)},
	}
	if line := i.Cases[0].Line; line > 0 && i.Endpoint.Handler.File != "" {
		sarifRelate(result, sarifLocation(v.Policy, line), "the rule of the policy")
	}
	return result
}
