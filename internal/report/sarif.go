package report

import (
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// The most that code scanning takes: results in one run, and characters in a rule's description.
const (
	maxSARIFResults     = 25000
	maxSARIFDescription = 1024
)

type object = map[string]any

// A sarifRun is the one run of a SARIF file.
type sarifRun struct {
	// An upload replaces the last one of its category, which ends in a slash.
	category, version string
	successful        bool
	rules             []sarifRule
	results, notices  []object
}

type sarifRule struct {
	id, title, description, help, level string
	// severity is a score out of 10, or empty if the rule is no matter of security.
	severity string
}

func (r *sarifRun) notice(level, text string, locations ...object) {
	notice := object{"level": level, "message": sarifMessage(text)}
	if len(locations) > 0 {
		notice["locations"] = locations
	}
	r.notices = append(r.notices, notice)
}

// write leaves out the last results if there are so many that the file would be refused.
func (r *sarifRun) write(w io.Writer) error {
	if left := len(r.results) - maxSARIFResults; left > 0 {
		r.results = r.results[:maxSARIFResults]
		r.notice("warning", fmt.Sprintf("%d more results are left out", left))
	}
	driver := object{"name": "whocan", "rules": each(r.rules, sarifRule.object)}
	if r.version != "" {
		driver["version"] = r.version
	}
	return writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":              object{"driver": driver},
			"automationDetails": object{"id": r.category},
			"columnKind":        "utf16CodeUnits",
			"invocations":       []object{{"executionSuccessful": r.successful, "toolExecutionNotifications": append([]object{}, r.notices...)}},
			"results":           append([]object{}, r.results...),
		}},
	})
}

func (r sarifRule) object() object {
	properties := object{"tags": []string{"authorization"}}
	if r.severity != "" {
		properties = object{"tags": []string{"authorization", "security"}, "security-severity": r.severity}
	}
	return object{
		"id": r.id, "shortDescription": sarifMessage(r.title), "help": sarifMessage(r.help),
		"fullDescription":      object{"text": fmt.Sprintf("%.*s", maxSARIFDescription, sarifEscape(r.description))},
		"defaultConfiguration": object{"level": r.level}, "properties": properties,
	}
}

var (
	sarifBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	// Only the braces that would read as a placeholder are doubled, since many readers show {{id}} as it stands.
	sarifPlaceholder = lazyregexp.New(`\{\d+\}`)
)

// sarifEscape keeps text from making a link or a placeholder.
func sarifEscape(text string) string {
	return sarifPlaceholder().ReplaceAllString(sarifBrackets.Replace(Clean(text)), "{$0}")
}

func sarifMessage(text string) object { return object{"text": sarifEscape(text)} }

// sarifLocation marks the start of a line.
func sarifLocation(file string, line int) object { return sarifSpan(file, line, 1, 2) }

// sarifSpan marks the columns of a line from start up to end. Line 0 stands for the whole file, and marks the first.
func sarifSpan(file string, line, start, end int) object {
	address := &url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	line = max(line, 1)
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": address.String()},
		"region":           object{"startLine": line, "startColumn": start, "endLine": line, "endColumn": end},
	}}
}

// sarifRelate adds a place to a result, and a link to it in the message, without which code scanning would not show it.
func sarifRelate(result, location object, note string) {
	related, _ := result["relatedLocations"].([]object)
	id := len(related) + 1
	location["id"], location["message"] = id, sarifMessage(note)
	result["relatedLocations"] = append(related, location)
	message := result["message"].(object)
	message["text"] = fmt.Sprintf("%s\nSee: [%s](%d).", message["text"], sarifEscape(note), id)
}
