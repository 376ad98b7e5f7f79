package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/whocan-dev/whocan/internal/audit"
)

type statuses = map[string]audit.Status

func saved(t *testing.T, name, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(file, []byte(text), 0o644))
	return file
}

func fixtureInput(t *testing.T, name string) *audit.Input {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	must(t, err)
	return inputFor(t, unpack(t, archive))
}

const goodRecord = `{"time":"2027-01-05T10:00:00Z","event":"authz_fail","user_id":"u_81","roles":["employee"],"action":"GET /reports/{report_id}","resource_id":"17","reason":"NOT_OWNER"}` + "\n"

func TestRealRecordsCanOnlyLowerWhatTheSourceShows(t *testing.T) {
	in := fixtureInput(t, "go")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(goodRecord, "\n", "\r\n"))
	must(t, err)
	change := func(old, replacement string) string { return strings.Replace(goodRecord, old, replacement, 1) }
	for name, c := range map[string]struct {
		log  string
		want statuses
		says string
	}{
		"good":                 {goodRecord, nil, "reason app.log:1 this record has the reason code, as reason (line 1)"},
		"UTF-16":               {wide, nil, "app.log:1"},
		"among other records":  {`{"msg":"served","ip":"192.0.2.7"}` + "\n\n" + goodRecord + goodRecord, nil, "(line 3 and 1 more)"},
		"after a prefix":       {"Jan  5 10:00:00 web app[7]: " + goodRecord, nil, "app.log:1"},
		"indented":             {"[\n{\n \"msg\": \"denied\",\n \"resource\": {\"id\": 7},\n \"reason\": \"wrong tenant\"\n},\n" + goodRecord + "]", nil, "app.log:7"},
		"pairs":                {`time=10:00:00 level=WARN msg="access denied" report_id=17 reason=MISSING_SCOPE`, nil, "as report_id"},
		"plain":                {"WARN denied GET /reports/17: INSUFFICIENT_ROLE", nil, "as the path"},
		"inside a container's": {fmt.Sprintf(`{"log":%q}`, goodRecord), nil, "as resource_id"},
		"an empty resource":    {change(`"17"`, `""`), statuses{"resource": audit.Fail}, "this record has no resource"},
		"only a request's id":  {change("resource_id", "request_id"), statuses{"resource": audit.Fail}, "this record has no resource"},
		"a generic reason":     {change("NOT_OWNER", "Access Denied"), statuses{"reason": audit.Fail}, "no reason code"},
		"a generic code":       {change("NOT_OWNER", "NOT_ALLOWED"), statuses{"reason": audit.Fail}, "no reason code"},
		"one of three":         {goodRecord + change(`,"reason":"NOT_OWNER"`, "") + goodRecord, statuses{"reason": audit.Partial}, "reason app.log:2 this record has no"},
		"an e-mail address":    {goodRecord + change("u_81", "a.b@example.com"), statuses{"personal": audit.Fail}, "an e-mail address in user_id (line 2)"},
		"an IPv4 address":      {change("u_81", "192.0.2.7:4431"), statuses{"personal": audit.Fail}, "an IP address in user_id"},
		"an IPv6 address":      {change("u_81", "[2001:db8::7]:80"), statuses{"personal": audit.Fail}, "an IP address in user_id"},
		"a full name":          {change("user_id", "fullName"), statuses{"personal": audit.Fail}, "personal data in fullName"},
		"a hashed address":     {change(`"user_id":"u_81"`, `"email":"hmac:0123456789abcdef"`), nil, "no personal data"},
		"no denial":            {`{"msg":"served"}`, nil, "this log has no record of a denial"},
	} {
		t.Run(name, func(t *testing.T) {
			with := *in
			with.Log, err = audit.LoadLog(saved(t, "app.log", c.log))
			must(t, err)
			report := audit.Run(&with, audit.Checklist())
			checkReport(t, report, c.want, c.says)
			if text := fmt.Sprint(report); strings.Contains(text, "example.com") || strings.Contains(text, "192.0.2") {
				t.Errorf("the report repeats personal data: %s", text)
			}
		})
	}
}

func TestRealRecordsCountWhereTheSourceLogsNothing(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/go.txtar")
	must(t, err)
	for i, file := range archive.Files {
		archive.Files[i].Data = []byte(strings.Replace(string(file.Data), "slog.Warn", "slog.Debug", 1))
	}
	in := inputFor(t, unpack(t, archive))
	checkReport(t, audit.Run(in, audit.Checklist()), statuses{"resource": audit.Fail, "reason": audit.Fail, "personal": audit.Unknown})
	in.Log, err = audit.LoadLog(saved(t, "proxy.log", goodRecord))
	must(t, err)
	checkReport(t, audit.Run(in, audit.Checklist()), nil, "something in front of it")
}

