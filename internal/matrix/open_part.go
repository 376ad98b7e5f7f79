package matrix

import "strings"

const (
	openPartOpening = "a rule covers only a part of this route: requests such as "
	openPartClosing = " take the steps below"
)

// OpenPartNote is the note of the step which says that the steps after it, and so
// the verdict, hold only for the part of a route that a URL pattern matches.
func OpenPartNote(pattern string) string { return openPartOpening + pattern + openPartClosing }

// OpenPart returns the pattern of a step whose note is from OpenPartNote.
func (s Step) OpenPart() (pattern string, ok bool) {
	if rest, ok := strings.CutPrefix(s.Note, openPartOpening); ok {
		return strings.CutSuffix(rest, openPartClosing)
	}
	return "", false
}
