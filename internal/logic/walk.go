package logic

import "slices"

// A visit is the mark that a walk leaves on a node, with what it made of it.
type visit struct {
	walk   uint32
	result Formula
}

// startWalk returns a mark that no node has. Walks may be nested, at the cost of meeting nodes again.
func (s *Space) startWalk() uint32 {
	for i := range s.stores {
		if own := &s.stores[i]; len(own.visits) < len(own.nodes) {
			own.visits = make([]visit, cap(own.nodes))
		}
	}
	s.walks++
	return s.walks
}

func (s *Space) visit(f Formula) *visit { return &s.stores[f>>passingShift&1].visits[f&^passingBit] }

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
	mark := s.startWalk()
	var walk func(Formula) Formula
	walk = func(f Formula) (result Formula) {
		if f <= True {
			return f
		}
		if met := s.visit(f); met.walk == mark {
			return met.result
		}
		switch n := s.node(f); fate(n.atom) {
		case Keep:
			result = s.make(n.atom, walk(n.low), walk(n.high))
		case Exists:
			if result = walk(n.low); result != True {
				result = s.Or(result, walk(n.high))
			}
		case ForAll:
			if result = walk(n.low); result != False {
				result = s.And(result, walk(n.high))
			}
		case SetTrue:
			result = walk(n.high)
		case SetFalse:
			result = walk(n.low)
		}
		*s.visit(f) = visit{mark, result}
		return result
	}
	return walk(f)
}

// Atoms lists the atoms that f depends on, in rising order.
func (s *Space) Atoms(f Formula) []Atom {
	var atoms []Atom
	s.Mentions(f, func(a Atom) bool {
		if at, listed := slices.BinarySearch(atoms, a); !listed {
			atoms = slices.Insert(atoms, at, a)
		}
		return false
	})
	return atoms
}

// Has reports whether f depends on an atom.
func (s *Space) Has(f Formula, atom Atom) bool {
	return s.Mentions(f, func(a Atom) bool { return a == atom })
}

// Mentions reports whether f depends on an atom that passes a test.
func (s *Space) Mentions(f Formula, test func(Atom) bool) bool {
	return s.search(f, s.startWalk(), test)
}

func (s *Space) search(f Formula, mark uint32, test func(Atom) bool) bool {
	if f <= True || s.visit(f).walk == mark {
		return false
	}
	s.visit(f).walk = mark
	n := s.node(f)
	return test(n.atom) || s.search(n.low, mark, test) || s.search(n.high, mark, test)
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
		n := s.node(f)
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
