package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// How much source is quoted: lines around the one that matters, and characters of each.
const (
	linesBefore       = 2
	linesAfterStep    = 3
	linesAfterHandler = 9
	maxQuotedLine     = 240
)

// A cleanText is text that is cleaned as it is encoded.
type cleanText string

// MarshalText implements encoding.TextMarshaler.
func (t cleanText) MarshalText() ([]byte, error) { return []byte(Clean(string(t))), nil }

// htmlData is what the page's script reads; web/scripts/base.js has the same types. What many rows share stands once, and
// they give its position. It holds every answer to "can this caller call that endpoint", so the script decides none.
type htmlData struct {
	Callers  []htmlCaller  `json:"callers"`
	Verdicts []htmlVerdict `json:"verdicts"`
	Rows     []htmlRow     `json:"rows"`
	Findings []htmlFinding `json:"findings"`
	Steps    []htmlStep    `json:"steps"`
	Files    []htmlFile    `json:"files"`

	scan       *Scan
	viewpoints []viewpoint
	// For links, rowIDs names each row, and ids the first of those that share a service, a method and a route.
	rowIDs   map[*matrix.Endpoint]string
	ids      map[endpointID]string
	taken    map[string]bool
	verdicts map[string]int
	steps    map[quotedStep]int
	files    map[string]int
}

type htmlCaller struct {
	Name cleanText `json:"name"`
	Kind string    `json:"kind"`
}

type htmlVerdict struct {
	Brief cleanText `json:"brief"`
	// Usual is the answer for a signed-in caller, and for every other caller whom Answers lacks.
	Usual string `json:"usual"`
	// Answers is keyed by position in Callers. "part" is a no for a caller who holds only a part of what is needed.
	Answers map[int]string `json:"answers"`

	requirement access.Requirement
}

type htmlRow struct {
	ID       cleanText `json:"id"`
	Method   cleanText `json:"method"`
	Route    cleanText `json:"route"`
	Service  cleanText `json:"service"`
	Group    cleanText `json:"group"`
	Standing standing  `json:"standing"`
	Verdict  int       `json:"verdict"`
	Guard    cleanText `json:"guard"`
	Marks    []string  `json:"marks"`
	// Summary is the verdict in words, Cautions are what qualifies it, and Facts are the rest.
	Summary  cleanText  `json:"summary"`
	Cautions []htmlFact `json:"cautions"`
	Facts    []htmlFact `json:"facts"`
	Evidence []int      `json:"evidence"`
	// Declared is the step that quotes the route's own lines.
	Declared int   `json:"declared"`
	Findings []int `json:"findings"`
}

// An htmlFact is a label and its text.
type htmlFact [2]cleanText

type htmlFinding struct {
	ID       string    `json:"id"`
	Severity string    `json:"severity"`
	Message  cleanText `json:"message"`
}

// An htmlStep quotes the lines From to To of a file, or none if To is 0.
type htmlStep struct {
	Note cleanText `json:"note"`
	File int       `json:"file"`
	Line int       `json:"line"`
	From int       `json:"from"`
	To   int       `json:"to"`
}

type quotedStep struct {
	matrix.Step
	after int
}

type htmlFile struct {
	Name cleanText `json:"name"`
	// Lines holds only those that some step quotes.
	Lines map[int]cleanText `json:"lines"`
}

func newHTMLData(s *Scan) *htmlData {
	d := &htmlData{
		Verdicts: []htmlVerdict{}, Rows: []htmlRow{}, Steps: []htmlStep{}, Files: []htmlFile{}, scan: s, viewpoints: s.viewpoints(),
		rowIDs: map[*matrix.Endpoint]string{}, ids: map[endpointID]string{}, taken: map[string]bool{},
		verdicts: map[string]int{}, steps: map[quotedStep]int{}, files: map[string]int{},
	}
	d.Callers = each(d.viewpoints, func(v viewpoint) htmlCaller { return htmlCaller{cleanText(v.name), v.kind} })
	d.Findings = each(s.Findings, func(f findings.Finding) htmlFinding {
		return htmlFinding{f.Fingerprint, f.Severity.String(), cleanText(asSentence(f.Message))}
	})
	found, inert := s.findingsByEndpoint(), map[endpointID][]matrix.InertGuard{}
	for _, g := range s.Inert {
		id := endpointID{g.Service, g.Method, g.Route}
		inert[id] = append(inert[id], g)
	}
	for _, e := range s.shown() {
		row := d.row(e)
		row.Findings = append([]int{}, found[idOf(e)]...)
		for _, method := range slices.Compact([]string{e.Method, matrix.AnyMethod}) {
			for _, g := range inert[endpointID{e.Service, method, e.Route}] {
				row.caution("", "Never runs", g.Pattern+": "+g.Reason)
			}
		}
		d.Rows = append(d.Rows, row)
	}
	return d
}

