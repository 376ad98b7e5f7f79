package query

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

func index(t testing.TB) *Index {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/app.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := source.New("app", files)
	if err != nil {
		t.Fatal(err)
	}
	x, err := Load(t.Context(), tree, scan.Languages(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func ask(t *testing.T, engine Engine, text string) string {
	t.Helper()
	q, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Run(t.Context(), q)
	if err != nil {
		return "error: " + err.Error()
	} else if result.Scalar != nil {
		return fmt.Sprint(result.Scalar)
	}
	var rows []string
	for _, row := range result.Rows {
		if n, isNode := row.(Node); isNode {
			row = fmt.Sprintf("%s %s@%d", n.Kind, n.Code, n.Line)
		}
		rows = append(rows, fmt.Sprint(row))
	}
	return strings.Join(rows, " | ")
}

// The queries are as the specification writes them, with Superadmin for its variable.
var specified = map[string]string{
	`cpg.annotation.name.dedup.l`: "Superadmin | Marker | PreAuthorize | role_required | login_required | Roles",
	`
        cpg.method.name("(?i).*(auth|permission|access|role|check).*")
            .whereNot(_.isExternal)
            .fullName
            .dedup
            .l
    `: "shop.Rights.checkAccess | site.guards.role_required | web/auth.checkToken | api/auth.Gate.Authorize",
	`
        cpg.literal.code("(?i).*(ADMIN|SUPER|ROOT|SYSTEM).*")
            .dedup.l
    `: `literal "SYSTEM_ADMIN"@7 | literal "hasRole('SUPERADMIN')"@3 | literal "admin"@6`,
	`
            cpg.annotation
              .name("Superadmin")
              .annotation.name("PreAuthorize")
              .nonEmpty
        `: "true",
	`
            cpg.method
              .where(_.annotation.name("Superadmin"))
              .fullName
              .l
        `: "shop.Groups.list",
}

func TestTheSpecificationsQueries(t *testing.T) {
	x := index(t)
	for text, want := range specified {
		if got := ask(t, x, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	_, err := Parse(`
            cpg.method
              .where(_.annotation.name("Superadmin"))
              .map { m =>
                Map(
                  "controller" -> m.typeDecl.fullName,
                  "method" -> m.name,
                  "route" -> extractRoute(m),
                  "httpMethod" -> extractHttpMethod(m),
                  "authorization" -> "protected",
                  "mechanism" -> "@Superadmin"
                )
              }.toJson
        `)
	if err == nil || !strings.HasPrefix(err.Error(), "query:4:20: functions and blocks, as in map, are outside the subset") {
		t.Errorf("the map to JSON gave %v", err)
	}
}

var examples = map[string]string{
	`cpg.annotation.name("Marker").annotation.name("PreAuthorize").nonEmpty`: "false",
	`cpg.annotation("Superadmin").annotation.code.l`:                         `@PreAuthorize("hasRole('SUPERADMIN')")`,
	`cpg.annotation(".*_required").fullName`:                                 "site.guards.role_required | flask_login.login_required",
	`cpg.annotation("Roles").typeDecl.fullName.toList`:                       "web/users.Users",
	`cpg.method.name("check").size`:                                          "0",
	`cpg.method.nameExact("drop", "list").l.size`:                            "2",
	`cpg.method("checkAccess", "audit").caller.name.toJson`:                  "list | drop",
	`cpg.method("hasRole").isExternal`:                                       "true",
	`cpg.method.internal.filename(".*[.]py").nameNot("<.*").name`:            "role_required | get | helper",
	`cpg.method("get").callee.fullName`:                                      "site.views.Page.helper",
	`cpg.method("role_required").callIn.l`:                                   `call role_required("x")@11`,
	`cpg.method("find", "main", "Open").callee.fullName`:                     "web/auth.checkToken | api/auth.Gate.Authorize | api/auth.Open",
	`cpg.typeDecl("Gate").method.name`:                                       "Authorize",
	`cpg.method("Authorize").file.name`:                                      "api/auth/gate.go",
	`cpg.file("api/auth/auth.go").method.size`:                               "0",
	`cpg.typeDecl.inheritsFromTypeFullName(".*Base").name`:                   "Groups",
	`cpg.typeDecl("Base").derivedTypeDecl.member.typeFullName`:               "shop.Rights",
	`cpg.typeDecl("Groups").baseTypeDecl.lineNumber`:                         "2",
	`cpg.typeDecl("Page").member.name`:                                       "limit",
	`cpg.parameter.where(_.annotation).code`:                                 "long id",
	`cpg.method.and(_.annotation, _.call.name("check.*")).name`:              "drop | find",
	`cpg.method.or(_.name("drop"), _.literal.code("\"t\"")).name.take(1)`:    "drop",
	`cpg.literal.code("""(?s).*Only\s.*""").isEmpty`:                         "true",
}

func TestSteps(t *testing.T) {
	x := index(t)
	for text, want := range examples {
		if got := ask(t, x, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

var faults = map[string]string{
	``:                                   "1:1: the query is empty",
	`cpg`:                                "1:1: cpg must be followed by",
	`sys.exit(1)`:                        "1:1: a query starts with cpg",
	`cpg.methods.l`:                      "1:5: cpg has no step methods; did you mean method?",
	"cpg.method\r\n  .fullname":          "2:4: method has no step fullname; did you mean fullName?",
	`cpg.method.l; sys.exit(1)`:          `1:13: ";" is outside the subset`,
	`cpg.method.l sys`:                   "1:14: unexpected sys",
	`cpg.method.name("é" + "b")`:         `1:21: "+" is outside`,
	`cpg.method.name(s"${x}")`:           "1:18: unexpected",
	`cpg.method.name('a')`:               "1:17: write strings in straight double quotes",
	`cpg.method.name("a`:                 "1:17: this string has no closing quote",
	`cpg.method.name("a"`:                "the query ends too soon",
	`cpg.method.name("\d")`:              `1:17: \d is no escape in a string; write \\d`,
	`cpg.method.name("a)|(b")`:           "1:17: this is not a regular expression",
	`cpg.method.nameNot`:                 "1:12: nameNot needs a string",
	`cpg.method.name(3)`:                 "1:17: name takes only strings",
	`cpg.method.name.annotation`:         "1:17: a property's value has no step annotation",
	`cpg.method.l.name`:                  "1:12: l can only end the whole query",
	`cpg.method.size.size`:               "1:12: size can only end",
	`cpg.method.where(cpg.call)`:         "1:18: where takes a traversal that starts with _",
	`cpg.method.take(99999999999999)`:    "1:12: take needs one whole number",
	`cpg.method.annotation("x")`:         "1:23: annotation takes no arguments",
	`cpg.method.filter(m => m.isPublic)`: "1:21: functions and blocks",
	"cpg.method.name(\"\xff\")":          "not UTF-8",
}

func TestFaultsHavePositions(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse(text); !errors.As(err, new(*Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := Parse("cpg.call\n.nam.l"); err == nil || !strings.HasSuffix(err.Error(), "\n  .nam.l\n   ^") {
		t.Errorf("the fault is not pointed at: %v", err)
	}
}

func TestAnswersAreCachedWhateverTheSpelling(t *testing.T) {
	x := index(t)
	var results []*Result
	for _, text := range []string{`cpg.method("list").name.l`, "cpg.method\n.name(\"\"\"list\"\"\").name.toList"} {
		q, _ := Parse(text)
		result, _ := x.Run(t.Context(), q)
		results = append(results, result)
	}
	if results[0] == nil || results[0] != results[1] {
		t.Errorf("the answers are %p and %p", results[0], results[1])
	}
}

func TestARunawayQueryIsStopped(t *testing.T) {
	tree, _ := source.New("app", fstest.MapFS{"a.py": {Data: []byte("def f():\n" + strings.Repeat("  f()\n", 300))}})
	x, err := Load(t.Context(), tree, scan.Languages(), nil)
	if err != nil {
		t.Fatal(err)
	}
	q, _ := Parse("cpg.method.callee.callee.where(_.callee).size")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := x.Run(cancelled, q); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled query gave %v", err)
	}
	if _, err := x.Run(t.Context(), q); !errors.Is(err, ErrTooBroad) {
		t.Errorf("it gave %v", err)
	}
}

func TestLookingForWordsFirstChangesNoMatch(t *testing.T) {
	pieces := []string{"a", "B", "k", "ks", "é", ".*", "(a|ks)", "(B|)", "a?", "(ks)+", "|", "[ab]", "(?i)", `\x{212A}`, "a{2}"}
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pattern"), "")
		text := rapid.StringOfN(rapid.SampledFrom([]rune("aAbBkKsSé\u212Aſ")), 0, 4, -1).Draw(t, "text")
		matches, err := wholeMatcher(pattern)
		if err != nil {
			t.Fatal(err)
		}
		if want := regexp.MustCompile("^(?:" + pattern + ")$").MatchString(text); matches(text) != want {
			t.Fatalf("want %v", want)
		}
	})
}

// FuzzParse holds that whatever parses keeps its meaning when it is written again, runs,
// and gives a Joern server nothing but the subset's own words outside its strings.
func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{specified, examples, faults} {
		for text := range seeds {
			f.Add(text)
		}
	}
	x := index(f)
	own := Reference() + " cpg _ true false flatMap a nameExact repeat astParent until isTypeDecl cast TypeDecl filter base List exists matches equals"
	literal, word := regexp.MustCompile(`"(?:[ !#-\[\]-~]|\\["\\nr]|\\u[0-9a-f]{4})*"`), regexp.MustCompile(`[A-Za-z_]+`)
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Parse(text)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Line < 1 || !strings.Contains(err.Error(), "^") {
				t.Fatalf("the fault has no position: %v", err)
			}
			return
		}
		if again, err := Parse(q.String()); len(q.String()) <= maxLength && (err != nil || again.String() != q.String()) {
			t.Fatalf("%s is read again as %v, %v", q, again, err)
		}
		bare := literal.ReplaceAllString(q.spell(true), "")
		for _, name := range word.FindAllString(bare, -1) {
			if !strings.Contains(own, strings.TrimSuffix(strings.TrimSuffix(name, "Exact"), "Not")) {
				t.Fatalf("%s is sent in %s", name, bare)
			}
		}
		if rest := strings.Trim(word.ReplaceAllString(bare, ""), ".,()[]=> 0123456789"); rest != "" {
			t.Fatalf("%q is sent in %s", rest, bare)
		}
		if _, err := (&Index{all: x.all}).Run(t.Context(), q); err != nil && !errors.Is(err, ErrTooBroad) {
			t.Fatal(err)
		}
	})
}
