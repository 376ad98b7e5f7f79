package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/whocan-dev/whocan/internal/remote"
)

var operationKeys = []string{"get", "put", "post", "delete", "patch", "head", "options", "trace"}

func (s *Source) readOpenAPI(name string, data []byte, version2 bool) error {
	description, err := loadOpenAPI(name, trimmed(data, false), version2)
	if err != nil {
		// Descriptions are often a little wrong, and their endpoints matter more than their bodies.
		var bare error
		if description, bare = loadOpenAPI(name, trimmed(data, true), version2); bare != nil {
			return err
		}
		s.warn("only its paths are used, with no bodies or examples: %v", err)
	}
	items := description.Paths.Map()
	for _, route := range slices.Sorted(maps.Keys(items)) {
		item := items[route]
		operations := item.Operations()
		for _, method := range slices.Sorted(maps.Keys(operations)) {
			operation, servers := operations[method], description.Servers
			if operation.Servers != nil && len(*operation.Servers) > 0 {
				servers = *operation.Servers
			} else if len(item.Servers) > 0 {
				servers = item.Servers
			}
			// A path may have a query string, to tell operations apart.
			path, query, _ := strings.Cut(route, "?")
			count := len(s.Endpoints)
			if s.add(method, basePath(servers)+path, Endpoint{}); len(s.Endpoints) > count {
				e := &s.Endpoints[count]
				e.Payload = bodyOf(operation.RequestBody)
				e.Payload.Query, _ = url.ParseQuery(query)
				e.takeParameters(slices.Concat(item.Parameters, operation.Parameters))
			}
		}
	}
	return nil
}

// trimmed drops what is not needed, so that a fault there does no harm. If bare, only the operations' names stay.
func trimmed(data []byte, bare bool) []byte {
	root, _ := remote.DecodeJSON(data).(map[string]any)
	kept := map[string]any{"info": map[string]any{}}
	keys := []string{"paths", "servers", "basePath"}
	if !bare {
		keys = append(keys, "consumes", "definitions", "parameters", "components")
	}
	for key, value := range root {
		if key == "openapi" || key == "swagger" {
			kept[key] = fmt.Sprint(value) // Without quotes, YAML makes 2.0 a number.
		} else if slices.Contains(keys, key) || !bare && strings.HasPrefix(key, "x-") {
			kept[key] = value
		}
	}
	paths, _ := root["paths"].(map[string]any)
	for _, item := range paths {
		item, _ := item.(map[string]any)
		if bare {
			delete(item, "parameters")
		}
		for _, method := range operationKeys {
			if value, listed := item[method]; listed {
				operation, _ := value.(map[string]any)
				item[method] = map[string]any{"servers": operation["servers"]}
				if !bare {
					item[method] = map[string]any{
						"servers": operation["servers"], "consumes": operation["consumes"],
						"parameters": operation["parameters"], "requestBody": operation["requestBody"],
					}
				}
				maps.DeleteFunc(item[method].(map[string]any), func(_ string, v any) bool { return v == nil })
			}
		}
	}
	data, _ = json.Marshal(kept) // It was just decoded.
	return data
}

func loadOpenAPI(name string, data []byte, version2 bool) (description *openapi3.T, err error) {
	defer func() {
		// The library trusts a description to have no null where an object belongs.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is not valid OpenAPI: %v", cause)
		}
	}()
	loader, location := openapi3.NewLoader(), &url.URL{Path: filepath.Base(name)}
	// A reference may lead only to a file under the description's folder, and never to the network.
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, u *url.URL) ([]byte, error) {
		if u.Scheme != "" || u.Host != "" {
			return nil, fmt.Errorf("the reference to %s is not fetched", u.Redacted())
		}
		if u.Path == location.Path {
			return data, nil
		}
		file, err := os.OpenInRoot(filepath.Dir(name), filepath.FromSlash(u.Path))
		if err != nil {
			return nil, fmt.Errorf("the reference to %s leads to no file under the description's folder", u.Path)
		}
		defer file.Close()
		return readJSON(filepath.Join(filepath.Dir(name), filepath.FromSlash(u.Path)))
	}
	if !version2 {
		return loader.LoadFromDataWithPath(data, location)
	}
	var old openapi2.T
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3WithLoader(&old, loader, location)
}

func basePath(servers openapi3.Servers) string {
	base, _ := servers.BasePath() // A server that is no URL has no path.
	return strings.TrimRight(base, "/")
}

// takeParameters keeps the examples of path parameters, and fills the required ones of the query and the headers.
func (e *Endpoint) takeParameters(parameters openapi3.Parameters) {
	e.Values, e.Payload.Header = make([]string, len(e.Params())), http.Header{}
	for _, ref := range parameters {
		if ref == nil || ref.Value == nil {
			continue
		}
		p := ref.Value
		example := firstExample(p.Example, p.Examples)
		if example == nil {
			example = given(p.Schema)
		}
		switch {
		case p.In == openapi3.ParameterInPath:
			for i, param := range e.Params() {
				if _, single := remote.Field(example, ""); single && param.Name == p.Name {
					e.Values[i] = texts(example)[0]
				}
			}
		case !p.Required || remote.NamesSecret(p.Name):
			// An example of a credential could sign the anonymous caller in.
		case p.In == openapi3.ParameterInQuery:
			e.Payload.Query[p.Name] = texts(orMadeUp(example, p.Name, p.Schema))
		case p.In == openapi3.ParameterInHeader:
			value := strings.Join(texts(orMadeUp(example, p.Name, p.Schema)), ",")
			if httpguts.ValidHeaderFieldName(p.Name) && httpguts.ValidHeaderFieldValue(value) && !strings.EqualFold(p.Name, "Host") {
				e.Payload.Header.Set(p.Name, value)
			}
		}
	}
}

func bodyOf(ref *openapi3.RequestBodyRef) remote.Payload {
	if ref == nil || ref.Value == nil {
		return remote.Payload{}
	}
	types := slices.Sorted(maps.Keys(ref.Value.Content))
	for _, wanted := range []string{"application/json", "json", "*/*", "x-www-form-urlencoded", "multipart/", ""} {
		i := slices.IndexFunc(types, func(t string) bool { return strings.Contains(t, wanted) && ref.Value.Content[t] != nil })
		if i < 0 {
			continue
		}
		media := ref.Value.Content[types[i]]
		value := orMadeUp(firstExample(media.Example, media.Examples), "", media.Schema)
		switch text, isText := value.(string); {
		case wanted == "x-www-form-urlencoded" || wanted == "multipart/":
			return formOf(value, wanted == "multipart/")
		case isText && (wanted == "" || json.Valid([]byte(text))):
			return remote.Payload{Raw: text, ContentType: types[i]}
		case wanted == "json" && !strings.Contains(types[i], "*"):
			return remote.Payload{JSON: value, ContentType: types[i]}
		case wanted != "":
			return remote.Payload{JSON: value}
		}
	}
	return remote.Payload{}
}

func formOf(value any, multipart bool) remote.Payload {
	p := remote.Payload{Form: url.Values{}}
	if multipart {
		p.Files = map[string]remote.File{}
	}
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		if multipart && slices.Contains(texts(field), upload) {
			p.Files[name] = picture()
		} else {
			p.Form[name] = texts(field)
		}
	}
	return p
}
