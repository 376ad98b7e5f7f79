package report

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestEveryFormatIsRepeatableAndSafeOnATerminal(t *testing.T) {
	for _, f := range Formats() {
		out := strings.TrimPrefix(render(t, f.Name, scanSaying(markup), Display{Width: 900}), "\ufeff")
		if i := strings.IndexFunc(out, func(r rune) bool { return r != '\n' && hidden(r) }); i >= 0 || !utf8.ValidString(out) || strings.Contains(out, "\n# forged") {
			t.Errorf("%s lets a hidden character through, at %d", f.Name, i)
		}
		if first := render(t, f.Name, reviewedClinic(), Display{}); first != render(t, f.Name, reviewedClinic(), Display{}) {
			t.Errorf("%s differs between runs", f.Name)
		}
		if err := f.Scan(fullDisk{}, reviewedClinic(), Display{}); err == nil {
			t.Errorf("%s hides a failed write", f.Name)
		}
	}
}

func TestEveryFormatTellsOfOverridesHypothesesAndEmptyScans(t *testing.T) {
	for _, format := range []string{"html", "sarif", "csv", "markdown", "openapi"} {
		out := render(t, format, reviewedClinic(), Display{})
		if !strings.Contains(out, "The filter checks a signature.") || !strings.Contains(out, "a model says") && !strings.Contains(out, "A model's hypothesis") {
			t.Errorf("%s passes an override or a hypothesis off as the scan's own", format)
		}
		if out := render(t, format, scanOf(), Display{}); format != "csv" && !strings.Contains(strings.ToLower(out), "no endpoints were found") {
			t.Errorf("%s does not say that nothing was found:\n%s", format, out)
		}
	}
}

func readCSV(t *testing.T, text string, separator rune) [][]string {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	if reader.Comma = separator; separator != ',' {
		reader.LazyQuotes, reader.FieldsPerRecord = true, -1
	}
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestCSVHasARowForEachEndpointAndAColumnForEachRole(t *testing.T) {
	s := reviewedClinic()
	records := readCSV(t, render(t, "csv", s, Display{}), ',')
	var got []string
	for _, record := range records {
		got = append(got, strings.Join(slices.Concat(record[1:2], record[3:4], record[21:]), " "))
	}
	if diff := cmp.Diff([]string{
		"method access as anonymous as authenticated as ACCOUNTANT as ADMIN as AUDITOR",
		"GET public yes yes yes yes yes",
		"GET restricted no no yes yes no",
		"GET restricted no no no maybe no",
		"GET authenticated no yes yes yes yes",
		"DELETE restricted no no no no no",
		"GET authenticated no yes yes yes yes",
		"POST authenticated no yes yes yes yes",
		"ANY unknown maybe maybe maybe maybe maybe",
		"GET public yes yes yes yes yes",
		"DELETE public yes yes yes yes yes",
	}, got); diff != "" {
		t.Error(diff)
	}
	if got, want := strings.Join(records[10][11:21], "|"), "PetController.delete|application|src/main/java/clinic/PetController.java|19|||false|||"+s.Findings[0].Rule.ID+" (high)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	s.Filter = assess.NewFilter(s.Endpoints, []string{"admin,auditor"}, []access.Level{access.LevelRestricted})
	records = readCSV(t, render(t, "csv", s, Display{}), ',')
	if len(records) != 4 || records[0][23] != "as ADMIN + AUDITOR" || records[3][23] != "yes" {
		t.Errorf("two roles together should have a column, and three rows: %q", records)
	}
}

func TestNoCSVCellIsAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " \u00a0=1", "＝1", `a;=1+1;`, `a;"=1`, `";;@x`, `a",=1`} {
		out := render(t, "csv", scanSaying(text), Display{})
		for _, separator := range ",;" {
			for _, cell := range slices.Concat(readCSV(t, out, separator)...) {
				if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝") == 0 {
					t.Errorf("split at %c, %q gives the formula %q", separator, text, cell)
				}
			}
		}
	}
	if got := csvCell("/a-b/{c}=d; e"); got != "/a-b/{c}=d; e" {
		t.Errorf("harmless text became %q", got)
	}
}

func TestCSVHasAByteOrderMarkOnlyIfItNeedsOne(t *testing.T) {
	for route, want := range map[string]string{"/users": "service,", "/利用者": "\ufeffservice,"} {
		if out := render(t, "csv", scanOf(matrix.Endpoint{Method: "GET", Route: route}), Display{}); !strings.HasPrefix(out, want) {
			t.Errorf("%s gives %q", route, out)
		}
	}
}

func BenchmarkLargeScan(b *testing.B) {
	s := largeScan(10000)
	for _, f := range Formats() {
		b.Run(f.Name, func(b *testing.B) {
			for b.Loop() {
				b.SetBytes(int64(len(render(b, f.Name, s, Display{Width: 100}))))
			}
		})
	}
}

func TestAFindingThatSeveralEntriesHideIsCountedOnce(t *testing.T) {
	s := reviewedClinic()
	s.Suppressed = append(s.Suppressed, s.Suppressed[0])
	if text := render(t, "markdown", s, Display{}); !strings.Contains(text, "hide 1 finding.") {
		t.Errorf("the report counts otherwise:\n%s", text)
	}
}
