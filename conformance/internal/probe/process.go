// Package probe starts real applications through the launchers in
// conformance/probes, which live outside the scanned folders.
//
// A launcher reads one line that says what to start. It answers with lines of
// tab-separated fields: "route METHOD TEMPLATE", "header USER NAME VALUE" and, last,
// "ready PORT". It exits when its input closes, so it cannot outlive the tests.
package probe

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

// A process is a running launcher.
type process struct {
	cmd     *exec.Cmd
	input   io.Writer
	output  *bufio.Scanner
	logPath string
}

func launch(cmd *exec.Cmd, logPath string) (*process, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stderr = log
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w; conformance/run installs what the tests need", err)
	}
	return &process{cmd: cmd, input: input, output: bufio.NewScanner(output), logPath: logPath}, nil
}

// start sends a line to the launcher and waits until the application listens.
func (p *process) start(line string) (oracle.App, error) {
	if _, err := fmt.Fprintln(p.input, line); err != nil {
		return oracle.App{}, p.failure()
	}
	app := oracle.App{Headers: map[string]http.Header{}}
	for p.output.Scan() {
		switch fields := strings.Split(p.output.Text(), "\t"); {
		case fields[0] == "route" && len(fields) == 3:
			app.Routes = append(app.Routes, oracle.Route{Method: fields[1], Template: fields[2]})
		case fields[0] == "header" && len(fields) == 4:
			setHeader(app, fields[1], fields[2], fields[3])
		case fields[0] == "ready" && len(fields) == 2:
			app.URL = "http://127.0.0.1:" + fields[1]
			return app, nil
		default:
			return oracle.App{}, fmt.Errorf("the launcher printed an unknown line: %q", p.output.Text())
		}
	}
	return oracle.App{}, p.failure()
}

func (p *process) failure() error {
	log, err := os.ReadFile(p.logPath)
	if err != nil {
		return fmt.Errorf("the application did not start: %w", err)
	}
	const shown = 6000
	return fmt.Errorf("the application did not start; %s ends:\n%s", p.logPath, log[max(0, len(log)-shown):])
}

// Stop ends the launcher and waits for it.
func (p *process) Stop() {
	// Neither error matters: the launcher may have ended already, and is killed if not.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func setHeader(app oracle.App, user, name, value string) {
	if app.Headers[user] == nil {
		app.Headers[user] = http.Header{}
	}
	app.Headers[user].Set(name, value)
}
