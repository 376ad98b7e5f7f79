package scan

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/source"
)

// notes matches the documents in which a project describes its security.
var notes = lazyregexp.New(`(?i)(^|/)(security|authori[sz]ation|authz|access[-_]control)[^/]*\.(md|markdown|rst|adoc|txt)$`)

// Prose lists the lines of a folder's comments and security notes that match a pattern, each with its text. The notes come first.
func Prose(dir string, pattern *regexp.Regexp) ([]matrix.Step, error) {
	tree, err := source.Open(dir)
	if err != nil {
		return nil, &InputError{err}
	}
	var written, commented []matrix.Step
	for _, file := range tree.Files {
		language := slices.IndexFunc(Languages(), func(l *lang.Language) bool { return l.Owns(file) })
		if language < 0 && !notes().MatchString(file) {
			continue
		}
		text, _ := tree.Read(file) // An unreadable file says nothing.
		switch {
		case !pattern.Match(text):
		case language < 0:
			written = append(written, matchingLines(file, text, 0, len(text), pattern)...)
		default:
			for _, at := range regexp.MustCompile(Languages()[language].Comments).FindAllSubmatchIndex(text, -1) {
				if at[2] >= 0 {
					commented = append(commented, matchingLines(file, text, at[2], at[3], pattern)...)
				}
			}
		}
	}
	return append(written, commented...), nil
}

func matchingLines(file string, text []byte, start, end int, pattern *regexp.Regexp) (found []matrix.Step) {
	for line := range bytes.Lines(text[start:end]) {
		if pattern.Match(line) {
			at := matrix.Location{File: file, Line: 1 + bytes.Count(text[:start], []byte("\n"))}
			found = append(found, matrix.Step{Location: at, Note: strings.TrimSpace(string(line))})
		}
		start += len(line)
	}
	return found
}
