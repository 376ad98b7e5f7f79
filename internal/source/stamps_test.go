package source_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/whocan-dev/whocan/internal/source"
)

func TestOnlyChangesToFilesThatWereReadMatter(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(text string, names ...string) {
		for _, name := range names {
			if err := errors.Join(os.MkdirAll("app", 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
	write("a", "app/read.py", "app/same.py", "app/server.log", "app/gone.py", "rules.json")
	tree, before, err := source.Stamp("app", []string{"rules.json"})
	if err != nil {
		t.Fatal(err)
	}
	_, readErr := tree.Read("read.py")
	_, sameErr := tree.Read("same.py")
	write("longer", "app/read.py", "app/server.log", "app/new.py", "rules.json")
	removeErr := os.Remove("app/gone.py")
	_, after, err := source.Stamp("app", []string{"rules.json"})
	if err := errors.Join(err, readErr, sameErr, removeErr); err != nil {
		t.Fatal(err)
	}
	if got, want := after.Since(before, tree.WasRead), []string{"gone.py", "new.py", "read.py", "rules.json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
