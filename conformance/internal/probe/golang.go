package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/conformance/internal/mutate"
	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

// launcherModule is the module path of conformance/probes/go.
const launcherModule = "example.com/launcher"

// adapterCalls gives, by framework, the texts in an application that give way to its adapter.
var adapterCalls = map[string]map[string]string{
	"nethttp": {
		"server.ListenAndServe()": "adapter.Serve(server.Handler)",
		"http.NewServeMux":        "adapter.NewServeMux",
		"http.ServeMux":           "adapter.ServeMux",
	},
	"gin":  {"router.Run(": "adapter.Serve(router, "},
	"echo": {"e.Start(": "adapter.Serve(e, "},
	"chi":  {"http.ListenAndServe(": "adapter.Serve("},
	"gorilla": {
		"server.ListenAndServe()": "adapter.Serve(server.Handler)",
		"mux.NewRouter":           "adapter.NewRouter",
	},
	"fiber": {"app.Listen(": "adapter.Serve(app, "},
}

// GoBuild says what goes into one binary. Linking is slow, so many applications share it.
type GoBuild struct {
	// Framework names a folder in Probes.
	Framework string
	// Apps holds Go modules by name. They must have the same requirements.
	Apps map[string]mutate.Files
	// Probes is the folder of the launcher's module.
	Probes string
	// Work is a folder for the copies, the binary and the log. A binary that is up to date is kept.
	Work string
}

// A GoBinary runs Go applications, one after another.
type GoBinary struct {
	launcher *Launcher
}

// NewGoBinary compiles the applications with the launcher, and starts it.
func NewGoBinary(ctx context.Context, build GoBuild) (*GoBinary, error) {
	module, err := build.module()
	if err != nil {
		return nil, err
	}
	sources, binary := filepath.Join(build.Work, "module"), filepath.Join(build.Work, "launcher")
	if err := module.Write(sources); err != nil {
		return nil, err
	}
	compile := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w",
		"-gcflags="+launcherModule+"/...=-N -l -dwarf=false", "-o", binary, ".")
	compile.Dir, compile.Env = sources, append(os.Environ(), "GOWORK=off")
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build in %s: %w\n%s", sources, err, output)
	}
	cmd := exec.CommandContext(ctx, binary)
	cmd.Dir = build.Work
	launcher, err := NewLauncher(cmd, filepath.Join(build.Work, "server.log"))
	if err != nil {
		return nil, err
	}
	return &GoBinary{launcher}, nil
}

// Start stops the previous application, and runs the main function of the named one. Credentials
// holds the headers that a user sends, in which $token, $cookie, $key and $basic are filled in.
func (g *GoBinary) Start(app string, identities []oracle.Identity, credentials map[string]string) (oracle.App, error) {
	return g.launcher.Start(map[string]any{"App": app, "Identities": identities, "Credentials": credentials})
}

// Stop ends the binary and waits for it.
func (g *GoBinary) Stop() { g.launcher.Stop() }

var (
	moduleLine  = regexp.MustCompile(`(?m)^module (\S+)$`)
	packageLine = regexp.MustCompile(`(?m)^package \w+$`)
)

// module joins the launcher, one adapter and the applications, under the applications' requirements.
func (b GoBuild) module() (mutate.Files, error) {
	module, err := mutate.Read(b.Probes)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(module, func(name, _ string) bool { return path.Dir(name) != "launch" && path.Dir(name) != b.Framework })

	var imports, mains strings.Builder
	for i, name := range slices.Sorted(maps.Keys(b.Apps)) {
		app, folder := b.Apps[name], "apps/"+name
		packages, err := adapt(app, b.Framework, launcherModule+"/"+folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for file, text := range packages {
			module[folder+"/"+file] = text
		}
		module["go.mod"] = moduleLine.ReplaceAllString(app["go.mod"], "module "+launcherModule)
		module["go.sum"] = app["go.sum"]
		fmt.Fprintf(&imports, "import app%d %q\n", i, launcherModule+"/"+folder)
		fmt.Fprintf(&mains, "%q: app%d.Main,\n", name, i)
	}
	module["main.go"] = fmt.Sprintf("package main\nimport %q\n%sfunc main() { launch.Run(map[string]func(){\n%s}) }\n",
		launcherModule+"/launch", &imports, &mains)
	return module, nil
}

// adapt turns a module into packages under another import path, whose Main calls the adapter and does not listen.
// Every line keeps its number.
func adapt(app mutate.Files, framework, importPath string) (mutate.Files, error) {
	declared := moduleLine.FindStringSubmatch(app["go.mod"])
	if declared == nil {
		return nil, errors.New("it has no go.mod that names a module")
	}
	relocate := strings.NewReplacer(`"`+declared[1]+"/", `"`+importPath+"/",
		"package main\n", "package app\n", "func main()", "func Main()")
	packages, listens := mutate.Files{}, false
	for name, text := range app {
		if path.Ext(name) != ".go" {
			continue
		}
		text = relocate.Replace(text)
		adapted := text
		for call, replacement := range adapterCalls[framework] {
			adapted = strings.ReplaceAll(adapted, call, replacement)
		}
		if adapted != text {
			adapted = packageLine.ReplaceAllString(adapted, fmt.Sprintf("$0; import %q", launcherModule+"/"+framework))
		}
		listens = listens || strings.Contains(adapted, "adapter.Serve(")
		packages[name] = adapted
	}
	if !listens {
		return nil, fmt.Errorf("it does not listen in the way that is known for %s: %q", framework, slices.Sorted(maps.Keys(adapterCalls[framework])))
	}
	return packages, nil
}
