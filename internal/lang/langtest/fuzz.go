package langtest

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang"
)

// longest bounds the texts that are tried, since the fuzzer makes little of long ones.
const longest = 3000

// Fuzz starts from the files of the scan's fixtures that have the extension of name. Any text must be refused or give valid IR.
func Fuzz(f *testing.F, language *lang.Language, name string) {
	f.Helper()
	const fixtures = "../../scan/testdata"
	archives, _ := fs.Glob(os.DirFS(fixtures), "*/*.txtar")
	seeds := 0
	for _, file := range archives {
		archive, err := txtar.ParseFile(path.Join(fixtures, file))
		if err != nil {
			f.Fatal(err)
		}
		for _, member := range archive.Files {
			if path.Ext(member.Name) == path.Ext(name) && len(member.Data) <= longest {
				f.Add(member.Data)
				seeds++
			}
		}
	}
	if seeds == 0 {
		f.Fatalf("no fixture has a file like %s", name)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if len(text) > longest {
			t.Skip()
		}
		if language.Declared() {
			language.SkimFile(name, text)
		}
		if language.Declares != nil {
			language.Declares(text)
		}
		if file, err := language.LowerFile(name, text); err == nil {
			if err := ir.Validate(file); err != nil {
				t.Error(err)
			}
		}
	})
}
