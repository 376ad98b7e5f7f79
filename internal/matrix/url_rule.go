package matrix

import "github.com/whocan-dev/whocan/internal/access"

// A URLRule is one pattern in a table of rules that stands apart from the routes.
// A service's rules are listed in the order in which they are tried.
type URLRule struct {
	Service string
	// Method is AnyMethod if the rule names none.
	Method string
	// Pattern is the path as the rule writes it, with * and **. Context is what the server takes off a route before it is matched.
	Pattern, Context string
	// Within holds the patterns of the requests that the rule's table is asked about. It is empty if that is all of them.
	Within []string
	// Ordered is true if the first rule that matches decides, and false if the most specific does or the order is not known.
	Ordered     bool
	Requirement access.Requirement
	Location    Location
}
