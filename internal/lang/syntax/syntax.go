// Package syntax is the only door to tree-sitter. It parses a file and flattens its
// tree in one call into C, since walking nodes through cgo doubles the cost of a parse.
package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
	"unsafe"

	_ "github.com/smacker/go-tree-sitter/csharp"                // Links the grammar.
	_ "github.com/smacker/go-tree-sitter/java"                  // Links the runtime and the grammar.
	_ "github.com/smacker/go-tree-sitter/php"                   // Links the grammar.
	_ "github.com/smacker/go-tree-sitter/python"                // Links the grammar.
	_ "github.com/smacker/go-tree-sitter/ruby"                  // Links the grammar.
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"        // Links the grammar.
	_ "github.com/smacker/go-tree-sitter/typescript/typescript" // Links the grammar.
)

const (
	// timeout bounds one parse. The library's cancellation by context is racy.
	timeout = 20 * time.Second
	// maxSize bounds a text, since its tree can take three hundred times its room.
	maxSize = 2 << 20
)

// A Grammar parses one language.
type Grammar struct {
	language      *C.TSLanguage
	kinds, fields []string
}

// The grammars, each loaded on first use.
var (
	Java   = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_java()) })
	Python = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_python()) })
	Ruby   = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_ruby()) })
	PHP    = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_php()) })
	CSharp = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_c_sharp()) })
	// TSX reads JavaScript too. It lacks only TypeScript's casts in angle brackets.
	TSX        = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_tsx()) })
	TypeScript = sync.OnceValue(func() *Grammar { return load(C.tree_sitter_typescript()) })
)

func load(language *C.TSLanguage) *Grammar {
	g := &Grammar{language: language}
	for i := range C.uint16_t(C.ts_language_symbol_count(language)) {
		g.kinds = append(g.kinds, C.GoString(C.ts_language_symbol_name(language, i)))
	}
	for i := range C.uint16_t(C.ts_language_field_count(language) + 1) {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(language, i)))
	}
	return g
}

// node mirrors flat_node.
type node struct {
	start, end, row, next    uint32
	symbol, field            uint16
	named, missing, hasError bool
}

// Parse parses text and gives its root to use. Nodes are valid only until use
// returns, but the strings that they yield may be kept.
func (g *Grammar) Parse(text []byte, use func(root Node)) error {
	if len(text) > maxSize {
		return fmt.Errorf("it is larger than %d MB", maxSize>>20)
	}
	var flat *C.flat_node
	text = append(slices.Clip(text), '\n')
	count := C.flat_parse(g.language, (*C.char)(unsafe.Pointer(&text[0])), C.uint32_t(len(text)), C.uint64_t(timeout.Microseconds()), &flat) //nolint:gocritic // It misreads the code that cgo generates.
	defer C.free(unsafe.Pointer(flat))
	switch {
	case count == C.FLAT_TIMED_OUT:
		return fmt.Errorf("parsing took more than %v", timeout)
	case count == C.FLAT_TOO_DEEP:
		return fmt.Errorf("it is nested more than %d levels deep", C.FLAT_MAX_DEPTH)
	case count <= 0:
		return errors.New("its syntax tree could not be stored")
	}
	t := &tree{grammar: g, text: text, nodes: unsafe.Slice((*node)(unsafe.Pointer(flat)), count), words: map[string]string{}}
	use(Node{t, 0})
	return nil
}
