package settings

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/magiconair/properties"

	"github.com/whocan-dev/whocan/internal/source"
)

// maxEntries bounds a document, whose aliases could otherwise expand without end.
const maxEntries = 100_000

// A document is one file, or one part of a file that has several, flattened to dotted keys.
type document struct {
	file   string
	values map[string]entry
	order  []string // The keys as written.
}

type entry struct {
	value string
	line  int
}

var separators = strings.NewReplacer("-", "", "_", "")

// normalise makes the spellings of one key equal: context-path, contextPath and context_path.
func normalise(key string) string { return separators.Replace(strings.ToLower(key)) }

func (d *document) put(key, value string, line int) {
	d.values[normalise(key)] = entry{value, line}
	d.order = append(d.order, key)
}

func (d *document) list(key string) ([]string, bool) {
	if e, ok := d.values[normalise(key)]; ok {
		return Split(e.value), true
	}
	var values []string
	for {
		e, ok := d.values[fmt.Sprintf("%s[%d]", normalise(key), len(values))]
		if !ok {
			return values, values != nil
		}
		values = append(values, e.value)
	}
}

func parse(tree *source.Tree, file string) ([]document, error) {
	text, err := tree.Read(file)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(file, ".properties") {
		return parseProperties(file, string(text))
	}
	return parseYAML(file, text)
}

var documentBreak = regexp.MustCompile(`(?m)^[#!]---$`)

func parseProperties(file, text string) ([]document, error) {
	var documents []document
	firstLine := 1
	for _, part := range documentBreak.Split(text, -1) {
		loaded, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(part))
		if err != nil {
			return nil, err
		}
		lines := map[string]int{}
		for line := range strings.Lines(part) {
			if key := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("=: \t\n", r) }); len(key) > 0 {
				lines[key[0]] = firstLine
			}
			firstLine += strings.Count(line, "\n")
		}
		d := document{file: file, values: map[string]entry{}}
		for _, key := range loaded.Keys() {
			value, _ := loaded.Get(key)
			d.put(key, strings.TrimSpace(value), lines[key])
		}
		documents = append(documents, d)
	}
	return documents, nil
}

// buildToken is a value that the build fills in, which is not YAML until it does.
var buildToken = regexp.MustCompile(`(?m)([:-][ \t]+)(@[\w.-]+@[^\n#']*?)([ \t]*(?:#.*)?)$`)

func parseYAML(file string, text []byte) ([]document, error) {
	parsed, err := parser.ParseBytes(buildToken.ReplaceAll(text, []byte("$1'$2'$3")), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, errors.New(yaml.FormatError(err, false, false))
	}
	var documents []document
	for _, doc := range parsed.Docs {
		f := flattener{document: document{file: file, values: map[string]entry{}}, anchors: map[string]ast.Node{}}
		if f.add("", doc.Body); f.visited > maxEntries {
			return nil, fmt.Errorf("it has more than %d entries", maxEntries)
		}
		documents = append(documents, f.document)
	}
	return documents, nil
}

type flattener struct {
	document
	anchors map[string]ast.Node
	visited int
}

func (f *flattener) add(key string, node ast.Node) {
	if f.visited++; f.visited > maxEntries {
		return
	}
	switch n := node.(type) {
	case *ast.MappingNode:
		for _, pair := range n.Values {
			f.add(key, pair)
		}
	case *ast.MappingValueNode:
		if !n.Key.IsMergeKey() {
			key = strings.TrimPrefix(key+"."+n.Key.GetToken().Value, ".")
		}
		f.add(key, n.Value)
	case *ast.SequenceNode:
		for i, item := range n.Values {
			f.add(fmt.Sprintf("%s[%d]", key, i), item)
		}
		if len(n.Values) == 0 {
			f.put(key, "", n.GetToken().Position.Line)
		}
	case *ast.AnchorNode:
		f.add(key, n.Value)
		f.anchors[n.Name.GetToken().Value] = n.Value
	case *ast.AliasNode:
		f.add(key, f.anchors[n.Value.GetToken().Value])
	case *ast.TagNode:
		f.add(key, n.Value)
	case *ast.LiteralNode:
		f.put(key, strings.TrimSpace(n.Value.Value), n.GetToken().Position.Line)
	case *ast.NullNode:
		f.put(key, "", n.GetToken().Position.Line)
	case ast.ScalarNode:
		f.put(key, n.GetToken().Value, n.GetToken().Position.Line)
	}
}
