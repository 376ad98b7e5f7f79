package urlpath

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// These are defaults, which the command line overrides.
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "400"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, in, out string }{
		{"/", "/", "/a"},
		{"/a", "/a", "/a/ /A /ab /a.json /a/b /"},
		{"/a/", "/a/", "/a /a/b"},
		{"/**", "/ /a /a/b/", ""},
		{"/a/**", "/a /a/ /a/b/c", "/ab /"},
		{"/a/{*rest}", "/a /a/ /a/b/c", "/ab"},
		{"/a/*", "/a/ /a/b", "/a /a/b/ /a/b/c"},
		{"/a/*/**", "/a/b /a/b/c", "/a /a/"},
		{"/a**", "/a /ab", "/a/b"},
		{"/**/b", "/b /a/b /a/a/b", "/ab /b/a /b/"},
		{"/**/*.js", "/x.js /a/.js", "/a/x.json"},
		{"/a/{id}", "/a/1 /a/x.y", "/a /a/ /a/1/"},
		{"/a/{id:.*}", "/a/1", "/a/ /a/1/2"},
		{`/a/{id:\d{2}}`, "/a/12", "/a/1 /a/123"},
		{"/a/{id:x|y}", "/a/x /a/y", "/a/xy"},
		{"/a{suffix}", "/a /ab", "/b"},
		{"/{name}.{ext}", "/a.b /a.b.c /.b", "/ab"},
		{"/a?c", "/abc /aéc", "/ac /abbc /a/c"},
		{"/a/{*p:.+}", "/a/b /a/b/c", "/a /a/"},
		{"/a/{*p:.*}", "/a/ /a/b/c", "/a"},
		{"/a{b", "/a{b", "/ab"},
	} {
		for want, paths := range map[bool]string{true: c.in, false: c.out} {
			for path := range strings.FieldsSeq(paths) {
				if Parse(c.pattern).Match(path) != want {
					t.Errorf("%s matches %s: want %v", c.pattern, path, want)
				}
			}
		}
	}
}

// Backtracking would not finish on these.
func TestManyWildcards(t *testing.T) {
	for pattern, path := range map[string]string{
		"/" + strings.Repeat("*a", 16) + "b": "/" + strings.Repeat("a", 48),
		strings.Repeat("/**/a", 16) + "/b":   strings.Repeat("/a", 48),
	} {
		p := Parse(pattern)
		if p.Match(path) || len(Parse(path).Narrow(p)) > 0 {
			t.Errorf("%s matches %s", pattern, path)
		}
		if len(Parse(path+"*/**").Narrow(p)) == 0 {
			t.Errorf("no part of %s*/** is in %s", path, pattern)
		}
	}
}

func patterns() *rapid.Generator[Pattern] {
	segment := rapid.SampledFrom(strings.Fields("a b ab 1 * ** ** ? ?? a* *b *a* b*a ?1* {x} {x}1 a{x} {x:[ab]+} {x:\\d+} {x:a|b1} {x:[^a]}b"))
	return rapid.Custom(func(t *rapid.T) Pattern {
		text := strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/")
		return Parse("/" + text + rapid.SampledFrom([]string{"", "", "", "/"}).Draw(t, "end"))
	})
}

func smallPaths() (paths []string) {
	words := strings.Fields("a b 1 ab ba a1 b1 1b bba a1b")
	for _, a := range words {
		paths = append(paths, "/"+a, "/"+a+"/")
		for _, b := range words {
			paths = append(paths, "/"+a+"/"+b, "/"+a+"/"+b+"/", "/"+a+"/"+b+"/a", "/"+a+"/"+b+"/1b")
		}
	}
	return append(paths, "/")
}

func TestNarrowFindsEveryOverlap(t *testing.T) {
	paths := smallPaths()
	rapid.Check(t, func(t *rapid.T) {
		p, rule := patterns().Draw(t, "route"), patterns().Draw(t, "rule")
		parts := p.Narrow(rule)
		for _, part := range parts {
			if path := part.Example(); !p.Match(path) || !rule.Match(path) {
				t.Fatalf("%s is not in both %s and %s", path, p.Key(), rule.Key())
			}
		}
		if i := slices.IndexFunc(paths, func(path string) bool { return p.Match(path) && rule.Match(path) }); i >= 0 && len(parts) == 0 {
			t.Fatalf("%s and %s share %s, but no part was found", p.Key(), rule.Key(), paths[i])
		}
		if !p.Match(p.Example()) {
			t.Fatalf("%s lacks its example %s", p.Key(), p.Example())
		}
	})
}

func TestIndexEqualsLinearSearch(t *testing.T) {
	paths := rapid.SliceOfN(rapid.SampledFrom(smallPaths()), 10, 10)
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(patterns(), 0, 12).Draw(t, "patterns")
		var index Index
		for id, p := range all {
			index.Add(id, p)
		}
		for _, path := range paths.Draw(t, "paths") {
			var want []int
			for id, p := range all {
				if p.Match(path) {
					want = append(want, id)
				}
			}
			if got := index.Matching(path); !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", path, got, want)
			}
		}
	})
}

