package urlpath

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// fillers are tried in turn as a variable's value. They are unlike any real path,
// so that a rule matches one only if it matches the variable's values in general.
var fillers = []string{"Zq7~x", "Zq7-x", "Zq7x", "zq7x", "zqx", "8675309", "0f8fad5b-d9cb-469f-a165-70867728950e"}

// maxSamples bounds the values that are listed for one variable.
const maxSamples = 32

// Example returns a typical path of the pattern.
func (p Pattern) Example() string {
	return p.print(func(s segment, v part) string {
		if deep := strings.Repeat(fillers[0]+"/", 2) + fillers[0]; s.rest && v.accepts(deep) {
			return deep
		}
		return v.example()
	})
}

func (v part) example() string { return v.examples()[0] }

// examples gives one filler if the variable takes one, and otherwise its alternatives.
func (v part) examples() []string {
	if i := slices.IndexFunc(fillers, v.accepts); i >= 0 {
		return fillers[i : i+1]
	}
	if re, err := syntax.Parse(v.constraint, syntax.Perl); err == nil {
		if values := slices.DeleteFunc(samples(re), func(value string) bool { return value == "" }); len(values) > 0 {
			return values
		}
	}
	return fillers[:1]
}

// samples writes a text for each way through a regular expression.
func samples(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpCharClass:
		return classSamples(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"z"}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar, syntax.OpQuest, syntax.OpRepeat:
		for _, text := range samples(re.Sub[0]) {
			texts = append(texts, strings.Repeat(text, max(re.Min, 1)))
		}
		if re.Op == syntax.OpQuest {
			texts = append(texts, "")
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			texts = append(texts, samples(sub)...)
		}
	default:
		texts = []string{""}
		for _, sub := range re.Sub {
			heads, tails := texts[:min(len(texts), maxSamples)], samples(sub)
			texts = nil
			for _, head := range heads {
				for _, tail := range tails {
					texts = append(texts, head+tail)
				}
			}
		}
	}
	return texts[:min(len(texts), maxSamples)]
}

// classSamples lists the members of a small class, and one member of a large one.
func classSamples(ranges []rune) (texts []string) {
	const small = 6
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1] && len(texts) <= small; r++ {
			texts = append(texts, string(r))
		}
	}
	if len(texts) <= small {
		return texts
	}
	class := syntax.Inst{Rune: ranges}
	if i := slices.IndexFunc(plainRunes, class.MatchRune); i >= 0 {
		return []string{string(plainRunes[i])}
	}
	return texts[:1]
}

// plainRunes are preferred where any character would do.
var plainRunes = []rune("z7Z-0")

var programs sync.Map // From a regular expression to its *syntax.Prog.

// program is the automaton of the segment's texts.
func (s segment) program() *syntax.Prog {
	text := ""
	for _, v := range s.parts {
		switch {
		case v.name == "":
			text += regexp.QuoteMeta(v.text)
		case v.constraint == "" || compiled(v.constraint) == nil:
			text += ".*"
		default:
			text += "(?:" + v.constraint + ")"
		}
	}
	prog, ok := programs.Load(text)
	if !ok {
		re, err := syntax.Parse(text, syntax.Perl)
		if err != nil {
			re = &syntax.Regexp{Op: syntax.OpNoMatch}
		}
		prog, _ = syntax.Compile(re.Simplify()) // It never fails.
		programs.Store(text, prog)
	}
	return prog.(*syntax.Prog)
}

// shortestShared runs two automata side by side, to find a text without a slash that
// both accept. It returns "" if there is no other. Anchors are passed over.
func shortestShared(a, b *syntax.Prog) string {
	type state struct {
		a, b    uint32
		started bool
	}
	queue := []state{{a: uint32(a.Start), b: uint32(b.Start)}}
	texts := map[state]string{queue[0]: ""}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		visit := func(a, b uint32, more string) {
			next := state{a, b, at.started || more != ""}
			if _, seen := texts[next]; !seen {
				texts[next], queue = texts[at]+more, append(queue, next)
			}
		}
		x, y := &a.Inst[at.a], &b.Inst[at.b]
		for _, out := range freeMoves(x) {
			visit(out, at.b, "")
		}
		for _, out := range freeMoves(y) {
			visit(at.a, out, "")
		}
		if x.Op == syntax.InstMatch && y.Op == syntax.InstMatch && at.started {
			return texts[at]
		}
		// Two classes that overlap share an end of one of their ranges.
		runes := slices.Concat(plainRunes, x.Rune, y.Rune)
		if i := slices.IndexFunc(runes, func(r rune) bool { return r != '/' && x.MatchRune(r) && y.MatchRune(r) }); i >= 0 {
			visit(x.Out, y.Out, string(runes[i]))
		}
	}
	return ""
}

// freeMoves lists where an instruction leads without reading a character.
func freeMoves(inst *syntax.Inst) []uint32 {
	switch inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return []uint32{inst.Out, inst.Arg}
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		return []uint32{inst.Out}
	}
	return nil
}
