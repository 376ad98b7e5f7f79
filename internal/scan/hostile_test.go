package scan_test

import (
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/source"
)

// guardedApps each have GET /a behind a guard that stands in the file "guard" names. "wrap" is a declaration
// with a VALUE to fill in, and "tangle" holds cycles and endless recursion.
func guardedApps(t testing.TB) map[string]fixture {
	t.Helper()
	files, err := filepath.Glob("testdata/guarded/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no applications: %v", err)
	}
	apps := map[string]fixture{}
	for _, file := range files {
		apps[strings.TrimSuffix(filepath.Base(file), ".txtar")] = readFixture(t, file)
	}
	return apps
}

func (f fixture) note(name string) string { return strings.TrimSpace(string(f.files[name].Data)) }

// with returns the files with another in place of the guard's.
func (f fixture) with(file *fstest.MapFile) fstest.MapFS {
	files := maps.Clone(f.files)
	files[f.note("guard")] = file
	return files
}

func TestAGuardThatIsSkippedGivesUnknown(t *testing.T) {
	for language, app := range guardedApps(t) {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			guard := string(app.files[app.note("guard")].Data)
			const depth = 100_001
			deep := strings.Replace(app.note("wrap"), "VALUE", strings.Repeat("(", depth)+"1"+strings.Repeat(")", depth), 1)
			for name, file := range map[string]*fstest.MapFile{
				"too large":        {Data: []byte(guard + strings.Repeat(" ", source.MaxFileSize))},
				"too deep":         {Data: []byte(guard + deep)},
				"not text":         {Data: []byte(guard + "\x00")},
				"a pipe":           {Mode: fs.ModeNamedPipe},
				"a link outwards":  {Mode: fs.ModeSymlink, Data: []byte("/elsewhere")},
				"a link in a loop": {Mode: fs.ModeSymlink, Data: []byte(filepath.Base(app.note("guard")))},
			} {
				result := scanFiles(t, app.with(file), nil)
				found, said := false, false
				for _, e := range result.Endpoints {
					found = found || e.Route == "/a" && e.Requirement.Level() == access.LevelUnknown
				}
				for _, d := range result.Diagnostics {
					said = said || d.Location.File == app.note("guard")
				}
				if !found || !said {
					t.Errorf("%s: got %q, and:\n%s", name, rowsOf(result), remarksOf(result))
				}
			}
		})
	}
}

func TestCyclesAndEndlessRecursionChangeNothing(t *testing.T) {
	for language, app := range guardedApps(t) {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			tangled := app.with(&fstest.MapFile{Data: []byte(string(app.files[app.note("guard")].Data) + app.note("tangle") + "\n")})
			if diff := cmp.Diff(rowsOf(scanFiles(t, app.files, nil)), rowsOf(scanFiles(t, tangled, nil))); diff != "" {
				t.Errorf("rows (-plain +tangled):\n%s", diff)
			}
		})
	}
}

func TestSourceAsEditorsSaveIt(t *testing.T) {
	for language, app := range guardedApps(t) {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			accented := string(app.files[app.note("guard")].Data) + strings.Replace(app.note("wrap"), "VALUE", `"café"`, 1) + "\n"
			files := app.with(&fstest.MapFile{Data: []byte(accented)})
			clean := scanFiles(t, files, nil)
			for name, e := range map[string]encoding.Encoding{
				"a mark": unicode.UTF8BOM, "Latin-1": charmap.ISO8859_1,
				"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16 with no mark": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
			} {
				saved := fstest.MapFS{}
				for path, file := range files {
					text, err := e.NewEncoder().String(strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
					if err != nil {
						t.Fatal(err)
					}
					saved["mon café/"+path] = &fstest.MapFile{Data: []byte(text)}
				}
				got := scanFiles(t, saved, nil)
				if diff := cmp.Diff(append(rowsOf(clean), remarksOf(clean)), append(rowsOf(got), remarksOf(got))); diff != "" {
					t.Errorf("%s (-clean +saved):\n%s", name, strings.ReplaceAll(diff, "mon café/", ""))
				}
			}
		})
	}
}
