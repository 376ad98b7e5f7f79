package scan_test

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

func readTree(t *testing.T, dir string) fstest.MapFS {
	files := fstest.MapFS{}
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(root, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func rewrite(files fstest.MapFS, change func(string) string) fstest.MapFS {
	changed := fstest.MapFS{}
	for name, file := range files {
		changed[change(name)] = &fstest.MapFile{Data: []byte(change(string(file.Data)))}
	}
	return changed
}

func requirementOf(t *testing.T, files fstest.MapFS, endpoint string) access.Requirement {
	for _, e := range scanFiles(t, files, nil).Endpoints {
		if e.Method+" "+e.Route == endpoint {
			return e.Requirement
		}
	}
	t.Fatalf("the scan lacks %s", endpoint)
	return access.Requirement{}
}

func TestRemovingAGuardWeakensTheVerdict(t *testing.T) {
	for _, c := range []struct{ app, guard, endpoint string }{
		{"clinic", "@EnableMethodSecurity\n", "POST /api/vets"},
		{"clinic", "@Configuration\n", "POST /api/vets"},
		{"clinic", `@PreAuthorize("hasRole('ADMIN')")`, "POST /api/vets"},
		{"clinic", `@PreAuthorize("hasAnyRole('VET', 'ADMIN')")`, "PUT /api/pets/{id}/record"},
		{"clinic", "@VetOnly\n", "PUT /api/pets/{id}/record"},
		{"library", "@login_required\n", "POST /books/{pk}/borrow/"},
		{"library", "@permission_required(\"books.delete_book\")\n", "POST /books/{pk}/withdraw/"},
		{"library", "@at_the_desk\n", "GET /loans/overdue/"},
		{"library", "raise ", "GET /loans/overdue/"},
	} {
		files := readTree(t, "../../examples/"+c.app)
		before := requirementOf(t, files, c.endpoint)
		after := requirementOf(t, rewrite(files, func(text string) string { return strings.ReplaceAll(text, c.guard, "") }), c.endpoint)
		if !before.Implies(after) || after.Implies(before) {
			t.Errorf("without %q, %s went from %v to %v", c.guard, c.endpoint, before, after)
		}
	}
}

// Every function and class that an application declares, less those that a framework
// calls by name, is given a name that says nothing.
func TestRenamingTheApplicationsOwnGuardsChangesNothing(t *testing.T) {
	for dir, declaration := range map[string]string{
		"../../conformance/apps/django":     `(?m)^(?:def|class) ([A-Za-z]\w*_\w+|[A-Z][a-z]+[A-Z]\w+)\b`,
		"../../conformance/apps/spring-mvc": `(?m)(?:@interface|boolean) ([A-Za-z][a-z]+[A-Z]\w+)\b`,
	} {
		files := readTree(t, dir)
		var own []string
		for _, file := range files {
			for _, match := range regexp.MustCompile(declaration).FindAllSubmatch(file.Data, -1) {
				if name := string(match[1]); !strings.HasPrefix(name, "is") && !strings.HasPrefix(name, "has") {
					own = append(own, name)
				}
			}
		}
		if len(own) < 3 {
			t.Fatalf("%s declares too few names to rename: %v", dir, own)
		}
		names := regexp.MustCompile(`\b(` + strings.Join(own, "|") + `)\b`)
		scramble := func(name string) string {
			return strings.Map(func(r rune) rune {
				if r >= 'a' && r <= 'z' {
					return 'a' + (r-'a'+13)%26
				}
				return r
			}, name)
		}
		verdicts := func(files fstest.MapFS) (rows []string) {
			for _, e := range scanFiles(t, files, nil).Endpoints {
				rows = append(rows, e.Method+" "+e.Route+" "+e.Requirement.String())
			}
			return rows
		}
		rename := func(text string) string { return names.ReplaceAllStringFunc(text, scramble) }
		if diff := cmp.Diff(verdicts(files), verdicts(rewrite(files, rename))); diff != "" {
			t.Errorf("%s (-before +after):\n%s", dir, diff)
		}
	}
}

func TestSourceReadsTheSameHoweverItIsSaved(t *testing.T) {
	for _, dir := range []string{"examples", "conformance/apps/flask", "conformance/apps/express", "conformance/apps/nestjs", "conformance/apps/gin"} {
		files := readTree(t, "../../"+dir)
		saved := fstest.MapFS{}
		for name, file := range files {
			saved["my été/"+name] = &fstest.MapFile{Data: []byte("\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))}
		}
		if diff := cmp.Diff(rowsOf(scanFiles(t, files, nil)), rowsOf(scanFiles(t, saved, nil))); diff != "" {
			t.Errorf("%s (-clean +saved):\n%s", dir, diff)
		}
	}
}

// Code in the middle of an edit is normal input.
func TestDamagedCodeNeverBreaksTheAnalysis(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	definitions, err := framework.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	word := regexp.MustCompile(`"[^"\n]*"|\w+|[^\w\s]`)
	for i, file := range fixtures {
		for seed := range uint64(*damageRounds) {
			random := rand.New(rand.NewPCG(seed, uint64(i)))
			damaged := fstest.MapFS{}
			files := readFixture(t, file).files
			for _, name := range slices.Sorted(maps.Keys(files)) {
				words := word.FindAll(files[name].Data, -1)
				damaged[name] = &fstest.MapFile{Data: word.ReplaceAllFunc(files[name].Data, func(w []byte) []byte {
					if random.IntN(60) == 0 && (len(w) > 1 || random.IntN(8) == 0) {
						return words[random.IntN(len(words))]
					}
					return w
				})}
			}
			tree, err := source.New("app", damaged)
			if err != nil {
				t.Fatal(err)
			}
			result, err := scan.Tree(t.Context(), tree, definitions, scan.Options{})
			if err == nil && strings.Contains(remarksOf(result), "internal error") {
				t.Errorf("%s, seed %d: %v", file, seed, result.Diagnostics)
			} else if err != nil && !errors.As(err, new(*scan.InputError)) {
				t.Errorf("%s, seed %d: %v", file, seed, err)
			}
		}
	}
}

var damageRounds = flag.Int("damage-rounds", 1, "how many damaged copies of each fixture to scan")