func (d *htmlData) row(e *matrix.Endpoint) htmlRow {
	s, r := d.scan, e.Requirement
	id := unused(d.taken, Clean(name(s.Result, e)))
	d.rowIDs[e], d.ids[idOf(e)] = id, cmp.Or(d.ids[idOf(e)], id)
	row := htmlRow{
		ID: cleanText(id), Method: cleanText(e.Method), Route: cleanText(e.Route), Service: cleanText(e.Service),
		Group: cleanText(s.controllerTitle(e.Service, e.Controller)), Standing: standingOf(e), Verdict: d.verdict(e),
		Guard: cleanText(assess.MainPattern(e)), Summary: cleanText(verdictInWords(e)),
		Marks: []string{}, Cautions: []htmlFact{}, Facts: []htmlFact{},
		Evidence: each(e.Evidence, func(step matrix.Step) int {
			if step.Location == e.Location {
				return d.step(step, linesAfterHandler)
			}
			return d.step(step, linesAfterStep)
		}),
		Declared: d.step(matrix.Step{Location: e.Location}, linesAfterHandler),
	}
	if e.Supposition != nil {
		row.caution("hypothesis", "AI hypothesis", describeSupposition(e.Supposition))
	}
	if mark, ok := s.Marks[e]; ok && mark.Outcome.Stale != "" {
		row.caution("stale override", "Stale override", describeMark(mark))
	} else if ok {
		row.caution("override", "Override", describeMark(mark))
	}
	if r.Partial() {
		row.caution("partial", "Partly unknown", why(r))
	} else if len(r.Reasons()) > 0 {
		row.caution("", "Why unknown", why(r))
	}
	row.fact("Guarded by", strings.Join(assess.Patterns(e), ", "))
	row.fact("Handler", cmp.Or(e.Handler, assess.HandlerName(e)))
	row.fact("Also at", strings.Join(e.Aliases, ", "))
	if len(s.Services) > 1 {
		row.fact("Service", e.Service)
	}
	if e.Ownership {
		row.Marks = append(row.Marks, "owner check")
		row.fact("Ownership", ownershipNote)
	}
	if e.Supplied {
		row.Marks = append(row.Marks, "library")
		row.fact("Origin", "a library supplies this route")
	}
	return row
}

// caution adds to what qualifies the verdict, with a mark in the matrix unless mark is empty.
func (r *htmlRow) caution(mark, label, text string) {
	if r.Cautions = append(r.Cautions, htmlFact{cleanText(label), cleanText(text)}); mark != "" {
		r.Marks = append(r.Marks, mark)
	}
}

func (r *htmlRow) fact(label, text string) {
	if text != "" {
		r.Facts = append(r.Facts, htmlFact{cleanText(label), cleanText(text)})
	}
}

// verdict tries every caller, once for each distinct requirement of a service.
func (d *htmlData) verdict(e *matrix.Endpoint) int {
	r := e.Requirement
	key := e.Service + "\x00" + r.String() + "\x00" + why(r)
	if i, ok := d.verdicts[key]; ok && d.Verdicts[i].requirement.Equal(r) {
		return i
	}
	const signedIn = 1
	v := htmlVerdict{cleanText(compact(r)), answerNames[d.viewpoints[signedIn].filter.Keeps(e)], map[int]string{}, r}
	named := slices.Concat(r.Roles(), r.Permissions())
	for i := range d.viewpoints {
		caller := &d.viewpoints[i]
		answer := answerNames[caller.filter.Keeps(e)]
		if answer == answerNames[access.No] && caller.kind != asBase && slices.Contains(named, caller.name) {
			answer = "part"
		}
		if answer != v.Usual {
			v.Answers[i] = answer
		}
	}
	d.verdicts[key], d.Verdicts = len(d.Verdicts), append(d.Verdicts, v)
	return len(d.Verdicts) - 1
}

// grantName finds a role or permission whose name is one word.
var grantName = lazyregexp.New(`\b(?:role|permission)\([^\s()]+\)`)

// compact is r.Brief for a narrow column: "ADMIN or VET". A name that would read as a word of the algebra keeps its wrapping.
func compact(r access.Requirement) string {
	return grantName().ReplaceAllStringFunc(r.Brief(), func(grant string) string {
		_, name, _ := strings.Cut(grant[:len(grant)-1], "(")
		if word := strings.ToLower(name); len(assess.LevelsNamed(word)) > 0 || slices.Contains([]string{"and", "or", "deny", assess.Anonymous}, word) {
			return grant
		}
		return name
	})
}

// step returns the position of a step, whose lines it quotes the first time.
func (d *htmlData) step(s matrix.Step, after int) int {
	if i, ok := d.steps[quotedStep{s, after}]; ok {
		return i
	}
	l := s.Location
	file, ok := d.files[l.File]
	if !ok {
		file = len(d.Files)
		d.files[l.File], d.Files = file, append(d.Files, htmlFile{cleanText(l.File), map[int]cleanText{}})
	}
	step := htmlStep{Note: cleanText(s.Note), File: file, Line: l.Line}
	if lines := d.scan.Folder.lines(l.File); l.Line > 0 && l.Line <= len(lines) {
		step.From, step.To = max(l.Line-linesBefore, 1), min(l.Line+after, len(lines))
		for n := step.From; n <= step.To; n++ {
			line := strings.TrimRight(lines[n-1], " \t")
			if short := fmt.Sprintf("%.*s", maxQuotedLine, line); short != line {
				line = short + " ..."
			}
			d.Files[file].Lines[n] = cleanText(strings.ReplaceAll(line, "\t", "    "))
		}
	}
	d.steps[quotedStep{s, after}], d.Steps = len(d.Steps), append(d.Steps, step)
	return len(d.Steps) - 1
}
