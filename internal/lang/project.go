package lang

import "github.com/whocan-dev/whocan/internal/ir"

// A Project is the source in the folder of one manifest, less that of the projects below it.
type Project struct {
	Name, File string
	// References are the manifests of the projects that it is built with, as far as their paths could be worked out.
	References []string
	// Imports holds the Import nodes that every one of its files has.
	Imports []*ir.Node
	// Removed holds patterns for the files that are left out of its build.
	Removed []string
	Test    bool
	// Fault says why the manifest could not be read.
	Fault error
}
