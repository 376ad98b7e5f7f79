package javascript

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestTypesLeaveNoTrace(t *testing.T) {
	for typed, plain := range map[string]string{
		`const a = (b as C)!.d satisfies E`:     `const a = b.d`,
		`f<T>(a)`:                               `f(a)`,
		`interface I { a: B }; type T = I; f()`: `f()`,
		`declare let b: B`:                      ``,
	} {
		_, got := langtest.Lower(t, Language, "f.ts", typed)
		if _, want := langtest.Lower(t, Language, "f.js", plain); got != want {
			t.Errorf("%s:\n got %s\nwant %s", typed, got, want)
		}
	}
}

func TestSyntaxErrorIsLocated(t *testing.T) {
	if file, _ := langtest.Lower(t, Language, "f.js", "f()\nconst = )\n"); len(file.Broken) == 0 || file.Broken[0] != 2 {
		t.Errorf("broken lines %v", file.Broken)
	}
}

func TestLower(t *testing.T) {
	for _, c := range [][2]string{
		{`a !== b && !c`, `(and (not (binary == a b)) (not c))`},
		{`f(...a, {b, c: 1})`, `(call f (spread a) (mapping (pair "b" b) (pair "c" 1)))`},
		{"f(`/${a}/b`)", `(call f (template "/" a "/b"))`},
		{`import a, {b as c} from './m'`, `(import a "./m" "default") (import c "./m" "b") (import "./m")`},
		{`for (const a of b) f(a)`, `(foreach values (declare a) b (block (call f a)))`},
		{`try { a() } catch (e) { throw e }`, `(try (block (call a)) (catch #1 (block scoped (assign (declare e) #1) (block (throw e)))))`},
	} {
		if file, got := langtest.Lower(t, Language, "f.js", c[0]); got != c[1] || file.Broken != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c[0], got, file.Broken, c[1])
		}
	}
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, Language, "f.ts") }

func TestGrouping(t *testing.T) {
	langtest.Grouping(t, Language, "f.ts", langtest.Operators{
		Statement: "x = %s", Name: "v", Binary: []string{"||", "&&", "===", "+"}, Prefixes: []string{"!", "await ", "!await ", "typeof "},
		Operands: []string{"a!", "a!.b", "a.b!.c(d)!.e", "a![0]", "a!?.b", "a.f<T>(b)", "f<T>(b).c", "a!.then(f)"},
	})
	langtest.Grouping(t, Language, "f.ts", langtest.Operators{
		Statement: "x = %s ? y : z && w!.a", Name: "v!.w", Binary: []string{"||", "&&"}, Operands: []string{"a!.b as C"},
	})
}