// A rule that covers a route's Example must not pass for covering these too.
func TestShortenings(t *testing.T) {
	for pattern, want := range map[string]string{
		"/a/{id}":                "[]",
		"/a/**":                  "[/a/{any} /a/{any}/{any} /a/{any}/ /a/ /a]",
		"/**":                    "[/{any} /{any}/{any} /{any}/ /]",
		"/a/{*p:.+}":             "[/a/{any} /a/{any}/{any} /a/{any}/]",
		"/a/{*p:.*}":             "[/a/{any} /a/{any}/{any} /a/{any}/ /a/]",
		"/{area:admin|shop}/{x}": "[/shop/{x}]",
		"/v{n:[123]}":            "[/v2 /v3]",
		"/{x:users?}":            "[/user]",
	} {
		if got := fmt.Sprint(Parse(pattern).Shortenings()); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	order := strings.Fields("/a/b/c /a/b/{x} /a/{x}/{y} /a/b/* /a/{x}/c/** /a/** /**")
	for i := range len(order) - 1 {
		if Compare(Parse(order[i]), Parse(order[i+1])) >= 0 {
			t.Errorf("%s should come before %s", order[i], order[i+1])
		}
	}
}

func TestSmallOperations(t *testing.T) {
	p := Parse(`/a/{id}/{n:\d}/**`)
	for i, c := range [][2]any{
		{Join(), "/"},
		{Join("a/", "", "/b", "/"), "/a/b/"},
		{p, "/a/{id}/{n}/{*path}"},
		{p.Variables(), "[id n path]"},
		{p.Constrain("id", "x").Constrain("n", "y").Key(), `/a/{:x}/{:\d}/{*}`},
		{p.Key(), `/a/{:}/{:\d}/{*}`},
		{p.Exact(), true},
		{Parse("/{x:(?!a).*}").Exact(), false},
		{Parse("/{x:[a-z&&[^b]]+}").Exact(), false},
		{Literal("/a*", false).Match("/ab"), false},
		{Literal("/a", true).Match("/ab/c"), true},
		{Literal("/a/", true).Match("/a/"), true},
		{Literal("/a/", true).Match("/a"), false},
	} {
		if fmt.Sprint(c[0]) != fmt.Sprint(c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

var regexCases = []struct {
	pieces, want string
	inexact      bool
}{
	{pieces: `^$`, want: `[[/]]`},
	{pieces: `^api/ ^users/(?P<pk>[^/.]+)/$`, want: `[[/api/users/{pk:[^/.]+}/]]`},
	{pieces: `^users\.(?P<format>[a-z0-9]+)/?$`, want: `[[/users.{format:[a-z0-9]+}/ /users.{format:[a-z0-9]+}]]`},
	{pieces: `^blog/(?:page-(?P<n>\d+)/)?$`, want: `[[/blog/page-{n:\d+}/ /blog/]]`},
	{pieces: `^(login|logout)/$`, want: `[[/login/] [/logout/]]`},
	{pieces: `^a/(?:b/|c/)?$`, want: `[[/a/b/ /a/] [/a/c/]]`},
	{pieces: `^(\d{4})/([\w-]+)/\Z`, want: `[[/{arg1:(\d{4})}/{arg2:([\w-]+)}/]]`},
	{pieces: `^media/(?P<path>.*)$`, want: `[[/media/{*path:.*}]]`},
	{pieces: `^f/(?P<name>.+\.pdf)$`, want: `[[/f/{*name:.+\.pdf}]]`},
	{pieces: `^r/(?P<repo>\w+/\w+)$`, want: `[[/r/{*repo:\w+/\w+}]]`},
	{pieces: `^a/(?P<n>\d*)$`, want: `[[/a/{n:\d*} /a/]]`},
	{pieces: `^robots.txt$`, want: `[[/robots.txt]]`},
	{pieces: `^a[/]?$`, want: `[[/a/ /a]]`},
	{pieces: `^a\/*$`, want: `[[/a/ /a]]`},
	{pieces: `^a[.]b\x2dc\*$`, want: `[[/a.b-c%2A]]`},
	{pieces: `^café?/\é$`, want: `[[/café/é /caf/é]]`},
	{pieces: `^(?P<x>[^])/]+)/$`, want: `[[/{x:[^])/]+}/]]`},
	{pieces: "^\x00/a$", want: `[[/{unresolved}/a]]`},
	{pieces: `^(?!api/).*$`, want: `[[/{*path:.*}]]`, inexact: true},
	{pieces: `^(?P<a>\w+)/(?P=a)$`, want: `[[/{a:\w+}/{same}]]`, inexact: true},
}

func TestFromRegexes(t *testing.T) {
	for _, c := range regexCases {
		pieces := strings.Fields(c.pieces)
		routes, exact := FromRegexes(pieces)
		if got := fmt.Sprint(routes); got != c.want || exact == c.inexact {
			t.Errorf("%s: got %s (exact: %v), want %s", c.pieces, got, exact, c.want)
		}
		re, err := regexp.Compile(pieces[0])
		if err != nil || len(pieces) > 1 || strings.Contains(c.want, Unresolved) || strings.Contains(c.want, "%") {
			continue
		}
		for _, form := range slices.Concat(routes...) {
			if path := Parse(form).Example(); !re.MatchString(path[1:]) {
				t.Errorf("%s does not match its example %s", c.pieces, path)
			}
		}
	}
	if _, exact := FromRegexes([]string{strings.Repeat("(?:a|b)/", 40)}); exact {
		t.Error("a route that lost forms is called exact")
	}
}

func FuzzFromRegexes(f *testing.F) {
	for _, c := range regexCases {
		f.Add(c.pieces)
	}
	for seed := range strings.FieldsSeq(`( ) [ [] \ (?P<a> (?P<a>[) a{ (a|b *? (?P<a>\}) (?P<a>)`) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		routes, _ := FromRegexes([]string{text})
		if len(routes) == 0 || len(routes[0]) == 0 {
			t.Fatal("no route")
		}
		p := Parse(routes[0][0])
		for _, part := range append(p.Narrow(Parse(text)), p.Shortenings()...) {
			if !p.Match(part.Example()) {
				t.Errorf("%s is no part of %s", part.Example(), p.Key())
			}
		}
	})
}
