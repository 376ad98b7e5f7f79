package probe

import (
	"encoding/json"
	"os/exec"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

// Serve runs a launcher of one application, which reads the identities as one line of JSON.
// Its standard error goes to logPath. If there is no error, the caller must call stop.
func Serve(cmd *exec.Cmd, logPath string, identities []oracle.Identity) (app oracle.App, stop func(), err error) {
	launcher, err := NewLauncher(cmd, logPath)
	if err != nil {
		return oracle.App{}, nil, err
	}
	if app, err = launcher.Start(identities); err != nil {
		launcher.Stop()
		return oracle.App{}, nil, err
	}
	return app, launcher.Stop, nil
}

// A Launcher is a running launcher that reads JSON. It may serve several applications in turn.
type Launcher struct {
	*process
}

// NewLauncher starts cmd, and sends its standard error to logPath.
func NewLauncher(cmd *exec.Cmd, logPath string) (*Launcher, error) {
	p, err := launch(cmd, logPath)
	if err != nil {
		return nil, err
	}
	return &Launcher{p}, nil
}

// Start sends a request as one line of JSON, and waits until the application listens.
func (l *Launcher) Start(request any) (oracle.App, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return oracle.App{}, err
	}
	return l.start(string(line))
}
