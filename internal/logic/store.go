package logic

import "slices"

// fewestSlots is a power of two, as the number of slots always is.
const fewestSlots = 1 << 15

const (
	slotsPerResult = 2
	// spareNodes is how many nodes may gather before any are forgotten. Requests that share their first
	// guards make the same formulas, and find them in the cache for as long as they are kept.
	spareNodes = 1 << 19
)

// A result is what If has given for three formulas.
type result struct{ f, g, h, value Formula }

// A store holds each node once. Its index is a table with open addressing, which
// is several times faster here than a map, since making nodes is most of the work.
type store struct {
	nodes []node
	slots []Formula // False marks an empty slot.
	free  []Formula
	// cache grows with the index, and is emptied whenever that is made anew.
	cache []result
	// live counts the nodes in the index, and kept those that the last Forget left.
	live, kept int
}

func (s *store) make(atom Atom, low, high Formula) Formula {
	if low == high {
		return low
	}
	n := node{atom, low, high}
	slot := s.slot(n)
	if *slot != False {
		return *slot
	}
	f := Formula(len(s.nodes))
	if last := len(s.free) - 1; last >= 0 {
		f, s.free = s.free[last], s.free[:last]
		s.nodes[f] = n
	} else {
		s.nodes = append(s.nodes, n)
	}
	*slot = f
	if s.live++; 2*s.live > len(s.slots) {
		s.index(slices.DeleteFunc(s.slots, func(f Formula) bool { return f == False }))
	}
	return f
}

// slot finds where a node is, or would go.
func (s *store) slot(n node) *Formula {
	hash := (uint64(uint32(n.atom))*0x9e3779b97f4a7c15 ^ uint64(n.low)<<32 ^ uint64(n.high)) * 0xbf58476d1ce4e5b9
	for i := hash >> 32; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == False || s.nodes[*slot] == n {
			return slot
		}
	}
}

// index makes a new table of the given formulas, with room to grow.
func (s *store) index(formulas []Formula) {
	size := fewestSlots
	for size < 3*len(formulas) {
		size *= 2
	}
	s.slots, s.cache, s.live = make([]Formula, size), make([]result, min(size/slotsPerResult, spareNodes)), len(formulas)
	for _, f := range formulas {
		*s.slot(s.nodes[f]) = f
	}
}

// Forget lets the Space reuse the formulas that mention certain atoms, which must not
// be used again. It does nothing until enough of them have gathered to be worth it.
func (s *Space) Forget(gone func(Atom) bool) {
	if s.live < 2*s.kept+spareNodes {
		return
	}
	dead := make([]int8, len(s.nodes)) // 1 for dead and -1 for alive, once known.
	var isDead func(Formula) bool
	isDead = func(f Formula) bool {
		if n := s.nodes[f]; f > True && dead[f] == 0 {
			if dead[f] = -1; gone(n.atom) || isDead(n.low) || isDead(n.high) {
				dead[f] = 1
			}
		}
		return dead[f] > 0
	}
	alive := slices.DeleteFunc(s.slots, func(f Formula) bool { return f == False || isDead(f) })
	s.nodes, s.free = s.nodes[:slices.Max(append(alive, True))+1], s.free[:0]
	for f := Formula(len(s.nodes) - 1); f > True; f-- {
		if dead[f] >= 0 {
			s.free = append(s.free, f)
		}
	}
	s.index(alive)
	s.kept = len(alive)
}
