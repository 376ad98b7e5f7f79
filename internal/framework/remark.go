package framework

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// A Remark is a message about one place in a file.
type Remark struct {
	File string
	// Line and Column start at 1, and Column counts characters. Both are 0 for the file as a whole.
	Line, Column int
	Message      string
}

func (r Remark) String() string {
	if r.Line == 0 {
		return r.File + ": " + r.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", r.File, r.Line, r.Column, r.Message)
}

// Reject records a fault in the value that a path of keys and list indexes leads to.
func (f *File) Reject(path []string, format string, args ...any) {
	f.reject(f.root.find(path), format, args...)
}

// Ignore records that the value which a path leads to has no effect.
func (f *File) Ignore(path []string, format string, args ...any) {
	f.ignore(f.root.find(path), format, args...)
}

func (f *File) reject(n *node, format string, args ...any) {
	f.Faults = append(f.Faults, f.remark(n.offset, n.label()+fmt.Sprintf(format, args...)))
}

func (f *File) ignore(n *node, format string, args ...any) {
	f.Ignored = append(f.Ignored, f.remark(n.offset, fmt.Sprintf(format, args...)))
}

func (f *File) remark(offset int, message string) Remark {
	line, column := f.lines.position(offset)
	return Remark{File: f.Origin, Line: line, Column: column, Message: message}
}

// sortRemarks puts remarks in the file's order, and drops repeats.
func sortRemarks(remarks []Remark) []Remark {
	slices.SortFunc(remarks, func(a, b Remark) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(remarks)
}

// A lineIndex turns byte offsets in a text into lines and columns.
type lineIndex struct {
	text   []byte
	starts []int
}

func indexLines(text []byte) lineIndex {
	index := lineIndex{text, []int{0}}
	for i, b := range text {
		if b == '\n' {
			index.starts = append(index.starts, i+1)
		}
	}
	return index
}

func (l lineIndex) position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(l.starts, offset+1)
	return line, 1 + utf8.RuneCount(l.text[l.starts[line-1]:offset])
}

// Unknown words the fault of using a word that is not among the valid ones. It names
// the one that was probably meant or, if none is close and they are few, all of them.
func Unknown(what, word string, valid []string) string {
	const maxListed = 25
	message := fmt.Sprintf("unknown %s %q", what, word)
	if meant := spelling.Nearest(word, valid); meant != "" {
		return fmt.Sprintf("%s; did you mean %q?", message, meant)
	} else if len(valid) <= maxListed {
		return message + "; use one of " + strings.Join(valid, ", ")
	}
	return message
}
