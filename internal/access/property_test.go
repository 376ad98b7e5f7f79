package access_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/whocan-dev/whocan/internal/access"
)

// TestMain fixes the seed, so that a run is repeatable. -rapid.seed still replaces it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A world is a caller together with the truth of each unknown. The role and the
// permission share the name A, to show that they are not confused.
type world uint8

const (
	signedIn world = 1 << iota
	roleA
	roleB
	permissionA
	unknownX
	unknownY
	worlds
)

func (w world) caller() access.Caller {
	c := access.Caller{SignedIn: w&signedIn != 0}
	if w&roleA != 0 {
		c.Roles = append(c.Roles, "A")
	}
	if w&roleB != 0 {
		c.Roles = append(c.Roles, "B")
	}
	if w&permissionA != 0 {
		c.Permissions = []string{"A"}
	}
	return c
}

// A formula is a requirement with its truth table, which has a bit for each
// world and is worked out without the package's help.
type formula struct {
	access.Requirement
	table uint64
}

func (f formula) holds(w world) bool { return f.table>>w&1 == 1 }

func leaf(r access.Requirement, needs world) formula {
	f := formula{Requirement: r}
	for w := range worlds {
		if w&needs == needs {
			f.table |= 1 << w
		}
	}
	return f
}

var leaves = []formula{
	leaf(access.Role("A"), signedIn|roleA),
	leaf(access.Role("B"), signedIn|roleB),
	leaf(access.Permission("A"), signedIn|permissionA),
	leaf(access.Unknown("x"), unknownX),
	leaf(access.Unknown("y"), unknownY),
	leaf(access.Authenticated(), signedIn),
	leaf(access.Public(), 0),
	{Requirement: access.Deny()},
}

func draw(t *rapid.T, depth int) formula {
	if depth == 0 || rapid.IntRange(0, 4).Draw(t, "stop") == 4 {
		return leaves[rapid.IntRange(0, len(leaves)-1).Draw(t, "leaf")]
	}
	var parts []access.Requirement
	every, some := ^uint64(0), uint64(0)
	for range rapid.IntRange(2, 3).Draw(t, "parts") {
		part := draw(t, depth-1)
		parts, every, some = append(parts, part.Requirement), every&part.table, some|part.table
	}
	if rapid.Bool().Draw(t, "all") {
		return formula{access.All(parts...), every}
	}
	return formula{access.Any(parts...), some}
}

// answer tries every truth of the unknowns for one caller.
func (f formula) answer(caller world) access.Answer {
	var results []bool
	for _, unknowns := range []world{0, unknownX, unknownY, unknownX | unknownY} {
		results = append(results, f.holds(caller|unknowns))
	}
	switch {
	case !slices.Contains(results, false):
		return access.Yes
	case !slices.Contains(results, true):
		return access.No
	}
	return access.Maybe
}

func TestAdmitsAgreesWithTruthTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := draw(t, 3)
		for caller := range unknownX {
			if got, want := f.Admits(caller.caller()), f.answer(caller); got != want {
				t.Fatalf("%s answers %d to %+v, want %d", f.Brief(), got, caller.caller(), want)
			}
		}
	})
}

func TestLevelAgreesWithTruthTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := draw(t, 3)
		want := access.LevelAuthenticated
		switch {
		case f.table == 0:
			want = access.LevelDenied
		case f.answer(0) == access.Yes:
			want = access.LevelPublic
		case f.answer(0) == access.Maybe:
			want = access.LevelUnknown
		case f.answer(signedIn) == access.No:
			want = access.LevelRestricted
		}
		if got := f.Level(); got != want {
			t.Fatalf("%s is %s, want %s", f.Brief(), got, want)
		}
		if f.Level().Protected() != (f.answer(0) == access.No) {
			t.Fatalf("%s: protected must mean that no anonymous caller can get in", f.Brief())
		}
	})
}

func TestImpliesAgreesWithTruthTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := draw(t, 3), draw(t, 2)
		if got, want := a.Implies(b.Requirement), a.table&^b.table == 0; got != want {
			t.Fatalf("(%s) implies (%s) is %t, want %t", a.Brief(), b.Brief(), got, want)
		}
		if a.Equal(b.Requirement) && a.table != b.table {
			t.Fatalf("(%s) equals (%s), but they admit different callers", a.Brief(), b.Brief())
		}
	})
}

func TestOrderAndRepetitionDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := draw(t, 2).Requirement, draw(t, 2).Requirement
		for _, combine := range []func(...access.Requirement) access.Requirement{access.All, access.Any} {
			if x, y := combine(a, b), combine(b, a, b); !x.Equal(y) {
				t.Fatalf("(%s) differs from (%s)", x.Brief(), y.Brief())
			}
		}
	})
}

func TestReplaceSubstitutes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := draw(t, 3)
		resolved := f.Replace(func(leaf access.Requirement) access.Requirement {
			switch {
			case leaf.Equal(access.Unknown("x")):
				return access.Public()
			case leaf.Equal(access.Unknown("y")):
				return access.Deny()
			}
			return leaf
		})
		for caller := range unknownX {
			if got := resolved.Admits(caller.caller()); got == access.Maybe || (got == access.Yes) != f.holds(caller|unknownX) {
				t.Fatalf("%s became %s, which answers %d to %+v", f.Brief(), resolved.Brief(), got, caller.caller())
			}
		}
	})
}

func TestParseReadsWhatIsPrinted(t *testing.T) {
	const awkward = "A) or role(B"
	rapid.Check(t, func(t *rapid.T) {
		want := draw(t, 3).Replace(func(leaf access.Requirement) access.Requirement {
			switch leaf.Kind() {
			case access.KindUnknown:
				return access.Unknown("why")
			case access.KindPermission:
				return access.Permission(awkward)
			}
			return access.Role(leaf.Roles()[0] + " (x)")
		})
		got, err := access.Parse(want.String(), append(want.Roles(), want.Permissions()...), "why")
		if err != nil || !got.Implies(want) || !want.Implies(got) {
			t.Fatalf("%s is read as %s: %v", want, got, err)
		}
	})
}
