package scan

// Options say what to scan and what to assume.
type Options struct {
	// Dir is the folder to scan.
	Dir string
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
