package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

func (r *rig) read(name string) string {
	r.t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

func (r *rig) decode(text []byte, into any) {
	r.t.Helper()
	if err := json.Unmarshal(text, into); err != nil {
		r.t.Fatalf("%v: %s", err, text)
	}
}

// fitsSchema validates YAML against what "policy schema" prints.
func (r *rig) fitsSchema(name, text string) error {
	r.t.Helper()
	r.run(ExitDone, "policy", "schema", name)
	var schema, value any
	r.decode(r.stdout.Bytes(), &schema)
	converted, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		r.t.Fatal(err)
	}
	r.decode(converted, &value)
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", schema); err != nil {
		r.t.Fatal(err)
	}
	return compiler.MustCompile("schema.json").Validate(value)
}

func TestPolicyInitWritesFilesThatFitTheirSchemas(t *testing.T) {
	r := newRig(t)
	r.result.Endpoints[3].Ownership = true
	r.run(ExitDone, "policy", "init", "-o", "policy.yaml", "--identities", "identities.yaml")
	r.wants(&r.stderr, "4 endpoints", "1 unknown", "1 with an owner check")
	_, denied, _ := strings.Cut(r.read("policy.yaml"), "\ndeny:\n")
	if !strings.HasPrefix(denied, "  - GET /hook") || !strings.Contains(denied, "UNKNOWN: a library decides") || !strings.Contains(denied, "#   - GET /users/{id}") {
		t.Errorf("the draft ends:\n%s", denied)
	}
	for _, name := range []string{"policy", "identities"} {
		if err := r.fitsSchema(name, r.read(name+".yaml")); err != nil {
			t.Error(err)
		}
		if r.fitsSchema(name, r.read(name+".yaml")+"pubilc: []\n") == nil {
			t.Errorf("the schema of %s takes an unknown key", name)
		}
	}
	r.run(ExitDone, "policy", "check", "policy.yaml", "--code", ".", "--strict")
}

func TestPolicyInitKeepsAFileThatMayHoldEdits(t *testing.T) {
	r := newRig(t)
	r.file("policy.yaml", "public: [GET /mine]\n")
	r.run(ExitUsage, "policy", "init", "-o", "policy.yaml")
	if r.wants(&r.stderr, "--force"); r.read("policy.yaml") != "public: [GET /mine]\n" {
		t.Error("the file was changed")
	}
}

func TestPolicyCheckReportsDriftBothWays(t *testing.T) {
	r := newRig(t)
	r.result.Endpoints = append(r.result.Endpoints, matrix.Endpoint{Method: "POST", Route: "/new", Requirement: access.Authenticated()})
	r.file("policy.yaml", "public: [GET /health, GET /hook, GET /gone]\nauthenticated: [DELETE /users/:id]\nroles: {ADMIN: {allowed_endpoints: [GET /users/<id>]}}\n")
	r.run(ExitFailed, "policy", "check", "policy.yaml", "--code", ".", "--format", "json")
	var report struct {
		Drift []struct{ Kind, Method, Route string }
	}
	r.decode(r.stdout.Bytes(), &report)
	var got []string
	for _, drift := range report.Drift {
		got = append(got, fmt.Sprint(drift))
	}
	want := []string{"{code-wider GET /users/{id}}", "{not-in-code GET /gone}", "{not-in-policy POST /new}", "{policy-wider DELETE /users/{id}}", "{undecided GET /hook}"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPolicyCheckLocatesFaultsAndDeadRules(t *testing.T) {
	r := newRig(t)
	r.file("policy.yaml", "version: 1\npubilc: [GET /a]\n")
	r.run(ExitUsage, "policy", "check", "policy.yaml")
	r.wants(&r.stderr, "policy.yaml:2:1:", `did you mean "public"?`)

	r.file("policy.yaml", "public: [GET /debug/vars]\ndeny: [GET /debug/*]\n")
	r.run(ExitDone, "policy", "check", "policy.yaml")
	r.wants(&r.stdout, "policy.yaml:1:10: warning:")
	r.run(ExitFailed, "policy", "check", "policy.yaml", "--strict")
}
