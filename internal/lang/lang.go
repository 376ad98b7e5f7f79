// Package lang says what a front end must provide. Each language has a package
// below this one, and none of them knows a framework.
package lang

import "github.com/whocan-dev/whocan/internal/ir"

// A Language is one front end.
type Language struct {
	// Name is the language as definitions spell it.
	Name      string
	Extension string
	// Lower turns source into IR. Syntax errors are recorded in the file, which keeps
	// all that could be kept; an error means that nothing could.
	Lower func(path string, text []byte) (*ir.File, error)
	// Skim reads what a file declares from its bytes, without parsing it. It is set
	// in declared languages, whose names are types found by package, and nil in
	// dynamic ones, whose names are bound by running modules.
	Skim func(text []byte) Outline
	// TypeCandidates lists the qualified names that a simple type name may have in
	// a file, in the order of the language's precedence. It goes with Skim.
	TypeCandidates func(file *ir.File, name string) []string
	// ModuleFiles lists the paths, relative to an import root, that may hold a module.
	// It is set in dynamic languages.
	ModuleFiles func(module string) []string
	// Protocol names the members through which the language's own syntax reaches an object.
	Protocol Protocol
}

// Declared reports whether names are resolved from declarations, with overloading
// and an implicit receiver, rather than by running modules.
func (l *Language) Declared() bool { return l.Skim != nil }

// An Outline is what a file declares and mentions, by simple name. It may hold too much.
type Outline struct {
	Package     string
	Types       []string
	Supertypes  []string
	Annotations []string
	// AnnotationTypes are those of Types that are annotations.
	AnnotationTypes []string
}

// Protocol holds the names that a language reserves. An empty name means that it has none.
type Protocol struct {
	// Prelude is the module whose members every file sees.
	Prelude string
	// Main is the method that starts a program.
	Main string
	// Init is the method that initialises an instance, and Call the one that calling it runs.
	Init, Call string
	// GetItem, SetItem and Contains serve indexing and membership.
	GetItem, SetItem, Contains string
	// Missing is the method that supplies attributes that an object or module lacks.
	Missing string
	// Name, Module, File and Class are the attributes that describe a declaration or value.
	Name, Module, File, Class string
	// Accessors are the decorators that add to a property.
	Accessors []string
	// Exports is the variable that lists what a wildcard import binds.
	Exports string
	// MissingKey, MissingAttribute, MissingModule and BadCast are the exceptions for those faults.
	MissingKey, MissingAttribute, MissingModule, BadCast string
	// CatchAll lists the exception types that catch every exception.
	CatchAll []string
	// Operators gives the method that overloads each operator.
	Operators map[string]string
	// Kinds gives the built-in types that stand for a kind of plain value:
	// "string", "number", "bool", "list", "map" or "class".
	Kinds map[string]string
}
