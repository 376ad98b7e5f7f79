package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

var formats = []string{"text", "json"}

const sample = `version: 1
format: JSON
role: ADMIN
access: public, unknown
set:
  debug: False
  api: {version: 1.10, pin: 007, profiles: [prod, eu], empty: ~}
overrides:
  - &first
    endpoint: delete /users/:id
    roles: [ADMIN, HR]
    permissions: users.delete
    reason: >
      Checked at the
      café's gateway.
    evidence: 0123456789012e45
  - <<: *first
    endpoint: /users/<int:id>/
    service: api
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, dir, text string) (*Config, error) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o644))
	return Load(dir, formats)
}

func TestLoadReadsEverySavedForm(t *testing.T) {
	first := assess.Override{
		Target:      assess.Target{Method: "DELETE", Path: "/users/{id}"},
		Requirement: access.Any(access.Role("ADMIN"), access.Role("HR"), access.Permission("users.delete")),
		Reason:      "Checked at the café's gateway.", Evidence: "0123456789012e45",
		Location: matrix.Location{File: FileName, Line: 10},
	}
	second := first
	second.Target, second.Service, second.Location.Line = assess.Target{Path: "/users/{id}/"}, "api", 17
	want := &Config{
		Format: "json", Roles: []string{"ADMIN"}, Access: []string{"public", "unknown"},
		Set:       map[string]string{"debug": "False", "api.version": "1.10", "api.pin": "007", "api.profiles": "prod,eu", "api.empty": ""},
		Overrides: []assess.Override{first, second},
	}
	encode := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
		must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"plain":           sample,
		"no final line":   strings.TrimSpace(sample),
		"empty document":  sample + "---\n# Nothing more.\n",
		"no-break spaces": strings.ReplaceAll(sample, " ", "\u00a0"),
		"CR":              strings.ReplaceAll(sample, "\n", "\r"),
		"BOM and CRLF":    encode(unicode.UTF8BOM),
		"UTF-16 LE":       encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE":       encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16, no mark": encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"Windows-1252":    encode(charmap.Windows1252),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := load(t, t.TempDir(), text)
			must(t, err)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFilesThatSayNothing(t *testing.T) {
	for _, text := range []string{"", "# A comment.\n", "---\n", "%YAML 1.2\n---\nset:\noverrides:\n"} {
		if got, err := load(t, t.TempDir(), text); err != nil || !cmp.Equal(got, &Config{}) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	const override = "overrides:\n  - endpoint: GET /a\n    reason: r\n"
	bomb := "set:\n  a0: &a0 {x: 1}\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("  a%d: &a%[1]d {x: *a%d, y: *a%[2]d}\n", i, i-1)
	}
	for text, want := range map[string]string{
		"overides: []":                                `:1:1: unknown key "overides"; did you mean "overrides"?`,
		"format: json\noutput: /tmp/x":                `:2:1: unknown key "output"; use one of version, format,`,
		"new: 1\nversion: 2":                          `:2:10: unsupported version "2"`,
		"format: pdf":                                 `:1:9: unknown format "pdf"; use one of text, json`,
		"format: [json]":                              `:1:9: format must be a single value`,
		"format: json\nformat: text":                  `:2:1: mapping key "format" already defined`,
		"format: json\n---\nrole: A":                  `:3:1: a second YAML document`,
		"access: [pubilc]":                            `:1:10: unknown access "pubilc"; did you mean "public"?`,
		"- a":                                         `:1:1: the file must be a mapping`,
		"set: [debug]":                                `:1:7: "debug" is not of the form KEY=VALUE`,
		"set: {a.b: 1, a: {b: 2}}":                    `:1:19: "a.b" is set twice`,
		"set:\n\ta: 1":                                `indent with spaces`,
		"role: *x":                                    `:1:7: no anchor is named "x"`,
		bomb:                                          `aliases expand to too many values`,
		"overrides: {endpoint: /a}":                   `overrides must be a list`,
		"overrides: [{endpoint: /a/{id}}]":            `in quotes`,
		"overrides: [{roles: A, reason: r}]":          `an override needs an endpoint`,
		"overrides: [{endpoint: /, roles: A}]":        `:1:14: an override needs a reason`,
		"overrides: [{endpoint: GTE /}]":              `:1:24: unknown method "GTE"`,
		override:                                      `:2:5: an override needs access`,
		override + "    role: A":                      `:4:5: unknown key "role"; did you mean "roles"?`,
		override + "    access: restricted":           `:4:13: access restricted needs roles`,
		override + "    access: protected":            `:4:13: unknown access "protected"`,
		override + "    access: public\n    roles: A": `:4:13: access public takes no roles`,
		override + "    access: public\n    evidence: soon":                          `:5:15: evidence must be`,
		override + "    access: public\n  - {endpoint: get /a, roles: A, reason: r}": `:5:6: GET /a already has an override on line 2`,
	} {
		if _, err := load(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestPathsStayInsideTheFolder(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "app")
	for _, name := range []string{"tools/defs", "leaky"} {
		must(t, os.MkdirAll(filepath.Join(dir, name), 0o755))
	}
	must(t, os.WriteFile(filepath.Join(outside, "other.json"), []byte("format: json"), 0o644))
	for link, target := range map[string]string{"out": outside, "in": "tools/defs", "tools/defs/loop": ".", "leaky/x.json": "../../other.json"} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}

	got, err := load(t, dir, `frameworks: [in, .\tools\defs\]`)
	must(t, err)
	if diff := cmp.Diff([]string{filepath.Join(dir, "in"), filepath.Join(dir, "tools", "defs")}, got.Frameworks); diff != "" {
		t.Error(diff)
	}
	for _, path := range []string{"..", "tools/../..", outside, "~/defs", "out", "leaky"} {
		if _, err := load(t, dir, "frameworks: "+path); err == nil || !strings.Contains(err.Error(), "outside the scanned folder") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if _, err := load(t, dir, "frameworks: gone"); err == nil || !strings.Contains(err.Error(), `:1:13: frameworks: "gone" does not exist`) {
		t.Errorf("a missing folder: got %v", err)
	}

	must(t, os.Remove(filepath.Join(dir, FileName)))
	must(t, os.Symlink("../other.json", filepath.Join(dir, FileName)))
	if _, err := Load(dir, formats); err == nil || !strings.Contains(err.Error(), "outside the scanned folder") {
		t.Errorf("a linked file: got %v", err)
	}
}

func TestShortEnding(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, ".whocan.yml"), []byte("set: [a=b=c]"), 0o644))
	if got, err := Load(dir, formats); err != nil || got.Set["a"] != "b=c" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := load(t, dir, ""); err == nil || !strings.Contains(err.Error(), "keep one") {
		t.Errorf("both files: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("? [a]\n: !!str &x |\n  b\nset: {<<: [*x]}\noverrides: [~, a, []]")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(&decoder{dir: dir, name: FileName, formats: formats}, text)
		if err != nil {
			return
		}
		for _, o := range c.Overrides {
			if o.Reason == "" || !strings.HasPrefix(o.Target.Path, "/") {
				t.Errorf("accepted %+v", o)
			}
		}
	})
}
