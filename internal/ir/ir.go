// Package ir is the one small tree that every language is lowered to. It knows
// no parser. Trees are immutable once built, and a node may have several parents.
package ir

// A File is one lowered source file.
type File struct {
	Path string
	// Package is the namespace that the file declares, in languages that have one.
	Package string
	// Body holds the top-level statements, imports and declarations.
	Body []*Node
	// Broken lists the lines at which the parser met a syntax error.
	Broken []int
	// Library is true of a definition's summary of a library, and false of scanned code.
	Library bool
	// Dialect is true of a file in the second language of a program.
	Dialect bool
}

// A Node is an expression or a statement. Its Op says which fields are set.
type Node struct {
	Op      Op
	Line    int32 // One-based.
	Text    string
	A, B, C *Node
	List    []*Node
	Func    *Func
	Class   *Class
}

// An Op is the kind of a Node.
type Op uint8

// Expressions. Any of them may also stand as a statement.
const (
	// Opaque is an expression that is not modelled. Its value is unknown.
	Opaque Op = iota
	// Broken is source that did not parse. It may have held anything, a guard included.
	// Text, if set, says what else it is that cannot be followed.
	Broken
	// Nil is the absent value. Its Text is Null for the second of a language that has two.
	Nil
	// Bool is the literal Text, "true" or "false".
	Bool
	// Num is the literal Text.
	Num
	// Str is the literal Text, with its escapes decoded.
	Str
	// Template is the text of each of List, joined.
	Template
	// Name is the variable, field or type called Text.
	Name
	// This is the receiver of the enclosing method or, with a Text, the instance of the enclosing class that is so named.
	This
	// Super is the receiver, seen from after the enclosing class in its resolution order or, if Text is Own, from that class on.
	Super
	// Attr is the member Text of A.
	Attr
	// Index is A[B].
	Index
	// Slice is A[B:C], where B and C may be nil.
	Slice
	// Call calls A with the arguments in List. Its Text may be Awaited.
	Call
	// New makes an instance of the Type A from List. Class, if set, is an anonymous subclass.
	New
	// Keyword is the argument A, passed under the name Text.
	Keyword
	// Spread stands in a List for the elements of A.
	Spread
	// SpreadMap stands in a List for the entries of A.
	SpreadMap
	// Sequence is a list, tuple, set or array of List.
	Sequence
	// Mapping is a map of List, which holds Pair and SpreadMap nodes.
	Mapping
	// Pair is the key A with the value B.
	Pair
	// Binary is A Text B, for an operator that evaluates both sides. "==" compares
	// values, "is" identities, and "in" tests membership.
	Binary
	// Unary is Text A, for an arithmetic or bitwise operator.
	Unary
	// And is A if A is false, and otherwise B.
	And
	// Or is A if A is true, and otherwise B.
	Or
	// Not is the negated truth of A.
	Not
	// Choose is B if A is true, and otherwise C.
	Choose
	// Lambda is a closure over Func.
	Lambda
	// Collect runs the statement A and gathers what it yields, as a map if Text is "map".
	// If Text is "any" or "all", it gathers the truth of each, and stops at the first that is true or false.
	Collect
	// Yield gives A, or the key A with the value B, to the nearest Collect or generator.
	Yield
	// Assign stores B in the target A, and has that value. Text is the operator of a compound assignment.
	Assign
	// Optional is absent if A is, and otherwise B, in which the variable Text is A.
	Optional
	// Coalesce is A unless that is absent, and otherwise B.
	Coalesce
	// Await is the result of the call A, which may be asynchronous, and raises what that raised.
	Await
	// Default stands for the target A of an assignment, which takes B if the value is absent.
	Default
	// Address points to the target A, and Deref is what the pointer A points to.
	Address
	Deref
	// Found is the Index or Cast A together with whether it succeeded, as a pair.
	Found
	// Constant is A, a member of an enumeration that is called Text.
	Constant
	// Literal is a value of the type A, made from the Pair nodes or elements in List. A is nil if
	// the enclosing Literal gives the type. If Text is "zero", it is the type's zero value.
	Literal
	// Results is A, the result of a call, which has as many parts as List has types.
	Results
	// Cast is A, which must be of the Type B.
	Cast
	// Is tests whether A is of the Type B, and binds it to the variable Text if there is one.
	Is
	// Type is the type written Text, with the type arguments in List. An array of T is "[]" with T in List.
	// A function type is "func" with its parameters in List and its first result in A, and "*" points to the type in List.
	Type
	// MethodRef is the method Text of the value or type A, not yet called.
	MethodRef
)

