package scan

import (
	"errors"

	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// ErrNoFramework is the cause of the InputError for a folder that holds no application of a known kind.
var ErrNoFramework = errors.New("no known framework was found")

// Options say what to scan and what to assume.
type Options struct {
	// Dir is the folder to scan.
	Dir string
	// Tree, if not nil, is scanned instead.
	Tree *source.Tree
	// Shared, if not nil, spares this scan from parsing what another has.
	Shared *program.Shared
	// Frameworks are folders of definitions that add to or override the built-in ones.
	Frameworks []string
	// Set overrides the application's settings and environment variables.
	Set map[string]string
	// Audit also has each endpoint's Enforcement worked out.
	Audit bool
	// Progress, if not nil, is told how far a long scan has come.
	Progress func(stage string, done, total int)
}

// An InputError is a fault in what the user gave: a missing folder, an invalid
// definition, a folder with no known framework. Any other error from Run means
// that the scan could not finish.
type InputError struct {
	Err error
}

func (e *InputError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }
