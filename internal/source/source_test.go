package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func treeOf(t *testing.T, fsys fs.FS) *Tree {
	t.Helper()
	tree, err := New("app", fsys)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestWhatIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct{ kept, left string }{
		"built code":         {"pom.xml src/main/A.java", "target/A.java build/A.java src/test/A.java src/it/A.java .git/x node_modules/x"},
		"packages":           {"src/main/java/build/A.java src/main/java/test/A.java src/main/java/tests/A.java src/main/java/out/A.java src/main/java/src/test/A.java", ""},
		"a country's domain": {"src/it/firm/A.java", ""},
		"modules":            {"pom.xml dist/pom.xml dist/src/main/A.java", "dist/target/A.java"},
		"apps":               {"manage.py setup.py out/views.py test/views.py tests/apps.py tests/migrations/a.py", "build/lib/a.py shop/tests/a.py"},
		"apps under src":     {"src/setup.py src/dist/__init__.py src/test/apps.py", ""},
		"environments":       {"web/manage.py web/pyvenv.cfg", "env/pyvenv.cfg env/a.py web/lib/site-packages/a.py conda/conda-meta/x"},
	} {
		fsys := fstest.MapFS{}
		for file := range strings.FieldsSeq(c.kept + " " + c.left) {
			fsys[file] = &fstest.MapFile{}
		}
		if got, want := treeOf(t, fsys).Files, slices.Sorted(strings.FieldsSeq(c.kept)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	fsys := fstest.MapFS{"d/a": {Data: []byte("text")}}
	for link, target := range map[string]string{"file": "d/a", "folder": "d", "d/loop": "..", "up": "../a", "absolute": "/a", "dangling": "b", "second": "up", "through": "folder/a"} {
		fsys[link] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	tree := treeOf(t, fsys)
	var reported []string
	for _, problem := range tree.Problems {
		reported = append(reported, problem.Path)
	}
	text, _ := tree.Read("file")
	if got, want := fmt.Sprint(tree.Files, reported, string(text)), "[d/a file] [absolute dangling second through up]text"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// lockedFS refuses to open what is named "locked".
type lockedFS struct{ fs.FS }

func (l lockedFS) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name, "locked") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.FS.Open(name)
}

func TestUnreadable(t *testing.T) {
	tree := treeOf(t, lockedFS{fstest.MapFS{"locked/a": {}, "locked.py": {}, "big": {Data: make([]byte, MaxFileSize+1)}, "binary": {Data: []byte{1, 0}}}})
	if want := []Problem{{"locked", "permission denied"}}; !slices.Equal(tree.Problems, want) {
		t.Errorf("got %v, want %v", tree.Problems, want)
	}
	for file, want := range map[string]string{"locked.py": "permission denied", "big": "it is larger than 8 MB", "binary": "it is not text"} {
		if _, err := tree.Read(file); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a/b": {}, "a.b": {}, "a0": {}}); err != nil {
		t.Fatal(err)
	}
	if tree, err := Open(dir); err != nil || !slices.Equal(tree.Under("a"), []string{"a/b"}) || !tree.Has("a0") || tree.Has("a") {
		t.Errorf("got %v, %v", tree, err)
	}
	for name, want := range map[string]string{"none": "does not exist", "a0": "is a file"} {
		if _, err := Open(filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestDecode(t *testing.T) {
	for _, saved := range []string{
		"é\n", "é\r\n", "é\r", "\xef\xbb\xbfé\n", "\xe9\n", "\xef\xbb\xbf\xe9\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\n", "\xe9\x00\n\x00",
	} {
		if got, err := Decode([]byte(saved)); string(got) != "é\n" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}
