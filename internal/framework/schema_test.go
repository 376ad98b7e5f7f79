package framework

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/whocan-dev/whocan/frameworks"
)

func TestBuiltInDefinitionsAreValid(t *testing.T) {
	names, _ := fs.Glob(frameworks.Files, "*.json")
	if len(names) == 0 {
		t.Fatal("there are no built-in definitions")
	}
	for _, name := range names {
		data, err := frameworks.Files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if f := Parse(name, data); f.Err() != nil || f.Plain || f.Priority >= UserPriority {
			t.Errorf("%s: plain %v, priority %d, faults:\n%v", name, f.Plain, f.Priority, f.Err())
		}
	}
}

func TestSchemaMatchesTheStructs(t *testing.T) {
	matchSchema(t, "definition", reflect.TypeFor[Definition](), schemas().root)
}

func matchSchema(t *testing.T, path string, typ reflect.Type, s *jsonschema.Schema) {
	t.Helper()
	for s.Ref != nil {
		s = s.Ref
	}
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	want := map[reflect.Kind]string{
		reflect.Struct: "object", reflect.Map: "object", reflect.Slice: "array", reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean",
	}[typ.Kind()]
	if typ.Kind() == reflect.Interface || typ.Kind() == reflect.String && s.Enum != nil {
		return
	} else if s.Types == nil || !slices.Equal(s.Types.ToStrings(), []string{want}) {
		t.Errorf("%s: the schema's type is %v, want %s", path, s.Types, want)
		return
	}
	for key, property := range s.Properties {
		if text := property.Description; !strings.HasSuffix(text, ".") || strings.Contains(text, ". ") {
			t.Errorf("%s.%s: the description is not one sentence: %q", path, key, text)
		}
	}
	values, open := s.AdditionalProperties.(*jsonschema.Schema)
	switch {
	case typ.Kind() == reflect.Slice:
		matchSchema(t, path+"[]", typ.Elem(), s.Items2020)
	case typ.Kind() == reflect.Map && open:
		matchSchema(t, path+".*", typ.Elem(), values)
	case want == "object" && s.AdditionalProperties != false:
		t.Errorf("%s: the object is not closed", path)
	case typ.Kind() == reflect.Map:
		for key, property := range s.Properties {
			matchSchema(t, path+"."+key, typ.Elem(), property)
		}
	case typ.Kind() == reflect.Struct:
		matchFields(t, path, typ, maps.Clone(s.Properties))
	}
}

func matchFields(t *testing.T, path string, typ reflect.Type, properties map[string]*jsonschema.Schema) {
	t.Helper()
	if typ == reflect.TypeFor[Definition]() {
		// These describe the file, and not the framework.
		delete(properties, "$schema")
		delete(properties, "schema_version")
	}
	for field := range typ.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if property := properties[key]; property != nil {
			matchSchema(t, path+"."+key, field.Type, property)
		} else if key != "-" {
			t.Errorf("%s: the field %s (%q) is not in the schema", path, field.Name, key)
		}
		delete(properties, key)
	}
	for key := range properties {
		t.Errorf("%s: the schema's %q is not a field", path, key)
	}
}

func TestSchemaHasEveryGuardType(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../matrix/matrix.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.ValueSpec); ok {
			if typ, ok := spec.Type.(*ast.Ident); ok && typ.Name == "GuardType" {
				want = append(want, strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`))
			}
		}
	}
	var schema struct {
		Defs map[string]struct{ Enum []string } `json:"$defs"`
	}
	if err := json.Unmarshal(frameworks.Schema, &schema); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, schema.Defs["guard_type"].Enum); diff != "" || len(want) == 0 {
		t.Errorf("guard types (-matrix +schema):\n%s", diff)
	}
}
