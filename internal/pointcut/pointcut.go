// Package pointcut matches AspectJ's pointcut expressions against the execution of a method.
package pointcut

import (
	"slices"
	"strings"
)

// An Answer is the result of a match. They are ordered, so that "and" is the least and "or" the greatest.
type Answer int8

// The answers. Maybe is that of an expression which cannot be read, or which only a running program decides.
const (
	No Answer = iota
	Maybe
	Yes
)

func answer(b bool) Answer {
	if b {
		return Yes
	}
	return No
}

// A Type is a class or interface. All names are qualified.
type Type struct {
	Name string
	// Supertypes holds every type that it derives from.
	Supertypes  []string
	Annotations []string
}

// An Execution is a method that runs on an instance.
type Execution struct {
	// Target is the class of the instance, and Component the name that its container gives it.
	Target    Type
	Component string
	// Declaring starts with the type whose code runs, and goes on with those whose method it overrides.
	Declaring   []Type
	Name        string
	Public      bool
	Annotations []string
	// Result and Parameters are called only if a pattern asks about them.
	Result     func() Type
	Parameters func() []Type
}

// A Scope resolves the names in one expression.
type Scope interface {
	// Type gives the qualified name of a type as it is written, or of a variable's type.
	Type(name string) string
	// Pointcut gives the expression that a name stands for, with its own Scope, or a nil Scope.
	Pointcut(name string) (string, Scope)
}

// A Result says whether an expression matches, and by which annotations.
type Result struct {
	Answer Answer
	// Markers are the types of annotation whose presence made it match.
	Markers []string
}

// and joins two results. One that does not match has no markers.
func (r Result) and(other Result) Result {
	if r.Answer == No || other.Answer == No {
		return Result{}
	}
	return Result{min(r.Answer, other.Answer), slices.Concat(r.Markers, other.Markers)}
}

func (r Result) or(other Result) Result {
	return Result{max(r.Answer, other.Answer), slices.Concat(r.Markers, other.Markers)}
}

// maxDepth bounds the nesting of parentheses and names, which may refer to themselves.
const maxDepth = 32

// Match accepts any text.
func Match(expression string, scope Scope, e *Execution) Result {
	return matcher{scope: scope, e: e}.expression(expression)
}

type matcher struct {
	scope Scope
	e     *Execution
	depth int
}

func (m matcher) expression(text string) Result {
	if m.depth++; m.depth > maxDepth {
		return Result{Answer: Maybe}
	}
	if parts := split(text, "||", " or ", " OR "); len(parts) > 1 {
		return m.combine(parts, No, Result.or)
	}
	if parts := split(text, "&&", " and ", " AND "); len(parts) > 1 {
		return m.combine(parts, Yes, Result.and)
	}
	text = strings.TrimSpace(text)
	for _, negation := range []string{"!", "not "} {
		if rest, ok := strings.CutPrefix(text, negation); ok {
			return Result{Answer: Yes - m.expression(rest).Answer}
		}
	}
	name, rest, opened := strings.Cut(text, "(")
	body, closed := strings.CutSuffix(rest, ")")
	if !opened || !closed {
		return Result{Answer: Maybe}
	}
	return m.designator(strings.TrimSpace(name), strings.TrimSpace(body))
}

func (m matcher) combine(parts []string, start Answer, join func(a, b Result) Result) Result {
	result := Result{Answer: start}
	for _, part := range parts {
		result = join(result, m.expression(part))
	}
	return result
}

func (m matcher) designator(name, body string) Result {
	switch e := m.e; name {
	case "":
		return m.expression(body)
	case "execution":
		return m.signature(body)
	case "within":
		return m.types(body, e.Declaring[0])
	case "@annotation":
		return m.marked(body, e.Annotations)
	case "@within":
		return m.marked(body, e.Declaring[0].Annotations)
	case "@target":
		return m.marked(body, e.Target.Annotations)
	case "this", "target":
		return Result{Answer: answer(m.instance(body, e.Target))}
	case "bean":
		return Result{Answer: answer(wildcard(body, e.Component, ".*"))}
	case "args":
		return Result{Answer: parameters(split(body, ","), e.Parameters, m.argument)}
	}
	text, scope := m.scope.Pointcut(name)
	if scope == nil {
		return Result{Answer: Maybe}
	}
	m.scope = scope
	return m.expression(text)
}

func (m matcher) marked(name string, annotations []string) Result {
	if qualified := m.scope.Type(name); slices.Contains(annotations, qualified) {
		return Result{Yes, []string{qualified}}
	}
	return Result{}
}

// root is the type that every class derives from.
const root = "java.lang.Object"

func (m matcher) instance(name string, t Type) bool {
	qualified := m.scope.Type(name)
	return qualified == root || qualified == t.Name || slices.Contains(t.Supertypes, qualified)
}

// argument matches by the class of the value that is passed, which may derive from the parameter's.
func (m matcher) argument(name string, t Type) Answer {
	if name == "*" || m.instance(name, t) {
		return Yes
	}
	if t.Name == root {
		return Maybe
	}
	return No
}

// split parts a text at each of the separators that stands outside parentheses.
func split(text string, separators ...string) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		at := slices.IndexFunc(separators, func(s string) bool { return strings.HasPrefix(text[i:], s) })
		if depth == 0 && at >= 0 {
			parts, start = append(parts, text[start:i]), i+len(separators[at])
			i = start - 1
		}
	}
	parts = append(parts, text[start:])
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
