package golang

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestSyntaxErrorMarksItsFunction(t *testing.T) {
	file, _ := langtest.Lower(t, Language, "f.go", "package p\nfunc whole() {}\nfunc cut() { if { }\n")
	if len(file.Broken) == 0 || file.Body[0].Func.Flags&ir.Damaged != 0 || file.Body[1].Func.Flags&ir.Damaged == 0 {
		t.Errorf("broken lines %v, body %v", file.Broken, file.Body)
	}
}

func TestOnlyFilesOfALinuxBuildCount(t *testing.T) {
	for name, want := range map[string]bool{"a.go": true, "a_linux.go": true, "windows.go": true, "a_windows.go": false, "a_test.go": false, "vendor/a/a.go": false} {
		if claims(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
	for constraint, want := range map[string]bool{"linux && !dev": true, "go1.22": true, "dev": false, "!unix": false} {
		if _, body := langtest.Lower(t, Language, "f.go", "//go:build "+constraint+"\n\npackage p\nfunc f() {}\n"); (body != "") != want {
			t.Errorf("%s gave %q", constraint, body)
		}
	}
}

func TestPackageNames(t *testing.T) {
	for path, want := range map[string]string{"net/http": "http", "example.com/jwt/v5": "jwt", "example.com/go-kit": "kit", "example.com/jwt-go": "jwt", "gopkg.in/yaml.v3": "yaml"} {
		if got := packageName(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestLower(t *testing.T) {
	for _, c := range [][2]string{
		{`a.b(c, d...)`, `(call (attr b a) c (spread d))`},
		{`v, ok := m[k]`, `(assign (sequence (declare v) (declare ok)) (found (index m k)))`},
		{`v, err := f()`, `(assign (sequence (declare v) (declare err)) (results (call f) any error))`},
		{`if x := f(); x != nil { panic(x) }`, `(block scoped (declare x (call f)) (if (not (binary == x (nil))) (block (throw x))))`},
		{`for _, v := range list { g(v) }`, `(foreach pairs (sequence (opaque) (declare v)) list (block (call g v)))`},
		{`p := &T{A: 1}`, `(declare p (address (literal T (pair A 1))))`},
		{`go f()`, `(later apart (call f))`},
	} {
		if _, got := langtest.Lower(t, Language, "f.go", "package p\nfunc f() { "+c[0]+" }"); got != "(func f (block "+c[1]+"))" {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, Language, "f.go") }
