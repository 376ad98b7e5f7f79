package framework

// The meanings by which queries of stored records are followed, where a model's class makes them.
const (
	// Record names a method of a model or a query that gives one record. One that gives another query is Many.
	Record Word = "record"
	// Account names a model whose records stand for callers: their accounts, sessions or keys.
	Account Word = "account"
	// Wrapping names a library's method that surely runs the block that it is given, and has its value.
	Wrapping Word = "wrapping"
)
