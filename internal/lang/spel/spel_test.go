package spel

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/ir"
)

var cases = map[string]string{
	`hasRole('A')`:                 `(call (attr hasRole (this)) "A")`,
	"permitAll\n":                  `(attr permitAll (this))`,
	`#a or #b AND #c || #d && #e`:  `(or (or a (and b c)) (and d e))`,
	`(#a or #b) and NOT #c`:        `(and (or a b) (not c))`,
	`!#a == #b`:                    `(binary == (not a) b)`,
	`!-#a`:                         `(not (unary - a))`,
	`#a ne NULL and #b GE 1L`:      `(and (not (binary == a (nil))) (binary >= b 1))`,
	`1 + 2 * 3 - 4 mod 5`:          `(binary - (binary + 1 (binary * 2 3)) (binary % 4 5))`,
	`order or notes`:               `(or (attr order (this)) (attr notes (this)))`,
	`@b.f('it''s', "x", '', True)`: `(call (attr f (call @ "b")) "it's" "x" "" true)`,
	`@'a.b'.ok`:                    `(attr ok (call @ "a.b"))`,
	`T(a.B$C).D`:                   `(attr D (type a.B.C))`,
	`#a instanceof T(B)`:           `(is a (type B))`,
	`#root.a[0] matches 'x'`:       `(binary matches (index (attr a (this)) 0) "x")`,
	`{'a', {}}`:                    `(sequence "a" (sequence))`,
	`#a ? #b : #c ? 1 : 2`:         `(choose a b (choose c 1 2))`,
	`#a ?: #b`:                     `(choose (or (binary == (assign ?: a) (nil)) (binary == ?: "")) b ?:)`,
	`#a?.b()`:                      `(choose (binary == (assign ?. a) (nil)) (nil) (call (attr b ?.)))`,
}

func TestLower(t *testing.T) {
	for text, want := range cases {
		if n, err := Lower(text, 1); err != nil || n.String() != want {
			t.Errorf("%s:\n got %v %v\nwant %s", text, n, err, want)
		}
	}
}

// What is malformed or not modelled must fail whole, and never be read in part.
func TestRefused(t *testing.T) {
	for _, text := range []string{
		"", "hasRole('A'", "hasRole('A) ", "a() b()", "a() or", "a() | b()", "a = b", "a < b < c", "a ? b",
		"a.?[b].size() > 0", "new A()", "#{a}", strings.Repeat("(", maxLength+1),
	} {
		if n, err := Lower(text, 1); err == nil {
			t.Errorf("%s was read as %s", text, n)
		}
	}
}

func FuzzLower(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := Lower(text, 1); err == nil {
			if err := ir.Validate(&ir.File{Body: []*ir.Node{n}}); err != nil {
				t.Error(err)
			}
		}
	})
}
