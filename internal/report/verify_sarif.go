package report

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/verify"
)

// maxSARIFResults is the most that code scanning takes in one run.
const maxSARIFResults = 25000

type object = map[string]any

// sarifText keeps brackets from making a link.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

func sarifMessage(text string) object { return object{"text": sarifText.Replace(Clean(text))} }

func sarifLocation(file string, line int) object {
	address := &url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": address.String()},
		"region":           object{"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
	}}
}

// verifySARIF has one result for each endpoint and rule, since one cause is one alert.
func verifySARIF(w io.Writer, v *Verification, _ Display) error {
	rules, results, notices := []object{}, []object{}, []object{}
	for i := range caseRules {
		rule := &caseRules[i]
		properties := object{"tags": []string{"authorization"}}
		if rule.Severity != "" {
			properties = object{"tags": []string{"authorization", "security"}, "security-severity": rule.Severity}
		}
		rules = append(rules, object{
			"id": rule.ID, "shortDescription": sarifMessage(rule.Title), "fullDescription": sarifMessage(rule.Title + ". " + rule.Help),
			"help": sarifMessage(rule.Help), "defaultConfiguration": object{"level": rule.Level}, "properties": properties,
		})
		for _, incident := range rule.incidents(v.Cases) {
			results = append(results, v.sarifResult(incident, i))
		}
	}
	notice := func(level, text string) {
		notices = append(notices, object{"level": level, "message": sarifMessage(text)})
	}
	outcome, reason := v.Outcome()
	if outcome == verify.Inconclusive {
		notice("error", "Inconclusive: "+reason)
	}
	for _, c := range v.Callers {
		if c.Problem != "" {
			notice("error", c.Name+": "+c.Problem)
		}
	}
	for _, warning := range v.Warnings {
		notice("warning", warning)
	}
	if left := len(results) - maxSARIFResults; left > 0 {
		results = results[:maxSARIFResults]
		notice("warning", fmt.Sprintf("%d more results are left out", left))
	}
	notice("note", tally(v.Metrics()))
	return writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":              object{"driver": object{"name": "whocan", "version": v.Version, "rules": rules}},
			"automationDetails": object{"id": "whocan/verify/"},
			"invocations":       []object{{"executionSuccessful": outcome != verify.Inconclusive, "toolExecutionNotifications": notices}},
			"results":           results,
		}},
	})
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
		related := sarifLocation(v.Policy, line)
		related["id"], related["message"] = 1, sarifMessage("the rule of the policy")
		result["relatedLocations"] = []object{related}
		result["message"] = object{"text": fmt.Sprint(result["message"].(object)["text"], " See [the rule](1).")}
	}
	return result
}
