package query

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// joernServer answers as Joern's does: always with success, and with whatever its REPL echoes.
func joernServer(t *testing.T, imported, echo string) (address string, received *[]string) {
	received = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Query string }
		if user, password, _ := r.BasicAuth(); user != "user" || password != "hunter2" {
			http.Error(w, "{}", http.StatusUnauthorized)
			return
		} else if r.Method+r.URL.Path != "POST/query-sync" || json.NewDecoder(r.Body).Decode(&body) != nil {
			http.NotFound(w, r)
			return
		}
		stdout := echo
		if *received = append(*received, body.Query); strings.HasPrefix(body.Query, "importCode(") {
			stdout = imported
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"success": true, "stdout": stdout, "uuid": "1"})
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//user:hunter2@", 1), received
}

const importedEcho = "val res0: io.shiftleft.codepropertygraph.generated.Cpg = Cpg[Graph[90 nodes]]\n"

func joernAt(t *testing.T, address, dir string) *Joern {
	j, err := NewJoern(address, dir)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestJoernsEchoIsRead(t *testing.T) {
	for _, c := range [][3]string{
		{"cpg.method.size", "\x1b[33mval\x1b[0m \x1b[36mres1\x1b[0m: \x1b[32mInt\x1b[0m = \x1b[32m42\x1b[0m\n", "42"},
		{"cpg.method.nonEmpty", "a warning\nval res12: Boolean = false\n", "false"},
		{"cpg.method.name.l", `val res1: String = "[\"a\",\"b\"]"`, "a | b"},
		{"cpg.method.lineNumber.l", `val res1: String = "[1000000]"`, "1000000"},
		{"cpg.parameter.l", `val res1: String = """[{"_label":"METHOD_PARAMETER_IN","code":"\"x\"","lineNumber":3}]"""`, `parameter "x"@3`},
		{"cpg.method.l", "-- [E008] Not Found Error: ---\n1 |cpg\n", "error: the Joern server at http://user:xxxxx@"},
		{"cpg.method.size", "java.lang.RuntimeException: no\n  at x", "it said: java.lang.RuntimeException: no at x"},
		{"cpg.method.l", `val res1: String = "[\"cut`, "did not answer the query"},
		{"cpg.method.l", "", "it said: nothing"},
	} {
		address, _ := joernServer(t, importedEcho, c[1])
		if got := ask(t, joernAt(t, address, "/app"), c[0]); !strings.Contains(got, c[2]) || strings.Contains(got, "hunter2") {
			t.Errorf("%q gave %s, want %s", c[1], got, c[2])
		}
	}
}

func TestJoernIsSentOnlyWhatWasWrittenHere(t *testing.T) {
	address, received := joernServer(t, importedEcho, `val res1: String = "[]"`)
	j := joernAt(t, address, `/a"); sys.exit(1); ("`)
	for range 2 {
		ask(t, j, "cpg.method .nameExact(\"\"\"\"); sys.exit(1) // \\u0022 é\n\"\"\") .whereNot(_.isExternal)")
	}
	ask(t, j, `cpg.typeDecl.inheritsFromTypeFullNameNot("A", "B").annotation.annotation`)
	want := []string{
		`importCode(inputPath = "/a\"); sys.exit(1); (\""`,
		`cpg.method.nameExact("\"); sys.exit(1) // \\u0022 \u00e9\n").whereNot(_.isExternal(true)).toJson`,
		`cpg.typeDecl.whereNot(_.inheritsFromTypeFullName.filter(base => List("A", "B").exists(base.matches))).annotation.flatMap(a => cpg.typeDecl.nameExact(a.name).annotation).toJson`,
	}
	(*received)[0], _, _ = strings.Cut((*received)[0], ", projectName")
	if diff := cmp.Diff(want, *received); diff != "" {
		t.Error(diff)
	}
}

func TestJoernsFailuresAreExplained(t *testing.T) {
	address, received := joernServer(t, "io.joern.console.ConsoleException: Input path does not exist", "")
	j := joernAt(t, address, "/gone")
	for range 2 {
		if got := ask(t, j, "cpg.file"); !strings.Contains(got, "could not import /gone") || len(*received) != 1 {
			t.Errorf("after %d requests: %s", len(*received), got)
		}
	}
	if got := ask(t, joernAt(t, strings.Replace(address, "hunter2", "wrong", 1), "/"), "cpg.file"); !strings.Contains(got, "refused the credentials") {
		t.Error(got)
	}
	if got := ask(t, joernAt(t, address+"/elsewhere", "/"), "cpg.file"); !strings.Contains(got, "status 404") {
		t.Error(got)
	}
	if _, err := NewJoern("localhost:8080", "/"); err == nil {
		t.Error("an address with no scheme was taken")
	}
}
