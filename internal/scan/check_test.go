package scan

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/frameworks"
	"github.com/whocan-dev/whocan/internal/framework"
)

func TestBuiltInDefinitionsPassTheChecks(t *testing.T) {
	names, _ := fs.Glob(frameworks.Files, "*.json")
	if len(names) == 0 {
		t.Fatal("there are no built-in definitions")
	}
	for _, name := range names {
		data, err := frameworks.Files.ReadFile(name)
		if err == nil {
			err = framework.Parse(name, data, CheckDefinition).Err()
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestCheckDefinition(t *testing.T) {
	for _, c := range []struct{ language, architecture, want string }{
		{"pyton", ``, `1:50: "languages"[0]: unknown language "pyton"; did you mean "python"?`},
		{"Python", `"library": {"functions": {"frist": ["a.b"]}}`, `2:27: "frist": unknown primitive "frist"; did you mean "first"?`},
		{"java", `"library": {"methods": {"list": {"levitate": ["a"]}}}`, `2:34: "levitate": unknown primitive`},
		{"python", `"library": {"modules": {"a": {"source": ["a = 1\nb = 2",` + "\n" + `"def f(:",` + "\n" + `"    pass"]}}}`, `3:1: "source"[1]: the summary of "a" has a`},
		{"java", `"library": {"modules": {"a": {"source": [` + "\n" + `"class A { int }"]}}}`, `3:1: "source"[0]: the summary of "a" has a`},
		{"python", `"components": {}, "routing": {"setup": "a", "serve": "b", "respond": "c", "annotated": {"controllers": ["C"], "mappings": {}}}`, `2:19: "routing": routes in`},
	} {
		text := `{"schema_version": 1, "name": "A", "languages": ["` + c.language + `"], "architecture": {` + "\n" + c.architecture + "}}"
		f := framework.Parse("a.json", []byte(text), CheckDefinition)
		if len(f.Faults) != 1 || !strings.HasPrefix(f.Faults[0].String(), "a.json:"+c.want) {
			t.Errorf("%s\ngives %v\nwant  a.json:%s", text, f.Err(), c.want)
		}
	}
}

func TestPlainDefinitionMayNameOtherLanguages(t *testing.T) {
	f := framework.Parse("a.json", []byte(`{"name": "A", "languages": ["java", "cobol"]}`), CheckDefinition)
	if f.Err() != nil || len(f.Ignored) != 1 || !strings.Contains(f.Ignored[0].Message, `"cobol"`) {
		t.Errorf("ignored %v, faults %v", f.Ignored, f.Err())
	}
	if f := framework.Parse("a.json", []byte(`{"name": "A", "languages": ["java "]}`), CheckDefinition); len(f.Faults) != 1 {
		t.Errorf("a slip gives the faults %v", f.Faults)
	}
}
