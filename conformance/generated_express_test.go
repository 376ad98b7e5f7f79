//go:build conformance

package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/expressgen"
	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
	"github.com/whocan-dev/whocan/internal/scan"
)

// TestGeneratedExpress runs each generated application in turn, all in one Node process.
func TestGeneratedExpress(t *testing.T) {
	t.Parallel()
	identities := []oracle.Identity{
		{Name: "anonymous"},
		user("member", "", ""),
		user("admin", expressgen.Admin, ""),
		user("editor", expressgen.Editor, ""),
		user("admin-editor", expressgen.Admin+" "+expressgen.Editor, ""),
	}
	root := cached(t, "generated-express")
	cmd := exec.CommandContext(t.Context(), "node", local(t, "probes", "node", "express-generated.js"))
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "NODE_PATH="+cached(t, "node", "express", "node_modules"))
	// Node starts when it is first needed, since a comparison alone needs none.
	sharedNode := sync.OnceValues(func() (*probe.Launcher, error) {
		node, err := probe.NewLauncher(cmd, filepath.Join(root, "server.log"))
		if err == nil {
			t.Cleanup(node.Stop)
		}
		return node, err
	})

	for _, seed := range seeds(t) {
		name, started := fmt.Sprint("seed-", seed), true
		t.Run(name, func(t *testing.T) {
			generated, dir := expressgen.Generate(seed), filepath.Join(root, name)
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the application of seed %d (CONFORMANCE_SEEDS=%[1]d runs it alone):\n%s", seed, generated)
				}
			})
			must(t, mutate.Files(generated.Files()).Write(dir))
			check(t, scan.Options{Dir: dir}, func(string) oracle.Observation {
				started = false
				node, err := sharedNode()
				must(t, err)
				app, err := node.Start(map[string]any{"Folder": dir, "Identities": identities})
				must(t, err)
				started = true
				observed, err := oracle.Observe(t.Context(), app, identities, oracle.ByName(nil))
				must(t, err)
				return observed
			})
		})
		if !started {
			t.Fatalf("Node ended at seed %d, so the later seeds were not tried", seed)
		}
	}
}
