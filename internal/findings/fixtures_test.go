package findings_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/findings"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// A fixture is a small application. Its file "want" lists the findings in their rank, each as
// "severity rule: endpoints", and then the stale ignores. A line that starts with "says" is a part of some message or fix.
func readFixture(t *testing.T, file string) (files fstest.MapFS, want string) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	files = fstest.MapFS{}
	for _, member := range archive.Files {
		if member.Name == "want" {
			want = string(member.Data)
		} else {
			files[member.Name] = &fstest.MapFile{Data: member.Data}
		}
	}
	return files, want
}

func scanAs(t *testing.T, name string, files fstest.MapFS) *matrix.Result {
	t.Helper()
	tree, err := source.New(name, files)
	if err != nil {
		t.Fatal(err)
	}
	result, err := scan.Run(t.Context(), scan.Options{Tree: tree})
	if err != nil || len(result.Endpoints) == 0 {
		t.Fatalf("no endpoints: %v", err)
	}
	return result
}

func eachFixture(t *testing.T, test func(t *testing.T, files fstest.MapFS, want string)) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			files, want := readFixture(t, name)
			test(t, files, want)
		})
	}
}

func TestFixtures(t *testing.T) {
	eachFixture(t, func(t *testing.T, files fstest.MapFS, want string) {
		result := scanAs(t, "app", files)
		sifted := findings.Sift(findings.Find(result), findings.Comments(result, func(file string) string {
			text, _ := fs.ReadFile(files, file)
			return string(text)
		}))
		var got, wanted []string
		var words strings.Builder
		for _, f := range sifted.Active {
			got = append(got, fmt.Sprintf("%s %s: %s", f.Severity, f.Rule.ID, strings.Trim(fmt.Sprint(f.Endpoints), "[]")))
			fmt.Fprintln(&words, f.Message, f.Fix)
			if files[f.Location.File] == nil || f.Location.Line == 0 {
				t.Errorf("%s has no place in the code", f.Message)
			}
		}
		for _, stale := range sifted.Stale {
			got = append(got, fmt.Sprintf("stale %s:%d", stale.Location.File, stale.Location.Line))
			fmt.Fprintln(&words, stale.Message)
		}
		for line := range strings.Lines(want) {
			if text, says := strings.CutPrefix(strings.TrimSpace(line), "says "); !says {
				wanted = append(wanted, text)
			} else if !strings.Contains(words.String(), text) {
				t.Errorf("nothing says %q", text)
			}
		}
		if diff := cmp.Diff(wanted, got); diff != "" || t.Failed() {
			t.Errorf("findings (-want +got):\n%s\n%s", diff, &words)
		}
	})
}

func TestFingerprintsSurviveMovedLinesAndAnotherClone(t *testing.T) {
	eachFixture(t, func(t *testing.T, files fstest.MapFS, _ string) {
		prints := func(name string) (list []string) {
			for _, f := range findings.Find(scanAs(t, name, files)) {
				list = append(list, f.Fingerprint)
			}
			return list
		}
		before := prints("app")
		for _, file := range files {
			file.Data = []byte("\n\n" + strings.ReplaceAll(string(file.Data), "\n", "\n\n"))
		}
		if after := prints("clone"); !slices.Equal(before, after) {
			t.Errorf("the fingerprints were %v, and are %v", before, after)
		}
	})
}

func TestEachRuleHasAFixtureAndAnEntryInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range findings.RuleIDs() {
		if !strings.Contains(string(manual), "### `"+id+"`") {
			t.Errorf("docs/findings.md has no entry for %s", id)
		}
		if _, want := readFixture(t, "testdata/"+id+".txtar"); !strings.Contains(want, " "+id+": ") {
			t.Errorf("the fixture of %s does not expect it", id)
		}
	}
}