// Statements.
const (
	// Block runs List in order. If Text is Scoped, the variables that it declares end with it.
	Block Op = iota + MethodRef + 1
	// Declare makes the local variable Text, of the Type B, with the value A. Both may be nil.
	// If C is set, a variable that the scope already has is left as it is.
	Declare
	// If runs B if A is true, and otherwise C, which may be nil.
	If
	// ForEach runs C with the target A bound to each element of B. If Text is "keys", "values"
	// or "pairs", it says what is bound, and each round has variables of its own.
	ForEach
	// While runs B and then C, which may be nil, for as long as A is true. If Text is "endless", only a few rounds run.
	While
	// Breakable runs A, which a Break leaves.
	Breakable
	// Break leaves the nearest loop or Breakable.
	Break
	// Continue starts the nearest loop's next round.
	Continue
	// Return leaves the function with A, which may be nil. If Text is "failure", it may give up with an error.
	Return
	// Throw raises A, or what is being handled if A is nil.
	Throw
	// Try runs A with the Catch nodes in List, then B if nothing was raised, then C in any case.
	Try
	// Catch runs A for the types in List, or for any if it is empty, with the exception bound to Text.
	Catch
	// FuncDecl binds Func to its name.
	FuncDecl
	// ClassDecl binds Class to its name.
	ClassDecl
	// Import binds the name Text to the module A, a Str, or to its member B, a Str.
	// Text is "*" to bind every member, and empty only to run the module. A relative module starts with dots.
	Import
	// Outer makes the name Text refer to a variable of an enclosing scope or, if A is set, stand for the Name A.
	Outer
	// Later runs A once the code that is starting the application has finished, or at once in a request.
	// If Text is "apart", A runs beside the code that follows it, and so decides nothing in a request.
	Later
	// Defer runs the call A when its function ends, with the operands that it has now. B is the Return that a recovered
	// function leaves by. C, if set, is the target that holds the function's results, which B then reads again in any case.
	Defer
	// Unlowered stands for a function's Block until that is needed, as most never are. Text is its source, and Node.Lowered gives the Block.
	Unlowered
)

// Scoped is the Text of a Block that has variables of its own.
const Scoped = "scoped"

// Own is the Text of a Super that passes over subclasses alone.
const Own = "own"

// Null is the Text of the Nil that only code writes, unlike the one that a member has if it was never stored.
const Null = "null"

// Stores starts the name of the function that runs when a member is stored, in a language with prototypes. The member's name follows.
const Stores = "set "

// StaticBlock starts the name of a method that runs once its class is made, in such a language.
const StaticBlock = "#static"

// Exported starts the name of a variable that a module exports under the rest of that name.
const Exported = "@"

// Flags are the modifiers of a declaration.
type Flags uint32

// The modifiers that affect analysis.
const (
	Static Flags = 1 << iota
	Final
	Private
	Abstract
	Interface
	Enum
	Record
	AnnotationType
	Constructor
	Generator
	// Damaged marks a declaration whose header or modifiers hold a syntax error.
	Damaged
	// Async marks a function whose result and exceptions reach only a caller that awaits them.
	Async
	// Lexical marks a function that has no receiver of its own.
	Lexical
	// Getter marks a method that runs when it is read.
	Getter
	// Embedded marks a field whose members count as those of its owner.
	Embedded
	// Generated marks a declaration that the source leaves to the language.
	Generated
	// ListsArguments marks a function that reads all its arguments from the variable "arguments".
	ListsArguments
	// Public marks a declaration that says that any code may use it.
	Public
	// Reference marks a parameter whose last value is stored in its argument, and a function that has one.
	Reference
)

// A Func is a function, method, constructor or lambda.
type Func struct {
	Name string
	// Receiver names the type of a method that is declared apart from it. The first parameter is the instance.
	Receiver string
	Line     int32
	Flags    Flags
	// TypeParams names the type parameters, in a language whose code can ask what they are.
	TypeParams []string
	Params     []*Var
	Result     *Node // The declared Type, or nil.
	Body       *Node // Nil if the function is only declared.
	// Default is the default value of an annotation's element.
	Default *Node
	// Annotations are inert data on the function. Decorators are expressions that
	// are called with it, the outermost first.
	Annotations []*Annotation
	Decorators  []*Node

	// lower is set only in the Func of an Unlowered node, which has nothing else.
	lower func() *Node
}

// Gather tells how a parameter collects arguments.
type Gather uint8

// The ways in which a parameter collects arguments.
const (
	One Gather = iota
	// OnlyNamed takes one argument, by name alone.
	OnlyNamed
	// RestPositional takes the remaining positional arguments as a list.
	RestPositional
	// RestNamed takes the remaining named arguments as a map.
	RestNamed
	// Callback takes the block that a message is sent with.
	Callback
)

// A Var is a parameter or a field.
type Var struct {
	Name        string
	Line        int32
	Flags       Flags
	Gather      Gather
	Type        *Node // Nil if undeclared.
	Value       *Node // The default or initial value, or nil.
	Annotations []*Annotation
	Decorators  []*Node
	// Tag is the text that is attached to a field for libraries to read.
	Tag string
}

// A Class is a class, interface, enum, record or annotation type.
type Class struct {
	Name  string
	Line  int32
	Flags Flags
	Bases []*Node
	// Underlying is the type that a named type is made from, if that has no fields of its own.
	Underlying  *Node
	Annotations []*Annotation
	Decorators  []*Node
	// Fields, Methods and Classes are the members, in languages that declare them.
	// An enum constant is a static field with the Enum flag.
	Fields  []*Var
	Methods []*Func
	Classes []*Class
	// Body holds the statements that run when the class is made: its whole
	// definition in a dynamic language, its static initialisers in a declared one.
	Body []*Node
	// Init holds the statements that run for each new instance, before its constructor.
	Init []*Node
}

// An Annotation is written Name, with Keyword nodes as its arguments.
type Annotation struct {
	Name string
	Line int32
	Args []*Node
	// Source is the annotation as written, on one line.
	Source string
}

// Awaited marks a Call in a language where an asynchronous function does not start unless it is awaited.
const Awaited = "await"
