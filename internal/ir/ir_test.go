package ir

import (
	"strings"
	"testing"
)

func TestEveryOpHasAName(t *testing.T) {
	seen := map[string]bool{"": true}
	for op := range Outer + 1 {
		if seen[shape[op].name] {
			t.Errorf("op %d has no name of its own", op)
		}
		seen[shape[op].name] = true
	}
}

func TestValidateAndStringReachIntoDeclarations(t *testing.T) {
	method := &Func{Name: "m", Line: 2, Flags: Damaged, Body: &Node{Op: If, Line: 3, A: &Node{Op: Str, Text: "s"}}}
	class := &Node{Op: ClassDecl, Line: 1, Class: &Class{Name: "C", Methods: []*Func{method}}}
	if got, want := class.String(), `(class C (func m damaged (if "s")))`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	err := Validate(&File{Path: "f", Body: []*Node{class}})
	for _, want := range []string{"f:3: if lacks operand B", "f: str has no line"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
