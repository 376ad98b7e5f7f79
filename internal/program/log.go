package program

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/whocan-dev/whocan/internal/matrix"
)

// A Log gathers diagnostics, each once. It is not safe for concurrent use.
type Log struct {
	entries map[matrix.Diagnostic]bool
	said    map[string]bool
}

// NewLog returns an empty Log.
func NewLog() *Log {
	return &Log{entries: map[matrix.Diagnostic]bool{}, said: map[string]bool{}}
}

// Add records a diagnostic about one place.
func (l *Log) Add(kind matrix.DiagnosticKind, at matrix.Location, format string, args ...any) {
	l.entries[matrix.Diagnostic{Kind: kind, Location: at, Message: fmt.Sprintf(format, args...)}] = true
}

// Once records a diagnostic that holds in many places, at the first of them.
func (l *Log) Once(kind matrix.DiagnosticKind, at matrix.Location, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !l.said[message] {
		l.said[message] = true
		l.Add(kind, at, "%s", message)
	}
}

// Merge adds the diagnostics of another Log.
func (l *Log) Merge(other *Log) { maps.Copy(l.entries, other.entries) }

// Sorted lists the diagnostics by kind, place and message.
func (l *Log) Sorted() []matrix.Diagnostic {
	return slices.SortedFunc(maps.Keys(l.entries), func(a, b matrix.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Location.File, b.Location.File),
			cmp.Compare(a.Location.Line, b.Location.Line), cmp.Compare(a.Message, b.Message))
	})
}
