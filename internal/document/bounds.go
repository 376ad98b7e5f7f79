package document

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

const (
	// maxNesting bounds how deep values lie, since the parser's memory grows with the square of that.
	maxNesting = 200
	// maxMarks bounds the lines and the punctuation that parts values, each of which costs the parser half a kilobyte.
	maxMarks = 2_000_000
)

// Bounded says why a YAML text is too much to parse, or returns nil.
func Bounded(text string) error {
	marks := 0
	for _, mark := range []string{"\n", ",", "[", "{", ": ", "- ", "? "} {
		marks += strings.Count(text, mark)
	}
	switch {
	case marks > maxMarks:
		return fmt.Errorf("it has more than %d lines and values", maxMarks)
	case marks > maxNesting && nesting(text) > maxNesting:
		return fmt.Errorf("it is nested more than %d levels deep", maxNesting)
	}
	return nil
}

func nesting(text string) (deepest int) {
	var columns []int
	brackets := 0
	for _, t := range lexer.Tokenize(text) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if t.Type == token.MappingValueType && t.Prev != nil {
				t = t.Prev
			}
			for brackets == 0 && len(columns) > 0 && columns[len(columns)-1] >= t.Position.Column {
				columns = columns[:len(columns)-1]
			}
			if brackets == 0 {
				columns = append(columns, t.Position.Column)
			}
		}
		deepest = max(deepest, brackets+len(columns))
	}
	return deepest
}
