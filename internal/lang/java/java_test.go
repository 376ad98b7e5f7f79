package java

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/ir"
)

var statements = [][2]string{
	{`f(null, true, 1_0L, 'c', "\\s\s\u00e9", A.class, a[0].b);`, `(call f (nil) true 1_0 "c" "\\s é" (type A) (attr b (index a 0)))`},
	{"f(\"\"\"\n  a \n    b \\\n  c\\\"\"\"\n  \"\"\");", `(call f "a\n  b c\"\"\"\n")`},
	{`f(!a || b && c != -d ? (A) e : 1 + 2);`, `(call f (choose (or (not a) (and b (not (binary == c (unary - d))))) (cast e (type A)) (binary + 1 2)))`},
	{`i++; i >>= 2;`, `(assign + i 1) (assign >> i 2)`},
	{`List<? extends A>[] a = {}, b;`, `(block (declare a (sequence) (type [] (type List (type A)))) (declare b (type [] (type List (type A)))))`},
	{`f(new int[0], new A[] {a}, new int[3], new A<>(1) { void g() {} });`, `(call f (sequence) (sequence a) (sequence (opaque) (opaque) (opaque)) (new A (type A) 1 (type A) (func g (block))))`},
	{`f(A::new, this::g, a -> a, (var a, var b) -> {});`, `(call f (methodref new A) (methodref g (this)) (lambda (declare a) (return a)) (lambda (declare a (type var)) (declare b (type var)) (block)))`},
	{`A.super.f(); super.g(); a.<T>h();`, `(call (attr f (super))) (call (attr g (super))) (call (attr h a))`},
	{`if (a instanceof final S s) return; else throw e;`, `(if (is s a (type S)) (return) (throw e))`},
	{`f(a instanceof P(int x));`, `(call f (and (is a (type P)) (opaque)))`},
	{`for (i = 0; ; i++) continue;`, `(block (assign i 0) (while true (continue) (block (assign + i 1))))`},
	{`do a(); while (b);`, `(while true (call a) (if (not b) (break)))`},
	{`o: for (A a : b) continue o;`, `(foreach (declare a (type A)) b (continue))`},
	{`o: { if (a) break o; b(); }`, `(breakable (block (if a (break)) (call b)))`},
	{`o: while (a) { while (b) continue o; c(); }`, `(while a (block (block (declare o@1 false) (while b (block (assign o@1 true) (break))) (if o@1 (continue))) (call c)))`},
	{`o: while (a) while (b) break o;`, `(while a (block (declare o@0 false) (while b (block (assign o@0 true) (break))) (if o@0 (break))))`},
	{`try (var a = b(); c) {} catch (A | B e) {} finally { f(); }`, `(try (block (declare a (call b)) (block)) (block (call f)) (catch e (block) (type A) (type B)))`},
	{`synchronized (a) { b(); }`, `(block (call b))`},
	{`switch (a) { case 1: b(); default: c(); break; case 2: d(); }`, `(breakable (block (declare switch@1 a) (if (binary == switch@1 1) (block (call b) (call c) (break)) (if (binary == switch@1 2) (block (call d)) (block (call c) (break))))))`},
	{`f(switch (a) { case S s when b -> { yield 1; } case null, default -> throw e; });`, `(call f (call (lambda (block (declare switch@1 a) (if (and (is s switch@1 (type S)) b) (block (block (return 1))) (block (throw e)))))))`},
	{`switch (a) { case A -> b(); }`, `(breakable (block (declare switch@1 a) (if (or (binary == switch@1 "A") (binary == switch@1 A)) (block (call b)))))`},
}

var declarations = [][2]string{
	{`package p.q; import static a.B.c; import a.b.*;`, `(import c "a.B" "c") (import * "a.b")`},
	{`record R<T>(@A int a, String... b) implements I {}`, `(class R (type I) (declare a (type int) (type @A)) (declare b (type String)))`},
	{`sealed interface I extends J, k.K<X> permits A { int X = 1; void f(); }`, `(class I (type J) (type k.K (type X)) (declare X 1 (type int)) (func f))`},
	{`class C { @A public <T> @B("x") @D List<T> f() {} }`, `(class C (func f (type @A) (type @B (keyword value "x")) (type @D) (block)))`},
	{`enum E { A("x") { void f() {} }, B; }`, `(class E (declare A (new E (type E) "x" (type E) (func f (block)))) (declare B (new (type E))))`},
	{`@ A @interface B { String[] value() default {"a"}; }`, `(class B (type @A) (func value (sequence "a")))`},
	{`@a.A(x = {C.class}) class /* why */ C extends B { static { a(); } C() { super(1); } class D {} }`, `(class C (type @a.A (keyword x (sequence (type C)))) (type B) (func C (block (call (super) 1))) (class D) (block (call a)))`},
	{"class C { char q = '\"'; String s = \"\"\"\n\\\"\"\" // \"\"\"; @A class D {} }", `(class C (declare q "\"" (type char)) (declare s "\"\"\" //" (type String)) (class D (type @A)))`},
}

