package scan_test

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// FuzzGuards changes the file of a guard, which the interpreter then runs.
func FuzzGuards(f *testing.F) {
	apps := guardedApps(f)
	for name, app := range apps {
		f.Add(name, app.note("guard"), slices.Concat(app.files[app.note("guard")].Data, app.files["tangle"].Data))
	}
	fuzzScan(f, apps)
}

// FuzzProjectFiles changes build files, manifests, settings and descriptions. It starts from one of each name.
func FuzzProjectFiles(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*/*.txtar")
	apps, seen := map[string]fixture{}, map[string]bool{}
	for _, archive := range archives {
		apps[archive] = readFixture(f, archive)
		for _, file := range slices.Sorted(maps.Keys(apps[archive].files)) {
			isCode := slices.ContainsFunc(scan.Languages(), func(l *lang.Language) bool { return l.Owns(file) })
			if !isCode && path.Ext(file) != "" && !seen[path.Base(file)] {
				seen[path.Base(file)] = true
				f.Add(archive, file, apps[archive].files[file].Data)
			}
		}
	}
	fuzzScan(f, apps)
}

// fuzzScan puts a text in place of one file of an application. A scan may refuse it, but never meets a fault of its own.
func fuzzScan(f *testing.F, apps map[string]fixture) {
	definitions, err := framework.Load(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, app, file string, text []byte) {
		files := maps.Clone(apps[app].files)
		if files[file] == nil || len(text) > 4000 {
			t.Skip()
		}
		files[file] = &fstest.MapFile{Data: text}
		tree, err := source.New("app", files)
		if err != nil {
			t.Fatal(err)
		}
		if result, err := scan.Tree(t.Context(), tree, definitions, scan.Options{}); err == nil {
			if remarks := remarksOf(result); strings.Contains(remarks, "internal error") || strings.Contains(remarks, "the parser failed") {
				t.Error(remarks)
			}
		}
	})
}
