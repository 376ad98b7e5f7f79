package settings

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

var layout = Layout{
	Names: []string{"app", "boot"}, Folders: []string{".", "config"},
	ActiveProfiles: "profiles.active", DefaultProfile: "profiles.default", Include: "profiles.include", Group: "profiles.group",
	OnProfile: []string{"on-profile", "profiles"}, Import: "import", Production: []string{"prod", "production"},
}

type files = map[string]string

func load(t *testing.T, texts files, set map[string]string) *Settings {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range texts {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := source.New("app", fsys)
	if err != nil {
		t.Fatal(err)
	}
	return Load(tree, []string{".", "lib"}, layout, set, program.NewLog())
}

// Each case gives the values of the key "k", with ? for Unknown.
func TestValues(t *testing.T) {
	for name, c := range map[string]struct {
		want  string
		files files
	}{
		"properties over YAML":      {"p", files{"app.yml": "k: y", "app.properties": "k=p"}},
		"the stronger folder":       {"c", files{"config/app.yml": "k: c", "app.properties": "k=p"}},
		"the stronger name":         {"a", files{"app.yml": "k: a", "boot.yml": "k: b\nprofiles.active: p", "boot-p.yml": "k: p"}},
		"a hidden file":             {"", files{"app.yml": "j: a", "lib/app.yml": "k: l"}},
		"another module's file":     {"l", files{"app.yml": "j: a", "lib/app.properties": "k=l"}},
		"the last profile":          {"b", files{"app.properties": "k=0\nprofiles.active=a, b", "app-a.properties": "k=a", "app-b.yml": "k: b"}},
		"an inactive profile":       {"0", files{"app.yml": "k: 0\n---\non-profile: a\nk: 1", "app-a.yml": "k: a"}},
		"a profile expression":      {"1", files{"app.properties": "k=0\n#--- \non-profile=!a\nk=1"}},
		"an empty limit":            {"0", files{"app.yml": "profiles:\n#  active: a\nk: 0"}},
		"empty documents":           {"1", files{"app.yml": "%YAML 1.1\n---\n# note\n---\nk: 0\n---\n---\nk: 1\n...\n"}},
		"an import":                 {"2", files{"app.yml": "k: 0\nimport: classpath:a.yml", "a.yml": "k: 1\nimport: [b.properties, app.yml]", "b.properties": "k=2"}},
		"an inactive import":        {"0", files{"app.yml": "k: 0\n---\non-profile: a\nimport: a.yml", "a.yml": "k: 1"}},
		"a document after imports":  {"2", files{"app.yml": "import: a.yml\n---\nk: 2", "a.yml": "k: 1"}},
		"an import's profile":       {"2", files{"app.yml": "import: a.yml\nprofiles.active: p", "a.yml": "k: 1", "a-p.yml": "k: 2"}},
		"a replaced list":           {"c", files{"app.yml": "k: [a, b]", "app.properties": "k[0]=c"}},
		"an emptied list":           {"", files{"app.yml": "k: [a, b]\n---\nk: []"}},
		"words for booleans":        {"false true on", files{"app.yml": "k: [off, Yes, 'on']"}},
		"placeholders":              {"1 http://h 1 1 ?", files{"app.properties": "a-b=1\nn=b\nk=${aB},${x:http://h},${x:${a-b}},${a-${n}},${x}"}},
		"a cycle":                   {"?", files{"app.properties": "k=${j:1}\nj=${k:2}"}},
		"build tokens":              {"? a? ?", files{"app.yml": "j: @a.b@ # note\nk: [@a@, 'a@b@', '${j}']"}},
		"an alias":                  {"a b", files{"app.yml": "j: &j [a, b]\nk: *j"}},
		"merges":                    {"0 1 2", files{"app.yml": "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 0\n  <<: [*a, *b]\nk: ${c.x},${c.y},${c.z}"}},
		"a continued line":          {"a é", files{"app.properties": "\xef\xbb\xbf! note\r\nk : a,\\\r\n   \\u00e9\r\n"}},
		"a folded value":            {"a b", files{"app.yml": "k: >\r\n  a,\r\n  b\r\n"}},
		"a tab before a comment":    {"a", files{"app.yml": "k: a\t# note\n"}},
		"a broken override":         {"?", files{"app.yml": "k: 0", "config/app.yml": "k: [1"}},
		"a broken file without it":  {"0", files{"app.yml": "k: 0", "config/app.yml": "j: [1"}},
		"a default beside breakage": {"?", files{"app.yml": "k: ${j:1}", "config/app.yml": "j: [1"}},
	} {
		values, _ := load(t, c.files, nil).List("k")
		if got := strings.ReplaceAll(strings.Join(values, " "), Unknown, "?"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestProfiles(t *testing.T) {
	for _, c := range []struct {
		want  string
		files files
	}{
		{"[default]", files{}},
		{"[d]", files{"app.yml": "profiles.default: d"}},
		{"[i]", files{"app.yml": "profiles: {default: d, include: i}"}},
		{"[j i a]", files{"app.yml": "profiles: {active: a, include: i}", "app.properties": "profiles.include=j"}},
		{"[a g h b]", files{"app.yml": "profiles: {active: 'a,b', group: {a: [g], g: [h, a]}}"}},
		{"[a i]", files{"app.yml": "profiles.active: a", "app-a.yml": "profiles.include: i"}},
		{"[dev]", files{"app.yml": "profiles.active: ${MODE:dev}"}},
		{"[prod]", files{"app.yml": "profiles.active: ${MODE}"}},
		{"[production]", files{"app.yml": "profiles.active: @mode@", "app-production.yml": ""}},
	} {
		if got := fmt.Sprint(load(t, c.files, nil).Profiles); got != c.want {
			t.Errorf("%v: got %s, want %s", c.files, got, c.want)
		}
	}
	s := load(t, nil, map[string]string{"PROFILES_ACTIVE": "a,b"})
	for expression, want := range map[string]bool{"a": true, "!a": false, "a & c": false, "c | b": true, "a & !(b | c)": false, "(c | a) & (b)": true} {
		if s.Accepts(expression) != want {
			t.Errorf("%s: want %v", expression, want)
		}
	}
}

func TestKeys(t *testing.T) {
	s := load(t, files{
		"app.yml":        "m:\n  one-key: 1\n  set: 1\n---\nl:\n- {x: 1, y: 1}\n- {x: 2}\ne: [a]\n",
		"app.properties": "\n#---\nm.two=2\nl[0].x=3\ne=",
	}, map[string]string{"m.set": "2"})
	_, inherited := s.Get("l[0].y")
	for i, c := range [][2]any{
		{s.Resolve("${m.oneKey}${M.one_key}${m.set}"), "112"},
		{s.Children("m"), "[set two one-key]"},
		{s.Children("l"), "[[0]]"},
		{s.Children("l[0]"), "[x]"},
		{s.Children("e"), "[]"},
		{inherited, false},
		{s.Where("m.one-key").Line, 2},
		{s.Where("m.two").Line, 3},
		{load(t, files{"app.yml": "a: 1\n---\n\nb: 2"}, nil).Where("b").Line, 4},
		{s.Given("m.set") && !s.Given("m.two"), true},
	} {
		if fmt.Sprint(c[0]) != fmt.Sprint(c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{bomb, "a: &a [*a]\nb: *a", "a: &a {<<: *a}\nb: *a"} {
		if !load(t, files{"app.yml": text}, nil).Damaged {
			t.Errorf("%.30q was accepted", text)
		}
	}
	if got, _ := load(t, files{"app.properties": "k=" + strings.Repeat("${k}", 16)}, nil).Get("k"); !strings.Contains(got, Unknown) {
		t.Errorf("got %q", got)
	}
}