func lowered(t *testing.T, text string) *ir.File {
	t.Helper()
	file, err := Language.Lower("F.java", []byte(text))
	if err == nil {
		err = ir.Validate(file)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return file
}

func printed(nodes []*ir.Node) string { return strings.Trim(fmt.Sprint(nodes), "[]") }

func inMethod(text string) string { return "class C { void m() { " + text + " } }" }

func TestLower(t *testing.T) {
	for _, c := range statements {
		file := lowered(t, inMethod(c[0]))
		if got := printed(file.Body[0].Class.Methods[0].Body.List); got != c[1] || file.Broken != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c[0], got, file.Broken, c[1])
		}
	}
	for _, c := range declarations {
		if file := lowered(t, c[0]); printed(file.Body) != c[1] || file.Broken != nil {
			t.Errorf("%s:\n got %s %v\nwant %s", c[0], printed(file.Body), file.Broken, c[1])
		}
	}
}

func TestSkimHoldsAllThatTheParserFinds(t *testing.T) {
	for _, c := range append(declarations, [2]string{sample}) {
		file, outline := lowered(t, c[0]), Language.Skim([]byte(c[0]))
		need := func(list []string, name string) {
			if !slices.Contains(list, name[strings.LastIndexAny(name, ".@")+1:]) {
				t.Errorf("%s: %+v lacks %s", c[0], outline, name)
			}
		}
		for nodes := file.Body; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children()...) {
			switch n := nodes[0]; {
			case n.Op == ir.Type && strings.HasPrefix(n.Text, "@"):
				need(outline.Annotations, n.Text)
			case n.Op == ir.ClassDecl:
				need(outline.Types, n.Class.Name)
				for _, base := range n.Class.Bases {
					need(outline.Supertypes, base.Text)
				}
				if n.Class.Flags&ir.AnnotationType != 0 {
					need(outline.AnnotationTypes, n.Class.Name)
				}
			}
		}
		if outline.Package != file.Package {
			t.Errorf("%s: the package is %s", c[0], outline.Package)
		}
	}
}

func TestTypeCandidates(t *testing.T) {
	file := lowered(t, "package p; import a.*; import b.B;")
	if got := fmt.Sprint(Language.TypeCandidates(file, "A"), Language.TypeCandidates(file, "B")); got != "[p.A a.A java.lang.A] [b.B]" {
		t.Errorf("got %s", got)
	}
}

func TestBrokenSourceKeepsTheRest(t *testing.T) {
	file := lowered(t, "class C {\n@A(\"x\" void f() {}\nvoid g() {} }")
	if want := `(class C (func f damaged (type @A (keyword value "x")) (block)) (func g (block)))`; printed(file.Body) != want || !slices.Equal(file.Broken, []int{2}) {
		t.Errorf("got %s %v, want %s", printed(file.Body), file.Broken, want)
	}
}

const sample = `package p;
import a.Guard;
@Guard("a") @Routes
class C extends Base {
  @Guard("b") @Get("/x")
  public int get(@Body A a) {
    if (!check(a)) { throw new Denied(); }
    return work(a);
  }
  @Open
  void put() { work(); }
}
`

// A stray character that the parser notices must leave each method, with the
// header of its class, as it was, gone, or marked.
func TestDamageIsMarked(t *testing.T) {
	views := func(file *ir.File) map[string]string {
		methods := map[string]string{}
		for _, n := range file.Body {
			if n.Op != ir.ClassDecl {
				continue
			}
			for _, f := range n.Class.Methods {
				alone := *n.Class
				alone.Methods, alone.Fields = []*ir.Func{f}, nil
				methods[f.Name] = (&ir.Node{Op: ir.ClassDecl, Class: &alone}).String()
			}
		}
		return methods
	}
	whole := views(lowered(t, sample))
	for i := range len(sample) {
		for _, stray := range []string{"(", ")", "{", "}", `"`, "#"} {
			text := sample[:i] + stray + sample[i:]
			file := lowered(t, text)
			for name, got := range views(file) {
				if file.Broken != nil && whole[name] != "" && got != whole[name] && !strings.Contains(got, "damaged") && !strings.Contains(got, "(broken)") {
					t.Errorf("%q is read as %s", text[max(0, i-15):min(len(text), i+15)], got)
				}
			}
		}
	}
}

func FuzzLower(f *testing.F) {
	f.Add(sample)
	for _, c := range statements {
		f.Add(inMethod(c[0]))
	}
	for _, c := range declarations {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 1000 {
			lowered(t, text)
			Language.Skim([]byte(text))
		}
	})
}
