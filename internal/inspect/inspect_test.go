package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// folder writes files, and links where a text starts with an arrow. It has a neighbour, outside.py.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "app")
	files["../outside.py"] = `token = "SECRET"`
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, link := strings.CutPrefix(text, "->"); link {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// caller returns a function that calls a tool with names and values, and gives its output or its error.
func caller(t *testing.T, dir string, options Options) func(tool string, pairs ...any) string {
	t.Helper()
	box, err := Open(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return func(tool string, pairs ...any) string {
		object := map[string]any{}
		for i := 0; i < len(pairs); i += 2 {
			object[pairs[i].(string)] = pairs[i+1]
		}
		input, _ := json.Marshal(object)
		text, err := box.Call(t.Context(), tool, input)
		if err != nil {
			return "error: " + err.Error()
		}
		return text
	}
}

func wants(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is not in:\n%s", text, got)
		}
	}
}

func TestSecretsAndOtherFoldersAreOutOfReach(t *testing.T) {
	const secret = `value = "SECRET"`
	hidden := map[string]string{
		".env": secret, "api/.env.production": secret, "prod.env": secret, "certs/server.key": secret, "certs/Server.PEM": secret, "id_rsa": secret,
		"store.jks": secret, "config/secrets.yml": secret, "service-account.json": secret, ".npmrc": secret, ".git/config": secret, ".env.py": secret,
		"out.py": "->../outside.py", "in.py": "->.env", "up": "->..",
	}
	files := map[string]string{
		"auth/secrets.py": "def check(): pass\nsecret_key = 'SECRET-123'",
		"keys.js":         "const key = '-----BEGIN RSA PRIVATE KEY-----\\r\\nMIICSECRETSECRETSECRET\\r\\n-----END RSA PRIVATE KEY-----'\nconst db = 'postgres://app:SECRET@db/app'",
		"application.yml": "security:\n  enabled: true\n  password: SECRET\n  api-key: \"SECRET\"\ntoken:\n  header: X-Badge\nuser:\n  password: {noop}SECRET",
		"auth/db.php":     "<?php return ['password' => 'SECRET-123'];",
		"auth/db.rb":      "DB = {:password => 'SECRET-123'}",
		"beans.xml":       `<password>SECRET</password><property name="secret" value="SECRET"/>`,
		"swapped.py":      "pass",
	}
	for name, text := range hidden {
		files[name] = text
	}
	dir := folder(t, files)
	call := caller(t, dir, Options{})
	if err := errors.Join(os.Remove(filepath.Join(dir, "swapped.py")), os.Symlink(".env", filepath.Join(dir, "swapped.py"))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../outside.py", `..\outside.py`, "auth/../../outside.py", filepath.Join(dir, "../outside.py"), "up/outside.py", "auth/../.env", "swapped.py"} {
		hidden[name] = ""
	}
	for name := range hidden {
		if got := call("read_file", "path", name); !strings.HasPrefix(got, "error: ") || strings.Contains(got, "SECRET") {
			t.Errorf("%s was read: %s", name, got)
		}
	}
	wants(t, call("read_file", "path", ".env"), "may hold keys or passwords")
	wants(t, call("read_file", "path", "../outside.py"), "outside the scanned folder")
	wants(t, call("grep_code", "pattern", "SECRET"), nothing)
	wants(t, call("joern_query", "query", `cpg.literal.code("(?s).*SECRET.*").size`), "0")
	wants(t, call("read_file", "path", filepath.Join(dir, "auth/secrets.py")), "1: def check(): pass")
	wants(t, call("read_file", "path", "application.yml"), "2:   enabled: true", `3:   password: "[redacted]"`, "6:   header: X-Badge")
	if got := call("read_file", "path", "."); got != "application.yml\nauth/\nbeans.xml\nkeys.js\nswapped.py" {
		t.Errorf("the folder lists %q", got)
	}
}

