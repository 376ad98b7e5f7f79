// Package lang says what a front end must provide. Each language has a package
// below this one, and none of them knows a framework.
package lang

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/ir"
)

// A Language is one front end.
type Language struct {
	// Name is the language as definitions spell it.
	Name      string
	Extension string
	// Claims, if set, says which files are source, in a language that has more than one Extension or none for tests.
	Claims func(path string) bool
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
	// Projects reads the manifests of a declared language that has its own.
	Projects func(tree Tree) []*Project
	// Dialect, if set, is another language that is built with this one.
	Dialect *Dialect
	// Declares reads the qualified names of a file's classes and functions from its bytes. It is set in
	// a dynamic language where any file can use any of them, and Manifest then marks the root of a project.
	Declares func(text []byte) []string
	Manifest string
	// Comments is a regular expression that finds strings and comments from the left. Its group holds a comment.
	Comments string
	// SummaryHead stands before the first line of a summary, which several definitions may add to.
	SummaryHead string
	// Link reads a tree's manifests, in a language whose imports name files or folders by them.
	Link func(tree Tree) Linker
	// Supplied reads a tree's manifests, and gives a test of whether they account for a module that is not in it.
	// It is set in languages whose code may well import a module that only a deployment has.
	Supplied func(tree Tree) func(module string) bool
	// Protocol names the members through which the language's own syntax reaches an object.
	Protocol Protocol
}

// A Dialect shares the types and the definitions of a declared language. Its model is Extensible.
type Dialect struct {
	Extension string
	Lower     func(path string, text []byte) (*ir.File, error)
	Skim      func(path string, text []byte) Outline
}

// InDialect reports whether a file is written in the language's dialect.
func (l *Language) InDialect(path string) bool {
	return l.Dialect != nil && strings.HasSuffix(path, l.Dialect.Extension)
}

// LowerFile lowers a file of the language or its dialect.
func (l *Language) LowerFile(path string, text []byte) (*ir.File, error) {
	if l.InDialect(path) {
		return l.Dialect.Lower(path, text)
	}
	return l.Lower(path, text)
}

// SkimFile skims a file of the language or its dialect.
func (l *Language) SkimFile(path string, text []byte) Outline {
	if l.InDialect(path) {
		return l.Dialect.Skim(path, text)
	}
	return l.Skim(text)
}

// SlashComments is the Comments of a language that writes them as C does.
const SlashComments = `(//[^\n]*|/\*(?s:.*?)\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`"

// Declared reports whether names are resolved from declarations, with overloading
// and an implicit receiver, rather than by running modules.
func (l *Language) Declared() bool { return l.Skim != nil }

// Owns reports whether a file is source in the language.
func (l *Language) Owns(path string) bool {
	if l.Claims != nil {
		return l.Claims(path)
	}
	return strings.HasSuffix(path, l.Extension) || l.InDialect(path)
}

// LowerSummary lowers a definition's summary of a module.
func (l *Language) LowerSummary(name, source string, inDialect bool) (*ir.File, error) {
	if inDialect && l.Dialect != nil {
		return l.Dialect.Lower(name, []byte(source))
	}
	return l.Lower(name, []byte(l.SummaryHead+source))
}

// SkimSummary skims one.
func (l *Language) SkimSummary(name, source string, inDialect bool) Outline {
	if inDialect && l.Dialect != nil {
		return l.Dialect.Skim(name, []byte(source))
	}
	return l.Skim([]byte(source))
}

// A Tree is the files of a scanned folder.
type Tree interface {
	Has(file string) bool
	Under(dir string) []string
	Read(file string) ([]byte, error)
}

// A Linker follows a language's rules for projects and imports.
type Linker interface {
	// Resolve lists the files of the module that a file imports. If there are none, library
	// names the module as definitions do, or is empty if it should have been in the tree.
	Resolve(from, module string) (files []string, library string)
	// Root is the folder of the project that a file belongs to.
	Root(file string) string
	// Entries lists the files that a project may be started by, the likeliest first.
	Entries(root string) []string
}

// A Model is the way in which a language's values have members.
type Model uint8

// The models.
const (
	// Classes is that of languages whose every object has a class.
	Classes Model = iota
	// Prototypes has bare records, an implicit receiver, and no fault for a member that is absent.
	Prototypes
	// Structs has typed fields with zero values, pointers, and errors that are returned.
	Structs
	// Messages has objects that only answer calls, classes that stay open, and constants that are loaded by name.
	Messages
	// Extensible is Classes with properties, optional parameters, extension methods and types that are declared in parts.
	Extensible
)

// An Outline is what a file declares and mentions, by simple name. It may hold too much.
type Outline struct {
	Package     string
	Types       []string
	Supertypes  []string
	Annotations []string
	// AnnotationTypes are those of Types that are annotations.
	AnnotationTypes []string
	// Extensions names the methods that are called apart from their class, and Imports holds those that the file makes for every other.
	Extensions []string
	Imports    []*ir.Node
}

// Protocol holds the names that a language reserves. An empty name means that it has none.
type Protocol struct {
	Model Model
	// Prelude is the module whose members every file sees.
	Prelude string
	// Main is the method that starts a program, or the name that the module which does so goes by.
	Main string
	// Start is the name of the functions that run when their module is loaded.
	Start string
	// Init is the method that initialises an instance, and Call the one that calling it runs.
	Init, Call string
	// GetItem, SetItem and Contains serve indexing and membership.
	GetItem, SetItem, Contains string
	// Truth, Length and Equals are the methods by which an object answers those questions, and Declined is what Equals gives if it cannot.
	Truth, Length, Equals, Declined string
	// True and False are those values as text, where that is not in lower case. NumericBools is true if they equal 1 and 0.
	True, False  string
	NumericBools bool
	// Missing is the method that supplies attributes that an object or module lacks.
	Missing string
	// Sigil starts the name of every variable and field, in a language that has one, and Separator parts a qualified name there.
	Sigil, Separator string
	// MissingField, MissingMethod and MissingStatic are the methods that then stand in for members that a class lacks.
	MissingField, MissingMethod, MissingStatic string
	// Loose is true if lists and maps are one type that is copied on assignment, and equality converts between types.
	Loose bool
	// Inherited is the method by which a class hears of a new subclass.
	Inherited string
	// Name, Module, File, Folder and Class are the attributes that describe a declaration or value.
	Name, Module, File, Folder, Class string
	// Accessors are the decorators that add to a property.
	Accessors []string
	// Exports is the variable that lists what a wildcard import binds.
	Exports string
	// MissingKey, MissingAttribute, MissingModule and BadCast are the exceptions for those faults.
	MissingKey, MissingAttribute, MissingModule, BadCast string
	// CatchAll lists the exception types that catch every exception.
	CatchAll []string
	// Reflection is the class whose static methods stand for those of any class, which is their first argument.
	Reflection string
	// Operators gives the method that overloads each operator.
	Operators map[string]string
	// Kinds gives the built-in types that stand for a kind of plain value:
	// "string", "number", "bool", "list", "map" or "class".
	Kinds map[string]string
	// Abstract gives, by qualified name, the standard types that values belong to without deriving from them.
	Abstract map[string]AbstractType
}

// An AbstractType takes in some kinds of plain value, and the objects that have Method if that is set.
type AbstractType struct {
	Kinds  []string
	Method string
}
