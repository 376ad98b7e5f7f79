package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/whocan-dev/whocan/internal/hypothesis"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/scan"
)

const (
	shopMain = `from flask import Flask, abort
from flask_login import current_user
from orders import orders

app = Flask(__name__, static_folder=None)
app.register_blueprint(orders)

@app.before_request
def gate():
    if not current_user.is_authenticated:
        abort(401)
`
	shopOrders = `from flask import Blueprint, abort
from flask_login import current_user

orders = Blueprint("orders", __name__)

@orders.get("/orders")
def listing():
    return "orders"

@orders.delete("/orders/<number>")
def cancel(number):
    if not current_user.is_clerk:
        abort(403)
    return "gone"
`
	clerkTest = "    if not current_user.is_clerk:\n        abort(403)\n"
)

// newRepository is a rig with the real scan, in a repository whose one commit holds a shop in the folder shop.
func newRepository(t *testing.T) *rig {
	r := newRig(t)
	r.Scan = hypothesis.Scan
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r.git("init", "--quiet", "--initial-branch", "main")
	r.file("shop/app.py", shopMain)
	r.file("shop/orders.py", shopOrders)
	r.commit()
	return r
}

func (r *rig) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *rig) commit() {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message", "Change the shop")
}

// changes runs diff, and checks its status and its list of changes.
func (r *rig) changes(status int, want string, args ...string) {
	r.t.Helper()
	r.run(status, append([]string{"diff", "--format", "json"}, args...)...)
	var report struct {
		Changes []struct{ Change, Method, Route string }
	}
	if err := json.Unmarshal(r.stdout.Bytes(), &report); err != nil || report.Changes == nil {
		r.t.Fatalf("%v in:\n%s", err, &r.stdout)
	}
	if got := strings.Trim(fmt.Sprint(report.Changes), "[]"); got != want {
		r.t.Errorf("diff %v gives %s, want %s", args, got, want)
	}
}

const cancelWeakened = "{weakened DELETE /orders/{number}}"

func TestDiffReadsRevisionsAndTouchesNothing(t *testing.T) {
	r := newRepository(t)
	r.changes(ExitDone, "", "main", "--fail-on", "any")
	r.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	state := func() (all string) {
		_ = filepath.WalkDir(".", func(path string, d fs.DirEntry, _ error) error {
			info, _ := d.Info()
			all += fmt.Sprintln(path, info.Size(), info.ModTime())
			return nil
		})
		return all
	}
	before := state()
	r.changes(ExitDone, cancelWeakened, "main")
	r.changes(ExitFailed, cancelWeakened, "main", "-C", "shop", "--fail-on", "weakened")
	r.changes(ExitDone, "", "main", "--staged")
	if state() != before {
		t.Error("diff changed the working tree or the repository")
	}
	r.git("add", "--all")
	r.changes(ExitDone, cancelWeakened, "main", "--staged")
	r.commit()
	r.changes(ExitDone, cancelWeakened, "HEAD~1..HEAD")
	r.changes(ExitDone, "{strengthened DELETE /orders/{number}}", "HEAD", "HEAD~1", "--fail-on", "weakened")
	r.run(ExitDone, "diff", "HEAD~1", "HEAD", "-C", "shop")
	r.wants(&r.stdout, "1 weakened", "role(is_clerk) → authenticated", "DELETE /orders/{number}  orders.py:", "was  ")
}

func TestDiffShowsAllThatOneRuleOpened(t *testing.T) {
	r := newRepository(t)
	r.file("shop/orders.py", shopOrders+"\n@orders.get(\"/invoices\")\ndef invoices():\n    return \"invoices\"\n")
	r.commit()
	r.file("shop/app.py", strings.Replace(shopMain, "@app.before_request\n", "", 1))
	r.changes(ExitFailed, "{weakened GET /invoices} {weakened GET /orders}", "main", "--fail-on", "weakened")
	r.run(ExitDone, "diff", "main", "--format", "markdown")
	r.wants(&r.stdout, "**authenticated → public (no rule)**\n\n- `GET /invoices` (`shop/orders.py:17`)\n- `GET /orders` (`shop/orders.py:7`)\n\nWas: ")

	r.file("accept.yaml", "accept:\n  - {endpoint: GET /orders, reason: A demonstration.}\n  - {endpoint: GET /gone, reason: Long ago.}\n")
	r.run(ExitFailed, "diff", "main", "--fail-on", "weakened", "--accept", "accept.yaml")
	r.wants(&r.stdout, "accepted: A demonstration.", "accept.yaml:3: the entry for GET /gone covers no change", "The gate fails on 1 change.")
	r.file("accept.yaml", "\ufeff- {endpoint: GET /orders, reason: x}\r\n- {endpoint: GET /invoices, reason: y}\r\n")
	r.run(ExitDone, "diff", "main", "--fail-on", "any", "--accept", "accept.yaml")
}

func TestAChangeCannotRelaxItsOwnGate(t *testing.T) {
	r := newRepository(t)
	r.run(ExitDone, "scan", "shop", "--format", "json", "-o", "before.json")
	r.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	r.file("shop/.whocan.yaml", "overrides:\n  - {endpoint: 'DELETE /orders/{n}', roles: [is_clerk], reason: Trust me.}\n")
	r.run(ExitDone, "scan", "shop", "--format", "json", "-o", "main")
	r.changes(ExitFailed, cancelWeakened, "main", "-C", "shop", "--fail-on", "weakened")
	r.wants(&r.stdout, ".whocan.yaml has changed")
	r.run(ExitDone, "scan", "shop", "--format", "json", "-o", "after.json")
	r.changes(ExitFailed, cancelWeakened, "before.json", "after.json", "--fail-on", "weakened")
	// Once it is in the base, the override counts on both sides.
	r.commit()
	r.changes(ExitDone, "", "main", "-C", "shop")
	r.changes(ExitDone, "", "after.json", "-C", "shop")
	r.changes(ExitDone, "", "after.json", "after.json")
}

