package kotlin_test

import (
	"strings"
	"testing"

	"github.com/whocan-dev/whocan/internal/lang/java"
	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestLower(t *testing.T) {
	langtest.Cases(t, java.Language, "f.kt", [][2]string{
		{`val x = !a.b() && c || d`, `(class FKt (declare x (or (and (not (call (attr b a))) c) d) (type Object)))`},
		{`val x = a?.b ?: return`, `(class FKt (declare x (block (declare #2 (optional #1 a (attr b #1))) (choose (binary == #2 (nil)) (return (block)) #2)) (type Object)))`},
		{`val x = "a$b${c("}")}\$" + $$"$d$$e"`, `(class FKt (declare x (binary + (template "a" b "" (call c "}") "$") (template "$d" e "")) (type Object)))`},
		{`val x = a < b && c > d || f<T>(e)`, `(class FKt (declare x (or (and (binary < a b) (binary > c d)) (call f e (keyword #type 0 (type T)))) (type Object)))`},
		{`val x = (a
 + b)
val y = c
 .d()`, `(class FKt (declare x (binary + a b) (type Object)) (declare y (call (attr d c)) (type Object)))`},
		{`fun f() = g { a -> h { return@g it } }`, `(class FKt (func f (block (return (call g (lambda (declare a) (block (return (call h (lambda (declare it it) (block (return ^1 it))))))))))))`},
		{`fun R.f(vararg a: A, b: R.() -> Unit) { when (val v = a) { is B if c -> d; in e, null -> {} } }`, `(class FKt (func f (declare this@ (type R)) (declare a (type A)) (declare b (type func (type void) (type R))) (block (block (declare v a) (if (and (is v (type B)) c) d (if (or (call (attr contains e) v) (binary == v (nil))) (block)))))))`},
		{`@A("x", k = [1]) class C(val a: Int, b: Int) : I by d, B(b) { val e = b; companion object { const val K = 1 } }`, `(class C (type @A (keyword k (sequence 1)) (keyword value "x" "x")) (type B) (type I) (declare a (type int)) (declare e (type Object)) (declare K 1 (type int)) (func C (declare a (type int)) (declare b (type int)) (block (call (super) b) (assign (attr a (this)) a) (assign (attr e (this)) b))))`},
	})
}

func TestDamageIsMarked(t *testing.T) {
	langtest.Damage(t, java.Language, "f.kt", `package shop
@guard("a")
class Books(private val store: Store<Book>) : Base() {
    @guard @Get("/{id}")
    suspend fun show(id: Long = 1): Book? {
        if (!guard(user?.name)) throw Denied()
        store.find(id)?.let { guard(it) } ?: return null
        return when (id) { 1L -> work("a${id}"); else -> null }
    }
}
`)
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, piece := range []string{"(", "f {", "!", "a + ", "a.", "if (a) ", "class A {"} {
		if _, err := java.Language.LowerFile("f.kt", []byte("fun f() { "+strings.Repeat(piece, 100_000)+"a }")); err == nil {
			t.Errorf("%q, repeated, is read", piece)
		}
	}
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, java.Language, "f.kt") }

func TestHexadecimalNumberKeepsItsLastDigits(t *testing.T) {
	if _, got := langtest.Lower(t, java.Language, "f.kt", "val mask = 0x1F"); !strings.Contains(got, " 31 ") {
		t.Errorf("got %s", got)
	}
}

func TestParameterOfAMemberNeedsAType(t *testing.T) {
	if file, got := langtest.Lower(t, java.Language, "f.kt", "class A { fun f(a) = 1 }"); file.Broken == nil {
		t.Errorf("got %s", got)
	}
}
