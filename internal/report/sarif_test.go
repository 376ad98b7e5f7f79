package report

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/verify"
)

// sarifSchema compiles the OASIS schema that go-sarif carries as a constant. The library's own
// Validate checks what it has decoded, and so would miss both unknown keys and absent ones.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(bytes.Split(source, []byte("`"))[1]))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func readSARIF(t *testing.T, text string) *sarif.Run {
	t.Helper()
	log, err := sarif.FromString(text)
	if err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func sarifPlaceOf(l *sarif.Location) string {
	r := l.PhysicalLocation.Region
	return fmt.Sprintf("%s:%d:%d-%d:%d", *l.PhysicalLocation.ArtifactLocation.URI, *r.StartLine, *r.StartColumn, *r.EndLine, *r.EndColumn)
}

func TestSARIFFollowsTheSchemaAndTheRulesOfCodeScanning(t *testing.T) {
	var verified bytes.Buffer
	hole := &verify.Case{Endpoint: &verify.Endpoint{}, Verdict: verify.FN, Line: 3}
	hole.Endpoint.Handler = matrix.Location{File: "app.py", Line: 7}
	if err := verifySARIF(&verified, &Verification{Result: &verify.Result{Policy: "policy.yaml", Cases: []*verify.Case{hole}}}, Display{}); err != nil {
		t.Fatal(err)
	}
	schema := sarifSchema(t)
	for name, text := range map[string]string{
		"clinic": render(t, "sarif", reviewedClinic(), Display{}), "markup": render(t, "sarif", scanSaying(markup), Display{}),
		"colon": render(t, "sarif", scanSaying("a:[id]/é #?%.js"), Display{}), "empty": render(t, "sarif", scanOf(), Display{}), "verify": verified.String(),
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if document.(object)["surplus"] = true; schema.Validate(document) == nil {
			t.Fatal("the schema takes anything")
		}
		run := readSARIF(t, text)
		for _, rule := range run.Tool.Driver.Rules {
			for _, text := range []string{*rule.ID, *rule.ShortDescription.Text, *rule.FullDescription.Text, *rule.Help.Text} {
				if text == "" || utf8.RuneCountInString(text) > maxSARIFDescription {
					t.Errorf("%s: the rule %s has the text %q", name, *rule.ID, text)
				}
			}
		}
		if (len(run.Results) == 0) != (name == "empty") {
			t.Errorf("%s has %d results", name, len(run.Results))
		}
		for _, r := range run.Results {
			if *run.Tool.Driver.Rules[r.RuleIndex].ID != *r.RuleID || r.PartialFingerprints["primaryLocationLineHash"] == "" || strings.HasPrefix(sarifPlaceOf(r.Locations[0]), ":") {
				t.Errorf("%s: %q lacks its rule, fingerprint or place", name, *r.Message.Text)
			}
			for _, related := range r.RelatedLocations {
				if !strings.Contains(*r.Message.Text, fmt.Sprintf("](%d)", related.ID)) {
					t.Errorf("%s: %q does not link to place %d", name, *r.Message.Text, related.ID)
				}
			}
		}
	}
}

func TestSARIFPlacesEveryFindingInTheRepository(t *testing.T) {
	run := readSARIF(t, render(t, "sarif", reviewedClinic(), Display{}))
	got := each(run.Results, func(r *sarif.Result) string { return r.Level + " " + sarifPlaceOf(r.Locations[0]) })
	if want := []string{
		"error back%20end/src/main/java/clinic/PetController.java:19:2-19:54",
		"note back%20end/src/main/java/clinic/OrderController.java:1:1-1:2",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := *run.Results[0].Message.Text, "anyone can delete a pet.\nEndpoints: DELETE /pets/{id}, GET /pets.\nFix: Add @AdminOnly.\nSee: [a sibling has @AdminOnly](1)."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if *run.AutomationDetails.ID != "whocan/scan/back end/" {
		t.Errorf("two folders of a repository would share the category %s", *run.AutomationDetails.ID)
	}
	if out := render(t, "sarif", reviewedClinic(), Display{}); strings.Count(out, `"security-severity": "8.0"`) != 1 || !strings.Contains(out, "baseline hide 1 finding") {
		t.Errorf("the rule lacks its worst severity, or the hidden finding is not counted:\n%s", out)
	}
	if *readSARIF(t, render(t, "sarif", scanOf(), Display{})).Invocations[0].ExecutionSuccessful {
		t.Error("a scan that found nothing reads as a clean one")
	}
}

func TestSARIFTextMakesNoLinkOrPlaceholder(t *testing.T) {
	if got, want := sarifEscape(`/a/{0}/{id} [b](1) \`), `/a/{{0}}/{id} \[b\](1) \\`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSARIFKeepsTheFirstResultsIfThereAreTooMany(t *testing.T) {
	run := sarifRun{results: append([]object{{"ruleId": "first"}}, slices.Repeat([]object{{}}, maxSARIFResults+1)...)}
	var out bytes.Buffer
	if err := run.write(&out); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Count(text, "{}") != maxSARIFResults-1 || !strings.Contains(text, `"first"`) || !strings.Contains(text, "2 more results are left out") {
		t.Errorf("the results are not cut to %d, with a notice", maxSARIFResults)
	}
}
