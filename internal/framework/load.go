package framework

import (
	"encoding/json"
	"io/fs"
	"strings"

	"github.com/whocan-dev/whocan/frameworks"
)

// Load returns the built-in definitions.
func Load(dirs []string) ([]*Definition, error) {
	names, _ := fs.Glob(frameworks.Files, "*.json")
	var definitions []*Definition
	for _, name := range names {
		data, _ := frameworks.Files.ReadFile(name)
		d := &Definition{ID: strings.TrimSuffix(name, ".json")}
		if err := json.Unmarshal(data, d); err != nil {
			return nil, err
		}
		definitions = append(definitions, d)
	}
	return definitions, nil
}
