// Package logic keeps Boolean formulas as reduced, ordered decision diagrams, so
// that equal formulas are equal values and "can this happen?" is one comparison.
package logic

import (
	"math"
	"slices"
)

// An Atom is a Boolean variable. Higher atoms are tested first, so that adding
// a newer atom to a formula over older ones takes constant time.
type Atom int32

// A Formula is a node of the Space that made it.
type Formula int32

// The constants are the same in every Space.
const (
	False Formula = iota
	True
)

type node struct {
	atom      Atom
	low, high Formula
}

// A Space makes and combines formulas. It is not safe for concurrent use.
type Space struct {
	store
	// Work counts the steps taken so far, for callers that bound it.
	Work int
	// limit, if not 0, is the Work at which Within gives up.
	limit int
	// seen holds, for each node, the last of the walks that met it.
	seen  []uint16
	walks uint16
}

// NewSpace returns an empty Space.
func NewSpace() *Space {
	leaf := node{atom: math.MinInt32}
	return &Space{store: store{nodes: []node{leaf, leaf}, slots: make([]Formula, fewestSlots), cache: make([]result, fewestSlots/slotsPerResult)}}
}

// Var is the formula that holds when an atom does.
func (s *Space) Var(a Atom) Formula { return s.make(a, False, True) }

// And is the conjunction of f and g.
func (s *Space) And(f, g Formula) Formula { return s.If(min(f, g), max(f, g), False) }

// Or is the disjunction of f and g.
func (s *Space) Or(f, g Formula) Formula { return s.If(min(f, g), True, max(f, g)) }

// Not is the negation of f.
func (s *Space) Not(f Formula) Formula { return s.If(f, False, True) }

// Without holds where f does and g does not.
func (s *Space) Without(f, g Formula) Formula { return s.If(g, False, f) }

// Implies reports whether g holds wherever f does.
func (s *Space) Implies(f, g Formula) bool { return s.Without(f, g) == False }

// If is g where f holds, and h elsewhere.
func (s *Space) If(f, g, h Formula) Formula {
	if g == f {
		g = True
	}
	if h == f {
		h = False
	}
	switch {
	case f == True, g == h:
		return g
	case f == False:
		return h
	case g == True && h == False:
		return f
	}
	hash := uint32(f)*12582917 + uint32(g)*4256249 + uint32(h)*741457
	if known := s.cache[hash&uint32(len(s.cache)-1)]; known.f == f && known.g == g && known.h == h {
		return known.value
	}
	if s.Work++; s.Work == s.limit {
		panic(overflow{})
	}
	top := max(s.nodes[f].atom, s.nodes[g].atom, s.nodes[h].atom)
	f0, f1 := s.split(f, top)
	g0, g1 := s.split(g, top)
	h0, h1 := s.split(h, top)
	value := s.make(top, s.If(f0, g0, h0), s.If(f1, g1, h1))
	s.cache[hash&uint32(len(s.cache)-1)] = result{f, g, h, value}
	return value
}

type overflow struct{}

// Within runs do, and abandons it with a result of false if it takes more than a
// number of steps. One operation can take exponentially many, so nothing else bounds it.
func (s *Space) Within(steps int, do func()) (finished bool) {
	outer, start := s.limit, s.Work
	s.limit = s.Work + steps
	defer func() {
		if s.limit = outer; outer != 0 {
			s.limit += s.Work - start
		}
		if !finished {
			if cause := recover(); cause != (overflow{}) {
				panic(cause)
			}
		}
	}()
	do()
	return true
}

func (s *Space) split(f Formula, on Atom) (low, high Formula) {
	if n := s.nodes[f]; n.atom == on {
		return n.low, n.high
	}
	return f, f
}

// A Fate says what Eliminate does with an atom.
type Fate uint8

// The fates of an atom.
const (
	Keep Fate = iota
	// Exists keeps a case if it holds for either value of the atom.
	Exists
	// ForAll keeps a case if it holds for both values.
	ForAll
	SetTrue
	SetFalse
)

// Eliminate removes atoms from f. Exists and ForAll should not be mixed in one
// call, since their order would then be that of the atoms.
func (s *Space) Eliminate(f Formula, fate func(Atom) Fate) Formula {
	done := map[Formula]Formula{}
	var walk func(Formula) Formula
	walk = func(f Formula) Formula {
		if f <= True {
			return f
		}
		result, ok := done[f]
		if ok {
			return result
		}
		switch n := s.nodes[f]; fate(n.atom) {
		case Keep:
			result = s.make(n.atom, walk(n.low), walk(n.high))
		case Exists:
			result = s.Or(walk(n.low), walk(n.high))
		case ForAll:
			result = s.And(walk(n.low), walk(n.high))
		case SetTrue:
			result = walk(n.high)
		case SetFalse:
			result = walk(n.low)
		}
		done[f] = result
		return result
	}
	return walk(f)
}

// Atoms lists the atoms that f depends on, in rising order.
func (s *Space) Atoms(f Formula) []Atom {
	var atoms []Atom
	if s.walks++; len(s.seen) < len(s.nodes) || s.walks == 0 {
		s.seen, s.walks = make([]uint16, cap(s.nodes)), 1
	}
	var walk func(Formula)
	walk = func(f Formula) {
		if f > True && s.seen[f] != s.walks {
			s.seen[f] = s.walks
			atoms = append(atoms, s.nodes[f].atom)
			walk(s.nodes[f].low)
			walk(s.nodes[f].high)
		}
	}
	walk(f)
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// LeastModels lists the smallest sets of atoms that satisfy f when all other atoms
// are false. It gives up, returning false, if there are more than limit.
func (s *Space) LeastModels(f Formula, limit int) ([][]Atom, bool) {
	done := map[Formula][][]Atom{False: nil, True: {{}}}
	within := true
	var walk func(Formula) [][]Atom
	walk = func(f Formula) [][]Atom {
		models, ok := done[f]
		if ok || !within {
			return models
		}
		n := s.nodes[f]
		without := walk(n.low)
		models = slices.Clone(without)
		for _, model := range walk(n.high) {
			if !slices.ContainsFunc(without, func(smaller []Atom) bool { return subset(smaller, model) }) {
				models = append(models, append(slices.Clip(model), n.atom))
			}
		}
		within = within && len(models) <= limit
		done[f] = models
		return models
	}
	models := walk(f)
	return models, within
}

func subset(a, b []Atom) bool {
	return !slices.ContainsFunc(a, func(atom Atom) bool { return !slices.Contains(b, atom) })
}
