package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

var cases = [][2]string{
	{`[None, True, 1_0, (a), (a,), {a}, ...]`, `(sequence (nil) true 1_0 a (sequence a) (sequence a) (opaque))`},
	{`x = r"\d\n" "\d\n" b'x'`, `(assign x (template "\\d\\n" "\\d\n" "x"))`},
	{`x = f"{a!r:>{w}} {{b}} {f"{c["k"]}"}"`, `(assign x (template a " {b} " (template (index c "k"))))`},
	{`x = {"k": 1, **a.b()}`, `(assign x (mapping (pair "k" 1) (spreadmap (call (attr b a)))))`},
	{`[*a.b[c], *a + b, *f(x).d]`, `(sequence (spread (index (attr b a) c)) (spread (binary + a b)) (spread (attr d (call f x))))`},
	{`[*a.b()]`, `(sequence (spread (call (attr b a))))`},
	{`x = *a.b(), *c[0]`, `(assign x (sequence (spread (call (attr b a))) (spread (index c 0))))`},
	{`f(*a if b else c)`, `(call f (spread (choose b a c)))`},
	{`f(*a or b, k=1)`, `(call f (spread (or a b)) (keyword k 1))`},
	{`f(), g()`, `(sequence (call f) (call g))`},
	{`(a) = b, *c = d`, `(assign a (assign (sequence b (spread c)) d))`},
	{"x: int\ny: int = -1\ny += 2", `(assign y (unary - 1)) (assign + y 2)`},
	{`x[1:], x[a, b], x[::2]`, `(sequence (slice x 1) (index x (sequence a b)) (opaque))`},
	{`del a["k"], b.c, d[1:]`, `(block (call (attr pop a) "k") (assign (attr c b) (opaque)) (assign d (opaque)))`},
	{`a not in b is not c`, `(and (not (binary in a b)) (not (binary is b c)))`},
	{`not a != b or c and d`, `(or (not (not (binary == a b))) (and c d))`},
	{`await super().f(x for x in y)`, `(call await (attr f (super)) (collect (foreach x y (yield x))))`},
	{`{k: v for k in a if (v := k)}`, `(collect map (foreach k a (if (assign v k) (yield k v))))`},
	{`lambda x, *, y=1: x`, `(lambda (declare x) (declare y 1) (return x))`},
	{"if a: b\nelif c: d\nelse: raise E from e", `(if a (block b) (if c (block d) (block (throw E))))`},
	{`assert a, "why"`, `(if (not a) (throw AssertionError))`},
	{"while a: continue", `(while a (block (continue)))`},
	{"for a in b: break\nelse: c", `(block (assign broke@1 false) (foreach a b (block (block (assign broke@1 true) (break)))) (if (not broke@1) (block c)))`},
	{"with (a as b, c): d", `(block (assign b a) c (block d))`},
	{"try: a\nexcept (A, B) as e: raise\nelse: b\nfinally: c", `(try (block a) (block b) (block c) (catch e (block (throw)) (sequence A B)))`},
	{"try: a\nexcept* A: b", `(try (block a) (catch (block b) A))`},
	{"try: a\nexcept A, b.B, C: b", `(try (block a) (catch (block b) (sequence A (attr B b) C)))`},
	{"match a:\n case 1 | B.c: x\n case n if n: y", `(block (assign match@1 a) (if (or (or false (binary == match@1 1)) (binary == match@1 (attr c B))) (block x) (if (and (or (assign n match@1) true) n) (block y) (block))))`},
	{"match a, b:\n case 1, 2: x\n case _: y", `(block (assign match@1 (sequence a b)) (if (opaque) (block x) (if true (block y) (block))))`},
	{"match a:\n case -1: x\n case 1 | _: y", `(block (assign match@1 a) (if (opaque) (block x) (if true (block y) (block))))`},
	{"import a.b, c.d as e\nfrom .. import f as g\nfrom .h import *", `(block (import a.b "a.b") (import a "a") (import e "c.d")) (block (import g ".." "f")) (block (import * ".h"))`},
	{"@a\n# why\n@b(1)\nasync def f[T](x: T):\n 'doc'\n global g\n yield\n yield from x\n return", `(func f a (call b 1) (declare x T) (block (block (outer g)) (yield (nil)) (yield (spread x)) (return)))`},
	{"type X = int\n@d\nclass C[T: int](A, B[T], metaclass=M): x = 1", `(assign X int) (class C d A (index B T) (assign x 1))`},
}