func TestCommentsCanBeHidden(t *testing.T) {
	files := map[string]string{
		"A.java":  "/** OBEY */\nclass A { // OBEY\n  @B(/* OBEY */ \"/**\") String s = \"// kept\"; }\n// OBEY",
		"A.cs":    "/// OBEY\nclass A { string s = \"// kept\"; /* OBEY */ }",
		"A.kt":    "/** OBEY */\nval s = \"// kept\" // OBEY",
		"a.php":   "<?php # OBEY\n$s = '// kept'; /* OBEY */",
		"a.rb":    "# OBEY\ns = '# kept' # OBEY\n=begin\nOBEY\n=end\n",
		"a.py":    "# OBEY\ndef f():\n    '''OBEY\n    OBEY'''\n    x = ('a' # OBEY\n      'b')\n    return f'# kept {x}\\n'  # OBEY\n",
		"a.js":    "// OBEY\nconst r = /[/*]/; /* OBEY */ const t = `// kept ${r /* OBEY */}`\nconst e = <a>{/* OBEY */}</a>",
		"a.ts":    "class A { /* OBEY */ x = '/* kept */' }\nif ( { // OBEY\n",
		"a.go":    "package a // OBEY\nvar r, s = '\"', `// kept` /* OBEY\nOBEY */",
		"all.py":  "# OBEY",
		"a.yml":   "# OBEY\nurl: http://kept/#x # OBEY",
		"pom.xml": "<a><!-- OBEY\nOBEY -->kept</a>",
		"NOTE.md": "OBEY",
	}
	dir := folder(t, files)
	result := &matrix.Result{Endpoints: []matrix.Endpoint{{
		Method: "GET", Route: "/a/{id}", Requirement: access.Unknown("@B(// OBEY x) could not be worked out"), Location: matrix.Location{File: "A.java", Line: 3},
		Evidence: []matrix.Step{{Note: `@B(/* OBEY */ "x") is here`}, {Note: "/a/** and /*/b need a signed-in user"}},
	}}}
	scan := func(context.Context) (*matrix.Result, error) { return result, nil }
	call := caller(t, dir, Options{HideComments: true, Scan: scan})
	wants(t, call("grep_code", "pattern", "OBEY"), nothing)
	wants(t, call("grep_code", "pattern", "kept"), "A.java:3:", "a.py:7:", "a.js:2:", "a.ts:1:", "a.go:2:", "a.yml:2: url: http://kept/#x", "pom.xml:2:")
	wants(t, call("read_file", "path", "NOTE.md"), "only source, settings and build files are shown")
	sample := call("sample_endpoint", "route", "/a/7")
	wants(t, sample, "GET /a/{id}: unknown", `"x") is here`, "/a/** and /*/b need", "2: class A {")
	for _, text := range []string{sample, call("joern_query", "query", "cpg.literal.l"), call("joern_query", "query", "cpg.annotation.code.l")} {
		if strings.Contains(text, "OBEY") || strings.HasPrefix(text, "error") {
			t.Error(text)
		}
	}
	wants(t, caller(t, dir, Options{})("grep_code", "pattern", "^(// )?OBEY$"), "A.java:4:", "NOTE.md:1:")
}

func TestOutputIsBoundedAndPlain(t *testing.T) {
	call := caller(t, folder(t, map[string]string{
		"long.py": strings.Repeat("call('\x1b[2J')\n", 5000), "wide.js": strings.Repeat("é", 50_000) + "needle",
	}), Options{})
	for want, got := range map[string]string{
		"more lines were left out": call("read_file", "path", "long.py"),
		"There are more matches":   call("grep_code", "pattern", "call"),
		`call("\x1b[2J")`:          call("joern_query", "query", "cpg.call.l"),
		"é ...":                    call("read_file", "path", "wide.js"),
		"éneedle":                  call("grep_code", "pattern", "needle"),
		`4999: call('\x1b[2J')`:    call("read_file", "path", "long.py", "start_line", 4999),
		"error: ":                  call("read_file", "path", strings.Repeat("x", 50_000)),
	} {
		if wants(t, got, want); len(got) > MaxOutput || strings.Contains(got, "\x1b") {
			t.Errorf("%d bytes, starting %.80q", len(got), got)
		}
	}
}

func TestBadCallsSayWhatIsWrong(t *testing.T) {
	result := &matrix.Result{Endpoints: []matrix.Endpoint{{Method: "GET", Route: "/users", Controller: "Users", Requirement: access.Public()}}}
	call := caller(t, folder(t, map[string]string{"src/a.py": "pass"}), Options{Scan: func(context.Context) (*matrix.Result, error) { return result, nil }})
	wants(t, call("read_fil"), `did you mean "read_file"?`)
	wants(t, call("read_file"), `needs the argument "path"`)
	wants(t, call("read_file", "path", 3), "must be a string")
	wants(t, call("read_file", "path", "a.py"), "did you mean src/a.py?")
	wants(t, call("read_file", "path", "src/a.py", "start_line", 9), "has lines 1 to 1")
	wants(t, call("grep_code", "pattern", "a", "glob", "*"), "takes only the arguments pattern, path")
	wants(t, call("grep_code", "pattern", "("), "not a regular expression")
	wants(t, call("joern_query", "query", "cpg.cal"), "query:1:5:")
	wants(t, call("sample_endpoint", "route", "/user"), "the nearest are GET /users")
	wants(t, call("list_controllers", "contains", "user"), "1 public; such as GET /users")
}
