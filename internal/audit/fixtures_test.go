package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/audit"
	"github.com/whocan-dev/whocan/internal/scan"
)

// A fixture is an application, and files named "case NAME" that each change it and say what its audit must give:
//
//	edit FILE: OLD => NEW    replaces a text; \n stands for a line break
//	remove FILE
//	ITEM STATUS              every item that is not named must pass
//	says TEXT                some step of the evidence, with its file and line, must hold the text
//
// A first line "from DIR" takes the application's files from a folder of the repository.
var items = []string{"resource", "reason", "central", "default", "answer", "personal", "named"}

func TestFixtures(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no fixtures: %v", err)
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, member := range archive.Files {
			if name, isCase := strings.CutPrefix(member.Name, "case "); isCase {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+name, func(t *testing.T) {
					t.Parallel()
					checkCase(t, unpack(t, archive), string(member.Data))
				})
			}
		}
	}
}

func unpack(t *testing.T, archive *txtar.Archive) (dir string) {
	t.Helper()
	dir = t.TempDir()
	first, _, _ := strings.Cut(string(archive.Comment), "\n")
	if from, ok := strings.CutPrefix(first, "from "); ok {
		must(t, os.CopyFS(dir, os.DirFS(filepath.Join("..", "..", from))))
	}
	for _, member := range archive.Files {
		if !strings.HasPrefix(member.Name, "case ") {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, member.Name)), 0o755))
			must(t, os.WriteFile(filepath.Join(dir, member.Name), member.Data, 0o644))
		}
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inputFor(t *testing.T, dir string) *audit.Input {
	t.Helper()
	result, err := scan.Run(t.Context(), scan.Options{Dir: dir, Audit: true})
	must(t, err)
	for _, d := range result.Diagnostics {
		if strings.Contains(d.Message, "internal error") || strings.Contains(d.Message, "The summary of") {
			t.Error(d.Message)
		}
	}
	prose, err := scan.Prose(dir, audit.PatternName())
	must(t, err)
	return &audit.Input{Result: result, Prose: prose}
}

func checkCase(t *testing.T, dir, script string) {
	want, says := map[string]audit.Status{}, []string{}
	for line := range strings.Lines(script) {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "", "#":
		case "edit":
			file, change, _ := strings.Cut(strings.ReplaceAll(rest, `\n`, "\n"), ": ")
			old, replacement, _ := strings.Cut(change, " =>")
			text, err := os.ReadFile(filepath.Join(dir, file))
			if must(t, err); !strings.Contains(string(text), old) {
				t.Fatalf("%s does not hold %q", file, old)
			}
			must(t, os.WriteFile(filepath.Join(dir, file), []byte(strings.ReplaceAll(string(text), old, strings.TrimPrefix(replacement, " "))), 0o644))
		case "remove":
			must(t, os.Remove(filepath.Join(dir, rest)))
		case "says":
			says = append(says, rest)
		default:
			want[word] = audit.Status(rest)
		}
	}
	checkReport(t, audit.Run(inputFor(t, dir), audit.Checklist()), want, says...)
}

func checkReport(t *testing.T, report *audit.Report, want map[string]audit.Status, says ...string) {
	t.Helper()
	var all strings.Builder
	for i, item := range report.Items {
		status, named := want[items[i]]
		if delete(want, items[i]); !named {
			status = audit.Pass
		}
		if item.Status != status {
			t.Errorf("%s is %s, want %s", items[i], item.Status, status)
		}
		if len(item.Evidence) == 0 || item.Evidence[0].Location.File == "" || item.Advice == "" {
			t.Errorf("%s lacks a place or advice", items[i])
		}
		for _, step := range item.Evidence {
			fmt.Fprintf(&all, "%s %s:%d %s\n", items[i], filepath.Base(step.Location.File), step.Location.Line, step.Note)
		}
	}
	for name := range want {
		t.Errorf("there is no item %q", name)
	}
	for _, text := range says {
		if !strings.Contains(all.String(), text) {
			t.Errorf("nothing says %q", text)
		}
	}
	if t.Failed() {
		t.Log("\n" + all.String())
	}
}
