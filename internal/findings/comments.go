package findings

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// This file reads ignore comments. It works on text, so that it serves every language, and settings files too.

const marker = "whocan:ignore"

var (
	// directive finds what opens a comment, the marker with its suffix, and the rest of the line.
	directive = lazyregexp.New(`(//+|#+|/\*+|^\s*\*+|<!--|--|^\s*[;!]+|@\*)\s*whocan: ?ignore(-file)?(?:[\s:]+(.*))?$`)
	// An editor may turn two hyphens into a dash.
	beforeReason = lazyregexp.New(`\s*(?:--+|[–—]|\s-\s)\s*`)
	commentEnd   = lazyregexp.New(`\s*(?:\*+/|-->|\*@|%>|\?>).*$`)
	literal      = lazyregexp.New("\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`")
	annotation   = lazyregexp.New(`^(?:@|#?\[)`)
	// annotations matches a line of nothing else, once the insides of its brackets are gone.
	annotations = lazyregexp.New(`^(?:\s*(?:@[\w.:]+|#?\[\]|\(\)))*\s*(?:#?\[|\(|//.*|#.*)?$`)
	comment     = lazyregexp.New(`^(?:$|//|/\*|\*|#(?:[^\[]|$)|<!--)`)
)

// Comments finds the ignore comments in the files that declare or guard a result's endpoints.
// Read returns a file's text with plain line ends, or "" if it cannot.
func Comments(result *matrix.Result, read func(file string) string) (ignores []Ignore) {
	files := map[string]bool{}
	for i := range result.Endpoints {
		e := &result.Endpoints[i]
		files[e.Location.File], files[e.Registered.File] = true, true
		for _, g := range e.Guards {
			files[g.Location.File] = true
		}
	}
	for _, g := range result.Inert {
		files[g.Location.File] = true
	}
	for _, rule := range result.URLRules {
		files[rule.Location.File] = true
	}
	delete(files, "")
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if text := read(file); strings.Contains(text, "whocan:") {
			ignores = append(ignores, commentsIn(file, strings.Split(text, "\n"))...)
		}
	}
	return ignores
}

func commentsIn(file string, lines []string) (ignores []Ignore) {
	starts := declarationStarts(lines)
	for i, line := range lines {
		at := directive().FindStringSubmatchIndex(line)
		// A quote that is still open makes it a string, and no comment.
		if at == nil || strings.ContainsAny(literal().ReplaceAllString(line[:at[0]], ""), "\"'`") {
			continue
		}
		ignore := Ignore{Source: FromComment, Location: matrix.Location{File: file, Line: i + 1}, last: math.MaxInt}
		if wholeFile := at[4] >= 0; !wholeFile {
			ignore.first, ignore.last = starts[i]+1, i+1
			for ignore.last < len(lines) && starts[ignore.last] == starts[i] {
				ignore.last++
			}
		}
		var rest string
		if at[6] >= 0 {
			rest = commentEnd().ReplaceAllString(line[at[6]:], "")
		}
		ignores = append(ignores, ignore.each(rest)...)
	}
	return ignores
}

// each reads "RULE, RULE -- reason" into an ignore for each rule, or into one that says what is wrong.
func (ig Ignore) each(text string) (ignores []Ignore) {
	parts := append(beforeReason().Split(text, 2), "")
	rules := strings.FieldsFunc(parts[0], func(c rune) bool { return c == ',' || c == ' ' || c == '\t' || c == '\u00a0' })
	ig.Reason = strings.Join(strings.Fields(parts[1]), " ")
	if len(rules) == 0 || ig.Reason == "" {
		ig.fault = "it hides nothing until it has a rule and a reason; write " + marker + " RULE -- reason"
		if len(rules) > 0 {
			ig.Rule = rules[0]
		}
		return []Ignore{ig}
	}
	for _, rule := range rules {
		if ig.Rule, ig.fault = strings.ToLower(rule), ""; !slices.Contains(RuleIDs(), ig.Rule) {
			ig.fault = fmt.Sprintf("unknown rule %q; %s", rule, spelling.Hint(rule, RuleIDs()))
		}
		ignores = append(ignores, ig)
	}
	return ignores
}

// declarationStarts gives, for each line, the first line of its declaration. That is one line of
// code with the comments and annotations above it, of which an annotation may span lines.
func declarationStarts(lines []string) []int {
	const longestAnnotation = 200
	starts, start := make([]int, len(lines)), 0
	depth, opened := 0, 0
	for i, line := range lines {
		starts[i], line = start, strings.TrimSpace(line)
		if comment().MatchString(line) {
			continue
		}
		if depth == 0 {
			opened = i
		}
		outside := "code"
		if depth > 0 || annotation().MatchString(line) {
			outside, depth = outsideBrackets(literal().ReplaceAllString(line, ""), depth)
		}
		if i-opened > longestAnnotation || !annotations().MatchString(outside) {
			start, depth = i+1, 0
		}
	}
	return starts
}

// outsideBrackets empties a line's brackets, given how many are open before it, and says how many are open after it.
func outsideBrackets(line string, depth int) (string, int) {
	var kept strings.Builder
	continued := depth > 0
	for _, c := range line {
		if (c == ')' || c == ']') && depth > 0 {
			if depth--; depth == 0 && continued {
				continued = false
				continue
			}
		}
		if depth == 0 {
			kept.WriteRune(c)
		}
		if c == '(' || c == '[' {
			depth++
		}
	}
	return kept.String(), depth
}
