package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

// asCommand makes the test binary stand in for whocan, so that scripts can call it.
const asCommand = "WHOCAN_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(Main())
	}
	os.Exit(m.Run())
}

// A pipeline is a repository whose last commit drops a guard, with whocan and a gh that only records on the PATH.
type pipeline struct {
	*rig
	project, scratch string
}

func newPipeline(t *testing.T) *pipeline {
	project, _ := filepath.Abs("../..")
	self, _ := os.Executable()
	p := &pipeline{newRepository(t), project, t.TempDir()}
	p.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	p.commit()
	const gh = "#!/bin/sh\ncase $* in *--paginate*) echo \"$EARLIER\" ;; *) echo \"$*\" >>\"$RUNNER_TEMP/sent\"; exit \"${REFUSE:-0}\" ;; esac\n"
	for name, text := range map[string]string{"gh": gh, "whocan": "#!/bin/sh\n" + asCommand + "=1 exec '" + self + "' \"$@\"\n"} {
		if err := os.WriteFile(filepath.Join(p.scratch, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", p.scratch+string(os.PathListSeparator)+os.Getenv("PATH"))
	return p
}

func (p *pipeline) shell(status int, script string, env ...string) {
	p.t.Helper()
	p.stdout.Reset()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), &p.stdout, &p.stdout
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("%s with %v exited %d, want %d:\n%s", script, env, cmd.ProcessState.ExitCode(), status, &p.stdout)
	}
}

func (p *pipeline) read(file string, into any) {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.project, file))
	if err == nil {
		err = yaml.Unmarshal(data, into)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func TestTheGitHubAction(t *testing.T) {
	p := newPipeline(t)
	var action struct {
		Runs struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	p.read("action.yml", &action)
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	act := func(status int, env ...string) {
		t.Helper()
		values := map[string]string{"DIRECTORY": "shop", "BASE": "HEAD~1", "FAIL_ON": "weakened", "ACCEPT": "accept.yaml", "COMMENT": "true", "PULL_REQUEST": "7"}
		all := []string{"GITHUB_ACTION_PATH=" + p.project, "GITHUB_REPOSITORY=o/r", "RUNNER_TEMP=" + p.scratch, "GITHUB_STEP_SUMMARY=/dev/stdout", "GITHUB_OUTPUT=/dev/null"}
		for name := range step.Env {
			all = append(all, name+"="+values[name])
		}
		p.shell(status, `: >"$RUNNER_TEMP/sent"; trap 'cat "$RUNNER_TEMP/sent"' EXIT; `+step.Run, append(all, env...)...)
	}
	act(ExitFailed)
	p.wants(&p.stdout, "### Weakened (1)", "repos/o/r/issues/7/comments --raw-field body=<!-- whocan shop -->\n## Who can call what")
	act(ExitDone, "FAIL_ON=none", "REFUSE=1")
	p.wants(&p.stdout, "::warning::")
	act(ExitDone, "BASE=HEAD", "EARLIER=41")
	p.wants(&p.stdout, "PATCH repos/o/r/issues/comments/41")
	if act(ExitDone, "BASE=HEAD"); strings.Contains(p.stdout.String(), "repos/") {
		t.Errorf("it commented on a pull request that changes nothing:\n%s", &p.stdout)
	}
	act(ExitUsage, "BASE=0000")
	act(ExitDone, "FAIL_ON=")
	p.wants(&p.stdout, "--fail-on is empty")
	p.file("accept.yaml", "- {endpoint: 'DELETE /orders/{n}', reason: Customers cancel their own.}")
	act(ExitDone)
}

func TestTheGitLabExample(t *testing.T) {
	p := newPipeline(t)
	var jobs map[string]struct{ Script []string }
	p.read("examples/ci/gitlab.yml", &jobs)
	p.shell(ExitFailed, strings.Join(jobs["whocan"].Script, "\n"), "CI_MERGE_REQUEST_DIFF_BASE_SHA="+p.git("rev-parse", "HEAD~1"))
	p.wants(&p.stdout, "1 weakened")
}

func TestThePreCommitHook(t *testing.T) {
	p := newPipeline(t)
	var hooks []struct{ Entry string }
	p.read(".pre-commit-hooks.yaml", &hooks)
	if err := os.WriteFile(".git/hooks/pre-commit", []byte("#!/bin/sh\nexec "+hooks[0].Entry+" -C shop\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	const commit = "git -c user.name=test -c user.email=test@example.com commit --all --message Change"
	p.file("shop/orders.py", shopOrders)
	p.shell(0, commit)
	p.file("shop/orders.py", strings.Replace(shopOrders, clerkTest, "", 1))
	p.shell(1, commit)
	p.wants(&p.stdout, "1 weakened")
}