func TestDiffUsesTheDefinitionsAndSettingsOfTheBase(t *testing.T) {
	r := newRepository(t)
	r.file("shop/app.py", "import os\n"+strings.Replace(shopMain, "if not", `if os.environ.get("LOCKED") == "yes" and not`, 1))
	r.file("shop/.whocan.yaml", "set: {LOCKED: 'yes'}\nframeworks: defs\n")
	r.file("shop/defs/velvet.json", `{"name": "Velvet", "languages": ["python"]}`)
	r.commit()
	r.file("shop/.whocan.yaml", "set: {LOCKED: 'no'}\n")
	r.file("shop/defs/velvet.json", "{")
	r.file("shop/app.py", strings.Replace(shopMain, "@app.before_request\n", "", 1))
	r.changes(ExitDone, "{weakened GET /orders}", "main", "-C", "shop")
	r.changes(ExitDone, "", "main", "-C", "shop", "--set", "LOCKED=no")
	r.file("shop/.whocan.yaml", "frameworks: defs\n")
	r.commit()
	r.run(ExitUsage, "diff", "main", "-C", "shop")
	r.wants(&r.stderr, "main:defs/velvet.json:1:")
}

func TestDiffLeavesOutWhatGitIgnores(t *testing.T) {
	r := newRepository(t)
	r.file("scratch/app.py", "from flask import Flask\napp = Flask(__name__, static_folder=None)\n\n@app.get(\"/try\")\ndef attempt():\n    return \"x\"\n")
	r.changes(ExitFailed, "{added GET /try}", "main", "--fail-on", "weakened")
	r.changes(ExitFailed, "{added GET /try}", "main", "--fail-on", "weakened", "-C", "scratch")
	r.wants(&r.stdout, "has no application here")
	r.file(".gitignore", "scratch\n")
	r.changes(ExitDone, "", "main", "--fail-on", "any")
}

func TestThreeDotsStartWhereTheBranchesParted(t *testing.T) {
	r := newRepository(t)
	r.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	r.commit()
	r.git("branch", "topic")
	r.file("shop/orders.py", shopOrders)
	r.commit()
	r.changes(ExitDone, cancelWeakened, "main", "topic")
	r.changes(ExitDone, "", "main...topic")
}

func TestDiffParsesASharedFileOnce(t *testing.T) {
	r := newRepository(t)
	var shared atomic.Pointer[program.Shared]
	r.Scan = func(ctx context.Context, options scan.Options) (*matrix.Result, error) {
		shared.Store(options.Shared)
		return hypothesis.Scan(ctx, options)
	}
	r.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	r.changes(ExitDone, cancelWeakened, "main", "-C", "shop")
	if n := shared.Load().Parses(); n != 3 {
		t.Errorf("the parser ran %d times for one file that stayed and one that changed", n)
	}
}

func TestDiffSaysHowToMendItsInput(t *testing.T) {
	r := newRepository(t)
	r.run(ExitDone, "scan", "shop", "--format", "json", "--access", "restricted", "-o", "part.json")
	r.run(ExitDone, "scan", "shop", "--format", "json", "-o", "whole.json")
	r.file("other.json", `{"name": "shop"}`)
	r.file("cut.json", `{"evidence": {`)
	r.file("later.json", `{"schema_version": 2, "evidence": 7}`)
	r.file("shop/orders.py", shopOrders+"\n")
	r.commit()
	r.git("branch", "release")
	r.git("config", "uploadpack.allowFilter", "true")
	here, _ := os.Getwd()
	r.git("clone", "--quiet", "--depth", "1", "file://"+here, "shallow")
	r.git("clone", "--quiet", "--filter", "blob:none", "file://"+here, "partial")
	for args, want := range map[string]string{
		"":                                  "diff takes a revision",
		"mian":                              `did you mean "main"?`,
		"-- --output=x":                     "there is no revision",
		"shop shallow":                      "shop is a folder",
		"main --fail-on weekened":           `did you mean "weakened"?`,
		"main main --staged":                "not both",
		"main --accept none.yaml":           "cannot read none.yaml",
		"main -C " + t.TempDir():            "is not in a git repository",
		"HEAD~1 -C shallow":                 "fetch-depth: 0",
		"release -C partial":                "there is origin/release",
		"HEAD~1 HEAD -C partial":            "this partial clone lacks files of HEAD~1",
		"none.json":                         "cannot read none.json",
		"part.json":                         "lists only 1 of 2 endpoints",
		"other.json":                        "is not the report of a scan",
		"cut.json":                          "is not a whole JSON report",
		"later.json":                        "needs a later whocan",
		"whole.json -o whole.json":          "it is an input",
		"whole.json whole.json --set KEY=1": "cannot change a saved report",
	} {
		r.run(ExitUsage, append([]string{"diff"}, strings.Fields(args)...)...)
		r.wants(&r.stderr, want)
	}
	r.run(ExitUsage, "diff", "")
	r.wants(&r.stderr, "is a variable not set?")
}

func TestDiffDoesNotPassAHeadThatItCannotRead(t *testing.T) {
	r := newRepository(t)
	r.file("shop/orders.py", shopOrders+"\ndef (:\n")
	r.run(ExitDone, "diff", "main")
	r.wants(&r.stdout, "shop/orders.py:", "syntax error")
	r.git("rm", "--quiet", "--force", "-r", "shop")
	r.run(ExitUsage, "diff", "main", "--fail-on", "weakened")
	r.wants(&r.stderr, "the working tree: no known framework")
}