func TestLower(t *testing.T) {
	langtest.Cases(t, Language, "f.py", cases)
}

func TestSignature(t *testing.T) {
	file, _ := langtest.Lower(t, Language, "f.py", "\n@d\ndef f(a, /, b=1, *c: int, d: int = 2, **e):\n with a: yield")
	f := file.Body[0].Func
	var got []ir.Gather
	for _, p := range f.Params {
		got = append(got, p.Gather)
	}
	if !slices.Equal(got, []ir.Gather{ir.One, ir.One, ir.RestPositional, ir.OnlyNamed, ir.RestNamed}) || f.Flags != ir.Generator || f.Line != 3 {
		t.Errorf("got %v, flags %b, line %d", got, f.Flags, f.Line)
	}
}

func TestBrokenSourceKeepsTheRest(t *testing.T) {
	file, got := langtest.Lower(t, Language, "f.py", "def e(): a()\n@login(]\n@b\ndef f(): pass\ndef g(): pass")
	if want := "(func e (block (call a))) (func f damaged b (block)) (func g (block))"; got != want || !slices.Equal(file.Broken, []int{2}) {
		t.Errorf("got %s %v, want %s", got, file.Broken, want)
	}
}

const sample = `@guard("a")
@other
def view(request):
    if not check(request):
        raise Denied()
    return work(request)

class View(Mixin, Base):
    rules = [Strict]

    @guard("b")
    def get(self, request):
        check(request)
        return work(request)

    def allow(self):
        return []
`

// A stray character that the parser notices must leave each declaration as it was, gone, or marked.
func TestDamageIsMarked(t *testing.T) {
	whole, _ := langtest.Lower(t, Language, "f.py", sample)
	for i := range len(sample) {
		for _, stray := range []string{"(", ")", "[", `"`, "$", ":"} {
			text := sample[:i] + stray + sample[i:]
			file, _ := langtest.Lower(t, Language, "f.py", text)
			for _, n := range file.Body {
				original := slices.IndexFunc(whole.Body, func(o *ir.Node) bool { return nameOf(o) == nameOf(n) })
				if got := n.String(); file.Broken != nil && original >= 0 && got != whole.Body[original].String() && !strings.Contains(got, "damaged") && !strings.Contains(got, "(broken)") {
					t.Errorf("%q is read as %s", text[max(0, i-15):min(len(text), i+15)], got)
				}
			}
		}
	}
}

func nameOf(n *ir.Node) string {
	switch n.Op {
	case ir.FuncDecl:
		return n.Func.Name
	case ir.ClassDecl:
		return n.Class.Name
	}
	return ""
}

func FuzzLower(f *testing.F) {
	f.Add(sample)
	for _, c := range cases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 1000 {
			langtest.Lower(t, Language, "f.py", text)
		}
	})
}

func TestGrouping(t *testing.T) {
	langtest.Grouping(t, Language, "f.py", langtest.Operators{
		Statement: "x = %s", Name: "v", Binary: []string{"or", "and", "|", "+"}, Prefixes: []string{"~"}, Operands: []string{"await a.b()", "a[0].b"},
	})
}

func TestAssignmentTakesAWholeChoice(t *testing.T) {
	langtest.Cases(t, Language, "f.py", [][2]string{{"(x := a if b else c)", "(assign x (choose b a c))"}})
}
