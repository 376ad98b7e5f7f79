package framework

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, dirs ...string) map[string]*Definition {
	t.Helper()
	definitions, err := Load(dirs)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]*Definition{}
	for _, d := range definitions {
		if byID[d.ID] != nil {
			t.Errorf("two definitions are called %s", d.ID)
		}
		byID[d.ID] = d
	}
	return byID
}

func TestFilesAddAndReplace(t *testing.T) {
	first := folder(t, map[string]string{
		"django.json": full(`"description": "mine"`), "acme.json": full(`"description": "first"`), "LOUD.JSON": full(`"priority": 0`),
		"._acme.json": "\x00", "README.md": "Not JSON.",
	})
	got := load(t, first, folder(t, map[string]string{"acme.json": full(`"description": "second"`)}))
	if len(got) != len(load(t))+2 || got["acme"].Description != "second" || got["LOUD"].Priority != 0 {
		t.Errorf("loaded %v", got)
	}
	if d := got["django"]; d.Description != "mine" || d.Architecture.Routing != nil || d.Origin != filepath.Join(first, "django.json") {
		t.Errorf("the built-in definition was not replaced: %+v", d)
	}
}

func TestWhoWinsADisagreement(t *testing.T) {
	hook := func(name, kind, priority string) string {
		return folder(t, map[string]string{name: full(priority + `"architecture": {"security": {"authorization": {"hooks": {"dispatch": "` + kind + `"}}}}`)})
	}
	for want, dirs := range map[string][]string{
		"filter":      {hook("z.json", "filter", "")},
		"interceptor": {hook("a.json", "filter", ""), hook("z.json", "interceptor", "")},
		"decorator":   {hook("a.json", "filter", `"priority": 0,`)},
	} {
		definitions, err := Load(dirs)
		if got := Merge(definitions, "python").Hooks["dispatch"]; err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestPlainFileAddsToABuiltInOfItsName(t *testing.T) {
	got := load(t, folder(t, map[string]string{"spring-security.json": plainShapes["array"], "python.json": plainShapes["direct"]}))
	for _, id := range []string{"spring-security", "python"} {
		if d := got[id]; d.Origin != "" || len(d.Architecture.Library.Modules) == 0 {
			t.Errorf("%s was wiped", id)
		}
		if d := got[id+"+hints"]; d == nil || len(d.Hints) != 1 || !slices.Equal(d.Languages, []string{"java"}) {
			t.Errorf("the hints of %s are %+v", id, d)
		}
	}
}

func TestEveryBadFolderAndFileIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{"a.json": "{", "b.json": full(`"nme": 1`)})
	definitions, err := Load([]string{dir, filepath.Join(dir, "missing"), filepath.Join(dir, "a.json"), t.TempDir()})
	if err == nil || definitions != nil {
		t.Fatalf("got %v, %v", definitions, err)
	}
	for _, want := range []string{"a.json:1:2: ", "b.json:2:1: ", `missing" does not exist`, `a.json" is a file`, "holds no .json file"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q is not in:\n%v", want, err)
		}
	}
}

// Reports join advice to other sentences.
func TestAdviceIsInWholeSentences(t *testing.T) {
	definitions, err := Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range definitions {
		for _, text := range []string{d.Advice.Design, d.Advice.Implementation, d.Advice.Rationale} {
			if text != "" && !strings.HasSuffix(text, ".") {
				t.Errorf("%s: %q lacks a full stop", d.ID, text)
			}
		}
	}
}
