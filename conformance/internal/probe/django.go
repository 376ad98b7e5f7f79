package probe

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

// DjangoBuild says what is needed to run a Django project.
type DjangoBuild struct {
	// Python is an interpreter that has the project's requirements.
	Python string
	// Launcher is the path of serve.py.
	Launcher string
	// Project is the folder that holds manage.py.
	Project string
	// Env adds to the environment, and must name DJANGO_SETTINGS_MODULE.
	Env map[string]string
	// Work is a folder for the log.
	Work string
}

// A Django runs one Django project.
type Django struct {
	*Launcher
}

// NewDjango starts the launcher.
func NewDjango(ctx context.Context, build DjangoBuild) (*Django, error) {
	cmd := exec.CommandContext(ctx, build.Python, "-B", build.Launcher)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+build.Project)
	for key, value := range build.Env {
		cmd.Env = append(cmd.Env, key+"="+value)
	}
	launcher, err := NewLauncher(cmd, filepath.Join(build.Work, "server.log"))
	if err != nil {
		return nil, err
	}
	return &Django{launcher}, nil
}

// Start creates a user and a session for each identity, and serves the project.
func (d *Django) Start(identities []oracle.Identity) (oracle.App, error) {
	return d.Launcher.Start(identities)
}
