package matrix

import "github.com/whocan-dev/whocan/internal/access"

// Enforcement is how one endpoint turns callers away: where, with what records, and with what answers.
type Enforcement struct {
	// Unfollowed says why nothing is known, if the request could not be followed.
	Unfollowed string
	Denials    []Denial
	// Inline lists the tests of the caller that stand in the handler's own body.
	Inline []Location
	// Leak is set if a caller who is turned away can tell whether a resource exists.
	Leak *Leak
	// Unlisted is what a new route with no rule would get beside this one. It is set for protected endpoints.
	Unlisted *Unlisted
}

// A Denial is one way in which a caller is turned away for who they are.
type Denial struct {
	SignedIn bool
	// Location is the test that decides it.
	Location Location
	Answer   Answer
	Records  []Record
	// Unfollowed is true if error handlers that may log it were not followed.
	Unfollowed bool
}

// A Record is what one statement logs.
type Record struct {
	Location Location
	// Inline is true of a statement in the handler's own body.
	Inline bool
	Fields []Field
}

// A Field is one value in a record.
type Field struct {
	// Key is the name that the record gives the value, if any.
	Key string
	// Value is the text of a constant, and otherwise the expression, roughly as the source spells it.
	Value  string
	Origin Origin
}

// An Origin says where the value of a field comes from.
type Origin uint8

// The origins.
const (
	// Untraced is a value that could not be followed.
	Untraced Origin = iota
	Constant
	// Path is a text that holds the path of the request.
	Path
	// FromRequest is a parameter or the body, or a record that one of them selects.
	FromRequest
	// FromHeader is a header, a cookie or an entry of the session.
	FromHeader
	// FromCaller is one attribute of the caller, and WholeCaller all that is known of them.
	FromCaller
	WholeCaller
	// Masked is a value that has been hashed or redacted.
	Masked
)

// An Answer is a response, as far as it is constant. Its Status is 0 if that is not known.
type Answer struct {
	Location Location
	Status   int
	Text     string
}

// A Leak is a pair of answers that one caller can get, by whether the resource exists.
type Leak struct {
	Missing, Denied Answer
}

// Unlisted says who could call a route that has no rule of its own.
type Unlisted struct {
	// Anywhere is for a path that no rule names, and Beside for one below the endpoint's own.
	Anywhere, Beside Default
}

// A Default is what a route with no rule gets.
type Default struct {
	Level access.Level
	// Location is the rule or guard that decides it, if any does.
	Location Location
}
