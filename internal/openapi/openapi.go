// Package openapi lists the operations of the OpenAPI files that a repository
// commits. Only paths are read, so a file whose schemas are invalid still counts.
package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	yamltext "github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
)

// An Operation is one method of one path.
type Operation struct {
	Method, Path string
	// ID is the operation's own, or the one that generators derive from its path and method.
	ID   string
	Tags []string
	// Base is the path of the file's first server.
	Base string
}

var (
	header  = lazyregexp.New(`(?m)(?:^|[{,])\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]`)
	methods = []string{"get", "put", "post", "delete", "patch", "head", "options", "trace"}
)

// Read lists the operations of every OpenAPI file among paths.
func Read(files *program.Files, paths []string) []Operation {
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file))
	})
	r := reader{files: files, loaded: map[string]map[string]any{}}
	var operations []Operation
	for _, file := range files.Containing(paths, isDescription) {
		document := r.load(file)
		items, itemsFile := r.follow(file, document["paths"])
		for _, route := range slices.Sorted(maps.Keys(items)) {
			if !strings.HasPrefix(route, "/") {
				continue // It is an extension.
			}
			item, itemFile := r.follow(itemsFile, items[route])
			for _, method := range methods {
				if operation, _ := r.follow(itemFile, item[method]); operation != nil {
					id, _ := operation["operationId"].(string)
					operations = append(operations, Operation{
						Method: strings.ToUpper(method), Path: route, ID: cmp.Or(id, cmp.Or(route[1:], "root")+"/"+method), Tags: texts(operation["tags"]), Base: base(document),
					})
				}
			}
		}
	}
	return operations
}

// isDescription spares most files the regular expression, which is slow.
func isDescription(text []byte) bool {
	return (bytes.Contains(text, []byte("openapi")) || bytes.Contains(text, []byte("swagger"))) && bytes.Contains(text, []byte("paths")) && header().Match(text)
}

type reader struct {
	files  *program.Files
	loaded map[string]map[string]any
}

func (r reader) load(file string) map[string]any {
	document, ok := r.loaded[file]
	if ok {
		return document
	}
	text, err := r.files.Tree.Read(file)
	if err == nil && json.Unmarshal(text, &document) != nil {
		if err = yamltext.Bounded(string(text)); err == nil {
			err = yaml.UnmarshalWithOptions(text, &document, yaml.AllowDuplicateMapKey())
		}
	}
	if err != nil {
		r.files.Log.Add(matrix.Skipped, matrix.Location{File: file}, "The OpenAPI file was skipped: %s", yaml.FormatError(err, false, false))
	}
	r.loaded[file] = document
	return document
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// follow resolves an object that may be a reference, and says which file holds the result.
func (r reader) follow(file string, value any) (map[string]any, string) {
	const maxLinks = 16
	object, _ := value.(map[string]any)
	for links := 0; ; links++ {
		reference, ok := object["$ref"].(string)
		if !ok {
			return object, file
		}
		from, beside := file, maps.Clone(object)
		delete(beside, "$ref")
		target, pointer, _ := strings.Cut(reference, "#")
		if decoded, err := url.PathUnescape(pointer); err == nil {
			pointer = decoded
		}
		if file, object = path.Join(path.Dir(from), cmp.Or(target, path.Base(from))), nil; r.files.Tree.Has(file) && links < maxLinks {
			object = r.load(file)
		}
		for key := range strings.FieldsFuncSeq(pointer, func(r rune) bool { return r == '/' }) {
			object, _ = object[pointerEscapes.Replace(key)].(map[string]any)
		}
		if object == nil {
			r.files.Log.Add(matrix.Skipped, matrix.Location{File: from}, "The reference %s leads to nothing in the scanned folder, so its operations are missing.", reference)
			return nil, file
		}
		maps.Copy(beside, object)
		object = beside
	}
}

func texts(value any) (list []string) {
	items, _ := value.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			list = append(list, text)
		}
	}
	return list
}

func base(document map[string]any) string {
	address, _ := document["basePath"].(string)
	if servers, _ := document["servers"].([]any); len(servers) > 0 {
		server, _ := servers[0].(map[string]any)
		address, _ = server["url"].(string)
		variables, _ := server["variables"].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			variable, _ := variables[name].(map[string]any)
			address = strings.ReplaceAll(address, "{"+name+"}", fmt.Sprint(variable["default"]))
		}
	}
	if _, rest, absolute := strings.Cut(address, "//"); absolute {
		_, address, _ = strings.Cut(rest, "/")
	}
	return strings.TrimSuffix(path.Join("/", address), "/")
}
