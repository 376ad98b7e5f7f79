package framework

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// full makes a definition whose other members start on line 2.
func full(members string) string {
	return `{"schema_version": 1, "name": "Café", "languages": ["python"],` + "\n" + members + "}"
}

// authorization makes a definition whose authorization section starts on line 3.
func authorization(members string) string {
	return full(`"architecture": {"security": {"authorization": {` + "\n" + members + "}}}")
}

var faulty = []struct{ text, want string }{
	{"", "1:1: the file is empty"},
	{"\x00\x01", " it is not text"},
	{"[]", "1:1: a definition is a JSON object, but this is a list"},
	{"null", "1:1: a definition is a JSON object, but this is null"},
	{"{\n\"name\": \"x\"\n", "2:12: the file ends too soon"},
	{"{}\n{}", "2:1: not valid JSON"},
	{strings.Repeat("[", 20000), "1:10001: not valid JSON"},
	{full(`  // why`), "2:3: JSON allows no comments"},
	{full(`"priority": 1,` + "\n"), "2:14: JSON allows no comma before '}'"},
	{full(`'priority': 1`), "2:1: JSON needs straight double quotes"},
	{full(`"description": "é\d"`), `2:19: JSON has no such escape`},
	{full(`"description": "a` + "\n"), "2:18: a string cannot hold a line end"},
	{full(`"priority": 1e999`), "2:18: this number is too large"},
	{full(`"priority": 1.0`), `2:1: "priority": write this number without a fraction`},
	{full(`"priority": "high"`), `2:1: "priority": must be a whole number, not a string`},
	{full(`"name": "Other"`), `1:23: "name": this key is given again on line 2`},
	{full(`"descriptions": ""`), `2:1: unknown key "descriptions"; did you mean "description"?`},
	{full(`"advice": {"when": ""}`), `2:12: unknown key "when"; use one of design, enforcement, implementation, rationale`},
	{`{"schema_version": 2, "novelty": true}`, `1:2: "schema_version": 2 is newer than this release of whocan reads (1)`},
	{`{"schema_version": "1", "name": "x", "languages": ["java"]}`, `1:2: "schema_version": must be the number 1`},
	{`{"schema_version": 1, "name": "x"}`, `1:1: "languages" is missing`},
	{`{"schemaVersion": 1, "name": "x", "languages": ["java"]}`, `1:1: "schema_version" is missing`},
	{`{"name": "x", "languages": ["java"], "architecture": {"library": {"modules": {}}}}`, `1:1: "schema_version" is missing`},
	{`{"name": "x", "languages": ["go"], "architecture": {"routing": {"registered": {}}}}`, `1:1: "schema_version" is missing`},
	{plain(`{"vocabulary": {"guard": ["x"]}}`), `1:1: "schema_version" is missing`},
	{plain(`{"annotations": [{"annotations": ["a.B"], "test": "a.b"}]}`), `1:1: "schema_version" is missing`},
	{full(`"detection": {"dependencies": ["a", "b("]}`), `2:37: "dependencies"[1]: not a regular expression in RE2 syntax: missing closing )`},
	{full(`"architecture": {"library": {"unseen_bases": [{"class": "a.B", "pattern": "*"}]}}`), `2:64: "pattern": not a regular expression`},
	{full(`"architecture": {"library": {"methods": {"strng": {}}}}`), `2:42: unknown key "strng"; did you mean "string"?`},
	{full(`"architecture": {"library": {"modules": {"a/b": {"source": [], "alias": []}}}}`), `2:64: unknown key "alias"; did you mean "aliases"?`},
	{full(`"architecture": {"components": {"settings": {"active_profiles": "p", "names": ["a"]}}}`), `2:33: "settings": properties 'production' required`},
	{full(`"architecture": {"routing": {"setup": "a", "serve": "b", "respond": "c"}}`), `2:18: "routing": needs one of annotated, programmed`},
	{full(`"architecture": {"routing": {"setup": "a", "serve": "b", "respond": "c", "annotated": {"controllers": ["C"], "mappings": {}}}}`), `2:1: "architecture": "components" is missing`},
	{full(`"architecture": {"components": {}, "routing": {"setup": "a", "serve": "b", "respond": "c", "annotated": {"controllers": ["C"], "mappings": {},` + "\n" + `"variable_types": {"int": "["}}}}`), `3:20: "int": not a regular expression`},
	{authorization(`"vocabulary": {"own_word": ["(?!a)"]}`), `3:29: "own_word"[0]: not a regular expression`},
	{authorization(`"vocabulary": {"guard": ["\\Qa"]}`), `3:26: "guard"[0]: not a regular expression`},
	{authorization(`"vocabulary": {"opt_out": [""]}`), `3:28: "opt_out"[0]: must not be empty`},
	{authorization(`"hooks": {"run": "midleware"}`), `3:11: "run": unknown value "midleware"; did you mean "middleware"?`},
	{authorization(`"mechanisms": {"@a": {"type": "gate"}}`), `3:23: "type": unknown value "gate"; use one of annotation,`},
	{`{"name": "package", "version": "1.0.0"}`, `1:1: a definition needs "languages"`},
	{plain(`"all"`), `1:74: "authorization": must be a list of pattern groups or an object of them, not a string`},
	{plain(`[{"pattern": [7]}]`), `2:15: "pattern"[0]: a pattern must be a string, not a number`},
	{plain(`[{"search_type": "method_name_regex", "pattern": "has("}]`), `2:39: "pattern": not a regular expression`},
}