func TestRealResponses(t *testing.T) {
	in := fixtureInput(t, "go")
	one := func(identity, route, path, expected string, status int, verdict string) string {
		return fmt.Sprintf(`{"identity":%q,"method":"GET","route":%q,"path":%q,"expected":%q,"status":%d,"verdict":%q}`, identity, route, path, expected, status, verdict)
	}
	served, refused := one("a", "/r/{id}", "/r/1", "allow", 200, "TP"), one("b", "/audit", "/audit", "deny", 403, "TN")
	for name, c := range map[string]struct {
		cases []string
		want  statuses
		says  string
	}{
		"alike":     {[]string{served, refused, one("b", "/r/{id}", "/r/1", "deny", 403, "TN")}, nil, "the service refused with 403"},
		"concealed": {[]string{served, refused, one("b", "/r/{id}", "/r/1", "deny", 404, "NF")}, nil, "the service refused with 404"},
		"one route, two answers": {[]string{served, one("b", "/r/{id}", "/r/1", "deny", 403, "TN"), one("b", "/r/{id}", "/r/9", "deny", 404, "NF")},
			statuses{"answer": audit.Fail}, "got 404 for one resource"},
		"missing before the guard": {[]string{refused, one("b", "/r/{id}", "/r/9", "deny", 404, "NF")}, statuses{"answer": audit.Fail}, "was told that a resource does not exist"},
		"a hole":                   {[]string{refused, one("b", "/new", "/new", "deny", 200, "FN")}, statuses{"default": audit.Fail}, "(GET /new as b)"},
		"no refusal":               {[]string{served}, nil, "these results hold no refusal"},
	} {
		t.Run(name, func(t *testing.T) {
			with := *in
			var err error
			with.Responses, err = audit.LoadResponses(saved(t, "results.json", `{"schema_version":1,"cases":[`+strings.Join(c.cases, ",")+`]}`))
			must(t, err)
			checkReport(t, audit.Run(&with, audit.Checklist()), c.want, c.says)
		})
	}
}

func TestAnotherChecklist(t *testing.T) {
	text := "\uFEFF" + `{"checklist": [{"name": "deny by default  structure", "max_score": 7.5}, {"name": "Generic error response", "max_score": "2"}, {"name": "Has tests", "max_score": 3}]}`
	checklist, err := audit.LoadChecklist(saved(t, "list.json", text))
	must(t, err)
	report := audit.Run(fixtureInput(t, "go"), checklist)
	var got []string
	for _, item := range report.Items {
		got = append(got, fmt.Sprint(item.Status, " ", item.Score, " ", item.Judged))
	}
	if diff := cmp.Diff([]string{"pass 7.5 true", "pass 2 true", "unknown 0 false"}, got); diff != "" || report.Score != 9.5 || report.MaxScore != 12.5 {
		t.Errorf("scored %v of %v (-want +got):\n%s", report.Score, report.MaxScore, diff)
	}
}

func TestBadFilesNameTheirFault(t *testing.T) {
	checklist := func(file string) error { _, err := audit.LoadChecklist(file); return err }
	responses := func(file string) error { _, err := audit.LoadResponses(file); return err }
	log := func(file string) error { _, err := audit.LoadLog(file); return err }
	for _, c := range []struct {
		load       func(string) error
		text, want string
	}{
		{checklist, "", "the checklist has no items"},
		{checklist, `{"checklist": [`, "given:1:"},
		{checklist, `{"checklist": [{"name": "a", "max_scor": 1}]}`, `did you mean "max_score"`},
		{checklist, `{"checklist": [{"name": "a", "max_score": -1}]}`, "not below 0"},
		{checklist, `[{"name": "a", "max_score": 1}, {"name": "A", "max_score": 1}]`, "is listed twice"},
		{checklist, `{"version": 2, "checklist": []}`, "unsupported version"},
		{responses, "PASS", "is not the JSON that whocan verify"},
		{responses, `{"endpoints": []}`, "has no cases"},
		{responses, `{"schema_version": 2, "cases": []}`, "reads version 1"},
		{log, "\x1f\x8b\x08\x00\x00", "unpack it"},
	} {
		if err := c.load(saved(t, "given", c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %q", c.text, err, c.want)
		}
	}
}
