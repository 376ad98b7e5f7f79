package framework

import "slices"

// A Hypothesis is a model's claim about one name. A definition that holds one changes
// nothing by itself: the hypothesis package tests it again in every scan.
type Hypothesis struct {
	// Name is a library's symbol, as a scan spells it, or the name of a header, cookie or entry of the session.
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Demands is what a library's symbol asks of the caller, beyond signing in.
	Demands Demand `json:"demands,omitempty"`
	// Grant is the role or permission, if the symbol's name holds it. Otherwise each use gives it as an argument.
	Grant string `json:"grant,omitempty"`
	// All is true if a caller needs every role or permission that a use names, and false if any will do.
	All bool `json:"all,omitempty"`
	// Endpoints are the only ones for which it may count.
	Endpoints []HypothesisEndpoint `json:"endpoints"`
}

// A HypothesisEndpoint names one row of the matrix.
type HypothesisEndpoint struct {
	// Service is empty if the scan found only one.
	Service string `json:"service,omitempty"`
	Method  string `json:"method"`
	Route   string `json:"route"`
}

// An Effect is what a Hypothesis says that a name does.
type Effect string

// The first three summarise a library. The others say where the application's own code finds the caller.
const (
	// Rejects is said of a wrapper or a call that turns callers away.
	Rejects Effect = "rejects"
	// Answers is said of a call that tells whether the caller may go on.
	Answers Effect = "answers"
	// Identifies is said of a call that gives the signed-in user, or nothing.
	Identifies Effect = "identifies"
	// IsCredential is said of a header, cookie or parameter that carries a credential.
	IsCredential Effect = "credential"
	// IsSessionUser is said of an entry of the session that holds the signed-in user.
	IsSessionUser Effect = "session_user"
)

// OfLibrary reports whether the effect is that of code which cannot be seen.
func (e Effect) OfLibrary() bool { return e == Rejects || e == Answers || e == Identifies }

// A Demand is a kind of grant. The empty one asks only for signing in.
type Demand string

// The kinds of grant.
const (
	DemandsRole       Demand = "role"
	DemandsPermission Demand = "permission"
)

// Supposed returns the hypothesis about a library's symbol that the scan in hand takes to be true, or nil.
func (p *Profile) Supposed(symbol string) *Hypothesis {
	for _, d := range p.Definitions {
		if i := slices.IndexFunc(d.Supposed, func(h Hypothesis) bool { return h.Name == symbol }); i >= 0 {
			return &d.Supposed[i]
		}
	}
	return nil
}
