package policy

import "strings"

// An arena packs the parts of the tree together. Scattered among what reading the
// file left behind, those of a large policy would each take a page of their own.
type arena struct {
	nodes []node
	slots []slot
	text  *strings.Builder
	keys  map[string]string
}

const slabSize = 256

// take returns a zero value from a slab, and starts another when that is full.
func take[T any](slab *[]T) *T {
	if len(*slab) == 0 {
		*slab = make([]T, slabSize)
	}
	taken := &(*slab)[0]
	*slab = (*slab)[1:]
	return taken
}

// key returns the arena's one copy of a text.
func (a *arena) key(text string) string {
	if a.keys == nil {
		a.keys = map[string]string{}
	}
	if _, kept := a.keys[text]; !kept {
		if a.text == nil || a.text.Cap()-a.text.Len() < len(text) {
			a.text = &strings.Builder{}
			a.text.Grow(len(text) + 16*slabSize)
		}
		a.text.WriteString(text)
		a.keys[text] = a.text.String()[a.text.Len()-len(text):]
	}
	return a.keys[text]
}
