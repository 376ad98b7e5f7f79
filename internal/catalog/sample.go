package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image"
	"image/png"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/whocan-dev/whocan/internal/remote"
)

const (
	// maxSampleNodes and maxSampleSize bound what one schema can expand to.
	maxSampleNodes = 2000
	maxSampleSize  = 1000
	// upload stands for the content of a file.
	upload = "whocan-upload"
)

var formats = map[string]string{
	"email": "whocan{{case}}@example.com", "date": "2030-01-02", "date-time": "2030-01-02T03:04:05Z", "time": "03:04:05Z",
	"uuid": "3f2a6c1e-8b4d-4e7a-9c55-0d1e2f3a4b5c", "uri": "https://example.com/", "url": "https://example.com/",
	"hostname": "example.com", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "duration": "PT1H",
	"byte": "d2hvY2Fu", "binary": upload, "password": "Whocan-{{case}}-pass!",
}

// picture is an upload that most handlers take.
func picture() remote.File {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, 1, 1))) // Writing to memory cannot fail.
	return remote.File{Name: "whocan.png", Content: b.Bytes()}
}

func firstExample(example any, examples openapi3.Examples) any {
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		if ref := examples[name]; example == nil && ref != nil && ref.Value != nil {
			example = ref.Value.Value
		}
	}
	return example
}

// given is the value that a schema itself offers, if any.
func given(ref *openapi3.SchemaRef) any {
	if ref == nil || ref.Value == nil {
		return nil
	}
	s := ref.Value
	for _, value := range slices.Concat([]any{s.Const, s.Example}, s.Examples, []any{s.Default}, s.Enum) {
		if value != nil {
			return value
		}
	}
	return nil
}

func orMadeUp(example any, name string, schema *openapi3.SchemaRef) any {
	if example != nil {
		return example
	}
	return (&sampler{}).value(name, schema)
}

// texts spells a value, or each of a list, as a form would.
func texts(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, texts(item)...)
		}
		return all
	}
	text, _ := json.Marshal(value) // Every value came from JSON.
	return []string{string(text)}
}

// A sampler makes up the least value that meets a schema.
type sampler struct {
	inside []*openapi3.Schema
	nodes  int
}

func (m *sampler) value(name string, ref *openapi3.SchemaRef) any {
	if value := given(ref); value != nil {
		return value
	}
	if m.nodes++; ref == nil || ref.Value == nil || m.nodes > maxSampleNodes || slices.Contains(m.inside, ref.Value) {
		return nil
	}
	s := ref.Value
	m.inside = append(m.inside, s)
	defer func() { m.inside = m.inside[:len(m.inside)-1] }()

	parts := slices.Concat(s.AllOf, s.OneOf[:min(1, len(s.OneOf))], s.AnyOf[:min(1, len(s.AnyOf))])
	switch {
	case s.Type.Includes("string"), s.Type.Includes("file"):
		return madeUpText(name, s)
	case s.Type.Includes("integer"), s.Type.Includes("number"):
		return madeUpNumber(s)
	case s.Type.Includes("boolean"):
		return false // A flag that is made up should not switch anything on.
	case s.Type.Includes("array"):
		items := []any{}
		for range min(max(s.MinItems, 1), maxSampleSize) {
			if item := m.value(name, s.Items); item != nil {
				items = append(items, item)
			}
		}
		return items
	}
	object := map[string]any{}
	for _, part := range parts {
		value := m.value(name, part)
		fields, isObject := value.(map[string]any)
		if !isObject && value != nil {
			return value
		}
		maps.Copy(object, fields)
	}
	m.addProperties(object, s, parts)
	return object
}

// addProperties adds the required properties or, at the top of a body that requires none, all that can be sent.
func (m *sampler) addProperties(object map[string]any, s *openapi3.Schema, parts openapi3.SchemaRefs) {
	properties := openapi3.Schemas{}
	for _, part := range parts {
		if part != nil && part.Value != nil {
			maps.Copy(properties, part.Value.Properties)
		}
	}
	maps.Copy(properties, s.Properties)
	all := len(m.inside) == 1 && len(s.Required)+len(object) == 0
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property := properties[name]
		if property == nil || property.Value == nil || property.Value.ReadOnly || !slices.Contains(s.Required, name) && (!all || remote.NamesSecret(name)) {
			continue
		}
		if value := m.value(name, property); value != nil {
			object[name] = value
		}
	}
}

func madeUpText(name string, s *openapi3.Schema) string {
	format := s.Format
	for _, word := range []string{"email", "password", "url"} {
		if format == "" && strings.HasSuffix(strings.ToLower(name), word) {
			format = word
		}
	}
	if s.Type.Includes("file") {
		format = "binary"
	}
	// The number of the case keeps a name that must be unique from clashing. It has one to seven digits.
	text := cmp.Or(formats[format], "whocan{{case}}")
	length := uint64(len(strings.Replace(text, "{{case}}", "0", 1)))
	if s.MaxLength != nil && *s.MaxLength < max(length, s.MinLength)+6 && formats[format] == "" {
		return strings.Repeat("w", int(min(*s.MaxLength, maxSampleSize)))
	}
	return strings.Repeat("w", int(min(max(s.MinLength, length)-length, maxSampleSize))) + text
}

func madeUpNumber(s *openapi3.Schema) json.Number {
	low, high := math.Inf(-1), math.Inf(1)
	bound := func(limit *float64, exclusive openapi3.ExclusiveBound, step, otherwise float64) float64 {
		switch {
		case exclusive.Value != nil:
			return *exclusive.Value + step
		case limit != nil && exclusive.IsTrue():
			return *limit + step
		case limit != nil:
			return *limit
		}
		return otherwise
	}
	step := 1.0
	if !s.Type.Includes("integer") {
		step = 0.125
	}
	value := max(min(1, bound(s.Max, s.ExclusiveMax, -step, high)), bound(s.Min, s.ExclusiveMin, step, low))
	if s.MultipleOf != nil && *s.MultipleOf > 0 {
		value = math.Ceil(value / *s.MultipleOf) * *s.MultipleOf
	}
	if math.IsInf(value, 0) {
		value = 1
	}
	return json.Number(strconv.FormatFloat(value, 'f', -1, 64))
}
