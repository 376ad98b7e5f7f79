package pointcut_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/whocan-dev/whocan/internal/pointcut"
)

type scope struct{}

func (scope) Type(name string) string {
	return cmp.Or(map[string]string{"needed": "shop.Needs", "String": "java.lang.String", "Object": "java.lang.Object"}[name], name)
}

func (s scope) Pointcut(name string) (string, pointcut.Scope) {
	if text := map[string]string{"marked": "@annotation(needed)", "itself": "itself()"}[name]; text != "" {
		return text, s
	}
	return "", nil
}

var (
	orders = pointcut.Type{Name: "shop.web.admin.Orders", Supertypes: []string{"shop.api.Listing"}, Annotations: []string{"web.Controller"}}
	list   = &pointcut.Execution{
		Target: orders, Component: "orders", Declaring: []pointcut.Type{orders, {Name: "shop.api.Listing"}},
		Name: "listAll", Public: true, Result: func() pointcut.Type { return pointcut.Type{Name: "java.lang.String"} },
		Parameters: func() []pointcut.Type { return []pointcut.Type{{Name: "long"}, {Name: "java.lang.String"}} }, Annotations: []string{"shop.Needs"},
	}
)

var cases = map[pointcut.Answer][]string{
	pointcut.Yes: {
		"execution(* *(..))", "execution(public String shop.web.*.Orders.list*(long, ..))", "execution(* shop..*.*(..))", "execution(* shop.web..*(..))",
		"execution(* shop.api.Listing.*(*, String))", "execution(@shop.Needs * *(..))", "execution(* (@web.Controller *).*(..))", "execution(!void *(..))",
		"within(shop.web..*)", "within(@web.Controller *)", "within(shop.api.Listing+)", "within(a.* || shop..Orders)",
		"marked(needed)", "@within(web.Controller) and not @annotation(shop.Open)", "target(shop.api.Listing) && bean(ord*)", "args(long, ..)",
		"unknown() || marked()", "(within(other.*) || @target(web.Controller)) && !execution(* get*(..))",
	},
	pointcut.No: {
		"execution(* shop.web.*.*(..))", "execution(* *())", "execution(* *(String, ..))", "execution(void *(..))", "execution(protected * *(..))",
		"within(shop.web.*)", "within(shop.api.Listing)", "@within(shop.Needs)", "@annotation(web.Controller)", "!marked()", "bean(users)",
		"unknown() && within(other.*)", "args(String)", "within(@web.Controller Other)",
	},
	pointcut.Maybe: {"", "unknown()", "!unknown()", "itself()", "cflow(within(*))", "execution(* *(..) throws Trouble)", "execution(*", "within(List<String>)"},
}

func TestMatch(t *testing.T) {
	for want, expressions := range cases {
		for _, expression := range expressions {
			if got := pointcut.Match(expression, scope{}, list).Answer; got != want {
				t.Errorf("%q gives %d, want %d", expression, got, want)
			}
		}
	}
}

func TestOnlyAnAnnotationThatIsAskedForIsAMarker(t *testing.T) {
	for expression, want := range map[string][]string{
		"marked() || @within(shop.Needs)":               {"shop.Needs"},
		"within(*) && !(!marked())":                     nil,
		"within(*) || marked() && within(other.*)":      nil,
		"execution(@shop.Needs * shop.web..Orders.*())": nil,
	} {
		if got := pointcut.Match(expression, scope{}, list).Markers; !slices.Equal(got, want) {
			t.Errorf("%q has the markers %v, want %v", expression, got, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	for _, expressions := range cases {
		for _, expression := range expressions {
			f.Add(expression)
		}
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if got := pointcut.Match(expression, scope{}, list); got.Answer == pointcut.No && len(got.Markers) > 0 {
			t.Errorf("%q does not match, yet has the markers %v", expression, got.Markers)
		}
	})
}
