package revision

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/source"
)

func TestEverySnapshotReadsAsTheFolderDoes(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	files := fstest.MapFS{
		"outside.txt":          {Data: []byte("not of the application")},
		"app/a b/café\t1.py":   {Data: []byte("accents")},
		"app/empty.py":         {},
		"app/huge.bin":         {Data: make([]byte, source.MaxFileSize+1)},
		"app/main.py":          {Data: []byte("main\n")},
		"app/linked.py":        {Data: []byte("main.py"), Mode: fs.ModeSymlink},
		"app/leaves.py":        {Data: []byte("../outside.txt"), Mode: fs.ModeSymlink},
		"app/loop.py":          {Data: []byte("loop.py"), Mode: fs.ModeSymlink},
		"app/deep/er/last.txt": {Data: []byte("last")},
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Add"}} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	// As in a hook of a linked working tree.
	t.Setenv("GIT_DIR", filepath.Join(dir, ".git"))
	want, err := source.Open(filepath.Join(dir, "app"))
	if err != nil {
		t.Fatal(err)
	}
	r, err := Open(t.Context(), filepath.Join(dir, "app"))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for name, list := range map[string]func() (*Snapshot, error){
		"commit":  func() (*Snapshot, error) { return r.At(t.Context(), "HEAD") },
		"staged":  func() (*Snapshot, error) { return r.Staged(t.Context()) },
		"working": func() (*Snapshot, error) { return r.Working(t.Context()) },
	} {
		snapshot, err := list()
		if err != nil {
			t.Fatal(err)
		}
		got, err := source.New("app", snapshot)
		if err != nil || !slices.Equal(got.Files, want.Files) || !slices.Equal(got.Problems, want.Problems) {
			t.Fatalf("%s lists %+v, want %+v: %v", name, got, want, err)
		}
		for _, file := range want.Files {
			wantText, wantErr := want.Read(file)
			if text, err := got.Read(file); string(text) != string(wantText) || (err == nil) != (wantErr == nil) {
				t.Errorf("%s: %s reads %q, %v; want %q, %v", name, file, text, err, wantText, wantErr)
			}
		}
		if _, err := fs.ReadFile(snapshot, "leaves.py"); err == nil {
			t.Errorf("%s follows a link out of the folder", name)
		}
	}
}

func TestExportFollowsALinkToAFolder(t *testing.T) {
	s := newSnapshot()
	add := func(name, text string, mode fs.FileMode) {
		s.add(name, &entry{mode: mode, load: func() ([]byte, int64, error) { return []byte(text), int64(len(text)), nil }})
	}
	add("shared/defs/own.json", "own", 0)
	add("shared/defs/linked.json", "../common.json", fs.ModeSymlink)
	add("shared/defs/again", ".", fs.ModeSymlink)
	add("shared/common.json", "common", 0)
	add("defs", "shared/defs", fs.ModeSymlink)
	add("chain", "defs", fs.ModeSymlink)
	add("above", "shared", fs.ModeSymlink)
	for _, name := range []string{"shared/defs", "defs", "chain", "above/defs"} {
		dir := t.TempDir()
		if err := s.Export(dir, name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for file, want := range map[string]string{"own.json": "own", "linked.json": "common"} {
			if got, err := os.ReadFile(filepath.Join(dir, name, file)); string(got) != want {
				t.Errorf("%s/%s holds %q: %v", name, file, got, err)
			}
		}
	}
	for name, target := range map[string]string{"loop": "loop", "outside": "../defs", "absolute": "/defs", "dangling": "gone"} {
		if add(name, target, fs.ModeSymlink); s.Export(t.TempDir(), name) == nil {
			t.Errorf("the link %s leads nowhere, and gave no error", name)
		}
	}
}
