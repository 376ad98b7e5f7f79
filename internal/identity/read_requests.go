package identity

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/remote"
)

var payloadKeys = []string{"json", "form", "files", "body", "content_type", "query", "headers"}

func (r *reader) payload(n *document.Node, fields map[string]*document.Node) remote.Payload {
	p := remote.Payload{
		Query: r.form(fields["query"], "query"), Form: r.form(fields["form"], "form"),
		ContentType: r.text(fields["content_type"], "content_type"),
	}
	for _, f := range r.fields(fields["headers"], "headers") {
		if p.Header == nil {
			p.Header = http.Header{}
		}
		p.Header.Set(f.name, f.value)
	}
	if body := fields["json"]; !body.Empty() {
		p.JSON = body.Data(func(n *document.Node) string { return r.expand(n, false) })
		// JSON that was pasted in as text is meant as JSON, not as one string.
		if text, ok := p.JSON.(string); ok && json.Valid([]byte(text)) {
			p.JSON = remote.DecodeJSON([]byte(text))
		}
	}
	if body := fields["body"]; r.Text(body, "body") != "" {
		p.Raw = r.expand(body, false)
	}
	for _, e := range r.Entries(fields["files"], "files") {
		if p.Files == nil {
			p.Files = map[string]remote.File{}
		}
		p.Files[e.Key.Text] = r.upload(e.Value)
	}
	if bodies := []bool{p.JSON != nil, p.Form != nil || p.Files != nil, p.Raw != ""}; len(slices.DeleteFunc(bodies, func(set bool) bool { return !set })) > 1 {
		r.Fail(n, "a request has one body: json, form (with files) or body")
	}
	p.Map(func(name, text string) string {
		if remote.NamesSecret(name) {
			r.file.Secrets.Add(text)
		}
		return text
	})
	return p
}

func (r *reader) upload(n *document.Node) remote.File {
	name := filepath.FromSlash(r.text(n, "a file's name"))
	if !filepath.IsLocal(name) {
		r.Fail(n, "an upload must be a file in or under the folder of the identities file")
		return remote.File{}
	}
	content, err := document.ReadFile(filepath.Join(filepath.Dir(r.File), name), maxSize)
	if err != nil {
		r.Fail(n, "%v", err)
	}
	return remote.File{Name: filepath.Base(name), Content: content}
}

// form is nil only if the node is absent, so that {} is an empty form.
func (r *reader) form(n *document.Node, what string) url.Values {
	if n.Empty() {
		return nil
	}
	values := url.Values{}
	for _, e := range r.Entries(n, what) {
		if e.Value.Empty() {
			values.Set(e.Key.Text, "")
		}
		for _, item := range e.Value.Each() {
			r.Text(item, e.Key.Text)
			values.Add(e.Key.Text, r.expand(item, false))
		}
	}
	return values
}

func (r *reader) matchers(n *document.Node, what string) Matchers {
	var matchers Matchers
	for _, item := range n.Each() {
		faults := r.Faults()
		fields := r.Fields(item, what, "status", "json", "headers", "body", "regex")
		m := matcher{json: map[string][]string{}, headers: r.form(fields["headers"], "headers")}
		for _, word := range r.Words(fields["status"], "status") {
			status, err := strconv.Atoi(word.Text)
			if err != nil || status < 100 || status > 599 {
				r.Fail(word, "%q is not a status code", word.Text)
			}
			m.statuses = append(m.statuses, status)
		}
		r.jsonFields(m.json, "", fields["json"])
		var bodies []string
		for _, text := range r.List(fields["body"], "body") {
			bodies = append(bodies, regexp.QuoteMeta(text.Text))
		}
		for _, text := range r.List(fields["regex"], "regex") {
			bodies = append(bodies, "(?:"+text.Text+")")
		}
		if len(bodies) > 0 {
			var err error
			if m.body, err = regexp.Compile(strings.Join(bodies, "|")); err != nil {
				r.Fail(item, "%v", err)
			}
		}
		if len(m.statuses)+len(m.json)+len(m.headers)+len(bodies) == 0 && r.Faults() == faults {
			r.Fail(item, "%s would match every answer; give it status, json, headers, body or regex", what)
		}
		matchers = append(matchers, m)
	}
	return matchers
}

// jsonFields joins nested keys with dots.
func (r *reader) jsonFields(fields map[string][]string, prefix string, n *document.Node) {
	for _, e := range r.Entries(n, "json") {
		path := prefix + e.Key.Text
		if e.Value.Kind == document.Mapping {
			r.jsonFields(fields, path+".", e.Value)
			continue
		}
		for _, item := range e.Value.Each() {
			value, ok := remote.Field(item.Data(func(n *document.Node) string { return n.Text }), "")
			if !ok {
				r.Fail(item, "%s must be a value or a list of values", path)
			}
			fields[path] = append(fields[path], value)
		}
		if len(fields[path]) == 0 {
			r.Fail(e.Key, "%s needs a value to match", path)
		}
	}
}
