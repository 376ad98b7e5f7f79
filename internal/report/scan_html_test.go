package report

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func dataOfPage(t *testing.T, s *Scan) *htmlData {
	t.Helper()
	var data htmlData
	if err := json.Unmarshal([]byte(textsOf(parseHTML(t, render(t, "html", s, Display{})), "script")[0]), &data); err != nil {
		t.Fatal(err)
	}
	return &data
}

func TestHTMLAnswersAreThoseOfTheRoleFlag(t *testing.T) {
	s := reviewedClinic()
	data, parts := dataOfPage(t, s), 0
	if got := each(data.Callers, func(c htmlCaller) cleanText { return c.Name }); !slices.Equal(got, []cleanText{"anonymous", "authenticated", "ACCOUNTANT", "ADMIN", "AUDITOR", "orders.read"}) {
		t.Fatalf("the callers are %q", got)
	}
	for i, caller := range data.Callers {
		filter := assess.NewFilter(s.Endpoints, []string{string(caller.Name)}, nil)
		for j, row := range data.Rows {
			verdict := data.Verdicts[row.Verdict]
			got := cmp.Or(verdict.Answers[i], verdict.Usual)
			if got == "part" {
				got, parts = "no", parts+1
			}
			if want := answerNames[filter.Keeps(&s.Endpoints[j])]; got != want {
				t.Errorf("%s on %s: got %s, want %s", caller.Name, row.ID, got, want)
			}
		}
	}
	if parts != 2 {
		t.Errorf("%d cells are a part of what is needed, want those of ADMIN and AUDITOR", parts)
	}
}

func TestHTMLHoldsOnlyTheRowsAndLinesThatItShows(t *testing.T) {
	s := reviewedClinic()
	s.Findings, s.Filter.Levels = nil, []access.Level{access.LevelUnknown}
	data := dataOfPage(t, s)
	if len(data.Rows) != 1 || len(data.Files) != 1 || len(data.Files[0].Lines) != linesBefore+1+linesAfterHandler {
		t.Errorf("one row should bring one quotation: %+v", data)
	}
	s.Folder.Lines = func(string) []string { return slices.Repeat([]string{strings.Repeat("é", 5000)}, 17) }
	if lines := dataOfPage(t, s).Files[0].Lines; len(lines) != linesBefore+1 || lines[17] != cleanText(strings.Repeat("é", maxQuotedLine)+" ...") {
		t.Errorf("a quotation should end with its file, and a long line be cut: %v", lines)
	}
}

func TestCompactRequirementsCannotBeMisread(t *testing.T) {
	for want, r := range map[string]access.Requirement{
		"ADMIN or orders.read": access.Any(access.Role("ADMIN"), access.Permission("orders.read")),
		"role(Public)":         access.Role("Public"),
		"role(a or b)":         access.Role("a or b"),
	} {
		if got := compact(r); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHTMLLinksToTheOpenOneOfTwoRowsForARoute(t *testing.T) {
	s := scanOf(
		matrix.Endpoint{Method: "GET", Route: "/a", Requirement: access.Role("ADMIN")},
		matrix.Endpoint{Method: "GET", Route: "/a", Requirement: access.Unknown("a library decides")},
	)
	link := regexp.MustCompile(`href="#endpoint=([^"]*)"`).FindStringSubmatch(render(t, "html", s, Display{}))
	if id, _ := url.QueryUnescape(link[1]); cleanText(id) != dataOfPage(t, s).Rows[1].ID {
		t.Errorf("the list of unknown endpoints links to %s, which is protected", id)
	}
}
