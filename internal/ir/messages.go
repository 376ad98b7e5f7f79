package ir

// In a language whose objects only answer messages, every statement has a value, and these nodes mean more:
//
//   - A Type is a constant, and an Attr that is not called is a variable of an object or a constant of a class.
//   - A ClassDecl opens its class again if that exists. Its A, if set, is the namespace of the class or, with
//     the flag Static, the one object that it describes. A module has the flag Interface.
//   - A FuncDecl adds a method to the class that is open or, if A is set, to that one object.
//   - A Found tests whether A is defined, an Index takes a part of a value that is assigned to several
//     targets, and the Unary "*" makes a list of any value.
const (
	// BlockArgument names the Keyword that passes a block, and the variable in which a method has it.
	BlockArgument = "&"
	// NamedArguments is the Text of a Mapping that gathers the named arguments of a call. If it is empty, it is not passed.
	NamedArguments = "named"
	// FromMethod is the Text of a Return that leaves the function in which its Lexical block is written.
	FromMethod = "method"
	// FromCall is that of one which leaves the call that the block was given to.
	FromCall = "call"
)
