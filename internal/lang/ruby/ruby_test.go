package ruby

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestLower(t *testing.T) {
	langtest.Cases(t, Language, "f.rb", [][2]string{
		{`(f; return) if true`, `(if true (block (call (attr f (this))) (return)))`},
		{`begin; f; end while false`, `(while true (call (attr f (this))) (if (not false) (break)))`},
		{`x = a&.b || c`, `(declare x) (assign x (or (choose (binary == (assign %1 (call (attr a (this)))) (nil)) (nil) (call (attr b %1))) (call (attr c (this)))))`},
		{`foo 1, k: :v, &:name`, `(call (attr foo (this)) 1 (mapping named (pair (constant k "k") (constant v "v"))) (keyword & (call (attr to_proc (constant name "name")))))`},
		{`return unless a && !b`, `(if (not (and (call (attr a (this))) (not (call (attr b (this)))))) (return))`},
		{`%i[a b].each { |n| next n }`, `(call (attr each (sequence "a" "b")) (keyword & (lambda (declare n) (block (return (block (return n)))))))`},
		{`case a when 1, 2 then b else c end`, `(block (assign %1 (call (attr a (this)))) (if (or (binary == %1 1) (binary == %1 2)) (block (call (attr b (this)))) (call (attr c (this)))))`},
		{`class A < B; def f(x, y = 1, *z, k:) = x; end`, `(class A (type B) (func f (declare x) (declare y 1) (declare z) (declare k) (block (return x))))`},
	})
}

func TestDamageIsMarked(t *testing.T) {
	langtest.Damage(t, Language, "f.rb", `class Books < Base
  before_action :guard, only: %i[show edit]
  def show
    guard!(@book) unless a.b?("x#{c}")
    work
  end
end
`)
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, Language, "f.rb") }

func TestGrouping(t *testing.T) {
	langtest.Grouping(t, Language, "f.rb", langtest.Operators{
		Statement: "(%s)", Name: "v", Binary: []string{"or", "||", "&&", "==", "+"}, Prefixes: []string{"!"},
		Operands: []string{"a&.b", "defined?(a)", "a[0]", "A::B", "a.b?(c)"},
	})
}
