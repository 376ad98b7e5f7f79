package catalog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/whocan-dev/whocan/internal/catalog"
)

func TestALargeExampleKeepsItsDigits(t *testing.T) {
	name := filepath.Join(t.TempDir(), "openapi.yaml")
	const text = `{openapi: 3.0.0, paths: {"/orders/{id}": {get: {parameters: [{name: id, in: path, example: 12345678}]}}}}`
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	source, err := catalog.Load(name, catalog.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if e := source.Endpoints[0]; e.Path(e.Values) != "/orders/12345678" {
		t.Errorf("the example gives %s", e.Path(e.Values))
	}
}
