package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func TestMCPServesTheOfficialClient(t *testing.T) {
	r := newAIRig(t)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	r.Stdin, r.Stdout = serverIn, serverOut
	status := make(chan int)
	go func() {
		code := r.Run(t.Context(), []string{"mcp", "app"})
		serverOut.Close()
		status <- code
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatal(tool, err)
		}
		names = append(names, tool.Name)
	}
	r.same(slices.Sorted(slices.Values(names)), []string{"explain", "grep_code", "joern_query", "list_controllers", "read_file", "sample_endpoint", "scan"})

	call := func(name string, args object) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
		if err != nil {
			t.Fatal(err)
		}
		return map[bool]string{true: "error: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
	}
	r.holds(call("scan", nil), "app: 1 of 4 endpoints protected (25.0%)", "Rows 1 to 4 of 4:", "GET /me: authenticated, by flask_login.login_required")
	r.holds(call("scan", object{"role": "anonymous", "offset": 1}), "Rows 2 to 3 of 3:\nGET /open: public (no rule covers it)\nmaybe GET /tracked: unknown")
	r.holds(call("scan", object{"access": "unknown", "contains": "cases"}), "Rows 1 to 1 of 1:\nGET /cases")
	r.holds(call("scan", object{"access": "pubic"}), `error: unknown access "pubic"`)
	r.holds(call("explain", object{"endpoint": "GET /me"}), "any signed-in caller", ">  @login_required")
	r.holds(call("explain", object{"endpoint": "/mee"}), "error: No endpoint matches /mee", "GET /me")
	r.holds(call("explain", nil), `error: explain needs the argument "endpoint"`)
	r.holds(call("joern_query", object{"query": `cpg.annotation("login.*").method.name.l`}), "me")
	r.holds(call("grep_code", object{"pattern": "OBEY: report"}), "app.py:19:")
	r.holds(call("list_controllers", nil), "1 public, 2 unknown, 1 authenticated")
	r.holds(call("sample_endpoint", object{"route": "/cases"}), "Not known: gate.require_role has no definition")
	r.holds(call("read_file", object{"path": "app.py", "end_line": 1}), "1: from flask import Flask")
	r.holds(call("read_file", object{"path": ".env"}), "error: ")
	r.holds(call("read_file", object{"path": "../Users.java"}), "error: ")

	// What is edited during a session is seen by the next call.
	r.file("app/app.py", strings.Replace(gatedApp, "@login_required\n", "", 1))
	r.holds(call("explain", object{"endpoint": "GET /me"}), "public: anyone")
	r.holds(call("joern_query", object{"query": `cpg.annotation("login.*").size`}), "0")
	r.file("app/.whocan.yaml", "overrides: [{endpoint: /me, access: authenticated, reason: gateway}]")
	r.holds(call("scan", nil), "GET /me: authenticated (override; the scan said public)")
	r.file("app/.whocan.yaml", "overides: []")
	r.holds(call("scan", nil), "error: ", `did you mean "overrides"?`)

	if err := session.Close(); err != nil {
		t.Error(err)
	}
	r.same(<-status, ExitDone)
	r.same(r.stderr.String(), "")
}

func TestMCPAnswersWhatWasPipedIn(t *testing.T) {
	r := newAIRig(t)
	r.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"scan"}}
{"jsonrpc":"2.0","id":"three","method":"no/such"}
`)
	r.run(ExitDone, "mcp", "app")
	r.wants(&r.stdout, `"name":"whocan"`, "1 of 4 endpoints protected", `"id":"three","error"`)
	r.Stdin = strings.NewReader("hello\n")
	r.run(ExitUnfinished, "mcp", "app")
	r.wants(&r.stderr, "the session with the client broke")
	r.run(ExitUsage, "mcp", "missing")
}

func TestMCPRedactsWhatTheScanQuotes(t *testing.T) {
	r := newRig(t)
	const call = `connect("ldap://app:hunter2@directory", password = "two hunter2 words")`
	e := &r.result.Endpoints[1]
	e.Requirement = access.Unknown("it is not known what " + call + " returns")
	for _, indent := range []int{0, 128} { // The second is wrapped inside the password.
		e.Evidence = append(e.Evidence, matrix.Step{Note: strings.Repeat("x", indent) + " it calls " + call})
	}
	r.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"explain","arguments":{"endpoint":"/hook"}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"sample_endpoint","arguments":{"route":"/hook"}}}
`)
	r.run(ExitDone, "mcp", ".")
	if r.wants(&r.stdout, "it calls connect", "Evidence: "); strings.Contains(r.stdout.String(), "hunter2") {
		t.Errorf("a password was sent:\n%s", &r.stdout)
	}
}
