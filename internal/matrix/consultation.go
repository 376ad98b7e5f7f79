package matrix

// A Consultation is the record of what a model was asked in one scan, and what came of it.
type Consultation struct {
	Provider, Model string
	// The tokens of every exchange, whether it was sent or found in the cache.
	InputTokens, OutputTokens, Budget int
	Investigations                    []Investigation
	// Recommendation is nil if the rule-based one stands, and Fallback then says why.
	Recommendation *Recommendation
	Fallback       string
}

// An Investigation is one conversation in search of mechanisms.
type Investigation struct {
	// Kind is "custom" or "admin".
	Kind string
	Ran  bool
	// Reason says why it ran or did not, and Ending why it stopped.
	Reason, Ending string
	// Finished is true if the model ended it, and not a limit or a fault.
	Finished   bool
	Turns      int
	Confidence float64
	Proposals  []Proposal
}

// A Proposal is a model's hypothesis with the outcome of its test.
type Proposal struct {
	// Type, Name and Description are the model's own words.
	Type, Name, Description string
	Outcome                 Outcome
	// Reason says what the test showed.
	Reason string
	// Endpoints are those for which it counts, as "GET /path".
	Endpoints []string
}

// An Outcome is what became of a Proposal.
type Outcome string

// Only an Accepted proposal changes a verdict. A Known one names what the scan found by itself.
const (
	Accepted Outcome = "accepted"
	Known    Outcome = "known"
	Rejected Outcome = "rejected"
)

// A Recommendation is advice that a model wrote.
type Recommendation struct {
	Title, Summary                    string
	Design, Implementation, Rationale string
}
