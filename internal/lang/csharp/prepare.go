package csharp

import (
	"bytes"
	"go/ast"
	"go/parser"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang/syntax"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// This file rewrites source into what the grammar can read. Every line stays where it was.

var (
	directive = lazyregexp.New(`^#\s*(\w*)\s*([^/\n]*)`)
	// releaseSymbol matches what a release build for a current runtime defines.
	releaseSymbol = lazyregexp.New(`^(true|RELEASE|TRACE|NET|NETCOREAPP|NET(COREAPP\d_\d|\d+_\d)_OR_GREATER)$`)
)

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// preprocess blanks the directives, and the code that a release build leaves out.
func preprocess(text []byte) []byte {
	if !bytes.ContainsRune(text, '#') {
		return text
	}
	text = slices.Clone(text)
	type section struct{ active, taken bool }
	stack, defined := []section{{true, true}}, map[string]bool{}
	for i := 0; i < len(text); {
		top, length := &stack[len(stack)-1], 1
		switch {
		case text[i] <= ' ':
		case text[i] == '#':
			length = through(text[i:], 1, "\n")
			parts := directive().FindSubmatch(text[i : i+length])
			switch word, rest := string(parts[1]), strings.TrimSpace(string(parts[2])); {
			case word == "if":
				active := top.active && holds(rest, defined)
				stack = append(stack, section{active, active || !top.active})
			case word == "define" && top.active, word == "undef" && top.active:
				defined[rest] = word == "define"
			case len(stack) == 1:
			case word == "elif", word == "else":
				top.active = !top.taken && (word == "else" || holds(rest, defined))
				top.taken = top.taken || top.active
			case word == "endif":
				stack = stack[:len(stack)-1]
			}
			blank(text[i : i+length])
		case top.active:
			length, _ = measure(text[i:], 0)
		default:
			length = through(text[i:], 0, "\n")
			blank(text[i : i+length])
		}
		i += length
	}
	return text
}

// holds evaluates the condition of a directive, which is written as Go writes one.
func holds(condition string, defined map[string]bool) bool {
	var value func(ast.Expr) bool
	value = func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.Ident:
			is, said := defined[e.Name]
			return is || !said && releaseSymbol().MatchString(e.Name)
		case *ast.ParenExpr:
			return value(e.X)
		case *ast.UnaryExpr:
			return !value(e.X)
		case *ast.BinaryExpr:
			a, b := value(e.X), value(e.Y)
			return map[string]bool{"&&": a && b, "||": a || b, "==": a == b, "!=": a != b}[e.Op.String()]
		}
		return false
	}
	parsed, err := parser.ParseExpr(condition)
	return err == nil && value(parsed)
}

// extensionBlock names the class that stands for a block of extension members.
const extensionBlock = "__extension"

// modernise writes collection expressions as arrays and extension blocks as classes, gives every
// type a body, and rewrites what the grammar would group wrongly.
func modernise(text []byte) []byte {
	all, release := listTokens(text)
	defer release()
	closing, edits := partners(all), map[int]string{}
	for i := range len(all) - 1 {
		switch t, before := all[i], all[max(i-1, 0)]; {
		case t.is("[") && i > 0 && closing[i] > 0 && closing[i] < len(all)-1 && startsValue(all[:i], t) && bytes.ContainsAny(all[closing[i]+1].text[:1], ";,)]}:."):
			edits[i], edits[closing[i]] = " new[]{", "}"
		case t.is("extension") && (all[i+1].is("(") || all[i+1].is("<")) && (before.is("{") || before.is("}") || before.is(";")):
			edits[i] = "class " + extensionBlock
		case t.is("class") || t.is("struct") || t.is("interface"):
			if end := i + slices.IndexFunc(all[i:], func(t token) bool { return t.is("{") || t.is(";") }); end > i && all[end].is(";") && declaresType(before, t) {
				edits[end] = "{}"
			}
		default:
			regroup(all, closing, i, edits)
		}
	}
	return edited(text, all, edits)
}

// edited puts new text in place of the tokens at some positions.
func edited(text []byte, all []token, edits map[int]string) []byte {
	if len(edits) == 0 {
		return text
	}
	var rewritten []byte
	done := 0
	for i, t := range all {
		if edit, ok := edits[i]; ok {
			rewritten, done = append(append(rewritten, text[done:t.start]...), edit...), t.end()
		}
	}
	return append(rewritten, text[done:]...)
}

// startsValue reports whether an expression may start at a token.
func startsValue(before []token, t token) bool {
	switch last := before[len(before)-1]; {
	case last.is("?"):
		return last.end() < t.start || len(before) > 1 && before[len(before)-2].is("?")
	case last.is(">"):
		return len(before) > 1 && before[len(before)-2].is("=")
	default:
		return last.is("return") || last.is("in") || len(last.text) == 1 && bytes.ContainsAny(last.text, "=(,:{[")
	}
}

// brokenName stands in for a body that did not parse.
const brokenName = "__broken"

// withoutBrokenBodies replaces the body of each method that does not parse by itself, and lists the lines of the errors.
func withoutBrokenBodies(text []byte) (repaired []byte, lines []int) {
	all, release := listTokens(text)
	defer release()
	closing, done, opensType := partners(all), 0, false
	for i := 1; i < len(all); i++ {
		switch t := all[i]; {
		case t.is("namespace") || declaresType(all[i-1], t):
			opensType = true
		case t.is(";"), t.is("{") && opensType:
			opensType = false
		case t.is("{") && closing[i] > 0 && all[i-1].is(")"):
			body := text[t.start:all[closing[i]].end()]
			var faults []int
			err := syntax.CSharp().Parse(slices.Concat([]byte("class C { void M() "), body, []byte("}")), func(root syntax.Node) { faults = root.ErrorLines() })
			if i = closing[i]; err == nil && len(faults) > 0 {
				lines = append(lines, bytes.Count(text[:t.start], []byte("\n"))+faults[0])
				repaired = append(append(repaired, text[done:t.start]...), "{"+brokenName+"();"+strings.Repeat("\n", bytes.Count(body, []byte("\n")))+"}"...)
				done = all[i].end()
			}
		}
	}
	return append(repaired, text[done:]...), lines
}
