package catalog

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/remote"
)

type harEntry struct {
	Request struct {
		Method, URL string
		PostData    struct {
			MimeType, Text string
			Params         []struct{ Name, Value, FileName string }
		}
	}
	Response struct {
		Status  int
		Content struct{ MimeType string }
	}
}

var (
	assetType = lazyregexp.New(`^(image/|font/|text/css|[a-z]+/(x-)?(javascript|font))`)
	assetPath = lazyregexp.New(`(?i)\.(m?js|css|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$`)
)

// readHAR takes the requests to the target or, if it has none, to the host that has the most.
// It never takes their headers, which hold the credentials of whoever made the recording.
func (s *Source) readHAR(data []byte, host string) error {
	var har struct{ Log struct{ Entries []harEntry } }
	if err := json.Unmarshal(data, &har); err != nil {
		return err
	}
	byHost, assets := map[string][]harEntry{}, 0
	for _, e := range har.Log.Entries {
		switch u, err := url.Parse(e.Request.URL); {
		case err != nil || u.Host == "" || strings.EqualFold(e.Request.Method, http.MethodOptions):
		case assetPath().MatchString(u.Path) && assetType().MatchString(e.Response.Content.MimeType):
			assets++
		default:
			byHost[u.Host] = append(byHost[u.Host], e)
		}
	}
	hosts := slices.SortedFunc(maps.Keys(byHost), func(a, b string) int { return cmp.Or(len(byHost[b])-len(byHost[a]), cmp.Compare(a, b)) })
	if len(hosts) > 0 && byHost[host] == nil {
		host = hosts[0]
	}
	if others := slices.DeleteFunc(hosts, func(h string) bool { return h == host }); len(others) > 0 {
		s.warn("only the requests to %s are used, and not those to %s", host, strings.Join(others, ", "))
	}
	if assets > 0 {
		s.warn("scripts, styles, fonts and images are left out: %d", assets)
	}
	// A request that worked is the better sample, and the first sample of an endpoint counts.
	entries := byHost[host]
	failed := func(e harEntry) int { return min(e.Response.Status/400, 1) }
	slices.SortStableFunc(entries, func(a, b harEntry) int { return failed(a) - failed(b) })
	s.recorded = true
	braces := strings.NewReplacer("{", "%7B", "}", "%7D", "*", "%2A")
	for _, e := range entries {
		u, _ := url.Parse(e.Request.URL)
		path, _, _ := strings.Cut(cmp.Or(u.EscapedPath(), "/"), ";")
		payload := recordedBody(e)
		payload.Query = u.Query()
		maps.DeleteFunc(payload.Query, func(name string, _ []string) bool { return remote.NamesSecret(name) })
		s.add(strings.ToUpper(e.Request.Method), braces.Replace(path), Endpoint{Payload: payload, Recorded: true})
	}
	return nil
}

var sessionField = lazyregexp.New(`(?i)csrf|xsrf|token|session|api[-_]?key`)

func recordedBody(e harEntry) remote.Payload {
	post := e.Request.PostData
	var p remote.Payload
	switch {
	case strings.Contains(post.MimeType, "json"):
		p.JSON, p.ContentType = remote.DecodeJSON([]byte(post.Text)), post.MimeType
	case strings.Contains(post.MimeType, "urlencoded") && post.Text != "":
		p.Form, _ = url.ParseQuery(post.Text)
	case len(post.Params) > 0:
		if p.Form = (url.Values{}); strings.HasPrefix(post.MimeType, "multipart/") {
			p.Files = map[string]remote.File{}
		}
		for _, field := range post.Params {
			if field.FileName != "" && p.Files != nil {
				p.Files[field.Name] = picture()
			} else {
				p.Form.Add(field.Name, field.Value)
			}
		}
	}
	// A token in a body belongs to the recorded session, and would be taken before the caller's own.
	maps.DeleteFunc(p.Form, func(name string, _ []string) bool { return sessionField().MatchString(name) })
	if fields, ok := p.JSON.(map[string]any); ok {
		maps.DeleteFunc(fields, func(name string, _ any) bool { return sessionField().MatchString(name) })
	}
	if !p.HasBody() {
		p.Raw, p.ContentType = post.Text, post.MimeType
	}
	return p
}
