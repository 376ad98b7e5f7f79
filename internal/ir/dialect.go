package ir

// In a file of a Dialect, a statement may stand as an expression, and these nodes mean more:
//
//   - A bare name may be a member of any receiver around it, or of a class with the flag Generated, which holds what stands at the top of a file.
//   - This is the innermost receiver or, with a Text, the instance of the class that is so named.
//   - A function Type has its receiver in B. A lambda or a local function that has one has the flag Extension.
//   - The argument "value" of an annotation has the arguments that were given no name in its List.
const (
	// Receiver is the variable that holds the receiver of an extension or a lambda.
	Receiver = "this@"
	// Outward starts the Text of a Return that leaves more than its own lambda. The number of further functions follows.
	Outward = "^"
	// Instance is the static field that holds the only instance of a class, which the class's name stands for.
	Instance = "INSTANCE"
)
