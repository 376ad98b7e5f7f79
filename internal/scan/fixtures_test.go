package scan_test

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// A fixture is a small application in one txtar file, which opens with why it exists.
// Its file "want" says what a scan must find, a line each:
//
//	GET /path  requirement     one row, with "service: " in front if there are several
//	inert GET /path @Guard     one inert guard
//	says TEXT                  a part of some diagnostic, evidence or reason
//	quiet TEXT                 a text that none of those holds
//	set KEY=VALUE              an option of the scan
//
// Missing and surplus rows both fail. A fixture may have several files whose names start with "want".
type fixture struct {
	files fstest.MapFS
	wants map[string]string
}

func readFixture(t testing.TB, file string) fixture {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{files: fstest.MapFS{}, wants: map[string]string{}}
	for _, member := range archive.Files {
		if strings.HasPrefix(member.Name, "want") {
			f.wants[member.Name] = string(member.Data)
		} else {
			f.files[member.Name] = &fstest.MapFile{Data: member.Data}
		}
	}
	if len(f.wants) == 0 || len(archive.Comment) == 0 {
		t.Fatal("a fixture needs a comment and a file named want")
	}
	return f
}

func scanFiles(t testing.TB, files fstest.MapFS, set map[string]string) *matrix.Result {
	t.Helper()
	definitions, err := framework.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := source.New("app", files)
	if err != nil {
		t.Fatal(err)
	}
	result, err := scan.Tree(t.Context(), tree, definitions, scan.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func rowsOf(result *matrix.Result) []string {
	var rows []string
	for _, e := range result.Endpoints {
		row := fmt.Sprintf("%s %s %s", e.Method, e.Route, e.Requirement.Brief())
		if len(result.Services) > 1 {
			row = e.Service + ": " + row
		}
		rows = append(rows, row)
	}
	for _, inert := range result.Inert {
		rows = append(rows, fmt.Sprintf("inert %s %s %s", inert.Method, inert.Route, inert.Pattern))
	}
	slices.Sort(rows)
	return rows
}

func remarksOf(result *matrix.Result) string {
	var remarks []string
	for _, d := range result.Diagnostics {
		remarks = append(remarks, d.Message)
	}
	for _, e := range result.Endpoints {
		for _, step := range e.Evidence {
			remarks = append(remarks, fmt.Sprintf("%s %s: %s:%d %s", e.Method, e.Route, path.Base(step.Location.File), step.Location.Line, step.Note))
		}
		remarks = append(remarks, e.Requirement.Reasons()...)
	}
	return strings.Join(remarks, "\n")
}

func TestFixtures(t *testing.T) {
	files, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			f := readFixture(t, file)
			validateIR(t, f.files)
			for name, want := range f.wants {
				t.Run(name, func(t *testing.T) { checkFixture(t, f.files, want) })
			}
		})
	}
}

func checkFixture(t *testing.T, files fstest.MapFS, want string) {
	set := map[string]string{}
	var rows, says, quiet []string
	for line := range strings.Lines(want) {
		line = strings.Join(strings.Fields(line), " ")
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "", "#":
		case "set":
			key, value, _ := strings.Cut(rest, "=")
			set[key] = value
		case "says":
			says = append(says, rest)
		case "quiet":
			quiet = append(quiet, rest)
		default:
			rows = append(rows, line)
		}
	}
	slices.Sort(rows)
	result := scanFiles(t, files, set)
	remarks := remarksOf(result)
	if diff := cmp.Diff(rows, rowsOf(result)); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
	for _, text := range says {
		if !strings.Contains(remarks, text) {
			t.Errorf("nothing says %q", text)
		}
	}
	for _, text := range append(quiet, "The summary of", "internal error") {
		if strings.Contains(remarks, text) {
			t.Errorf("something says %q", text)
		}
	}
	if t.Failed() {
		t.Log(remarks)
	}
	for _, e := range result.Endpoints {
		if len(e.Evidence) == 0 {
			t.Errorf("%s %s has no evidence", e.Method, e.Route)
		}
	}
}

func validateIR(t *testing.T, files fstest.MapFS) {
	for name, file := range files {
		for _, language := range scan.Languages() {
			if !language.Owns(name) {
				continue
			}
			lowered, err := language.Lower(name, file.Data)
			if err == nil {
				err = ir.Validate(lowered)
			}
			if err != nil {
				t.Error(err)
			}
		}
	}
}
