// Package matrix holds what a scan finds: the endpoints, who can call each, and
// why. It is plain data, shared by the analyser and everything that reports on it.
package matrix

import "github.com/whocan-dev/whocan/internal/access"

// A Result is everything that one scan found. Its lists are in a fixed order.
type Result struct {
	// Name is the name of the scanned folder.
	Name string
	// Checked holds the ID of every definition that was loaded.
	Checked  []string
	Services []Service
	// Endpoints are sorted by service, route and method.
	Endpoints   []Endpoint
	Inert       []InertGuard
	URLRules    []URLRule
	Diagnostics []Diagnostic
}

// A Service is one application that runs on its own, with its own rules.
type Service struct {
	Name     string
	Dir      string // Relative to the scanned folder, with forward slashes.
	Language string
	// Frameworks are the definitions that the service uses, the most specific first.
	Frameworks []Framework
	// Hierarchy is what the configuration says of roles. The requirements of the endpoints already obey it.
	Hierarchy []Inheritance
	// Declared holds the constants that stand beside a role or permission in use, and those too.
	Declared []Declaration
}

// A Framework is a definition that matched, with the advice that it carries.
type Framework struct {
	ID, Name string
	// Advice is empty in definitions that have none to give.
	Advice Advice
}

// Advice is a definition's guidance on route-level authorization.
type Advice struct {
	Design, Implementation, Rationale string
	// Enforcement is for an audit, by topic.
	Enforcement map[string]string
}

// AnyMethod is the Method of an endpoint that treats every HTTP method alike.
const AnyMethod = "ANY"

// An Endpoint is one row of the access matrix.
type Endpoint struct {
	Service string
	Method  string
	// Route is the full path in its longest form, with {name} and {*name}.
	Route   string
	Aliases []string
	// Controller is the class or module that holds the handler, unqualified.
	Controller string
	// Action is the handler's own name. It is empty for a library view that was not seen.
	Action string
	// Handler is the fully qualified name of the handler.
	Handler string
	// Supplied is true of a route that a library supplies.
	Supplied    bool
	Location    Location
	Requirement access.Requirement
	// Explicit is true if the application's own code or settings chose the
	// requirement, and false for a framework default or a route that nothing covers.
	Explicit bool
	// Ownership is true if the handler also compares the caller with the object it serves.
	Ownership bool
	// Guards are the mechanisms that turn some caller away, from the outermost to
	// the innermost. An endpoint that is not protected has none.
	Guards []Guard
	// Evidence is the chain of steps that produced the requirement, in the order they run.
	Evidence []Step
	// OptOuts are the steps at which a declared rule lets every caller through.
	OptOuts []Step
	// Registered is where the route is declared, which may be apart from its handler.
	Registered Location
	// Enforcement is nil unless the scan was for an audit.
	Enforcement *Enforcement
	// Supposition is set if the verdict rests on a model's hypotheses.
	Supposition *Supposition
}

// A Supposition says what an endpoint's verdict takes on a model's word.
type Supposition struct {
	// Claims holds each hypothesis in words.
	Claims []string
	// Scanned is the verdict that the scan gives without them.
	Scanned access.Requirement
}

// A Location is a line of the scanned code. The zero Location stands for none.
type Location struct {
	File string // Relative to the scanned folder, with forward slashes.
	Line int    // One-based; 0 if the whole file is meant.
}

// A Step is one link in the evidence for a verdict.
type Step struct {
	Location Location
	Note     string
}

// GuardType is a mechanism's type, as the specification names them.
type GuardType string

// A URL rule is a TypeFilter; a mixin or permission class is a TypeDecorator.
const (
	TypeAnnotation     GuardType = "annotation"
	TypeMetaAnnotation GuardType = "meta_annotation"
	TypeDecorator      GuardType = "decorator"
	TypeFilter         GuardType = "filter"
	TypeInterceptor    GuardType = "interceptor"
	TypeMiddleware     GuardType = "middleware"
	TypeCustomMethod   GuardType = "custom_method"
)

// CustomFramework is the Framework of a guard that the application wrote itself.
const CustomFramework = "custom"

// A Guard is one use of a mechanism on one endpoint. Type, Pattern and Framework
// together identify the mechanism.
type Guard struct {
	Type GuardType
	// Pattern is the mechanism as source spells it, without its arguments.
	Pattern string
	// Framework is a definition's ID, or CustomFramework.
	Framework   string
	Description string
	// Underlying is what a meta-annotation expands to, or the filter, interceptor or aspect that enforces the guard.
	Underlying string
	// OnClass is true of a guard that is declared for a whole controller.
	OnClass bool
	// Requirement is what this guard demands by itself.
	Requirement access.Requirement
	Location    Location
}

// An InertGuard is a guard that is declared on an endpoint but never runs.
type InertGuard struct {
	Service, Method, Route string
	Pattern                string
	// Reason says why it never runs; guards with one cause share it.
	Reason   string
	Location Location
}

// DiagnosticKind groups diagnostics by what the reader should do about them.
type DiagnosticKind string

// The kinds of diagnostic.
const (
	// Skipped marks a file, or a part of one, that was not analysed.
	Skipped DiagnosticKind = "skipped"
	// Assumed marks a setting or a library whose behaviour was taken for granted.
	Assumed DiagnosticKind = "assumed"
	// Unresolved marks something that the analysis met and could not work out.
	Unresolved DiagnosticKind = "unresolved"
)

// A Diagnostic says what a scan skipped, assumed or could not resolve.
type Diagnostic struct {
	Kind     DiagnosticKind
	Message  string
	Location Location
}
