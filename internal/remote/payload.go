package remote

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
)

// A Payload is what a request carries beside its path and its credentials.
// Its body is the first that is set of JSON, Files with Form, Form and Raw.
type Payload struct {
	Query  url.Values
	Header http.Header
	JSON   any
	Form   url.Values
	// Files makes the form a multipart one, even if it is empty.
	Files map[string]File
	Raw   string
	// ContentType replaces the usual type of JSON, and gives that of Raw.
	ContentType string
}

// A File is an upload.
type File struct {
	Name    string
	Content []byte
}

// HasBody reports whether the payload has a body.
func (p Payload) HasBody() bool {
	return p.JSON != nil || p.Form != nil || p.Files != nil || p.Raw != ""
}

// With lays another payload over p. Its body, if it has one, replaces p's whole.
func (p Payload) With(top Payload) Payload {
	query, header := overlay(p.Query, top.Query), overlay(p.Header, top.Header)
	if top.HasBody() {
		p = top
	}
	p.Query, p.Header = query, header
	return p
}

func overlay[M ~map[string][]string](under, top M) M {
	if len(under) == 0 {
		return top
	}
	both := maps.Clone(under)
	maps.Copy(both, top)
	return both
}

// Map returns a copy with each text passed through f, along with the name that it stands under.
func (p Payload) Map(f func(name, text string) string) Payload {
	p.Query, p.Header, p.Form = mapValues(p.Query, f), mapValues(p.Header, f), mapValues(p.Form, f)
	if p.JSON = mapJSON("", p.JSON, f); p.Raw != "" {
		p.Raw = f("", p.Raw)
	}
	return p
}

func mapValues[M ~map[string][]string](values M, f func(name, text string) string) M {
	mapped := maps.Clone(values)
	for name, texts := range values {
		mapped[name] = make([]string, len(texts))
		for i, text := range texts {
			mapped[name][i] = f(name, text)
		}
	}
	return mapped
}

func mapJSON(name string, value any, f func(name, text string) string) any {
	switch value := value.(type) {
	case string:
		return f(name, value)
	case json.Number:
		if mapped := f(name, string(value)); mapped != string(value) {
			return mapped
		}
	case []any:
		mapped := make([]any, len(value))
		for i, item := range value {
			mapped[i] = mapJSON(name, item, f)
		}
		return mapped
	case map[string]any:
		mapped := make(map[string]any, len(value))
		for key, item := range value {
			mapped[key] = mapJSON(key, item, f)
		}
		return mapped
	}
	return value
}

// Body encodes the body, and gives its content type. Writing to memory cannot fail.
func (p Payload) Body() (body []byte, contentType string) {
	var b bytes.Buffer
	switch {
	case p.JSON != nil:
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(p.JSON)
		return bytes.TrimSpace(b.Bytes()), cmp.Or(p.ContentType, "application/json")
	case p.Files != nil:
		form := multipart.NewWriter(&b)
		for _, name := range slices.Sorted(maps.Keys(p.Form)) {
			for _, value := range p.Form[name] {
				_ = form.WriteField(name, value)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(p.Files)) {
			file := p.Files[name]
			part, _ := form.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {mime.FormatMediaType("form-data", map[string]string{"name": name, "filename": file.Name})},
				"Content-Type":        {http.DetectContentType(file.Content)},
			})
			_, _ = part.Write(file.Content)
		}
		_ = form.Close()
		return b.Bytes(), form.FormDataContentType()
	case p.Form != nil:
		return []byte(p.Form.Encode()), "application/x-www-form-urlencoded"
	case p.Raw != "":
		return []byte(p.Raw), cmp.Or(p.ContentType, "text/plain")
	}
	return nil, ""
}

// Request puts the payload into a request for an escaped path.
func (c *Client) Request(method, path string, p Payload) Request {
	r := Request{Method: method, URL: c.Resolve(path, p.Query.Encode()), Header: p.Header}
	if p.HasBody() {
		var contentType string
		r.Body, contentType = p.Body()
		r.Header = overlay(http.Header{"Content-Type": {contentType}}, p.Header)
	}
	return r
}
