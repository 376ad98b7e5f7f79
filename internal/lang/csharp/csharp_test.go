package csharp

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestLower(t *testing.T) {
	langtest.Cases(t, Language, "f.cs", [][2]string{
		{`class A : B; class C { object F() => new[] { this }; }`, `(class A (type B)) (class C (func F (block (return (sequence (this))))))`},
		{`class C { string[] F() => ["a", .. b]; }`, `(class C (func F (block (return (sequence "a" (spread b))))))`},
		{`class C { bool F(object a) => a is not null and string; }`, `(class C (func F (declare a (type object)) (block (return (and (not (binary == a (nil))) (is a (type string)))))))`},
		{`class C {
#if DEBUG
[Open]
#endif
void F() {} }`, `(class C (func F (block (block))))`},
	})
}

func TestDamageIsMarked(t *testing.T) {
	langtest.Damage(t, Language, "f.cs", `namespace Shop;
[guard("a")]
public class Books(IStore store) : Base {
    [guard, HttpGet("{id}")]
    public async Task<Book> Show(int id) {
        if (!guard(User)) return Forbid();
        return await work($"a{id}");
    }
}
`)
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, Language, "f.cs") }

func TestGrouping(t *testing.T) {
	langtest.Grouping(t, Language, "f.cs", langtest.Operators{
		Statement: "var x = %s;", Name: "v", Binary: []string{"??", "||", "&&", "=="}, Prefixes: []string{"!"},
		Operands: []string{"a?.b", "a?.f(c)?.d", "a?[0]", "a!.b", "(a.b)", "a.f<T>(b)"},
	})
	langtest.Grouping(t, Language, "f.cs", langtest.Operators{
		Statement: "var x = %s;", Name: "v is not null", Binary: []string{"||", "&&"},
		Operands: []string{
			"a is null", "a is not null", "a is B", "a is not B", "a is B b", "a is B.C", "a is B<C, D>", `a?.b is "x" or "y"`, "a is > 1 and <= 3", "a is { B: true }", "a is not (1 or 2)",
			"await a?.f()", "(from b in a where b is C select b && d)",
		},
	})
}
