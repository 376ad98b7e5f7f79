package framework

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/whocan-dev/whocan/frameworks"
)

// schemas holds the compiled schema. It is built only when a user's file needs it.
var schemas = sync.OnceValue(func() *schemaSet {
	const url = "whocan:///definition.schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) { return compilePattern(pattern) })
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(frameworks.Schema))
	if err = errors.Join(err, compiler.AddResource(url, document)); err != nil {
		panic(err) // The schema is embedded, and tests compile it.
	}
	set := &schemaSet{root: compiler.MustCompile(url), keys: map[string][]string{}}
	set.index(set.root)
	return set
})

type schemaSet struct {
	root *jsonschema.Schema
	// keys lists the keys of each closed object, by the location of its schema.
	keys map[string][]string
}

func (set *schemaSet) index(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	set.keys[s.Location] = slices.Sorted(maps.Keys(s.Properties))
	values, _ := s.AdditionalProperties.(*jsonschema.Schema)
	for _, child := range append(slices.Collect(maps.Values(s.Properties)), s.Ref, s.Items2020, values) {
		set.index(child)
	}
}

// compilePattern compiles a regular expression, and makes sure that it can also be part of a larger one.
func compilePattern(pattern string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(pattern)
	if err == nil {
		_, err = regexp.Compile("(?:" + pattern + ")")
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		err = fmt.Errorf("not a regular expression in RE2 syntax: %s in %.80q", fault.Code, fault.Expr)
	}
	return re, err
}

// validate holds a full definition to the schema.
func (f *File) validate() {
	if fault, ok := errors.AsType[*jsonschema.ValidationError](schemas().root.Validate(f.root.value())); ok {
		f.explain(fault)
	}
}

// explain words each of the validator's faults for a person, at the place to be changed.
func (f *File) explain(fault *jsonschema.ValidationError) {
	n := f.root.find(fault.InstanceLocation)
	switch k := fault.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range fault.Causes {
			f.explain(cause)
		}
	case *kind.AdditionalProperties:
		for _, key := range k.Properties {
			f.Faults = append(f.Faults, f.remark(n.member(key).offset, Unknown("key", key, schemas().keys[fault.SchemaURL])))
		}
	case *kind.Required:
		for _, key := range k.Missing {
			f.reject(n, "%q is missing", key)
		}
	case *kind.AnyOf:
		var keys []string
		for _, cause := range fault.Causes {
			if required, ok := cause.ErrorKind.(*kind.Required); ok {
				keys = append(keys, required.Missing...)
			}
		}
		f.reject(n, "needs one of %s", strings.Join(keys, ", "))
	case *kind.Type:
		var wanted []string
		for _, want := range k.Want {
			wanted = append(wanted, described(want))
		}
		f.reject(n, "must be %s, not %s", strings.Join(wanted, " or "), described(k.Got))
	case *kind.Enum:
		var valid []string
		for _, want := range k.Want {
			valid = append(valid, fmt.Sprint(want))
		}
		f.reject(n, "%s", Unknown("value", fmt.Sprint(k.Got), valid))
	case *kind.Const:
		f.reject(n, "must be the number %v", k.Want)
	case *kind.Format:
		f.reject(n, "%v", k.Err)
	case *kind.MinLength, *kind.MinItems:
		f.reject(n, "must not be empty")
	default:
		f.reject(n, "%s", k.LocalizedString(message.NewPrinter(language.English)))
	}
}
