package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A Response is the target's answer, with as much of its body as was read.
type Response struct {
	// URL is what was asked for.
	URL    *url.URL
	Status int
	Header http.Header
	Body   []byte
}

func (r *Response) is(mediaType string) bool {
	return strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), mediaType)
}

// OK reports whether the status is 2xx or 101.
func (r *Response) OK() bool { return r.Status/100 == 2 || r.Status == http.StatusSwitchingProtocols }

// Location is where a redirect leads, and nil for any other answer.
func (r *Response) Location() *url.URL {
	if r.Status/100 != 3 || r.Header.Get("Location") == "" {
		return nil
	}
	u, _ := r.URL.Parse(r.Header.Get("Location"))
	return u
}

// Cookies lists the cookies that the answer sets.
func (r *Response) Cookies() []*http.Cookie { return (&http.Response{Header: r.Header}).Cookies() }

// JSON decodes the body, as DecodeJSON does.
func (r *Response) JSON() any { return DecodeJSON(r.Body) }

// DecodeJSON keeps the spelling of numbers. It gives nil if the data is not JSON.
func DecodeJSON(data []byte) any {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	if decoder.UseNumber(); decoder.Decode(&value) != nil || decoder.More() {
		return nil
	}
	return value
}

// Field finds a single value in decoded JSON by a path such as data.token or $.errors[0].code.
func Field(value any, path string) (string, bool) {
	for key := range strings.FieldsFuncSeq(strings.TrimPrefix(path, "$"), func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(container) {
				return "", false
			}
			value = container[i]
		default:
			return "", false
		}
	}
	switch value.(type) {
	case nil, map[string]any, []any:
		return "", false
	}
	return fmt.Sprint(value), true
}

// A Page is what matters here of an HTML document.
type Page struct {
	Forms []Form
	// Meta holds the content of each named meta element.
	Meta map[string]string
	// Headings is the text of the title and of the larger headings.
	Headings string
	// Texts is the visible text, piece by piece.
	Texts []string
}

// A Form is a form of a Page.
type Form struct {
	Action string
	Hidden url.Values
	// Passwords counts the password fields, and Buttons is the text on the buttons.
	Passwords int
	Buttons   string
}

// IsHTML reports whether the answer says that it is HTML.
func (r *Response) IsHTML() bool { return r.is("html") }

// Page reads the body as HTML. Fields outside any form count as a form of their own.
func (r *Response) Page() Page {
	page := Page{Meta: map[string]string{}, Forms: []Form{{Hidden: url.Values{}}}}
	form, inside := 0, atom.Atom(0)
	for tokens := html.NewTokenizer(bytes.NewReader(r.Body)); tokens.Next() != html.ErrorToken; {
		t := tokens.Token()
		attribute := func(name string) string {
			if i := slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
				return t.Attr[i].Val
			}
			return ""
		}
		switch {
		case t.Type == html.TextToken:
			page.addText(t.Data, inside, &page.Forms[form])
		case t.Type == html.EndTagToken && t.DataAtom == atom.Form:
			form = 0
		case t.Type == html.EndTagToken:
			if t.DataAtom == inside {
				inside = 0
			}
		case t.DataAtom == atom.Form:
			form, page.Forms = len(page.Forms), append(page.Forms, Form{Action: attribute("action"), Hidden: url.Values{}})
		case t.DataAtom == atom.Meta && attribute("name") != "":
			page.Meta[attribute("name")] = attribute("content")
		case t.DataAtom == atom.Input:
			page.Forms[form].addInput(strings.ToLower(attribute("type")), attribute("name"), attribute("value"))
		case slices.Contains([]atom.Atom{atom.Script, atom.Style, atom.Title, atom.H1, atom.H2, atom.Button}, t.DataAtom):
			inside = t.DataAtom
		}
	}
	return page
}

func (p *Page) addText(text string, inside atom.Atom, form *Form) {
	if text = squeeze(text); text == "" || inside == atom.Script || inside == atom.Style {
		return
	}
	p.Texts = append(p.Texts, text)
	if inside == atom.Button {
		form.Buttons += text + "\n"
	} else if inside != 0 {
		p.Headings += text + "\n"
	}
}

func (f *Form) addInput(kind, name, value string) {
	switch {
	case kind == "password":
		f.Passwords++
	case kind == "submit":
		f.Buttons += value + "\n"
	case kind == "hidden" && name != "":
		f.Hidden.Add(name, value)
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Texts lists what the body says, without its markup: the text of a page, the values in JSON, or lines.
func (r *Response) Texts() []string {
	var texts []string
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(value[key])
			}
		case []any:
			for _, item := range value {
				walk(item)
			}
		default:
			texts = append(texts, squeeze(fmt.Sprint(value)))
		}
	}
	switch value := r.JSON(); {
	case value != nil:
		walk(value)
	case r.IsHTML():
		return r.Page().Texts
	default:
		for line := range bytes.Lines(r.Body) {
			texts = append(texts, squeeze(string(line)))
		}
	}
	return texts
}

var (
	signInPath  = lazyregexp.New(`(?i)/([\w-]*[-_])?(log|sign)[-_]?(in|on)(\.\w+)?/?(;.*)?$|/sessions?/new/?$`)
	signInWords = lazyregexp.New(`(?i)\b(log|sign)[- ]?(in|on)\b`)
	password    = lazyregexp.New(`(?i)type\s*=\s*["']?password`)
)

// NamesSignIn reports whether a path ends in one of the usual names for signing in.
func NamesSignIn(path string) bool { return signInPath().MatchString(path) }

// AsksToSignIn reports whether the answer is a page with a sign-in form: one that takes
// a single password, and whose address, button or heading says what it is for.
func (r *Response) AsksToSignIn() bool {
	if !r.IsHTML() || !password().Match(r.Body) {
		return false
	}
	page := r.Page()
	return slices.ContainsFunc(page.Forms, func(f Form) bool {
		action, _, _ := strings.Cut(f.Action, "?")
		return f.Passwords == 1 && (NamesSignIn("/"+action) || signInWords().MatchString(cmp.Or(f.Buttons, page.Headings)) ||
			action == "" && signInWords().MatchString(page.Headings))
	})
}
