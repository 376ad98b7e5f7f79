package mutate

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func TestWithoutReplacesATextThatOccursOnce(t *testing.T) {
	files := Files{"app.js": "use(guard); use(log);"}
	mutant, err := files.Without(Removal{File: "app.js", Old: "guard", New: "log"})
	if err != nil || mutant["app.js"] != "use(log); use(log);" {
		t.Errorf("got %q, %v", mutant, err)
	}
	if files["app.js"] != "use(guard); use(log);" {
		t.Errorf("the original became %q", files)
	}
	for want, removal := range map[string]Removal{
		"occurs 2 times": {File: "app.js", Old: "use("},
		"occurs 0 times": {File: "app.js", Old: "absent"},
		"has no file":    {File: "other.js", Old: "guard"},
	} {
		if _, err := files.Without(removal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", removal, err, want)
		}
	}
}

func TestRenamedChangesWholeWordsAlikeInEveryFile(t *testing.T) {
	files := Files{"a": "auth(Auth, author, no_auth)", "b": "x.auth"}
	lower, upper := nonsense("auth"), nonsense("Auth")
	want := Files{"a": lower + "(" + upper + ", author, no_auth)", "b": "x." + lower}
	if got, err := files.Renamed([]string{"auth", "Auth"}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if lower[0] != 'z' || upper[0] != 'Z' {
		t.Errorf("%s and %s do not keep the case of the first letter", lower, upper)
	}
	if _, err := files.Renamed([]string{"aut"}); err == nil {
		t.Error("a name that does not occur was accepted")
	}
}

func TestWriteLeavesNothingOfAnEarlierCopy(t *testing.T) {
	dir, want := t.TempDir(), Files{"src/a": "1", "b": ""}
	for _, files := range []Files{{"stale": "0"}, want} {
		if err := files.Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Read(dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestLoadAcceptsOnlyACompletePlan(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"guards": ["g"], "removals": [{"name": "a-1", "file": "f", "old": "o", "new": ""}]}`: true,
		`{"guards": ["g"], "removals": [{"name": "a"}, {"name": "a"}]}`:                        false,
		`{"guards": ["g"], "removals": [{"name": "../a"}]}`:                                    false,
		`{"guards": ["g"], "removals": [{"name": "a", "odl": "o"}]}`:                           false,
		`{"guards": ["g"]}`: false,
	} {
		dir := t.TempDir()
		if err := (Files{"plan.json": text}).Write(dir); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(filepath.Join(dir, "plan.json")); (err == nil) != valid {
			t.Errorf("%s gave the error %v", text, err)
		}
	}
}
