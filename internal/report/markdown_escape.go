package report

import (
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// markdownMarks escapes what starts markup within a line. A bar is an entity, so that it reads the same in a table and outside one.
var markdownMarks = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", "&#124;",
)

var (
	// liveWord finds what a code host acts on even when it is escaped: a mention, an address,
	// a reference to an issue, an emoji or mathematics. Only a code span keeps those inert.
	liveWord = lazyregexp.New(`(?i)[@$]|://|www\.|(?:[#!%&]|\bgh-)\d|:[\w+-]+:`)
	// blockMark finds what starts a list, a rule or a slash command at the start of a line.
	blockMark = lazyregexp.New(`^(\d*)([-+=/.)])`)
	backticks = lazyregexp.New("`+")
)

// markdownText writes text so that it renders as itself, anywhere in a line. Runs of spaces become one.
func markdownText(text string) string {
	words := strings.Fields(Clean(text))
	for i, word := range words {
		if liveWord().MatchString(word) {
			// The punctuation of the sentence stays outside the span.
			core := strings.TrimRight(word, ".,;")
			words[i] = markdownCode(core) + word[len(core):]
		} else {
			words[i] = markdownMarks.Replace(word)
		}
	}
	return blockMark().ReplaceAllString(strings.Join(words, " "), `$1\$2`)
}

// markdownCode writes text as a code span, or nothing if it is blank. Use it for routes, names and paths.
func markdownCode(text string) string {
	// Renderers disagree on whether a bar after two backslashes ends a cell, so such a bar stands between two spans.
	if before, after, found := strings.Cut(text, `\|`); found {
		return markdownCode(before+`\`) + "&#124;" + markdownCode(after)
	}
	if text = strings.TrimSpace(Clean(text)); text == "" {
		return ""
	}
	fence := "`"
	for _, run := range backticks().FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// markdownRow writes one line of a table, with its line end. The cells are already Markdown.
func markdownRow(cells ...string) string {
	var b strings.Builder
	for _, c := range cells {
		b.WriteString("| " + strings.ReplaceAll(c, "|", `\|`) + " ")
	}
	return b.String() + "|\n"
}

// markdownHeader writes the first two lines of a table.
func markdownHeader(titles ...string) string {
	return markdownRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}
