package ir

import "strconv"

// The modifiers of languages whose types may be declared in parts, and extended from outside.
const (
	// Partial marks one of the declarations that together make a class.
	Partial Flags = 1 << (28 + iota)
	// Override marks a method that replaces one of a base, and does not merely hide it.
	Override
	// Extension marks a static method that is called as a method of its first parameter.
	Extension
	// Output marks a parameter that the callee fills, and the function that is passed for it and stores what it is given.
	Output
)

// TypeArgument starts the name under which a type is passed to a function. Its position follows, or the name of its parameter.
const TypeArgument = "#type "

// Setter starts the name of the method that runs when a field is stored. The field's name follows.
const Setter = "set_"

// GenericName names a class that has type parameters, in a language where another class may share its plain name.
func GenericName(name string, parameters int) string { return name + "`" + strconv.Itoa(parameters) }
