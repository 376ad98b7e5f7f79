package framework

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A node is a JSON value that knows its place. The methods that only read accept nil, which stands for null.
type node struct {
	parent *node
	// key is the value's key in an object, or its index in a list.
	key string
	// offset is the byte at which the value starts or, in an object, its key.
	offset int
	// token is the value itself, or the delimiter that opens it.
	token    json.Token
	children []*node
	members  map[string]*node
}

// parseJSON reads the text into the file's tree, and reports whether it is JSON.
func (f *File) parseJSON(text []byte) bool {
	f.lines = indexLines(text)
	// Unlike the decoder's tokens, this says where a fault is and limits nesting.
	if err := json.Unmarshal(text, new(any)); err != nil {
		f.Faults = append(f.Faults, f.remark(explainSyntax(text, err)))
		return false
	}
	f.root = readNode(json.NewDecoder(bytes.NewReader(text)), text, nil)
	return true
}

func explainSyntax(text []byte, err error) (offset int, message string) {
	if tooLarge, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return min(max(int(tooLarge.Offset)-1, 0), len(text)), "this number is too large"
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return 0, "the file is empty"
	case !ok:
		return 0, err.Error()
	case strings.HasPrefix(syntax.Error(), "unexpected end"):
		return len(bytes.TrimRight(text, " \t\n")), "the file ends too soon; a closing bracket or quote is missing"
	}
	offset = min(max(int(syntax.Offset)-1, 0), len(text)-1)
	before := bytes.TrimRight(text[:offset], " \t\n")
	switch r, _ := utf8.DecodeRune(text[offset:]); {
	case strings.Contains(syntax.Error(), "escape"):
		return offset, `JSON has no such escape; write a backslash as \\`
	case strings.Contains(syntax.Error(), "in string"):
		return offset, `a string cannot hold a line end or a tab; close its quote, or write \n or \t`
	case r == '/' || r == '#':
		return offset, "JSON allows no comments; remove this one"
	case (r == '}' || r == ']') && bytes.HasSuffix(before, []byte(",")):
		return len(before) - 1, fmt.Sprintf("JSON allows no comma before %q; remove it", r)
	case strings.ContainsRune("'‘’“”", r):
		return offset, fmt.Sprintf(`JSON needs straight double quotes ("), not %c`, r)
	case r >= utf8.RuneSelf:
		return offset, fmt.Sprintf("not valid JSON: invalid character %+q", r)
	}
	return offset, "not valid JSON: " + syntax.Error()
}

// readNode reads the next value of a text that is known to be valid, so the decoder cannot fail.
func readNode(decoder *json.Decoder, text []byte, parent *node) *node {
	n := &node{parent: parent, offset: len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\n,"))}
	if parent.kind() == "object" {
		key, _ := decoder.Token()
		n.key, _ = key.(string)
	} else if parent != nil {
		n.key = strconv.Itoa(len(parent.children))
	}
	n.token, _ = decoder.Token()
	if _, opens := n.token.(json.Delim); opens {
		n.members = map[string]*node{}
		for decoder.More() {
			child := readNode(decoder, text, n)
			n.children, n.members[child.key] = append(n.children, child), child
		}
		_, _ = decoder.Token()
	}
	return n
}

// rejectRepeatedKeys refuses what JSON allows, since one of the two values would be lost.
func (f *File) rejectRepeatedKeys(n *node) {
	for _, child := range n.children {
		if last := n.members[child.key]; last != child {
			line, _ := f.lines.position(last.offset)
			f.reject(child, "this key is given again on line %d", line)
		}
		f.rejectRepeatedKeys(child)
	}
}

// kind is the node's type, as JSON Schema names it.
func (n *node) kind() string {
	if n == nil {
		return "null"
	}
	switch token := n.token.(type) {
	case json.Delim:
		if token == '{' {
			return "object"
		}
		return "array"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}

// described puts a type of JSON Schema into a sentence.
func described(kind string) string {
	return map[string]string{
		"object": "an object", "array": "a list", "string": "a string", "number": "a number",
		"integer": "a whole number", "boolean": "a boolean", "null": "null",
	}[kind]
}

// value is what json.Unmarshal would make of the node.
func (n *node) value() any {
	switch n.kind() {
	case "null":
		return nil
	case "object":
		object := make(map[string]any, len(n.children))
		for _, child := range n.children {
			object[child.key] = child.value()
		}
		return object
	case "array":
		list := make([]any, len(n.children))
		for i, child := range n.children {
			list[i] = child.value()
		}
		return list
	}
	return n.token
}

// text is the node's string, or "" if it is anything else.
func (n *node) text() string {
	if n == nil {
		return ""
	}
	text, _ := n.token.(string)
	return text
}

func (n *node) member(key string) *node {
	if n == nil {
		return nil
	}
	return n.members[key]
}

func (n *node) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.member(key) != nil })
}

// find follows a path as far as it leads.
func (n *node) find(path []string) *node {
	for _, key := range path {
		if n.member(key) == nil {
			break
		}
		n = n.member(key)
	}
	return n
}

// label starts a message with the nearest key, or is "" for the whole document.
func (n *node) label() string {
	index := ""
	if n.parent.kind() == "array" {
		index = "[" + n.key + "]"
	}
	for n.parent.kind() == "array" {
		n = n.parent
	}
	if n.parent == nil {
		return ""
	}
	return strconv.Quote(n.key) + index + ": "
}
