package cli

import (
	"os"
	"regexp"
	"testing"

	"github.com/whocan-dev/whocan/internal/scan"
)

const lanternApp = `import os
from lantern import Lamp

lamp = Lamp()

def has_key(call):
    return call.header("X-API-Key") == os.environ["PORCH_KEY"]

def polite(call):
    return call.header("X-API-Key") is not None

def page(call):
    return 200

lamp.light("GET", "/porch", page)
lamp.shade(polite)
lamp.light("GET", "/hall", page)
lamp.shade(has_key)
lamp.light("POST", "/rooms/:name", page)
`

// The definition is the one that the manual prints, so the recipe cannot go stale.
func TestOneFileAddsAFramework(t *testing.T) {
	manual, err := os.ReadFile("../../docs/definitions.md")
	if err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile("(?s)## Adding a framework.*?```json\n(.*?)```").FindSubmatch(manual)
	if recipe == nil {
		t.Fatal("the manual has no recipe for a framework")
	}
	r := newRig(t)
	r.Scan = scan.Run
	r.file("app/main.py", lanternApp)
	r.file("mine/lantern.json", string(recipe[1]))

	r.run(ExitUsage, "scan", "app")
	r.wants(&r.stderr, "no known framework")

	r.run(ExitDone, "frameworks", "check", "mine")
	r.run(ExitDone, "scan", "app", "--format", "json", "--frameworks", "mine")
	if got, want := r.rows(), "[{GET /hall public} {GET /porch public} {POST /rooms/{name} authenticated}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
