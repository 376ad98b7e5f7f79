package logic

import "math"

// A formula is passing if it mentions an atom that is not positive, and otherwise lasting. Each kind has a store of
// its own, so that the passing ones can be dropped at once.
const (
	passingShift = 30
	passingBit   = 1 << passingShift
)

// Passing reports whether Forget may drop a formula.
func (f Formula) Passing() bool { return f&passingBit != 0 }

const (
	// fewestSlots is a power of two, as the number of slots always is.
	fewestSlots = 1 << 12
	// mostResults bounds the cache, which grows with the nodes until then.
	mostResults = 1 << 17
	// spareNodes is how many passing nodes may gather before they are dropped. Requests that share their first
	// guards make the same formulas, and find them in the cache for as long as they are kept.
	spareNodes = 1 << 17
)

// A result is what If has given for three formulas.
type result struct{ f, g, h, value Formula }

// A store holds each node once. Making nodes is most of the work, and waiting for memory most of that,
// so a node is found through its newer child where it can be, and otherwise in a table with open addressing.
type store struct {
	nodes []entry
	slots []int32 // Positions in nodes, of which 0 marks an empty slot.
	// indexed counts the slots that are taken.
	indexed int
	cache   []result
	// visits holds, for each node, the last of the walks that met it.
	visits []visit
}

type entry struct {
	node
	// parent is the position of the first node whose newer child this is, or 0. That node is not in the table.
	parent int32
}

func newStore() store {
	leaf := entry{node: node{atom: math.MinInt32}}
	return store{nodes: []entry{leaf, leaf}, slots: make([]int32, fewestSlots), cache: make([]result, fewestSlots)}
}

func (s *Space) node(f Formula) node { return s.stores[f>>passingShift&1].nodes[f&^passingBit].node }

func (s *Space) make(atom Atom, low, high Formula) Formula {
	if low == high {
		return low
	}
	newer, n := max(low, high), node{atom, low, high}
	kind := newer & passingBit
	if atom <= 0 {
		kind = passingBit
	}
	own, at := &s.stores[kind>>passingShift&1], int32(0)
	if newer > True && newer&passingBit == kind {
		child := &own.nodes[newer&^passingBit]
		if child.parent == 0 {
			child.parent = int32(len(own.nodes))
			return kind | Formula(own.add(n))
		}
		at = child.parent
	}
	if at == 0 || own.nodes[at].node != n {
		at = own.place(n)
	}
	return kind | Formula(at)
}

func (s *store) add(n node) int32 {
	if s.nodes = append(s.nodes, entry{node: n}); len(s.nodes) > len(s.cache) && len(s.cache) < mostResults {
		s.cache = make([]result, min(4*len(s.cache), mostResults))
	}
	return int32(len(s.nodes) - 1)
}

// place returns the position of a node in the table, to which it is added if it is new.
func (s *store) place(n node) int32 {
	slot := s.slot(n)
	if *slot != 0 {
		return *slot
	}
	at := s.add(n)
	*slot = at
	if s.indexed++; 2*s.indexed > len(s.slots) {
		old := s.slots
		s.slots = make([]int32, 2*len(old))
		for _, moved := range old {
			if moved != 0 {
				*s.slot(s.nodes[moved].node) = moved
			}
		}
	}
	return at
}

// slot finds where a node is, or would go.
func (s *store) slot(n node) *int32 {
	hash := (uint64(uint32(n.atom))*0x9e3779b97f4a7c15 ^ uint64(n.low)<<32 ^ uint64(n.high)) * 0xbf58476d1ce4e5b9
	for i := hash >> 32; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == 0 || s.nodes[*slot].node == n {
			return slot
		}
	}
}

// Forget lets the Space drop the formulas that mention an atom which is not positive. They
// must not be used again. It does nothing until enough of them have gathered to be worth it.
func (s *Space) Forget() {
	switch passing := &s.stores[1]; {
	case len(passing.nodes) > 2*spareNodes:
		*passing = newStore() // Few requests need as much room as the last one did.
	case len(passing.nodes) > spareNodes:
		passing.nodes, passing.indexed = passing.nodes[:True+1], 0
		clear(passing.slots)
		clear(passing.cache)
	}
}
