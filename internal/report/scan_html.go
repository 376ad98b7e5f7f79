package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
)

//go:embed web/page.html web/style.css web/scripts
var webFiles embed.FS

// webAsset joins embedded files. A browser hashes them with Unix line ends, whatever a checkout gave them.
func webAsset(names ...string) string {
	return strings.ReplaceAll(strings.Join(each(names, func(name string) string {
		data, err := webFiles.ReadFile("web/" + name)
		if err != nil {
			panic(err) // The files are part of the program.
		}
		return string(data)
	}), "\n"), "\r\n", "\n")
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// An htmlReport is what the template reads. The template lays out all but the matrix and the
// quoted source, which are too large to be laid out in advance: the script draws those from Data.
type htmlReport struct {
	*Scan
	Policy string
	Style  template.CSS
	Script template.JS
	Data   *htmlData

	Headline, FilterNote string
	Frameworks, Caveats  []string
	Shares               []share
	Severities           []severityCount
	Cards                []findingCard
	Unknown              [][]*matrix.Endpoint
	Omitted              []*matrix.Endpoint
	Evaluation, Advice   []remark
	Annexes              []annex
	Notes                int
}

type severityCount struct {
	Severity findings.Grade
	Count    int
}

// A findingCard is a finding with its endpoints and places resolved.
type findingCard struct {
	findings.Finding
	// Links holds the first few endpoints, Unlinked counts the rest, and Rows those that the matrix has.
	Links          []endpointLink
	Unlinked, Rows int
	// Steps are positions in htmlData.Steps.
	Steps []int
}

// An endpointLink has no ID if the matrix lacks the endpoint.
type endpointLink struct{ ID, Method, Route string }

// scanHTML writes one file that loads nothing. Its policy lets only its own style and script run, and lets no script make markup from text.
func scanHTML(w io.Writer, s *Scan, _ Display) error {
	style := webAsset("style.css")
	script := webAsset("scripts/base.js", "scripts/source.js", "scripts/select.js", "scripts/grid.js", "scripts/detail.js", "scripts/page.js")
	rows := s.shown()
	r := &htmlReport{
		Scan: s, Style: template.CSS(style), Script: template.JS(script), Data: newHTMLData(s),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
			hashSource(style), hashSource(script)),
		Headline: headline(s.Assessment.Counts), FilterNote: s.filterNote(len(rows)), Caveats: s.caveats(), Shares: shares(s.Endpoints),
		Unknown: each(byReason(withStanding(rows, standingUnknown)), byUrgency), Omitted: byUrgency(withStanding(rows, standingOmitted)),
		Evaluation: evaluationRemarks(s.Assessment), Advice: recommendationRemarks(s.Assessment.Recommendation), Annexes: s.annexes(),
	}
	for _, service := range s.Services {
		for _, f := range service.Frameworks {
			if name := cmp.Or(f.Name, f.ID); !slices.Contains(r.Frameworks, name) {
				r.Frameworks = append(r.Frameworks, name)
			}
		}
	}
	for _, a := range r.Annexes {
		r.Notes += len(a.Rows)
	}
	var counts [findings.High + 1]int
	for _, f := range s.Findings {
		counts[f.Severity]++
		r.Cards = append(r.Cards, r.card(f))
	}
	for grade, count := range slices.Backward(counts[:]) {
		if count > 0 {
			r.Severities = append(r.Severities, severityCount{findings.Grade(grade), count})
		}
	}
	page, err := template.New("page").Funcs(template.FuncMap{
		"clean": Clean, "plural": assess.Plural, "some": assess.Some, "place": place, "why": why, "sentence": asSentence,
		"first": func(n int, list []*matrix.Endpoint) []*matrix.Endpoint { return list[:min(n, len(list))] },
		"link":  func(e *matrix.Endpoint) endpointLink { return endpointLink{r.Data.rowIDs[e], e.Method, e.Route} },
	}).Parse(webAsset("page.html"))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := page.Execute(out, r); err != nil {
		return err
	}
	return out.Flush()
}

func (r *htmlReport) card(f findings.Finding) findingCard {
	card := findingCard{Finding: f}
	for _, t := range f.Endpoints {
		link := endpointLink{r.Data.ids[endpointID{f.Service, t.Method, t.Path}], t.Method, t.Path}
		if link.ID != "" {
			card.Rows++
		}
		if len(card.Links) < maxListed {
			card.Links = append(card.Links, link)
		} else {
			card.Unlinked++
		}
	}
	if f.Location.File != "" {
		card.Steps = append(card.Steps, r.Data.step(matrix.Step{Location: f.Location}, linesAfterStep))
	}
	for _, step := range f.Related {
		card.Steps = append(card.Steps, r.Data.step(step, linesAfterStep))
	}
	return card
}
