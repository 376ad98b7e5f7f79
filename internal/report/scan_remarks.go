package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A remark is a labelled piece of text.
type remark struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// evaluationRemarks is the evaluation, as every format for people words it.
func evaluationRemarks(a *assess.Assessment) []remark {
	var remarks []remark
	say := func(label, text string) { remarks = append(remarks, remark{label, text}) }
	judge := func(label, assessment, format string, args ...any) {
		say(label, strings.ReplaceAll(assessment, "_", " ")+": "+fmt.Sprintf(format, args...))
	}
	e := a.Evaluation
	judge("Consistency", e.Consistency.Assessment, "%.1f%% protected, %s with several mechanisms",
		a.Counts.Coverage, assess.Plural(e.Consistency.MultiplePatterns, "endpoint"))
	if len(a.Mechanisms) == 0 {
		// The specification would call an application with no guards "centralized".
		say("Mechanisms", "none, so there is no architecture to evaluate")
	} else {
		b, m := e.Boundaries, e.Maintainability
		judge("Centralization", e.Centralization.Assessment, "%s", strings.ReplaceAll(strings.Join(words(e.Centralization.Types), ", "), "_", " "))
		judge("Boundaries", b.Assessment, "%d at the gateway, %d on controllers, %d on handlers, %d inside handlers", b.Gateway, b.Controller, b.Method, b.Embedded)
		judge("Maintainability", m.Assessment, "%s", declarativeShare(m.Declarative, len(a.Mechanisms)))
		say("Mechanisms", few(each(a.Mechanisms, func(m assess.Mechanism) string {
			if m.Custom() {
				return fmt.Sprintf("%s (%d, custom)", m.Pattern, len(m.Behaviors))
			}
			return fmt.Sprintf("%s (%d)", m.Pattern, len(m.Behaviors))
		})))
	}
	if r := a.Roles; len(r.Used) > 0 {
		say("Roles", few(each(r.Used, func(role string) string { return fmt.Sprintf("%s (%d)", role, len(r.Endpoints[role])) })))
	}
	if len(a.Roles.Permissions) > 0 {
		say("Permissions", few(a.Roles.Permissions))
	}
	return append(remarks, structureRemarks(a)...)
}

func declarativeShare(declarative, mechanisms int) string {
	switch {
	case mechanisms > 1:
		return fmt.Sprintf("%d of %d mechanisms declarative", declarative, mechanisms)
	case declarative == 0:
		return "the only mechanism is not declarative"
	}
	return "the only mechanism is declarative"
}

func recommendationRemarks(r assess.Recommendation) []remark {
	return []remark{{"Design", r.Design}, {"Implementation", r.Implementation}, {"Rationale", r.Rationale}}
}

// An annex is a table of what a reader must know in order to trust the rest.
type annex struct {
	Title, Lead string
	// Columns head the cells of each row, which its place follows.
	Columns []string
	Rows    []annexRow
}

type annexRow struct {
	Cells []string
	Place string
	// Doubtful is true of a row that asks for something to be done.
	Doubtful bool
}

// annexes lists those that have rows.
func (s *Scan) annexes() []annex {
	var all []annex
	add := func(title, lead, columns string, rows []annexRow) {
		if len(rows) > 0 {
			all = append(all, annex{title, lead, strings.Split(columns, ","), rows})
		}
	}
	add("Overrides", "A person corrected these verdicts.", "Endpoint,Verdict,Reason,State", each(s.Outcomes, func(o assess.Outcome) annexRow {
		state := "current"
		if o.Stale != "" {
			state = "stale: " + o.Message
		}
		return annexRow{[]string{o.Target.String(), o.Requirement.Brief(), o.Reason, state}, place(o.Location), o.Stale != ""}
	}))
	add("Hidden findings", "An ignore or the baseline keeps these out of the findings.", "Rule,Severity,Finding,Reason", each(s.Suppressed, func(f findings.Suppressed) annexRow {
		reason := cmp.Or(f.By.Reason, "in the "+string(f.By.Source))
		return annexRow{Cells: []string{f.Rule.ID, f.Severity.String(), f.Message, reason}, Place: place(f.By.Location)}
	}))
	add("Stale ignores", "These hide nothing.", "Rule,Why", each(s.StaleIgnores, func(i findings.StaleIgnore) annexRow {
		return annexRow{[]string{i.Rule, i.Message}, place(i.Location), true}
	}))
	if c := s.Consultation; c != nil {
		add("AI", fmt.Sprintf("%s was asked, with %d tokens in and %d out.", c.Model, c.InputTokens, c.OutputTokens), "Subject,Outcome,Why", consultationRows(c))
	}
	add("Skipped or assumed", "The verdicts do not cover what was skipped, and rest on what was assumed.", "Kind,What", each(s.Diagnostics, func(d matrix.Diagnostic) annexRow {
		return annexRow{[]string{string(d.Kind), d.Message}, place(d.Location), d.Kind != matrix.Assumed}
	}))
	return all
}

// Placed reports whether any row has a place.
func (a annex) Placed() bool {
	return slices.ContainsFunc(a.Rows, func(r annexRow) bool { return r.Place != "" })
}

func consultationRows(c *matrix.Consultation) []annexRow {
	var rows []annexRow
	for _, v := range c.Investigations {
		outcome, reason := "not run", v.Reason
		if v.Ran {
			outcome, reason = "finished", reason+"; "+v.Ending
		}
		if v.Ran && !v.Finished {
			outcome = "unfinished"
		}
		rows = append(rows, annexRow{Cells: []string{v.Kind + " investigation", outcome, reason}, Doubtful: v.Ran && !v.Finished})
		for _, h := range v.Proposals {
			rows = append(rows, annexRow{Cells: []string{"hypothesis: " + h.Name, string(h.Outcome), h.Reason}, Doubtful: h.Outcome == matrix.Accepted})
		}
	}
	if c.Recommendation == nil {
		return append(rows, annexRow{Cells: []string{"recommendation", "rule-based", c.Fallback}})
	}
	return append(rows, annexRow{Cells: []string{"recommendation", "written by the model", ""}})
}
