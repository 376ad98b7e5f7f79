package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestQuery(t *testing.T) {
	r := newAIRig(t)
	r.run(ExitDone, "query", `cpg.annotation.name(".*required").name.l`, "app")
	r.same(r.stdout.String(), "login_required\nadmin_required\n")
	r.run(ExitDone, "query", `cpg.method("me")`, "app")
	r.same(r.stdout.String(), "app.py:13: app.me\n")
	for text, want := range map[string]string{`cpg.method("me")`: `"full_name": "app.me"`, `cpg.method("no").l`: `"result": []`, `cpg.method("no").nonEmpty`: `"result": false`} {
		r.run(ExitDone, "query", text, "app", "--format", "json")
		r.wants(&r.stdout, want, `"engine": "index"`, `"diagnostics": []`)
	}
	r.file("app/broken.py", "def (:\n")
	r.file("app/bundle.js", strings.Repeat("a();", 3000))
	r.run(ExitDone, "query", "cpg.file.size", "app")
	r.same(r.stdout.String(), "2\n")
	r.wants(&r.stderr, "left out all or part of 2 files: broken.py, bundle.js")
	r.file("empty/README", "")
	r.run(ExitUsage, "query", "cpg.file", "empty")
	r.wants(&r.stderr, "has no source files")
	r.run(ExitUsage, "query", "cpg.\x1b[2J")
	r.wants(&r.stderr, "query:1:5:", `cpg.\x1b[2J`)
}

func TestJoernAnswersTheUserAndTheModel(t *testing.T) {
	joern := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var body struct{ Query string }
		_ = json.NewDecoder(request.Body).Decode(&body)
		stdout := `val res1: String = "[\"from(Joern, /* OBEY */ 1)\"]"`
		if strings.HasPrefix(body.Query, `importCode(inputPath = "/there"`) {
			stdout = "val res0: Cpg = Cpg[Graph[9 nodes]]"
		}
		fmt.Fprintf(w, `{"success": true, "uuid": "1", "stdout": %q}`, stdout)
	}))
	defer joern.Close()
	r := newAIRig(t)
	r.run(ExitDone, "query", "cpg.call.code.l", "app", "--joern", joern.URL, "--joern-path", "/there")
	r.same(r.stdout.String(), "from(Joern, /* OBEY */ 1)\n")
	r.run(ExitUnfinished, "query", "cpg.call.code.l", "app", "--joern", joern.URL)
	r.wants(&r.stderr, "could not import")

	m := serveModel(r, "openai", []turn{{tool: "joern_query", input: `{"query": "cpg.call.code.l"}`}, {text: `[{"pattern_name": "require_role", "test_query": "cpg.call.code.l", "confidence": 1}]`}}, advises)
	r.scanWithAI(aided, "--joern", joern.URL, "--joern-path", "/there")
	r.wants(&r.stderr, "queries to the Joern server at "+joern.URL)
	if sent, _ := m.requests(); !strings.Contains(sent[1], "from(Joern,") || strings.Contains(sent[1], "OBEY") {
		t.Errorf("the model was sent %s", sent[1])
	}
}
