package enforce

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/policy"
)

// A BodyMethod says what is done about _method in the body of a POST, which Rails and Laravel obey.
type BodyMethod int

const (
	// BodyMethodCheck searches forms and JSON of up to 1 MiB, and decides any method that they name.
	// One that cannot be searched is refused where deny or critical_deny covers another method of its path.
	BodyMethodCheck BodyMethod = iota
	// BodyMethodStrict also refuses it where the caller lacks the grant of another method.
	BodyMethodStrict
	// BodyMethodIgnore never reads a body. It is for applications that do not obey the field.
	BodyMethodIgnore
)

const maxSearched = 1 << 20

var (
	// hidable are the methods that forms name, and that applications serve.
	hidable      = []string{http.MethodDelete, http.MethodPut, http.MethodPatch, http.MethodGet}
	charset      = regexp.MustCompile(`charset\s*=\s*"?([^\s;"]*)`)
	asciiCharset = []string{"utf-8", "utf8", "us-ascii", "iso-8859-1", "windows-1252"}
	// partHead is the head of a part as browsers write it. Parsers can be made to disagree on any other.
	partHead = regexp.MustCompile(`(?i)^\r\nContent-Disposition: form-data; name="([^"'\\%;:=\r\n]*)"(?:; filename="[^"\\:=\r\n]*")?\r\n` +
		`(?:Content-(?:Type|Length): [\w/.+-]+(?:; ?charset=utf-8)?\r\n)*\r\n`)
)

// decideBody decides the methods that the body of a POST names. One that cannot be searched may name any.
func (c *check) decideBody() (denial policy.Decision, denied bool) {
	r := c.request
	kind := strings.ToLower(strings.Join(r.Header["Content-Type"], ","))
	// Rack takes a body of no type for a form, and a proxy drops the type if Connection names it.
	untyped := strings.TrimSpace(kind) == "" || kind[0] == ',' || kind[0] == ';' || strings.Contains(letters(strings.Join(r.Header["Connection"], "")), "contenttype")
	form := untyped || strings.Contains(kind, "urlencoded")
	parts, object := strings.Contains(kind, "multipart/"), strings.Contains(kind, "json")
	if r.Body == nil || r.Body == http.NoBody || !form && !parts && !object {
		return policy.Decision{}, false
	}
	// A body of unknown length may be a stream, which is held up only if something is at stake.
	if r.ContentLength < 0 {
		if denial, denied = c.rival(); !denied {
			return denial, false
		}
	}
	var methods []string
	body, searched := c.readBody(kind)
	understood := func(found []string, ok bool) { methods, searched = found, searched && ok }
	if form {
		methods = overridesInForm(methods, string(body))
	}
	if parts {
		understood(overridesInParts(methods, r.Header["Content-Type"], body))
	}
	if object {
		understood(overridesInJSON(methods, body))
	}
	if override, refused := c.decideOverrides(methods); refused || searched {
		return override, refused
	}
	if !denied {
		denial, denied = c.rival()
	}
	if denied {
		c.method, c.detail = r.Method, "body may override the method"
	}
	return denial, denied
}

// rival finds a refusal of another method on the same path, which an unseen override must not get round.
func (c *check) rival() (denial policy.Decision, found bool) {
	strict := c.options.BodyMethod == BodyMethodStrict
	var owner func(policy.Resource) (bool, error)
	if strict {
		owner = c.owns
	}
	for _, method := range hidable {
		if d := c.askBothWays(method, owner); d.Reason == policy.ExplicitDeny || strict && !d.Allow && d.Reason != policy.NoRule {
			return d, true
		}
	}
	return policy.Decision{}, false
}

// readBody reads as much as may be searched, and keeps it for the next handler.
func (c *check) readBody(kind string) (body []byte, whole bool) {
	r := c.request
	foreign := slices.ContainsFunc(charset.FindAllStringSubmatch(kind, -1), func(m []string) bool { return !slices.Contains(asciiCharset, m[1]) })
	if r.ContentLength > maxSearched || foreign || len(r.Header["Content-Encoding"]) > 0 {
		return nil, false
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxSearched+1))
	rest := io.Reader(r.Body)
	if err != nil {
		rest = failedReader{err}
	}
	c.body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(body), rest), r.Body}
	return body, err == nil && len(body) <= maxSearched
}

// A failedReader repeats an error, so that a body that broke off cannot seem to have ended.
type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// overridesInParts takes the boundary wherever it stands, and so finds every part that any parser would.
func overridesInParts(methods, kinds []string, body []byte) (_ []string, understood bool) {
	_, params, err := mime.ParseMediaType(kinds[0])
	boundary := params["boundary"]
	if err != nil || len(kinds) > 1 || boundary == "" || strings.ContainsAny(kinds[0], `\*,`) ||
		strings.Count(strings.ToLower(strings.Replace(kinds[0], boundary, "", 1)), "boundary") > 1 {
		return methods, false
	}
	parts := bytes.Split(body, []byte("--"+boundary))
	understood = len(parts) > 1 && len(parts[0]) == 0 && string(bytes.TrimSpace(parts[len(parts)-1])) == "--"
	for i, part := range parts[1:] {
		if head := partHead.FindSubmatch(part); head == nil {
			understood = understood && i == len(parts)-2
		} else if isMethodField(string(head[1])) {
			methods = addMethods(methods, string(part[len(head[0]):]))
		}
	}
	return methods, understood
}

func overridesInJSON(methods []string, body []byte) (_ []string, understood bool) {
	if !bytes.Contains(bytes.ToLower(body), []byte("_method")) && !bytes.Contains(body, []byte(`\u00`)) {
		return methods, true
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return methods, json.Valid(body)
	}
	for name, field := range fields {
		var value any
		if strings.EqualFold(name, "_method") && json.Unmarshal(field, &value) == nil {
			methods = addMethods(methods, fmt.Sprint(value))
		}
	}
	return methods, true
}
