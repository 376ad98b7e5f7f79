package beans

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// descriptorPrimitives let summaries read the files that configure a service. Each takes
// a pattern for the end of the files' paths, and may take a text that they must hold.
var descriptorPrimitives = map[string]primitive{
	// fileLines lists, for each file, its lines as pairs of a text and a place.
	"fileLines": func(c *Container, a eval.Args) eval.Value {
		return c.eachFile(a, func(file string, text []byte) eval.Value {
			var lines []*eval.List
			for line := range strings.Lines(string(text)) {
				lines = append(lines, c.m.NewList(strings.TrimSpace(line), matrix.Location{File: file, Line: len(lines) + 1}))
			}
			return listOf(c.m, lines)
		})
	},
	// xmlFiles lists the root element of each file, or an unknown value for one that cannot be read.
	// An element is a map of its name, attributes, text, children and site.
	"xmlFiles": func(c *Container, a eval.Args) eval.Value {
		return c.eachFile(a, func(file string, text []byte) eval.Value {
			decoder := xml.NewDecoder(bytes.NewReader(text))
			// The text is UTF-8 by now, whatever its declaration says.
			decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
			children, _, err := c.content(decoder, file, 0)
			if !errors.Is(err, io.EOF) || len(children) == 0 {
				c.m.Program.Log.Add(matrix.Skipped, matrix.Location{File: file}, "The file was skipped: %v.", err)
				return c.m.Unknown(file)
			}
			return children[0]
		})
	},
}

func (c *Container) eachFile(a eval.Args, read func(file string, text []byte) eval.Value) eval.Value {
	var values []eval.Value
	for _, file := range c.Files {
		parts := strings.Split(file, "/")
		if named, _ := path.Match(a.Text(0), path.Join(parts[max(0, len(parts)-1-strings.Count(a.Text(0), "/")):]...)); named { // A faulty pattern names nothing.
			if text, err := c.m.Program.Tree.Read(file); err == nil && bytes.Contains(text, []byte(a.Text(1))) {
				values = append(values, read(file, text))
			}
		}
	}
	return c.m.NewList(values...)
}

// content reads up to the end of the element that is open.
func (c *Container) content(decoder *xml.Decoder, file string, depth int) (children []eval.Value, text string, err error) {
	const maxDepth = 200
	if depth > maxDepth {
		return nil, "", errors.New("its elements are nested too deeply")
	}
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil, xml.EndElement:
			return children, strings.TrimSpace(text), err
		case xml.CharData:
			text += string(token)
		case xml.StartElement:
			line, _ := decoder.InputPos()
			var attributes []eval.Value
			for _, attribute := range token.Attr {
				attributes = append(attributes, attribute.Name.Local, attribute.Value)
			}
			inner, innerText, err := c.content(decoder, file, depth+1)
			if err != nil {
				return nil, "", err
			}
			mapOf := func(pairs ...eval.Value) eval.Value { return c.m.Call(c.m.Builtin("mapOf"), eval.With(pairs...)) }
			children = append(children, mapOf("name", token.Name.Local, "attributes", mapOf(attributes...), "text", innerText,
				"children", c.m.NewList(inner...), "site", matrix.Location{File: file, Line: line}))
		}
	}
}
