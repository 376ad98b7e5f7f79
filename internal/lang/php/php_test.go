package php

import (
	"testing"

	"github.com/whocan-dev/whocan/internal/lang/langtest"
)

func TestLower(t *testing.T) {
	langtest.Cases(t, Language, "f.php", [][2]string{
		{`<?php namespace A; use B\C as D; new D(x: 1);`, `(new (type B.C) (keyword $x 1))`},
		{`<?php $a?->b() ?? throw new E;`, `(coalesce (optional $#1 $a (call (attr b $#1))) (call (lambda (throw (new (type E))))))`},
		{`<?php $f = fn ($x) => [$x, "k" => "a$x"];`, `(assign $f (lambda (declare $x) (block (return (mapping (pair 0 $x) (pair "k" (template "a" $x)))))))`},
		{`<?php echo match ($a) { 1, 2 => b(), default => C::D };`, `(call printf (index (sequence (assign $#1 $a) (choose (or (or false (binary is $#1 1)) (binary is $#1 2)) (call b) (attr D (type C)))) 1))`},
	})
}

func TestDamageIsMarked(t *testing.T) {
	langtest.Damage(t, Language, "f.php", `<?php
namespace App;
class Books extends Base {
    public function __construct() { $this->middleware('guard')->only(['show']); }
    public function show(Request $r) {
        if (!guard($r->user())) { abort(403); }
        return work("a{$r->b}");
    }
}
`)
}

func FuzzLower(f *testing.F) { langtest.Fuzz(f, Language, "f.php") }

func TestGrouping(t *testing.T) {
	langtest.Grouping(t, Language, "f.php", langtest.Operators{
		Statement: "<?php f(%s);", Name: "$v", Binary: []string{"or", "and", "??", "||", "&&", "===", "."}, Prefixes: []string{"!", "@"},
		Operands: []string{"$a?->b()", "A::b()", "$a instanceof B"},
	})
}
