// Package logic keeps Boolean formulas as reduced, ordered decision diagrams, so
// that equal formulas are equal values and "can this happen?" is one comparison.
package logic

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
	// stores holds the lasting formulas, and then the passing ones.
	stores [2]store
	// Work counts the steps taken so far, for callers that bound it.
	Work int
	// limit, if not 0, is the Work at which Within gives up.
	limit int
	// walks counts the walks over formulas, so that each can mark the nodes that it has met.
	walks uint32
}

// NewSpace returns an empty Space.
func NewSpace() *Space { return &Space{stores: [2]store{newStore(), newStore()}} }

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
func (s *Space) Implies(f, g Formula) bool { return !s.possible(g, False, f) }

// Meets reports whether f and g can hold together. It is quicker than making their conjunction.
func (s *Space) Meets(f, g Formula) bool { return s.possible(min(f, g), max(f, g), False) }

// possible reports whether If would give anything but False, where one of g and h is False. It stops at the first case that it finds.
func (s *Space) possible(f, g, h Formula) bool {
	switch {
	case f == True:
		return g != False
	case f == False:
		return h != False
	case g == f, g == True, h == True:
		return true
	case h == f, g == h:
		return false
	}
	known := s.cached(f, g, h)
	if known.f == f && known.g == g && known.h == h {
		return known.value != False
	}
	s.step()
	a, b := s.node(f), s.node(g|h)
	top := max(a.atom, b.atom)
	f0, f1 := a.split(f, top)
	other0, other1 := b.split(g|h, top)
	if g == False && (s.possible(f0, False, other0) || s.possible(f1, False, other1)) || h == False && (s.possible(f0, other0, False) || s.possible(f1, other1, False)) {
		return true
	}
	*known = result{f, g, h, False}
	return false
}

// cached is where the result of If for three formulas is kept, until another takes its place.
// The nodes of one formula lie close together, and so do their places here.
func (s *Space) cached(f, g, h Formula) *result {
	cache := s.stores[(f|g|h)>>passingShift&1].cache
	return &cache[uint32(f+3*g+5*h)&uint32(len(cache)-1)]
}

func (s *Space) step() {
	if s.Work++; s.Work == s.limit {
		panic(overflow{})
	}
}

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
	if known := s.cached(f, g, h); known.f == f && known.g == g && known.h == h {
		return known.value
	}
	s.step()
	a, b, c := s.node(f), s.node(g), s.node(h)
	top := max(a.atom, b.atom, c.atom)
	f0, f1 := a.split(f, top)
	g0, g1 := b.split(g, top)
	h0, h1 := c.split(h, top)
	value := s.make(top, s.If(f0, g0, h0), s.If(f1, g1, h1))
	*s.cached(f, g, h) = result{f, g, h, value}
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

// split gives the formula f, whose node is n, for either value of an atom that is not below it.
func (n node) split(f Formula, on Atom) (low, high Formula) {
	if n.atom == on {
		return n.low, n.high
	}
	return f, f
}
