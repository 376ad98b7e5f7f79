package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/scan"
)

const gatehouseDefinition = `{
  "schema_version": 1,
  "name": "Gatehouse",
  "languages": ["python"],
  "architecture": {
    "library": {"modules": {"gatehouse": {"source": [
      "import whocan",
      "from django.contrib.auth.views import redirect_to_login",
      "def members_only(view):",
      "    site = whocan.site()",
      "    def guarded(request, *args, **kwargs):",
      "        if whocan.check(lambda: request.user.is_authenticated, '@members_only', site):",
      "            return view(request, *args, **kwargs)",
      "        return redirect_to_login()",
      "    return whocan.wraps(guarded, view)"
    ]}}},
    "security": {"authorization": {"mechanisms": {
      "@members_only": {"type": "decorator", "description": "Gatehouse's sign-in check"}
    }}}
  }
}`

const velvetHints = `{"name": "Velvet", "languages": ["python"], "architecture": {"security": {"authorization": [
  {"search_type": "method_signature", "signature": "velvet.rope"},
  {"search_type": "yaml_path", "pattern": "velvet.guests"}
]}}}`

func TestUsersDefinitionsChangeVerdicts(t *testing.T) {
	r := newRig(t)
	r.Scan = scan.Run
	r.file("app/manage.py", "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'club.settings')\n")
	r.file("app/club/__init__.py", "")
	r.file("app/club/settings.py", "ROOT_URLCONF = 'club.urls'\nMIDDLEWARE = ['django.contrib.auth.middleware.AuthenticationMiddleware']\n")
	r.file("app/club/urls.py", `from django.http import HttpResponse
from django.urls import path
from gatehouse import members_only
from velvet import rope

@members_only
def bar(request):
    return HttpResponse("bar")

@rope
def lounge(request):
    return HttpResponse("lounge")

def porch(request):
    return HttpResponse("porch")

urlpatterns = [path("bar", bar), path("lounge", lounge), path("porch", porch)]
`)
	r.file("summary/gatehouse.json", gatehouseDefinition)
	// A plain file that is named after a built-in definition must leave that one working.
	r.file("hints/django.json", velvetHints)
	for flags, want := range map[string]string{
		"":                     "[{ANY /bar unknown} {ANY /lounge public} {ANY /porch public}]",
		"--frameworks summary": "[{ANY /bar authenticated} {ANY /lounge public} {ANY /porch public}]",
		"--frameworks hints":   "[{ANY /bar unknown} {ANY /lounge unknown} {ANY /porch public}]",
	} {
		r.run(ExitDone, strings.Fields("scan app --format json "+flags)...)
		if got := r.rows(); got != want {
			t.Errorf("with %q: got %s, want %s", flags, got, want)
		}
	}

	r.file("summary/gatehouse.json", strings.Replace(gatehouseDefinition, "members_only(view):", "members_only(view:", 1))
	r.run(ExitUsage, "scan", "app", "--frameworks", "summary")
	r.wants(&r.stderr, "gatehouse.json:", "syntax error")
}

func TestFrameworksList(t *testing.T) {
	r := newRig(t)
	r.run(ExitDone, "frameworks")
	bare := r.stdout.String()
	r.wants(&r.stdout, "Spring Security", "built in")
	if r.run(ExitDone, "frameworks", "list"); r.stdout.String() != bare {
		t.Errorf("list differs from the bare command:\n%s", &r.stdout)
	}

	r.file("mine/django.json", gatehouseDefinition)
	r.file("mine/velvet.json", velvetHints)
	r.run(ExitDone, "frameworks", "--frameworks", "mine")
	r.wants(&r.stdout, "django.json (replaces an earlier django)", "velvet.json (1 hint)")

	r.run(ExitDone, "frameworks", "list", "--format", "json", "-o", "list.json")
	data, err := os.ReadFile("list.json")
	if err != nil || !json.Valid(data) || r.stdout.Len() > 0 {
		t.Fatalf("%v; file: %s; stdout: %s", err, data, &r.stdout)
	}
	r.stdout.Write(data)
	r.wants(&r.stdout, `"schema_version": 1`, `"id": "django"`, `"built_in": true`, `"faults": []`, `"ignored": []`)
}

func TestFrameworksCheck(t *testing.T) {
	r := newRig(t)
	r.file("mine/gatehouse.json", gatehouseDefinition)
	r.file("mine/velvet.json", velvetHints)
	r.run(ExitDone, "frameworks", "check", "mine")
	r.wants(&r.stdout, "gatehouse.json: valid\n", `velvet.json:3:32: ignored: "velvet.guests"`, "velvet.json: valid, in a plain shape: 1 hint, 1 ignored")

	r.file("bad.json", strings.NewReplacer(`"python"`, `"pyton"`, `"mechanisms"`, `"mechanism"`).Replace(gatehouseDefinition))
	r.run(ExitUsage, "frameworks", "check", "bad.json", "gone.json", "mine/gatehouse.json")
	r.wants(&r.stdout, "bad.json:4:17: ", `bad.json:17:36: unknown key "mechanism"; did you mean "mechanisms"?`,
		"bad.json: invalid, 2 faults", "gone.json: cannot read it", "gatehouse.json: valid")
	r.wants(&r.stderr, "found 2 invalid definitions")

	r.run(ExitUsage, "frameworks", "check", "bad.json", "--format", "json")
	var got struct{ Definitions []wireDefinition }
	if err := json.Unmarshal(r.stdout.Bytes(), &got); err != nil || len(got.Definitions) != 1 {
		t.Fatalf("%v in:\n%s", err, &r.stdout)
	}
	if d := got.Definitions[0]; d.Valid || len(d.Faults) != 2 || d.Faults[1].Line != 17 || d.Faults[1].Column != 36 {
		t.Errorf("got %+v", d)
	}
}

func TestFrameworksBadUsage(t *testing.T) {
	r := newRig(t)
	for args, want := range map[string]string{
		"frameworks chek a.json":                `did you mean "check"?`,
		"frameworks check":                      "check needs a definition",
		"frameworks check .":                    "holds no .json file",
		"frameworks check --frameworks missing": "does not exist",
		"frameworks list mine":                  "--frameworks DIR",
		"frameworks --frameworks missing":       `"missing" does not exist`,
		"frameworks --format html":              `unknown format "html"`,
		"frameworks -o missing/list.txt":        `there is no folder "missing"`,
	} {
		r.run(ExitUsage, strings.Fields(args)...)
		r.wants(&r.stderr, want)
	}
}

func TestTextFromDefinitionsStaysText(t *testing.T) {
	r := newRig(t)
	r.file("mine/odd.json", `{"name": "A\u001b[2J\nforged\t\u202e\u009b", "languages": ["\u001b[31m"]}`)
	for _, args := range []string{"--frameworks mine", "--frameworks mine --format json", "check mine"} {
		r.run(ExitDone, strings.Fields("frameworks "+args)...)
		r.wants(&r.stdout, "odd.json")
		if out := r.stdout.String(); strings.ContainsAny(out, "\x1b\u202e\u009b") || strings.Contains(out, "\nforged") {
			t.Errorf("%s printed %q", args, out)
		}
	}
}
