//go:build linux || darwin

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets a shell run this program as whocan, through a link of that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "whocan" {
		main()
	}
	os.Exit(m.Run())
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

func shellOf(t *testing.T, page string) (script string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		script += block[1]
	}
	return script
}

// shell runs a script that stops at the first command to fail, and ends whatever it leaves running.
func shell(t *testing.T, dir, script string) (output string, err error) {
	t.Helper()
	self, err := os.Executable()
	bin := t.TempDir()
	if err != nil || os.Symlink(self, filepath.Join(bin, "whocan")) != nil {
		t.Fatalf("cannot link to %s: %v", self, err)
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = dir, &syscall.SysProcAttr{Setpgid: true}, 5*time.Second
	cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+t.TempDir(), "NO_PROXY=localhost", "no_proxy=localhost")
	text, err := cmd.CombinedOutput()
	if err != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // There may be nothing left.
	}
	return string(text), err
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint("localhost:", listener.Addr().(*net.TCPAddr).Port)
}

func TestTheTourRuns(t *testing.T) {
	script := strings.NewReplacer("localhost:8080", freeAddress(t), "localhost:8081", freeAddress(t)).Replace(shellOf(t, "../../docs/tour.md"))
	output, err := shell(t, "../..", script)
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, want := range []string{"4 of 5 endpoints protected", "Equipment, April", `"reason":"INSUFFICIENT_ROLE"`, "100 of 100"} {
		if !strings.Contains(output, want) {
			t.Errorf("%q is not in:\n%s", want, output)
		}
	}
}

// manualSetup makes what the manual's commands name: an application, at the top and in two folders, with its history and some files.
const manualSetup = `
mkdir -p path/to services my-defs defs
for dir in . path/to/app services/api; do cp -R "$EXAMPLES/clinic/." $dir; done
cp -R "$EXAMPLES" examples
echo '{"name": "Acme", "languages": ["java"]}' | tee my-defs/acme.json >defs/acme.json
git init -q -b main && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first
git tag v1.4 && git tag v1.5 && git update-ref refs/remotes/origin/main HEAD
whocan scan path/to/app --format json | tee before.json >after.json
`

// needsMore matches the commands that need a service or a model, or that never end. Only their flags are checked.
var needsMore = regexp.MustCompile(`^whocan (verify|enforce|mcp)\b|--(ai|joern|watch|verify)\b`)

func TestTheManualsCommandsRun(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	examples, err := filepath.Abs("../../examples")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	command := regexp.MustCompile(`(?m)^(?:\w+=\S+ )?(whocan (?:.*\\\n)*.*?)(?: +# .*)?$`)
	for _, page := range append(pages, "../../README.md") {
		commands := command.FindAllStringSubmatch(shellOf(t, page), -1)
		if len(commands) == 0 || filepath.Base(page) == "tour.md" {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			script := fmt.Sprintf("EXAMPLES=%q\n%s\nset -x\nHOME=$PWD\n", examples, manualSetup)
			for _, c := range commands {
				if script += c[1]; needsMore.MatchString(c[1]) {
					script += " --help >/dev/null"
				}
				script += "\n"
			}
			if output, err := shell(t, t.TempDir(), script); err != nil {
				t.Errorf("%v:\n%s", err, output[max(0, len(output)-1500):])
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	top, _ := filepath.Glob("../../*.md")
	link, heading := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	for _, page := range append(pages, top...) {
		text, _ := os.ReadFile(page)
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), found[1])
			if found[1] == "" {
				target = page
			}
			_, err := os.Stat(target)
			linked, _ := os.ReadFile(target)
			anchors := " "
			for _, h := range heading.FindAllStringSubmatch(string(linked), -1) {
				anchors += regexp.MustCompile(`[^\w-]`).ReplaceAllString(strings.ReplaceAll(strings.ToLower(h[1]), " ", "-"), "") + " "
			}
			if err != nil || found[2] != "" && !strings.Contains(anchors, " "+found[2]+" ") {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}