func TestFaults(t *testing.T) {
	for _, c := range faulty {
		f := Parse("a.json", []byte(c.text))
		if len(f.Faults) != 1 || !strings.HasPrefix(f.Faults[0].String(), "a.json:"+c.want) {
			t.Errorf("%.200s\ngives %v\nwant  a.json:%s", c.text, f.Err(), c.want)
		}
	}
}

func TestEveryFaultIsListedInOrder(t *testing.T) {
	text := full("\"priority\": true,\n\"detection\": {\"dependencies\": [\"(\"]},\n\"description\": \"d\",\n\"extra\": 1")
	f := Parse("a.json", []byte(text), func(f *File) { f.Reject([]string{"description", "deeper"}, "is %s", f.Description) })
	var lines []int
	for _, fault := range f.Faults {
		lines = append(lines, fault.Line)
	}
	if !cmp.Equal(lines, []int{2, 3, 4, 5}) || f.Faults[2].Message != `"description": is d` {
		t.Errorf("faults:\n%v", f.Err())
	}
}

func TestEncodings(t *testing.T) {
	text := authorization(`"hooks": {"run": "filter"}`)
	want := Parse("a.json", []byte(text))
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	ansi, _ := charmap.Windows1252.NewEncoder().String(text)
	for _, saved := range []string{windows, "\ufeff" + text, little, big, ansi} {
		if f := Parse("a.json", []byte(saved)); f.Err() != nil || f.Name != "Café" || !cmp.Equal(f.Definition, want.Definition) {
			t.Errorf("%q gives %+v, %v", saved, f.Definition, f.Err())
		}
	}
}

// FuzzParse holds that a fault has a real place, and that whatever is accepted can be used.
func FuzzParse(f *testing.F) {
	for _, c := range faulty {
		f.Add([]byte(c.text[:min(len(c.text), 500)]))
	}
	for _, text := range plainShapes {
		f.Add([]byte(text))
	}
	f.Add([]byte(authorization(`"vocabulary": {"guard": ["(?i)^a|b$", "c"]}, "hooks": {"run": "filter"}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := Parse("a.json", data)
		for _, r := range append(file.Faults, file.Ignored...) {
			if r.Message == "" || r.Line > len(data)+1 || (r.Line == 0) != (r.Column == 0) {
				t.Errorf("bad remark: %#v", r)
			}
		}
		if file.Err() != nil {
			return
		}
		if file.Name == "" || len(file.Languages) == 0 {
			t.Fatalf("accepted %+v", file.Definition)
		}
		for _, hint := range file.Hints {
			if _, err := regexp.Compile(hint.Pattern); err != nil {
				t.Error(err)
			}
		}
		// The vocabulary panics on a pattern that does not compile.
		profile := Merge([]*Definition{file.Definition}, file.Languages[0])
		for word := range file.Architecture.Security.Authorization.Vocabulary {
			profile.Vocabulary.Is(word, "name")
		}
	})
}
