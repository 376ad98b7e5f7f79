package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestNodes(t *testing.T) {
	err := Python().Parse([]byte("# é\nf(a, # why\n  b)\n$\n"), func(root Node) {
		call := root.First().First()
		arguments := call.Field("arguments").Named()
		if call.Kind() != "call" || call.HasError() || len(arguments) != 2 || arguments[1].Text() != "b" || arguments[1].Line() != 3 {
			t.Errorf("the call is misread: %s %q", call.Kind(), call.Text())
		}
		if absent := call.Field("none").First().Child("x"); absent.Exists() || absent.Kind()+absent.Text()+absent.Role() != "" {
			t.Error("an absent node has content")
		}
		if got := root.ErrorLines(); !slices.Equal(got, []int{4}) {
			t.Errorf("errors on lines %v, want 4", got)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	text := strings.Repeat("(", 3000) + "a" + strings.Repeat(")", 3000)
	if err := Python().Parse([]byte(text), func(Node) {}); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}

func TestUnescape(t *testing.T) {
	for text, want := range map[string]string{
		`a\n\t\\n`: "a\n\t\\n", `\'\"`: `'"`, `\d\.`: `\d\.`, `\u00e9\xe9\351`: "ééé", `\0\12`: "\x00\n", "a\\\nb": "ab", `a\`: `a\`,
	} {
		if got := Unescape(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
