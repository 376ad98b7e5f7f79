package framework

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// plain makes a plain definition whose authorization section starts on line 2.
func plain(section string) string {
	return `{"name": "Acme", "languages": ["java"], "architecture": {"security":    {"authorization":` + "\n" + section + "}}}"
}

// Each of plainShapes names com.acme.Gate and nothing else.
var plainShapes = map[string]string{
	"array":      plain(`[{"target": "joern", "search_type": "annotation_name", "pattern": ["Gate"], "signature": null, "extra": 1}]`),
	"labels":     plain(`[{"search_type": "annotation_name", "pattern": {"Other": "Gate"}}]`),
	"untyped":    plain(`[{"pattern": "@Gate"}]`),
	"categories": plain(`{"description": "Guards", "annotations": {"type": "joern", "search_type": "annotation_name", "patterns": ["Gate"]}}`),
	"nested":     plain(`{"patterns": {"hooks": {"search_type": "annotation_name", "patterns": ["Gate"]}}}`),
	"described":  plain(`{"calls": {"search_type": "method_signature", "patterns": [{"signature": "com.acme.Gate", "description": "Other"}]}}`),
	"direct":     plain(`{"type": "joern", "search_type": "method_signature", "signatures": ["com.acme.Gate:void()", "com.acme.Gate:void(int)"]}`),
	"defense":    strings.Replace(plain(`[{"search_type": "method_signature", "signature": "com.acme.Gate"}]`), "security", "defense", 1),
}

func hints(f *File, name string) bool {
	return slices.ContainsFunc(f.Hints, func(h Hint) bool { return regexp.MustCompile(h.Pattern).MatchString(name) })
}

func TestPlainShapes(t *testing.T) {
	for shape, text := range plainShapes {
		f := Parse("a.json", []byte(text))
		if f.Err() != nil || !f.Plain || len(f.Ignored) > 0 || len(f.Hints) != 1 || !hints(f, "com.acme.Gate") || hints(f, "Other") {
			t.Errorf("%s: hints %v, ignored %v, faults %v", shape, f.Hints, f.Ignored, f.Err())
		}
	}
	if got := Parse("a.json", []byte(plainShapes["categories"])).Hints[0].Category; got != "annotations" {
		t.Errorf("the category is %q", got)
	}
}

func TestPlainFileWithoutAuthorization(t *testing.T) {
	for _, rest := range []string{`"architecture": null`, `"architecture": {"routing": {"a": []}, "security": {"authorization": null}}`, `"detection": {"imports": {"pattern": "("}}`} {
		f := Parse("a.json", []byte(`{"name": "Acme", "languages": ["java"], "extends": "java", `+rest+`}`))
		if f.Err() != nil || len(f.Hints)+len(f.Ignored) > 0 || f.Architecture.Routing != nil || f.Detection.Imports != nil {
			t.Errorf("%s gives %+v", rest, f)
		}
	}
}

func TestWhatHintsMatch(t *testing.T) {
	for _, c := range []struct{ searchType, pattern, matches, misses string }{
		{"annotation_name", "Gate", "Gate com.acme.Gate", "MyGate Gates Gate.open"},
		{"annotation_name", "com.acme.Gate", "com.acme.Gate acme.Gate Gate", "org.other.Gate comXacme.Gate"},
		{"annotation_name", "Gate | Door", "a.Gate a.Door", "GateDoor"},
		{"method_signature", "a.Gate.open:boolean(java.lang.String,int[])", "a.Gate.open Gate.open open", "a.Gate a.Door.open"},
		{"method_signature", "a.Gate$Inner.<init>:void()", "a.Gate.Inner.new", "a.Gate.new"},
		{"method_signature", "a.Gate.*", "a.Gate.open Gate.open", "open a.Gateway.open"},
		{"annotation_name_regex", "^Needs.*$|^Gate$", "NeedsKey a.NeedsKey a.Gate", "a.AlsoNeedsKey a.Gates"},
		{"method_name_regex", "(?i)has[a-z]+", "a.B.HasKey", "a.B.rehash"},
		{"class_name_regex", ".*Gate", "a.FrontGate a.FrontGate.open", "a.Gateway"},
	} {
		f := Parse("a.json", []byte(plain(fmt.Sprintf(`[{"search_type": %q, "pattern": %q}]`, c.searchType, c.pattern))))
		for want, names := range map[bool]string{true: c.matches, false: c.misses} {
			for name := range strings.FieldsSeq(names) {
				if hints(f, name) != want {
					t.Errorf("%s as %v matches %s: %v", c.pattern, f.Hints, name, !want)
				}
			}
		}
	}
}

func TestWhatIsNotANameIsIgnored(t *testing.T) {
	for group, want := range map[string]string{
		`{"search_type": "xpath", "pattern": "//gate["}`:                                `a "xpath" search is not for the name of a guard`,
		`{"target": "filecontent", "search_type": "regex", "pattern": "(?<=x)"}`:        `a "filecontent" search is not for a name`,
		`{"type": "filename", "patterns": ["gate.xml"]}`:                                `a "filename" search is not for a name`,
		`{"search_type": "anotation_name", "pattern": "Gate"}`:                          `did you mean "annotation_name"?`,
		`{"search_type": "annotation_name", "pattern": "two words"}`:                    "it is not a name",
		`{"search_type": "method_name_regex", "pattern": ""}`:                           "it is not a name",
		`{"search_type": "method_parameter_type", "parameter_type": "com.acme.Ticket"}`: "no pattern or signature",
		`"Gate"`: "it is not in a group",
	} {
		f := Parse("a.json", []byte(plain("["+group+"]")))
		if f.Err() != nil || len(f.Hints) > 0 || len(f.Ignored) != 1 || f.Ignored[0].Line != 2 || !strings.Contains(f.Ignored[0].Message, want) {
			t.Errorf("%s: hints %v, ignored %v, faults %v", group, f.Hints, f.Ignored, f.Err())
		}
	}
}
