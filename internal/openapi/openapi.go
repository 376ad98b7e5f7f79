// Package openapi lists the operations of the OpenAPI files that a repository
// commits. Only paths are read, so a file whose schemas are invalid still counts.
package openapi

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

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
	header  = regexp.MustCompile(`(?m)^\s*\{?\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]`)
	methods = []string{"get", "put", "post", "delete", "patch", "head", "options"}
)

// Read lists the operations of every OpenAPI file among paths.
func Read(files *program.Files, paths []string) []Operation {
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file))
	})
	var operations []Operation
	for _, file := range files.Containing(paths, header.Match) {
		document := load(files, file)
		items, _ := document["paths"].(map[string]any)
		for _, route := range slices.Sorted(maps.Keys(items)) {
			item := follow(files, file, items[route])
			for _, method := range methods {
				if operation := follow(files, file, item[method]); operation != nil {
					id, _ := operation["operationId"].(string)
					operations = append(operations, Operation{
						Method: strings.ToUpper(method), Path: route, ID: cmp.Or(id, route+method), Tags: texts(operation["tags"]), Base: base(document),
					})
				}
			}
		}
	}
	return operations
}

func load(files *program.Files, file string) (document map[string]any) {
	text, err := files.Tree.Read(file)
	if err == nil {
		err = yaml.UnmarshalWithOptions(text, &document, yaml.AllowDuplicateMapKey())
	}
	if err != nil {
		files.Log.Add(matrix.Skipped, matrix.Location{File: file}, "The OpenAPI file was skipped: %s", yaml.FormatError(err, false, false))
	}
	return document
}

// follow resolves an object that is a reference into another file of the tree.
func follow(files *program.Files, from string, value any) map[string]any {
	object, _ := value.(map[string]any)
	reference, ok := object["$ref"].(string)
	if !ok {
		return object
	}
	file, pointer, _ := strings.Cut(reference, "#")
	if file = path.Join(path.Dir(from), cmp.Or(file, path.Base(from))); !files.Tree.Has(file) {
		files.Log.Add(matrix.Skipped, matrix.Location{File: from}, "The reference %s leaves the scanned folder, so its operations are missing.", reference)
		return nil
	}
	object = load(files, file)
	for key := range strings.FieldsFuncSeq(pointer, func(r rune) bool { return r == '/' }) {
		object, _ = object[strings.NewReplacer("~1", "/", "~0", "~", "%7B", "{", "%7D", "}").Replace(key)].(map[string]any)
	}
	return object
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
	}
	if parsed, err := url.Parse(address); err == nil {
		return strings.TrimSuffix(parsed.Path, "/")
	}
	return ""
}
