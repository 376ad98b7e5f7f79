package report

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
)

// rendered parses Markdown as a code host does, with raw HTML let through so that any would show.
func rendered(t rapid.TB, markdown string) *html.Node {
	var out bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return parseHTML(t, out.String())
}

func parseHTML(t rapid.TB, text string) *html.Node {
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// textsOf lists the text of each element with the tag.
func textsOf(root *html.Node, tag string) []string {
	var texts []string
	for element := range root.Descendants() {
		if element.Type == html.ElementNode && element.Data == tag {
			var b strings.Builder
			for n := range element.Descendants() {
				if n.Type == html.TextNode {
					b.WriteString(n.Data)
				}
			}
			texts = append(texts, b.String())
		}
	}
	return texts
}

// skeleton lists the elements, but for code spans.
func skeleton(root *html.Node) string {
	var tags []string
	for n := range root.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && n.Data != "code" {
			tags = append(tags, n.Data)
		}
	}
	return strings.Join(tags, " ")
}

func TestMarkdownEscapesRenderAsTheirText(t *testing.T) {
	pieces := append(strings.Split("\\ ` `` | * _ ~~ [ ] ( ) ! < > & # - + = / . : ; $ @ 1 7) a b.c &amp; <b> https:// www. :x: \x1b", " "), " ", "\n", "    ")
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "pieces"), "")
	})
	for seed := range 2000 {
		text := texts.Example(seed)
		want := squeeze(Clean(text))
		if want == "" {
			continue
		}
		for _, escaped := range []string{markdownText(text), markdownCode(text)} {
			page := rendered(t, escaped+"\n\n"+markdownHeader("a", "b")+markdownRow(escaped, "end"))
			if skeleton(page) != "html head body p table thead tr th th tbody tr td td" ||
				squeeze(textsOf(page, "p")[0]) != want || !slices.Equal(each(textsOf(page, "td"), squeeze), []string{want, "end"}) {
				t.Fatalf("%q as %s gives %s, with %q", text, escaped, skeleton(page), textsOf(page, "body"))
			}
		}
	}
}

func TestMarkdownMentionsNobody(t *testing.T) {
	got := textsOf(rendered(t, markdownText("@Secured, as in #12 and GH-3, costs $5 :tada: at www.example.com.")), "code")
	if want := []string{"@Secured", "#12", "GH-3", "$5", ":tada:", "www.example.com"}; !slices.Equal(got, want) {
		t.Errorf("the code spans are %q, want %q", got, want)
	}
}

func TestScannedTextAddsNoElementToMarkdownOrHTML(t *testing.T) {
	both := func(format string) (plain, odd string) {
		return render(t, format, scanSaying("word"), Display{}), render(t, format, scanSaying(markup), Display{})
	}
	plain, odd := both("markdown")
	if got, want := skeleton(rendered(t, odd)), skeleton(rendered(t, plain)); got != want {
		t.Errorf("Markdown has %s\nwant %s", got, want)
	}
	plain, odd = both("html")
	if got, want := skeleton(parseHTML(t, odd)), skeleton(parseHTML(t, plain)); got != want {
		t.Errorf("HTML has %s\nwant %s", got, want)
	}
}

func TestMarkdownHasEverySectionAndFollowsTheFilter(t *testing.T) {
	s := reviewedClinic()
	page := rendered(t, render(t, "markdown", s, Display{}))
	if got, want := textsOf(page, "h2"), []string{
		"Findings", "Unknown, so not counted as protected", "Who can call each endpoint", "Evaluation", "Recommendation: " + s.Assessment.Recommendation.Title,
		"Overrides", "Hidden findings", "Stale ignores", "AI", "Skipped or assumed",
	}; !slices.Equal(got, want) {
		t.Errorf("the sections are %q, want %q", got, want)
	}
	cells := textsOf(page, "td")
	for i := range s.Endpoints {
		if key := assess.Key(&s.Endpoints[i]); !slices.Contains(cells, key) {
			t.Errorf("no cell has %s", key)
		}
	}
	if !slices.Contains(cells, "authenticated (hypothesis)") || !slices.Contains(textsOf(page, "li"), "Fix: Add @AdminOnly") {
		t.Errorf("the mark or the fix is missing from %q", textsOf(page, "body"))
	}

	s.Filter.Levels = []access.Level{access.LevelRestricted}
	page = rendered(t, render(t, "markdown", s, Display{}))
	if cells = textsOf(page, "td"); slices.Contains(cells, "GET /pets") || !strings.Contains(textsOf(page, "p")[1], "Filtered to 3 of 10") {
		t.Errorf("the filter is not followed, or not told of: %q", textsOf(page, "body"))
	}
}
