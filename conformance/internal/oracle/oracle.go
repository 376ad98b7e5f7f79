// Package oracle asks a running application who can call each of its routes, and
// compares the answers with a scan. The two steps share only an Observation.
package oracle

import "github.com/whocan-dev/whocan/internal/access"

// An Identity is a caller whom both the application and the scan are asked about.
type Identity struct {
	Name string
	access.Caller
	// Superuser is true of a caller who holds every permission that can be named.
	Superuser bool `json:",omitempty"`
}

// An Observation is what a running application did.
type Observation struct {
	Identities []Identity
	// Rows are sorted by route and method.
	Rows []Row
}

// A Row is one HTTP method of one route.
type Row struct {
	Method string
	// Route is spelt as in a scan, with {name} and {*name}.
	Route string
	// Admitted gives, for each identity whose request was served, a path that showed it.
	Admitted map[string]string
}
