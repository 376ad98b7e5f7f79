package logic

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// These are defaults, which the command line overrides.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// A table has one bit for each assignment of five atoms, which run from -2 to 2.
type table = uint32

const (
	atoms     = 5
	rows      = 1 << atoms
	firstAtom = -2
)

// formulaOf builds a diagram without If, so that it can judge If.
func formulaOf(s *Space, truth table) Formula {
	var build func(bit, row int) Formula
	build = func(bit, row int) Formula {
		if bit < 0 {
			return Formula(truth >> row & 1)
		}
		return s.make(Atom(bit+firstAtom), build(bit-1, row), build(bit-1, row|1<<bit))
	}
	return build(atoms-1, 0)
}

// fixed is the table with one atom set to a value.
func fixed(truth table, bit, value int) (result table) {
	for row := range rows {
		result |= truth >> (row&^(1<<bit) | value<<bit) & 1 << row
	}
	return result
}

func TestConnectives(t *testing.T) {
	s := NewSpace() // One Space for all cases, so that entries of its cache collide.
	rapid.Check(t, func(t *rapid.T) {
		tables := rapid.SliceOfN(rapid.Uint32(), 3, 3).Draw(t, "tables")
		for choice := range 27 {
			a, b, c := tables[choice%3], tables[choice/3%3], tables[choice/9]
			f, g, h := formulaOf(s, a), formulaOf(s, b), formulaOf(s, c)
			// Sparse tables, since two of any kind nearly always meet.
			if sparse := a & b & c; s.Implies(formulaOf(s, sparse), formulaOf(s, a|b<<1)) != (sparse&^(a|b<<1) == 0) || s.Implies(f, g) != (a&^b == 0) {
				t.Fatalf("Implies is wrong for %x, %x, %x", a, b, c)
			}
			if s.Meets(formulaOf(s, a&b), formulaOf(s, c&^(a<<1))) != (a&b&c&^(a<<1) != 0) {
				t.Fatalf("Meets is wrong for %x, %x, %x", a, b, c)
			}
			got := []Formula{s.If(f, g, h), s.And(f, g), s.Or(f, g), s.Not(f), s.Without(f, g)}
			for i, want := range []table{a&b | ^a&c, a & b, a | b, ^a, a &^ b} {
				if got[i] != formulaOf(s, want) {
					t.Fatalf("connective %d is wrong for %x, %x, %x", i, a, b, c)
				}
			}
		}
	})
}

func TestEliminate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, truth := NewSpace(), rapid.Uint32().Draw(t, "table")
		quantifier := rapid.SampledFrom([]Fate{Exists, ForAll}).Draw(t, "quantifier")
		fates := rapid.SliceOfN(rapid.SampledFrom([]Fate{Keep, Keep, quantifier, SetTrue, SetFalse}), atoms, atoms).Draw(t, "fates")
		got := s.Eliminate(formulaOf(s, truth), func(a Atom) Fate { return fates[a-firstAtom] })
		for bit, fate := range fates {
			low, high := fixed(truth, bit, 0), fixed(truth, bit, 1)
			truth = map[Fate]table{Keep: truth, Exists: low | high, ForAll: low & high, SetTrue: high, SetFalse: low}[fate]
		}
		var used []Atom
		for bit := range atoms {
			if fixed(truth, bit, 0) != truth {
				used = append(used, Atom(bit+firstAtom))
			}
		}
		if got != formulaOf(s, truth) || !slices.Equal(s.Atoms(got), used) {
			t.Fatalf("want the table %x over %v", truth, used)
		}
	})
}

func TestLeastModels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var truth table
		for _, row := range rapid.SliceOfN(rapid.IntRange(0, rows-1), 0, 10).Draw(t, "rows") {
			truth |= 1 << (rows - 1 - row)
		}
		var want, got []int
		for row := range rows {
			if truth>>row&1 == 1 && !slices.ContainsFunc(want, func(smaller int) bool { return smaller&^row == 0 }) {
				want = append(want, row)
			}
		}
		s := NewSpace()
		models, ok := s.LeastModels(formulaOf(s, truth), rows)
		for _, model := range models {
			row := 0
			for _, atom := range model {
				row |= 1 << (atom - firstAtom)
			}
			got = append(got, row)
		}
		if slices.Sort(got); !ok || !slices.Equal(got, want) {
			t.Fatalf("got %05b, want %05b", got, want)
		}
		if _, ok := s.LeastModels(formulaOf(s, truth), len(want)-1); ok && len(want) > 1 {
			t.Fatal("the limit was passed unnoticed")
		}
	})
}

// comparison is a formula whose size is exponential in the order that its atoms have.
func comparison(s *Space, pairs int) {
	f := False
	for i := range pairs {
		f = s.Or(f, s.And(s.Var(Atom(i)), s.Var(Atom(pairs+i))))
	}
}

func TestWithinAbandonsWhatTakesTooLong(t *testing.T) {
	s := NewSpace()
	if s.Within(1000, func() { comparison(s, 40) }) {
		t.Error("an exponential formula was finished in 1000 steps")
	}
	if !s.Within(1000, func() { comparison(s, 3) }) {
		t.Error("a small formula was abandoned")
	}
}

func TestForgetKeepsTheFormulasOverPositiveAtoms(t *testing.T) {
	s := NewSpace()
	kept := s.And(s.Var(1), s.Not(s.Var(2)))
	var before Formula
	for i := range Atom(2 * spareNodes) {
		before = s.And(kept, s.Var(-i))
	}
	s.Forget()
	if after := s.And(kept, s.Var(-1)); after >= before || !slices.Equal(s.Atoms(after), []Atom{-1, 1, 2}) {
		t.Errorf("formula %d over %v was made after %d, so nothing was reused", after, s.Atoms(after), before)
	}
	if again := s.Without(s.Var(1), s.Var(2)); again != kept || len(s.Atoms(kept)) != 2 {
		t.Errorf("the kept formula was %d and is now %d, over %v", kept, again, s.Atoms(kept))
	}
}
