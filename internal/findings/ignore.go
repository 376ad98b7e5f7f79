package findings

import (
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Source is where an Ignore is written, spelt as in reports.
type Source string

// The sources.
const (
	FromComment  Source = "comment"
	FromConfig   Source = "config"
	FromBaseline Source = "baseline"
)

// An Ignore is a person's decision that a finding need not be shown.
type Ignore struct {
	Source Source
	// Rule is the ID of the rule that it silences.
	Rule string
	// Target, Service and Fingerprint narrow what it hides. Each may be empty.
	Target      assess.Target
	Service     string
	Fingerprint string
	// Reason may be empty only in a baseline.
	Reason string
	// Location is the comment or the entry itself.
	Location matrix.Location
}

// Suppressed is a finding that an Ignore hides. If the Ignore covers only some
// endpoints of a finding, Endpoints holds those, and the rest stay active.
type Suppressed struct {
	Finding
	By Ignore
}

// A StaleIgnore hides nothing.
type StaleIgnore struct {
	Ignore
	// Message says why, and what to do about it.
	Message string
}
