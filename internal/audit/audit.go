// Package audit scores how well an application enforces access, on a weighted checklist. It judges
// the facts that a scan has gathered and, if it is given them, real log records and responses.
package audit

import (
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// A Status says how far an item holds.
type Status string

// The statuses. Partial earns half of an item's weight, and Unknown nothing.
const (
	Pass    Status = "pass"
	Partial Status = "partial"
	Fail    Status = "fail"
	Unknown Status = "unknown"
)

var share = map[Status]float64{Pass: 1, Partial: 0.5}

// Input is what an audit judges.
type Input struct {
	// Result is a scan that was made for an audit.
	Result *matrix.Result
	// Prose holds the lines of comments and security notes that match PatternName.
	Prose []matrix.Step
	// Log and Responses are nil unless they were given.
	Log       *Log
	Responses *Responses
}

// A Report is the score of one application.
type Report struct {
	Name            string
	Score, MaxScore float64
	Items           []Item
}

// An Item is one entry of the checklist, judged.
type Item struct {
	Name            string
	Score, MaxScore float64
	Status          Status
	// Evidence has what speaks against the item first.
	Evidence []matrix.Step
	// Advice says how to earn the item in this application's framework.
	Advice string
	// Judged is false of an item that whocan has no way to judge.
	Judged bool
}

// A criterion is an item that can be judged.
type criterion struct {
	name   string
	weight float64
	judge  func(*Input) finding
	// advice is the same for every framework, whose own is under topic.
	advice, topic string
}

var criteria = []criterion{
	{"Denial log includes resource identifier", 15, judgeResource, "Give each denial record the identifier of the resource, such as resource_id.", "log"},
	{"Denial log includes rationale code", 20, judgeReason, "Give each denial record a code for its reason, such as reason=NOT_OWNER.", "log"},
	{"Centralized authorization enforcement", 20, judgeCentral, "Check callers, and log denials, in code that all routes share.", "central"},
	{"Deny-by-default structure", 5, judgeDefault, "Refuse a route until a rule grants it.", "default"},
	{"Generic error response", 20, judgeAnswer, "Do not tell a caller who is refused whether the resource exists.", "answer"},
	{"Logging does not include PII in log record", 10, judgePersonal, "Log identifiers, and no e-mail address, name or IP address.", "log"},
	{"Authorization pattern named", 10, judgeNamed, "Name the pattern, such as RBAC or ownership-based access, in security_notes.md or in a comment on the guard.", ""},
}

// Run judges each entry of a checklist.
func Run(in *Input, checklist []Entry) *Report {
	report := &Report{Name: in.Result.Name}
	for _, entry := range checklist {
		item := Item{Name: entry.Name, MaxScore: entry.Weight, Status: Unknown}
		if i := slices.IndexFunc(criteria, func(c criterion) bool { return fold(c.name) == fold(entry.Name) }); i >= 0 {
			found := criteria[i].judge(in)
			item.Judged, item.Status, item.Evidence, item.Advice = true, found.status, found.evidence, adviceFor(criteria[i], in.Result.Services)
		} else {
			item.Evidence, item.Advice = []matrix.Step{{Note: "whocan cannot judge this item"}}, "Judge it yourself, or leave it out of the checklist."
			if nearest := spelling.Nearest(entry.Name, names(Checklist())); nearest != "" {
				item.Advice = "Did you mean \"" + nearest + "\"?"
			}
		}
		item.Score = share[item.Status] * item.MaxScore
		report.Score, report.MaxScore = report.Score+item.Score, report.MaxScore+item.MaxScore
		report.Items = append(report.Items, item)
	}
	return report
}

// adviceFor adds, for each service, the advice of its most specific framework that has any.
func adviceFor(c criterion, services []matrix.Service) string {
	sentences := []string{c.advice}
	for _, service := range services {
		if i := slices.IndexFunc(service.Frameworks, func(f matrix.Framework) bool { return f.Advice.Enforcement[c.topic] != "" }); i >= 0 {
			if sentence := service.Frameworks[i].Advice.Enforcement[c.topic]; !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return strings.Join(sentences, " ")
}
