package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/diff"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Comparison is everything that the diff command reports.
type Comparison struct {
	*diff.Diff
	Base, Head Side
	Gate       diff.Gate
	// Notes say what a reader must know of how the sides were read.
	Notes []string
}

// A Side names one of the two things compared.
type Side struct {
	Name string
	// Commit is empty unless it is a revision.
	Commit string
}

func (s Side) String() string {
	const short = 8
	if s.Commit == "" {
		return s.Name
	}
	if strings.HasPrefix(s.Commit, s.Name) {
		return s.Commit[:short]
	}
	return s.Name + " (" + s.Commit[:short] + ")"
}

// ComparisonFormats lists the formats of a Comparison. The default comes first.
func ComparisonFormats() []string { return []string{"text", "json", "markdown"} }

// Write writes the comparison in one of ComparisonFormats.
func (c *Comparison) Write(w io.Writer, format string, d Display) error {
	switch format {
	case "json":
		return comparisonJSON(w, c)
	case "markdown":
		return comparisonMarkdown(w, c)
	}
	return comparisonText(w, c, d)
}

func (c *Comparison) counts() map[diff.Kind]int {
	counts := map[diff.Kind]int{}
	for _, kind := range diff.Kinds() {
		counts[kind] = 0
	}
	for _, change := range c.Changes {
		counts[change.Kind]++
	}
	return counts
}

func (c *Comparison) headline() string {
	if len(c.Changes) == 0 {
		return "no change in access to " + assess.Plural(c.Compared, "endpoint")
	}
	var parts []string
	counts := c.counts()
	for _, kind := range diff.Kinds() {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	return strings.Join(parts, ", ")
}

// outcome says what the gate makes of the changes, and is empty if there is no gate or no change.
func (c *Comparison) outcome() string {
	switch n := c.Stopped(c.Gate); {
	case c.Gate == diff.NoGate || len(c.Changes) == 0:
		return ""
	case n == 0:
		return "The gate passes."
	default:
		return fmt.Sprintf("The gate fails on %s. Add the guard, or list what is meant in the --accept file, with a reason.", assess.Plural(n, "change"))
	}
}

// A section is the changes under one heading.
type section struct {
	title  string
	tone   tone
	count  int
	causes []*cause
}

// A cause is the changes that have the same verdicts, for the same reasons.
type cause struct {
	summary      string
	lost, gained []matrix.Step
	changes      []diff.Change
}

func (c *Comparison) sections() (sections []*section) {
	byTitle, byKey := map[string]*section{}, map[string]*cause{}
	changes := slices.Clone(c.Changes)
	slices.SortStableFunc(changes, func(a, b diff.Change) int { return cmp.Compare(acceptedRank(a), acceptedRank(b)) })
	for _, change := range changes {
		title, tone := headingOf(change)
		if byTitle[title] == nil {
			byTitle[title] = &section{title: title, tone: tone}
			sections = append(sections, byTitle[title])
		}
		found := &cause{summary: transition(change)}
		found.lost, found.gained = change.Steps()
		key := fmt.Sprintf("%q %q %v %v", title, found.summary, found.lost, found.gained)
		s := byTitle[title]
		if byKey[key] == nil {
			byKey[key], s.causes = found, append(s.causes, found)
		}
		s.count, byKey[key].changes = s.count+1, append(byKey[key].changes, change)
	}
	return sections
}

func acceptedRank(c diff.Change) int {
	if c.Accepted != nil {
		return 1
	}
	return 0
}

func headingOf(c diff.Change) (string, tone) {
	switch {
	case c.Accepted != nil:
		return "Accepted", strong
	case c.Kind == diff.Weakened:
		return "Weakened", bad
	case c.Kind == diff.Added && c.Opens():
		return "Added, and not known to be protected", bad
	case c.Opens():
		return "Changed to a role that every account may have", bad
	case c.Kind == diff.Changed:
		return "Changed", doubtful
	case c.Kind == diff.Strengthened:
		return "Strengthened", good
	case c.Kind == diff.Added:
		return "Added", strong
	}
	return "Removed", strong
}

// transition words the verdicts of a change, with the reason of whoever accepted it.
func transition(c diff.Change) string {
	var text string
	switch {
	case c.Before == nil:
		text = "new: " + stateInWords(c.After)
	case c.After == nil:
		text = "was " + stateInWords(c.Before)
	default:
		text = stateInWords(c.Before) + " → " + stateInWords(c.After)
	}
	if c.After != nil && c.After.Requirement.Level() == access.LevelUnknown {
		text += ": " + why(c.After.Requirement)
	}
	if c.Accepted != nil {
		text += "; accepted: " + c.Accepted.Reason
	}
	return text
}

func stateInWords(v *diff.Verdict) string {
	switch text := v.Requirement.Brief(); {
	case v.Overridden:
		return text + " (override)"
	case v.Requirement.Level() == access.LevelPublic && !v.Endpoint.Explicit:
		return text + " (no rule)"
	default:
		return text
	}
}

// label names the endpoint of a change, with its service if there are several, and its old route if that was another.
func (c *Comparison) label(change diff.Change) string {
	text := change.String()
	if c.Services > 1 {
		text = change.Service + ": " + text
	}
	if old := change.Before; old != nil && old.Endpoint.Route != change.Route {
		text += " (was " + old.Endpoint.Route + ")"
	}
	return text
}

func locationOf(c diff.Change) matrix.Location { return cmp.Or(c.After, c.Before).Endpoint.Location }

// remarks lists what was not compared, and the acceptances that can go.
func (c *Comparison) remarks() []string {
	texts := slices.Clone(c.Notes)
	for _, d := range c.Skipped {
		texts = append(texts, strings.TrimPrefix(place(d.Location)+": "+d.Message, ": "))
	}
	for _, a := range c.Stale {
		texts = append(texts, fmt.Sprintf("%s: the entry for %s covers no change; remove it.", place(a.Location), a.Target))
	}
	return texts
}
