package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/matrix"
)

func TestHTMLQuotesNoSecretAndNothingOutsideTheFolder(t *testing.T) {
	r := newRig(t)
	r.file("outside/Other.java", "class Other {} // LEAKED\n")
	r.file("app/Guard.java", "class Guard {\r\n\tString secretKey = \"LEAKED-0123456789\";\r\n\tboolean quoted;\r\n}\r\n")
	r.file("app/application.properties", "security.enabled=true\ndb.password=LEAKED\ndb.url=postgres://app:LEAKED@db/app\n")
	r.file("app/.env", "MODE=LEAKED\n")
	outside, _ := filepath.Abs("outside/Other.java")
	for link, target := range map[string]string{"app/Link.java": outside, "app/linked": filepath.Dir(outside), "app/Env.java": ".env"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	e := &r.result.Endpoints[2]
	for _, file := range []string{"Guard.java", "application.properties", ".env", "Env.java", "Link.java", "linked/Other.java", "../outside/Other.java", outside} {
		e.Evidence = append(e.Evidence, matrix.Step{Location: matrix.Location{File: file, Line: 1}, Note: "a step"})
	}
	r.run(ExitDone, "scan", "app", "--format", "html")
	r.wants(&r.stdout, "boolean quoted;", "security.enabled=true", "[redacted]", "no longer there")
	if strings.Contains(r.stdout.String(), "LEAKED") {
		t.Error("the report quotes what it may not")
	}
}

func TestSARIFNamesFilesFromTheRootOfTheRepository(t *testing.T) {
	r := newRig(t)
	r.file("repo/.git", "gitdir: elsewhere\n")
	r.file("repo/services/api/Users.java", "class Users {\n  @Secured\n}\n")
	if err := os.Symlink("repo/services/api", "shortcut"); err != nil {
		t.Fatal(err)
	}
	r.result.Inert = []matrix.InertGuard{{Method: "GET", Route: "/health", Pattern: "@Secured", Reason: "it is off", Location: matrix.Location{File: "Users.java", Line: 2}}}
	for dir, want := range map[string]string{"repo/services/api": "services/api/Users.java", "shortcut": "services/api/Users.java", "repo": "Users.java"} {
		r.run(ExitDone, "scan", dir, "--format", "sarif")
		r.wants(&r.stdout, `"uri": "`+want+`"`)
	}
}
