package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/magiconair/properties"

	yamltext "github.com/whocan-dev/whocan/internal/document"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/source"
)

// These bound a document, whose aliases could otherwise expand without end.
const maxEntries, maxKeyLength, maxDocuments = 100_000, 2000, 200

// A document is one file, or one part of a file that has several, flattened to dotted keys.
type document struct {
	file   string
	values map[string]entry
	order  []string // The keys as written.
	// unread is the normalised text of a file that did not parse.
	unread string
}

type entry struct {
	value string
	line  int
}

var separators = strings.NewReplacer("-", "", "_", "")

// normalise makes the spellings of one key equal: context-path, contextPath and context_path.
func normalise(key string) string { return separators.Replace(strings.ToLower(key)) }

func (d *document) put(key, value string, line int) {
	d.values[normalise(key)] = entry{strings.ReplaceAll(value, filledIn, Unknown), line}
	d.order = append(d.order, key)
}

// forProfiles gives the entries whose keys start with a mark and one of some profiles, without that start.
func (d *document) forProfiles(mark string, profiles []string) document {
	chosen := document{file: d.file, values: map[string]entry{}}
	for _, written := range d.order {
		rest, marked := strings.CutPrefix(written, mark)
		names, key, _ := strings.Cut(rest, ".")
		if e := d.values[normalise(written)]; marked && slices.ContainsFunc(Split(names), func(name string) bool { return slices.Contains(profiles, name) }) {
			chosen.put(key, e.value, e.line)
		}
	}
	return chosen
}

func (d *document) list(key string) []string {
	if e, ok := d.values[normalise(key)]; ok {
		return Split(e.value)
	}
	var values []string
	for {
		e, ok := d.values[fmt.Sprintf("%s[%d]", normalise(key), len(values))]
		if !ok {
			return values
		}
		values = append(values, e.value)
	}
}

// hasList reports whether the document gives a key a value or elements.
func (d *document) hasList(key string) bool {
	key = normalise(key)
	_, whole := d.values[key]
	return whole || slices.ContainsFunc(d.order, func(k string) bool { return strings.Contains(k, "[0]") && strings.HasPrefix(normalise(k), key+"[0]") })
}

// mayHold reports whether a file that did not parse has all the words of a key.
func (d *document) mayHold(key string) bool {
	words := strings.FieldsFunc(normalise(key), func(r rune) bool { return r == '.' })
	return d.unread != "" && !slices.ContainsFunc(words, func(word string) bool {
		word, _, _ = strings.Cut(word, "[")
		return !strings.Contains(d.unread, word)
	})
}

// A buildToken is a value that the build fills in. It is not YAML, so filledIn stands for it while parsing.
var buildToken = lazyregexp.New(`@[\w.-]+@`)

const filledIn = "whocanFilledInByTheBuild"

// parse returns one document without values if it fails.
func parse(tree *source.Tree, file string) (documents []document, err error) {
	text, err := tree.Read(file)
	switch marked := buildToken().ReplaceAll(text, []byte(filledIn)); {
	case err != nil:
	case strings.HasSuffix(file, ".yml"), strings.HasSuffix(file, ".yaml"):
		documents, err = parseYAML(file, string(marked))
	default:
		documents, err = parseProperties(file, string(marked))
	}
	if err != nil {
		documents = []document{{file: file, unread: normalise(string(text))}}
	}
	return documents, err
}

var documentBreak = lazyregexp.New(`(?m)^[#!]---[ \t]*$`)

func parseProperties(file, text string) ([]document, error) {
	var documents []document
	firstLine := 1
	for _, part := range documentBreak().Split(text, -1) {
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

var yamlBreak = lazyregexp.New(`(?m)^---(?:[ \t]|$)`)

// parseYAML splits a file itself, since the parser drops what follows an empty document.
func parseYAML(file, text string) ([]document, error) {
	var documents []document
	linesBefore := 0
	parts := yamlBreak().Split(text, maxDocuments+1)
	if len(parts) > maxDocuments {
		return nil, fmt.Errorf("it has more than %d documents", maxDocuments)
	}
	if err := yamltext.Bounded(text); err != nil {
		return nil, err
	}
	for _, part := range parts {
		parsed, err := parser.ParseBytes([]byte(strings.Repeat("\n", linesBefore)+part), 0, parser.AllowDuplicateMapKey())
		if err != nil && !strings.HasPrefix(part, "%") {
			return nil, errors.New(yaml.FormatError(err, false, false))
		}
		if linesBefore += strings.Count(part, "\n"); err != nil {
			continue // It holds only directives.
		}
		for _, doc := range parsed.Docs {
			f := flattener{document: document{file: file, values: map[string]entry{}}, anchors: map[string]ast.Node{}}
			if f.add("", doc.Body); f.visited > maxEntries {
				return nil, fmt.Errorf("it has more than %d entries", maxEntries)
			}
			documents = append(documents, f.document)
		}
	}
	return documents, nil
}

type flattener struct {
	document
	anchors map[string]ast.Node
	visited int
}

// pairs lists the entries of a mapping, the strongest first: its own, and then those that it merges.
func (f *flattener) pairs(node ast.Node) (pairs []*ast.MappingValueNode) {
	if f.visited++; f.visited > maxEntries {
		return nil
	}
	switch n := node.(type) {
	case *ast.AliasNode:
		return f.pairs(f.anchors[n.Value.GetToken().Value])
	case *ast.AnchorNode:
		f.anchors[n.Name.GetToken().Value] = n.Value
		return f.pairs(n.Value)
	case *ast.SequenceNode:
		for _, item := range n.Values {
			pairs = append(pairs, f.pairs(item)...)
		}
	case *ast.MappingNode:
		var merged []*ast.MappingValueNode
		for _, pair := range n.Values {
			if anchor, ok := pair.Value.(*ast.AnchorNode); ok && f.anchors[anchor.Name.GetToken().Value] == nil {
				f.anchors[anchor.Name.GetToken().Value] = anchor.Value
			}
			if pair.Key.IsMergeKey() {
				merged = append(merged, f.pairs(pair.Value)...)
			} else {
				pairs = append(pairs, pair)
			}
		}
		for _, pair := range merged {
			f.visited++
			if !slices.ContainsFunc(pairs, func(own *ast.MappingValueNode) bool { return own.Key.GetToken().Value == pair.Key.GetToken().Value }) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// booleans are the words that YAML 1.1 takes for true and false.
var booleans = map[string]string{"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}

func (f *flattener) add(key string, node ast.Node) {
	if f.visited++; f.visited > maxEntries || len(key) > maxKeyLength {
		f.visited += maxEntries
		return
	}
	switch n := node.(type) {
	case *ast.MappingNode:
		for _, pair := range f.pairs(n) {
			name := pair.Key.GetToken().Value
			if key != "" && !strings.HasPrefix(name, "[") {
				name = "." + name
			}
			f.add(key+name, pair.Value)
		}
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
		t := n.GetToken()
		value, isBoolean := booleans[strings.ToLower(t.Value)]
		if !isBoolean || t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
			value = t.Value
		}
		f.put(key, value, t.Position.Line)
	}
}
