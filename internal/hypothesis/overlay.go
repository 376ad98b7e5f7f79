package hypothesis

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
)

const overlayID = "hypotheses"

// FileName is the name of an overlay in a folder of definitions.
const FileName = overlayID + ".json"

// Merge joins two lists in a fixed order. Of two hypotheses about one name, the later stands.
func Merge(earlier, later []framework.Hypothesis) []framework.Hypothesis {
	all := slices.Concat(earlier, later)
	slices.Reverse(all)
	order := func(a, b framework.Hypothesis) int { return cmp.Compare(a.Name, b.Name) }
	slices.SortStableFunc(all, order)
	return slices.CompactFunc(all, func(a, b framework.Hypothesis) bool { return order(a, b) == 0 })
}

// Overlay writes hypotheses as a definition, with which a later scan repeats them.
func (b *Bench) Overlay(hypotheses []framework.Hypothesis) ([]byte, error) {
	type object = map[string]any
	data, err := json.MarshalIndent(struct {
		SchemaVersion int      `json:"schema_version"`
		Name          string   `json:"name"`
		Description   string   `json:"description"`
		Languages     []string `json:"languages"`
		Architecture  object   `json:"architecture"`
	}{
		framework.SchemaVersion, "Hypotheses", "Claims of a model that a scan bore out. Check each against the library or the code that it names.", b.languages(),
		object{"security": object{"authorization": object{"hypotheses": append([]framework.Hypothesis{}, hypotheses...)}}},
	}, "", "  ")
	return append(data, '\n'), err
}
